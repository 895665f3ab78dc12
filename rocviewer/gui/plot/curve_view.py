"""A square plot of several curves, whose markers slide along them."""

import math
from dataclasses import replace

import numpy as np
from PySide6.QtCore import QEvent, QLineF, QPointF
from PySide6.QtGui import QHelpEvent
from PySide6.QtWidgets import QToolTip
from typing_extensions import override

from rocviewer.core.arrays import Amounts, Floats, Ints
from rocviewer.core.curve import point_of
from rocviewer.core.sweep import Along
from rocviewer.document.figures.outlines import precision_points, recall_and_precision
from rocviewer.document.figures.precision import precision_base, precision_position
from rocviewer.document.figures.roc import live_thresholds, marker_shapes
from rocviewer.document.figures.shapes import Base, Callout, Shape
from rocviewer.gui.plot.threshold_view import Grip, ThresholdView
from rocviewer.gui.session.session import Session
from rocviewer.gui.widgets.markup import tooltip
from rocviewer.gui.widgets.theme import colours
from rocviewer.model.results.threshold import ThresholdResult
from rocviewer.model.study import Address
from rocviewer.support import formatting

# In pixels.
_MARKER_REACH = 15
_CURVE_REACH = 8
_MARKER_RADIUS = 4


def share_along(parts: Amounts, wholes: Amounts) -> Floats:
    """Each part as a share of its whole, and zero where the whole is zero. A sum of weights can be below 1."""
    return parts / np.where(wholes > 0, wholes, 1)


