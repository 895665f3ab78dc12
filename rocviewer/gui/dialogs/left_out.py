"""Lists every case that was left out, with its row and the reason."""

import numpy as np
from PySide6.QtWidgets import QWidget

from rocviewer.data.dataset import Dataset
from rocviewer.document.rows import Cell
from rocviewer.gui.dialogs.base import Dialog
from rocviewer.gui.widgets.basics import button, label, row
from rocviewer.gui.widgets.live_table import LiveTable
from rocviewer.gui.widgets.tables import LazyModel


class LeftOutDialog(Dialog):
    def __init__(self, parent: QWidget, dataset: Dataset, is_agreement: bool = False) -> None:
        super().__init__(parent, "Cases left out", "Close")
        done = dataset.preparation.done() if dataset.preparation else ()
        removed = [("All tests", step.text, effect.rows) for step, effect in done if step.removes_rows]
        own = dataset.left_out()
        groups = [
            (test or "All tests", one.why(is_agreement), dataset.rows_in_table(one.cases)) for test, one in own
        ] + removed
        rows = np.concatenate([np.empty(0, np.int64), *(group[2] for group in groups)])
        cases = np.concatenate([np.empty(0, np.int64), *(one.cases for _, one in own)])
        owners = np.repeat(np.arange(len(groups)), [len(group[2]) for group in groups])
        order = np.argsort(dataset.table.row_numbers[rows], kind="stable")
        named = [dataset.id_column or dataset.table.columns[0]]
        named += [one for one in dataset.table.columns if one.name == dataset.truth.column and one is not named[0]]

        def cell(line: int, place: int) -> Cell:
            at = int(order[line])
            row = int(rows[at])
            size = dataset.size_of(cases[at : at + 1]) if at < len(cases) else None
            cells = (one.cell(row) for one in named)
            return (int(dataset.table.row_numbers[row]), *groups[owners[at]][:2], *cells, size)[place]

        header = [
            "Row",
            "Left out of",
            "Reason",
            *(one.name for one in named),
            *["Cases"] * (dataset.counts is not None),
        ]
        self.table = LiveTable("Cases left out")
        self.table.show_model(LazyModel(header, len(rows), cell))
        self.table.fit_columns(narrowest=52)
        self.table.horizontalHeader().setStretchLastSection(True)
        note = label(
            "Rows are numbered as in your spreadsheet. A case without one result still counts for other tests.",
            "muted",
            True,
        )
        self.arrange(note, self.table, row(button("Copy all", self.table.copy_all), None, self.ok))
        self.resize(680, 460)
