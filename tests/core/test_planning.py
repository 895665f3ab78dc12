"""Planned sizes and promised thresholds, against binomial sums in whole numbers."""

from fractions import Fraction
from math import comb
from statistics import NormalDist

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from rocviewer.core import planning, roc_curve
from rocviewer.core.criteria import Criterion
from rocviewer.core.curve import counts_at
from tests.support import cases, count, tied_scores

TAIL = Fraction(1, 40)


def at_least(hits, total, rate):
    return sum(comb(total, k) * rate**k * (1 - rate) ** (total - k) for k in range(hits, total + 1))


def power(total, rate, above):
    hits = next((k for k in range(total + 1) if at_least(k, total, above) <= TAIL), total + 1)
    return at_least(hits, total, rate)


@pytest.mark.parametrize(("rate", "above"), [("0.95", "0.75"), ("0.8", "0.5"), ("0.99", "0.85")])
def test_the_planned_size_is_the_first_from_which_the_power_holds(rate, above):
    size = planning.to_exceed(float(rate), float(above), 0.8, 0.95)
    holds = [power(total, Fraction(rate), Fraction(above)) >= Fraction(4, 5) for total in range(size - 1, size + 25)]
    assert holds == [False] + [True] * 25


def test_two_rates_need_the_square_root_of_the_power_each():
    holds = [power(total, Fraction("0.9"), Fraction("0.8")) ** 2 >= Fraction(4, 5) for total in range(142, 165)]
    assert holds == [False] + [True] * 22
    assert planning.to_exceed(0.9, 0.8, 0.8**0.5, 0.95) == 143


@pytest.mark.parametrize(("rate", "within"), [(0.9, 0.05), (0.99, 0.02), (0.2, 0.1), (0.6, 0.1)])
def test_a_margin_needs_the_fewest_cases_whose_score_test_rejects_both_its_ends(rate, within):
    def rejects(total):
        ends = [end for end in (rate - within, rate + within) if 0 < end < 1]
        return all(within / (end * (1 - end) / total) ** 0.5 >= 1.959964 for end in ends)

    size = next(filter(rejects, range(1, 9999)))
    assert planning.for_margin(rate, within, 0.95) == size
    assert (planning.wilson_margin(np.array([size - 1, size]), rate, 0.95) <= within).tolist() == [False, True]


@pytest.mark.parametrize(("positives", "negatives", "auc"), [(15, 30, 0.75), (40, 6, 0.85), (160, 200, 0.58)])
def test_an_auc_s_power_is_how_often_whole_studies_show_it(positives, negatives, auc):
    random = np.random.default_rng(7)
    truth = np.arange(positives + negatives) < positives
    shift = 2**0.5 * NormalDist().inv_cdf(auc)
    shown = [roc_curve(truth, random.normal(shift * truth)).auc.low > 0.5 for _ in range(3000)]
    assert planning.power_for_auc(positives, negatives, auc, 0.95) == pytest.approx(np.mean(shown), abs=0.025)


def test_an_auc_needs_the_fewest_cases_that_reach_the_power():
    positives, negatives = planning.sizes_for_auc(0.75, 2, 0.8, 0.95)
    assert negatives == 2 * positives
    assert planning.power_for_auc(positives - 1, negatives - 2, 0.75, 0.95) < 0.8
    assert planning.power_for_auc(positives, negatives, 0.75, 0.95) >= 0.8
    assert planning.sizes_for_auc(0.75, 0.5, 0.8, 0.95) == (negatives, positives)


def test_the_fewest_cases_for_a_promise():
    assert planning.fewest_cases(0.9, 0.95) == next(n for n in range(99) if Fraction(9, 10) ** n <= TAIL) == 36


@given(cases(tied_scores, most=30), st.sampled_from(["sure-sens", "sure-spec"]))
def test_a_promised_threshold_is_the_best_of_those_that_back_the_promise(data, key):
    guarded, other = ("tp", "tn") if key == "sure-sens" else ("tn", "tp")
    total = data[0].count(int(key == "sure-sens"))
    tables = [count(*data, ">=", value) for value in (*data[1], 99)]
    backed = [table for table in tables if at_least(table[guarded], total, Fraction(1, 2)) <= TAIL]
    best = max(
        backed or (table for table in tables if table[guarded] == total),
        key=lambda table: (table[other], table[guarded]),
    )
    curve = roc_curve(*data)
    assert vars(counts_at(curve, Criterion(key, 0.5).choose(curve).point)) == best
