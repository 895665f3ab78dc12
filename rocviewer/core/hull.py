"""Several curves in one ROC space: their convex hull, and where each leads another."""

from collections.abc import Sequence
from dataclasses import dataclass
from fractions import Fraction

import numpy as np

from rocviewer.core.arrays import Amounts, Floats, Ints
from rocviewer.core.bootstrap import grid_points
from rocviewer.core.criteria import WEIGHTED_NOISE
from rocviewer.core.curve import RocCurve

_PARTS = 10**13  # in which a rate of weights is kept, so that two curves can reach the same one


@dataclass(frozen=True)
class Vertex:
    """A corner of the convex hull, with the curves that reach it."""

    fpr: Fraction
    tpr: Fraction
    owners: tuple[tuple[int, int], ...]  # each curve that reaches it, by position, with its point


def _corners(curve: RocCurve) -> Ints:
    """Drops points that are on or under the chord between their neighbours, until that hardly helps any more."""
    points = np.arange(len(curve.tp))
    fp = curve.fp
    tp = curve.tp
    while len(points) > 2:
        across = np.diff(fp)
        up = np.diff(tp)
        kept = np.flatnonzero(np.concatenate([[True], up[:-1] * across[1:] > up[1:] * across[:-1], [True]]))
        if len(kept) > 0.98 * len(points):
            break
        points = points[kept]
        fp = fp[kept]
        tp = tp[kept]
    return points


def _rate(upto: Amounts, point: int, is_weighted: bool) -> Fraction:
    if is_weighted:
        return Fraction(round(upto.item(point) / upto.item(-1) * _PARTS), _PARTS)
    return Fraction(upto.item(point), upto.item(-1))


def noise_of(curves: Sequence[RocCurve]) -> Fraction:
    """By how much these curves' rates can differ through the rounding of sums alone.

    >>> from rocviewer.core.curve import roc_curve
    >>> noise_of([roc_curve([0, 1], [1, 2])])  # Whole counts are exact.
    Fraction(0, 1)
    """
    return Fraction(WEIGHTED_NOISE) if any(curve.is_weighted for curve in curves) else Fraction(0)


def convex_hull(curves: Sequence[RocCurve]) -> list[Vertex]:
    """The inner vertices of the curves' convex hull, by rising false positive rate, in exact fractions.

    Provost and Fawcett (2001), Machine Learning 42: 203–231.

    >>> from rocviewer.core.curve import roc_curve
    >>> hull = convex_hull([roc_curve([0, 0, 1, 1], [1, 3, 2, 4])])
    >>> [(float(vertex.fpr), float(vertex.tpr)) for vertex in hull]
    [(0.0, 0.5), (0.5, 1.0)]
    """
    owners: dict[tuple[Fraction, Fraction], list[tuple[int, int]]] = {}
    for place, curve in enumerate(curves):
        for point in _corners(curve).tolist():
            spot = _rate(curve.fp, point, curve.is_weighted), _rate(curve.tp, point, curve.is_weighted)
            owners.setdefault(spot, []).append((place, point))
    chain: list[tuple[Fraction, Fraction]] = []
    noise = noise_of(curves)
    for x, y in sorted(owners):
        while len(chain) > 1:
            (x0, y0), (x1, y1) = chain[-2:]
            bends_down = (y1 - y0) * (x - x1) > (y - y1) * (x1 - x0) + noise * (x - x0 + abs(y - y0))
            if bends_down:
                break
            chain.pop()
        chain.append((x, y))
    return [Vertex(*spot, tuple(owners[spot])) for spot in chain[1:-1]]


def cheapest_vertices(hull: Sequence[Vertex], slope: Fraction, noise: Fraction = Fraction(0)) -> list[Vertex]:
    """Where a line of equal cost touches the hull, with the most sensitive first. An end has no owners.

    >>> from rocviewer.core.curve import roc_curve
    >>> hull = convex_hull([roc_curve([0, 0, 1, 1], [1, 3, 2, 4])])
    >>> [(float(vertex.fpr), float(vertex.tpr)) for vertex in cheapest_vertices(hull, slope=Fraction(2))]
    [(0.0, 0.5)]
    """
    vertices = Vertex(Fraction(1), Fraction(1), ()), *reversed(hull), Vertex(Fraction(0), Fraction(0), ())
    merits = [vertex.tpr - slope * vertex.fpr for vertex in vertices]
    least = max(merits) - noise * (1 + slope)
    return [vertex for vertex, merit in zip(vertices, merits, strict=True) if merit >= least]


@dataclass(frozen=True, eq=False)
class Leads:
    """Entry [a, b] is the most by which curve a's sensitivity exceeds curve b's, and the rate at which it does."""

    most: Floats
    at_fpr: Floats


def leads(curves: Sequence[RocCurve]) -> Leads:
    """For each pair of curves, how far the first ever rises above the second, and where.

    >>> from rocviewer.core.curve import roc_curve
    >>> perfect = roc_curve([0, 0, 1, 1], [1, 2, 3, 4])
    >>> leads([perfect, roc_curve([0, 0, 1, 1], [1, 3, 2, 4])]).most.tolist()
    [[0.0, 0.5], [0.0, 0.0]]
    """
    thinned = [(curve, grid_points(curve, max(100, 2000 // len(curves)))) for curve in curves]
    outlines = [(curve.fp[points] / curve.negatives, curve.tp[points] / curve.positives) for curve, points in thinned]
    corners = np.unique(np.concatenate([x for x, _ in outlines]))
    # Just before and just after each corner, so that both ends of a vertical step count.
    fpr = np.concatenate([corners[:-1] + 1e-13, corners[1:] - 1e-13])
    heights = np.array([np.interp(fpr, x, y) for x, y in outlines])
    where = np.array([(row - heights).argmax(axis=1) for row in heights])
    rows = np.arange(len(curves))
    return Leads((heights[rows[:, None], where] - heights[rows[None, :], where]).round(9), fpr[where].round(9))
