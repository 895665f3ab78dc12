import math
from fractions import Fraction

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from rocviewer.core import Confusion, optimism, roc_curve
from rocviewer.core.bootstrap import confidence_band
from rocviewer.core.criteria import CRITERIA, Criterion
from rocviewer.core.curve import cut_at
from rocviewer.core.optimism import correct_optimism
from rocviewer.core.prevalence import per_crowd, predictive_values
from rocviewer.core.sweep import Sweep
from tests.support import cases, count, tied_scores

targets = st.sampled_from(["0.5", "0.6", "0.75", "0.9", "0.95", "1"])
criteria = st.one_of(
    st.tuples(st.sampled_from(["youden", "closest", "accuracy"]), st.none()),
    st.tuples(st.sampled_from(["sens", "spec"]), targets),
    st.tuples(st.just("cost"), st.sampled_from(["0.1", "1", "2.5", "4", "9"])),
)


def best_by_definition(truth, scores, key, amount, prevalence=None, lower=False):
    """Every best threshold, the most sensitive last."""
    values = sorted(set(scores), reverse=not lower)
    candidates = [("<" if lower else ">", values[0]), *(("<=" if lower else ">=", value) for value in values)]
    p = Fraction(prevalence or Fraction(sum(truth), len(truth)))
    amount = Fraction(amount or 0)

    def merit(candidate):
        c = count(truth, scores, *candidate)
        se = Fraction(c["tp"], c["tp"] + c["fn"])
        sp = Fraction(c["tn"], c["tn"] + c["fp"])
        return {
            "youden": se + sp,
            "closest": -((1 - se) ** 2) - (1 - sp) ** 2,
            "accuracy": c["tp"] + c["tn"],
            "sens": (se >= amount, sp, se),
            "spec": (sp >= amount, se, sp),
            "cost": -amount * p * (1 - se) - (1 - p) * (1 - sp),
        }[key]

    best = max(map(merit, candidates))
    return [candidate for candidate in candidates if merit(candidate) == best]


@settings(max_examples=500)
@given(
    cases(tied_scores | st.integers(0, 15).map(float)), criteria, st.sampled_from([None, "0.1", "0.2"]), st.booleans()
)
def test_every_criterion_matches_brute_force_in_fractions(data, criterion, prevalence, lower):
    curve = roc_curve(*data, direction="lower" if lower else "higher")
    choice = Criterion(criterion[0], criterion[1] and float(criterion[1])).choose(
        curve, prevalence and float(prevalence)
    )
    cuts = [cut_at(curve, int(point)) for point in (*choice.tied, choice.point)]
    assert [(cut.rule, cut.value) for cut in cuts] == best_by_definition(*data, *criterion, prevalence, lower)


def test_ties_are_exact_where_floats_cannot_tell():
    n = 200_000_000
    curve = roc_curve([1, 0] * 3, [3, 3, 2, 2, 1, 1], counts=[n, 0, n - 1, n, 1, n + 1])
    assert Criterion().choose(curve).point == 1
    assert not len(Criterion().choose(curve).tied)


@pytest.mark.parametrize(("key", "amount"), [("youden", None), ("sens", "0.8"), ("spec", "0.9")])
def test_optimism_matches_resampling_the_cases_themselves(key, amount):
    random = np.random.default_rng(3)
    ill = random.normal(1, size=10).round(1)
    well = random.normal(size=25).round(1)
    truth = [1] * 10 + [0] * 25

    def rates(scores, cut):
        c = count(truth, scores, *cut)
        return np.array([c["tp"] / 10, c["tn"] / 25])

    original = [*ill, *well]
    gains = []
    for _ in range(500):
        drawn = [*random.choice(ill, 10), *random.choice(well, 25)]
        cut = best_by_definition(truth, drawn, key, amount)[-1]
        gains.append(rates(drawn, cut) - rates(original, cut))
    inputs = (Sweep.of(roc_curve(truth, original)), Criterion(key, amount and float(amount)), None, 0.95)
    correction = correct_optimism(*inputs, 1, bool)
    assert (correction.sensitivity_gain, correction.specificity_gain) == pytest.approx(
        np.mean(gains, axis=0), abs=0.015
    )
    assert correction == correct_optimism(*inputs, 1, bool) != correct_optimism(*inputs, 2, bool)


