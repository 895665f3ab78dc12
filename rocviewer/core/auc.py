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


def area_and_se(tp: Ints, fp: Ints) -> tuple[float, float | None]:
    """The Mann-Whitney area and the standard error of DeLong, DeLong and Clarke-Pearson (1988)."""
    positives = int(tp[-1])
    negatives = int(fp[-1])
    blocks = _blocks(tp)
    doubled_wins = sum(int(np.diff(fp[block]) @ (tp[block][1:] + tp[block][:-1])) for block in blocks)
    area = doubled_wins / (2 * positives * negatives)
    if min(positives, negatives) < 2 or len(tp) == 2 or doubled_wins in (0, 2 * positives * negatives):
        return area, None

    def placement_variance(own: Ints, other: Ints, mean: float) -> float:
        """A case's placement is the share of the other class ranked before it, ties counting one half."""
        squares = 0.0
        for block in blocks:
            deviation = (other[block][1:] + other[block][:-1]) / (2 * other[-1]) - mean
            squares += float(np.einsum("i,i,i", deviation, deviation, np.diff(own[block]).astype(np.float64)))
        return squares / (int(own[-1]) - 1)

    variance = placement_variance(tp, fp, 1 - area) / positives + placement_variance(fp, tp, area) / negatives
    return area, math.sqrt(variance)


def rank_p(area: float, positives: int, negatives: int, ties: float) -> float | None:
    """Mann and Whitney's two-sided test. `ties` is the sum of t³ − t over the runs of t equal scores."""
    cases = positives + negatives
    variance = (cases + 1 - ties / (cases * (cases - 1))) / (12 * positives * negatives)
    return (
        two_sided_p((area - 0.5) / math.sqrt(variance)) if variance > 1e-13 * cases / (positives * negatives) else None
    )


def tie_sum(tp: Ints, fp: Ints) -> float:
    if len(tp) - 1 == tp[-1] + fp[-1]:
        return 0.0
    runs = (np.diff(tp[block] + fp[block]).astype(np.float64) for block in _blocks(tp))
    return sum(float(own @ (own * own - 1)) for own in runs)


def with_interval(
    area: float,
    se: float | None,
    positives: int,
    negatives: int,
    confidence: float,
    interval: AucInterval,
    plain_method: Literal["delong", "obuchowski"] = "delong",
) -> Auc:
    """The area with the interval that was asked for, and with the p that follows from its standard error."""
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
    """Newcombe's (2006) score interval, which keeps its width at an area of 0 or 1 and in tiny classes."""
    z = normal_quantile(confidence)
    h = (positives + negatives) / 2 - 1

    def limit(inside: float, outside: float) -> float:
        for _ in range(60):
            t = (inside + outside) / 2
            variance = t * (1 - t) * (1 + h * (1 - t) / (2 - t) + h * t / (1 + t)) / (positives * negatives)
            inside, outside = (t, outside) if (area - t) ** 2 <= z * z * variance else (inside, t)
        return inside

    return limit(area, 0.0), limit(area, 1.0)
