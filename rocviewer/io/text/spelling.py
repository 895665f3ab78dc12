"""Keeps how numbers were written, since any column may later be chosen as the ID, where 1.10 is not 1.1.

Every cell of an ordinary file is looked at. Doing so would double the time to read a very large one, which is judged
by rows from all over it, and searched only where a column could hold IDs.
"""

import csv
import re
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from rocviewer.core.arrays import Ints
from rocviewer.data.table import Column
from rocviewer.io.text.blocks import Body
from rocviewer.support.batches import batches
from rocviewer.support.progress import WINDOW_PRIORITY

WHOLLY_READ_BYTES = 1 << 20
_SAMPLED_CELLS = 2000
_FEWEST_SAMPLED_ROWS = 20
_MOST_DECIMALS = 30

# Words that pandas turns into booleans, and what would not survive as a number: 007, a 20-digit barcode, the tube
# 10e4, and a barcode that a spreadsheet rounded to 2.04568E+11. R's 1e+05 is the number that it says.
_NO_NUMBER = re.compile(r"(?mi)\n(?:0[0-9]+|[0-9]{16,}|true|false|[0-9]+e[0-9]+|[0-9](?:[.,][0-9]+)?e\+[1-9][0-9])$")
_EXPONENTS = {b"e": re.compile(rb"e(?<=[0-9]e)\+?[1-9]"), b"E": re.compile(rb"E(?<=[0-9]E)\+?[1-9]")}
_BEFORE_LAST_ZEROS = re.compile(r"(?m)\n([0-9]+[.,][0-9]*[1-9])0+$")
_PADDED = re.compile(r"-?[0-9]*[.,]([0-9]*0) *")
_DECIMALS = re.compile(r"(?m)\n-?(?:[1-9][0-9]*|0?(?=[.,]))[.,]?([0-9]*)$")
_MEASURED = re.compile(r"\n-[0-9]|[.,][0-9]{4}|[eE]-")
_LIKE_A_CODE = re.compile(r"(?m)\n[0-9]+(?:[.,][0-9])?$")


@dataclass(frozen=True)
class Written:
    """One column's cells as the file has them: all, or a sample."""

    cells: list[str]
    is_whole: bool

    def needs_text(self, body: Body) -> bool:
        """Whether numbers with their count of decimals could not tell how the cells are written."""
        if any(_NO_NUMBER.search(_lines(batch)) for batch in batches(self.cells)):
            return True
        if self.is_whole:
            return False
        lines = _lines(self.cells)
        if "." not in lines and "," not in lines:
            return self._could_be_ids() and _has_rare_spelling(body, lines)
        if not set(self.cells).isdisjoint(_BEFORE_LAST_ZEROS.findall(lines)):
            return True
        if _MEASURED.search(lines):
            return False
        return self._padding is None or (self._could_be_ids() and _has_rare_spelling(body, lines))

    def onto(self, column: Column) -> Column:
        """The column with the zeros that its numbers ended in. IDs such as 1001.0 stay whole numbers."""
        if column.numbers is None or not (self.is_whole or self._padding) or not _has_fractions(column.numbers):
            return column
        if not self.is_whole:
            return replace(column, decimals=np.broadcast_to(np.int8(self._padding or 0), len(column.numbers)))
        decimals = np.concatenate([_padded_decimals(batch) for batch in batches(self.cells)])
        return replace(column, decimals=decimals) if decimals.any() else column

    @cached_property
    def _padding(self) -> int | None:
        """The count of decimals to which all numbers are filled up with zeros, or None if they differ in that."""
        fractions = set(_DECIMALS.findall(_lines(self.cells)))
        padded = {len(digits) for digits in fractions if digits.endswith("0")}
        if not padded:
            return 0
        longest_padded = max(padded)
        shortest = min(map(len, fractions))
        return longest_padded if longest_padded == shortest and shortest <= _MOST_DECIMALS else None

    def _could_be_ids(self) -> bool:
        codes = set(_LIKE_A_CODE.findall(_lines(self.cells)))
        filled = sum(map(bool, self.cells))
        return filled > 0 and len(codes) > 0.9 * filled


def written_columns(body: Body, head: Sequence[list[str]]) -> list[Written]:
    """The named columns' cells. `head` holds the body's first rows."""
    is_whole = len(body.text) - body.start <= WHOLLY_READ_BYTES
    rows = _all_rows(body) if is_whole else [*head, *_rows_from_all_over(body)]
    columns = []
    for place in range(body.named):
        WINDOW_PRIORITY.give_way()
        columns.append(Written([row[place] if place < len(row) else "" for row in rows], is_whole))
    return columns


def _lines(cells: list[str]) -> str:
    """Each different cell after a line break, which patterns find faster than the start of a line."""
    return "\n".join(["", *set(cells)])


def _all_rows(body: Body) -> list[list[str]]:
    rows = []
    for number, row in body.rows():
        if number % 2000 == 0:
            WINDOW_PRIORITY.give_way()
        rows.append(row)
    return rows


def _rows_from_all_over(body: Body) -> list[list[str]]:
    count = max(_FEWEST_SAMPLED_ROWS, _SAMPLED_CELLS // max(body.named, 4))
    lines = []
    for offset in np.linspace(body.start, len(body.text), count, endpoint=False, dtype=np.int64).tolist():
        start = body.text.find(b"\n", offset) + 1
        line = body.text[start : body.text.find(b"\n", start) + 1] if start else b""
        if line.count(b'"') % 2 == 0:  # Otherwise it is part of a cell of several lines.
            lines.append(line.decode().replace("\r", ""))
    rows = csv.reader(lines, delimiter=body.separator, skipinitialspace=True)
    return [row for row in rows if len(row) >= body.named]


def _has_rare_spelling(body: Body, sample: str) -> bool:
    """Whether a cell anywhere, in any column, is like 10e4; or like 1.10 where the sample has IDs like 1.1."""
    patterns = [pattern for letter, pattern in _EXPONENTS.items() if body.text.find(letter, body.start) >= 0]
    patterns += [re.compile(rb"\%s[0-9]+0\b" % mark.encode()) for mark in ".," if mark in sample]
    for start in range(body.start, len(body.text), WHOLLY_READ_BYTES):
        WINDOW_PRIORITY.give_way()
        if any(pattern.search(body.text, start, start + WHOLLY_READ_BYTES + 100) for pattern in patterns):
            return True
    return False


def _has_fractions(values: np.ndarray) -> bool:
    return any((np.floor(part) < part).any() for part in np.array_split(values, len(values) // 50_000 + 1))


def _padded_decimals(cells: list[str]) -> Ints:
    matches = map(_PADDED.fullmatch, cells)
    return np.array([min(len(match[1]), _MOST_DECIMALS) if match else 0 for match in matches], np.int8)
