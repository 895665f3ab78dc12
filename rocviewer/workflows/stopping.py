"""The signals that ask the program to stop: Ctrl+C, Ctrl+Break, `kill` and a terminal that closes."""

import signal
from collections.abc import Callable

_NAMES = ("SIGINT", "SIGBREAK", "SIGTERM", "SIGHUP")


def on_stop_signals(handle: Callable[[signal.Signals], object]) -> None:
    """Calls `handle` at each stop signal that this system has, unless it is being ignored, as under `nohup`."""
    for candidate in signal.Signals:
        if candidate.name in _NAMES and signal.getsignal(candidate) != signal.SIG_IGN:
            signal.signal(candidate, lambda number, _frame: handle(signal.Signals(number)))
