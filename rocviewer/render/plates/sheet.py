"""A figure for a manuscript: one plate or several, lettered, at their printed size."""

from collections.abc import Callable
from dataclasses import dataclass, replace

import numpy as np
from PySide6.QtCore import QPointF, QRectF, QSizeF
from PySide6.QtGui import QColor, QPainter

from rocviewer.document.blocks import Flow, Illustration
from rocviewer.document.figures.palette import GREY, PRINT
from rocviewer.document.figures.shapes import Figure
from rocviewer.model.figure_plans import PRESETS
from rocviewer.render.flow import FlowLayout
from rocviewer.render.fonts import Face, start_drawing
from rocviewer.render.frame import TEXT_SIZE
from rocviewer.render.layout.lettering import Lettering, Typeface
from rocviewer.render.plates.plate import Plate, fitted_plate
from rocviewer.support.errors import InputError
from rocviewer.support.formatting import number

PER_MM = 96 / 25.4
_SCALES = (85, 174, 254), (0.84, 0.88, 1.4)  # by the width in mm: text prints at 7.5 points, and at 12.6 on a slide
_SLIDE_HEIGHT = 143
_MARGIN = 3
_GAP = 16
_NARROWEST = 290


@dataclass(frozen=True)
class _Cell:
    heads: tuple[Lettering, ...]
    paint: Callable[[QPainter, float, float], None]
    height: float
    above_plot: float = 0
    is_square: bool = False

    @property
    def head_room(self) -> float:
        return self.above_plot + max(text.box.height() for text in self.heads)


class Sheet:
    """The parts of an illustration, one or two to a row. Raises InputError if the plan's height is too small."""

    def __init__(self, drawn: Illustration) -> None:
        start_drawing()
        self._drawn = drawn
        plan = drawn.plan
        self._scale = float(np.interp(drawn.width_mm, *_SCALES))
        self._unit = PER_MM / self._scale  # per mm
        self._width = drawn.width_mm * self._unit - 2 * _MARGIN
        self._placed: list[tuple[_Cell, float, float, float]] = []  # with its left, its top and where its plate starts
        across = 1 if len(drawn.parts) == 1 or self._width < 2 * _NARROWEST + _GAP else 2
        rows = [range(first, min(first + across, len(drawn.parts))) for first in range(0, len(drawn.parts), across)]
        wanted = plan.height_mm or (_SLIDE_HEIGHT if drawn.width_mm == PRESETS["slide"] and len(rows) == 1 else None)
        room = (wanted * self._unit - 2 * _MARGIN - _GAP * (len(rows) - 1)) / len(rows) if wanted else None
        bottom = float(-_GAP)
        for row in rows:
            bottom = self._place(row, bottom + _GAP, room)
        needed = (bottom + 2 * _MARGIN) / self._unit
        if plan.height_mm and needed > plan.height_mm + 0.1:
            raise InputError(
                f"A height of {number(plan.height_mm)} mm is too small for this figure's text, which is never under "
                "7 pt.",
                "Make it taller or wider, or leave the height empty so that it follows.",
            )
        self.size_mm = QSizeF(drawn.width_mm, max(wanted or 0, needed))

    def _place(self, row: range, top: float, room: float | None) -> float:
        """Places a row of parts, and gives its bottom.

        Its plots start level. One that can stretch is as tall as a square one beside it.
        """
        width = (self._width - _GAP * (len(row) - 1)) / len(row)
        cells = [self._cell(place, width, room) for place in row]
        squares = [cell.height for cell in cells if cell.is_square]
        if room is None and squares:
            cells = [self._cell(place, width, None, min(max(squares), width)) for place in row]
        level = max(cell.head_room for cell in cells)
        if room:
            cells = [self._cell(at, width, room - level + cell.head_room) for at, cell in zip(row, cells, strict=True)]
        for place, cell in enumerate(cells):
            self._placed.append((cell, place * (width + _GAP), top, top + level - cell.above_plot))
        return top + max(level - cell.above_plot + cell.height for cell in cells)

    def _cell(self, place: int, width: float, room: float | None, stretched: float | None = None) -> _Cell:
        plan = self._drawn.plan
        part = self._drawn.parts[place]
        typeface = Typeface.in_print(GREY if plan.grey else PRINT, plan.font)
        letter = typeface.set(self._drawn.letter(place), bold=True, larger=5)
        title = typeface.set(plan.parts[place].title, width - 44, "centre", bold=True, larger=2)
        if title.lines:
            title = replace(title, box=title.box.adjusted(0, 0, 0, 4))  # a gap under it
        heads = letter, title.at(width / 2, 0, 0)
        if isinstance(part, Flow):
            face = Face(TEXT_SIZE, family=typeface.family)
            flow = FlowLayout(part, width, GREY if plan.grey else PRINT, face)
            return _Cell(heads, flow.paint, flow.height + 1)
        if room:
            room -= max(text.box.height() for text in heads)
        height = room or (stretched if _stretches(part) else None)
        plate = fitted_plate(part, width, height, plan.font) if height else Plate(part, width, None, plan.font)
        return _Cell(heads, plate.paint, plate.height, -plate.top, part.base.square)

    def paint(self, painter: QPainter) -> None:
        """Paints the whole sheet on white, in pixels at 96 to the inch."""
        painter.save()
        painter.fillRect(QRectF(QPointF(), self.size_mm * PER_MM), QColor(PRINT.paper))
        painter.scale(self._scale, self._scale)
        for cell, left, top, start in self._placed:
            cell.paint(painter, _MARGIN + left, _MARGIN + start)
            for text in cell.heads:
                replace(text, box=text.box.translated(_MARGIN + left, _MARGIN + top)).paint(painter)
        painter.restore()


def _stretches(figure: Figure) -> bool:
    """Whether a plot may grow taller. One whose y axis runs downwards is a list of rows, which set its height."""
    return not figure.base.square and figure.base.y.low < figure.base.y.high
