"""The threshold in use, with its zone and its groups."""

import numpy as np
import pytest
from PySide6.QtCore import QPoint, QPointF, Qt
from PySide6.QtGui import QWheelEvent
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication

from rocviewer.analyses.catalogue import analyses_of
from rocviewer.analyses.subgroups.options import usual_grouping
from rocviewer.gui.plot.handle_view import HandleView
from rocviewer.gui.widgets.live_table import ReportTable
from rocviewer.model.project import Project
from rocviewer.model.study import Address
from rocviewer.workflows import showing
from rocviewer.workflows.projects import read_project, write_project
from tests.gui.driving import (
    add_criterion,
    add_to_threshold,
    click,
    editor_of,
    move,
    open_tab,
    pick,
    pick_from_menu,
    press,
    release,
    retype,
    set_zone,
    shortcut,
    shown_counts,
    shown_table,
    shown_text,
)
from tests.gui.raw_counts import matrix_of
from tests.support import count, study_from, study_of, table_text

SEX = ["F", "M"] * 150
AGE = [20 + row * 7 % 60 for row in range(300)]
READINGS = {
    "wrong": "counted as wrong",
    "positive": "counted as positive",
    "negative": "counted as negative",
    "left-out": "left out",
}


def drag(view, start, shift):
    press(view, start)
    move(view, start + shift)
    release(view, start + shift)


def zoned_counts(data, low, high, reading="wrong"):
    def call(score):
        if score >= high:
            return "positive"
        return "equivocal" if score >= low else "negative"

    calls = [call(score) for score in data[1]["a"]]
    return matrix_of(zip(data[0], calls, strict=True), reading)


def grouped_counts(data, values):
    calls = [int(score >= value) for score, value in zip(data[1]["a"], values, strict=True)]
    return count(data[0], calls, ">=", 1)


def group_values(window):
    return [float(line.value.text()) for line in editor_of(window).groups.rows]


@pytest.fixture
def two_thresholds(opened):
    """The second is active, and the project is saved."""
    click(opened.workspace.study.cards[1].add)
    opened.session.open(opened.session.project)
    QTest.qWait(1)
    return opened


@pytest.fixture
def by_sex(window, data, settle):
    text = table_text(data[0], a=data[1]["a"], sex=SEX, age=AGE)
    window.session.open(Project((study_of(text, scores=("a",)),)))
    settle()
    add_to_threshold(window, "Value for each group")
    pick(editor_of(window).groups.column, "sex")
    settle()
    return window


@pytest.fixture
def yes_no(window, settle):
    truth = [1] * 40 + [0] * 40
    study = study_from(truth, P=[1] * 38 + [0] * 42, Q=[1] * 20 + [0] * 60)
    window.session.open(Project((study,)))
    settle()
    return window


def test_a_click_puts_a_threshold_in_use_as_unsaved_work_without_undo(two_thresholds):
    session = two_thresholds.session
    assert session.study.test(1).in_use == Address(1, 2)
    click(two_thresholds.workspace.study.cards[1].rows[0].entry)
    assert session.study.test(1).in_use == Address(1, 1)
    assert session.is_modified
    assert session.undo_label is None


def test_a_test_is_found_again_at_its_threshold_in_use(two_thresholds):
    cards = two_thresholds.workspace.study.cards
    value = editor_of(two_thresholds).value.text()
    click(cards[2].entry)
    assert cards[1].in_use.isVisible()
    assert cards[1].in_use.text() == f"In use: Threshold 2 ≥ {value}"
    assert not cards[2].in_use.isVisible()
    click(cards[1].entry)
    assert two_thresholds.session.active == Address(1, 2)


def test_undo_goes_to_the_threshold_that_was_edited_and_uses_it(two_thresholds):
    session = two_thresholds.session
    retype(editor_of(two_thresholds).value, "20")
    click(two_thresholds.workspace.study.cards[1].rows[0].entry)
    shortcut(two_thresholds, Qt.Key.Key_Z)
    assert session.active == session.study.test(1).in_use == Address(1, 2)
    shortcut(two_thresholds, Qt.Key.Key_Y)
    assert session.active == session.study.test(1).in_use == Address(1, 1)


def test_undo_in_one_test_leaves_anothers_threshold_in_use(two_thresholds):
    cards = two_thresholds.workspace.study.cards
    click(cards[2].entry)
    retype(editor_of(two_thresholds).value, "0.9")
    click(cards[1].entry)
    QTest.qWait(1)
    click(cards[1].rows[0].entry)
    shortcut(two_thresholds, Qt.Key.Key_Z)
    assert two_thresholds.session.active.test == 2
    assert two_thresholds.session.study.test(1).in_use == Address(1, 1)


def test_a_threshold_that_is_clicked_during_a_slow_edit_stays_in_use(two_thresholds, settle, monkeypatch):
    monkeypatch.setattr(showing, "_QUICK_RESULTS", 0)
    two_thresholds.services.commands.swap_labels()
    assert two_thresholds.session.runner.is_busy
    two_thresholds.session.activate(Address(1, 1))
    settle()
    assert two_thresholds.session.undo_label == "swap labels"
    assert two_thresholds.session.active == Address(1, 1)


