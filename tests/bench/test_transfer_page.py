"""The scatter, with the mouse and the keys."""

import numpy as np
import pytest
from PySide6.QtCore import Qt
from PySide6.QtTest import QTest

from rocviewer.analyses.transfer.axes import stretches
from rocviewer.core import passing_bablok
from rocviewer.gui.plot.handle_view import HandleView
from rocviewer.gui.plot.picked_cases import PickedCases
from rocviewer.model.project import Project
from rocviewer.model.transfer import comparator_of
from tests.bench.test_transfer import NEW, OLD, height, transfer_study
from tests.gui.conftest import settle, window  # noqa: F401
from tests.gui.driving import click, find_button, move, press, release, retype, shortcut, shown_counts, shown_text
from tests.support import count


@pytest.fixture
def page(window, settle):  # noqa: F811
    window.session.open(Project((transfer_study(),)))
    settle()
    page = window.workspace.pages.page
    page.settle = settle
    return page


def scatter_of(page):
    return next(view for view in page.findChildren(HandleView) if view.isVisible())


def old_cut_off(page):
    return comparator_of(page.session.study.dataset).cut.value


def assert_everything_follows(page):
    at = old_cut_off(page)
    new = page.session.threshold.value
    assert new == pytest.approx(height(at), abs=0.05)
    assert shown_counts(page.window()) == count([int(old >= at) for old in OLD], NEW, ">=", new)
    assert f"{at:g} on Old is {new:g}" in shown_text(page)


def test_a_drag_fits_nothing_and_is_one_undo(page, monkeypatch):
    monkeypatch.setattr(passing_bablok, "_Pairs", None)
    view = scatter_of(page)
    press(view, view.frame.point(view.picture.handles[0].x, 0.9))
    for place in (0.45, 0.5, 0.6):
        move(view, view.frame.point(place, 0.9))
        page.settle()
        assert view.picture.handles[0].x == pytest.approx(place, abs=0.01)
        assert float(page.controls[0].field.text()) == old_cut_off(page)
        assert_everything_follows(page)
    release(view, view.frame.point(0.6, 0.9))
    shortcut(page.window(), Qt.Key.Key_Z)
    page.settle()
    assert old_cut_off(page) == 5
    assert page.session.undo_label is None


@pytest.mark.parametrize(("place", "end"), [(1.1, max(OLD)), (-0.1, sorted(OLD)[1])])
def test_a_drag_stops_while_there_is_a_specimen_on_either_side(page, place, end):
    view = scatter_of(page)
    press(view, view.frame.point(view.picture.handles[0].x, 0.9))
    move(view, view.frame.point(place, 0.9))
    release(view, view.frame.point(place, 0.9))
    page.settle()
    assert old_cut_off(page) == end


def test_the_keys_step_it_and_a_value_can_be_typed(page):
    view = scatter_of(page)
    view.setFocus()
    for _ in range(3):
        QTest.keyClick(view, Qt.Key.Key_Right)
    page.settle()
    assert old_cut_off(page) == 5.3
    retype(page.controls[0].field, "3,25")
    page.settle()
    assert old_cut_off(page) == 3.25
    assert_everything_follows(page)
    retype(page.controls[0].field, "99")
    page.settle()
    assert old_cut_off(page) == 3.25
    assert "both sides" in page.problem.text()


def test_a_picked_dot_can_be_left_out_and_the_line_follows(page):
    view = scatter_of(page)
    case = NEW.index(max(NEW))
    dots = [shape for shape in view.picture.figure.overlay if getattr(shape, "style", "") == "plain"]
    y, x = max((y, x) for shape in dots for x, y in zip(shape.x, shape.y, strict=True))
    press(view, view.frame.point(x, y))
    release(view, view.frame.point(x, y))

    def give_reason(dialog):
        QTest.keyClicks(dialog.focusWidget(), "Clotted")
        page.settle(dialog.runner)
        QTest.qWait(400)
        page.settle(dialog.runner)
        click(dialog.ok)

    page.window().prompts.answers = [give_reason]
    click(find_button(view.findChild(PickedCases), "Leave out"))
    page.settle()
    rest = [[value for place, value in enumerate(values) if place != case] for values in (OLD, NEW)]
    assert "of 59 calls" in shown_text(page)
    assert page.session.threshold.value == pytest.approx(height(5, *rest), abs=0.005)


@pytest.mark.parametrize("lowest", [0.01, 0, -0.2])
@pytest.mark.parametrize("factor", [1.1, 88])
def test_results_that_span_decades_fill_both_axes(lowest, factor):
    old = np.append(np.geomspace(0.05, 5000, 60), lowest)
    for stretch, values in zip(stretches(old, factor * old, None), (old, factor * old), strict=True):
        places = stretch.places(values)
        assert 0 < places.min() < 0.1
        assert 0.9 < places.max() < 1
        assert 0.3 < np.median(places) < 0.7
        assert len(stretch.axis("x").ticks) >= 3
