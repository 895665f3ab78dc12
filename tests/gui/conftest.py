import numpy as np
import pytest
from PySide6.QtCore import QEvent, QSettings, Qt, QThread, QTimer
from PySide6.QtWidgets import QApplication

from rocviewer.gui.shell.main_window import MainWindow
from rocviewer.gui.widgets import keyboard
from rocviewer.model.project import Project
from rocviewer.workflows import recovery
from tests.gui.driving import ScriptedPrompts
from tests.support import study_from


@pytest.fixture
def window(qtbot, tmp_path, monkeypatch):
    monkeypatch.setattr(recovery, "recovery_root", lambda: tmp_path / "recovery")
    keyboard.set_in_use(False)
    window = MainWindow(QSettings(str(tmp_path / "settings.ini"), QSettings.Format.IniFormat), ScriptedPrompts())
    window.setWindowState(Qt.WindowState.WindowNoState)
    window.resize(1366, 730)
    with qtbot.waitActive(window):
        window.show()
    yield window
    unused = window.prompts.answers
    window.prompts.answers = ["Don't save"]
    assert window.close()
    assert not any(thread.isRunning() for thread in QApplication.instance().findChildren(QThread))
    window.deleteLater()
    QApplication.processEvents()
    QApplication.sendPostedEvents(None, QEvent.Type.DeferredDelete)
    assert [widget for widget in QApplication.topLevelWidgets() if widget.isVisible()] == []
    assert unused == []


@pytest.fixture
def settle(qtbot, window):
    """Waits for background work, and for whatever it starts."""

    def settle(*others):
        qtbot.waitUntil(
            lambda: (
                not (
                    window.session.background.is_working
                    or any(timer.isActive() for timer in window.workspace.pages.findChildren(QTimer, "redraw"))
                    or any(runner.is_busy for runner in (*window.runners, *others))
                )
            ),
            timeout=60_000,
        )
        qtbot.wait(1)

    return settle


@pytest.fixture
def data():
    random = np.random.default_rng(5)
    truth = (random.random(300) < 0.3).astype(int)
    columns = {
        "a": random.normal(10 + 3 * truth, 2).round(1),
        "chance": (1 / (1 + np.exp(-random.normal(0.7 * truth)))).round(2),
    }
    return truth.tolist(), {name: scores.tolist() for name, scores in columns.items()}


@pytest.fixture
def opened(window, data, settle):
    window.session.open(Project((study_from(data[0], **data[1]),)))
    settle()
    return window
