"""Paints a figure's shapes. The window and every export use this same code."""

from collections.abc import Iterable
from functools import lru_cache

import numpy as np
from PySide6.QtCore import QPointF, Qt
from PySide6.QtGui import QColor, QPainter, QPen, QPolygonF
from shiboken6 import VoidPtr

from rocviewer.document.figures.distinct import Dash
from rocviewer.document.figures.palette import ink_on
from rocviewer.document.figures.shapes import (
    Area,
    Boxes,
    Coordinates,
    Dots,
    Label,
    LegendEntry,
    Line,
    Shape,
    Whisker,
)
from rocviewer.render.crowding import NEAREST, nearest_on
from rocviewer.render.fonts import shortened
from rocviewer.render.frame import Frame
from rocviewer.render.placing import TAG_FACE, Placed, Tag, label_box, label_face, label_point, placed
from rocviewer.render.text import draw_line

_STRETCH = 64  # how many points of a long line are stroked at a time
WHISKER_CAP = 4.5  # half the length of a whisker's end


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
    """Paints the shapes in order."""
    for shape in placed(frame, shapes):
        paint_shape(painter, frame, shape)


def paint_shape(painter: QPainter, frame: Frame, shape: Placed) -> None:
    """Paints one shape whose place is settled."""
    if isinstance(shape, Label):
        _paint_label(painter, frame, shape)
    elif isinstance(shape, Tag):
        _paint_tag(painter, shape)
    elif isinstance(shape, Dots):
        for centre in filter(frame.shows, _points(frame, shape.x, shape.y)):
            paint_dot(painter, centre, shape, frame.base.palette.paper)
    else:
        painter.save()
        painter.setClipRect(frame.clip, Qt.ClipOperation.IntersectClip)
        _paint_geometry(painter, frame, shape)
        painter.restore()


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
            cap = QPointF(0, WHISKER_CAP) if line.y[0] == line.y[1] else QPointF(WHISKER_CAP, 0)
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
    face = label_face(label)
    at = label_point(frame, label)
    if label.backed:
        painter.fillRect(label_box(frame, label), tint(frame.base.palette.paper, 1))
    draw_line(painter, at.x(), at.y(), shortened(label.text, face, label.room), face, label.colour, label.align)


def _paint_tag(painter: QPainter, tag: Tag) -> None:
    if tag.anchor is not None:
        nearest = nearest_on(tag.box, tag.anchor)
        if (nearest - tag.anchor).manhattanLength() > 2 * NEAREST + 1:
            painter.setPen(pen(tag.colour))
            painter.drawLine(tag.anchor, nearest)
    painter.setPen(Qt.PenStyle.NoPen)
    painter.setBrush(tint(tag.colour, 1))
    painter.drawRoundedRect(tag.box, 5, 5)
    centre = tag.box.center()
    draw_line(painter, centre.x(), centre.y(), tag.text, TAG_FACE, ink_on(tag.colour), "centre")
