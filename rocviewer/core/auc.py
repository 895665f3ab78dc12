"""The area under a curve, from its cumulative counts."""

import math
from dataclasses import dataclass
from typing import Literal

import numpy as np

from rocviewer.core.arrays import Ints
from rocviewer.core.intervals import normal_quantile, two_sided_p

_BLOCK = 1 << 15  # keeps the temporary arrays inside the processor's cache


@dataclass(frozen=True)
class Auc:
    """The area with its interval. `se` and `p` (against 0.5) are None where DeLong's method does not apply."""

    value: float
    low: float
    high: float
    se: float | None
    p: float | None
    method: Literal["delong", "score"]


def area_and_se(tp: Ints, fp: Ints) -> tuple[float, float | None]:
    """The Mann-Whitney area and the standard error of DeLong, DeLong and Clarke-Pearson (1988)."""
    positives, negatives = int(tp[-1]), int(fp[-1])
    blocks = [slice(start, start + _BLOCK + 1) for start in range(0, len(tp) - 1, _BLOCK)]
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


def with_interval(area: float, se: float | None, positives: int, negatives: int, confidence: float) -> Auc:
    if se is None:
        return Auc(area, *score_interval(area, positives, negatives, confidence), None, None, "score")
    margin = normal_quantile(confidence) * se
    return Auc(area, max(0.0, area - margin), min(1.0, area + margin), se, two_sided_p((area - 0.5) / se), "delong")


def score_interval(area: float, positives: int, negatives: int, confidence: float) -> tuple[float, float]:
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
