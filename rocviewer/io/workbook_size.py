"""Measures a zipped workbook before it is parsed: the parser sets memory aside for a sheet's whole rectangle."""

import io
import re
import zipfile
from collections.abc import Iterator
from xml.parsers import expat

from rocviewer.io import limits
from rocviewer.io.files import SAVE_AS_TABLE, password_error
from rocviewer.model.errors import InputError

_FREE_CELLS = 5_000_000  # a rectangle this large is harmless however empty it is
_MOST_CELLS_PER_STORED = 20
_REFERENCE = re.compile(rb"""<(?:\w+:)?c\s[^>]*?\br=["']([A-Z]+)([0-9]+)["'][^>]*(?<!/)>""")


def check_unpacked_size(data: bytes) -> None:
    with zipfile.ZipFile(io.BytesIO(data)) as archive:
        members = archive.infolist()
        limits.check_bytes(sum(member.file_size for member in members), "Unpacked, this workbook is")
        names = set(archive.namelist())
        manifest = archive.read("META-INF/manifest.xml") if "META-INF/manifest.xml" in names else b""
        if any(member.flag_bits & 1 for member in members) or b"encryption-data" in manifest:
            raise password_error()
        if "content.xml" not in names and not any(name.lower().startswith("xl/") for name in names):
            raise InputError("This is a zip archive or a document, not a workbook.", SAVE_AS_TABLE)
        for member in members:
            if member.filename == "content.xml":
                _measure_ods(_chunks(archive, member))
            elif member.filename.lower().endswith(".xml"):
                _measure_xlsx(_chunks(archive, member))  # reading it all also proves that the stated size is true


def _chunks(archive: zipfile.ZipFile, member: zipfile.ZipInfo) -> Iterator[bytes]:
    with archive.open(member) as stream:
        yield from iter(lambda: stream.read(1 << 22), b"")


def _check_rectangle(rows: int, columns: int, stored: int) -> None:
    if rows * columns > max(_FREE_CELLS, _MOST_CELLS_PER_STORED * stored):
        raise InputError(
            f"A sheet claims to reach row {rows:,} and column {columns:,}, far beyond the data that it holds.",
            "Copy the table alone into a new workbook, or save it as a CSV file.",
        )
    limits.check_shape(rows, columns)


def _measure_xlsx(chunks: Iterator[bytes]) -> None:
    rows = columns = stored = 0
    rest = b""
    for chunk in chunks:
        text = rest + chunk
        rest = text[text.rfind(b"<") :][:1000]
        if cells := _REFERENCE.findall(text):
            stored += len(cells)
            rows = max(rows, *map(int, {row for _, row in cells}))
            columns = max(columns, *map(_column_number, {letters for letters, _ in cells}))
    _check_rectangle(rows, columns, stored)


def _column_number(letters: bytes) -> int:
    return sum((letter - 64) * 26**place for place, letter in enumerate(reversed(letters)))


class _OdsExtent:
    """An OpenDocument sheet says "this cell, a million times" in a few bytes."""

    def __init__(self) -> None:
        self.row = self.column = self.rows = self.columns = self.stored = 0

    def enter(self, tag: str, attributes: dict[str, str]) -> None:
        if tag == "table:table":
            self.row = 0
        elif tag == "table:table-row":
            self.row += int(attributes.get("table:number-rows-repeated", 1))
            self.column = 0
        elif tag in ("table:table-cell", "table:covered-table-cell"):
            self.column += int(attributes.get("table:number-columns-repeated", 1))
            if "office:value-type" in attributes:
                self.stored += 1
                self.rows, self.columns = max(self.rows, self.row), max(self.columns, self.column)


def _measure_ods(chunks: Iterator[bytes]) -> None:
    extent, parser = _OdsExtent(), expat.ParserCreate()
    parser.StartElementHandler = extent.enter
    for chunk in chunks:
        parser.Parse(chunk)
    _check_rectangle(extent.rows, extent.columns, extent.stored)
