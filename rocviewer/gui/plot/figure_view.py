"""A live figure on a pyqtgraph canvas, which lets it zoom and pan."""

import pyqtgraph as pg
from PySide6.QtCore import QRectF, QSize, Qt
from PySide6.QtGui import QFocusEvent, QPainter, QPaintEvent, QResizeEvent
from PySide6.QtWidgets import QGraphicsItem, QGraphicsView
from typing_extensions import override

from rocviewer.document.figures.shapes import Base, Figure, Shape
from rocviewer.gui.widgets import keyboard
from rocviewer.gui.widgets.basics import paint_focus
from rocviewer.gui.widgets.live_figure import LiveFigure
from rocviewer.render.frame import Frame


class FigureView(pg.GraphicsView):  # type: ignore[misc]
    """Shows one figure. The scene's units are pixels.

    `box` lies over the plot area and holds its range, for zooming and panning.
    """

    def __init__(self, name: str) -> None:
        self.frame: Frame | None = None
        self.thresholds: tuple[str, ...] = ()  # one for each row of the legend
        self._shows_focus = False
        super().__init__()
        self._figure = LiveFigure(self.viewport())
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
        self.addItem(self.box)

    @property
    def overlay(self) -> tuple[Shape, ...]:
        """The shapes that move."""
        return self._figure.shapes

    @override
    def sizeHint(self) -> QSize:
        return QSize(self.minimumSize())

    def set_base(self, base: Base | None) -> None:
        """Lays out and redraws the still part of the figure. None leaves the view empty."""
        self._figure.set_base(base, QRectF(self.rect()))
        self.frame = self._figure.canvas.frame if self._figure.canvas else None
        if self.frame:
            self.box.setGeometry(self.frame.plot)
            self.box.updateMatrix()  # pyqtgraph would do it as the scene is painted, which here it never is.

    def show_figure(self, figure: Figure) -> None:
        """Shows a whole figure. Its base is drawn again only if it differs."""
        if not self._figure.has_base(figure.base):
            self.set_base(figure.base)
        self.set_overlay(figure.overlay)

    def set_overlay(self, overlay: tuple[Shape, ...]) -> None:
        """Sets the shapes that move, and repaints only where they changed."""
        self._figure.set_overlay(overlay)

    def set_thresholds(self, texts: tuple[str, ...]) -> None:
        """Sets the threshold written in each row of the legend, and repaints the rows that changed."""
        cells = self._figure.canvas.threshold_cells if self._figure.canvas else ()
        for row, cell in enumerate(cells):
            if texts[row : row + 1] != self.thresholds[row : row + 1]:
                self.viewport().update(cell.adjusted(-2, -2, 2, 2).toAlignedRect())
        self.thresholds = texts

    @override
    def paintEvent(self, event: QPaintEvent) -> None:
        # The scene has nothing to paint, and going through it would cost as much as the figure does.
        with QPainter(self.viewport()) as painter:
            self._figure.paint_base(painter)
            canvas = self._figure.canvas
            if canvas is None:
                return
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            region = event.region()
            canvas.paint_thresholds(painter, self.thresholds, region)
            self._figure.paint_overlay(painter, region)
            if self._shows_focus:
                paint_focus(painter, canvas.frame.plot.adjusted(-3, -3, 3, 3), canvas.frame.base.palette.accent)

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
