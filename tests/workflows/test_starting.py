"""The start of the window, each time in a new process, since what matters is what has not been loaded yet."""

import os
import subprocess
import sys
import textwrap

import pytest

from rocviewer.analyses.leader_catalogue import LEADERS
from rocviewer.gui.commands.jobs import JOBS
from rocviewer.model.project import Project
from rocviewer.workflows.recovery import RecoveryCopy
from rocviewer.workflows.sample_names import SAMPLE_NAMES
from rocviewer.workflows.samples import SAMPLES

# Runs the program, with a script in the place of its event loop. Nothing is loaded ahead of need.
PROGRAM = """
import os, sys, time, traceback
from pathlib import Path
from PySide6.QtCore import QMimeData, QPointF, Qt, QTimer, QUrl
from PySide6.QtGui import QDropEvent
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication
from rocviewer.__main__ import main
from rocviewer.gui.shell import loading
from rocviewer.gui.widgets.prompts import Prompts
from rocviewer.workflows import recovery

loading._QUIET_MS = 1_000_000
recovery.recovery_root = lambda: Path("recovery")
asked = []
Prompts.file_to_open = lambda *_: asked.append("file")
Prompts.run = lambda _, dialog: asked.append(type(dialog).__name__)
Prompts.choose = lambda _, title, message, answers: asked.append(title) or answers[0]

def wait_until(condition):
    while not condition():
        QApplication.processEvents()
        time.sleep(0.005)

def script(window):
{script}

def drive(_):
    try:
        window = next(one for one in QApplication.topLevelWidgets() if one.isVisible())
        QTest.qWaitForWindowActive(window)
        window.repaint()
        script(window)
    except Exception:
        traceback.print_exc()
    sys.stdout.flush()
    os._exit(0)

QApplication.exec = drive
main()
"""
HEAVY = {"numpy", "pandas", "scipy", "pyqtgraph", "cattrs", "xlsxwriter"}
# The folders of which the welcome page needs nothing, and the most modules that it may need of the rest.
LATER = ("core", "data", "model", "analyses", "export", "gui.dialogs", "gui.plot", "gui.pages", "gui.sidebars")
MOST_MODULES = 60
SHOW_FILE = """
wait_until(lambda: window.session.is_open)
print(*asked, window.session.study.dataset.table.source.name, window.workspace.isVisible())
"""


@pytest.fixture
def run(tmp_path):
    def run(script, *arguments):
        places = dict.fromkeys(("XDG_CONFIG_HOME", "XDG_DATA_HOME", "XDG_STATE_HOME"), str(tmp_path))
        code = PROGRAM.format(script=textwrap.indent(textwrap.dedent(script), "    "))
        done = subprocess.run(
            [sys.executable, "-c", code, *arguments],
            cwd=tmp_path,
            env=os.environ | places | {"QT_QPA_PLATFORM": "offscreen"},
            capture_output=True,
            text=True,
            timeout=120,
        )
        assert done.returncode == 0, done.stderr
        assert "Traceback" not in done.stderr, done.stderr
        return done.stdout.strip()

    return run


def test_the_welcome_page_is_painted_with_few_modules(run):
    loaded = run("print(*sys.modules)").split()
    ours = [name.removeprefix("rocviewer.") for name in loaded if name.startswith("rocviewer.")]
    assert HEAVY.isdisjoint(loaded)
    assert [name for name in ours if name.startswith(LATER)] == []
    assert "gui.shell.welcome" in ours
    assert len(ours) <= MOST_MODULES


def test_the_rest_loads_by_itself_and_changes_nothing_on_show(run):
    script = """
    window.showNormal()  # The offscreen platform's screen is narrower than the window can be.
    window.resize(1366, 730)
    QTest.qWait(20)
    before = window.grab().toImage()
    loading._QUIET_MS = 0
    loading.load_soon(window)
    wait_until(lambda: "rocviewer.data.columns.guess" in sys.modules)
    print("pyqtgraph" in sys.modules, "pandas" in sys.modules, window.grab().toImage() == before)
    """
    assert run(script) == "True True True"


def test_overrides_that_are_defined_late_are_guarded(run):
    script = """
    window.controls
    from rocviewer.gui.widgets.live_table import LiveTable
    print(hasattr(LiveTable.paintEvent, "__wrapped__"))
    """
    assert run(script) == "True"


def test_an_early_click_opens_the_sample(run):
    click = "QTest.mouseClick(window.welcome.sample_buttons['markers'], Qt.MouseButton.LeftButton)"
    assert run(click + SHOW_FILE) == "tumour-markers.csv True"


def test_an_early_shortcut_is_obeyed_once(run):
    script = """
    QTest.keyClick(window.windowHandle(), Qt.Key.Key_N, Qt.KeyboardModifier.ControlModifier)
    print(*asked)
    """
    assert run(script) == "CountsDialog"


def test_a_menu_that_is_opened_early_is_whole(run):
    script = """
    bar = window.menuBar()
    QTest.mouseClick(bar, Qt.MouseButton.LeftButton, pos=bar.actionGeometry(bar.actions()[-1]).center())
    menu = QApplication.activePopupWidget()
    print([action.text() for action in menu.actions()], menu.size() == menu.sizeHint())
    """
    assert run(script) == "['&Guide', '&Verify installation…', '&About and licences'] True"


def test_a_file_that_is_dropped_early_is_read(run, tmp_path):
    (tmp_path / "lab.csv").write_text("truth,score\n1,3\n0,1\n")
    script = """
    content = QMimeData()
    content.setUrls([QUrl.fromLocalFile(os.path.abspath("lab.csv"))])
    keys = Qt.MouseButton.LeftButton, Qt.KeyboardModifier.NoModifier
    window.dropEvent(QDropEvent(QPointF(9, 9), Qt.DropAction.CopyAction, content, *keys))
    wait_until(lambda: asked)
    print(*asked)
    """
    assert run(script) == "ImportDialog"


def test_a_file_on_the_command_line_is_read(run, tmp_path):
    (tmp_path / "lab.csv").write_text("truth,score\n1,3\n0,1\n")
    assert run("wait_until(lambda: asked)\nprint(*asked)", "lab.csv") == "ImportDialog"


def test_the_sample_opens_from_the_command_line(run):
    assert run(SHOW_FILE, "--sample") == "cervical-screening.csv True"


@pytest.mark.parametrize("arguments", [(), ("--sample",)])
def test_work_that_a_crash_left_is_offered_first(run, tmp_path, arguments):
    folder = tmp_path / "recovery" / "crashed"
    folder.mkdir(parents=True)
    RecoveryCopy(folder).write(Project((SAMPLES["ratings"].open(),)))
    assert run(SHOW_FILE, *arguments) == "Restore your work? hanley-mcneil-1982.csv True"


def test_closing_at_once_loads_nothing(run):
    assert run("print(window.close(), 'numpy' in sys.modules)") == "True False"


def test_the_words_that_load_early_match_the_samples_and_the_jobs():
    assert list(SAMPLE_NAMES) == list(SAMPLES)
    pages = {kind.key: kind.page_id() for kind in LEADERS}
    assert {key: SAMPLES[job.sample].page for key, job in JOBS.items()} == pages
