"""Paints the confusion matrix with its margins, for the window and the report."""

from PySide6.QtCore import QRectF, Qt
from PySide6.QtGui import QColor, QPainter

from rocviewer.core import Confusion
from rocviewer.document.blocks import Matrix
from rocviewer.document.figures.palette import Palette, ink_on
from rocviewer.document.people import amount_text, known_amount, shown_amount
from rocviewer.render.fonts import Face, text_width
from rocviewer.render.text import Number, draw_fitted, draw_number
from rocviewer.support import formatting

CELLS = {"tp": (0, 0), "fp": (0, 1), "fn": (1, 0), "tn": (1, 1)}  # each outcome's row and column
_HEADER = 22
_FOOTER = 24
_SIDE = 58
_GAP = 4
_HEADING = Face(12, bold=True)
_LINE = 13


def _heading_lines(name: str, width: float) -> list[str]:
    return [name] if text_width(name, _HEADING) <= width else formatting.two_lines(name)


def cell_boxes(matrix: Matrix, box: QRectF) -> dict[str, QRectF]:
    """Where each outcome's cell lies when the matrix, with its headings and totals, fills this box."""
    widest = formatting.people(matrix.counts.total)
    margin = min(max(text_width(widest, Face(12, tabular=True)) + 10, 40), box.width() / 4)
    width = (box.width() - _SIDE - margin - _GAP) / 2
    has_two_lines = any(len(_heading_lines(name, width)) > 1 for name in matrix.words.classes)
    header = _HEADER + _LINE if has_two_lines else _HEADER
    height = (box.height() - header - _FOOTER - _GAP) / 2
    left = box.left() + _SIDE
    top = box.top() + header
    return {
        key: QRectF(left + column * (width + _GAP), top + row * (height + _GAP), width, height)
        for key, (row, column) in CELLS.items()
    }


def paint_matrix(painter: QPainter, matrix: Matrix, box: QRectF, palette: Palette) -> None:
    """Paints the whole matrix in this box."""
    paint_matrix_base(painter, matrix, box, palette)
    for number in moving_numbers(matrix.counts, cell_boxes(matrix, box), box, palette):
        draw_number(painter, *number)


def total_text(counts: Confusion, *outcomes: str) -> str:
    """The sum of these cells for a margin, which has no room to mark an estimate. "?" if it is unknown."""
    amount = shown_amount(counts, *outcomes)
    return "?" if amount is None else formatting.people(amount)


def _line(cell: QRectF, down: float) -> QRectF:
    return cell.adjusted(3, down, -3, down)


def _strip(under: QRectF, top: float, height: float) -> QRectF:
    return QRectF(under.left(), top, under.width(), height)


def _totals_column(cells: dict[str, QRectF], box: QRectF) -> QRectF:
    return QRectF(cells["fp"].right() + 4, 0, box.right() - cells["fp"].right() - 4, 0)


def _total_face(palette: Palette) -> Face:
    return Face(12) if palette.for_print else Face(13, tabular=True)


def paint_matrix_base(painter: QPainter, matrix: Matrix, box: QRectF, palette: Palette) -> None:
    """Paints all that stays the same while a threshold moves."""
    counts = matrix.counts
    cells = cell_boxes(matrix, box)
    small = Face(12)
    for key, cell in cells.items():
        name = matrix.words.outcomes.of(key)
        painter.setPen(Qt.PenStyle.NoPen)
        painter.setBrush(QColor(palette.outcome(key)))
        painter.drawRoundedRect(cell, 6, 6)
        draw_number(painter, _line(cell, 5 if counts.is_weighted else 13), name, Face(11), ink_on(palette.outcome(key)))
    head = cells["tp"].top() - _HEADER
    foot = box.bottom() - _FOOTER + 3
    totals = _totals_column(cells, box)
    for key, name, colour in (
        ("tp", matrix.words.classes.positive, palette.positive_ink),
        ("fp", matrix.words.classes.negative, palette.negative_ink),
    ):
        for place, line in enumerate(reversed(_heading_lines(name, cells[key].width()))):
            draw_fitted(painter, _strip(cells[key], head - place * _LINE, _HEADER - 2), line, _HEADING, colour)
    for key, call in (("tp", "positive"), ("fn", "negative")):
        row = QRectF(box.left(), cells[key].top(), _SIDE, cells[key].height())
        draw_fitted(painter, row.translated(0, -8), "Test", small, palette.muted, "left")
        draw_fitted(painter, row.translated(0, 8), call, small, palette.muted, "left")
    draw_fitted(painter, _strip(totals, head, _HEADER - 2), "Total", small, palette.muted, "right")
    draw_fitted(painter, QRectF(box.left(), foot, _SIDE, _FOOTER - 3), "Total", small, palette.muted, "left")
    if counts.is_weighted:
        corner = QRectF(box.left(), head, _SIDE - 2, _HEADER - 2)
        draw_number(painter, corner, "Estimated", Face(11), palette.muted, "left")
    else:
        for total in _class_totals(counts, cells, box, palette):
            draw_number(painter, *total)


def _class_totals(counts: Confusion, cells: dict[str, QRectF], box: QRectF, palette: Palette) -> list[Number]:
    foot = box.bottom() - _FOOTER + 3
    face = _total_face(palette)
    numbers = [
        Number(_strip(cells[upper], foot, _FOOTER - 3), total_text(counts, upper, lower), face, palette.ink)
        for upper, lower in (("tp", "fn"), ("fp", "tn"))
    ]
    corner = _strip(_totals_column(cells, box), foot, _FOOTER - 3)
    return [*numbers, Number(corner, total_text(counts, *CELLS), face, palette.ink, "right")]


def moving_numbers(counts: Confusion, cells: dict[str, QRectF], box: QRectF, palette: Palette) -> list[Number]:
    """The numbers that change as a threshold moves, which go over the base. `cells` are those of `cell_boxes`."""
    numbers = []
    large = Face(19, bold=True) if palette.for_print else Face(22, bold=True, tabular=True)
    for key, cell in cells.items():
        ink = ink_on(palette.outcome(key))
        if counts.is_weighted:
            face = large._replace(size=14 if known_amount(counts, key) is None else large.size - 3)
            numbers.append(Number(_line(cell, -13), amount_text(counts, key), face, ink))
            numbers.append(Number(_line(cell, 18), f"{getattr(counts.seen, key):,} seen", Face(11), ink))
        else:
            numbers.append(Number(_line(cell, -8), amount_text(counts, key), large, ink))
    totals = _totals_column(cells, box)
    for key, total in (("tp", total_text(counts, "tp", "fp")), ("fn", total_text(counts, "fn", "tn"))):
        row = _strip(totals, cells[key].top(), cells[key].height())
        numbers.append(Number(row, total, _total_face(palette), palette.ink, "right"))
    if counts.is_weighted:  # These are sums of rounded cells, and so can change as a threshold moves.
        numbers += _class_totals(counts, cells, box, palette)
    return numbers
