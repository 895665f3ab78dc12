"""Data kept as one column per group to a dataset."""

from dataclasses import replace

import numpy as np

from rocviewer.core.arrays import Ints
from rocviewer.data.choice import GROUP_SCORE, ColumnChoice
from rocviewer.data.columns.scores import read_scores
from rocviewer.data.dataset import Dataset, LeftOut, Truth
from rocviewer.data.steps import append
from rocviewer.data.subcolumns import columns_of_group
from rocviewer.data.table import Column, Table
from rocviewer.support.errors import InputError, quoted


def from_groups(table: Table, choice: ColumnChoice) -> Dataset:
    """The dataset of a column for each group, with the positives stacked on the negatives.

    A Prism group's replicate subcolumns are stacked in turn.
    """
    assert choice.groups is not None
    positives, negatives = (columns_of_group(table, name) for name in choice.groups)
    if shared := [column for column in positives if column in negatives]:
        raise InputError(f"{quoted(shared[0].name)} cannot be both groups.", "Choose two different columns.")
    units = list(dict.fromkeys(column.unit for column in (*positives, *negatives) if column.unit))
    if len(units) > 1:
        raise InputError(f"The groups have different units, {units[0]} and {units[1]}.", "Convert one first.")
    parts = [(column, _case_rows(table, column, len(side) > 1)) for side in (positives, negatives) for column in side]
    rows = np.concatenate([part for _, part in parts])
    stacked = _end_to_end(table, parts)
    in_first = np.arange(len(rows)) < sum(len(part) for _, part in parts[: len(positives)])
    cases = table.case_rows()[rows]
    first = positives[0].name if table.has(choice.groups[0]) else positives[0].replicate_of
    second = negatives[0].name if table.has(choice.groups[1]) else negatives[0].replicate_of
    left_out = left_out_as_no_case(table, rows)
    truth = Truth(None, (first,), (second,), first, second, in_first & cases, ~in_first & cases, left_out)
    scores = read_scores(table, stacked, cases, choice.treats_for(GROUP_SCORE), choice.levels_for(GROUP_SCORE))
    return Dataset(table, choice, truth, {GROUP_SCORE: scores}, table_rows=rows)


def _end_to_end(table: Table, parts: list[tuple[Column, Ints]]) -> Column:
    whole = Column(GROUP_SCORE, np.empty(0), None)
    length = 0
    for column, rows in parts:
        cells = replace(column.picked(rows), name=GROUP_SCORE, labels={}, text_labels={})
        whole = append.stacked(whole, length, cells, len(rows), table.found.decimal)
        length += len(rows)
    return whole


def _case_rows(table: Table, column: Column, is_pooled: bool) -> Ints:
    """The rows that hold this group's cases.

    Prism gives every row as many subcolumns as the fullest needs, so a blank among them is no missing result.
    """
    if is_pooled:
        return np.array([row for row in range(len(table)) if column.cell(row)], dtype=np.int64)
    return _rows_before_tail(table, column)


def _rows_before_tail(table: Table, column: Column) -> Ints:
    """The rows up to the column's last result, since the shorter column's empty tail is no missing data."""
    last = next(
        (row for row in range(len(table) - 1, -1, -1) if row not in table.non_case_rows and column.cell(row)), -1
    )
    non_cases = [row for row in sorted(table.non_case_rows) if row > last and column.cell(row)]
    return np.concatenate([np.arange(last + 1), np.array(non_cases, dtype=np.int64)])


def left_out_as_no_case(table: Table, rows: Ints | None = None) -> tuple[LeftOut, ...]:
    """The rows that are no cases, such as sums, by their reason. With `rows`, as indices into those."""
    groups = []
    for reason in dict.fromkeys(table.non_case_rows.values()):
        indices = np.array(sorted(row for row, why in table.non_case_rows.items() if why == reason))
        groups.append(LeftOut(reason, indices if rows is None else np.flatnonzero(np.isin(rows, indices))))
    return tuple(group for group in groups if len(group.cases))
