"""Tables that follow a drag. Qt's own painting asks the model seven questions a cell, which takes several frames."""

from functools import lru_cache

from PySide6.QtCore import QItemSelectionModel, QRect, QRectF, QSize, Qt
from PySide6.QtGui import QKeyEvent, QPainter, QPaintEvent, QPixmap, QResizeEvent
from PySide6.QtWidgets import QHeaderView
from typing_extensions import override

from rocviewer.document.rows import Cell, Printed, cell_shown
from rocviewer.document.tables import ResultTable
from rocviewer.gui.widgets.basics import paint_focus
from rocviewer.gui.widgets.keyboard import reveal
from rocviewer.gui.widgets.tables import ROW_HEIGHT, LazyModel, TableView
from rocviewer.gui.widgets.theme import colours
from rocviewer.render.direction import ISOLATE, isolated
from rocviewer.render.fonts import Face, qt_font, shortened, text_width
from rocviewer.render.shapes import tint

Tops = dict[int, int]  # by row
Columns = dict[int, tuple[int, int]]  # each one's left edge and width
_FACE = Face(13, plain=True)
_BASELINE = 16
_PADDING = 6
_SORT_ARROW = 22
_WIDEST_COLUMN = 260
_SLACK = 6  # what a column gives up before a table scrolls sideways
_MOST_CHARACTERS = 500
_MEASURED_ROWS = 40
_MEASURED_COLUMNS = 60


@lru_cache(maxsize=512)
def _advance(character: str) -> float:
    return text_width(character, _FACE)


def _width(text: str) -> float:
    return sum(map(_advance, text))


def _lines_width(text: str) -> float:
    return max(map(_width, text.split("\n")))


@lru_cache(maxsize=1024, typed=True)
def _fitted(cell: Cell, room: int) -> str:
    text = " ".join(cell_shown(cell)[:_MOST_CHARACTERS].splitlines())
    return isolated(text if _width(text) <= room else shortened(text, _FACE, room))


def _width_needed(heading: str, texts: list[str]) -> int:
    widest = max([_lines_width(heading) + _SLACK, *map(_lines_width, texts)])
    return min(round(widest) + 14, _WIDEST_COLUMN)


def _right_edge(columns: Columns) -> int:
    left, width = max(columns.values())
    return left + width


def _sections(header: QHeaderView, start: int, end: int) -> range:
    """The rows or columns between two pixels."""
    first = header.logicalIndexAt(start)
    last = header.logicalIndexAt(end)
    return range(0) if first < 0 else range(first, header.count() if last < 0 else last + 1)


def _draw_texts(painter: QPainter, texts: tuple[str, ...], columns: Columns, top: int) -> None:
    for text, (left, _) in zip(texts, columns.values(), strict=True):
        if is_joined := ISOLATE in text:  # Arabic letters join only when they are shaped
            painter.setFont(qt_font(_FACE._replace(plain=False)))
        painter.drawText(left + _PADDING, top + _BASELINE, text)
        if is_joined:
            painter.setFont(qt_font(_FACE))


def _paint_grid(painter: QPainter, tops: Tops, columns: Columns) -> None:
    right = _right_edge(columns) - 1
    bottom = max(tops.values()) + ROW_HEIGHT - 1
    grid = tint(colours().grid, 1)
    for y in tops.values():
        painter.fillRect(0, y + ROW_HEIGHT - 1, right, 1, grid)
    for x, width in columns.values():
        painter.fillRect(x + width - 1, 0, 1, bottom, grid)


