"""The rates against the threshold, over a table of every operating point."""

import numpy as np
from PySide6.QtCore import QItemSelectionModel, QModelIndex
from PySide6.QtWidgets import QHeaderView, QTableView

from rocviewer.core.curve import counts_at, cut_at
from rocviewer.figures.sweep import NAMES, swept_rates
from rocviewer.gui.exporter import Exporter
from rocviewer.gui.plot.distribution_view import SweepView
from rocviewer.gui.session import Session
from rocviewer.gui.tables import LazyModel, TableView
from rocviewer.gui.tabs.page import Page, exportable
from rocviewer.gui.widgets import column
from rocviewer.model import formatting
from rocviewer.report.tables import Cell

_COUNTS = {"Found": "tp", "Missed": "fn", "False alarms": "fp", "Cleared": "tn"}


class ByThresholdPage(Page):
    title = "By threshold"
    has_distribution = False

    def __init__(self, session: Session, exporter: Exporter) -> None:
        super().__init__(session)
        self.view, self.table = SweepView(session), TableView("Operating points")
        self.table.setSelectionBehavior(QTableView.SelectionBehavior.SelectRows)
        self.table.paint_plainly()
        self.table.verticalHeader().hide()
        self.table.horizontalHeader().setSectionResizeMode(QHeaderView.ResizeMode.Stretch)
        self.table.horizontalHeader().setStyleSheet("::section { padding: 3px 2px; font-size: 12px }")
        self._shown: object = None
        self._is_following = False
        layout = column(exportable(self.view, "by-threshold", exporter), column(self.table, margins=(10, 0, 10, 10)))
        layout.setStretch(0, 3)
        layout.setStretch(1, 2)
        self.setLayout(layout)
        self.setFocusProxy(self.view)

    def forget(self) -> None:
        if self._shown:
            self._shown = None
            self.table.empty()

    def refresh(self) -> None:
        curve, scale = self.session.classifier.curve, self.session.classifier.scale
        prevalence = self.session.project.settings.prevalence

        def cell(point: int, place: int) -> Cell:
            if place == 0:
                return scale.rule_text(scale.simplified(cut_at(curve, point)), curve)
            if place > len(NAMES):
                return int(getattr(counts_at(curve, point), list(_COUNTS.values())[place - len(NAMES) - 1]))
            rate = float(swept_rates(curve, np.array([point]), prevalence)[place - 1][0])
            return formatting.DASH if np.isnan(rate) else formatting.percent(rate)

        if (curve, prevalence) != self._shown:
            self._shown = curve, prevalence
            where = "in sample" if prevalence is None else f"at {formatting.level(prevalence)}"
            header = ["Positive if", *NAMES[:2], *(f"{name}\n{where}" for name in NAMES[2:])]
            self.table.show_model(
                LazyModel([*header, *(name.replace(" ", "\n") for name in _COUNTS)], len(curve.tp), cell)
            )
            self.table.selectionModel().currentRowChanged.connect(self._pick)
            if scale.kind == "grade":
                self.table.horizontalHeader().setSectionResizeMode(0, QHeaderView.ResizeMode.ResizeToContents)
        point = self.session.threshold.point
        if self.table.currentIndex().row() != point:
            flags = QItemSelectionModel.SelectionFlag.ClearAndSelect | QItemSelectionModel.SelectionFlag.Rows
            self._is_following = True
            self.table.selectionModel().setCurrentIndex(self.table.lazy.index(point, 0), flags)
            self.table.scrollTo(self.table.currentIndex(), QTableView.ScrollHint.PositionAtCenter)
            self._is_following = False

    def _pick(self, current: QModelIndex) -> None:
        if current.isValid() and not self._is_following:
            self.session.move_to(current.row())
