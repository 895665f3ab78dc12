"""Turns an unexpected exception into a line in the log and a calm message. The window and its work stay."""

import faulthandler
import sys
import threading
import time
from collections.abc import Callable
from contextlib import suppress
from functools import wraps
from inspect import isfunction

from PySide6.QtCore import QObject, Qt, Signal

from rocviewer.gui.widgets.prompts import Prompts
from rocviewer.support.log import log_unexpected, open_log

_QUIET_SECONDS = 5


def guard_overrides(base: type = QObject) -> None:
    """Wraps each Qt method that the program overrides, so that a fault in it reaches the log like any other.

    PySide 6.9 crashes on an exception that leaves such a method before Python 3.11 has built its object. Catching and
    raising it again builds that object.
    """

    def guarded(method: Callable[..., object]) -> Callable[..., object]:
        @wraps(method)
        def call(*arguments: object, **named: object) -> object:
            try:
                return method(*arguments, **named)
            except Exception:
                raise

        return call

    kind: type
    for kind in base.__subclasses__():
        if kind.__module__.startswith("rocviewer."):
            from_qt = [vars(parent) for parent in kind.__mro__ if parent.__module__.startswith("PySide6")]
            for name, method in list(vars(kind).items()):
                is_plain = isfunction(method) and not name.startswith("_") and not hasattr(method, "__wrapped__")
                if is_plain and any(name in names for names in from_qt):
                    setattr(kind, name, guarded(method))
        guard_overrides(kind)


class Watchdog(QObject):
    """Logs the exceptions that nothing has caught, and tells the user of them."""

    _caught = Signal(str)

    def __init__(self, parent: QObject, prompts: Prompts) -> None:
        super().__init__(parent)
        self._prompts = prompts
        self._quiet_until = 0.0
        # Queued: the fault may have come from another thread, or from the middle of painting.
        self._caught.connect(self._tell, Qt.ConnectionType.QueuedConnection)

    def install(self) -> None:
        """Takes over the uncaught exceptions of every thread."""
        sys.excepthook = lambda _kind, error, _trace: self.report(error)
        threading.excepthook = lambda caught: self.report(caught.exc_value or caught.exc_type())
        with suppress(OSError):
            faulthandler.enable(open_log(), all_threads=False)  # a crash below Python still leaves a trace

    def report(self, error: BaseException) -> None:
        """Logs a fault, and tells the user unless they have only just been told of one."""
        message = log_unexpected(error)
        if time.monotonic() >= self._quiet_until:  # a fault in painting comes again with every repaint
            self._quiet_until = float("inf")
            self._caught.emit(message)

    def _tell(self, message: str) -> None:
        self._prompts.tell("Something went wrong", f"Your work is still open.\n\n{message}")
        self._quiet_until = time.monotonic() + _QUIET_SECONDS
