"""The switch between a study's two cohorts."""

import pytest
from PySide6.QtCore import QPoint, QPointF, Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication, QMenu

from rocviewer.analyses.validation.options import SecondFile
from rocviewer.data.steps.filter import SetAside
from rocviewer.export.json_form import json_form
from rocviewer.model.edits.project_edits import add_study
from rocviewer.model.edits.step_edits import change_step
from rocviewer.model.project import Project
from rocviewer.support.progress import no_progress
from rocviewer.workflows.exporting import view_of
from rocviewer.workflows.projects import read_project, write_project
from tests.gui.driving import (
    assert_matrix_is_a_brute_force_count,
    click,
    drop,
    find_button,
    move,
    open_tab,
    pick_from_menu,
    press,
    release,
    retype,
    shown_text,
)
from tests.support import study_from

TRUTH = [1] * 40 + [0] * 40
FIRST = [*range(120, 160), *range(90, 130)]
LATER = [round(0.7 * value, 1) for value in FIRST]


@pytest.fixture
def switch(window, settle):
    later = study_from(TRUTH, x=LATER).dataset
    window.session.open(Project((study_from(TRUTH, x=FIRST, z=FIRST[::-1]).choosing(SecondFile(later)),)))
    settle()
    return window.workspace.pages.cohorts


def test_one_cohort_has_no_switch(opened):
    assert not opened.workspace.pages.cohorts.isVisible()


def test_the_matrix_and_the_cases_follow_the_switch(window, switch, settle):
    click(switch.validation)
    assert_matrix_is_a_brute_force_count(window, TRUTH, LATER)
    page = open_tab(window, "Cases")
    settle()
    assert "Validation cohort" in page.about.text()
    assert page.listing.cell(0, page.listing.keys.index("score")) == LATER[0]
    click(switch.development)
    assert_matrix_is_a_brute_force_count(window, TRUTH, FIRST)


def test_nothing_moves_a_threshold_over_validation_cases(window, switch):
    before = window.session.project
    click(switch.validation)
    plot = window.workspace.pages.roc
    press(plot, plot.marker_position(window.session.active))
    move(plot, QPointF(plot.width() / 2, 30))
    release(plot, QPointF(plot.width() / 2, 30))
    QTest.keyClick(plot, Qt.Key.Key_Right)
    QTest.keyClick(window.workspace.pages.distribution, Qt.Key.Key_Left)
    assert window.session.project == before
    assert not window.workspace.threshold.editor.value.isEnabled()
    assert "frozen" in switch.note.text()


def test_a_validation_case_cannot_leave_out_a_development_row(window, switch, settle):
    click(switch.validation)
    page = open_tab(window, "Cases")
    settle()
    menu = QMenu(page)
    page.table.fill_menu(menu, 0, 0)
    assert [action.isEnabled() for action in menu.actions()] == [False]


def test_a_new_threshold_is_shown_in_the_cohort_that_set_it(window, switch, settle):
    click(switch.validation)
    window.menus.actions["add"].trigger()
    settle()
    assert switch.development.isChecked()
    assert_matrix_is_a_brute_force_count(window, TRUTH, FIRST)


def test_other_edits_go_to_the_study_itself_and_undo_keeps_the_cohort(window, switch, settle):
    study = window.session.study
    retype(window.workspace.threshold.practice.prevalence, "5")
    click(switch.validation)
    retype(window.workspace.threshold.practice.prevalence, "2")
    assert window.session.shown.settings.prevalence == 0.02
    assert window.session.study.dataset == study.dataset
    assert window.session.study.tests == study.tests
    for _ in range(2):
        window.menus.actions["undo"].trigger()
    assert switch.validation.isChecked()


def test_removing_the_validation_or_leaving_the_study_shows_the_only_cohort(window, switch, settle):
    click(switch.validation)
    window.session.apply("remove", lambda study: study.without(SecondFile))
    assert not switch.isVisible()
    assert_matrix_is_a_brute_force_count(window, TRUTH, FIRST)
    window.menus.actions["undo"].trigger()
    assert_matrix_is_a_brute_force_count(window, TRUTH, LATER)
    window.session.change("add", lambda project, _: add_study(project, study_from(TRUTH, x=FIRST)))
    assert not switch.isVisible()
    window.session.go_to_study(1)
    assert switch.validation.isChecked()


def test_a_test_that_the_cohort_lacks_is_not_shown_under_its_name(window, switch):
    click(switch.validation)
    assert window.workspace.study.cards[2].interval.text() == "no results"
    click(window.workspace.study.cards[2].entry)
    assert switch.development.isChecked()
    assert switch.note.text() == "z has no results in Validation."


