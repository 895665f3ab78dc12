"""HTML tables and Excel 2003's XML, which laboratory systems write and name `.xls`.

Each is copied into a workbook in memory, so that headers, merged cells, percentages and hidden rows have one reader.
"""

import codecs
import io
import re
from dataclasses import dataclass, field, replace
from datetime import datetime
from html.parser import HTMLParser
from xml.etree.ElementTree import Element, fromstring

import xlsxwriter
from typing_extensions import override

from rocviewer.data.table import Reading
from rocviewer.io.files import SAVE_AS_TABLE, damaged_error
from rocviewer.io.grid import Grid
from rocviewer.io.merged import Merge
from rocviewer.io.sheets import told_apart
from rocviewer.io.text.decoding import known_name, to_utf8
from rocviewer.io.workbook import read_workbook
from rocviewer.support.errors import InputError

_MOST_ROWS = 1_048_576
_MOST_COLUMNS = 16_384
_MOST_COVERED = 5_000_000  # by a sheet's merged cells
_LONGEST_NAME = 25  # a workbook allows 31 letters, and a repeated name gets a number
_DECLARED = re.compile(rb"""(?i)<(?:meta\s[^>]*charset|\?xml\s[^>]*encoding)\s*=\s*["']?([\w-]+)""")
_BARE_LIMIT = re.compile(r"""<(?=[A-Za-z][^<>="']*<)""")  # `<LOD</td>` would pass for a tag, and be lost
_RAISED = str.maketrans("0123456789+-−", "⁰¹²³⁴⁵⁶⁷⁸⁹⁺⁻⁻")
_NAMED_FORMATS = {"Percent": "0.00%", "Short Time": "h:mm", "Medium Time": "h:mm", "Long Time": "h:mm:ss"}


@dataclass
class _Sheet:
    name: str
    cells: dict[tuple[int, int], tuple[object, str]] = field(default_factory=dict)  # values with their number formats
    merges: list[Merge] = field(default_factory=list)
    covered: set[tuple[int, int]] = field(default_factory=set)
    hidden_rows: list[int] = field(default_factory=list)

    def place(self, row: int, column: int, down: int, across: int) -> None:
        """Makes room for a cell that spans these many rows and columns."""
        if min(row, column) < 0:
            raise damaged_error("workbook")
        too_far = row + down > _MOST_ROWS or column + across > _MOST_COLUMNS
        if too_far or len(self.covered) + down * across > _MOST_COVERED:
            raise InputError("The table reaches further than a spreadsheet can.", "Export it as a CSV file instead.")
        if down * across > 1:
            self.merges.append(Merge(row, column, row + down - 1, column + across - 1))
            self.covered.update((row + below, column + beside) for below in range(down) for beside in range(across))


def read_web_page(data: bytes, asked: Reading) -> Grid:
    """One table of a web page. Each counts as a sheet, and its cells are read as a text file's are."""
    text, encoding = _text_of(data, asked)
    page = _Page()
    page.feed(_BARE_LIMIT.sub("&lt;", text))
    page.close()
    if page.open_tables:
        raise damaged_error("web page")
    if not page.sheets:
        raise InputError("This is a web page without a table.", f"Open it in your spreadsheet. {SAVE_AS_TABLE}")
    return _read_sheets(page.sheets, asked, encoding)


def read_xml_spreadsheet(data: bytes, asked: Reading) -> Grid:
    """One sheet of a workbook in Excel 2003's XML.

    No entity can expand here: a file that declares any before its root is not taken for a spreadsheet.
    """
    text, encoding = _text_of(data, asked)
    root = fromstring(text.strip())
    formats = {}
    for style in root.iterfind("{*}Styles/{*}Style"):
        for number_format in style.iterfind("{*}NumberFormat"):
            code = _attributes(number_format).get("Format", "")
            formats[_attributes(style).get("ID", "")] = _NAMED_FORMATS.get(code, code if "%" in code else "")
    return _read_sheets([_xml_sheet(sheet, formats) for sheet in root.iterfind("{*}Worksheet")], asked, encoding)


def _text_of(data: bytes, asked: Reading) -> tuple[str, str]:
    """The text and its encoding, which such a file often states."""
    declared = None if data.startswith(codecs.BOM_UTF8) else _DECLARED.search(data[:4096])
    declared_name = declared[1].decode() if declared else None
    text, encoding = to_utf8(data, asked.encoding or known_name(declared_name))
    return text.decode(), encoding


def _read_sheets(sheets: list[_Sheet], asked: Reading, encoding: str) -> Grid:
    content = io.BytesIO()
    options = {"in_memory": True, "default_date_format": "yyyy-mm-dd hh:mm:ss", "nan_inf_to_errors": True}
    book = xlsxwriter.Workbook(content, options)
    codes = {code for sheet in sheets for _, code in sheet.cells.values() if code}
    formats = {code: book.add_format({"num_format": code}) for code in codes}
    names = (re.sub(r"[\[\]:*?/\\]", " ", sheet.name)[:_LONGEST_NAME].strip("' ") or "Table" for sheet in sheets)
    for sheet, name in zip(sheets, told_apart(names), strict=True):
        target = book.add_worksheet(name)
        for merge in sheet.merges:
            target.merge_range(*merge, "")
        for row in sheet.hidden_rows:
            target.set_row(row, options={"hidden": True})
        for (row, column), (value, code) in sheet.cells.items():
            if isinstance(value, str):
                target.write_string(row, column, value)  # never a formula or a link
            else:
                target.write(row, column, value, formats.get(code))
    book.close()
    grid = read_workbook(content.getvalue(), asked)
    return replace(grid, found=replace(grid.found, encoding=encoding))


