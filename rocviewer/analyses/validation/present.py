"""The validation's page, its part of the report, and its exports."""

from collections.abc import Iterable, Iterator, Mapping
from dataclasses import replace
from functools import cached_property
from itertools import chain
from typing import ClassVar

from typing_extensions import override

from rocviewer.analyses.analysis import Analysis, Json, Lack, Method
from rocviewer.analyses.together import Together
from rocviewer.analyses.validation.compute import validated
from rocviewer.analyses.validation.names import COHORT_NAMES
from rocviewer.analyses.validation.options import VALIDATE, SecondFile
from rocviewer.analyses.validation.sentences import against_target, untested, verdict
from rocviewer.analyses.validation.shift import CohortShift
from rocviewer.analyses.validation.tables import brief_table, cohorts_table
from rocviewer.data.notice import Notice
from rocviewer.document import phrases
from rocviewer.document.blocks import Block, Picture, SideBySide, Text, heading, subheading
from rocviewer.document.figures.levels import LEVELS_KEY
from rocviewer.document.figures.parts import parts_figure
from rocviewer.document.figures.shapes import Figure
from rocviewer.document.people import CANNOT_BE_KNOWN
from rocviewer.document.rows import Row
from rocviewer.document.view import View
from rocviewer.model.notices import data_notices
from rocviewer.model.results.of_test import TestResult
from rocviewer.model.results.shift import can_shift
from rocviewer.model.study import Address, Study
from rocviewer.support.errors import InputError

_CAUTION = "Do not tune the threshold to these cases, or they no longer validate it."


