"""The rates against the threshold, over a table of every operating point."""

import numpy as np
from PySide6.QtCore import QItemSelectionModel, QModelIndex
from PySide6.QtWidgets import QTableView
from typing_extensions import override

from rocviewer.analyses.accuracy.sweep import SWEPT
from rocviewer.core.metrics import METRICS
from rocviewer.document.people import CANNOT_BE_KNOWN
from rocviewer.gui.commands.figure_desk import FigureDesk
from rocviewer.gui.pages.page import Page, exportable
from rocviewer.gui.pages.point_cells import PointCells
from rocviewer.gui.plot.distribution_view import SweepView
from rocviewer.gui.session.session import Session
from rocviewer.gui.widgets.basics import column, frame, opaque
from rocviewer.gui.widgets.labels import WrappedLabel
from rocviewer.gui.widgets.live_table import LiveTable
from rocviewer.gui.widgets.tables import LazyModel
from rocviewer.model.study import Study
from rocviewer.render.fonts import Face, text_width
from rocviewer.support import formatting

_COUNTED = ("tp", "fn", "fp", "tn")


class ByThresholdPage(Page):
    """The active test's rates as a plot and as a table, in which picking a row moves the threshold there."""

    id = "by-threshold"
    title = "By threshold"
    has_distribution = False

    def __init__(self, session: Session, figures: FigureDesk) -> None:
        super().__init__(session)
        self.view = SweepView(session)
        self.table = LiveTable("Operating points")
        self.table.setSelectionBehavior(QTableView.SelectionBehavior.SelectRows)
        self.table.horizontalHeader().setStretchLastSection(True)
        self.table.horizontalHeader().setStyleSheet("::section { padding: 3px 2px; font-size: 12px }")
        self._shown: object = None
        self._is_following = False
        self.note = WrappedLabel("muted")
        self._plot = exportable(self.view, "by-threshold", figures)
        self._points = frame(column(opaque(column(self.table)), margins=(10, 0, 10, 10)))
        self._noted = frame(column(self.note, None, margins=(12, 8, 12, 0)))
        layout = column(self._noted, self._plot, self._points)
        layout.setStretchFactor(self._plot, 3)
        layout.setStretchFactor(self._points, 2)
        self.setLayout(layout)
        self.setFocusProxy(self.view)

    @override
    def is_offered(self, study: Study) -> bool:
        has_thresholds = not all(result.is_yes_no for result in self.session.results.tests)
        return super().is_offered(study) and has_thresholds and not study.dataset.has_unverified_strata

    @override
    def forget(self) -> None:
        if self._shown:
            self._shown = None
            self.table.empty()

    def _note(self) -> str:
        test = self.session.shown.result
        threshold = self.session.shown.threshold
        if test.is_yes_no:
            return f"{test.name} only says yes or no, so it has no other threshold."
        if self.session.shown.results.has_unverified_strata:
            return f"The rates at each threshold {CANNOT_BE_KNOWN}."
        if threshold.groups:
            return "The threshold in use differs by group. These are the rates that one value for all would have."
        return ""

    @override
    def refresh(self) -> None:
        self.note.show_text(self._note())
        self._noted.setVisible(bool(self.note.text()))
        is_empty = self.session.shown.result.is_yes_no or self.session.shown.results.has_unverified_strata
        for part in (self._plot, self._points):
            part.setHidden(is_empty)
        if is_empty:
            self.forget()
        else:
            self._fill_table()
            self._follow_threshold()

    def _fill_table(self) -> None:
        threshold = self.session.shown.threshold
        words = self.session.shown.words
        curve = threshold.curve
        interval = self.session.shown.interval
        shown = curve, threshold.settings, threshold.zone, words
        if shown != self._shown:
            self._shown = shown
            prevalence = threshold.settings.prevalence
            where = "estimated" if curve.is_weighted else "in sample"
            if prevalence is not None:
                where = f"at {formatting.level(prevalence)}"
            about = "≈\N{NO-BREAK SPACE}" if curve.is_weighted else ""
            names = [words.label(metric) for metric in SWEPT]
            header = ["Positive if", *names[:2], *(f"{name}\n{where}" for name in names[2:])]
            further = ["LR+", "LR−", "Youden's\nindex", *(f"{name}\n{interval}" for name in names[:2])]
            self.table.show_model(
                LazyModel(
                    [*header, *(about + words.filters.of(key).replace(" ", "\n") for key in _COUNTED), *further],
                    len(curve.tp),
                    PointCells(threshold).cell,
                )
            )
            for place, metric in (*enumerate(SWEPT, 1), (9, METRICS["lr_positive"]), (10, METRICS["lr_negative"])):
                self.table.setColumnHidden(place, metric not in words.metrics)
            self.table.selectionModel().currentRowChanged.connect(self._pick)
            self._fit_columns()

    def _follow_threshold(self) -> None:
        if self.session.shown.threshold.groups:
            self.table.selectionModel().clear()
            return
        point = self.session.shown.threshold.point
        if self.table.currentIndex().row() != point:
            flags = QItemSelectionModel.SelectionFlag.ClearAndSelect | QItemSelectionModel.SelectionFlag.Rows
            self._is_following = True
            self.table.selectionModel().setCurrentIndex(self.table.lazy.index(point, 0), flags)
            self.table.scrollTo(self.table.currentIndex(), QTableView.ScrollHint.PositionAtCenter)
            self._is_following = False

    def _fit_columns(self) -> None:
        """Fits the columns to rows sampled from the whole table, so that no number is cut further down."""
        model = self.table.lazy
        header = self.table.horizontalHeader()
        lines = np.linspace(0, model.length - 1, 7, dtype=int).tolist()
        rows = [[str(model.cell(line, place)) for place in range(len(model.header))] for line in lines]
        for place, cells in enumerate(zip(*rows, strict=True)):
            padding = 26 if place == 0 else 14
            widest = max(text_width(text, Face(13, plain=True)) for text in cells) + padding
            self.table.setColumnWidth(place, min(max(round(widest), header.sectionSizeHint(place) + 4), 260))

    def _pick(self, current: QModelIndex) -> None:
        if current.isValid() and not self._is_following:
            self.session.move_to(current.row())
