"""Typed tables. One table gives the text of the window and the PDF, the JSON, the CSV's rows and a sheet's cells."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import asdict, dataclass, field, replace
from functools import cached_property, lru_cache
from itertools import groupby, zip_longest
from typing import Any, Generic, Literal, TypeVar

from rocviewer.core import Auc, Estimate
from rocviewer.document.kinds import TEXT, Absent, Kind, Part, Typed, Value
from rocviewer.document.rows import Cell, Marked, Row, Subject, figure_rows

Item = TypeVar("Item")
# For a whole group of columns, such as `corrected.*`. The JSON has null for the group, and the CSV no rows.
NOT_APPLICABLE = Absent("")
# In rows. A short table is never split between pages, and a longer one only if a page would be left too empty.
_SHORT = 8
_LONGEST_WHOLE = 16


@dataclass(frozen=True)
class ResultColumn(Generic[Item]):
    """One column of a table: its names for programs and for people, and how to get its value from an item."""

    key: str  # in the JSON and the CSV, where a dot nests it; empty for a column that only people read
    heading: str  # empty for a column that only programs read
    kind: Kind
    value: Callable[[Item], Value] = field(compare=False)
    width: float = 1  # beside the other columns' in print
    style: Literal["plain", "strong", "muted"] = "plain"
    part: Part = "both"
    measure: str | None = None  # its name in the CSV where that is not its key; empty for no row there

    def of(self, inner: Callable[[Any], Item]) -> "ResultColumn[Any]":
        """The same column in a table of other items, from each of which `inner` gets one of these."""
        return replace(self, value=lambda outer: self.value(inner(outer)))


@dataclass(frozen=True)
class ResultTable:
    """Rows of values under typed columns, from which every format's table is made."""

    title: str  # names it to a screen reader, and in a sheet
    columns: tuple[ResultColumn[Any], ...]
    rows: tuple[tuple[Value, ...], ...]
    key: str = ""  # in the JSON, and before each measure in the CSV
    subjects: tuple[Subject, ...] = ()  # of each row; by default its texts
    has_header: bool = True
    is_tight: bool = False  # In print its rows stand closer, so that a long one fits its page.
    note: str = ""  # what its analysis prints under it
    caption: str = ""  # in a manuscript, where its title would not say enough
    spanners: tuple[str, ...] = ()  # for each heading, what it starts with before a colon and shares with its neighbour
    marked: frozenset[tuple[int, int]] = frozenset()  # cells that stand out, by row and by place among the headings

    @cached_property
    def shown(self) -> dict[int, ResultColumn[Any]]:
        """The columns that people read, by their positions."""
        return {place: column for place, column in enumerate(self.columns) if column.heading}

    @cached_property
    def headings(self) -> tuple[str, ...]:
        """The headings of the columns that people read."""
        return tuple(column.heading for column in self.shown.values())

    @cached_property
    def texts(self) -> tuple[tuple[str, ...], ...]:
        """The rows as people read them."""
        shown = self.shown.items()
        return tuple(tuple(column.kind.text(row[place], column.part) for place, column in shown) for row in self.rows)

    @property
    def subheadings(self) -> tuple[str, ...]:
        """The headings without their spanners."""
        pairs = zip_longest(self.headings, self.spanners, fillvalue="")
        return tuple(heading.removeprefix(f"{spanner}: ") if spanner else heading for heading, spanner in pairs)

    def stacked(self) -> "ResultTable":
        """The same table with each spanner on a line of its own, for a narrow page."""
        columns = list(self.columns)
        for place, spanner, heading in zip(self.shown, self.spanners, self.subheadings, strict=False):
            if spanner:
                columns[place] = replace(columns[place], heading=f"{spanner}\n{heading}")
        return replace(self, columns=tuple(columns), spanners=())

    def may_break_after(self, row: int) -> bool:
        """Whether this row can end a page if it must. No row stands alone, and a group of indented rows stays whole."""
        if len(self.rows) <= _SHORT or not 0 < row < len(self.rows) - 2:
            return False
        return row not in self._within_groups

    @cached_property
    def _within_groups(self) -> set[int]:
        """The rows that an indented row follows. A very long group is only held at its start."""
        rows: set[int] = set()
        for is_indented, run in groupby(range(len(self.rows)), lambda row: self.texts[row][0].startswith("\u2003")):
            group = [row - 1 for row in run]
            if is_indented:
                rows.update(group if len(group) <= _LONGEST_WHOLE else group[:2])
        return rows

    def keeps_next(self, row: int) -> bool:
        """Whether the next row belongs on this one's page. Only a long table runs on over the page."""
        return row < len(self.rows) - 1 and (len(self.rows) <= _LONGEST_WHOLE or not self.may_break_after(row))

    def records(self) -> list[dict[str, Any]]:
        """The rows as the JSON gives them."""
        return [_record(zip(self.columns, row, strict=True)) for row in self.rows]

    def figure_rows(self, prefix: str | None = None) -> Iterator[Row]:
        """Every number as a row of the CSV. Measures start with `prefix`, which by default is the table's key."""
        for line, row in enumerate(self.rows):
            cells = list(zip(self.columns, row, strict=True))
            figures = {}
            for column, value in cells:
                measure = column.key if column.measure is None else column.measure
                if measure and column.kind.is_number and value is not NOT_APPLICABLE:
                    figures[measure] = value
            texts = [column.kind.text(value) for column, value in cells if column.key and not column.kind.is_number]
            subject = self.subjects[line] if self.subjects else Subject(*texts[:2])
            yield from figure_rows(subject, figures, self.key if prefix is None else prefix)

    def sheet_rows(self, interval: str) -> Iterator[Row]:
        """The headings, and then rows whose numbers stay numbers. An estimate's limits get columns of their own."""
        split = {place: [_cells(row[place]) for row in self.rows] for place in self.shown}
        for line, position in self.marked:
            cells = split[list(self.shown)[position]]
            cells[line] = tuple(Marked(cell) if isinstance(cell, int) else cell for cell in cells[line])
        widths = {place: max(map(len, cells), default=1) for place, cells in split.items()}
        names = {place: column.heading.removesuffix(f" ({interval})") for place, column in self.shown.items()}
        ends = "", f" {interval} from", f" {interval} to"
        yield tuple(names[place] + end for place, width in widths.items() for end in ends[:width])
        for line in range(len(self.rows)):
            # A value without limits leaves their two cells empty.
            yield tuple(cell for place, width in widths.items() for cell in (*split[place][line], None, None)[:width])


