"""Agreement between grades, against published tables and the definitions."""

import itertools
import math

import numpy as np
import pytest

from rocviewer.core.graded import GradedPairs

Z = 1.959963984540054
# Landis and Koch (1977): two neurologists' diagnoses of multiple sclerosis. Kappas and errors are those of R's vcd.
WINNIPEG = [[38, 5, 0, 1], [33, 11, 3, 0], [10, 14, 5, 6], [3, 7, 3, 10]]
NEW_ORLEANS = [[5, 3, 0, 0], [3, 11, 4, 0], [2, 13, 3, 4], [1, 2, 4, 14]]


def pairs_of(table):
    rows, columns = np.nonzero(table)
    return GradedPairs(len(table), rows, columns, np.array(table)[rows, columns])


def kappa_by_definition(test, comparator, weights):
    """One less the mean distance of the pairs, over that of every result set against every other."""
    observed = np.average(np.abs(test - comparator), weights=weights)
    everybody = itertools.product(zip(test, weights, strict=True), zip(comparator, weights, strict=True))
    by_chance = sum(abs(ours - theirs) * first * second for (ours, first), (theirs, second) in everybody)
    return 1 - observed / (by_chance / weights.sum() ** 2)


@pytest.mark.parametrize(("table", "kappa", "error"), [(WINNIPEG, 0.3797, 0.05167), (NEW_ORLEANS, 0.4773, 0.07303)])
def test_weighted_kappa_is_the_published_one(table, kappa, error):
    estimate = pairs_of(table).weighted_kappa(0.95)
    assert estimate.value == pytest.approx(kappa, abs=5e-5)
    assert (estimate.high - estimate.low) / (2 * Z) == pytest.approx(error, abs=5e-6)


@pytest.mark.parametrize("seed", range(5))
def test_every_measure_follows_its_definition(seed):
    random = np.random.default_rng(seed)
    comparator = random.integers(0, 6, 30)
    test = (comparator + random.integers(-3, 3, 30)).clip(0, 5)
    weights = np.ones(30)
    pairs = GradedPairs(6, test, comparator, np.ones(30, np.int64))
    for steps in (0, 1):
        agreeing = sum(abs(ours - theirs) <= steps for ours, theirs in zip(test, comparator, strict=True))
        assert pairs.agreement(steps, 0.95, "wilson").value == agreeing / 30
    kappa = pairs.weighted_kappa(0.95)
    assert kappa.value == pytest.approx(kappa_by_definition(test, comparator, weights))
    # The delta method, with each specimen's slope found numerically.
    nudged = [kappa_by_definition(test, comparator, weights + 1e-6 * unit) for unit in np.eye(30)]
    error = math.hypot(*((value - kappa.value) / 1e-6 for value in nudged))
    assert kappa.value - kappa.low == pytest.approx(Z * error, rel=1e-4)


def test_repeating_every_specimen_in_its_cluster_adds_no_certainty():
    single = pairs_of(WINNIPEG)
    test, comparator = (np.repeat(grades, single.counts) for grades in (single.test, single.comparator))
    tripled = GradedPairs(4, np.tile(test, 3), np.tile(comparator, 3), np.ones(447, np.int64), np.tile(range(149), 3))
    assert tripled.weighted_kappa(0.95).low == pytest.approx(single.weighted_kappa(0.95).low, abs=1e-3)
    assert tripled.agreement(1, 0.95, "wilson").low == pytest.approx(single.agreement(1, 0.95, "wilson").low, abs=1e-3)


def test_kappa_has_no_value_where_every_specimen_is_in_one_cell():
    assert pairs_of([[0, 0, 0], [0, 9, 0], [0, 0, 0]]).weighted_kappa(0.95).value is None


def test_perfect_agreement_claims_no_interval_of_zero_width():
    kappa = pairs_of([[3, 0, 0], [0, 9, 0], [0, 0, 4]]).weighted_kappa(0.95)
    assert (kappa.value, kappa.low, kappa.high) == (1, None, None)
