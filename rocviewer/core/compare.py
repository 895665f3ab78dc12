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
    """One AUC less another, with its interval and the two-sided test that it is zero."""

    estimate: Estimate
    z: float | None = None
    p: float | None = None
    reason: str = ""  # why there is no test, or why it is trivial


@dataclass(frozen=True)
class Joint:
    """The chi-squared test that several AUCs are all equal, or the reason why it cannot be made."""

    df: int
    chi2: float | None = None
    p: float | None = None
    reason: str = ""


def _placements(positive: Mask, scores: Floats, amounts: Amounts, out: Floats, swapped: Floats | None) -> None:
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
        # How many of the other class lie below each run, and then how many there are in all.
        upto = np.append(0, np.cumsum(amounts[order] * ~side)[is_last])
        for members, shares in ((side, out), (~side, swapped)):
            if shares is not None:
                their_runs = np.compress(members, run)
                below = (upto[their_runs] + upto[their_runs + 1]) / (2 * upto[-1])
                shares[np.compress(members, order)] = below if side is is_ill else 1 - below


def _placements_of_single_cases(positive: Mask, scores: Floats, out: Floats) -> None:
    """Write each case's placement into `out`, where each entry is one case.

    It takes half the time of `_placements`, since it only looks up the rarer class. Counts are in halves of a case, so
    that a tie counts as one and a lower score as two.
    """
    order = np.argsort(scores)
    ordered = scores[order]
    positives_are_rare = 2 * np.count_nonzero(positive) <= len(scores)
    rare_places = np.flatnonzero((positive if positives_are_rare else ~positive)[order])
    run_starts = np.searchsorted(ordered, ordered[rare_places], "left")
    run_ends = np.searchsorted(ordered, ordered[rare_places], "right")
    del ordered
    # A rare case adds one half from the start of its run of equal scores, and another from the end.
    rises = np.sort(np.concatenate([run_starts, run_ends]))
    rare_below = np.repeat(np.arange(len(rises) + 1.0), np.diff(rises, prepend=0, append=len(scores)))
    all_below = run_starts + run_ends
    common_cases = len(scores) - len(rare_places)
    share_of_common_below = (all_below - rare_below[rare_places]) / (2 * common_cases)
    shares = np.divide(rare_below, len(rises), out=rare_below)  # in place, since there is one for every case
    if positives_are_rare:
        np.subtract(1, shares, out=shares)
    shares[rare_places] = share_of_common_below if positives_are_rare else 1 - share_of_common_below
    out[order] = shares


def paired_areas(
    positive: Mask,
    tests: Sequence[Floats],
    counts: Ints | None,
    clusters: Ints | None = None,
    weights: Floats | None = None,
) -> Areas | None:
    """The AUCs of several tests on the same cases, with their covariance. None where a class is missing.

    Higher scores must indicate the condition. The covariance is that of DeLong, DeLong and Clarke-Pearson (1988),
    Biometrics 44: 837–845, or with clusters that of Obuchowski (1997), Biometrics 53: 567–578.

    The first test here has the placements 0.5 and 1 in each class. The second is perfect, so it has no spread.

    >>> tests = [np.array([1.0, 3.0, 2.0, 4.0]), np.array([1.0, 2.0, 3.0, 4.0])]
    >>> areas = paired_areas(np.array([False, False, True, True]), tests, None)
    >>> areas.values.tolist(), areas.covariance.diagonal().round(6).tolist()
    ([0.75, 1.0], [0.125, 0.0])
    """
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
        if amounts is None:
            _placements_of_single_cases(positive, tests[test], placed[test])
        else:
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
        ill, well = (
            np.array([np.bincount(clusters, row * share, length) for row in placed], float) for share in shares
        )
        has_ill, has_well = (np.bincount(clusters, share, length) > 0 for share in shares)
        return obuchowski(ill, well, has_ill, has_well)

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
    """The areas once half a heavy case, whose `weight` is a share of its class, is added to that class.

    It is like the heavy cases, whose placements less the AUCs are the `deviations`.
    """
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
    """The AUC of test `a` less that of test `b`, on the same cases.

    DeLong, DeLong and Clarke-Pearson (1988), Biometrics 44: 837–845. With weights it has the outer limits, and the
    least significant p, of the areas and of the padded ones.

    >>> areas = Areas(np.array([0.9, 0.8]), np.array([[0.002, 0.00075], [0.00075, 0.002]]))
    >>> difference = paired_difference(areas, 0, 1, 0.95)
    >>> round(difference.z, 3), round(difference.p, 4)  # 0.1 / √(0.002 + 0.002 − 2 × 0.00075)
    (2.0, 0.0455)
    """
    if areas is None:
        return Difference(Estimate(None), reason="they do not share both positive and negative cases")
    plain = _paired_difference(areas, a, b, confidence)
    if plain.reason or not areas.padded:
        return plain
    versions = [plain, *(_paired_difference(padded, a, b, confidence) for padded in areas.padded)]
    estimates = [version.estimate for version in versions]
    limits = [limit for estimate in estimates for limit in (estimate.low, estimate.high) if limit is not None]
    z = least_significant([version.z for version in versions if version.z is not None])
    return Difference(Estimate(plain.estimate.value, min(limits), max(limits)), z, two_sided_p(z))


