"""The window's responsiveness. It needs a display."""

import gc
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import numpy as np
from PySide6.QtCore import QEvent, QEventLoop, QSettings, Qt, QTimer
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication

from rocviewer.gui.main_window import MainWindow
from rocviewer.model.choice import ColumnChoice
from rocviewer.model.project import Address
from rocviewer.model.results import analyse
from rocviewer.model.table import Source
from rocviewer.workflows import recovery
from rocviewer.workflows.opening import open_project
from tests.benchmarks.measuring import report, seconds, side_by_side, simulated
from tests.gui.driving import ScriptedPrompts, move, press, release

SHOWN = (
    "from PySide6.QtTest import QTest; import os; w.show(); QTest.qWaitForWindowExposed(w); w.repaint(); os._exit(0)"
)
BARE = f"import pyqtgraph as pg; a = pg.mkQApp(); w = pg.PlotWidget(); {SHOWN}"
OURS = f"""
from PySide6.QtWidgets import QApplication
def shown(_):
    w = next(one for one in QApplication.topLevelWidgets() if one.isVisible()); {SHOWN}
QApplication.exec = shown
from rocviewer.__main__ import main; main()
"""


def settle(window, *others):
    loop = QEventLoop()
    while window.session.is_working or any(runner.is_busy for runner in (*window.runners, *others)):
        QTimer.singleShot(10, loop.quit)
        loop.exec()


def load(path):
    return analyse(
        open_project(Source(path.name, path), ColumnChoice("truth", scores=tuple(f"t{n}" for n in range(5))))
    )


def drag_steps(window, page):
    """Milliseconds from each mouse move until every panel has been painted."""
    window.figures.show_page(page)
    settle(window)
    QTest.qWait(100)
    is_roc = page is window.figures.first
    view = window.figures.roc if is_roc else window.figures.distribution
    places = [
        view.frame.point(x, x**0.2 if is_roc else 0) for x in np.tile(np.linspace(0.3 - 0.25 * is_roc, 0.7, 50), 4)
    ]
    press(view, (view.marker_position if is_roc else view.line_position)(Address()))

    def step(place):
        move(view, place)
        for _ in range(3):  # the scene, the layouts and the painting each take a turn
            QApplication.processEvents()

    times = [1000 * seconds(lambda place=place: step(place)) for place in places]
    release(view, places[-1])
    return np.array(times)


def longest_stall(work):
    beats, timer = [time.perf_counter()], QTimer(interval=5, timerType=Qt.TimerType.PreciseTimer)
    timer.timeout.connect(lambda: beats.append(time.perf_counter()))
    timer.start()
    work()
    return 1000 * np.diff([*beats, time.perf_counter()]).max()


def stalls(window, path):
    def accept(dialog):
        settle(window, dialog.runner)
        dialog.ok.click()

    def doing(gesture, *answers):
        def work():
            window.prompts.answers = list(answers)
            gesture()
            settle(window, window.autosave.runner)

        return work

    actions = window.menus.actions
    for what, work in {
        "loading": doing(lambda: window.opener.open_path(path), accept),
        "comparing": doing(lambda: window.figures.show_page(window.figures.compare)),
        "bootstrapping": doing(actions["band"].trigger),
        "autosaving": doing(window.autosave.timer.timeout.emit),
        "exporting": doing(actions["export"].trigger, accept, path.with_name("report.pdf"), False),
    }.items():
        report(f"Longest stall while {what}, a million cases", longest_stall(work), 100, 1, "ms")


def resident_megabytes():
    QApplication.sendPostedEvents(None, QEvent.Type.DeferredDelete)
    gc.collect()
    return int(Path("/proc/self/statm").read_text().split()[1]) * 4096 / 1e6


def reopening(window, path):
    sizes = []
    for _ in range(50):
        window.session.open(load(path))
        settle(window)
        window.session.open(None)
        settle(window)
        sizes.append(resident_megabytes())
    report(
        "Memory after opening and closing 50 times, beside after 10",
        np.median(sizes[-5:]),
        np.median(sizes[5:10]),
        1.1,
        "MB",
    )


def main(folder):
    starts = (lambda code=code: subprocess.run([sys.executable, "-c", code], check=True) for code in (OURS, BARE))
    report("Start to a window, beside a bare pyqtgraph window", *side_by_side(*starts), 1.5)
    recovery.recovery_root = lambda: folder / "recovery"
    window = MainWindow(QSettings(str(folder / "settings.ini"), QSettings.Format.IniFormat), ScriptedPrompts())
    window.show()
    QTest.qWaitForWindowExposed(window)
    paths = [folder / f"{cases}.csv" for cases in (1_000_000, 1000)]
    for path in paths:
        simulated(int(path.stem), tests=5).to_csv(path, index=False)
    stalls(window, paths[0])
    window.autosave.toggle()
    for page in (window.figures.first, window.figures.cases):
        steps = []
        for path in paths:
            window.session.open(load(path))
            window.figures.cases.show_outcome("fp")
            steps.append(drag_steps(window, page))
        report(f"A drag step on {page.title}, a million cases beside 1,000", *map(np.median, steps), 1.5, "ms")
        report("  its 95th percentile, beside a 60 Hz frame", np.percentile(steps[0], 95), 1000 / 60, 1, "ms")
    if sys.platform == "linux":
        reopening(window, paths[0])
    window.close()


if __name__ == "__main__":
    application = QApplication([])
    with tempfile.TemporaryDirectory() as scratch:
        main(Path(scratch))
