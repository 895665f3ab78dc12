"""Rows to CSV that a spreadsheet opens as meant."""

import codecs
import csv
import html
import io
import re
from collections.abc import Iterable
from itertools import islice
from typing import BinaryIO, Literal

from rocviewer.core.rules import Cut
from rocviewer.document.rows import Cell, Printed, Row
from rocviewer.support import formatting
from rocviewer.support.progress import Progress, no_progress

CsvStyle = Literal["comma", "semicolon"]
_BATCH = 5000  # rows between reports of progress
# A spreadsheet prefers the clipboard's HTML. These two attributes tell Excel and LibreOffice that a cell is text.
_TEXT_CELL = r''' style="mso-number-format:'\@'" sdnum="1033;0;@"'''
_PLAIN_NUMBER = re.compile(r"-?(0|[1-9][0-9]{0,6})(\.[0-9]{0,7}[1-9])?")  # which a spreadsheet shows unchanged
_PRINTED_NUMBER = re.compile(r"-?[0-9]+(\.[0-9]+)?%?")


def as_text(text: str) -> str:
    """The text, with a leading apostrophe if a spreadsheet would else run it as a formula."""
    return f"'{text}" if text.lstrip().startswith(("=", "+", "-", "@")) else text


def cell_text(cell: Cell, decimal_mark: str) -> str:
    """One cell as a CSV file or the clipboard holds it."""
    if isinstance(cell, float):
        return formatting.number(cell).replace(".", decimal_mark)
    if isinstance(cell, str):
        return as_text(cell)
    if isinstance(cell, Cut):
        return f"{cell.rule} {cell_text(cell.value, decimal_mark)}"
    return "" if cell is None else str(cell)


def write_csv(rows: Iterable[Row], stream: BinaryIO, style: CsvStyle, progress: Progress = no_progress) -> None:
    """Writes the rows as UTF-8, with the mark by which Excel knows it. Semicolons come with decimal commas."""
    separator, mark = (";", ",") if style == "semicolon" else (",", ".")
    stream.write(codecs.BOM_UTF8)
    remaining = iter(rows)
    while batch := list(islice(remaining, _BATCH)):
        progress(None)
        text = io.StringIO()
        csv.writer(text, delimiter=separator).writerows([cell_text(cell, mark) for cell in row] for row in batch)
        stream.write(text.getvalue().encode(errors="replace"))


def clipboard_text(rows: Iterable[Row], decimal_mark: str) -> str:
    """The rows as plain text for the clipboard, with tabs between their cells."""
    text = io.StringIO()
    writer = csv.writer(text, delimiter="\t", lineterminator="\n")
    writer.writerows([cell_text(cell, decimal_mark) for cell in row] for row in rows)
    return text.getvalue()


def _pastes_as_number(cell: Cell, decimal_mark: str) -> bool:
    """Whether a spreadsheet may take this cell for a number.

    Left to guess, it makes 1 of the ID 00001, 12000 of 12E3, a date of 3-4 and a time of 1:40.
    """
    if not isinstance(cell, str):
        return not (isinstance(cell, int | float) and abs(cell) >= 1e15)  # It keeps 15 digits of a barcode.
    if "." in cell and decimal_mark != ".":
        return False
    pattern = _PRINTED_NUMBER if isinstance(cell, Printed) else _PLAIN_NUMBER
    return bool(pattern.fullmatch(cell))


def clipboard_html(rows: Iterable[Row], decimal_mark: str) -> str:
    """The rows as an HTML table for the clipboard, in which a cell that must stay text says so."""

    def cell_html(cell: Cell) -> str:
        text = cell if isinstance(cell, str) else cell_text(cell, decimal_mark)
        marks = "" if _pastes_as_number(cell, decimal_mark) else _TEXT_CELL
        return f"<td{marks}>{html.escape(text)}</td>"

    lines = "".join(f"<tr>{''.join(map(cell_html, row))}</tr>" for row in rows)
    return f'<meta charset="utf-8"><table border="1" cellspacing="0" cellpadding="3">{lines}</table>'
