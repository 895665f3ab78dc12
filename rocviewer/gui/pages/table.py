"""The prepared table, from which a case is left out or corrected and a column is filtered."""

from functools import partial

from PySide6.QtCore import QPoint
from PySide6.QtWidgets import QMenu

from rocviewer.core.arrays import Ints
from rocviewer.data.dataset import Dataset
from rocviewer.data.steps.compute import Compute
from rocviewer.data.steps.filter import Filter, SetAside
from rocviewer.data.steps.step import Step
from rocviewer.gui.commands.steps import StepCommands
from rocviewer.gui.pages.page import CARD_MARGINS, Page
from rocviewer.gui.session.session import Session
from rocviewer.gui.widgets.basics import button, column, pop_up, row
from rocviewer.gui.widgets.labels import ElidedLabel
from rocviewer.gui.widgets.markup import menu_text
from rocviewer.gui.widgets.table_preview import PreviewModel, PreviewTable
from rocviewer.support.errors import quoted
from rocviewer.support.formatting import counted

_HOW = "Click a column's name to filter it. Right-click a row to leave it out or correct it. Amber: no result."


class TablePage(Page):
    id = "table"
    title = "Table"
    phase = "data"
    has_distribution = False
    needs_test = False

    def __init__(self, session: Session, steps: StepCommands) -> None:
        super().__init__(session)
        self._steps = steps
        self._shown: object = None
        self._only: Step | None = None
        self.about, self.table = ElidedLabel("muted"), PreviewTable("The table")
        self.show_all = button("Show all rows", partial(self.show_rows_of, None), "link")
        self.table.fill_menu = self._fill_menu
        self.table.horizontalHeader().sectionClicked.connect(self._offer_for_column)
        self.setLayout(column(row(self.about, self.show_all), self.table, margins=CARD_MARGINS))

    def show_rows_of(self, step: Step | None) -> None:
        """Only the rows that this step's count is about."""
        self._only, self._shown = step, None
        self.table.scrollToTop()
        self.refresh()

    def forget(self) -> None:
        if self._shown:
            self._shown = self._only = None
            self.table.empty()

    def refresh(self) -> None:
        dataset = self.session.study.dataset
        if (shown := (dataset, self.session.study.is_agreement)) == self._shown:
            return
        self._shown, rows = shown, self._rows_of(dataset)
        bars = self.table.verticalScrollBar(), self.table.horizontalScrollBar()
        places = [bar.value() for bar in bars]
        model = PreviewModel(dataset.table, rows, dataset.preparation, has_roles=True)
        model.mark(dataset.choice, dataset, self.session.view.words.truth.lower())
        self.table.show_model(model)
        self.table.fit_columns(narrowest=102)
        self.table.executeDelayedItemsLayout()
        for bar, place in zip(bars, places, strict=True):
            bar.setValue(place)
        self.show_all.setVisible(rows is not None)
        self.about.show_text(
            f"{counted(len(rows), 'row')} of the step: {self._only.text}" if self._only and rows is not None else _HOW
        )

    def _rows_of(self, dataset: Dataset) -> Ints | None:
        done = dataset.preparation.done() if dataset.preparation else ()
        return next((effect.rows for step, effect in done if step == self._only and len(effect.rows)), None)

    def _name_at(self, place: int) -> str | None:
        model = self.table.lazy
        return model.column_name(place) if isinstance(model, PreviewModel) else None

    def _fill_menu(self, menu: QMenu, line: int, place: int) -> None:
        model, dataset = self.table.lazy, self.session.study.dataset
        assert isinstance(model, PreviewModel)
        name = self._name_at(place)
        if model.row_at(line) not in dataset.table.non_case_rows:
            self._steps.fill_case_menu(menu, model.row_at(line), name or "")
        if name:
            menu.addSeparator()
            self._fill_for_column(menu, name)

    def _fill_for_column(self, menu: QMenu, name: str) -> None:
        shown = menu_text(quoted(name, 30))
        menu.addAction(f"Keep or leave out values of {shown}…", partial(self._steps.add, Filter, name))
        menu.addAction(f"Set cases aside for validation by {shown}…", partial(self._steps.add, SetAside, name))
        for step in self.session.study.dataset.steps:
            if isinstance(step, Compute) and step.name == name:
                menu.addAction("Change its formula…", partial(self._steps.edit, step))

    def _offer_for_column(self, place: int) -> None:
        if name := self._name_at(place):
            header, menu = self.table.horizontalHeader(), QMenu(self)
            self._fill_for_column(menu, name)
            pop_up(menu, header.mapToGlobal(QPoint(max(header.sectionViewportPosition(place), 0), header.height())))
