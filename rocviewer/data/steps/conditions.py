"""Writes the formula for a few ticks or a range, so that nobody has to type one."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from rocviewer.core.arrays import Mask
from rocviewer.data.cells.label import Label
from rocviewer.data.formulas.dates import is_date
from rocviewer.data.formulas.syntax import column_text, quoted_text
from rocviewer.data.table import Table
from rocviewer.support import formatting
from rocviewer.support.errors import InputError, quoted

_MOST_TICKS = 60
_MOST_NUMERIC_TICKS = 8


@dataclass(frozen=True)
class Values:
    """What a column offers to choose from: its labels, or else a range."""

    labels: tuple[Label, ...] = ()
    blanks: int = 0
    is_dated: bool = False


def values_of(table: Table, name: str, cases: Mask) -> Values:
    """What the column offers among these rows."""
    from rocviewer.data.columns.labels import read_labels

    column = table.column(name)
    texts = [text for row in np.flatnonzero(cases)[:50].tolist() if (text := column.cell(row))]
    is_dated = sum(map(is_date, texts)) > len(texts) / 2
    column_labels = read_labels(column, cases, _MOST_TICKS)
    if column_labels is None:
        return Values(is_dated=is_dated)
    is_ordered = is_dated or sum(label.is_measured for label in column_labels.labels) > len(column_labels.labels) / 2
    if is_ordered and len(column_labels.labels) > _MOST_NUMERIC_TICKS:
        return Values(is_dated=is_dated)
    return Values(column_labels.labels, int(np.count_nonzero(cases & (column_labels.codes < 0))))


def among(name: str, labels: Sequence[Label], with_blanks: bool) -> str:
    """The formula that is true for the cases that have one of these labels."""
    column = column_text(name)
    texts = [quoted_text(label.text) for label in labels]
    conditions = []
    if len(texts) == 1:
        conditions.append(f"{column} = {texts[0]}")
    elif texts:
        conditions.append(f"{column} in ({', '.join(texts)})")
    if with_blanks:
        conditions.append(f"missing({column})")
    return " or ".join(conditions)


def between(name: str, low: str, high: str, is_dated: bool) -> str:
    """The formula that is true from one end to the other, both included. An empty end is open."""
    ends = ((">=", low.strip()), ("<=", high.strip()))
    return " and ".join(f"{column_text(name)} {sign} {_constant(text, is_dated)}" for sign, text in ends if text)


def _constant(text: str, is_dated: bool) -> str:
    if is_dated or ":" in text or is_date(text):
        return quoted_text(text)
    if (value := formatting.typed_number(text)) is None or formatting.could_be_thousands(text):
        raise InputError(f"{quoted(text)} is not a plain number.", "Type one such as 50 or 0.25.")
    return formatting.number(value)
