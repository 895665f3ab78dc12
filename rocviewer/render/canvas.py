"""The still part of a figure in the window. Its margins are fixed, so that the plot stays put while it is used."""

import math

from PySide6.QtCore import QMarginsF, QPointF, QRectF, QSizeF, Qt
from PySide6.QtGui import QPainter

from rocviewer.document.figures.shapes import Base
from rocviewer.render.frame import Frame
from rocviewer.render.layout.axes import PAD, Axes, y_tick_texts, y_title
from rocviewer.render.layout.legend import Legend, line_legend, table_legend
from rocviewer.render.layout.lettering import LINE_HEIGHT, Typeface
from rocviewer.render.shapes import paint_shapes, pen, tint

_LEGEND_PADDING = QMarginsF(8, 4, 8, 1)
_LEGEND_SIDES = _LEGEND_PADDING.left() + _LEGEND_PADDING.right()
_Y_TITLE_ROOM = 20


class Canvas:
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
        """The plot and the legend's box, which is beside the plot if it would hide too much inside it."""
        base = self._base
        side = min(room.width(), room.height())
        spare = room.width() - side

        def plot_at(indent: float) -> QRectF:
            top = room.top() + (room.height() - side) / 2
            return QRectF(round(room.left() + indent), round(top), int(side), int(side))

        if not base.legend:
            return plot_at(spare / 2), QRectF()
        self._legend = table_legend(base, self._typeface, math.inf)
        wanted = self._legend.size.width() + _LEGEND_SIDES
        must_move = base.legend_hides_data and spare >= min(wanted, 130)
        if must_move or (wanted > side * 0.55 and spare >= wanted * 0.8):
            size = self._set_table(spare + base.margins[2] - 14, side)
            plot = plot_at(max(0, spare - size.width() - 10) / 2)
            return plot, QRectF(plot.topRight() + QPointF(10, 0), size)
        widest = max(side * 0.62, 180 if base.legend_note else 158)
        size = self._set_table(min(widest, side - 10), side * 0.45)
        plot = plot_at(spare / 2)
        return plot, QRectF(plot.bottomRight() - QPointF(size.width() + 6, size.height() + 6), size)

    def _set_table(self, width: float, height: float) -> QSizeF:
        """Lays the legend out again if it exceeds this size, and gives the size of its box."""
        rows = max(3, int(height / (LINE_HEIGHT + self._typeface.look.row_gap)))
        if len(self._base.legend) >= rows or self._legend.size.width() > width - _LEGEND_SIDES:
            self._legend = table_legend(self._base, self._typeface, width - _LEGEND_SIDES, most_rows=rows - 1)
        return self._legend.size.grownBy(_LEGEND_PADDING)

    def paint(self, painter: QPainter) -> None:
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
