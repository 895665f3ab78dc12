"""Keeps a figure on a widget: its base as a picture, and an overlay of which only the changes are painted."""

from collections.abc import Callable

from PySide6.QtCore import QMargins, QRectF, Qt
from PySide6.QtGui import QColor, QPainter, QPixmap, QRegion
from PySide6.QtWidgets import QWidget

from rocviewer.document.figures.shapes import Base, Figure, Shape
from rocviewer.gui.widgets.theme import colours
from rocviewer.render.canvas import Canvas
from rocviewer.render.overlay import Overlay

_SPARE = QMargins(0, 0, 1, 1)  # At a fractional scale, a widget can cover one pixel more than its size says.


class StillPicture:
    """What stays the same on a widget during a drag. `draw` paints it over the paper, once after each `drop`."""

    def __init__(self, widget: QWidget, draw: Callable[[QPainter], None]) -> None:
        self._widget = widget
        self._draw = draw
        self._picture: QPixmap | None = None
        self._drawn_for: object = None
        widget.setAttribute(Qt.WidgetAttribute.WA_OpaquePaintEvent)  # Qt need not paint what is beneath.

    def drop(self) -> None:
        """Lets go of the picture, and has the whole widget painted again."""
        self._picture = None
        self._widget.update()

    def paint(self, painter: QPainter) -> None:
        """Covers the widget with the picture."""
        size = self._widget.size()
        scale = self._widget.devicePixelRatio()
        if self._picture is None or self._drawn_for != (size, scale, colours()):
            self._drawn_for = size, scale, colours()
            self._picture = QPixmap((size.toSizeF() * scale).toSize().grownBy(_SPARE))
            self._picture.setDevicePixelRatio(scale)
            self._picture.fill(QColor(colours().paper))
            with QPainter(self._picture) as drawing:
                drawing.setRenderHint(QPainter.RenderHint.Antialiasing)
                self._draw(drawing)
        painter.drawPixmap(0, 0, self._picture)


class LiveFigure:
    """The figure of this widget, whose paint event paints its two parts. `backdrop` goes under the base."""

    def __init__(self, widget: QWidget, backdrop: Callable[[QPainter], None] | None = None) -> None:
        self._widget = widget
        self._backdrop = backdrop
        self._still = StillPicture(widget, self._draw_base)
        self._overlay: Overlay | None = None
        self.canvas: Canvas | None = None
        self.shapes: tuple[Shape, ...] = ()  # of the overlay

    def has_base(self, base: Base) -> bool:
        """Whether this base, or one of the same parts, is on show."""
        return self.canvas is not None and vars(self.canvas.frame.base) == vars(base)

    def set_base(self, base: Base | None, area: QRectF) -> None:
        """Lays the still part out in this area of the widget. None leaves the widget empty."""
        self.canvas = Canvas(base, area) if base else None
        self._overlay = None  # It is laid out when it is next set or painted.
        self._still.drop()

    def set_overlay(self, shapes: tuple[Shape, ...]) -> None:
        """Sets the shapes that move, and has only what they change painted again."""
        self.shapes = shapes
        if self.canvas and self._overlay:
            self._overlay = Overlay(self.canvas.frame, shapes, self._overlay)
            self._widget.update(self._overlay.changed)

    def show_figure(self, figure: Figure, area: QRectF) -> None:
        """Shows a whole figure, whose base is drawn again only if it differs."""
        if not self.has_base(figure.base):
            self.set_base(figure.base, area)
        self.set_overlay(figure.overlay)

    def paint_base(self, painter: QPainter) -> None:
        """Covers the widget with the still part."""
        self._still.paint(painter)

    def paint_overlay(self, painter: QPainter, region: QRegion) -> None:
        """Paints the moving shapes that reach into this region."""
        if self.canvas:
            self._overlay = self._overlay or Overlay(self.canvas.frame, self.shapes)
            self._overlay.paint(painter, region)

    def _draw_base(self, painter: QPainter) -> None:
        if self.canvas:
            painter.fillRect(self.canvas.frame.canvas, QColor(self.canvas.frame.base.palette.paper))
            if self._backdrop:
                self._backdrop(painter)
            self.canvas.paint(painter)
