"""The processor time of a drag step on the sample, beside a bare pyqtgraph plot. Both are 1440×900, at scale 2."""

import os
import tempfile
import time
from multiprocessing import get_context
from pathlib import Path

import numpy as np
import pyqtgraph as pg
from PySide6.QtCore import QPointF, Qt, qInstallMessageHandler
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication

from rocviewer.model.project import Project
from rocviewer.workflows.samples import SAMPLES
from tests.benchmarks.dragging import SHARES, places_along
from tests.benchmarks.driving import pause, settle, start
from tests.benchmarks.measuring import report
from tests.gui.driving import move, press, release

SIZE = 1440, 900
ROUNDS = 7


def step_time(view, places, position):
    """The processor time of all threads, in milliseconds, for each step that moved what `position` gives."""
    press(view, places[-1])
    moved = 0
    began = time.process_time()
    for place in places[-2::-1]:
        before = position()
        move(view, place)
        for _ in range(3):
            QApplication.processEvents()
        moved += position() != before
    taken = time.process_time() - began
    release(view, places[0])
    assert moved > len(places) / 2
    return 1000 * taken / moved


def our_step(window):
    window.raise_()
    pause(100)
    view = window.workspace.pages.roc
    places = places_along(window, view)
    return step_time(view, places, lambda: window.session.threshold.point)


def bare_step(curves):
    """As pyqtgraph draws by default: lines of one pixel, not smoothed."""
    pg.mkQApp()
    qInstallMessageHandler(lambda *_: None)  # QTest remarks that pyqtgraph does not accept the press, which it uses.
    pg.setConfigOption("mouseRateLimit", 0)  # It would skip the steps that come within 10 ms of another.
    plot = pg.PlotWidget()
    for (x, y), colour in zip(curves, "rgb", strict=True):
        plot.plot(x, y, pen=colour)
    line = pg.InfiniteLine(SHARES[-1], movable=True)
    plot.addItem(line)
    plot.resize(*SIZE)
    plot.show()
    QTest.qWaitForWindowExposed(plot)
    pause(100)
    assert plot.devicePixelRatio() == 2
    box = plot.getViewBox()
    places = [QPointF(plot.mapFromScene(box.mapViewToScene(QPointF(share, 0.5)))) for share in SHARES]
    times = []
    for _ in range(2):  # The first drag warms Qt's caches.
        line.setValue(SHARES[-1])
        move(plot, places[-1])  # The line takes a drag only once the mouse has hovered over it.
        times.append(step_time(plot, places, line.value))
    plot.close()
    return times[-1]


def main(folder):
    os.environ["QT_SCALE_FACTOR"] = "2"
    # The bare plot has a process of its own, so that none of the program's settings reach it.
    with get_context("spawn").Pool(1) as bare:
        window = start(folder)
        window.setWindowState(Qt.WindowState.WindowNoState)
        window.resize(*SIZE)
        window.session.open(Project((SAMPLES["screening"].open(),)))
        settle(window)
        assert window.size().toTuple() == SIZE
        assert window.devicePixelRatio() == 2
        curves = [result.curve for result in window.session.results.shown]
        points = [(curve.fp / curve.negatives, curve.tp / curve.positives) for curve in curves]
        times = [(our_step(window), bare.apply(bare_step, [points])) for _ in range(ROUNDS)]
    report("Processor time of a drag step on the sample, beside a bare plot", *np.median(times, axis=0), 1, "ms")
    window.prompts.answers = ["Don't save"]
    window.close()


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        main(Path(scratch))
