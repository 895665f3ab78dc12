"""A drag paints only what it changes, and must leave the screen just as painting everything afresh would."""

import numpy as np
import pytest
from PySide6.QtGui import QImage
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication, QWidget

from rocviewer.gui.plot.handle_view import HandleView
from rocviewer.model.edits.combination_edits import set_strategy
from rocviewer.model.project import Project
from rocviewer.workflows.samples import SAMPLES
from tests.gui.driving import move, press, release, set_zone

# Smoothing can round a pixel's colour the other way where a shape is cut by the edge of what is painted.
ROUNDING = 8
# Long leaps, steps of a pixel or so, and both ends.
PLACES = (0.3, 0.302, 0.305, 0.6, 0.05, -0.1, 1.1, 0.2)


def on_screen(window):
    QApplication.processEvents()
    image = window.screen().grabWindow(window.winId()).toImage().convertToFormat(QImage.Format.Format_RGB32)
    return np.array(image.constBits(), dtype=np.int16).reshape(image.height(), -1, 4)


def stale_pixels(window):
    """The pixels on screen that change when the whole window is painted again, as rows and columns."""
    for _ in range(3):
        QApplication.processEvents()
    left_by_the_drag = on_screen(window)
    for widget in (window, *window.findChildren(QWidget)):
        QWidget.update(widget)
    return np.argwhere(np.abs(on_screen(window) - left_by_the_drag).max(axis=2) > ROUNDING).tolist()


def assert_a_drag_leaves_nothing_stale(window, view, start, place_at):
    press(view, start)
    pictures = set()
    for share in PLACES:
        move(view, place_at(share))
        assert stale_pixels(window)[:5] == []
        pictures.add(on_screen(window).tobytes())
    release(view, place_at(PLACES[-1]))
    assert len(pictures) >= 4


def open_sample(window, settle, key):
    window.session.open(Project((SAMPLES[key].open(),)))
    settle()


def show(window, settle, page_id):
    window.workspace.pages.show_page(page_id)
    settle()
    QTest.qWait(20)  # A page's blocks are laid out and painted a little later.
    return window.workspace.pages.page


@pytest.mark.parametrize(
    ("sample", "page_id"),
    [
        ("screening", "roc"),
        ("screening", "precision-recall"),
        ("screening", "by-threshold"),
        ("screening", "cases"),
        ("screening", "tests"),
        ("programme", "roc"),
        ("ratings", "roc"),
    ],
)
def test_dragging_on_a_page(window, settle, sample, page_id):
    open_sample(window, settle, sample)
    page = show(window, settle, page_id)
    view = getattr(page, "view", window.workspace.pages.distribution)
    handle = getattr(view, "marker_position", None) or view.line_position
    start = handle(window.session.active)
    assert_a_drag_leaves_nothing_stale(window, view, start, lambda share: view.frame.point(share, 0.85))


def test_dragging_the_line_with_an_equivocal_zone(window, settle):
    open_sample(window, settle, "screening")
    set_zone(window, "30", "40")
    show(window, settle, "roc")
    view = window.workspace.pages.distribution
    start = view.line_position(window.session.active)
    assert_a_drag_leaves_nothing_stale(window, view, start, lambda share: view.frame.point(0.3 + share / 4, 0))


def test_dragging_a_strategys_line(window, settle):
    open_sample(window, settle, "screening")
    window.session.apply("add", lambda study: set_strategy(study, "either", 1, 2), lambda new: new.tests[-1].in_use)
    view = show(window, settle, "combine").findChild(HandleView)
    start = view.frame.point(view.picture.handles[0].x, 0.02)
    assert_a_drag_leaves_nothing_stale(window, view, start, lambda share: view.frame.point(share, 0.02))


def test_a_widget_that_fails_to_repaint_is_noticed(window, settle):
    open_sample(window, settle, "screening")
    table = show(window, settle, "cases").table
    table.lazy.cell = lambda _line, _place: "other"
    assert stale_pixels(window)
