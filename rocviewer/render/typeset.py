"""Blocks to strips: pieces of known height that a page break never cuts."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

from PySide6.QtCore import QPointF, QRectF, QSizeF, Qt
from PySide6.QtGui import QColor, QImage, QPainter

from rocviewer.document.blocks import (
    Block,
    Flow,
    Illustration,
    Logo,
    Matrix,
    NewPage,
    Picture,
    SideBySide,
    Signatures,
    Text,
)
from rocviewer.document.figures.palette import PRINT
from rocviewer.document.tables import ResultTable
from rocviewer.render.flow import FlowLayout
from rocviewer.render.fonts import Face
from rocviewer.render.matrix import paint_matrix
from rocviewer.render.paginate import Paint, Strip
from rocviewer.render.plates.plate import fitted_plate
from rocviewer.render.plates.sheet import PER_MM, Sheet
from rocviewer.render.shapes import pen
from rocviewer.render.table_strips import table_strips
from rocviewer.render.text import Paragraph, draw_line, wrapped
from rocviewer.support.errors import InputError
from rocviewer.support.progress import WINDOW_PRIORITY

_GUTTER = 22
_BETWEEN_PARTS = 36
_DECISION_ROOM = 16
_FIGURE_SCALE = 0.84  # figures are laid out for a screen, where text is larger than in print
_MATRIX_HEIGHT = 168
_SIGNING_ROOM = 48
_LOGO_HEIGHT = 46
_CAPTION_ROOM = 130
_LONGEST_LEGEND = 8
_LINES_TOGETHER = 4
# The share of its size to which a flow, a finished figure or a joined block shrinks rather than leave a gap.
_SMALLEST_DRAWING = 0.78


@dataclass(frozen=True)
class _Style:
    size: int
    space_above: float
    bold: bool = False
    colour: str = PRINT.ink
    fill: str | None = None
    padding: float = 0


_STYLES = {
    "title": _Style(22, 0, bold=True),
    "heading": _Style(16, 20, bold=True),
    "subheading": _Style(12, 10, bold=True),
    "finding": _Style(13, 12, fill=PRINT.selection, padding=10),
    "pass": _Style(17, 12, True, PRINT.good, PRINT.good_paper, 9),
    "fail": _Style(17, 12, True, PRINT.positive_ink, PRINT.bad_paper, 9),
    "provisional": _Style(17, 12, True, PRINT.warning_ink, PRINT.warning_paper, 9),
    "prose": _Style(11, 7),
    "body": _Style(11, 3),
    "caption": _Style(11, 5),
    "note": _Style(10, 3, colour=PRINT.muted),
    "notice": _Style(11, 4, fill=PRINT.warning_paper, padding=5),
}


def strips(blocks: Sequence[Block], width: float, room: float) -> Iterator[Strip]:
    """The blocks as strips of this width. `room` is the height of a page, which no strip exceeds."""
    for block in blocks:
        WINDOW_PRIORITY.give_way()
        if isinstance(block, Text):
            yield from _texts(block, width, room)
        elif isinstance(block, ResultTable):
            yield from table_strips(block, width)
        elif isinstance(block, SideBySide):
            yield from _side_by_side(block, width, room)
        elif isinstance(block, Flow):
            yield from _flow(block, width, room)
        elif isinstance(block, NewPage):
            yield _new_page(block)
        elif isinstance(block, Logo):
            yield _logo(block, width)
        elif isinstance(block, Signatures):
            yield _signatures(block, width)
        elif isinstance(block, Illustration):
            yield _illustration(block, width, room - _CAPTION_ROOM)
        elif isinstance(block, Matrix):
            yield _matrix(block, width)
        elif isinstance(block, Picture):
            yield _picture(block, width, room)


def _new_page(block: NewPage) -> Strip:
    start = Strip(0, lambda *_: None, starts_page=True, footer=block.footer)
    if block.may_run_on:
        return replace(start, space_above=_BETWEEN_PARTS, keep_with_next=True, may_run_on=True)
    return start


def _texts(block: Text, width: float, room: float) -> Iterator[Strip]:
    """A text as one strip, or as several if it is long: it goes on over a page that would otherwise be too empty."""
    whole = _text(block, width)
    style = _STYLES[block.style]
    if whole.height < room / (2 if style.fill else 5):
        yield replace(whole, heading=block if block.style in ("title", "heading") else None)
        return
    face = Face(style.size, style.bold)
    inner = width - 2.8 * style.padding
    lines = [line for part in block.text.splitlines() for line in wrapped(part, face, inner)]
    for first in range(0, len(lines), _LINES_TOGETHER):
        part = _text(replace(block, text="\n".join(lines[first : first + _LINES_TOGETHER])), width)
        is_last = first + _LINES_TOGETHER >= len(lines)
        yield replace(
            part,
            space_above=0 if first else part.space_above,
            keep_with_next=block.keep_with_next or not is_last,
            may_end_page=True,
        )


def _text(block: Text, width: float) -> Strip:
    style = _STYLES[block.style]
    indent = style.padding * 1.4
    paragraph = Paragraph(block.text, Face(style.size, style.bold), width - 2 * indent)
    height = paragraph.height + 2 * style.padding

    def paint(painter: QPainter, x: float, y: float) -> None:
        if style.fill:
            painter.fillRect(QRectF(x, y, width, height), QColor(style.fill))
        paragraph.draw(painter, x + indent, y + style.padding, style.colour)

    return Strip(height, paint, style.space_above, block.keep_with_next)


def _scaled(paint: Paint, scale: float) -> Paint:
    def painted(painter: QPainter, x: float, y: float) -> None:
        painter.save()
        painter.translate(x, y)
        painter.scale(scale, scale)
        paint(painter, 0, 0)
        painter.restore()

    return painted


def _matrix(block: Matrix, width: float) -> Strip:
    def paint(painter: QPainter, x: float, y: float) -> None:
        paint_matrix(painter, block, QRectF(x, y, width / _FIGURE_SCALE, _MATRIX_HEIGHT), PRINT)

    return Strip(_MATRIX_HEIGHT * _FIGURE_SCALE, _scaled(paint, _FIGURE_SCALE), 4)


def _picture(block: Picture, width: float, room: float) -> Strip:
    """A figure as a strip, which grows beyond the block's height where its text needs that."""
    figure = block.figure
    legend = block.figure.base.legend
    if len(legend) > _LONGEST_LEGEND:
        rest = f"The tables name the other {len(legend) - _LONGEST_LEGEND + 1}."
        figure = replace(figure, base=replace(figure.base, legend=legend[: _LONGEST_LEGEND - 1], legend_note=rest))
    plate = fitted_plate(figure, width / _FIGURE_SCALE, block.height / _FIGURE_SCALE)
    scale = min(_FIGURE_SCALE, room / plate.height)

    def lowered(by: float) -> Strip:
        return _picture(replace(block, height=block.height - by), width, room)

    return Strip(plate.height * scale, _scaled(plate.paint, scale), 4, block.keep_with_next, lowered=lowered)


