"""What every figure with a draggable threshold shares: the gesture, and stepping by keyboard."""

from dataclasses import dataclass
from functools import partial

from PySide6.QtCore import QPointF, Qt
from PySide6.QtGui import QKeyEvent, QMouseEvent, QShowEvent
from typing_extensions import override

from rocviewer.core.curve import cut_at, point_of
from rocviewer.core.rules import Cut
from rocviewer.gui.plot.figure_view import FigureView
from rocviewer.gui.session.session import Session
from rocviewer.model.edits.group_edits import set_group_cut
from rocviewer.model.edits.zone_edits import drag_zone
from rocviewer.model.study import Address

SLOP = 3  # pixels; a smaller movement is a click, not a drag
KEY_STEPS = {
    Qt.Key.Key_Right: 1,
    Qt.Key.Key_Left: -1,
    Qt.Key.Key_PageUp: 10,
    Qt.Key.Key_PageDown: -10,
    Qt.Key.Key_End: 10**12,
    Qt.Key.Key_Home: -(10**12),
}


@dataclass(frozen=True)
class Grip:
    """What lies under the mouse: a threshold's handle at `handle`, or else a place to bring that threshold to."""

    address: Address
    handle: QPointF | None = None
    is_zone: bool = False  # It is the other edge of that threshold's equivocal zone.
    group: str | None = None  # It is the line of this group.


@dataclass(eq=False)
class _Drag:
    pressed: QPointF
    offset: QPointF
    has_moved: bool
    grip: Grip


