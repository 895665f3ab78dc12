"""Bins and crossings give what comparing and counting every case does."""

import math
from collections import Counter

import numpy as np
import pytest

from rocviewer.core.bins import Bins
from rocviewer.core.calls import Call, Calls
from rocviewer.core.case_set import CaseSet
from rocviewer.core.cases import Cases
from rocviewer.core.crossing import crossed
from rocviewer.core.rules import SYMBOLS, Cut
from rocviewer.support.progress import no_progress

RESULTS = {
    "distinct": lambda random, size: random.normal(size=size),
    "tied": lambda random, size: random.lognormal(size=size).round(1),
    "half at zero": lambda random, size: random.normal(size=size).clip(0) * random.choice([-1, 1], size),
    "neighbours": lambda random, size: 1 + random.integers(0, 600, size) * 2.0**-52,
    "extreme": lambda random, size: random.choice([-np.inf, -1e308, 0, 5e-324, 1e308, np.inf], size),
    "none": lambda _, size: np.full(size, np.nan),
}


def calls_of(codes):
    return Calls(len(codes), *(CaseSet.of(codes == call) for call in list(Call)[: Call.NO_RESULT]))


@pytest.mark.parametrize("size", [1, 64, 1001, 300_007])
@pytest.mark.parametrize("kind", RESULTS)
def test_bins_call_what_a_comparison_does(kind, size):
    random = np.random.default_rng(size)
    values = RESULTS[kind](random, size)
    values[random.random(size) < 0.05] = np.nan
    bins = Bins.of(values, no_progress)
    places = [*random.choice(values, 12).tolist(), *bins.edges[::25].tolist(), *bins.edges[-1:].tolist(), -1e9, 0, 1e9]
    for place in (place for place in places if not math.isnan(place)):
        for value in (math.nextafter(place, -math.inf), place, math.nextafter(place, math.inf)):
            expected = {">=": values >= value, ">": values > value, "<=": values <= value, "<": values < value}
            for sign in SYMBOLS:
                assert np.array_equal(bins.meeting(Cut(sign, value)).words, CaseSet.of(expected[sign]).words)


@pytest.mark.parametrize("seed", range(30))
def test_a_crossing_holds_the_cases_of_each_class_and_pattern(seed):
    random = np.random.default_rng(seed)
    size = int(random.choice([1, 63, 64, 200, 9000]))
    truth = random.integers(0, 3, size)  # 2 is no case
    counts = random.integers(0, 4, size) if seed % 2 else None
    codes = [random.choice(random.choice(len(Call), 4), size) for _ in range(1 + seed % 3)]

    def patterns(cases, codes):
        found = Counter()
        for entry in np.flatnonzero(cases.known):
            found[cases.positive[entry], *(test[entry] for test in codes)] += cases.sizes_of(np.array([entry]))[0]
        return +found

    cases = Cases(truth == 0, truth == 1, counts)
    crossing = crossed(cases, [calls_of(test) for test in codes])
    assert crossing.cases.counts.min() >= 0
    assert patterns(crossing.cases, [calls.codes for calls in crossing.calls]) == patterns(cases, codes)


@pytest.mark.parametrize("seed", range(5))
def test_weights_are_added_afresh_after_every_move(seed):
    random = np.random.default_rng(seed)
    first, second = random.normal(size=(2, 3000)).round(2)
    is_ill = random.random(3000) < 0.3
    weights = 10 ** random.uniform(-6, 6, 3000)
    cases = Cases(is_ill, ~is_ill, weights=weights)
    bins = Bins.of(first, no_progress)
    nobody = CaseSet.empty(3000)
    other = calls_of(np.where(second > 0, Call.POSITIVE, Call.NEGATIVE))
    for value in random.normal(size=100).round(2):
        met = bins.meeting(Cut(">=", value))
        crossing = crossed(cases, [Calls(3000, met, nobody, met.others(3000), nobody), other])
        found, _ = crossing.cases.people(crossing.calls[0].positive & crossing.calls[1].positive)
        assert found == weights[is_ill & (first >= value) & (second > 0)].sum()
