"""What the PDF report says. Each section is a function in `SECTIONS`."""

from collections.abc import Callable, Iterable, Iterator
from datetime import date

from rocviewer import APP_NAME, __version__
from rocviewer.core import Estimate
from rocviewer.core.metrics import METRICS, Metric
from rocviewer.figures.distribution import distribution_figure
from rocviewer.figures.palette import PRINT
from rocviewer.figures.roc import roc_figure
from rocviewer.model import formatting, phrases
from rocviewer.model.errors import listed
from rocviewer.model.notices import all_notices
from rocviewer.model.results import ClassifierResult, Results, ThresholdResult
from rocviewer.report.document import Block, Document, Matrix, Picture, SideBySide, Signatures, Table, Text

_ROWS_THAT_FIT_PAGE_ONE = 6


def build_document(results: Results, today: date) -> Document:
    details = results.project.report
    blocks = [*_title(results, today), *(block for section in SECTIONS for block in section(results))]
    footer = f"{APP_NAME} {__version__} · {today.isoformat()}"
    return Document(details.title, details.analyst, footer, details.paper, tuple(blocks))


def featured(results: Results) -> ThresholdResult:
    thresholds = [threshold for result in results.shown for threshold in result.thresholds]
    return next((one for one in thresholds if one.address == results.project.report.featured), thresholds[0])


def _title(results: Results, today: date) -> Iterator[Block]:
    dataset, details = results.project.dataset, results.project.report
    source, truth = dataset.table.source, dataset.truth
    facts = [
        ("Analyst", details.analyst),
        ("Date", today.isoformat()),
        ("Data", f"{source.name} ({source.note})" if source.note else source.name),
        ("Cases", phrases.case_counts(dataset)),
        ("True condition", phrases.truth_definition(truth)),
    ]
    yield Text(details.title, "title")
    yield Table((), tuple(fact for fact in facts if fact[1]), (0.15, 0.85), "ml")


def _overview(results: Results) -> Iterator[Block]:
    threshold = featured(results)
    name = results.classifiers[threshold.address.classifier].name
    yield Text(phrases.finding(name, threshold), "finding")
    caption = f"Circles mark the thresholds; the box spans the {phrases.interval_heading(threshold.settings)}s."
    yield SideBySide(
        (Picture(roc_figure(results, PRINT, threshold.address), 372), Text(caption, "note")),
        (
            Text(f"{name} at {threshold.text_with_unit}", "subheading"),
            _matrix(results, threshold),
            _metrics_table(threshold, [metric for metric in METRICS.values() if metric.headline], short=True),
        ),
        0.57,
    )
    yield Text(_caveats(threshold), "note")
    parts = [list(_all_tests(results)), list(_notices(results))]
    is_long = sum(len(result.thresholds) for result in results.shown) > _ROWS_THAT_FIT_PAGE_ONE
    for part in reversed(parts) if is_long else parts:  # notices belong on page 1
        yield from part


def _caveats(threshold: ThresholdResult) -> str:
    return (
        f"{phrases.baseline(threshold.counts)}: that is the baseline for accuracy. The predictive values hold only "
        f"{phrases.sample_prevalence(threshold.counts)}. Those of a case–control sample do not carry over to practice."
    )


def _matrix(results: Results, threshold: ThresholdResult) -> Matrix:
    truth = results.project.dataset.truth
    return Matrix(threshold.counts, truth.positive_name, truth.negative_name)


def _metrics_table(threshold: ThresholdResult, metrics: Iterable[Metric], short: bool = False) -> Table:
    def row(metric: Metric, estimate: Estimate) -> tuple[str, ...]:
        label = metric.short_label if short or metric.depends_on_prevalence else metric.label
        label += " in this sample" if metric.depends_on_prevalence else ""
        return label, formatting.metric_value(metric, estimate), formatting.metric_range(metric, estimate)

    header = ("Metric", "Value", phrases.interval_heading(threshold.settings))
    return Table(header, tuple(row(one, threshold.metrics[one.key]) for one in metrics), (0.46, 0.19, 0.35), "lbr")


