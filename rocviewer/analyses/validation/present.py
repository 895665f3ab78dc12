"""Each threshold in the first and in the second file."""

from collections.abc import Iterator, Mapping
from dataclasses import replace
from functools import cached_property
from typing import ClassVar

from rocviewer.analyses.analysis import Analysis, Json, Lack, Method
from rocviewer.analyses.together import Together
from rocviewer.analyses.validation.compute import validated
from rocviewer.analyses.validation.names import COHORT_NAMES
from rocviewer.analyses.validation.options import VALIDATE, SecondFile
from rocviewer.core import Estimate
from rocviewer.core.metrics import METRICS
from rocviewer.core.prevalence import predictive_values
from rocviewer.data.notice import Notice
from rocviewer.document import phrases
from rocviewer.document.blocks import Block, Picture, SideBySide, Text, heading, subheading
from rocviewer.document.figures.parts import parts_figure
from rocviewer.document.figures.shapes import Figure
from rocviewer.document.kinds import INDEX, RATE, TEXT, Typed, Value, metric_kind
from rocviewer.document.rows import Row
from rocviewer.document.tables import ResultColumn, ResultTable, tabulate
from rocviewer.document.view import View
from rocviewer.model.notices import data_notices
from rocviewer.model.results.of_test import TestResult
from rocviewer.model.study import Study
from rocviewer.support import formatting

_CAUTION = "Do not tune the threshold to these cases, or they no longer validate it."
_NONE = "none"


class Validation(Analysis):
    key, title, phase, page_key, sheet = "validation", "Validation", "verify", "validate", "Thresholds"
    purpose = (
        "Only new cases show how good a threshold is. "
        "Try the same thresholds on a second file with the same columns, or on a part of this one."
    )
    options, flags = SecondFile, (VALIDATE, COHORT_NAMES)
    figures: ClassVar[Mapping[str, str]] = {"validation": "&Both files' curves"}

    @classmethod
    def has_options_in(cls, study: Study) -> bool:
        return study.dataset.set_aside is not None or super().has_options_in(study)

    def lacks(self) -> Lack | None:
        return None if self.is_on else Lack(self.purpose, "set-aside")

    @cached_property
    def _second(self) -> View:
        dataset = self.view.dataset.set_aside or self.chosen(SecondFile).dataset
        return replace(self.view.of(validated(self.view.results, dataset)), development=self.view)

    def validation_cohort(self) -> View:
        return self._second

    def _has(self, result: TestResult) -> bool:
        return any(other.id == result.id for other in self._second.results.tests)

    def _about(self) -> str:
        name = "Set aside" if self.view.dataset.set_aside else self._second.dataset.table.source.name
        return f"{name}, {phrases.case_counts(self._second)}."

    def _figure(self, first: View) -> Figure:
        second = [(_names(first)[1], self._second.results.test(first.test.id))] if self._has(first.test) else []
        return parts_figure(first, [(_names(first)[0], first.test), *second])

    def figure(self, key: str) -> Figure:
        return self._figure(self.view)

    def _both(self, first: View, height: int, kind: str = "") -> SideBySide:
        picture = Picture(self._figure(first), height, kind=kind)
        return SideBySide((picture,), (_table(first, self._second.at(first.active)),), 0.42)

    def findings(self) -> Iterator[str]:
        view = self.view
        yield _verdict(view, self._second.at(view.active)) if self._has(view.test) else _untested(view, view.test)

    def page(self) -> Iterator[Block]:
        view = self.view
        yield Text(f"{view.test.name} at {view.threshold.text}. {next(self.findings())}", "finding")
        yield Text(f"{self._about()} {_CAUTION}", "note")
        if self._has(view.test):
            yield self._both(view, 280, "validation")

    def report(self) -> Iterator[Block]:
        yield heading(self.title)
        origin = f"The thresholds are those of the {_names(self.view)[0]} cohort"
        thresholds = [*self.view.results.thresholds, *self._second.results.thresholds]
        reading = phrases.with_equivocal(thresholds, self.view.words)
        yield Text(f"{self._about()} {origin}{reading}.", keep_with_next=True)
        for analysis in (one for one in Together(self._second, self.kinds).on if one.key == "comparison"):
            yield from (Text(f"In these cases: {sentence}") for sentence in analysis.verdicts())
        for result in self.view.results.shown:
            if not self._has(result):
                yield Text(_untested(self.view, result))
                continue
            for threshold in result.listed_thresholds:
                yield subheading(f"{result.name}, {threshold.name}: positive if {threshold.text_with_unit}")
                yield self._both(self.view.at(threshold.address), 270)
            if (there := self._second.at(result.test.in_use)).threshold.has_other_calls or there.words.is_agreement:
                yield from next(one for one in Together(there, self.kinds).all if one.key == "full-table").page()

    def json(self) -> Json:
        there, first = Together(self._second, self.kinds), self.view.results.shown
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
        return {"validation": {"source": there.source_json(), "classifiers": tests}}

    def rows(self) -> Iterator[Row]:
        return ((*row[:3], f"validation.{row[3]}", *row[4:]) for row in Together(self._second, self.kinds).test_rows())

    def summary(self) -> Iterator[str]:
        if self._second.results.shown:
            part = "the cases set aside in " * bool(self.view.dataset.set_aside)
            # A verdict and a batch belong to the study, and are told once.
            kinds = [kind for kind in self.kinds if kind.phase != self.phase]
            yield f"Validation on {part}{Together(self._second, kinds).summary()}"

    def methods(self) -> Iterator[Method]:
        cases = "cases that had been set aside" if self.view.dataset.set_aside else "a second set of cases"
        panels = "panels' equations and the " * any(one.test.score.is_fitted for one in self.view.results.shown)
        yield Method(f"The {panels}thresholds were then applied, unchanged, to {cases}")

    def facts(self) -> Iterator[tuple[str, str]]:
        if not self.view.dataset.set_aside:
            yield from phrases.file_facts("Second file", self._second.dataset.first_table, self._second.dataset)

    def notices(self) -> Iterator[Notice]:
        second, first = self._second.dataset, self.view.dataset.table
        is_part = self.view.dataset.set_aside is not None
        for notice in data_notices(self._second.results):
            where = "Among the cases set aside" if is_part else f"In the second file, {second.table.source.name}"
            message = f"{where}: {notice.message}"
            yield replace(notice, message=message, about="validation")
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
    words, criterion = first.words, first.threshold.criterion or first.threshold.rounded_from
    counts, metrics = second.threshold.counts, second.threshold.metrics
    reading = phrases.equivocal_clause(second.threshold, words)
    found, cleared = (RATE.text(metrics[key], "value") for key in ("sensitivity", "specificity"))
    sentence = (
        f"In the {_names(first)[1]} cohort{f', with {reading},' * bool(reading)} "
        f"it {words.found} {counts.tp:,} of {counts.positives:,} ({found}) "
        f"and {words.cleared} {counts.tn:,} of {counts.negatives:,} ({cleared})."
    )
    if criterion is None or criterion.kind.guards is None or criterion.amount is None:
        return sentence
    reached, target = metrics[criterion.kind.guards], criterion.amount
    if (reached.value or 0) >= target:
        outcome = "meets"
    else:
        outcome = (
            "is clearly below" if (reached.high or 0) < target else "is below, though its interval still includes,"
        )
    return f"{sentence} Its {words.rate(criterion.kind.guards)} {outcome} the target of {formatting.level(target)}."


