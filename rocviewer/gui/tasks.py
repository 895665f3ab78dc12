"""Slow work off the interface thread. A newer request cancels the older, and a late result is dropped."""

import gc
from collections.abc import Callable
from typing import Any, TypeVar

from PySide6.QtCore import QObject, QThread, Signal

from rocviewer.model.errors import InputError
from rocviewer.model.progress import Cancelled, Progress

T = TypeVar("T")


class _Job(QThread):
    def __init__(
        self,
        runner: "Runner",
        work: Callable[[Progress], Any],
        done: Callable[[Any], object],
        refused: Callable[[InputError], object],
    ) -> None:
        super().__init__(runner)
        self.work, self.done, self.refused = work, done, refused
        self.share: float | None = None
        self.cancelled = False
        self.result: Any = None
        self.error: Exception | None = None

    def _progress(self, share: float | None) -> None:
        if self.cancelled:
            raise Cancelled
        self.share = share

    def run(self) -> None:
        try:
            self.result = self.work(self._progress)
        except MemoryError:
            self.error = InputError("There is not enough memory for this.", "Close other programs, or use fewer tests.")
        except Exception as error:
            self.error = error


# The cycle collector runs on whichever thread sets it off, and Qt objects must die on the interface thread.
# So it rests while any job is at work.
_AT_WORK: set[_Job] = set()


def _join(job: _Job) -> None:
    job.wait()
    _AT_WORK.discard(job)
    if not _AT_WORK:
        gc.enable()


class Runner(QObject):
    busy_changed = Signal()

    def __init__(self, parent: QObject) -> None:
        super().__init__(parent)
        self.activity = ""
        self._current: _Job | None = None
        self._running: list[_Job] = []

    @property
    def is_busy(self) -> bool:
        return self._current is not None

    @property
    def share(self) -> float | None:
        return self._current.share if self._current else None

    def start(
        self,
        activity: str,
        work: Callable[[Progress], T],
        done: Callable[[T], object],
        refused: Callable[[InputError], object],
    ) -> None:
        if self._current:
            self._current.cancelled = True
        self.activity, self._current = activity, _Job(self, work, done, refused)
        self._running.append(self._current)
        self._current.finished.connect(self._collect)
        _AT_WORK.add(self._current)
        gc.disable()
        self._current.start()
        self.busy_changed.emit()

    def cancel(self) -> None:
        if self._current:
            self._current.cancelled = True
            self._current = None
            self.busy_changed.emit()

    def shut_down(self) -> None:
        self.cancel()
        for job in self._running:
            _join(job)

    def _collect(self) -> None:
        job = self.sender()
        assert isinstance(job, _Job)
        _join(job)
        self._running.remove(job)
        result, error, done, refused = job.result, job.error, job.done, job.refused
        del job.result, job.error, job.work, job.done, job.refused  # these can hold a whole dataset
        job.deleteLater()
        if job is not self._current:
            return
        self._current = None
        self.busy_changed.emit()
        if isinstance(error, InputError):
            refused(error)
        elif error:
            raise error
        else:
            done(result)
