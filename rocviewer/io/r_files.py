"""R's rds and RData files to a grid. Each data frame is a sheet.

`rdata` parses the file. Its own conversion is not used, because that knows no dates and fails on a whole workspace
for one object that it cannot convert.
"""

import bz2
import gzip
import io
import lzma
import math
import re
from collections.abc import Callable, Iterator
from dataclasses import replace
from datetime import UTC, datetime, timedelta
from typing import Any
from zoneinfo import ZoneInfo, available_timezones

import numpy as np
from rdata.parser import DEFAULT_ALTREP_MAP, CharFlags, RObject, RObjectType, parse_data

from rocviewer.core.arrays import Floats
from rocviewer.data.cells import numbers
from rocviewer.data.table import Column, Reading
from rocviewer.io import limits
from rocviewer.io.files import SAVE_AS_TABLE
from rocviewer.io.formats import R_DATA
from rocviewer.io.grid import Grid
from rocviewer.io.sheets import choose_sheet, told_apart
from rocviewer.io.text.decoding import decoded, detected, known_name
from rocviewer.io.workbook import typed_column
from rocviewer.support.errors import InputError

_UNPACKERS: dict[bytes, Callable[[io.BytesIO], Any]] = {b"\x1f\x8b": gzip.open, b"BZh": bz2.open, b"\xfd7z": lzma.open}
_MARKED = CharFlags.UTF8 | CharFlags.LATIN1 | CharFlags.ASCII
_EPOCH = datetime(1970, 1, 1, tzinfo=UTC)
_MISSING_INTEGER64 = -(2**63)
_WRITE_CSV = "In R, save the table with write.csv(), and open that."


def read_r(data: bytes, asked: Reading) -> Grid:
    """The data frame that was asked for, or else the only one with rows."""
    data = _unpacked(data)
    try:
        parsed = parse_data(
            data,
            altrep_constructor_dict={**DEFAULT_ALTREP_MAP, b"deferred_string": _numbers_as_text},
            extension=".rda" if data.startswith(b"RD") else ".rds",
        )
    except (NotImplementedError, RecursionError):
        raise InputError("This R file is damaged, or holds objects that only R can read.", _WRITE_CSV) from None
    named = list(_frames(parsed.object, None))
    if not named:
        raise InputError("This R file holds no data frame.", _WRITE_CSV)
    raw = b"\n".join(dict.fromkeys(text for name, frame in named for text in _unmarked_texts(name, frame)))
    encoding = asked.encoding or known_name(parsed.extra.encoding) or detected(raw)
    reader = _FrameReader(encoding)
    sheets = tuple(told_apart((name and reader.text(name)) or "Data" for name, _ in named))
    frames = {sheet: frame for sheet, (_, frame) in zip(sheets, named, strict=True)}
    sheet = choose_sheet(sheets, asked.sheet, lambda name: _length(frames[name]) > 0)
    length = _length(frames[sheet])
    limits.check_shape(length, len(frames[sheet].value))
    columns = tuple(reader.columns(frames[sheet]))
    decimal = asked.decimal or numbers.settled_by(columns)
    reading = Reading(sheet=sheet, decimal=decimal, encoding=encoding if raw else asked.encoding)
    return Grid(columns, 1, length, reading, sheets)


def _unpacked(data: bytes) -> bytes:
    """The file's content, unpacked in parts so that a small file cannot fill the memory."""
    unpack = next((unpack for start, unpack in _UNPACKERS.items() if data.startswith(start)), None)
    if unpack is None:
        return data
    content = io.BytesIO()
    with unpack(io.BytesIO(data)) as stream:
        while part := stream.read(1 << 24):
            if not content.tell() and not re.match(R_DATA, part):
                raise InputError("This is a compressed archive, not a table.", f"Unpack it first. {SAVE_AS_TABLE}")
            content.write(part)
            limits.check_bytes(content.tell(), "Unpacked, this R file is at least")
    return content.getvalue()


def _numbers_as_text(state: RObject) -> tuple[Any, list[RObject]]:
    """The texts of a vector that R has not yet converted.

    R stores `as.character(numbers)` as the numbers. `rdata` would spell a missing one `nan`, and an ID `1e+05`.
    """
    vector = state.value[0]
    plain = replace(vector.info, type=RObjectType.CHAR, object=False, attributes=False, gp=CharFlags.ASCII)
    texts = [None if math.isnan(value) else f"{value:.15g}".encode() for value in _floats(vector).tolist()]
    return replace(plain, type=RObjectType.STR), [RObject(plain, text, None) for text in texts]


def _pairs(node: RObject | None) -> Iterator[tuple[RObject, RObject]]:
    """The names and values of a pair list, which is how R keeps a workspace's objects and an object's attributes."""
    while node is not None and node.info.type is RObjectType.LIST:
        if node.tag is not None:
            yield (node.tag.referenced_object or node.tag).value, node.value[0]
        node = node.value[1]


def _attribute(owner: RObject, wanted: bytes) -> RObject | None:
    return next((value for name, value in _pairs(owner.attributes) if name.value == wanted), None)


def _strings(owner: RObject, attribute: bytes) -> list[RObject]:
    vector = _attribute(owner, attribute)
    return vector.value if vector is not None and vector.info.type is RObjectType.STR else []


def _is_a(owner: RObject, r_class: bytes) -> bool:
    return any(name.value == r_class for name in _strings(owner, b"class"))


