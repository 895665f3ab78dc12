"""Weighted curves, rates and follow-up, against repeated rows and the definitions."""

from fractions import Fraction

import numpy as np
import pytest
from hypothesis import assume, given
from hypothesis import strategies as st
from scipy import stats

from rocviewer.core import measure, roc_curve
from rocviewer.core.calls import Calls
from rocviewer.core.case_set import CaseSet
from rocviewer.core.cases import Cases
from rocviewer.core.criteria import Criterion
from rocviewer.core.follow_up import Followed
from rocviewer.core.prevalence import predictive_values
from tests.support import cases, pairwise_auc, tied_scores

CRITERIA = [
    Criterion("youden"),
    Criterion("closest"),
    Criterion("accuracy"),
    Criterion("cost", 3),
    Criterion("sens", 0.75),
    Criterion("spec", 0.8),
]
scales = st.sampled_from([1e-9, 0.001, 1 / 3, 7.7, 1e9])


@st.composite
def weighted_cases(draw):
    truth, scores = draw(cases(tied_scores, 10))
    weights = draw(st.lists(st.integers(1, 6), min_size=len(truth), max_size=len(truth)))
    return np.array(truth), np.array(scores), np.array(weights)


def parts(estimate):
    return estimate.value, estimate.low, estimate.high


@given(weighted_cases(), tied_scores)
def test_whole_weights_give_the_estimates_of_repeated_rows(study, cut):
    truth, scores, weights = study
    repeated_truth = np.repeat(truth, weights)
    repeated_scores = np.repeat(scores, weights)
    curve = roc_curve(truth, scores, weights=weights)
    assert curve.auc.value == pytest.approx(float(pairwise_auc(repeated_truth.tolist(), repeated_scores.tolist())))
    expected = measure(roc_curve(repeated_truth, repeated_scores).at(cut))
    for key, estimate in measure(curve.at(cut)).items():
        assert estimate.value == pytest.approx(expected[key].value), key


@given(weighted_cases(), scales, st.sampled_from(CRITERIA))
def test_criteria_choose_as_in_repeated_rows_at_any_scale(study, scale, criterion):
    truth, scores, weights = study
    expected = criterion.choose(roc_curve(np.repeat(truth, weights), np.repeat(scores, weights)))
    choice = criterion.choose(roc_curve(truth, scores, weights=weights * scale))
    assert choice.point == expected.point
    assert choice.tied.tolist() == expected.tied.tolist()


@given(weighted_cases(), tied_scores, scales, st.booleans())
def test_the_scale_of_weights_changes_nothing(study, cut, scale, is_clustered):
    truth, scores, weights = study
    clusters = np.arange(len(truth)) // 2 if is_clustered else None
    first, second = (
        Cases(truth == 1, truth == 0, None, clusters, weights * factor).curve(scores, "higher")
        for factor in (1.0, scale)
    )
    assert parts(second.auc) == pytest.approx(parts(first.auc), abs=1e-7)
    expected = measure(first.at(cut)) | predictive_values(first.at(cut), 0.1, 0.95)
    for key, estimate in (measure(second.at(cut)) | predictive_values(second.at(cut), 0.1, 0.95)).items():
        assert parts(estimate) == pytest.approx(parts(expected[key]), abs=1e-7), key


@given(weighted_cases(), tied_scores)
def test_weighted_counts_are_weighted_rows(study, cut):
    truth, scores, counts = study
    weights = 1.0 + np.arange(len(truth)) % 3
    counted = roc_curve(truth, scores, counts=counts, weights=weights)
    rows = roc_curve(np.repeat(truth, counts), np.repeat(scores, counts), weights=np.repeat(weights, counts))
    assert parts(counted.auc) == pytest.approx(parts(rows.auc))
    assert counted.at(cut) == rows.at(cut)


@given(cases(tied_scores), tied_scores)
def test_equal_weights_give_clopper_and_pearsons_interval(study, cut):
    truth, scores = study
    counts = roc_curve(truth, scores, weights=[2.5] * len(truth)).at(cut)
    exact = stats.binomtest(counts.seen.tp, counts.seen.positives).proportion_ci()
    assert parts(measure(counts)["sensitivity"])[1:] == pytest.approx(tuple(exact), abs=1e-8)


