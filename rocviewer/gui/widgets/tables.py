"""Tables that ask for a cell only when it is on screen, and that copy into a spreadsheet or a manuscript."""

from collections.abc import Callable, Iterable, Sequence

from PySide6.QtCore import (
    QAbstractTableModel,
    QEvent,
    QLocale,
    QMimeData,
    QModelIndex,
    QPersistentModelIndex,
    QSize,
    Qt,
)
from PySide6.QtGui import QContextMenuEvent, QGuiApplication, QKeyEvent, QKeySequence
from PySide6.QtWidgets import QHeaderView, QMenu, QTableView, QToolTip
from typing_extensions import override

from rocviewer.document.rows import Cell, Row, cell_shown
from rocviewer.export.csv_form import clipboard_html, clipboard_text
from rocviewer.gui.widgets.basics import pop_up
from rocviewer.support import formatting

Index = QModelIndex | QPersistentModelIndex
ROOT = QModelIndex()
ROW_HEIGHT = 22
_MEASURED_COLUMNS = 10
_MOST_COPIED_CELLS = 100_000


def copy_rows(rows: Iterable[Row]) -> None:
    """Puts the rows on the clipboard, as text for a spreadsheet and as a table for a word processor."""
    listed = list(rows)
    mark = QLocale().decimalPoint()
    content = QMimeData()
    content.setText(clipboard_text(listed, mark))
    content.setHtml(clipboard_html(listed, mark))
    QGuiApplication.clipboard().setMimeData(content)


def _no_cell(_row: int, _column: int) -> None:
    return None


class LazyModel(QAbstractTableModel):
    """A table's model that stores no cells: it calls `cell` with a row and a column for each one wanted."""

    def __init__(self, header: Sequence[str], length: int, cell: Callable[[int, int], Cell]) -> None:
        super().__init__()
        self.header = header
        self.length = length
        self.cell = cell

    @override
    def rowCount(self, parent: Index = ROOT) -> int:
        return 0 if parent.isValid() else self.length

    @override
    def columnCount(self, parent: Index = ROOT) -> int:
        return 0 if parent.isValid() else len(self.header)

    @override
    def data(self, index: Index, role: int = Qt.ItemDataRole.DisplayRole) -> object:
        if role != Qt.ItemDataRole.DisplayRole or index.row() >= self.length:
            return None
        return cell_shown(self.cell(index.row(), index.column()))

    @override
    def headerData(self, section: int, orientation: Qt.Orientation, role: int = Qt.ItemDataRole.DisplayRole) -> object:
        if role == Qt.ItemDataRole.DisplayRole and orientation == Qt.Orientation.Horizontal:
            # While models are exchanged, a view still asks for the sections of the earlier one.
            return self.header[section] if section < len(self.header) else None
        return section + 1 if role == Qt.ItemDataRole.DisplayRole else None


class _Header(QHeaderView):
    """Takes its height from the first few columns. Qt would measure up to two thousand."""

    def __init__(self) -> None:
        super().__init__(Qt.Orientation.Horizontal)
        self.setSectionsClickable(True)
        self.height_hint: int | None = None

    @override
    def sizeHint(self) -> QSize:
        if self.height_hint is None:
            self.ensurePolished()
            first = range(min(self.count(), _MEASURED_COLUMNS))
            self.height_hint = max((self.sectionSizeFromContents(place).height() for place in first), default=0)
        return QSize(self.defaultSectionSize(), self.height_hint)


