"""The confusion matrix."""

from PySide6.QtCore import QPoint, QRectF, Qt, Signal
from PySide6.QtGui import QKeyEvent, QMouseEvent, QPainter, QPaintEvent, QResizeEvent
from typing_extensions import override

from rocviewer.document.blocks import Matrix
from rocviewer.document.people import amount_text, known_amount, why_unknown
from rocviewer.gui.widgets.explained import Explained
from rocviewer.gui.widgets.live_figure import StillPicture
from rocviewer.gui.widgets.theme import colours
from rocviewer.render.matrix import CELLS, cell_boxes, moving_numbers, paint_matrix_base
from rocviewer.render.shapes import pen
from rocviewer.render.text import Number, draw_number
from rocviewer.support import formatting


def _spoken(matrix: Matrix, key: str) -> str:
    name = matrix.words.outcomes.of(key)
    seen = getattr(matrix.counts.seen, key)
    return f"{name} {amount_text(matrix.counts, key)} ({seen} seen)" if matrix.counts.is_weighted else f"{name} {seen}"


def _meaning(matrix: Matrix, key: str) -> list[str]:
    counts = matrix.counts
    meaning = matrix.words.meanings.of(key)
    seen = getattr(counts.seen, key)
    if not counts.is_weighted:
        return [f"These {seen:,} {meaning}."]
    amount = known_amount(counts, key)
    cases = formatting.counted(seen, "case")
    if amount is None:
        return [f"This cannot be known, since {why_unknown(counts)}.", f"It holds {cases} seen."]
    return [f"An estimated {formatting.people(amount)} {meaning}.", f"That rests on {cases} seen."]


class MatrixView(Explained):
    """The four cells of a matrix. `cell_clicked` gives the key of the one chosen, such as "tp"."""

    cell_clicked = Signal(str)

    def __init__(self, is_clickable: bool = True) -> None:
        super().__init__()
        self.matrix: Matrix | None = None
        self._current = "tp"  # for the keyboard
        self._still = StillPicture(self, self._draw_base)
        self._base_key: object = None
        self._cells: dict[str, QRectF] = {}
        self._numbers: list[Number] = []
        self.setFixedHeight(164)
        self.setMouseTracking(is_clickable)
        self.setFocusPolicy(Qt.FocusPolicy.TabFocus if is_clickable else Qt.FocusPolicy.NoFocus)
        self.setAccessibleName("Confusion matrix")

    def show_matrix(self, matrix: Matrix) -> None:
        """Shows these counts, and words them for a screen reader."""
        self.matrix = matrix
        self.setAccessibleDescription(", ".join(_spoken(matrix, key) for key in CELLS))
        self._lay_out(matrix)

    def _lay_out(self, matrix: Matrix) -> None:
        """Has what has changed painted again: during a drag, only some of the numbers."""
        counts = matrix.counts
        box = QRectF(self.rect())
        cells = cell_boxes(matrix, box)
        class_sizes = None if counts.is_weighted else (counts.positives, counts.negatives)
        numbers = moving_numbers(counts, cells, box, colours())
        base_key = matrix.words, class_sizes, cells, colours()
        if base_key == self._base_key:
            for old, new in zip(self._numbers, numbers, strict=True):
                if old != new:
                    self.update(old.reach.united(new.reach))
        else:
            self._still.drop()
        self._base_key = base_key
        self._cells = cells
        self._numbers = numbers

    def _draw_base(self, painter: QPainter) -> None:
        if self.matrix:
            paint_matrix_base(painter, self.matrix, QRectF(self.rect()), colours())

    @override
    def resizeEvent(self, event: QResizeEvent) -> None:
        if self.matrix:
            self._lay_out(self.matrix)

    @override
    def paintEvent(self, event: QPaintEvent) -> None:
        region = event.region()
        with QPainter(self) as painter:
            self._still.paint(painter)
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            for number in self._numbers:
                if region.intersects(number.reach):
                    draw_number(painter, *number)
            if self.hasFocus() and self._cells:
                painter.setPen(pen(colours().accent, 2))
                painter.setBrush(Qt.BrushStyle.NoBrush)
                painter.drawRoundedRect(self._cells[self._current].adjusted(-2, -2, 2, 2), 8, 8)

    def _cell_at(self, at: QPoint) -> str | None:
        return next((key for key, box in self._cells.items() if box.contains(at)), None)

    @override
    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        is_on_cell = self._cell_at(event.position().toPoint())
        self.setCursor(Qt.CursorShape.PointingHandCursor if is_on_cell else Qt.CursorShape.ArrowCursor)

    @override
    def mousePressEvent(self, event: QMouseEvent) -> None:
        if event.button() == Qt.MouseButton.LeftButton and (key := self._cell_at(event.position().toPoint())):
            self.cell_clicked.emit(key)

    @override
    def keyPressEvent(self, event: QKeyEvent) -> None:
        row, column = CELLS[self._current]
        key = Qt.Key(event.key())
        moves = {
            Qt.Key.Key_Up: (0, column),
            Qt.Key.Key_Down: (1, column),
            Qt.Key.Key_Left: (row, 0),
            Qt.Key.Key_Right: (row, 1),
        }
        if key in moves:
            self._current = next(outcome for outcome, place in CELLS.items() if place == moves[key])
            self.update()
        elif key in (Qt.Key.Key_Return, Qt.Key.Key_Enter, Qt.Key.Key_Space):
            self.cell_clicked.emit(self._current)
        else:
            event.ignore()

    @override
    def explanation(self, at: QPoint) -> list[str]:
        assert self.matrix is not None
        if key := self._cell_at(at):
            hint = "Click to list the cases seen." if self.matrix.counts.is_weighted else "Click to list them."
            return [*_meaning(self.matrix, key), hint if self.hasMouseTracking() else ""]
        classes = self.matrix.words.classes
        return [f"Positive: {classes.positive}", f"Negative: {classes.negative}"]
