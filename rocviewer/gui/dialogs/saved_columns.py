"""Asks which of the columns that could identify someone a project is to keep."""

from collections.abc import Sequence
from typing import TYPE_CHECKING

from PySide6.QtWidgets import QWidget

from rocviewer.gui.dialogs.ticks import TicksDialog
from rocviewer.gui.widgets.basics import label
from rocviewer.support.errors import listed

if TYPE_CHECKING:
    from rocviewer.workflows.privacy.withholding import Identifying

_ASKING = "These columns could identify someone, and no result needs them. They are left out unless you tick them."
_CLUSTER = "{} (if left out, stand-ins keep each patient's rows together)"
_STILL_HELD = "The project still holds the other case data{}, so store it as carefully as your file."


class SavedColumnsDialog(TicksDialog):
    """A tick for each identifying column that no result needs. Only those that are ticked are saved."""

    def __init__(self, parent: QWidget, columns: "Identifying", kept: Sequence[str]) -> None:
        choices = {name: _CLUSTER.format(name) if name in columns.clusters else name for name in columns.unused}
        in_use = f", with {listed(columns.staying(), 8)}" if columns.staying() else ""
        super().__init__(
            parent,
            "Columns to keep in the project",
            choices,
            kept,
            "Save project",
            above=[label(_ASKING, wrap=True)],
            below=[label(_STILL_HELD.format(in_use), role="muted", wrap=True)],
        )
        self.resize(520, 340)
