import json
import shutil
import subprocess
import sys

import pytest
from PySide6.QtCore import Qt
from PySide6.QtGui import QImage
from PySide6.QtTest import QTest
from python_calamine import CalamineWorkbook

from rocviewer.gui.session.autosave import Autosave
from rocviewer.workflows.projects import read_project
from rocviewer.workflows.recovery import RecoveryCopy
from tests.gui.driving import (
    click,
    find_button,
    move,
    open_tab,
    press,
    presses,
    release,
    retype,
    shortcut,
    shown_counts,
    shown_rule,
)
from tests.support import count, csv_rows, pdf_pages, table_text


def test_save_tells_once_marks_the_title_and_reopens(opened, settle, tmp_path):
    path = tmp_path / "study.rocv"
    retype(opened.workspace.threshold.editor.value, "11")
    assert opened.isWindowModified()
    opened.prompts.answers += ["Save project", path]
    click(opened.tools["save"])
    settle()
    assert not opened.isWindowModified()
    assert opened.windowTitle().startswith("study.rocv")
    retype(opened.workspace.threshold.editor.value, "12")
    before = shown_counts(opened)
    opened.prompts.answers.append("Save")
    shortcut(opened, Qt.Key.Key_W)
    assert not opened.session.is_open
    assert sum("case data" in message for message in opened.prompts.messages) == 1
    click(find_button(opened.welcome, "study.rocv"))
    settle()
    assert shown_rule(opened) == ("≥", "12")
    assert shown_counts(opened) == before


def test_a_failed_save_keeps_the_window_open(opened, tmp_path):
    retype(opened.workspace.threshold.editor.value, "11")
    opened.prompts.answers += ["Save", "Save project", tmp_path / "nowhere" / "a.rocv", False]
    assert not opened.close()
    assert "no folder" in opened.prompts.messages[-1]


@pytest.fixture
def autosaved(opened, settle, tmp_path):
    def autosaved(value):
        retype(opened.workspace.threshold.editor.value, value)
        assert opened.services.autosave.timer.isActive()
        opened.services.autosave.timer.timeout.emit()
        settle(opened.services.autosave.runner)
        return {path.suffix: path for path in (tmp_path / "recovery").glob("*/*")}

    return autosaved


def test_the_recovery_copy_waits_for_a_drag_and_follows_it(opened, qtbot, settle, tmp_path):
    autosave = opened.services.autosave
    view = opened.workspace.pages.distribution
    press(view, view.line_position(opened.session.active))
    move(view, view.frame.point(0.2, 0))
    first_wait = autosave.timer.id()
    move(view, view.frame.point(0.3, 0))
    assert autosave.timer.id() != first_wait  # Each step starts the wait afresh.
    autosave.timer.setInterval(1)
    release(view, view.frame.point(0.3, 0))
    qtbot.waitUntil(lambda: not autosave.timer.isActive())
    settle(autosave.runner)
    (folder,) = (tmp_path / "recovery").iterdir()
    assert RecoveryCopy(folder).read().studies[0].tests == opened.session.study.tests


def test_the_data_are_kept_once_and_a_crash_loses_nothing(opened, autosaved, settle, tmp_path):
    data = autosaved("11")[".rocv"]
    written = data.stat().st_mtime_ns
    assert autosaved("12.5")[".rocv"].stat().st_mtime_ns == written
    crashed = tmp_path / "recovery" / "crashed"
    shutil.copytree(data.parent, crashed, ignore=shutil.ignore_patterns("lock"))
    dying = "import os, sys; from PySide6.QtCore import QLockFile; l = QLockFile(sys.argv[1]); l.lock(); os._exit(0)"
    subprocess.run([sys.executable, "-c", dying, crashed / "lock"], check=True)
    opened.prompts.answers += ["Don't save", "Restore"]
    opened.menus.actions["close"].trigger()
    settle(opened.services.autosave.runner)
    assert opened.services.autosave.offer_recovery(opened.opener.runner)
    settle()
    assert shown_rule(opened) == ("≥", "12.5")
    assert opened.isWindowModified()
    opened.prompts.answers.append("Don't save")
    assert opened.close()
    assert list((tmp_path / "recovery").iterdir()) == []


def test_a_second_copy_leaves_a_running_ones_work_alone(opened, autosaved):
    data = autosaved("11")[".rocv"]
    assert not Autosave(opened, opened.session, opened.prompts, opened._settings).offer_recovery(opened.opener.runner)
    assert data.exists()
    assert opened.prompts.messages == []


def test_turning_recovery_off_removes_the_copy(opened, autosaved, settle):
    data = autosaved("11")[".rocv"]
    opened.menus.actions["autosave"].trigger()
    settle(opened.services.autosave.runner)
    retype(opened.workspace.threshold.editor.value, "12")
    assert not data.parent.exists()
    assert not opened.services.autosave.timer.isActive()


