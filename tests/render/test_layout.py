"""The axes and legends that the window and print share."""

from itertools import combinations

import pytest
from PySide6.QtCore import QRectF

from rocviewer.document.figures.palette import PRINT
from rocviewer.document.figures.shapes import Axis, Base, LegendEntry
from rocviewer.render.canvas import Canvas
from rocviewer.render.fonts import start_drawing
from rocviewer.render.layout.axes import Axes
from rocviewer.render.layout.legend import table_legend
from rocviewer.render.layout.lettering import Typeface

LOOKS = pytest.mark.parametrize("typeface", [Typeface.on_screen(PRINT), Typeface.in_print(PRINT)])
LONG_NAME = "A marker whose name goes on for much longer than any legend could be wide"


def base_with(names, ticks=()):
    start_drawing()
    legend = tuple(LegendEntry(name, "0.812", "#000000") for name in names)
    return Base(Axis("Score", 0, 40, ticks), Axis("Rate", 0, 1), (), PRINT, (60, 10, 10, 44), True, legend, "AUC")


def lines_of(legend):
    return [line for text in legend.texts for line in text.lines]


@LOOKS
def test_crowded_ticks_never_touch(qapp, typeface):
    base = base_with([], tuple((value, f"{value},000") for value in range(41)))
    axes = Axes(Canvas(base, QRectF(0, 0, 400, 400)).frame, typeface)
    axes.set_x()
    assert len(axes.texts) > 3
    assert not any(first.box.intersects(second.box) for first, second in combinations(axes.texts, 2))


@LOOKS
def test_a_legend_keeps_to_its_room_and_its_figures_whole(qapp, typeface):
    legend = table_legend(base_with([LONG_NAME]), typeface, 200)
    assert legend.size.width() <= 200
    assert "0.812" in lines_of(legend)


def test_print_keeps_a_long_name_whole(qapp):
    assert LONG_NAME in " ".join(lines_of(table_legend(base_with([LONG_NAME]), Typeface.in_print(PRINT), 200)))


def test_a_legend_counts_the_curves_that_it_has_no_row_for(qapp):
    base = base_with([f"Marker {number}" for number in range(30)])
    lines = lines_of(table_legend(base, Typeface.on_screen(PRINT), 200, most_rows=5))
    assert lines.count("0.812") == 4
    assert lines[-1] == "and 26 more"


@pytest.mark.parametrize("width", [380, 600, 1000])
def test_a_long_legend_stays_on_the_canvas(qapp, width):
    area = QRectF(0, 0, width, 300)
    assert area.contains(Canvas(base_with([LONG_NAME] * 30), area).frame.legend)
