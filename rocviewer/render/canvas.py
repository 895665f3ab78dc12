"""The still part of a figure in the window. Its margins are fixed, so that the plot stays put while it is used."""

import math
from collections.abc import Sequence
from functools import cached_property

from PySide6.QtCore import QMarginsF, QPointF, QRectF, QSizeF, Qt
from PySide6.QtGui import QPainter, QRegion

from rocviewer.document.figures.shapes import Base
from rocviewer.render.frame import Frame
from rocviewer.render.layout.axes import PAD, Axes, y_tick_texts, y_title
from rocviewer.render.layout.legend import Legend, line_legend, table_legend
from rocviewer.render.layout.lettering import LINE_HEIGHT, Typeface
from rocviewer.render.shapes import paint_shapes, pen, tint

_LEGEND_PADDING = QMarginsF(8, 4, 8, 1)
_LEGEND_SIDES = _LEGEND_PADDING.left() + _LEGEND_PADDING.right()
_Y_TITLE_ROOM = 20
_BESIDE = 14  # the gaps on the two sides of a legend beside the plot


def _square(room: QRectF, side: float) -> QRectF:
    """A square with this side in the middle of the room, on whole pixels."""
    side = max(side, 20)
    return QRectF(round(room.center().x() - side / 2), round(room.center().y() - side / 2), int(side), int(side))


class Canvas:
    """Lays out and paints a figure's base in this area. `frame` says where its parts came to lie."""

    def __init__(self, base: Base, area: QRectF) -> None:
        self._base = base
        self._typeface = Typeface.on_screen(base.palette)
        self._legend = Legend()
        left, top, right, bottom = base.margins
        room = area.adjusted(left, top, -right, -bottom)
        room.setSize(room.size().expandedTo(QSizeF(20, 20)))
        plot, legend_box = self._fit_square(room) if base.square else (room, QRectF())
        self.frame = Frame(base, area, plot, legend_box)

    def _fit_square(self, room: QRectF) -> tuple[QRectF, QRectF]:
        """The plot and the legend's box, which is in a corner of the plot if it hides nothing there."""
        base = self._base
        side = min(room.width(), room.height())
        plot = _square(room, side)
        if not base.legend:
            return plot, QRectF()
        wanted = self._set_table(math.inf, side).width()
        fits_beside = room.width() - side + base.margins[2] - _BESIDE >= wanted
        is_in_the_way = base.legend_hides_data or wanted > side * 0.55
        if not (fits_beside and is_in_the_way):
            size = self._set_table(side - 12, side)
            curves = (shape for shape in base.shapes if shape.colour != base.palette.muted)  # not the line of chance
            crowding = Frame(base, room, plot, QRectF()).crowding_by(curves)
            if box := crowding.free_corner(plot.adjusted(6, 6, -6, -6), size):
                return plot, box
        return self._fit_outside(room, wanted)

    def _fit_outside(self, room: QRectF, wanted: float) -> tuple[QRectF, QRectF]:
        """The plot and the legend's box, which is beside it or under it, whichever leaves the larger plot."""
        _, _, right, bottom = self._base.margins
        across = room.width() + right - _BESIDE
        width = min(wanted, max(across - room.height(), across * 0.45))
        side_if_beside = min(room.height(), across - width)
        size = self._set_table(room.width(), room.height() * 0.4)
        side = min(room.width(), room.height() - size.height())
        if side > side_if_beside:
            plot = _square(room.adjusted(0, 0, 0, -size.height()), side)
            return plot, QRectF(QPointF(plot.center().x() - size.width() / 2, plot.bottom() + bottom - 2), size)
        size = self._set_table(width, side_if_beside)
        plot = _square(QRectF(room.topLeft(), QSizeF(across - size.width(), room.height())), side_if_beside)
        return plot, QRectF(plot.topRight() + QPointF(_BESIDE - 4, 0), size)

    def _set_table(self, width: float, height: float) -> QSizeF:
        """Lays the legend out within this size, and gives the size of its box."""
        rows = max(3, int(height / (LINE_HEIGHT + self._typeface.look.row_gap)))
        self._legend = table_legend(self._base, self._typeface, width - _LEGEND_SIDES, most_rows=rows - 1)
        return self._legend.size.grownBy(_LEGEND_PADDING)

    @cached_property
    def threshold_cells(self) -> list[QRectF]:
        """Where the legend leaves room for each row's threshold."""
        corner = self.frame.legend.marginsRemoved(_LEGEND_PADDING).topLeft()
        return [cell.translated(corner) for cell in self._legend.threshold_cells]

    def paint_thresholds(self, painter: QPainter, texts: Sequence[str], changed: QRegion) -> None:
        """Writes the thresholds in the legend's cells that have changed. They follow a drag, unlike the base."""
        for cell, text in zip(self.threshold_cells, texts, strict=False):
            if changed.intersects(cell.toAlignedRect()):
                self._typeface.set(text, cell.width(), "right").at(cell.right(), cell.top(), 0).paint(painter)

    def paint(self, painter: QPainter) -> None:
        """Paints the axes, the base's shapes and the legend."""
        frame = self.frame
        painter.save()
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        if self._base.square:
            painter.setPen(pen(self._base.palette.border))
            painter.setBrush(Qt.BrushStyle.NoBrush)
            painter.drawRect(frame.plot)
        axes = self._axes()
        axes.paint_rules(painter)
        axes.paint_texts(painter)
        paint_shapes(painter, frame, self._base.shapes)
        if self._base.legend:
            self._paint_legend(painter)
        painter.restore()

    def _axes(self) -> Axes:
        axes = Axes(self.frame, self._typeface)
        gutter = self._base.margins[0] - (_Y_TITLE_ROOM if self._base.y.label else 4)
        ticks = y_tick_texts(self._base.y, self._typeface, gutter - PAD + 2)
        axes.set_y(ticks, y_title(self._base.y, self._typeface, self.frame.plot.height() + 24), gutter)
        axes.set_x()
        return axes

    def _paint_legend(self, painter: QPainter) -> None:
        frame = self.frame
        paper = self._base.palette.paper
        if self._base.square:
            painter.setPen(Qt.PenStyle.NoPen)
            painter.setBrush(tint(paper, 0.86))
            painter.drawRoundedRect(frame.legend, 5, 5)
            self._legend.paint(painter, frame.legend.marginsRemoved(_LEGEND_PADDING).topLeft(), paper)
        else:
            legend = line_legend(self._base, self._typeface, frame.canvas.right() - frame.plot.left())
            legend.paint(painter, QPointF(frame.plot.left(), frame.canvas.top() + 6.5), paper)
