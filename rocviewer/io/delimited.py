"""Delimited text to a grid. pandas parses the body; whatever is a plain number never becomes a Python string."""

import io
import re
from collections.abc import Iterator
from dataclasses import dataclass, replace
from itertools import chain, islice, pairwise
from typing import Any

import numpy as np
import pandas as pd

from rocviewer.core.arrays import Floats, Texts
from rocviewer.io import aligned, dialect, header, limits, numbers
from rocviewer.io.decoding import to_utf8
from rocviewer.io.grid import Grid
from rocviewer.io.questions import ReadingError
from rocviewer.model.errors import InputError, quoted
from rocviewer.model.progress import Progress
from rocviewer.model.table import Column, DecimalMark, Reading

BLOCK_BYTES = 1 << 21  # small enough that Cancel and the window stay responsive between blocks
_HEAD_CELLS = 400_000
# Numbers that would not survive as numbers (007, a 20-digit barcode) and words that pandas turns into booleans.
_KEEP_AS_TEXT = re.compile(r"(?mi)^(?:0[0-9]+|[0-9]{16,}|true|false)$")


@dataclass(frozen=True)
class _Body:
    text: bytes
    start: int
    separator: str
    first_row: int
    width: int  # the header's cells, filled or not
    named: int  # up to the header's last name
    has_header: bool

    def rows(self) -> Iterator[tuple[int, list[str]]]:
        records = dialect.records(self.text, self.separator, self.start)
        return enumerate((row for row, _ in records), self.first_row)


class _LongRow(Exception):
    pass


def read_delimited(data: bytes, asked: Reading, progress: Progress) -> Grid:
    text, encoding = to_utf8(data, asked.encoding)
    if not re.search(rb"\S", text):
        raise InputError("The file is empty.", "Check that it was saved or copied in full.")
    if len(text) > limits.MAX_ROWS:
        limits.check_shape(text.count(b"\n") - header.HEAD_ROWS, 0)
    text, declared = dialect.take_declaration(text)
    text = dialect.unwrapped(text)
    found = Reading(encoding=encoding, separator=asked.separator or declared or dialect.detect_separator(text))
    try:
        separator = found.separator or ","
        if separator == " ":
            text, separator = aligned.with_tabs(text), "\t"
        head, ends = _head(text, separator, asked.header_row or 0)
        header_index, first = header.locate(head, asked.header_row)
        found = replace(found, header_row=0 if header_index is None else header_index + 1)
        names = [] if header_index is None else head[header_index]
        width = len(names) or max(map(len, head[first:]), default=1)
        named = _filled_width(names) or max(map(_filled_width, head[first:]), default=1)
        limits.check_shape(0, named)
        body = _Body(text, ends[first - 1] if first else 0, separator, first + 1, width, named, bool(names))
        columns, length, decimal = _parse_with_right_mark(body, head[first:], asked.decimal, progress)
    except ReadingError as error:
        error.found = found
        error.first_lines = tuple(line[:300] for line in text[: 1 << 18].decode(errors="ignore").split("\n"))
        raise
    limits.check_shape(length, 0)
    titled = (replace(column, name=name) for column, name in zip(columns, chain(names, iter(str, None)), strict=False))
    return Grid(tuple(titled), first + 1, length, replace(found, decimal=decimal))


def _head(text: bytes, separator: str, header_row: int) -> tuple[list[list[str]], list[int]]:
    rows, ends, cells = [], [], 0
    for row, end in islice(dialect.records(text, separator), min(header_row, limits.MAX_ROWS) + header.HEAD_ROWS):
        rows.append(row)
        ends.append(end)
        cells += len(row)
        if cells > _HEAD_CELLS and len(rows) > header_row + 30:
            break
    return rows, ends


def _filled_width(row: list[str]) -> int:
    return next((place for place in range(len(row), 0, -1) if row[place - 1].strip()), 0)


def _parse_with_right_mark(
    body: _Body, sample: list[list[str]], asked: DecimalMark | None, progress: Progress
) -> tuple[list[Column], int, DecimalMark | None]:
    """Guess the decimal mark from the first rows, and parse again if the rest of the file says otherwise."""
    proved = numbers.marks_proved(chain.from_iterable(sample))
    mark = asked or numbers.settled(proved) or "."
    as_text = {
        place
        for place in range(body.named)
        if _KEEP_AS_TEXT.search("\n".join(row[place] for row in sample if place < len(row)))
    }
    body = replace(body, width=max(body.width, *(len(row) for row in sample if _filled_width(row) <= body.named), 1))
    while True:
        columns, length = _parse_checked(body, mark, as_text, progress)
        proofs = [set() if one.texts is None else numbers.marks_proved(one.texts.tolist()) for one in columns]
        proved = proved.union(*proofs)
        decimal = asked or numbers.settled(proved)
        contrary = {
            place
            for place, column in enumerate(columns)
            if column.numbers is not None and numbers.other_mark(decimal or ".") in proofs[place]
        }
        if (decimal or ".") == mark and not contrary:
            return columns, length, decimal
        mark, as_text = decimal or ".", as_text | contrary


