"""Excel and OpenDocument workbooks to a grid, through calamine."""

import io
import math
from collections.abc import Sequence
from dataclasses import replace
from functools import lru_cache
from typing import Any

import numpy as np
from python_calamine import CalamineWorkbook, PasswordError, SheetTypeEnum, SheetVisibleEnum

from rocviewer.data.cells import numbers, precision
from rocviewer.data.questions import ReadingError
from rocviewer.data.table import Column, Reading
from rocviewer.io import header, limits, merged
from rocviewer.io.files import password_error
from rocviewer.io.grid import Grid
from rocviewer.io.sheet_looks import Looks, xlsx_looks
from rocviewer.io.sheets import FEWEST_ROWS, choose_sheet, is_table, on_sheet
from rocviewer.io.workbook_size import Measured, measure
from rocviewer.support import formatting


def read_workbook(data: bytes, asked: Reading) -> Grid:
    """The sheet that was asked for, or else the one visible sheet with a table."""
    if not data.startswith(b"PK") and "EncryptedPackage".encode("utf-16-le") in data:
        raise password_error()
    measured = measure(data) if data.startswith(b"PK") else Measured(data)
    try:
        book = CalamineWorkbook.from_filelike(io.BytesIO(measured.data))
    except PasswordError:
        raise password_error() from None
    sheets = tuple(sheet.name for sheet in book.sheets_metadata if sheet.typ == SheetTypeEnum.WorkSheet)
    hidden = {sheet.name for sheet in book.sheets_metadata if sheet.visible != SheetVisibleEnum.Visible}
    parsed = lru_cache(maxsize=4)(book.get_sheet_by_name)

    def cells_of(name: str, most: int | None = None) -> tuple[list[list[Any]], list[merged.Merge]]:
        sheet = parsed(name)
        rows: list[list[Any]] = sheet.to_python(skip_empty_area=False, nrows=most) if sheet.height else []
        merges = [merged.Merge(*start, *end) for start, end in sheet.merged_cell_ranges or ()]
        return rows, merged.clear_covered(rows, measured.merges.get(name, merges))

    def holds_table(name: str) -> bool:
        if name in measured.stretched:
            return measured.stretched[name].wide_rows >= FEWEST_ROWS
        rows, merges = cells_of(name, header.HEAD_ROWS)
        merged.fill_down(rows, 0, merges)
        return is_table(rows)

    name = choose_sheet(sheets, asked.sheet, lambda sheet: sheet not in hidden and holds_table(sheet))
    with on_sheet(name, sheets):
        if name in measured.stretched:
            measured.stretched[name].check()
        limits.check_shape(parsed(name).height, parsed(name).width)
        rows, merges = cells_of(name)
        parsed.cache_clear()
        looks = measured.looks.get(name)
        if looks is None:
            looks = xlsx_looks(data, name) if data.startswith(b"PK") else Looks()
        grid = _grid(rows, merges, looks, asked)
    return replace(grid, found=replace(grid.found, sheet=name), sheets=sheets)


def _grid(rows: list[list[object]], merges: list[merged.Merge], looks: Looks, asked: Reading) -> Grid:
    head = [list(map(_text, row)) for row in rows[: (asked.header_row or 0) + header.HEAD_ROWS]]
    try:
        header_index, first = header.locate(head, asked.header_row)
    except ReadingError as error:
        error.reading_so_far = Reading(header_row=asked.header_row)
        raise
    names = [""] * len(rows[0]) if rows else []
    if header_index is not None:
        if asked.header_row is None:
            first = merged.lowest_tier(head, header_index, merges) + 1
        names = merged.column_names(head, range(header_index, first), merges)
    has_merged_rows = merged.fill_down(rows, first, merges)
    body = zip(*rows[first:], strict=True)
    columns = tuple(_as_shown(typed_column(title, cells)) for title, cells in zip(names, body, strict=False))
    columns = tuple(
        _with_percent_cells(column, looks.percent_rows.get(place, []), first + 1)
        for place, column in enumerate(columns)
    )
    proved = set().union(*map(numbers.marks_of, columns))
    header_row = 0 if header_index is None else first
    reading = Reading(header_row=header_row, decimal=asked.decimal or numbers.settled(proved))
    hidden = tuple(row for span in looks.hidden_rows for row in range(span.start, min(span.stop, len(rows) + 1)))
    return Grid(
        columns,
        first + 1,
        len(rows) - first,
        reading,
        has_merged_rows=has_merged_rows,
        hidden_rows=hidden,
        shows_both_marks=len(proved) == 2,
    )


def _with_percent_cells(column: Column, spans: list[range], first_row: int) -> Column:
    if column.numbers is None or not spans:
        return column
    cells = np.zeros(len(column.numbers), np.bool_)
    for span in spans:
        cells[max(span.start - first_row, 0) : max(span.stop - first_row, 0)] = True
    cells &= ~np.isnan(column.numbers)
    return replace(column, percent_cells=cells) if cells.any() else column


def _as_shown(column: Column) -> Column:
    return column if column.numbers is None else replace(column, numbers=precision.as_spreadsheet_shows(column.numbers))


def _text(cell: object) -> str:
    if isinstance(cell, bool):
        return "TRUE" if cell else "FALSE"
    if isinstance(cell, float):
        return formatting.number(cell)
    return "" if cell is None else str(cell)


def typed_column(name: str, cells: Sequence[object]) -> Column:
    """A column from cells that have types. A numeric cell is its number, however the texts beside it are spelled."""
    is_number = [type(cell) in (float, int) for cell in cells]
    pairs = list(zip(cells, is_number, strict=True))
    values = np.array([cell if numeric else math.nan for cell, numeric in pairs], dtype=np.float64)
    texts = ["" if numeric else _text(cell) for cell, numeric in pairs]
    return Column(name, values if any(is_number) else None, np.array(texts, dtype=object) if any(texts) else None)
