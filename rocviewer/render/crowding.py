"""Where a plot's data lie, so that labels and legends can keep clear of them."""

from collections.abc import Callable, Iterable, Iterator

import numpy as np
from PySide6.QtCore import QPointF, QRectF, QSizeF

from rocviewer.core.arrays import Floats
from rocviewer.document.figures.shapes import Coordinates, Dots, Line, Shape

Pixels = Callable[[Coordinates, Coordinates], tuple[Floats, Floats]]
# How far a label stands from its point.
NEAREST = 8
_FURTHEST = 56
_STEP = 4  # pixels between the samples of a line


class Crowding:
    """The pixels that a plot's lines and dots pass through, sampled so that a box can be tested against them."""

    def __init__(self, shapes: Iterable[Shape], plot: QRectF, pixels: Pixels) -> None:
        drawn = (shape for shape in shapes if isinstance(shape, Line | Dots))
        self._x, self._y = np.concatenate(
            [np.empty((2, 0)), *(_samples(shape, plot, pixels) for shape in drawn)], axis=1
        )

    def under(self, box: QRectF) -> int:
        """How much of the data this box would cover."""
        left = box.left() - 2
        top = box.top() - 2
        right = box.right() + 2
        bottom = box.bottom() + 2
        return int(np.count_nonzero((self._x > left) & (self._x < right) & (self._y > top) & (self._y < bottom)))

    def free_corner(self, room: QRectF, size: QSizeF) -> QRectF | None:
        """A box of this size that covers nothing. The lower right is tried first, which a ROC curve leaves empty."""
        for x in (room.right() - size.width(), room.left()):
            for y in (room.bottom() - size.height(), room.top()):
                box = QRectF(QPointF(x, y), size)
                if room.contains(box) and not self.under(box):
                    return box
        return None


def _samples(shape: Line | Dots, plot: QRectF, pixels: Pixels) -> Floats:
    room = plot.adjusted(-20, -20, 20, 20)
    x, y = pixels(shape.x, shape.y)
    x, y = x.clip(room.left(), room.right()), y.clip(room.top(), room.bottom())
    if isinstance(shape, Dots) and len(x) == 1:  # A marker is wider than the margin that a box keeps.
        reach = min(shape.radius, 6)
        return np.array([x + reach * np.array([0, -1, 1, 0, 0]), y + reach * np.array([0, 0, 0, -1, 1])])
    if isinstance(shape, Dots) or len(x) < 2:
        return np.array([x, y])
    along = np.append(0, np.nan_to_num(np.hypot(np.diff(x), np.diff(y))).cumsum())
    even = np.arange(0, along[-1], _STEP)
    return np.array([np.interp(even, along, x), np.interp(even, along, y)])


def places_round(point: QPointF, size: QSizeF, gaps: Iterable[float] = (NEAREST, 30, _FURTHEST)) -> Iterator[QRectF]:
    """Boxes in which a label could stand round this point, the nearest first.

    Above-left and below-right come first, since a ROC curve never enters those from its own point.
    """
    for gap in gaps:
        # -1 is to the left or above, and 1 to the right or below. At -0.6 the label hangs over its point.
        for across, down in ((-1, -1), (1, 1), (-0.6, -1), (1, 0), (-1, 0), (1, -1), (-1, 1)):
            if across == 1:
                x = point.x() + gap
            elif across == -1:
                x = point.x() - size.width() - gap
            else:
                x = point.x() + across * size.width()
            y = point.y() + down * gap + (down - 1) * size.height() / 2
            yield QRectF(QPointF(x, y), size)


def places_along(box: QRectF, plot: QRectF) -> list[QRectF]:
    """This box, and others at its level across the plot. The nearest come first."""
    lefts = np.linspace(plot.left() + 6, plot.right() - 6 - box.width(), 9) if box.width() < plot.width() - 12 else ()
    shifts = sorted((left - box.left() for left in lefts), key=abs)
    return [box, *(box.translated(shift, 0) for shift in shifts)]


def nearest_on(box: QRectF, point: QPointF) -> QPointF:
    """The point of the box that is nearest to this one."""
    return QPointF(min(max(point.x(), box.left()), box.right()), min(max(point.y(), box.top()), box.bottom()))
