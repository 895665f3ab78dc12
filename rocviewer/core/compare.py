"""Differences between AUCs, by DeLong's method or, with clusters, by Obuchowski's."""

import math
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass

import numpy as np

from rocviewer.core.arrays import Amounts, Floats, Ints, Mask
from rocviewer.core.auc import Auc
from rocviewer.core.clustered_curve import ClusteredCurve
from rocviewer.core.clusters import obuchowski
from rocviewer.core.curve import RocCurve
from rocviewer.core.intervals import Estimate, least_significant, normal_quantile, two_sided_p
from rocviewer.core.recovered import recovered_difference, recovered_z
from rocviewer.core.weighted_curve import WeightedCurve

_NO_SPREAD = 1e-24
_MOST_CASES_IN_PARALLEL = 3_000_000  # beyond, two sorts at once would take too much memory


@dataclass(frozen=True, eq=False)
class Areas:
    """The AUCs of several tests on the same cases. The covariance needs two cases in each class."""

    values: Floats
    covariance: Floats | None
    padded: tuple["Areas", ...] = ()  # with weights, the same with half a heavy case added to either class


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


def _placements(positive: Mask, scores: Floats, amounts: Amounts | None, out: Floats, swapped: Floats | None) -> None:
    """For each case, the share of its pairs with the other class that the test orders rightly; ties count half.

    `swapped` gets the share that it would have if it were of the other class.
    """
    order = np.argsort(scores)
    ordered = scores[order]
    is_ill = positive[order]
    is_last = np.append(ordered[1:] != ordered[:-1], True)  # of its run of equal scores
    del ordered
    run = np.cumsum(is_last, dtype=np.int32) - is_last
    for side in (is_ill, ~is_ill):
        upto = np.append(0, np.cumsum(~side if amounts is None else amounts[order] * ~side)[is_last])
        for members, shares in ((side, out), (~side, swapped)):
            if shares is not None:
                own = np.compress(members, run)
                below = (upto[own] + upto[own + 1]) / (2 * upto[-1])
                shares[np.compress(members, order)] = below if side is is_ill else 1 - below


def paired_areas(
    positive: Mask,
    tests: Sequence[Floats],
    counts: Ints | None,
    clusters: Ints | None = None,
    weights: Floats | None = None,
) -> Areas | None:
    """Higher scores must indicate the condition. None where a class is missing."""
    sides = positive, ~positive
    sizes = [int(np.count_nonzero(side) if counts is None else counts[side].sum()) for side in sides]
    if min(sizes) == 0:
        return None
    amounts: Amounts | None = counts
    if weights is not None:
        amounts = weights if counts is None else weights * counts
    people = sizes if amounts is None else [float(amounts[side].sum()) for side in sides]
    placed = np.empty((len(tests), len(positive)))
    swapped = None if weights is None else np.empty_like(placed)

    def place(test: int) -> None:
        _placements(positive, tests[test], amounts, placed[test], None if swapped is None else swapped[test])

    with ThreadPoolExecutor(2 if len(positive) <= _MOST_CASES_IN_PARALLEL else 1) as pool:
        list(pool.map(place, range(len(tests))))
    values = np.average(placed[:, positive], axis=1, weights=None if amounts is None else amounts[positive])
    if min(sizes) < 2:
        return Areas(values, None)
    placed -= values[:, None]

    def clustered(clusters: Ints) -> Floats | None:
        length = int(clusters.max()) + 1
        shares = [side * (1 if amounts is None else amounts) / total for side, total in zip(sides, people, strict=True)]
        ill, well = (np.array([np.bincount(clusters, row * own, length) for row in placed], float) for own in shares)
        return obuchowski(ill, well, *(np.bincount(clusters, own, length) > 0 for own in shares))

    def independent(out: Floats | None) -> Floats:
        classes = zip(sizes, people, strict=True)
        scales = np.where(positive, *(math.sqrt(size / (size - 1)) / total for size, total in classes))
        if weights is not None:
            scales *= weights
        scaled = np.multiply(placed, scales if counts is None else scales * np.sqrt(counts), out=out)
        return scaled @ scaled.T

    if weights is None or amounts is None or swapped is None:
        return Areas(values, independent(placed) if clusters is None else clustered(clusters))
    plain = independent(None)
    covariance = plain if clusters is None else clustered(clusters)
    if covariance is None:
        return Areas(values, None)
    # In a cluster, the case that happened not to be drawn would have brought others like it.
    effect = max(float(np.trace(covariance) / np.trace(plain)), 1.0) if np.trace(plain) > _NO_SPREAD else 1.0
    heaviest = float(weights[amounts > 0].max())
    heavy = np.flatnonzero(weights >= heaviest / 2)
    padded = []
    for side, total in zip(sides, people, strict=True):
        deviations = np.where(side[heavy], placed[:, heavy], swapped[:, heavy] - values[:, None])
        padded.append(_with_half_a_case(values, covariance, deviations, amounts[heavy], heaviest * effect / total))
    return Areas(values, covariance, tuple(padded))


