"""A box for a value that the program also changes."""

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QLineEdit


class ValueBox(QLineEdit):
    """A centred text field that follows the project, except while the user is typing in it."""

    def __init__(self, name: str) -> None:
        super().__init__(maxLength=200)
        self.setAccessibleName(name)
        self.setAlignment(Qt.AlignmentFlag.AlignCenter)

    def show_value(self, text: str) -> None:
        """Shows the text, unless something is being typed: a bootstrap that finishes must not undo that."""
        if not self.isModified() and text != self.text():
            self.setText(text)
            self.setCursorPosition(0)
