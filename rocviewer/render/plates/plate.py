"""One plot, laid out for print so that no text is cut or lies on another."""

from dataclasses import replace
from itertools import count, groupby, pairwise, product

from PySide6.QtCore import QLineF, QPointF, QRectF, QSizeF
from PySide6.QtGui import QPainter

from rocviewer.document.figures.shapes import Callout, Dots, Figure, Label, Line, Shape
from rocviewer.render.crowding import NEAREST, nearest_on, places_along, places_round
from rocviewer.render.frame import Frame
from rocviewer.render.layout.axes import PAD, Axes, y_tick_texts, y_title
from rocviewer.render.layout.legend import Legend, line_legend, narrowest_table, table_legend
from rocviewer.render.layout.lettering import Lettering, Typeface
from rocviewer.render.shapes import paint_shapes, pen
from rocviewer.render.text import Align

LOWEST_PLOT = 60
SMALLEST_SQUARE = 150
_TALLEST_SQUARE = 430
_SCREEN_PLOT = 480
_NARROWEST_COUNT = 48
_GAPS = NEAREST, 20, 32, 46, 62, 80, 100  # between a marker and its label
_SEARCH_STEP = 12
_BOUNDED = QLineF.IntersectionType.BoundedIntersection


def _passes(line: QLineF, box: QRectF) -> bool:
    corners = box.topLeft(), box.topRight(), box.bottomRight(), box.bottomLeft(), box.topLeft()
    return any(line.intersects(QLineF(*edge))[0] == _BOUNDED for edge in pairwise(corners))


def _round(point: QPointF) -> QRectF:
    return QRectF(point.x() - 7, point.y() - 7, 14, 14)


def _radius(dots: Dots, shrink: float) -> float:
    if dots.style == "diamond":  # Its corners show round a threshold's circle.
        return min(dots.radius, 11) * max(shrink, 0.75)
    if len(dots.x) == 1:
        least = 4.2
    elif dots.style == "plain":
        least = 1.5
    else:
        least = 2
    return max(min(dots.radius * shrink, 6), min(dots.radius, least))