class LiveTable(TableView):
    """A table of text that paints its own cells, quickly enough to follow a drag.

    One that `reuses_lines` keeps a picture of each line in view, for a list whose lines mostly move up or down.
    """

    def __init__(self, name: str, reuses_lines: bool = False) -> None:
        super().__init__(name)
        self.reuses_lines = reuses_lines
        self._pictures: dict[object, QPixmap] = {}  # of the lines last painted, by all that shows in them
        self.verticalHeader().hide()
        self.viewport().setAttribute(Qt.WidgetAttribute.WA_OpaquePaintEvent)

    @override
    def show_model(self, model: LazyModel) -> None:
        super().show_model(model)
        self._pictures = {}
        # With the table's own selection, the header would be painted again whenever that moves.
        self.horizontalHeader().setSelectionModel(QItemSelectionModel(model, model))

    def fit_columns(self, narrowest: int) -> None:
        """Fits the widths to the headings and the first rows."""
        model = self.lazy
        for place, name in enumerate(model.header[:_MEASURED_COLUMNS]):
            cells = (cell_shown(model.cell(line, place)) for line in range(min(model.length, _MEASURED_ROWS)))
            need = max(_width(name) + _SORT_ARROW, _width(max(cells, key=len, default="")[:80]))
            self.setColumnWidth(place, min(max(round(need) + 16, narrowest), _WIDEST_COLUMN))

    @override
    def paintEvent(self, event: QPaintEvent) -> None:
        area = event.rect()
        palette = self.palette()
        rows = _sections(self.verticalHeader(), area.top(), area.bottom())
        columns = {
            place: (self.columnViewportPosition(place), self.columnWidth(place))
            for place in _sections(self.horizontalHeader(), area.left(), area.right())
            if not self.isColumnHidden(place)
        }
        top = self.rowViewportPosition(rows.start)
        tops = {line: top + ROW_HEIGHT * (line - rows.start) for line in rows}
        with QPainter(self.viewport()) as painter:
            painter.fillRect(area, palette.base())
            if not (rows and columns):
                return
            painter.setFont(qt_font(_FACE))
            self._paint_backgrounds(painter, tops, columns)
            self._paint_unselected(painter, tops, columns)
            painter.setPen(palette.highlightedText().color())
            for part in self.selectionModel().selection().toList():
                lines = {line: y for line, y in tops.items() if part.top() <= line <= part.bottom()}
                places = {place: span for place, span in columns.items() if part.left() <= place <= part.right()}
                if lines and places:
                    left = min(places.values())[0]
                    width = sum(width for _, width in places.values())
                    painter.fillRect(
                        QRect(left, min(lines.values()), width, ROW_HEIGHT * len(lines)), palette.highlight()
                    )
                    self._paint_cells(painter, lines, places)
            if self.showGrid():  # It goes on top, since Qt leaves it out when it repaints a row that was selected.
                _paint_grid(painter, tops, columns)
            if self.hasFocus() and self.currentIndex().isValid():
                paint_focus(painter, QRectF(self.visualRect(self.currentIndex())), colours().ink)

    def _paint_backgrounds(self, painter: QPainter, tops: Tops, columns: Columns) -> None:
        if not self.showGrid():
            for y in (y for line, y in tops.items() if line % 2):
                painter.fillRect(0, y, _right_edge(columns), ROW_HEIGHT, self.palette().alternateBase())

    def _paint_unselected(self, painter: QPainter, tops: Tops, columns: Columns) -> None:
        painter.setPen(self.palette().text().color())
        if self.reuses_lines:
            self._paint_from_pictures(painter, tops, columns)
        else:
            self._paint_cells(painter, tops, columns)

    def _paint_cells(self, painter: QPainter, tops: Tops, columns: Columns) -> None:
        for line, y in tops.items():
            _draw_texts(painter, self._texts(line, columns), columns, y)

    def _texts(self, line: int, columns: Columns) -> tuple[str, ...]:
        cell = self.lazy.cell
        return tuple([_fitted(cell(line, place), width - _PADDING - 1) for place, (_, width) in columns.items()])

    def _paint_from_pictures(self, painter: QPainter, tops: Tops, columns: Columns) -> None:
        earlier = self._pictures
        self._pictures = {}
        look = (*columns.values(), self.devicePixelRatio(), self.palette().base().color().rgb())
        for line, y in tops.items():
            texts = self._texts(line, columns)
            picture = earlier.get((texts, look)) or self._picture(texts, columns)
            self._pictures[texts, look] = picture
            painter.drawPixmap(0, y, picture)

    def _picture(self, texts: tuple[str, ...], columns: Columns) -> QPixmap:
        scale = self.devicePixelRatio()
        picture = QPixmap(QSize(_right_edge(columns), ROW_HEIGHT) * scale)
        picture.setDevicePixelRatio(scale)
        picture.fill(self.palette().base().color())
        with QPainter(picture) as painter:
            painter.setFont(qt_font(_FACE))
            painter.setPen(self.palette().text().color())
            _draw_texts(painter, texts, columns, 0)
        return picture


