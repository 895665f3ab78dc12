"""GraphPad Prism's pzfx and prism files to a grid. Each data table is a sheet, with rows numbered as in Prism."""

import csv
import io
import json
import re
import zipfile
from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from functools import partial
from typing import Any
from xml.etree.ElementTree import Element, fromstring

from rocviewer.data.cells import numbers, words
from rocviewer.data.table import Column, Reading
from rocviewer.io import limits
from rocviewer.io.files import damaged_error, password_error
from rocviewer.io.grid import Grid
from rocviewer.io.sheets import choose_sheet, on_sheet, told_apart
from rocviewer.io.workbook import typed_column
from rocviewer.io.workbook_size import Extent

Cells = list[float | str]
_END = b"</GraphPadPrismFile>"
# Prism writes the computer's own decimal mark, and never a thousands separator.
_NUMBER = re.compile(r"[-+]?(?:[0-9]+(?:[.,][0-9]*)?|[.,][0-9]+)(?:[eE][-+]?[0-9]+)?")
# What the subcolumns hold, by the names of a table's format in a pzfx and in a prism file.
_REPLICATES = ("replicates", "y_replicates")
_SUMMARIES = {
    **dict.fromkeys(("SD", "SDN", "y_sd", "y_sd_n"), ("mean", "SD", "N")),
    **dict.fromkeys(("SE", "SEN", "y_se", "y_se_n"), ("mean", "SEM", "N")),
    **dict.fromkeys(("CV", "CVN", "y_cv", "y_cv_n"), ("mean", "%CV", "N")),
    # A prism file stores limits as their distances from the mean.
    **dict.fromkeys(("low-high", "y_plus_minus", "y_high_low"), ("mean", "+error", "-error")),
    "upper-lower-limits": ("mean", "upper limit", "lower limit"),
}
_ROW_TITLE = "Row title"
_UNTITLED = {"RowTitlesColumn": _ROW_TITLE, "XColumn": "X", "YColumn": ""}


@dataclass(frozen=True)
class _Group:
    """One of Prism's columns, with its subcolumns."""

    title: str
    subcolumns: list[Cells]
    y_format: str = ""


Tables = list[tuple[str, Callable[[], Iterator[_Group]]]]  # each with its title, and read only when wanted


def read_prism(data: bytes, asked: Reading) -> Grid:
    """The table that was asked for, or else the only one with values."""
    titled = _archived_tables(data) if data.startswith(b"PK") else _xml_tables(data)
    sheets = tuple(told_apart(title or "Data" for title, _ in titled))
    tables = {sheet: groups for sheet, (_, groups) in zip(sheets, titled, strict=True)}

    def holds_values(sheet: str) -> bool:
        return any(_is_filled(cells) for group in tables[sheet]() for cells in group.subcolumns)

    name = choose_sheet(sheets, asked.sheet, holds_values)
    groups = list(tables[name]())
    lengths = [len(cells) for group in groups for cells in group.subcolumns if _is_filled(cells)]
    length = max(lengths, default=0)
    with on_sheet(name, sheets):
        Extent(length, len(lengths), sum(lengths)).check()
    limits.check_shape(length, len(lengths))
    columns = tuple(_columns(groups, length))
    return Grid(columns, 1, length, Reading(sheet=name, decimal=asked.decimal or numbers.settled_by(columns)), sheets)


def _is_filled(cells: Cells) -> bool:
    return any(cell != "" for cell in cells)


def _columns(groups: list[_Group], length: int) -> Iterator[Column]:
    """A column for each subcolumn with values.

    Subcolumns that hold a summary are named for it, so that none passes for a replicate.
    """
    groups = [group for group in groups if any(map(_is_filled, group.subcolumns))]
    # Two groups with one title must not be pooled as one.
    titles = told_apart(group.title for group in groups if group.title)
    for group in groups:
        title = next(titles) if group.title else ""
        is_split = bool(title) and len(group.subcolumns) > 1
        summary = dict(enumerate(_SUMMARIES.get(group.y_format, ())))
        for place, cells in enumerate(group.subcolumns):
            if _is_filled(cells):
                name = f"{title} {summary.get(place, place + 1)}" if is_split else title
                column = typed_column(name, cells + [""] * (length - len(cells)))
                yield replace(column, replicate_of=title) if is_split and group.y_format in _REPLICATES else column


def _value(text: str, is_excluded: bool) -> float | str:
    is_number = _NUMBER.fullmatch(text)
    if is_number:
        text = text.replace(",", ".")
    if text and is_excluded:
        return f"{text} {words.EXCLUDED_IN_PRISM}"
    return float(text) if is_number else text


