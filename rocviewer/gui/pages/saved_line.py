"""The line that follows an export, with buttons to open what was saved."""

from pathlib import Path

from PySide6.QtWidgets import QFrame

from rocviewer.gui.widgets.basics import button, row
from rocviewer.gui.widgets.labels import ElidedLabel
from rocviewer.gui.widgets.prompts import Prompts
from rocviewer.support.errors import listed


class SavedLine(QFrame):
    """Says which files an export wrote. It is hidden until there are some."""

    def __init__(self, prompts: Prompts) -> None:
        super().__init__()
        self._first = Path()
        self.text = ElidedLabel()
        self.open = button("Open", lambda: prompts.show_file(self._first), "small")
        self.folder = button("Show in folder", lambda: prompts.show_file(self._first.parent), "small")
        close = button("×", self.hide, "icon", "Hide this line")
        self.setLayout(row(self.text, self.open, self.folder, close, margins=(10, 4, 6, 4)))
        self.setProperty("role", "active")
        self.hide()

    def show_saved(self, paths: list[Path]) -> None:
        """Names these files, and offers to open the first of them or its folder."""
        self._first = paths[0]
        self.text.show_text(f"✓ Saved {listed([path.name for path in paths], 4)} in {paths[0].parent}")
        self.open.setText(f"Open the {paths[0].suffix[1:].upper()}")
        self.show()
