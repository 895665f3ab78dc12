"""The tables that have a row for every point of a curve or for every case. They are made in batches."""

import math
from collections.abc import Iterator, Sequence

import numpy as np

from rocviewer.core.curve import cut_at
from rocviewer.core.prevalence import rates_along
from rocviewer.core.rules import RULES, Cut
from rocviewer.document.common_columns import threshold_subject
from rocviewer.document.operating_points import FURTHER_KEYS, RATES, further_figures
from rocviewer.document.rows import Row, score_cell
from rocviewer.document.view import View
from rocviewer.model.results.listing import OUTCOME_KEYS
from rocviewer.model.results.results import TestResult, ThresholdResult

_BATCH = 20_000


def point_rows(view: View) -> Iterator[Row]:
    """Every operating point of every shown test."""
    yield "classifier", "rule", "value", "tp", "fp", "tn", "fn", *RATES, *FURTHER_KEYS
    for result in view.results.shown:
        curve, scale, name = result.curve, result.scale, result.name
        positives, negatives, including = curve.positives, curve.negatives, RULES[curve.direction][0]
        for start in range(0, len(curve.tp), _BATCH):
            points = np.arange(start, min(start + _BATCH, len(curve.tp)))
            figures = *rates_along(curve, points, None), *further_figures(curve, points, view.settings)
            columns = points, curve.tp[points], curve.fp[points], *figures
            for point, tp, fp, *rates in zip(*(column.tolist() for column in columns), strict=True):
                cut = scale.simplified(Cut(including, float(curve.scores[point - 1])) if point else cut_at(curve, 0))
                known = [None if math.isnan(rate) else rate for rate in rates]
                yield name, cut.rule, score_cell(scale, cut.value), tp, fp, negatives - fp, positives - tp, *known


def case_rows(view: View, most_thresholds: int | None = None) -> Iterator[Row]:
    """Every case at each threshold. The ID comes last, and only where the user has chosen a column of IDs."""
    ids = ("id",) if view.dataset.id_column else ()
    yield "classifier", "threshold", "rule", "row", "truth", "score", "outcome", "cases", "reason", *ids
    for result in view.results.shown:
        yield from _cases_of(view, result, result.thresholds[:most_thresholds])


def _cases_of(view: View, result: TestResult, thresholds: Sequence[ThresholdResult]) -> Iterator[Row]:
    dataset, truth, values = view.dataset, view.dataset.truth, result.scores.values
    reasons = np.full(len(dataset), None, dtype=object)
    for group in (*truth.left_out, *result.scores.left_out):
        reasons[group.cases] = group.reason
    usable = view.results.usable(result)
    for threshold in thresholds:
        where = threshold_subject(result.name, threshold)
        for start in range(0, len(dataset), _BATCH):
            cases = np.arange(start, min(start + _BATCH, len(dataset)))
            known, positive = truth.known[cases], truth.positive[cases]
            outcomes = np.array(OUTCOME_KEYS)[2 * positive + threshold.cut.calls(values[cases])]
            columns = (
                dataset.row_numbers(cases).tolist(),
                np.where(known, np.where(positive, "positive", "negative"), "").tolist(),
                [score_cell(result.scale, value) for value in np.where(known, values[cases], np.nan).tolist()],
                np.where(usable[cases], outcomes, "excluded").tolist(),
                [1] * len(cases) if dataset.counts is None else dataset.counts[cases].tolist(),
                reasons[cases].tolist(),
                *([dataset.ids(cases)] if dataset.id_column else []),
            )
            yield from ((*where, *cells) for cells in zip(*columns, strict=True))
