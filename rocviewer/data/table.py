"""A table as it was read or prepared, before any column has been given a meaning."""

import math
import unicodedata
from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from functools import cached_property
from pathlib import Path
from typing import Literal

import numpy as np

from rocviewer.core.arrays import Floats, Ints, Mask, Texts
from rocviewer.core.ranges import Ranges, picked
from rocviewer.support import formatting
from rocviewer.support.errors import InputError, listed, nearest, quoted, refuse_twin
from rocviewer.support.progress import WINDOW_PRIORITY

_TEXTS_AT_ONCE = 50_000  # Copying more would hold up the window.
DecimalMark = Literal[".", ","]
SEPARATORS = {"\t": "tabs", ";": "semicolons", "|": "pipes", ",": "commas", " ": "spaces"}  # by preference in a tie


# Full-width forms become ASCII, and invisible marks go. NFKC would also turn 10³ into 103.
_PLAIN_FORMS = {code: code - 0xFEE0 for code in range(0xFF01, 0xFF5F)} | dict.fromkeys(
    (0xAD, *range(0x200B, 0x2010), 0x2060, 0xFEFF)
)


def tidied(text: str) -> str:
    """The text with single spaces, without invisible marks, and with ASCII in the place of full-width forms."""
    return " ".join((text if text.isascii() else unicodedata.normalize("NFC", text).translate(_PLAIN_FORMS)).split())


def folded(text: str) -> str:
    """The key by which names and words match, whatever their letter case and spacing."""
    return tidied(text).casefold()


def padded(value: float, decimals: int) -> str:
    """A number as its file wrote it: filled up with zeros to this many decimals."""
    text = formatting.number(value)
    if not decimals or "e" in text or math.isinf(value):
        return text
    whole, _, fraction = text.partition(".")
    return f"{whole}.{fraction.ljust(decimals, '0')}"


@dataclass(frozen=True)
class Source:
    """Where a table comes from: a file, or `content` that was pasted or typed."""

    name: str
    path: Path | None = None
    content: bytes | None = field(default=None, repr=False)
    note: str = ""  # such as "Simulated sample"


@dataclass(frozen=True)
class Reading:
    """How to read a file, where None asks for detection; and afterwards, how it was read."""

    sheet: str | None = None
    header_row: int | None = None  # as a spreadsheet numbers it; 0 for no header
    separator: str | None = None  # a space stands for aligned spaces
    decimal: DecimalMark | None = None
    encoding: str | None = None


@dataclass(frozen=True, eq=False)
class Column:
    """One column's cells as they were read.

    Each cell is a number, a text or blank. An array is None where the column has no cell of that kind.
    """

    name: str
    numbers: Floats | None  # NaN where the cell is no number
    texts: Texts | None  # "" where the cell is no text
    labels: Mapping[float, str] = field(default_factory=dict)  # a statistics file's names for its codes
    text_labels: Mapping[str, str] = field(default_factory=dict)  # the same, where the codes are texts
    unit: str = ""  # from a units row
    decimals: Ints | None = None  # how many a number was written with, where it ended in zeros: the ID 1.10 is not 1.1
    percent_cells: Mask | None = None  # those that a workbook shows as 45%, and that hold 0.45
    replicate_of: str = ""  # the Prism group, where this is one of its replicate subcolumns
    detail_of: str = ""  # the column of a long export, such as Lot, whose cells for one test these are
    ranges: Ranges | None = None  # of the cells that were worked out from a limit such as <5

    def cell(self, index: int) -> str:
        """One cell as it is shown: its label, its number as it was written, or its text."""
        if self.numbers is not None and not math.isnan(value := float(self.numbers[index])):
            return self.labels.get(value) or padded(value, 0 if self.decimals is None else self.decimals.item(index))
        text = "" if self.texts is None else str(self.texts[index])
        return self.text_labels.get(text, text).strip()

    def filled(self, length: int) -> Mask:
        """The cells that are not blank. It needs the table's length, since a blank column has no array."""
        filled = np.zeros(length, np.bool_)
        if self.numbers is not None:
            filled |= ~np.isnan(self.numbers)
        if self.texts is not None:
            filled |= self.texts != ""
        return filled

    @cached_property
    def holds_fractions(self) -> bool:
        """Whether most of its numbers are formatted as percentages, so that a text `45%` among them means 0.45."""
        if self.percent_cells is None or not self.percent_cells.any():
            return False
        others = 0 if self.numbers is None else np.count_nonzero(~np.isnan(self.numbers) & ~self.percent_cells)
        return bool(np.count_nonzero(self.percent_cells) >= others)

    def picked(self, rows: Ints) -> "Column":
        """The cells of these rows, and a blank for -1."""
        blanks = rows < 0
        numbers = None
        texts = None
        if self.numbers is not None:
            numbers = self.numbers[rows]
            numbers[blanks] = np.nan
        if self.texts is not None:
            texts = np.empty(len(rows), object)
            for start in range(0, len(rows), _TEXTS_AT_ONCE):
                WINDOW_PRIORITY.give_way()
                texts[start : start + _TEXTS_AT_ONCE] = self.texts[rows[start : start + _TEXTS_AT_ONCE]]
            texts[blanks] = ""
        decimals = None if self.decimals is None else self.decimals[rows]
        percent_cells = None if self.percent_cells is None else self.percent_cells[rows] & ~blanks
        ranges = picked(self.ranges, rows)
        return replace(
            self, numbers=numbers, texts=texts, decimals=decimals, percent_cells=percent_cells, ranges=ranges
        )


