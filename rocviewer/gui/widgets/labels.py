"""Labels that follow a drag. A plain label has the whole window laid out again at every change of its text."""

from PySide6.QtCore import QSize, Qt
from PySide6.QtGui import QPainter, QPaintEvent, QResizeEvent
from PySide6.QtWidgets import QLabel, QSizePolicy
from typing_extensions import override

from rocviewer.gui.widgets.markup import tooltip
from rocviewer.render.direction import isolated

_WRAPPED = int(Qt.TextFlag.TextWordWrap)


class _PaintedLabel(QLabel):
    """Paints its own text. QLabel never gets the text, so a change does not start a new layout."""

    def __init__(self, role: str = "") -> None:
        super().__init__()
        self._text = ""
        self.setTextFormat(Qt.TextFormat.PlainText)
        self.setProperty("role", role)
        self.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Fixed)

    @override
    def text(self) -> str:
        return self._text

    def show_text(self, text: str) -> None:
        if text != self._text:
            self._text = text
            self.setAccessibleName(text)
            self._fit()
            self.update()

    def _fit(self) -> None:
        raise NotImplementedError


class ElidedLabel(_PaintedLabel):
    """One line, with the whole text in its tooltip."""

    @override
    def _fit(self) -> None:
        self.setToolTip(tooltip(self._text))

    @override
    def minimumSizeHint(self) -> QSize:
        return QSize(20, super().minimumSizeHint().height())

    @override
    def paintEvent(self, event: QPaintEvent) -> None:
        text = self.fontMetrics().elidedText(self._text, Qt.TextElideMode.ElideRight, self.width())
        with QPainter(self) as painter:
            painter.drawText(self.rect(), self.alignment(), isolated(text))


class WrappedLabel(_PaintedLabel):
    """As many lines as the text needs. The layout is redone only when their number changes."""

    @override
    def _fit(self) -> None:
        self.ensurePolished()
        height = self.fontMetrics().boundingRect(0, 0, self.width(), 0, _WRAPPED, isolated(self._text)).height()
        if height != self.maximumHeight():
            self.setFixedHeight(height)

    @override
    def resizeEvent(self, event: QResizeEvent) -> None:
        self._fit()

    @override
    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self) as painter:
            painter.drawText(self.rect(), _WRAPPED, isolated(self._text))
