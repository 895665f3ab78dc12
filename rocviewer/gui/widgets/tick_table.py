"""A table of any length with a tick on each row."""

from collections.abc import Callable, Sequence

from PySide6.QtCore import Qt, Signal
from PySide6.QtGui import QKeyEvent, QMouseEvent
from PySide6.QtWidgets import QTableView
from typing_extensions import override

from rocviewer.document.rows import Cell
from rocviewer.gui.widgets.tables import Index, LazyModel, TableView

_TICK_WIDTH = 26


class _TickModel(LazyModel):
    is_ticked: Callable[[int], bool]

    @override
    def data(self, index: Index, role: int = Qt.ItemDataRole.DisplayRole) -> object:
        if role == Qt.ItemDataRole.CheckStateRole and index.column() == 0 and index.row() < self.length:
            return Qt.CheckState.Checked if self.is_ticked(index.row()) else Qt.CheckState.Unchecked
        return super().data(index, role)


class TickTable(TableView):
    """A table whose owner keeps the ticks. A click on one, or Space, emits `toggled` with its row."""

    toggled = Signal(int)

    def __init__(self, name: str) -> None:
        super().__init__(name)
        self.is_on_tick = False  # whether the latest click was on a tick
        self.verticalHeader().hide()
        self.horizontalHeader().setStretchLastSection(True)
        self.setShowGrid(False)
        self.setSelectionBehavior(QTableView.SelectionBehavior.SelectRows)

    def show_ticks(
        self, header: Sequence[str], length: int, cell: Callable[[int, int], Cell], is_ticked: Callable[[int], bool]
    ) -> None:
        """Shows these rows, asking `is_ticked` about each one as it is painted."""
        model = _TickModel(header, length, cell)
        model.is_ticked = is_ticked
        self.show_model(model)

    @override
    def mousePressEvent(self, event: QMouseEvent) -> None:
        super().mousePressEvent(event)
        index = self.indexAt(event.position().toPoint())
        x = event.position().x() - self.columnViewportPosition(0)
        self.is_on_tick = index.isValid() and x < _TICK_WIDTH and event.button() == Qt.MouseButton.LeftButton
        if self.is_on_tick:
            self.toggled.emit(index.row())

    @override
    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() == Qt.Key.Key_Space and self.currentIndex().isValid():
            self.toggled.emit(self.currentIndex().row())
        else:
            super().keyPressEvent(event)
