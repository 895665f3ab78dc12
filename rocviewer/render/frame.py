"""Where a figure's parts lie on the canvas."""

from dataclasses import dataclass

import numpy as np
from PySide6.QtCore import QPointF, QRectF

from rocviewer.core.arrays import Floats
from rocviewer.figures.shapes import Base, Coordinates
from rocviewer.render.fonts import font, text_width

TEXT_SIZE = 12
LEGEND_ROW = 19
LEGEND_SAMPLE = 30
_LEGEND_PADDING = 8


@dataclass(frozen=True, eq=False)
class Frame:
    base: Base
    canvas: QRectF
    plot: QRectF
    legend: QRectF

    def pixels(self, x: Coordinates, y: Coordinates) -> tuple[Floats, Floats]:
        across, up = self.base.x, self.base.y
        return (
            self.plot.left()
            + (np.asarray(x, np.float64) - across.low) / (across.high - across.low) * self.plot.width(),
            self.plot.bottom() - (np.asarray(y, np.float64) - up.low) / (up.high - up.low) * self.plot.height(),
        )

    def point(self, x: float, y: float) -> QPointF:
        across, up = self.base.x, self.base.y
        return QPointF(
            self.plot.left() + (x - across.low) / (across.high - across.low) * self.plot.width(),
            self.plot.bottom() - (y - up.low) / (up.high - up.low) * self.plot.height(),
        )

    def shows(self, point: QPointF) -> bool:
        return self.plot.adjusted(-1, -1, 1, 1).contains(point)


def lay_out(base: Base, canvas: QRectF) -> Frame:
    left, top, right, bottom = base.margins
    room = canvas.adjusted(left, top, -right, -bottom)
    room.setSize(room.size().expandedTo(QRectF(0, 0, 20, 20).size()))
    if not base.square:
        return Frame(base, canvas, room, QRectF())
    side = min(room.width(), room.height())
    wanted = _legend_width(base)
    spare = room.width() - side
    beside = (base.legend_hides_data and spare >= min(wanted, 130)) or (wanted > side * 0.58 and spare >= wanted * 0.8)
    width = min(wanted, spare + right - 14) if beside else min(wanted, max(side * 0.62, 158), side - 10)
    indent = max(0, spare - width - 10) / 2 if beside else spare / 2
    plot = QRectF(round(room.left() + indent), round(room.top() + (room.height() - side) / 2), int(side), int(side))
    rows = min(
        len(base.legend) + 1,
        max(3, int(side * (1 if beside else 0.72 if base.palette.for_print else 0.45) / LEGEND_ROW)),
    )
    height = rows * LEGEND_ROW + 4
    if not base.legend:
        return Frame(base, canvas, plot, QRectF())
    if beside:
        return Frame(base, canvas, plot, QRectF(plot.right() + 10, plot.top(), width, height))
    return Frame(base, canvas, plot, QRectF(plot.right() - width - 6, plot.bottom() - height - 6, width, height))


def _legend_width(base: Base) -> float:
    names = max((text_width(entry.name, font(TEXT_SIZE)) for entry in base.legend), default=0)
    return max(LEGEND_SAMPLE + names + 54, text_width(base.legend_title, font(TEXT_SIZE))) + 2 * _LEGEND_PADDING
