"""The line against the paper's definition, worked in exact fractions."""

import math
from fractions import Fraction
from itertools import accumulate, combinations
from statistics import median

import numpy as np
import pytest

from rocviewer.core.passing_bablok import (
    departure_at,
    passes_cusum,
    passing_bablok,
    recording_step,
    resampled,
    weighted_lines,
)
from rocviewer.support.progress import Cancelled, no_progress


def exact(values):
    return [Fraction(repr(float(value))) for value in values]


def sorted_slopes(x, y):
    slopes = []
    for (x1, y1), (x2, y2) in combinations(zip(x, y, strict=True), 2):
        if x1 == x2 and y1 != y2:
            slopes.append(math.inf if y1 > y2 else -math.inf)
        elif x1 != x2 and (slope := (y1 - y2) / (x1 - x2)) != -1:
            slopes.append(slope)
    return sorted(slopes)


def by_definition(x, y):
    """The slope and the intercept, each with its limits."""
    x, y = exact(x), exact(y)
    slopes = sorted_slopes(x, y)
    count = len(slopes)
    shift = sum(slope < -1 for slope in slopes)

    def ranked(rank):
        return slopes[rank + shift - 1] if rank + shift <= count else math.inf

    def intercept(slope):
        return float(median(b - slope * a for a, b in zip(x, y, strict=True)))

    slope = ranked((count + 1) // 2) if count % 2 else (ranked(count // 2) + ranked(count // 2 + 1)) / 2
    first = round((count - 1.959963984540054 * math.sqrt(len(x) * (len(x) - 1) * (2 * len(x) + 5) / 18)) / 2)
    low, high = ranked(first), ranked(count - first + 1)
    return [float(slope), float(low), float(high)], [intercept(slope), intercept(high), intercept(low)]


def tied(seed, size=30):
    """Coarse results, which have identical specimens, equal x and slopes of −1."""
    random = np.random.default_rng(seed)
    true = random.uniform(0.6, 2.4, size)
    return (true + random.normal(0, 0.1, size)).round(1), (1.2 * true + random.normal(0, 0.12, size)).round(1)


def parts(estimate):
    return [estimate.value, estimate.low, estimate.high]


def test_the_tied_data_have_every_kind_of_tie():
    pairs = list(combinations(zip(*map(exact, tied(0)), strict=True), 2))
    assert any(a == b for a, b in pairs)
    assert any(a[0] == b[0] and a != b for a, b in pairs)
    assert any(sum(a) == sum(b) and a != b for a, b in pairs)


@pytest.mark.parametrize("seed", range(25))
def test_the_line_and_its_limits_are_the_papers(seed):
    x, y = tied(seed, 20 + seed)
    slope, intercept = by_definition(x, y)
    fit = passing_bablok(x, y, 0.95)
    assert parts(fit.slope) == pytest.approx(slope)
    assert parts(fit.intercept) == pytest.approx(intercept, abs=1e-10)


@pytest.mark.parametrize("seed", range(25))
def test_swapping_the_methods_inverts_the_line(seed):
    x, y = tied(seed)
    forward = passing_bablok(x, y, 0.95)
    back = passing_bablok(y, x, 0.95)
    # With an even number of slopes, the paper's mean of the middle two is not quite the inverse of their inverses'.
    tolerance = 1e-9 if len(sorted_slopes(exact(x), exact(y))) % 2 else 1e-3
    assert forward.slope.value * back.slope.value == pytest.approx(1, abs=tolerance)
    assert forward.slope.low * back.slope.high == pytest.approx(1)
    assert back.at(forward.at(1.5)) == pytest.approx(1.5, abs=3 * tolerance)


@pytest.mark.parametrize("size", [12, 40])
def test_each_resamples_line_is_that_of_its_specimens(size):
    x, y = tied(size, size)
    times = np.random.default_rng(1).multinomial(size, np.ones(size) / size, 30)
    for slope, intercept, taken in zip(*weighted_lines(x, y, times, no_progress), times, strict=True):
        expected = by_definition(np.repeat(x, taken), np.repeat(y, taken))
        assert (slope, intercept) == pytest.approx((expected[0][0], expected[1][0]), abs=1e-9)


@pytest.mark.parametrize("seed", range(20))
def test_unrelated_methods_do_not_rise_together(seed):
    assert not passing_bablok(*np.random.default_rng(seed).normal(size=(2, 60)), 0.95).rises


def test_a_faint_relation_among_many_specimens_is_not_enough():
    x, noise = np.random.default_rng(1).normal(size=(2, 600))
    assert not passing_bablok(x, 0.3 * x + noise, 0.95).rises


@pytest.mark.parametrize("y", [np.ones(20), -np.arange(20.0), -2 * np.arange(20.0), -0.5 * np.arange(20.0)])
def test_a_flat_or_falling_method_does_not_rise(y):
    assert not passing_bablok(np.arange(20.0), y, 0.95).rises


def test_the_cusum_test_is_the_papers():
    outcomes = set()
    for seed in range(30):
        random = np.random.default_rng(seed)
        x = random.uniform(1, 10, 50)
        y = x + seed / 200 * x**2 + random.normal(0, 0.2, 50)
        fit = passing_bablok(x, y, 0.95)
        a = fit.intercept.value
        b = fit.slope.value
        residuals = (y - a - b * x).round(9)  # A specimen on the line scores 0.
        above = sum(residuals > 0)
        below = sum(residuals < 0)
        scores = (residuals > 0) * math.sqrt(below / above) - (residuals < 0) * math.sqrt(above / below)
        distances = (y + x / b - a) / math.sqrt(1 + 1 / b**2)
        passes = max(map(abs, accumulate(scores[np.argsort(distances)]))) < 1.36 * math.sqrt(above + below)
        assert passes_cusum(x, y, b, a) == passes
        outcomes.add(passes)
    assert outcomes == {True, False}


def test_the_interval_does_not_depend_on_the_order_of_the_rows():
    x, y = tied(3)
    fit = passing_bablok(x, y, 0.95)
    bands = [resampled(a, b, fit, None, 1, no_progress).band(fit, x, 0.95) for a, b in ((x, y), (x[::-1], y[::-1]))]
    assert np.array_equal(*bands)


def test_results_that_agree_to_their_last_digit_still_leave_half_a_step_open():
    x = np.arange(10, 40) / 10
    fit = passing_bablok(x, x, 0.95)
    low, high = resampled(x, x, fit, None, 1, no_progress).band(fit, np.array([2.0]), 0.95)
    assert (low[0], high[0]) == pytest.approx((1.95, 2.05))


@pytest.mark.parametrize(("values", "step"), [([0.1, 0.3, 1.2], 0.1), ([5, 15, 40], 5), ([1 / 3, 2.0], 0)])
def test_the_recording_step(values, step):
    assert recording_step(np.array(values, float)) == step


def test_resampling_can_be_cancelled():
    def cancel(_share):
        raise Cancelled

    x, y = tied(1)
    with pytest.raises(Cancelled):
        resampled(x, y, passing_bablok(x, y, 0.95), None, 1, cancel)


def test_straight_lines_are_rarely_doubted():
    random = np.random.default_rng(1)
    curved = 0
    blocked = 0
    for _ in range(300):
        x, y = np.exp(random.uniform(-2, 2, 80) + random.normal(0, 0.08, (2, 80))).round(3)
        fit = passing_bablok(x, y, 0.95)
        curved += not fit.is_linear
        blocked += departure_at(x, y, fit, 0.5) != 0
    assert curved <= 15
    assert blocked <= 3
