"""From an analyser's export to cases, with the mouse."""

import pytest
from PySide6.QtCore import QPoint, Qt
from PySide6.QtGui import QContextMenuEvent
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication

from rocviewer.document.figures.distribution import distribution_of
from tests.gui.driving import (
    LEFT,
    assert_matrix_is_a_brute_force_count,
    click,
    drop,
    find_button,
    open_tab,
    pick,
    pick_from_menu,
    presses,
    retype,
    shortcut,
    shown_text,
)
from tests.preparing.laboratory import Month
from tests.preparing.tables import text_of
from tests.support import count, pairwise_auc, pdf_pages


@pytest.fixture
def in_dialog(qtbot):
    """An answer that does these things in a step's dialog, waiting after each, and then accepts."""

    def in_dialog(*actions, accepts=True):
        def answer(dialog):
            for action in (lambda _: None, *actions):
                action(dialog)
                qtbot.waitUntil(lambda: not dialog.is_working, timeout=20_000)
            if accepts:
                click(dialog.ok)

        return answer

    return in_dialog


@pytest.fixture
def may(window, tmp_path, settle, in_dialog):
    """Opened, spread and joined."""
    may = Month(tmp_path)

    def check_join(dialog):
        tabs = [dialog.tabs.tabText(place) for place in range(dialog.tabs.count())]
        assert tabs == ["Matched (57)", "Without a match (3)", "Only in the other file (1)"]
        assert dialog.form.id.currentText() == "Specimen"
        assert dialog.form.their_id.currentText() == "Lab no"

    def prepare(dialog):
        for text in ("Give each test a column", "It is in another file", "Show curves"):
            settle(dialog.runner, dialog.step_runner)
            click(find_button(dialog, text))

    window.prompts.answers = [prepare, may.cultures, in_dialog(check_join)]
    window.opener.open_path(may.results)
    settle()
    return may


def right_click(widget, at, text):
    QApplication.sendEvent(widget, QContextMenuEvent(QContextMenuEvent.Reason.Mouse, at, widget.mapToGlobal(at)))
    choose(text)


def choose(text):
    menu = QApplication.activePopupWidget()
    action = next(action for action in menu.actions() if action.text().startswith(text))
    QTest.mouseClick(menu, LEFT, pos=menu.actionGeometry(action).center())


def cell_centre(table, line, name):
    return table.visualRect(table.lazy.index(line, table.lazy.header.index(name))).center()


def step_texts(window):
    return [step.text for step in window.session.study.dataset.steps]


@pytest.fixture
def leave_out(window, settle, in_dialog):
    def leave_out(line):
        table = open_tab(window, "Table").table
        table.scrollTo(table.lazy.index(line, 0))
        window.prompts.answers = [in_dialog(presses("Haemolysed"))]
        right_click(table.viewport(), cell_centre(table, line, "CRP"), "Leave out")
        settle()

    return leave_out


def test_a_long_export_and_its_cultures_reach_a_curve_and_the_report(window, may, settle, leave_out, tmp_path):
    assert_matrix_is_a_brute_force_count(window, *may.cases("CRP"))
    leave_out(3)
    table = window.workspace.pages.table.table
    assert table.lazy.cell(3, 0) == "Left out: Haemolysed"
    assert table.lazy.is_struck(3)
    assert not table.lazy.is_struck(2)
    open_tab(window, "ROC")
    assert_matrix_is_a_brute_force_count(window, *may.cases("CRP", lambda case: case != "00103"))
    window.prompts.answers = [lambda dialog: click(dialog.ok), tmp_path / "report.pdf"]
    click(window.tools["export"])
    settle()
    text = " ".join(pdf_pages((tmp_path / "report.pdf").read_bytes()))
    assert all(words in text for words in ("00103 Haemolysed", "Joined may-cultures.csv", "3 unmatched", "120 rows"))


def test_a_step_is_switched_off_changed_undone_and_saved(window, may, settle, leave_out, in_dialog, tmp_path):
    leave_out(3)
    click(window.workspace.steps.lines[2].tick)
    settle()
    assert window.session.study.dataset.total == 60
    assert "switched off" in shown_text(window.workspace.steps)
    shortcut(window, Qt.Key.Key_Z)
    settle()
    window.prompts.answers = [in_dialog(presses("Clotted"))]
    click(find_button(window.workspace.steps.lines[2], "Change"))
    settle()
    window.prompts.answers = ["Save project", tmp_path / "p.rocv"]
    click(window.tools["save"])
    settle()
    may.cultures.unlink()
    window.opener.open_path(tmp_path / "p.rocv")
    settle()
    assert step_texts(window)[2] == "Left out 00103: Clotted"
    assert window.session.study.dataset.total == 59
    open_tab(window, "Table")
    click(find_button(window.workspace.steps.lines[2], "Remove"))
    settle()
    open_tab(window, "ROC")
    assert_matrix_is_a_brute_force_count(window, *may.cases("CRP"))


