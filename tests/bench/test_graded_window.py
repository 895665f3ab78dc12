"""A newcomer with two readers' grades, from the import dialog to the table."""

import pytest
from PySide6.QtCore import Qt

from rocviewer.analyses.leader_catalogue import leader_of
from tests.gui.conftest import settle, window  # noqa: F401
from tests.gui.driving import click, find_button, shortcut, shown_table, shown_text

# ruff: noqa: F811

ROWS = "Negative,Negative Negative,Trace Trace,Trace Trace,Negative 1+,1+ 1+,Trace 2+,2+ 3+,1+"
TITLE = "New (rows) against Old (columns)"


@pytest.fixture
def open_for(window, settle, tmp_path):
    def open_for(page, first=lambda dialog: None):
        def accept(dialog):
            settle(dialog.runner)
            first(dialog)
            settle(dialog.runner)
            click(find_button(dialog, "Use this order"))
            settle(dialog.runner)
            click(dialog.ok)

        path = tmp_path / "readers.csv"
        path.write_text("\n".join(["Old,New", *ROWS.split()]))
        window.prompts.answers = [accept]
        window.opener.open_path(path, page)
        settle()
        return window.workspace.pages.page

    return open_for


@pytest.mark.parametrize("job", ["graded", "verdict"])
def test_verifying_an_assay_reaches_the_table_without_a_split(open_for, job):
    page = open_for(job)
    assert shown_table(page, TITLE)[2] == ("1+", "0", "0", "1", "0", "1", "2")
    assert "PPA" not in shown_text(page)


def test_an_ordinary_opening_offers_the_comparison(open_for):
    assert open_for("", lambda dialog: click(dialog.truth.graded)).title == "Grades"


def test_a_later_split_adds_ppa_at_the_same_grade_and_can_be_undone(window, settle, open_for):
    def split(dialog):
        settle(dialog.runner)
        for grade, buttons in dialog.truth.side_buttons.items():
            click(buttons[grade in ("Negative", "Trace")])
            settle(dialog.runner)
        click(dialog.ok)

    page = open_for("graded")
    window.prompts.answers = [split]
    click(find_button(window, "Change columns"))
    settle()
    assert shown_table(page, "Agreement")[3][:2] == ("PPA", "3 of 4")
    shortcut(window, Qt.Key.Key_Z)
    settle()
    assert len(shown_table(page, "Agreement")) == 3


def test_the_sample_opens_on_its_table(window, settle):
    window.opener.open_sample("grades")
    settle()
    assert window.workspace.pages.page.title == leader_of(window.session.study).title == "Grades"
