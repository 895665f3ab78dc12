"""The exported tables, as rows of plain cells: figures, points of the curves, and cases."""

import math
from collections.abc import Callable, Iterator
from dataclasses import asdict
from typing import Literal

import numpy as np

from rocviewer.core.curve import cut_at
from rocviewer.core.metrics import METRICS
from rocviewer.core.rules import RULES, Cut
from rocviewer.model import phrases
from rocviewer.model.project import Address
from rocviewer.model.results import ClassifierResult, Results
from rocviewer.model.scale import Scale

Cell = str | int | float | Cut | None  # a Cut is a rule with a number, whose decimal mark follows the file's style
Row = tuple[Cell, ...]
TableKind = Literal["figures", "points", "cases"]
_BATCH = 20_000


def _value(scale: Scale, value: float) -> Cell:
    plain = scale.plain_value(value)
    return plain if plain is not None else None if math.isnan(value) else scale.text(value)


def _rule(scale: Scale, cut: Cut) -> Cell:
    return cut if scale.plain_value(cut.value) is not None else f"{cut.rule} {scale.text(cut.value)}"


def figure_rows(results: Results) -> Iterator[Row]:
    yield "classifier", "threshold", "rule", "measure", "value", "low", "high"
    for result in results.shown:
        auc, curve = result.auc, result.curve
        yield result.name, None, None, "auc", auc.value, auc.low, auc.high
        overall = {"se": auc.se, "p": auc.p, "positives": curve.positives, "negatives": curve.negatives}
        overall |= {"excluded": result.excluded, "confidence": results.project.settings.confidence}
        yield from ((result.name, None, None, key, value, None, None) for key, value in overall.items())
        for threshold in result.thresholds:
            where = result.name, threshold.name, _rule(result.scale, threshold.cut)
            yield from ((*where, key, count, None, None) for key, count in asdict(threshold.counts).items())
            yield from ((*where, key, one.value, one.low, one.high) for key, one in threshold.metrics.items())


def threshold_rows(results: Results, address: Address) -> Iterator[Row]:
    """One threshold's matrix and metrics, laid out for a person."""
    threshold, truth = results.at(address), results.project.dataset.truth
    counts, interval = threshold.counts, phrases.interval_heading(threshold.settings)
    yield results.classifiers[address.classifier].name, threshold.name, threshold.text_with_unit
    yield None, truth.positive_name, truth.negative_name, "Total"
    yield "Test positive", counts.tp, counts.fp, counts.tp + counts.fp
    yield "Test negative", counts.fn, counts.tn, counts.fn + counts.tn
    yield "Total", counts.positives, counts.negatives, counts.total
    yield ()
    yield "Metric", "Value", f"{interval} from", f"{interval} to"
    for key, estimate in threshold.metrics.items():
        metric = METRICS[key]
        name = f"{metric.label} {phrases.sample_prevalence(counts)}" if metric.depends_on_prevalence else metric.label
        yield name, estimate.value, estimate.low, estimate.high


def point_rows(results: Results) -> Iterator[Row]:
    yield "classifier", "rule", "value", "tp", "fp", "tn", "fn", "sensitivity", "specificity", "ppv", "npv"
    for result in results.shown:
        curve, scale = result.curve, result.scale
        positives, negatives, including = curve.positives, curve.negatives, RULES[curve.direction][0]
        for start in range(0, len(curve.tp), _BATCH):
            batch = slice(start, start + _BATCH)
            for point, (tp, fp) in enumerate(
                zip(curve.tp[batch].tolist(), curve.fp[batch].tolist(), strict=True), start
            ):
                cut = scale.simplified(Cut(including, float(curve.scores[point - 1])) if point else cut_at(curve, 0))
                tn, fn = negatives - fp, positives - tp
                predictive = (tp / (tp + fp) if tp + fp else None, tn / (tn + fn) if tn + fn else None)
                rates = (tp / positives, tn / negatives, *predictive)
                yield result.name, cut.rule, _value(scale, cut.value), tp, fp, tn, fn, *rates


def case_rows(results: Results) -> Iterator[Row]:
    yield "classifier", "threshold", "rule", "row", "truth", "score", "outcome", "cases", "reason"
    for result in results.shown:
        yield from _cases_of(results, result)


def _cases_of(results: Results, result: ClassifierResult) -> Iterator[Row]:
    dataset, column = results.project.dataset, result.classifier.column
    truth, values = dataset.truth, dataset.scores[column].values
    reasons = np.full(len(dataset), None, dtype=object)
    for concerned, group in dataset.left_out():
        if concerned in (None, column):
            reasons[group.cases] = group.reason
    usable = dataset.usable(column)
    for threshold in result.thresholds:
        where = result.name, threshold.name, _rule(result.scale, threshold.cut)
        for start in range(0, len(dataset), _BATCH):
            cases = np.arange(start, min(start + _BATCH, len(dataset)))
            known, positive = truth.known[cases], truth.positive[cases]
            outcomes = np.array(["tn", "fp", "fn", "tp"])[2 * positive + threshold.cut.calls(values[cases])]
            columns = (
                dataset.row_numbers(cases).tolist(),
                np.where(known, np.where(positive, "positive", "negative"), "").tolist(),
                [_value(result.scale, value) for value in np.where(known, values[cases], np.nan).tolist()],
                np.where(usable[cases], outcomes, "excluded").tolist(),
                [1] * len(cases) if dataset.counts is None else dataset.counts[cases].tolist(),
                reasons[cases].tolist(),
            )
            yield from ((*where, *cells) for cells in zip(*columns, strict=True))


TABLES: dict[TableKind, Callable[[Results], Iterator[Row]]] = {
    "figures": figure_rows,
    "points": point_rows,
    "cases": case_rows,
}
