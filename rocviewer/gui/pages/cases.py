"""The cases behind each cell of the matrix."""

from collections.abc import Iterable
from functools import partial

from PySide6.QtCore import QItemSelectionModel, Qt
from PySide6.QtWidgets import QMenu
from typing_extensions import override

from rocviewer.data.table import Column
from rocviewer.document.case_listing import CaseListing
from rocviewer.document.view import View
from rocviewer.gui.commands.exporter import Exporter
from rocviewer.gui.commands.steps import StepCommands
from rocviewer.gui.pages.case_menu import fill_case_menu
from rocviewer.gui.pages.page import CARD_MARGINS, Page
from rocviewer.gui.session.session import Session
from rocviewer.gui.widgets import keyboard
from rocviewer.gui.widgets.basics import button, column, opaque, row
from rocviewer.gui.widgets.labels import ElidedLabel
from rocviewer.gui.widgets.live_table import LiveTable
from rocviewer.gui.widgets.tables import LazyModel
from rocviewer.model.results.listing import CaseList, SortKey, sorted_cases
from rocviewer.support import formatting

_MOST_STRETCHED = 20
_FILTERS = (None, "tp", "fn", "fp", "tn")


class CasesPage(Page):
    """The cases with their outcomes at the active threshold, in a table that filters, sorts and exports."""

    id = "cases"
    is_about = "calls"
    title = "Cases"

    def __init__(self, session: Session, exporter: Exporter, steps: StepCommands) -> None:
        super().__init__(session)
        self._exporter = exporter
        self._steps = steps
        self._outcome: str | None = None
        self._sort: tuple[SortKey, bool] = ("row", False)
        self._columns_for: object = None
        self.listing: CaseListing | None = None
        self.filters = {key: button("All", partial(self.show_outcome, key), "small") for key in _FILTERS}
        for toggle in self.filters.values():
            toggle.setCheckable(True)
            toggle.setMinimumWidth(40)  # so that a narrow window stays possible
        self.about = ElidedLabel("muted")
        self.table = LiveTable("Cases", reuses_lines=True)
        self.table.horizontalHeader().setSortIndicatorShown(True)
        self.table.horizontalHeader().sectionClicked.connect(self._sort_by)
        self.table.addAction("Sort by this column", lambda: self._sort_by(max(self.table.currentIndex().column(), 0)))
        self.table.fill_menu = self._fill_menu
        copy = button("Copy", self.table.copy_all, "link")
        export = button("Export…", self._export, "link")
        tools = row(*self.filters.values(), None, copy, 8, export, spacing=4)
        self.setLayout(column(opaque(column(tools, self.about, self.table)), margins=CARD_MARGINS))

    def show_outcome(self, outcome: str | None) -> None:
        """Lists only the cases with this outcome, such as "fn", or all of them for None."""
        self._outcome = outcome
        self.refresh()

    def _fill_menu(self, menu: QMenu, line: int, place: int) -> None:
        if self.listing:
            key = self.listing.keys[place]
            name = key.name if isinstance(key, Column) else self.session.shown.result.test.score.text
            cell = self.session.shown.dataset.cell_of(self.listing.cases[line], name)
            fill_case_menu(menu, self.session, self._steps, *cell)

    def _sort_by(self, place: int) -> None:
        if self.listing:
            key = self.listing.keys[place]
            is_reversed = self._sort == (key, False)  # A second click turns the order round.
            self._sort = key, is_reversed
            self.refresh()

    @override
    def forget(self) -> None:
        if self._columns_for:
            self.listing = None
            self._columns_for = None
            self.table.empty()

    @override
    def refresh(self) -> None:
        view = self.session.shown
        result = view.result
        threshold = view.threshold
        columns_for = view.dataset, result.test.score.recipe, result.name
        if self._columns_for != columns_for:
            self.forget()
            self._columns_for = columns_for
        for outcome, toggle in self.filters.items():
            toggle.setChecked(outcome == self._outcome)
            toggle.setText(view.words.filters.of(outcome) if outcome else "All")
        if self._sort[0] not in CaseListing(view, CaseList()).keys:
            self._sort = ("row", False)
        key, is_reversed = self._sort
        ordered = view.peek(sorted_cases(view.results, result, key))
        if ordered is None:
            self.about.show_text("Sorting…")
            self.table.set_rows(0, self.table.lazy.cell)
            return
        cases = ordered.with_outcome(threshold, self._outcome)
        earlier = self.listing
        self.listing = CaseListing(view, cases.reversed() if is_reversed else cases)
        if earlier is None:
            self.table.horizontalHeader().setStretchLastSection(False)
            self.table.show_model(LazyModel(self.listing.header, len(cases), self.listing.shown_cell))
            self.table.fit_columns(narrowest=52)
            # Stretching measures every column again at each change.
            self.table.horizontalHeader().setStretchLastSection(len(self.listing.header) <= _MOST_STRETCHED)
        else:
            self.table.set_rows(len(cases), self.listing.shown_cell)
        has_equivocal = bool(threshold.zone or threshold.tally.equivocal)
        if earlier is None or has_equivocal:
            self._fit_outcomes(view.words.outcomes, has_equivocal)
        if self.table.hasFocus() and not self.table.currentIndex().isValid():
            top = self.table.lazy.index(0, self.listing.keys.index(key))
            self.table.selectionModel().setCurrentIndex(top, QItemSelectionModel.SelectionFlag.NoUpdate)
        order = Qt.SortOrder.DescendingOrder if is_reversed else Qt.SortOrder.AscendingOrder
        self.table.horizontalHeader().setSortIndicator(self.listing.keys.index(key), order)
        self._describe(view)

    def _describe(self, view: View) -> None:
        """Says above the table which cases it lists, and what can be done with them."""
        threshold = view.threshold
        total = getattr(threshold.counts.seen, self._outcome or "total")
        noun = "case"
        if self._outcome and not view.words.is_agreement:
            noun = view.words.outcomes.of(self._outcome).lower()
        counted = formatting.counted(total, noun)
        if threshold.counts.is_weighted:
            counted += " seen"
        if keyboard.is_in_use():
            hint = "The Menu key sorts by a column."
        elif self.session.on_show.is_second_file:
            hint = ""
        else:
            hint = "Right-click a case to leave it out or correct it."
        title = view.titled(f"{counted} of {view.result.name} at {threshold.text}")
        self.about.show_text(f"{title}. {hint}".strip())

    def _fit_outcomes(self, names: Iterable[str], has_equivocal: bool) -> None:
        """Widens the column of outcomes to the longest that any row may have, since a drag changes them."""
        texts = [f"Equivocal ({name})" if has_equivocal else name for name in names]
        need = max(map(self.table.fontMetrics().horizontalAdvance, texts)) + 16
        self.table.setColumnWidth(1, max(need, self.table.columnWidth(1)))

    def _export(self) -> None:
        if self.listing:
            name = self.filters[self._outcome].text().lower().replace(" ", "-") + "-cases"
            self._exporter.save_rows(self.listing.rows, f"validation-{name}" if self.session.is_frozen else name)
