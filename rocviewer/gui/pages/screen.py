"""Every marker in a table that sorts, beside a plot of them all and the curve of one."""

from functools import lru_cache

import numpy as np
from PySide6.QtCore import QModelIndex, QPointF, Qt, Signal
from PySide6.QtGui import QMouseEvent
from PySide6.QtWidgets import QHeaderView, QLineEdit
from typing_extensions import override

from rocviewer.analyses.catalogue import ANALYSES
from rocviewer.analyses.screening.compute import Screened
from rocviewer.analyses.screening.figures import heights, marker_figure, ranking_figure
from rocviewer.analyses.screening.options import SCREEN, ScreenMarkers, toggle_marker
from rocviewer.analyses.screening.present import Screen
from rocviewer.core.arrays import Ints
from rocviewer.document.kinds import INDEX, SMALL_P
from rocviewer.document.view import NotReady
from rocviewer.gui.commands.figure_desk import FigureDesk
from rocviewer.gui.pages.page import CARD_MARGINS, Page, exportable
from rocviewer.gui.plot.figure_view import FigureView
from rocviewer.gui.session.session import Session
from rocviewer.gui.widgets.basics import button, column, frame, label, row
from rocviewer.gui.widgets.labels import ElidedLabel
from rocviewer.gui.widgets.tick_table import TickTable
from rocviewer.model.project import Project
from rocviewer.model.study import Study
from rocviewer.support.progress import Progress

_HEADER = {"Marker": 100, "Positive if": 74, "AUC": 52, "p": 66, "q": 66}  # with their widths
_REACH = 14
_HOW = "The order is by p, so a marker with many gaps comes lower than its AUC. Tick one to make it a test."


class _RankingView(FigureView):
    clicked = Signal(QPointF)

    @override
    def mousePressEvent(self, event: QMouseEvent) -> None:
        if event.button() == Qt.MouseButton.LeftButton:
            self.clicked.emit(event.position())


