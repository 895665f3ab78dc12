"""The chance of a hit as a probit curve on the log of the level, and the level at which it reaches a given rate.

The model is Φ(a + b ln level), fitted by maximum likelihood (Finney, Probit Analysis, 1971). The level for a rate has a
delta-method interval on the log scale, and the fit is checked by Pearson's chi-squared test.

The normal quantile covers too rarely in a small panel, so the interval takes Student's t. A replicate counts towards
its degrees of freedom by its variance, 4p(1 − p): fully at a rate of 50%, and not at all where a hit is certain.
"""

import math
from dataclasses import dataclass
from typing import Literal

import numpy as np

from rocviewer.core.arrays import Floats
from rocviewer.core.clusters import sandwich
from rocviewer.core.intervals import Estimate, normal_quantile

# Why there is no curve. "steep": under two levels have both hits and misses, so that nothing fixes its slope.
NoCurve = Literal["steep", "flat", "falling"]
_MOST_STEPS = 200
_SETTLED = 1e-10
_LEAST_SLOPE = 0.1  # Below it, C5 and C95 would lie more than fourteen powers of ten apart.
_WIDEST = 200.0  # half of an interval on the log scale, so that its limits stay numbers


@dataclass(frozen=True, eq=False)
class Probit:
    """A fitted curve of the hit rate against the level. Made by `fit_probit`."""

    centre: float  # the log of the level at which the intercept applies
    intercept: float
    slope: float
    covariance: Floats  # of the intercept and the slope, for independent replicates
    degrees: float  # of freedom, for Student's t
    fit_p: float | None  # None with two levels, through which any curve passes
    clustered: Floats | None = None  # the sandwich covariance, where replicates come in clusters
    clusters: int = 0

    def rates_at(self, levels: Floats) -> Floats:
        """The hit rate that the curve gives at each of these levels."""
        from scipy.special import ndtr

        rates: Floats = ndtr(self.intercept + self.slope * (np.log(levels) - self.centre))
        return rates

    def level_for(self, rate: float, confidence: float) -> Estimate:
        """The level at which the curve reaches this hit rate, with its interval.

        Clusters can only widen its interval. A single cluster leaves it none.
        """
        from scipy.special import ndtri, stdtrit

        distance = (float(ndtri(rate)) - self.intercept) / self.slope
        level = math.exp(self.centre + distance)
        gradient = np.array([1, distance]) / self.slope

        def half_width(covariance: Floats, degrees: float) -> float:
            return float(stdtrit(degrees, (1 + confidence) / 2)) * math.sqrt(max(gradient @ covariance @ gradient, 0))

        half = half_width(self.covariance, self.degrees)
        if self.clustered is not None:
            if self.clusters < 2:
                return Estimate(level)
            half = max(half, half_width(self.clustered, self.clusters - 1))
        factor = math.exp(min(half, _WIDEST))
        return Estimate(level, level / factor, level * factor)


