"""A page's figure whose lines or markers can be dragged, and whose cases can be picked."""

import math
from dataclasses import dataclass, replace

from PySide6.QtCore import QPointF, QRect, QRectF, Qt
from PySide6.QtGui import QKeyEvent, QMouseEvent
from PySide6.QtWidgets import QRubberBand
from typing_extensions import override

from rocviewer.document.blocks import Picture
from rocviewer.document.figures.shapes import Dots, Figure
from rocviewer.document.handles import Edit, Handle
from rocviewer.gui.plot.figure_view import FigureView
from rocviewer.gui.plot.picked_cases import LeaveOut, PickedCases
from rocviewer.gui.plot.threshold_view import KEY_STEPS, SLOP
from rocviewer.gui.session.session import Session
from rocviewer.gui.widgets import keyboard

# In pixels.
_REACH = 7
_DOT_REACH = 4
_MARKER_RADIUS = 5
_KEYS = "The arrow keys move it, and Space goes to the next."


@dataclass(eq=False)
class _Drag:
    pressed: QPointF
    held: list[Handle]  # two lines where they cross, and none while cases are picked
    has_moved: bool = False


class HandleView(FigureView):
    """Shows a `Picture`, and turns drags and keys on its handles into edits of the study."""

    def __init__(self, session: Session, name: str, leave_out: LeaveOut | None = None) -> None:
        super().__init__(name)
        self._session = session
        self._leave_out = leave_out
        self.picture: Picture | None = None
        self._drag: _Drag | None = None
        self._current = 0
        self._held_key = object()
        self._band = QRubberBand(QRubberBand.Shape.Rectangle, self.viewport())

    def show_picture(self, picture: Picture) -> None:
        """Shows the picture, with a ring on the handle that the keys move. A frozen study gets no handles."""
        if self._session.is_frozen:
            picture = replace(picture, handles=())
        self.picture = picture
        figure = picture.figure
        if handle := self._keyed():
            self.setAccessibleDescription(f"{handle.name}. {_KEYS}")
            if self.hasFocus() and keyboard.is_in_use():
                x, y = (0.5 if place is None else place for place in (handle.x, handle.y))
                ring = Dots([x], [y], figure.base.palette.accent, 11, "open")
                figure = Figure(figure.base, (*figure.overlay, ring))
        self.show_figure(figure)

    @property
    def is_held(self) -> bool:
        """Whether a mouse button is down on the figure, to drag a handle or to pick cases."""
        return self._drag is not None

    def _keyed(self) -> Handle | None:
        """The handle that the arrow keys move."""
        handles = self.picture.handles if self.picture else ()
        return handles[self._current % len(handles)] if handles else None

    def _turn_to(self, is_upwards: bool) -> Handle | None:
        """The current handle if it can move that way, or else the next that can."""
        handles = self.picture.handles if self.picture else ()
        for place in range(self._current, self._current + len(handles)):
            handle = handles[place % len(handles)]
            if (handle.y if is_upwards else handle.x) is not None:
                self._current = place
                return handle
        return None

    def _at(self, position: QPointF) -> list[Handle]:
        """The nearest marker, or the nearest line in each direction."""
        frame = self.frame
        if not (self.picture and frame and frame.plot.adjusted(-_REACH, -20, _REACH, _REACH).contains(position)):
            return []

        def distance(handle: Handle) -> float:
            away = frame.point(handle.x or 0, handle.y or 0) - position
            across = 0 if handle.x is None else away.x()
            down = 0 if handle.y is None else away.y()
            is_marker = handle.x is not None and handle.y is not None
            return math.hypot(across, down) - (_MARKER_RADIUS if is_marker else 0)

        near = [handle for handle in self.picture.handles if distance(handle) <= _REACH]
        near.sort(key=distance, reverse=True)  # The nearest of each kind comes last, and so is the one kept.
        by_kind = {(handle.x is None, handle.y is None): handle for handle in near}
        return list(by_kind.values())

    def _apply(self, handle: Handle, edit: Edit, gesture: object) -> None:
        self._session.activate(handle.active)
        self._session.apply(handle.label, edit, gesture=gesture, about=handle.active, is_slow=handle.is_slow)

    @override
    def mousePressEvent(self, event: QMouseEvent) -> None:
        if event.button() != Qt.MouseButton.LeftButton or not self.picture:
            super().mousePressEvent(event)
            return
        held = self._at(event.position())
        self._drag = _Drag(event.position(), held)
        if held:
            self._current = self.picture.handles.index(held[0])

    @override
    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        position = event.position()
        drag = self._drag
        if not (drag and self.frame and event.buttons() & Qt.MouseButton.LeftButton):
            self._drag = None
            self._hover(self._at(position))
            return
        drag.has_moved |= (position - drag.pressed).manhattanLength() >= SLOP
        if not drag.has_moved:
            return
        for handle in drag.held:
            self._apply(handle, handle.to(*self.frame.values(position)), drag)
        if not drag.held and self.picture and self.picture.pick:
            self._band.setGeometry(QRect(drag.pressed.toPoint(), position.toPoint()).normalized())
            self._band.show()

    def _hover(self, handles: list[Handle]) -> None:
        moves = any(handle.x is not None for handle in handles), any(handle.y is not None for handle in handles)
        cursors = {
            (True, True): Qt.CursorShape.OpenHandCursor,
            (True, False): Qt.CursorShape.SplitHCursor,
            (False, True): Qt.CursorShape.SplitVCursor,
        }
        self.viewport().setCursor(cursors.get(moves, Qt.CursorShape.ArrowCursor))

    @override
    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        drag = self._drag
        self._drag = None
        self._band.hide()
        if not (drag and self.frame and self.picture and self.picture.pick) or (drag.held and drag.has_moved):
            return
        reach = 0 if drag.has_moved else _DOT_REACH
        area = QRectF(drag.pressed, event.position()).normalized().adjusted(-reach, -reach, reach, reach)
        cases = self.picture.pick((*self.frame.values(area.bottomLeft()), *self.frame.values(area.topRight())))
        if len(cases):
            if handle := self._keyed():
                self._session.activate(handle.active)
            # A second file's cases are changed in that file.
            leave_out = None if self._session.on_show.is_second_file else self._leave_out
            PickedCases(self, self._session.shown, cases, leave_out).show_at(event.globalPosition().toPoint())

    @override
    def keyPressEvent(self, event: QKeyEvent) -> None:
        key = Qt.Key(event.key())
        handle = self._keyed()
        step = {**KEY_STEPS, Qt.Key.Key_Up: 1, Qt.Key.Key_Down: -1}.get(key)
        if key == Qt.Key.Key_Escape and self._drag:
            drag = self._drag
            self._drag = None
            self._band.hide()
            self._session.abandon(drag)
        elif handle and self.picture and (step or key == Qt.Key.Key_Space):
            keyboard.set_in_use(True)
            if not event.isAutoRepeat():
                self._held_key = object()
            if step:
                handle = self._turn_to(key in (Qt.Key.Key_Up, Qt.Key.Key_Down)) or handle
                self._apply(handle, handle.by(step), self._held_key)
            else:
                self._current += 1
                self.show_picture(self.picture)
        else:
            event.ignore()
