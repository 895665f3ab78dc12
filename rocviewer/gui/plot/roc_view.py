"""The live ROC plot."""

import math

import numpy as np
from PySide6.QtCore import QLineF, QPointF, Signal

from rocviewer.core.arrays import Floats, Ints
from rocviewer.figures.roc import WHOLE, position, rates, roc_base, roc_overlay, visible_points
from rocviewer.figures.shapes import Box
from rocviewer.gui.plot.threshold_view import Grip, ThresholdView
from rocviewer.gui.session import Session
from rocviewer.gui.theme import colours
from rocviewer.model import resampled
from rocviewer.model.project import Address

_MARKER_REACH = 15
_CURVE_REACH = 8


class RocView(ThresholdView):
    zoom_changed = Signal(bool)

    def __init__(self, session: Session) -> None:
        super().__init__(session, "ROC curves")
        self._tracks: dict[int, tuple[Ints, Floats, Floats]] = {}  # per test: the points that a marker can stop at
        self.box.setLimits(xMin=0, xMax=1, yMin=0, yMax=1, minXRange=0.005, minYRange=0.005)
        self.box.setMouseEnabled(True, True)
        self.reset_zoom()
        self.box.sigRangeChanged.connect(self._zoomed)
        session.opened.connect(self.reset_zoom)

    def shown_range(self) -> Box:
        (left, right), (bottom, top) = self.box.viewRange()
        return WHOLE if min(right - left, top - bottom) > 0.9999 else (left, bottom, right, top)

    def reset_zoom(self) -> None:
        self.box.setRange(xRange=(0, 1), yRange=(0, 1), padding=0)

    def zoom(self, factor: float) -> None:
        self.box.scaleBy((factor, factor), QPointF(*position(self.session.threshold)))

    def _zoomed(self) -> None:
        self.zoom_changed.emit(self.shown_range() != WHOLE)
        self.refresh()

    def forget(self) -> None:
        super().forget()
        self._tracks = {}

    def base_key(self) -> object:
        curves = [(one.curve, one.name, one.index) for one in self.session.results.shown]
        slow = resampled.band(self.session.results, self.session.classifier)
        band = slow and (self.session.need(slow), True)
        return curves, band, self.session.active.classifier, colours(), self.shown_range()

    def redraw(self, with_base: bool) -> None:
        results, active, view = self.session.results, self.session.active, self.shown_range()
        if with_base:
            self.set_base(roc_base(results, colours(), active.classifier, view))
            stops = {one.index: (one.curve, visible_points(one.curve, view)) for one in results.shown}
            self._tracks = {index: (points, *rates(curve, points)) for index, (curve, points) in stops.items()}
        self.set_overlay(roc_overlay(results, colours(), active))

    def marker_position(self, address: Address) -> QPointF:
        assert self.frame is not None
        return self.frame.point(*position(self.session.results.at(address)))

    def grip_at(self, position: QPointF) -> Grip | None:
        assert self.frame is not None
        active = self.session.active
        markers = [
            (QLineF(at, position).length() - 0.5 * (one.address == active), one.address, at)
            for result in self.session.results.shown
            for one in result.thresholds
            if self.frame.shows(at := self.marker_position(one.address))
        ]
        if markers and (marker := min(markers))[0] <= _MARKER_REACH:
            return Grip(marker[1], marker[2])
        if not self.frame.plot.adjusted(-6, -6, 6, 6).contains(position):
            return None
        distances = {index: self._distance(index, position) - (index == active.classifier) for index in self._tracks}
        index = min(distances, key=distances.__getitem__)
        if distances[index] > _CURVE_REACH:
            return None
        return Grip(active if index == active.classifier else Address(index))

    def _offsets(self, index: int, position: QPointF) -> tuple[Floats, Floats]:
        assert self.frame is not None
        x, y = self.frame.pixels(*self._tracks[index][1:])
        return x - position.x(), y - position.y()

    def _distance(self, index: int, position: QPointF) -> float:
        """In pixels, to the nearest segment of a curve; or for a yes/no test, to its one point."""
        x, y = self._offsets(index, position)
        if self.session.results.classifiers[index].is_yes_no:
            return math.hypot(x[1], y[1]) - 4
        dx, dy = np.diff(x), np.diff(y)
        along = (-(x[:-1] * dx + y[:-1] * dy) / np.maximum(dx * dx + dy * dy, 1e-12)).clip(0, 1)
        return float(np.hypot(x[:-1] + along * dx, y[:-1] + along * dy).min())

    def point_at(self, position: QPointF) -> int:
        index = self.session.active.classifier
        return int(self._tracks[index][0][np.argmin(np.hypot(*self._offsets(index, position)))])
