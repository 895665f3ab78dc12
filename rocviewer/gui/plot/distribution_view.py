"""The live figures whose threshold is a line across the scores."""

from collections.abc import Iterator

import numpy as np
from PySide6.QtCore import QPointF, Qt
from typing_extensions import override

from rocviewer.analyses.accuracy.sweep import sweep_base, sweep_overlay
from rocviewer.core.arrays import Ints
from rocviewer.core.rules import Cut
from rocviewer.document.figures.distribution import (
    Distribution,
    distribution_base,
    distribution_of,
    distribution_overlay,
)
from rocviewer.gui.plot.threshold_view import Grip, ThresholdView
from rocviewer.gui.session.session import Session
from rocviewer.model.study import Address

_LINE_REACH = 9
_TAG_REACH = 30
_DOT_REACH = 8


class DistributionView(ThresholdView):
    """The active test's scores in each class, with a line to drag for each threshold."""

    handle_cursor = drag_cursor = Qt.CursorShape.SizeHorCursor

    def __init__(self, session: Session, name: str = "Score distribution") -> None:
        super().__init__(session, name)

    def _shape(self) -> Distribution:
        return distribution_of(self.session.shown.results, self.session.shown.result)

    def is_log(self) -> bool:
        """Whether the scores are on a logarithmic axis now."""
        return self._shape().axis.kind == "log"

    def can_be_log(self) -> bool:
        """Whether a logarithmic axis is possible: the scores lie on a number line, and none is negative."""
        axis = self._shape().axis
        return axis.kind != "slots" and bool(axis.scores[axis.first] >= 0)

    @override
    def base_key(self) -> object:
        view = self.session.shown
        return self._shape(), view.result.name, view.words, view.palette

    @override
    def redraw(self, with_base: bool) -> None:
        if with_base:
            self.set_base(distribution_base(self.session.shown))
        self.set_overlay(distribution_overlay(self.session.shown))

    def _position_of(self, cut: Cut) -> QPointF:
        assert self.frame is not None
        return self.frame.point(self._shape().axis.line_position(cut), 0)

    def line_position(self, address: Address) -> QPointF:
        """The pixel at which this threshold's line crosses the baseline."""
        return self._position_of(self.session.shown.results.at(address).cut)

    def zone_position(self) -> QPointF | None:
        """Where the other edge of the active threshold's equivocal zone crosses the baseline, if it has one."""
        zone = self.session.shown.threshold.zone
        return self._position_of(zone.cut) if zone else None

    def lines(self) -> Iterator[Grip]:
        """The active test's lines that can be gripped. A threshold that differs by group has only its groups' lines."""
        for threshold in self.session.shown.result.thresholds:
            for group in threshold.groups:
                yield Grip(threshold.address, self._position_of(group.cut), group=group.name)
            if not threshold.groups:
                yield Grip(threshold.address, self._position_of(threshold.cut))
        if edge := self.zone_position():
            yield Grip(self.session.active, edge, is_zone=True)

    @override
    def grip_at(self, position: QPointF) -> Grip | None:
        assert self.frame is not None
        active = self.session.active
        plot = self.frame.plot
        if position.y() < plot.top():
            if self.session.shown.threshold.groups:
                return None
            line = self.line_position(active)
            return Grip(active, line) if abs(line.x() - position.x()) <= _TAG_REACH else None
        if not plot.adjusted(-_LINE_REACH, 0, _LINE_REACH, 0).contains(position):
            return None

        def distance(grip: Grip) -> float:
            assert grip.handle is not None
            lead = 0.5 if grip.address == active else 0  # The active line wins a tie.
            return abs(grip.handle.x() - position.x()) - lead

        nearest = min(self.lines(), key=distance)
        return nearest if distance(nearest) <= _LINE_REACH else Grip(active)

    @override
    def point_at(self, position: QPointF) -> int:
        assert self.frame is not None
        x = (position.x() - self.frame.plot.left()) / self.frame.plot.width()
        return self._shape().axis.point_near(self.session.shown.result.curve, x)

    def cases_at(self, position: QPointF) -> Ints:
        """The cases of the dot or the bar at this place."""
        frame = self.frame
        result = self.session.shown.result
        if frame is None or not frame.plot.adjusted(-_DOT_REACH, 0, _DOT_REACH, 0).contains(position):
            return np.empty(0, np.int64)
        baseline = frame.point(0, 0).y()
        is_positive = position.y() < baseline
        width = frame.plot.width()
        height = baseline - frame.point(0, 1).y()
        x = (position.x() - frame.plot.left()) / width
        y = (baseline - position.y()) / height
        low, high = self._shape().scores_at(x, y, (_DOT_REACH / width, _DOT_REACH / height))
        dataset = self.session.shown.dataset
        scores = result.scores.values
        side = dataset.truth.positive if is_positive else dataset.truth.negative
        return np.flatnonzero(side & (scores >= low) & (scores <= high))

    @override
    def rightwards(self) -> int:
        return -1 if self.session.shown.result.curve.direction == "higher" else 1


class SweepView(DistributionView):
    """The active test's rates at every threshold, on the same axis of scores as its distribution."""

    def __init__(self, session: Session) -> None:
        super().__init__(session, "Rates by threshold")

    @override
    def zone_position(self) -> None:
        """This figure does not draw the zone."""

    @override
    def base_key(self) -> object:
        return super().base_key(), self.session.study.settings, self.session.shown.threshold.zone

    @override
    def redraw(self, with_base: bool) -> None:
        if with_base:
            self.set_base(sweep_base(self.session.shown))
        self.set_overlay(sweep_overlay(self.session.shown))
