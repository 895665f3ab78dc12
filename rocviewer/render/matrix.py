"""Paints the confusion matrix with its margins, for the window and the report."""

from PySide6.QtCore import QRectF, Qt
from PySide6.QtGui import QColor, QPainter

from rocviewer.figures.palette import Palette, ink_on
from rocviewer.model.phrases import OUTCOMES
from rocviewer.render.fonts import font, text_width
from rocviewer.render.text import draw_fitted, draw_number
from rocviewer.report.document import Matrix

_HEADER, _FOOTER, _SIDE, _GAP = 22, 24, 58, 4


def cell_boxes(matrix: Matrix, box: QRectF) -> dict[str, QRectF]:
    margin = min(max(text_width(f"{matrix.counts.total:,}", font(12, tabular=True)) + 10, 40), box.width() / 4)
    width = (box.width() - _SIDE - margin - _GAP) / 2
    height = (box.height() - _HEADER - _FOOTER - _GAP) / 2
    left, top = box.left() + _SIDE, box.top() + _HEADER
    return {
        key: QRectF(left + column * (width + _GAP), top + row * (height + _GAP), width, height)
        for key, (row, column) in {"tp": (0, 0), "fp": (0, 1), "fn": (1, 0), "tn": (1, 1)}.items()
    }


def paint_matrix(painter: QPainter, matrix: Matrix, box: QRectF, palette: Palette) -> None:
    counts, cells = matrix.counts, cell_boxes(matrix, box)
    live = not palette.for_print
    small, plain = font(12), font(13 if live else 12, tabular=live)
    for key, cell in cells.items():
        fill = palette.outcome(key)
        painter.setPen(Qt.PenStyle.NoPen)
        painter.setBrush(QColor(fill))
        painter.drawRoundedRect(cell, 6, 6)
        inner = cell.adjusted(3, 0, -3, 0)
        number = font(22 if live else 19, bold=True, tabular=live)
        draw_number(painter, inner.translated(0, -8), f"{getattr(counts, key):,}", number, ink_on(fill))
        draw_number(
            painter,
            inner.translated(0, 13),
            dict(zip(OUTCOMES, matrix.outcomes, strict=True))[key],
            font(11),
            ink_on(fill),
        )

    def strip(under: QRectF, top: float, height: float) -> QRectF:
        return QRectF(under.left(), top, under.width(), height)

    foot = box.bottom() - _FOOTER + 3
    totals = QRectF(cells["fp"].right() + 4, 0, box.right() - cells["fp"].right() - 4, 0)
    for key, name, colour, total in (
        ("tp", matrix.positive_name, palette.positive_ink, counts.positives),
        ("fp", matrix.negative_name, palette.negative_ink, counts.negatives),
    ):
        draw_fitted(painter, strip(cells[key], box.top(), _HEADER - 2), name, font(12, bold=True), colour)
        draw_number(painter, strip(cells[key], foot, _FOOTER - 3), f"{total:,}", plain, palette.ink)
    for key, call, total in (("tp", "positive", counts.tp + counts.fp), ("fn", "negative", counts.fn + counts.tn)):
        row = QRectF(box.left(), cells[key].top(), _SIDE, cells[key].height())
        draw_fitted(painter, row.translated(0, -8), "Test", small, palette.muted, "left")
        draw_fitted(painter, row.translated(0, 8), call, small, palette.muted, "left")
        draw_number(painter, strip(totals, row.top(), row.height()), f"{total:,}", plain, palette.ink, "right")
    draw_fitted(painter, strip(totals, box.top(), _HEADER - 2), "Total", small, palette.muted, "right")
    draw_fitted(painter, QRectF(box.left(), foot, _SIDE, _FOOTER - 3), "Total", small, palette.muted, "left")
    draw_number(painter, strip(totals, foot, _FOOTER - 3), f"{counts.total:,}", plain, palette.ink, "right")
