"""The real window, started as the program starts it, with a script for a user."""

from PySide6.QtCore import QEventLoop, QSettings, QTimer
from PySide6.QtTest import QTest

from rocviewer.gui.shell.application import create_application, show_window
from rocviewer.workflows import recovery
from tests.gui.driving import ScriptedPrompts, find_button


def start(folder):
    create_application(print)
    recovery.recovery_root = lambda: folder / "recovery"
    settings = QSettings(str(folder / "settings.ini"), QSettings.Format.IniFormat)
    settings.clear()
    window = show_window(settings, ScriptedPrompts())
    QTest.qWaitForWindowExposed(window)
    return window


def pause(milliseconds):
    loop = QEventLoop()
    QTimer.singleShot(milliseconds, loop.quit)
    loop.exec()


def settle(window, *others):
    pause(10)
    while (
        window.session.background.is_working
        or window.workspace.pages.preview.timer.isActive()
        or any(runner.is_busy for runner in (*window.runners, *others))
    ):
        pause(10)
    pause(10)


def accepting(window):
    def accept(dialog):
        pause(300)
        settle(window, dialog.runner)
        if not dialog.ok.isEnabled():  # Among several likely tests, none is ticked.
            find_button(dialog, "Select all").click()
            pause(300)
            settle(window, dialog.runner)
        dialog.ok.click()

    return accept


def open_file(window, path):
    """Through the import dialog, whose guesses are right for the simulated files."""
    window.prompts.answers = ["Don't save"] * window.session.is_modified + [accepting(window)]
    window.opener.open_path(path)
    settle(window)
    assert window.session.study.dataset.table.source.path == path
    assert len(window.session.results.shown) == 5


def close_file(window):
    window.prompts.answers = ["Don't save"]
    window.opener.close()
    settle(window)