@dataclass(frozen=True, eq=False)
class Table:
    """A file's cells as they were read, or as steps have left them, with the row that each came from."""

    source: Source
    sha256: str
    columns: tuple[Column, ...]
    row_numbers: Ints  # as a spreadsheet numbers them; blank rows are gone
    non_case_rows: Mapping[int, str]  # what each is, such as a summary row, by its index
    asked: Reading
    found: Reading
    sheets: tuple[str, ...] = ()
    # The rest say where the rows of a prepared table came from.
    files: tuple[str, ...] = ()  # the names, where several were appended
    row_files: Ints | None = None  # each row's index into those
    is_merged: bool = False  # a row stands for all of one ID, and has the number of its first
    differing: Mapping[str, str] = field(default_factory=dict)  # columns that differed within an ID, with one such ID
    # These are about the file that was read, and no step changes them.
    hidden_rows: tuple[int, ...] = ()  # those of its `row_numbers` that the sheet hides, by hand or by a filter
    shows_both_marks: bool = False  # then `found.decimal` is None, as where it shows none, and each column has its own

    def __len__(self) -> int:
        return len(self.row_numbers)

    def case_rows(self) -> Mask:
        """Which rows are cases, and not a row of units, a summary or a note."""
        cases = np.ones(len(self), dtype=np.bool_)
        cases[list(self.non_case_rows)] = False
        return cases

    def rows_of(self, rows: Ints) -> "Table":
        """Only these rows, all of which are cases."""
        return replace(self._numbered_as(rows), columns=tuple(column.picked(rows) for column in self.columns))

    def only_cases(self) -> "Table":
        """A table of only the rows that are cases.

        Always a new object: a cache that is weakly keyed by this table would never let go if it held the table.
        """
        return self.rows_of(np.flatnonzero(self.case_rows())) if self.non_case_rows else replace(self)

    def merged_into(self, first_rows: Ints, columns: tuple[Column, ...], differing: Mapping[str, str]) -> "Table":
        """This table with these columns, which have one row for each ID."""
        return replace(self._numbered_as(first_rows), columns=columns, is_merged=True, differing=differing)

    def _numbered_as(self, rows: Ints) -> "Table":
        files = None if self.row_files is None else self.row_files[rows]
        return replace(self, row_numbers=self.row_numbers[rows], row_files=files, non_case_rows={})

    def with_column(self, new: Column) -> "Table":
        """The table with this column in the place of the one that has its name, or else at the end."""
        old = self._by_name.get(folded(new.name))
        if old is None:
            return replace(self, columns=(*self.columns, new))
        return replace(self, columns=tuple(new if column is old else column for column in self.columns))

    def rows_text(self, rows: Ints, most: int = 5) -> str:
        """Where the rows with these indices are in their files, such as "rows 4, 9 and 12 more"."""
        numbers = [str(number) for number in self.row_numbers[rows[:most]]]
        if self.row_files is not None:
            files = [self.files[code] for code in self.row_files[rows[:most]]]
            numbers = [f"{number} of {file}" for number, file in zip(numbers, files, strict=True)]
        return f"row{'s' if len(rows) > 1 else ''} {listed(numbers, most, len(rows))}"

    @cached_property
    def _by_name(self) -> dict[str, Column]:
        return {folded(column.name): column for column in self.columns}

    def has(self, name: str) -> bool:
        """Whether a column has this name, whatever its letter case and spacing."""
        return folded(name) in self._by_name

    def column(self, name: str) -> Column:
        """The column with this name, whatever its letter case and spacing. Raises InputError if there is none."""
        if not self.has(name):
            odd_cases = {folded(column): case for column, case in self.differing.items()}
            if case := odd_cases.get(folded(name)):
                problem = f"{quoted(name)} differs between the rows of the ID {quoted(case)}, so it could not be kept."
                if details := [column.name for column in self.columns if folded(column.detail_of) == folded(name)]:
                    raise InputError(problem, f"Use one test's, such as {quoted(details[0])}, or mend the file.")
                raise InputError(problem, "Give all its rows the same value in the file, or use another column.")
            names = [column.name for column in self.columns]
            raise InputError(f"There is no column {quoted(name)}. {nearest(name, names)}")
        column = self._by_name[folded(name)]
        if tidied(column.name) != tidied(name):
            refuse_twin(tidied(name), column.name, (other.name for other in self.columns))
        return column
