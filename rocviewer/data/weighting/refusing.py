"""Refuses a column of weights or times for one of its cells."""

import numpy as np

from rocviewer.core.arrays import Mask
from rocviewer.data.table import Column, Table
from rocviewer.support.errors import InputError, quoted


def refuse_first(noun: str, table: Table, column: Column, is_bad: Mask, advice: str) -> None:
    """Raises InputError if any cell is bad, and quotes the first. `noun` is what a cell should hold."""
    if (rows := np.flatnonzero(is_bad)).size:
        place = f"{table.rows_text(rows[:1])} of {quoted(column.name)}"
        raise InputError(f"The {noun} in {place} is {quoted(column.cell(rows[0]))}.", advice)
