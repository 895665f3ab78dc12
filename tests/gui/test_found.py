"""The plot of those found against false alarms, and dragging on a weighted curve."""

import pytest
from PySide6.QtCore import Qt
from PySide6.QtTest import QTest

from rocviewer.document.figures.roc import position
from rocviewer.model.edits.verification_edits import handle_unverified
from rocviewer.model.project import Project
from tests.gui.driving import move, open_tab, pick_from_menu, press, release, retype
from tests.weighting.test_found import AT, in_use, positives_only, surveyed


@pytest.fixture
def plot(window, settle):
    window.session.open(Project((positives_only(),)))
    settle()
    return open_tab(window, "Found and false alarms").yields_view


def drag(plot, address, x, y):
    target = plot.frame.point(x, y)
    press(plot, plot.marker_position(address))
    move(plot, target)
    release(plot, target)


def test_a_marker_drags_and_stops_at_the_edge(window, plot):
    edge = window.session.threshold.cut
    drag(plot, AT, 10, 40)
    assert window.session.threshold.cut.value > edge.value
    drag(plot, AT, plot.frame.base.x.high, plot.frame.base.y.high)
    assert window.session.threshold.cut == edge


def test_the_keys_stop_there_too(window, plot):
    edge = window.session.threshold.point
    QTest.keyClick(plot, Qt.Key.Key_Left)
    assert window.session.threshold.point == edge - 1
    QTest.keyClick(plot, Qt.Key.Key_End)
    assert window.session.threshold.point == edge


def test_the_menu_brings_a_typed_threshold_back(window, settle, plot):
    editor = window.workspace.threshold.editor
    retype(editor.value, "0")
    settle()
    assert plot.place_of(window.session.threshold) is None
    editor.menu.aboutToShow.emit()
    assert not any("Youden" in action.text() for action in editor.menu.actions())
    pick_from_menu(editor.menu, "The loosest known threshold")
    settle()
    assert window.session.threshold.cut == in_use(positives_only()).cut


def test_the_roc_curve_returns_when_the_unverified_count_as_negative(window, settle, plot):
    window.session.apply("count as negative", lambda study: handle_unverified(study, "negative"))
    settle()
    assert open_tab(window, "ROC").view.frame is not None
    assert not plot.isVisible()
    window.session.undo()
    settle()
    assert plot.frame is not None


def test_a_marker_drags_on_a_curve_of_tiny_weights(window, settle):
    window.session.open(Project((surveyed(1e-4),)))
    settle()
    plot = open_tab(window, "ROC").view
    drag(plot, window.session.active, 0.95, 0.95)
    assert position(window.session.threshold) == pytest.approx((1, 1))
