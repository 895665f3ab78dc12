"""SPSS and Stata files to a grid, through pyreadstat, which turns declared missing values into gaps."""

import io
import re
from collections.abc import Callable, Iterable
from contextlib import suppress
from dataclasses import replace
from functools import partial
from typing import Any

import numpy as np
import pyreadstat

from rocviewer.data.cells import numbers, precision
from rocviewer.data.table import Column, Reading
from rocviewer.io import cut_off, limits
from rocviewer.io.files import damaged_error
from rocviewer.io.grid import Grid
from rocviewer.io.text.decoding import decoded, detected, known_name
from rocviewer.io.workbook import typed_column

Reader = Callable[..., Any]
_BYTE_FOR_BYTE = "ISO-8859-1"
_DATE_FORMAT = re.compile(r"^%-?[td]|DATE|TIME")
_DATE_FAULTS = (OverflowError, ValueError)


def read_spss(data: bytes, asked: Reading) -> Grid:
    """An SPSS file's cases, with its value labels."""
    grid, _ = read_cases(pyreadstat.read_sav, data, asked, declared_page(pyreadstat.read_sav, data, asked))
    if cut_off.spss_is_cut(data, grid.length):
        raise damaged_error("SPSS file")
    return grid


def read_stata(data: bytes, asked: Reading) -> Grid:
    """A Stata file's cases, with its value labels."""
    if cut_off.stata_is_cut(data):
        raise damaged_error("Stata file")
    grid, meta = read_cases(pyreadstat.read_dta, data, asked, None)
    columns = []
    for column, name in zip(grid.columns, meta.column_names, strict=True):
        if column.numbers is not None:
            if meta.readstat_variable_types[name] == "float":
                codes = precision.from_single(np.array(list(column.labels))).tolist()
                labels = dict(zip(codes, column.labels.values(), strict=True))
                column = replace(column, numbers=precision.from_single(column.numbers), labels=labels)
            if name in meta.variable_to_label and not column.labels and not cut_off.has_end_mark(data):
                column = _with_lost_labels(column)
        columns.append(column)
    return replace(grid, columns=tuple(columns))


def _with_lost_labels(column: Column) -> Column:
    """A column of 0 and 1 whose value labels the file names but lacks.

    An old file cut just before a set of labels looks like one that never had them, so 1 is not taken as positive.
    """
    assert column.numbers is not None
    is_pair = np.isin(column.numbers[~np.isnan(column.numbers)], (0, 1)).all()
    return replace(column, labels={0.0: "0 (label missing)", 1.0: "1 (label missing)"}) if is_pair else column


def _parse(reader: Reader, data: bytes, **options: object) -> Any:
    return reader(io.BytesIO(data), output_format="dict", **options)


def declared_page(reader: Reader, data: bytes, asked: Reading) -> str | None:
    """The code page that the file states, unless the user names another."""
    declared = "UTF-8"
    with suppress(pyreadstat.ReadstatError, UnicodeError):  # a label holds a byte that is not UTF-8
        declared = _parse(reader, data, metadataonly=True)[1].file_encoding or declared
    return None if declared == "UTF-8" or asked.encoding else declared


def read_cases(reader: Reader, data: bytes, asked: Reading, declared: str | None) -> tuple[Grid, Any]:
    """The grid that a pyreadstat reader gives, and its metadata.

    Python decodes the texts unless a code page is declared.
    pyreadstat has other names for the encodings, and gives up on the whole file at one invalid byte.
    """
    if asked.encoding:
        decoded(b"    ", asked.encoding)  # an unknown name is refused even where all texts are plain

    encodings: set[str | None] = set()  # of the texts outside ASCII

    def spelled(given: Iterable[Any]) -> list[Any]:
        """Decodes one column's texts, apart from the others so that a stray byte spoils no other."""
        cells = list(given)
        accented = dict.fromkeys(cell for cell in cells if isinstance(cell, str) and not cell.isascii())
        if not accented:
            return cells
        if declared:
            encodings.add(known_name(declared))
            return cells
        raw = {cell: cell.encode(_BYTE_FOR_BYTE) for cell in accented}
        name = asked.encoding or detected(b"\n".join(raw.values()))
        encodings.add(name)
        texts = {
            cell: decoded(text, name) if asked.encoding else text.decode(name, "replace") for cell, text in raw.items()
        }
        return [texts.get(cell, cell) for cell in cells]

    def column_of(name: str, values: Iterable[Any]) -> Column:
        is_text = meta.readstat_variable_types[name] == "string"
        column = typed_column(spelled([name])[0], spelled(values) if is_text else list(values))
        labels = meta.variable_value_labels.get(name, {})
        return _labelled(column, dict(zip(spelled(labels), spelled(labels.values()), strict=True)))

    parse = partial(_parse, reader, data, encoding=declared or _BYTE_FOR_BYTE)
    _, meta = parse(metadataonly=True)
    limits.check_shape(meta.number_rows or 0, meta.number_columns)
    cells, meta = _with_possible_dates(parse)
    columns = tuple(column_of(name, values) for name, values in cells.items())
    length = len(next(iter(cells.values()), ()))
    page = min((name for name in encodings if name and name != "utf-8"), default=None)
    reading = Reading(decimal=asked.decimal or numbers.settled_by(columns), encoding=asked.encoding or page)
    return Grid(columns, 1, length, reading), meta


def _with_possible_dates(parse: Reader) -> Any:
    """The cells and metadata. A column with a date beyond the calendar keeps the numbers that the file stores."""
    with suppress(*_DATE_FAULTS):
        return parse()
    cells, meta = parse(disable_datetime_conversion=True)
    for name, shown_as in meta.original_variable_types.items():
        if _DATE_FORMAT.search(shown_as or ""):
            with suppress(*_DATE_FAULTS):
                cells.update(parse(usecols=[name])[0])
    return cells, meta


def _labelled(column: Column, labels: dict[Any, str]) -> Column:
    if column.texts is not None and labels:
        # A text code keeps both spellings, and the truth matches either.
        return replace(column, text_labels={str(code): label for code, label in labels.items()})
    coded = {float(code): label for code, label in labels.items() if isinstance(code, int | float | np.number)}
    return replace(column, labels=coded)
