"""The area under a curve, from its cumulative counts."""

import math
from dataclasses import dataclass
from typing import Literal, get_args

import numpy as np

from rocviewer.core.arrays import Ints
from rocviewer.core.intervals import normal_quantile, two_sided_p

_ENOUGH = 10  # DeLong's interval holds once the smaller class's size times min(AUC, 1 − AUC) reaches this.
_BLOCK = 1 << 15  # keeps the temporary arrays inside the processor's cache


AucInterval = Literal["cautious", "delong"]


@dataclass(frozen=True)
class Auc:
    """The area with its interval, and its `p` against 0.5. `se` is None where DeLong's method does not apply.

    `method` is what gave the limits. A cautious interval is "widened" where cases are few, and otherwise the plain one.
    """

    value: float
    low: float
    high: float
    se: float | None
    p: float | None
    method: Literal["delong", "obuchowski", "score", "widened", "weighted"]


def _blocks(points: Ints) -> list[slice]:
    """Slices that overlap by one point, so that no step of the curve falls between two of them."""
    return [slice(start, start + _BLOCK + 1) for start in range(0, len(points) - 1, _BLOCK)]


def _outline(tp: Ints, fp: Ints) -> tuple[Ints, Ints]:
    """The same curve without the points inside a stretch of the commoner class, whose cases have one placement."""
    rare = tp if tp[-1] <= fp[-1] else fp
    moves = rare[1:] != rare[:-1]
    is_kept = np.ones(len(rare), dtype=np.bool_)
    np.logical_or(moves[1:], moves[:-1], out=is_kept[1:-1])
    points = np.flatnonzero(is_kept)
    return tp[points], fp[points]


def area_and_se(tp: Ints, fp: Ints) -> tuple[float, float | None]:
    """The Mann-Whitney area and the standard error of DeLong, DeLong and Clarke-Pearson (1988).

    The area is the share of pairs of a positive and a negative that are in the right order, ties counting one half
    (Mann and Whitney 1947, Annals of Mathematical Statistics 18: 50–60). DeLong's paper is in Biometrics 44: 837–845.
    There is no standard error where it would be 0, or for a class of one.

    Here each class has the placements 0.5 and 1, so the variance is 0.125/2 + 0.125/2.

    >>> area, se = area_and_se(tp=np.array([0, 1, 1, 2, 2]), fp=np.array([0, 0, 1, 1, 2]))
    >>> area, round(se**2, 6)
    (0.75, 0.125)
    """
    positives = int(tp[-1])
    negatives = int(fp[-1])
    if len(tp) > _BLOCK:
        tp, fp = _outline(tp, fp)
    blocks = _blocks(tp)
    doubled_wins = sum(int(np.diff(fp[block]) @ (tp[block][1:] + tp[block][:-1])) for block in blocks)
    area = doubled_wins / (2 * positives * negatives)
    if min(positives, negatives) < 2 or len(tp) == 2 or doubled_wins in (0, 2 * positives * negatives):
        return area, None

    def placement_variance(side: Ints, other: Ints, mean: float) -> float:
        """A case's placement is the share of the other class ranked before it, ties counting one half."""
        squares = 0.0
        for block in blocks:
            deviation = (other[block][1:] + other[block][:-1]) / (2 * other[-1]) - mean
            squares += float(np.einsum("i,i,i", deviation, deviation, np.diff(side[block]).astype(np.float64)))
        return squares / (int(side[-1]) - 1)

    variance = placement_variance(tp, fp, 1 - area) / positives + placement_variance(fp, tp, area) / negatives
    return area, math.sqrt(variance)


