"""Loads the program behind the welcome page, in slices between which the window takes input.

This only gets ahead of need. `MainWindow.controls` and `Controls.workspace` import whatever is still missing, by the
plain statements that PyInstaller follows.
"""

import gc
import sys
from collections.abc import Callable, Sequence
from functools import partial
from importlib import import_module

from PySide6.QtCore import QTimer

from rocviewer.gui.session.tasks import Runner
from rocviewer.gui.shell.main_window import MainWindow
from rocviewer.workflows.memory import release_memory

_QUIET_MS = 300
# Each takes about as long as the next, once those before it are loaded. Many define Qt classes, so no worker may do it.
COMMAND_MODULES = (
    "numpy",
    "rocviewer.data.dataset",
    "rocviewer.model.results.results",
    "rocviewer.analyses.leader_catalogue",
    "rocviewer.analyses.catalogue",
    "rocviewer.gui.shell.controls",
)
WORKSPACE_MODULES = ("rocviewer.gui.plot.figure_view", "rocviewer.gui.shell.workspace")


def load_commands() -> None:
    """Imports at once what `MainWindow.controls` needs."""
    for module in COMMAND_MODULES:
        _load(module)


def load_soon(window: MainWindow) -> None:
    """After a pause, loads and builds all that opening a file will need."""
    slices: list[Callable[[], object]] = [
        *(partial(_load, module) for module in COMMAND_MODULES),
        lambda: window.controls,
        *(partial(_load, module) for module in WORKSPACE_MODULES),
        lambda: window.workspace.ensurePolished(),
        partial(_start_chores, window),
    ]
    QTimer.singleShot(_QUIET_MS, window, partial(_take_in_turn, window, slices))


def _take_in_turn(window: MainWindow, slices: Sequence[Callable[[], object]]) -> None:
    if slices:
        slices[0]()
        QTimer.singleShot(1, window, partial(_take_in_turn, window, slices[1:]))


def _load(module: str) -> None:
    """Imports a module without the cycle collector, which need never look through objects that last."""
    if module in sys.modules:
        return
    was_collecting = gc.isenabled()
    gc.disable()
    import_module(module)
    gc.freeze()
    if was_collecting:
        gc.enable()


def _start_chores(window: MainWindow) -> None:
    """Has a worker import the reader, and give memory back after each change of project."""
    from rocviewer.workflows.opening import load_reader

    chores = Runner(window)

    def tidy() -> None:
        chores.start("", lambda _: release_memory())

    chores.start("", lambda _: load_reader())
    window.session.opened.connect(lambda: QTimer.singleShot(_QUIET_MS, window, tidy))
