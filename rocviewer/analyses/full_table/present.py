"""The full table, and the four readings."""

from collections.abc import Iterator
from typing import get_args

from rocviewer.analyses.analysis import Analysis, Json, Method
from rocviewer.analyses.full_table.compute import crossed
from rocviewer.analyses.full_table.options import COUNT_AS, ZONE
from rocviewer.core import Confusion
from rocviewer.core.metrics import METRICS
from rocviewer.document import phrases
from rocviewer.document.blocks import Block, Text, heading, subheading
from rocviewer.document.kinds import COUNT, RATE, TEXT, metric_kind
from rocviewer.document.rows import Row, Subject, figure_rows
from rocviewer.document.tables import ResultColumn, ResultTable, tabulate
from rocviewer.model.notices import reason_text
from rocviewer.model.results.calls import has_neither, is_qualitative, readings_of
from rocviewer.model.results.results import TestResult
from rocviewer.model.study import CountedAs
from rocviewer.support.formatting import counted

_READINGS: tuple[CountedAs, ...] = get_args(CountedAs)
Line = tuple[str, list[int]]


def _counts(counts: Confusion) -> Json:
    return {key: getattr(counts, key) for key in ("tp", "fp", "tn", "fn")}


class FullTable(Analysis):
    # It belongs to no section, since a report must not be able to leave out that some results were equivocal.
    key, title, phase, page_key, section, sheet = "full-table", "Full table", "verify", "verdict", None, "Thresholds"
    flags = ZONE, COUNT_AS

    def _tests(self) -> list[TestResult]:
        return [one for one in self.view.results.shown if self.view.words.is_agreement or has_neither(one)]

    def _table(self, result: TestResult) -> ResultTable:
        view, found = self.view, crossed(self.view.results, result)
        others = (reason_text(reason, view.words.is_agreement) for reason in found.others)
        names = [*view.words.classes, *(name[0].upper() + name[1:] for name in others)]
        lines = [(phrases.call_name(result, call), row) for call, row in found.rows.items()]
        lines.append(("Total", [sum(column) for column in zip(*found.rows.values(), strict=True)]))
        columns = [
            ResultColumn[Line]("", result.name, TEXT, lambda line: line[0], 1.3),
            *(ResultColumn[Line]("", name, COUNT, lambda line, at=at: line[1][at]) for at, name in enumerate(names)),  # type: ignore[misc]
            ResultColumn[Line]("", "Total", COUNT, lambda line: sum(line[1]), 0.6, "strong"),
        ]
        where = f", in {view.validated_on}" * bool(view.validated_on)
        return tabulate(f"{result.name} against the {view.words.truth.lower()}{where}", columns, lines)

    def _readings(self, result: TestResult) -> ResultTable:
        view, found = self.view, readings_of(self.view.results, result)
        metrics = {reading: found.measured(reading) for reading in _READINGS}

        def name(reading: CountedAs) -> str:
            return phrases.counted_as(reading, view.words).capitalize() + " (used)" * (
                reading == view.settings.equivocal
            )

        def rate(key: str) -> ResultColumn[CountedAs]:
            title = f"{view.words.label(METRICS[key])} ({view.interval})"
            return ResultColumn("", title, metric_kind(METRICS[key]), lambda reading: metrics[reading][key])

        keys = "sensitivity", "specificity", *["accuracy"] * view.words.is_agreement
        columns = [ResultColumn[CountedAs]("", "Equivocal results", TEXT, name, 1.2), *map(rate, keys)]
        return tabulate("The four readings", columns, _READINGS)

    def _blocks(self, result: TestResult) -> Iterator[Block]:
        table, found = self._table(result), readings_of(self.view.results, result)
        yield from (subheading(table.title), table)
        if found.equivocal or result.test.zone:
            yield subheading(
                f"{counted(found.equivocal, 'equivocal result')}: {RATE.text(found.rate)} of the valid ones"
            )
            yield self._readings(result)
        if found.invalid:
            yield Text(
                f"Invalid results ({found.invalid:,}) are failed runs, which are left out of every rate.", "note"
            )

    def page(self) -> Iterator[Block]:
        return self._blocks(self.view.test)

    def leading(self) -> Iterator[Block]:
        if self._is_leading:
            yield from (block for result in self.view.results.shown for block in self._blocks(result))

    @property
    def _is_leading(self) -> bool:
        return is_qualitative(self.view.results) and bool(self._tests())

    def report(self) -> Iterator[Block]:
        if (tests := self._tests()) and not self._is_leading:
            yield heading("Every result")
            yield from (block for result in tests for block in self._blocks(result))

    def beside_threshold(self) -> Iterator[str]:
        view = self.view
        if reading := phrases.lead_figures(view, judges_own=False)[2]:
            yield f"With {reading}. The curve and the list of cases go by the threshold alone."

    def _rates(self, result: TestResult) -> str:
        view, metrics = self.view, readings_of(self.view.results, result).metrics
        rates = (
            f"{view.words.rate(key)} is {RATE.text(metrics[key], 'value')}" for key in ("sensitivity", "specificity")
        )
        return f"With them {phrases.counted_as(view.settings.equivocal, view.words)}, {' and '.join(rates)}"

    def summary(self) -> Iterator[str]:
        for result in filter(has_neither, self.view.results.shown):
            found = readings_of(self.view.results, result)
            rates = f" {self._rates(result)}." * bool(found.equivocal)
            yield f"{result.name}: {found.invalid:,} invalid and {found.equivocal:,} equivocal results.{rates}"

    def test_json(self, result: TestResult) -> Json:
        if not has_neither(result):
            return {"equivocal": None}
        found = readings_of(self.view.results, result)
        figures: Json = {"positives": found.positives, "negatives": found.negatives, "invalid": found.invalid}
        figures |= {"rate": vars(found.rate), "counted_as": self.view.settings.equivocal}
        for reading in _READINGS:
            metrics = {key: vars(estimate) for key, estimate in found.measured(reading).items()}
            figures[reading.replace("-", "_")] = _counts(found.counts(reading)) | {"metrics": metrics}
        return {"equivocal": figures}

    def test_rows(self, result: TestResult) -> Iterator[Row]:
        if has_neither(result):
            found, subject = readings_of(self.view.results, result), Subject(result.name)
            own = {key: getattr(found, key) for key in ("positives", "negatives", "invalid", "rate")}
            yield from figure_rows(subject, own, "equivocal")
            for reading in _READINGS:
                figures = _counts(found.counts(reading)) | found.measured(reading)
                yield from figure_rows(subject, figures, f"equivocal.{reading.replace('-', '_')}")

    def methods(self) -> Iterator[Method]:
        if any(map(has_neither, self.view.results.shown)):
            reading = phrases.counted_as(self.view.settings.equivocal, self.view.words)
            yield Method(
                f"Equivocal results were {reading}, beside the three other readings; invalid ones were in no rate"
            )

    def facts(self) -> Iterator[tuple[str, str]]:
        for result in (one for one in self.view.results.shown if one.test.zone):
            yield "Equivocal", f"{result.name}: {phrases.call_name(result, 'equivocal')}"