class TableView(QTableView):
    """A view of a `LazyModel`, with rows of one height and a menu for copying."""

    def __init__(self, name: str) -> None:
        super().__init__()
        self.setAccessibleName(name)
        self._header = _Header()
        self.setHorizontalHeader(self._header)
        self.setWordWrap(False)
        self.setTabKeyNavigation(False)
        self.setHorizontalScrollMode(QTableView.ScrollMode.ScrollPerPixel)
        self.verticalHeader().setSectionResizeMode(QHeaderView.ResizeMode.Fixed)
        self.verticalHeader().setMinimumSectionSize(ROW_HEIGHT)
        self.verticalHeader().setDefaultSectionSize(ROW_HEIGHT)
        self.horizontalHeader().setDefaultAlignment(Qt.AlignmentFlag.AlignLeft | Qt.AlignmentFlag.AlignVCenter)
        self.horizontalHeader().setHighlightSections(False)
        self.horizontalHeader().setResizeContentsPrecision(40)
        self.horizontalHeader().setMaximumSectionSize(420)
        self.fill_menu: Callable[[QMenu, int, int], object] | None = None  # with entries for a line and a column
        self.addAction("Copy the selection", self.copy)
        self.addAction("Copy the whole table", self.copy_all)
        self.lazy = LazyModel((), 0, _no_cell)
        self.lazy.setParent(self)
        self.setModel(self.lazy)

    def show_model(self, model: LazyModel) -> None:
        """Shows the model, which the view then owns, and deletes the earlier one together with its selection."""
        earlier = self.lazy
        self.lazy = model
        model.setParent(self)
        self.setModel(model)
        self._header.height_hint = None
        self.updateGeometries()
        earlier.length = 0
        earlier.cell = _no_cell
        earlier.deleteLater()

    def empty(self) -> None:
        """Shows nothing, letting go of the data behind the cells."""
        self.show_model(LazyModel((), 0, _no_cell))

    def set_rows(self, length: int, cell: Callable[[int, int], Cell]) -> None:
        """Shows other rows under the same columns, keeping their widths and the place scrolled to."""
        model = self.lazy
        self.clearSelection()
        if length > model.length:
            model.beginInsertRows(ROOT, model.length, length - 1)
            model.length = length
            model.cell = cell
            model.endInsertRows()
        elif length < model.length:
            model.beginRemoveRows(ROOT, length, model.length - 1)
            model.length = length
            model.cell = cell
            model.endRemoveRows()
        model.cell = cell
        self.executeDelayedItemsLayout()  # left for later, it would have the table painted twice
        self.viewport().update()

    @override
    def contextMenuEvent(self, event: QContextMenuEvent) -> None:
        by_mouse = event.reason() == QContextMenuEvent.Reason.Mouse
        menu = QMenu(self)
        index = self.indexAt(event.pos()) if by_mouse else self.currentIndex()
        if self.fill_menu and index.isValid():
            self.fill_menu(menu, index.row(), index.column())
            menu.addSeparator()
        menu.addActions(self.actions())
        pop_up(menu, event.globalPos() if by_mouse else self.viewport().mapToGlobal(self.visualRect(index).center()))

    def copy_all(self) -> None:
        """Copies the whole table to the clipboard, with its headings."""
        self._copy(range(self.lazy.length), range(len(self.lazy.header)))

    def copy(self) -> None:
        """Copies the selected rectangle, or else the whole table."""
        parts = self.selectionModel().selection().toList()
        if not parts:
            self.copy_all()
            return
        rows = range(min(part.top() for part in parts), max(part.bottom() for part in parts) + 1)
        self._copy(rows, range(min(part.left() for part in parts), max(part.right() for part in parts) + 1))

    def _copy(self, rows: range, span: range) -> None:
        columns = [column for column in span if not self.isColumnHidden(column)]
        message = f"Copied {formatting.counted(len(rows), 'row')}."
        if len(rows) * len(columns) > _MOST_COPIED_CELLS:
            message = (
                "That is too much for the clipboard, so nothing was copied. Select fewer rows, or export a CSV file."
            )
        else:
            header = tuple(" ".join(self.lazy.header[column].split()) for column in columns)
            copy_rows([header, *(tuple(self.lazy.cell(row, column) for column in columns) for row in rows)])
        QToolTip.showText(self.mapToGlobal(self.rect().center()), message, self)

    @override
    def event(self, event: QEvent) -> bool:
        if (
            event.type() == QEvent.Type.ShortcutOverride
            and isinstance(event, QKeyEvent)
            and event.matches(QKeySequence.StandardKey.Copy)
        ):
            event.accept()  # or the window's own Copy would take it
        return super().event(event)

    @override
    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.matches(QKeySequence.StandardKey.Copy):
            self.copy()
        elif event.key() in (Qt.Key.Key_Return, Qt.Key.Key_Enter):
            event.ignore()
        else:
            super().keyPressEvent(event)