def _figures(view: View) -> dict[str, Value]:
    words, settings = view.words, view.settings
    counts, metrics = view.threshold.counts, view.threshold.metrics
    equivocal = view.threshold.tally.equivocal
    figures: dict[str, Value] = {
        "AUC": _NONE if view.test.is_yes_no else INDEX.text(view.test.auc, "value"),
        "AUC's interval": _NONE if view.test.is_yes_no else INDEX.text(view.test.auc, "interval"),
        words.groups.tp: f"{counts.tp:,} of {counts.positives:,}",
        words.groups.tn: f"{counts.tn:,} of {counts.negatives:,}",
        "Equivocal results": f"{equivocal:,}" if equivocal else _NONE,
        "Prevalence": counts.positives / counts.total if counts.total else None,
    }
    for metric in words.metrics:
        if metric.headline:
            name = words.label(metric) + (" in sample" if metric.depends_on_prevalence else "")
            name = metric.label if metric.key == "baseline_accuracy" else name
            figures[name] = Typed(metric_kind(metric), metrics[metric.key])
    if settings.prevalence is not None and not words.is_agreement:
        stated = dict.fromkeys(("ppv", "npv"), Estimate(None))
        if counts.positives and counts.negatives:
            stated = predictive_values(counts, settings.prevalence, settings.confidence)
        for key, estimate in stated.items():
            name = f"{METRICS[key].short_label} at {formatting.level(settings.prevalence)}"
            figures[name] = Typed(metric_kind(METRICS[key]), estimate)
    return figures


def _table(first: View, second: View) -> ResultTable:
    before, after = _figures(first), _figures(second)
    columns: list[ResultColumn[str]] = [
        ResultColumn("", f"With {first.interval}", TEXT, str, 0.3),
        ResultColumn("", _names(first)[0], RATE, before.__getitem__, 0.35),
        ResultColumn("", _names(first)[1], RATE, after.__getitem__, 0.35),
    ]
    names = (name for name in before if (before[name], after[name]) != (_NONE, _NONE))
    return tabulate("Both files' figures", columns, names)
