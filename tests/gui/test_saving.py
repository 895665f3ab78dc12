import zipfile

import pytest
from PySide6.QtCore import Qt
from PySide6.QtTest import QTest

from rocviewer.cli.analyze import run
from rocviewer.data.choice import ColumnChoice
from rocviewer.data.table import Source
from rocviewer.model.edits.project_edits import change_report
from rocviewer.model.project import Project
from rocviewer.workflows.opening import open_study
from rocviewer.workflows.projects import ProjectFile, read_project
from tests.gui.driving import click, retype
from tests.support import RATED_SCORES, RATED_TRUTH, table_text

ROWS = range(len(RATED_TRUTH))


def accept(dialog):
    click(dialog.ok)


def holds(path, text):
    with zipfile.ZipFile(path) as archive:
        return any(text.encode() in archive.read(name) for name in archive.namelist())


@pytest.fixture
def people(window, settle, tmp_path):
    data = tmp_path / "study.csv"
    names = [f"PLANTED {row}x" for row in ROWS]
    data.write_text(
        table_text(RATED_TRUTH, x=RATED_SCORES, Name=names, Born=[f"19{row % 90:02}-02-11" for row in ROWS])
    )
    window.session.open(Project((open_study(Source(data.name, data), ColumnChoice("truth", scores=("x",))),)))
    settle()
    return window


@pytest.fixture
def saved(people, settle, tmp_path):
    people.prompts.answers += [accept, tmp_path / "study.rocv"]
    click(people.tools["save"])
    settle()
    return tmp_path / "study.rocv"


def toggling(line):
    def toggle(dialog):
        spot = dialog.table.visualRect(dialog.table.model().index(line, 0)).center()
        QTest.mouseClick(dialog.table.viewport(), Qt.MouseButton.LeftButton, pos=spot)
        click(dialog.ok)

    return toggle


def test_the_first_save_asks_which_columns_to_keep(people, settle, tmp_path):
    path = tmp_path / "a.rocv"
    people.prompts.answers += [toggling(1), path]
    click(people.tools["save"])
    settle()
    assert not people.isWindowModified()
    retype(people.workspace.threshold.editor.value, "2")
    click(people.tools["save"])
    settle()
    assert not holds(path, "PLANTED")
    assert holds(path, "1931-02")
    people.opener.open_path(path)
    settle()
    people.prompts.answers += [toggling(0), path, True]
    people.menus.actions["save-as"].trigger()
    settle()
    assert not holds(path, "1931-02")


def test_the_recovery_copy_keeps_everything_until_the_choice_is_made(people, settle, tmp_path):
    def recovery_copy(value):
        retype(people.workspace.threshold.editor.value, value)
        people.services.autosave.timer.timeout.emit()
        settle(people.services.autosave.runner)
        (copy,) = tmp_path.glob("recovery/*/*.rocv")
        return copy

    assert holds(recovery_copy("2"), "PLANTED")
    people.prompts.answers += [accept, tmp_path / "a.rocv"]
    click(people.tools["save"])
    settle(people.services.autosave.runner)
    assert not holds(recovery_copy("3"), "PLANTED")


def test_a_copy_to_share_leaves_the_open_project_as_it_is(people, saved, settle, tmp_path):
    before = saved.read_bytes()
    for path, more in ((tmp_path / "shared.rocv", []), (saved, [True])):
        people.prompts.answers += ["Save the copy", path, *more]
        people.menus.actions["share"].trigger()
        settle()
    assert not holds(tmp_path / "shared.rocv", "study.csv")
    assert people.session.path == saved
    assert saved.read_bytes() == before


@pytest.mark.parametrize("is_reopened", [False, True])
def test_a_save_never_undoes_that_of_another_window(people, saved, settle, tmp_path, is_reopened):
    if is_reopened:
        people.opener.open_path(saved)
        settle()
    other = ProjectFile(saved)
    other.write(change_report(other.read(), notes="theirs"))
    retype(people.workspace.threshold.editor.value, "2")
    people.prompts.answers += [True, tmp_path / "mine.rocv"]
    click(people.tools["save"])
    settle()
    assert "changed by another window" in people.prompts.messages[-1]
    assert read_project(saved).report.notes == "theirs"
    assert read_project(tmp_path / "mine.rocv").current.tests[0].thresholds[0].setting.value == 2
    assert not people.isWindowModified()


def test_an_export_spares_the_data_of_a_reopened_project(people, saved, settle, tmp_path):
    data = (tmp_path / "study.csv").read_bytes()
    people.opener.open_path(saved)
    settle()
    for replacing in ([], [True]):
        people.prompts.answers += [accept, tmp_path / "study.pdf", *replacing]
        click(people.tools["export"])
        settle()
    assert sorted(path.name for path in tmp_path.glob("*.csv")) == ["study-results.csv", "study.csv"]
    assert run([str(saved), "--csv", str(tmp_path / "study.csv")]) == 2
    assert (tmp_path / "study.csv").read_bytes() == data


def test_an_export_replaces_another_table_only_if_its_name_is_typed(people, settle, tmp_path):
    other = tmp_path / "other.csv"
    other.write_text("a,b\n1,2\n")
    people.prompts.answers += [accept, tmp_path / "other.pdf"]
    click(people.tools["export"])
    settle()
    assert other.read_text() == "a,b\n1,2\n"
    people.prompts.answers += [accept, other, True]
    click(people.tools["export"])
    settle()
    assert "classifier" in other.read_text()
