"""How slow work reports its progress, learns that it is no longer wanted, and gives way to the window."""

import threading
import time
from collections.abc import Callable

# Called with the share done, or None when that is unknown. It raises Cancelled to stop the work.
Progress = Callable[[float | None], None]


class Cancelled(Exception):
    """Raised by a progress report to stop work that is no longer wanted."""


def no_progress(_share: float | None) -> None:
    """The progress report for work that nobody watches or cancels."""


class WindowPriority:
    """Pauses workers while the window is falling behind, since only one thread runs Python at a time.

    The window calls `beat` on a timer. When a beat is late, or a drag is under way, `give_way` makes a worker sleep.
    """

    BEAT_SECONDS = 0.008
    _CLAIM = 0.04
    # A beat older than _LATE means that the window is behind. Past _GONE it has stopped, and workers go on.
    _LATE = 0.014
    _GONE = 0.2

    def __init__(self) -> None:
        self._latest = -self._GONE
        self._claimed_until = 0.0
        self._window_thread = 0

    def beat(self) -> None:
        """Notes that the window is keeping up. It must be called on the window's thread."""
        self._latest = time.monotonic()
        self._window_thread = threading.get_ident()

    def claim(self) -> None:
        """Holds workers back for a moment after a step of a drag, since the next step is likely to follow."""
        self.beat()
        self._claimed_until = self._latest + self._CLAIM

    def give_way(self) -> None:
        """Makes a worker sleep while the window is late or dragging. On the window's thread it does nothing."""
        while threading.get_ident() != self._window_thread:
            now = time.monotonic()
            is_dragging = now < self._claimed_until
            is_late = self._LATE < now - self._latest < self._GONE
            if not (is_dragging or is_late):
                return
            time.sleep(0.008)


WINDOW_PRIORITY = WindowPriority()
