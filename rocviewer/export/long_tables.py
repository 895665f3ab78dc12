"""The tables that have a row for every point of a curve or for every case. They are made in batches."""

import math
from collections.abc import Iterator, Sequence

import numpy as np

from rocviewer.core.arrays import Floats, Ints
from rocviewer.core.calls import Call, outcome_of
from rocviewer.core.curve import cut_at
from rocviewer.core.prevalence import rates_along
from rocviewer.core.rules import RULES, Cut
from rocviewer.core.sweep import Along
from rocviewer.core.weighted_curve import WeightedCurve
from rocviewer.document.common_columns import threshold_subject
from rocviewer.document.operating_points import FURTHER_KEYS, LIMIT_KEYS, RATES, further_figures, weighted_limits
from rocviewer.document.rows import Cell, Row, score_cell
from rocviewer.document.view import View
from rocviewer.model.results.of_test import TestResult
from rocviewer.model.results.threshold import ThresholdResult

_BATCH = 20_000
_CELLS = "tp", "fp", "tn", "fn"
_OF_POSITIVE_CALLS = "ppv", "ppv_low", "ppv_high", "weighted_tp", "weighted_fp"


def point_rows(view: View) -> Iterator[Row]:
    """Every operating point of every shown test. The four cells count the cases seen."""
    estimated = (f"weighted_{cell}" for cell in _CELLS if view.dataset.weighting)
    yield "classifier", "rule", "value", *_CELLS, *RATES, *FURTHER_KEYS, *estimated
    for result in view.results.shown:
        curve = result.curve
        scale = result.scale
        name = result.name
        including = RULES[curve.direction][0]
        for start in range(0, len(curve.tp), _BATCH):
            points = np.arange(start, min(start + _BATCH, len(curve.tp)))
            seen = Along.of(curve.seen, points)
            columns = points, seen.tp, seen.fp, seen.negatives - seen.fp, seen.positives - seen.tp
            figures = _figures_at(view, result, points).values()
            for point, *cells in zip(*(column.tolist() for column in (*columns, *figures)), strict=True):
                cut = scale.simplified(Cut(including, float(curve.scores[point - 1])) if point else cut_at(curve, 0))
                known = [None if math.isnan(cell) else cell for cell in cells]
                yield name, cut.rule, score_cell(scale, cut.value), *known


def _figures_at(view: View, result: TestResult, points: Ints) -> dict[str, Floats]:
    """The figures at these points of the curve, by their headings, with NaN for none."""
    curve = result.curve
    counts = Along.of(curve, points)
    columns = *rates_along(counts, None), *further_figures(counts, view.settings)
    figures = dict(zip((*RATES, *FURTHER_KEYS), columns, strict=True))
    if not isinstance(curve, WeightedCurve):
        return figures
    if not view.settings.cluster:
        figures.update(zip(LIMIT_KEYS, weighted_limits(curve, points, view.settings.confidence), strict=True))
    figures |= {f"weighted_{key}": cell.people for key, cell in zip(_CELLS, curve.cells_at(points), strict=True)}
    if (unverified := view.results.cases.unverified) is None:
        return figures
    # Only what rests on the positive calls can be known, and only until the threshold reaches the unverified.
    sign = 1 if curve.direction == "higher" else -1
    first_unverified = np.fmax.reduce(sign * result.scores.values[unverified], initial=-np.inf)
    is_known = (points == 0) | (sign * curve.scores[points - 1] > first_unverified)
    return {key: np.where(is_known & (key in _OF_POSITIVE_CALLS), column, np.nan) for key, column in figures.items()}


def case_rows(view: View, most_thresholds: int | None = None) -> Iterator[Row]:
    """Every case at each threshold. It has an ID only where the user has chosen a column of IDs."""
    ids = ("id",) if view.dataset.id_column else ()
    last = ("call", "weight") if view.dataset.weighting else ("call",)
    yield "classifier", "threshold", "rule", "row", "truth", "score", "outcome", "cases", "reason", *ids, *last
    for result in view.results.shown:
        for threshold in result.listed_thresholds[:most_thresholds]:
            yield from _cases_at(view, result, threshold)


def _cases_at(view: View, result: TestResult, threshold: ThresholdResult) -> Iterator[Row]:
    dataset = view.dataset
    truth = view.dataset.truth
    values = result.scores.values
    reasons = np.full(len(dataset), None, dtype=object)
    for reason, entries in threshold.rule.reasons(threshold.specimens):
        reasons[entries] = reason
    for group in (*result.scores.left_out, *truth.left_out):
        reasons[group.cases] = group.why(view.words.is_agreement)
    counted_as = view.settings.equivocal
    outcomes = np.array([[outcome_of(call, ill, counted_as) or "excluded" for call in Call] for ill in (False, True)])
    names = np.array([call.text for call in Call])
    where = threshold_subject(result.name, threshold)
    for start in range(0, len(dataset), _BATCH):
        cases = np.arange(start, min(start + _BATCH, len(dataset)))
        known = truth.known[cases]
        positive = truth.positive[cases]
        outcome = outcomes[positive.astype(np.int64), threshold.counted_calls.codes[cases]]
        columns: list[Sequence[Cell]] = [
            dataset.row_numbers(cases).tolist(),
            np.where(known, np.where(positive, "positive", "negative"), "").tolist(),
            [score_cell(result.scale, value) for value in np.where(known, values[cases], np.nan).tolist()],
            np.where(known, outcome, "excluded").tolist(),
            view.results.cases.sizes_of(cases).tolist(),
            reasons[cases].tolist(),
        ]
        if dataset.id_column:
            columns.append(dataset.ids(cases))
        columns.append(np.where(known, names[threshold.calls.codes[cases]], "").tolist())
        if dataset.weighting:
            columns.append([weight or None for weight in dataset.weighting.weights[cases].tolist()])
        yield from ((*where, *cells) for cells in zip(*columns, strict=True))