def _attributes(element: Element) -> dict[str, str]:
    """An element's attributes without their namespace, which not every program writes."""
    return {name.rpartition("}")[2]: value for name, value in element.items()}


def _xml_sheet(worksheet: Element, formats: dict[str, str]) -> _Sheet:
    """A worksheet's cells. Blank rows and cells are not stored: the next one states its own index, counted from 1."""
    sheet = _Sheet(_attributes(worksheet).get("Name", ""))
    column_styles = {}
    column = 0
    for element in worksheet.iterfind("{*}Table/{*}Column"):
        about = _attributes(element)
        first = int(about.get("Index", column + 1)) - 1
        column = min(first + 1 + int(about.get("Span", 0)), _MOST_COLUMNS)
        column_styles.update(dict.fromkeys(range(max(first, 0), column), about.get("StyleID", "")))
    row = 0
    for line in worksheet.iterfind("{*}Table/{*}Row"):
        about_row = _attributes(line)
        row = int(about_row.get("Index", row + 1)) - 1
        if about_row.get("Hidden") == "1":
            sheet.hidden_rows.append(row)
        column = 0
        for cell in line.iterfind("{*}Cell"):
            about = _attributes(cell)
            column = int(about.get("Index", column + 1)) - 1
            across = 1 + int(about.get("MergeAcross", 0))
            sheet.place(row, column, 1 + int(about.get("MergeDown", 0)), across)
            value = _xml_value(cell.find("{*}Data"))
            if value != "":
                style = about.get("StyleID") or about_row.get("StyleID") or column_styles.get(column, "")
                sheet.cells[row, column] = value, formats.get(style, "")
            column += across
        row += 1 + int(about_row.get("Span", 0))
    return sheet


def _xml_value(stored: Element | None) -> object:
    if stored is None:
        return ""
    for raised in stored.iterfind(".//{*}Sup"):
        for part in raised.iter():
            part.text = (part.text or "").translate(_RAISED)
    text = "".join(stored.itertext())
    kind = _attributes(stored).get("Type")
    try:
        if kind == "Number":
            return float(text)
        if kind == "DateTime":
            return datetime.fromisoformat(text).replace(tzinfo=None)
    except ValueError:
        return text  # such as `<0.5` in a column that its program calls numeric
    return text.strip() == "1" if kind == "Boolean" else text


@dataclass
class _OpenTable:
    sheet: _Sheet
    row: int = -1
    next_column: int = 0
    is_in_row: bool = False
    cell: tuple[int, int] | None = None
    words: list[str] = field(default_factory=list)  # of the open cell or caption

    def take_words(self) -> str:
        text = " ".join("".join(self.words).split())
        self.words.clear()
        return text

    def start_row(self) -> None:
        self.end_cell()
        self.row += 1
        self.next_column = 0
        self.is_in_row = True

    def start_cell(self, down: int, across: int) -> None:
        self.end_cell()
        if not self.is_in_row:
            self.start_row()
        while (self.row, self.next_column) in self.sheet.covered:
            self.next_column += 1
        self.sheet.place(self.row, self.next_column, down, across)
        self.cell = self.row, self.next_column
        self.next_column += across

    def end_cell(self) -> None:
        text = self.take_words()
        if self.cell is not None and text:
            self.sheet.cells[self.cell] = text, ""
        self.cell = None


class _Page(HTMLParser):
    """Collects a page's tables. A row or cell needs no end tag, and a table may stand in another's cell."""

    def __init__(self) -> None:
        super().__init__()
        self.sheets: list[_Sheet] = []
        self.open_tables: list[_OpenTable] = []
        self._inside = ""  # the last tag, until any tag ends
        self._is_raised = False

    @override
    def handle_starttag(self, tag: str, attrs: list[tuple[str, str | None]]) -> None:
        self._inside = tag
        if tag == "table":
            self.sheets.append(_Sheet(f"Table {len(self.sheets) + 1}"))
            self.open_tables.append(_OpenTable(self.sheets[-1]))
        if not self.open_tables:
            return
        table = self.open_tables[-1]
        about = {name: value or "" for name, value in attrs}
        if tag == "tr":
            table.start_row()
            if "hidden" in about or re.search(r"display\s*:\s*none", about.get("style", "")):
                table.sheet.hidden_rows.append(table.row)
        elif tag in ("td", "th"):
            self._is_raised = False
            table.start_cell(_span(about.get("rowspan", "")), _span(about.get("colspan", "")))
        elif tag in ("br", "p", "div", "li"):
            table.words.append(" ")
        elif tag == "sup":
            self._is_raised = True  # or 10⁵ would be read as 105

    @override
    def handle_endtag(self, tag: str) -> None:
        self._inside = ""
        if not self.open_tables:
            return
        table = self.open_tables[-1]
        if tag == "sup":
            self._is_raised = False
        elif tag == "caption":
            table.sheet.name = table.take_words() or table.sheet.name
        elif tag in ("td", "th"):
            table.end_cell()
        elif tag == "tr":
            table.end_cell()
            table.is_in_row = False
        elif tag in ("table", "body", "html"):
            self.open_tables.pop().end_cell()

    @override
    def handle_data(self, data: str) -> None:
        if self.open_tables and self._inside not in ("script", "style"):
            self.open_tables[-1].words.append(data.translate(_RAISED) if self._is_raised else data)


def _span(text: str) -> int:
    return max(int(text), 1) if text.strip().isdecimal() else 1
