import math
import subprocess
import sys
from dataclasses import asdict
from fractions import Fraction
from statistics import variance
from unittest.mock import patch

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import rocviewer.core
from rocviewer.core import roc_curve
from tests.support import RATED_SCORES, RATED_TRUTH, any_scores, cases, count, mean, pairwise_auc, tied_scores, wins


def test_rating_table_matches_proc():
    curve = roc_curve(RATED_TRUTH, RATED_SCORES)
    auc = curve.auc_at(0.95, "delong")
    narrower = curve.auc_at(0.9, interval="delong")
    assert (auc.low, auc.value, auc.high) == pytest.approx((0.8329523276582, 0.8931710615281, 0.9533897953979))
    assert auc.se == pytest.approx(0.0307244083794)
    assert (narrower.low, narrower.high) == pytest.approx((0.842633906969, 0.943708216087))
    assert 0 < auc.p < 1e-30


@given(cases())
def test_auc_is_the_pairwise_count(data):
    expected = pairwise_auc(*data)
    assert roc_curve(*data).auc.value == float(expected)
    assert roc_curve(*data, direction="lower").auc.value == float(1 - expected)


@given(cases())
def test_standard_error_follows_delongs_definition(data):
    table = wins(*data)
    auc = roc_curve(*data).auc_at(0.95, "delong")
    placements = [list(map(mean, table)), list(map(mean, zip(*table, strict=True)))]
    expected = (
        sum(variance(class_placements) / len(class_placements) for class_placements in placements)
        if min(map(len, placements)) > 1
        else 0
    )
    assert auc.se == (pytest.approx(math.sqrt(expected)) if expected else None)
    assert auc.method == ("delong" if expected else "score")


@given(cases(), st.sampled_from(["higher", "lower"]), st.integers(1, 5))
def test_the_way_of_long_curves_follows_the_definitions(data, direction, block):
    truth, scores = data
    table = wins(truth, scores if direction == "higher" else [-score for score in scores])
    placements = [list(map(mean, table)), list(map(mean, zip(*table, strict=True)))]
    with patch("rocviewer.core.auc._BLOCK", block):
        auc = roc_curve(truth, scores, direction=direction).auc
    assert auc.value == float(mean(placements[0]))
    has_spread = min(map(len, placements)) > 1
    expected = sum(variance(side) / len(side) for side in placements) if has_spread else 0
    assert auc.se == (pytest.approx(math.sqrt(expected)) if expected else None)


def test_long_curves_agree_with_ranks():
    random = np.random.default_rng(1)
    truth = random.random(90_000) < 0.3
    scores = random.normal(truth)
    positives = np.sort(scores[truth])
    negatives = np.sort(scores[~truth])
    above = np.searchsorted(negatives, positives) / len(negatives)
    below = np.searchsorted(positives, negatives) / len(positives)
    auc = roc_curve(truth, scores).auc
    assert auc.value == pytest.approx(above.mean())
    assert auc.se**2 == pytest.approx(above.var(ddof=1) / len(above) + below.var(ddof=1) / len(below))


@pytest.mark.parametrize("scores", [[1, 2, 3, 4, 5, 6], [6, 5, 4, 3, 2, 1], [1] * 6])
def test_score_interval_solves_its_equation(scores):
    auc = roc_curve([0, 0, 0, 0, 1, 1], scores).auc
    assert auc.high - auc.low > 0.3
    for t in (auc.low, auc.high):
        spread = t * (1 - t) * (1 + 2 * (1 - t) / (2 - t) + 2 * t / (1 + t)) / 8
        assert (auc.value - t) ** 2 == pytest.approx(1.959963984540054**2 * spread, abs=1e-12)


@given(cases(), any_scores, st.sampled_from([">=", ">", "<=", "<"]))
def test_counts_are_a_brute_force_count(data, value, rule):
    curve = roc_curve(*data, direction="higher" if ">" in rule else "lower")
    for threshold in (value, *data[1][:3]):
        assert asdict(curve.at(threshold, rule)) == count(*data, rule, threshold)


@given(cases(tied_scores), st.randoms(use_true_random=False))
def test_row_order_and_monotone_transforms_change_nothing(data, random):
    rows = list(zip(*data, strict=True))
    random.shuffle(rows)
    truth, scores = zip(*rows, strict=True)
    original = roc_curve(*data)
    for changed in (roc_curve(truth, np.exp(scores)), roc_curve(truth, -(np.array(scores) ** 3), direction="lower")):
        assert (changed.tp.tolist(), changed.fp.tolist()) == (original.tp.tolist(), original.fp.tolist())
        assert changed.auc == original.auc


def test_counts_stand_for_repeated_rows():
    counts = [33, 6, 6, 11, 2, 3, 2, 2, 11, 33, 0]
    curve = roc_curve([0] * 5 + [1] * 6, [1, 2, 3, 4, 5] * 2 + [9], counts=counts)
    assert curve.scores.tolist() == [5, 4, 3, 2, 1]
    assert curve.auc.value == float(pairwise_auc(RATED_TRUTH, RATED_SCORES))


def test_scores_that_differ_at_all_are_different():
    assert roc_curve([0, 1, 0, 1], [1e-300, 2e-300, -math.inf, math.inf]).auc.value == Fraction(1)


@pytest.mark.parametrize(
    ("truth", "scores", "words"),
    [
        ([1, 1], [1, 2], "no negative"),
        ([0, 0], [1, 2], "no positive"),
        ([1, 2], [1, 2], "0 and 1"),
        (["a", "b"], [1, 2], "0 and 1"),
        ([0, 1], [1, math.nan], "missing"),
        ([0, 1], [1], "equally long"),
        ([], [], "no cases"),
    ],
)
def test_bad_arrays_are_refused(truth, scores, words):
    with pytest.raises(ValueError, match=words):
        roc_curve(truth, scores)


def test_a_rule_against_the_direction_is_refused():
    with pytest.raises(ValueError, match="contradicts"):
        roc_curve([0, 1], [1, 2]).at(1, "<")


def test_public_names():
    assert rocviewer.core.__all__ == ["Auc", "Confusion", "Estimate", "RocCurve", "measure", "roc_curve"]


def test_core_needs_neither_qt_nor_pandas():
    code = "import sys, rocviewer.core; print(sorted({'PySide6', 'pandas', 'scipy'} & set(sys.modules)))"
    assert subprocess.check_output([sys.executable, "-c", code], text=True).strip() == "[]"
