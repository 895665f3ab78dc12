import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from rocviewer.analyses.accuracy.crowd import crowd_figure
from rocviewer.core import Confusion, roc_curve
from rocviewer.core.curve import cut_at
from rocviewer.document.figures.distribution import distribution_figure, distribution_of
from rocviewer.document.figures.outlines import outline
from rocviewer.document.figures.palette import LIGHT
from rocviewer.document.figures.shapes import Dots
from rocviewer.document.glossary import Glossary
from rocviewer.export.illustrations import figure_of
from rocviewer.model.edits import study_edits
from rocviewer.model.results.results import analyse
from rocviewer.model.study import ClassNames
from tests.support import cases, count, pairwise_auc, study_from, view_of


def shape_of(study):
    results = analyse(study)
    return distribution_of(results, results.tests[0])


@given(cases())
def test_the_drawn_area_is_the_auc(data):
    x, y = outline(roc_curve(*data))
    assert (x[0], y[0], x[-1], y[-1]) == (0, 0, 1, 1)
    assert np.trapezoid(y, x) == pytest.approx(float(pairwise_auc(*data)))


def test_a_long_curve_is_thinned_without_bending():
    random = np.random.default_rng(2)
    truth = random.random(200_000) < 0.1
    curve = roc_curve(truth, np.maximum(random.normal(1.5 * truth), 0))
    x, y = outline(curve)
    full_x = curve.fp / curve.negatives
    full_y = curve.tp / curve.positives
    assert len(x) < 5000
    assert np.abs(np.interp(full_x + full_y, x + y, y) - full_y).max() < 1 / 1000


def test_a_yes_no_test_is_a_point():
    figure = figure_of(view_of(study_from([1, 1, 0, 0, 0, 0], x=[1, 0, 1, 0, 0, 0])), "roc")
    (point,) = (shape for shape in figure.base.shapes if isinstance(shape, Dots))
    assert (*point.x, *point.y) == (0.25, 0.5)


@given(cases(most=30), st.booleans(), st.sampled_from([None, True, False]))
def test_every_score_is_in_one_bin_on_the_axis(data, lower, log):
    study = study_edits.change_test(study_from(data[0], x=data[1]), 1, log_axis=log)
    shape = shape_of(study_edits.flip_direction(study, 1) if lower else study)
    assert sorted(rank for *_, start, end in shape.axis.bins() for rank in range(start, end)) == list(
        range(len(set(data[1])))
    )
    positions = shape.axis.positions(shape.axis.scores)
    assert (np.diff(positions) >= 0).all()
    assert positions[0] >= 0
    assert positions[-1] <= 1
    assert {shape.axis.point_near(shape.curve, end) for end in (-0.1, 1.1)} == {0, len(set(data[1]))}


def test_skewed_scores_get_a_log_axis_with_a_bin_for_zeros_and_limits():
    scores = [0, "<0.01", *(round(1.5**power / 50, 3) for power in range(28))]
    axis = shape_of(study_from([0, 1] * 15, x=scores)).axis
    assert axis.kind == "log"
    assert axis.first == 2
    assert axis.ticks[0][1] == "0, <0.01"


def test_few_cases_are_dots_in_their_outcomes_colours():
    truth = [0, 0, 1] * 10
    scores = [n + 0.5 for n in range(30)]
    study = study_from(truth, x=scores)
    result = analyse(study).tests[0]
    threshold = result.thresholds[0]
    overlay = distribution_figure(view_of(study)).overlay
    drawn = {shape.colour: len(shape.x) for shape in overlay if isinstance(shape, Dots)}
    expected = count(truth, scores, threshold.cut.rule, threshold.cut.value)
    assert drawn == {LIGHT.outcome(key): cases for key, cases in expected.items()}


def test_titres_show_as_titres():
    axis = shape_of(study_from([0, 0, 1], x=["<1:20", "1:40", "1:160"])).axis
    assert [text for _, text in axis.ticks] == ["<1:20", "1:40", "1:160"]


@given(cases(most=30), st.booleans(), st.sampled_from([None, True]), st.floats(0.01, 0.99))
def test_a_click_goes_to_the_nearest_line(data, lower, log, position):
    study = study_edits.change_test(study_from(data[0], x=data[1]), 1, log_axis=log)
    shape = shape_of(study_edits.flip_direction(study, 1) if lower else study)
    distances = [abs(shape.axis.line_position(cut_at(shape.curve, at)) - position) for at in range(len(shape.curve.tp))]
    assert distances[shape.axis.point_near(shape.curve, position)] == pytest.approx(min(distances), abs=1e-9)


@given(st.lists(st.integers(0, 1000), min_size=3, max_size=3).map(sorted))
def test_the_crowd_has_one_square_for_each_person(ends):
    counts = dict(zip(("tp", "fn", "fp", "tn"), np.diff([0, *ends, 1000]).tolist(), strict=True))
    squares = {
        shape.colour: [20 * x + y for x0, y0, x1, y1 in shape.boxes for x in range(x0, x1) for y in range(y0, y1)]
        for shape in crowd_figure(Confusion(**counts), Glossary(ClassNames()), LIGHT).overlay[:4]
    }
    assert {key: len(squares[LIGHT.outcome(key)]) for key in counts} == counts
    assert [place for run in squares.values() for place in run] == list(range(1000))
