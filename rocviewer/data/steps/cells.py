"""What steps need to know of a column's cells, without giving the column a meaning."""

from dataclasses import replace

import numpy as np

from rocviewer.core.arrays import Ints
from rocviewer.data.cells import words
from rocviewer.data.cells.label import label_key
from rocviewer.data.cells.measurement import read_cell
from rocviewer.data.cells.numbers import settled_by
from rocviewer.data.steps.ids import Groups, first_rows
from rocviewer.data.table import Column, Table
from rocviewer.support.batches import batches
from rocviewer.support.progress import WINDOW_PRIORITY

_SWAPPED_MARKS = str.maketrans(",.", ".,")


def value_codes(column: Column, length: int) -> Ints:
    """Equal codes where cells say the same, however it is spelled; -1 for a cell that says nothing."""
    import pandas as pd

    from rocviewer.data.columns.labels import distinct_cells

    if column.texts is None:
        return np.full(length, -1) if column.numbers is None else pd.factorize(column.numbers)[0].astype(np.int64)
    codes, cells = distinct_cells(column, length)
    known = dict.fromkeys(words.MISSING, -1)
    lookup = [
        known.setdefault(label_key(text), len(known)) for part in batches([text for text, _ in cells]) for text in part
    ]
    row_codes: Ints = np.array(lookup)[codes]
    return row_codes


def one_value_each(codes: Ints, groups: Groups) -> tuple[Ints, int | None]:
    """Each group's first row that has a value, or -1; and a row whose value differs from its group's, if any does."""
    picked = first_rows(np.where(codes >= 0, groups.codes, -1), len(groups))
    WINDOW_PRIORITY.give_way()
    differs = (codes >= 0) & (codes != codes[picked][groups.codes])
    return picked, int(differs.argmax()) if differs.any() else None


def as_texts(column: Column, length: int) -> Column:
    """The column with every cell as the text that is shown, for where two files give one code different labels."""
    texts = np.array([column.cell(row) for row in range(length)], object)
    return Column(column.name, None, texts, unit=column.unit, ranges=column.ranges)


def in_marks_of(table: Table, other: Table) -> Table:
    """The other table, with results such as `<1,5` spelled with this table's decimal mark."""
    from rocviewer.data.columns.distinct import distinct_texts

    mark = table.found.decimal or "."
    other_mark = other.found.decimal or mark
    if other_mark == mark and not (table.shows_both_marks or other.shows_both_marks):
        return other

    def respelled(column: Column) -> Column:
        if column.texts is None:
            return column
        # A column's own evidence comes before its file's.
        wanted = settled_by([table.column(column.name)]) if table.has(column.name) else None
        if (settled_by([column]) or other_mark) == (wanted or mark):
            return column
        codes, texts = distinct_texts(column)
        changed = [
            text.translate(_SWAPPED_MARKS) if ("," in text or "." in text) and read_cell(text.strip()) else text
            for part in batches(texts)
            for text in part
        ]
        return replace(column, texts=np.array(changed, object)[codes])

    return replace(other, columns=tuple(map(respelled, other.columns)))