@given(weighted_cases())
def test_the_standard_error_is_the_linearised_one(study):
    truth, scores, weights = study
    ill = truth == 1
    wins = np.sign(scores[ill, None] - scores[~ill]) / 2 + 0.5
    ill_shares = weights[ill] / weights[ill].sum()
    well_shares = weights[~ill] / weights[~ill].sum()
    area = ill_shares @ wins @ well_shares
    errors = ill_shares * (wins @ well_shares - area), well_shares * (ill_shares @ wins - area)
    assume(min(map(len, errors)) > 1)
    variance = sum(len(side) / (len(side) - 1) * side @ side for side in errors)
    assume(variance > 1e-12)
    assert roc_curve(truth, scores, weights=weights).auc.se == pytest.approx(variance**0.5)
    areas = Cases(ill, ~ill, weights=weights * 1.0).paired_areas([(scores, "higher")])
    assert areas.covariance.item() == pytest.approx(variance)


@given(weighted_cases(), tied_scores, st.booleans())
def test_a_tally_of_calls_is_the_curves_matrix(study, cut, is_clustered):
    truth, scores, weights = study
    clusters = np.arange(len(truth)) // 2 if is_clustered else None
    everyone = Cases(truth == 1, truth == 0, None, clusters, weights * 1.0)
    nobody = CaseSet.empty(len(truth))
    calls = Calls(len(truth), CaseSet.of(scores >= cut), nobody, CaseSet.of(scores < cut), nobody)
    expected = measure(everyone.curve(scores, "higher").at(cut))
    for key, estimate in measure(everyone.tally(calls).decided).items():
        assert parts(estimate) == pytest.approx(parts(expected[key])), key


def test_a_heavy_case_that_was_not_drawn_widens_the_interval():
    # All 50 verified cases with the condition were found, but each verified negative stands for 100 people.
    truth = [1] * 50 + [0] * 70
    scores = [1] * 100 + [0] * 20
    curve = roc_curve(truth, scores, weights=[1] * 100 + [100] * 20)
    assert measure(curve.at(1))["sensitivity"].low < 0.2
    assert curve.auc.low < 0.6


def test_nothing_that_rests_on_the_unverified_is_given():
    positive = np.array([True, False, False, False])
    negative = np.array([False, True, True, False])
    everyone = Cases(positive, negative, weights=np.array([1.0, 1, 1, 0]), unverified=~(positive | negative))
    nobody = CaseSet.empty(4)
    is_called = np.array([True, True, False, False])
    metrics = measure(everyone.tally(Calls(4, CaseSet.of(is_called), nobody, CaseSet.of(~is_called), nobody)).decided)
    assert {key: estimate.value for key, estimate in metrics.items() if estimate.value is not None} == {"ppv": 0.5}


@pytest.mark.parametrize("weights", [[1, -1], [1, 0], [1, np.nan], [1, np.inf], [1]])
def test_unusable_weights_are_refused(weights):
    with pytest.raises(ValueError, match="above zero"):
        roc_curve([0, 1], [1, 2], weights=weights)


def aalen_johansen(times, kinds, horizon):
    """The chance of an event of kind 1 by then. Without any of kind 2, it is 1 less Kaplan and Meier's survival."""
    free = Fraction(1)
    incidence = Fraction(0)
    for time in sorted({time for time in times if time <= horizon}):
        at_risk = sum(other >= time for other in times)
        kinds_at_time = [kind for other, kind in zip(times, kinds, strict=True) if other == time]
        incidence += free * Fraction(kinds_at_time.count(1), at_risk)
        free *= 1 - Fraction(kinds_at_time.count(1) + kinds_at_time.count(2), at_risk)
    return float(incidence)


@pytest.mark.parametrize("kinds", [(0, 1), (0, 1, 2)], ids=["Kaplan-Meier", "Aalen-Johansen"])
@given(data=st.data())
def test_the_weighted_prevalence_in_time_is_the_cumulative_incidence(kinds, data):
    people = data.draw(st.lists(st.tuples(st.integers(0, 8), st.sampled_from(kinds), st.integers(1, 3)), min_size=1))
    times, ends, counts = np.array(people).T
    horizon = data.draw(st.integers(0, 2 * times.max())) / 2
    seen = Followed.of(times.astype(float), ends == 1, ends == 2, counts).at(horizon)
    stands_for = seen.weights * counts
    expected = aalen_johansen(np.repeat(times, counts).tolist(), np.repeat(ends, counts).tolist(), horizon)
    assert stands_for[seen.positive].sum() / counts.sum() == pytest.approx(expected)
    assert stands_for.sum() == pytest.approx(counts.sum())
