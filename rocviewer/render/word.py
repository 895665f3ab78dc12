"""A document to a Word file, with Word's own styles, tables and captions."""

import io
from collections import Counter
from collections.abc import Sequence
from dataclasses import replace
from datetime import UTC, datetime
from itertools import groupby
from operator import itemgetter

import docx
from docx.enum.style import WD_STYLE_TYPE
from docx.enum.text import WD_ALIGN_PARAGRAPH
from docx.oxml import OxmlElement
from docx.oxml.ns import qn
from docx.oxml.xmlchemy import BaseOxmlElement
from docx.shape import InlineShape
from docx.shared import Inches, Mm, Pt, RGBColor
from docx.table import Table, _Cell
from docx.text.paragraph import Paragraph
from PySide6.QtCore import Qt
from PySide6.QtGui import QColor, QImage, QPainter

from rocviewer.document.blocks import (
    FLOW_CAPTION,
    Block,
    Document,
    Flow,
    Illustration,
    Logo,
    Matrix,
    NewPage,
    Picture,
    SideBySide,
    Signatures,
    Text,
    is_note_on,
)
from rocviewer.document.common_columns import matrix_table
from rocviewer.document.figures.palette import PRINT
from rocviewer.document.tables import ResultTable, text_table
from rocviewer.render.direction import stretches
from rocviewer.render.fonts import Face, start_drawing
from rocviewer.render.outputs import image_bytes
from rocviewer.render.pages import DPI, HINTS
from rocviewer.render.table_strips import broken, column_widths
from rocviewer.render.text import legible
from rocviewer.render.typeset import strips
from rocviewer.support.progress import Progress

_PAPERS_MM = {"a4": (210, 297), "letter": (215.9, 279.4)}
_MARGIN_MM = 17.5
_PICTURE_DPI = 300
_TALLEST_PICTURE = 860
_TOP_MARGIN_MM = 15
_TALLEST_STACKED = 265  # of a picture whose neighbour in the PDF stands under it here
_LOGO_HEIGHT = Mm(12)
_CELL_PIXELS = 11  # the size at which a table is measured, for the style "cell"
_LEFT_TO_RIGHT_MARK = "\u200e"
_WORD_2013 = "15"  # the newest mode; any older one opens as "Compatibility Mode"
# By a text's style: the name in Word, the size in points, the space before it, and the colour behind it.
_STYLES = {
    "title": ("Title", 18, 0, ""),
    "heading": ("Heading 1", 12, 12, ""),
    "subheading": ("Heading 2", 10, 8, ""),
    "prose": ("Body Text", 9.5, 6, ""),
    "body": ("Normal", 9, 3, ""),
    "caption": ("Caption", 8.5, 5, ""),
    "note": ("Note", 8, 3, ""),
    "finding": ("Finding", 10, 10, PRINT.selection),
    "notice": ("Notice", 9, 4, PRINT.warning_paper),
    "pass": ("Criteria met", 13, 10, PRINT.good_paper),
    "fail": ("Criteria not met", 13, 10, PRINT.bad_paper),
    "provisional": ("Criteria met provisionally", 13, 10, PRINT.warning_paper),
    "cell": ("Table text", 8, 1, ""),
}
_BOLD_STYLES = ("title", "heading", "subheading", "pass", "fail", "provisional")


def _add_text(paragraph: Paragraph, text: str, bold: bool = False) -> None:
    """Adds the text. A right-to-left name gets its own run between two marks, or it would turn signs round."""
    for stretch, is_from_right in stretches(legible(text)):
        if is_from_right:
            paragraph.add_run(_LEFT_TO_RIGHT_MARK)
        font = paragraph.add_run(stretch).font
        if bold:
            font.bold = font.cs_bold = True
        if is_from_right:
            font.rtl = True
            paragraph.add_run(_LEFT_TO_RIGHT_MARK)


def _property(text: str) -> str:
    """The text cut to the 255 characters that a property of a Word document holds."""
    return legible(text)[:255]


def _element(tag: str, **attributes: object) -> BaseOxmlElement:
    return OxmlElement(f"w:{tag}", {qn(f"w:{name}"): str(value) for name, value in attributes.items()})