class Validation(Analysis):
    """The analysis that tries each threshold, unchanged, on cases that had no say in it."""

    key = "validation"
    title = "Validation"
    phase = "verify"
    page_key = "validate"
    sheet = "Thresholds"
    purpose = (
        "Only new cases show how good a threshold is. "
        "Try the same thresholds on a second file with the same columns, or on a part of this one."
    )
    needs = "verified cases"
    options = SecondFile
    flags = (VALIDATE, COHORT_NAMES)
    figures: ClassVar[Mapping[str, str]] = {"validation": "&Both cohorts' curves", "shift": "Both cohorts' results"}
    on_request: ClassVar[Mapping[str, str]] = {"validation-details": "Both cohorts' curves, metrics and medians"}

    @classmethod
    @override
    def sections_in(cls, study: Study) -> Iterable[str]:
        return super().sections_in(study) if cls.has_options_in(study) else ()

    @classmethod
    @override
    def has_options_in(cls, study: Study) -> bool:
        return study.dataset.set_aside is not None or super().has_options_in(study)

    @property
    @override
    def needs_negatives(self) -> bool:
        return False  # A dilution panel without a miss is validated too, on a part that was set aside as on a file.

    @override
    def lacks(self) -> Lack | None:
        return None if self.is_on else Lack(self.purpose, "set-aside")

    @cached_property
    def _second(self) -> View:
        dataset = self.view.dataset.set_aside or self.chosen(SecondFile).dataset
        view = replace(self.view.of(validated(self.view.results, dataset)), development=self.view)
        if len(view.results.tests) == len(self.view.results.tests):
            return view
        # Each test keeps its colour in a cohort that lacks some.
        tests = sorted(view.results.tests, key=lambda result: result.index)
        indices = [self.view.results.test(result.id).index for result in tests]
        return replace(view, palette=view.palette.reordered(indices)) if indices else view

    @override
    def validation_cohort(self) -> View:
        return self._second

    def _has(self, result: TestResult) -> bool:
        return self._second.has(result.id)

    def _shift(self, at: Address) -> CohortShift:
        return CohortShift(self.view.at(at), self._second)

    def _about(self) -> str:
        name = "Set aside" if self.view.dataset.set_aside else self._second.dataset.table.source.name
        return f"{name}, {phrases.case_counts(self._second)}."

    def _figure(self, first: View) -> Figure | None:
        """The curves of the cohorts that have one."""
        names = first.study.cohort_names
        named = [(names.development, first.result)]
        if self._has(first.result):
            named.append((names.validation, self._second.results.test(first.result.id)))
        parts = [(name, test) for name, test in named if test.ranked.cases.unverified is None]
        return parts_figure(first, parts) if parts else None

    @override
    def figure(self, key: str) -> Figure:
        if key != "shift":
            if (figure := self._figure(self.view)) is None:
                raise InputError(f"The cohorts' curves {CANNOT_BE_KNOWN}.", "Choose another figure.")
            return figure
        shift = self._shift(self.view.active)
        if not shift.exists:
            if shift.withheld:
                raise InputError(shift.withheld, "Choose another figure.")
            problem = f"{self.view.result.name} has no results to draw in both cohorts."
            raise InputError(problem, "Choose a test whose results are numbers or grades.")
        return shift.figure()

    def _both(self, first: View) -> Block:
        figure = self._figure(first)
        table = cohorts_table(first, self._second.at(first.active))
        return SideBySide((Picture(figure, 270),), (table,), 0.42) if figure else table

    def _outcome(self) -> str:
        view = self.view
        return verdict(view, self._second.at(view.active)) if self._has(view.result) else untested(view, view.result)

    @override
    def findings(self) -> Iterator[str]:
        yield self._outcome()

    @override
    def verdicts(self) -> Iterator[str]:
        if not self._has(self.view.result):
            return
        shift = self._shift(self.view.active)
        if shift.exists and shift.is_clear:
            yield shift.sentence()

    @override
    def page(self) -> Iterator[Block]:
        view = self.view
        shift = self._shift(view.active)
        yield Text(f"{view.result.name} at {view.threshold.text_with_unit}. {self._outcome()}", "finding")
        yield Text(f"{self._about()} {_CAUTION}", "note")
        if self._has(view.result):
            yield cohorts_table(view, self._second.at(view.active))
            if curves := self._figure(view):
                yield Picture(curves, 320, kind="validation")
        if shift.withheld:
            yield Text(shift.withheld, "note")
        if shift.exists:
            yield Text(shift.sentence(), "finding")
            figure = shift.figure()
            yield Picture(figure, figure.base.height, kind="shift")
            yield shift.table()
            yield Text(LEVELS_KEY, "note")

    @override
    def report(self) -> Iterator[Block]:
        yield heading(self.title)
        origin = f"The thresholds are those of the {self.view.study.cohort_names.development} cohort"
        thresholds = [*self.view.results.thresholds, *self._second.results.thresholds]
        reading = phrases.with_equivocal(thresholds, self.view.words)
        yield Text(f"{self._about()} {origin}{reading}.", keep_with_next=True)
        tested = list(filter(self._has, self.view.results.shown))
        # A manuscript's table of tests has both cohorts already, though only at the thresholds in use.
        have_one_threshold = all(len(result.listed_thresholds) == 1 for result in tested)
        is_tabled = self.view.study.purpose == "manuscript" and have_one_threshold
        if tested and not is_tabled:
            addresses = (threshold.address for result in tested for threshold in result.listed_thresholds)
            yield brief_table([(self.view.at(address), self._second.at(address)) for address in addresses])
        for result in self.view.results.shown:
            if result in tested:
                yield from self._remarks(result)
            else:
                yield Text(untested(self.view, result))

    def _remarks(self, result: TestResult) -> Iterator[Block]:
        """What the rates alone do not tell."""
        second = self._second.at(result.test.in_use)
        shift = self._shift(result.test.in_use)
        is_on_page_one = result.test.in_use == self.view.active and self.view.study.purpose != "manuscript"
        if not is_on_page_one and (target := against_target(self.view.at(result.test.in_use), second)):
            yield Text(f"{result.name}: {target}")
        if shift.exists and shift.is_clear:
            yield Text(shift.sentence())
        if shift.withheld:
            yield Text(shift.withheld, "note")
        if second.threshold.has_other_calls or second.words.is_agreement:
            full_table = next(analysis for analysis in Together(second, self.kinds).all if analysis.key == "full-table")
            if full_table.withheld:
                yield Text(full_table.withheld, "note")
            else:
                yield from full_table.page()

    @override
    def requested(self, section: str) -> Iterator[Block]:
        for result in filter(self._has, self.view.results.shown):
            for threshold in result.listed_thresholds:
                name = result.name if result.is_yes_no else f"{result.name}, {threshold.name}"
                yield subheading(f"{name}: positive if {threshold.text_with_unit}")
                yield self._both(self.view.at(threshold.address))
            shift = self._shift(result.test.in_use)
            if shift.exists:
                figure = shift.figure()
                if not shift.is_clear:
                    yield Text(shift.sentence(), keep_with_next=True)
                yield Picture(figure, figure.base.height * 0.84, keep_with_next=True)
                yield Text(f"{LEVELS_KEY} {figure.key}".strip(), "note", keep_with_next=True)
                yield shift.table()

    @override
    def json(self) -> Json:
        second = Together(self._second, self.kinds)
        first = self.view.results.shown
        by_id = dict(zip((result.id for result in self._second.results.shown), second.tests_json(), strict=True))
        # A test that could not be validated keeps its place, so that both lists of classifiers line up.
        lacking = dict.fromkeys(next(iter(by_id.values()), ())) | {
            "positives": 0,
            "negatives": 0,
            "thresholds": [],
            "bands": [],
        }
        lacking["excluded"] = self._second.dataset.total
        tests = [
            by_id.get(result.id) or lacking | {"name": result.name, "direction": result.curve.direction}
            for result in first
        ]
        for record, result in zip(tests, first, strict=True):
            record["shift"] = self._shift(result.test.in_use).record()
        compared: Json = {"comparisons": [], "joint": None}
        for analysis in self._comparison():
            compared |= analysis.json()
        return {"validation": {"source": second.source_json(), "classifiers": tests, **compared}}

    def _comparison(self) -> list[Analysis]:
        """That of the tests in the validation cohort, if it has several."""
        return [analysis for analysis in Together(self._second, self.kinds).on if analysis.key == "comparison"]

    @override
    def rows(self) -> Iterator[Row]:
        rows = chain(
            Together(self._second, self.kinds).test_rows(),
            *(self._shift(result.test.in_use).rows() for result in self.view.results.shown),
            *(analysis.rows() for analysis in self._comparison()),
        )
        return ((*row[:3], f"validation.{row[3]}", *row[4:]) for row in rows)

    @override
    def summary(self) -> Iterator[str]:
        if self._second.results.shown:
            part = "the cases set aside in " if self.view.dataset.set_aside else ""
            # A verdict and a batch belong to the study, and are told once.
            kinds = [kind for kind in self.kinds if kind.phase != self.phase]
            yield f"Validation on {part}{Together(self._second, kinds).summary()}"
        shifts = (self._shift(result.test.in_use) for result in self.view.results.shown)
        yield from (shift.sentence() for shift in shifts if shift.exists)

    @override
    def methods(self) -> Iterator[Method]:
        cases = "cases that had been set aside" if self.view.dataset.set_aside else "a second set of cases"
        has_panels = any(result.test.score.is_fitted for result in self.view.results.shown)
        panels = "panels' equations and the " if has_panels else ""
        yield Method(f"The {panels}thresholds were then applied, unchanged, to {cases}")
        if self._second.dataset.weighting:
            yield Method("Each cohort had its own weights")
        cohorts = self.view, self._second
        if any(view.results.has_unverified_strata for view in cohorts):
            return
        if any(map(can_shift, self._second.results.shown)):
            medians = "weighted medians" if any(view.dataset.weighting for view in cohorts) else "medians"
            yield Method(f"Ratios of the cohorts' {medians} have percentile bootstrap intervals")

    @override
    def facts(self) -> Iterator[tuple[str, str]]:
        if not self.view.dataset.set_aside:
            yield from phrases.file_facts(
                f"{self._second.cohort} cohort", self._second.dataset.first_table, self._second.dataset
            )

    @override
    def notices(self) -> Iterator[Notice]:
        second = self._second.dataset
        first = self.view.dataset.table
        is_part = self.view.dataset.set_aside is not None
        for notice in data_notices(self._second.results):
            source = "" if is_part else f" ({second.table.source.name})"
            message = f"{self._second.cohort} cohort{source}: {notice.message}"
            yield replace(notice, message=message, about="validation", cohort=f"{self._second.cohort} cohort")
        for result in self.view.results.shown:
            if not self._has(result):
                yield Notice("not-validated", untested(self.view, result), result.id, about="validation")
        if not is_part and (second.table.sha256, second.table.found.sheet) == (first.sha256, first.found.sheet):
            yield Notice(
                "same-cases", "The second file is the same as the first, so it validates nothing.", about="validation"
            )
