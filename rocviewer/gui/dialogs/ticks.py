"""Asks which of a list to tick, however many thousands it holds."""

from collections.abc import Mapping, Sequence

from PySide6.QtCore import QModelIndex
from PySide6.QtWidgets import QLineEdit, QWidget

from rocviewer.data.table import folded
from rocviewer.gui.dialogs.base import Dialog
from rocviewer.gui.widgets.tick_table import TickTable

_FEWEST_TO_SEARCH = 15


class TicksDialog(Dialog):
    """A list of values to tick, with a field to search it when it is long."""

    def __init__(
        self,
        parent: QWidget,
        title: str,
        choices: Mapping[str, str],
        ticked: Sequence[str],
        verb: str = "Apply",
        above: Sequence[QWidget] = (),
        below: Sequence[QWidget] = (),
    ) -> None:
        """`choices` has each value's text."""
        super().__init__(parent, title, verb)
        self._choices = choices
        self._ticked = dict.fromkeys(ticked)
        self._listed = list(choices)
        self.search = QLineEdit(placeholderText="Find")
        self.table = TickTable(title)
        self.search.setAccessibleName("Find")
        self.search.textChanged.connect(self._list)
        self.table.horizontalHeader().hide()
        self.table.toggled.connect(self._toggle)
        self.table.clicked.connect(self._click)
        self.arrange(*above, self.search, self.table, *below, self.buttons())
        self.search.setVisible(len(choices) >= _FEWEST_TO_SEARCH)
        self.resize(380, 480)
        self._list("")

    def _list(self, sought: str) -> None:
        listed = self._listed = [value for value, text in self._choices.items() if folded(sought) in text.casefold()]
        self.table.show_ticks(
            [""], len(listed), lambda line, _: self._choices[listed[line]], lambda line: listed[line] in self._ticked
        )

    def _click(self, index: QModelIndex) -> None:
        if not self.table.is_on_tick:  # The table itself reports a click on the tick.
            self._toggle(index.row())

    def _toggle(self, line: int) -> None:
        value = self._listed[line]
        if value in self._ticked:
            del self._ticked[value]
        else:
            self._ticked[value] = None
        self.table.viewport().update()

    def ticked(self) -> list[str]:
        """The values that are ticked, in the order in which they were."""
        return list(self._ticked)
