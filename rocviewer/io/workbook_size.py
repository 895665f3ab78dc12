"""Measures a zipped workbook before it is parsed: the parser sets memory aside for a sheet's whole rectangle."""

import io
import re
import zipfile
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, field
from xml.parsers import expat

from rocviewer.data.questions import ReadingError
from rocviewer.io import limits
from rocviewer.io.files import SAVE_AS_TABLE, password_error
from rocviewer.io.merged import Merge
from rocviewer.io.sheet_looks import Looks, chunks, column_number, members_by_sheet
from rocviewer.support.errors import InputError

_FREE_CELLS = 5_000_000  # a rectangle this large is harmless however empty it is
_MOST_CELLS_PER_STORED = 20
_REFERENCE = re.compile(rb"""<(?:\w+:)?c\s[^>]*?\br=["']([A-Z]+)([0-9]+)["'][^>]*(?<!/)>""")


@dataclass
class Extent:
    """How far a sheet's cells reach, and how many of them the file stores."""

    rows: int = 0
    columns: int = 0
    stored: int = 0
    wide_rows: int = 0  # those with several cells

    @property
    def is_stretched(self) -> bool:
        """Whether the sheet's rectangle is both large and almost empty."""
        return self.rows * self.columns > max(_FREE_CELLS, _MOST_CELLS_PER_STORED * self.stored)

    def check(self) -> None:
        """Refuses a sheet that would take far more memory than its data."""
        if self.is_stretched:
            raise ReadingError(
                f"The sheet reaches row {self.rows:,} and column {self.columns:,}, far beyond the data that it holds.",
                "Copy the table alone into a new workbook, or save it as a CSV file.",
            )


@dataclass(frozen=True)
class Measured:
    """A workbook that is safe to parse, with what measuring it showed about its sheets."""

    data: bytes  # safe to open
    stretched: dict[str, Extent] = field(default_factory=dict)  # the sheets that must not be parsed
    merges: dict[str, list[Merge]] = field(default_factory=dict)  # of OpenDocument, where the parser gives none
    looks: dict[str, Looks] = field(default_factory=dict)  # of OpenDocument too


def measure(data: bytes) -> Measured:
    """Finds how far each sheet reaches. Refuses an archive that is too large, locked or no workbook."""
    with zipfile.ZipFile(io.BytesIO(data)) as archive:
        members = archive.infolist()
        limits.check_bytes(sum(member.file_size for member in members), "Unpacked, this workbook is")
        names = set(archive.namelist())
        manifest = archive.read("META-INF/manifest.xml") if "META-INF/manifest.xml" in names else b""
        if any(member.flag_bits & 1 for member in members) or b"encryption-data" in manifest:
            raise password_error()
        if "content.xml" not in names and not any(name.lower().startswith("xl/") for name in names):
            raise InputError("This is a zip archive or a document, not a workbook.", SAVE_AS_TABLE)
        stretched: dict[str, Extent] = {}
        for member in members:
            # Reading it all also proves that the stated size is true.
            if member.filename != "content.xml" and member.filename.lower().endswith(".xml"):
                extent = _measure_xlsx(chunks(archive, member.filename))
                if extent.is_stretched:
                    sheets = [name for name, part in members_by_sheet(archive).items() if part == member.filename]
                    if not sheets:
                        extent.check()
                    stretched |= dict.fromkeys(sheets, extent)
        return _measure_ods(data, archive) if "content.xml" in names else Measured(data, stretched)


def _measure_xlsx(parts: Iterator[bytes]) -> Extent:
    extent = Extent()
    rest = b""
    for chunk in parts:
        text = rest + chunk
        rest = text[text.rfind(b"<") :][:1000]
        if cells := _REFERENCE.findall(text):
            widths = Counter(row for _, row in cells)
            extent.stored += len(cells)
            extent.wide_rows += sum(width > 1 for width in widths.values())
            extent.rows = max(extent.rows, *map(int, widths))
            extent.columns = max(extent.columns, *map(column_number, {letters for letters, _ in cells}))
    return extent