def _illustration(block: Illustration, width: float, room: float) -> Strip:
    """A finished figure at its printed size, unless that is larger than the page."""
    try:
        sheet = Sheet(block)
    except InputError:  # A height that cannot hold its text must not stop the whole report.
        sheet = Sheet(replace(block, plan=replace(block.plan, height_mm=None)))
    size = sheet.size_mm * PER_MM
    scale = min(1, width / size.width(), room / size.height())
    paint = _scaled(lambda painter, *_: sheet.paint(painter), scale)
    indent = (width - size.width() * scale) / 2
    whole = Strip(size.height() * scale, lambda painter, x, y: paint(painter, x + indent, y), 12, keep_with_next=True)
    return _shrinkable(whole, width)


def _shrinkable(strip: Strip, width: float) -> Strip:
    def lowered(by: float) -> Strip:
        scale = max(_SMALLEST_DRAWING, 1 - by / strip.height)
        paint = _scaled(strip.paint, scale)
        indent = width * (1 - scale) / 2
        return replace(strip, height=strip.height * scale, paint=lambda painter, x, y: paint(painter, x + indent, y))

    return replace(strip, lowered=lowered)


def _flow(block: Flow, width: float, room: float) -> Iterator[Strip]:
    """A flow diagram in one piece, unless a long stem of steps has to go on over the page."""
    whole = FlowLayout(block, width)
    if whole.height < room / 2:
        yield _shrinkable(Strip(whole.height, whole.paint, 6), width)
        return
    is_first = True
    while len(block.branches) == 1 and block.branches[0].branches:
        layout = FlowLayout(replace(block, branches=(Flow(""),)), width)
        yield Strip(layout.height, layout.paint, 6 if is_first else 0, keep_with_next=True, may_end_page=not is_first)
        block = block.branches[0]
        is_first = False
    layout = FlowLayout(block, width)
    yield Strip(layout.height, layout.paint, 6 if is_first else 0)