def _paired_difference(areas: Areas, a: int, b: int, confidence: float) -> Difference:
    difference = float(areas.values[a] - areas.values[b])
    if areas.covariance is None:
        return Difference(Estimate(difference), reason="they share only one positive or one negative case or cluster")
    summed_variances = float(areas.covariance[a, a] + areas.covariance[b, b])
    variance = summed_variances - 2 * float(areas.covariance[a, b])
    if variance > 1e-13 * summed_variances + 1e-28:  # more than rounding can leave
        return _tested(difference, variance, confidence)
    if abs(difference) < 1e-12:
        return Difference(Estimate(0.0, 0.0, 0.0), 0.0, 1.0, "they rank these cases alike")
    return Difference(Estimate(difference), reason="the difference is the same for every case, so it has no spread")


def group_difference(
    curves: tuple[RocCurve, RocCurve], aucs: tuple[Auc | None, Auc | None], shares_negatives: bool, confidence: float
) -> Difference:
    """The first group's AUC less the second's, allowing for whatever cases or clusters the two have in common.

    >>> from rocviewer.core.curve import roc_curve
    >>> curves = roc_curve([0, 0, 1, 1], [1, 3, 2, 4]), roc_curve([0, 0, 1, 1], [1, 3, 0, 2])
    >>> difference = group_difference(curves, (curves[0].auc, curves[1].auc), False, 0.95)
    >>> difference.estimate.value, round(difference.z, 3)  # Each AUC has a variance of 0.125.
    (0.5, 1.0)
    """
    first, second = curves
    if isinstance(first, WeightedCurve) and isinstance(second, WeightedCurve):
        return weighted_difference(first, second, shares_negatives, confidence)
    if isinstance(first, ClusteredCurve) and isinstance(second, ClusteredCurve):
        return clustered_difference(first, second, confidence)
    if shares_negatives:
        return shared_negatives_difference(first, second, confidence)
    return unpaired_difference(*aucs, confidence)


def weighted_difference(a: WeightedCurve, b: WeightedCurve, shares_negatives: bool, confidence: float) -> Difference:
    """One weighted group's AUC less another's.

    The limits are recovered from the two AUCs' own, which allow for a heavy case that happened not to be drawn, by the
    method of Zou and Donner (2008), Statistics in Medicine 27: 1693–1702.

    >>> from rocviewer.core.curve import roc_curve
    >>> a = roc_curve([0, 0, 1, 1], [1, 3, 2, 4], weights=[1, 1, 1, 3])  # 7 of 8 pairs of people are in order.
    >>> b = roc_curve([0, 0, 1, 1], [1, 3, 2, 4], weights=[1, 1, 3, 1])  # 5 of 8 are.
    >>> weighted_difference(a, b, False, 0.95).estimate.value
    0.25
    """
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
    # These pick out the negatives' distinct scores, which both curves have.
    in_a = well_a.squares > 0
    in_b = well_b.squares > 0
    products = (well_a.shares[in_a] - a.auc.value) * (well_b.shares[in_b] - b.auc.value)
    return well_a.correction * float(well_a.squares[in_a] @ products) / well_a.people**2


