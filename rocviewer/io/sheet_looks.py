"""What a sheet shows that its values do not tell, and the parser does not give."""

import io
import re
import zipfile
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import cache
from pathlib import PurePosixPath
from xml.etree.ElementTree import fromstring

_ROW = re.compile(rb"<(?:\w+:)?row\b([^>]*)>")
_ROW_NUMBER = re.compile(rb"""\sr\s*=\s*["']([0-9]+)""")
_HIDDEN = re.compile(rb"""hidden\s*=\s*["'](?:1|true)""")
_REFERENCE = re.compile(rb"""\sr=["']([A-Z]+)([0-9]+)""")
_BUILT_IN_PERCENT_FORMATS = ("9", "10")
# A percent sign that is quoted, escaped or used as a filler multiplies nothing.
_LITERAL = re.compile(r'"[^"]*"|[\\_*].|\[[^\]]*\]')


@dataclass
class Looks:
    """How one sheet is shown."""

    hidden_rows: list[range] = field(default_factory=list)  # as a spreadsheet numbers them
    # By column, counted from 0: the rows that are formatted as percentages.
    percent_rows: defaultdict[int, list[range]] = field(default_factory=lambda: defaultdict(list))

    def add_percent(self, column: int, rows: range) -> None:
        """Records that these cells are shown as percentages. A whole column of them takes one range."""
        spans = self.percent_rows[column]
        if spans and spans[-1].stop == rows.start:
            spans[-1] = range(spans[-1].start, rows.stop)
        else:
            spans.append(rows)


def xlsx_looks(data: bytes, sheet: str) -> Looks:
    """Finds the rows that this sheet of an xlsx workbook hides, by hand or by a filter, and its percentages."""
    with zipfile.ZipFile(io.BytesIO(data)) as archive:
        member = members_by_sheet(archive).get(sheet)
        if member is None:
            return Looks()
        looks = Looks(_hidden_rows(archive, member))
        if styles := _percent_styles(archive):
            for row, column in _cells_styled(archive, member, styles):
                looks.add_percent(column, range(row, row + 1))
        return looks


def members_by_sheet(archive: zipfile.ZipFile) -> dict[str, str]:
    """The part of an xlsx archive that holds each sheet. A binary workbook has none."""
    members = {name.lower().replace("\\", "/"): name for name in archive.namelist()}
    if "xl/workbook.xml" not in members:
        return {}
    targets = {}
    for link in fromstring(archive.read(members["xl/_rels/workbook.xml.rels"])):
        target = link.get("Target", "").lower().lstrip("/").removeprefix("xl/")
        targets[link.get("Id")] = members.get(str(PurePosixPath("xl", target)))
    by_sheet = {}
    for sheet in fromstring(archive.read(members["xl/workbook.xml"])).iterfind(".//{*}sheet"):
        for key, link_id in sheet.items():
            member = targets.get(link_id)
            if key.endswith("}id") and member:
                by_sheet[sheet.get("name", "")] = member
    return by_sheet


def chunks(archive: zipfile.ZipFile, member: str) -> Iterator[bytes]:
    """A part of the archive, a few megabytes at a time."""
    with archive.open(member) as stream:
        yield from iter(lambda: stream.read(1 << 22), b"")


def _whole_tags(archive: zipfile.ZipFile, member: str) -> Iterator[bytes]:
    """A part of the archive in chunks that are cut only between tags."""
    rest = b""
    for chunk in chunks(archive, member):
        text = rest + chunk
        end = text.rfind(b">") + 1
        rest = text[end:][-10_000:]
        yield text[:end]


def _hidden_rows(archive: zipfile.ZipFile, member: str) -> list[range]:
    if not any(_HIDDEN.search(text) for text in _whole_tags(archive, member)):
        return []
    hidden = []
    number = 0
    for text in _whole_tags(archive, member):
        for attributes in _ROW.findall(text):
            stated = _ROW_NUMBER.search(attributes)
            number = int(stated[1]) if stated else number + 1
            if _HIDDEN.search(attributes):
                hidden.append(range(number, number + 1))
    return hidden


def _percent_styles(archive: zipfile.ZipFile) -> list[int]:
    member = next((name for name in archive.namelist() if name.lower() == "xl/styles.xml"), None)
    if member is None:
        return []
    styles = fromstring(archive.read(member))
    codes = dict.fromkeys(_BUILT_IN_PERCENT_FORMATS, "0%")
    for custom in styles.iterfind("{*}numFmts/{*}numFmt"):
        codes[custom.get("numFmtId", "")] = _LITERAL.sub("", custom.get("formatCode", ""))
    used = [codes.get(style.get("numFmtId", ""), "") for style in styles.iterfind("{*}cellXfs/{*}xf")]
    return [place for place, code in enumerate(used) if "%" in code]


def _cells_styled(archive: zipfile.ZipFile, member: str, styles: list[int]) -> Iterator[tuple[int, int]]:
    """The row and column of each cell that is not empty and has one of these styles."""
    numbers = "|".join(map(str, styles)).encode()
    cell = re.compile(rb"""<(?:\w+:)?c(?=[^>]*\ss=["'](?:%s)["'])(\s[^>]*)(?<!/)>""" % numbers)
    for text in _whole_tags(archive, member):
        for attributes in cell.findall(text):
            if reference := _REFERENCE.search(attributes):
                yield int(reference[2]), column_number(reference[1]) - 1


@cache
def column_number(letters: bytes) -> int:
    """The number of the column that has these letters: 1 for A, and 27 for AA."""
    return sum((letter - ord("A") + 1) * 26**place for place, letter in enumerate(reversed(letters)))