def test_a_count_is_a_link_to_its_rows(window, may):
    table = open_tab(window, "Table").table
    click(find_button(window.workspace.steps, "3 unmatched"))
    assert [table.lazy.cell(line, 0) for line in range(table.lazy.length)] == may.ids[57:]
    click(window.workspace.pages.table.show_all)
    assert table.lazy.length == 60


def test_a_step_that_the_study_needs_stays_when_it_is_switched_off(window, may, settle):
    open_tab(window, "Table")
    before = window.session.project
    window.prompts.answers = [False]
    click(window.workspace.steps.lines[1].tick)
    settle()
    assert "needs the column “Culture”" in window.prompts.messages[-1]
    assert window.session.project == before
    assert window.workspace.steps.lines[1].tick.isChecked()


def test_no_case_is_left_out_without_a_reason(window, may, settle, in_dialog):
    def check(dialog):
        assert not dialog.ok.isEnabled()
        assert "reason" in dialog.summary.text()
        QTest.keyClick(dialog.form.reason, Qt.Key.Key_Return)

    table = open_tab(window, "Cases").table
    settle()
    window.prompts.answers = [in_dialog(check, accepts=False)]
    right_click(table.viewport(), cell_centre(table, 0, "Row"), "Leave out “00100”")
    settle()
    assert len(step_texts(window)) == 2


def test_a_case_is_corrected_from_its_dot(window, may, settle, in_dialog):
    truth, scores = may.cases("CRP")
    highest = max(score for ill, score in zip(truth, scores, strict=True) if ill)
    view = window.workspace.pages.distribution
    dots = distribution_of(window.session.results, window.session.result).swarms[0]
    window.prompts.answers = [
        in_dialog(lambda dialog: retype(dialog.form.value, "2,5", False), presses("Typing error"))
    ]
    right_click(view.viewport(), view.frame.point(dots.x[-1], dots.y[-1]).toPoint(), "Correct")
    settle()
    scores[scores.index(highest)] = 2.5
    assert_matrix_is_a_brute_force_count(window, truth, scores)


def test_leaving_out_only_cases_that_a_test_got_wrong_is_pointed_out(window, may, leave_out):
    retype(window.workspace.threshold.editor.value, "11")
    calls = [(score >= 11) == ill for ill, score in zip(*may.cases("CRP"), strict=True)]

    def warned():
        return any(
            notice.code == "favourable-exclusions" and notice.test == 1
            for notice in window.workspace.pages.notices.notices
        )

    leave_out(calls.index(False))
    assert warned()
    leave_out(calls.index(True))
    assert not warned()


def test_a_columns_header_filters_by_ticks_or_by_a_range(window, may, settle, in_dialog):
    table = open_tab(window, "Table").table
    for name, action in (
        ("Site", lambda dialog: click(dialog.form.ticks.boxes[1])),
        ("PCT", lambda dialog: retype(dialog.form.low, "9", False)),
    ):
        window.prompts.answers = [in_dialog(action)]
        QTest.mouseClick(table.horizontalHeader().viewport(), LEFT, pos=QPoint(cell_centre(table, 0, name).x(), 8))
        choose("Keep or leave out")
        settle()
    open_tab(window, "ROC")
    kept = may.cases("CRP", lambda case: may.sites[case] == "South" and may.values["PCT"][case] >= 9)
    assert_matrix_is_a_brute_force_count(window, *kept)


def test_the_filters_dialog_leaves_cases_out_for_a_reason_and_undo_brings_them_back(window, may, settle, in_dialog):
    def give_reason(dialog):
        assert not dialog.ok.isEnabled()
        retype(dialog.form.reason, "Freezer failed", False)

    def tick_south(dialog):
        click(dialog.form.ticks.boxes[1])

    table = open_tab(window, "Table").table
    window.prompts.answers = [in_dialog(tick_south, lambda dialog: click(dialog.form.leave_out), give_reason)]
    QTest.mouseClick(table.horizontalHeader().viewport(), LEFT, pos=QPoint(cell_centre(table, 0, "Site").x(), 8))
    choose("Keep or leave out")
    settle()
    assert window.workspace.steps.lines[-1].step.text == 'Left out where Site = "South": Freezer failed'
    open_tab(window, "ROC")
    assert_matrix_is_a_brute_force_count(window, *may.cases("CRP", lambda case: may.sites[case] != "South"))
    shortcut(window, Qt.Key.Key_Z)
    settle()
    assert_matrix_is_a_brute_force_count(window, *may.cases("CRP"))