def _logo(block: Logo, width: float) -> Strip:
    image = QImage.fromData(block.png)
    size = QSizeF(image.size()).scaled(width, _LOGO_HEIGHT, Qt.AspectRatioMode.KeepAspectRatio)

    def paint(painter: QPainter, x: float, y: float) -> None:
        painter.drawImage(QRectF(QPointF(x + width - size.width(), y), size), image)

    return Strip(size.height(), paint)


def _signatures(block: Signatures, width: float) -> Strip:
    above = _DECISION_ROOM if block.decision else 0

    def paint(painter: QPainter, x: float, y: float) -> None:
        if block.decision:
            draw_line(painter, x, y + above / 2, block.decision, Face(12, True), PRINT.ink)
        for place, role in enumerate(block.roles, 1):
            line = y + above + place * _SIGNING_ROOM - 16
            for caption, start, end in ((role, 0, 0.37), ("Signature", 0.4, 0.77), ("Date", 0.8, 1)):
                painter.setPen(pen(PRINT.muted, 0.7))
                painter.drawLine(QPointF(x + start * width, line), QPointF(x + end * width, line))
                draw_line(painter, x + start * width, line + 9, caption, Face(10), PRINT.muted)

    return Strip(above + len(block.roles) * _SIGNING_ROOM, paint, 8, never_alone=True)


def _side_by_side(block: SideBySide, width: float, room: float) -> Iterator[Strip]:
    """Two columns of blocks. Where they would be too tall to keep whole, one follows the other."""
    joined = _joined(block, width, room)
    *first, last = [joined] if joined.height < 0.6 * room else strips((*block.left, *block.right), width, room)
    yield from (*first, replace(last, keep_with_next=block.keep_with_next))


def _joined(block: SideBySide, width: float, room: float) -> Strip:
    left_width = (width - _GUTTER) * block.left_share
    placed: list[tuple[Strip, float, float]] = []
    height = 0.0
    for blocks, left, share in (
        (block.left, 0.0, left_width),
        (block.right, left_width + _GUTTER, width - left_width - _GUTTER),
    ):
        top = 0.0
        for strip in strips(blocks, share, room):
            top += strip.space_above if top else 0
            placed.append((strip, left, top))
            top += strip.height
        height = max(height, top)

    def paint(painter: QPainter, x: float, y: float) -> None:
        for strip, left, top in placed:
            strip.paint(painter, x + left, y + top)

    def lowered(by: float) -> Strip:
        left, right = (
            tuple(replace(part, height=part.height - by) if isinstance(part, Picture) else part for part in blocks)
            for blocks in (block.left, block.right)
        )
        return _joined(replace(block, left=left, right=right), width, room)

    has_picture = any(isinstance(part, Picture) for part in (*block.left, *block.right))
    whole = Strip(height, paint, 8, block.keep_with_next)
    return replace(whole, lowered=lowered) if has_picture else _shrinkable(whole, width)
