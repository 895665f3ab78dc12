"""Each threshold in the first and in the second file."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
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
from rocviewer.analyses.validation.shift import CohortShift
from rocviewer.core import Confusion, Estimate
from rocviewer.core.metrics import METRICS
from rocviewer.core.prevalence import predictive_values
from rocviewer.data.notice import Notice
from rocviewer.document import phrases
from rocviewer.document.blocks import Block, Picture, SideBySide, Text, heading, subheading
from rocviewer.document.common_columns import printed_auc
from rocviewer.document.figures.levels import LEVELS_KEY
from rocviewer.document.figures.parts import parts_figure
from rocviewer.document.figures.shapes import Figure
from rocviewer.document.kinds import INDEX, RATE, TEXT, Typed, Value, metric_kind
from rocviewer.document.people import CANNOT_BE_KNOWN, UNKNOWN, amount_text, is_complete, why_unknown
from rocviewer.document.rows import Row
from rocviewer.document.tables import ResultColumn, ResultTable, tabulate
from rocviewer.document.view import View
from rocviewer.model.notices import data_notices
from rocviewer.model.results.of_test import TestResult
from rocviewer.model.results.shift import can_shift
from rocviewer.model.study import Address, Study
from rocviewer.support import formatting
from rocviewer.support.errors import InputError

_CAUTION = "Do not tune the threshold to these cases, or they no longer validate it."
_NONE = "none"


class Validation(Analysis):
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
        tests = [first.result, *([self._second.results.test(first.result.id)] if self._has(first.result) else [])]
        named = zip(_names(first), tests, strict=False)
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
        table = _table(first, self._second.at(first.active))
        return SideBySide((Picture(figure, 270),), (table,), 0.42) if figure else table

    def _outcome(self) -> str:
        view = self.view
        return _verdict(view, self._second.at(view.active)) if self._has(view.result) else _untested(view, view.result)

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
            yield _table(view, self._second.at(view.active))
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
        origin = f"The thresholds are those of the {_names(self.view)[0]} cohort"
        thresholds = [*self.view.results.thresholds, *self._second.results.thresholds]
        reading = phrases.with_equivocal(thresholds, self.view.words)
        yield Text(f"{self._about()} {origin}{reading}.", keep_with_next=True)
        tested = list(filter(self._has, self.view.results.shown))
        # A manuscript's table of tests has both cohorts already, though only at the thresholds in use.
        is_tabled = self.view.study.purpose == "manuscript" and all(len(one.listed_thresholds) == 1 for one in tested)
        if tested and not is_tabled:
            addresses = (threshold.address for result in tested for threshold in result.listed_thresholds)
            yield _brief_table([(self.view.at(address), self._second.at(address)) for address in addresses])
        for result in self.view.results.shown:
            yield from self._remarks(result) if result in tested else [Text(_untested(self.view, result))]

    def _remarks(self, result: TestResult) -> Iterator[Block]:
        """What the rates alone do not tell."""
        there = self._second.at(result.test.in_use)
        shift = self._shift(result.test.in_use)
        is_on_page_one = result.test.in_use == self.view.active and self.view.study.purpose != "manuscript"
        if not is_on_page_one and (target := _against_target(self.view.at(result.test.in_use), there)):
            yield Text(f"{result.name}: {target}")
        if shift.exists and shift.is_clear:
            yield Text(shift.sentence())
        if shift.withheld:
            yield Text(shift.withheld, "note")
        if there.threshold.has_other_calls or there.words.is_agreement:
            full_table = next(one for one in Together(there, self.kinds).all if one.key == "full-table")
            yield from [Text(full_table.withheld, "note")] if full_table.withheld else full_table.page()

    @override
    def requested(self, section: str) -> Iterator[Block]:
        for result in filter(self._has, self.view.results.shown):
            for threshold in result.listed_thresholds:
                name = result.name if result.is_yes_no else f"{result.name}, {threshold.name}"
                yield subheading(f"{name}: positive if {threshold.text_with_unit}")
                yield self._both(self.view.at(threshold.address))
            if (shift := self._shift(result.test.in_use)).exists:
                figure = shift.figure()
                if not shift.is_clear:
                    yield Text(shift.sentence(), keep_with_next=True)
                yield Picture(figure, figure.base.height * 0.84, keep_with_next=True)
                yield Text(f"{LEVELS_KEY} {figure.key}".strip(), "note", keep_with_next=True)
                yield shift.table()

    @override
    def json(self) -> Json:
        there = Together(self._second, self.kinds)
        first = self.view.results.shown
        found = dict(zip((result.id for result in self._second.results.shown), there.tests_json(), strict=True))
        # A test that could not be validated keeps its place, so that both lists of classifiers line up.
        lacking = dict.fromkeys(next(iter(found.values()), ())) | {
            "positives": 0,
            "negatives": 0,
            "thresholds": [],
            "bands": [],
        }
        lacking["excluded"] = self._second.dataset.total
        tests = [found.get(one.id) or lacking | {"name": one.name, "direction": one.curve.direction} for one in first]
        for record, result in zip(tests, first, strict=True):
            record["shift"] = self._shift(result.test.in_use).record()
        compared: Json = {"comparisons": [], "joint": None}
        for analysis in self._comparison():
            compared |= analysis.json()
        return {"validation": {"source": there.source_json(), "classifiers": tests, **compared}}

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
            part = "the cases set aside in " * bool(self.view.dataset.set_aside)
            # A verdict and a batch belong to the study, and are told once.
            kinds = [kind for kind in self.kinds if kind.phase != self.phase]
            yield f"Validation on {part}{Together(self._second, kinds).summary()}"
        shifts = (self._shift(result.test.in_use) for result in self.view.results.shown)
        yield from (shift.sentence() for shift in shifts if shift.exists)

    @override
    def methods(self) -> Iterator[Method]:
        cases = "cases that had been set aside" if self.view.dataset.set_aside else "a second set of cases"
        panels = "panels' equations and the " * any(one.test.score.is_fitted for one in self.view.results.shown)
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
                yield Notice("not-validated", _untested(self.view, result), result.id, about="validation")
        if not is_part and (second.table.sha256, second.table.found.sheet) == (first.sha256, first.found.sheet):
            yield Notice(
                "same-cases", "The second file is the same as the first, so it validates nothing.", about="validation"
            )


def _names(view: View) -> tuple[str, str]:
    """Of the cases that the thresholds were chosen on, and of those that test them."""
    development, validation = view.study.cohort_names
    return development, validation


def _untested(view: View, result: TestResult) -> str:
    there = f"{_names(view)[1]} cohort"
    return f"{result.name} could not be validated: a class of the {there} lacks its results or its groups."


def _verdict(first: View, second: View) -> str:
    words = first.words
    counts = second.threshold.counts
    metrics = second.threshold.metrics
    reading = phrases.equivocal_clause(second.threshold, words)
    lead = f"In the {_names(first)[1]} cohort"
    if reading:
        lead += f", with {reading},"
    if not is_complete(counts):
        return f"{lead} {_what_can_be_known(second)}"
    if counts.is_weighted:
        rates = phrases.estimated_rates(second.threshold, words, second.interval)
        sentence = f"{lead} it has {rates}, from {phrases.cases_seen(counts, words)}."
    else:
        seen = counts.seen
        found, cleared = (
            f"{RATE.text(metrics[key], 'value')}, {name}{RATE.text(metrics[key], 'interval')}"
            if metrics[key].value is not None
            else RATE.text(metrics[key], "value")
            for key, name in (("sensitivity", f"{second.interval} "), ("specificity", ""))
        )
        sentence = (
            f"{lead} it {words.found} {seen.tp:,} of {seen.positives:,} ({found}) "
            f"and {words.cleared} {seen.tn:,} of {seen.negatives:,} ({cleared})."
        )
    return f"{sentence} {_against_target(first, second)}".strip()


def _against_target(first: View, second: View) -> str:
    """Whether the rate that the threshold was chosen for holds in the second cohort."""
    criterion = first.threshold.criterion or first.threshold.rounded_from
    if criterion is None or criterion.kind.guards is None or criterion.amount is None:
        return ""
    if not is_complete(second.threshold.counts):
        return ""
    reached = second.threshold.metrics[criterion.kind.guards]
    target = criterion.amount
    if (reached.value or 0) >= target:
        outcome = "meets"
    else:
        outcome = (
            "is clearly below" if (reached.high or 0) < target else "is below, though its interval still includes,"
        )
    return f"Its {first.words.rate(criterion.kind.guards)} {outcome} the target of {formatting.level(target)}."


def _what_can_be_known(view: View) -> str:
    words = view.words
    ppv = view.threshold.metrics["ppv"]
    why = why_unknown(view.threshold.counts)
    unknown = f"{words.sensitivity} and {words.specificity} cannot be known, since {why}."
    if ppv.value is None or words.is_agreement:
        return f"its {unknown}"
    return f"it has an estimated PPV of {RATE.text(ppv)}. Its {unknown}"


def _part_of_class(counts: Confusion, right: str, wrong: str) -> str:
    part = amount_text(counts, right)
    whole = amount_text(counts, right, wrong)
    return part if whole == UNKNOWN else f"{part} of {whole}"


def _figures(view: View, has_weights: bool) -> dict[str, Value]:
    """`has_weights` is whether either cohort has, since both need the same rows."""
    words = view.words
    settings = view.settings
    counts = view.threshold.counts
    metrics = view.threshold.metrics
    equivocal = view.threshold.tally.equivocal
    area = [INDEX.text(view.result.auc, "value"), INDEX.text(view.result.auc, "interval")]
    if view.result.auc is None:
        area = [UNKNOWN, UNKNOWN]
    prevalence = counts.positives / counts.total if counts.total else None
    figures: dict[str, Value] = {
        "AUC": _NONE if view.result.is_yes_no else area[0],
        "AUC's interval": _NONE if view.result.is_yes_no else area[1],
        "Cases seen": f"{counts.seen.total:,}" if has_weights else _NONE,
        words.groups.tp: _part_of_class(counts, "tp", "fn"),
        words.groups.tn: _part_of_class(counts, "tn", "fp"),
        "Equivocal results seen" if has_weights else "Equivocal results": f"{equivocal:,}" if equivocal else _NONE,
        "Prevalence": prevalence if is_complete(counts) else UNKNOWN,
    }
    population = " in population" if has_weights else " in sample"
    for metric in words.metrics:
        if metric.headline:
            name = words.label(metric) + (population if metric.depends_on_prevalence else "")
            name = metric.label if metric.key == "baseline_accuracy" else name
            figures[name] = Typed(metric_kind(metric, counts), metrics[metric.key])
    if settings.prevalence is not None and not words.is_agreement:
        stated = dict.fromkeys(("ppv", "npv"), Estimate(None))
        if counts.positives and counts.negatives:
            stated = predictive_values(counts, settings.prevalence, settings.confidence)
        for key, estimate in stated.items():
            name = f"{METRICS[key].short_label} at {formatting.level(settings.prevalence)}"
            figures[name] = Typed(metric_kind(METRICS[key]), estimate)
    return figures


def _brief_table(pairs: Sequence[tuple[View, View]]) -> ResultTable:
    """Each threshold in a row for each cohort."""
    views = [view for pair in pairs for view in pair]
    words = views[0].words
    has_weights = any(view.dataset.weighting for view in views)
    figures = {view: _figures(view, has_weights) for view in views}
    rates = [words.label(METRICS[key]) for key in ("sensitivity", "specificity")]
    names = [words.groups.tp, rates[0], words.groups.tn, rates[1]]
    if not all(is_complete(view.threshold.counts) for view in views):
        names += [name for name in figures[views[0]] if name.startswith("PPV in")]
    else:
        names += [name for name in figures[views[0]] if name.startswith(("PPV at", "NPV at"))]

    def rule(view: View) -> str:
        return "" if view.is_validation else f"{view.result.name} {view.threshold.text_with_unit}"

    def figure_column(name: str) -> ResultColumn[View]:
        return ResultColumn("", name, RATE, lambda view: figures[view][name], 1.4 if name in rates else 0.85)

    area = "" if all(view.result.is_yes_no for view in views) else "AUC"
    columns: list[ResultColumn[View]] = [
        ResultColumn("", "Positive if", TEXT, rule, 1.4),
        ResultColumn("", "Cohort", TEXT, lambda view: view.cohort, 0.9),
        ResultColumn("", area, INDEX, lambda view: printed_auc(view.result), 1.4),
        *map(figure_column, names),
    ]
    return tabulate(f"Each threshold in both cohorts, with {views[0].interval}s", columns, views)


def _table(first: View, second: View) -> ResultTable:
    has_weights = any(view.dataset.weighting for view in (first, second))
    before = _figures(first, has_weights)
    after = _figures(second, has_weights)
    columns: list[ResultColumn[str]] = [
        ResultColumn("", f"With {first.interval}", TEXT, str, 0.3),
        ResultColumn("", _names(first)[0], RATE, before.__getitem__, 0.35),
        ResultColumn("", _names(first)[1], RATE, after.__getitem__, 0.35),
    ]
    names = (name for name in before if (before[name], after[name]) != (_NONE, _NONE))
    return tabulate("Both cohorts' figures", columns, names)
