import pytest
from PySide6.QtCore import QPointF, Qt
from PySide6.QtTest import QTest

from rocviewer.document.figures.shapes import Boxes
from rocviewer.gui.plot.handle_view import HandleView
from rocviewer.gui.plot.picked_cases import PickedCases
from tests.gui.driving import (
    click,
    find_button,
    move,
    offered_pages,
    open_tab,
    press,
    release,
    set_zone,
    shortcut,
    shown_counts,
    shown_text,
)
from tests.support import count


def figure_on(page):
    QTest.qWait(1)
    return next(view for view in page.findChildren(HandleView) if view.isVisible())


def drag(view, start, end):
    press(view, view.frame.point(*start))
    move(view, view.frame.point(*end))
    release(view, view.frame.point(*end))


def cuts_of(window):
    return [result.thresholds[0].cut.value for result in window.session.results.tests[:2]]


@pytest.fixture
def either(opened, settle):
    opened.prompts.answers = [lambda dialog: click(dialog.ok)]
    click(find_button(open_tab(opened, "Combine"), "New strategy"))
    settle()
    return figure_on(opened.workspace.pages.page)


def assert_either_is_counted(window, data):
    a, b = cuts_of(window)
    calls = [float(x >= a or y >= b) for x, y in zip(*data[1].values(), strict=True)]
    assert shown_counts(window) == count(data[0], calls, ">=", 1)


def test_the_matrix_follows_either_line_and_undo_takes_the_drag_back(opened, either, data):
    before = cuts_of(opened)
    (across, up) = either.picture.handles
    assert_either_is_counted(opened, data)
    drag(either, (across.x, 0.05), (0.75, 0.05))
    assert cuts_of(opened)[0] > before[0]
    assert cuts_of(opened)[1] == before[1]
    assert_either_is_counted(opened, data)
    drag(either, (0.05, up.y), (0.05, 0.9))
    assert cuts_of(opened)[1] > before[1]
    assert "chance rescues" in shown_text(opened.workspace.pages.page)
    assert_either_is_counted(opened, data)
    for _ in range(2):
        shortcut(opened, Qt.Key.Key_Z)
    assert cuts_of(opened) == before


def test_a_tests_equivocal_zone_is_a_band_in_the_plot(opened, settle):
    set_zone(opened, "10", "13")
    opened.prompts.answers = [lambda dialog: (click(find_button(dialog, "Both")), click(dialog.ok))]
    click(find_button(open_tab(opened, "Combine"), "New strategy"))
    settle()
    figure = figure_on(opened.workspace.pages.page).picture.figure
    places = {label: place for place, label, *_ in figure.base.x.ticks}
    per_unit = (places["12"] - places["10"]) / 2
    bands = [shape.boxes[0] for shape in figure.overlay if isinstance(shape, Boxes) and len(shape.boxes) == 1]
    assert pytest.approx((places["10"], 0, places["10"] + 3 * per_unit, 1), abs=0.01) in bands


@pytest.mark.parametrize("keys", [("Right", "Space", "Down"), ("Right", "Down"), ("Down", "Right")])
def test_both_lines_move_by_keyboard(opened, either, data, keys):
    before = cuts_of(opened)
    for key in keys:
        QTest.keyClick(either, Qt.Key[f"Key_{key}"])
    a, b = data[1].values()
    assert cuts_of(opened) == [min(x for x in a if x > before[0]), max(y for y in b if y < before[1])]


def test_a_box_lists_the_cases_in_it(opened, either, data):
    across = either.picture.handles[0]
    press(either, either.frame.point(1, 1) + QPointF(3, -3))
    move(either, either.frame.point(0.9, 0.5))
    release(either, either.frame.point(across.x, 0) + QPointF(-1, 3))
    popup = either.findChild(PickedCases)
    rows = [popup.table.lazy.cell(line, 0) for line in range(popup.table.lazy.length)]
    popup.close()
    assert rows == [row for row, value in enumerate(data[1]["a"], 2) if value >= cuts_of(opened)[0]]


def test_a_strategy_works_on_every_page(opened, either, settle):
    for page in offered_pages(opened):
        open_tab(opened, page.title)
        settle()
        assert "could not be calculated" not in shown_text(opened.workspace.pages.page)
    open_tab(opened, "ROC")
    before = opened.session.project
    QTest.keyClick(opened.workspace.pages.roc, Qt.Key.Key_Right)
    assert opened.session.project == before
    assert not opened.prompts.messages


def test_a_strategy_that_is_removed_while_its_dialog_is_open_stays_removed(opened, either, settle):
    def remove_and_accept(dialog):
        opened.services.combinations.remove_strategy()
        click(dialog.ok)

    opened.prompts.answers = [remove_and_accept]
    opened.services.combinations.change_strategy()
    settle()
    assert [test.name for test in opened.session.study.tests] == ["a", "chance"]


def test_a_strategys_card_follows_a_drag_of_its_test_and_the_kind_of_study(opened, either, data):
    open_tab(opened, "ROC")
    opened.session.activate(opened.session.study.test(1).in_use)
    view = opened.workspace.pages.distribution
    card = opened.workspace.study.cards[3]
    start = view.line_position(opened.session.active)
    press(view, start)
    for distance in (5, 30, 120):
        move(view, start - QPointF(distance, 0))
    a, b = cuts_of(opened)
    calls = [int(x >= a or y >= b) for x, y in zip(*data[1].values(), strict=True)]
    c = count(data[0], calls, ">=", 1)
    assert card.entry.figure == f"{c['tp'] / (c['tp'] + c['fn']):.0%} · {c['tn'] / (c['tn'] + c['fp']):.0%}"
    release(view, start)
    opened.services.verify.toggle_agreement()
    assert card.interval.text() == "PPA · NPA"
