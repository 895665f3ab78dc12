"""The time from a mouse move until every panel has been painted, on each tab where a threshold can be dragged."""

import sys
import time
from collections import defaultdict
from pathlib import Path

import numpy as np
from PySide6.QtWidgets import QApplication

from rocviewer.gui.plot.handle_view import HandleView
from rocviewer.model.edits.combination_edits import set_strategy
from tests.benchmarks.driving import open_file, settle, start
from tests.benchmarks.measuring import report, seconds
from tests.gui.driving import move, press, release

SHARES = np.abs(np.arange(301) * 0.0271 % 1.5 - 0.75) + 0.03  # to and fro along the curve, never to the same place
ROUNDS = 4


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
    """On the plot of a strategy's two tests. The strategy is undone afterwards."""
    tests = len(window.session.study.tests)
    window.session.apply("add", lambda study: set_strategy(study, "either", 1, 2), lambda new: new.tests[-1].in_use)
    window.workspace.pages.show_page("combine")
    settle(window)
    view = window.workspace.pages.page.findChild(HandleView)
    places = [view.frame.point(x, 0.02) for x in (*(0.3 + SHARES / 2), view.picture.handles[0].x)]
    times = timed_steps(view, places, lambda: window.session.results.tests[0].thresholds[0].point)
    while len(window.session.study.tests) > tests:
        window.session.undo()
        settle(window)
    return times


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


def steps_on_every_page(window):
    """By the page's title. The pages take turns, so that a slow spell of the machine falls on all alike."""
    pages = window.workspace.pages
    pages.cases.show_outcome("fp")
    rounds = defaultdict(list)
    for _ in range(ROUNDS):
        for page in map(pages.pages.get, ("roc", "precision-recall", "tests", "by-threshold", "cases")):
            rounds[page.title].append(drag_steps(window, page))
        rounds["Combine"].append(line_steps(window))
    return {title: np.concatenate(times) for title, times in rounds.items()}


def main(large, small):
    window = start(large.parent)
    open_file(window, large)
    cases = window.session.study.dataset.total
    many = steps_on_every_page(window)
    edit = np.median(edits(window))
    open_file(window, small)
    few = steps_on_every_page(window)
    for title, steps in many.items():
        medians = np.median(steps), np.median(few[title])
        report(f"A drag step on {title}, {cases:,} cases beside 1,000", *medians, 1.5, "ms")
        slow_steps = np.percentile(steps, 95), np.percentile(many["ROC"], 95)
        report("  its 95th percentile, beside ROC's", *slow_steps, 1.3, "ms")
    report("An edit that redraws everything, beside a drag step", edit, np.median(many["ROC"]), 4, "ms")
    window.prompts.answers = ["Don't save"]
    window.close()


if __name__ == "__main__":
    main(*map(Path, sys.argv[1:]))
