"""Printed figures, read back from their SVG."""

import re
from itertools import combinations
from xml.etree import ElementTree

import numpy as np
import pytest
from PySide6.QtCore import QRectF
from PySide6.QtGui import QFont, QFontMetricsF, QImage, QTransform

from rocviewer.analyses.leader_catalogue import LEADERS
from rocviewer.cli.arguments import parse_arguments
from rocviewer.cli.projects import project_from
from rocviewer.export.illustrations import can_draw, figure_names, illustration
from rocviewer.model.figure_plans import PRESETS, CurveLook, FigurePart, FigurePlan
from rocviewer.render.figure_files import figure_bytes
from rocviewer.support.errors import InputError
from rocviewer.workflows.samples import SAMPLES
from tests.support import RATED_SCORES, RATED_TRUTH, drawn, study_from, table_text, view_of

IN_TIME = "auc-in-time", "incidence"
AT_THE_BENCH = [key for kind in LEADERS for key in kind.figures]
PIXELS_PER_MM = 96 / 25.4
LONG = "Plasma marker {} by chemiluminescent immunoassay on the second reagent lot"


def parts(svg, tag):
    """Each element of this kind, with its group and that group's transform."""
    for group in ElementTree.fromstring(svg).iterfind(".//{*}g[@transform]"):
        transform = QTransform(*map(float, re.findall(r"[-+.\de]+", group.get("transform").removeprefix("matrix"))))
        yield from ((element, group, transform) for element in group.iterfind("{*}" + tag))


def texts(svg):
    """Each text with the box round its ink, and its size in points."""
    for element, _, transform in parts(svg, "text"):
        font = QFont(element.get("font-family").split(",")[0])
        font.setPixelSize(100)
        font.setWeight(QFont.Weight(int(element.get("font-weight"))))
        size = float(element.get("font-size"))
        ink = QFontMetricsF(font).tightBoundingRect(element.text or "")
        box = QTransform.fromScale(size / 100, size / 100).mapRect(ink).translated(*map(float, map(element.get, "xy")))
        yield element.text or "", transform.mapRect(box), size * abs(transform.determinant()) ** 0.5 * 0.75


def page_of(svg):
    return QRectF(*map(float, ElementTree.fromstring(svg).get("viewBox").split()))


def assert_readable(svg, context):
    labels = list(texts(svg))
    page = page_of(svg)
    assert labels, context
    for text, box, points in labels:
        assert points >= 7, (context, text)
        assert page.contains(box), (context, text)
        assert "…" not in text, (context, text)
    for (a, box_a, _), (b, box_b, _) in combinations(labels, 2):
        assert not box_a.intersects(box_b), (context, a, b)


@pytest.fixture(
    scope="module", params=[(1, "x{}"), (6, "x{}"), (1, LONG), (6, LONG)], ids=["1", "6", "1 long", "6 long"]
)
def study(request, tmp_path_factory, qapp):
    (number, name) = request.param
    random = np.random.default_rng(3)
    truth = np.arange(150) % 3 == 0
    names = [name.format(place) for place in range(max(number - 2, 1))]
    columns = {marker: random.lognormal(truth * (1.5 - place / 3)).round(2) for place, marker in enumerate(names)}
    columns[names[0]] = (columns[names[0]] / (1 + columns[names[0]])).round(3)
    path = tmp_path_factory.mktemp("plates") / "data.csv"
    sites = [name.format(f"site {at % 2}") for at in range(150)]
    path.write_text(table_text(truth.astype(int), **columns, site=sites))
    words = [str(path), "--truth", "truth", "--group", "site", "--screen", "--risk", names[0], "--choose", "youden"]
    words += ["--answer", "same-cases=keep"]
    words += ["--validate", str(path), "--apply", str(path), "--group-threshold", sites[0], f"{names[0]}>=0.6"]
    words += ["--group-threshold", sites[1], f"{names[0]}>=0.5"]
    words += [word for marker in names for word in ("--score", marker)]
    if number > 1:
        words += ["--panel", name.format("panel"), *(f"[{marker}]" for marker in names[:2]), "--non-inferior", "0.1"]
        words += ["--either", *names[:2]]
    words += ["--names", name.format("ill")[:60], name.format("well")[:60]]
    return project_from(parse_arguments(words))[1]


@pytest.mark.parametrize("preset", PRESETS)
def test_no_text_of_any_figure_is_cut_small_or_on_another(study, preset):
    view = view_of(study)
    has_one_test = len(study.tests) == 1
    kinds = [kind for kind in figure_names() if can_draw(kind, study) and not (has_one_test and kind == "differences")]
    assert has_one_test or kinds == [kind for kind in figure_names() if kind not in (*IN_TIME, *AT_THE_BENCH)]
    for plate_kinds in [*([kind] for kind in kinds), ["roc", "distribution", "flow"]]:
        plan = FigurePlan(
            tuple(FigurePart(kind, 1, 1, LONG * (len(plate_kinds) > 1)) for kind in plate_kinds), PRESETS[preset]
        )
        figure = illustration(view, plan)
        svg = figure_bytes(figure, "svg")
        assert_readable(svg, plate_kinds)
        assert page_of(svg).width() == pytest.approx(PRESETS[preset] * PIXELS_PER_MM, abs=0.1)
        assert figure.caption.endswith(".")