def _with_half_a_case(values: Floats, covariance: Floats, deviations: Floats, people: Amounts, weight: float) -> Areas:
    """It is like the heavy cases, whose placements less the AUCs are given. `weight` is a share of its class."""
    chances = people / people.sum()
    moved = deviations @ chances * weight / (2 + weight)
    about = deviations - moved[:, None]
    spread = (about * chances) @ about.T * weight**2 / 2
    return Areas(values + moved, covariance + spread / (1 + weight / 2) ** 2)


def _tested(difference: float, variance: float, confidence: float) -> Difference:
    se = math.sqrt(variance)
    margin = normal_quantile(confidence) * se
    estimate = Estimate(difference, max(difference - margin, -1.0), min(difference + margin, 1.0))
    return Difference(estimate, difference / se, two_sided_p(difference / se))


def paired_difference(areas: Areas | None, a: int, b: int, confidence: float) -> Difference:
    """With weights it has the outer limits, and the least significant p, of the areas and of the padded ones."""
    if areas is None:
        return Difference(Estimate(None), reason="they do not share both positive and negative cases")
    plain = _paired_difference(areas, a, b, confidence)
    if plain.reason or not areas.padded:
        return plain
    every = [plain, *(_paired_difference(padded, a, b, confidence) for padded in areas.padded)]
    limits = [limit for one in every for limit in (one.estimate.low, one.estimate.high) if limit is not None]
    z = least_significant([one.z for one in every if one.z is not None])
    return Difference(Estimate(plain.estimate.value, min(limits), max(limits)), z, two_sided_p(z))


def _paired_difference(areas: Areas, a: int, b: int, confidence: float) -> Difference:
    difference = float(areas.values[a] - areas.values[b])
    if areas.covariance is None:
        return Difference(Estimate(difference), reason="they share only one positive or one negative case or cluster")
    own = float(areas.covariance[a, a] + areas.covariance[b, b])
    variance = own - 2 * float(areas.covariance[a, b])
    if variance > 1e-13 * own + 1e-28:
        return _tested(difference, variance, confidence)
    if abs(difference) < 1e-12:
        return Difference(Estimate(0.0, 0.0, 0.0), 0.0, 1.0, "they rank these cases alike")
    return Difference(Estimate(difference), reason="the difference is the same for every case, so it has no spread")


def group_difference(
    curves: tuple[RocCurve, RocCurve], aucs: tuple[Auc | None, Auc | None], shares_negatives: bool, confidence: float
) -> Difference:
    """The first group's AUC less the second's, allowing for whatever cases or clusters the two have in common."""
    first, second = curves
    if isinstance(first, WeightedCurve) and isinstance(second, WeightedCurve):
        return weighted_difference(first, second, shares_negatives, confidence)
    if isinstance(first, ClusteredCurve) and isinstance(second, ClusteredCurve):
        return clustered_difference(first, second, confidence)
    if shares_negatives:
        return shared_negatives_difference(first, second, confidence)
    return unpaired_difference(*aucs, confidence)


def weighted_difference(a: WeightedCurve, b: WeightedCurve, shares_negatives: bool, confidence: float) -> Difference:
    """From the two AUCs' own limits, which allow for a heavy case that happened not to be drawn."""
    if not (a.positives and b.positives and a.negatives and b.negatives):
        return unpaired_difference(None, None, confidence)
    if a.auc.se is None or b.auc.se is None:
        return unpaired_difference(a.auc, b.auc, confidence)
    correlation = min(max(_weighted_covariance(a, b, shares_negatives) / (a.auc.se * b.auc.se), -1.0), 1.0)

    def at(level: float) -> Estimate:
        first, second = (Estimate(auc.value, auc.low, auc.high) for auc in (a.auc_at(level), b.auc_at(level)))
        return recovered_difference(first, second, correlation)

    z = recovered_z(at)
    return Difference(at(confidence), z, two_sided_p(z))


