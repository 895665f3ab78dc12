"""The differences between the shown tests' AUCs, on the cases that they share."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import combinations

import numpy as np

from rocviewer.core import Estimate, compare, rate_tests
from rocviewer.core.arrays import Mask
from rocviewer.core.compare import Areas, Difference, Joint
from rocviewer.core.paired_rates import Paired, paired
from rocviewer.core.rate_tests import PairedRates
from rocviewer.model.cache import Job
from rocviewer.model.results.of_test import TestResult
from rocviewer.model.results.results import Results
from rocviewer.support.progress import Progress

FLATTERED = "a panel is flattered by the cases that it was fitted to, so a test of its AUC there is not valid"
NEVER_VERIFIED = "some kinds of result were never verified, so their AUCs and rates cannot be known"


@dataclass(frozen=True)
class Pair:
    """Two tests' AUCs and their difference, on the cases that both have a result for."""

    a: int  # these two are positions among the shown tests
    b: int
    cases: int
    areas: tuple[float | None, float | None]  # on those cases
    difference: Difference
    p_adjusted: float | None


@dataclass(frozen=True, eq=False)
class Compared:
    """Every pair of shown tests and, for three or more, the test that all their AUCs are equal."""

    pairs: tuple[Pair, ...]
    joint: Joint | None
    joint_cases: int


def _shared(results: Results, tests: Sequence[TestResult]) -> Mask:
    shared: Mask = np.logical_and.reduce([results.usable(test) for test in tests])
    return shared


def _areas(results: Results, tests: Sequence[TestResult], shared: Mask) -> Areas | None:
    if results.has_unverified_strata:
        return None
    return results.cases.subset(shared).paired_areas([(test.scores.values, test.curve.direction) for test in tests])


def compared(results: Results) -> Job[Compared]:
    """Every pair of AUCs, and all of them at once. A panel is not tested on the cases that it was fitted to."""
    dataset = results.dataset
    tests = results.shown
    confidence = results.settings.confidence
    is_fitted = [test.test.score.is_fitted for test in tests]
    is_unknowable = results.has_unverified_strata

    def compute(progress: Progress) -> Compared:
        common = _shared(results, tests)
        common_areas = _areas(results, tests, common)
        common_cases = dataset.size_of(common)
        places = list(combinations(range(len(tests)), 2))
        unadjusted: list[tuple[int, tuple[float | None, float | None], Difference]] = []
        for done, (a, b) in enumerate(places):
            progress(done / len(places))
            shared = _shared(results, (tests[a], tests[b]))
            cases = dataset.size_of(shared)
            if cases == common_cases:
                areas = common_areas
                first, second = a, b
            else:
                areas = _areas(results, (tests[a], tests[b]), shared)
                first, second = 0, 1
            values = (areas.values.item(first), areas.values.item(second)) if areas else (None, None)
            difference = compare.paired_difference(areas, first, second, confidence)
            if is_unknowable:
                difference = Difference(Estimate(None), reason=NEVER_VERIFIED)
            elif areas and (is_fitted[a] or is_fitted[b]):
                difference = Difference(Estimate(difference.estimate.value), reason=FLATTERED)
            unadjusted.append((cases, values, difference))
        adjusted = compare.holm([difference.p for *_, difference in unadjusted])
        pairs = tuple(Pair(a, b, *figures, p) for (a, b), figures, p in zip(places, unadjusted, adjusted, strict=True))
        # Loading SciPy and filling the caches of `paired_of` here spares the window's thread both.
        rate_tests.mcnemar(0, 0)
        for pair in pairs[: len(tests) - 1]:
            paired_of(results, pair)
        if len(tests) <= 2:
            return Compared(pairs, None, common_cases)
        if is_unknowable:
            joint = Joint(len(tests) - 1, reason=NEVER_VERIFIED)
        elif any(is_fitted):
            joint = Joint(len(tests) - 1, reason=FLATTERED)
        else:
            joint = compare.joint_test(common_areas, len(tests))
        return Compared(pairs, joint, common_cases)

    return results.job("comparison", (tuple(test.curve for test in tests), confidence), compute)


def paired_of(results: Results, pair: Pair) -> Paired:
    """Two tests' rates, compared at each one's threshold in use. A fitted panel's rates are not tested."""
    first = results.shown[pair.a].in_use
    second = results.shown[pair.b].in_use
    settings = results.settings

    def compute() -> Paired:
        return paired(results.cases, first.counted_calls, second.counted_calls, settings.equivocal, settings.confidence)

    kind = "paired rates", first.rule.subject, second.rule.subject
    rates = results.cache.get(kind, (first.rule, second.rule, settings), compute, keep=1)
    return rates.untested() if is_flattered(results, pair) else rates


def rates_of(results: Results, pair: Pair) -> tuple[PairedRates, PairedRates]:
    """The differences in sensitivity and in specificity."""
    rates = paired_of(results, pair)
    return rates.sensitivity, rates.specificity


def is_flattered(results: Results, pair: Pair) -> bool:
    """Whether either test, or a part of it, was fitted to these cases."""
    scores = [results.shown[place].test.score for place in (pair.a, pair.b)]
    parts = [results.study.test(test_id).score for score in scores for test_id in score.made_from]
    return any(score.is_fitted for score in (*scores, *parts))