@pytest.mark.parametrize("answer", ["Keep the values", "Choose again"])
def test_replace_data(opened, settle, tmp_path, answer):
    value = float(shown_rule(opened)[1])
    truth = [0, 0, 1, 1]
    scores = [1, 20, 30, 40]
    opened.prompts.answers += ["Save project", tmp_path / "may.rocv"]
    click(opened.tools["save"])
    settle()
    (tmp_path / "june.csv").write_text(table_text(truth, a=scores, chance=[0.1, 0.2, 0.3, 0.4]))
    opened.prompts.answers += [tmp_path / "june.csv", presses("It is the next period"), answer]
    opened.menus.actions["new-data"].trigger()
    settle()
    assert shown_counts(opened) == count(truth, scores, ">=", value if answer.startswith("Keep") else 30)
    assert opened.session.path is None
    assert len(read_project(tmp_path / "may.rocv").current.dataset) == 300


def test_window_pdf_csv_workbook_and_json_carry_the_same_figures(opened, data, settle, tmp_path):
    def choose(dialog):
        click(dialog.files["xlsx"])
        click(dialog.files["json"])
        click(dialog.ok)

    retype(opened.workspace.threshold.editor.value, "11.5")
    opened.prompts.answers += [choose, tmp_path / "r.pdf"]
    click(opened.tools["export"])
    settle()
    page = pdf_pages((tmp_path / "r.pdf").read_bytes())[0]
    from_json = json.loads((tmp_path / "r.json").read_text(encoding="utf-8"))["classifiers"][0]["thresholds"][0]
    from_csv = {row["measure"]: row for row in csv_rows(tmp_path / "r.csv") if row["classifier"] == "a"}
    sheet = CalamineWorkbook.from_path(tmp_path / "r.xlsx").get_sheet_by_name("Thresholds").to_python()
    from_book = {row[3]: row[4:] for row in sheet if row[0] == "a"}
    for key, cases in count(data[0], data[1]["a"], ">=", 11.5).items():
        assert shown_counts(opened)[key] == from_json[key] == int(from_csv[key]["value"]) == from_book[key][0] == cases
    click(opened.workspace.threshold.metrics.more)
    for key in ("sensitivity", "specificity", "ppv", "npv", "accuracy"):
        value, low, high = figures = list(from_json["metrics"][key].values())
        assert (
            [float(from_csv[key][part]) for part in ("value", "low", "high")]
            == figures
            == pytest.approx(from_book[key])
        )
        shown = opened.workspace.threshold.metrics.rows[key]
        assert f"{shown.value_text} {shown.range_text}" == f"{value:.1%} {100 * low:.1f}–{high:.1%}"
        assert f"{shown.value_text} {shown.range_text}" in page


def test_the_preview_follows_the_choices_which_are_remembered_and_print(opened, settle, tmp_path):
    logo = QImage(40, 20, QImage.Format.Format_RGB32)
    logo.fill(Qt.GlobalColor.red)
    logo.save(str(tmp_path / "logo.png"))

    preview = open_tab(opened, "Preview")
    report = opened.workspace.report
    settle()
    before = len(preview.sheets)
    retype(report.lines["laboratory"], "Cytology", enter=False)
    opened.prompts.answers.append(tmp_path / "logo.png")
    click(report.logo)
    for box in report.sections.boxes.values():
        if box.isChecked():
            click(box)
    settle()
    assert len(preview.sheets) == 1 < before
    opened.prompts.answers += [lambda dialog: click(find_button(dialog, "Print")), tmp_path / "printed.pdf"]
    click(opened.tools["export"])
    settle()
    (page,) = pdf_pages((tmp_path / "printed.pdf").read_bytes())
    assert "Cytology" in page
    opened.prompts.answers.append("Don't save")
    opened.menus.actions["ratings"].trigger()
    settle()
    remembered = opened.session.project.report
    assert remembered.laboratory == "Cytology"
    assert remembered.logo.startswith(b"\x89PNG")


def test_typing_the_notes_is_one_step_of_undo(opened):
    open_tab(opened, "Preview")
    QTest.keyClicks(opened.workspace.report.notes, "Lot 7")
    assert opened.session.project.report.notes == "Lot 7"
    click(opened.tools["undo"])
    assert opened.workspace.report.notes.toPlainText() == ""
    assert not opened.tools["undo"].isEnabled()


def test_a_project_reopens_at_its_active_threshold(opened, settle, tmp_path):
    click(opened.workspace.study.cards[2].entry)
    opened.menus.actions["add"].trigger()
    before = opened.session.active, shown_counts(opened)
    opened.prompts.answers += ["Save project", tmp_path / "a.rocv"]
    click(opened.tools["save"])
    settle()
    click(opened.workspace.study.cards[1].entry)
    assert not opened.isWindowModified()
    opened.opener.open_path(tmp_path / "a.rocv")
    settle()
    assert (opened.session.active, shown_counts(opened)) == before
    assert before[0] == (2, 2)


@pytest.mark.parametrize(("answer", "shown"), [("Save", "14"), ("Don't save", "11")])
def test_opening_the_open_project_again_shows_what_its_file_holds(opened, settle, tmp_path, answer, shown):
    path = tmp_path / "study.rocv"
    value = opened.workspace.threshold.editor.value
    retype(value, "11")
    opened.prompts.answers += ["Save project", path]
    click(opened.tools["save"])
    settle()
    retype(value, "14")
    opened.prompts.answers.append(answer)
    opened.opener.open_path(path)
    settle()
    assert value.text() == shown
    assert not opened.isWindowModified()