class ScreenPage(Page):
    """The ranking of every column of numbers, in which a tick makes a marker one of the study's tests."""

    id = Screen.page_id()
    title = "Screen"
    phase = "compare"
    has_distribution = False
    has_matrix = False

    def __init__(self, session: Session, figures: FigureDesk) -> None:
        super().__init__(session)
        self._screened: Screened | None = None
        self._listed: Ints = np.empty(0, np.int64)
        self._marker = 0
        self.about = label(wrap=True)
        self.apart = label(role="small", wrap=True)
        self._name = ElidedLabel("strong")
        self.start = button("Rank every column of numbers", self._switch, "primary")
        self.stop = button(
            "Remove the ranking", self._switch, "link", "Takes the ranking out of the report, and keeps the tests"
        )
        self.search = QLineEdit(placeholderText="Find a marker")
        self.table = TickTable("Markers")
        self.search.setAccessibleName("Find a marker")
        self.plot = _RankingView("AUC against the false discovery rate")
        self.curve = FigureView("The marker's curve")
        header = self.table.horizontalHeader()
        header.setStretchLastSection(False)
        header.setSortIndicator(list(_HEADER).index("p"), Qt.SortOrder.AscendingOrder)
        header.setSortIndicatorShown(True)
        for signal in (header.sortIndicatorChanged, self.search.textChanged):
            signal.connect(lambda: self._list())
        self.table.toggled.connect(self._toggle)
        self.plot.clicked.connect(self._pick_dot)
        for view in (self.plot, self.curve):
            view.setMinimumSize(250, 110)
        halves = row(
            column(row(self.search, self.stop, spacing=12), self.table, self.apart),
            column(exportable(self.plot, "screen", figures), self._name, self.curve, spacing=2),
        )
        halves.setStretch(0, 5)
        halves.setStretch(1, 4)
        self._results = frame(halves)
        self._results.hide()
        layout = column(self.about, row(self.start, None), self._results, None, spacing=8, margins=CARD_MARGINS)
        layout.setStretchFactor(self._results, 1000)
        self.setLayout(layout)
        self.setFocusProxy(self.table)

    @override
    def is_offered(self, study: Study) -> bool:
        # One marker, or groups in columns, leave nothing to rank.
        dataset = study.dataset
        return Screen.has_options_in(study) or (len(dataset.table.columns) > 2 and not dataset.choice.groups)

    @override
    def forget(self) -> None:
        if self._screened:
            self._screened = None
            self.table.empty()
            self._results.hide()

    @override
    def refresh(self) -> None:
        screen = Screen(self.session.shown, ANALYSES)
        lack = screen.lacks()
        self.start.setVisible(bool(lack) and not (screen.withheld or self.session.study.dataset.choice.groups))
        try:
            screened = None if lack else screen.ranking
            self.about.setText(lack.sentence if lack else f"{screen.outcome()} {_HOW}")
        except NotReady as waiting:
            # After a tick the ranking comes back as it was, so the table keeps its place meanwhile.
            if str(waiting) or not self._screened:
                self.about.setText(f"This could not be calculated: {waiting}" if str(waiting) else "Ranking…")
                self._results.hide()
            return
        self._results.setVisible(bool(screened and screened.names))
        if not (screened and screened.names):
            self.forget()
            return
        self.apart.setText(screen.not_ranked())
        self.apart.setVisible(bool(screened.apart))
        if screened is not self._screened:
            self._screened = screened
            self._marker = int(screened.order[0])
            self._list()
        self.table.viewport().update()
        self._preview(self._marker)

    def _list(self) -> None:
        if (screened := self._screened) is None:
            return
        header = self.table.horizontalHeader()
        sought = self.search.text().strip().casefold()
        listed = screened.order
        names = np.char.lower(screened.names)
        keys = names, screened.areas.auc < 0.5, -screened.folded_auc, screened.p, screened.q  # one for each column
        key = keys[header.sortIndicatorSection()]
        listed = listed[key[listed].argsort(kind="stable")]
        if header.sortIndicatorOrder() != Qt.SortOrder.AscendingOrder:
            listed = listed[::-1]
        self._listed = listed = listed[np.char.find(names[listed], sought) >= 0]

        @lru_cache(maxsize=128)
        def texts(at: int) -> tuple[str, ...]:
            figures = (
                INDEX.text(screened.folded_auc.item(at)),
                SMALL_P.text(screened.p.item(at)),
                SMALL_P.text(screened.q.item(at)),
            )
            return screened.names[at], screened.direction(at), *figures

        def is_test(line: int) -> bool:
            return self.session.is_open and screened.names[listed[line]] in self.session.study.dataset.scores

        self.table.show_ticks(list(_HEADER), len(listed), lambda line, place: texts(listed.item(line))[place], is_test)
        for place, width in enumerate(_HEADER.values()):
            self.table.setColumnWidth(place, width)
        header.setSectionResizeMode(0, QHeaderView.ResizeMode.Stretch)
        self.table.selectionModel().currentRowChanged.connect(self._pick_row)

    def _pick_row(self, current: QModelIndex) -> None:
        if current.isValid():
            self._preview(self._listed.item(current.row()))

    def _pick_dot(self, at: QPointF) -> None:
        if self._screened and self.plot.frame:
            x, y = self.plot.frame.pixels(self._screened.folded_auc, heights(self._screened))
            distances = np.hypot(x - at.x(), y - at.y())
            if distances.min() <= _REACH:
                self.search.clear()
                self.table.selectRow(int(np.flatnonzero(self._listed == distances.argmin())[0]))

    def _preview(self, marker: int) -> None:
        if screened := self._screened:
            self._marker = marker
            view = self.session.shown
            self.plot.show_figure(ranking_figure(view, screened, marker))
            self.curve.show_figure(marker_figure(view, screened, marker))
            self._name.show_text(
                f"{screened.names[marker]}: {INDEX.text(screened.auc(marker))}, {screened.size(marker):,} cases"
            )

    def _switch(self) -> None:
        self.session.apply(
            "change screening",
            lambda old: old.without(ScreenMarkers) if old.chosen(ScreenMarkers) else SCREEN.apply(old, True),
        )

    def _toggle(self, line: int) -> None:
        if self.session.is_frozen:
            cohort = self.session.view.cohort
            self.session.refused.emit(f"A marker picked here would not be validated. Pick it in the {cohort} cohort.")
        elif screened := self._screened:
            name = screened.names[self._listed[line]]
            direction = screened.direction(self._listed[line])

            def edit(project: Project, progress: Progress) -> Project:
                return project.with_study(toggle_marker(project.current, name, direction, progress))

            self.session.change("change the tests", edit, is_slow=True)
