"""A table to strips, one for each row."""

import re
from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace

from PySide6.QtCore import QPointF, QRectF
from PySide6.QtGui import QColor, QPainter

from rocviewer.document.figures.palette import PRINT
from rocviewer.document.tables import ResultTable
from rocviewer.render.fonts import Face, text_width
from rocviewer.render.paginate import Strip
from rocviewer.render.shapes import pen
from rocviewer.render.text import Align, Paragraph

_PADDING = 7
_SIZES = 11, 10, 9, 8  # of a table's text, which gets smaller before a word is broken
_HEADER_SIZE = 10
_ROWS_ON_A_PAGE = 44
_WORD = re.compile(r"(?:[<>≤≥] )?\S+")


def _header_face(size: int) -> Face:
    return Face(min(size, _HEADER_SIZE))


def _longest_words(table: ResultTable, size: int, header: Face) -> list[float]:
    """The width that each column needs for its longest word."""
    needs = []
    for place, column in enumerate(table.shown.values()):
        words = sorted({word for row in table.texts for word in _WORD.findall(row[place])}, key=len)[-12:]
        widths = [text_width(word, Face(size, column.style == "strong" or bool(table.marked))) for word in words]
        if table.has_header:
            widths += [text_width(word, header) for word in column.heading.split()]
        needs.append(max(widths, default=0) + _PADDING)
    return needs


def _capped(needs: Sequence[float], width: float) -> list[float]:
    """The widths where no size of text fits. Only the widest columns give way, so that numbers stay whole."""
    for place, need in enumerate(sorted(needs)):
        share = width / (len(needs) - place)
        if need > share:
            return [min(other, share) for other in needs]
        width -= need
    return list(needs)


def column_widths(
    table: ResultTable, width: float, header_face: Callable[[int], Face] = _header_face
) -> tuple[list[float], int]:
    """The width of each column, and the size of the text.

    Columns have their own shares, but one that would break a word takes from the rest.
    """
    for size in _SIZES:
        needs = _longest_words(table, size, header_face(size))
        if sum(needs) <= width:
            break
    else:
        size = _SIZES[1]
        return _capped(_longest_words(table, size, header_face(size)), width), size
    shares = [column.width for column in table.shown.values()]
    wanted = [max(share * width / sum(shares), need) for share, need in zip(shares, needs, strict=True)]
    if (slack := sum(wanted) - sum(needs)) <= 0:
        return needs, size
    kept = (width - sum(needs)) / slack
    return [need + (wish - need) * kept for wish, need in zip(wanted, needs, strict=True)], size


def table_strips(table: ResultTable, width: float) -> Iterator[Strip]:
    """The table's header and rows as strips. Each row carries the header, to repeat it on a new page."""
    table = table.stacked()
    widths, size = column_widths(table, width)
    header = _row(table, table.headings, widths, size, is_header=True) if table.has_header else None
    if header:
        yield replace(header, space_above=5, keep_with_next=True)
    for place, cells in enumerate(table.texts):
        row = _row(table, cells, widths, size, [column for line, column in table.marked if line == place])
        yield replace(
            row,
            header=header,
            keep_with_next=table.keeps_next(place) or place + 1 < len(table.rows) <= _ROWS_ON_A_PAGE,
            may_end_page=table.may_break_after(place),
            space_above=0 if header or place else 5,
        )


def broken(text: str, face: Face, room: float) -> str:
    """The text, with a line break before its closing interval or count if it does not fit on one line."""
    fits = text_width(text, face) <= room
    return text if fits else re.sub(r" (?=\((?:[−\d][^()]*\d|[\d.]+% CI|n = [\d,]+)\)$)", "\n", text)


def _row(
    table: ResultTable,
    cells: tuple[str, ...],
    widths: list[float],
    size: int,
    marked: Sequence[int] = (),
    is_header: bool = False,
) -> Strip:
    padding = 2.2 if table.has_header and not table.is_tight else 1
    placed = []
    left = 0.0
    for place, (text, column, width) in enumerate(zip(cells, table.shown.values(), widths, strict=True)):
        face = _header_face(size) if is_header else Face(size, bold=place in marked or column.style == "strong")
        colour = PRINT.muted if is_header or column.style == "muted" else PRINT.ink
        side: Align = "centre" if table.marked else "right"
        paragraph = Paragraph(broken(text, face, width - 6), face, width - 6, side if column.kind.is_number else "left")
        indent = 3 if table.marked else 6
        placed.append((paragraph, left + indent if column.kind.is_number else left, colour))
        left += width
    height = max(paragraph.height for paragraph, _, _ in placed) + 2 * padding

    def paint(painter: QPainter, x: float, y: float) -> None:
        for place in marked:
            painter.fillRect(QRectF(x + sum(widths[:place]), y, widths[place], height), QColor(PRINT.marked))
        for paragraph, offset, colour in placed:
            paragraph.draw(painter, x + offset, y + padding, colour)
        if table.has_header:
            painter.setPen(pen(PRINT.muted if is_header else PRINT.border, 0.7 if is_header else 0.4))
            painter.drawLine(QPointF(x, y + height), QPointF(x + left, y + height))

    return Strip(height, paint)
