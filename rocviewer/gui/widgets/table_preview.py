"""A table with the chosen columns tinted, the problem cells marked and the removed rows struck out."""

import math

import numpy as np
from PySide6.QtCore import Qt
from PySide6.QtGui import QColor, QPainter
from typing_extensions import override

from rocviewer.core.arrays import Ints, Mask
from rocviewer.data.cells.label import label_key
from rocviewer.data.cells.numbers import read_number
from rocviewer.data.choice import GROUP_SCORE, ColumnChoice
from rocviewer.data.dataset import Dataset
from rocviewer.data.questions import Question
from rocviewer.data.steps.record import Preparation
from rocviewer.data.table import Table, folded
from rocviewer.data.weighting.verification import gaps_by_column
from rocviewer.document.row_notes import RowNotes
from rocviewer.document.rows import Cell, cell_shown
from rocviewer.gui.widgets.live_table import Columns, LiveTable, Tops
from rocviewer.gui.widgets.markup import tooltip
from rocviewer.gui.widgets.tables import ROW_HEIGHT, Index, LazyModel
from rocviewer.gui.widgets.theme import colours
from rocviewer.render.shapes import tint
from rocviewer.support.errors import InputError

Role = Qt.ItemDataRole
_AMBER = "#f0b030"
_NOTES = "What was done"
_NEEDS_ANSWER = "Needs your answer below"
_MOST_SEARCHED = 50_000  # texts; more would hold up the window


class PreviewModel(LazyModel):
    """A table's cells, or only those of `rows`. A line is a row's place among those on show.

    Once a step has touched single rows, a first column says what it did.
    """

    def __init__(
        self, table: Table, rows: Ints | None = None, preparation: Preparation | None = None, has_roles: bool = False
    ) -> None:
        self._table = table
        self._rows = rows
        self._preparation = preparation
        self._notes = RowNotes(preparation, len(table))
        self._first = 1 if self._notes else 0  # the place of the table's own first column
        names = [column.name for column in table.columns]
        if self._notes:
            names.insert(0, _NOTES)
        super().__init__(names, len(table) if rows is None else len(rows), self._cell)
        self._roles: dict[str, str] = {}
        self._problems: dict[str | None, list[tuple[Ints, str]]] = {}  # by column; None for whole rows
        self._asked: Question | None = None
        self._asked_rows = np.zeros(len(table), np.bool_)
        self.has_roles = has_roles

    def copy(self) -> "PreviewModel":
        """Another model of the same rows, without marks or roles."""
        return PreviewModel(self._table, self._rows, self._preparation)

    def row_at(self, line: int) -> int:
        """The index in the table of the row on this line."""
        return line if self._rows is None else self._rows.item(line)

    def line_of(self, row: int) -> int:
        """The line of a row of the table, which must be on show."""
        return row if self._rows is None else int(np.searchsorted(self._rows, row))

    def column_name(self, place: int) -> str | None:
        """The name of the table's column at this place, or None for the column of notes."""
        return self.header[place] if place >= self._first else None

    def is_struck(self, line: int) -> bool:
        """Whether a step removed the row on this line."""
        return self._notes.is_removed(self.row_at(line))

    def _cell(self, line: int, place: int) -> Cell:
        row = self.row_at(line)
        if place < self._first:
            return self._notes.text(row)
        column = self._table.columns[place - self._first]
        number = math.nan if column.numbers is None else column.numbers.item(row)
        is_padded = column.decimals is not None and column.decimals.item(row)
        is_plain = math.isfinite(number) and number not in column.labels and not is_padded
        return number if is_plain else column.cell(row)[:500]

    def mark(
        self,
        choice: ColumnChoice,
        outcome: Dataset | InputError | None,
        truth: str = "true condition",
        question: Question | None = None,
    ) -> None:
        """Marks the chosen columns with their roles, and the cells that were left out or that the question is about."""
        groups = choice.groups or ("", "")
        roles = {choice.truth: truth, choice.count: "counts", groups[0]: "positive", groups[1]: "negative"}
        if choice.follow_up:
            roles[choice.follow_up.time] = "follow-up"
        if choice.weight:
            roles[choice.weight] = "weights"
        pooled = [column for column in self._table.columns if column.replicate_of and column.replicate_of in groups]
        roles |= {column.name: roles[column.replicate_of] for column in pooled}
        # A column with several roles shows the last of these.
        roles = {choice.id: "case ID"} | dict.fromkeys(choice.scores, "test") | roles
        self._roles = {name: role for name, role in roles.items() if name}
        self._problems = {}
        self._asked = question
        self._asked_rows = _rows_in_question(question, self._table)
        if isinstance(outcome, Dataset):
            for column, group in gaps_by_column(outcome):
                if outcome.table_rows is None or column is None or not choice.groups:
                    rows = group.cases if outcome.table_rows is None else np.sort(outcome.table_rows[group.cases])
                    self._problems.setdefault(column, []).append((rows, group.reason))
                    continue
                for name, side in zip(groups, (outcome.truth.positive, outcome.truth.negative), strict=True):
                    rows = outcome.table_rows[group.cases[side[group.cases]]]
                    self._problems.setdefault(name, []).append((rows, group.reason))
        self.dataChanged.emit(self.index(0, 0), self.index(self.length - 1, len(self.header) - 1))
        self.headerDataChanged.emit(Qt.Orientation.Horizontal, 0, len(self.header) - 1)

    def first_in_question(self) -> tuple[int, int] | None:
        """The line and the place of the first cell that the question is about, in a preview of the whole table."""
        question = self._asked
        if question is None:
            return None
        used = list(filter(self.is_used, range(len(self.header))))
        if self._asked_rows.any():
            return int(self._asked_rows.argmax()), min(used, default=0)
        places = (place for place in used if _is_about_cells(question, self.header[place]))
        cells = ((self._first_line(question, place), place) for place in places)
        return min(((line, place) for line, place in cells if line is not None), default=None)

    def _first_line(self, question: Question, place: int) -> int | None:
        column = self._table.columns[place - self._first]
        values = [value for text in question.cells if (value := read_number(text, ".")) is not None]
        if column.numbers is not None and (is_doubted := np.isin(column.numbers, values)).any():
            return int(is_doubted.argmax())
        texts = [] if column.texts is None else column.texts[:_MOST_SEARCHED].tolist()
        first = next((text for text in dict.fromkeys(texts) if _is_in_question(question, column.name, text)), None)
        return None if first is None else texts.index(first)

    def problem(self, line: int, column: int) -> str:
        """Why this cell is marked, or an empty text if it is not."""
        name = self.column_name(column)
        row = self.row_at(line)
        if name not in self._roles:
            return ""
        if self._asked_rows[row]:
            return _NEEDS_ANSWER
        if self._asked and _is_in_question(self._asked, name, cell_shown(self._cell(line, column))):
            return _NEEDS_ANSWER
        for rows, reason in (*self._problems.get(None, ()), *self._problems.get(name, ())):
            place = np.searchsorted(rows, row)
            if place < len(rows) and rows[place] == row:
                return f"Left out: {reason}"
        return ""

    def is_used(self, column: int) -> bool:
        """Whether the column at this place has a role, such as a test or the true condition."""
        return self.column_name(column) in self._roles

    @override
    def data(self, index: Index, role: int = Role.DisplayRole) -> object:
        if role == Role.ToolTipRole:
            return tooltip(self.problem(index.row(), index.column()) or self._notes.text(self.row_at(index.row())))
        return super().data(index, role)

    @override
    def headerData(self, section: int, orientation: Qt.Orientation, role: int = Role.DisplayRole) -> object:
        if section >= (self.length if orientation == Qt.Orientation.Vertical else len(self.header)):
            return None
        if orientation == Qt.Orientation.Vertical:
            return str(self._table.row_numbers[self.row_at(section)]) if role == Role.DisplayRole else None
        name = self.header[section]
        if role == Role.DisplayRole:
            if not self.has_roles:
                return name
            formula_sign = " ƒ" if name in self._notes.computed else ""
            return f"{name}{formula_sign}\n{self._roles.get(name, '')}"
        if role == Role.ForegroundRole and name in self._roles:
            return QColor(colours().accent)
        return tooltip(name) if role == Role.ToolTipRole else None


