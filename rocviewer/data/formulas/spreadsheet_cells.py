"""How a spreadsheet's formula reads one cell of a column. Whatever it cannot read as the program does is an error."""

import math
from dataclasses import dataclass
from functools import cached_property
from typing import Literal

import numpy as np

from rocviewer.core.arrays import Floats, Mask
from rocviewer.data.cells.label import label_key
from rocviewer.data.cells.measurement import read_cell
from rocviewer.data.cells.numbers import readings
from rocviewer.data.choice import ColumnChoice, Treat
from rocviewer.data.formulas.dates import is_date
from rocviewer.data.formulas.syntax import quoted_text
from rocviewer.data.formulas.values import column_numbers
from rocviewer.data.table import Column, Table, tidied
from rocviewer.data.terms import MOST_LEVELS
from rocviewer.support.errors import InputError, quoted

NO_VALUE = "NA()"
_LONGEST_TEXT = 255  # in a formula of Excel's
_FIRST_DAY, _LAST_DAY = 367, 73050  # 1901 to 2099, as a spreadsheet counts days


@dataclass(frozen=True)
class Notation:
    """The signs that a spreadsheet expects in the user's region."""

    decimal_mark: str = "."
    list_separator: str = ","

    def number(self, value: float) -> str:
        """A number as a formula spells it. One that is not finite is an error."""
        if not math.isfinite(value):
            return NO_VALUE
        text = f"{value + 0.0:.15G}".replace(".", self.decimal_mark)
        return f"({text})" if value < 0 else text

    def call(self, function: str, *values: str) -> str:
        """A call of one of the spreadsheet's functions."""
        return f"{function}({self.list_separator.join(values)})"

    def any_of(self, tests: list[str]) -> str:
        """A test that is true where any of these is."""
        return tests[0] if len(tests) == 1 else self.call("OR", *tests)


