"""Asks which columns are tests, and which names the cases."""

from dataclasses import replace

from PySide6.QtCore import QModelIndex, Qt, Signal
from PySide6.QtGui import QIcon, QKeyEvent
from PySide6.QtWidgets import QHeaderView, QLineEdit, QWidget
from typing_extensions import override

from rocviewer.assets import resource
from rocviewer.data.choice import ColumnChoice
from rocviewer.data.survey import Profile, Survey
from rocviewer.data.table import folded
from rocviewer.data.weighting.follow_up_guess import is_named_like_follow_up
from rocviewer.gui.dialogs.base import form
from rocviewer.gui.widgets.basics import button, column, combo, label, list_columns, row, select_column
from rocviewer.gui.widgets.markup import tooltip
from rocviewer.gui.widgets.tables import Index, LazyModel, TableView

_FEW = 8  # columns of numbers, which can all be drawn at once


class _Columns(LazyModel):
    """A line for each listed column, with its tick and what it holds."""

    def __init__(self, listed: list[Profile], ticked: tuple[str, ...]) -> None:
        super().__init__(
            ("Column", "Holds"), len(listed), lambda line, place: listed[line].kind if place else listed[line].name
        )
        self.ticked = ticked

    @override
    def data(self, index: Index, role: int = Qt.ItemDataRole.DisplayRole) -> object:
        if role == Qt.ItemDataRole.CheckStateRole and index.column() == 0:
            return Qt.CheckState.Checked if self.cell(index.row(), 0) in self.ticked else Qt.CheckState.Unchecked
        return super().data(index, role)


def _taken(choice: ColumnChoice) -> tuple[str | None, ...]:
    """The columns whose role rules out their being a test."""
    return choice.truth, choice.count, *choice.weight_roles


class _TickList(TableView):
    @override
    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() == Qt.Key.Key_Space:
            self.clicked.emit(self.currentIndex())
        else:
            super().keyPressEvent(event)


class TestPicker(QWidget):
    """The import dialog's second part: a list of columns to tick as tests, and the column of IDs."""

    changed = Signal(object)  # the new choice
    pointed_at = Signal(str)
    ranking_wanted = Signal()

    def __init__(self) -> None:
        super().__init__()
        self._choice = ColumnChoice()
        self._profiles: tuple[Profile, ...] = ()
        self.listed: list[Profile] = []
        self.search = QLineEdit(placeholderText="Search columns")
        self.search.setAccessibleName("Search columns")
        self.search.textChanged.connect(self._list)
        # Qt's own button would first search the desktop's icons, which takes a fifth of a second.
        clearing = self.search.addAction(
            QIcon(str(resource("icons", "clear.svg"))), QLineEdit.ActionPosition.TrailingPosition
        )
        clearing.setVisible(False)
        clearing.triggered.connect(self.search.clear)
        self.search.textChanged.connect(lambda text: clearing.setVisible(bool(text)))
        self.list = _TickList("Test columns")
        self.list.setProperty("role", "list")
        self.list.setShowGrid(False)
        self.list.setSelectionBehavior(TableView.SelectionBehavior.SelectRows)
        self.list.setSelectionMode(TableView.SelectionMode.SingleSelection)
        self.list.horizontalHeader().hide()
        self.list.verticalHeader().hide()
        self.list.clicked.connect(self._toggle)
        self.all = button(
            "Select all", self._select_all, "link", "Every listed column that holds numbers or yes/no results"
        )
        self.none = button("None", lambda: self._choose(()), "link")
        self.rank = button(
            "Not sure which? Rank them all", self.ranking_wanted.emit, "link", "Screens every column of numbers"
        )
        self.rank.hide()
        self.offers_ranking = False
        self.heading = "2  Tests"
        self._title = label(self.heading, "large")
        self._title.setMinimumHeight(28)
        self.id = combo("Case ID", characters=10)
        self.id.setToolTip(tooltip("Names each case in lists and exports, and is checked for repeats."))
        self.id.activated.connect(self._pick_id)
        heading = row(self._title, None, self.all, 6, self.none)
        self.setLayout(column(heading, self.search, self.list, self.rank, form(("Case ID", self.id))))

    def show_survey(self, survey: Survey) -> None:
        """Lists the columns of this table, with those ticked that are guessed to be tests."""
        self._profiles = survey.profiles
        self._choice = survey.guess
        list_columns(self.id, ["None", *(profile.name for profile in survey.profiles if profile.kind != "empty")])
        self.rank.setVisible(
            self.offers_ranking and sum(profile.kind == "numbers" for profile in survey.profiles) > _FEW
        )
        self._list()

    def show_choice(self, choice: ColumnChoice) -> None:
        """Ticks this choice's tests, and leaves out the columns that it gives another role."""
        earlier = self._choice
        self._choice = choice
        if _taken(earlier) != _taken(choice):
            self._list()
        elif isinstance(model := self.list.lazy, _Columns):
            model.ticked = choice.scores
            self.list.viewport().update()
        select_column(self.id, choice.id, first=1)
        self.setEnabled(choice.groups is None)
        self._title.setText(
            f"{self.heading} ({len(choice.scores):,})" if choice.scores and not choice.groups else self.heading
        )

    def _list(self) -> None:
        wanted = folded(self.search.text())
        taken = _taken(self._choice)
        self.listed = [
            profile
            for profile in self._profiles
            if profile.name not in taken and (not wanted or wanted in folded(profile.name))
        ]
        self.list.show_model(_Columns(self.listed, self._choice.scores))
        self.list.horizontalHeader().setSectionResizeMode(0, QHeaderView.ResizeMode.Stretch)
        self.list.setColumnWidth(1, 70)

    def _toggle(self, index: QModelIndex) -> None:
        if index.isValid():
            name = self.listed[index.row()].name
            scores = self._choice.scores
            self._choose(tuple(score for score in scores if score != name) if name in scores else (*scores, name))
            self.pointed_at.emit(name)

    def _pick_id(self) -> None:
        self.changed.emit(replace(self._choice, id=self.id.currentText() if self.id.currentIndex() else None))

    def _select_all(self) -> None:
        measured = (
            profile.name
            for profile in self.listed
            if profile.kind in ("numbers", "yes/no") and not is_named_like_follow_up(profile.name)
        )
        self._choose(tuple(dict.fromkeys((*self._choice.scores, *measured))))

    def _choose(self, scores: tuple[str, ...]) -> None:
        self.changed.emit(replace(self._choice, scores=scores))
