"""Makes one result of several with the same ID."""

from dataclasses import dataclass, replace
from typing import Literal

import numpy as np

from rocviewer.core.arrays import Floats, Ints, Mask
from rocviewer.data.cells.precision import as_spreadsheet_shows
from rocviewer.data.choice import ColumnChoice, Treat, Treatment
from rocviewer.data.formulas.bounds import inexact
from rocviewer.data.formulas.evaluation import LIMITS_AS_RANGES
from rocviewer.data.formulas.values import Numbers, column_numbers
from rocviewer.data.notice import Notice
from rocviewer.data.questions import Question
from rocviewer.data.steps.cells import value_codes
from rocviewer.data.steps.ids import first_rows
from rocviewer.data.steps.merged_ranges import merged_ranges
from rocviewer.data.table import Column, Table
from rocviewer.support.formatting import counted

Method = Literal["mean", "median", "min", "max", "first", "last"]
METHOD_NAMES: dict[Method, str] = {
    "mean": "mean",
    "median": "median",
    "min": "lowest",
    "max": "highest",
    "first": "first",
    "last": "last",
}


@dataclass(frozen=True, eq=False)
class Merged:
    """A column with one cell for each ID, and what was noticed in merging its rows."""

    column: Column
    cautions: tuple[Notice, ...] = ()
    treated: tuple[str, ...] = ()
    questions: tuple[Question, ...] = ()


def merged(
    table: Table, column: Column, groups: Ints, count: int, method: Method, treats: tuple[Treat, ...]
) -> Merged | None:
    """One cell for each of `count` groups. Missing results are ignored. None if the method needs numbers and has none.

    All but the mean and the median pick one of the cells, so a limit stays a limit. A group without a number keeps
    its equivocal result, or else its failed run.
    """
    numbers = column_numbers(table, column, np.ones(len(groups), np.bool_), treats)
    equivocal, invalid = (_rows_counted_as(kind, column, len(groups), treats) for kind in ("equivocal", "invalid"))
    worded = _first_among(equivocal, groups, count)
    worded = np.where(worded < 0, _first_among(invalid, groups, count), worded)
    if method in ("first", "last"):
        has_result = value_codes(column, len(groups)) >= 0 if numbers is None else ~np.isnan(numbers.ranks)
        order = slice(None, None, 1 if method == "first" else -1)
        rows = _first_among(((has_result & ~invalid) | equivocal)[order], groups[order], count)
        if method == "last":
            rows = np.where(rows < 0, rows, len(groups) - 1 - rows)  # They were counted from the end.
        picked = column.picked(np.where(rows < 0, worded, rows))
        if numbers is None:
            return Merged(picked)
        return Merged(picked, _dropped(numbers), numbers.treated, numbers.questions)
    if numbers is None or not numbers.is_measured:
        return None
    result = _of_numbers(column, numbers, groups, count, method, worded)
    has_number = _first_among(~np.isnan(numbers.ranks), groups, count) >= 0
    if ignored := int(np.count_nonzero(has_number[groups[equivocal]])):
        message = f"{column.name}: the {METHOD_NAMES[method]} ignores {counted(ignored, 'equivocal result')}"
        return replace(
            result, cautions=(*result.cautions, Notice("equivocal-ignored", f"{message} whose ID has a number."))
        )
    return result


def _rows_counted_as(kind: Treatment, column: Column, length: int, treats: tuple[Treat, ...]) -> Mask:
    from rocviewer.data.columns.neither import neither

    of_kind = {text: kind for text, how in ColumnChoice(treats=treats).treats_for(column.name).items() if how == kind}
    rows = np.zeros(length, np.bool_)
    for _, group in neither(column, np.ones(length, np.bool_), of_kind):
        rows[group.cases] = True
    return rows


def _first_among(rows: Mask, groups: Ints, count: int) -> Ints:
    """Each group's first of these rows, or -1."""
    return first_rows(np.where(rows, groups, -1), count)


def _of_numbers(column: Column, numbers: Numbers, groups: Ints, count: int, method: Method, worded: Ints) -> Merged:
    """Each group's mean, median, lowest or highest number.

    `worded` is the row to keep for each group that has no number, or -1.
    """
    # Sorting within each group makes a mean the same to the last digit, whatever the order of the rows.
    known = np.flatnonzero(~np.isnan(numbers.ranks))
    order = known[np.lexsort((numbers.ranks[known], groups[known]))]
    sizes = np.bincount(groups[order], minlength=count)
    starts = np.cumsum(sizes) - sizes

    def row_at(offsets: Ints | int) -> Ints:
        return np.where(sizes > 0, np.append(order, -1)[np.clip(starts + offsets, 0, len(order))], worded)

    ranges = merged_ranges(numbers, groups, method)
    if method in ("min", "max"):
        rows = row_at(0 if method == "min" else sizes - 1)
        picked = replace(column.picked(rows), ranges=inexact(ranges, numbers.ranks[rows]) if ranges else None)
        return Merged(picked, _dropped(numbers), numbers.treated, numbers.questions)
    values = np.append(numbers.values, np.nan)
    with np.errstate(invalid="ignore"):
        if method == "mean":
            low, high = row_at(0), row_at(sizes - 1)
            middle = np.bincount(groups[order], values[order], count) / sizes
        else:
            low, high = row_at((sizes - 1) // 2), row_at(sizes // 2)
            middle = (values[low] + values[high]) / 2
    middle = np.where(sizes > 0, as_spreadsheet_shows(middle), np.where(worded < 0, np.nan, np.inf))
    averaged = _averaged(column, numbers, middle, np.where(middle < 0, low, high), method)
    ranges = inexact(ranges, middle) if ranges else None
    return replace(averaged, column=replace(averaged.column, ranges=ranges))


def _averaged(column: Column, numbers: Numbers, middle: Floats, word_rows: Ints, method: Method) -> Merged:
    """Where `middle` is infinite, the group keeps its word in `word_rows`: an equivocal, or one off the scale."""
    averaged = Column(column.name, np.where(np.isinf(middle), np.nan, middle), None, unit=numbers.unit)
    if column.holds_fractions:
        averaged = replace(averaged, percent_cells=~np.isnan(middle))
    if np.isinf(middle).any():
        words = column.picked(np.where(np.isinf(middle), word_rows, -1))
        codes = middle if words.numbers is None else words.numbers
        averaged = replace(
            averaged,
            numbers=np.where(np.isinf(middle), np.where(np.isinf(codes), np.nan, codes), middle),
            texts=words.texts,
        )
    cautions = numbers.cautions
    if numbers.ranges:
        which = f"{column.name}: {counted(len(numbers.ranges.cases), 'result')} given as a limit, such as <5,"
        cautions += (Notice("limits-in-formula", f"{which} entered the {method}. {LIMITS_AS_RANGES}"),)
    return Merged(averaged, cautions, numbers.treated, numbers.questions)


def _dropped(numbers: Numbers) -> tuple[Notice, ...]:
    """The cautions without those about marks: a picked cell keeps its mark, which is reported with the test."""
    return tuple(caution for caution in numbers.cautions if caution.code != "flagged")
