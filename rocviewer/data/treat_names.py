"""How an export names a text that the user ranked or set aside, which may be free text about a patient."""

import numpy as np

from rocviewer.core.arrays import Ints
from rocviewer.data.cells.label import label_key
from rocviewer.data.cells.measurement import read_cell
from rocviewer.data.cells.quoting import may_quote_treated
from rocviewer.data.choice import Treat
from rocviewer.data.dataset import Dataset
from rocviewer.data.table import Column, Table
from rocviewer.support.errors import listed, quoted

_MOST_WORDS = 2
_MOST_LETTERS = 20


def treat_name(dataset: Dataset, treat: Treat) -> str:
    """The text in quotes if it is a laboratory's word, and otherwise the rows where it stands."""
    if may_quote_treated(treat.text, 0):
        return quoted(treat.text)
    key = label_key(treat.text)
    # A step may have merged the text's row away, or corrected its cell.
    for table in (dataset.table, *dataset.tables_read):
        if places := _places(table, key, treat.column):
            if may_quote_treated(treat.text, max(map(len, places.values()))):
                return quoted(treat.text)
            rows = [table.rows_text(rows) + ("" if treat.column else f" of {name}") for name, rows in places.items()]
            file = "" if table.source == dataset.table.source else f" ({table.source.name})"
            return f"the text in {listed(rows, 3)}{file}"
    # One that was picked from a column's cells came from another file. One that was typed may be a slip.
    is_typed_word = treat.column is None and len(key.split()) <= _MOST_WORDS and len(key) <= _MOST_LETTERS
    return quoted(treat.text) if is_typed_word else "a text that no cell has"


def _places(table: Table, key: str, name: str | None) -> dict[str, Ints]:
    """The rows that have this text, by column."""
    columns = [table.column(name)] if name and table.has(name) else table.columns
    rows = {column.name: _rows_with(column, len(table), key) for column in columns}
    return {name: places for name, places in rows.items() if len(places)}


def _rows_with(column: Column, length: int, key: str) -> Ints:
    from rocviewer.data.columns.labels import distinct_cells

    if column.texts is None and not column.labels:
        return np.empty(0, np.int64)
    codes, cells = distinct_cells(column, length)
    return np.flatnonzero(np.array([_has_text(shown, key) for shown, _ in cells])[codes])


def _has_text(cell: str, key: str) -> bool:
    """Whether the cell has this text: as its whole, or as what follows its number."""
    cell_key = label_key(cell)
    if key not in cell_key:
        return False
    measurement = read_cell(cell.strip())
    return cell_key == key or (measurement is not None and label_key(measurement.unit) == key)