def unpaired_difference(a: Auc | None, b: Auc | None, confidence: float) -> Difference:
    """One AUC less another from independent cases, so that their variances add.

    >>> a = Auc(0.9, 0.84, 0.96, se=0.03, p=None, method="delong")
    >>> b = Auc(0.8, 0.72, 0.88, se=0.04, p=None, method="delong")
    >>> round(unpaired_difference(a, b, 0.95).z, 3)  # 0.1 / √(0.03² + 0.04²)
    2.0
    """
    if a is None or b is None:
        return Difference(Estimate(None), reason="a group lacks positive or negative cases")
    if a.se is None or b.se is None:
        return Difference(Estimate(a.value - b.value), reason="a group's AUC has no standard error")
    return _tested(a.value - b.value, a.se**2 + b.se**2, confidence)


def clustered_difference(a: ClusteredCurve, b: ClusteredCurve, confidence: float) -> Difference:
    """One group's AUC less another's, where they covary through the clusters that have cases in both.

    It applies the sums by cluster of Obuchowski (1997), Biometrics 53: 567–578, to two groups. Here each AUC has a
    variance of 1/8, and clusters 0 and 1 give them a covariance of 4/3 × 2/64.

    >>> from rocviewer.core.clustered_curve import clustered_curve
    >>> ill = np.array([False, False, True, True])
    >>> a = clustered_curve(ill, np.array([1.0, 3, 2, 4]), "higher", None, np.array([0, 1, 2, 3]), 6)
    >>> b = clustered_curve(ill, np.array([1.0, 3, 0, 2]), "higher", None, np.array([0, 1, 4, 5]), 6)
    >>> round(clustered_difference(a, b, 0.95).z, 3)  # 0.5 / √(1/4 − 1/12)
    1.225
    """
    if not (a.positives and b.positives and a.negatives and b.negatives):
        return unpaired_difference(None, None, confidence)
    if a.auc.se is None or b.auc.se is None:
        return unpaired_difference(a.auc, b.auc, confidence)
    first, second = (np.add(*curve.deviations(curve.auc.value)) for curve in (a, b))
    summed_variances = a.auc.se**2 + b.auc.se**2
    clusters = max(a.clusters, b.clusters)
    covariance = clusters / (clusters - 1) * float(first @ second)
    return _spread(a.auc.value - b.auc.value, summed_variances, covariance, confidence)


def _spread(difference: float, summed_variances: float, covariance: float, confidence: float) -> Difference:
    """Test a difference between two AUCs that covary, unless that leaves it no variance."""
    if summed_variances - 2 * covariance <= 1e-13 * summed_variances:
        return Difference(Estimate(difference), reason="the difference has no spread")
    return _tested(difference, summed_variances - 2 * covariance, confidence)


def shared_negatives_difference(a: RocCurve, b: RocCurve, confidence: float) -> Difference:
    """One AUC less another, for two groups of positives against the same negatives.

    The AUCs covary through the negatives' term of DeLong, DeLong and Clarke-Pearson (1988), Biometrics 44: 837–845.
    Here each has a variance of 1/8, and their covariance is 1/16.

    >>> from rocviewer.core.curve import roc_curve
    >>> a = roc_curve([0, 0, 1, 1], [1, 3, 2, 4])
    >>> b = roc_curve([0, 0, 1, 1], [1, 3, 0, 2])
    >>> round(shared_negatives_difference(a, b, 0.95).z, 3)  # 0.5 / √(1/4 − 1/8)
    1.414
    """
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
    """The chi-squared test that all the AUCs are equal.

    DeLong, DeLong and Clarke-Pearson (1988), Biometrics 44: 837–845. For two tests it is the square of their z.

    >>> areas = Areas(np.array([0.9, 0.8]), np.array([[0.002, 0.00075], [0.00075, 0.002]]))
    >>> joint = joint_test(areas, 2)
    >>> joint.df, round(joint.chi2, 3), round(joint.p, 4)
    (1, 4.0, 0.0455)
    """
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
    """The p-values adjusted for their number, counting only the tests that could be made.

    Holm (1979), Scandinavian Journal of Statistics 6: 65–70. The smallest of m is multiplied by m, the next by m − 1,
    and so on, and none may fall below an earlier one.

    >>> holm([0.04, None, 0.01, 0.03])
    [0.06, None, 0.03, 0.06]
    """
    ranked = sorted((p, place) for place, p in enumerate(p_values) if p is not None)
    adjusted: list[float | None] = [None] * len(p_values)
    largest = 0.0
    for done, (p, place) in enumerate(ranked):
        largest = max(largest, min(1.0, (len(ranked) - done) * p))
        adjusted[place] = largest
    return adjusted
