"""The tables that have a row for every point of a curve or for every case. They are made in batches."""

import math
from collections.abc import Iterator

import numpy as np

from rocviewer.core.calls import Call, outcome_of
from rocviewer.core.curve import cut_at
from rocviewer.core.prevalence import rates_along
from rocviewer.core.rules import RULES, Cut
from rocviewer.core.sweep import Along
from rocviewer.document.common_columns import threshold_subject
from rocviewer.document.operating_points import FURTHER_KEYS, RATES, further_figures
from rocviewer.document.rows import Row, score_cell
from rocviewer.document.view import View
from rocviewer.model.results.of_test import TestResult
from rocviewer.model.results.threshold import ThresholdResult

_BATCH = 20_000


def point_rows(view: View) -> Iterator[Row]:
    """Every operating point of every shown test."""
    yield "classifier", "rule", "value", "tp", "fp", "tn", "fn", *RATES, *FURTHER_KEYS
    for result in view.results.shown:
        curve, scale, name = result.curve, result.scale, result.name
        positives, negatives, including = curve.positives, curve.negatives, RULES[curve.direction][0]
        for start in range(0, len(curve.tp), _BATCH):
            points = np.arange(start, min(start + _BATCH, len(curve.tp)))
            counts = Along.of(curve, points)
            figures = *rates_along(counts, None), *further_figures(counts, view.settings)
            columns = points, curve.tp[points], curve.fp[points], *figures
            for point, tp, fp, *rates in zip(*(column.tolist() for column in columns), strict=True):
                cut = scale.simplified(Cut(including, float(curve.scores[point - 1])) if point else cut_at(curve, 0))
                known = [None if math.isnan(rate) else rate for rate in rates]
                yield name, cut.rule, score_cell(scale, cut.value), tp, fp, negatives - fp, positives - tp, *known


def case_rows(view: View, most_thresholds: int | None = None) -> Iterator[Row]:
    """Every case at each threshold. It has an ID only where the user has chosen a column of IDs."""
    ids = ("id",) if view.dataset.id_column else ()
    yield "classifier", "threshold", "rule", "row", "truth", "score", "outcome", "cases", "reason", *ids, "call"
    for result in view.results.shown:
        for threshold in result.listed_thresholds[:most_thresholds]:
            yield from _cases_at(view, result, threshold)


def _cases_at(view: View, result: TestResult, threshold: ThresholdResult) -> Iterator[Row]:
    dataset, truth, values = view.dataset, view.dataset.truth, result.scores.values
    reasons = np.full(len(dataset), None, dtype=object)
    for reason, entries in threshold.rule.reasons(threshold.specimens):
        reasons[entries] = reason
    for group in (*result.scores.left_out, *truth.left_out):
        reasons[group.cases] = group.reason
    counted_as = view.settings.equivocal
    outcomes = np.array([[outcome_of(call, ill, counted_as) or "excluded" for call in Call] for ill in (False, True)])
    names = np.array([call.text for call in Call])
    where = threshold_subject(result.name, threshold)
    for start in range(0, len(dataset), _BATCH):
        cases = np.arange(start, min(start + _BATCH, len(dataset)))
        known, positive = truth.known[cases], truth.positive[cases]
        outcome = outcomes[positive.astype(np.int64), threshold.counted_calls.codes[cases]]
        columns = (
            dataset.row_numbers(cases).tolist(),
            np.where(known, np.where(positive, "positive", "negative"), "").tolist(),
            [score_cell(result.scale, value) for value in np.where(known, values[cases], np.nan).tolist()],
            np.where(known, outcome, "excluded").tolist(),
            view.results.cases.sizes_of(cases).tolist(),
            reasons[cases].tolist(),
            *([dataset.ids(cases)] if dataset.id_column else []),
            np.where(known, names[threshold.calls.codes[cases]], "").tolist(),
        )
        yield from ((*where, *cells) for cells in zip(*columns, strict=True))
