"""The body of a delimited text to columns. pandas parses it; a plain number never becomes a Python string."""

import io
import os
import re
from collections.abc import Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, replace
from itertools import pairwise
from typing import Any

import numpy as np
import pandas as pd

from rocviewer.core.arrays import Floats, Texts
from rocviewer.data.questions import ReadingError
from rocviewer.data.table import Column, DecimalMark
from rocviewer.io.text import dialect
from rocviewer.support.batches import joined
from rocviewer.support.progress import WINDOW_PRIORITY, Progress

BLOCK_BYTES = 1 << 21  # small enough that Cancel and the window stay responsive between blocks


@dataclass(frozen=True)
class Body:
    """The rows under the header of a delimited text, from the offset `start`, and how they are laid out."""

    text: bytes
    start: int
    separator: str
    first_row: int
    width: int  # the header's cells, filled or not
    named: int  # up to the header's last name
    has_header: bool

    def rows(self) -> Iterator[tuple[int, list[str]]]:
        """Each row's number in the file, with its cells."""
        records = dialect.records(self.text, self.separator, self.start)
        return enumerate((row for row, _ in records), self.first_row)


class LongRow(Exception):
    """Raised for a row with more cells than the body's width."""


def parse_body(body: Body, mark: DecimalMark, as_text: set[int], progress: Progress) -> tuple[list[Column], int]:
    """The body's columns and its number of rows. The columns in `as_text` are not read as numbers.

    pandas lets go of the interpreter while it parses, so blocks are parsed side by side and collected in order.
    """
    blocks: list[list[Floats | Texts]] = []
    start = body.start
    size = max(BLOCK_BYTES, BLOCK_BYTES * body.width // 200)
    if re.search(rb"[A-DF-Za-df-z]", body.text[start : start + 4096]):
        size //= 3  # pandas does hold the interpreter while it makes texts
    pool = ThreadPoolExecutor(min(os.cpu_count() or 1, 4))
    try:
        while start < len(body.text):
            spans = list(_spans(body.text, start, size))
            jobs = [pool.submit(_parse_block, body, span, mark, as_text) for span in spans]
            for (_, end), job in zip(spans, jobs, strict=True):
                progress(start / len(body.text))
                cells = job.result()
                if cells is None:
                    break
                blocks.append(cells)
                start = end
            else:
                break
            # That block ended inside a quoted cell, so those after it began in the wrong place.
            for job in jobs:
                job.cancel()
            if end == len(body.text):
                raise _quote_error(max(number for number, _ in body.rows()))
            size *= 2
        columns = list(pool.map(_joined, zip(*blocks, strict=True)))
    finally:
        pool.shutdown(cancel_futures=True)
    return columns, sum(len(cells[0]) for cells in blocks)


def _spans(text: bytes, start: int, size: int) -> Iterator[tuple[int, int]]:
    while start < len(text):
        end = text.find(b"\n", start + size) + 1 or len(text)
        yield start, end
        start = end


def _parse_block(
    body: Body, span: tuple[int, int], mark: DecimalMark, as_text: set[int]
) -> list[Floats | Texts] | None:
    """Each column's cells, or None if the block ends inside a quoted cell."""
    WINDOW_PRIORITY.give_way()
    # pandas measures all rows against the first, which it never checks; so the first is a row of zeros.
    zeros = body.separator.join("0" * body.width).encode() + b"\n"
    block = b"".join((zeros, memoryview(body.text)[span[0] : span[1]]))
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
            skipinitialspace=b" " in block,  # it slows the parser
            low_memory=False,
        )
    except pd.errors.ParserError as error:
        if "Expected" in str(error):
            raise LongRow from None
        if "EOF inside string" in str(error):
            return None
        raise ReadingError("The text cannot be split into cells.", *dialect.CHECK_SEPARATOR) from None
    if b'"' in block and block.count(b"\n") > len(frame):
        _refuse_swallowed_rows(replace(body, text=body.text[: span[1]]), span[0])
    return [_cells(series)[1:] for _, series in frame.items()]


def _quote_error(row: int) -> ReadingError:
    return ReadingError(
        f'Row {row} opens a quotation mark (") that it never closes, so the file is cut off or the mark is a slip.',
        "Correct that row, or copy the file again.",
    )


def _refuse_swallowed_rows(body: Body, start: int) -> None:
    """Refuses a quoted cell that holds whole rows.

    Two stray quotation marks turn the rows between them into one cell, and those cases would vanish.
    """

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


def _joined(pieces: Sequence[Floats | Texts]) -> Column:
    """One column from its part in each block. A block has it as numbers or as texts."""
    has_numbers = any(
        piece.dtype.kind == "f" and not (np.isnan(piece[0]) and np.isnan(piece).all()) for piece in pieces
    )
    has_texts = any(piece.dtype.kind == "O" for piece in pieces)
    numbers = (piece if piece.dtype.kind == "f" else np.full(len(piece), np.nan) for piece in pieces)
    texts: list[Any] = [piece if piece.dtype.kind == "O" else len(piece) for piece in pieces]
    return Column("", np.concatenate(list(numbers)) if has_numbers else None, joined(texts) if has_texts else None)
