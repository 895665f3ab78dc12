"""What the window asks and tells when another file brings new words, or changes a batch's calls."""

from pathlib import Path

import pytest
from PySide6.QtCore import Qt
from PySide6.QtTest import QTest

from rocviewer.analyses.batch.present import NewBatch
from rocviewer.analyses.catalogue import analyses_of
from rocviewer.data.steps.filter import Filter
from rocviewer.document.view import export_view
from rocviewer.gui.commands.steps import StepCommands
from rocviewer.model.results.results import analyse
from rocviewer.workflows.calls import call_rows
from rocviewer.workflows.privacy.sharing import copy_to_share
from tests.gui.driving import click, find_button, presses
from tests.gui.test_new_data import new_data
from tests.gui.test_next_period import EXCLUDING, NEXT, month, start, write  # noqa: F401
from tests.gui.test_preparing import in_dialog  # noqa: F401
from tests.gui.test_questions import picks
from tests.support import table_text

# ruff: noqa: F811

BY_SEX = "--group", "Sex", "--group-threshold", "F", "x>=8", "--group-threshold", "M", "x>=12"


def calls(study):
    results = analyse(study)
    return [row[5] for row in call_rows(export_view(results, results.shown[0].test.in_use))][1:]


def write_sexes():
    write("own.csv", table_text([0, 0, 1, 1] * 2, x=[5, 6, 9, 10, 7, 8, 13, 14], Sex=["F"] * 4 + ["M"] * 4))


@pytest.mark.parametrize(("purpose", "cases"), [(NEXT, 9), ("It validates", 9), ("It adds cases", 18)])
def test_the_cases_with_a_new_word_can_be_left_out_too(window, start, settle, in_dialog, purpose, cases):
    month("own", "yes")
    start(*EXCLUDING)

    def leave_out(dialog):
        assert "“gross”" in dialog.box.question.text
        picks("Leave them out too")(dialog)

    adding = [in_dialog()] if purpose == "It adds cases" else []
    new_data(window, settle, month("new", "gross", 50)[0], presses(purpose), *adding, leave_out)
    settle()
    study = window.session.study
    assert len(study.datasets[-1]) == cases
    assert study.dataset.steps[-1].text == 'Left out where Hem in ("gross"): haemolysed'


def test_leaving_them_out_loses_no_other_question_of_the_next_period(window, start, settle):
    def period(name, first, word):
        marks = [word, "no", "no", "no"] * 3
        return write(name, table_text([0, 1] * 6, x=range(first, first + 12), Hem=marks, Lip=marks[::-1]))

    period("own.csv", 5, "yes")
    start(*EXCLUDING, "--exclude-where", 'Lip = "yes"', "lipaemic")
    leave_out_twice = [picks("Leave them out too")] * 2
    new_data(window, settle, period("new.csv", 6, "gross"), presses(NEXT), *leave_out_twice)
    settle()
    assert len(window.session.study.dataset) == 6


def test_a_group_of_its_own_is_told_its_threshold(window, start, settle, in_dialog):
    write_sexes()
    start("--threshold", "x>=15", *BY_SEX)
    added = write("new.csv", table_text([0, 1], x=[3, 20], Sex=["Male"] * 2))

    def answer(dialog):
        assert dialog.box.question.choice("keep").label.endswith("all others: x ≥ 15")
        choice = find_button(dialog, "It is a group of its own")
        assert choice.width() >= choice.sizeHint().width()
        picks("It is a group of its own")(dialog)

    new_data(window, settle, added, presses("It adds cases"), in_dialog(), answer)


def test_a_batch_is_asked_about_its_groups(window, start, settle):
    write_sexes()
    start(*BY_SEX)
    batch = write("batch.csv", "x,Sex\n9,Female\n9,M\n")
    new_data(window, settle, batch, presses("It needs calls"), picks("It is “F”"))
    settle()
    assert calls(window.session.study) == ["positive", "negative"]
    assert calls(copy_to_share(window.session.project).current) == ["positive", "negative"]


@pytest.mark.parametrize(("words", "call"), [((), "no result"), (("--answer", "new-group=Female=F"), "positive")])
def test_the_command_line_does_not_stop_for_a_batchs_group(window, start, words, call):
    write_sexes()
    write("batch.csv", "x,Sex\n9,Female\n")
    start(*BY_SEX, "--apply", "batch.csv", *words)
    assert calls(window.session.study) == [call]
    assert not any(notice.question for notice in analyses_of(window.session.view).study_notices())


def test_added_cases_that_change_a_batchs_calls_say_so(window, start, settle, in_dialog):
    write("own.csv", table_text([0, 0, 1, 1], x=[1, 2, 20, 21]))
    write("batch.csv", "x\n0.5\n6\n7\n30\n")
    start("--apply", "batch.csv")
    added = write("new.csv", table_text([0, 1, 1], x=[3, 4, 5]))
    new_data(window, settle, added, presses("It adds cases"), in_dialog())
    assert "x: 2 calls changed, and the positives went from 1 to 3." in window.prompts.messages[-1]


def test_a_batchs_specimen_that_the_study_would_leave_out_says_so_in_every_list(window, start):
    month("own", "yes")
    write("batch.csv", "x,Hem\n90,yes\n90,no\n90,gross\n")
    start(*EXCLUDING, "--apply", "batch.csv", "--calls", "calls.csv")
    remark = "haemolysed: the study leaves out such specimens"
    _, marked, plain, doubtful = Path("calls.csv").read_text("utf-8").splitlines()
    assert marked.endswith(f"positive,,,{remark}")
    assert plain.endswith("positive,,,")
    assert "may leave out" in doubtful
    batch = analyses_of(window.session.view).find(NewBatch)
    assert next(batch.printed_lists()).texts[0][-1] == remark
    *_, listing = batch.page()
    assert listing.cell(0, len(listing.headings) - 1) == remark


def test_tab_goes_from_the_formula_to_the_reason(window, start, settle, in_dialog):
    month("own", "yes")
    start(*EXCLUDING)
    reached = []

    def tab(dialog):
        dialog.form.formula.setFocus()
        QTest.keyClick(dialog.form.formula, Qt.Key.Key_Tab)
        reached.append(dialog.focusWidget().accessibleName())

    window.prompts.answers = [in_dialog(lambda dialog: click(find_button(dialog, "Leave these")), tab, accepts=False)]
    window.findChild(StepCommands).add(Filter)
    settle()
    assert reached == ["Reason"]
