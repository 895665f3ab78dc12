"""Questions in the window: in the dialog that is open, or before an edit is made."""

import pytest
from PySide6.QtCore import Qt
from PySide6.QtTest import QTest

from rocviewer.analyses.batch.options import APPLY
from rocviewer.analyses.validation.options import VALIDATE
from rocviewer.analyses.verdict.options import REQUIRE
from rocviewer.gui.commands.data_changer import DataChanger
from rocviewer.model.project import Project
from rocviewer.workflows.calls import call_rows
from tests.cli.test_questions import CODED, TRUTH, X, hiding, is_auc_of
from tests.gui.driving import click, find_button
from tests.gui.test_preparing import in_dialog  # noqa: F401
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
        return window.session.result.auc.value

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


def picks(choice):
    def answer(dialog):
        click(find_button(dialog, choice))
        click(dialog.ok)

    return answer


def require_an_auc(window, settle, answer):
    window.prompts.answers.append(answer)
    window.session.apply("add criterion", lambda study: REQUIRE.apply(study, "auc>=0.7"))
    settle()


def test_an_edit_and_its_answer_are_one_step_of_undo(wrong_way, settle):
    before = wrong_way.session.project
    require_an_auc(wrong_way, settle, picks("The test runs the other way"))
    assert wrong_way.session.result.auc.value == is_auc_of(TRUTH, X)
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
    assert window.session.result.auc.value == is_auc_of(TRUTH[:-1], X[:-1])


def test_rounded_ids_are_not_offered_as_a_test(open_answering, window, tmp_path):
    (tmp_path / "data.csv").write_text(table_text(TRUTH, SampleID=["2.04568E+11", "2.04569E+11"] * 30, x=X))
    open_answering(tmp_path / "data.csv", "")
    assert [test.name for test in window.session.study.tests] == ["x"]


def test_swapped_labels_can_be_the_answer_and_nothing_is_preselected(wrong_way, settle):
    def answer(dialog):
        assert dialog.box.picked is None
        picks("The labels are swapped")(dialog)

    require_an_auc(wrong_way, settle, answer)
    assert wrong_way.session.study.dataset.truth.positive.tolist() == [not ill for ill in TRUTH]
    assert wrong_way.session.result.test.direction == "higher"


@pytest.fixture
def second_file(window, settle, tmp_path):
    """Gives a study of whole numbers another file."""

    def second_file(flag, text, choice, **columns):
        window.session.open(Project((study_from(TRUTH, x=[round(50 * x) for x in X], **columns),)))
        settle()
        (tmp_path / "new.csv").write_text(text)
        window.prompts.answers.append(picks(choice))
        window.findChild(DataChanger).choose_file(flag, "applied", tmp_path / "new.csv")
        settle()
        settle()

    return second_file


def calls_in(window):
    return [(row[0], row[5]) for row in list(call_rows(window.session.view))[1:]]


@pytest.mark.parametrize(("choice", "call"), [("It means 1250", "positive"), ("It means 1.25", "negative")])
def test_a_batch_is_read_with_the_mark_that_is_answered(window, second_file, choice, call):
    second_file(APPLY, "id;x\nn1;1.250\nn2;2.400\n", choice)
    assert calls_in(window) == [("n1", call), ("n2", call)]


def test_a_second_file_is_read_with_the_mark_that_is_answered(window, second_file):
    second_file(VALIDATE, "truth;x\n0;1.250\n1;2.400\n", "It means 1250")
    assert window.session.study.datasets[1].scores["x"].values.tolist() == [1250, 2400]


def test_a_sum_under_a_batch_is_left_out_in_one_step_of_undo(window, second_file, settle):
    second_file(APPLY, "id,x\nn1,100\nn2,900\n,\n,1000\n", "Sums or averages")
    assert calls_in(window) == [("n1", "negative"), ("n2", "positive")]
    window.session.undo()
    settle()
    assert window.session.study.options == ()


@pytest.mark.parametrize("last", ["0,-99.0", "0,0 error", ",\n1,640"])
def test_the_preview_shows_and_marks_the_doubted_row(window, settle, tmp_path, last):
    (tmp_path / "data.csv").write_text(table_text(TRUTH, x=X).rstrip() + f"\n{last}\n")

    def look(dialog):
        settle(dialog.runner, dialog.step_runner)
        preview = dialog.preview
        assert 0 <= preview.rowViewportPosition(60) < preview.viewport().height()
        assert preview.model().problem(60, 1) == "Needs your answer below"
        assert preview.model().problem(59, 1) == ""
        click(find_button(dialog, "Cancel"))

    window.prompts.answers.append(look)
    window.opener.open_path(tmp_path / "data.csv")
    settle()


def test_ticks_survive_a_join(window, settle, tmp_path, in_dialog):  # noqa: F811
    results = "".join(f"S{row},{x + 1},{x}\n" for row, x in enumerate(X))
    (tmp_path / "results.csv").write_text(f"Sample ID,ferritin,marker\n{results}")
    (tmp_path / "truth.csv").write_text(
        "Sample ID,truth\n" + "".join(f"S{row},{ill}\n" for row, ill in enumerate(TRUTH))
    )

    def prepare(dialog):
        settle(dialog.runner, dialog.step_runner)
        assert dialog.choice.scores != ("marker",)
        click(dialog.tests.none)
        ticks = dialog.tests.list
        line = [profile.name for profile in dialog.tests.listed].index("marker")
        middle = ticks.visualRect(ticks.model().index(line, 0)).center()
        QTest.mouseClick(ticks.viewport(), Qt.MouseButton.LeftButton, pos=middle)
        for text in ("It is in another file", "Show curves"):
            settle(dialog.runner, dialog.step_runner)
            click(find_button(dialog, text))

    window.prompts.answers = [prepare, tmp_path / "truth.csv", in_dialog()]
    window.opener.open_path(tmp_path / "results.csv")
    settle()
    assert [test.name for test in window.session.study.tests] == ["marker"]