def tabulate(
    title: str,
    columns: Sequence[ResultColumn[Item]],
    items: Iterable[Item],
    key: str = "",
    subject: Callable[[Item], Subject] | None = None,
) -> ResultTable:
    """A table with a row for each item."""
    listed = list(items)
    rows = tuple(tuple(column.value(item) for column in columns) for item in listed)
    # The functions hold whole results, which a table that stays in the cache or on screen must not keep alive.
    described = tuple(
        _described(column.key, column.heading, column.kind, column.width, column.style, column.part, column.measure)
        for column in columns
    )
    return ResultTable(title, described, rows, key, tuple(map(subject, listed)) if subject else ())


@lru_cache(maxsize=512)
def _described(key: str, heading: str, kind: Kind, *looks: Any) -> ResultColumn[Any]:
    return ResultColumn(key, heading, kind, lambda _: None, *looks)


def text_table(title: str, widths: dict[str, float], rows: Iterable[Sequence[str]]) -> ResultTable:
    """A table of plain texts. `widths` gives each heading's share of the page."""
    columns = [
        ResultColumn[Sequence[str]]("", heading, TEXT, lambda row, place=place: row[place], width)  # type: ignore[misc]
        for place, (heading, width) in enumerate(widths.items())
    ]
    return tabulate(title, columns, rows)


def facts_table(title: str, facts: Iterable[tuple[str, str]]) -> ResultTable:
    """Names beside their texts, without a header. A fact that has no text is left out."""
    table = text_table(title, {"Name": 0.15, "Text": 0.85}, (fact for fact in facts if fact[1]))
    return replace(table, columns=(replace(table.columns[0], style="muted"), table.columns[1]), has_header=False)


def _plain(value: Value) -> Any:
    if isinstance(value, Typed):
        return _plain(value.value)
    if isinstance(value, Estimate | Auc):
        return asdict(value)
    return None if isinstance(value, Absent) else value


def _record(cells: Iterable[tuple[ResultColumn[Any], Value]]) -> dict[str, Any]:
    record: dict[str, Any] = {}
    for column, value in cells:
        group, _, key = column.key.rpartition(".")
        if group and value is NOT_APPLICABLE:
            record[group] = None
        elif key:
            holder = record.setdefault(group, {}) if group else record
            holder[key] = _plain(value)
    return record


def _cells(value: Value) -> tuple[Cell, ...]:
    if isinstance(value, Typed):
        return _cells(value.value)
    if isinstance(value, Estimate | Auc):
        return value.value, value.low, value.high
    return (value.reason if isinstance(value, Absent) else value,)
