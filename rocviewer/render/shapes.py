"""Paints a figure's shapes. The window and every export use this same code."""

import math
from collections.abc import Iterable, Sequence
from functools import lru_cache

import numpy as np
from PySide6.QtCore import QPointF, QRectF, QSizeF, Qt
from PySide6.QtGui import QColor, QPainter, QPen, QPolygonF
from shiboken6 import VoidPtr

from rocviewer.document.figures.distinct import Dash
from rocviewer.document.figures.palette import ink_on
from rocviewer.document.figures.shapes import (
    Area,
    Boxes,
    Callout,
    Coordinates,
    Dots,
    Label,
    LegendEntry,
    Line,
    Shape,
    Whisker,
)
from rocviewer.render.crowding import FURTHEST, NEAREST, nearest_on, places_along, places_round
from rocviewer.render.fonts import Face, shortened, text_width
from rocviewer.render.frame import TEXT_SIZE, Frame
from rocviewer.render.text import SHIFT, draw_line

_CALLOUT_HEIGHT = 21
_CALLOUT_FACE = Face(TEXT_SIZE, bold=True)
_STRETCH = 64  # how many points of a long line are stroked at a time
_CAP = 4.5  # half the length of a whisker's end
_LARGEST_DOT = 8  # a radius: the overlay of a plot that is not square reaches no further below its axis


@lru_cache(maxsize=256)
def pen(colour: str, width: float = 1.0, dash: Dash = ()) -> QPen:
    """A pen with flat ends and round joins. It is shared, so do not change it."""
    made = QPen(QColor(colour), width, Qt.PenStyle.SolidLine, Qt.PenCapStyle.FlatCap, Qt.PenJoinStyle.RoundJoin)
    if dash:
        made.setDashPattern(list(dash))
    return made


@lru_cache(maxsize=256)
def tint(colour: str, opacity: float) -> QColor:
    """The colour at an opacity from 0 to 1. It is shared, so do not change it."""
    made = QColor(colour)
    made.setAlphaF(opacity)
    return made


def paint_shapes(painter: QPainter, frame: Frame, shapes: Iterable[Shape]) -> None:
    """Paints the shapes in order. A callout keeps clear of the legend, and of earlier markers and callouts."""
    taken = [frame.legend]
    for shape in shapes:
        if isinstance(shape, Line | Area | Boxes):
            painter.save()
            painter.setClipRect(frame.clip, Qt.ClipOperation.IntersectClip)
            _paint_geometry(painter, frame, shape)
            painter.restore()
        elif isinstance(shape, Dots):
            for centre in filter(frame.shows, _points(frame, shape.x, shape.y)):
                paint_dot(painter, centre, shape, frame.base.palette.paper)
                if shape.style not in ("plain", "open"):
                    taken.append(QRectF(centre.x() - 6, centre.y() - 6, 12, 12))
        elif isinstance(shape, Label):
            _paint_label(painter, frame, shape)
        else:
            taken.append(_paint_callout(painter, frame, shape, taken))


def changed_area(frame: Frame, old: Sequence[Shape], new: Sequence[Shape]) -> QRectF:
    """All of the canvas that the two overlays could paint differently. It is small where only a marker has moved."""
    area = QRectF()
    above_axis = QRectF(frame.canvas)
    above_axis.setBottom(frame.plot.bottom() + _LARGEST_DOT)
    if len(old) != len(new):
        return frame.canvas
    for before, after in zip(old, new, strict=True):
        if not (_is_small(before) and _is_small(after)):
            return frame.canvas if frame.base.square else above_axis
        if isinstance(before, Callout) or vars(before) != vars(after):  # a callout also gives way to the others
            area |= _reach(frame, before) | _reach(frame, after)
    return area


def _is_small(shape: Shape) -> bool:
    if isinstance(shape, Boxes):
        return isinstance(shape.boxes, list) and len(shape.boxes) == 1
    return (isinstance(shape, Dots) and len(shape.x) == 1) or (isinstance(shape, Callout) and not shape.above)


def _reach(frame: Frame, shape: Shape) -> QRectF:
    if isinstance(shape, Boxes):
        return frame.rects(shape.boxes)[0].adjusted(-2, -2, 2, 2)
    if isinstance(shape, Callout):
        at = frame.point(shape.x, shape.y)
        across = _callout_text(frame, shape)[1] + FURTHEST + 4
        down = _CALLOUT_HEIGHT + FURTHEST + 4.0
    else:
        assert isinstance(shape, Dots)
        at = frame.point(shape.x[0], shape.y[0])
        across = shape.radius + 3
        down = shape.radius + 3
    return QRectF(at.x() - across, at.y() - down, 2 * across, 2 * down)


def _points(frame: Frame, x: Coordinates, y: Coordinates) -> list[QPointF]:
    return list(map(frame.point, x, y))


def _polygon(frame: Frame, x: Coordinates, y: Coordinates) -> QPolygonF:
    """The points in pixels. It is filled through its memory, since making them one by one would be too slow."""
    polygon = QPolygonF()
    if len(x):
        polygon.resize(len(x))
        memory = np.frombuffer(VoidPtr(polygon.data(), 16 * len(x), True), np.float64)  # type: ignore[call-arg, arg-type, call-overload]
        memory[0::2], memory[1::2] = frame.pixels(x, y)
    return polygon


