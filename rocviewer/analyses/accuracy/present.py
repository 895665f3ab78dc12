"""Each test and its thresholds. The window has pages of its own for these, since they are dragged."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from itertools import chain
from typing import ClassVar

from typing_extensions import override

from rocviewer.analyses.accuracy.compute import Corrected, corrected, threshold_range
from rocviewer.analyses.accuracy.crowd import crowd_figure
from rocviewer.analyses.accuracy.methods import accuracy_methods, metrics_methods
from rocviewer.analyses.accuracy.sentences import (
    CORRECTION_CAVEAT,
    about_test,
    expectation,
    expected_rates,
    has_crowd,
    how_it_was_chosen,
    target_met,
    what_results_mean,
)
from rocviewer.analyses.accuracy.sweep import sweep_figure
from rocviewer.analyses.analysis import Analysis, Json, Method
from rocviewer.analyses.together import Together
from rocviewer.core.calls import OUTCOMES
from rocviewer.core.criteria import Criterion
from rocviewer.core.metrics import Metric
from rocviewer.document import phrases
from rocviewer.document.blocks import Block, Matrix, Picture, SideBySide, Text, heading, subheading
from rocviewer.document.common_columns import (
    ThresholdColumn,
    columns_of_tests,
    metrics_table,
    threshold_columns,
    threshold_subject,
)
from rocviewer.document.figures.by_label import by_label_figure
from rocviewer.document.figures.distribution import distribution_figure
from rocviewer.document.figures.precision import precision_figure, precision_of
from rocviewer.document.figures.shapes import Figure
from rocviewer.document.kinds import INDEX, NUMBER, Value, metric_kind
from rocviewer.document.people import CANNOT_BE_KNOWN, amount_text, is_complete
from rocviewer.document.rows import Row, Subject, figure_rows
from rocviewer.document.tables import NOT_APPLICABLE, ResultColumn, ResultTable, tabulate
from rocviewer.document.unknown import known_figures, yield_lines
from rocviewer.document.view import View
from rocviewer.model.results.of_test import TestResult
from rocviewer.model.results.threshold import ThresholdResult
from rocviewer.model.scores import ColumnScore
from rocviewer.model.study import Study
from rocviewer.support.errors import InputError

_ROWS_OF_A_MATRIX = 7  # Its height, in rows of a table.
_SUMMARY_METRICS = ("sensitivity", "specificity", "ppv", "npv")


class Accuracy(Analysis):
    """Each test's curve and the rates of its thresholds, with the figures that draw them."""

    key = "tests"
    title = "Each test"
    phase = None
    sheet = "Thresholds"
    needs = "verified cases"
    on_request: ClassVar[Mapping[str, str]] = {
        "metrics": "All metrics of each threshold",
        "precision-recall": "Precision–recall curves",
    }
    figures: ClassVar[Mapping[str, str]] = {
        "roc": "&ROC curves",
        "distribution": "Score &distribution",
        "by-label": "Distribution by &every label",
        "precision-recall": "Pre&cision–recall curves",
        "by-threshold": "Rates by &threshold",
        "screened": "&Per 1,000 screened",
    }

    @classmethod
    @override
    def sections_in(cls, study: Study) -> list[str]:
        # Its own section holds only what other analyses add to each test, so they offer it.
        if study.is_agreement or study.dataset.has_unverified_strata:
            return ["metrics"]
        return list(cls.on_request)

    @override
    def figure(self, key: str) -> Figure:
        view = self.view
        if key == "roc":
            return Together(view, self.kinds).roc_figure()
        if key != "distribution" and view.results.has_unverified_strata:
            raise InputError(f"The {key} figure {CANNOT_BE_KNOWN}.", "Choose the score distribution instead.")
        if key == "screened":
            test = f"{view.result.name} {view.threshold.text_with_unit}, {phrases.assumed_prevalence(view.threshold)}"
            return crowd_figure(view.threshold.crowd, view.words, view.palette, screened_with=test)
        drawn = {
            "distribution": distribution_figure,
            "by-label": by_label_figure,
            "precision-recall": precision_figure,
            "by-threshold": sweep_figure,
        }
        return drawn[key](view)

    def _test_table(self, result: TestResult) -> ResultTable:
        precision = ResultColumn[TestResult](
            "average_precision", "", INDEX, lambda test: precision_of(self.view.results, test) if test.auc else None
        )
        return tabulate(
            "Test", [*columns_of_tests(self.view), precision], [result], subject=lambda test: Subject(test.name)
        )

    def _thresholds_table(self, result: TestResult) -> ResultTable:
        columns = [
            *threshold_columns(self.view),
            *map(self._corrected_column, ("sensitivity", "specificity", "low", "high")),
        ]
        return tabulate(
            "Thresholds",
            columns,
            result.listed_thresholds,
            subject=lambda threshold: threshold_subject(result.name, threshold),
        )

    def _corrected_column(self, key: str) -> ThresholdColumn:
        def value(threshold: ThresholdResult) -> Value:
            correction = corrected(self.view, threshold) or _needing_none(self.view, threshold)
            if correction is None:
                return NOT_APPLICABLE
            ends = [threshold.scale.plain_value(end) for end in threshold_range(threshold, correction)]
            low, high = ends or [None, None]
            return {
                "sensitivity": correction.sensitivity,
                "specificity": correction.specificity,
                "low": low,
                "high": high,
            }[key]

        return ResultColumn(f"corrected.{key}", "", NUMBER, value)

    @override
    def test_json(self, result: TestResult) -> Json:
        column = result.test.score.column if isinstance(result.test.score, ColumnScore) else None
        return self._test_table(result).records()[0] | {
            "column": column,
            "thresholds": self._thresholds_table(result).records(),
        }

    @override
    def test_rows(self, result: TestResult) -> Iterator[Row]:
        settings = self.view.settings
        yield from self._test_table(result).figure_rows()
        yield from figure_rows(
            Subject(result.name), {"confidence": settings.confidence, "prevalence": settings.prevalence}
        )
        yield from self._thresholds_table(result).figure_rows()

    @override
    def findings(self) -> Iterator[str]:
        view = self.view
        threshold = self.view.threshold
        is_chosen = threshold.is_chosen and not view.results.leads_with_table
        if is_chosen and Together(view, self.kinds).validates_active_test:
            # What new cases did follows, and a forecast beside it would only compete with it.
            yield f"{view.cohort} cohort, where the threshold was chosen: {phrases.finding(view)}"
        else:
            yield f"{view.cohort} cohort: {phrases.finding(view)}" if view.cohort else phrases.finding(view)
            if is_chosen:
                yield how_it_was_chosen(view)
        if has_crowd(view) and (meaning := what_results_mean(view)):
            yield meaning

    @override
    def report(self) -> Iterator[Block]:
        analyses = Together(self.view, self.kinds).on
        if self.view.results.leads_with_table:
            return
        for result in self.view.results.shown:
            if blocks := [block for analysis in analyses for block in analysis.test_report(result)]:
                yield heading(self.view.keyed_name(result))
                yield from blocks

    @override
    def requested(self, section: str) -> Iterator[Block]:
        view = self.view
        if section == "precision-recall":
            yield heading("Precision and recall")
            yield Picture(replace(precision_figure(view.briefly_named), overlay=()), 225)
            return
        for result in view.results.shown:
            yield heading(f"All metrics of {view.keyed_name(result)}")
            yield Text(about_test(view, result), keep_with_next=True)
            in_use = view if result is view.result else view.at(result.test.in_use)
            yield Picture(distribution_figure(in_use), 160)
            for threshold in result.listed_thresholds:
                blocks = _threshold_report(view.at(threshold.address), threshold.address != view.active)
                yield SideBySide(tuple(blocks), (), 1)  # It keeps them on one page.

    @override
    def requested_methods(self, section: str) -> Iterator[Method]:
        if section == "metrics":
            yield from metrics_methods(self.view)

    @override
    def summary(self) -> Iterator[str]:
        view = self.view
        for result in view.results.shown:
            lead = result.name
            if not result.is_yes_no:
                lead += f" ({result.curve.direction} is positive)"
                if result.auc is not None:
                    interval = f"{view.interval} {INDEX.text(result.auc, 'interval')}"
                    lead += f": AUC {INDEX.text(result.auc, 'value')} ({interval})"
            lines = (_threshold_lines(view.at(threshold.address)) for threshold in result.listed_thresholds)
            yield "\n".join([lead, *chain.from_iterable(lines)])

    @override
    def methods(self) -> Iterator[Method]:
        return accuracy_methods(Together(self.view, self.kinds).cohorts())


