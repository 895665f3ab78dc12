"""Lays out and paints a flow diagram: a tree of boxes, with those left out beside the stem."""

from collections.abc import Iterator

from PySide6.QtCore import QPointF, QRectF
from PySide6.QtGui import QColor, QPainter, QPolygonF

from rocviewer.document.blocks import Flow
from rocviewer.document.figures.palette import PRINT, Palette
from rocviewer.render.fonts import Face
from rocviewer.render.shapes import pen
from rocviewer.render.text import Paragraph

_PADDING = 4
_GAP = 16
_WIDEST = 300
_FACE = Face(10)
_NARROW = 75  # A box this narrow gives up its margins, so that its words stay whole.


def _inset(width: float) -> float:
    return _PADDING if width > _NARROW else 1.5


class FlowLayout:
    """A flow diagram fitted to a width. `height` is what it then needs."""

    def __init__(self, flow: Flow, width: float, palette: Palette = PRINT, face: Face = _FACE) -> None:
        self._palette = palette
        self._face = face
        self._boxes: list[tuple[QRectF, Paragraph, str]] = []
        self._lines: list[list[QPointF]] = []
        self.height = self._place(flow, 0, width, 0)

    def _box(self, text: str, left: float, width: float, top: float, fill: str) -> QRectF:
        paragraph = Paragraph(text, self._face, width - 2 * _inset(width), "centre")
        box = QRectF(left, top, width, paragraph.height + 2 * _PADDING)
        self._boxes.append((box, paragraph, fill))
        return box

    def _place(self, flow: Flow, left: float, room: float, top: float) -> float:
        """Places this box and its branches, and gives how far down they reach."""
        if not flow.text:  # The stem ends here, and another layout goes on from it.
            return top
        centre = left + room / 2
        width = min(room - (10 if room > _NARROW else 3), _WIDEST)
        bottom = self._box(flow.text, centre - width / 2, width, top, self._palette.selection).bottom()
        below = bottom + _GAP
        if flow.left_out:
            side = self._box(flow.left_out, centre + 20, room / 2 - 25, bottom + 6, self._palette.warning_paper)
            self._lines.append([QPointF(centre, side.center().y()), QPointF(side.left(), side.center().y())])
            below = side.bottom() + _GAP / 2
        return max([bottom, *self._branches(flow, left, room, bottom, below)])

    def _branches(self, flow: Flow, left: float, room: float, bottom: float, top: float) -> Iterator[float]:
        for place, branch in enumerate(flow.branches):
            share = room / len(flow.branches)
            stem = left + room / 2
            fork = top - _GAP / 2
            x = left + (place + 0.5) * share
            self._lines.append([QPointF(stem, bottom), QPointF(stem, fork), QPointF(x, fork), QPointF(x, top)])
            yield self._place(branch, left + place * share, share, top)

    def paint(self, painter: QPainter, x: float, y: float) -> None:
        """Paints the diagram with its top left corner at this place."""
        painter.setPen(pen(self._palette.muted, 0.8))
        for line in self._lines:
            painter.drawPolyline(QPolygonF(line).translated(x, y))
        for box, paragraph, fill in self._boxes:
            painter.setPen(pen(self._palette.border, 0.7))
            painter.setBrush(QColor(fill))
            painter.drawRoundedRect(box.translated(x, y), 4, 4)
            paragraph.draw(painter, x + box.left() + _inset(box.width()), y + box.top() + _PADDING, self._palette.ink)
