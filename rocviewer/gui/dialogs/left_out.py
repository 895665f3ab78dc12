"""Lists every case that was left out, with its row and the reason."""

from typing import NamedTuple

import numpy as np
from PySide6.QtWidgets import QWidget

from rocviewer.core.arrays import Ints
from rocviewer.data.dataset import Dataset
from rocviewer.document.rows import Cell
from rocviewer.gui.dialogs.base import Dialog
from rocviewer.gui.widgets.basics import button, label, row
from rocviewer.gui.widgets.live_table import LiveTable
from rocviewer.gui.widgets.tables import LazyModel


class _Group(NamedTuple):
    test: str
    reason: str
    rows: Ints


class LeftOutDialog(Dialog):
    """A table of the cases that a test, the truth or a step left out, in the order of the file."""

    def __init__(self, parent: QWidget, dataset: Dataset, is_agreement: bool) -> None:
        super().__init__(parent, "Cases left out", "Close")
        left_out = dataset.left_out()
        groups = [
            _Group(test or "All tests", group.why(is_agreement), dataset.rows_in_table(group.cases))
            for test, group in left_out
        ]
        done = dataset.preparation.done() if dataset.preparation else ()
        groups += [_Group("All tests", step.text, effect.rows) for step, effect in done if step.removes_rows]
        rows = np.concatenate([np.empty(0, np.int64), *(group.rows for group in groups)])
        # The rows that steps removed come last, and are no cases.
        cases = np.concatenate([np.empty(0, np.int64), *(group.cases for _, group in left_out)])
        owners = np.repeat(np.arange(len(groups)), [len(group.rows) for group in groups])
        order = np.argsort(dataset.table.row_numbers[rows], kind="stable")
        ids = dataset.id_column or dataset.table.columns[0]
        truth = [
            column for column in dataset.table.columns if column.name == dataset.truth.column and column is not ids
        ]
        named = [ids, *truth]

        def cell(line: int, place: int) -> Cell:
            at = int(order[line])
            table_row = int(rows[at])
            group = groups[owners[at]]
            size = dataset.size_of(cases[at : at + 1]) if at < len(cases) else None
            cells = (column.cell(table_row) for column in named)
            return (int(dataset.table.row_numbers[table_row]), group.test, group.reason, *cells, size)[place]

        header = ["Row", "Left out of", "Reason", *(column.name for column in named)]
        if dataset.counts is not None:
            header.append("Cases")
        self.table = LiveTable("Cases left out")
        self.table.show_model(LazyModel(header, len(rows), cell))
        self.table.fit_columns(narrowest=52)
        self.table.horizontalHeader().setStretchLastSection(True)
        note = label(
            "Rows are numbered as in your spreadsheet. A case without one result still counts for other tests.",
            "muted",
            wrap=True,
        )
        self.arrange(note, self.table, row(button("Copy all", self.table.copy_all), None, self.ok))
        self.resize(680, 460)
