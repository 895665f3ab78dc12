"""Excel and OpenDocument workbooks to a grid, through calamine."""

import io
import math
from collections.abc import Sequence

import numpy as np
from python_calamine import CalamineWorkbook, PasswordError, SheetTypeEnum, SheetVisibleEnum

from rocviewer.io import header, limits, numbers
from rocviewer.io.files import password_error
from rocviewer.io.grid import Grid
from rocviewer.io.questions import ReadingError, ask_sheet
from rocviewer.io.workbook_size import check_unpacked_size
from rocviewer.model import formatting
from rocviewer.model.errors import InputError, quoted, quoted_list
from rocviewer.model.table import Column, Reading, folded

Cells = Sequence[Sequence[object]]


def read_workbook(data: bytes, asked: Reading) -> Grid:
    if data.startswith(b"PK"):
        check_unpacked_size(data)
    elif "EncryptedPackage".encode("utf-16-le") in data:
        raise password_error()
    try:
        book = CalamineWorkbook.from_filelike(io.BytesIO(data))
    except PasswordError:
        raise password_error() from None
    sheets = tuple(sheet.name for sheet in book.sheets_metadata if sheet.typ == SheetTypeEnum.WorkSheet)
    name, rows = _chosen_sheet(book, sheets, asked.sheet)
    limits.check_shape(len(rows), len(rows[0]) if rows else 0)
    head = [list(map(_text, row)) for row in rows[: (asked.header_row or 0) + header.HEAD_ROWS]]
    try:
        header_index, first = header.locate(head, asked.header_row)
    except ReadingError as error:
        error.found, error.sheets = Reading(sheet=name), sheets
        raise
    body = list(zip(*rows[first:], strict=True))
    names = [""] * len(body) if header_index is None else head[header_index]
    columns = tuple(typed_column(title, cells) for title, cells in zip(names, body, strict=False))
    header_row = 0 if header_index is None else header_index + 1
    found = Reading(sheet=name, header_row=header_row, decimal=asked.decimal or numbers.settled_by(columns))
    return Grid(columns, first + 1, len(rows) - first, found, sheets)


def _chosen_sheet(book: CalamineWorkbook, sheets: tuple[str, ...], asked: str | None) -> tuple[str, Cells]:
    if asked is not None:
        name = next((sheet for sheet in sheets if folded(sheet) == folded(asked)), None)
        if name is None:
            raise ask_sheet(f"There is no sheet {quoted(asked)}; the workbook has {quoted_list(sheets)}.", sheets)
        return name, _rows(book, name)
    hidden = {sheet.name for sheet in book.sheets_metadata if sheet.visible != SheetVisibleEnum.Visible}
    tables = {name: rows for name in sheets if name not in hidden and _holds_table(rows := _rows(book, name))}
    if len(tables) == 1:
        return next(iter(tables.items()))
    if tables:
        raise ask_sheet(f"Several sheets hold a table: {quoted_list(list(tables))}.", sheets)
    raise InputError("No sheet of this workbook holds a table.", "A table needs at least two columns and two cases.")


def _rows(book: CalamineWorkbook, name: str) -> Cells:
    sheet = book.get_sheet_by_name(name)
    return sheet.to_python(skip_empty_area=False) if sheet.height else []


def _holds_table(rows: Cells) -> bool:
    return sum(sum(cell != "" for cell in row) > 1 for row in rows[: header.HEAD_ROWS]) >= 3


def _text(cell: object) -> str:
    if isinstance(cell, bool):
        return "TRUE" if cell else "FALSE"
    return formatting.number(cell) if isinstance(cell, float) else "" if cell is None else str(cell)


def typed_column(name: str, cells: Sequence[object]) -> Column:
    """A numeric cell is its number, however the text cells beside it are spelled."""
    is_number = [type(cell) in (float, int) for cell in cells]
    pairs = list(zip(cells, is_number, strict=True))
    values = np.array([cell if numeric else math.nan for cell, numeric in pairs], dtype=np.float64)
    texts = ["" if numeric else _text(cell) for cell, numeric in pairs]
    return Column(name, values if any(is_number) else None, np.array(texts, dtype=object) if any(texts) else None)