def _xml_tables(data: bytes) -> Tables:
    """The tables of a pzfx file.

    No entity can expand here: a file that declares any before its root is not taken for Prism's.
    """
    root = fromstring(b"".join(data.partition(_END)[:2]))
    tables = [element for element in root if _kind(element) in ("Table", "HugeTable")]
    return [(_text(table.find("{*}Title")), partial(_xml_groups, table)) for table in tables]


def _kind(element: Element) -> str:
    return element.tag.rpartition("}")[2]


def _text(element: Element | None) -> str:
    return "" if element is None else " ".join("".join(element.itertext()).split())


def _xml_groups(table: Element) -> Iterator[_Group]:
    for column in table:
        kind = _kind(column)
        if kind not in _UNTITLED:
            continue
        read_cell = _text if kind == "RowTitlesColumn" else _xml_value
        parts: list[Cells] = [list(map(read_cell, part.iterfind("{*}d"))) for part in column.iterfind("{*}Subcolumn")]
        y_format = table.get("YFormat", "") if kind == "YColumn" else ""
        yield _Group(_text(column.find("{*}Title")) or _UNTITLED[kind], parts, y_format)


def _xml_value(cell: Element) -> float | str:
    return _value(_text(cell), cell.get("Excluded") == "1")


def _archived_tables(data: bytes) -> Tables:
    """The data tables of the zip archive that Prism 10 and later save, without those that analyses made."""
    archive = zipfile.ZipFile(io.BytesIO(data))
    limits.check_bytes(sum(member.file_size for member in archive.infolist()), "Unpacked, this Prism file is")
    if any(member.flag_bits & 1 for member in archive.infolist()):  # the lowest bit marks encryption
        raise password_error()
    uids = json.loads(archive.read("document.json"))["sheets"].get("data", ())
    sheets = [json.loads(archive.read(f"data/sheets/{uid}/sheet.json")) for uid in uids]
    return [(_title(sheet), partial(_archived_groups, archive, sheet["table"])) for sheet in sheets]


def _title(owner: dict[str, Any]) -> str:
    title = owner.get("title", "")
    plain = title.get("string", "") if isinstance(title, dict) else title  # a title with formatting is a record
    return " ".join(plain.split())


def _archived_groups(archive: zipfile.ZipFile, table: dict[str, Any]) -> Iterator[_Group]:
    """The groups of one table in the archive.

    A table's values are one CSV without names: the row titles, X, and then each group's subcolumns.
    """
    text = archive.read(f"data/tables/{table['uid']}/data.csv").decode("utf-8-sig")
    rows = list(csv.reader(io.StringIO(text, newline="")))
    width = max(map(len, rows), default=0)
    Extent(len(rows), width, sum(map(len, rows))).check()
    limits.check_shape(len(rows), width)
    parts = [(table.get("rowTitlesDataSet"), _ROW_TITLE), (table.get("xDataSet"), "X")]
    parts = [(uid, untitled) for uid, untitled in parts if uid] + [(uid, "") for uid in table.get("dataSets", ())]
    first = 0
    for uid, untitled in parts:
        about = json.loads(archive.read(f"data/sets/{uid}.json"))
        subcolumns: list[Cells] = []
        for place, replicate in enumerate(_replicates(about), first):
            texts = [row[place].strip() if place < len(row) else "" for row in rows]
            excluded = _excluded_rows(replicate, len(rows))
            values = [_value(cell, row in excluded) for row, cell in enumerate(texts)]
            subcolumns.append(list(texts) if untitled == _ROW_TITLE else values)
        first += len(subcolumns)
        y_format = "" if untitled else table.get("dataFormat", "")
        yield _Group(_title(about) or untitled, subcolumns, y_format)
    # Values that belong to no group would mean that the others stand under the wrong titles.
    if any(cell.strip() for row in rows for cell in row[first:]):
        raise damaged_error("Prism file")


def _replicates(about: dict[str, Any]) -> Iterator[dict[str, Any]]:
    """A record for each subcolumn. Neighbours that are alike may share one."""
    yield from about.get("replicates", ())
    for shared in about.get("replicate ranges", ()):
        places = _span(shared["range"])
        limits.check_shape(0, places.stop)
        yield from [shared["replicate"]] * len(places)


def _excluded_rows(replicate: dict[str, Any], length: int) -> set[int]:
    marks = replicate.get("cellAttributes", ())
    spans = [_span(mark["rows"]) for mark in marks if "EXCLUDED" in mark["attributes"]]
    if "EXCLUDED" in replicate.get("commonAttributes", ()):
        spans = [range(length)]
    return {row for span in spans for row in range(span.start, min(span.stop, length))}


def _span(text: str) -> range:
    """The places that `3` or `3~5` stands for, counted from 0."""
    first, _, last = text.partition("~")
    return range(int(first), int(last or first) + 1)
