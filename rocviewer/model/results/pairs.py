"""The differences between the shown tests' AUCs, on the cases that they share."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import combinations

import numpy as np

from rocviewer.core import Estimate, compare, rate_tests
from rocviewer.core.arrays import Mask
from rocviewer.core.case_set import CaseSet
from rocviewer.core.compare import Areas, Difference, Joint
from rocviewer.core.rate_tests import PairedRates
from rocviewer.model.cache import Job
from rocviewer.model.results.curves import clusters_of
from rocviewer.model.results.results import Results, TestResult
from rocviewer.support.progress import Progress

FLATTERED = "a panel is flattered by the cases that it was fitted to, so a test of its AUC there is not valid"


@dataclass(frozen=True)
class Pair:
    a: int  # these two are positions among the shown tests
    b: int
    cases: int
    areas: tuple[float | None, float | None]  # on those cases
    difference: Difference
    p_adjusted: float | None


@dataclass(frozen=True, eq=False)
class Compared:
    pairs: tuple[Pair, ...]
    joint: Joint | None
    joint_cases: int


def _shared(results: Results, tests: Sequence[TestResult]) -> Mask:
    shared: Mask = np.logical_and.reduce([results.usable(test) for test in tests])
    return shared


def _areas(results: Results, tests: Sequence[TestResult], shared: Mask) -> Areas | None:
    dataset, clusters = results.dataset, clusters_of(results.dataset, results.settings.cluster)
    kept = slice(None) if shared.all() else shared  # a slice copies nothing
    oriented = [
        -one.scores.values[kept] if one.curve.direction == "lower" else one.scores.values[kept] for one in tests
    ]
    counts = None if dataset.counts is None else dataset.counts[shared]
    return compare.paired_areas(
        dataset.truth.positive[shared], oriented, counts, None if clusters is None else clusters[shared]
    )


def compared(results: Results) -> Job[Compared]:
    """Every pair of AUCs, and all of them at once. A panel is not tested on the cases that it was fitted to."""
    dataset, tests, confidence = results.dataset, results.shown, results.settings.confidence
    is_fitted = [test.test.score.is_fitted for test in tests]

    def compute(progress: Progress) -> Compared:
        common = _shared(results, tests)
        everything, common_cases = _areas(results, tests, common), dataset.size_of(common)
        places = list(combinations(range(len(tests)), 2))
        found: list[tuple[int, tuple[float | None, float | None], Difference]] = []
        for done, (a, b) in enumerate(places):
            progress(done / len(places))
            shared = _shared(results, (tests[a], tests[b]))
            is_common = (cases := dataset.size_of(shared)) == common_cases
            areas, own = (everything, (a, b)) if is_common else (_areas(results, (tests[a], tests[b]), shared), (0, 1))
            values = (areas.values.item(own[0]), areas.values.item(own[1])) if areas else (None, None)
            difference = compare.paired_difference(areas, *own, confidence)
            if areas and (is_fitted[a] or is_fitted[b]):
                difference = Difference(Estimate(difference.estimate.value), reason=FLATTERED)
            found.append((cases, values, difference))
        adjusted = compare.holm([difference.p for *_, difference in found])
        pairs = tuple(Pair(a, b, *one, p) for (a, b), one, p in zip(places, found, adjusted, strict=True))
        # Loading SciPy and filling the caches of `rates_of` here spares the window's thread both.
        rate_tests.mcnemar(0, 0)
        for pair in pairs[: len(tests) - 1]:
            rates_of(results, pair)
        if len(tests) <= 2:
            return Compared(pairs, None, common_cases)
        joint = (
            Joint(len(tests) - 1, reason=FLATTERED) if any(is_fitted) else compare.joint_test(everything, len(tests))
        )
        return Compared(pairs, joint, common_cases)

    return results.job("comparison", (tuple(test.curve for test in tests), confidence), compute)


def rates_of(results: Results, pair: Pair) -> tuple[PairedRates, PairedRates]:
    """For sensitivity and for specificity, at each test's first threshold."""
    dataset, cache, tests = results.dataset, results.cache, (results.shown[pair.a], results.shown[pair.b])
    first, second = tests

    def usable(test: TestResult) -> CaseSet:
        return cache.of_score("usable bits", test.test.score, lambda: CaseSet.of(results.usable(test)))

    def called(test: TestResult) -> CaseSet:
        cut = test.thresholds[0].cut
        return cache.of_score("called bits", test.test.score, lambda: CaseSet.of(cut.calls(test.scores.values)), cut)

    def compute() -> tuple[PairedRates, PairedRates]:
        a, b = map(called, tests)
        shared = usable(tests[0]) & usable(tests[1])
        positive = cache.get("positive bits", (), lambda: CaseSet.of(dataset.truth.positive))

        clusters, confidence = clusters_of(dataset, results.settings.cluster), results.settings.confidence

        def within(cases: CaseSet, only_a: CaseSet, only_b: CaseSet) -> PairedRates:
            sets = cases & only_a, cases & only_b, cases
            if clusters is None:
                right_a, right_b, total = (one.size(dataset.counts) for one in sets)
                return rate_tests.paired_rates(right_a, right_b, total, confidence)
            sizes = 1 if dataset.counts is None else dataset.counts
            x, y, n = (np.bincount(clusters, one.mask(len(clusters)) * sizes).astype(np.float64) for one in sets)
            return rate_tests.clustered_paired_rates(x, y, n, confidence)

        return within(shared & positive, a - b, b - a), within(shared - positive, b - a, a - b)

    scores = first.test.score, second.test.score
    inputs = scores, first.thresholds[0].cut, second.thresholds[0].cut, results.settings
    return cache.get(("mcnemar", *(score.recipe for score in scores)), inputs, compute, keep=1)