class CurveView(ThresholdView):
    """A curve for each shown test, with a marker to drag for each threshold. A subclass says what the axes are."""

    def __init__(self, session: Session, name: str) -> None:
        self.tracks: dict[int, tuple[Ints, Floats, Floats]] = {}  # where markers can stop, by test id
        super().__init__(session, name)

    def place_of(self, threshold: ThresholdResult) -> tuple[float, float] | None:
        """Where this threshold's marker stands, or None if it has no marker."""
        raise NotImplementedError

    def places_along(self, counts: Along) -> tuple[Floats, Floats]:
        """Where a marker would stand with each of these matrices."""
        raise NotImplementedError

    @override
    def forget(self) -> None:
        super().forget()
        self.tracks = {}

    @override
    def base_key(self) -> object:
        curves = [(result.curve, result.name, result.index, result.id) for result in self.session.shown.results.shown]
        return curves, self.session.active.test, colours()

    def set_curves(self, base: Base) -> None:
        """Sets the base, with room in the legend of several tests for their thresholds."""
        if texts := live_thresholds(self.session.shown):
            rows = zip(base.legend, texts, strict=False)
            base = replace(base, legend=tuple(replace(entry, thresholds=(text,)) for entry, text in rows))
        self.set_base(base)

    def set_markers(self, overlay: tuple[Shape, ...]) -> None:
        """Sets the overlay. Where the legend names thresholds, the active one is labelled only while it is dragged."""
        texts = live_thresholds(self.session.shown)
        if texts and self._drag is None:
            overlay = tuple(shape for shape in overlay if not isinstance(shape, Callout))
            if self._outgrow_legend(texts):  # It waits for the end of a drag, so that the plot stays put.
                self.redraw(with_base=True)
                return
        self.set_thresholds(texts)
        self.set_overlay(overlay)

    def _outgrow_legend(self, texts: tuple[str, ...]) -> bool:
        assert self.frame is not None
        lengths = [len(text) for entry in self.frame.base.legend for text in entry.thresholds]
        return bool(lengths) and max(map(len, texts)) > max(lengths)

    @override
    def drag_ended(self) -> None:
        if self.frame:
            self.redraw(with_base=False)

    def marker_position(self, address: Address) -> QPointF:
        """The pixel at which this threshold's marker stands."""
        assert self.frame is not None
        place = self.place_of(self.session.shown.results.at(address))
        assert place is not None
        return self.frame.point(*place)

    @override
    def grip_at(self, position: QPointF) -> Grip | None:
        return self._marker_at(position) or self._curve_at(position)

    def _marker_at(self, position: QPointF) -> Grip | None:
        assert self.frame is not None
        markers = []
        for result in self.session.shown.results.shown:
            for threshold in result.thresholds:
                if not self.place_of(threshold):
                    continue
                at = self.marker_position(threshold.address)
                if self.frame.shows(at):
                    lead = 0.5 if threshold.address == self.session.active else 0  # The active marker wins a tie.
                    markers.append((QLineF(at, position).length() - lead, threshold.address, at))
        if not markers:
            return None
        distance, address, at = min(markers)
        return Grip(address, at) if distance <= _MARKER_REACH else None

    def _curve_at(self, position: QPointF) -> Grip | None:
        assert self.frame is not None
        if not (self.tracks and self.frame.plot.adjusted(-6, -6, 6, 6).contains(position)):
            return None
        distances = {test_id: self._distance(test_id, position) for test_id in self.tracks}
        if self.session.active.test in distances:
            distances[self.session.active.test] -= 1  # The active curve wins a tie.
        test_id = min(distances, key=distances.__getitem__)
        if distances[test_id] > _CURVE_REACH:
            return None
        return Grip(self.session.study.test(test_id).in_use)

    def _offsets(self, test_id: int, position: QPointF) -> tuple[Floats, Floats]:
        assert self.frame is not None
        x, y = self.frame.pixels(*self.tracks[test_id][1:])
        return x - position.x(), y - position.y()

    def _distance(self, test_id: int, position: QPointF) -> float:
        """The pixels to the nearest segment of a test's curve; or for a yes/no test, to its one marker."""
        x, y = self._offsets(test_id, position)
        if self.session.shown.results.test(test_id).has_one_point:
            return math.hypot(x[1], y[1]) - _MARKER_RADIUS
        dx, dy = np.diff(x), np.diff(y)
        # How far along each segment its nearest point lies, from 0 to 1.
        along = (-(x[:-1] * dx + y[:-1] * dy) / np.maximum(dx * dx + dy * dy, 1e-12)).clip(0, 1)
        return float(np.hypot(x[:-1] + along * dx, y[:-1] + along * dy).min())

    @override
    def point_at(self, position: QPointF) -> int:
        test_id = self.session.active.test
        if test_id not in self.tracks:
            return self.session.shown.threshold.point
        points = self.tracks[test_id][0]
        distances = np.hypot(*self._offsets(test_id, position))
        return int(points[np.argmin(distances)])

    @override
    def point_for_handle(self, position: QPointF) -> int:
        # Equivocal calls take a marker off its curve, and it then runs along the places that it would have.
        assert self.frame is not None
        threshold = self.session.shown.threshold
        if threshold.address.test not in self.tracks or not (threshold.zone or threshold.tally.equivocal):
            return self.point_at(position)
        points = np.union1d(self.tracks[threshold.address.test][0], [threshold.point])
        if threshold.zone:
            points = points[points <= max(point_of(threshold.curve, threshold.zone.cut), threshold.point)]
        x, y = self.frame.pixels(*self.places_along(threshold.counts_along(points)))
        distances = np.hypot(x - position.x(), y - position.y())
        # Many values may share one place. Of those, the one nearest the present value is taken.
        nearest = points[distances <= distances.min() + 1e-6]
        return int(nearest[np.argmin(abs(nearest - threshold.point))])

    def name_at(self, position: QPointF) -> str:
        """The tooltip for this place: the test there, the threshold if it is a marker, and the AUC."""
        grip = self.grip_at(position) if self.frame else None
        if grip is None:
            return ""
        result = self.session.shown.results.test(grip.address.test)
        marker = "" if grip.handle is None else f" at {self.session.shown.results.at(grip.address).text}"
        area = "" if result.is_yes_no or result.auc is None else f" (AUC {formatting.index(result.auc.value)})"
        return f"{result.name}{marker}{area}"

    @override
    def viewportEvent(self, event: QEvent) -> bool:
        if event.type() == QEvent.Type.ToolTip and isinstance(event, QHelpEvent):
            QToolTip.showText(event.globalPos(), tooltip(self.name_at(QPointF(event.pos()))), self)
            return True
        return bool(super().viewportEvent(event))


class PrecisionView(CurveView):
    """The live precision-recall plot."""

    def __init__(self, session: Session) -> None:
        super().__init__(session, "Precision-recall curves")

    @override
    def place_of(self, threshold: ThresholdResult) -> tuple[float, float] | None:
        return None if self.session.shown.results.has_unverified_strata else precision_position(threshold)

    @override
    def places_along(self, counts: Along) -> tuple[Floats, Floats]:
        called = counts.tp + counts.fp
        at_start = recall_and_precision(self.session.shown.result.curve, np.array([0]))[1]
        precision = np.where(called > 0, share_along(counts.tp, called), at_start)
        return share_along(counts.tp, counts.positives), precision

    @override
    def redraw(self, with_base: bool) -> None:
        view = self.session.shown
        if with_base:
            self.set_curves(precision_base(view))
            drawn = () if view.results.has_unverified_strata else view.results.shown
            self.tracks = {}
            for result in drawn:
                points = precision_points(result.curve)
                self.tracks[result.id] = (points, *recall_and_precision(result.curve, points))
        self.set_markers(marker_shapes(view, self.place_of))
