"""A column as labels: its distinct values, with spellings merged and gaps set apart."""

import math
from collections.abc import Mapping
from dataclasses import dataclass

import numpy as np

from rocviewer.core.arrays import Floats, Ints, Mask
from rocviewer.data.cells import words
from rocviewer.data.cells.label import Label, label_key
from rocviewer.data.cells.measurement import read_cell
from rocviewer.data.cells.numbers import readings
from rocviewer.data.columns.distinct import EXCLUDED, distinct_texts, left_out_by_text
from rocviewer.data.dataset import LeftOut
from rocviewer.data.table import Column, padded

_SPELLINGS_PER_LABEL = 10


@dataclass(frozen=True, eq=False)
class Labels:
    """A column's distinct labels, and which of them each row has."""

    codes: Ints  # each row's index into `labels`, or -1 for a gap or an unwanted row
    labels: tuple[Label, ...]
    excluded: Mask | None = None  # the gaps that are cells excluded in Prism

    def find(self, text: str) -> int | None:
        """The index of the label that answers to this text, or None. A label's own text wins over another's code."""
        key = label_key(text)
        exact = (index for index, label in enumerate(self.labels) if label.key == key)
        by_code = (index for index, label in enumerate(self.labels) if label.code_key == key)
        return next(exact, next(by_code, None))

    def rows_with(self, indices: list[int]) -> Mask:
        """The rows that have any of the labels with these indices."""
        rows: Mask = np.logical_or.reduce([self.codes == index for index in indices])
        return rows

    def left_out(self, rows: Mask, gap: str, reasons: Mapping[int, str], other: str) -> tuple[LeftOut, ...]:
        """Groups these rows by their reason: `gap` for an empty cell, else the one in `reasons` for their label."""
        # Codes 0 and 1 are for the two kinds of gap, so the labels begin at 2.
        codes = self.codes + 2 if self.excluded is None else np.where(self.excluded, 0, self.codes + 2)
        by_code = {0: EXCLUDED, 1: gap} | {index + 2: reason for index, reason in reasons.items()}
        return tuple(left_out_by_text(codes, rows, by_code, other))


def read_labels(column: Column, wanted: Mask, most: int, missing: frozenset[str] = words.MISSING) -> Labels | None:
    """A column's labels among the wanted rows, in their natural order. None where there are more than `most`."""
    distinct = _distinct_cells(column, len(wanted), _SPELLINGS_PER_LABEL * most)
    if distinct is None:
        return None
    codes, cells = distinct
    is_all = bool(wanted.all())
    uses = np.bincount(codes if is_all else codes[wanted], minlength=len(cells))
    keys = {code: label_key(cells[code][0]) for code in np.flatnonzero(uses).tolist()}
    excluded = {code for code, key in keys.items() if words.is_excluded(key)}
    keys = {code: key for code, key in keys.items() if key not in missing and code not in excluded}
    real = [key for key in keys.values() if key not in words.MISSING_AMONG_NUMBERS]
    if real and all(map(readings, real)):
        keys = {code: key for code, key in keys.items() if key not in words.MISSING_AMONG_NUMBERS}
    spellings: dict[str, list[int]] = {}
    for code, key in keys.items():
        spellings.setdefault(key, []).append(code)
    lookup = np.full(len(cells), -1)
    labels: list[Label] = []
    for key, group in sorted(spellings.items(), key=lambda item: _natural_order(item[0])):
        text, code_text = cells[max(group, key=lambda code: int(uses[code]))]
        lookup[group] = len(labels)
        shown = key if readings(key) else " ".join(text.split())
        labels.append(Label(shown, key, label_key(code_text), int(uses[group].sum())))
    if len(labels) > most:
        return None
    indices = lookup[codes] if is_all else np.where(wanted, lookup[codes], -1)
    return Labels(indices, tuple(labels), np.isin(codes, list(excluded)) if excluded else None)


def _natural_order(key: str) -> tuple[float, str]:
    measured = read_cell(key)
    values = measured.readings if measured and measured.is_titre else readings(key)
    return next(iter(values.values()), math.inf), key.replace("<", " ")  # <1:20 comes before 1:20


def distinct_cells(column: Column, length: int) -> tuple[Ints, list[tuple[str, str]]]:
    """Each row's index into the distinct cells, however many they are."""
    distinct = _distinct_cells(column, length, length)
    assert distinct is not None
    return distinct


def _distinct_cells(column: Column, length: int, most: int) -> tuple[Ints, list[tuple[str, str]]] | None:
    """Each row's index into the distinct cells, which are pairs of the text shown and the code behind it."""
    import pandas as pd  # The welcome page does not wait for it.

    codes = np.zeros(length, dtype=np.int64)
    cells = [("", "")]
    if column.texts is not None:
        codes, texts = distinct_texts(column)
        if len(texts) > most:
            return None
        cells = [(column.text_labels.get(text, text), text) for text in texts]
    if column.numbers is not None:
        number_codes, values = pd.factorize(column.numbers)
        if len(values) > most:
            return None
        number_codes, values, decimals = _by_decimals(column, number_codes, values)
        number_codes += len(cells)  # a gap's -1 then points at the one blank cell, where there are no texts
        codes = number_codes if column.texts is None else np.where(number_codes >= len(cells), number_codes, codes)
        written = map(padded, values.tolist(), decimals.tolist())
        cells += [(column.labels.get(value) or text, text) for value, text in zip(values, written, strict=True)]
    return codes, cells


def _by_decimals(column: Column, codes: Ints, values: Floats) -> tuple[Ints, Floats, Ints]:
    """Tells 1.1 from 1.10: each row's new code, and each code's value and count of decimals."""
    import pandas as pd  # The welcome page does not wait for it.

    if column.decimals is None:
        return codes, values, np.zeros(len(values), np.int64)
    is_number = codes >= 0
    new_codes, pairs = pd.factorize(column.decimals[is_number].astype(np.int64) * len(values) + codes[is_number])
    codes[is_number] = new_codes
    decimals, old_codes = np.divmod(pairs, max(len(values), 1))
    return codes, values[old_codes], decimals
