"""Rows of a table that are no cases: units, summaries, notes and repeated headers.

Their numbers must never pass for a patient's, even where they carry a label in the truth column.
"""

from collections.abc import Iterator

import numpy as np

from rocviewer.core.arrays import Ints
from rocviewer.data.cells import words
from rocviewer.data.cells.measurement import read_cell
from rocviewer.data.table import Column, folded
from rocviewer.io.header import is_units_row
from rocviewer.support.batches import batches
from rocviewer.support.errors import InputError, quoted_list

UNITS_ROW = "a units row"
_SUMMARY_ROW = "a summary row"
_FOOT_ROWS = 20
_COLUMNS_JUDGED = 200
_HAND_MADE_ROWS = 50_000  # nobody puts subtotals between the rows of a larger table


def find_non_case_rows(columns: list[Column], row_numbers: Ints, has_header: bool) -> dict[int, str]:
    """The index of each row that is no case, with what it is instead, such as "a summary row"."""
    judged = columns[:_COLUMNS_JUDGED]
    reasons = dict.fromkeys(_subtotals(columns[0]), _SUMMARY_ROW) | _foot_rows(judged, row_numbers)
    if has_header:
        reasons |= dict.fromkeys(_repeated_headers(columns, row_numbers), "a repeated header")
        if len(row_numbers) > 1 and _starts_with_units(judged):
            reasons[0] = UNITS_ROW
    return reasons


def _starts_with_units(columns: list[Column]) -> bool:
    """Whether the first row gives units. A column that holds `ng/mL` in every row is just a column."""
    repeats_below = any(column.cell(0) and column.cell(0) == column.cell(1) for column in columns)
    return is_units_row([column.cell(0) for column in columns]) and not repeats_below


def _repeated_headers(columns: list[Column], row_numbers: Ints) -> Iterator[int]:
    """The rows that repeat the header, where two runs were joined into one file. Refuses a different header."""
    if columns[0].texts is None or sum(column.texts is not None for column in columns) < max(2, len(columns) - 1):
        return
    names = [column.name for column in columns]
    is_name = (np.fromiter(map(set(names).__contains__, part), np.bool_) for part in batches(columns[0].texts))
    for row in np.flatnonzero(np.concatenate([np.empty(0, np.bool_), *is_name])).tolist():
        cells = [column.cell(row) for column in columns]
        if all(not cell or folded(name).startswith(folded(cell)) for cell, name in zip(cells, names, strict=True)):
            if sum(map(bool, cells)) > 1:
                yield row
        elif sum(cell in names for cell in set(cells)) > max(1, len(names) / 2):
            raise InputError(
                f"Row {row_numbers[row]} is a second header with other columns: {quoted_list(cells)}.",
                "Give both parts the same columns in the same order, or save them as two files.",
            )


def _summary_word(cell: str) -> str | None:
    """The statistic that a cell names, if any, as in `Mean`, `Mean (pos)` and `Total controls`."""
    text = folded(cell).partition(" (")[0].rstrip(" :=")
    if words.SUMMARY.fullmatch(text):
        return text
    first, _, rest = text.partition(" ")
    is_qualified = words.SUMMARY.fullmatch(first) and first not in words.WEAK_SUMMARY and rest.count(" ") < 2
    return first if is_qualified else None


def _subtotals(first: Column) -> list[int]:
    """Summary rows between the groups, in a column that otherwise names single cases."""
    if first.texts is None or len(first.texts) > _HAND_MADE_ROWS:
        return []
    cells = first.texts.tolist()
    distinct = set(cells)
    statistics = {cell: word for cell in distinct if (word := _summary_word(cell))}
    rows = [row for row, cell in enumerate(cells) if cell in statistics]
    is_plain = bool(set(statistics.values()) - words.WEAK_SUMMARY)
    return rows if is_plain and len(rows) < len(cells) / 2 < len(distinct) else []


def _occurs_above(column: Column, row: int, end: int) -> bool:
    """Whether a row's text is also in the rows before `end`."""
    if column.texts is None or not column.texts[row]:
        return False
    return bool((column.texts[:end] == column.texts[row]).any())


def _foot_rows(columns: list[Column], row_numbers: Ints) -> dict[int, str]:
    """The summaries and notes under the last case, with what each is."""
    candidates: list[tuple[int, Column, str | None]] = []
    for row in range(len(row_numbers) - 1, max(1, len(row_numbers) - _FOOT_ROWS), -1):
        filled = [column for column in columns if column.cell(row)]
        worded = [column for column in filled if read_cell(column.cell(row)) is None]
        if not worded:
            break
        text = worded[0].cell(row)
        word = _summary_word(text)
        is_remark = filled[0] is columns[0] and (" " in text or text.startswith("#")) and len(worded) == len(filled)
        if not word and (not is_remark or any(_occurs_above(column, row, row) for column in filled)):
            break
        candidates.append((row, worded[0], word))
    # A word that also occurs among the cases is a label or a name.
    while candidates and any(_occurs_above(column, row, candidates[-1][0]) for row, column, _ in candidates):
        candidates.pop()
    if len(candidates) == 1:
        row, _, word = candidates[0]
        if word in words.WEAK_SUMMARY and row_numbers[row] == row_numbers[row - 1] + 1:
            return {}
    return {row: _SUMMARY_ROW if word else "a note under the table" for row, _, word in candidates}
