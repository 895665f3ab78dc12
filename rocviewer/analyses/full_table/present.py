"""The full table, and the four readings."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import get_args

from typing_extensions import override

from rocviewer.analyses.analysis import Analysis, Json, Method
from rocviewer.analyses.full_table.compute import crossed
from rocviewer.analyses.full_table.options import COUNT_AS, ZONE
from rocviewer.core import Confusion, Estimate
from rocviewer.core.calls import OUTCOMES, Call, CountedAs, Weighed
from rocviewer.core.metrics import METRICS
from rocviewer.document import phrases
from rocviewer.document.blocks import Block, Text, heading, subheading
from rocviewer.document.kinds import COUNT, RATE, TEXT, metric_kind
from rocviewer.document.people import UNKNOWN, counts_for_programs, estimate_text, is_complete
from rocviewer.document.rows import Row, Subject, figure_rows
from rocviewer.document.tables import ResultColumn, ResultTable, tabulate
from rocviewer.model.results.of_test import TestResult
from rocviewer.model.results.threshold import ThresholdResult
from rocviewer.support import formatting
from rocviewer.support.formatting import counted

_READINGS: tuple[CountedAs, ...] = get_args(CountedAs)
Line = tuple[str, list[int]]  # a row's name, and its counts
_CallsLine = tuple[str, list[Call]]  # a row's name, and the calls that it adds up


def _counts(counts: Confusion) -> Json:
    return {key: getattr(counts.seen, key) for key in OUTCOMES}


def _people(counts: Confusion) -> Json:
    return {"weighted": counts_for_programs(counts)} if counts.is_weighted else {}


def _about_equivocal(threshold: ThresholdResult) -> str:
    results = counted(threshold.tally.equivocal, "equivocal result")
    share = threshold.share_of(Call.EQUIVOCAL)
    if not threshold.counts.is_weighted:
        return f"{results}: {RATE.text(share)} of the valid ones"
    if share.value is None:
        return f"{results} seen"
    return f"{results} seen: an estimated {RATE.text(share)} of the valid ones"


class FullTable(Analysis):
    """Every call against every label of the truth, and the rates under each way of counting equivocal results."""

    # It belongs to no section, since a report must not be able to leave out that some results were equivocal.
    key = "full-table"
    title = "Full table"
    phase = "verify"
    page_key = "verdict"
    section = None
    sheet = "Thresholds"
    is_about = "calls"
    flags = ZONE, COUNT_AS
    needs = "verified cases"

    def _tests(self) -> list[TestResult]:
        return [
            result
            for result in self.view.results.shown
            if self.view.words.is_agreement or result.in_use.has_other_calls
        ]

    def _table(self, result: TestResult) -> ResultTable:
        view = self.view
        crossing = crossed(self.view.results, result.in_use)
        names = [*view.words.classes, *(name[0].upper() + name[1:] for name in crossing.others)]
        lines = [(phrases.call_name(result.in_use, call), row) for call, row in crossing.rows.items()]
        lines.append(("Total", [sum(column) for column in zip(*crossing.rows.values(), strict=True)]))

        def column(place: int) -> ResultColumn[Line]:
            return ResultColumn("", names[place], COUNT, lambda line: line[1][place])

        columns = [
            ResultColumn[Line]("", result.name, TEXT, lambda line: line[0], 1.3),
            *map(column, range(len(names))),
            ResultColumn[Line]("", "Total", COUNT, lambda line: sum(line[1]), 0.6, "strong"),
        ]
        return tabulate(self._title(result, ": cases seen" if result.curve.is_weighted else ""), columns, lines)

    def _title(self, result: TestResult, suffix: str) -> str:
        return self.view.titled(f"{result.name} against the {self.view.words.truth.lower()}{suffix}")

    def _people_table(self, result: TestResult, weighed: Weighed) -> ResultTable:
        """The two classes as the people whom their cases stand for, which takes in those who have no truth."""
        threshold = result.in_use
        calls = [
            call
            for call in Call
            if call in (Call.POSITIVE, Call.NEGATIVE) or threshold.tally.count(call) or weighed.unverified[call]
        ]

        def column(heading: str, *sides: Sequence[float]) -> ResultColumn[_CallsLine]:
            def people(line: _CallsLine) -> str:
                _, summed = line
                if any(weighed.unverified[call] for call in summed):
                    return UNKNOWN
                return estimate_text(sum(formatting.people_rounded(side[call]) for side in sides for call in summed))

            return ResultColumn("", heading, COUNT, people)

        classes = self.view.words.classes
        columns: list[ResultColumn[_CallsLine]] = [
            ResultColumn("", result.name, TEXT, lambda line: line[0], 1.3),
            column(classes.positive, weighed.ill),
            column(classes.negative, weighed.well),
            replace(column("Total", weighed.ill, weighed.well), width=0.6, style="strong"),
        ]
        lines = [*((phrases.call_name(threshold, call), [call]) for call in calls), ("Total", calls)]
        return tabulate(self._title(result, ": estimated people"), columns, lines)

    def _readings(self, result: TestResult) -> ResultTable:
        view = self.view
        metrics = {reading: result.in_use.metrics_as(reading) for reading in _READINGS}

        def name(reading: CountedAs) -> str:
            text = phrases.counted_as(reading, view.words).capitalize()
            return f"{text} (used)" if reading == view.settings.equivocal else text

        def rate(key: str) -> ResultColumn[CountedAs]:
            title = f"{view.words.label(METRICS[key])} ({view.interval})"
            kind = metric_kind(METRICS[key], result.in_use.tally.confusion("wrong"))
            return ResultColumn("", title, kind, lambda reading: metrics[reading][key])

        keys = ["sensitivity", "specificity"]
        if view.words.is_agreement:
            keys.append("accuracy")
        columns = [ResultColumn[CountedAs]("", "Equivocal results", TEXT, name, 1.2), *map(rate, keys)]
        return tabulate("The four readings", columns, _READINGS)

    def _blocks(self, result: TestResult, is_brief: bool = False) -> Iterator[Block]:
        threshold = result.in_use
        tables = [self._table(result)]
        if weighed := threshold.tally.weighed:
            tables.insert(0, self._people_table(result, weighed))
        if is_brief:  # The people are what is judged, unless their numbers cannot be known.
            tables = tables[:1] if is_complete(threshold.counts) else tables[-1:]
        for table in tables:
            yield subheading(table.title)
            yield table
        if threshold.tally.equivocal or threshold.zone:
            yield subheading(_about_equivocal(threshold))
            yield self._readings(result)
        if invalid := threshold.tally.invalid:
            yield Text(f"Invalid results ({invalid:,}) are failed runs, which are left out of every rate.", "note")

    @override
    def page(self) -> Iterator[Block]:
        return self._blocks(self.view.result)

    def beside_verdict(self) -> Iterator[Block]:
        """The active test's blocks for the verdict's page.

        They hold one table, where a weighted study's report has both the people and the cases seen.
        """
        return self._blocks(self.view.result, is_brief=True)

    def leading(self) -> Iterator[Block]:
        """What takes the place of the ROC figure on page 1 of a study of yes/no assays."""
        for result in self.view.results.shown:
            yield from self._blocks(result)

    @override
    def report(self) -> Iterator[Block]:
        tests = self._tests()
        if tests and not self.view.results.leads_with_table:
            yield heading("Every result")
            yield from (block for result in tests for block in self._blocks(result))

    @override
    def beside_threshold(self) -> Iterator[str]:
        if reading := phrases.equivocal_clause(self.view.threshold, self.view.words):
            yield f"With {reading}."

    @override
    def summary(self) -> Iterator[str]:
        for result in self.view.results.shown:
            if result.in_use.has_other_calls:
                tally = result.in_use.tally
                seen = " seen" if tally.weighed else ""
                if tally.weighed and self.view.dataset.choice.verified_by:
                    seen = " among the verified"
                yield f"{result.name}: {tally.invalid:,} invalid and {tally.equivocal:,} equivocal results{seen}."

    def _figures(self, result: TestResult) -> dict[str, int | Estimate]:
        tally = result.in_use.tally
        return {
            "positives": tally.ill[Call.EQUIVOCAL],
            "negatives": tally.well[Call.EQUIVOCAL],
            "invalid": tally.invalid,
            "rate": result.in_use.share_of(Call.EQUIVOCAL),
        }

    @override
    def test_json(self, result: TestResult) -> Json:
        threshold = result.in_use
        if not threshold.has_other_calls:
            return {"equivocal": None}
        figures: Json = self._figures(result) | {"rate": vars(threshold.share_of(Call.EQUIVOCAL))}
        figures["counted_as"] = self.view.settings.equivocal
        for reading in _READINGS:
            metrics = {key: vars(estimate) for key, estimate in threshold.metrics_as(reading).items()}
            counts = threshold.tally.confusion(reading)
            figures[reading.replace("-", "_")] = _counts(counts) | _people(counts) | {"metrics": metrics}
        return {"equivocal": figures}

    @override
    def test_rows(self, result: TestResult) -> Iterator[Row]:
        threshold = result.in_use
        if threshold.has_other_calls:
            yield from figure_rows(Subject(result.name), self._figures(result), "equivocal")
            for reading in _READINGS:
                counts = threshold.tally.confusion(reading)
                people = {f"weighted.{key}": amount for key, amount in _people(counts).get("weighted", {}).items()}
                figures = _counts(counts) | people | threshold.metrics_as(reading)
                yield from figure_rows(Subject(result.name), figures, f"equivocal.{reading.replace('-', '_')}")

    @override
    def methods(self) -> Iterator[Method]:
        if any(threshold.has_other_calls for threshold in self.view.results.thresholds):
            reading = phrases.counted_as(self.view.settings.equivocal, self.view.words)
            yield Method(
                f"Equivocal results were {reading}, beside the three other readings; invalid ones were in no rate"
            )

    @override
    def facts(self) -> Iterator[tuple[str, str]]:
        for result in self.view.results.shown:
            if result.in_use.zone:
                yield "Equivocal", f"{result.name}: {phrases.zone_text(result.in_use)}"
