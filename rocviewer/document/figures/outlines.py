"""Curves thinned to what can be seen. Only drawing uses these; every number comes from all the data."""

from collections.abc import Callable
from typing import TypeVar
from weakref import WeakKeyDictionary

import numpy as np

from rocviewer.core import RocCurve
from rocviewer.core.arrays import Floats, Ints, distinct
from rocviewer.document.figures.shapes import Box

T = TypeVar("T")
Outline = tuple[Floats, Floats]
WHOLE: Box = (0.0, 0.0, 1.0, 1.0)
_GRID = 1200  # finer than any screen or printed figure shows
_FIRST_POINTS = 300  # precision swings most while few cases are called positive


def _once_per_curve(compute: Callable[[RocCurve], T]) -> Callable[[RocCurve], T]:
    known: WeakKeyDictionary[RocCurve, T] = WeakKeyDictionary()

    def remembered(curve: RocCurve) -> T:
        if curve not in known:
            known[curve] = compute(curve)
        return known[curve]

    return remembered


def visible_points(curve: RocCurve, view: Box = WHOLE) -> Ints:
    """The points on either side of each line of a fine grid: all that can be told apart, corners included."""
    return _whole_points(curve) if view == WHOLE else _points_within(curve, view)


def _points_within(curve: RocCurve, view: Box = WHOLE) -> Ints:
    last = len(curve.scores)
    if last <= _GRID:
        return np.arange(last + 1)
    left, bottom, right, top = view
    kept = [np.array([0, last])]
    for counts, low, high in ((curve.fp, left, right), (curve.tp, bottom, top)):
        lines = np.linspace(low, high, _GRID + 1) * counts[-1]
        if curve.is_weighted:
            lines = np.append(lines, np.nextafter(counts[-1], 0))
        else:  # Whole numbers spare the search a copy of the counts.
            lines = np.append(np.floor(lines).astype(np.int64), counts[-1] - 1)
        crossing = np.searchsorted(counts, lines, "right")
        kept += [crossing - 1, np.minimum(crossing, last)]
    return distinct(np.concatenate(kept).clip(0))


_whole_points = _once_per_curve(_points_within)


def rates(curve: RocCurve, points: Ints) -> Outline:
    """The false and the true positive rates at these points of a curve."""
    return curve.fp[points] / curve.negatives, curve.tp[points] / curve.positives


def outline(curve: RocCurve, view: Box = WHOLE) -> Outline:
    """The line to draw for a curve, in as much detail as this part of the plot can show."""
    return _whole_outline(curve) if view == WHOLE else _outline_within(curve, view)


def _outline_within(curve: RocCurve, view: Box = WHOLE) -> Outline:
    """Only the corners, since points in the middle of a straight run add nothing."""
    points = visible_points(curve, view)
    across = np.diff(curve.fp[points])
    up = np.diff(curve.tp[points])
    turns = across[:-1] * up[1:] != across[1:] * up[:-1]
    x, y = rates(curve, points[np.concatenate([[True], turns, [True]])])
    return (x, y) if len(curve.scores) <= _GRID else simplified(x, y, view[2] - view[0])


_whole_outline = _once_per_curve(_outline_within)


def simplified(x: Floats, y: Floats, span: float = 1) -> Outline:
    """Fewer points, with the line moved by under a five-thousandth of the figure."""
    if len(x) < 3:
        return x, y
    # Each round keeps, between every two kept points, the one that lies furthest off the line that joins them.
    kept = np.array([0, len(x) - 1])
    while True:
        start = np.minimum(np.searchsorted(kept, np.arange(len(x)), "right") - 1, len(kept) - 2)
        a = kept[start]
        b = kept[start + 1]
        dx, dy = x[b] - x[a], y[b] - y[a]
        share = (((x - x[a]) * dx + (y - y[a]) * dy) / np.maximum(dx * dx + dy * dy, 1e-300)).clip(0, 1)
        off = np.hypot(x[a] + share * dx - x, y[a] + share * dy - y)
        furthest = (off > span / 5000) & (off == np.maximum.reduceat(off, kept[:-1])[start])
        if not furthest.any():
            return x[kept], y[kept]
        kept = distinct(kept, np.flatnonzero(furthest))


def precision_points(curve: RocCurve) -> Ints:
    """The points to draw of a precision curve: the visible ones, and all of the first, where it swings most."""
    return distinct(visible_points(curve), np.arange(min(len(curve.tp), _FIRST_POINTS)))


def recall_and_precision(curve: RocCurve, points: Ints) -> Outline:
    """The recall and the precision at these points.

    With nobody positive there is no precision, so that point sits level with the next.
    """
    called = np.maximum(points, 1)
    return curve.tp[points] / curve.positives, curve.tp[called] / (curve.tp[called] + curve.fp[called])


@_once_per_curve
def precision_outline(curve: RocCurve) -> Outline:
    """A precision curve in steps, whose area is the average precision. Thinned points show no steps."""
    recall, precision = recall_and_precision(curve, precision_points(curve))
    if len(recall) < len(curve.tp):
        return simplified(recall, precision)
    return simplified(np.repeat(recall, 2)[:-1], np.repeat(precision, 2)[1:])