class ThresholdView(FigureView):
    """A figure that follows the session and moves its thresholds. A subclass draws, and says what lies where."""

    handle_cursor = Qt.CursorShape.OpenHandCursor
    drag_cursor = Qt.CursorShape.ClosedHandCursor

    def __init__(self, session: Session, name: str) -> None:
        super().__init__(name)
        self.session = session
        self._drag: _Drag | None = None
        self._held_key = object()
        self._drawn_from: tuple[object, ...] | None = None
        session.changed.connect(self.refresh)

    def base_key(self) -> object:
        """Everything that the base depends on; it is drawn again only when this changes."""
        raise NotImplementedError

    def redraw(self, with_base: bool) -> None:
        """Draws the overlay from the session, and the base too if asked."""
        raise NotImplementedError

    def grip_at(self, position: QPointF) -> Grip | None:
        """What a press at this place would take hold of, if anything."""
        raise NotImplementedError

    def point_at(self, position: QPointF) -> int:
        """The active curve's operating point for this place."""
        raise NotImplementedError

    def point_for_handle(self, position: QPointF) -> int:
        """The operating point that brings the active threshold's handle nearest to this place."""
        return self.point_at(position)

    def drag_ended(self) -> None:
        """Lets a figure put away what it shows only during a drag."""

    def rightwards(self) -> int:
        """Whether points count up (1) or down (-1) from left to right."""
        return 1

    def suits_the_study(self) -> bool:
        """Whether the cases can give this figure. If not, it draws nothing, even before its page puts it away."""
        return True

    def forget(self) -> None:
        """Empties the figure, letting go of the data that it was drawn from."""
        self._drag = self._drawn_from = None
        self.set_base(None)
        self.set_overlay(())

    def refresh(self) -> None:
        """Redraws what has changed in the session, or forgets everything while there is nothing to show."""
        if not (self.session.is_open and self.isVisible() and self.suits_the_study()):
            if self._drawn_from is not None:
                self.forget()
            return
        base = self.base_key()
        earlier = self._drawn_from
        self._drawn_from = base, self.session.shown.results.tests, self.session.study.options, self.session.active
        if self._drawn_from == earlier:
            return
        self.redraw(with_base=earlier is None or base != earlier[0])
        self.setAccessibleDescription(f"{self.session.shown.result.name} at {self.session.shown.threshold.text}")

    @override
    def showEvent(self, event: QShowEvent) -> None:
        super().showEvent(event)
        self.refresh()

    def _is_live(self) -> bool:
        return self.frame is not None and bool(self.session.shown.results.shown)

    @override
    def mousePressEvent(self, event: QMouseEvent) -> None:
        position = event.position()
        grip = self.grip_at(position) if self._is_live() and event.button() == Qt.MouseButton.LeftButton else None
        if grip is None:
            super().mousePressEvent(event)
            return
        self.session.activate(grip.address)
        if not self._can_move(grip):
            return
        jumps = grip.handle is None
        offset = QPointF() if grip.handle is None else grip.handle - position
        self._drag = _Drag(position, offset, has_moved=jumps, grip=grip)
        self.viewport().setCursor(self.drag_cursor)
        if jumps:
            self.session.move_to(self.point_at(position), self._drag)

    @override
    def mouseDoubleClickEvent(self, event: QMouseEvent) -> None:
        if self._is_live() and self.grip_at(event.position()):
            self.mousePressEvent(event)
        else:
            super().mouseDoubleClickEvent(event)

    @override
    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        position = event.position()
        drag = self._drag
        if drag and event.buttons() & Qt.MouseButton.LeftButton and self._is_live():
            drag.has_moved |= (position - drag.pressed).manhattanLength() >= SLOP
            if drag.has_moved:
                self._follow(drag, position + drag.offset)
            return
        self._drag = None
        self._hover(position)
        super().mouseMoveEvent(event)

    def _can_move(self, grip: Grip) -> bool:
        if self.session.is_frozen:
            return False
        return grip.is_zone or grip.group is not None or self.session.shown.results.at(grip.address).has_one_value

    def _follow(self, drag: _Drag, position: QPointF) -> None:
        threshold = self.session.shown.threshold
        grip = drag.grip
        at = threshold.address
        if at != grip.address:  # A shortcut has gone to another threshold.
            return
        if grip.is_zone:
            # It stops at the other edge.
            strictest = min(point_of(threshold.curve, part.cut) for part in threshold.groups or [threshold])
            edit = partial(drag_zone, at=at, cut=self._cut_at(max(self.point_at(position), strictest)))
            self.session.apply("move equivocal zone", edit, gesture=drag, about=at)
        elif grip.group is not None:
            group = next((group for group in threshold.groups if group.name == grip.group), threshold)
            point = min(self.point_at(position), group.last_point_on(threshold.curve))
            edit = partial(set_group_cut, at=at, group=grip.group, cut=self._cut_at(point), dragged=True)
            self.session.apply("move threshold", edit, gesture=drag, about=at)
        elif grip.handle is None:
            self.session.move_to(self.point_at(position), drag)
        else:
            self.session.move_to(self.point_for_handle(position), drag)

    def _cut_at(self, point: int) -> Cut:
        result = self.session.shown.result
        return result.scale.simplified(cut_at(result.curve, min(point, len(result.curve.scores))))

    @override
    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        if self._drag is None:
            super().mouseReleaseEvent(event)
        elif event.button() == Qt.MouseButton.LeftButton:
            self._drag = None
            self.drag_ended()
            self._hover(event.position())

    def _hover(self, position: QPointF) -> None:
        grip = self.grip_at(position) if self._is_live() else None
        if grip is None:
            self.viewport().unsetCursor()
        elif grip.handle is not None and self._can_move(grip):
            self.viewport().setCursor(self.handle_cursor)
        elif self._can_move(grip) or grip.address != self.session.active:
            self.viewport().setCursor(Qt.CursorShape.PointingHandCursor)
        else:
            self.viewport().unsetCursor()

    @override
    def keyPressEvent(self, event: QKeyEvent) -> None:
        step = KEY_STEPS.get(Qt.Key(event.key()))
        if event.key() == Qt.Key.Key_Escape and self._drag:
            drag = self._drag
            self._drag = None
            self.session.abandon(drag)
            self.drag_ended()
        elif step and self._is_live():
            if not event.isAutoRepeat():
                self._held_key = object()
            self.session.move_to(self.session.shown.threshold.point + step * self.rightwards(), self._held_key)
        else:
            event.ignore()
