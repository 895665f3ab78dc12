"""Differences between rates: of two tests in the same cases, and of one test in two groups."""

import math
from dataclasses import dataclass

import numpy as np

from rocviewer.core.arrays import Floats
from rocviewer.core.intervals import Estimate, normal_quantile, two_sided_p
from rocviewer.core.recovered import recovered_difference, recovered_z
from rocviewer.core.weighted_counts import PerCell, WeightedCounts


@dataclass(frozen=True)
class PairedRates:
    difference: Estimate
    p: float | None


def mcnemar(only_a: int, only_b: int) -> float:
    """The exact two-sided test, from the cases that only one of the two tests calls positive."""
    from scipy.special import betainc

    fewer, more = sorted((only_a, only_b))
    return 1.0 if more - fewer <= 1 else min(1.0, 2 * float(betainc(more, fewer + 1, 0.5)))


def tango(only_a: float, only_b: float, cases: float, confidence: float) -> Estimate:
    """Tango's (1998) score interval for rate A less rate B."""
    z = normal_quantile(confidence)
    difference = (only_a - only_b) / cases

    def limit(inside: float, outside: float) -> float:
        for _ in range(42):
            delta = (inside + outside) / 2
            b = (2 * cases - only_a + only_b) * delta - only_a - only_b
            share_b = (math.sqrt(max(b * b + 8 * cases * only_b * delta * (1 - delta), 0)) - b) / (4 * cases)
            holds = cases * (difference - delta) ** 2 <= z * z * (2 * share_b + delta * (1 - delta))
            inside, outside = (delta, outside) if holds else (inside, delta)
        return inside

    return Estimate(difference, limit(difference, -1.0), limit(difference, 1.0))


def paired_rates(only_a: int, only_b: int, cases: int, confidence: float) -> PairedRates:
    if not cases:
        return PairedRates(Estimate(None), None)
    return PairedRates(tango(only_a, only_b, cases, confidence), mcnemar(only_a, only_b))


def clustered_paired_rates(only_a: Floats, only_b: Floats, cases: Floats, confidence: float) -> PairedRates:
    """From each cluster's counts: Durkalski's (2003) test, and Tango's interval with the design effect."""
    present = cases > 0
    a = float(only_a.sum())
    b = float(only_b.sum())
    total = float(cases.sum())
    if (clusters := int(present.sum())) < 2:
        return PairedRates(Estimate((a - b) / total if total else None), None)
    gaps = (only_a - only_b)[present]
    difference = (a - b) / total
    shares = gaps / cases[present]
    p = two_sided_p(float(shares.sum()) / math.sqrt(squares)) if (squares := float(shares @ shares)) else 1.0
    spread = gaps - difference * cases[present]
    independent = a + b - total * difference**2
    effect = (
        clusters / (clusters - 1) * float(spread @ spread) / independent if independent > 1e-9 else total / clusters
    )
    effect = max(effect, 1)
    found = tango(a / effect, b / effect, total / effect, confidence)
    return PairedRates(Estimate(difference, found.low, found.high), p)


def fisher(hits_a: int, cases_a: int, hits_b: int, cases_b: int) -> float | None:
    """Fisher's exact test, two-sided: the chance of every table that is no likelier than this one."""
    from scipy.special import gammaln

    if not (cases_a and cases_b):
        return None
    hits = hits_a + hits_b
    cases = cases_a + cases_b
    # Beyond this reach of the middle, a table's chance is below the smallest float.
    middle = hits * cases_a // cases
    reach = 300 + 20 * math.isqrt(min(cases_a, cases_b, hits, cases - hits))
    tables = np.arange(max(0, hits - cases_b, middle - reach), min(hits, cases_a, middle + reach) + 1)
    own = np.append(tables, hits_a)
    logs = -gammaln(np.array([own, cases_a - own, hits - own, cases_b - hits + own]) + 1).sum(axis=0)
    chances = np.exp(logs[:-1] - logs.max())
    return min(float(chances[logs[:-1] <= logs[-1] + 1e-7].sum() / chances.sum()), 1.0)


def weighted_rates_p(a: WeightedCounts, b: WeightedCounts, hits: PerCell, among: PerCell) -> float | None:
    """What stands for Fisher's test with weights: the level at which the two rates' own limits just part them."""

    def at(confidence: float) -> Estimate:
        return recovered_difference(a.rate(hits, among, confidence), b.rate(hits, among, confidence))

    return two_sided_p(recovered_z(at)) if np.dot(among, a.cells) and np.dot(among, b.cells) else None
