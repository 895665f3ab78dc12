"""Which limits, such as `<5`, stand in some columns or went into them. A panel has results only for those it met."""

from collections.abc import Iterable
from contextlib import suppress
from dataclasses import replace

import numpy as np

from rocviewer.core.arrays import Ints, Mask
from rocviewer.data.dataset import Dataset
from rocviewer.data.formulas.values import Numbers, column_numbers
from rocviewer.data.steps.compute import Compute
from rocviewer.data.table import Column, Table, folded
from rocviewer.support.batches import batches
from rocviewer.support.errors import InputError

_SIGNS = "<>≤≥＜＞"


def may_hold_limits(column: Column) -> bool:
    """Whether any cell has a sign such as `<`. This quick look spares reading a column that has none."""
    texts = () if column.texts is None else ("".join(batch) for batch in batches(column.texts))
    return any(sign in text for text in texts for sign in _SIGNS)


def limits_in(columns: Iterable[str], study: Dataset, table: Table, rows: Mask) -> dict[str, Ints]:
    """The rows that have each limit, by a name such as "crp <5". The table is read as the study's was."""
    operands = {folded(step.name): step.operands for step in study.steps if isinstance(step, Compute) and step.is_on}
    limits: dict[str, Ints] = {}
    is_wanted = {folded(name): np.ones(len(table), np.bool_) for name in columns}
    # A computed column stands after its operands, so from the right each column is reached after all that use it.
    for column in reversed(table.columns):
        name = folded(column.name)
        if name not in is_wanted:
            continue
        held = _written_limits(study, table, column, rows)
        if column.ranges:
            held["from limits"] = column.ranges.cases  # A mean does not record which they were.
            affected = column.ranges.cases[is_wanted[name][column.ranges.cases]]
            for operand in map(folded, operands.get(name, ())):
                is_wanted.setdefault(operand, np.zeros(len(table), np.bool_))[affected] = True
        limits |= {f"{name} {limit}": cases[is_wanted[name][cases]] for limit, cases in held.items()}
    return limits


def _written_limits(study: Dataset, table: Table, column: Column, rows: Mask) -> dict[str, Ints]:
    numbers: Numbers | None = None
    if may_hold_limits(column):
        with suppress(InputError):  # A term that needs its numbers says what is wrong with them.
            numbers = column_numbers(table, replace(column, ranges=None), rows, study.choice.treats)
    if numbers is None or numbers.ranges is None:
        return {}
    cases = numbers.ranges.cases
    is_upper_limit = np.isfinite(numbers.ranges.high)
    is_strict = numbers.is_limit[cases]
    limits = {}
    for sign, is_of_kind in (
        ("<", is_upper_limit & is_strict),
        ("<=", is_upper_limit & ~is_strict),
        (">", ~is_upper_limit & is_strict),
        (">=", ~is_upper_limit & ~is_strict),
    ):
        ordered = cases[is_of_kind][np.argsort(numbers.values[cases[is_of_kind]], kind="stable")]
        values, starts = np.unique(numbers.values[ordered], return_index=True)
        for value, held in zip(values.tolist(), np.split(ordered, starts)[1:], strict=True):
            limits[f"{sign}{value:.15g}"] = held
    return limits
