"""Curves can be told apart, and no text covers one. The drawing is read back from its SVG."""

from dataclasses import replace
from itertools import combinations

import numpy as np
import pytest
from PySide6.QtGui import QColor

from rocviewer.core.criteria import Criterion
from rocviewer.core.rules import Cut
from rocviewer.document.figures.palette import DARK, LIGHT
from rocviewer.model.edits.threshold_edits import set_thresholds
from rocviewer.model.results.results import analyse
from rocviewer.model.study import Threshold
from rocviewer.render.figure_files import figure_bytes
from rocviewer.workflows.samples import SAMPLES
from tests.render.test_plates import PIXELS_PER_MM, assert_readable, parts, texts
from tests.support import drawn, study_from

pytestmark = pytest.mark.usefixtures("qapp")


def study_with(gaps, shown=None):
    random = np.random.default_rng(3)
    truth = np.arange(200) % 2
    columns = {f"t{place}": random.normal(gap * truth).round(2).tolist() for place, gap in enumerate(gaps)}
    study = study_from(truth.tolist(), **columns)
    tests = (replace(test, visible=shown is None or place in shown) for place, test in enumerate(study.tests))
    return replace(study, tests=tuple(tests))


def lines(svg):
    """The colour, dashes and corners of every line but the grid's."""
    for line, group, transform in parts(svg, "polyline"):
        points = np.array([transform.map(*map(float, pair.split(","))) for pair in line.get("points").split()])
        if group.get("stroke") != LIGHT.grid:
            yield group.get("stroke"), group.get("stroke-dasharray", "none"), points


def curves(svg):
    return [(colour, dashes) for colour, dashes, points in lines(svg) if len(points) > 10]


def covering(svg):
    """The texts that a curve, whisker or leader runs through."""
    points = np.vstack([np.linspace(corners[:-1], corners[1:], 200).reshape(-1, 2) for *_, corners in lines(svg)])
    x, y = points.T
    return [
        text
        for text, box, _ in texts(svg)
        if np.any((x > box.left()) & (x < box.right()) & (y > box.top()) & (y < box.bottom()))
    ]


def least_difference(colours):
    """Between any two, as a distance in RGB."""
    places = [np.array(QColor(colour).getRgb()[:3]) for colour in colours]
    return min(np.linalg.norm(first - second) for first, second in combinations(places, 2))


@pytest.mark.parametrize("shown", [(0, 7), (1, 8, 15), (9, 10, 11, 12, 13, 14, 15), range(12)])
def test_shown_tests_have_colours_that_can_be_told_apart(shown):
    colours = [colour for colour, _ in curves(figure_bytes(drawn(study_with([1] * 16, shown), "roc"), "svg"))]
    assert len(colours) == len(shown)
    assert least_difference(colours) > 55


def test_a_few_tests_far_down_the_list_get_the_colours_that_suit_colour_blind_readers():
    svg = figure_bytes(drawn(study_with([1] * 16, (2, 9, 15)), "roc"), "svg")
    assert {colour for colour, _ in curves(svg)} == {"#0072b2", "#e69f00", "#009e73"}


def test_hiding_a_test_leaves_the_others_their_colours():
    before = analyse(study_with([1] * 9, (0, 1, 2, 3)))
    after = analyse(study_with([1] * 9, (1, 3)))
    assert [result.index for result in after.shown] == [result.index for result in before.shown[1::2]]


@pytest.mark.parametrize("palette", [LIGHT, DARK], ids=["light", "dark"])
def test_dozens_of_curves_share_no_colour_and_none_fades_into_the_paper(palette):
    for colour_at in (palette.colour, palette.part_colour):
        colours = [colour_at(index) for index in range(60)]
        assert len(set(colours)) == 60
        assert all(least_difference([colour, palette.paper]) > 80 for colour in colours)


@pytest.mark.parametrize(("kind", "count"), [("roc", 12), ("by-threshold", 4)])
def test_curves_differ_by_colour_and_in_grey_by_dashes(kind, count):
    study = study_with([1] * 12)
    assert len({colour for colour, _ in curves(figure_bytes(drawn(study, kind), "svg"))}) == count
    assert len({dashes for _, dashes in curves(figure_bytes(drawn(study, kind, grey=True), "svg"))}) == count


@pytest.mark.parametrize("kind", ["roc", "precision-recall"])
def test_the_thresholds_of_several_tests_stand_in_their_rows_of_the_legend(kind):
    study = study_with([2, 1, 0.5])
    cuts = {"t0": 1.25, "t1": 0.5, "t2": 0.75}
    for test in study.tests:
        study = set_thresholds(study, test.id, (Threshold(Cut(">=", cuts[test.name])),))
    labels = list(texts(figure_bytes(drawn(study, kind, width_mm=85), "svg")))
    levels = {text: box.center().y() for text, box, _ in labels}
    assert sum("≥" in text for text, *_ in labels) == 3
    for name, cut in cuts.items():
        assert levels[f"≥ {cut}"] == pytest.approx(levels[name], abs=2)
    hidden = figure_bytes(drawn(study, kind, hidden=("labels",)), "svg")
    assert not [text for text, *_ in texts(hidden) if "≥" in text]


@pytest.mark.parametrize("width", [85, 174])
@pytest.mark.parametrize("gaps", [[0.2], [0.8], [3], [2, 1, 0.1], [1, -1, 0, 2, -2]], ids=str)
@pytest.mark.parametrize("shares", [(0.9, 0.95), (0.7, 0.8, 0.9, 0.95)], ids=len)
def test_no_label_or_legend_covers_a_line(gaps, width, shares):
    study = study_with(gaps)
    study = set_thresholds(study, 1, tuple(Threshold(Criterion("sens", share)) for share in shares))
    for kind in ("roc", "precision-recall"):
        svg = figure_bytes(drawn(study, kind, width_mm=width), "svg")
        assert_readable(svg, kind)
        assert not covering(svg), kind
        assert sum("≥" in text for text, *_ in texts(svg)) == len(shares) + len(gaps) - 1


def test_a_narrow_flow_breaks_no_word():
    svg = figure_bytes(drawn(SAMPLES["verification"].open(), "flow", width_mm=85), "svg")
    assert [text for text, *_ in texts(svg)].count("Negative") == 3


def test_a_diamond_shows_round_its_marker():
    svg = figure_bytes(drawn(SAMPLES["verification"].open(), "roc", width_mm=85), "svg")
    (circle,) = (float(element.get("r")) for element, *_ in parts(svg, "circle"))
    paths = (element.get("d").replace("M", "").replace("L", "").replace("Z", "") for element, *_ in parts(svg, "path"))
    corners = (np.array([pair.split(",") for pair in path.split()], float) for path in paths)
    assert any(2 * circle + 6 < np.ptp(points[:, 0]) < 6 * PIXELS_PER_MM for points in corners)
