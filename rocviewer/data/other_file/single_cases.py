"""Keeps a correction or an exclusion with its own case, where another file gives its ID to someone else."""

from collections import Counter
from collections.abc import Iterable, Iterator
from contextlib import suppress
from dataclasses import replace
from functools import cached_property

import numpy as np

from rocviewer.data.cells.label import label_key
from rocviewer.data.steps.append import names_files
from rocviewer.data.steps.case import CaseName
from rocviewer.data.steps.correct import Correct
from rocviewer.data.steps.exclude import Exclude
from rocviewer.data.steps.step import Step
from rocviewer.data.table import Table
from rocviewer.support import formatting
from rocviewer.support.errors import InputError

_GLANCE = 200  # cases
_STEADY = 0.8  # the share of cases in which a corrected export leaves a column as it was

Cells = tuple[float | str, ...]


def kept_from_added(steps: Iterable[Step], table: Table, added: Table) -> Iterator[Step]:
    """The steps, naming by its row each case whose ID the added file also has. Merged rows are one case by their ID."""
    for step in steps:
        if not isinstance(step, Correct | Exclude) or step.case.row or table.is_merged or not _rows(step.case, added):
            yield step
            continue
        names = [_by_row(step.case, table, row) for row in _rows(step.case, table)]
        yield from (replace(step, case=name) for name in names or [step.case])


def _by_row(case: CaseName, table: Table, row: int) -> CaseName:
    """The first file goes unnamed, so that the step outlasts the removal of the added one."""
    place = 0 if table.row_files is None else int(table.row_files[row])
    file = table.files[place] if place else ""
    return CaseName("", case.as_spelled_in(table, row), int(table.row_numbers[row]), file)


def _rows(case: CaseName, table: Table) -> list[int]:
    with suppress(InputError):
        return [int(row) for row in case.rows_in(table)]
    return []


class SameCases:
    """Whether the next period's rows are the cases that the study knew by the same IDs. Both tables are uncorrected."""

    def __init__(self, old: Table, new: Table, id_column: str) -> None:
        self._old = old
        self._new = new
        self._id = old.column(id_column).name if old.has(id_column) else ""
        shared = (column.name for column in old.columns if new.has(column.name))
        self._names = [name for name in shared if name != self._id and not names_files(old, name)]

    def has(self, case: CaseName) -> bool:
        """Whether the rows with this name in the new table are the case that had it in the old one."""
        before = [self._cells(self._old, row) for row in _rows(case, self._old)]
        after = [self._cells(self._new, row) for row in _rows(case, self._new)]
        if not before or len(before) != len(after):
            return False
        if steady := self._steady_places:
            # An export of the same cases may have corrected one value of this one.
            changes = (old[place] != new[place] for old, new in zip(before, after, strict=True) for place in steady)
            allowed = 1 if len(steady) > 1 else 0
            return sum(changes) <= allowed
        # Rows of a few grades or words are often equal by chance.
        return Counter(before) == Counter(after) and self._tell_apart(range(len(self._names)))

    def _cells(self, table: Table, row: int) -> Cells:
        cells: list[float | str] = []
        for name in self._names:
            text = table.column(name).cell(row)
            number = formatting.typed_number(text)
            cells.append(label_key(text) if number is None else number)
        return tuple(cells)

    @cached_property
    def _sample(self) -> list[int]:
        return [int(row) for row in np.arange(len(self._old))[:: 1 + len(self._old) // _GLANCE]]

    @cached_property
    def _steady_places(self) -> list[int]:
        """The columns that show this to be an export of the same cases. There are none if it is not."""
        pairs = []
        for row in self._sample if self._id else ():
            case = CaseName(self._id, self._old.column(self._id).cell(row))
            for old, new in zip(_rows(case, self._old)[:1], _rows(case, self._new), strict=False):
                pairs.append((self._cells(self._old, old), self._cells(self._new, new)))
        places = range(len(self._names) if pairs else 0)
        steady = [
            place for place in places if sum(old[place] == new[place] for old, new in pairs) >= _STEADY * len(pairs)
        ]
        return steady if len(steady) == len(places) or self._tell_apart(steady) else []

    def _tell_apart(self, places: Iterable[int]) -> bool:
        """Whether most of the study's cases differ from one another in these columns."""
        wanted = list(places)
        rows = (self._cells(self._old, row) for row in self._sample)
        return 2 * len({tuple(cells[place] for place in wanted) for cells in rows}) > len(self._sample)
