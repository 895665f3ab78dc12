"""Other one-number summaries of a curve, with their bootstrap intervals."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal

import numpy as np
from numpy.typing import ArrayLike

from rocviewer.core.arrays import Floats
from rocviewer.core.bootstrap import ROUNDS, Tick, grid_points, percentile_limits, resamples
from rocviewer.core.clustered_curve import ClusteredCurve
from rocviewer.core.criteria import Criterion
from rocviewer.core.curve import RocCurve
from rocviewer.core.unseen import unseen_cases
from rocviewer.core.weighted_curve import WeightedCurve

_Drawable = ClusteredCurve | WeightedCurve  # those that may have clusters to draw


@dataclass(frozen=True)
class Span:
    """The part of a curve where specificity, or sensitivity, is at least `bound`.

    >>> span = Span("spec", 0.5)
    >>> area = span.area(tp=np.array([0, 1, 1, 2, 2]), fp=np.array([0, 0, 1, 1, 2]))
    >>> area, round(span.standardized(area), 3)  # Chance would give 0.125, and a perfect test 0.5.
    (0.25, 0.667)
    """

    axis: Literal["spec", "sens"]
    bound: float

    def area(self, tp: np.ndarray, fp: np.ndarray) -> float:
        """The partial area under the curve with these counts, interpolated linearly at the bound."""
        positives = float(tp[-1])
        negatives = float(fp[-1])
        if self.axis == "sens":  # the same sum, on the curve turned over its other diagonal
            tp, fp = negatives - fp[::-1], positives - tp[::-1]
            positives, negatives = negatives, positives
        edge = (1 - self.bound) * negatives
        inside = int(np.searchsorted(fp, edge, "right"))
        doubled = float(np.diff(fp[:inside]) @ (tp[1:inside] + tp[: inside - 1]))
        if inside < len(fp):
            width = edge - float(fp[inside - 1])
            rise = float(tp[inside] - tp[inside - 1]) * width / float(fp[inside] - fp[inside - 1])
            doubled += width * (2 * float(tp[inside - 1]) + rise)
        return doubled / (2 * positives * negatives)

    def standardized(self, area: float) -> float:
        """A partial area on a scale from 0.5 for chance to 1 for a perfect test, whatever the span.

        McClish (1989), Medical Decision Making 9: 190–195.
        """
        most = 1 - self.bound
        return (1 + (area - most**2 / 2) / (most - most**2 / 2)) / 2


def partial_interval(curve: RocCurve, span: Span, confidence: float, seed: int, tick: Tick) -> tuple[float, float]:
    """The percentile bootstrap interval of a partial area.

    Here the area is half of a sensitivity of 50 in 100, whose limits are near 0.4 and 0.6.

    >>> from rocviewer.core.curve import roc_curve
    >>> curve = roc_curve([1, 0, 1], [3, 2, 1], counts=[50, 100, 50])
    >>> np.round(partial_interval(curve, Span("spec", 0.5), 0.95, seed=1, tick=lambda done: None), 1).tolist()
    [0.2, 0.3]
    """

    def areas(tp: Floats, fp: Floats) -> Floats:
        return np.array([span.area(*rows) for rows in zip(tp, fp, strict=True)])

    low, high = percentile_limits(curve, grid_points(curve, 1000), areas, confidence, seed, tick)
    return float(low), float(high)


def _percentiles(rounds: ArrayLike, confidence: float) -> tuple[float, float]:
    low, high = np.quantile(np.asarray(rounds, np.float64), [(1 - confidence) / 2, (1 + confidence) / 2])
    return float(low), float(high)


def held_interval(curve: RocCurve, target: Criterion, confidence: float, seed: int, tick: Tick) -> tuple[float, float]:
    """The bootstrap interval of the best sensitivity with at least this specificity, or the reverse.

    Here that sensitivity is 50 in 100, with a standard error of 0.05.

    >>> from rocviewer.core.curve import roc_curve
    >>> curve = roc_curve([1, 0, 1], [3, 2, 1], counts=[50, 100, 50])
    >>> np.round(held_interval(curve, Criterion("spec", 0.9), 0.95, seed=1, tick=lambda done: None), 1).tolist()
    [0.4, 0.6]
    """
    least = (target.amount or 0) - 1e-12

    def best_rates(tp: Floats, fp: Floats) -> Floats:
        sensitivity = tp / curve.positives
        specificity = 1 - fp / curve.negatives
        best, held = (sensitivity, specificity) if target.key == "spec" else (specificity, sensitivity)
        reached: Floats = np.where(held >= least, best, 0).max(axis=1)
        return reached

    low, high = percentile_limits(curve, grid_points(curve, 1000), best_rates, confidence, seed, tick)
    return float(low), float(high)


def adjusted_auc(groups: Sequence[RocCurve]) -> float:
    """The AUC with each positive ranked among its own group's negatives. Every group has both classes.

    Janes and Pepe (2009), Biometrika 96: 371–382.

    >>> from rocviewer.core.curve import roc_curve
    >>> groups = [roc_curve([0, 0, 1, 1], [1, 3, 2, 4]), roc_curve([0, 1, 1, 1], [5, 6, 7, 8])]
    >>> adjusted_auc(groups)  # (2 × 0.75 + 3 × 1) / 5
    0.9
    """
    return sum(group.positives * group.auc.value for group in groups) / sum(group.positives for group in groups)


def adjusted_interval(
    whole: RocCurve, groups: Sequence[RocCurve], confidence: float, seed: int, tick: Tick
) -> tuple[float, float]:
    """The percentile bootstrap interval of `adjusted_auc`.

    Cases are drawn within each group and class, and clusters from the whole. In the one group here, the AUC is the
    share of positives that score 3, which is 50 in 100 with a standard error of 0.05.

    >>> from rocviewer.core.curve import roc_curve
    >>> curve = roc_curve([1, 0, 1], [3, 2, 1], counts=[50, 100, 50])
    >>> np.round(adjusted_interval(curve, [curve], 0.95, seed=1, tick=lambda done: None), 1).tolist()
    [0.4, 0.6]
    """
    has_clusters = isinstance(whole, _Drawable) and whole.clusters > 0

    def wins(tp: Floats, fp: Floats) -> Floats:
        """Each round's positives, and those times its AUC. A round in which the group has no negatives counts none."""
        has_both = fp[:, -1] > 0
        doubled = (np.diff(fp) * (tp[:, 1:] + tp[:, :-1])).sum(axis=1)
        return np.array([tp[:, -1] * has_both, doubled / (2 * np.where(has_both, fp[:, -1], 1))])

    def rounds(place: int, group: RocCurve) -> Floats:
        points = grid_points(group, 500)

        def part(share: float) -> object:
            return tick((place + share) / len(groups))

        if not (isinstance(whole, _Drawable) and isinstance(group, _Drawable) and has_clusters):
            return np.hstack([wins(*batch) for batch in resamples(group, points, seed + place, part)])
        random = np.random.default_rng(seed)  # Every group sees the same draws.
        by_round = []
        for done in range(ROUNDS):
            part(done / ROUNDS)
            tp, fp = group.weighted(whole.drawn(random), points)
            by_round.append(wins(tp[None], fp[None]))
        return np.hstack(by_round)

    positives, won = np.sum([rounds(place, group) for place, group in enumerate(groups)], axis=0)
    areas = won[positives > 0] / positives[positives > 0]
    weighted = [group for group in groups if isinstance(group, WeightedCurve)]
    padded = _with_unseen_cases(areas, weighted, np.random.default_rng([seed, 1])) if weighted else []
    lows, highs = zip(*(_percentiles(every, confidence) for every in (areas, *padded)), strict=True)
    return min(lows), max(highs)