def _frames(node: RObject, name: RObject | None) -> Iterator[tuple[RObject | None, RObject]]:
    """The data frames with their names: alone, in a workspace, or in a plain list. A fitted model's copy is none."""
    if node.info.type is RObjectType.LIST:
        for inner_name, inner in _pairs(node):
            yield from _frames(inner, inner_name)
    elif node.info.type is RObjectType.VEC and _is_a(node, b"data.frame"):
        yield name, node
    elif node.info.type is RObjectType.VEC and not _strings(node, b"class"):
        names = _strings(node, b"names")
        for place, inner in enumerate(node.value):
            yield from _frames(inner, names[place] if names else name)


def _unmarked_texts(*nodes: RObject | None) -> Iterator[bytes]:
    """The texts outside ASCII for which R noted no encoding."""
    for node in filter(None, nodes):
        if node.info.type is RObjectType.CHAR:
            if node.value and not node.info.gp & _MARKED and not node.value.isascii():
                yield node.value
            continue
        if node.info.type in (RObjectType.STR, RObjectType.VEC):
            yield from _unmarked_texts(*node.value)
        yield from _unmarked_texts(*(value for _, value in _pairs(node.attributes)))


def _length(frame: RObject) -> int:
    """A data frame's number of rows. R shortens the row names 1 to n to a missing value and ±n."""
    row_names = _attribute(frame, b"row.names")
    if row_names is None:
        return 0
    if row_names.info.type is RObjectType.INT and len(row_names.value) == 2 and np.ma.is_masked(row_names.value[0]):
        return abs(int(row_names.value[1]))
    return len(row_names.value)


class _FrameReader:
    """Turns a data frame's vectors into columns."""

    def __init__(self, encoding: str) -> None:
        self._encoding = encoding  # of the texts that state none

    def text(self, string: RObject) -> str:
        content: bytes = string.value or b""
        if content.isascii() or string.info.gp & CharFlags.UTF8:
            return content.decode(errors="replace")
        if string.info.gp & CharFlags.LATIN1:
            return content.decode("cp1252", errors="replace")  # as R does
        return decoded(content, self._encoding)

    def columns(self, frame: RObject) -> Iterator[Column]:
        """A data frame's columns. One that holds lists or a matrix has no one cell for a case, and is passed over."""
        length = _length(frame)
        if row_names := _strings(frame, b"row.names"):
            yield typed_column("Row name", list(map(self.text, row_names)))
        for name, vector in zip(_strings(frame, b"names"), frame.value, strict=True):
            cells = self._cells(vector)
            if cells is not None and len(cells) == length:
                yield self._labelled(typed_column(self.text(name), cells), vector)

    def _cells(self, vector: RObject) -> list[Any] | None:
        kind = vector.info.type
        if kind is RObjectType.STR:
            return list(map(self.text, vector.value))
        if kind is RObjectType.LGL:
            return list(vector.value.tolist())
        if kind not in (RObjectType.INT, RObjectType.REAL):
            return None
        if _is_a(vector, b"factor"):
            levels = list(map(self.text, _strings(vector, b"levels")))
            return [levels[code - 1] if code else None for code in vector.value.tolist()]
        if _is_a(vector, b"integer64"):
            return [None if whole == _MISSING_INTEGER64 else str(whole) for whole in vector.value.view("i8").tolist()]
        values = _without_declared_missing(vector).tolist()
        if _is_a(vector, b"Date"):
            return [_moment(days, lambda days: (_EPOCH + timedelta(days)).date()) for days in values]
        if _is_a(vector, b"POSIXct"):
            # With no zone of its own, a time shows in this computer's, as it does in R.
            name = next(map(self.text, _strings(vector, b"tzone")), "")
            zone = ZoneInfo(name) if name in available_timezones() else None
            return [_moment(at, lambda at: datetime.fromtimestamp(at, zone).replace(tzinfo=None)) for at in values]
        return list(values)

    def _labelled(self, column: Column, vector: RObject) -> Column:
        """The column with the value labels that the haven package keeps from SPSS, Stata and SAS."""
        codes = _attribute(vector, b"labels")
        if codes is None or codes.info.type not in (RObjectType.INT, RObjectType.REAL):
            return column
        pairs = zip(_floats(codes).tolist(), map(self.text, _strings(codes, b"names")), strict=False)
        return replace(column, labels={code: label for code, label in pairs if not math.isnan(code)})


def _floats(vector: RObject) -> Floats:
    values: Floats = np.ma.filled(vector.value.astype(np.float64), np.nan)
    return np.where(np.isnan(values), np.nan, values)  # R's NA is a NaN that signals when it is calculated with


def _without_declared_missing(vector: RObject) -> Floats:
    """A vector's numbers, with gaps for SPSS's missing codes, which the haven package lists beside the column."""
    values = _floats(vector)
    if (codes := _attribute(vector, b"na_values")) is not None:
        values[np.isin(values, _floats(codes))] = np.nan
    if (span := _attribute(vector, b"na_range")) is not None:
        low, high = _floats(span)
        values[(values >= low) & (values <= high)] = np.nan
    return values


def _moment(stored: float, convert: Callable[[float], object]) -> object:
    """A stored number as a date or time. A date beyond the calendar keeps the number that the file stores."""
    try:
        return convert(stored)
    except (OverflowError, ValueError, OSError):
        return stored
