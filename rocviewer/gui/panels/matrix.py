"""The confusion matrix."""

from PySide6.QtCore import QEvent, QPointF, QRectF, Qt, Signal
from PySide6.QtGui import QHelpEvent, QMouseEvent, QPainter, QPaintEvent
from PySide6.QtWidgets import QToolTip, QWidget

from rocviewer.gui.theme import colours
from rocviewer.gui.widgets import tooltip
from rocviewer.model.phrases import OUTCOMES
from rocviewer.render.matrix import cell_boxes, paint_matrix
from rocviewer.report.document import Matrix

_MEANINGS = {
    "tp": "have the condition, and the test found them",
    "fp": "do not have the condition, but the test raised a false alarm",
    "fn": "have the condition, but the test missed them",
    "tn": "do not have the condition, and the test cleared them",
}


class MatrixView(QWidget):
    cell_clicked = Signal(str)

    def __init__(self) -> None:
        super().__init__()
        self.matrix: Matrix | None = None
        self.setFixedHeight(164)
        self.setMouseTracking(True)
        self.setAccessibleName("Confusion matrix")

    def show_matrix(self, matrix: Matrix) -> None:
        self.matrix = matrix
        self.setAccessibleDescription(
            ", ".join(f"{name} {getattr(matrix.counts, key)}" for key, name in OUTCOMES.items())
        )
        self.update()

    def paintEvent(self, event: QPaintEvent) -> None:
        if self.matrix:
            with QPainter(self) as painter:
                painter.setRenderHint(QPainter.RenderHint.Antialiasing)
                paint_matrix(painter, self.matrix, QRectF(self.rect()), colours())

    def _cell_at(self, position: QPointF) -> str | None:
        boxes = cell_boxes(self.matrix, QRectF(self.rect())) if self.matrix else {}
        return next((key for key, box in boxes.items() if box.contains(position)), None)

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        self.setCursor(
            Qt.CursorShape.PointingHandCursor if self._cell_at(event.position()) else Qt.CursorShape.ArrowCursor
        )

    def mousePressEvent(self, event: QMouseEvent) -> None:
        if event.button() == Qt.MouseButton.LeftButton and (key := self._cell_at(event.position())):
            self.cell_clicked.emit(key)

    def event(self, event: QEvent) -> bool:
        if event.type() != QEvent.Type.ToolTip or not isinstance(event, QHelpEvent) or self.matrix is None:
            return super().event(event)
        lines = [f"With the condition: {self.matrix.positive_name}", f"Without it: {self.matrix.negative_name}"]
        if key := self._cell_at(QPointF(event.pos())):
            lines = [f"These {getattr(self.matrix.counts, key):,} {_MEANINGS[key]}.", "Click to list them."]
        QToolTip.showText(event.globalPos(), tooltip(*lines), self)
        return True
