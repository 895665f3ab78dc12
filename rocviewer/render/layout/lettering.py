"""The pieces of a figure's text, each fitted to its room and with its place."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import lru_cache

from PySide6.QtCore import QRectF
from PySide6.QtGui import QColor, QPainter

from rocviewer.document.figures.palette import Palette
from rocviewer.render.fonts import FAMILY, Face, shortened, text_width
from rocviewer.render.frame import TEXT_SIZE
from rocviewer.render.text import SHIFT, Align, draw_line, legible, wrapped

_LEADING = 1.25
LINE_HEIGHT = TEXT_SIZE * _LEADING


@dataclass(frozen=True)
class Lettering:
    """Lines of text that are ready to paint, with the box that they fill."""

    lines: tuple[str, ...]
    face: Face
    colour: str
    align: Align
    box: QRectF
    is_turned: bool = False  # it reads upwards
    backing: str = ""  # a colour behind it, so that no line strikes it through

    def at(self, x: float, y: float, down: float = 0.5) -> "Lettering":
        """The text, aligned at `x`. `down` says which part of it lies at `y`, from 0 for its top to 1."""
        width = self.box.width()
        height = self.box.height()
        box = QRectF(x - SHIFT[self.align] * width, y - down * height, width, height)
        return Lettering(self.lines, self.face, self.colour, self.align, box, self.is_turned, self.backing)

    def turned(self) -> "Lettering":
        """The text turned to read upwards."""
        return replace(self, box=self.box.transposed(), is_turned=True)

    def paint(self, painter: QPainter) -> None:
        """Paints the text in its box, over its backing if it has one."""
        if self.backing:
            painter.fillRect(self.box.adjusted(-2, 1, 2, -1), QColor(self.backing))
        if not self.is_turned:
            self._paint_lines(painter, self.box)
            return
        painter.save()
        painter.translate(self.box.bottomLeft())
        painter.rotate(-90)
        self._paint_lines(painter, QRectF(0, 0, self.box.height(), self.box.width()))
        painter.restore()

    def _paint_lines(self, painter: QPainter, box: QRectF) -> None:
        x = box.left() + SHIFT[self.align] * box.width()
        for place, line in enumerate(self.lines):
            y = box.top() + (place + 0.5) * self.face.size * _LEADING
            draw_line(painter, x, y, line, self.face, self.colour, self.align)


@dataclass(frozen=True)
class Look:
    """All that differs between the axes and legends of the window and those of print. The defaults are print's."""

    rule: str
    quiet: str  # the colour of ticks and headings
    is_cramped: bool = False  # The room cannot grow, so text is made smaller or shortened, and never wraps.
    has_bold_figures: bool = False
    has_axis_lines: bool = True
    rule_width: float = 0.9
    row_gap: float = 1  # in a legend
    name_gap: float = 14
    tick_gap: float = 3
    narrowest_tick: float = 62  # the room that a tick's text always has


@dataclass(frozen=True)
class Typeface:
    """Makes a figure's `Lettering` in one font and colour, fitted to its room as the look says."""

    family: str
    ink: str
    look: Look

    @classmethod
    def in_print(cls, palette: Palette, family: str = "") -> "Typeface":
        """The typeface of exported figures, in this family or else the bundled one."""
        return cls(family or FAMILY, palette.ink, Look(palette.ink, palette.ink))

    @classmethod
    def on_screen(cls, palette: Palette) -> "Typeface":
        """The typeface of the window's figures, whose room is fixed."""
        look = Look(
            palette.border,
            palette.muted,
            is_cramped=True,
            has_bold_figures=True,
            has_axis_lines=False,
            rule_width=1,
            row_gap=4,
            name_gap=10,
            tick_gap=1,
            narrowest_tick=64,
        )
        return cls(FAMILY, palette.ink, look)

    def quiet(self) -> "Typeface":
        """The same typeface in the colour of ticks and headings."""
        return Typeface(self.family, self.look.quiet, self.look)

    def set(
        self, text: str, room: float = math.inf, align: Align = "left", bold: bool = False, larger: int = 0
    ) -> Lettering:
        """The text fitted to its room: wrapped if it is too long, or shortened where the look is cramped."""
        if not self.look.is_cramped:
            return self.wrap(text, room, align, bold, larger)
        return _on_one_line(text, self._face(bold, larger), self.ink, align, room)

    def wrap(self, text: str, room: float, align: Align = "left", bold: bool = False, larger: int = 0) -> Lettering:
        """The text wrapped to its room, whatever the look. `larger` adds to the usual size, in pixels."""
        face = self._face(bold, larger)
        return _lettering(wrapped(text, face, room), face, self.ink, align)

    def set_alike(self, texts: Sequence[str], room: float, align: Align, shrink: int) -> list[Lettering]:
        """Texts of one size. Where the look is cramped, that falls by up to `shrink` before any is shortened."""
        larger = 0
        while self.look.is_cramped and larger > -shrink:
            if all(text_width(text, self._face(False, larger)) <= room for text in texts):
                break
            larger -= 1
        return [self.set(text, room, align, larger=larger) for text in texts]

    def aside(self, text: str, room: float = math.inf, align: Align = "left") -> Lettering:
        """A legend's heading or note. It may name a prevalence, so it gets very small before it is cut."""
        return self.quiet().set_alike([text], room, align, shrink=6)[0]

    def _face(self, bold: bool, larger: int) -> Face:
        return Face(TEXT_SIZE + larger, bold, family=self.family)


@lru_cache(maxsize=512)
def _on_one_line(text: str, face: Face, colour: str, align: Align, room: float) -> Lettering:
    """The text shortened to its room. Remembered, since the window sets the same texts at every edit."""
    line = shortened(" ".join(legible(text).split()), face, room)
    return _lettering((line,) if line else (), face, colour, align)


def _lettering(lines: tuple[str, ...], face: Face, colour: str, align: Align) -> Lettering:
    width = max((text_width(line, face) for line in lines), default=0)
    return Lettering(lines, face, colour, align, QRectF(0, 0, width, len(lines) * face.size * _LEADING))
