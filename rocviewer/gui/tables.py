"""Tables that ask for a cell only when it is on screen, and that copy into a spreadsheet."""

from collections.abc import Callable, Iterable, Sequence

from PySide6.QtCore import QAbstractTableModel, QLocale, QModelIndex, QPersistentModelIndex, Qt
from PySide6.QtGui import QGuiApplication, QKeyEvent, QKeySequence
from PySide6.QtWidgets import QHeaderView, QTableView

from rocviewer.report.csv_form import clipboard_text
from rocviewer.report.tables import Cell, Row

Index = QModelIndex | QPersistentModelIndex
ROOT = QModelIndex()


def copy_rows(rows: Iterable[Row]) -> None:
    QGuiApplication.clipboard().setText(clipboard_text(rows, QLocale().decimalPoint()))


class LazyModel(QAbstractTableModel):
    def __init__(self, header: Sequence[str], length: int, cell: Callable[[int, int], Cell]) -> None:
        super().__init__()
        self.header, self.length, self.cell = header, length, cell

    def rowCount(self, parent: Index = ROOT) -> int:
        return 0 if parent.isValid() else self.length

    def columnCount(self, parent: Index = ROOT) -> int:
        return 0 if parent.isValid() else len(self.header)

    def data(self, index: Index, role: int = Qt.ItemDataRole.DisplayRole) -> object:
        if role != Qt.ItemDataRole.DisplayRole:
            return None
        cell = self.cell(index.row(), index.column())
        return "" if cell is None else str(cell)

    def headerData(self, section: int, orientation: Qt.Orientation, role: int = Qt.ItemDataRole.DisplayRole) -> object:
        if role == Qt.ItemDataRole.DisplayRole and orientation == Qt.Orientation.Horizontal:
            return self.header[section]
        return section + 1 if role == Qt.ItemDataRole.DisplayRole else None


class TableView(QTableView):
    def __init__(self, name: str) -> None:
        super().__init__()
        self.setAccessibleName(name)
        self.setWordWrap(False)
        self.setTabKeyNavigation(False)
        self.setHorizontalScrollMode(QTableView.ScrollMode.ScrollPerPixel)
        self.verticalHeader().setSectionResizeMode(QHeaderView.ResizeMode.Fixed)
        self.verticalHeader().setDefaultSectionSize(22)
        self.horizontalHeader().setDefaultAlignment(Qt.AlignmentFlag.AlignLeft | Qt.AlignmentFlag.AlignVCenter)
        self.horizontalHeader().setHighlightSections(False)
        self.horizontalHeader().setResizeContentsPrecision(40)
        self.horizontalHeader().setMaximumSectionSize(420)
        self.lazy = LazyModel((), 0, lambda _row, _column: None)

    def show_model(self, model: LazyModel) -> None:
        old_selection = self.selectionModel()
        self.setModel(model)
        self.lazy = model
        if old_selection:
            old_selection.deleteLater()

    def copy(self, everything: bool = False) -> None:
        """The selected rectangle under its column names, or the whole table."""
        parts = [] if everything else self.selectionModel().selection().toList()
        rows, columns = range(self.lazy.length), range(len(self.lazy.header))
        if parts:
            rows = range(min(part.top() for part in parts), max(part.bottom() for part in parts) + 1)
            columns = range(min(part.left() for part in parts), max(part.right() for part in parts) + 1)
        header = tuple(self.lazy.header[column] for column in columns)
        copy_rows([header, *(tuple(self.lazy.cell(row, column) for column in columns) for row in rows)])

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.matches(QKeySequence.StandardKey.Copy):
            self.copy()
        elif event.key() in (Qt.Key.Key_Return, Qt.Key.Key_Enter):
            event.ignore()
        else:
            super().keyPressEvent(event)