def _with_unseen_cases(areas: Floats, groups: Sequence[WeightedCurve], random: np.random.Generator) -> list[Floats]:
    """The rounds' areas with a random part of a heavy case added to the positives, and then to the negatives."""
    heaviest = max(float(group.entries.weights.max()) for group in groups)
    sizes = np.array([group.entries.people @ (group.entries.weights >= heaviest / 2) for group in groups])
    group_of_round = random.choice(len(groups), len(areas), p=sizes / sizes.sum())
    people = np.empty(len(areas))
    shares = np.empty((2, len(areas)))
    for place, group in enumerate(groups):
        rounds = np.flatnonzero(group_of_round == place)
        unseen = unseen_cases(group, random)
        people[rounds] = unseen.people[rounds]
        shares[:, rounds] = [side.shares[unseen.scores[rounds]] for side in group.placements()]
    totals = sum(group.positives for group in groups), sum(group.negatives for group in groups)
    return [(areas * total + people * share) / (total + people) for total, share in zip(totals, shares, strict=True)]


def average_precision(curve: RocCurve) -> float:
    """The area under the curve of PPV against sensitivity, as a sum of steps.

    A trapezoid would overstate it (Davis and Goadrich 2006).

    >>> from rocviewer.core.curve import roc_curve
    >>> round(average_precision(roc_curve([0, 0, 1, 1], [1, 3, 2, 4])), 3)  # (1/1 + 2/3) / 2
    0.833
    """
    rises = np.flatnonzero(curve.tp[1:] != curve.tp[:-1]) + 1
    tp = curve.tp[rises]
    return float(np.diff(tp, prepend=0) @ (tp / (tp + curve.fp[rises]))) / curve.positives
