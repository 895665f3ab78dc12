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
    """Test A's rate less test B's in the same cases, and the two-sided p that they are equal."""

    difference: Estimate
    p: float | None


def mcnemar(only_a: int, only_b: int) -> float:
    """The two-sided p that two tests' rates are equal, from the cases that only one of them calls positive.

    The exact, binomial form of McNemar (1947), Psychometrika 12: 153–157.

    >>> round(mcnemar(5, 0), 6)  # 2 × 0.5⁵
    0.0625
    """
    from scipy.special import betainc

    fewer, more = sorted((only_a, only_b))
    return 1.0 if more - fewer <= 1 else min(1.0, 2 * float(betainc(more, fewer + 1, 0.5)))


def tango(only_a: float, only_b: float, cases: float, confidence: float) -> Estimate:
    """Rate A less rate B in the same cases, with its score interval.

    Tango (1998), Statistics in Medicine 17: 891–908. Where the tests never disagree, the limits are ±z²/(n + z²).

    >>> difference = tango(0, 0, 10, 0.95)
    >>> round(difference.low, 4), round(difference.high, 4)
    (-0.2775, 0.2775)
    """
    z = normal_quantile(confidence)
    difference = (only_a - only_b) / cases

    def limit(inside: float, outside: float) -> float:
        for _ in range(42):  # Bisection: so many halvings give twelve decimals.
            delta = (inside + outside) / 2
            b = (2 * cases - only_a + only_b) * delta - only_a - only_b
            share_b = (math.sqrt(max(b * b + 8 * cases * only_b * delta * (1 - delta), 0)) - b) / (4 * cases)
            holds = cases * (difference - delta) ** 2 <= z * z * (2 * share_b + delta * (1 - delta))
            if holds:
                inside = delta
            else:
                outside = delta
        return inside

    return Estimate(difference, limit(difference, -1.0), limit(difference, 1.0))


def paired_rates(only_a: int, only_b: int, cases: int, confidence: float) -> PairedRates:
    """Rate A less rate B in the same independent cases, with Tango's interval and McNemar's test.

    >>> rates = paired_rates(5, 0, 20, 0.95)
    >>> rates.difference.value, round(rates.p, 6)  # 5/20, and 2 × 0.5⁵
    (0.25, 0.0625)
    """
    if not cases:
        return PairedRates(Estimate(None), None)
    return PairedRates(tango(only_a, only_b, cases, confidence), mcnemar(only_a, only_b))


def clustered_paired_rates(only_a: Floats, only_b: Floats, cases: Floats, confidence: float) -> PairedRates:
    """Rate A less rate B in the same cases, from each cluster's counts.

    The test is that of Durkalski, Palesch, Lipsitz and Rust (2003), Statistics in Medicine 22: 2417–2428. The interval
    is Tango's, with the counts divided by the design effect.

    Here A leads by 0.5 in each of four clusters, so z = (4 × 0.5) / √(4 × 0.5²) = 2.

    >>> rates = clustered_paired_rates(np.full(4, 1.0), np.zeros(4), np.full(4, 2.0), 0.95)
    >>> rates.difference.value, round(rates.p, 4)
    (0.5, 0.0455)
    """
    present = cases > 0
    a = float(only_a.sum())
    b = float(only_b.sum())
    total = float(cases.sum())
    clusters = int(present.sum())
    if clusters < 2:
        return PairedRates(Estimate((a - b) / total if total else None), None)
    gaps = (only_a - only_b)[present]
    difference = (a - b) / total
    shares = gaps / cases[present]
    squares = float(shares @ shares)
    p = two_sided_p(float(shares.sum()) / math.sqrt(squares)) if squares else 1.0
    spread = gaps - difference * cases[present]
    independent = a + b - total * difference**2
    if independent > 1e-9:
        effect = clusters / (clusters - 1) * float(spread @ spread) / independent
    else:  # With no spread to measure it by, a cluster counts as one case.
        effect = total / clusters
    effect = max(effect, 1)
    interval = tango(a / effect, b / effect, total / effect, confidence)
    return PairedRates(Estimate(difference, interval.low, interval.high), p)


def fisher(hits_a: int, cases_a: int, hits_b: int, cases_b: int) -> float | None:
    """Fisher's exact test, two-sided: the chance of every table that is no likelier than this one.

    Fisher (1935), Journal of the Royal Statistical Society 98: 39–82. None where a group has no cases.

    >>> round(fisher(3, 4, 1, 4), 4)  # (1 + 16 + 16 + 1) / 70
    0.4857
    """
    from scipy.special import gammaln

    if not (cases_a and cases_b):
        return None
    hits = hits_a + hits_b
    cases = cases_a + cases_b
    # Beyond this reach of the middle, a table's chance is below the smallest float.
    middle = hits * cases_a // cases
    reach = 300 + 20 * math.isqrt(min(cases_a, cases_b, hits, cases - hits))
    tables = np.arange(max(0, hits - cases_b, middle - reach), min(hits, cases_a, middle + reach) + 1)
    # A table goes by its hits in group A. The observed one is added last.
    in_a = np.append(tables, hits_a)
    logs = -gammaln(np.array([in_a, cases_a - in_a, hits - in_a, cases_b - hits + in_a]) + 1).sum(axis=0)
    chances = np.exp(logs[:-1] - logs.max())
    return min(float(chances[logs[:-1] <= logs[-1] + 1e-7].sum() / chances.sum()), 1.0)


def weighted_rates_p(a: WeightedCounts, b: WeightedCounts, hits: PerCell, among: PerCell) -> float | None:
    """What stands for Fisher's test with weights: the level at which the two rates' own limits just part them.

    It is derived here, from Fay's limits and Zou and Donner's interval for a difference. For 2 of 2 against 0 of 2,
    that interval reaches 0 when each limit lies 1/√2 from its rate, so p = 2 × (1 − 1/√2)².

    >>> from rocviewer.core.curve import roc_curve
    >>> curve = roc_curve([1, 1, 0], [1, 1, 0], weights=[1, 1, 1])
    >>> round(weighted_rates_p(curve.at(1), curve.at(2), hits=(1, 0, 0, 0), among=(1, 0, 0, 1)), 2)
    0.17
    """

    def at(confidence: float) -> Estimate:
        return recovered_difference(a.rate(hits, among, confidence), b.rate(hits, among, confidence))

    return two_sided_p(recovered_z(at)) if np.dot(among, a.cells) and np.dot(among, b.cells) else None
