import math
from statistics import NormalDist

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy import optimize, stats

from rocviewer.core import Confusion, measure, roc_curve
from rocviewer.core.binormal import fit_binormal
from rocviewer.core.cases import Cases
from rocviewer.core.clustered_curve import clustered_curve
from rocviewer.core.compare import clustered_difference, paired_areas
from rocviewer.core.criteria import Criterion
from rocviewer.core.logistic import fit_logistic
from rocviewer.core.prevalence import predictive_values
from rocviewer.core.rate_tests import clustered_paired_rates, fisher, tango
from rocviewer.core.risks import benefit_at, calibration
from rocviewer.core.summaries import adjusted_auc, adjusted_interval, held_interval
from tests.support import wins

Z = NormalDist().inv_cdf(0.975)


def simulated(seed, cases=90):
    random = np.random.default_rng(seed)
    clusters = random.integers(0, cases // 3, cases)
    truth = random.random(cases) < 0.25 + 0.4 * (clusters % 2)
    return truth, (random.normal(size=cases)[clusters] + random.normal(truth)).round(1), clusters


def clustered(truth, scores, clusters, counts=None):
    return clustered_curve(truth, scores, "higher", counts, clusters, 1000)


@pytest.mark.parametrize("seed", range(4))
def test_the_rank_test_is_mann_and_whitneys(seed):
    truth, scores, _ = simulated(seed)
    expected = stats.mannwhitneyu(scores[truth], scores[~truth], use_continuity=False, method="asymptotic").pvalue
    assert roc_curve(truth, scores).auc.p == pytest.approx(expected)


def test_equal_scores_have_no_rank_test():
    assert roc_curve([0, 1, 1], [2, 2, 2]).auc.p is None


def test_the_cautious_interval_is_wider_only_with_few_cases():
    few, many = (roc_curve(*simulated(1, cases)[:2]) for cases in (24, 900))
    auc = few.auc
    odds = auc.value / (1 - auc.value) * math.exp(-Z * auc.se / (auc.value * (1 - auc.value)))
    assert auc.low <= odds / (1 + odds) + 1e-12 < few.auc_at(0.95, "delong").low
    assert auc.method == "widened"
    assert many.auc.low == pytest.approx(many.auc.value - Z * many.auc.se)
    assert many.auc.high == pytest.approx(many.auc.value + Z * many.auc.se)
    assert many.auc.method == "delong"


def test_an_unknown_interval_is_refused():
    with pytest.raises(ValueError, match="'cautious' or 'delong'"):
        roc_curve([0, 1], [1, 2]).auc_at(0.95, "DeLong")


@pytest.mark.parametrize("seed", range(4))
def test_obuchowskis_variance_by_its_definition(seed):
    truth, scores, clusters = simulated(seed)
    table = np.array(wins(truth.tolist(), scores.tolist()), float)
    ill = clusters[truth]
    well = clusters[~truth]
    a, b = (np.bincount(labels, table.mean(axis=axis) - table.mean(), 30) for labels, axis in ((ill, 1), (well, 0)))
    g = [len(set(labels)) / (len(set(labels)) - 1) for labels in (ill, well, clusters)]
    variance = g[0] * a @ a / len(ill) ** 2 + g[1] * b @ b / len(well) ** 2 + 2 * g[2] * a @ b / table.size
    assert clustered(truth, scores, clusters).auc.se ** 2 == pytest.approx(variance)
    assert paired_areas(truth, [scores], None, clusters).covariance.item() == pytest.approx(variance)


def test_a_case_listed_twice_in_its_cluster_is_worth_one():
    truth, scores, _ = simulated(2, 600)
    plain = roc_curve(truth, scores)
    twice = clustered(truth, scores, np.arange(600), np.full(600, 2))
    assert twice.auc.se == pytest.approx(plain.auc.se)
    figures = [measure(curve.at(0.5)) | predictive_values(curve.at(0.5), 0.1, 0.95) for curve in (plain, twice)]
    figures = [
        metrics | {"in sample": measure(curve.at(0.5))["ppv"]}
        for metrics, curve in zip(figures, (plain, twice), strict=True)
    ]
    for key, estimate in figures[0].items():
        assert (figures[1][key].low or 0, figures[1][key].high or 0) == pytest.approx(
            (estimate.low or 0, estimate.high or 0), rel=2e-3
        )
    limits = (held_interval(curve, Criterion("spec", 0.8), 0.95, 1, bool) for curve in (plain, twice))
    assert next(limits) == pytest.approx(next(limits), abs=0.02)


@pytest.mark.parametrize("key", ["lr_positive", "lr_negative", "odds_ratio", "kappa"])
def test_clustered_ratios_agree_with_the_jackknife(key):
    truth, scores, clusters = simulated(3, 2400)
    spell = float if key == "kappa" else math.log
    calls = scores >= 0.5
    cells = np.array(
        [
            np.bincount(clusters[in_cell], minlength=800)
            for in_cell in (truth & calls, ~truth & calls, ~truth & ~calls, truth & ~calls)
        ]
    ).T
    others = (Confusion(tp=tp, fp=fp, tn=tn, fn=fn) for tp, fp, tn, fn in (cells.sum(axis=0) - cells).tolist())
    se = np.std([spell(measure(counts)[key].value) for counts in others]) * 799**0.5
    estimate = measure(clustered(truth, scores, clusters).at(0.5))[key]
    assert spell(estimate.high) - spell(estimate.value) == pytest.approx(Z * se, rel=0.02)


def test_one_cluster_in_a_class_gives_no_standard_error():
    curve = clustered(np.array([1, 1, 0, 0], bool), np.array([3.0, 1, 2, 0]), np.array([0, 0, 1, 2]))
    assert curve.auc.se is None
    assert curve.auc.method == "score"
    assert measure(curve.at(2.5))["sensitivity"].low < 0.06


def test_groups_that_share_their_patients_covary():
    truth, scores, _ = simulated(1, 300)
    other = scores + np.random.default_rng(0).normal(0, 0.3, 300)
    patients = np.arange(300)
    covariance = paired_areas(truth, [scores, other], None).covariance
    difference = clustered_difference(*(clustered(truth, marker, patients) for marker in (scores, other)), 0.95)
    assert difference.estimate.value / difference.z == pytest.approx(([1, -1] @ covariance @ [1, -1]) ** 0.5, rel=0.1)


def test_sandwich_errors_ignore_repeats_of_a_case():
    truth, scores, _ = simulated(1, 400)
    once = fit_logistic(scores[None], Cases(truth, ~truth, clusters=np.arange(400)))
    twice = fit_logistic(
        np.tile(scores, 2)[None], Cases(np.tile(truth, 2), np.tile(~truth, 2), clusters=np.tile(np.arange(400), 2))
    )
    assert twice.errors == pytest.approx(once.errors)
    assert once.errors == pytest.approx(fit_logistic(scores[None], Cases(truth, ~truth)).errors, rel=0.15)


@given(*[st.integers(0, 40)] * 4)
def test_fishers_test_is_scipys(a, b, c, d):
    expected = stats.fisher_exact([[a, b], [c, d]]).pvalue if a + b and c + d else None
    assert fisher(a, a + b, c, c + d) == pytest.approx(expected)


@pytest.mark.parametrize("hits", [50_300, 53_000, 100_000])
def test_fishers_test_on_large_groups(hits):
    expected = stats.fisher_exact([[hits, 100_000 - hits], [50_000, 50_000]]).pvalue
    assert fisher(hits, 100_000, 50_000, 100_000) == pytest.approx(expected, rel=1e-6, abs=1e-300)


def test_tangos_published_limit_and_durkalskis_statistic():
    assert tango(0, 1, 44, 0.9).low == pytest.approx(-0.096, abs=5e-4)
    difference = clustered_paired_rates(
        np.array([2.0, 1, 0, 1]), np.array([0.0, 0, 1, 0]), np.array([2.0, 2, 4, 1]), 0.95
    )
    assert difference.p == pytest.approx(stats.chi2.sf((1 + 0.5 - 0.25 + 1) ** 2 / (1 + 0.25 + 0.0625 + 1), 1))


@pytest.mark.parametrize("cases", [200, 200_000])
def test_the_binormal_fit_finds_the_curve_that_made_the_scores(cases):
    truth = np.arange(cases) % 2 == 0
    fit = fit_binormal(roc_curve(truth, np.exp(np.random.default_rng(1).normal(2 * truth, 1 + truth))))
    assert (fit.a, fit.b) == pytest.approx((1, 0.5), abs=4 / cases**0.5)


@pytest.mark.parametrize("scores", [[1, 2, 3, 4, 5, 6], [0, 0, 1, 0, 1, 1], [1, 2, 3, 3, 4, 5]])
def test_degenerate_data_have_a_reason_and_no_smooth_curve(scores):
    assert isinstance(fit_binormal(roc_curve([0, 0, 0, 1, 1, 1], scores)), str)


def test_calibration_by_its_definitions():
    truth, scores, _ = simulated(1, 300)
    risks = (100 / (1 + np.exp(-scores))).round()
    calibrated = calibration(roc_curve(truth, risks), 100, 0.95, "wilson")
    logits = np.log(risks / (100 - risks))
    assert calibrated.brier == pytest.approx(np.mean((truth - risks / 100) ** 2))
    assert calibrated.intercept.value == pytest.approx(
        optimize.brentq(lambda a: sum(truth - 1 / (1 + np.exp(-a - logits))), -5, 5)
    )
    line = optimize.minimize(lambda b: np.logaddexp(0, (1 - 2 * truth) * (b[0] + b[1] * logits)).sum(), [0, 1]).x
    assert calibrated.slope.value == pytest.approx(line[1], abs=1e-4)
    assert benefit_at(roc_curve([1, 0], [7, 6]), 100, 0.5, 0.07) == 0.5


def test_a_calibration_slope_that_does_not_settle_has_no_value():
    assert calibration(roc_curve([0, 0, 1, 1], [0.1, 0.2, 0.6, 0.7]), 1, 0.95, "wilson").slope.value is None


def test_the_adjusted_auc_ranks_within_groups():
    truth, scores, clusters = simulated(1, 300)
    groups = [clusters % 2 == side for side in (0, 1)]
    expected = np.mean(
        [np.mean(row) for in_group in groups for row in wins(truth[in_group].tolist(), scores[in_group].tolist())]
    )
    curves = [roc_curve(truth[in_group], scores[in_group]) for in_group in groups]
    low, high = adjusted_interval(roc_curve(truth, scores), curves, 0.95, 1, bool)
    se = math.hypot(*(curve.positives * curve.auc.se for curve in curves)) / truth.sum()
    assert adjusted_auc(curves) == pytest.approx(float(expected))
    assert high - low == pytest.approx(2 * Z * se, rel=0.1)


def test_the_rank_test_counts_ties_among_very_many_distinct_scores():
    random = np.random.default_rng(1)
    truth = random.random(200_000) < 0.5
    scores = random.integers(0, 150_000, 200_000).clip(50_000)
    expected = stats.mannwhitneyu(scores[truth], scores[~truth], use_continuity=False, method="asymptotic").pvalue
    assert roc_curve(truth, scores).auc.p == pytest.approx(expected)