def rank_p(area: float, positives: int, negatives: int, ties: float) -> float | None:
    """The two-sided p of the rank test that the area is 0.5. None where all scores are equal.

    Mann and Whitney (1947), Annals of Mathematical Statistics 18: 50–60, by the normal approximation without continuity
    correction. `ties` comes from `tie_sum`.

    >>> round(rank_p(1.0, 3, 3, ties=0), 4)  # U = 9, with mean 4.5 and variance 5.25, so z = 1.964.
    0.0495
    """
    cases = positives + negatives
    variance = (cases + 1 - ties / (cases * (cases - 1))) / (12 * positives * negatives)
    rounding_error = 1e-13 * cases / (positives * negatives)
    if variance > rounding_error:
        return two_sided_p((area - 0.5) / math.sqrt(variance))
    return None


def tie_sum(tp: Ints, fp: Ints) -> float:
    """The rank test's correction for ties: the sum of t³ − t over the runs of t equal scores.

    >>> tie_sum(tp=np.array([0, 2, 3]), fp=np.array([0, 1, 1]))  # a run of three, and a single case
    24.0
    """
    if len(tp) - 1 == tp[-1] + fp[-1]:
        return 0.0
    runs = (np.diff(tp[block] + fp[block]).astype(np.float64) for block in _blocks(tp))
    # With `@`, the linear algebra library would start threads that keep a core busy long after.
    return sum(float(np.einsum("i,i,i", lengths, lengths, lengths) - lengths.sum()) for lengths in runs)


def with_interval(
    area: float,
    se: float | None,
    positives: int,
    negatives: int,
    confidence: float,
    interval: AucInterval,
    plain_method: Literal["delong", "obuchowski"] = "delong",
) -> Auc:
    """The area with the interval that was asked for, and with the p that follows from its standard error.

    DeLong's interval is the area ± z·SE. The cautious one is this program's own rule: where few cases rank among the
    other class, it takes the outer limits of `score_interval` and of DeLong's on the logit scale.

    >>> auc = with_interval(0.8, 0.05, 100, 100, 0.95, "cautious")
    >>> round(auc.low, 3), round(auc.high, 3), auc.method  # 0.8 ± 1.96 × 0.05
    (0.702, 0.898, 'delong')
    >>> with_interval(0.8, 0.05, 20, 100, 0.95, "cautious").method
    'widened'
    """
    if interval not in get_args(AucInterval):
        raise ValueError(f"interval must be 'cautious' or 'delong', not {interval!r}")
    if se is None:
        return Auc(area, *score_interval(area, positives, negatives, confidence), None, None, "score")
    margin = normal_quantile(confidence) * se
    p = two_sided_p((area - 0.5) / se)
    if interval == "delong" or min(positives, negatives) * min(area, 1 - area) >= _ENOUGH:
        return Auc(area, max(0.0, area - margin), min(1.0, area + margin), se, p, plain_method)
    score_low, score_high = score_interval(area, positives, negatives, confidence)
    factor = math.exp(-margin / (area * (1 - area)))  # on the odds
    logit_low = area * factor / (area * factor + 1 - area)
    logit_high = area / (area + (1 - area) * factor)
    return Auc(area, min(score_low, logit_low), max(score_high, logit_high), se, p, "widened")


def score_interval(area: float, positives: float, negatives: float, confidence: float) -> tuple[float, float]:
    """The limits of an area by the score method, which keeps its width at 0 or 1 and in tiny classes.

    Newcombe (2006), Statistics in Medicine 25: 559–573. With one case in each class it is Wilson's interval for one
    trial, whose lower limit after a success is 1/(1 + z²).

    >>> [round(limit, 4) for limit in score_interval(1.0, 1, 1, 0.95)]
    [0.2065, 1.0]
    """
    z = normal_quantile(confidence)
    h = (positives + negatives) / 2 - 1

    def limit(inside: float, outside: float) -> float:
        for _ in range(60):  # Bisection: so many halvings reach a float's precision.
            t = (inside + outside) / 2
            variance = t * (1 - t) * (1 + h * (1 - t) / (2 - t) + h * t / (1 + t)) / (positives * negatives)
            if (area - t) ** 2 <= z * z * variance:
                inside = t
            else:
                outside = t
        return inside

    return limit(area, 0.0), limit(area, 1.0)
