"""Differences between AUCs, by DeLong's method, and between calls, by McNemar's."""

import math
import os
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass

import numpy as np

from rocviewer.core.arrays import Floats, Ints, Mask
from rocviewer.core.auc import Auc
from rocviewer.core.intervals import Estimate, normal_quantile, two_sided_p


@dataclass(frozen=True, eq=False)
class Areas:
    """Of several tests on the same cases. The covariance needs two cases in each class."""

    values: Floats
    covariance: Floats | None


@dataclass(frozen=True)
class Difference:
    estimate: Estimate
    z: float | None = None
    p: float | None = None
    reason: str = ""  # why there is no test, or why it is trivial


@dataclass(frozen=True)
class Joint:
    df: int
    chi2: float | None = None
    p: float | None = None
    reason: str = ""


def _placements(positive: Mask, scores: Floats, weights: Floats) -> Floats:
    """For each case, the share of its pairs with the other class that the test orders rightly; ties count half."""
    order = np.argsort(scores)
    ordered, is_ill, weight = scores[order], positive[order], weights[order]
    is_last = np.append(ordered[1:] != ordered[:-1], True)  # of its run of equal scores
    del ordered
    run = np.cumsum(is_last) - is_last

    def share_below(side: Mask) -> Floats:
        upto = np.cumsum(weight * side)[is_last]
        shares: Floats = ((upto + np.append(0, upto[:-1])) / (2 * upto[-1]))[run]
        return shares

    placements: Floats = np.empty(len(scores))
    placements[order] = np.where(is_ill, share_below(~is_ill), 1 - share_below(is_ill))
    return placements


def paired_areas(positive: Mask, tests: Sequence[Floats], counts: Ints | None) -> Areas | None:
    """Higher scores must indicate the condition. None where a class is missing."""
    weights = np.ones(len(positive)) if counts is None else counts.astype(np.float64)
    sizes = [float(weights[side].sum()) for side in (positive, ~positive)]
    if min(sizes) == 0:
        return None
    with ThreadPoolExecutor(min(os.cpu_count() or 1, 2)) as pool:  # more would multiply the memory in use
        placed = np.array(list(pool.map(lambda scores: _placements(positive, scores, weights), tests)))
    values = (placed[:, positive] * weights[positive]).sum(axis=1) / sizes[0]
    if min(sizes) < 2:
        return Areas(values, None)
    placed -= values[:, None]
    placed *= np.sqrt(weights / np.where(positive, sizes[0] * (sizes[0] - 1), sizes[1] * (sizes[1] - 1)))
    return Areas(values, placed @ placed.T)


def _tested(difference: float, variance: float, confidence: float) -> Difference:
    se = math.sqrt(variance)
    margin = normal_quantile(confidence) * se
    estimate = Estimate(difference, max(difference - margin, -1.0), min(difference + margin, 1.0))
    return Difference(estimate, difference / se, two_sided_p(difference / se))


def paired_difference(areas: Areas | None, a: int, b: int, confidence: float) -> Difference:
    if areas is None:
        return Difference(Estimate(None), reason="they do not share both positive and negative cases")
    difference = float(areas.values[a] - areas.values[b])
    if areas.covariance is None:
        return Difference(Estimate(difference), reason="they share only one positive or one negative case")
    own = float(areas.covariance[a, a] + areas.covariance[b, b])
    variance = own - 2 * float(areas.covariance[a, b])
    if variance > 1e-13 * own + 1e-28:
        return _tested(difference, variance, confidence)
    if abs(difference) < 1e-12:
        return Difference(Estimate(0.0, 0.0, 0.0), 0.0, 1.0, "they rank these cases alike")
    return Difference(Estimate(difference), reason="the difference is the same for every case, so it has no spread")


def unpaired_difference(a: Auc | None, b: Auc | None, confidence: float) -> Difference:
    if a is None or b is None:
        return Difference(Estimate(None), reason="a group lacks positive or negative cases")
    if a.se is None or b.se is None:
        return Difference(Estimate(a.value - b.value), reason="a group's AUC has no standard error")
    return _tested(a.value - b.value, a.se**2 + b.se**2, confidence)


def joint_test(areas: Areas | None, tests: int) -> Joint:
    """That all the AUCs are equal."""
    from scipy.special import chdtrc

    if areas is None or areas.covariance is None:
        return Joint(tests - 1, reason="too few cases have all of the tests")
    contrasts = np.eye(tests)[1:] - np.eye(tests)[0]
    spread, differences = contrasts @ areas.covariance @ contrasts.T, contrasts @ areas.values
    if np.linalg.eigvalsh(spread)[0] <= 1e-11 * np.trace(areas.covariance) + 1e-28:
        return Joint(tests - 1, reason="some tests rank the cases alike, or there are too few cases for so many tests")
    chi2 = float(differences @ np.linalg.solve(spread, differences))
    return Joint(tests - 1, chi2, float(chdtrc(tests - 1, chi2)))


def holm(p_values: Sequence[float | None]) -> list[float | None]:
    """Holm's (1979) adjustment, over the tests that could be made."""
    ranked = sorted((p, place) for place, p in enumerate(p_values) if p is not None)
    adjusted: list[float | None] = [None] * len(p_values)
    largest = 0.0
    for done, (p, place) in enumerate(ranked):
        adjusted[place] = largest = max(largest, min(1.0, (len(ranked) - done) * p))
    return adjusted


def mcnemar(only_a: int, only_b: int) -> float:
    """The exact two-sided test, from the cases that only one of the two tests calls positive."""
    from scipy.special import betainc

    fewer, more = sorted((only_a, only_b))
    return 1.0 if more - fewer <= 1 else min(1.0, 2 * float(betainc(more, fewer + 1, 0.5)))