@pytest.mark.parametrize(("answer", "outcome"), [("beforehand", "pass"), ("rounded", "provisional")])
def test_a_value_near_the_chosen_one_is_asked_about(opened, answer, outcome):
    opened.services.commands.show_test(2, False)
    page = add_criterion(opened, "Sensitivity", "50")
    editor = editor_of(opened)
    chosen = editor.value.text()
    retype(editor.value, str(round(float(chosen))))
    assert editor.question.rounded.text() == f"Rounded from {chosen}"
    assert page.banner.property("role") == "provisional"
    click(getattr(editor.question, answer))
    assert not editor.question.isVisible()
    assert page.banner.property("role") == outcome


@pytest.mark.parametrize("reading", READINGS)
def test_a_zone_is_counted_alike_in_the_matrix_the_operating_points_and_the_cases(opened, data, reading, settle):
    set_zone(opened, "10", "13")
    pick(open_tab(opened, "Verdict").reading, READINGS[reading])
    assert shown_counts(opened) == zoned_counts(data, 10, 13, reading)
    table = open_tab(opened, "By threshold").table
    for line in (table.currentIndex().row(), *range(1, table.lazy.length, 9)):
        value = float(table.lazy.cell(line, 0).removeprefix("≥"))
        listed = {key: int(table.lazy.cell(line, place)) for place, key in enumerate(("tp", "fn", "fp", "tn"), 5)}
        assert listed == zoned_counts(data, min(10, value), value, reading)
    cases = open_tab(opened, "Cases")
    settle()
    for outcome, size in zoned_counts(data, 10, 13, reading).items():
        click(cases.filters[outcome])
        assert cases.table.lazy.length == size


def test_a_zone_whose_ends_are_the_wrong_way_round_is_refused_in_place(opened):
    set_zone(opened, "13", "11")
    assert "lower end first" in editor_of(opened).zone.problem.text()
    assert opened.session.undo_label is None
    QTest.keyClick(editor_of(opened).zone.high, Qt.Key.Key_Escape)
    assert editor_of(opened).zone.entry.isVisible()


def test_one_end_of_a_zone_leaves_the_chosen_value_and_the_zone_can_be_removed(opened, data):
    editor = editor_of(opened)
    chosen = float(editor.value.text())
    add_to_threshold(opened, "Equivocal zone")
    QTest.keyClicks(opened.focusWidget(), "9\r")
    assert shown_counts(opened) == zoned_counts(data, 9, chosen)
    assert editor.origin.text() == "Chosen from these data"
    click(editor.zone.remove)
    assert shown_counts(opened) == count(data[0], data[1]["a"], ">=", chosen)


def test_a_marker_off_its_curve_stays_on_a_click_and_follows_a_drag(opened):
    set_zone(opened, "9", "13")
    view = opened.workspace.pages.roc
    at = opened.session.active
    QTest.qWait(10)
    start = view.marker_position(at)
    drag(view, start + QPointF(4, 4), QPointF(1, 0))
    assert editor_of(opened).value.text() == "13"
    drag(view, start, QPointF(0, -40))
    assert (view.marker_position(at) - start - QPointF(0, -40)).manhattanLength() < 10


def test_groups_start_at_the_present_value_which_stays_chosen(by_sex, data):
    started = group_values(by_sex)
    assert by_sex.session.threshold.is_chosen
    assert not editor_of(by_sex).value.isVisible()
    click(editor_of(by_sex).groups.remove)
    assert started == [float(editor_of(by_sex).value.text())] * 2


def test_typed_group_values_call_the_cases(by_sex, data):
    for line, text in zip(editor_of(by_sex).groups.rows, ("8", "14.5"), strict=True):
        retype(line.value, text)
    assert shown_counts(by_sex) == grouped_counts(data, [8, 14.5] * 150)
    assert editor_of(by_sex).origin.text() == "A fixed value"
    retype(editor_of(by_sex).groups.rows[0].value, "x")
    assert "not a number" in editor_of(by_sex).groups.problem.text()


@pytest.mark.parametrize(("answer", "outcome"), [("beforehand", "pass"), ("rounded", "provisional")])
def test_a_groups_value_near_the_chosen_one_is_asked_about(by_sex, answer, outcome, tmp_path, settle):
    editor = editor_of(by_sex)
    pick_from_menu(editor.menu, "Best balance")
    chosen = editor.groups.rows[1].value.text()
    retype(editor.groups.rows[0].value, "5")
    retype(editor.groups.rows[1].value, "20")
    retype(editor.groups.rows[1].value, str(round(float(chosen))))
    with (tmp_path / "open.rocv").open("wb") as stream:
        write_project(by_sex.session.project, stream)
    by_sex.session.open(read_project(tmp_path / "open.rocv"))
    settle()
    page = add_criterion(by_sex, "Sensitivity", "50")
    editor = editor_of(by_sex)
    assert editor.question.about_group.text() == "For M:"
    assert editor.question.rounded.text() == f"Rounded from {chosen}"
    assert page.banner.property("role") == "provisional"
    click(getattr(editor.question, answer))
    assert not editor.question.isVisible()
    assert page.banner.property("role") == outcome


