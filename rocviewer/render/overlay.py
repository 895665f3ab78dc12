"""The moving part of a figure on screen. It knows where each shape lies, so that a drag paints only what changed."""

from collections.abc import Iterable
from dataclasses import dataclass, replace

import numpy as np
from PySide6.QtCore import QRect, QRectF
from PySide6.QtGui import QPainter, QRegion

from rocviewer.document.figures.shapes import Area, Box, Boxes, Coordinates, Dots, Label, Line, Shape
from rocviewer.render.frame import Frame
from rocviewer.render.placing import Placed, Tag, label_box, placed
from rocviewer.render.shapes import WHISKER_CAP, paint_shape

_BLUR = 2  # pixels that smoothing, or a screen's fractional scale, may add on each side
_TALL_LETTERS = 4  # what another script's letters may need above and below a label's box


@dataclass(frozen=True, eq=False)
class _Spot:
    """A shape, and a rectangle that holds every pixel that it can touch."""

    shape: Placed
    reach: QRect


class Overlay:
    """These shapes over this frame. Those that are as in `earlier` are not measured again."""

    def __init__(self, frame: Frame, shapes: Iterable[Shape], earlier: "Overlay | None" = None) -> None:
        self._frame = frame
        settled = [_comparable(shape) for shape in placed(frame, shapes)]
        before = earlier._spots if earlier else []
        self._spots: list[_Spot] = []
        self.changed = QRegion()  # all that it paints differently from `earlier`
        for place, shape in enumerate(settled):
            old = before[place] if place < len(before) else None
            if old and _is_same(old.shape, shape):
                self._spots.append(old)
                continue
            spot = _Spot(shape, _reach(frame, shape))
            self._spots.append(spot)
            for part in _differences(frame, old, spot) if old else [spot.reach]:
                self.changed += part
        for gone in before[len(settled) :]:
            self.changed += gone.reach

    def paint(self, painter: QPainter, region: QRegion) -> None:
        """Paints the shapes that reach into this region."""
        for spot in self._spots:
            if region.intersects(spot.reach):
                paint_shape(painter, self._frame, self._part_in(spot, region))

    def _part_in(self, spot: _Spot, region: QRegion) -> Placed:
        """Of many bars or dots, only those above or below the part of them that is to be painted."""
        shape = spot.shape
        is_many_bars = isinstance(shape, Boxes) and len(shape.boxes) > 1
        is_many_dots = isinstance(shape, Dots) and len(shape.x) > 1
        if not (is_many_bars or is_many_dots):
            return shape
        margin = _BLUR + (shape.radius + 1 if isinstance(shape, Dots) else 0)
        wanted = QRectF(region.intersected(spot.reach).boundingRect()).adjusted(-margin, 0, margin, 0)
        low, high = sorted(self._frame.values(corner)[0] for corner in (wanted.topLeft(), wanted.topRight()))
        if isinstance(shape, Dots):
            x, y = np.asarray(shape.x), np.asarray(shape.y)
            is_wanted = (x >= low) & (x <= high)
            return replace(shape, x=x[is_wanted], y=y[is_wanted])
        assert isinstance(shape, Boxes)
        boxes = [box for box in shape.boxes if (box[0] >= low or box[2] >= low) and (box[0] <= high or box[2] <= high)]
        return Boxes(boxes, shape.colour, shape.opacity)


def _comparable(shape: Placed) -> Placed:
    """With an array of boxes as a list of tuples, which can be compared as a set."""
    if isinstance(shape, Boxes) and isinstance(shape.boxes, np.ndarray):
        return Boxes(list(map(tuple, shape.boxes.tolist())), shape.colour, shape.opacity)
    return shape


def _is_same(old: Placed, new: Placed) -> bool:
    if old is new:
        return True
    if type(old) is not type(new):
        return False
    return all(map(_is_same_field, vars(old).values(), vars(new).values()))


def _is_same_field(old: object, new: object) -> bool:
    if isinstance(old, np.ndarray) or isinstance(new, np.ndarray):
        return old is new or np.array_equal(np.asarray(old), np.asarray(new))
    return old == new


def _set_of(bars: Boxes) -> set[Box]:
    return {(left, bottom, right, top) for left, bottom, right, top in bars.boxes}


def _differences(frame: Frame, old: _Spot, new: _Spot) -> list[QRect]:
    """Rectangles that cover what two shapes paint differently. Of bars, those that both have are left out."""
    before = old.shape
    after = new.shape
    if not (isinstance(before, Boxes) and isinstance(after, Boxes)):
        return [old.reach, new.reach]
    if (before.colour, before.opacity) != (after.colour, after.opacity):
        return [old.reach, new.reach]
    differing = list(_set_of(before) ^ _set_of(after))
    if len(before.boxes) == len(after.boxes) == 1 and len(differing) == 2:
        (left, bottom, right, top), (other_left, other_bottom, other_right, other_top) = differing
        if (bottom, top) != (other_bottom, other_top):
            return [old.reach, new.reach]
        # One bar has moved sideways or changed its length, so only the strips that its edges crossed differ.
        edges = (left, other_left), (right, other_right)
        return [_round(frame, edge, (bottom, top), _BLUR) for edge in edges if edge[0] != edge[1]]
    return [_reach_of_boxes(frame, differing)]


def _reach(frame: Frame, shape: Placed) -> QRect:
    if isinstance(shape, Tag):
        box = shape.box
        if shape.anchor is not None:  # A line may lead there.
            box = box.united(QRectF(shape.anchor.x() - 1, shape.anchor.y() - 1, 2, 2))
        return box.toAlignedRect().adjusted(-_BLUR, -_BLUR, _BLUR, _BLUR)
    if isinstance(shape, Label):
        return label_box(frame, shape).toAlignedRect().adjusted(-_BLUR, -_TALL_LETTERS, _BLUR, _TALL_LETTERS)
    if isinstance(shape, Boxes):
        return _reach_of_boxes(frame, list(shape.boxes))
    if isinstance(shape, Dots):
        return _round(frame, shape.x, shape.y, shape.radius + 1 + _BLUR)
    if isinstance(shape, Area):
        return _round(frame, shape.x, shape.y, _BLUR)
    return _round(frame, shape.x, shape.y, _half_width(shape) + _BLUR)


def _half_width(line: Line) -> float:
    return line.width / 2 if type(line) is Line else line.width / 2 + WHISKER_CAP


def _reach_of_boxes(frame: Frame, boxes: list[Box]) -> QRect:
    if not boxes:
        return QRect()
    lefts, bottoms, rights, tops = zip(*boxes, strict=True)
    return _round(frame, lefts + rights, bottoms + tops, _BLUR)


def _round(frame: Frame, x: Coordinates, y: Coordinates, margin: float) -> QRect:
    """The rectangle round these points, with a margin in pixels."""
    if not len(x):
        return QRect()
    return frame.pixel_box(_ends(x), _ends(y), margin)


def _ends(values: Coordinates) -> tuple[float, float]:
    if isinstance(values, np.ndarray):
        return float(values.min()), float(values.max())
    return min(values), max(values)
