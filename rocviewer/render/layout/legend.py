"""A legend: a table of curves with their figures, or a line of names."""

import math
from dataclasses import dataclass, field, replace

from PySide6.QtCore import QPointF, QRectF, QSizeF
from PySide6.QtGui import QPainter

from rocviewer.document.figures.shapes import Base, LegendEntry
from rocviewer.render.layout.lettering import LINE_HEIGHT, Lettering, Typeface
from rocviewer.render.shapes import paint_sample

_SAMPLE = 28
_GAP = 9
_NARROWEST_NAME = 64
_WIDEST_THRESHOLD = 100
_SPARE = 8


@dataclass
class Legend:
    """A legend's texts and samples, laid out from its own top left corner."""

    size: QSizeF = field(default_factory=QSizeF)
    texts: list[Lettering] = field(default_factory=list)
    samples: list[tuple[LegendEntry, QPointF]] = field(default_factory=list)
    threshold_cells: list[QRectF] = field(default_factory=list)

    def paint(self, painter: QPainter, corner: QPointF, paper: str) -> None:
        """Paints the legend with its top left corner here. The window writes `threshold_cells` itself."""
        painter.save()
        painter.translate(corner)
        for entry, start in self.samples:
            paint_sample(painter, entry, start, _SAMPLE - 6, paper)
        for text in self.texts:
            text.paint(painter)
        painter.restore()


def _columns(base: Base, typeface: Typeface) -> list[list[Lettering]]:
    """The table's columns after the names, each with its heading first."""

    def column(heading: str, cells: list[str]) -> list[Lettering]:
        lettered = (typeface.set(cell, align="right", bold=typeface.look.has_bold_figures) for cell in cells)
        return [typeface.aside(heading, align="right"), *lettered]

    entries = base.legend
    has_limits = any(entry.limits for entry in entries)
    title = f"{base.legend_title} ({base.legend_interval})" if has_limits else base.legend_title
    figures = [f"{entry.figure} ({entry.limits})" if entry.limits else entry.figure for entry in entries]
    columns = [column(title, figures)]
    if any(entry.cases for entry in entries):
        columns.append(column("Cases", [entry.cases for entry in entries]))
    if _has_thresholds(base):
        cells = [_thresholds_cell(entry, typeface) for entry in entries]
        columns.append([typeface.aside("Threshold", align="right"), *cells])
    return columns


def _has_thresholds(base: Base) -> bool:
    return any(entry.thresholds for entry in base.legend)


def _thresholds_cell(entry: LegendEntry, typeface: Typeface) -> Lettering:
    """An entry's thresholds, one to a line. The window's cell is blank and roomy, since a drag changes it."""
    texts = [typeface.set(text, _WIDEST_THRESHOLD, "right") for text in entry.thresholds or ("",)]
    if typeface.look.is_cramped:
        return replace(texts[0], lines=(), box=QRectF(0, 0, _widest(texts) + _SPARE, LINE_HEIGHT))
    lines = tuple(line for text in texts for line in text.lines)
    return replace(texts[0], lines=lines, box=QRectF(0, 0, _widest(texts), len(lines) * LINE_HEIGHT))


def _widest(texts: list[Lettering]) -> float:
    return max(text.box.width() for text in texts)


def narrowest_table(base: Base, typeface: Typeface) -> float:
    """The least room in which a table legend's names can still be read."""
    names = _widest([typeface.set(entry.name) for entry in base.legend])
    figures = sum(_GAP + _widest(column) for column in _columns(base, typeface))
    return _SAMPLE + min(names, max(_NARROWEST_NAME, names / 3)) + figures + 1


def table_legend(base: Base, typeface: Typeface, room: float, most_rows: float = math.inf) -> Legend:
    """A legend with a row for each entry. Beyond `most_rows`, the last row says how many more there are."""
    entries = base.legend if len(base.legend) <= most_rows else base.legend[: int(most_rows) - 1]
    columns = _columns(base, typeface)
    widths = [_GAP + _widest(column) for column in columns]
    # A name may reach under the first heading, where there is no room to wrap it.
    overlap = widths[0] - _GAP - _widest(columns[0][1:]) if typeface.look.is_cramped else 0
    names = [typeface.set(entry.name, room - _SAMPLE - sum(widths) + overlap) for entry in entries]
    left = max(_SAMPLE + _widest(names) - overlap, 0)
    corner = typeface.set(" ")
    footnote = base.legend_note
    if footnote and typeface.look.is_cramped:  # The headings' row has room to spare.
        corner = typeface.quiet().set(footnote, room - sum(widths), larger=-1)
        left = max(left, corner.box.width())
        footnote = ""
    legend = Legend()
    top = 0.0
    for row, name in enumerate([corner, *names]):
        legend.texts.append(name.at(_SAMPLE if row else 0, top, 0))
        if row:
            legend.samples.append((entries[row - 1], QPointF(0, top + LINE_HEIGHT / 2)))
        legend.texts += [column[row].at(left + sum(widths[:place]), top, 0) for place, column in enumerate(columns, 1)]
        if row and _has_thresholds(base):
            cell = QRectF(left + sum(widths[:-1]) + _GAP, top, widths[-1] - _GAP, LINE_HEIGHT)
            legend.threshold_cells.append(cell)
        top += max(name.box.height(), columns[-1][row].box.height(), LINE_HEIGHT) + typeface.look.row_gap
    if len(entries) < len(base.legend):
        footnote = f"and {len(base.legend) - len(entries)} more"
    last = typeface.aside(footnote, left + sum(widths)).at(0, top, 0)
    legend.texts.append(last)
    legend.size = QSizeF(left + sum(widths), last.box.bottom())
    return legend


def line_legend(base: Base, typeface: Typeface, room: float) -> Legend:
    """A legend of the names and then the title. They run on to further lines, unless the look is cramped."""
    legend = Legend()
    is_one_line = typeface.look.is_cramped
    x = top = bottom = right = 0.0
    for entry in (*base.legend, None):  # None stands for the title.
        indent = _SAMPLE if entry else 0
        if entry:
            text = typeface.set(entry.name, room - indent)
        else:
            text = typeface.aside(base.legend_title, room - x if is_one_line else room)
        if x + indent + text.box.width() > room and not is_one_line:
            x = 0
            top = bottom
        if entry:
            legend.samples.append((entry, QPointF(x, top + LINE_HEIGHT / 2)))
        drop = max(LINE_HEIGHT - text.box.height(), 0) / 2 if text.lines else 0  # centres small text on the line
        text = text.at(x + indent, top + drop, 0)
        legend.texts.append(text)
        x = text.box.right() + typeface.look.name_gap
        bottom = max(bottom, text.box.bottom())
        right = max(right, text.box.right())
    legend.size = QSizeF(right, bottom)
    return legend
