"""Finds the one case that a correction or an exclusion is about."""

from dataclasses import dataclass
from weakref import WeakKeyDictionary

import numpy as np

from rocviewer.core.arrays import Ints
from rocviewer.data.table import Column, Table, padded
from rocviewer.support import formatting
from rocviewer.support.batches import batches
from rocviewer.support.errors import InputError, quoted

_HASHES: WeakKeyDictionary[Column, Ints] = WeakKeyDictionary()  # Many cases are looked up in one column.


@dataclass(frozen=True)
class CaseName:
    """A case's ID in a column. Where IDs are lacking or repeat, it goes by its row in its file instead."""

    column: str = ""
    id: str = ""
    row: int = 0  # as a spreadsheet numbers it
    file: str = ""  # empty unless several files were appended
    is_merged: bool = False  # whether the table's rows had been merged, since the row then means something else

    @property
    def text(self) -> str:
        """How the record names the case: by its ID, its row, or both."""
        if not self.row:
            return self.id
        place = f"row {self.row} of {self.file}" if self.file else f"row {self.row}"
        return f"{self.id} ({place})" if self.id else place

    def rows_in(self, table: Table) -> Ints:
        """Every row of this case. Raises InputError if there is none."""
        if self.row:
            is_case = (table.row_numbers == self.row) & (table.is_merged == self.is_merged)
            if table.row_files is not None:
                is_case &= (np.array(table.files) == (self.file or table.files[0]))[table.row_files]
            elif self.file:  # The file that it was in is no longer appended.
                is_case[:] = False
            rows = np.flatnonzero(is_case)
        else:
            rows = _rows_with(table.column(self.column), self.id)
        if not len(rows):
            where = "" if self.row else f" in {quoted(self.column)}"
            raise InputError(f"There is no case {quoted(self.text)}{where}.", "Check its ID, or remove this step.")
        return rows

    def as_spelled_in(self, table: Table, row: int) -> str:
        """The case's name, with its ID as this row of the table spells it."""
        return self.text if self.row else table.column(self.column).cell(row)


def name_of_row(table: Table, row: int, id_column: str | None) -> CaseName:
    """The name of the case in this row: its ID if that names this row alone, and otherwise the row."""
    case_id = table.column(id_column).cell(row) if id_column else ""
    if id_column and len(_rows_with(table.column(id_column), case_id)) == 1:
        return CaseName(id_column, case_id)
    file = "" if table.row_files is None else table.files[table.row_files[row]]
    return CaseName("", case_id, int(table.row_numbers[row]), file, table.is_merged)


def _rows_with(column: Column, wanted: str) -> Ints:
    from rocviewer.data.columns.identifiers import NO_ID, id_key, id_keys

    key = id_key(wanted)
    rows = list[int]()
    if key.casefold() in NO_ID:
        return np.empty(0, np.int64)
    if column.numbers is not None and (value := formatting.typed_number(key)) is not None:
        equal = np.flatnonzero(column.numbers == value)
        decimals = np.zeros(len(equal), np.int8) if column.decimals is None else column.decimals[equal]
        matching = [count for count in np.unique(decimals).tolist() if padded(value, count) == key]
        rows += equal[np.isin(decimals, matching)].tolist()
    if (texts := column.texts) is not None:
        if column not in _HASHES:
            _HASHES[column] = np.concatenate(
                [np.fromiter(map(hash, id_keys(part.tolist())), np.int64) for part in batches(texts)]
            )
        rows += [row for row in np.flatnonzero(_HASHES[column] == hash(key)).tolist() if id_key(texts[row]) == key]
    return np.array(sorted(rows), np.int64)


def checked_reason(reason: str) -> str:
    """The reason without stray spaces. Nothing is corrected or left out without one."""
    if not reason.strip():
        raise InputError("It has no reason.", "Give one, such as “Haemolysed”; the report will list it.")
    return " ".join(reason.split())
