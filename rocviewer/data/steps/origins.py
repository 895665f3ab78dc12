"""Which file each cell of a prepared table came from."""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from pathlib import PurePath

import numpy as np

from rocviewer.core.arrays import Mask
from rocviewer.data.steps.append import Append
from rocviewer.data.steps.cells import value_codes
from rocviewer.data.steps.join import Join
from rocviewer.data.steps.step import Stage, Step
from rocviewer.data.table import Column, Table, folded
from rocviewer.support.errors import InputError


@dataclass(frozen=True, eq=False)
class Origin:
    """The rows of a prepared table whose cells in one column came from one file."""

    file: Table
    rows: Mask  # of the prepared table
    column: Column | None = None  # in the file, if that was joined


def origins_of(table: Table, name: str, steps: Sequence[Step]) -> list[Origin]:
    """The files behind one column of the table that these steps gave.

    A computed column goes by the file of each row.
    """
    origins = []
    rest = np.ones(len(table), np.bool_)
    for join in (step for step in steps if isinstance(step, Join)):
        if column := _joined_as(name, join, table):
            rows = rest & _filled_by(join, column, table)
            origins.append(Origin(join.table, rows, column))
            rest = rest & ~rows
    if table.row_files is not None:
        appended = (step.table for step in steps if isinstance(step, Append))
        for code, file in enumerate(appended, 1):
            origins.append(Origin(file, rest & (table.row_files == code)))
            rest = rest & (table.row_files != code)
    return [Origin(table, rest), *origins]


def _joined_as(name: str, join: Join, table: Table) -> Column | None:
    """The joined file's column that has this name in the table, where it may have gained the file's name."""
    for column in join.table.columns:
        tagged = f"{column.name} ({PurePath(join.table.source.name).stem})"
        if folded(name) == folded(tagged if table.has(tagged) else column.name):
            return None if folded(column.name) == folded(join.their_id) else column
    return None


def _filled_by(join: Join, column: Column, table: Table) -> Mask:
    with suppress(InputError):  # A batch that has the column itself is not joined.
        ids = replace(table, columns=(table.column(join.id),))
        joined = join.apply(Stage(ids), ())[0].table
        return value_codes(joined.column(column.name), len(table)) >= 0
    return np.zeros(len(table), np.bool_)