def test_a_criterion_chooses_within_each_group(by_sex, data):
    pick_from_menu(editor_of(by_sex).menu, "Best balance")
    for first, value in enumerate(group_values(by_sex)):
        truth, scores = (np.array(cells[first::2]) for cells in (data[0], data[1]["a"]))
        youden = {cut: (scores[truth == 1] >= cut).mean() - (scores[truth == 0] >= cut).mean() for cut in scores}
        assert youden[value] == pytest.approx(max(youden.values()))


def test_a_number_is_cut_into_groups(by_sex, data, settle):
    groups = editor_of(by_sex).groups
    pick(groups.column, "age")
    settle()
    retype(groups.edges, "40, 60")
    settle()
    for line, text in zip(groups.rows, ("8", "9", "15"), strict=True):
        retype(line.value, text)

    def cut_for(age):
        if age < 40:
            return 8
        return 9 if age < 60 else 15

    assert shown_counts(by_sex) == grouped_counts(data, [cut_for(age) for age in AGE])
    retype(groups.edges, "60, 40")
    settle()
    assert "rising numbers" in groups.problem.text()


def test_the_pooled_marker_does_not_move(by_sex):
    view = by_sex.workspace.pages.roc
    before = by_sex.session.project
    drag(view, view.marker_position(by_sex.session.active), QPointF(60, -30))
    QTest.keyClick(view, Qt.Key.Key_Right)
    assert by_sex.session.project == before


def test_a_groups_line_is_dragged_on_the_distribution(by_sex, data):
    for line, text in zip(editor_of(by_sex).groups.rows, ("8", "14"), strict=True):
        retype(line.value, text)
    view = by_sex.workspace.pages.distribution
    drag(view, list(view.lines())[1].handle, QPointF(-40, 0))
    female, male = group_values(by_sex)
    assert female == 8
    assert 8 < male < 14
    assert shown_counts(by_sex) == grouped_counts(data, [female, male] * 150)


def test_a_groups_marker_is_dragged_on_the_subgroups_page_without_a_split(by_sex, data):
    page = open_tab(by_sex, "Subgroups")
    before = shown_table(page, "Each group's threshold")
    view = next(view for view in page.findChildren(HandleView) if view.isVisible())
    handle = view.picture.handles[1]
    drag(view, view.frame.point(handle.x, handle.y), QPointF(80, -30))
    after = shown_table(page, "Each group's threshold")
    assert after[0] == before[0]
    assert after[1] != before[1]
    assert shown_counts(by_sex) == grouped_counts(data, group_values(by_sex) * 150)


def test_a_yes_no_test_has_no_threshold_to_set(yes_no):
    editor = editor_of(yes_no)
    before = yes_no.session.project
    controls = editor.value, editor.criterion, editor.more, yes_no.workspace.study.cards[1].add
    assert [control for control in controls if control.isVisible()] == []
    assert not yes_no.menus.actions["add"].isEnabled()
    view = open_tab(yes_no, "ROC").view
    drag(view, view.marker_position(yes_no.session.active), QPointF(300, 0))
    assert yes_no.session.project == before
    assert yes_no.workspace.study.cards[1].entry.figure == "95% · 100%"


def test_yes_no_tests_are_compared_by_their_rates(yes_no, settle):
    for title in ("ROC", "Verdict", "Tests"):
        page = open_tab(yes_no, title)
        settle()
        headings = [table.table.headings for table in page.findChildren(ReportTable) if table.isVisible()]
        assert "AUC" not in shown_text(yes_no) + str(headings)
    # Of 40 positives, P alone finds 18.
    assert "P has 45.0 points more sensitivity (p < 0.001) than Q." in shown_text(page)
    assert "AUC" not in " ".join(line for part in analyses_of(yes_no.session.view).on for line in part.verdicts())


def test_the_wheel_does_not_change_the_groups(by_sex, settle):
    box = editor_of(by_sex).groups.column
    before = by_sex.session.project
    at = QPointF(box.rect().center())
    buttons = Qt.MouseButton.NoButton, Qt.KeyboardModifier.NoModifier
    notch = QWheelEvent(at, at, QPoint(), QPoint(0, -120), *buttons, Qt.ScrollPhase.NoScrollPhase, False)
    QApplication.sendEvent(box, notch)
    settle()
    assert by_sex.session.project == before
    assert box.currentText() == "sex"


def test_a_grey_zone_leaves_the_groups_thresholds_in_use(by_sex, settle):
    add_to_threshold(by_sex, "Grey zone")
    settle()
    assert len(by_sex.session.result.thresholds) == 3
    assert by_sex.session.result.in_use.groups


def test_subgroups_by_another_column_do_not_show_the_thresholds_own(by_sex, settle):
    by_sex.session.apply("split", lambda study: study.choosing(usual_grouping(study.dataset, "age")))
    settle()
    page = open_tab(by_sex, "Subgroups")
    settle()
    assert "every group at" in shown_text(page)
    assert "Drag a marker along its group" not in shown_text(page)
