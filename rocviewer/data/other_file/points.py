"""Judges another file's `1.250` by the study's values, where that file shows no decimal mark."""

import re
from collections.abc import Iterator
from contextlib import suppress

import numpy as np

from rocviewer.core.arrays import Floats
from rocviewer.data.cells.numbers import is_mark_open
from rocviewer.data.columns.doubts import ask_point
from rocviewer.data.columns.identifiers import is_named_like_id
from rocviewer.data.dataset import Dataset
from rocviewer.data.formulas.values import column_numbers
from rocviewer.data.questions import Question
from rocviewer.data.table import Column, Table
from rocviewer.support.errors import InputError, quoted

_POINTED = re.compile(r"(?<![0-9.,])[1-9][0-9]{0,2}\.[0-9]{3}(?![0-9.,])")
_GLANCE = 2000  # rows
_WITHIN_REACH = 10  # A new result may well be so many times the study's highest.


def about_points(study: Dataset, table: Table) -> Iterator[Question]:
    """At most one question, since the mark is the whole file's."""
    first = study.first_table
    for column in table.columns:
        if not first.has(column.name) or column.name == study.choice.id or is_named_like_id(column):
            continue
        value = _first_pointed(table, column) if is_mark_open(table, column) else None
        if value is not None and _may_be_thousands(value, _sizes(study, column.name), first.found.decimal == ","):
            seen = (
                f"In {table.source.name}, {quoted(column.name)} has {value:.3f}, which is unlike the study's results, "
                "and nothing shows whether that point is decimal"
            )
            yield ask_point(table, column.name, value, seen)
            return


def _first_pointed(table: Table, column: Column) -> float | None:
    cells = map(column.cell, np.flatnonzero(table.case_rows())[:_GLANCE].tolist())
    return next((float(match[0]) for cell in cells if (match := _POINTED.search(cell))), None)


def _sizes(study: Dataset, name: str) -> Floats:
    """The study's numbers in this column, without their signs."""
    first = study.first_table
    with suppress(InputError):  # A column that cannot be read as numbers is no evidence.
        if numbers := column_numbers(first, first.column(name), first.case_rows(), study.choice.treats):
            return np.abs(numbers.values[np.isfinite(numbers.values)])
    return np.empty(0)


def _may_be_thousands(value: float, sizes: Floats, has_decimal_comma: bool) -> bool:
    if not len(sizes):
        return False
    fits_as_thousands = 1000 * value <= _WITHIN_REACH * sizes.max()
    is_below_all = value < sizes.min()
    if (sizes == np.round(sizes)).all():
        return bool(fits_as_thousands or is_below_all)
    return bool(fits_as_thousands and (is_below_all or has_decimal_comma))
