from fractions import Fraction
from itertools import combinations
from statistics import covariance

import numpy as np
import pytest
from hypothesis import assume, given
from hypothesis import strategies as st

from rocviewer.core import roc_curve
from rocviewer.core.compare import holm, paired_areas
from rocviewer.core.hull import convex_hull, leads
from rocviewer.core.rate_tests import mcnemar
from rocviewer.core.summaries import Span, average_precision, partial_interval
from rocviewer.model.edits import study_edits
from rocviewer.model.results.pairs import compared
from rocviewer.model.results.results import analyse
from rocviewer.workflows.samples import SAMPLES
from tests.support import any_scores, cases, count, mean, pairwise_auc, study_from, tied_scores, wins


@st.composite
def several_tests(draw):
    """Three tests on the same cases, with ties, and with gaps after the first two cases of each class."""
    truth = [1, 1, 0, 0, *draw(st.lists(st.integers(0, 1), max_size=12))]
    rest = st.lists(tied_scores | tied_scores | st.just(""), min_size=len(truth) - 4, max_size=len(truth) - 4)
    return truth, {name: draw(st.lists(tied_scores, min_size=4, max_size=4)) + draw(rest) for name in "abc"}


def pairwise_covariance(truth, a, b):
    tables = wins(truth, a), wins(truth, b)
    by_class = [
        [list(map(mean, table)) for table in tables],
        [list(map(mean, zip(*table, strict=True))) for table in tables],
    ]
    return sum(covariance(*placements) / len(placements[0]) for placements in by_class)


@given(several_tests(), st.booleans())
def test_pairs_follow_the_pairwise_definition_on_shared_cases(data, lower):
    truth, columns = data
    project = study_from(truth, **columns)
    comparison = compared(analyse(study_edits.flip_direction(project, 2) if lower else project)).get()
    for pair, names in zip(comparison.pairs, combinations("abc", 2), strict=True):
        rows = [row for row in zip(truth, *map(columns.get, names), strict=True) if "" not in row]
        shared, *scores = zip(*rows, strict=True)
        a, b = (
            [-x if lower and name == "b" else x for x in marker_scores]
            for name, marker_scores in zip(names, scores, strict=True)
        )
        difference = float(pairwise_auc(shared, a) - pairwise_auc(shared, b))
        variance = (
            pairwise_covariance(shared, a, a)
            + pairwise_covariance(shared, b, b)
            - 2 * pairwise_covariance(shared, a, b)
        )
        assert pair.cases == len(rows)
        assert pair.difference.estimate.value == pytest.approx(difference)
        if variance > 1e-12:
            assert pair.difference.z == pytest.approx(difference / variance**0.5)
        else:
            assert pair.difference.reason
            assert pair.difference.p == (None if difference else 1)


@given(cases(st.sampled_from([-np.inf, -0.0, 0.0, 5e-324, 1.0, np.inf]) | any_scores), st.randoms())
def test_the_covariance_follows_its_definition_whichever_class_is_rarer(data, random):
    truth, a = data
    assume(2 <= sum(truth) <= len(truth) - 2)
    b = random.sample(a, len(a))
    areas = paired_areas(np.array(truth) == 1, [np.array(a), np.array(b)], None)
    assert areas.values.tolist() == pytest.approx([float(pairwise_auc(truth, scores)) for scores in (a, b)])
    expected = [pairwise_covariance(truth, first, second) for first in (a, b) for second in (a, b)]
    assert areas.covariance.ravel().tolist() == pytest.approx(expected)


def test_counts_weigh_the_covariance_like_repeated_rows():
    truth = np.array([1, 1, 1, 0, 0, 0])
    a = np.array([3.0, 2, 1, 2, 1, 0])
    b = np.array([1.0, 5, 2, 2, 3, 1])
    n = np.array([3, 1, 2, 4, 0, 2])
    expected = pairwise_covariance(*(np.repeat(column, n).tolist() for column in (truth, a, b)))
    assert paired_areas(truth == 1, [a, b], n).covariance[0, 1] == pytest.approx(expected)


@given(several_tests())
def test_the_hull_is_the_points_above_every_chord(data):
    truth, columns = data
    curves = []
    spots = set()
    for scores in columns.values():
        known = list(zip(*(row for row in zip(truth, scores, strict=True) if row[1] != ""), strict=True))
        curves.append(roc_curve(*known))
        for value in (*known[1], 99):
            c = count(*known, ">=", value)
            spots.add((Fraction(c["fp"], c["fp"] + c["tn"]), Fraction(c["tp"], c["tp"] + c["fn"])))

    def is_vertex(x, y):
        others = spots - {(x, y)}
        chords = ((p, q) for p in others for q in others if p[0] < x < q[0])
        under_chord = any((y - p[1]) * (q[0] - p[0]) <= (q[1] - p[1]) * (x - p[0]) for p, q in chords)
        return x < y and not under_chord and not any(p[0] <= x and p[1] >= y for p in others)

    assert [(vertex.fpr, vertex.tpr) for vertex in convex_hull(curves)] == sorted(
        spot for spot in spots if is_vertex(*spot)
    )


def test_the_sample_matches_r():
    results = analyse(SAMPLES["screening"].open())
    difference = compared(results).get().pairs[2].difference
    curve = results.tests[0].curve
    assert (difference.z, difference.p) == pytest.approx((3.8130067983383, 0.0001372863348))
    span = Span("spec", 0.9)
    assert (span.area(curve.tp, curve.fp), span.standardized(0.06125)) == pytest.approx((0.06125, 0.7960526316))
    assert Span("sens", 0.8).area(curve.tp, curve.fp) == pytest.approx(0.1329205247)
    assert partial_interval(curve, span, 0.95, 1, bool) == pytest.approx((0.05285, 0.06926), abs=0.001)


def test_small_tests_match_r():
    assert holm([0.01, 0.04, None, 0.03, 0.5]) == pytest.approx([0.04, 0.09, None, 0.09, 0.5])
    assert (mcnemar(3, 12), mcnemar(0, 0), mcnemar(4, 4)) == pytest.approx((0.03515625, 1, 1))


@given(cases(tied_scores), st.sampled_from(["spec", "sens"]))
def test_the_whole_span_is_the_auc(data, axis):
    curve = roc_curve(*data)
    assert Span(axis, 0).area(curve.tp, curve.fp) == pytest.approx(float(pairwise_auc(*data)))


@given(cases(tied_scores))
def test_average_precision_is_the_mean_precision_at_each_positive(data):
    at = [count(*data, ">=", score) for ill, score in zip(*data, strict=True) if ill]
    assert average_precision(roc_curve(*data)) == pytest.approx(mean(c["tp"] / (c["tp"] + c["fp"]) for c in at))


@given(cases(tied_scores))
def test_a_curve_never_leads_itself(data):
    assume(len(set(data[1])) > 1)
    assert not leads([roc_curve(*data), roc_curve(data[0], np.exp(data[1]))]).most.any()
