"""A box for a value that the program also changes."""

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QLineEdit


class ValueBox(QLineEdit):
    def __init__(self, name: str) -> None:
        super().__init__(maxLength=200)
        self.setAccessibleName(name)
        self.setAlignment(Qt.AlignmentFlag.AlignCenter)

    def show_value(self, text: str) -> None:
        """What is being typed stays, so that a bootstrap that finishes does not undo it."""
        if not self.isModified() and text != self.text():
            self.setText(text)
            self.setCursorPosition(0)