class Plate:
    """A figure laid out to a width. The plot's top is at 0; `top` and `height` take in all above and below it."""

    def __init__(self, figure: Figure, width: float, plot_height: float | None, font: str) -> None:
        self._base = figure.base
        self._width = width
        self._typeface = Typeface.in_print(figure.base.palette, font)
        self._shapes = (*figure.base.shapes, *figure.overlay)
        self._leaders: list[tuple[QLineF, str]] = []
        self._legend = Legend()
        self._legend_box = QRectF()
        self._set_plot(plot_height)
        self._frame = Frame(self._base, QRectF(0, 0, width, self.plot.height()), self.plot, QRectF())
        self._crowding = self._frame.crowding_by(self._shapes)
        self._axes = Axes(self._frame, self._typeface)
        self._texts = self._axes.texts
        self._axes.set_y(self._y_ticks, self._y_title, self._gutter)
        self._set_side_rows()
        self._axes.set_x()
        self._set_legend()
        for shape in self._shapes:
            if isinstance(shape, Label) and not shape.side:
                self._set_label(shape)
        self._callouts = [shape for shape in self._shapes if isinstance(shape, Callout)]
        # The best marker takes the corner above all the curves, and the others go below, the outermost first.
        best = max(self._callouts, key=lambda tag: tag.y - tag.x, default=None)
        for callout in sorted(self._callouts, key=lambda tag: (not tag.above, tag is not best, -tag.x)):
            self._set_callout(callout)
        self.top = min([-5, *(text.box.top() for text in self._texts)])
        self.height = max(self._axes.bottom(), self._legend_box.bottom()) - self.top

    def _side_rows(self, side: str) -> list[tuple[float, list[Lettering]]]:
        """The labels in one margin, stacked by the level that they stand at."""
        labels = [shape for shape in self._shapes if isinstance(shape, Label) and shape.side == side]
        if side == "right":
            share = 0.45
        elif self._base.y.low > self._base.y.high:  # The plot is a list of rows, which these labels name.
            share = 0.3
        else:
            share = 0.22
        align: Align = "left" if side == "right" else "right"

        def lettered(label: Label) -> Lettering:
            return replace(self._typeface.set(label.text, self._width * share, align, label.bold), colour=label.colour)

        return [(level, list(map(lettered, stack))) for level, stack in groupby(labels, key=lambda label: label.y)]

    def _set_plot(self, wanted: float | None) -> None:
        base = self._base
        self._rows = {side: self._side_rows(side) for side in ("left", "right")}
        self._y_ticks = y_tick_texts(base.y, self._typeface, self._width / 5)
        widths = {side: [text.box.width() for _, row in rows for text in row] for side, rows in self._rows.items()}
        self._gutter = PAD + max([*widths["left"], *(text.box.width() for text in self._y_ticks)], default=-PAD)
        right = PAD + max(widths["right"], default=10 if base.x.ticks else -PAD)
        title_room = 0.0
        while True:  # A title that wraps takes room from the plot, which may make it wrap again.
            room = self._width - title_room - self._gutter - right
            height = max(self._plot_height(room, wanted), self._rows_height())
            self._y_title = y_title(base.y, self._typeface, max(height + 10, 110))
            needed = self._y_title.box.width() + 3 if base.y.label else 0
            if needed <= title_room:
                break
            title_room = needed
        spare = room - height if base.square else 0
        self._has_room_beside = bool(base.legend) and spare + right >= narrowest_table(base, self._typeface) + 20
        self.plot = QRectF(title_room + self._gutter, 0, room - spare, height)
        if self._has_room_beside and base.square:
            self._legend = table_legend(base, self._typeface, spare + right - 20)
            spare -= self._legend.size.width() + 20 - right
        self.plot.translate(max(spare, 0) / 2, 0)

    def _plot_height(self, room: float, wanted: float | None) -> float:
        base = self._base
        if base.square:
            return max(min(room, wanted or _TALLEST_SQUARE), LOWEST_PLOT)
        usual = base.height - base.margins[1] - base.margins[3]
        return wanted or (usual if self._rows["right"] else min(usual, room))

    def _rows_height(self) -> float:
        """The least height of the plot at which the labels in the margins keep apart, and within it."""
        y = self._base.y
        least = [0.0]
        for rows in self._rows.values():
            stacks = [((at - y.low) / (y.high - y.low), sum(text.box.height() for text in row)) for at, row in rows]
            ends = [(0, 0)] if y.low > y.high else [(0, 0), (1, 0)]  # A list's first row may rise above the plot.
            if stacks:
                for (low, low_height), (high, high_height) in pairwise(sorted([*ends, *stacks])):
                    least.append((low_height + high_height + 4) / 2 / (high - low))
        return max(least)

    def _is_free(self, box: QRectF) -> bool:
        return self._axes.is_free(box) and not box.adjusted(-2, 0, 2, 0).intersects(self._legend_box)

    def _set_side_rows(self) -> None:
        for side, x in (("left", self.plot.left() - PAD), ("right", self.plot.right() + PAD)):
            for at, row in self._rows[side]:
                top = self._frame.point(0, at).y() - sum(text.box.height() for text in row) / 2
                for text in row:
                    self._texts.append(text.at(x, top, 0))
                    top += text.box.height()

    def _set_legend(self) -> None:
        base = self._base
        plot = self.plot
        if not base.legend:
            return
        if self._legend.texts:
            self._legend_box = QRectF(plot.topRight() + QPointF(20, 0), self._legend.size)
            return
        if base.square and narrowest_table(base, self._typeface) < plot.width() - 12:
            self._legend = table_legend(base, self._typeface, plot.width() - 12)
            if box := self._crowding.free_corner(plot.adjusted(6, 4, -2, -5), self._legend.size):
                self._legend_box = box
                return
        self._legend = (table_legend if base.square else line_legend)(base, self._typeface, self._width)
        half = self._legend.size.width() / 2
        left = min(max(plot.center().x(), half), self._width - half) - half
        self._legend_box = QRectF(QPointF(left, self._axes.bottom() + 8), self._legend.size)

    def _set_label(self, label: Label) -> None:
        at = self._frame.point(label.x, label.y) + QPointF(*label.offset)
        room = min(label.room, max(self.plot.width(), 120))
        if label.counts and label.align == "left":  # It wraps, or the edge would push it back over its threshold.
            room = min(room, max(self._width - at.x(), _NARROWEST_COUNT))
        text = self._typeface.set(label.text, room, label.align, label.bold)
        text = replace(text, colour=label.colour, backing=self._base.palette.paper if label.backed else "")
        text = text.at(at.x(), at.y() + 7.5, 1) if at.y() < 0 else text.at(at.x(), at.y())
        if label.slides:
            places = filter(self._is_free, places_along(text.box, self.plot))
            text = replace(text, box=min(places, key=self._crowding.under, default=text.box))
        self._settle(text)

    def _settle(self, text: Lettering) -> None:
        """Places the text at the nearest free level. One that belongs above the plot only ever moves up."""
        text = self._axes.inside(text)
        for distance in count(0, 4):
            shifts = (-distance,) if text.box.top() < 0 else (-distance, distance)
            for shift in shifts:
                box = text.box.translated(0, shift)
                if self._is_free(box):
                    self._texts.append(replace(text, box=box))
                    return

    def _set_callout(self, callout: Callout) -> None:
        point = self._frame.point(callout.x, callout.y)
        words = callout.in_full
        text = self._typeface.set(words, max(self.plot.width() * 0.55, 110), "centre", bold=callout.above)
        room = self.plot.adjusted(5, 0, -2, 0)
        around = (
            box.translated(max(room.left() - box.left(), 0) + min(room.right() - box.right(), 0), 0)
            for box in places_round(point, text.box.size(), _GAPS)
        )
        places = [box for box in around if self.plot.contains(box) and self._is_free(box)]
        if not callout.above and all(self._hides(box) or self._strikes(box, point) for box in places):
            places += self._clear_places(text.box.size())
        if callout.above or not places:
            self._settle(replace(text, backing=self._base.palette.paper).at(point.x(), point.y() - 2, 1))
            return
        box = min(places, key=lambda place: self._cost(place, point))
        backing = self._base.palette.paper if self._crowding.under(box) else ""
        self._texts.append(replace(text, box=box, backing=backing))
        step = nearest_on(box, point) - point
        if step.manhattanLength() > 2 * NEAREST + 1:
            self._leaders.append((QLineF(point + step * (7 / step.manhattanLength()), point + step), callout.colour))

    def _hides(self, box: QRectF) -> bool:
        return bool(self._crowding.under(box)) or any(_passes(leader, box) for leader, _ in self._leaders)

    def _strikes(self, box: QRectF, point: QPointF) -> bool:
        """Whether the leader to a label here would run through another text."""
        leader = QLineF(point, nearest_on(box, point))
        boxes = self._legend_box, *(text.box for text in self._texts)
        return any(_passes(leader, other) for other in boxes)

    def _clear_places(self, size: QSizeF) -> list[QRectF]:
        """Everywhere in the plot that a label would cover nothing."""
        room = self.plot.adjusted(5, 2, -2 - size.width(), -2 - size.height())
        lefts = range(int(room.left()), int(room.right()), _SEARCH_STEP)
        tops = range(int(room.top()), int(room.bottom()), _SEARCH_STEP)
        boxes = (QRectF(QPointF(left, top), size) for left, top in product(lefts, tops))
        return [box for box in boxes if not self._hides(box) and self._is_free(box)]

    def _cost(self, box: QRectF, point: QPointF) -> float:
        """How bad this box is for a label, which should hide no data, cross no other, and not seem another marker's."""
        leader = QLineF(point, nearest_on(box, point))
        crossings = sum(leader.intersects(other)[0] == _BOUNDED for other, _ in self._leaders)
        markers = (self._frame.point(callout.x, callout.y) for callout in self._callouts)
        others = [at for at in markers if at != point]
        strays = sum(box.adjusted(-14, -14, 14, 14).contains(at) or _passes(leader, _round(at)) for at in others)
        clashes = sum((self._hides(box), self._strikes(box, point)))
        hidden = 1000 * clashes + 60 * self._crowding.under(box)
        return hidden + 300 * crossings + 150 * strays + leader.length()

    def _drawn(self) -> list[Shape]:
        """The shapes other than text. Dots and lines are finer than on screen, where they have to be gripped."""
        shrink = min(max(self.plot.width() / _SCREEN_PLOT, 0.62), 1)
        drawn: list[Shape] = []
        for shape in self._shapes:
            if isinstance(shape, Dots):
                drawn.append(replace(shape, radius=_radius(shape, shrink)))
            elif isinstance(shape, Line):
                drawn.append(replace(shape, width=min(shape.width, 0.8 + shape.width / 2)))
            elif not isinstance(shape, Label | Callout):
                drawn.append(shape)
        return drawn

    def paint(self, painter: QPainter, x: float, y: float) -> None:
        """Paints the plate with its top left corner at this place."""
        painter.save()
        painter.translate(x, y - self.top)
        paint_shapes(painter, self._frame, self._drawn())
        self._axes.paint_rules(painter)
        for leader, colour in self._leaders:
            painter.setPen(pen(colour, 0.9, (1, 2)))  # dotted, so that it is not taken for a whisker
            painter.drawLine(leader)
        self._axes.paint_texts(painter)
        self._legend.paint(painter, self._legend_box.topLeft(), self._base.palette.paper)
        painter.restore()


def fitted_plate(figure: Figure, width: float, height: float, font: str = "") -> Plate:
    """The largest plate that fits this height. Where none does, the smallest that can still be read."""
    lowest = SMALLEST_SQUARE if figure.base.square else min(LOWEST_PLOT, height)
    wanted = max(height, lowest)
    plate = Plate(figure, width, wanted, font)
    while plate.height > height + 0.01 and wanted > lowest:
        step = min(plate.height - height, 24 if figure.base.square else height)
        wanted = max(min(wanted, plate.plot.height()) - max(step, 1), lowest)
        plate = Plate(figure, width, wanted, font)
    return plate
