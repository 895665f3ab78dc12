"""The ticks and titles round a plot."""

from dataclasses import replace

from PySide6.QtCore import QPointF, QRectF
from PySide6.QtGui import QPainter

from rocviewer.document.figures.shapes import Axis
from rocviewer.render.frame import Frame
from rocviewer.render.layout.lettering import Lettering, Typeface
from rocviewer.render.shapes import pen

PAD = 7  # between the plot and the text beside it
_TICK = 4


def y_tick_texts(axis: Axis, typeface: Typeface, room: float) -> list[Lettering]:
    """The texts of the y axis's ticks, in their order and not yet placed."""
    return typeface.quiet().set_alike([text for _, text in axis.ticks], room, "right", shrink=3)


def y_title(axis: Axis, typeface: Typeface, room: float) -> Lettering:
    """The y axis's title, turned to read upwards and not yet placed."""
    return typeface.set(axis.label, room, "centre", larger=1).turned()


class Axes:
    """Places the axes of a frame. A tick whose text would touch an earlier one is left out."""

    def __init__(self, frame: Frame, typeface: Typeface) -> None:
        self._frame = frame
        self._typeface = typeface
        self._rules: list[tuple[QPointF, QPointF]] = []
        self.texts: list[Lettering] = []  # A plate adds its labels, so that those keep clear of the axes.

    def is_free(self, box: QRectF) -> bool:
        """Whether the box keeps clear of all the text so far."""
        padded = box.adjusted(-2, 0, 2, 0)
        return not any(padded.intersects(text.box) for text in self.texts)

    def inside(self, text: Lettering) -> Lettering:
        """The text, moved sideways until it is on the canvas."""
        canvas = self._frame.canvas
        shift = max(canvas.left() - text.box.left(), 0) + min(canvas.right() - text.box.right(), 0)
        return replace(text, box=text.box.translated(shift, 0)) if shift else text

    def bottom(self) -> float:
        """How far down the plot and all the text so far reach."""
        return max([self._frame.plot.bottom() + 1, *(text.box.bottom() for text in self.texts)])

    def set_y(self, ticks: list[Lettering], title: Lettering, gutter: float) -> None:
        """Places the y axis's ticks and title. `gutter` is the room between the title and the plot."""
        plot = self._frame.plot
        for (value, _), unplaced in zip(self._frame.base.y.ticks, ticks, strict=True):
            y = self._frame.point(0, value).y()
            text = unplaced.at(plot.left() - PAD, y)
            if self.is_free(text.box):
                self.texts.append(text)
                self._rules.append((QPointF(plot.left() - _TICK, y), QPointF(plot.left(), y)))
        middle = plot.left() - gutter - 3 - title.box.width() / 2
        self.texts.append(title.at(middle, plot.center().y()))
        if ticks and self._typeface.look.has_axis_lines:
            self._rules.append((plot.topLeft(), plot.bottomLeft()))

    def set_x(self) -> None:
        """Places the x axis's ticks, title and note under the plot."""
        axis = self._frame.base.x
        plot = self._frame.plot
        look = self._typeface.look
        room = max(plot.width() / max(len(axis.ticks), 1) - 2 - look.tick_gap, look.narrowest_tick)
        ticks = self._typeface.quiet().set_alike([text for _, text in axis.ticks], room, "centre", shrink=2)
        for (value, _), unplaced in zip(axis.ticks, ticks, strict=True):
            x = self._frame.point(value, 0).x()
            text = self.inside(unplaced.at(x, plot.bottom() + _TICK + 4, 0))
            if self.is_free(text.box.adjusted(-look.tick_gap, 0, look.tick_gap, 0)):
                self.texts.append(text)
                self._rules.append((QPointF(x, plot.bottom()), QPointF(x, plot.bottom() + _TICK)))
        if ticks and look.has_axis_lines:
            self._rules.append((plot.bottomLeft(), plot.bottomRight()))
        self._set_x_title(axis)

    def _set_x_title(self, axis: Axis) -> None:
        """Places the title with the note under it. On a canvas that ends there, the note goes in the corner."""
        plot = self._frame.plot
        canvas = self._frame.canvas
        muted = self._frame.base.palette.muted
        is_cornered = bool(axis.note) and self._typeface.look.is_cramped
        room = plot.width() - 20 if is_cornered else min(max(plot.width() + 30, 300), canvas.width())
        self._set_beneath(self._typeface.set(axis.label, room, "centre", larger=1))
        if is_cornered:
            note = self._typeface.wrap(axis.note, plot.left() - canvas.left() + 6, larger=-2)
            self.texts.append(replace(note, colour=muted).at(canvas.left() + 4, canvas.bottom() - 2, 1))
        else:
            self._set_beneath(replace(self._typeface.set(axis.note, room, "centre"), colour=muted))

    def _set_beneath(self, text: Lettering) -> None:
        if text.lines:
            self.texts.append(self.inside(text.at(self._frame.plot.center().x(), self.bottom() + 2, 0)))

    def paint_rules(self, painter: QPainter) -> None:
        """Paints the tick marks, and the lines of the axes if the look has them."""
        painter.setPen(pen(self._typeface.look.rule, self._typeface.look.rule_width))
        for start, end in self._rules:
            painter.drawLine(start, end)

    def paint_texts(self, painter: QPainter) -> None:
        """Paints all the text that has been placed."""
        for text in self.texts:
            text.paint(painter)
