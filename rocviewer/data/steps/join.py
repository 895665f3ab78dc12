"""Adds another file's columns, by ID."""

from collections.abc import Callable
from dataclasses import dataclass, field, replace
from pathlib import PurePath
from typing import Self

import numpy as np
from typing_extensions import override

from rocviewer.core.arrays import Ints, Mask
from rocviewer.data.choice import Treat
from rocviewer.data.notice import Notice
from rocviewer.data.steps.append import stacked
from rocviewer.data.steps.cells import in_marks_of, value_codes
from rocviewer.data.steps.ids import first_rows, id_codes
from rocviewer.data.steps.step import Effect, Stage, Step
from rocviewer.data.table import Column, Table, folded
from rocviewer.support.errors import InputError, quoted, quoted_list
from rocviewer.support.formatting import counted
from rocviewer.support.remedies import Remedy


@dataclass(frozen=True)
class Join(Step):
    """Adds another file's columns to the rows that have the same ID."""

    table: Table
    id: str
    their_id: str
    is_own: bool = field(default=False, kw_only=True)  # chosen for a validation file, in the place of the study's

    rank = 3

    @property
    @override
    def text(self) -> str:
        by = self.id if folded(self.id) == folded(self.their_id) else f"{self.id} = {self.their_id}"
        return f"Joined {self.table.source.name} by {by}"

    @property
    @override
    def tables(self) -> tuple[Table, ...]:
        return (self.table,)

    @property
    def added_names(self) -> frozenset[str]:
        """The folded names of the columns that it brings."""
        return frozenset(folded(column.name) for column in self.table.columns) - {folded(self.their_id)}

    @override
    def with_tables(self, change: Callable[[Table], Table]) -> Self:
        return replace(self, table=change(self.table))

    @override
    def apply(self, stage: Stage, treats: tuple[Treat, ...]) -> tuple[Stage, Effect]:
        ours = stage.table
        theirs = in_marks_of(stage.table, self.table.only_cases())
        name = self.table.source.name
        own_ids = ours.column(self.id)
        try:
            their_ids = theirs.column(self.their_id)
        except InputError as error:
            raise InputError(error.problem, "Choose its column of IDs.", Remedy.CHOOSE_JOINED_ID).within(name) from None
        codes = id_codes((own_ids, len(ours)), (their_ids, len(theirs)))
        own_codes = codes[: len(ours)]
        their_codes = codes[len(ours) :]
        # The last entry is for a blank ID's -1, which matches nothing.
        their_rows = first_rows(their_codes, int(codes.max()) + 2)
        _refuse_conflicts(theirs, their_ids, their_codes, their_rows)
        partners = their_rows[own_codes]
        unmatched = np.flatnonzero(partners < 0)
        if len(unmatched) == len(ours):
            our_examples = quoted_list([own_ids.cell(row) for row in range(min(len(ours), 3))])
            their_examples = quoted_list([their_ids.cell(row) for row in range(min(len(theirs), 3))])
            problem = f"No ID is in both files: one starts with {our_examples}, and the other with {their_examples}."
            raise InputError(problem, "Choose the columns that hold the same IDs.", Remedy.CHECK_IDS)
        is_used = np.zeros(len(their_rows), np.bool_)
        is_used[own_codes[partners >= 0]] = True
        unused = np.flatnonzero(self.table.case_rows())[~is_used[their_codes]]
        table = ours
        columns = [column for column in theirs.columns if column is not their_ids]
        filled = {
            column: _has_value(ours.column(column.name), len(ours)) for column in columns if ours.has(column.name)
        }
        # Another month's diagnoses go into the same columns, as long as they replace nothing there.
        completes = len(filled) == len(columns) > 0 and not any(has[partners >= 0].any() for has in filled.values())
        for column in columns:
            if completes:
                end_to_end = stacked(ours.column(column.name), len(ours), column, len(theirs), ours.found.decimal)
                rows = np.where(partners < 0, np.arange(len(ours)), len(ours) + partners)
                table = table.with_column(end_to_end.picked(rows))
            else:
                table = table.with_column(replace(column.picked(partners), name=_own_name(column, table, name)))
        if completes:
            unmatched = unmatched[~np.logical_or.reduce([has[unmatched] for has in filled.values()])]
        summary = f"{len(unmatched):,} unmatched" if len(unmatched) else "all matched"
        cautions = _cautions(ours, unmatched, self.table, unused)
        return Stage(table), Effect(len(ours), summary, unmatched, unused, completes=completes, cautions=cautions)


def _has_value(column: Column, length: int) -> Mask:
    return value_codes(column, length) >= 0


def _own_name(column: Column, table: Table, file_name: str) -> str:
    # A name that both files have gets the joined file's name after it.
    tagged = f"{column.name} ({PurePath(file_name).stem})"
    candidates = [column.name, tagged, *(f"{tagged} {number}" for number in range(2, len(table.columns) + 2))]
    return next(name for name in candidates if not table.has(name))


def _refuse_conflicts(table: Table, ids: Column, codes: Ints, first: Ints) -> None:
    # A row that is there twice does no harm, but two different ones leave it open which is right.
    repeats = np.flatnonzero((codes >= 0) & (first[codes] != np.arange(len(codes))))
    if not len(repeats):
        return
    paired = np.concatenate([first[codes[repeats]], repeats])
    for column in table.columns:
        if column is ids:
            continue
        earlier, later = value_codes(column.picked(paired), len(paired)).reshape(2, -1)
        if len(differing := np.flatnonzero(earlier != later)):
            rows = paired.reshape(2, -1)[:, differing[0]]
            raise InputError(
                f"{table.source.name} has two different rows for the ID {quoted(ids.cell(rows[0]))}: in "
                f"{table.rows_text(rows)}, {quoted(column.name)} is {quoted_list([column.cell(row) for row in rows])}.",
                "If that is not its column of IDs, choose another. Otherwise keep the right row in that file.",
            )


def _cautions(ours: Table, unmatched: Ints, theirs: Table, unused: Ints) -> tuple[Notice, ...]:
    if not len(unmatched):
        return ()
    message = f"{counted(len(unmatched), 'case')} found no row in {theirs.source.name} ({ours.rows_text(unmatched)})."
    if len(unused):
        message += f" {counted(len(unused), 'row')} of that file found no case ({theirs.rows_text(unused)})."
    return (Notice("unmatched", message),)
