"""Slow work off the interface thread. A newer request cancels the older unless it is queued.

Nothing waits for a cancelled job: it winds down by itself, and may outlive the dialog that started it.
"""

import gc
import sys
from collections import deque
from collections.abc import Callable
from dataclasses import dataclass, field
from functools import partial
from threading import Event
from typing import Any, TypeVar

from PySide6.QtCore import QCoreApplication, QEventLoop, QObject, Qt, QThread, QTimer, Signal
from shiboken6 import isValid
from typing_extensions import override

from rocviewer.support.errors import InputError
from rocviewer.support.progress import WINDOW_PRIORITY, Cancelled, Progress

T = TypeVar("T")
_MANY_MODULES = 50


@dataclass(eq=False)
class _Request:
    work: Callable[[Progress], Any]
    deliver: Callable[[Any, Exception | None], object]
    after: Event | None  # the end of an earlier request, which this one waits for
    ended: Event = field(default_factory=Event)
    share: float | None = None
    is_cancelled: bool = False

    def progress(self, share: float | None) -> None:
        if self.is_cancelled:
            raise Cancelled
        self.share = share
        WINDOW_PRIORITY.give_way()


class _Job(QThread):
    def __init__(self, request: _Request) -> None:
        super().__init__(QCoreApplication.instance())
        self.request = request
        self._outcome: tuple[Any, Exception | None] = None, None
        self.finished.connect(self._end)
        self._heartbeat = QTimer(
            self, interval=round(1000 * WINDOW_PRIORITY.BEAT_SECONDS), timerType=Qt.TimerType.PreciseTimer
        )
        self._heartbeat.timeout.connect(WINDOW_PRIORITY.beat)
        self._heartbeat.start()
        WINDOW_PRIORITY.beat()

    @override
    def run(self) -> None:
        request = self.request
        try:
            if request.after:
                request.after.wait()
            self._outcome = request.work(request.progress), None
        except MemoryError:
            advice = "Close other programs, or use fewer tests."
            self._outcome = None, InputError("There is not enough memory for this.", advice)
        except Cancelled:
            pass
        except Exception as error:
            self._outcome = None, error
        request.ended.set()

    def _end(self) -> None:
        self.wait()
        self._heartbeat.stop()
        _WORKERS.jobs.discard(self)
        QTimer.singleShot(0, _WORKERS.resume_collecting)
        request = self.request
        outcome = self._outcome
        del self.request, self._outcome  # these can hold a whole dataset
        self.deleteLater()
        if not request.is_cancelled:
            request.deliver(*outcome)


class _Workers:
    """The jobs at work, during which the cycle collector rests.

    It runs on whichever thread sets it off, and Qt objects must die on the interface thread.
    """

    def __init__(self) -> None:
        self.jobs: set[_Job] = set()
        self._modules = 0  # how many were loaded at the first job, or when objects were last frozen

    def start(self, request: _Request) -> None:
        self._modules = self._modules or len(sys.modules)
        gc.disable()
        job = _Job(request)
        self.jobs.add(job)
        job.start()

    def resume_collecting(self) -> None:
        if self.jobs:
            return
        if len(sys.modules) > self._modules + _MANY_MODULES:
            # A library has been imported. It will last, and looking through it would stall every later collection.
            self._modules = len(sys.modules)
            gc.freeze()
        gc.enable()


_WORKERS = _Workers()


def take_turn() -> None:
    """Lets the window paint and keep time between two steps of building a dialog."""
    loop = QEventLoop()
    QTimer.singleShot(1, loop.quit)
    loop.exec(QEventLoop.ProcessEventsFlag.ExcludeUserInputEvents)


def end_all_work() -> None:
    """Cancels every job and waits for it, before the program ends."""
    for job in _WORKERS.jobs:
        job.request.is_cancelled = True
    for job in _WORKERS.jobs:
        job.wait()


class Runner(QObject):
    """Runs one piece of work at a time on a worker, and hands its outcome to the interface thread."""

    busy_changed = Signal()
    ended = Signal()  # The work is over, whether it gave a result or failed.
    cancelled = Signal()

    def __init__(self, parent: QObject, in_turn: bool = False) -> None:
        """With `in_turn` a job starts only once the one before has wound down, as writers of one file must."""
        super().__init__(parent)
        self.activity = ""
        self._in_turn = in_turn
        self._current: _Request | None = None
        self._last_ended: Event | None = None
        self._queued: deque[Callable[[], None]] = deque()
        self.cancelled.connect(self._start_queued)

    @property
    def is_busy(self) -> bool:
        """Whether there is work in hand. Cancelled work that is winding down does not count."""
        return self._current is not None

    @property
    def share(self) -> float | None:
        """How much of the work in hand is done, from 0 to 1, if that is known."""
        return self._current.share if self._current else None

    def start(
        self,
        activity: str,
        work: Callable[[Progress], T],
        done: Callable[[T], object] = lambda _: None,
        refused: Callable[[InputError], object] = lambda _: None,
        finally_: Callable[[], object] = lambda: None,
    ) -> None:
        """Starts work, and cancels any in hand. `activity` names it beside the progress bar.

        `finally_` runs after `done` or `refused`, and also after an unexpected error.
        """

        def deliver(result: T, error: Exception | None) -> None:
            if not isValid(self):  # Its window or dialog has gone meanwhile, and nobody waits for this.
                return
            self._current = None
            self.busy_changed.emit()
            self.ended.emit()
            try:
                if isinstance(error, InputError):
                    refused(error)
                elif error:
                    raise error
                else:
                    done(result)
            finally:
                finally_()
                self._start_queued()

        if self._current:
            self._current.is_cancelled = True
        self.activity = activity
        self._current = _Request(work, deliver, after=self._last_ended if self._in_turn else None)
        self._last_ended = self._current.ended
        _WORKERS.start(self._current)
        self.busy_changed.emit()

    def queue(
        self,
        activity: str,
        work: Callable[[Progress], T],
        done: Callable[[T], object],
        refused: Callable[[InputError], object],
    ) -> None:
        """Starts once the earlier work is over, for work that must not replace it."""
        self._queued.append(partial(self.start, activity, work, done, refused))
        self._start_queued()

    def _start_queued(self) -> None:
        if self._queued and not self.is_busy:
            self._queued.popleft()()

    def cancel(self) -> None:
        """Stops the work in hand. What is queued goes on."""
        if self._current:
            self._current.is_cancelled = True
            self._current = None
            self.busy_changed.emit()
            self.cancelled.emit()

    def cancel_all(self) -> None:
        """Stops the work in hand, and drops what is queued."""
        self._queued.clear()
        self.cancel()

    def wait(self) -> None:
        """Returns once all work is over. Meanwhile the window is painted, but takes no input."""
        loop = QEventLoop()
        self.busy_changed.connect(loop.quit)
        while self.is_busy:
            loop.exec(QEventLoop.ProcessEventsFlag.ExcludeUserInputEvents)
