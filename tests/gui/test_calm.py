"""The window stays small: short menus, one matrix at a time, and a short way to the first report."""

from threading import Event

import pytest
import shiboken6
from PySide6.QtCore import QObject, Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QMenu

from rocviewer.gui.session.tasks import Runner
from rocviewer.model.project import Project
from rocviewer.workflows.samples import SAMPLES
from tests.gui.driving import (
    add_to_threshold,
    click,
    editor_of,
    find_button,
    offered_pages,
    open_tab,
    retype,
    shortcut,
    shown_table,
)
from tests.support import count, pdf_pages, study_from

MOST_ENTRIES = {"&File": 26, "&Edit": 6, "&View": 14, "&Analysis": 12, "&Help": 3}


def entries(menu):
    actions = [action for action in menu.actions() if not action.isSeparator()]
    submenus = filter(None, map(QMenu.menuInAction, actions))
    return actions + [entry for submenu in submenus for entry in entries(submenu)]


def titles(window):
    return {page.title for page in offered_pages(window)}


def test_the_menus_stay_short(opened):
    sizes = {title.text(): len(entries(QMenu.menuInAction(title))) for title in opened.menuBar().actions()}
    assert {title: size for title, size in sizes.items() if size > MOST_ENTRIES[title]} == {}


def test_a_shortcut_works_without_a_menu_entry(opened):
    shortcut(opened, Qt.Key.Key_T)
    assert len(opened.session.result.thresholds) == 2
    shortcut(opened, Qt.Key.Key_Delete, Qt.KeyboardModifier.NoModifier)
    assert len(opened.session.result.thresholds) == 1


def test_three_clicks_reach_a_curve_and_five_a_pdf(window, settle, tmp_path):
    """Picking a file in the system's own dialog counts as a click on the way in, and naming it is left to Enter."""
    clicks = []

    def press(button):
        clicks.append(button.text())
        click(button)

    def accept(dialog):
        settle(*[dialog.runner] if hasattr(dialog, "runner") else [])
        press(dialog.ok)

    data = tmp_path / "two.csv"
    data.write_text("truth,score\n" + "".join(f"{case % 2},{case + 9 * (case % 2)}.5\n" for case in range(40)))
    window.prompts.answers = [data, accept, accept, tmp_path / "two-report.pdf"]
    press(find_button(window.welcome, "Open a file"))
    clicks.append(data.name)
    settle()
    assert window.workspace.pages.roc.isVisible()
    assert len(clicks) == 3
    press(window.tools["export"])
    settle()
    assert "score" in pdf_pages((tmp_path / "two-report.pdf").read_bytes())[0]
    assert len(clicks) == 5
    assert window.prompts.messages == []


def test_the_matrix_stands_only_beside_the_pages_that_choose_a_threshold(window, settle):
    window.session.open(Project((SAMPLES["markers"].open(),)))
    beside = set()
    for title in titles(window) - {"Preview"}:
        open_tab(window, title)
        if window.workspace.threshold.isVisible():
            beside.add(title)
    assert beside == {"ROC", "Precision–recall", "By threshold", "Cases"}


def test_the_threshold_is_typed_above_a_page_that_has_its_own_table(opened, data):
    page = open_tab(opened, "Verdict")
    retype(editor_of(opened).value, "12")
    counts = count(data[0], data[1]["a"], ">=", 12)
    assert shown_table(page, "a against the true condition")[0][1:3] == (str(counts["tp"]), str(counts["fp"]))
    sensitivity = counts["tp"] / (counts["tp"] + counts["fn"])
    assert f"Sensitivity {sensitivity:.1%}" in opened.workspace.pages.line.rates.text()


def test_a_page_has_a_tab_only_while_it_can_say_something(window, settle):
    window.session.open(Project((study_from([0, 1] * 20, x=list(range(40))),)))
    assert titles(window) & {"Bands", "Tests", "Risk", "Screen", "Subgroups"} == set()
    add_to_threshold(window, "Grey zone")
    settle()
    assert window.workspace.pages.page.title == "Bands"


def test_every_step_is_whole_in_the_toolbar(opened):
    phases = opened.workspace.pages.phases
    assert phases.tabRect(phases.count() - 1).right() < phases.width()


def test_work_that_outlives_its_window_ends_quietly(qtbot):
    owner = QObject()
    may_end = Event()
    has_ended = Event()
    delivered = []
    Runner(owner).start("Drawing", lambda _: (may_end.wait(), has_ended.set()), delivered.append)
    shiboken6.delete(owner)
    may_end.set()
    qtbot.waitUntil(has_ended.is_set)
    QTest.qWait(50)
    assert delivered == []


@pytest.mark.parametrize("title", ["Figures", "Preview"])
def test_no_redraw_starts_after_closing(opened, title):
    page = open_tab(opened, title)
    page.timer.start(1000)
    assert opened.close()
    assert not page.timer.isActive()
