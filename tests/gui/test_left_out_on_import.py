"""The import dialog lists the cases left out in the words of the study that it will make."""

from dataclasses import replace

import pytest
from PySide6.QtTest import QTest

from rocviewer.model.project import Project
from tests.gui.driving import click, find_button
from tests.support import study_of

RESULTS = "truth,x\n" + "Positive,Positive\nNegative,Negative\nPositive,Negative\n" * 4 + ",Positive\n"
METHODS = "Old,New\n" + "".join(f"{n + 0.5},{n + 0.7}\n" for n in range(30)) + ",3.2\n"


@pytest.fixture
def reasons(window, settle):
    """Answers the next import dialog by listing the cases left out, and holds the first one's reason."""
    shown = []

    def read(listing):
        shown.append(listing.table.model().index(0, 2).data())
        listing.reject()

    def list_them(dialog):
        settle(dialog.runner)
        click(dialog.list_left_out)
        dialog.reject()

    window.prompts.answers = [list_them, read]
    return shown


@pytest.mark.parametrize(("kind", "reason"), [(0, "no true condition"), (1, "no comparator result")])
def test_new_data_go_by_the_answer_in_the_dialog(window, settle, reasons, tmp_path, kind, reason):
    list_them = window.prompts.answers[0]

    def choose(dialog):
        settle(dialog.runner)
        dialog.truth.kind.setCurrentIndex(kind)
        list_them(dialog)

    window.prompts.answers[0] = choose
    (tmp_path / "results.csv").write_text(RESULTS)
    window.opener.open_path(tmp_path / "results.csv", "verdict")
    settle()
    assert reasons == [reason]


def test_an_old_method_is_a_comparator(window, settle, reasons, tmp_path):
    list_them = window.prompts.answers[0]

    def cut_at_ten(dialog):
        settle(dialog.runner)
        QTest.keyClicks(dialog.truth.value, "10")
        list_them(dialog)

    window.prompts.answers[0] = cut_at_ten
    (tmp_path / "methods.csv").write_text(METHODS)
    window.opener.open_path(tmp_path / "methods.csv", "transfer")
    settle()
    assert reasons == ["no comparator result"]


def test_changed_columns_go_by_the_study(window, settle, reasons):
    window.session.open(Project((replace(study_of(RESULTS), is_agreement=True),)))
    settle()
    click(find_button(window, "Change columns"))
    settle()
    assert reasons == ["no comparator result"]