class _ReportModel(LazyModel):
    """Isolates the headings, so that a right-to-left name does not reorder the numbers beside it."""

    @override
    def headerData(self, section: int, orientation: Qt.Orientation, role: int = Qt.ItemDataRole.DisplayRole) -> object:
        heading = super().headerData(section, orientation, role)
        return isolated(heading) if isinstance(heading, str) else heading


class ReportTable(LiveTable):
    """A table of the report, whole, with no scrolling of its own."""

    def __init__(self, name: str) -> None:
        super().__init__(name)
        self.table: ResultTable | None = None
        self._needs: list[int] = []
        self.setShowGrid(False)
        self.setVerticalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.horizontalHeader().setStretchLastSection(True)

    def show_table(self, table: ResultTable) -> None:
        """Shows the table. One with the same headings and as many rows keeps its widths while its texts fit."""
        earlier = self.table
        self.table = table
        if table is earlier or (earlier and (earlier.headings, earlier.texts) == (table.headings, table.texts)):
            return

        is_number = [column.kind.is_number for column in table.shown.values()]

        def cell(line: int, place: int) -> Cell:
            text = table.texts[line][place]
            return Printed(text) if is_number[place] else text

        is_alike = earlier is not None and (earlier.headings, len(earlier.rows)) == (table.headings, len(table.texts))
        if is_alike:
            self.set_rows(len(table.texts), cell)
        else:
            headings = [name.replace(" (", "\n(") for name in table.headings]
            self.show_model(_ReportModel(headings, len(table.texts), cell))
        needs = [_width_needed(heading, texts) for heading, *texts in zip(self.lazy.header, *table.texts, strict=True)]
        self._needs = needs
        # Columns that still hold their text stay as they are, so that they do not jitter during a drag.
        if not is_alike or any(need - _SLACK > self.columnWidth(place) for place, need in enumerate(needs)):
            self._fit()

    @override
    def _paint_backgrounds(self, painter: QPainter, tops: Tops, columns: Columns) -> None:
        # Stripes would compete with marked cells. These have a frame too, so that no colour is needed to see them.
        if not (self.table and self.table.marked):
            super()._paint_backgrounds(painter, tops, columns)
            return
        for y in tops.values():
            painter.fillRect(0, y + ROW_HEIGHT - 1, _right_edge(columns), 1, tint(colours().grid, 1))
        painter.setPen(tint(colours().good, 1))
        for line, place in self.table.marked:
            if line in tops and place in columns:
                left, width = columns[place]
                cell = QRect(left, tops[line], width - 1, ROW_HEIGHT - 1)
                painter.fillRect(cell, tint(colours().marked, 1))
                painter.drawRect(cell)

    @property
    def narrowest(self) -> int:
        """The least width at which it does not scroll sideways."""
        return sum(self._needs) - _SLACK * len(self._needs) + 2

    def _fit(self) -> None:
        """Every column gets what its text needs, and an equal part of what is left."""
        fits = self.width() >= self.narrowest
        spare = self.width() - 2 - sum(self._needs) if fits else 0
        for place, need in enumerate(self._needs):
            self.setColumnWidth(place, need + spare // len(self._needs))
        rows = self.horizontalHeader().sizeHint().height() + ROW_HEIGHT * self.lazy.length
        self.setFixedHeight(rows + (2 if fits else 14))  # the frame, and a scroll bar if it does not fit

    @override
    def keyPressEvent(self, event: QKeyEvent) -> None:
        super().keyPressEvent(event)
        reveal(self.viewport(), self.visualRect(self.currentIndex()).center())

    @override
    def resizeEvent(self, event: QResizeEvent) -> None:
        super().resizeEvent(event)
        self._fit()