def fit_probit(levels: Floats, hits: Floats, replicates: Floats) -> Probit | NoCurve:
    """The probit curve of these hit rates (Finney 1971), or why they have none.

    `levels` are distinct and above zero. For clusters, `hits` and `replicates` have a row for each.

    A curve passes through both of two levels, so with 25% at 1 and 75% at 4 it has 50% at their geometric mean.

    >>> curve = fit_probit(np.array([1.0, 4.0]), hits=np.array([25.0, 75.0]), replicates=np.array([100.0, 100.0]))
    >>> curve.rates_at(np.array([1.0, 4.0])).round(6).tolist()
    [0.25, 0.75]
    >>> round(curve.level_for(0.5, 0.95).value, 6)
    2.0
    """
    all_hits = np.atleast_2d(hits).sum(axis=0)
    totals = np.atleast_2d(replicates).sum(axis=0)
    is_mixed = (all_hits > 0) & (all_hits < totals)
    if np.count_nonzero(is_mixed) < 2:
        return "steep"
    logs = np.log(levels)
    centre = float(logs[is_mixed].mean())
    design = np.array([np.ones(len(logs)), logs - centre])
    beta = _maximised(design, all_hits, totals)
    per_hit, per_miss = _score_terms(beta @ design)
    information = (design * (totals * per_hit * per_miss)) @ design.T
    covariance = np.linalg.pinv(information, 1e-18, hermitian=True)
    intercept, slope = beta.tolist()
    if abs(slope) <= max(normal_quantile(0.95) * math.sqrt(covariance[1, 1]), _LEAST_SLOPE):
        return "flat"
    if slope < 0:
        return "falling"
    degrees = _degrees(beta @ design, totals)
    fit_p = _pearson_p(beta @ design, all_hits, totals)
    if hits.ndim == 1:
        return Probit(centre, intercept, slope, covariance, degrees, fit_p)
    scores = design @ (hits * per_hit - (replicates - hits) * per_miss).T
    clusters = int(np.count_nonzero(replicates[:, is_mixed].any(axis=1)))
    return Probit(centre, intercept, slope, covariance, degrees, fit_p, sandwich(information, scores), clusters)


def _score_terms(probits: Floats) -> tuple[Floats, Floats]:
    """φ/Φ and φ/(1 − Φ), through logs so that they hold far out in the tails."""
    from scipy.special import log_ndtr

    log_density = -(probits**2 + math.log(2 * math.pi)) / 2
    return np.exp(log_density - log_ndtr(probits)), np.exp(log_density - log_ndtr(-probits))


def _maximised(design: Floats, hits: Floats, totals: Floats) -> Floats:
    """The likeliest intercept and slope, by Newton's method.

    The likelihood is concave, and two levels with hits and misses give it a maximum.
    """
    from scipy.special import log_ndtr

    misses = totals - hits

    def likelihood(beta: Floats) -> float:
        return float(hits @ log_ndtr(beta @ design) + misses @ log_ndtr(-beta @ design))

    beta = np.zeros(2)
    for _ in range(_MOST_STEPS):
        probits = beta @ design
        per_hit, per_miss = _score_terms(probits)
        score = design @ (hits * per_hit - misses * per_miss)
        bends = hits * per_hit * (per_hit + probits) + misses * per_miss * (per_miss - probits)
        step = np.linalg.lstsq((design * bends) @ design.T, score, rcond=None)[0]
        floor = likelihood(beta) * (1 + 1e-12)
        while np.abs(step).max() > _SETTLED and likelihood(beta + step) < floor:
            step /= 2
        beta = beta + step
        if np.abs(step).max() <= _SETTLED:
            break
    return beta


def _degrees(probits: Floats, totals: Floats) -> float:
    from scipy.special import ndtr

    worth = float(totals @ (4 * ndtr(probits) * ndtr(-probits)))
    return max(worth - 2, 1)


def _pearson_p(probits: Floats, hits: Floats, totals: Floats) -> float | None:
    from scipy.special import chdtrc, ndtr

    if len(probits) <= 2:
        return None
    # The rarer outcome is compared, since the chance of the other may round to 1.
    rarer = np.where(probits > 0, totals - hits, hits)
    chances = np.maximum(ndtr(-np.abs(probits)), 1e-200)
    statistic = ((rarer - totals * chances) ** 2 / (totals * chances * (1 - chances))).sum()
    return float(chdtrc(len(probits) - 2, statistic))


def lowest_reaching(hits: Floats, replicates: Floats, percent: int) -> int | None:
    """Among levels in rising order, the first from which on every observed rate is at least this.

    >>> lowest_reaching(hits=np.array([19, 18, 19, 20]), replicates=np.full(4, 20), percent=95)
    2
    """
    short = np.flatnonzero(100 * hits < percent * replicates)
    first = int(short[-1]) + 1 if len(short) else 0
    return first if first < len(hits) else None