def _paint_line(painter: QPainter, frame: Frame, line: Line) -> None:
    painter.setPen(pen(line.colour, line.width, line.dash))
    if len(line.x) == 2:
        ends = _points(frame, line.x, line.y)
        painter.drawLine(*ends)
        if isinstance(line, Whisker):
            cap = QPointF(0, _CAP) if line.y[0] == line.y[1] else QPointF(_CAP, 0)
            for end in ends:
                painter.drawLine(end - cap, end + cap)
    elif line.dash or len(line.x) <= _STRETCH or frame.base.palette.for_print:
        painter.drawPolyline(_polygon(frame, line.x, line.y))
    else:  # on screen, the time to stroke a line grows faster than its length
        for start in range(0, len(line.x) - 1, _STRETCH):
            stretch = slice(start, start + _STRETCH + 2)
            painter.drawPolyline(_polygon(frame, line.x[stretch], line.y[stretch]))


def _paint_geometry(painter: QPainter, frame: Frame, shape: Line | Area | Boxes) -> None:
    if isinstance(shape, Line):
        _paint_line(painter, frame, shape)
        return
    painter.setPen(Qt.PenStyle.NoPen)
    painter.setBrush(tint(shape.colour, shape.opacity))
    if isinstance(shape, Area):
        painter.drawPolygon(_polygon(frame, shape.x, shape.y))
    elif len(shape.boxes):
        painter.drawRects(frame.rects(shape.boxes))


def paint_dot(painter: QPainter, centre: QPointF, dots: Dots, paper: str) -> None:
    """Paints one dot in the style of `dots`. `paper` is the colour of its rim, or of its inside if it is hollow."""
    radius = dots.radius
    painter.setBrush(QColor(paper if dots.style == "hollow" else dots.colour))
    if dots.style == "plain":
        painter.setPen(pen(paper, 0.5))
    elif dots.style == "open":
        painter.setBrush(Qt.BrushStyle.NoBrush)
        painter.setPen(pen(dots.colour, 1.1))
        radius -= 0.5
    else:
        painter.setPen(pen(dots.colour if dots.style == "hollow" else paper, 1.2 if dots.style == "diamond" else 1.8))
    if dots.style == "diamond":
        corners = ((0, -radius), (radius, 0), (0, radius), (-radius, 0))
        painter.drawPolygon(QPolygonF([centre + QPointF(*corner) for corner in corners]))
    else:
        painter.drawEllipse(centre, radius, radius)


def paint_sample(painter: QPainter, entry: LegendEntry, start: QPointF, length: float, paper: str) -> None:
    """Paints the piece of line, or the diamond, that stands before a name in a legend."""
    if entry.is_point:
        paint_dot(painter, start + QPointF(length / 2, 0), Dots((), (), entry.colour, 6, "diamond"), paper)
    else:
        # Long dashes are drawn finer, or their sample would look solid.
        width = min(2, length / (1.3 * sum(entry.dash))) if entry.dash else 2
        painter.setPen(pen(entry.colour, width, entry.dash))
        painter.drawLine(start, start + QPointF(length, 0))


def _paint_label(painter: QPainter, frame: Frame, label: Label) -> None:
    face = Face(TEXT_SIZE, label.bold, label.counts)
    at = frame.point(label.x, label.y) + QPointF(*label.offset)
    text = shortened(label.text, face, label.room)
    if label.backed:
        width = text_width(text, face)
        box = QRectF(at.x() - SHIFT[label.align] * width - 3, at.y() - 7, width + 6, 14)
        if label.slides and not label.counts:  # One that is being dragged stays where the eye has it.
            clearest = min(places_along(box, frame.plot), key=frame.crowding.under)
            at += clearest.topLeft() - box.topLeft()
            box = clearest
        painter.fillRect(box, QColor(frame.base.palette.paper))
    draw_line(painter, at.x(), at.y(), text, face, label.colour, label.align)


def _callout_text(frame: Frame, callout: Callout) -> tuple[str, float]:
    """What the callout says, shortened to suit the plot, with the width of its tag."""
    lead = shortened(callout.lead, _CALLOUT_FACE, frame.plot.width() * 0.35)
    text = shortened(f"{lead}: {callout.text}" if lead else callout.text, _CALLOUT_FACE, frame.plot.width() * 0.9)
    return text, text_width(text, _CALLOUT_FACE) + 16


def _paint_callout(painter: QPainter, frame: Frame, callout: Callout, taken: list[QRectF]) -> QRectF:
    anchor = frame.point(callout.x, callout.y)
    if not frame.shows(anchor):
        return QRectF()
    text, width = _callout_text(frame, callout)
    if callout.above:
        left = min(max(anchor.x() - width / 2, frame.canvas.left() + 2), frame.canvas.right() - width - 2)
        box = QRectF(left, anchor.y() - _CALLOUT_HEIGHT, width, _CALLOUT_HEIGHT)
    else:
        box = _free_place(frame, anchor, QSizeF(width, _CALLOUT_HEIGHT), taken)
        step = nearest_on(box, anchor) - anchor
        if step.manhattanLength() > 2 * NEAREST + 1:
            painter.setPen(pen(callout.colour))
            painter.drawLine(anchor, anchor + step)
    painter.setPen(Qt.PenStyle.NoPen)
    painter.setBrush(QColor(callout.colour))
    painter.drawRoundedRect(box, 5, 5)
    draw_line(painter, box.center().x(), box.center().y(), text, _CALLOUT_FACE, ink_on(callout.colour), "centre")
    return box


def _free_place(frame: Frame, anchor: QPointF, size: QSizeF, taken: list[QRectF]) -> QRectF:
    """The nearest box round the anchor that covers nothing, or else the one that covers least."""
    best = QRectF(anchor + QPointF(NEAREST, NEAREST), size)  # if none lies within the plot
    least_covered = math.inf
    for box in places_round(anchor, size):
        if not frame.plot.contains(box):
            continue
        covered = 100 * sum(map(box.intersects, taken)) + frame.crowding.under(box)
        if not covered:
            return box
        if covered < least_covered:
            best = box
            least_covered = covered
    return best