def _weighted_covariance(a: WeightedCurve, b: WeightedCurve, shares_negatives: bool) -> float:
    if clusters := max(a.clusters, b.clusters):
        first, second = (np.add(*curve.deviations(curve.auc.value)) for curve in (a, b))
        return clusters / max(clusters - 1, 1) * float(first @ second)
    if not shares_negatives:
        return 0.0
    well_a, well_b = (curve.placements()[1] for curve in (a, b))
    in_a, in_b = well_a.squares > 0, well_b.squares > 0  # the negatives' distinct scores, which both curves have
    products = (well_a.shares[in_a] - a.auc.value) * (well_b.shares[in_b] - b.auc.value)
    return well_a.correction * float(well_a.squares[in_a] @ products) / well_a.people**2


def unpaired_difference(a: Auc | None, b: Auc | None, confidence: float) -> Difference:
    if a is None or b is None:
        return Difference(Estimate(None), reason="a group lacks positive or negative cases")
    if a.se is None or b.se is None:
        return Difference(Estimate(a.value - b.value), reason="a group's AUC has no standard error")
    return _tested(a.value - b.value, a.se**2 + b.se**2, confidence)


def clustered_difference(a: ClusteredCurve, b: ClusteredCurve, confidence: float) -> Difference:
    """For two groups, whose AUCs covary through the clusters that have cases in both."""
    if not (a.positives and b.positives and a.negatives and b.negatives):
        return unpaired_difference(None, None, confidence)
    if a.auc.se is None or b.auc.se is None:
        return unpaired_difference(a.auc, b.auc, confidence)
    first, second = (np.add(*curve.deviations(curve.auc.value)) for curve in (a, b))
    own = a.auc.se**2 + b.auc.se**2
    clusters = max(a.clusters, b.clusters)
    return _spread(a.auc.value - b.auc.value, own, clusters / (clusters - 1) * float(first @ second), confidence)


def _spread(difference: float, own: float, covariance: float, confidence: float) -> Difference:
    if own - 2 * covariance <= 1e-13 * own:
        return Difference(Estimate(difference), reason="the difference has no spread")
    return _tested(difference, own - 2 * covariance, confidence)


def shared_negatives_difference(a: RocCurve, b: RocCurve, confidence: float) -> Difference:
    """For two groups of positives against the same negatives, through which the AUCs covary."""
    if not (a.positives and b.positives and a.negatives):
        return unpaired_difference(None, None, confidence)
    if a.auc.se is None or b.auc.se is None:
        return unpaired_difference(a.auc, b.auc, confidence)

    def deviations(curve: RocCurve) -> Floats:
        """For each distinct score of the negatives, the share of positives ahead of it, less the AUC."""
        steps = np.flatnonzero(np.diff(curve.fp))
        placements: Floats = (curve.tp[steps] + curve.tp[steps + 1]) / (2 * curve.positives) - curve.auc.value
        return placements

    weights = np.diff(a.fp)[np.diff(a.fp) > 0]
    covariance = float(weights @ (deviations(a) * deviations(b))) / (a.negatives * (a.negatives - 1))
    return _spread(a.auc.value - b.auc.value, a.auc.se**2 + b.auc.se**2, covariance, confidence)


def joint_test(areas: Areas | None, tests: int) -> Joint:
    """The chi-squared test that all the AUCs are equal."""
    from scipy.special import chdtrc

    if areas is None or areas.covariance is None:
        return Joint(tests - 1, reason="too few cases have all of the tests")
    contrasts = np.eye(tests)[1:] - np.eye(tests)[0]
    spread = contrasts @ areas.covariance @ contrasts.T
    differences = contrasts @ areas.values
    if np.linalg.eigvalsh(spread)[0] <= 1e-11 * np.trace(areas.covariance) + 1e-28:
        return Joint(tests - 1, reason="some tests rank the cases alike, or there are too few cases for so many tests")
    chi2 = float(differences @ np.linalg.solve(spread, differences))
    chi2 = min([chi2, *(joint_test(padded, tests).chi2 or 0.0 for padded in areas.padded)])
    return Joint(tests - 1, chi2, float(chdtrc(tests - 1, chi2)))


def holm(p_values: Sequence[float | None]) -> list[float | None]:
    """Holm's (1979) adjustment, over the tests that could be made."""
    ranked = sorted((p, place) for place, p in enumerate(p_values) if p is not None)
    adjusted: list[float | None] = [None] * len(p_values)
    largest = 0.0
    for done, (p, place) in enumerate(ranked):
        adjusted[place] = largest = max(largest, min(1.0, (len(ranked) - done) * p))
    return adjusted
