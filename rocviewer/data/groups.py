"""Sorts a table's rows into groups: by a column's values, or by stretches of its numbers."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import pairwise

import numpy as np

from rocviewer.core.arrays import Ints, Mask
from rocviewer.data.cells.measurement import unit_key
from rocviewer.data.dataset import Dataset
from rocviewer.data.formulas.values import Numbers, column_numbers
from rocviewer.data.table import Table
from rocviewer.support import formatting
from rocviewer.support.errors import InputError, quoted
from rocviewer.support.remedies import Remedy

MAX_GROUPS = 30


@dataclass(frozen=True, eq=False)
class Groups:
    column: str
    names: tuple[str, ...]
    codes: Ints  # each table row's index into the names, or -1


def group_label(column: str, name: str) -> str:
    """A bare code, or a stretch of numbers, says nothing without its column."""
    if formatting.typed_number(name) is not None:
        return f"{column} = {name}"
    return f"{column} {name}" if name.startswith(("<", "≥", *"0123456789")) else name


def rows_in_use(dataset: Dataset) -> Mask:
    """The rows that the steps keep, so that a value found only in the others makes no group."""
    rows = dataset.table.case_rows()
    return (
        rows if dataset.table_rows is None else rows & np.isin(np.arange(len(rows)), dataset.table_rows, kind="table")
    )


def read_groups(dataset: Dataset, name: str, edges: Sequence[float] = (), other: Table | None = None) -> Groups:
    """Of the dataset's table, or of another that is read in the same way. Each stretch starts at its edge."""
    table, rows = (dataset.table, rows_in_use(dataset)) if other is None else (other, other.case_rows())
    try:
        if edges:
            if other is not None:
                check_unit_of_groups(dataset, name, other)
            return _by_edges(table.column(name).name, measured(dataset, table, name, rows), rows, edges)
        return _by_labels(table, name, rows)
    except InputError as error:
        raise error.within(table.source.name) from None


def check_unit_of_groups(dataset: Dataset, name: str, other: Table) -> None:
    """An age of 60 months must not be cut at 50 years."""
    known = measured(dataset, dataset.table, name, rows_in_use(dataset))
    new = measured(dataset, other, name, other.case_rows())
    if known and new and new.unit and unit_key(new.unit) != unit_key(known.unit or ""):
        before = f"in {known.unit}" if known.unit else "plain numbers"
        problem = f"{quoted(name)} has values in {new.unit} here, but {before} in the first file."
        raise InputError(problem, "Write them as the first file does.")


def measured(dataset: Dataset, table: Table, name: str, rows: Mask) -> Numbers | None:
    found = column_numbers(table, table.column(name), rows, dataset.choice.treats)
    return found if found and found.is_measured else None


def _by_labels(table: Table, name: str, rows: Mask) -> Groups:
    from rocviewer.data.columns.labels import read_labels

    column = table.column(name)
    if column.name in table.differing:
        problem = f"{quoted(column.name)} differs between the rows of the ID {quoted(table.differing[column.name])}."
        raise InputError(problem, "Choose a column that has one value for each case.")
    found = read_labels(column, rows, MAX_GROUPS)
    if found is None or not found.labels:
        problem = (
            f"has more than {MAX_GROUPS} different values, too many for subgroups" if found is None else "is empty"
        )
        advice = "Choose a column with a few, such as sex or site."
        raise InputError(f"{quoted(column.name)} {problem}.", advice, Remedy.CHOOSE_FEWER_GROUPS)
    return Groups(column.name, tuple(label.text for label in found.labels), found.codes)


def _by_edges(name: str, numbers: Numbers | None, rows: Mask, edges: Sequence[float]) -> Groups:
    if numbers is None:
        raise InputError(f"{quoted(name)} holds no numbers, so it cannot be cut at values.", "Choose another column.")
    texts = list(map(formatting.number, edges))
    names = f"< {texts[0]}", *(f"{low} to < {high}" for low, high in pairwise(texts)), f"≥ {texts[-1]}"
    codes = np.where(rows & ~np.isnan(numbers.ranks), np.searchsorted(edges, numbers.ranks, "right"), -1)
    return Groups(name, names, codes)


def shared_columns(dataset: Dataset, chosen: str) -> list[str]:
    """Those to offer for grouping: not the truth, nor one that names single cases."""
    from rocviewer.data.columns.identifiers import names_cases

    taken = dataset.choice.id, dataset.choice.count, dataset.truth.column
    columns = dataset.table.columns
    return [one.name for one in columns if one.name == chosen or not (one.name in taken or names_cases(one))]