def test_a_target_inside_a_long_run_of_positives_survives_merging():
    random = np.random.default_rng(4)
    curve = roc_curve([1] * 20_000 + [0] * 30, np.append(random.normal(3, size=20_000), random.normal(size=30)))
    correction = correct_optimism(Sweep.of(curve), Criterion("sens", 0.99), None, 0.95, 1, bool)
    assert correction.sensitivity_gain == pytest.approx(0, abs=0.001)


def test_the_band_is_binomial_where_only_sensitivity_varies():
    curve = roc_curve([1] * 400 + [0] * 50, [2] * 200 + [0] * 200 + [1] * 50)
    band = confidence_band(curve, 0.95, 1, bool)
    assert (band.low[100], band.high[100]) == pytest.approx((0.5 - 1.96 * 0.025, 0.5 + 1.96 * 0.025), abs=0.006)


def test_predictive_values_follow_mercaldo():
    se = 26 / 41
    sp = 58 / 72
    p = 0.1
    z = 1.959963984540054
    predictive = predictive_values(Confusion(tp=26, fn=15, tn=58, fp=14), p, 0.95)
    for key, odds, variance in (
        ("ppv", se * p / ((1 - sp) * (1 - p)), (1 - se) / (se * 41) + sp / ((1 - sp) * 72)),
        ("npv", sp * (1 - p) / ((1 - se) * p), se / ((1 - se) * 41) + (1 - sp) / (sp * 72)),
    ):
        expected = [1 / (1 + math.exp(-math.log(odds) - side * z * math.sqrt(variance))) for side in (-1, 0, 1)]
        assert [predictive[key].low, predictive[key].value, predictive[key].high] == pytest.approx(expected)


def test_a_zero_cell_still_gives_an_interval_round_the_estimate():
    ppv = predictive_values(Confusion(tp=10, fn=0, tn=20, fp=0), 0.05, 0.95)["ppv"]
    assert 0 < ppv.low < 0.5
    assert ppv.value == ppv.high == 1
    assert predictive_values(Confusion(tp=0, fn=10, tn=20, fp=0), 0.05, 0.95)["ppv"].value is None


@pytest.mark.parametrize(
    ("prevalence", "expected"),
    [(0.02, (18, 2, 245, 735)), (0.001, (9, 1, 2498, 7492)), (0.0001, (9, 1, 24998, 74992))],
)
def test_the_crowd_grows_for_a_rare_condition(prevalence, expected):
    crowd = per_crowd(Confusion(tp=90, fn=10, fp=25, tn=75), prevalence)
    assert (crowd.tp, crowd.fn, crowd.fp, crowd.tn) == expected


@pytest.mark.parametrize("kind", CRITERIA.values(), ids=CRITERIA)
def test_no_resample_chooses_a_point_that_was_set_aside(kind):
    random = np.random.default_rng(6)
    criterion = Criterion(kind.key, kind.usual_amount)
    truth = np.arange(4000) < 1500
    scores = random.normal(1.5 * truth).round(2)
    curve = roc_curve(truth, scores)
    kept = optimism._contenders(curve, np.arange(len(curve.tp)), criterion, criterion.stakes(curve, None))
    assert len(kept) < 0.7 * len(curve.tp)
    for _ in range(200):
        drawn = roc_curve(truth, np.append(random.choice(scores[truth], 1500), random.choice(scores[~truth], 2500)))
        assert drawn.scores[criterion.choose(drawn).point - 1] in curve.scores[kept[1:] - 1]