class PreviewTable(LiveTable):
    """Paints a `PreviewModel` with its tints and struck rows, beside the file's row numbers."""

    def __init__(self, name: str) -> None:
        super().__init__(name)
        self.verticalHeader().show()

    @override
    def _paint_unselected(self, painter: QPainter, tops: Tops, columns: Columns) -> None:
        model = self.lazy
        palette = colours()
        if not isinstance(model, PreviewModel):
            super()._paint_unselected(painter, tops, columns)
            return
        struck = {line: y for line, y in tops.items() if model.is_struck(line)}
        others = {line: y for line, y in tops.items() if line not in struck}
        for place, (x, width) in columns.items():
            if model.is_used(place):
                for line, y in others.items():
                    fill = tint(_AMBER, 0.45) if model.problem(line, place) else tint(palette.selection, 1)
                    painter.fillRect(x, y, width - 1, ROW_HEIGHT - 1, fill)
            painter.setPen(QColor(palette.ink if model.is_used(place) or not model.has_roles else palette.muted))
            self._paint_cells(painter, others, {place: (x, width)})
            painter.setPen(QColor(palette.muted))
            self._paint_cells(painter, struck, {place: (x, width)})
            if model.column_name(place):
                for y in struck.values():
                    painter.fillRect(x, y + ROW_HEIGHT // 2, width, 1, QColor(palette.muted))


def _rows_in_question(question: Question | None, table: Table) -> Mask:
    """The rows of the opened file that the question doubts as a whole, such as sums at the foot."""
    if question is None or not question.row_numbers or not question.about.startswith(table.sha256):
        return np.zeros(len(table), np.bool_)
    rows: Mask = np.isin(table.row_numbers, question.row_numbers)
    return rows if table.row_files is None else rows & (table.row_files == 0)


def _is_about_cells(question: Question, column: str) -> bool:
    return question.column in (column, GROUP_SCORE) and question.code not in ("grades", "pooled-tests")


def _is_in_question(question: Question, column: str, cell: str) -> bool:
    if not _is_about_cells(question, column):
        return False
    if question.code == "units":
        return folded(cell).endswith(tuple(map(folded, question.cells)))
    return label_key(cell) in map(label_key, question.cells)