@dataclass
class _OdsSheet:
    name: str
    extent: Extent = field(default_factory=Extent)
    merges: list[Merge] = field(default_factory=list)
    looks: Looks = field(default_factory=Looks)
    start: int = 0  # its first row and its closing tag, as offsets in the XML
    end: int = 0


class _OdsScan:
    """Measures OpenDocument sheets, which can say "this cell, a million times" in a few bytes."""

    def __init__(self) -> None:
        self.sheets: list[_OdsSheet] = []
        self.row = 0
        self.next_row = 0
        self.column = 0
        self.filled = 0  # cells of this row
        self.parser = expat.ParserCreate()
        self.parser.StartElementHandler = self._enter
        self.parser.EndElementHandler = self._leave

    def _enter(self, tag: str, attributes: dict[str, str]) -> None:
        if tag == "table:table":
            self.sheets.append(_OdsSheet(attributes.get("table:name", "")))
            self.next_row = 0
            return
        if self.sheets and not self.sheets[-1].start:
            self.sheets[-1].start = self.parser.CurrentByteIndex
        if tag == "table:table-row":
            self.row = self.next_row
            self.column = 0
            self.filled = 0
            self.next_row += int(attributes.get("table:number-rows-repeated", 1))
            if attributes.get("table:visibility") in ("collapse", "filter"):
                self.sheets[-1].looks.hidden_rows.append(range(self.row + 1, self.next_row + 1))
        elif tag in ("table:table-cell", "table:covered-table-cell"):
            self._cell(self.sheets[-1], attributes)

    def _cell(self, sheet: _OdsSheet, attributes: dict[str, str]) -> None:
        down = int(attributes.get("table:number-rows-spanned", 1))
        across = int(attributes.get("table:number-columns-spanned", 1))
        if max(down, across) > 1:
            sheet.merges.append(Merge(self.row, self.column, self.row + down - 1, self.column + across - 1))
        first = self.column
        self.column += int(attributes.get("table:number-columns-repeated", 1))
        if attributes.get("office:value-type") == "percentage":
            for column in range(first, min(self.column, limits.MAX_COLUMNS)):
                sheet.looks.add_percent(column, range(self.row + 1, self.next_row + 1))
        if "office:value-type" in attributes:
            extent = sheet.extent
            self.filled += 1
            extent.stored += 1
            if self.filled == 2:
                extent.wide_rows += 1
            extent.rows = self.next_row
            extent.columns = max(extent.columns, self.column)

    def _leave(self, tag: str) -> None:
        if tag == "table:table":
            self.sheets[-1].end = self.parser.CurrentByteIndex


def _measure_ods(data: bytes, archive: zipfile.ZipFile) -> Measured:
    scan = _OdsScan()
    for chunk in chunks(archive, "content.xml"):
        scan.parser.Parse(chunk)
    stretched = [sheet for sheet in scan.sheets if sheet.extent.is_stretched]
    extents = [sheet.extent for sheet in scan.sheets if not sheet.extent.is_stretched]
    # The parser lays out all sheets of this format at once, so they share one allowance.
    excess = sum(extent.rows * extent.columns - _MOST_CELLS_PER_STORED * extent.stored for extent in extents)
    if excess > 4 * _FREE_CELLS:
        raise InputError("The sheets reach far beyond the data that they hold.", SAVE_AS_TABLE)
    return Measured(
        _emptied(archive, stretched) if stretched else data,
        {sheet.name: sheet.extent for sheet in stretched},
        {sheet.name: sheet.merges for sheet in scan.sheets},
        {sheet.name: sheet.looks for sheet in scan.sheets},
    )


def _emptied(archive: zipfile.ZipFile, sheets: list[_OdsSheet]) -> bytes:
    """A copy of an OpenDocument workbook in which these sheets have no cells."""
    content = bytearray(archive.read("content.xml"))
    for sheet in reversed(sheets):
        del content[sheet.start : sheet.end]
    copy = io.BytesIO()
    with zipfile.ZipFile(copy, "w") as target:
        for name in archive.namelist():
            target.writestr(name, content if name == "content.xml" else archive.read(name))
    return copy.getvalue()
