"""The time from a mouse move until every panel has been painted, on each tab where a threshold can be dragged."""

import sys
import time
from pathlib import Path

import numpy as np
from PySide6.QtWidgets import QApplication

from rocviewer.gui.plot.handle_view import HandleView
from rocviewer.model.edits.combination_edits import set_strategy
from tests.benchmarks.driving import open_file, settle, start
from tests.benchmarks.measuring import report, seconds
from tests.gui.driving import move, press, release

SHARES = np.abs(np.arange(301) * 0.0271 % 1.5 - 0.75) + 0.03  # to and fro along the curve, never to the same place


def places_along(window, view):
    """Where the active threshold's handle stands at each of the shares. It is left at the last."""
    session = window.session
    handle = getattr(view, "marker_position", None) or view.line_position
    places = []
    for share in SHARES:
        session.move_to(int(share * len(session.result.curve.scores)))
        places.append(handle(session.active))
    settle(window)
    return places


def drag_steps(window, page):
    """The time of each step of a drag on this page, in milliseconds."""
    window.workspace.pages.show_page(page.id)
    settle(window)
    view = getattr(page, "view", window.workspace.pages.distribution)
    return timed_steps(view, places_along(window, view), lambda: window.session.threshold.point)


def line_steps(window):
    """On the plot of a strategy's two tests."""
    window.session.apply("add", lambda study: set_strategy(study, "either", 1, 2), lambda new: new.tests[-1].in_use)
    window.workspace.pages.show_page("combine")
    settle(window)
    view = window.workspace.pages.page.findChild(HandleView)
    places = [view.frame.point(x, 0.02) for x in (*(0.3 + SHARES / 2), view.picture.handles[0].x)]
    return timed_steps(view, places, lambda: window.session.results.tests[0].thresholds[0].point)


def timed_steps(view, places, point):
    def step(place):
        move(view, place)
        for _ in range(3):  # in case layouts or timers need a turn before the painting
            QApplication.processEvents()

    press(view, places[-1])
    times = []
    for place in places[-2::-1]:
        before, taken = point(), seconds(lambda place=place: step(place))
        times += [1000 * taken] * (point() != before)
    release(view, places[0])
    return np.array(times)


def edits(window):
    """The processor time of the window's own thread for each edit, in milliseconds. A worker sorts the cases."""
    window.workspace.pages.show_page("roc")
    settle(window)
    times = []
    commands = window.services.commands
    undo = window.session.undo
    for edit in (commands.flip_direction, undo, commands.swap_labels, undo, commands.add_grey_zone, undo) * 3:
        start = time.thread_time()
        edit()
        window.session.runner.wait()
        for _ in range(3):
            QApplication.processEvents()
        times.append(1000 * (time.thread_time() - start))
        settle(window)
    return times


def main(paths):
    """The first file is large, and the last has 1,000 cases."""
    window = start(paths[0].parent)
    figures = window.workspace.pages
    steps = {}
    for path in paths:
        open_file(window, path)
        figures.cases.show_outcome("fp")
        for page in map(figures.pages.get, ("roc", "precision-recall", "tests", "by-threshold", "cases")):
            steps.setdefault(page.title, []).append(drag_steps(window, page))
        if path == paths[0]:
            cases = window.session.study.dataset.total
            edit = np.median(edits(window))
        steps.setdefault("Combine", []).append(line_steps(window))
    for title, (many, few) in steps.items():
        report(f"A drag step on {title}, {cases:,} cases beside 1,000", np.median(many), np.median(few), 1.5, "ms")
        report("  its 95th percentile, beside a 60 Hz frame", np.percentile(many, 95), 1000 / 60, 1, "ms")
    report("Cases beside ROC", *(np.percentile(steps[title][0], 95) for title in ("Cases", "ROC")), 1.2, "ms")
    report("An edit that redraws everything, beside a drag step", edit, np.median(steps["ROC"][0]), 4, "ms")
    window.prompts.answers = ["Don't save"]
    window.close()


if __name__ == "__main__":
    main([Path(name) for name in sys.argv[1:]])
