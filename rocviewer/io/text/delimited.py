"""Delimited text to a grid."""

import re
from dataclasses import replace
from itertools import chain, islice, repeat

import numpy as np

from rocviewer.data.cells import numbers
from rocviewer.data.cells.measurement import read_cell
from rocviewer.data.columns.identifiers import is_named_like_id
from rocviewer.data.questions import ReadingError
from rocviewer.data.table import Column, DecimalMark, Reading
from rocviewer.io import header, limits
from rocviewer.io.grid import Grid
from rocviewer.io.sheets import choose_sheet, on_sheet
from rocviewer.io.text import aligned, dialect
from rocviewer.io.text.blocks import Body, LongRow, parse_body
from rocviewer.io.text.decoding import to_utf8
from rocviewer.io.text.sections import Section, find_sections
from rocviewer.io.text.spelling import written_columns
from rocviewer.support.errors import InputError, quoted
from rocviewer.support.progress import Progress
from rocviewer.support.remedies import Remedy

_HEAD_CELLS = 400_000
_SPLIT_NUMBER = re.compile(r".*(?:^|,)([-<>]?[0-9]+,[0-9]+)(?:,|$)")


def read_delimited(data: bytes, asked: Reading, progress: Progress) -> Grid:
    """The text's table or, where it is in sections, that of the chosen one."""
    text, encoding = to_utf8(data, asked.encoding)
    if not re.search(rb"\S", text):
        raise InputError("The file is empty.", "Check that it was saved or copied in full.")
    if len(text) > 4 * limits.MAX_ROWS:  # a row of two cells takes four bytes
        limits.check_shape(text.count(b"\n") - header.HEAD_ROWS, 0)
    text, declared = dialect.take_declaration(text)
    sections = find_sections(text)
    sheets = tuple(sections)
    sheet = choose_sheet(sheets, asked.sheet, lambda name: sections[name].holds_table()) if sections else None
    section = Section(text, 0) if sheet is None else sections[sheet]
    with on_sheet(sheet, sheets):
        grid = _read_section(
            section, replace(asked, separator=asked.separator or declared, encoding=encoding), progress
        )
    return replace(grid, found=replace(grid.found, sheet=sheet), sheets=sheets)


def _read_section(section: Section, asked: Reading, progress: Progress) -> Grid:
    text = dialect.unwrapped(section.text)
    reading = Reading(encoding=asked.encoding, separator=asked.separator or dialect.detect_separator(text))
    text = b"\n" * section.rows_above + text  # so that each row keeps its number in the file
    try:
        separator = reading.separator or ","
        if separator == " ":
            text = aligned.with_tabs(text)
            separator = "\t"
        head, ends = _head(text, separator, max(asked.header_row or 0, section.rows_above))
        header_index, first = header.locate(head, asked.header_row)
        reading = replace(reading, header_row=0 if header_index is None else header_index + 1)
        names = [] if header_index is None else head[header_index]
        width = len(names) or max(map(len, head[first:]), default=1)
        named = _filled_width(names) or max(map(_filled_width, head[first:]), default=1)
        limits.check_shape(0, named)
        body = Body(text, ends[first - 1] if first else 0, separator, first + 1, width, named, bool(names))
        _refuse_split_decimals(body, head[first:])
        columns, length, proved = _parse_with_right_mark(body, names, head[first:], asked.decimal, progress)
    except ReadingError as error:
        error.reading_so_far = reading
        error.first_lines = tuple(line[:300] for line in text[: 1 << 18].decode(errors="ignore").split("\n"))
        raise
    limits.check_shape(length, 0)
    titled = (replace(column, name=name) for column, name in zip(columns, chain(names, repeat("")), strict=False))
    reading = replace(reading, decimal=asked.decimal or numbers.settled(proved))
    return Grid(tuple(titled), first + 1, length, reading, shows_both_marks=len(proved) == 2)


def _head(text: bytes, separator: str, header_row: int) -> tuple[list[list[str]], list[int]]:
    """The first rows, among which the header is sought, and the offset at which each ends."""
    rows = []
    ends = []
    cells = 0
    for row, end in islice(dialect.records(text, separator), min(header_row, limits.MAX_ROWS) + header.HEAD_ROWS):
        rows.append(row)
        ends.append(end)
        cells += len(row)
        if cells > _HEAD_CELLS and len(rows) > header_row + 30:
            break
    return rows, ends


def _filled_width(row: list[str]) -> int:
    """The number of cells up to a row's last filled one."""
    return next((place for place in range(len(row), 0, -1) if row[place - 1].strip()), 0)


