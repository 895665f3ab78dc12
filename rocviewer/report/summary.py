"""The results in a few lines of text."""

from collections.abc import Iterator

from rocviewer.core.metrics import METRICS
from rocviewer.model import formatting, phrases
from rocviewer.model.results import Results, ThresholdResult


def summary_text(results: Results) -> str:
    dataset = results.project.dataset
    lines = [f"{dataset.table.source.name}, {phrases.case_counts(dataset)}", phrases.truth_definition(dataset.truth)]
    for result in results.shown:
        interval = f"{phrases.interval_heading(results.project.settings)} {formatting.auc_range(result.auc)}"
        area = formatting.index(result.auc.value)
        lines += ["", f"{result.name} ({result.curve.direction} is positive): AUC {area} ({interval})"]
        lines += [line for threshold in result.thresholds for line in _threshold_lines(threshold)]
    return "\n".join(lines)


def _threshold_lines(threshold: ThresholdResult) -> Iterator[str]:
    counts = threshold.counts
    yield f"  {threshold.name}: {threshold.text_with_unit}. {phrases.origin_in_full(threshold)}."
    yield f"    TP {counts.tp:,}   FP {counts.fp:,}   TN {counts.tn:,}   FN {counts.fn:,}"
    for metric in METRICS.values():
        if metric.headline:
            estimate = threshold.metrics[metric.key]
            value, interval = formatting.metric_value(metric, estimate), formatting.metric_range(metric, estimate)
            note = f"  {phrases.sample_prevalence(counts)}" if metric.depends_on_prevalence else ""
            yield f"    {metric.short_label:<12}{value:>7}  {interval}{note}".rstrip()
