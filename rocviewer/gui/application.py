"""Starts Qt and the main window."""

import gc
import os
import signal
import sys
from collections.abc import Callable
from pathlib import Path

from PySide6.QtCore import QMessageLogContext, QSettings, QtMsgType, qInstallMessageHandler
from PySide6.QtGui import QIcon
from PySide6.QtWidgets import QApplication

from rocviewer import APP_NAME, __version__
from rocviewer.assets import resource
from rocviewer.gui.main_window import MainWindow
from rocviewer.gui.watchdog import Watchdog, guard_overrides
from rocviewer.workflows.opening import SAMPLES


def create_application(cannot_open: Callable[[str], int]) -> QApplication:
    said: list[str] = []

    def listen(kind: QtMsgType, _context: QMessageLogContext, message: str) -> None:
        said.append(message)
        if kind == QtMsgType.QtFatalMsg:
            os._exit(cannot_open(f"no display can be reached ({said[0].strip().splitlines()[0]})."))

    qInstallMessageHandler(listen)
    application = QApplication(sys.argv[:1])
    qInstallMessageHandler(None)
    guard_overrides()
    application.setApplicationName(APP_NAME)
    application.setApplicationVersion(__version__)
    application.setDesktopFileName("rocviewer")
    application.setWindowIcon(QIcon(str(resource("icons", "rocviewer.svg"))))
    return application


def run(path: Path | None, sample: bool, cannot_open: Callable[[str], int]) -> int:
    application = create_application(cannot_open)
    signal.signal(signal.SIGINT, signal.SIG_DFL)
    window = MainWindow(QSettings(QSettings.Format.IniFormat, QSettings.Scope.UserScope, APP_NAME, "settings"))
    Watchdog(window, window.prompts).install()
    window.show()
    gc.freeze()
    gc.enable()
    is_restoring = window.autosave.offer_recovery(window.opener.runner)
    if sample and not is_restoring:
        window.opener.open_sample(SAMPLES["screening"])
    elif path and not is_restoring:
        window.opener.open_path(path)
    return application.exec()
