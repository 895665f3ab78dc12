"""Confidence intervals for proportions and ratios."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from functools import lru_cache
from statistics import NormalDist
from typing import Literal, TypeVar

import numpy as np

from rocviewer.core.arrays import Floats, Ints

Amount = TypeVar("Amount", float, Floats)
IntervalMethod = Literal["wilson", "exact"]


@dataclass(frozen=True)
class Estimate:
    """A figure with its confidence limits. A part that does not exist is None."""

    value: float | None
    low: float | None = None
    high: float | None = None


@lru_cache(maxsize=16)
def normal_quantile(confidence: float) -> float:
    """The z of a two-sided interval: how many standard errors it reaches on either side.

    >>> round(normal_quantile(0.95), 3)
    1.96
    """
    if not 0 < confidence < 1:
        raise ValueError(f"confidence must lie between 0 and 1, not {confidence}")
    return -NormalDist().inv_cdf((1 - confidence) / 2)


def two_sided_p(z: float) -> float:
    """The chance that a standard normal value lies at least as far from 0 as z does.

    >>> round(two_sided_p(-1.96), 3)
    0.05
    """
    # NormalDist.cdf rounds to 0 beyond about 8 standard errors.
    return math.erfc(abs(z) / math.sqrt(2))


def least_significant(scores: Sequence[float]) -> float:
    """The z that goes with the outer limits of several intervals: the nearest to 0, or 0 where their signs differ.

    >>> least_significant([-2.5, -1.5]), least_significant([2.5, -1.5])
    (-1.5, 0.0)
    """
    return min(scores, key=abs) if scores and (min(scores) > 0 or max(scores) < 0) else 0.0


def proportion(hits: int, total: int, confidence: float, method: IntervalMethod) -> Estimate:
    """The share of hits among independent cases, with its interval. It has no value where there are no cases.

    "wilson" is Wilson (1927), Journal of the American Statistical Association 22: 209–212. "exact" is Clopper and
    Pearson (1934), Biometrika 26: 404–413.

    >>> half = proportion(5, 10, 0.95, "wilson")
    >>> half.value, round(half.low, 4), round(half.high, 4)  # 0.5 ± z / (2√(10 + z²))
    (0.5, 0.2366, 0.7634)
    >>> round(proportion(10, 10, 0.95, "exact").low, 4)  # the tenth root of 0.025
    0.6915
    """
    if method not in ("wilson", "exact"):
        raise ValueError(f"interval must be 'wilson' or 'exact', not {method!r}")
    if total == 0:
        return Estimate(None)
    limits_of = _wilson if method == "wilson" else _clopper_pearson
    low, high = limits_of(hits, total, confidence)
    return Estimate(hits / total, 0.0 if hits == 0 else float(low), 1.0 if hits == total else float(high))


def wilson_at(rate: float, cases: float, confidence: float) -> Estimate:
    """Wilson's (1927) interval for a rate that is known as well as it would be from so many independent cases.

    >>> round(wilson_at(1.0, 10, 0.95).low, 4)  # 10 / (10 + z²)
    0.7225
    """
    low, high = _wilson(rate * cases, cases, confidence)
    return Estimate(rate, 0.0 if rate == 0 else low, 1.0 if rate == 1 else high)


def _wilson(hits: Amount, total: Amount, confidence: float) -> tuple[Amount, Amount]:
    """Wilson (1927), without continuity correction."""
    z = normal_quantile(confidence)
    centre = hits + z * z / 2
    spread = z * (hits * (total - hits) / total + z * z / 4) ** 0.5
    return (centre - spread) / (total + z * z), (centre + spread) / (total + z * z)


def _clopper_pearson(hits: Amount, total: Amount, confidence: float) -> tuple[Amount, Amount]:
    """Clopper and Pearson (1934), through the beta distribution."""
    from scipy.special import betaincinv  # slow to import, and most runs never need it

    tail = (1 - confidence) / 2
    return betaincinv(hits, total - hits + 1, tail), betaincinv(hits + 1, total - hits, 1 - tail)


def log_interval(ratio: float, log_variance: float, confidence: float) -> Estimate:
    """A ratio with the interval that follows if its log is normal with this variance.

    >>> ratio = log_interval(2.0, 0.25, 0.95)
    >>> round(ratio.low, 2), round(ratio.high, 2)  # 2 divided and multiplied by exp(1.96 × 0.5)
    (0.75, 5.33)
    """
    factor = math.exp(normal_quantile(confidence) * math.sqrt(log_variance))
    return Estimate(ratio, ratio / factor, ratio * factor)


def proportion_limits(
    hits: Ints, totals: Ints | int, confidence: float, method: IntervalMethod
) -> tuple[Floats, Floats]:
    """The limits of `proportion` for many at once. NaN where there are no cases.

    >>> low, high = proportion_limits(np.array([10, 0]), np.array([10, 0]), 0.95, "exact")
    >>> low.round(4).tolist(), high.tolist()  # 0.6915 is the tenth root of 0.025.
    ([0.6915, nan], [1.0, nan])
    """
    totals = np.broadcast_to(totals, hits.shape)
    limits_of = _wilson if method == "wilson" else _clopper_pearson
    with np.errstate(all="ignore"):
        low, high = limits_of(hits.astype(np.float64), totals.astype(np.float64), confidence)
    low = np.where(hits == 0, 0, low)
    high = np.where(hits == totals, 1, high)
    return np.where(totals > 0, low, np.nan), np.where(totals > 0, high, np.nan)
