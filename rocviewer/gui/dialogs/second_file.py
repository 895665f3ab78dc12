"""Asks what a file is for, when a project is open."""

from collections.abc import Mapping
from functools import partial

from PySide6.QtWidgets import QGridLayout, QWidget

from rocviewer.gui.dialogs.base import Dialog
from rocviewer.gui.widgets.basics import button, label
from rocviewer.support.errors import quoted


class SecondFileDialog(Dialog):
    """A button for each use of the file. `answer` holds the text of the one that was pressed."""

    def __init__(self, parent: QWidget, name: str, purposes: Mapping[str, str]) -> None:
        """`purposes` explain each answer."""
        super().__init__(parent, "New data", "")
        self.answer = ""
        grid = QGridLayout()
        grid.setSpacing(10)
        grid.setColumnStretch(1, 1)
        for line, (answer, purpose) in enumerate(purposes.items()):
            grid.addWidget(button(answer, partial(self._choose, answer)), line, 0)
            grid.addWidget(label(purpose, "muted", wrap=True), line, 1)
        self.arrange(label(f"What is {quoted(name)} for?", "large", wrap=True), grid, self.buttons())
        self.ok.setEnabled(False)
        self.ok.hide()
        self.setMinimumWidth(560)

    def _choose(self, answer: str) -> None:
        self.answer = answer
        self.accept()
