"""The columns that describe a test or a threshold, wherever one appears in a table."""

from collections.abc import Iterable
from dataclasses import replace

from rocviewer.core import Confusion, Estimate
from rocviewer.core.metrics import METRICS, Metric
from rocviewer.document import phrases
from rocviewer.document.glossary import Glossary
from rocviewer.document.kinds import COUNT, INDEX, PEOPLE, RATE, TEXT, Typed, Value, metric_kind
from rocviewer.document.people import MATRIX_ROWS, amount_text, known_amount
from rocviewer.document.rows import Subject, rule_cell
from rocviewer.document.tables import NOT_APPLICABLE, ResultColumn, ResultTable, tabulate
from rocviewer.document.unknown import PER_THOUSAND
from rocviewer.document.view import View
from rocviewer.model.results.of_test import TestResult
from rocviewer.model.results.threshold import ThresholdResult

ThresholdColumn = ResultColumn[ThresholdResult]
_YIELD_COLUMNS = (
    ThresholdColumn("per_1000.found", "", PER_THOUSAND, lambda threshold: threshold.yields.true_positives),
    ThresholdColumn("per_1000.false_alarms", "", PER_THOUSAND, lambda threshold: threshold.yields.false_alarms),
)
RULE = ThresholdColumn("", "Positive if", TEXT, lambda threshold: threshold.text_with_unit)


def auc_column(view: View) -> ResultColumn[TestResult]:
    """A test's AUC with its interval, which is empty where it cannot be known."""
    return ResultColumn("auc", f"AUC ({view.interval})", INDEX, lambda result: result.auc or Estimate(None))


def printed_auc(result: TestResult) -> Value:
    """The AUC that people read: a dash for a yes/no test, which has no curve. Programs still get one."""
    return "–" if result.is_yes_no else result.auc or Estimate(None)


def columns_of_tests(view: View) -> list[ResultColumn[TestResult]]:
    """What the JSON and the CSV give of a test."""
    return [
        ResultColumn("name", "Test", TEXT, lambda result: result.name),
        ResultColumn("direction", "", TEXT, lambda result: result.curve.direction),
        ResultColumn("positives", "Positive cases", COUNT, lambda result: result.ranked.valid.positives),
        ResultColumn("negatives", "Negative cases", COUNT, lambda result: result.ranked.valid.negatives),
        ResultColumn("excluded", "Left out", COUNT, lambda result: result.excluded),
        auc_column(view),
    ]


def count_column(outcome: str, width: float = 1) -> ThresholdColumn:
    """The cases seen in one cell of a threshold's matrix."""
    return ResultColumn(
        outcome, outcome.upper(), COUNT, lambda threshold: getattr(threshold.counts.seen, outcome), width
    )


def weighted_column(outcome: str) -> ThresholdColumn:
    """For programs: a cell's estimated people. The whole group is null without weights, and a cell where unknown."""

    def people(threshold: ThresholdResult) -> Value:
        return known_amount(threshold.counts, outcome) if threshold.counts.is_weighted else NOT_APPLICABLE

    return ResultColumn(f"weighted.{outcome}", "", PEOPLE, people)


def metric_column(view: View, metric: Metric) -> ThresholdColumn:
    """One metric at a threshold with its interval, or the reason why it has no value."""
    key = metric.key
    heading = f"{view.words.label(metric)} ({view.interval})"

    def estimate(threshold: ThresholdResult) -> Value:
        if metric.is_knowable(threshold.counts):
            return threshold.metrics[key]
        return Typed(metric_kind(metric, threshold.counts), threshold.metrics[key])

    return ResultColumn(f"metrics.{key}", heading, metric_kind(metric), estimate, measure=key)


def rate_columns(view: View, width: float = 1) -> list[ThresholdColumn]:
    """The columns of a threshold's sensitivity and specificity."""
    return [replace(metric_column(view, METRICS[key]), width=width) for key in ("sensitivity", "specificity")]


