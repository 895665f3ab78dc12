import faulthandler
import subprocess
import sys
import threading

import pytest
from PySide6.QtCore import Qt

from rocviewer.gui.session.watchdog import Watchdog
from rocviewer.gui.widgets.tables import LazyModel, TableView
from rocviewer.model.edits import threshold_edits
from rocviewer.support import log
from tests.gui.driving import click, shortcut
from tests.support import pdf_pages


def test_f1_opens_the_guide(window):
    shortcut(window, Qt.Key.Key_F1, Qt.KeyboardModifier.NoModifier)
    assert window.services.help.guide.isVisible()
    assert "Why accuracy misleads" in window.services.help.guide.page.toPlainText()


def test_about_shows_licences(window, settle):
    def read(dialog):
        dialog.names.setCurrentItem(dialog.names.findItems("Qt", Qt.MatchFlag.MatchStartsWith)[0])
        assert "LESSER GENERAL PUBLIC" in dialog.licence.toPlainText()

    window.prompts.answers.append(read)
    window.menus.actions["about"].trigger()
    settle()


def test_verify_and_save(window, settle, tmp_path):
    window.prompts.answers += [lambda dialog: click(dialog.ok), tmp_path / "v.pdf"]
    window.menus.actions["verify"].trigger()
    settle()
    assert "PASSED" in pdf_pages((tmp_path / "v.pdf").read_bytes())[0]


@pytest.mark.qt_no_exception_capture
def test_an_unexpected_exception_is_logged_told_once_and_loses_nothing(opened, settle, monkeypatch, tmp_path):
    monkeypatch.setattr(log, "log_path", lambda: tmp_path / "errors.log")
    monkeypatch.setattr(faulthandler, "enable", lambda file, **_: file.close())
    for module in (sys, threading):
        monkeypatch.setattr(module, "excepthook", module.excepthook)
    monkeypatch.setattr(threshold_edits, "add_threshold", lambda *_, **__: 1 / 0)
    Watchdog(opened, opened.prompts).install()
    before = opened.session.project
    click(opened.workspace.study.cards[1].add)
    click(opened.workspace.study.cards[1].add)
    settle()
    (message,) = opened.prompts.messages
    assert "errors.log" in message
    assert "ZeroDivisionError" in (tmp_path / "errors.log").read_text()
    assert opened.isVisible()
    assert opened.session.project is before


FAULTY_TABLE = """
from rocviewer.gui.shell.application import create_application
from rocviewer.gui.widgets.tables import LazyModel, TableView
application, table = create_application(print), TableView("")
try:
    table.show_model(LazyModel(["a"], 1, lambda row, column: [][row]))
    table.resizeColumnsToContents()
except IndexError:
    pass
print("still running", flush=True)
import os; os._exit(0)
"""


def test_a_fault_inside_a_method_that_qt_calls_is_no_crash():
    assert (
        "still running" in subprocess.run([sys.executable, "-c", FAULTY_TABLE], capture_output=True, text=True).stdout
    )


def test_a_wide_table_can_give_way_to_an_empty_one(qtbot):
    table = TableView("")
    qtbot.addWidget(table)
    table.show_model(LazyModel(list("abcdef"), 3, lambda *_: 1))
    table.show()
    table.empty()
    assert table.lazy.headerData(5, Qt.Orientation.Horizontal) is None
