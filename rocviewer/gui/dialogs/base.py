"""What the dialogs share."""

from PySide6.QtGui import QKeyEvent
from PySide6.QtWidgets import QDialog, QFormLayout, QHBoxLayout, QLayout, QWidget
from typing_extensions import override

from rocviewer.gui.widgets import keyboard
from rocviewer.gui.widgets.basics import Item, button, column, label, row


class Dialog(QDialog):
    """A dialog with a place for what is wrong, and Cancel beside a main button that Enter presses."""

    def __init__(self, parent: QWidget, title: str, verb: str) -> None:
        super().__init__(parent)
        self.setWindowTitle(title)
        self.problem = label(role="error", wrap=True)
        self.ok = button(verb, self.accept, "primary")
        self.ok.setDefault(True)

    def buttons(self, *before: Item) -> QHBoxLayout:
        """The last row: these items or else a stretch, then Cancel and the main button."""
        return row(*(before or (None,)), button("Cancel", self.reject), self.ok, spacing=8)

    def arrange(self, *items: Item) -> None:
        """Lays these items out from top to bottom, within the margins that all dialogs have."""
        self.setLayout(column(*items, spacing=10, margins=(18, 16, 18, 14)))

    @override
    def focusNextPrevChild(self, forwards: bool) -> bool:
        return keyboard.move_focus(self, forwards)

    @override
    def keyPressEvent(self, event: QKeyEvent) -> None:
        if not keyboard.press_focused_button(self, event):
            super().keyPressEvent(event)


def form(*fields: tuple[str, QWidget | QLayout]) -> QFormLayout:
    """A layout of fields, each to the right of its label."""
    layout = QFormLayout()
    layout.setContentsMargins(0, 0, 0, 0)
    layout.setHorizontalSpacing(14)
    layout.setVerticalSpacing(8)
    layout.setFieldGrowthPolicy(QFormLayout.FieldGrowthPolicy.AllNonFixedFieldsGrow)
    for name, field in fields:
        layout.addRow(name, field)
    return layout
