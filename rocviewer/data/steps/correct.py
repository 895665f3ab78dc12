"""Changes one cell, and records what it held."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from typing import Self

import numpy as np
from typing_extensions import override

from rocviewer.core.ranges import kept
from rocviewer.data.cells.label import label_key
from rocviewer.data.cells.numbers import MARKS, readings
from rocviewer.data.choice import Treat
from rocviewer.data.steps.case import CaseName, checked_reason
from rocviewer.data.steps.step import Effect, Stage, Step
from rocviewer.data.table import Column, Table
from rocviewer.support import formatting
from rocviewer.support.errors import InputError, quoted


@dataclass(frozen=True)
class Correct(Step):
    """Gives one case's cell another value, for a stated reason."""

    case: CaseName
    column: str
    value: str
    reason: str

    rank = 4

    @property
    @override
    def text(self) -> str:
        return f"Corrected {self.column} of {self.case.text} to {self.value or 'blank'}: {self.reason}"

    @override
    def apply(self, stage: Stage, treats: tuple[Treat, ...]) -> tuple[Stage, Effect]:
        return next(self.apply_all([self], stage, treats))

    @classmethod
    @override
    def apply_all(
        cls, steps: Sequence[Self], stage: Stage, treats: tuple[Treat, ...]
    ) -> Iterator[tuple[Stage, Effect]]:
        # A column is copied once, however many of its cells change.
        copied: set[str] = set()
        for step in steps:
            checked_reason(step.reason)
            table = stage.table
            column = table.column(step.column)
            row = step._row_in(table)
            old = column.cell(row)
            case = step.case.as_spelled_in(table, row)
            if column.name not in copied:
                column = column.picked(np.arange(len(table)))
                copied.add(column.name)
            stage = replace(stage, table=table.with_column(_overwritten(column, len(table), row, step.value.strip())))
            yield stage, Effect(stage.count, f"was {old or 'blank'}", np.array([row]), case=case, old_value=old)

    def _row_in(self, table: Table) -> int:
        rows = self.case.rows_in(table)
        if len(rows) > 1:
            advice = "Combine its replicates first, or correct one of its rows in the window."
            raise InputError(f"The ID {quoted(self.case.id)} has {len(rows):,} rows ({table.rows_text(rows)}).", advice)
        return int(rows[0])


def _overwritten(column: Column, length: int, row: int, text: str) -> Column:
    """The column with this text in one row. It writes into the column's own arrays."""
    spelled = readings(text)
    if formatting.could_be_thousands(text):
        advice = f"Type {text.replace(',', '')} or {text.replace(',', '.')}."
        raise InputError(f"{quoted(text)} could mean two different numbers.", advice)
    values = [code for code, label in column.labels.items() if label_key(label) == label_key(text)]
    values += [spelled[mark] for mark in MARKS if mark in spelled]
    numbers = np.full(length, np.nan) if column.numbers is None else column.numbers
    texts = column.texts
    numbers[row] = values[0] if values else np.nan
    if texts is None and text and not values:
        texts = np.full(length, "", object)
    if texts is not None:
        texts[row] = "" if values else text
    ranges = kept(column.ranges, column.ranges.cases != row) if column.ranges else None
    return replace(column, numbers=numbers, texts=texts, ranges=ranges)
