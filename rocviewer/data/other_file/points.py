"""Reads `1.250` in a file that shows no decimal mark: by the study's mark, or else by asking."""

import re
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace

import numpy as np

from rocviewer.core.arrays import Floats
from rocviewer.data.cells.numbers import is_mark_open
from rocviewer.data.choice import Treat
from rocviewer.data.columns.doubts import ask_point
from rocviewer.data.columns.identifiers import is_named_like_id
from rocviewer.data.formulas.values import column_numbers
from rocviewer.data.questions import Question
from rocviewer.data.table import Column, Table
from rocviewer.support.errors import InputError, quoted

_POINTED = re.compile(r"(?<![0-9.,])[1-9][0-9]{0,2}\.[0-9]{3}(?![0-9.,])")
_GLANCE = 2000  # rows
_WITHIN_REACH = 10  # A new result may well be so many times the study's highest.


def with_mark_of(first: Table, table: Table, treats: tuple[Treat, ...]) -> Table:
    """The table with the first file's decimal mark, where it shows none of its own.

    A file that was saved as the first was has its decimal mark, unless that puts results far beyond the first's.
    """
    mark = first.found.decimal
    is_saved_alike = table.found.separator == first.found.separator and table.found.separator not in (None, ",")
    if mark is None or table.found.decimal or table.shows_both_marks or not is_saved_alike:
        return table
    marked = replace(table, found=replace(table.found, decimal=mark))
    if mark == ".":
        return marked
    columns = []
    for column in table.columns:
        value = _first_pointed(table, column) if first.has(column.name) else None
        is_id = is_named_like_id(column)
        sizes = np.empty(0) if value is None or is_id else _sizes(first, column.name, treats)
        if value is not None and len(sizes) and 1000 * value > _WITHIN_REACH * sizes.max():
            return table
        columns.append(_in_thousands(column) if is_mark_open(table, column) and not is_id else column)
    return replace(marked, columns=tuple(columns))


def with_decimal_comma(table: Table) -> Table:
    """The table of a file that shows no mark, once the user has said that its points separate thousands."""
    columns = (
        _in_thousands(column) if is_mark_open(table, column) and not is_named_like_id(column) else column
        for column in table.columns
    )
    return replace(
        table, columns=tuple(columns), asked=replace(table.asked, decimal=","), found=replace(table.found, decimal=",")
    )


def _in_thousands(column: Column) -> Column:
    """The file shows no mark, so each of its points has three digits after it."""
    if column.numbers is None:
        return column
    is_pointed = np.floor(column.numbers) < column.numbers
    if column.decimals is not None:
        is_pointed |= column.decimals == 3
    numbers = np.where(is_pointed, np.round(1000 * column.numbers), column.numbers)
    return replace(column, numbers=numbers, decimals=None)


def about_points(
    first: Table, table: Table, treats: tuple[Treat, ...], id_name: str | None = None
) -> Iterator[Question]:
    """Asks whether a point separates thousands. There is at most one question, since the mark is the whole file's."""
    for column in table.columns:
        if not first.has(column.name) or column.name == id_name or is_named_like_id(column):
            continue
        value = _first_pointed(table, column) if is_mark_open(table, column) else None
        if value is not None and _may_be_thousands(
            value, _sizes(first, column.name, treats), first.found.decimal == ","
        ):
            seen = (
                f"In {table.source.name}, {quoted(column.name)} has {value:.3f}, which is unlike the study's results, "
                "and nothing shows whether that point is decimal"
            )
            yield ask_point(table, column.name, value, seen)
            return


def _first_pointed(table: Table, column: Column) -> float | None:
    cells = map(column.cell, np.flatnonzero(table.case_rows())[:_GLANCE].tolist())
    return next((float(match[0]) for cell in cells if (match := _POINTED.search(cell))), None)


def _sizes(first: Table, name: str, treats: tuple[Treat, ...]) -> Floats:
    """The study's numbers in this column, without their signs."""
    with suppress(InputError):  # A column that cannot be read as numbers is no evidence.
        if numbers := column_numbers(first, first.column(name), first.case_rows(), treats):
            return np.abs(numbers.values[np.isfinite(numbers.values)])
    return np.empty(0)


def _may_be_thousands(value: float, sizes: Floats, has_decimal_comma: bool) -> bool:
    if not len(sizes):
        return False
    if has_decimal_comma:
        return True
    fits_as_thousands = 1000 * value <= _WITHIN_REACH * sizes.max()
    is_below_all = value < sizes.min()
    if (sizes == np.round(sizes)).all():
        return bool(fits_as_thousands or is_below_all)
    return bool(fits_as_thousands and is_below_all)
