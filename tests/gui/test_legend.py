"""The live plot's legend and label."""

import numpy as np
import pytest
from PySide6.QtCore import QPointF, Qt
from PySide6.QtTest import QTest

from rocviewer.document.figures.shapes import Callout
from rocviewer.model.project import Project
from tests.gui.driving import move, press, release
from tests.render.test_clarity import study_with


def plot_of(window, settle, study):
    window.session.open(Project((study,)))
    settle()
    return window.workspace.pages.roc


def labels(plot):
    return [shape.text for shape in plot.overlay if isinstance(shape, Callout)]


def legend_picture(plot):
    return plot.viewport().grab(plot.frame.legend.toRect()).toImage()


def test_the_legend_follows_a_drag_and_the_label_shows_only_meanwhile(window, settle):
    plot = plot_of(window, settle, study_with([2, 1]))
    assert not labels(plot)
    before = legend_picture(plot)
    base = plot.frame.base
    start = plot.marker_position(window.session.active)
    press(plot, start)
    move(plot, start + QPointF(60, -20))
    text = window.session.shown.threshold.text
    assert labels(plot) == [text]
    assert plot.thresholds[0] == text
    assert plot.frame.base is base
    release(plot, start + QPointF(60, -20))
    assert not labels(plot)
    assert legend_picture(plot) != before
    QTest.keyClick(plot, Qt.Key.Key_Right)
    assert plot.thresholds[0] == window.session.shown.threshold.text != text


def test_a_lone_test_keeps_its_label(window, settle):
    plot = plot_of(window, settle, study_with([2]))
    assert labels(plot) == [window.session.shown.threshold.text]


@pytest.mark.parametrize("gaps", [[2, 1], [0.1, 0, 0.2, 0, 0.1], [0.3] * 12], ids=len)
def test_the_legend_covers_no_curve(window, settle, gaps):
    window.resize(1366, 768)
    plot = plot_of(window, settle, study_with(gaps))
    for factor in (1, 0.4):
        plot.zoom(factor)
        frame = plot.frame
        assert frame.canvas.contains(frame.legend)
        for _, across, up in plot.tracks.values():
            corners = np.column_stack(frame.pixels(across, up))
            points = (QPointF(*point) for point in np.linspace(corners[:-1], corners[1:], 5).reshape(-1, 2))
            assert not any(frame.legend.contains(point) and frame.plot.contains(point) for point in points)
