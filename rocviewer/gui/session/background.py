"""Works out the slow results that the views on show are waiting for, one after another."""

from typing import Any, TypeVar

from PySide6.QtCore import QObject, QTimer, Signal

from rocviewer.gui.session.tasks import Runner
from rocviewer.model.cache import Job

T = TypeVar("T")


class Background(QObject):
    """Runs the jobs that views ask for while they redraw, and drops those that nobody needs any more."""

    ended = Signal()
    failed = Signal(str)

    def __init__(self, parent: QObject) -> None:
        super().__init__(parent)
        self.runner = Runner(self)
        self.runner.ended.connect(self.ended)
        self._needed: dict[object, Job[Any]] = {}
        self._in_hand: object = None  # the key of the job that was started last
        self._soon = QTimer(self, singleShot=True, interval=0)
        self._soon.timeout.connect(self._work_ahead)

    @property
    def is_working(self) -> bool:
        """Whether a job is being worked out, or is about to be."""
        return self._soon.isActive() or self.runner.is_busy

    def need(self, job: Job[T]) -> T | None:
        """The result if it is there. Otherwise it is worked out and `ended` follows, unless it has failed before."""
        result = job.peek()
        if result is None and job.failure is None:
            self._needed[job.key] = job
            self._soon.start()
        return result

    def forget_needs(self) -> None:
        """Forgets what was asked for, before a redraw. Work in hand is cancelled unless a view asks for it again."""
        self._needed = {}
        if self._in_hand is not None:
            self._soon.start()

    def hold_back(self, milliseconds: int) -> None:
        """Delays work until nothing new has been asked for so long. With 0 it starts at once, as usual."""
        self._soon.setInterval(milliseconds)
        if milliseconds:
            self.runner.cancel()

    def _work_ahead(self) -> None:
        if self.runner.is_busy and self._in_hand in self._needed:
            return
        self.runner.cancel()
        self._in_hand = next(iter(self._needed), None)
        if self._in_hand is not None:
            work = self._needed[self._in_hand].get
            self.runner.start("Calculating", work, refused=lambda error: self.failed.emit(str(error)))

    def stop(self) -> None:
        """Cancels the job in hand without starting the next."""
        self._soon.stop()
        self.runner.cancel()
