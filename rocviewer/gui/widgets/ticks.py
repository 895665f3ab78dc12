"""A list of ticks that follows the project."""

from collections.abc import Mapping
from functools import partial
from typing import Any

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QCheckBox, QSizePolicy, QWidget

from rocviewer.gui.widgets.basics import checkbox, clear, column
from rocviewer.gui.widgets.markup import menu_text, tooltip


class Ticks(QWidget):
    """A column of tick boxes, each known by a key. It hides itself while it has none."""

    toggled = Signal(object, bool)  # the item's key, and whether it is now ticked

    def __init__(self) -> None:
        super().__init__()
        self.boxes: dict[Any, QCheckBox] = {}
        self._lines = column()
        self.setLayout(self._lines)

    def show_ticks(self, items: Mapping[Any, tuple[str, bool]]) -> None:
        """Shows a box for each key, with its text and whether it is ticked."""
        if list(items) != list(self.boxes):
            clear(self._lines)
            self.boxes = {key: checkbox("", False) for key in items}
            for key, box in self.boxes.items():
                box.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Fixed)
                box.clicked.connect(partial(self._report, key))
                self._lines.addWidget(box)
        for key, (text, is_ticked) in items.items():
            self.boxes[key].setText(menu_text(text))
            self.boxes[key].setToolTip(tooltip(text))
            self.boxes[key].setChecked(is_ticked)
        self.setVisible(bool(items))

    def _report(self, key: object, *_signal: object) -> None:
        self.toggled.emit(key, self.boxes[key].isChecked())
