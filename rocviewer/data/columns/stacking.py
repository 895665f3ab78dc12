"""Data kept as one column per group to a dataset."""

import numpy as np

from rocviewer.core.arrays import Ints
from rocviewer.data.choice import GROUP_SCORE, ColumnChoice
from rocviewer.data.columns.scores import read_scores
from rocviewer.data.dataset import Dataset, LeftOut, Truth
from rocviewer.data.errors import InputError, quoted
from rocviewer.data.table import Column, Table


def from_groups(table: Table, choice: ColumnChoice) -> Dataset:
    """Stacks the positives' column on the negatives'."""
    assert choice.groups is not None
    first, second = map(table.column, choice.groups)
    if first is second:
        raise InputError(f"{quoted(first.name)} cannot be both groups.", "Choose two different columns.")
    if first.unit and second.unit and first.unit != second.unit:
        raise InputError(f"The groups have different units, {first.unit} and {second.unit}.", "Convert one first.")
    parts = [(column, _rows_before_tail(table, column)) for column in (first, second)]
    rows = np.concatenate([part for _, part in parts])
    numbers = [np.full(len(part), np.nan) if one.numbers is None else one.numbers[part] for one, part in parts]
    texts = [np.full(len(part), "", object) if one.texts is None else one.texts[part] for one, part in parts]
    has_texts = first.texts is not None or second.texts is not None
    stacked = Column(
        GROUP_SCORE,
        np.concatenate(numbers),
        np.concatenate(texts) if has_texts else None,
        unit=first.unit or second.unit,
    )
    in_first, cases = np.arange(len(rows)) < len(parts[0][1]), table.case_rows()[rows]
    names = (first.name, second.name)
    truth = Truth(
        None, names[:1], names[1:], *names, in_first & cases, ~in_first & cases, left_out_as_no_case(table, rows)
    )
    scores = read_scores(table, stacked, cases, choice.treats_for(GROUP_SCORE), choice.levels_for(GROUP_SCORE))
    return Dataset(table, choice, truth, {GROUP_SCORE: scores}, table_rows=rows)


def _rows_before_tail(table: Table, column: Column) -> Ints:
    """The shorter column's empty tail is no missing data."""
    last = next(
        (row for row in range(len(table) - 1, -1, -1) if row not in table.non_case_rows and column.cell(row)), -1
    )
    non_cases = [row for row in sorted(table.non_case_rows) if row > last and column.cell(row)]
    return np.concatenate([np.arange(last + 1), np.array(non_cases, dtype=np.int64)])


def left_out_as_no_case(table: Table, rows: Ints | None = None) -> tuple[LeftOut, ...]:
    groups = []
    for reason in dict.fromkeys(table.non_case_rows.values()):
        indices = np.array(sorted(row for row, what in table.non_case_rows.items() if what == reason))
        groups.append(LeftOut(reason, indices if rows is None else np.flatnonzero(np.isin(rows, indices))))
    return tuple(group for group in groups if len(group.cases))
