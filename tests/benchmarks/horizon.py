"""What a step of the horizon costs, and a threshold's drag with weights, in processor time."""

import tempfile
import time
from dataclasses import replace
from pathlib import Path

import numpy as np
import pandas as pd
from PySide6.QtWidgets import QApplication

from rocviewer.core.curve import cut_at
from rocviewer.data.choice import ColumnChoice, FollowUp
from rocviewer.data.table import Source
from rocviewer.gui.plot.handle_view import HandleView
from rocviewer.model.edits.horizon_edits import set_horizon
from rocviewer.model.edits.threshold_edits import drag_threshold
from rocviewer.model.project import Project
from rocviewer.model.results.results import analyse
from rocviewer.model.study import Address
from rocviewer.workflows.opening import open_study
from tests.benchmarks.dragging import SHARES
from tests.benchmarks.driving import settle, start
from tests.benchmarks.measuring import report
from tests.gui.driving import move, press, release

HORIZONS = np.arange(10, 90, 2) / 10
ROUNDS = 5  # The best counts, as in the other benchmarks.
FRAME = 1000 / 60
IN_TIME = ColumnChoice("status", ("1",), ("0", "2"), ("score",), follow_up=FollowUp("years", 5, ("2",)))


def cohort_file(folder, size):
    """Every score and every time is distinct, which is the slowest kind."""
    random = np.random.default_rng(1)
    scores = random.normal(size=size)
    times = np.array(
        [random.uniform(0, 20, size), random.exponential(40 * np.exp(-scores)), random.exponential(60, size)]
    )
    path = folder / f"{size}.csv"
    columns = {"status": times.argmin(axis=0), "years": times.min(axis=0).clip(max=10), "score": scores}
    pd.DataFrame(columns).to_csv(path, index=False)
    return Source(path.name, path)


def milliseconds(step, values):
    """The median, over all threads."""
    times = []
    for value in values:
        began = time.process_time()
        step(value)
        times.append(1000 * (time.process_time() - began))
    return float(np.median(times))


def horizon_step(study):
    """Until the curve, its AUC, the criterion's threshold and the matrix's intervals are there."""
    results = analyse(study)

    def step(horizon):
        nonlocal results
        results = analyse(set_horizon(results.study, horizon), results)
        assert results.at(Address()).metrics

    return milliseconds(step, HORIZONS.tolist())


def threshold_step(study):
    results = analyse(study)
    curve = results.tests[0].curve

    def step(share):
        moved = drag_threshold(study, Address(), cut_at(curve, int(share * len(curve.scores))))
        assert analyse(moved, results).at(Address()).metrics

    return milliseconds(step, SHARES)


def shown(window, study, page):
    window.session.open(Project((study,)))
    window.workspace.pages.show_page(page)
    settle(window)
    return window.workspace.pages.page


def dragged(window, view, places):
    """From a mouse move until everything has been painted."""

    def step(place):
        move(view, place)
        window.session.runner.wait()
        for _ in range(3):
            QApplication.processEvents()

    press(view, places[0])
    taken = milliseconds(step, places[1:])
    release(view, places[-1])
    settle(window)
    return taken


def horizon_drag(window, study):
    view = shown(window, study, "in_time").findChild(HandleView)
    return dragged(window, view, [view.frame.point(horizon, 0.7) for horizon in (5, *HORIZONS)])


def threshold_drag(window, study):
    view = shown(window, study, "roc").view
    places = []
    for share in SHARES[:120]:
        window.session.move_to(int(share * len(window.session.result.curve.scores)))
        places.append(view.marker_position(Address()))
    settle(window)
    return dragged(window, view, places[::-1])


def main(folder):
    window = start(folder)
    for size, most in ((10_000, FRAME), (1_000_000, 100)):
        source = cohort_file(folder, size)
        study = open_study(source, IN_TIME)
        report(f"A step of the horizon at {size:,} cases", horizon_step(study), most, 1, "ms")
        painted = min(horizon_drag(window, study) for _ in range(ROUNDS))
        report("The same, from the mouse until painted", painted, most, 1, "ms")
    plain = open_study(source, replace(IN_TIME, follow_up=None))
    in_turn = [[threshold_drag(window, each) for each in (study, plain)] for _ in range(ROUNDS)]
    weighted_drag, plain_drag = np.min(in_turn, axis=0)
    report("A threshold's drag with weights, beside one without", weighted_drag, plain_drag, 1.2, "ms")
    print(f"Of which the numbers take {threshold_step(study):.2f} and {threshold_step(plain):.2f} ms")
    window.prompts.answers = ["Don't save"]
    window.close()


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as made:
        main(Path(made))
