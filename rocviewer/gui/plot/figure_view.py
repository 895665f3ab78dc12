"""A figure on a pyqtgraph canvas: a cached base, and an overlay that is cheap to repaint during a drag."""

from collections.abc import Callable

import pyqtgraph as pg
from PySide6.QtCore import QRectF, QSize, Qt
from PySide6.QtGui import QFocusEvent, QPainter, QPaintEvent, QRegion, QResizeEvent
from PySide6.QtWidgets import QGraphicsItem, QGraphicsView, QGraphicsWidget, QStyleOptionGraphicsItem, QWidget
from typing_extensions import override

from rocviewer.document.figures.shapes import Base, Figure, Shape
from rocviewer.gui.widgets import keyboard
from rocviewer.gui.widgets.basics import paint_focus
from rocviewer.render.canvas import Canvas
from rocviewer.render.frame import Frame
from rocviewer.render.shapes import changed_area, paint_shapes


class _Layer(QGraphicsWidget):
    def __init__(self, draw: Callable[[QPainter], None]) -> None:
        super().__init__()
        self._draw = draw
        self.setAcceptedMouseButtons(Qt.MouseButton.NoButton)

    @override
    def paint(self, painter: QPainter, _option: QStyleOptionGraphicsItem, _widget: QWidget | None = None) -> None:
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        painter.setClipRect(self.boundingRect())
        self._draw(painter)


class FigureView(pg.GraphicsView):  # type: ignore[misc]
    """Shows one figure. The scene's units are pixels.

    `box` lies over the plot area and holds its range, for zooming and panning.
    """

    def __init__(self, name: str) -> None:
        self.frame: Frame | None = None
        self._canvas: Canvas | None = None
        self.overlay: tuple[Shape, ...] = ()
        self.thresholds: tuple[str, ...] = ()  # one for each row of the legend
        self._layers: tuple[_Layer, ...] = ()
        self._shows_focus = False
        self._changed = QRegion()
        super().__init__()
        self.setAccessibleName(name)
        self.setFocusPolicy(Qt.FocusPolicy.StrongFocus)
        self.setAcceptDrops(False)
        self.viewport().setAcceptDrops(False)
        self.setViewportUpdateMode(QGraphicsView.ViewportUpdateMode.FullViewportUpdate)
        self.box = pg.ViewBox(enableMenu=False, defaultPadding=0)
        self.box.setMouseEnabled(False, False)
        self.box.setFlag(QGraphicsItem.GraphicsItemFlag.ItemClipsChildrenToShape, False)
        for item in (self.box, *self.box.childItems()):
            item.setFlag(QGraphicsItem.GraphicsItemFlag.ItemHasNoContents)
        self._layers = (_Layer(self._paint_base), _Layer(self._paint_overlay))
        self._layers[0].setCacheMode(QGraphicsItem.CacheMode.DeviceCoordinateCache)
        for item in (self.box, *self._layers):
            self.addItem(item)

    @override
    def sizeHint(self) -> QSize:
        return QSize(self.minimumSize())

    def set_base(self, base: Base | None) -> None:
        """Lays out and redraws the still part of the figure. None leaves the view empty."""
        area = QRectF(self.rect())
        self._canvas = Canvas(base, area) if base else None
        self.frame = self._canvas.frame if self._canvas else None
        if self.frame:
            self.box.setGeometry(self.frame.plot)
            self.setBackground(self.frame.base.palette.paper)
        for layer in self._layers:
            layer.setGeometry(area)
            layer.update()
        self.viewport().update()

    def show_figure(self, figure: Figure) -> None:
        """Shows a whole figure. Its base is drawn again only if it is another object."""
        if self.frame is None or self.frame.base is not figure.base:
            self.set_base(figure.base)
        self.set_overlay(figure.overlay)

    def set_overlay(self, overlay: tuple[Shape, ...]) -> None:
        """Sets the shapes that move, and repaints only the area where they changed."""
        earlier = self.overlay
        self.overlay = overlay
        if self.frame:  # Updating through the scene would repaint one frame later than the sidebars.
            self.viewport().update(changed_area(self.frame, earlier, overlay).toAlignedRect())

    def set_thresholds(self, texts: tuple[str, ...]) -> None:
        """Sets the threshold written in each row of the legend, and repaints the rows that changed."""
        cells = self._canvas.threshold_cells if self._canvas else ()
        for row, cell in enumerate(cells):
            if texts[row : row + 1] != self.thresholds[row : row + 1]:
                self.viewport().update(cell.adjusted(-2, -2, 2, 2).toAlignedRect())
        self.thresholds = texts

    @override
    def paintEvent(self, event: QPaintEvent) -> None:
        self._changed = event.region()
        super().paintEvent(event)

    def _paint_base(self, painter: QPainter) -> None:
        if self._canvas:
            self._canvas.paint(painter)

    def _paint_overlay(self, painter: QPainter) -> None:
        if self.frame and self._canvas:
            self._canvas.paint_thresholds(painter, self.thresholds, self._changed)
            paint_shapes(painter, self.frame, self.overlay)
            if self._shows_focus:
                paint_focus(painter, self.frame.plot.adjusted(-3, -3, 3, 3), self.frame.base.palette.accent)

    def _show_focus(self, is_shown: bool) -> None:
        if is_shown != self._shows_focus:
            self._shows_focus = is_shown
            self.viewport().update()

    @override
    def focusInEvent(self, event: QFocusEvent) -> None:
        super().focusInEvent(event)
        if event.reason() == Qt.FocusReason.MouseFocusReason:
            keyboard.set_in_use(False)
        self._show_focus(keyboard.is_in_use())

    @override
    def focusOutEvent(self, event: QFocusEvent) -> None:
        super().focusOutEvent(event)
        self._show_focus(False)

    @override
    def resizeEvent(self, event: QResizeEvent | None) -> None:
        super().resizeEvent(event)
        if self.frame:
            self.set_base(self.frame.base)
