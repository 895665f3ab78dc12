"""The longest gap between the beats of a 5 ms timer, while the window works on one file."""

import sys
import time
from pathlib import Path

import numpy as np
from PySide6.QtCore import Qt, QTimer

from tests.benchmarks.driving import close_file, open_file, settle, start
from tests.benchmarks.measuring import report

MOST_MS = 100


def longest_stall(work):
    beats = [time.perf_counter()]
    timer = QTimer(interval=5, timerType=Qt.TimerType.PreciseTimer)
    timer.timeout.connect(lambda: beats.append(time.perf_counter()))
    timer.start()
    work()
    return 1000 * np.diff([*beats, time.perf_counter()]).max()


def main(path):
    window = start(path.parent)
    actions = window.menus.actions
    figures = window.workspace.pages
    project = path.with_name("project.rocv")

    def do(gesture, *answers):
        window.prompts.answers = list(answers)
        gesture()
        settle(window, window.services.autosave.runner)

    def visit_tabs():
        for page_id in figures.pages:
            do(lambda page_id=page_id: figures.show_page(page_id))

    def bootstrap():
        do(actions["band"].trigger)
        do(actions["spec"].trigger)

    def edit():
        commands = window.services.commands
        undo = window.session.undo
        for run in (commands.flip_direction, undo, commands.swap_labels, undo, commands.add_grey_zone):
            do(run)
        do(actions["hull"].trigger)

    for what, work in {
        "loading": lambda: open_file(window, path),
        "comparing": lambda: do(lambda: figures.show_page("tests")),
        "bootstrapping": bootstrap,
        "autosaving": lambda: do(window.services.autosave.timer.timeout.emit),
        "exporting": lambda: do(
            actions["export"].trigger, lambda dialog: dialog.ok.click(), path.with_name("report.pdf")
        ),
        "editing": edit,
        "visiting every page": visit_tabs,
        "saving": lambda: do(actions["save"].trigger, "Save project", project),
        "closing": lambda: close_file(window),
        "loading the project": lambda: do(lambda: window.opener.open_path(project)),
    }.items():
        report(f"  longest stall while {what}", longest_stall(work), MOST_MS, 1, "ms")
    assert window.prompts.answers == []
    assert window.session.path == project
    for made in (project, *path.parent.glob("report.*")):
        made.unlink()
    window.close()


if __name__ == "__main__":
    main(Path(sys.argv[1]))