def _all_tests(results: Results) -> Iterator[Block]:
    def with_interval(threshold: ThresholdResult, key: str) -> str:
        metric, estimate = METRICS[key], threshold.metrics[key]
        return f"{formatting.metric_value(metric, estimate)} ({formatting.metric_range(metric, estimate)[:-1]})"

    interval = phrases.interval_heading(results.project.settings)
    rows = tuple(
        (
            *(
                ("", "")
                if place
                else (one.name, f"{formatting.index(one.auc.value)} ({formatting.auc_range(one.auc)})")
            ),
            threshold.text_with_unit,
            with_interval(threshold, "sensitivity"),
            with_interval(threshold, "specificity"),
        )
        for one in results.shown
        for place, threshold in enumerate(one.thresholds)
    )
    header = ("Test", f"AUC ({interval})", "Positive if", f"Sensitivity ({interval})", f"Specificity ({interval})")
    yield Text("Tests and thresholds", "subheading", keep_with_next=True)
    yield Table(header, rows, (0.25, 0.19, 0.14, 0.21, 0.21), "lllrr")
    if hidden := [result.name for result in results.classifiers if not result.classifier.visible]:
        yield Text(f"Also examined, but not reported here: {listed(hidden, 12)}.", "note")


def _notices(results: Results) -> Iterator[Block]:
    warnings = [notice for notice in all_notices(results) if notice.is_warning]
    if warnings:
        yield Text("Notices", "subheading", keep_with_next=True)
        yield from (Text(notice.message, "notice") for notice in warnings)


def _left_out(results: Results) -> Iterator[Block]:
    dataset = results.project.dataset
    names = {None: "All tests"} | {result.classifier.column: result.name for result in results.shown}
    rows = tuple(
        (names[column], group.reason, phrases.rows_of(dataset, group, 10), f"{dataset.size_of(group.cases):,}")
        for column, group in dataset.left_out()
        if column in names
    )
    if rows:
        yield Text("Cases left out", "heading", keep_with_next=True)
        yield Table(("From", "Reason", "Where in the file", "Cases"), rows, (0.22, 0.28, 0.4, 0.1), "lllb")


def _each_test(results: Results) -> Iterator[Block]:
    metrics = list(METRICS.values())
    half = (len(metrics) + 1) // 2
    for result in results.shown:
        yield Text(result.name, "heading", keep_with_next=True)
        yield Text(_about(results, result), keep_with_next=True)
        for threshold in result.thresholds:
            figure = distribution_figure(results.project.dataset, result, threshold, PRINT)
            yield Text(f"{threshold.name}: positive if {threshold.text_with_unit}", "subheading", keep_with_next=True)
            prevalence = phrases.sample_prevalence(threshold.counts)
            note = f"{phrases.origin_in_full(threshold)}. Predictive values are {prevalence}."
            yield Text(note, "note", keep_with_next=True)
            yield SideBySide((Picture(figure, 168),), (_matrix(results, threshold),), 0.6, keep_with_next=True)
            yield SideBySide((_metrics_table(threshold, metrics[:half]),), (_metrics_table(threshold, metrics[half:]),))


def _about(results: Results, result: ClassifierResult) -> str:
    auc, curve = result.auc, result.curve
    method = "score method" if auc.p is None else f"DeLong; p {formatting.p_relation(auc.p)} against chance"
    left_out = f"; {result.excluded:,} left out" if result.excluded else ""
    column = f" Read from the column “{result.classifier.column}”." if result.name != result.classifier.column else ""
    return (
        f"AUC {formatting.index(auc.value)} ({phrases.interval_heading(results.project.settings)} "
        f"{formatting.auc_range(auc)}, {method}). {curve.direction.capitalize()} is positive. "
        f"{curve.positives:,} positive and {curve.negatives:,} negative cases{left_out}.{column}"
    )


def _record(results: Results) -> Iterator[Block]:
    settings, table = results.project.settings, results.project.dataset.table
    method = "Wilson" if settings.interval == "wilson" else "exact (Clopper–Pearson)"
    intervals = f"{formatting.level(settings.confidence)}: {method} for proportions, log method for ratios"
    rows = (
        ("File", table.source.name),
        ("SHA-256", table.sha256),
        ("Read as", phrases.how_read(results.project.dataset)),
        ("Intervals", intervals),
    )
    yield Text("Record", "subheading", keep_with_next=True)
    yield SideBySide((Table((), tuple(row for row in rows if row[1]), (0.15, 0.85), "ml"),), (), 1, keep_with_next=True)
    yield Signatures(("Analyst", "Reviewer"))


SECTIONS: tuple[Callable[[Results], Iterator[Block]], ...] = (_overview, _left_out, _each_test, _record)
