"""Asks which columns are tests."""

from dataclasses import replace

from PySide6.QtCore import QSignalBlocker, Qt, Signal
from PySide6.QtGui import QIcon, QShortcut
from PySide6.QtWidgets import QHeaderView, QLineEdit, QTreeWidget, QTreeWidgetItem, QWidget

from rocviewer.assets import resource
from rocviewer.gui.widgets import button, column, label, row
from rocviewer.model.choice import ColumnChoice
from rocviewer.model.survey import Survey
from rocviewer.model.table import folded


class TestPicker(QWidget):
    changed = Signal(object)  # the new choice
    pointed_at = Signal(str)

    def __init__(self) -> None:
        super().__init__()
        self._choice = ColumnChoice()
        self.items: dict[str, QTreeWidgetItem] = {}
        self.search = QLineEdit(placeholderText="Search columns")
        # Qt's own button would first search the desktop's icons, which takes a fifth of a second.
        clearing = self.search.addAction(
            QIcon(str(resource("icons", "clear.svg"))), QLineEdit.ActionPosition.TrailingPosition
        )
        clearing.setVisible(False)
        clearing.triggered.connect(self.search.clear)
        self.search.textChanged.connect(lambda text: clearing.setVisible(bool(text)))
        self.search.setAccessibleName("Search columns")
        self.search.textChanged.connect(self._filter)
        self.list = QTreeWidget(columnCount=2)
        self.list.setRootIsDecorated(False)
        self.list.setUniformRowHeights(True)
        self.list.setHeaderHidden(True)
        self.list.setAccessibleName("Test columns")
        self.list.header().setStretchLastSection(False)
        self.list.header().setSectionResizeMode(0, QHeaderView.ResizeMode.Stretch)
        self.list.setColumnWidth(1, 70)
        self.list.itemChanged.connect(self._ticked)
        self.list.itemClicked.connect(self._toggle)
        QShortcut(
            Qt.Key.Key_Space,
            self.list,
            lambda: self._toggle(self.list.currentItem()),
            context=Qt.ShortcutContext.WidgetShortcut,
        )
        self.all = button(
            "Select all", self._select_all, "link", "Every listed column that holds numbers or yes/no results"
        )
        self.none = button("None", lambda: self._choose(()), "link")
        self._title = label("2  Tests", "large")
        self._title.setMinimumHeight(28)
        self.setLayout(column(row(self._title, None, self.all, 6, self.none), self.search, self.list))

    def show_survey(self, survey: Survey) -> None:
        self.list.clear()
        self.items = {profile.name: QTreeWidgetItem([profile.name, profile.kind]) for profile in survey.profiles}
        for item in self.items.values():
            # The whole line toggles it, so the box must not do so a second time.
            item.setFlags(item.flags() & ~Qt.ItemFlag.ItemIsUserCheckable)
            item.setCheckState(0, Qt.CheckState.Unchecked)
        self.list.addTopLevelItems(list(self.items.values()))
        self._choice = ColumnChoice()

    def show_choice(self, choice: ColumnChoice) -> None:
        earlier, self._choice = self._choice, choice
        with QSignalBlocker(self.list):
            for name in {*earlier.scores, *choice.scores} & self.items.keys():
                self.items[name].setCheckState(
                    0, Qt.CheckState.Checked if name in choice.scores else Qt.CheckState.Unchecked
                )
        if (earlier.truth, earlier.count) != (choice.truth, choice.count):
            self._filter()
        self.setEnabled(choice.groups is None)
        self._title.setText(f"2  Tests ({len(choice.scores):,})" if choice.scores and not choice.groups else "2  Tests")

    def _filter(self) -> None:
        wanted, taken = folded(self.search.text()), (self._choice.truth, self._choice.count)
        for name, item in self.items.items():
            if item.isHidden() != (hidden := name in taken or wanted not in folded(name)):
                item.setHidden(hidden)

    def _toggle(self, item: QTreeWidgetItem | None) -> None:
        if item:
            is_on = item.checkState(0) == Qt.CheckState.Checked
            item.setCheckState(0, Qt.CheckState.Unchecked if is_on else Qt.CheckState.Checked)

    def _ticked(self, item: QTreeWidgetItem) -> None:
        name = item.text(0)
        others = tuple(score for score in self._choice.scores if score != name)
        self._choose((*others, name) if item.checkState(0) == Qt.CheckState.Checked else others)
        self.pointed_at.emit(name)

    def _select_all(self) -> None:
        listed = (
            name for name, item in self.items.items() if not item.isHidden() and item.text(1) in ("numbers", "yes/no")
        )
        self._choose(tuple(dict.fromkeys((*self._choice.scores, *listed))))

    def _choose(self, scores: tuple[str, ...]) -> None:
        self.changed.emit(replace(self._choice, scores=scores))
