"""Plain text on a painter. Nothing here reads text as markup."""

import re
from functools import cache
from typing import Literal, NamedTuple

from PySide6.QtCore import QPointF, QRect, QRectF, Qt
from PySide6.QtGui import QColor, QPainter, QTextLayout, QTextLine, QTextOption

from rocviewer.render.direction import isolated
from rocviewer.render.fonts import Face, qt_font, shortened, text_width

Align = Literal["left", "centre", "right"]
SHIFT = {"left": 0.0, "centre": 0.5, "right": 1.0}
_HALF_CAPITAL = 0.364  # of the font's size
_NOT_XML = re.compile("[\x00-\x08\x0b\x0c\x0e-\x1f\ud800-\udfff\ufffe\uffff]")
# Where Qt would end a line, but a reader needs both sides together: in "83.3–94.2", and in "≥ 43.2".
_BAD_BREAK = re.compile(r"(?<=[\d%]–)(?=[−\d∞])|(?<=[<>≤≥≈] )(?=\S)")
_BEYOND_UTF16_UNIT = re.compile("[\U00010000-\U0010ffff]")
_QT_ALIGN = {
    "left": Qt.AlignmentFlag.AlignLeft,
    "centre": Qt.AlignmentFlag.AlignHCenter,
    "right": Qt.AlignmentFlag.AlignRight,
}


qt_colour = cache(QColor)


def legible(text: str) -> str:
    """The text with a space for each control character, which no font draws and no SVG or Word file can hold."""
    return _NOT_XML.sub(" ", text)


def draw_line(painter: QPainter, x: float, y: float, text: str, face: Face, colour: str, align: Align = "left") -> None:
    """Draws one line, aligned at `x` and with its capitals centred on `y`."""
    text = legible(text)
    painter.setFont(qt_font(face))
    painter.setPen(qt_colour(colour))
    shift = 0.0 if align == "left" else SHIFT[align] * text_width(text, face)
    painter.drawText(QPointF(x - shift, y + _HALF_CAPITAL * face.size), isolated(text))


def draw_fitted(painter: QPainter, box: QRectF, text: str, face: Face, colour: str, align: Align = "centre") -> None:
    """Draws one line inside a box, ending in an ellipsis if it must."""
    x = box.left() + SHIFT[align] * box.width()
    draw_line(painter, x, box.center().y(), shortened(text, face, box.width()), face, colour, align)


class Number(NamedTuple):
    """What `draw_number` is given. A widget keeps these, and paints again only those that change."""

    box: QRectF
    text: str
    face: Face
    colour: str
    align: Align = "centre"

    @property
    def reach(self) -> QRect:
        """The strip of its box that its line of text can touch."""
        half = 0.7 * self.face.size + 2
        level = self.box.center().y()
        return QRectF(self.box.left() - 1, level - half, self.box.width() + 2, 2 * half).toAlignedRect()


def draw_number(painter: QPainter, box: QRectF, text: str, face: Face, colour: str, align: Align = "centre") -> None:
    """Draws one line inside a box, smaller if it must be: a number is never cut."""
    while text_width(text, face) > box.width() and face.size > 6:
        face = face._replace(size=face.size - 1)
    draw_line(painter, box.left() + SHIFT[align] * box.width(), box.center().y(), text, face, colour, align)


def _end_well(line: QTextLine, text: str) -> None:
    """Ends the line earlier rather than at a bad break. Invisible joiners would spoil a search of the PDF."""
    start = line.textStart()
    end = start + line.textLength()
    while _BAD_BREAK.match(text, end) and " " in text[start:end].strip():
        line.setLineWidth(line.naturalTextWidth() - 1)
        end = start + line.textLength()


def _laid_out(text: str, face: Face, width: float, align: Align = "left") -> QTextLayout:
    """The text wrapped to a width, within a word if it must."""
    option = QTextOption(_QT_ALIGN[align])
    option.setWrapMode(QTextOption.WrapMode.WrapAtWordBoundaryOrAnywhere)
    option.setUseDesignMetrics(True)
    option.setTextDirection(Qt.LayoutDirection.LeftToRight)
    layout = QTextLayout(legible(text).replace("\n", "\u2028"), qt_font(face))
    layout.setTextOption(option)
    layout.beginLayout()
    units = _BEYOND_UTF16_UNIT.sub("??", layout.text())  # Qt counts in UTF-16.
    while (line := layout.createLine()).isValid():
        line.setLineWidth(width)
        if align == "left":
            _end_well(line, units)
    layout.endLayout()
    return layout


def wrapped(text: str, face: Face, width: float) -> tuple[str, ...]:
    """The lines that the text takes at this width, with its spaces tidied. Blank text has none."""
    text = " ".join(legible(text).split())
    if not text:
        return ()
    if text_width(text, face) <= width:
        return (text,)
    layout = _laid_out(text, face, width)
    units = text.encode("utf-16-le", "replace")  # Qt counts in UTF-16.
    spans = ((line.textStart(), line.textLength()) for line in map(layout.lineAt, range(layout.lineCount())))
    return tuple(units[2 * start : 2 * (start + length)].decode("utf-16-le").strip() for start, length in spans)


class Paragraph:
    """Text wrapped to a width once, so that its `height` is known before it is drawn."""

    def __init__(self, text: str, face: Face, width: float, align: Align = "left", leading: float = 1.38) -> None:
        self._layout = _laid_out(isolated(text), face, width, align)
        step = face.size * leading
        self.height = step * self._layout.lineCount()
        for place, line in enumerate(map(self._layout.lineAt, range(self._layout.lineCount()))):
            line.setPosition(QPointF(0, place * step + (step - line.height()) / 2))

    def draw(self, painter: QPainter, x: float, y: float, colour: str) -> None:
        """Draws the text with its top left corner at this place."""
        painter.setPen(qt_colour(colour))
        self._layout.draw(painter, QPointF(x, y))
