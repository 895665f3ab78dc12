"""Where a figure's parts lie on the canvas."""

import math
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property, lru_cache, partial
from itertools import starmap

import numpy as np
from PySide6.QtCore import QPointF, QRect, QRectF

from rocviewer.core.arrays import Floats
from rocviewer.document.figures.shapes import Base, Box, Coordinates, Shape
from rocviewer.render.crowding import Crowding

TEXT_SIZE = 12  # At the smallest scale that is used, this prints at 7.5 points.
_FAR = 30_000  # pixels: beyond any screen


@dataclass(frozen=True, eq=False)
class Frame:
    """The boxes of a figure's canvas, plot and legend, with the mapping between its values and pixels."""

    base: Base
    canvas: QRectF
    plot: QRectF
    legend: QRectF

    @cached_property
    def _affine(self) -> tuple[float, float, float, float]:
        """Pixels per unit and the pixel of zero, across and then down."""
        x, y = self.base.x, self.base.y
        across = self.plot.width() / (x.high - x.low)
        down = -self.plot.height() / (y.high - y.low)
        return across, self.plot.left() - x.low * across, down, self.plot.bottom() - y.low * down

    @cached_property
    def clip(self) -> QRectF:
        """The box that shapes are cut to: a little more than the plot, so that a line on its edge keeps its width."""
        return self.plot.adjusted(-1.5, -1.5, 1.5, 1.5)

    @cached_property
    def crowding(self) -> Crowding:
        """Where the base's shapes lie, for labels to keep clear of."""
        return self.crowding_by(self.base.shapes)

    def crowding_by(self, shapes: Iterable[Shape]) -> Crowding:
        """Where these shapes lie. A label may cover the grid."""
        data = (shape for shape in shapes if shape.colour != self.base.palette.grid)
        return Crowding(data, self.plot, self.pixels)

    def pixels(self, x: Coordinates, y: Coordinates) -> tuple[Floats, Floats]:
        """The pixels of many points, given on the axes' scales."""
        across, left, down, bottom = self._affine
        return np.asarray(x, np.float64) * across + left, np.asarray(y, np.float64) * down + bottom

    def point(self, x: float, y: float) -> QPointF:
        """The pixel of one point, given on the axes' scales."""
        across, left, down, bottom = self._affine
        return QPointF(x * across + left, y * down + bottom)

    def values(self, point: QPointF) -> tuple[float, float]:
        """The x and y on the axes' scales that this pixel stands for."""
        across, left, down, bottom = self._affine
        return (point.x() - left) / across, (point.y() - bottom) / down

    def rects(self, boxes: Floats | Sequence[Box]) -> list[QRectF]:
        """The rectangles in pixels of boxes given on the axes' scales."""
        listed = boxes.tolist() if isinstance(boxes, np.ndarray) else boxes
        return list(starmap(partial(_rect, self._affine), listed))

    def pixel_box(self, x_ends: tuple[float, float], y_ends: tuple[float, float], margin: float) -> QRect:
        """The whole pixels that cover these ranges of the axes and a margin round them, however far they reach."""
        across, left, down, bottom = self._affine
        first_column, columns = _covering(x_ends[0] * across + left, x_ends[1] * across + left, margin)
        first_row, rows = _covering(y_ends[0] * down + bottom, y_ends[1] * down + bottom, margin)
        return QRect(first_column, first_row, columns, rows)

    def shows(self, point: QPointF) -> bool:
        """Whether this pixel lies in the plot or on its edge."""
        return self.clip.contains(point)


def _covering(start: float, end: float, margin: float) -> tuple[int, int]:
    """The first of the pixels that cover a stretch and its margins, and their number. NaN could be anywhere."""
    if start > end:
        start, end = end, start
    if not -_FAR < start <= end < _FAR:
        return -_FAR, 2 * _FAR
    first = math.floor(start - margin)
    return first, math.ceil(end + margin) - first


@lru_cache(maxsize=1024)
def _rect(affine: tuple[float, float, float, float], x0: float, y0: float, x1: float, y1: float) -> QRectF:
    """One box in pixels. Remembered, since most stay the same from one step of a drag to the next."""
    across, left, down, bottom = affine
    return QRectF(x0 * across + left, y0 * down + bottom, (x1 - x0) * across, (y1 - y0) * down).normalized()