def test_a_ratio_needs_no_typing_and_becomes_a_test(window, may, settle, in_dialog):
    window.prompts.answers = [in_dialog()]
    pick_from_menu(window.workspace.steps.menu, "Compute")
    settle()
    may.values["ratio"] = {case: may.values["CRP"][case] / may.values["PCT"][case] for case in may.ids}
    result = window.session.results.tests[-1]
    assert result.name == "CRP/PCT"
    assert result.auc.value == pytest.approx(pairwise_auc(*may.cases("ratio")))


def test_the_formula_box_completes_names_and_marks_a_mistake(window, may, settle, in_dialog):
    def mark(dialog):
        assert dialog.form.formula.mistake == (6, 8)
        assert not dialog.ok.isEnabled()
        popup = dialog.form.formula.names.popup()
        QTest.mouseClick(popup.viewport(), LEFT, pos=popup.visualRect(popup.model().index(0, 0)).center())

    window.prompts.answers = [in_dialog(lambda dialog: retype(dialog.form.formula, "CRP + pc", False), mark)]
    pick_from_menu(window.workspace.steps.menu, "Compute")
    settle()
    assert step_texts(window)[-1] == "Computed = CRP + PCT"


def test_a_part_of_the_same_file_validates(window, may, settle, in_dialog):
    retype(window.workspace.threshold.editor.value, "11")
    page = open_tab(window, "Validate")
    window.prompts.answers = [
        in_dialog(lambda dialog: pick(dialog.form.column, "Site"), lambda dialog: click(dialog.form.ticks.boxes[0]))
    ]
    click(find_button(page, "Set cases aside"))
    settle()
    assert_matrix_is_a_brute_force_count(window, *may.cases("CRP", lambda case: may.sites[case] == "South"))
    north = count(*may.cases("CRP", lambda case: may.sites[case] == "North"), ">=", 11)
    assert f"In the Validation cohort it found {north['tp']} of {north['tp'] + north['fn']}" in shown_text(page)


def test_a_dropped_file_is_asked_about_and_can_add_cases(window, may, settle, in_dialog, tmp_path):
    more = tmp_path / "late.csv"
    more.write_text(text_of(["Result", "Analyte", "Specimen"], [(30, "CRP", "00009"), (31, "PCT", "00009")]))
    window.prompts.answers = [presses("It adds cases"), in_dialog()]
    drop(window, more)
    settle()
    truth, scores = may.cases("CRP")
    assert_matrix_is_a_brute_force_count(window, [*truth, False], [*scores, 30])


def test_next_months_files_go_through_the_same_steps(window, may, settle, leave_out, tmp_path):
    leave_out(3)
    leave_out(40)
    june = Month(tmp_path, "june", seed=2, first=130)
    window.prompts.answers = [
        june.results,
        presses("It is the next period"),
        "Choose its new file…",
        june.cultures,
        "Choose again",
    ]
    click(find_button(window.workspace.steps, "New data"))
    settle()
    assert "Left out 00103" in window.prompts.messages[-1]
    assert "Left out 00140" in window.prompts.messages[-1]  # June gives that ID to a case with other results.
    open_tab(window, "ROC")
    assert_matrix_is_a_brute_force_count(window, *june.cases("CRP"))


def test_pooled_results_are_spread_from_their_question(window, settle, tmp_path):
    may = Month(tmp_path)
    rows = [(case, int(ill), test, may.values[test][case]) for case, ill in may.truth.items() for test in may.values]
    may.results.write_text(text_of(["Specimen", "Disease", "Analyte", "Result"], rows))

    def accept(dialog):
        settle(dialog.runner)
        click(find_button(dialog, "Use this answer"))
        settle(dialog.runner, dialog.step_runner)
        click(dialog.ok)

    window.prompts.answers = [accept]
    window.opener.open_path(may.results)
    settle()
    assert [test.name for test in window.session.study.tests] == ["CRP", "PCT"]
    assert_matrix_is_a_brute_force_count(window, *may.cases("CRP"))


def test_a_computed_test_comes_back_with_its_step_and_follows_its_name(window, may, settle, in_dialog):
    open_tab(window, "Table")
    window.prompts.answers = [in_dialog(), in_dialog(lambda dialog: retype(dialog.form.name, "Ratio", False))]
    pick_from_menu(window.workspace.steps.menu, "Compute")
    names = []
    for act in (lambda line: line.tick, lambda line: line.tick, lambda line: find_button(line, "Change")):
        settle()
        QTest.qWait(5)
        click(act(window.workspace.steps.lines[2]))
        settle()
        names.append([test.name for test in window.session.study.tests][2:])
    assert names == [[], ["CRP/PCT"], ["Ratio"]]


def test_the_list_of_cases_left_out_has_those_that_the_user_left_out(window, may, leave_out):
    def read(dialog):
        model = dialog.table.lazy
        assert [model.cell(line, 3) for line in range(model.length)] == ["00103", *may.ids[57:]]

    leave_out(3)
    window.prompts.answers = [read]
    click(find_button(window.workspace.study, "List the cases"))
