"""Questions in the window: in the dialog that is open, or before an edit is made."""

import pytest

from rocviewer.analyses.verdict.options import REQUIRE
from rocviewer.model.project import Project
from tests.cli.test_questions import CODED, TRUTH, X, hiding, is_auc_of
from tests.gui.driving import click, find_button
from tests.support import study_from, table_text


@pytest.fixture
def open_answering(window, settle):
    """Opens a file, and answers its one question in the import dialog."""

    def open_answering(path, choice):
        def answer(dialog):
            settle(dialog.runner, dialog.step_runner)
            assert not dialog.ok.isEnabled()
            if choice:
                click(find_button(dialog, choice))
            click(find_button(dialog, "Use this answer"))
            settle(dialog.runner, dialog.step_runner)
            settle(dialog.runner, dialog.step_runner)
            click(dialog.ok)

        window.prompts.answers.append(answer)
        window.opener.open_path(path)
        settle()
        settle()
        return window.session.test.auc.value

    return open_answering


@pytest.mark.parametrize(
    ("choice", "truth", "scores"), [("", TRUTH[:-1], X[:-1]), ("It is a real result", TRUTH, CODED)]
)
def test_a_code_is_asked_about_before_any_curve(open_answering, tmp_path, choice, truth, scores):
    (tmp_path / "data.csv").write_text(table_text(TRUTH, x=CODED))
    assert open_answering(tmp_path / "data.csv", choice) == is_auc_of(truth, scores)


def test_hidden_rows_are_left_out(open_answering, tmp_path):
    hiding(tmp_path / "data.xlsx", {1, 2, 3})
    assert open_answering(tmp_path / "data.xlsx", "") == is_auc_of(TRUTH[3:], X[3:])


def test_one_of_two_pooled_tests_is_kept(open_answering, tmp_path):
    (tmp_path / "data.csv").write_text(table_text(TRUTH, x=X, Analyte=["CRP"] * 30 + ["PCT"] * 30))
    assert open_answering(tmp_path / "data.csv", "PCT") == is_auc_of(TRUTH[30:], X[30:])


@pytest.fixture
def wrong_way(window, settle):
    window.session.open(Project((study_from(TRUTH, x=[-x for x in X]),)))
    settle()
    return window


def require_an_auc(window, settle, answer):
    window.prompts.answers.append(answer)
    window.session.apply("add criterion", lambda study: REQUIRE.apply(study, "auc>=0.7"))
    settle()


def test_an_edit_and_its_answer_are_one_step_of_undo(wrong_way, settle):
    before = wrong_way.session.project
    require_an_auc(wrong_way, settle, lambda dialog: click(dialog.ok))
    assert wrong_way.session.test.auc.value == is_auc_of(TRUTH, X)
    assert len(wrong_way.session.study.options) == 1
    wrong_way.session.undo()
    settle()
    assert wrong_way.session.project == before


def test_an_edit_whose_question_is_cancelled_is_not_made(wrong_way, settle):
    before = wrong_way.session.project
    require_an_auc(wrong_way, settle, lambda dialog: click(find_button(dialog, "Cancel")))
    assert wrong_way.session.project == before


def test_a_question_that_a_project_left_open_is_shown_until_it_is_answered(window, settle):
    window.session.open(Project((study_from(TRUTH, x=CODED),)))
    settle()
    window.prompts.answers.append(lambda dialog: click(dialog.ok))
    click(find_button(window, "Answer…"))
    settle()
    assert window.session.test.auc.value == is_auc_of(TRUTH[:-1], X[:-1])


def test_rounded_ids_are_not_offered_as_a_test(open_answering, window, tmp_path):
    (tmp_path / "data.csv").write_text(table_text(TRUTH, SampleID=["2.04568E+11", "2.04569E+11"] * 30, x=X))
    open_answering(tmp_path / "data.csv", "")
    assert [test.name for test in window.session.study.tests] == ["x"]