def _parse_checked(body: _Body, mark: DecimalMark, as_text: set[int], progress: Progress) -> tuple[list[Column], int]:
    try:
        columns, length = _parse(body, mark, as_text, progress)
    except _LongRow:
        return _parse(replace(body, width=_checked_width(body, progress)), mark, as_text, progress)
    if any(column.numbers is not None or column.texts is not None for column in columns[body.named :]):
        _checked_width(body, progress)
    return columns, length


def _checked_width(body: _Body, progress: Progress) -> int:
    """The longest row's length. Refuses a row with more filled cells than the header, whose cells may have shifted.

    Where every row has equally many cells, nothing has shifted: the extra ones are just a column without a name.
    """
    lengths, overfull = {body.width}, None
    for number, row in body.rows():
        if number % 50_000 == 0:
            progress(None)
        if filled := _filled_width(row):
            lengths.add(len(row))
            if filled > body.named and overfull is None:
                overfull = (number, row[filled - 1], filled)
        elif len(row) > body.width:
            lengths.add(len(row))
        if overfull and len(lengths) > 1:
            number, cell, filled = overfull
            others = "the header has" if body.has_header else "the first rows have"
            raise ReadingError(
                f"Row {number} has {filled} cells where {others} {body.named}; the last is {quoted(cell)}.",
                "A value there may hold the separator. Correct that row, or check the separator and the header row.",
                "A value there may hold the separator. Correct that row, or check --separator and --header-row.",
            )
    limits.check_shape(0, max(lengths))
    return max(lengths)


def _parse(body: _Body, mark: DecimalMark, as_text: set[int], progress: Progress) -> tuple[list[Column], int]:
    parts: list[list[Floats | Texts]] = [[] for _ in range(body.width)]
    length = 0
    for frame in _blocks(body, mark, as_text, progress):
        length += len(frame) - 1
        for pieces, (_, series) in zip(parts, frame.items(), strict=True):
            pieces.append(_cells(series)[1:])
    return [_joined(pieces) for pieces in parts], length


def _blocks(body: _Body, mark: DecimalMark, as_text: set[int], progress: Progress) -> Iterator[pd.DataFrame]:
    """Each block starts with a row of zeros: pandas measures all rows against the first, which it never checks."""
    zeros = body.separator.join("0" * body.width).encode() + b"\n"
    start, size = body.start, max(BLOCK_BYTES, BLOCK_BYTES * body.width // 200)
    view = memoryview(body.text)
    while start < len(body.text):
        progress(start / len(body.text))
        end = body.text.find(b"\n", start + size) + 1 or len(body.text)
        block = b"".join((zeros, view[start:end]))
        try:
            frame = pd.read_csv(
                io.BytesIO(block),
                sep=body.separator,
                decimal=mark,
                header=None,
                dtype=dict.fromkeys(as_text, object) or None,
                keep_default_na=False,
                na_values=[""],
                skip_blank_lines=False,
                skipinitialspace=True,
                low_memory=False,
            )
        except pd.errors.ParserError as error:
            if "Expected" in str(error):
                raise _LongRow from None
            if "EOF inside string" not in str(error):
                raise ReadingError("The text cannot be split into cells.", *dialect.CHECK_SEPARATOR) from None
            if end == len(body.text):
                raise _quote_error(max(number for number, _ in body.rows())) from None
            size *= 2  # the block ended inside a quoted cell
            continue
        if b'"' in block and block.count(b"\n") > len(frame):
            _refuse_swallowed_rows(replace(body, text=body.text[:end]), start)
        yield frame
        start = end


def _quote_error(row: int) -> ReadingError:
    return ReadingError(
        f'Row {row} opens a quotation mark (") that it never closes, so the file is cut off or the mark is a slip.',
        "Correct that row, or copy the file again.",
    )


def _refuse_swallowed_rows(body: _Body, start: int) -> None:
    """Two stray quotation marks turn the rows between them into one cell, and those cases would vanish."""

    def swallows(row: list[str]) -> bool:
        lines = body.separator.join(row).split("\n")
        return len(lines) > 1 and all(
            a.count(body.separator) == b.count(body.separator) >= max(1, body.named - 1) for a, b in pairwise(lines[:3])
        )

    if any(swallows(row) for _, row in replace(body, start=start).rows()):
        raise _quote_error(next(number for number, row in body.rows() if swallows(row)))


def _cells(series: "pd.Series[Any]") -> Floats | Texts:
    cells: np.ndarray = np.asarray(series)
    if cells.dtype.kind in "iuf":
        return cells.astype(np.float64, copy=False)
    if pd.api.types.infer_dtype(cells, skipna=False) == "string":
        return cells
    cells = series.to_numpy(dtype=object, na_value="")
    if pd.api.types.infer_dtype(cells, skipna=False) == "string":
        return cells
    return np.array([str(cell) for cell in cells], dtype=object)  # booleans, or whole numbers too long for 64 bits


def _joined(pieces: list[Floats | Texts]) -> Column:
    def gathered(kind: str, blank: float | str) -> np.ndarray:
        dtype = object if kind == "O" else np.float64
        return np.concatenate([one if one.dtype.kind == kind else np.full(len(one), blank, dtype) for one in pieces])

    has_numbers = any(piece.dtype.kind == "f" and not np.isnan(piece).all() for piece in pieces)
    has_texts = any(piece.dtype.kind == "O" for piece in pieces)
    return Column("", gathered("f", np.nan) if has_numbers else None, gathered("O", "") if has_texts else None)