def _needing_none(view: View, threshold: ThresholdResult) -> Corrected | None:
    """The rates of a yes/no test, unchanged, under the keys of a chosen threshold.

    Nothing was chosen, so they need no correction.
    """
    result = view.results.test(threshold.address.test)
    follows_criterion = isinstance(view.study.threshold(threshold.address).setting, Criterion)
    if not (result.is_yes_no and follows_criterion and threshold.has_both_classes and is_complete(threshold.counts)):
        return None
    counts = threshold.counts
    return Corrected(counts.tp / counts.positives, counts.tn / counts.negatives, threshold.point, threshold.point)


def _threshold_report(view: View, with_matrix: bool) -> Iterator[Block]:
    """The blocks on all the metrics of the view's threshold.

    Page 1 has the matrix of the active threshold, which is not printed again.
    """
    threshold = view.threshold
    words = view.words
    metrics = view.words.metrics
    predictive = "" if words.is_agreement else f" Predictive values are {phrases.sample_prevalence(threshold.counts)}."
    matrix = [Matrix(threshold.counts, words)] if with_matrix else []
    # The metrics are split so that both columns are about as tall, with the matrix in the left one.
    half = max(1, (len(metrics) + 1 - len(matrix) * _ROWS_OF_A_MATRIX) // 2)
    reading = phrases.with_equivocal([threshold], words)

    def named(part: Sequence[Metric]) -> ResultTable:
        """A table of these metrics that names its test.

        A page break may part it from its heading, and Word captions it.
        """
        table = metrics_table(view, part)
        brief = view.briefly_named.result.name
        name = brief if len(view.results.shown) > 1 else "Metric"
        first = replace(table.columns[0], heading=name)
        return replace(
            table, title=f"Metrics of {brief} at {threshold.text}{reading}", columns=(first, *table.columns[1:])
        )

    name = "Its result" if view.result.is_yes_no else threshold.name
    yield subheading(f"{name}: positive if {view.result.name} {phrases.rule_in_full(threshold)}{reading}")
    yield Text(f"{phrases.origin_in_full(threshold, words)}.{predictive}", "note", keep_with_next=True)
    if view.results.has_unverified_strata:
        yield SideBySide((known_figures(view),), tuple(matrix))
    else:
        yield SideBySide((*matrix, named(metrics[:half])), (named(metrics[half:]),))
    caveat = CORRECTION_CAVEAT if threshold.is_chosen and corrected(view, threshold) else ""
    if text := " ".join(filter(None, (target_met(view), expectation(view), caveat))):
        yield Text(text)
    if has_crowd(view):
        crowd = threshold.crowd
        outcomes = " · ".join((phrases.crowd_outcomes(crowd, words), *phrases.predictive_lines(threshold)))
        yield Text(f"Per {crowd.total:,} screened {phrases.assumed_prevalence(threshold)}: {outcomes}")


def _threshold_lines(view: View) -> Iterator[str]:
    """The command line's summary of the view's threshold."""
    threshold = view.threshold
    words = view.words
    counts = view.threshold.counts
    name = "Its result" if view.result.is_yes_no else threshold.name
    yield f"  {name}: {phrases.rule_in_full(threshold)}. {phrases.origin_in_full(threshold, words)}."
    reading = phrases.equivocal_clause(threshold, words)
    aside = f"   ({reading})" if reading else ""
    seen = "   ".join(f"{outcome.upper()} {getattr(counts.seen, outcome):,}" for outcome in OUTCOMES)
    if counts.is_weighted:
        people = "   ".join(f"{outcome.upper()} {amount_text(counts, outcome)}" for outcome in OUTCOMES)
        yield f"    Estimated people: {people}{aside}"
        yield f"    Cases seen:       {seen}"
    else:
        yield f"    {seen}{aside}"
    if view.results.has_unverified_strata:
        yield from (f"    {line}" for line in yield_lines(view))
    headlines = [metric for metric in words.metrics if metric.key in _SUMMARY_METRICS]
    if has_crowd(view):
        headlines = [metric for metric in headlines if not metric.depends_on_prevalence]
    width = max(len(words.label(metric)) for metric in headlines) + 1
    for metric in headlines:
        kind = metric_kind(metric, counts)
        value = kind.text(threshold.metrics[metric.key], "value")
        interval = kind.text(threshold.metrics[metric.key], "interval")
        has_note = metric.depends_on_prevalence and metric.is_knowable(counts)
        note = f"  {phrases.sample_prevalence(counts)}" if has_note else ""
        yield f"    {words.label(metric):<{width}}{value:>7}  {interval}{note}".rstrip()
    if has_crowd(view):
        yield f"    {' and '.join(phrases.predictive_lines(threshold))} {phrases.assumed_prevalence(threshold)}."
    yield from (f"    {line}" for line in (target_met(view), expected_rates(view)) if line)
