"""The prepared table, from which a case is left out or corrected and a column is filtered."""

from dataclasses import replace
from functools import partial

import numpy as np
from PySide6.QtCore import QPoint
from PySide6.QtWidgets import QMenu
from typing_extensions import override

from rocviewer.core.arrays import Ints
from rocviewer.data.dataset import Dataset
from rocviewer.data.steps.compute import Compute
from rocviewer.data.steps.exclude import left_out_of_validation
from rocviewer.data.steps.filter import Filter, SetAside
from rocviewer.data.steps.record import Preparation
from rocviewer.data.steps.step import Step
from rocviewer.gui.commands.steps import StepCommands
from rocviewer.gui.pages.case_menu import fill_case_menu
from rocviewer.gui.pages.page import CARD_MARGINS, Page
from rocviewer.gui.session.session import Session
from rocviewer.gui.widgets.basics import button, column, pop_up, row
from rocviewer.gui.widgets.labels import ElidedLabel
from rocviewer.gui.widgets.markup import menu_text
from rocviewer.gui.widgets.table_preview import PreviewModel, PreviewTable
from rocviewer.support.errors import quoted
from rocviewer.support.formatting import counted

_HOW = "Click a column's name to filter it. Right-click a row to leave it out or correct it. Amber: no result."
_READ_ONLY = "A second file's cases cannot be left out or corrected here. Amber: no result."


class TablePage(Page):
    """The rows of the cohort on show after the steps, or only those that one step touched."""

    id = "table"
    is_about = "cases"
    title = "Table"
    phase = "data"
    has_distribution = False
    needs_test = False

    def __init__(self, session: Session, steps: StepCommands) -> None:
        super().__init__(session)
        self._steps = steps
        self._shown: object = None
        self._only: Step | None = None
        self.about = ElidedLabel("muted")
        self.table = PreviewTable("The table")
        self.show_all = button("Show all rows", partial(self.show_rows_of, None), "link")
        self.table.fill_menu = self._fill_menu
        self.table.horizontalHeader().sectionClicked.connect(self._offer_for_column)
        self.setLayout(column(row(self.about, self.show_all), self.table, margins=CARD_MARGINS))

    def show_rows_of(self, step: Step | None) -> None:
        """Lists only the rows that this step's count is about, or all of them for None."""
        self._only = step
        self._shown = None
        self.table.scrollToTop()
        self.refresh()

    def select_row(self, row: int) -> None:
        """Selects a row of the table of the cohort on show, and scrolls to it."""
        self.show_rows_of(None)
        model = self.table.lazy
        assert isinstance(model, PreviewModel)
        line = model.line_of(row)
        self.table.selectRow(line)
        self.table.scrollTo(model.index(line, 0), self.table.ScrollHint.PositionAtCenter)

    @override
    def forget(self) -> None:
        if self._shown:
            self._shown = self._only = None
            self.table.empty()

    @override
    def refresh(self) -> None:
        session = self.session
        dataset = session.shown.dataset
        shown = dataset, session.study.is_agreement
        if shown == self._shown:
            return
        self._shown = shown
        preparation = session.on_show.prepared.preparation
        rows = of_step = self._rows_of(preparation)
        if of_step is None and preparation and session.is_frozen and not session.on_show.is_second_file:
            rows, preparation = _set_aside(session.on_show.prepared, preparation)
        bars = self.table.verticalScrollBar(), self.table.horizontalScrollBar()
        places = [bar.value() for bar in bars]
        model = PreviewModel(dataset.table, rows, preparation, has_roles=True)
        model.mark(dataset.choice, dataset, session.view.words.truth.lower())
        self.table.show_model(model)
        self.table.fit_columns(narrowest=102)
        self.table.executeDelayedItemsLayout()
        for bar, place in zip(bars, places, strict=True):
            bar.setValue(place)
        self.show_all.setVisible(of_step is not None)
        if self._only and of_step is not None:
            self.about.show_text(f"{counted(len(of_step), 'row')} of the step: {self._only.text}")
        else:
            self.about.show_text(_READ_ONLY if session.on_show.is_second_file else _HOW)

    def _rows_of(self, preparation: Preparation | None) -> Ints | None:
        done = preparation.done() if preparation else ()
        return next((effect.rows for step, effect in done if step == self._only and len(effect.rows)), None)

    def _name_at(self, place: int) -> str | None:
        model = self.table.lazy
        return model.column_name(place) if isinstance(model, PreviewModel) else None

    def _fill_menu(self, menu: QMenu, line: int, place: int) -> None:
        model = self.table.lazy
        dataset = self.session.shown.dataset
        assert isinstance(model, PreviewModel)
        name = self._name_at(place)
        if model.row_at(line) not in dataset.table.non_case_rows:
            fill_case_menu(menu, self.session, self._steps, model.row_at(line), name or "")
        if name and not self.session.on_show.is_second_file:
            menu.addSeparator()
            self._fill_for_column(menu, name)

    def _fill_for_column(self, menu: QMenu, name: str) -> None:
        shown = menu_text(quoted(name, 30))
        menu.addAction(f"Keep or leave out values of {shown}…", partial(self._steps.add, Filter, name))
        for step in self.session.study.dataset.steps:
            if isinstance(step, Compute) and step.name == name:
                menu.addAction("Change its formula…", partial(self._steps.edit, step))

    def _offer_for_column(self, place: int) -> None:
        if (name := self._name_at(place)) and not self.session.on_show.is_second_file:
            header = self.table.horizontalHeader()
            menu = QMenu(self)
            self._fill_for_column(menu, name)
            pop_up(menu, header.mapToGlobal(QPoint(max(header.sectionViewportPosition(place), 0), header.height())))


def _set_aside(dataset: Dataset, preparation: Preparation) -> tuple[Ints, Preparation]:
    """The validation cohort's rows, and a record of the steps by which only those left out are struck out."""
    _, set_aside = preparation.of_kind(SetAside)[0]
    rows = np.union1d(set_aside.rows, np.flatnonzero(left_out_of_validation(dataset)))
    pairs = zip(preparation.steps, preparation.effects, strict=True)
    effects = tuple(None if isinstance(step, SetAside) else effect for step, effect in pairs)
    return rows, replace(preparation, effects=effects)
