"""Cells to table: names, blank rows and columns, and the rows that are no cases."""

from dataclasses import dataclass, replace

import numpy as np

from rocviewer.core.arrays import Ints, Mask
from rocviewer.data.cells import words
from rocviewer.data.questions import ReadingError
from rocviewer.data.table import Column, Reading, Source, Table, folded
from rocviewer.io.non_case_rows import UNITS_ROW, find_non_case_rows


@dataclass(frozen=True, eq=False)
class Grid:
    """What a format's reader delivers: columns as they lie in the file, named by its header or not at all."""

    columns: tuple[Column, ...]
    first_row: int
    length: int
    found: Reading
    sheets: tuple[str, ...] = ()
    has_merged_rows: bool = False
    hidden_rows: tuple[int, ...] = ()  # as a spreadsheet numbers them
    shows_both_marks: bool = False


def to_table(grid: Grid, source: Source, sha256: str, asked: Reading) -> Table:
    """The table in a grid: its columns named, its blank rows dropped, and the rows that are no cases marked."""
    kept = _filled_rows(grid)
    columns = _named(grid.columns)
    if not len(kept) or not columns:
        error = ReadingError("There are no rows of data.", "Check that this is the right file, and its header row.")
        error.reading_so_far = grid.found
        error.sheets = grid.sheets
        raise error
    if len(kept) < grid.length:
        columns = [column.picked(kept) for column in columns]
    row_numbers = kept + grid.first_row
    non_cases = find_non_case_rows(columns, row_numbers, bool(grid.found.header_row))
    if grid.has_merged_rows and len(columns) > 2:
        # Beside a merged group, rows such as Mean are named in the next column, and carry the group's label.
        non_cases = find_non_case_rows(columns[1:], row_numbers, has_header=False) | non_cases
    if non_cases.get(0) == UNITS_ROW:
        top = [column.cell(0) for column in columns]
        columns = [
            replace(column, unit=cell.strip("()[]")) if words.UNIT.fullmatch(cell) else column
            for column, cell in zip(columns, top, strict=True)
        ]
    table = Table(source, sha256, tuple(columns), row_numbers, non_cases, asked, grid.found, grid.sheets)
    hidden = np.intersect1d(row_numbers, grid.hidden_rows).tolist() if grid.hidden_rows else []
    return replace(table, hidden_rows=tuple(hidden), shows_both_marks=grid.shows_both_marks)


def _blank(column: Column, rows: Ints | slice) -> Mask:
    blank = None if column.numbers is None else np.isnan(column.numbers[rows])
    if column.texts is not None:
        texts = column.texts[rows]
        no_text = np.fromiter((not text or text.isspace() for text in texts), np.bool_, len(texts))
        blank = no_text if blank is None else blank & no_text
    assert blank is not None
    return blank


def _filled_rows(grid: Grid) -> Ints:
    """The indices of the rows that hold anything."""
    rows = np.arange(grid.length)
    blank = rows
    # Numbers first: they are quick to test, and leave few rows whose texts need a look.
    for column in sorted(grid.columns, key=lambda column: column.texts is not None):
        if len(blank) and (column.numbers is not None or column.texts is not None):
            blank = blank[_blank(column, slice(None) if len(blank) == grid.length else blank)]
    return np.delete(rows, blank) if len(blank) else rows


def _is_empty(column: Column) -> bool:
    no_numbers = column.numbers is None or bool(np.isnan(column.numbers).all())
    return no_numbers and (column.texts is None or not any(text.strip() for text in column.texts))


def _named(columns: tuple[Column, ...]) -> list[Column]:
    """The columns, each with a name of its own. Those with neither a name nor a cell are dropped."""
    names = [" ".join(column.name.split()) for column in columns]
    reserved = set(map(folded, names))
    taken = set()
    last_suffix: dict[str, int] = {}
    named = []
    for place, (column, name) in enumerate(zip(columns, names, strict=True), 1):
        if not name and _is_empty(column):
            continue
        base = unique = name or f"Column {place}"
        while folded(unique) in taken or (unique != name and folded(unique) in reserved):
            last_suffix[folded(base)] = last_suffix.get(folded(base), 1) + 1
            unique = f"{base} ({last_suffix[folded(base)]})"
        taken.add(folded(unique))
        named.append(replace(column, name=unique))
    return named
