"""SPSS and Stata files to a grid, through pyreadstat, which turns declared missing values into gaps."""

import io
from collections.abc import Callable
from dataclasses import replace
from typing import Any

import numpy as np
import pyreadstat

from rocviewer.io import limits, numbers
from rocviewer.io.grid import Grid
from rocviewer.io.workbook import typed_column
from rocviewer.model.table import Column, Reading


def read_spss(data: bytes, asked: Reading) -> Grid:
    return _read(pyreadstat.read_sav, data, asked)


def read_stata(data: bytes, asked: Reading) -> Grid:
    return _read(pyreadstat.read_dta, data, asked)


def _read(reader: Callable[..., Any], data: bytes, asked: Reading) -> Grid:
    _, meta = reader(io.BytesIO(data), metadataonly=True, output_format="dict", encoding=asked.encoding)
    limits.check_shape(meta.number_rows or 0, meta.number_columns)
    cells, meta = reader(io.BytesIO(data), output_format="dict", encoding=asked.encoding)
    columns = tuple(
        _labelled(typed_column(name, list(values)), meta.variable_value_labels.get(name, {}))
        for name, values in cells.items()
    )
    length = len(next(iter(cells.values()), ()))
    return Grid(columns, 1, length, Reading(decimal=asked.decimal or numbers.settled_by(columns)))


def _labelled(column: Column, labels: dict[Any, str]) -> Column:
    if column.texts is not None and labels:
        # A text code keeps both spellings, and the truth matches either.
        return replace(column, text_labels={str(code): label for code, label in labels.items()})
    coded = {float(code): label for code, label in labels.items() if isinstance(code, int | float | np.number)}
    return replace(column, labels=coded)