@pytest.mark.parametrize("preset", PRESETS)
@pytest.mark.parametrize("sample", ["programme", "follow-up"])
def test_no_text_of_a_weighted_studys_figures_is_cut_small_or_on_another(sample, preset):
    study = SAMPLES[sample].open()
    kinds = [kind for kind in ("roc", "distribution", "flow", *IN_TIME) if can_draw(kind, study)]
    assert len(kinds) == (5 if sample == "follow-up" else 3)
    for kind in kinds:
        figure = illustration(view_of(study), FigurePlan((FigurePart(kind, 1, 1),), PRESETS[preset]))
        assert_readable(figure_bytes(figure, "svg"), kind)


def curve_points(svg):
    curves = []
    for line, _, transform in parts(svg, "polyline"):
        points = np.array([transform.map(*map(float, pair.split(","))) for pair in line.get("points").split()])
        if np.ptp(points, axis=0).min() > 50 and len(points) > 2:
            assert np.ptp(points, axis=0).min() >= 60 * PIXELS_PER_MM
            curves += np.linspace(points[:-1], points[1:], 60).reshape(-1, 2).tolist()
    return curves


def test_at_one_column_the_square_is_60_mm_and_the_legend_covers_no_curve(study):
    svg = figure_bytes(drawn(study, "roc", width_mm=85, hidden=("markers", "grid")), "svg")
    curves = curve_points(svg)
    labels = list(texts(svg))
    assert curves
    assert {"AUC (95% CI)", "Cases", "150"} <= {text for text, *_ in labels}
    assert not [text for text, box, _ in labels if any(box.contains(*point) for point in curves)]


def test_the_users_edits_are_drawn():
    part = FigurePart("roc", 1, 1, "<i>CT</i>", "1 − Sp", "Se")
    looks = (CurveLook("test 1", "#123456", "dashed", has_markers=False),)
    plan = FigurePlan((part,), 85, in_fractions=True, font="Serif", looks=looks)
    figure = illustration(view_of(study_from(RATED_TRUTH, x=RATED_SCORES)), plan)
    svg = figure_bytes(figure, "svg")
    wording = {text for text, *_ in texts(svg)}
    assert {"<i>CT</i>", "1 − Sp", "Se", "0.0", "1.0"} <= wording
    assert not {"100%", "≥ 4"} & wording
    assert {element.get("font-family") for element, *_ in parts(svg, "text")} == {"Serif"}
    assert [
        group
        for _, group, _ in parts(svg, "polyline")
        if group.get("stroke") == "#123456" and group.get("stroke-dasharray")
    ]
    assert "Circles" not in figure.caption


def test_a_grey_drawing_has_no_colour(study):
    svg = figure_bytes(drawn(study, "roc", "distribution", "batch", "flow", grey=True), "svg").decode()
    assert {len({colour[:2], colour[2:4], colour[4:]}) for colour in re.findall('="#([0-9a-f]{6})"', svg)} == {1}


def test_a_set_height_is_kept_or_refused():
    study = study_from(RATED_TRUTH, x=RATED_SCORES)
    svg = figure_bytes(drawn(study, "roc", "distribution", width_mm=174, height_mm=70), "svg")
    assert_readable(svg, "")
    assert page_of(svg).height() == pytest.approx(70 * PIXELS_PER_MM, abs=0.1)
    with pytest.raises(InputError, match=r"too small.*taller"):
        figure_bytes(drawn(study, "roc", width_mm=85, height_mm=36), "svg")


@pytest.mark.parametrize("grey", [False, True])
def test_a_tiff_is_rgb_with_its_resolution(grey):
    content = figure_bytes(
        drawn(study_from(RATED_TRUTH, x=RATED_SCORES), "roc", width_mm=85, dpi=600, grey=grey), "tiff"
    )
    image = QImage.fromData(content, "tiff")
    assert image.width() == 2008
    assert round(image.dotsPerMeterX() * 0.0254) == 600
    assert image.format() == QImage.Format.Format_RGB32
    assert len(content) < image.sizeInBytes() / 10


def test_a_caption_counts_the_cases_that_its_curves_use():
    study = study_from([1, 0] * 10, x=range(20), y=["", "", "", *range(17)])
    assert "(8 to 10 cases with a result) against truth = 0 (9 to 10)" in drawn(study, "roc").caption


def test_at_one_column_no_thresholds_text_covers_a_curve(qapp):
    random = np.random.default_rng(3)
    truth = np.arange(300) % 2
    columns = {f"Marker {gap}": random.normal(gap * truth, 1 + truth).round(1).tolist() for gap in (3, 2, 1)}
    svg = figure_bytes(drawn(study_from(truth.tolist(), **columns), "roc", width_mm=85), "svg")
    labels = [box for text, box, _ in texts(svg) if "≥" in text]
    curves = curve_points(svg)
    assert len(labels) == 3
    assert not [box for box in labels if any(box.contains(*point) for point in curves)]
