"""SAS data sets and transport files to a grid. Special missing values, such as `.A`, are gaps like any other."""

import math
import re
from dataclasses import replace
from typing import Any

import numpy as np
import pyreadstat

from rocviewer.data.table import Column, Reading
from rocviewer.io.files import damaged_error
from rocviewer.io.grid import Grid
from rocviewer.io.sheets import choose_sheet, told_apart
from rocviewer.io.statistics_files import declared_page, read_cases

# The layout is that of SAS's technical paper TS-140: records of 80 bytes, with one data set after another.
_RECORD = 80
_MEMBER = re.compile(rb"HEADER RECORD\*{7}MEMB(?:ER|(V8))  HEADER RECORD!{7}")
_ROWS_FOLLOW = re.compile(rb"HEADER RECORD\*{7}OBS(?:  |V8)   HEADER RECORD!{7}")
_MISREAD_ZERO = 16.0**-65  # What some programs take the format's zero for, and then write back.
_FULL_WIDTH = 8


def read_data_set(data: bytes, asked: Reading) -> Grid:
    """A sas7bdat file's cases. Its value labels are kept in another file, so the codes are read."""
    declared = declared_page(pyreadstat.read_sas7bdat, data, asked)
    return _as_entered(*read_cases(pyreadstat.read_sas7bdat, data, asked, declared))


def read_transport(data: bytes, asked: Reading) -> Grid:
    """One data set of a transport file. Each is a sheet: pyreadstat would read a second as more rows of the first."""
    headers = [header for header in _MEMBER.finditer(data) if header.start() % _RECORD == 0]
    if not headers or len(data) % _RECORD:
        raise damaged_error("SAS file")
    starts = [header.start() for header in headers]
    names = tuple(told_apart(map(_member_name, headers)))
    spans = dict(zip(names, map(slice, starts, [*starts[1:], len(data)]), strict=True))
    name = choose_sheet(names, asked.sheet, lambda _: True) if len(names) > 1 else names[0]
    member = data[: starts[0]] + data[spans[name]]
    grid, meta = read_cases(pyreadstat.read_xport, member, asked, None)
    rows = _ROWS_FOLLOW.search(member)
    size = grid.length * sum(meta.variable_storage_width.values())
    # The file states no number of rows, but only blanks may follow the last.
    if rows is None or member[rows.start() + _RECORD + size :].strip():
        raise damaged_error("SAS file")
    grid = _as_entered(grid, meta)
    return replace(grid, found=replace(grid.found, sheet=name), sheets=names) if len(names) > 1 else grid


def _member_name(header: re.Match[bytes]) -> str:
    start = header.start() + 2 * _RECORD + 8
    is_version_8 = bool(header[1])
    length = 32 if is_version_8 else 8
    return header.string[start : start + length].decode("latin-1").strip(" \0") or "Data"


def _as_entered(grid: Grid, meta: Any) -> Grid:
    widths = (meta.variable_storage_width[name] for name in meta.column_names)
    return replace(grid, columns=tuple(map(_mended, grid.columns, widths)))


def _mended(column: Column, width: int) -> Column:
    if column.numbers is None:
        return column
    values = np.where(column.numbers == _MISREAD_ZERO, 0.0, column.numbers)
    if width < _FULL_WIDTH:
        distinct, places = np.unique(values, return_inverse=True)
        values = np.array([_before_shortening(value, width) for value in distinct.tolist()])[places]
    return replace(column, numbers=values)


def _before_shortening(stored: float, width: int) -> float:
    """The shortest decimal that gives it. With `LENGTH 4`, SAS drops the last bytes, and 6.1 would miss ≥ 6.1."""
    if not math.isfinite(stored) or stored.is_integer():
        return stored
    step = math.ulp(stored) * 256 ** (_FULL_WIDTH - width)
    for digits in range(1, 16):
        decimal = float(f"{stored:.{digits}g}")
        if 0 <= abs(decimal) - abs(stored) < step:
            return decimal
    return stored
