"""Progress and Cancel for background work. It appears only once the work has taken long enough to notice."""

from collections.abc import Sequence

from PySide6.QtCore import Qt, QTimer
from PySide6.QtWidgets import QProgressBar, QWidget

from rocviewer.gui.session.tasks import Runner
from rocviewer.gui.widgets.basics import button, label, row


class Activity(QWidget):
    """Shows the progress of the first of its runners that is busy, with a button to cancel it."""

    def __init__(self, runners: Sequence[Runner]) -> None:
        super().__init__()
        self._runners = runners
        self._text = label(role="muted")
        self._bar = QProgressBar()
        self._bar.setTextVisible(False)
        self._bar.setFixedWidth(140)
        self.cancel = button("Cancel", self._cancel, "link")
        self.setLayout(row(self._text, self._bar, self.cancel, spacing=10, margins=(0, 0, 10, 0)))
        self._timer = QTimer(self, interval=100)
        self._timer.timeout.connect(self._show_progress)
        for runner in runners:
            runner.busy_changed.connect(self._follow)
        self.hide()

    def _busy(self) -> Runner | None:
        return next((runner for runner in self._runners if runner.is_busy), None)

    def _follow(self) -> None:
        if self._busy():
            self._timer.start()
        else:
            self._timer.stop()
            self.hide()

    def _show_progress(self) -> None:
        if runner := self._busy():
            share = runner.share
            self._text.setText(self.fontMetrics().elidedText(runner.activity, Qt.TextElideMode.ElideMiddle, 320) + "…")
            self._bar.setRange(0, 0 if share is None else 100)
            self._bar.setValue(round(100 * (share or 0)))
            self.show()

    def _cancel(self) -> None:
        if runner := self._busy():
            runner.cancel()