def test_names_and_the_cohort_on_show_are_saved_and_change_no_result(window, switch, tmp_path):
    def answer(dialog):
        for field, name in zip(dialog.fields, ("London", "Leeds"), strict=True):
            field.setText(name)
        dialog.accept()

    window.prompts.answers = [answer]
    click(switch.rename)
    before = json_form(view_of(window.session.project, window.session.study))
    click(switch.validation)
    with (tmp_path / "saved.rocv").open("wb") as stream:
        write_project(window.session.project, stream)
    project = read_project(tmp_path / "saved.rocv")
    window.session.open(project)
    assert switch.validation.text() == "Leeds"
    assert switch.validation.isChecked()
    assert json_form(view_of(project, project.current)) == before


def test_a_fall_in_all_results_leads_the_validation_page(window, switch, settle):
    page = open_tab(window, "Validate")
    settle()
    assert "From Development to Validation, the median of x fell 30%" in shown_text(page)


def test_every_page_can_be_shown_for_the_validation_cohort(window, switch, settle):
    click(switch.validation)
    for page in window.workspace.pages.pages.values():
        if not page.fills_page:
            window.workspace.pages.show_page(page.id)
            settle()
    assert window.session.is_frozen


def test_saving_a_page_s_figure_keeps_the_cohort_on_show(window, switch, settle):
    click(switch.validation)
    click(find_button(window.workspace.pages.page, "Save"))
    settle()
    assert window.services.figures.plan.parts[0].is_validation


def test_no_page_stands_beside_the_other_cohorts_sidebar(window, switch):
    click(switch.validation)
    assert "true condition, Validation cohort" in shown_text(open_tab(window, "Verdict"))
    open_tab(window, "Table")
    assert "prepared by the first file's steps" in shown_text(window.workspace.steps)


def test_the_batch_s_picture_names_its_cohort_and_the_sidebar_agrees(window, switch, settle, tmp_path):
    window.session.open(Project((study_from(TRUTH, x=FIRST).choosing(window.session.study.chosen(SecondFile)),)))
    (tmp_path / "batch.csv").write_text("x\n100\n130\n")
    click(switch.validation)
    page = open_tab(window, "New batch")
    drop(window, tmp_path / "batch.csv")
    settle()
    assert "above the Development cohort's own cases" in shown_text(page)
    assert "Validation" not in shown_text(window.workspace.study)


def column_on_show(page, name):
    model = page.table.lazy
    return [float(model.cell(line, model.header.index(name))) for line in range(model.length)]


def test_the_table_follows_the_switch(window, switch):
    click(switch.validation)
    page = open_tab(window, "Table")
    assert column_on_show(page, "x") == LATER
    click(switch.development)
    assert column_on_show(page, "x") == FIRST


def test_no_step_can_be_made_from_a_second_file_s_table(window, switch):
    page = open_tab(window, "Table")
    click(switch.validation)
    menu = QMenu(page)
    page.table.fill_menu(menu, 0, 1)
    assert [action.isEnabled() for action in menu.actions()] == [False]
    assert not window.menus.actions["exclude"].isEnabled()
    assert not window.menus.actions["correct"].isEnabled()
    click(switch.development)
    assert window.menus.actions["exclude"].isEnabled()


def test_a_validation_case_on_the_plot_is_found_in_the_table(window, switch):
    click(switch.validation)
    plot = window.workspace.pages.distribution
    QTest.qWait(1)
    spots = (QPoint(x, y) for y in range(0, plot.height(), 4) for x in range(0, plot.width(), 4))
    spot = next(spot for spot in spots if len(plot.cases_at(QPointF(spot))) == 1)
    case = plot.cases_at(QPointF(spot))[0]
    plot.customContextMenuRequested.emit(spot)
    menu = QApplication.activePopupWidget()
    pick_from_menu(menu, "Show")
    menu.close()
    page = window.workspace.pages.table
    assert page.isVisible()
    assert column_on_show(page, "x")[page.table.currentIndex().row()] == LATER[case]


def test_a_case_that_is_set_aside_is_left_out_of_its_own_cohort(window, settle, qtbot):
    project = Project((study_from(TRUTH * 2, x=FIRST + LATER, site=[1] * 80 + [2] * 80),))
    window.session.open(change_step(project, None, SetAside("site = 2"), no_progress)[0])
    settle()
    page = open_tab(window, "Table")
    click(window.workspace.pages.cohorts.validation)
    assert column_on_show(page, "x") == LATER
    assert not page.table.lazy.is_struck(0)

    def give_reason(dialog):
        retype(dialog.form.reason, "clotted", enter=False)
        qtbot.waitUntil(dialog.ok.isEnabled)
        click(dialog.ok)

    window.prompts.answers = [give_reason]
    menu = QMenu(page)
    page.table.fill_menu(menu, 0, 1)
    pick_from_menu(menu, "Leave out")
    settle()
    assert window.session.study.dataset.total == 80
    assert len(window.session.study.dataset.set_aside) == len(LATER) - 1
    assert column_on_show(page, "x") == LATER
    assert page.table.lazy.is_struck(0)
