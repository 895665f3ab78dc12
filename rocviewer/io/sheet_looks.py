"""What a sheet shows that its values do not tell, and the parser does not give."""

import io
import re
import zipfile
from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import PurePosixPath
from xml.etree.ElementTree import fromstring

_ROW = re.compile(rb"<(?:\w+:)?row\b([^>]*)>")
_ROW_NUMBER = re.compile(rb"""\sr\s*=\s*["']([0-9]+)""")
_HIDDEN = re.compile(rb"""hidden\s*=\s*["'](?:1|true)""")


@dataclass
class Looks:
    """How one sheet is shown."""

    hidden_rows: list[range] = field(default_factory=list)  # as a spreadsheet numbers them


def xlsx_looks(data: bytes, sheet: str) -> Looks:
    """Finds the rows that this sheet of an xlsx workbook hides, by hand or by a filter."""
    with zipfile.ZipFile(io.BytesIO(data)) as archive:
        member = members_by_sheet(archive).get(sheet)
        if member is None:
            return Looks()
        return Looks(_hidden_rows(archive, member))


def members_by_sheet(archive: zipfile.ZipFile) -> dict[str, str]:
    """The part of an xlsx archive that holds each sheet. A binary workbook has none."""
    members = {name.lower().replace("\\", "/"): name for name in archive.namelist()}
    if "xl/workbook.xml" not in members:
        return {}
    targets = {}
    for link in fromstring(archive.read(members["xl/_rels/workbook.xml.rels"])):
        target = link.get("Target", "").lower().lstrip("/").removeprefix("xl/")
        targets[link.get("Id")] = members.get(str(PurePosixPath("xl", target)))
    return {
        sheet.get("name", ""): member
        for sheet in fromstring(archive.read(members["xl/workbook.xml"])).iterfind(".//{*}sheet")
        for key, link_id in sheet.items()
        if key.endswith("}id") and (member := targets.get(link_id))
    }


def chunks(archive: zipfile.ZipFile, member: str) -> Iterator[bytes]:
    """A part of the archive, a few megabytes at a time."""
    with archive.open(member) as stream:
        yield from iter(lambda: stream.read(1 << 22), b"")


def _whole_tags(archive: zipfile.ZipFile, member: str) -> Iterator[bytes]:
    """The same, cut only between tags."""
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