def _refuse_split_decimals(body: Body, sample: list[list[str]]) -> None:
    """Refuses decimal commas in a file whose separator is a comma too.

    Between commas, an unquoted 2,5 is two cells. Where the last column is mostly blank, that overfills no row.
    """
    if body.separator != "," or not body.has_header:
        return
    rows = {number: row for number, row in enumerate(sample, body.first_row) if _filled_width(row)}
    whole = [row for row in rows.values() if len(row) <= body.width]
    longer = {number: row for number, row in rows.items() if len(row) > body.width}
    # Separators that merely trail would not fill the last column in just the longer rows.
    if not whole or any(_filled_width(row) == body.named for row in whole):
        return
    for number, row in longer.items():
        if _filled_width(row) != body.named:
            continue
        if split := _SPLIT_NUMBER.match(",".join(row[: body.named])):
            error = ReadingError(
                f"Row {number} has more cells than the header, perhaps because {quoted(split[1])} is one number.",
                "Save the file with semicolons between its cells, or with decimal points.",
            )
            error.row = number
            raise error


def _has_lost_digits(ids: Column) -> bool:
    """Whether an ID may have been spelled otherwise than the number that it was read as."""
    values = ids.numbers
    return values is not None and bool((np.abs(values) >= 1e15).any() or (np.floor(values) < values).any())


def _parse_with_right_mark(
    body: Body, names: list[str], sample: list[list[str]], asked: DecimalMark | None, progress: Progress
) -> tuple[list[Column], int, set[DecimalMark]]:
    """The columns, their length, and the decimal marks that they show.

    The mark is guessed from the first rows, and the body is parsed again if the rest says otherwise.
    """
    proved = numbers.marks_proved([cell for row in sample for cell in row])
    mark = asked or numbers.settled(proved) or "."
    ids = {place for place, name in enumerate(names[: body.named]) if is_named_like_id(Column(name, None, None))}
    written = written_columns(body, sample)
    as_text = {place for place, cells in enumerate(written) if cells.needs_text(body)}
    body = replace(body, width=max(body.width, *(len(row) for row in sample if _filled_width(row) <= body.named), 1))
    while True:
        columns, length = _parse_checked(body, mark, as_text, progress)
        proofs = [numbers.marks_of(column) for column in columns]
        proved = proved.union(*proofs)
        decimal = asked or numbers.settled(proved)
        contrary = {
            place
            for place, column in enumerate(columns)
            if column.numbers is not None and numbers.other_mark(decimal or ".") in proofs[place]
        }
        again = contrary | {place for place in ids if place < len(columns) and _has_lost_digits(columns[place])}
        if (decimal or ".") == mark and not again:
            spelled = [cells.onto(column) for cells, column in zip(written, columns, strict=False)]
            return spelled + columns[len(spelled) :], length, proved
        mark = decimal or "."
        as_text = as_text | again


def _parse_checked(body: Body, mark: DecimalMark, as_text: set[int], progress: Progress) -> tuple[list[Column], int]:
    try:
        columns, length = parse_body(body, mark, as_text, progress)
    except LongRow:
        return parse_body(replace(body, width=_checked_width(body, progress)), mark, as_text, progress)
    if any(column.numbers is not None or column.texts is not None for column in columns[body.named :]):
        _checked_width(body, progress)
    return columns, length


def _checked_width(body: Body, progress: Progress) -> int:
    """The longest row's length. Refuses a row with more filled cells than the header, whose cells may have shifted.

    Where every row has equally many cells, nothing has shifted: the extra ones are just a column without a name.
    """
    lengths = {body.width}
    overfull = None
    after_blank = False
    for number, row in body.rows():
        if number % 50_000 == 0:
            progress(None)
        if filled := _filled_width(row):
            lengths.add(len(row))
            is_remark = after_blank and " " in row[0].strip() and not any(map(read_cell, row))
            if filled > body.named and overfull is None and not is_remark:
                overfull = (number, row[filled - 1], filled)
        elif len(row) > body.width:
            lengths.add(len(row))
        after_blank = not filled
        if overfull and len(lengths) > 1:
            number, cell, filled = overfull
            others = "the header has" if body.has_header else "the first rows have"
            error = ReadingError(
                f"Row {number} has {filled} cells where {others} {body.named}; the last is {quoted(cell)}.",
                "A value there may hold the separator. Correct that row, or check the separator and the header row.",
                Remedy.MEND_ROW,
            )
            error.row = number
            raise error
    limits.check_shape(0, max(lengths))
    return max(lengths)
