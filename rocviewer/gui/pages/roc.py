"""The ROC and precision–recall pages."""

from collections.abc import Sequence

from PySide6.QtCore import Qt
from PySide6.QtGui import QAction
from PySide6.QtWidgets import QMenu, QSizePolicy
from typing_extensions import override

from rocviewer.analyses.hull.compute import cheapest, hull_of
from rocviewer.analyses.hull.options import ShowHull
from rocviewer.analyses.hull.present import cheapest_verdict
from rocviewer.analyses.partial_area.options import PartialRange
from rocviewer.analyses.partial_area.present import partial_table, span_title
from rocviewer.gui.commands.figure_desk import FigureDesk
from rocviewer.gui.commands.roc import RocCommands
from rocviewer.gui.pages.page import Page, exportable
from rocviewer.gui.plot.curve_view import PrecisionView
from rocviewer.gui.plot.found_view import FoundView
from rocviewer.gui.plot.roc_view import RocView
from rocviewer.gui.session.session import Session
from rocviewer.gui.widgets.basics import button, column, frame, label, row
from rocviewer.model.study import Study
from rocviewer.support import formatting


class RocPage(Page):
    """The ROC plot, with bars for the hull and a partial area.

    Where some kind of result was never verified, it plots those found against the false alarms instead.
    """

    id = "roc"

    def __init__(self, session: Session, commands: RocCommands, figures: FigureDesk) -> None:
        super().__init__(session)
        self.view = RocView(session)
        self.view.setMinimumSize(380, 220)
        self.reset_zoom = button("Reset zoom", self.view.reset_zoom, "small")
        self._menu = QMenu(self)
        self._extras = button("Show ▼", role="quiet", tip="Add a band, the hull, a partial area or a claimed point")
        self._extras.clicked.connect(
            lambda: self._menu.popup(self._extras.mapToGlobal(self._extras.rect().bottomLeft()))
        )
        self.hull = label(role="small", wrap=True)
        self.partial = label(role="small", wrap=True)
        self.partial.setFixedHeight(32)  # so that the plot keeps its size while the edge is dragged
        self.cost = button("", commands.change_cost, "small", "Change how many false alarms one miss is worth")
        self.adopt = button("Use this threshold", commands.adopt_cheapest, "small")
        self._hull_bar = frame(row(self.hull, self.cost, self.adopt, margins=(12, 0, 10, 6)))
        self._partial_bar = frame(
            row(self.partial, button("Range…", commands.type_span, "small"), margins=(12, 0, 10, 4))
        )
        for bar, text in ((self._hull_bar, self.hull), (self._partial_bar, self.partial)):
            text.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Preferred)
            bar.hide()
        # The corner between the two axes is free in every layout of the plot and its legend.
        corner = self._extras, Qt.AlignmentFlag.AlignBottom | Qt.AlignmentFlag.AlignLeft
        self.yields_view = FoundView(session)
        self.yields_view.setMinimumSize(380, 220)
        self._curves = exportable(self.view, "roc", figures, corner, beside_save=self.reset_zoom)
        self._yields = exportable(self.yields_view, "roc", figures)
        self._yields.hide()
        layout = column(self._curves, self._yields, self._hull_bar, self._partial_bar, spacing=0)
        layout.setStretch(0, 1)
        layout.setStretch(1, 1)
        self.setLayout(layout)
        self.setFocusProxy(self.view)
        self.reset_zoom.hide()
        self.view.zoom_changed.connect(self.reset_zoom.setVisible)

    @property
    @override
    def title(self) -> str:  # type: ignore[override]
        is_unknown = self.session.is_open and self.session.study.dataset.has_unverified_strata
        return "Found and false alarms" if is_unknown else "ROC"

    def _choose_plot(self, is_unknown: bool) -> None:
        shows_yields = not self._yields.isHidden()
        if shows_yields == is_unknown:
            return
        had_keyboard = self.hasFocus()
        self._curves.setHidden(is_unknown)
        self._yields.setVisible(is_unknown)
        self.setFocusProxy(self.yields_view if is_unknown else self.view)
        if had_keyboard:
            self.setFocus()

    def offer(self, actions: Sequence[QAction]) -> None:
        """Puts these commands in the plot's "Show" menu."""
        self._menu.addActions(actions)

    @override
    def refresh(self) -> None:
        view = self.session.shown
        results = view.results
        hull = view.study.chosen(ShowHull)
        partial = view.study.chosen(PartialRange)
        self._choose_plot(results.has_unverified_strata)
        if results.has_unverified_strata:
            hull = partial = None
        self._hull_bar.setVisible(hull is not None)
        self._partial_bar.setVisible(partial is not None and not view.result.is_yes_no)
        if hull and (vertices := view.peek(hull_of(results))) is not None:
            cost = view.settings.cost
            self.hull.setText(
                f"Hull: the best of all tests. Red dashes: equal cost. {cheapest_verdict(results, vertices)}"
            )
            alarms = "false alarm" if cost == 1 else "false alarms"
            self.cost.setText(f"1 miss = {formatting.number(cost)} {alarms}…")
            owners = cheapest(results, vertices)[0][0].owners
            self.adopt.setEnabled(bool(owners) and not results.shown[owners[0][0]].is_yes_no)
            self.adopt.setHidden(view.is_validation)
        if partial:
            name, area, standardized = partial_table(view, partial.span, [view.result]).texts[0]
            self.partial.setText(
                f"{name}. {span_title(view, partial.span)}: {area} of {1 - partial.span.bound:.4g} possible.\n"
                f"Standardised, where 0.5 is chance: {standardized}. Drag the dotted edge to change the range."
            )


class PrecisionPage(Page):
    """The precision-recall plot, whose markers are dragged like those of the ROC plot."""

    id = "precision-recall"
    title = "Precision–recall"
    needs_true_condition = True

    def __init__(self, session: Session, figures: FigureDesk) -> None:
        super().__init__(session)
        self.view = PrecisionView(session)
        self.setLayout(column(exportable(self.view, "precision-recall", figures)))
        self.setFocusProxy(self.view)

    @override
    def is_offered(self, study: Study) -> bool:
        # Recall is sensitivity, which cannot be known where some kind of result was never verified.
        return super().is_offered(study) and not study.dataset.has_unverified_strata