def _add_field(paragraph: Paragraph, code: str, shown: object) -> None:
    field = _element("fldSimple", instr=code)
    field.append(paragraph.add_run(str(shown))._r)
    paragraph._p.append(field)


def _remove_margins(picture: InlineShape) -> None:
    """Sets a picture's side margins to zero. LibreOffice would add some, and push a wide one off the text."""
    for side in ("distL", "distR"):
        picture._inline.set(side, "0")


def _underline(cell: _Cell, colour: str) -> None:
    borders = _element("tcBorders")
    borders.append(_element("bottom", val="single", sz=4, color=colour))
    cell._tc.get_or_add_tcPr().append(borders)


def _add_spanners(table: Table, spanners: Sequence[str], style: str) -> None:
    """A row above the headings, in which a cohort's name stands once over all its columns."""
    row = table.add_row()  # type: ignore[no-untyped-call]
    row._tr.get_or_add_trPr().extend(map(_element, ("cantSplit", "tblHeader")))
    for spanner, run in groupby(zip(spanners, row.cells, strict=True), key=itemgetter(0)):
        cells = [cell for _, cell in run]
        merged = cells[0].merge(cells[-1])
        paragraph = merged.paragraphs[0]
        paragraph._p.style = style
        _add_text(paragraph, spanner, bold=True)
        paragraph.alignment = WD_ALIGN_PARAGRAPH.CENTER
        paragraph.paragraph_format.keep_with_next = True
        if spanner:
            _underline(merged, "000000")


def _lone_picture(blocks: Sequence[Block]) -> Picture | None:
    """The picture, if nothing else is there but the titles that its caption in Word stands for."""
    rest = [block for block in blocks if not (isinstance(block, Text) and block.style in ("caption", "subheading"))]
    return rest[0] if len(rest) == 1 and isinstance(rest[0], Picture) else None


def _as_table(matrix: Matrix) -> ResultTable:
    table = matrix_table(matrix.counts, matrix.words)
    return replace(table, title=f"{table.title}, {matrix.cohort} cohort") if matrix.cohort else table


def _lowered(block: Block) -> Block:
    return replace(block, height=min(block.height, _TALLEST_STACKED)) if isinstance(block, Picture) else block


