"""Settles where the texts of a figure go that give way to its data: callouts, and labels that slide along a line."""

import math
from collections.abc import Iterable
from dataclasses import dataclass, replace

from PySide6.QtCore import QPointF, QRectF, QSizeF

from rocviewer.document.figures.shapes import Area, Boxes, Callout, Dots, Label, Line, Shape
from rocviewer.render.crowding import NEAREST, places_along, places_round
from rocviewer.render.fonts import Face, shortened, text_width
from rocviewer.render.frame import TEXT_SIZE, Frame
from rocviewer.render.text import SHIFT

TAG_FACE = Face(TEXT_SIZE, bold=True)
_TAG_HEIGHT = 21
_TAG_PADDING = 8
_MARKER_ROOM = 12  # the side of the square round a marker that a callout keeps clear of


@dataclass(frozen=True)
class Tag:
    """A callout that has found its box, in pixels."""

    text: str
    colour: str
    box: QRectF
    anchor: QPointF | None  # the point that it names, unless it sits right above that


Placed = Line | Area | Boxes | Dots | Label | Tag


def placed(frame: Frame, shapes: Iterable[Shape]) -> list[Placed]:
    """The shapes with nothing left to decide. A callout keeps clear of the legend, and of earlier markers and tags."""
    settled: list[Placed] = []
    for shape in shapes:
        if isinstance(shape, Callout):
            if frame.shows(frame.point(shape.x, shape.y)):
                settled.append(_tag(frame, shape, settled))
        elif isinstance(shape, Label) and shape.backed and shape.slides and not shape.counts:
            settled.append(_slid(frame, shape))  # One that is being dragged stays where the eye has it.
        else:
            settled.append(shape)
    return settled


def label_face(label: Label) -> Face:
    """The face that a label is written in."""
    return Face(TEXT_SIZE, label.bold, label.counts)


def label_point(frame: Frame, label: Label) -> QPointF:
    """The pixel that a label is aligned to."""
    return frame.point(label.x, label.y) + QPointF(*label.offset)


def label_box(frame: Frame, label: Label) -> QRectF:
    """The box of a label's backing, which is a little wider than its text."""
    face = label_face(label)
    width = text_width(shortened(label.text, face, label.room), face)
    at = label_point(frame, label)
    return QRectF(at.x() - SHIFT[label.align] * width - 3, at.y() - 7, width + 6, 14)


def _slid(frame: Frame, label: Label) -> Label:
    box = label_box(frame, label)
    clearest = min(places_along(box, frame.plot), key=frame.crowding.under)
    across, down = label.offset
    return replace(label, offset=(across + clearest.left() - box.left(), down), slides=False)


def _tag(frame: Frame, callout: Callout, earlier: list[Placed]) -> Tag:
    lead = shortened(callout.lead, TAG_FACE, frame.plot.width() * 0.35)
    text = shortened(f"{lead}: {callout.text}" if lead else callout.text, TAG_FACE, frame.plot.width() * 0.9)
    size = QSizeF(text_width(text, TAG_FACE) + 2 * _TAG_PADDING, _TAG_HEIGHT)
    anchor = frame.point(callout.x, callout.y)
    if not callout.above:
        return Tag(text, callout.colour, _free_place(frame, anchor, size, _taken(frame, earlier)), anchor)
    left = max(anchor.x() - size.width() / 2, frame.canvas.left() + 2)
    left = min(left, frame.canvas.right() - size.width() - 2)
    return Tag(text, callout.colour, QRectF(QPointF(left, anchor.y() - _TAG_HEIGHT), size), None)


def _taken(frame: Frame, shapes: list[Placed]) -> list[QRectF]:
    """The boxes of the legend, and of the markers and tags among these shapes."""
    boxes = [frame.legend]
    half = _MARKER_ROOM / 2
    for shape in shapes:
        if isinstance(shape, Tag):
            boxes.append(shape.box)
        elif isinstance(shape, Dots) and shape.style not in ("plain", "open"):
            for centre in filter(frame.shows, map(frame.point, shape.x, shape.y)):
                boxes.append(QRectF(centre.x() - half, centre.y() - half, _MARKER_ROOM, _MARKER_ROOM))
    return boxes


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
