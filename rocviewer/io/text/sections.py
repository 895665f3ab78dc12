"""Instruments write several tables into one text, each under a line such as `[Results]` or `DataType:,Median`."""

import re
from collections import defaultdict
from dataclasses import dataclass
from itertools import islice

from rocviewer.io import header
from rocviewer.io.sheets import is_table, told_apart
from rocviewer.io.text import dialect

_TOP = "Top of the file"
_SECTIONS_JUDGED = 200
# The pattern starts at the bracket, because a search for a line's start is slow in a million rows.
_HEADING = re.compile(rb'\[(?<![^\n\t "]\[)([^\[\]\n]{1,100})\]"?[,;|\t ]*\r?(?:\n|\Z)')
# Likewise at the colon. The line must hold nothing but a key and one value.
_VALUE = re.compile(rb':"?[,;|\t ] *"?([^",;|\t\r\n]{1,100})"?[,;|\t" ]*\r?(?:\n|\Z)')
_KEY = re.compile(rb'"?([^\W\d][\w ]{0,40})')
_BEAD_READERS_KEY = b"DataType"
_INDENT = re.compile(rb' *"?')
_BLANK_OR_COMMENT = re.compile(rb'[,;|"\s]*|"?[*#].*')


@dataclass(frozen=True)
class Section:
    """The text under one heading, and how many rows of the file lie above it."""

    text: bytes
    rows_above: int

    def _head(self) -> list[list[str]]:
        records = dialect.records(self.text, dialect.detect_separator(self.text))
        return [row for row, _ in islice(records, header.HEAD_ROWS)]

    def holds_table(self) -> bool:
        """Whether it holds a table. Settings such as `* Plate = 96` are none, though spaces or commas split them."""
        return is_table(row for row in self._head() if row and not row[0].startswith(("*", "#")) and "=" not in row)

    def has_header(self) -> bool:
        """Whether its columns have names of their own."""
        return header.find_header(self._head())[0] is not None


@dataclass(frozen=True)
class _Heading:
    name: str
    start: int  # of its line
    end: int


def find_sections(text: bytes) -> dict[str, Section]:
    """A text's sections by their names.

    Empty for a plain table, even one with a bracketed unit, remark or group name in a row of its own.
    """
    bracketed = _bracketed_headings(text)
    # Where no heading stands apart, one may be a remark among the rows, so it takes two tables to show sections.
    fewest_tables = 1 if any(_stands_apart(text, heading) for heading in bracketed) else 2
    if sections := _sections_under(text, bracketed, fewest_tables):
        return sections
    keyed = _keyed_headings(text)
    if sections := _sections_under(text, keyed.pop(_BEAD_READERS_KEY, []), 1):
        return sections
    # A line such as `Operator:,AB` above one table is only a title.
    for headings in islice(keyed.values(), _SECTIONS_JUDGED):
        if not all(_stands_apart(text, heading) for heading in headings[1:]):
            continue
        if sections := _sections_under(text, headings, 2):
            return sections
    return {}


def _line_start(text: bytes, place: int) -> int:
    return text.rfind(b"\n", 0, place) + 1


def _stands_apart(text: bytes, heading: _Heading) -> bool:
    """Whether the line above a heading is blank or a comment."""
    end = max(heading.start - 1, 0)
    return bool(_BLANK_OR_COMMENT.fullmatch(text[_line_start(text, end) : end]))


def _bracketed_headings(text: bytes) -> list[_Heading]:
    headings = []
    for match in _HEADING.finditer(text) if b"[" in text else ():
        start = _line_start(text, match.start())
        if _INDENT.fullmatch(text, start, match.start()):
            headings.append(_Heading(match[1].decode().strip(), start, match.end()))
    return headings


def _keyed_headings(text: bytes) -> dict[bytes, list[_Heading]]:
    """The lines such as `DataType:,Median`, by their key. A bare number makes no name, so `Plate 2` keeps its key."""
    headings = defaultdict(list)
    for match in _VALUE.finditer(text) if b":" in text else ():
        start = _line_start(text, match.start())
        if key := _KEY.fullmatch(text, start, match.start()):
            value = match[1].decode().strip()
            name = value if any(map(str.isalpha, value)) else f"{key[1].decode()} {value}".strip()
            headings[key[1]].append(_Heading(name, start, match.end()))
    return headings


def _sections_under(text: bytes, headings: list[_Heading], fewest_tables: int) -> dict[str, Section]:
    """The section under each heading, or none unless enough of them hold a table with a header."""
    if len(headings) < fewest_tables:
        return {}
    top = Section(text[: headings[0].start], 0)
    names = [heading.name for heading in headings]
    ends = [heading.start for heading in headings[1:]] + [len(text)]
    sections = []
    rows = top.text.count(b"\n")
    for heading, end in zip(headings, ends, strict=True):
        sections.append(Section(text[heading.end : end], rows + 1))
        rows += 1 + sections[-1].text.count(b"\n")
    tables = (section for section in sections[:_SECTIONS_JUDGED] if section.holds_table() and section.has_header())
    if len(list(islice(tables, fewest_tables))) < fewest_tables:
        return {}
    if top.holds_table():
        names.insert(0, _TOP)
        sections.insert(0, top)
    return dict(zip(told_apart(names), sections, strict=True))
