"""The page, the report and the exports of a transfer."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import asdict, replace
from typing import Any, ClassVar

import numpy as np
from typing_extensions import override

from rocviewer.analyses.analysis import Json, Lack, Method
from rocviewer.analyses.leader import Leader, Measure
from rocviewer.analyses.together import Together
from rocviewer.analyses.transfer import sentences
from rocviewer.analyses.transfer.compute import Transferred
from rocviewer.analyses.transfer.figures import Plots
from rocviewer.analyses.transfer.options import OLD_CUT_OFF, TRANSFER
from rocviewer.core import Estimate
from rocviewer.core.passing_bablok import ROUNDS
from rocviewer.data.notice import Notice
from rocviewer.document.blocks import Block, Picture, SideBySide, Text, subheading
from rocviewer.document.figures.shapes import Figure
from rocviewer.document.kinds import Value
from rocviewer.document.rows import Row, Subject, figure_rows
from rocviewer.document.tables import ResultTable, text_table
from rocviewer.model.results.of_test import TestResult
from rocviewer.model.study import Study
from rocviewer.model.transfer import Transfer, can_carry, check_transfer, comparator_of, look_alike
from rocviewer.support.errors import InputError, quoted

_PASSING = "Passing H, Bablok W. J Clin Chem Clin Biochem 1983;21:709–720."
_HESTERBERG = "Hesterberg TC. Am Stat 2015;69:371–386."
_MOST_PRINTED = 8  # of the calls that would change
_NO_METHOD = "A cut-off is carried only to a column of measured results, and this test is not one."


class CarriedCutOff(Leader):
    """The analysis that finds a new method's or lot's cut-off from the old one's."""

    key = "transfer"
    title = "Carry a cut-off"
    purpose = "Finds the cut-off on a new method or lot that matches the old one, from specimens that both measured."
    options = Transfer
    flags = (TRANSFER, OLD_CUT_OFF)
    phase = "verify"
    report_title = "A cut-off carried to a new method or lot"
    keeps_matrix = True
    reports_each_cohort = True
    figures: ClassVar = {"transfer": "New method against old", "method-differences": "Differences between the methods"}
    measures: ClassVar = {"bias": Measure("Bias at the cut-off", "rate", is_better_low=True, spans_cohorts=True)}

    @classmethod
    @override
    def is_offered_in(cls, study: Study) -> bool:
        try:
            check_transfer(study.dataset)
        except InputError:
            return False
        results = study.dataset.scores.values()
        return (
            bool(results)
            and not study.dataset.weighting
            and all(look_alike(study.dataset, scores) for scores in results)
        )

    @classmethod
    @override
    def configured(cls, study: Study, given: Mapping[str, Sequence[Any]]) -> Study:
        try:
            return super().configured(study, given)
        except InputError as error:
            raise error.within("--transfer" if given[TRANSFER.name] else f"--{OLD_CUT_OFF.name}") from None

    @property
    def _methods(self) -> list[TestResult]:
        return [result for result in self.view.results.shown if can_carry(self.view.study, result.test)]

    def _transferred(self, result: TestResult, waits: bool = True) -> Transferred:
        transferred = Transferred(result, is_validation=self.view.is_validation)
        if (job := transferred.job) is None:
            return transferred
        return replace(transferred, resamples=self.view.get(job) if waits else self.view.peek(job))

    @override
    def lacks(self) -> Lack | None:
        if not self.is_on or can_carry(self.view.study, self.view.result.test):
            return super().lacks()
        try:
            comparator_of(self.view.dataset)
        except InputError as error:
            return Lack(str(error))
        return Lack(_NO_METHOD)

    @override
    def page(self) -> Iterator[Block]:
        # The line shows at once, and its band when the resamples are there.
        transferred = self._transferred(self.view.result, waits=False)
        plots = Plots(self.view, transferred)
        handles = plots.handles()
        table = sentences.line_table(transferred, self.view.interval)
        yield Text(sentences.finding(transferred), "finding")
        scatter = Picture(plots.scatter(), 305, kind="transfer", fills=True, handles=handles, pick=plots.cases_within)
        yield scatter
        yield Text(" ".join(filter(None, (plots.key, table.note))), "note")
        yield Picture(plots.differences(), 140, kind="method-differences", handles=handles)
        yield table
        yield subheading(sentences.CHANGES)
        yield sentences.changes_listing(transferred, shows_ids=True)

    @override
    def figure(self, key: str) -> Figure:
        active = self.view.result
        result = active if active in self._methods else next(iter(self._methods), None)
        if result is None:
            raise InputError(_NO_METHOD)
        plots = Plots(self.view, self._transferred(result))
        return plots.scatter() if key == "transfer" else plots.differences()

    @override
    def findings(self) -> Iterator[str]:
        return (sentences.finding(self._transferred(result)) for result in self._methods)

    @override
    def summary(self) -> Iterator[str]:
        for transferred in map(self._transferred, self._methods):
            yield sentences.finding(transferred)
            table = sentences.line_table(transferred, self.view.interval)
            if transferred.carried.line:
                yield " ".join([*(f"{name}: {text}." for name, text in table.texts[1:]), table.note]).strip()

    @override
    def tables(self) -> Iterator[ResultTable]:
        return Together(self.view, self.kinds).leader_tables()

    @override
    def cohort_tables(self) -> Iterator[ResultTable]:
        for transferred in map(self._transferred, self._methods):
            yield sentences.line_table(transferred, self.view.interval)
            yield _changes_table(transferred)

    @override
    def opening(self) -> Iterator[Block]:
        for transferred in map(self._transferred, self._methods):
            plots = Plots(self.view, transferred)
            scatter = self.captioned(plots.scatter())
            differences = self.captioned(plots.differences())
            table = self.titled(sentences.line_table(transferred, self.view.interval))
            height = 275 if len(self._methods) == 1 and not self.view.cohort else 225
            right = table, Picture(differences, height - 125)
            yield SideBySide((Picture(scatter, height),), right, 0.52, keep_with_next=True)
            yield Text(f"Left: {scatter.caption} Right: {differences.caption}", "caption")
            if table.note:
                yield Text(table.note, "note")

    @override
    def report(self) -> Iterator[Block]:
        for transferred in map(self._transferred, self._methods):
            table = _changes_table(transferred)
            if transferred.carried.reason or not table.rows:
                continue
            yield subheading(table.title)
            gravest = sentences.gravest_changes(transferred, _MOST_PRINTED)
            yield replace(table, rows=tuple(table.rows[line] for line in gravest), is_tight=True)
            if (more := len(table.rows) - _MOST_PRINTED) > 0:
                yield Text(f"And {more:,} more, less grave than these. An exported workbook lists them all.", "note")

    def _figures(self, result: TestResult) -> dict[str, Value]:
        transferred = self._transferred(result)
        carried = transferred.carried
        size_of = transferred.dataset.size_of
        slope, intercept = transferred.coefficients
        return {
            "cases": carried.size,
            "limits": size_of(carried.limits),
            "slope": slope,
            "intercept": intercept,
            "at": carried.at,
            "equivalent": transferred.equivalent,
            "cut_off": transferred.cut_off.value,
            "bias": transferred.bias,
            "compared_calls": size_of(transferred.compared),
            "changed_calls": size_of(transferred.changed_if_kept),
            "changed_calls_in_use": size_of(transferred.changed_in_use),
            "linear": carried.line.is_linear if carried.line else None,
        }

    @override
    def json(self) -> Json:
        return {}

    @override
    def test_json(self, result: TestResult) -> Json:
        if not (self.is_on and can_carry(self.view.study, result.test)):
            return {}
        figures = self._figures(result).items()
        plain = {key: asdict(value) if isinstance(value, Estimate) else value for key, value in figures}
        return {self.key: plain | {"reason": Transferred(result).carried.reason or None}}

    @override
    def test_rows(self, result: TestResult) -> Iterable[Row]:
        if not can_carry(self.view.study, result.test):
            return ()
        return figure_rows(Subject(result.name), self._figures(result), self.key)

    @override
    def measure(self, result: TestResult, key: str) -> Estimate:
        if not can_carry(self.view.study, result.test):
            return Estimate(None)
        biases = [cohort._transferred(in_cohort).absolute_bias for cohort, in_cohort in self._in_each_cohort(result)]
        return Estimate(*(_largest([getattr(bias, part) for bias in biases]) for part in ("value", "low", "high")))

    def _in_each_cohort(self, result: TestResult) -> list[tuple["CarriedCutOff", TestResult]]:
        """The analysis and this test in each cohort, since a validation cannot make good what failed before it."""
        development = self.view.development
        if development is None:
            return [(self, result)]
        return [(CarriedCutOff(development, self.kinds), development.results.test(result.id)), (self, result)]

    @override
    def obstacle(self, result: TestResult, key: str) -> str:
        for cohort, in_cohort in self._in_each_cohort(result):
            if not can_carry(cohort.view.study, in_cohort.test):
                return _NO_METHOD
            transferred = Transferred(in_cohort)
            if obstacle := transferred.carried.reason or transferred.contradiction:
                return f"{cohort.view.cohort} cohort: {obstacle}" if cohort.view.cohort else obstacle
        return ""

    @override
    def basis(self) -> str:
        cohorts = Together(self.view, self.kinds).cohorts()
        if len(cohorts) < 2:
            return ""
        return (
            "The bias judged, and each of its limits, is the larger of two: from the old cut-off in the "
            f"{cohorts[0].cohort} cohort, and from the cut-off in use in the {cohorts[-1].cohort} cohort."
        )

    @override
    def notices(self) -> Iterator[Notice]:
        for result in self._methods:
            carried = Transferred(result).carried
            name = quoted(result.name)
            if carried.reason and result.in_use.follows_transfer:
                message = f"{name} has no equivalent cut-off. Its table is at the old one, by which no batch is called."
                yield Notice("no-equivalent", f"{message} {carried.reason}", result.id)
            if contradiction := Transferred(result).contradiction:
                yield Notice("limits-off-line", f"{name}: {contradiction}", result.id)
            if carried.line and not carried.line.is_linear:
                yield Notice(
                    "not-linear",
                    f"{name} and {quoted(carried.comparator.name)} do not follow a straight line (cusum test, "
                    "p < 0.05). A cut-off is carried only where the specimens near it lie on the line.",
                    result.id,
                )

    @override
    def facts(self) -> Iterator[tuple[str, str]]:
        yield "Resampling", f"{ROUNDS:,} rounds, seed {self.view.settings.seed}, numpy {np.__version__}"

    @override
    def methods(self) -> Iterator[Method]:
        drawn = "specimens" if self.view.results.cases.are_independent else "whole patients"
        yield Method(
            "The methods were related by Passing–Bablok regression, without results that are limits, and linearity "
            "was tested by the cusum test and, near the cut-off, by the mean residual",
            (_PASSING,),
        )
        also = "" if self.view.results.cases.are_independent else ", as have the slope and the intercept"
        yield Method(
            "The equivalent cut-off is the line's height at the old one. It has an expanded percentile interval from "
            f"{ROUNDS:,} resamples of {drawn}{also}; its limits allow for the rounding of results",
            (_HESTERBERG,),
        )


def _largest(values: list[float | None]) -> float | None:
    return None if None in values else max(value or 0.0 for value in values)


def _changes_table(transferred: Transferred) -> ResultTable:
    """The calls that change, by their rows, since IDs enter an export only when they are asked for."""
    listing = sentences.changes_listing(transferred, shows_ids=False)
    places = range(len(listing.headings))
    rows = ([listing.cell(line, place) for place in places] for line in range(listing.length))
    table = text_table(f"{listing.title}: {transferred.carried.name}", {str(place): 1 for place in places}, rows)
    columns = (
        replace(column, heading=heading) for column, heading in zip(table.columns, listing.headings, strict=True)
    )
    return replace(table, columns=tuple(columns))