class InputCell:
    """The cell in which a column's value is typed."""

    def __init__(
        self, address: str, column: Column, table: Table, rows: Mask, treats: tuple[Treat, ...], notation: Notation
    ) -> None:
        self._address = address
        self._column = column
        self._rows = rows
        self._notation = notation
        self._treated = ColumnChoice(treats=treats).treats_for(column.name)
        self._numbers = column_numbers(table, column, rows, treats)

    @cached_property
    def kind(self) -> Literal["number", "date", "listed"]:
        """How the cell is read.

        Words, grades and titres are listed. A spreadsheet takes 1:40 for a time, so not any number will do.
        """
        if self._numbers and self._numbers.is_measured and not self._has_titres:
            return "number"
        texts = [text for text, _ in self._met.values() if text]
        return "date" if sum(map(is_date, texts)) > len(texts) / 2 else "listed"

    @cached_property
    def _has_titres(self) -> bool:
        from rocviewer.data.columns.distinct import distinct_texts

        texts = () if self._column.texts is None else distinct_texts(self._column)[1]
        cells = (read_cell(tidied(text)) for text in texts if not text.replace(".", "").isdigit())
        return any(cell and cell.is_titre for cell in cells)

    @property
    def heading(self) -> str:
        """The column's name, with its unit if the name lacks it."""
        unit = self._numbers.unit if self._numbers else ""
        return self._column.name if unit in self._column.name else f"{self._column.name} ({unit})"

    @property
    def is_limit(self) -> Mask:
        """The rows whose result is a limit such as `<5`."""
        return self._numbers.is_limit if self._numbers else np.zeros_like(self._rows)

    @cached_property
    def _met(self) -> dict[int, tuple[str, str]]:
        """The text and the code of each different cell, by the first row that has it."""
        from rocviewer.data.columns.labels import distinct_cells

        codes, cells = distinct_cells(self._column, len(self._rows))
        rows = np.flatnonzero(self._rows)
        first_rows = rows[np.unique(codes[rows], return_index=True)[1]]
        return {row: cells[codes[row]] for row in first_rows.tolist()}

    def number(self) -> str:
        """The formula for the cell's number.

        Not a text such as <5, which a spreadsheet ranks above every number, nor a code such as -99.
        """
        assert self._numbers is not None
        call = self._notation.call
        codes = {value for text in self._treated for value in readings(text.strip()).values()}
        codes |= {code for code in self._column.labels if code not in self._numbers.values}
        codes |= {code for code, label in self._column.labels.items() if self._is_treated(label)}
        unusable = [f"{self._address}={self._notation.number(code)}" for code in sorted(codes)]
        if self._numbers.unit == "%":  # The program reads 5% as 5, and a spreadsheet as 0.05.
            unusable.append(call("LEFT", call("CELL", '"format"', self._address)) + '="P"')
        value = call("IF", self._notation.any_of(unusable), NO_VALUE, self._address) if unusable else self._address
        return call("IF", call("ISNUMBER", self._address), value, NO_VALUE)

    def _is_treated(self, text: str) -> bool:
        return label_key(text) in map(label_key, self._treated)

    def day(self) -> str:
        """The formula for the cell's date as a whole number of days. Anything else is an error."""
        call = self._notation.call
        is_day = call("AND", f"N({self._address})>={_FIRST_DAY}", f"N({self._address})<={_LAST_DAY}")
        return call("IF", is_day, call("INT", self._address), NO_VALUE)

    def is_missing(self) -> str:
        """The formula that gives 1 for a blank cell, 0 for a value that can be used, and otherwise an error."""
        value = self.number() if self.kind == "number" else self.day()
        return self._notation.call("IF", f'TRIM({self._address})=""', "1", f"0*{value}")

    def looked_up(self, values: Floats) -> str:
        """The value that the program gave to the rows with the same cell. A cell that no row has is an error."""
        met = {row: cell for row, cell in self._met.items() if math.isfinite(values[row])}
        if len({label_key(text) for text, _ in met.values()} - {""}) > MOST_LEVELS:
            raise InputError(f"{quoted(self._column.name)} has more than {MOST_LEVELS} different words to list.")
        values_by_test: dict[str, set[str]] = {}
        for row, (text, code) in met.items():
            for test in self._tests(row, text, code):
                values_by_test.setdefault(test, set()).add(self._notation.number(values[row]))
        tests_by_value: dict[str, list[str]] = {}
        for test, outcomes in values_by_test.items():
            if len(outcomes) == 1:  # A spelling that could stand for two values stands for neither.
                tests_by_value.setdefault(outcomes.pop(), []).append(test)
        formula = NO_VALUE
        for value, tests in reversed(tests_by_value.items()):
            formula = self._notation.call("IF", self._notation.any_of(tests), value, formula)
        return formula

    def _tests(self, row: int, text: str, code: str) -> list[str]:
        """Each is true of one way in which this row's cell may arrive in a spreadsheet."""
        call = self._notation.call
        texts = [text] if self._has_numbers_as_labels else [text, code]
        spellings = [
            quoted_text(" ".join(written.lower().split())) for written in texts if len(written) <= _LONGEST_TEXT
        ]
        numbers = [float(key) for key in map(label_key, texts) if _is_number(key)]
        if self._numbers and self._has_titres and not self.is_limit[row]:
            numbers.append(self._numbers.values[row])
        for number in filter(math.isfinite, numbers):
            # A whole number reads the same in every region. Any other is left to the spreadsheet to spell.
            spelled = self._notation.number(number)
            spellings.append(quoted_text(spelled) if spelled.isdigit() else spelled)
        tests = [call("EXACT", f"LOWER(TRIM({self._address}))", spelling) for spelling in spellings]
        if label_key(text) in ("true", "false"):
            tests.append(call("AND", f"ISLOGICAL({self._address})", f"{self._address}={label_key(text).upper()}()"))
        return list(dict.fromkeys(tests))

    @cached_property
    def _has_numbers_as_labels(self) -> bool:
        """Whether any label is a number. A typed number is then that label, and never the code behind another."""
        labels = (*self._column.labels.values(), *self._column.text_labels.values())
        return any(_is_number(label_key(label)) for label in labels)


def _is_number(key: str) -> bool:
    return len(set(readings(key).values())) == 1
