"""Starts Qt and the main window."""

import gc
import os
import signal
import socket
import sys
from collections.abc import Callable
from pathlib import Path

from PySide6.QtCore import QMessageLogContext, QSettings, QSocketNotifier, QtMsgType, qInstallMessageHandler
from PySide6.QtGui import QIcon
from PySide6.QtWidgets import QApplication

from rocviewer import APP_NAME, __version__
from rocviewer.assets import resource
from rocviewer.gui.session.tasks import end_all_work
from rocviewer.gui.session.watchdog import Watchdog, guard_overrides
from rocviewer.gui.shell.loading import load_commands, load_soon
from rocviewer.gui.shell.main_window import MainWindow
from rocviewer.gui.widgets.painting import settle_layouts
from rocviewer.gui.widgets.prompts import Prompts
from rocviewer.workflows import recovery
from rocviewer.workflows.memory import use_one_heap
from rocviewer.workflows.stopping import on_stop_signals

# Python's thread switch interval. While a worker is busy, each call from Qt into Python waits up to this long.
_TURN_SECONDS = 0.0001


def create_application(cannot_open: Callable[[str], int]) -> QApplication:
    """Starts Qt. If that fails, the process ends with the status that `cannot_open` gives for the reason."""
    use_one_heap()
    os.environ.setdefault("QT_NO_GUI_THREADPOOL", "1")  # Qt would wake its helpers for every small patch of a drag.
    messages: list[str] = []

    def listen(kind: QtMsgType, _context: QMessageLogContext, message: str) -> None:
        messages.append(message)
        if kind == QtMsgType.QtFatalMsg:
            first_line = messages[0].strip().splitlines()[0]
            os._exit(cannot_open(f"no display can be reached ({first_line})."))

    qInstallMessageHandler(listen)
    application = QApplication(sys.argv[:1])
    qInstallMessageHandler(None)
    guard_overrides()
    application.setApplicationName(APP_NAME)
    application.setApplicationVersion(__version__)
    application.setDesktopFileName("rocviewer")
    application.setWindowIcon(QIcon(str(resource("icons", "rocviewer.svg"))))
    return application


def show_window(settings: QSettings, prompts: Prompts | None = None) -> MainWindow:
    """Shows the main window at once, and then loads the rest of the program."""
    window = MainWindow(settings, prompts)
    window.show()
    settle_layouts()  # Otherwise the cards would shift just after the first paint.
    gc.freeze()  # The objects made at start-up last, so later collections can skip them.
    gc.enable()
    sys.setswitchinterval(_TURN_SECONDS)
    load_soon(window)
    return window


def _tidy_when_stopped(application: QApplication) -> None:
    """Has a signal end the program only once workers have removed their unfinished files. The recovery file stays."""
    # Python cannot run a handler while Qt waits for events, but it can write the signal's number to a socket.
    receiver, sender = socket.socketpair()
    sender.setblocking(False)
    signal.set_wakeup_fd(sender.detach())
    on_stop_signals(lambda _: None)

    def stop() -> None:
        number = receiver.recv(1)[0]
        end_all_work()
        signal.signal(number, signal.SIG_DFL)
        signal.raise_signal(number)

    QSocketNotifier(receiver.fileno(), QSocketNotifier.Type.Read, application).activated.connect(stop)


def run(path: Path | None, sample: bool, cannot_open: Callable[[str], int]) -> int:
    """Runs the window until it closes, and gives the exit status. Restored work goes before a file or the sample."""
    application = create_application(cannot_open)
    _tidy_when_stopped(application)
    has_work = bool(sample or path or recovery.has_folders())
    if has_work:
        load_commands()  # Otherwise the window would stand blank meanwhile.
    window = show_window(QSettings(QSettings.Format.IniFormat, QSettings.Scope.UserScope, APP_NAME, "settings"))
    Watchdog(window, window.prompts).install()
    if has_work and not window.services.autosave.offer_recovery(window.opener.runner):
        if sample:
            window.opener.open_sample("screening")
        elif path:
            window.opener.open_path(path)
    status = application.exec()
    end_all_work()
    return status
