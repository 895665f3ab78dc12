"""Comparisons, strategies, subgroups and validation with weights, against repeated rows and the definitions."""

import json
import math

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy import stats

from rocviewer.cli.analyze import run
from rocviewer.core import Estimate, compare
from rocviewer.core.calls import Calls
from rocviewer.core.case_set import CaseSet
from rocviewer.core.cases import Cases
from rocviewer.core.medians import middle, quantiles, resampled_middles
from rocviewer.core.paired_rates import paired
from rocviewer.core.rate_tests import weighted_rates_p
from rocviewer.core.recovered import recovered_difference, recovered_z
from tests.support import csv_rows, pdf_pages, table_text

Z = stats.norm.ppf(0.975)
TESTS = "--truth", "truth", "--score", "a", "--score", "b", "--threshold", "a>=6", "--threshold", "b>=6"
VERIFIED_BY = "--verified-by", "a >= 6 or b >= 6"


def calls(is_positive):
    nobody = CaseSet.empty(len(is_positive))
    return Calls(len(is_positive), CaseSet.of(is_positive), nobody, CaseSet.of(~is_positive), nobody)


def made(size=160, seed=0):
    random = np.random.default_rng(seed)
    truth = random.random(size) < 0.4
    columns = {name: (random.normal(5, 1, size) + gap * truth).round(1) for name, gap in (("a", 1.8), ("b", 1.1))}
    columns |= {"site": random.choice(["north", "south"], size), "unit": np.arange(size) // 2}
    return truth, columns, random.integers(1, 6, size)


@pytest.fixture
def analyzed(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)

    def analyzed(table, *words, second=None):
        (tmp_path / "data.csv").write_text(table)
        if second:
            (tmp_path / "second.csv").write_text(second)
            words = *words, "--validate", "second.csv"
        assert run(["data.csv", *TESTS, *words, "--json", "out.json"]) == 0
        return json.loads((tmp_path / "out.json").read_text())

    return analyzed


def report(tmp_path):
    return " ".join(pdf_pages((tmp_path / "out.pdf").read_bytes()))


def weighted_table(scale=1, seed=0):
    truth, columns, weights = made(seed=seed)
    return table_text(truth.astype(int), **columns, w=weights * scale)


def repeated_table(seed=0):
    truth, columns, weights = made(seed=seed)
    repeated = {name: np.repeat(values, weights) for name, values in columns.items() if name != "unit"}
    return table_text(np.repeat(truth, weights).astype(int), **repeated)


def programme(negatives_verified, seed=0):
    """Everyone whom either test calls positive is verified, and this share of the others."""
    truth, columns, _ = made(400, seed)
    is_verified = (columns["a"] >= 6) | (columns["b"] >= 6) | (np.arange(400) % 10 < 10 * negatives_verified)
    return table_text(np.where(is_verified, truth.astype(int).astype(str), ""), a=columns["a"], b=columns["b"])


def leaves(record, path=""):
    if isinstance(record, dict | list):
        parts = record.items() if isinstance(record, dict) else enumerate(record)
        return {key: leaf for name, part in parts for key, leaf in leaves(part, f"{path}/{name}").items()}
    return {path: record}


def figures(result):
    figures = {key: result[key] for key in ("comparisons", "strategies", "groups", "group_comparisons")}
    validation = result["validation"]
    figures |= {"there": validation["comparisons"], "shift": [test["shift"] for test in validation["classifiers"]]}
    figures["adjusted"] = [test["adjusted_auc"] for test in result["classifiers"]]
    return {path: leaf for path, leaf in leaves(figures).items() if "/weighted" not in path}


EVERYTHING = "--reflex", "a", "b", "--group", "site"


def test_whole_weights_give_the_estimates_of_repeated_rows(analyzed):
    weighted = figures(analyzed(weighted_table(), "--weight", "w", *EVERYTHING, second=weighted_table(seed=1)))
    repeated = figures(analyzed(repeated_table(), *EVERYTHING, second=repeated_table(seed=1)))
    expected = {path: leaf for path, leaf in repeated.items() if path.endswith(("/value", "/before", "/after"))}
    assert len(expected) > 100
    assert {path: weighted[path] for path in expected} == pytest.approx(expected)


@pytest.mark.parametrize("design", [(), ("--cluster", "unit")])
def test_the_scale_of_the_weights_changes_nothing(analyzed, design):
    first, second = (
        figures(analyzed(weighted_table(scale), "--weight", "w", *design, *EVERYTHING, second=weighted_table(other, 1)))
        for scale, other in ((1, 1), (1 / 64, 4096))
    )
    assert second == pytest.approx(first, abs=1e-7)


def test_a_weighted_report_gives_estimates_and_says_what_was_only_seen(analyzed, tmp_path):
    words = "--weight", "w", "--either", "a", "b", "--group", "site", "--include", "all", "--pdf", "out.pdf"
    analyzed(weighted_table(), *words, second=weighted_table(seed=1))
    truth, columns, weights = made()
    missed = truth & (columns["a"] < 6)
    rescued, everyone = (
        1000 * weights[cases].sum() / weights.sum() for cases in (missed & (columns["b"] >= 6), missed)
    )
    text = report(tmp_path)
    assert f"for every 1,000 screened, b rescues {rescued:.1f} of the {everyone:.1f} that a misses" in text
    assert "The counts are the cases seen, while the rates allow for their weights." in text
    assert "A/B" in text
    assert "p for sensitivity" in text
    assert "weighted median of a" in text
    assert not [name for name in ("Fisher", "McNemar", "Tango") if name in text]


def test_without_weights_the_ratios_are_only_for_programs(analyzed, tmp_path):
    truth, columns, _ = made()
    result = analyzed(weighted_table(), "--pdf", "out.pdf", "--csv", "out.csv")
    by_a = columns["a"] >= 6
    by_b = columns["b"] >= 6
    for key, among, hit_a, hit_b in (
        ("sensitivity_ratio", truth, by_a, by_b),
        ("specificity_ratio", ~truth, ~by_a, ~by_b),
        ("false_positive_ratio", ~truth, by_a, by_b),
    ):
        a, b, c = ((among & cell).sum() for cell in (hit_a & hit_b, hit_a & ~hit_b, ~hit_a & hit_b))
        ratio = (a + b) / (a + c)
        factor = math.exp(Z * math.sqrt((b + c) / ((a + b) * (a + c))))
        expected = {"value": ratio, "low": ratio / factor, "high": ratio * factor}
        assert result["comparisons"][0][key] == pytest.approx(expected)
        assert f"comparisons.{key}" in [row["measure"] for row in csv_rows(tmp_path / "out.csv")]
    assert "A/B" not in report(tmp_path)


def test_with_no_negatives_verified_only_the_ratios_of_positives_are_known(analyzed, tmp_path):
    complete = analyzed(programme(1))["comparisons"][0]
    result = analyzed(programme(0), *VERIFIED_BY, "--non-inferior", "5%", "--pdf", "out.pdf")["comparisons"][0]
    for key in ("sensitivity_ratio", "false_positive_ratio"):
        assert result[key] == pytest.approx(complete[key])
    known = {path.split("/")[1] for path, leaf in leaves(result).items() if leaf is not None}
    assert known == {"a", "b", "cases", "reason", "sensitivity_ratio", "false_positive_ratio"}
    assert "non-inferior to another within 5 points cannot be known" in report(tmp_path)


def test_a_ratio_is_unknown_once_an_unverified_case_is_called_positive():
    truth = np.array([True, True, False, False, False])
    unverified = np.array([False, False, False, False, True])
    cases = Cases(truth, ~truth & ~unverified, weights=1.0 * ~unverified, unverified=unverified)
    other = calls(np.array([True, False, True, False, False]))
    assert paired(cases, calls(~unverified), other, "wrong", 0.95).ratios.sensitivity.value == 2
    assert paired(cases, calls(np.ones(5, bool)), other, "wrong", 0.95).ratios.sensitivity.value is None


def test_with_no_negatives_verified_a_strategy_keeps_its_ppv_and_share_retested(analyzed, tmp_path):
    truth, columns, _ = made(400)
    words = *VERIFIED_BY, "--reflex", "a", "b", "--either", "a", "b", "--pdf", "out.pdf"
    reflex, _ = analyzed(programme(0), *words)["strategies"]
    by_a = columns["a"] >= 6
    by_b = columns["b"] >= 6
    assert reflex["metrics"]["ppv"]["value"] == pytest.approx(truth[by_a & by_b].mean())
    assert reflex["metrics"]["sensitivity"]["value"] is None
    assert reflex["share_retested"] == pytest.approx(by_a.mean())
    assert f"beyond the {1000 * (truth & by_a).mean():.1f} that a finds" in report(tmp_path)


@pytest.mark.parametrize(("first", "second"), [(0.3, 0), (0, 0.3)])
def test_one_cohort_may_have_no_negatives_verified(analyzed, tmp_path, first, second):
    result = analyzed(programme(first), *VERIFIED_BY, "--pdf", "out.pdf", second=programme(second, 1))
    for cohort, share in ((result, first), (result["validation"], second)):
        sensitivity = cohort["classifiers"][0]["thresholds"][0]["metrics"]["sensitivity"]
        assert (sensitivity["value"] is not None) == bool(share)
        assert (cohort["comparisons"][0]["difference"]["value"] is not None) == bool(share)
    assert result["validation"]["classifiers"][0]["shift"] is None
    assert "moved between the cohorts cannot be known" in report(tmp_path)


def test_each_group_chooses_its_threshold_as_in_repeated_rows(analyzed):
    def chosen(table, *words):
        groups = analyzed(table, *words, "--group", "site", "--per-group")["classifiers"][0]["per_group"]
        return [group["value"] for group in groups["groups"]], groups["metrics"]["sensitivity"]["value"]

    values, sensitivity = chosen(weighted_table(), "--weight", "w")
    expected_values, expected_sensitivity = chosen(repeated_table())
    assert values == expected_values
    assert sensitivity == pytest.approx(expected_sensitivity)


def test_in_a_large_study_a_difference_has_the_linearised_interval():
    truth, columns, weights = made(40_000)
    by_a = columns["a"] >= 6
    by_b = columns["b"] >= 6
    result = paired(Cases(truth, ~truth, weights=1.0 * weights), calls(by_a), calls(by_b), "wrong", 0.95)
    gaps = by_a[truth] * 1.0 - by_b[truth]
    gap = np.average(gaps, weights=weights[truth])
    margin = Z * np.linalg.norm(weights[truth] * (gaps - gap)) / weights[truth].sum()
    estimate = result.sensitivity.difference
    assert (gap - estimate.low, estimate.high - gap) == pytest.approx((margin, margin), rel=0.02)


def test_copies_within_a_cluster_do_not_narrow_a_difference_or_a_ratio():
    truth, columns, weights = made(2000)

    def widths(copies):
        rows = np.repeat(np.arange(2000), copies)
        cases = Cases(truth[rows], ~truth[rows], None, rows, 1.0 * weights[rows])
        rates = paired(cases, calls(columns["a"][rows] >= 6), calls(columns["b"][rows] >= 6), "wrong", 0.95)
        areas = cases.paired_areas([(columns[name][rows], "higher") for name in "ab"])
        area = compare.paired_difference(areas, 0, 1, 0.95).estimate
        return [
            estimate.high - estimate.low for estimate in (rates.sensitivity.difference, rates.ratios.sensitivity, area)
        ]

    assert widths(4) == pytest.approx(widths(1), rel=0.03)


def test_differences_allow_for_a_heavy_positive_that_was_not_drawn():
    truth, columns, _ = made(400)
    by_a = columns["a"] >= 6
    by_b = columns["b"] >= 6

    def widths(heavy):
        cases = Cases(truth, ~truth, weights=np.where(~truth & ~by_a, heavy, 1.0))
        rate = paired(cases, calls(by_a), calls(by_b), "wrong", 0.95).sensitivity.difference
        area = compare.paired_difference(cases.paired_areas([(columns[name], "higher") for name in "ab"]), 0, 1, 0.95)
        return np.array([estimate.high - estimate.low for estimate in (rate, area.estimate)])

    assert (widths(60.0) > 1.5 * widths(1.0)).all()


@pytest.mark.parametrize("z", [-3.3, 0.4, 1.96, 12.0])
def test_normal_limits_give_back_the_z_test(z):
    def at(confidence):
        quantile = stats.norm.isf((1 - confidence) / 2)
        first = Estimate(5 * z, 5 * z - 3 * quantile, 5 * z + 3 * quantile)
        return recovered_difference(first, Estimate(0, -4 * quantile, 4 * quantile))

    assert recovered_z(at) == pytest.approx(z, rel=1e-4)


@pytest.mark.parametrize("design", ["apart", "shared negatives", "clusters"])
def test_equal_weights_give_the_unweighted_test_of_two_groups(design):
    truth, columns, _ = made(20_000)
    is_north = columns["site"] == "north"
    shares = design == "shared negatives"
    groups = [members | (~truth & shares) for members in (is_north, ~is_north)]
    clusters = columns["unit"] if design == "clusters" else None

    def width(weights):
        cases = Cases(truth, ~truth, None, clusters, weights)
        curves = tuple(cases.subset(members).curve(columns["b"], "higher") for members in groups)
        estimate = compare.group_difference(curves, tuple(curve.auc for curve in curves), shares, 0.95).estimate
        return estimate.high - estimate.low

    assert width(np.full(len(truth), 7.0)) == pytest.approx(width(None), rel=0.03)


def test_with_equal_weights_the_test_of_two_rates_is_near_fishers():
    def counts(detected, missed):
        truth = np.ones(detected + missed, bool)
        cases = Cases(truth, ~truth, weights=np.full(len(truth), 3.0))
        return cases.curve(np.repeat([1.0, 0.0], [detected, missed]), "higher").at(1)

    p = weighted_rates_p(counts(160, 40), counts(140, 60), (1, 0, 0, 0), (1, 0, 0, 1))
    assert p == pytest.approx(stats.fisher_exact([[160, 40], [140, 60]]).pvalue, rel=0.25)


@given(
    st.lists(st.tuples(st.integers(0, 9), st.integers(1, 5)), min_size=1, max_size=12),
    st.sampled_from([0.1, 1.0, 1 / 3]),
    st.sampled_from(["higher", "lower"]),
)
def test_weighted_quantiles_are_those_of_repeated_rows(rows, scale, direction):
    scores, weights = np.array(rows).T
    truth = np.ones(len(rows), bool)
    curve = Cases(truth, ~truth, weights=weights * scale).curve(1.0 * scores, direction)
    repeated = np.repeat(scores, weights)
    shares = np.array([0.125, 0.25, 0.5, 0.75])
    assert middle(curve, "positive").mean() == np.median(repeated)
    assert (
        quantiles(curve, "positive", shares).tolist() == np.quantile(repeated, shares, method="inverted_cdf").tolist()
    )


def test_resampled_weighted_medians_have_the_spread_of_theory():
    random = np.random.default_rng(1)
    truth = np.arange(60_000) % 2 == 0
    weights = random.choice([1.0, 9.0], len(truth))
    curve = Cases(truth, ~truth, weights=weights).curve(random.random(len(truth)), "higher")
    medians = resampled_middles(curve, "positive", random, bool).mean(axis=0)
    assert medians.std() == pytest.approx(0.5 * np.linalg.norm(weights[truth]) / weights[truth].sum(), rel=0.2)