def _text_for_programs(threshold: ThresholdResult) -> str:
    return threshold.cut_text if threshold.is_single else threshold.text


def threshold_columns(view: View) -> list[ThresholdColumn]:
    """What the JSON and the CSV give of a threshold."""

    def at_prevalence(key: str) -> ThresholdColumn:
        return ResultColumn(
            f"at_prevalence.{key}",
            "",
            RATE,
            lambda threshold: threshold.at_prevalence[key] if threshold.at_prevalence else NOT_APPLICABLE,
        )

    return [
        ResultColumn("name", "Threshold", TEXT, lambda threshold: threshold.name),
        ResultColumn("rule", "", TEXT, lambda threshold: threshold.cut.rule),
        ResultColumn("value", "", TEXT, lambda threshold: threshold.value),
        ResultColumn("text", "", TEXT, _text_for_programs),
        ResultColumn("origin", "", TEXT, lambda threshold: threshold.origin),
        *map(count_column, ("tp", "fp", "tn", "fn")),
        *map(weighted_column, ("tp", "fp", "tn", "fn")),
        *(metric_column(view, metric) for metric in METRICS.values()),
        *map(at_prevalence, ("ppv", "npv")),
        *(_YIELD_COLUMNS if view.results.has_unverified_strata else ()),
    ]


def threshold_subject(test: str, threshold: ThresholdResult) -> Subject:
    """What the CSV's rows about this threshold start with: its test, its name and its rule."""
    rule = phrases.rule_in_full(threshold) if threshold.groups else rule_cell(threshold.scale, threshold.cut)
    return Subject(test, threshold.name, rule)


def matrix_table(counts: Confusion, words: Glossary) -> ResultTable:
    """A confusion matrix as a table, with its totals."""

    def cell(*outcomes: str) -> Value:
        if not counts.is_weighted:
            return known_amount(counts, *outcomes)
        seen = sum(getattr(counts.seen, outcome) for outcome in outcomes)
        return f"{amount_text(counts, *outcomes)} ({seen:,} seen)"

    columns: list[ResultColumn[tuple[str, list[str], list[str]]]] = [
        ResultColumn("", "Test", TEXT, lambda row: row[0]),
        ResultColumn("", words.classes.positive, COUNT, lambda row: cell(*row[1])),
        ResultColumn("", words.classes.negative, COUNT, lambda row: cell(*row[2])),
        ResultColumn("", "Total", COUNT, lambda row: cell(*row[1], *row[2])),
    ]
    title = f"The test against the {words.truth.lower()}"
    if counts.is_weighted:
        title += ": estimated people, and the cases seen"
    return tabulate(title, columns, MATRIX_ROWS)


def metrics_table(
    view: View, metrics: Iterable[Metric], short: bool = False, at_stated_prevalence: bool = False
) -> ResultTable:
    """A row for each of these metrics, at the active threshold."""
    stated = (view.threshold.at_prevalence or {}) if at_stated_prevalence else {}

    def label(metric: Metric) -> str:
        if metric.key in stated:
            return f"{view.words.label(metric)} {phrases.assumed_prevalence(view.threshold)}"
        if metric.depends_on_prevalence:
            return f"{view.words.label(metric)} {phrases.population(view.threshold.counts)}"
        return view.words.label(metric, short)

    def estimate(metric: Metric) -> Typed:
        if metric.key in stated:
            return Typed(metric_kind(metric), stated[metric.key])
        return Typed(metric_kind(metric, view.threshold.counts), view.threshold.metrics[metric.key])

    columns: list[ResultColumn[Metric]] = [
        ResultColumn("", "Metric", TEXT, label, 0.46),
        ResultColumn("", "Value", RATE, estimate, 0.19, "strong", "value"),
        ResultColumn("", view.interval, RATE, estimate, 0.35, part="interval"),
    ]
    return tabulate("Metrics", columns, metrics)
