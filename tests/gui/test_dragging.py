import pytest
from PySide6.QtCore import QPoint, QPointF, Qt
from PySide6.QtGui import QWheelEvent
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication

from rocviewer.model.study import Address
from tests.gui.driving import (
    assert_matrix_is_a_brute_force_count,
    click,
    move,
    press,
    release,
    retype,
    shortcut,
    shown_counts,
    shown_rule,
)
from tests.support import count


@pytest.mark.parametrize("lower", [False, True])
def test_the_matrix_follows_a_marker_in_mid_drag(opened, data, lower):
    view = opened.workspace.pages.roc
    seen = set()
    if lower:
        click(opened.workspace.study.cards[1].direction)
    press(view, view.marker_position(Address()))
    for step in range(-1, 12):
        move(view, view.frame.point(step / 10, step / 10))
        assert_matrix_is_a_brute_force_count(opened, data[0], data[1]["a"])
        assert float(shown_rule(opened)[1]) in data[1]["a"]
        counts = shown_counts(opened)
        assert opened.workspace.threshold.metrics.rows["sensitivity"].value_text == f"{counts['tp'] / sum(data[0]):.1%}"
        seen.add(counts["tp"] + counts["fp"])
    release(view, view.frame.point(1, 1))
    assert len(seen) > 5
    assert {0, 300} <= seen


@pytest.mark.parametrize("lower", [False, True])
def test_the_matrix_and_marker_follow_the_line_in_mid_drag(opened, data, lower):
    view = opened.workspace.pages.distribution
    roc = opened.workspace.pages.roc
    values = []
    called = set()
    if lower:
        click(opened.workspace.study.cards[1].direction)
    press(view, view.line_position(Address()))
    for step in range(-1, 12):
        move(view, view.frame.point(step / 10, 0))
        assert_matrix_is_a_brute_force_count(opened, data[0], data[1]["a"])
        counts = shown_counts(opened)
        expected = roc.frame.point(counts["fp"] / data[0].count(0), counts["tp"] / sum(data[0]))
        assert roc.marker_position(Address()) == expected
        values.append(float(shown_rule(opened)[1]))
        called.add(counts["tp"] + counts["fp"])
    release(view, view.frame.point(1, 0))
    assert values == sorted(values)
    assert len(set(values)) > 8
    assert {0, 300} <= called


def test_one_drag_is_one_step_of_undo(opened):
    view = opened.workspace.pages.roc
    before = shown_rule(opened)
    press(view, view.marker_position(Address()))
    for x in (0.4, 0.6, 0.8):
        move(view, view.frame.point(x, 1))
    release(view, view.frame.point(0.8, 1))
    after = shown_rule(opened)
    shortcut(opened, Qt.Key.Key_Z)
    assert shown_rule(opened) == before != after
    assert not opened.tools["undo"].isEnabled()
    click(opened.tools["redo"])
    assert shown_rule(opened) == after


def test_escape_abandons_a_drag(opened):
    view = opened.workspace.pages.roc
    before = opened.session.project
    press(view, view.marker_position(Address()))
    move(view, view.frame.point(0.8, 1))
    QTest.keyClick(view, Qt.Key.Key_Escape)
    move(view, view.frame.point(0.9, 1))
    release(view, view.frame.point(0.9, 1))
    assert opened.session.project == before
    assert not opened.tools["redo"].isEnabled()


def test_touching_a_marker_activates_it_and_keeps_a_typed_value(opened):
    retype(opened.workspace.threshold.editor.value, "11.55")
    view = opened.workspace.pages.roc
    for address in (Address(2), Address(1)):
        near = view.marker_position(address) + QPointF(6, -6)
        press(view, near)
        move(view, near + QPointF(1, 0))
        release(view, near)
        assert opened.session.active == address
    assert shown_rule(opened) == ("≥", "11.55")


def test_clicking_a_curve_brings_its_marker(opened, data):
    view = opened.workspace.pages.roc
    target = count(data[0], data[1]["chance"], ">=", 0.5)
    spot = view.frame.point(target["fp"] / data[0].count(0), target["tp"] / sum(data[0]))
    press(view, spot)
    release(view, spot)
    assert shown_counts(opened) == target


def test_keys_step_through_observed_values(opened, data):
    values = sorted(set(data[1]["a"]))
    view = opened.workspace.pages.distribution
    place = values.index(float(shown_rule(opened)[1]))
    for key, step in (
        (Qt.Key.Key_Right, 1),
        (Qt.Key.Key_PageUp, 10),
        (Qt.Key.Key_Left, -1),
        (Qt.Key.Key_PageDown, -10),
    ):
        QTest.keyClick(view, key)
        place += step
        assert float(shown_rule(opened)[1]) == values[place]
    QTest.keyClick(opened.workspace.pages.roc, Qt.Key.Key_Home)
    assert shown_rule(opened) == (">", str(values[-1]))
    QTest.keyClick(opened.workspace.pages.roc, Qt.Key.Key_End)
    assert shown_counts(opened)["tn"] == shown_counts(opened)["fn"] == 0


def test_the_wheel_zooms_within_bounds_and_one_click_resets(opened):
    view = opened.workspace.pages.roc

    def wheel(notches):
        at = view.frame.point(0.1, 0.9)
        keys = Qt.KeyboardModifier.NoModifier
        turn = QPoint(0, 120 * notches)
        where = QPointF(view.viewport().mapToGlobal(at))
        event = QWheelEvent(
            at, where, QPoint(), turn, Qt.MouseButton.NoButton, keys, Qt.ScrollPhase.NoScrollPhase, False
        )
        QApplication.sendEvent(view.viewport(), event)

    wheel(-3)
    assert view.shown_range() == (0, 0, 1, 1)
    plot = view.frame.plot
    wheel(3)
    assert view.frame.plot == plot
    left, bottom, right, top = view.shown_range()
    assert 0 <= left < 0.1 < right < 0.6
    assert right - left == pytest.approx(top - bottom)
    click(opened.workspace.pages.first.reset_zoom)
    assert (view.frame.base.x.low, view.frame.base.x.high) == (0, 1)
