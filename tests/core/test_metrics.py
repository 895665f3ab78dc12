import math

import pytest
from hypothesis import given
from hypothesis import strategies as st

from rocviewer.core import Confusion, Estimate, measure
from rocviewer.core.metrics import METRICS
from rocviewer.document.phrases import filled_formula


@pytest.mark.parametrize(
    ("hits", "total", "wilson", "exact"),
    [  # R: prop.test(correct = FALSE) and binom.test
        (44, 51, (0.742783077424, 0.931888982649), (0.737448456695, 0.942988186537)),
        (168, 169, (0.967248658834, 0.998954711233), (0.967474173169, 0.999850201706)),
        (0, 10, (0, 0.277532799863), (0, 0.308497107819)),
        (10, 10, (0.722467200137, 1), (0.691502892181, 1)),
    ],
)
def test_intervals_match_r(hits, total, wilson, exact):
    for method, expected in (("wilson", wilson), ("exact", exact)):
        estimate = measure(Confusion(tp=hits, fn=total - hits, fp=1, tn=1), interval=method)["sensitivity"]
        assert (estimate.low, estimate.high) == pytest.approx(expected, abs=1e-11)


def test_ratios_match_r():
    metrics = measure(Confusion(tp=44, fp=13, tn=45, fn=7))
    expected = {
        "lr_positive": (3.8492, 2.3553, 6.2904),
        "lr_negative": (0.1769, 0.0877, 0.3569),
        "odds_ratio": (21.7582, 7.9371, 59.6462),
    }
    for key, figures in expected.items():
        assert (metrics[key].value, metrics[key].low, metrics[key].high) == pytest.approx(figures, abs=5e-5)


def test_kappa_matches_r():
    kappa = measure(Confusion(tp=26, fp=14, tn=58, fn=15))["kappa"]  # vcd::Kappa
    assert (kappa.value, kappa.low, kappa.high) == pytest.approx((0.442022816278, 0.269922998423, 0.614122634133))


@pytest.mark.parametrize(
    ("cells", "expected"),
    [((5, 0, 7, 0), (1, None, None)), ((0, 0, 9, 3), (0, None, None)), ((4, 0, 0, 0), (None, None, None))],
)
def test_kappa_has_no_interval_without_variance(cells, expected):
    assert measure(Confusion(**dict(zip(("tp", "fp", "tn", "fn"), cells, strict=True))))["kappa"] == Estimate(*expected)


def test_kappas_interval_is_cut_at_one():
    assert measure(Confusion(tp=5, fp=1, tn=5, fn=0))["kappa"].high == 1


def test_the_lazy_screener():
    metrics = measure(Confusion(tp=0, fp=0, tn=90, fn=10))
    assert metrics["accuracy"].value == 0.9
    assert metrics["baseline_accuracy"].value == 0.9
    assert metrics["sensitivity"].value == 0
    assert metrics["ppv"] == metrics["lr_positive"] == metrics["odds_ratio"] == metrics["mcc"] == Estimate(None)


@given(st.lists(st.integers(0, 4), min_size=4, max_size=4).filter(lambda n: n[0] + n[3] and n[1] + n[2]))
def test_each_value_is_what_its_printed_formula_gives(cells):
    counts = Confusion(**dict(zip(("tp", "fp", "tn", "fn"), cells, strict=True)))
    for key, estimate in measure(counts).items():
        formula = filled_formula(METRICS[key], counts).replace("×", "*").replace("−", "-").replace("√", "sqrt")
        try:
            expected = pytest.approx(eval(formula, {"sqrt": math.sqrt}))
        except ZeroDivisionError:
            expected = None
            assert METRICS[key].undefined_when
        assert estimate.value == expected