class _WordFile:
    def __init__(self, document: Document) -> None:
        self.file = docx.Document()
        self._numbers = Counter[str]()
        self._starts_page = False
        self._heading = ""  # the last one
        width, height = _PAPERS_MM[document.paper]
        self._width = (width - 2 * _MARGIN_MM) / 25.4 * DPI
        page = self.file.sections[0]
        about = self.file.core_properties
        page.page_width = Mm(width)
        page.page_height = Mm(height)
        page.left_margin = page.right_margin = Mm(_MARGIN_MM)
        page.top_margin = page.bottom_margin = Mm(_TOP_MARGIN_MM)
        page.footer_distance = Mm(7)
        about.title = _property(document.title)
        about.author = _property(document.author)
        about.comments = _property(document.footer)
        about.last_modified_by = about.author
        about.created = about.modified = datetime.now(UTC)
        for mode in self.file.settings.element.xpath("w:compat/w:compatSetting[@w:name='compatibilityMode']"):
            mode.set(qn("w:val"), _WORD_2013)
        self._define_styles()
        footer = page.footer.paragraphs[0]
        footer.style = "Note"
        _add_text(footer, f"{document.title} · {document.footer} · page ")
        _add_field(footer, "PAGE", 1)

    def _define_styles(self) -> None:
        styles = self.file.styles
        for key, (name, size, before, fill) in _STYLES.items():
            style = styles[name] if name in styles else styles.add_style(name, WD_STYLE_TYPE.PARAGRAPH)
            style.element._remove_rPr()  # The template's headings have a theme's font and colour.
            style.font.name = "Arial"
            style.font.size = Pt(size)
            style.font.bold = style.font.cs_bold = key in _BOLD_STYLES
            # Right-to-left scripts have a font and a size of their own.
            style.element.rPr.rFonts.set(qn("w:cs"), "Arial")
            style.element.rPr.sz.addnext(_element("szCs", val=round(2 * size)))
            style.font.color.rgb = RGBColor.from_string(PRINT.muted[1:].upper() if key == "note" else "000000")
            if fill:
                style.element.get_or_add_pPr().append(_element("shd", val="clear", fill=fill[1:]))
            spacing = style.paragraph_format
            spacing.space_before = Pt(before)
            spacing.space_after = Pt(min(before, 2))
            spacing.line_spacing = 1
            if fill or key in ("note", "caption"):
                spacing.keep_together = True

    def _paragraph(self, text: str, style: str, keep_with_next: bool = False) -> Paragraph:
        paragraph = self.file.add_paragraph(style=_STYLES[style][0])
        _add_text(paragraph, text)
        paragraph.paragraph_format.keep_with_next = keep_with_next or None
        paragraph.paragraph_format.page_break_before = self._starts_page or None
        self._starts_page = False
        return paragraph

    def _caption(self, kind: str, text: str) -> None:
        """Adds a caption, numbered by a field so that Word renumbers it in a manuscript."""
        self._numbers[kind] += 1
        paragraph = self._paragraph(f"{kind} ", "caption", keep_with_next=kind == "Table")
        _add_field(paragraph, f"SEQ {kind} \\* ARABIC", self._numbers[kind])
        _add_text(paragraph, f". {text}")

    def add(self, blocks: Sequence[Block], width: float | None, progress: Progress, after: Block | None = None) -> None:
        """Adds the blocks to the file. `after` is the block that follows the last of them."""
        for block, following in zip(blocks, [*blocks[1:], after], strict=False):
            progress(None)
            if isinstance(block, Text):
                self._text(block, following)
            elif isinstance(block, SideBySide):
                self._add_both(block, progress, following)
            elif isinstance(block, ResultTable | Matrix):
                table = block if isinstance(block, ResultTable) else _as_table(block)
                # A signature must show what was signed.
                self._table(table, is_note_on(following, block) or isinstance(following, Signatures))
            elif isinstance(block, Picture | Flow | Illustration):
                self._picture(block, width or self._width)
            elif isinstance(block, Logo):
                self._logo(block, width or self._width)
            elif isinstance(block, Signatures):
                rows = [(f"{role}\n", "", "") for role in block.roles]
                self._paragraph(block.decision, "body", keep_with_next=True)
                self._table(text_table("", {"Name": 2, "Signature": 2, "Date": 1}, rows))
            elif isinstance(block, NewPage):
                self._starts_page = not block.may_run_on

    def _text(self, text: Text, following: Block | None) -> None:
        # A picture brings its own caption, and a table's caption stands for a subheading that would say the same.
        is_title_of_table = isinstance(following, ResultTable) and following.has_header and following.title == text.text
        if text.style == "caption" or (is_title_of_table and text.style != "heading"):
            return
        if text.style in ("heading", "subheading"):
            self._heading = text.text
        paragraph = self._paragraph(text.text, text.style, text.keep_with_next or text.style == "title")
        if text.style == "title" and self.file.tables:  # It starts a further study.
            paragraph.paragraph_format.space_before = Pt(28)

    def _add_both(self, block: SideBySide, progress: Progress, following: Block | None) -> None:
        """Adds the sides one under the other, to be edited. Two halves of a table become one, as do two pictures."""
        parts = [*block.left, *block.right]
        pictures = [_lone_picture(side) for side in (block.left, block.right)]
        if pictures[0] and pictures[1]:
            pair = replace(block, left=(pictures[0],), right=(pictures[1],))
            left = pictures[0].figure.caption
            right = pictures[1].figure.caption
            self._drawing(pair, self._width, f"Left: {left} Right: {right}")
            return
        tables = [part for part in parts if isinstance(part, ResultTable)]
        if len(tables) == len(parts) == 2 and tables[0].headings == tables[1].headings:
            parts = [replace(tables[0], rows=tables[0].rows + tables[1].rows)]
        self.add(list(map(_lowered, parts)), self._width * 0.75, progress, following)

    def _logo(self, logo: Logo, width: float) -> None:
        size = QImage.fromData(logo.png).size()
        size.scale(Inches(width / DPI), _LOGO_HEIGHT, Qt.AspectRatioMode.KeepAspectRatio)
        picture = self._paragraph("", "body").add_run().add_picture(io.BytesIO(logo.png), size.width(), size.height())
        _remove_margins(picture)

    def _picture(self, block: Picture | Flow | Illustration, width: float) -> None:
        caption = block.figure.caption if isinstance(block, Picture) else getattr(block, "caption", FLOW_CAPTION)
        self._drawing(block, width, caption)

    def _drawing(self, block: Block, width: float, caption: str) -> None:
        pieces = list(strips([block], width, _TALLEST_PICTURE))
        height = sum(piece.height for piece in pieces) + 4
        zoom = _PICTURE_DPI / DPI
        image = QImage(round(width * zoom + 1), round(height * zoom), QImage.Format.Format_RGB32)
        image.fill(QColor(PRINT.paper))
        with QPainter(image) as painter:
            painter.setRenderHints(HINTS)
            painter.scale(zoom, zoom)
            for place, piece in enumerate(pieces):
                piece.paint(painter, 0, 2 + sum(above.height for above in pieces[:place]))
        paragraph = self._paragraph("", "body", keep_with_next=True)
        paragraph.alignment = WD_ALIGN_PARAGRAPH.CENTER
        shown = Inches(width * min(1, (_TALLEST_PICTURE + 4) / height) / DPI)
        picture = paragraph.add_run().add_picture(io.BytesIO(image_bytes(image)), shown)
        picture._inline.docPr.set("descr", legible(caption))
        _remove_margins(picture)
        self._caption("Figure", caption)

    def _table(self, table: ResultTable, keep_with_next: bool = False) -> None:
        caption = table.caption or table.title
        if table.has_header and caption and caption != self._heading:
            self._caption("Table", caption)
        widths, size = column_widths(table, self._width, lambda size: Face(size, bold=True))
        made = self.file.add_table(0, len(widths))
        style = self.file.styles[_STYLES["cell"][0]].style_id
        made.autofit = False
        margins = _element("tblCellMar")
        margins.extend(_element(side, w=30, type="dxa") for side in ("left", "right"))
        made._tbl.tblPr.insert_element_before(margins, "w:tblLook")
        for column, width in zip(made.columns, widths, strict=True):
            column.width = Inches(width / DPI)
        if any(table.spanners):
            _add_spanners(made, table.spanners, style)
        of_numbers = WD_ALIGN_PARAGRAPH.CENTER if table.marked else WD_ALIGN_PARAGRAPH.RIGHT
        lines = [table.subheadings, *table.texts] if table.has_header else list(table.texts)
        for line, texts in enumerate(lines):
            row = made.add_row()
            is_header = table.has_header and not line
            is_last = line == len(lines) - 1
            table_row = line - 1 if table.has_header else line
            properties = ("cantSplit", "tblHeader") if is_header else ("cantSplit",)
            row._tr.get_or_add_trPr().extend(map(_element, properties))
            is_kept = is_header or table.keeps_next(table_row) or (keep_with_next and is_last)
            cells = zip(row.cells, texts, table.shown.values(), widths, strict=True)
            for place, (cell, text, described, width) in enumerate(cells):
                is_marked = (table_row, place) in table.marked
                paragraph = cell.paragraphs[0]
                paragraph._p.style = style  # By its name, python-docx would search the styles for every cell.
                is_bold = is_header or is_marked or described.style == "strong"
                _add_text(paragraph, broken(text, Face(size), width - 4), is_bold)
                if size < _CELL_PIXELS:
                    half_points = int(2 * _STYLES["cell"][1] * size / _CELL_PIXELS)
                    for run in paragraph.runs:
                        run.font.size = Pt(half_points / 2)
                paragraph.alignment = of_numbers if described.kind.is_number else None
                paragraph.paragraph_format.keep_with_next = is_kept
                if table.has_header:
                    _underline(cell, "000000" if is_header or is_last else PRINT.border[1:])
                if is_marked:
                    cell._tc.get_or_add_tcPr().append(_element("shd", val="clear", fill=PRINT.marked[1:]))


def document_docx(document: Document, progress: Progress) -> bytes:
    """The content of a Word file of the document."""
    start_drawing()
    word = _WordFile(document)
    written = io.BytesIO()
    word.add(document.blocks, None, progress)
    word.file.save(written)
    return written.getvalue()
