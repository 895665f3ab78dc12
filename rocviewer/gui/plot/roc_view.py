"""The live ROC plot, which also zooms and has the edge of a partial area to drag."""

from dataclasses import replace

from PySide6.QtCore import QPointF, Qt, Signal
from PySide6.QtGui import QMouseEvent
from typing_extensions import override

from rocviewer.analyses.partial_area.options import PartialRange
from rocviewer.core.arrays import Floats
from rocviewer.core.summaries import Span
from rocviewer.core.sweep import Along
from rocviewer.document.figures.outlines import WHOLE, rates, visible_points
from rocviewer.document.figures.roc import position, roc_base
from rocviewer.document.figures.shapes import Box
from rocviewer.gui.plot.curve_view import CurveView, share_along
from rocviewer.gui.session.session import Session
from rocviewer.model.results.threshold import ThresholdResult

_EDGE_REACH = 7


class RocView(CurveView):
    """The ROC curves of the shown tests. `zoom_changed` says whether it is now zoomed in."""

    zoom_changed = Signal(bool)

    def __init__(self, session: Session) -> None:
        super().__init__(session, "ROC curves")
        self._edge_drag: object = None
        self.box.setLimits(xMin=0, xMax=1, yMin=0, yMax=1, minXRange=0.005, minYRange=0.005)
        self.box.setMouseEnabled(True, True)
        self.reset_zoom()
        self.box.sigRangeChanged.connect(self._zoomed)
        session.opened.connect(self.reset_zoom)

    def shown_range(self) -> Box:
        """The part of the unit square that is in view."""
        (left, right), (bottom, top) = self.box.viewRange()
        return WHOLE if min(right - left, top - bottom) > 0.9999 else (left, bottom, right, top)

    def reset_zoom(self) -> None:
        """Brings the whole unit square into view."""
        self.box.setRange(xRange=(0, 1), yRange=(0, 1), padding=0)

    def zoom(self, factor: float) -> None:
        """Scales the range in view about the active threshold's marker. A factor below 1 zooms in."""
        self.box.scaleBy((factor, factor), QPointF(*position(self.session.shown.threshold)))

    def _zoomed(self) -> None:
        self.zoom_changed.emit(self.shown_range() != WHOLE)
        self.refresh()

    @override
    def suits_the_study(self) -> bool:
        return not self.session.shown.results.has_unverified_strata

    @override
    def place_of(self, threshold: ThresholdResult) -> tuple[float, float]:
        return position(threshold)

    @override
    def places_along(self, counts: Along) -> tuple[Floats, Floats]:
        return share_along(counts.fp, counts.negatives), share_along(counts.tp, counts.positives)

    @override
    def base_key(self) -> object:
        return super().base_key(), self.session.analyses.roc_layers(), self.shown_range()

    @override
    def redraw(self, with_base: bool) -> None:
        view = self.session.shown
        zoom = self.shown_range()
        analyses = self.session.analyses
        if with_base:
            self.set_curves(roc_base(view, analyses.roc_layers(), zoom))
            self.tracks = {}
            for result in view.results.shown:
                points = visible_points(result.curve, zoom)
                self.tracks[result.id] = (points, *rates(result.curve, points))
        self.set_markers(analyses.roc_overlay())

    def _span(self) -> Span | None:
        partial = self.session.study.chosen(PartialRange) if self.tracks else None
        return partial.span if partial else None

    def _is_on_edge(self, at: QPointF) -> bool:
        span = self._span()
        if span is None or self.frame is None or not self.frame.plot.adjusted(-6, -6, 6, 6).contains(at):
            return False
        grip = self.grip_at(at)
        offset = self.frame.point(1 - span.bound, span.bound) - at
        is_on_marker = grip is not None and grip.handle is not None
        return not is_on_marker and abs(offset.x() if span.axis == "spec" else offset.y()) <= _EDGE_REACH

    @override
    def mousePressEvent(self, event: QMouseEvent) -> None:
        is_edge = event.button() == Qt.MouseButton.LeftButton and self._is_on_edge(event.position())
        self._edge_drag = object() if is_edge else None
        if not is_edge:
            super().mousePressEvent(event)

    @override
    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        span = self._span()
        if span and self._edge_drag and event.buttons() & Qt.MouseButton.LeftButton:
            at = self.box.mapSceneToView(event.position())
            rate = 1 - at.x() if span.axis == "spec" else at.y()
            bound = min(max(round(rate, 2), 0.0), 0.99)
            moved = PartialRange(replace(span, bound=bound))
            self.session.apply("move range", lambda old: old.choosing(moved), gesture=self._edge_drag)
            return
        super().mouseMoveEvent(event)
        if span and not event.buttons() and self._is_on_edge(event.position()):
            self.viewport().setCursor(
                Qt.CursorShape.SizeHorCursor if span.axis == "spec" else Qt.CursorShape.SizeVerCursor
            )
