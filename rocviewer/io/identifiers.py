"""Columns that identify cases."""

import re

import numpy as np
import pandas as pd

from rocviewer.core.arrays import Ints, Mask
from rocviewer.io import words
from rocviewer.io.distinct import distinct_texts
from rocviewer.model.batches import batches
from rocviewer.model.dataset import RepeatedIds
from rocviewer.model.table import Column, folded

_PERSON = r"(?:patient|pat|pt|subject|subj|participant|person|donor)"
_NUMBERED = r"[ _.-]*(?:id|no\.?|nr\.?|num|number|#|code|name)?"
_CASE_ID = re.compile(
    rf"(?:{_PERSON}|sample|specimen|case|record|accession|study|lab|probe){_NUMBERED}|id|pid|uid|mrn|barcode"
)
_OTHER_ID = re.compile(r".*(?:[ _.-]id|[ _.-]no\.?|[ _.-]nr\.?)|id[ _.-].*|no\.?|nr\.?|#|index|row|well|unnamed: \d+")


def is_named_like_id(column: Column) -> bool:
    name = folded(column.name)
    return bool(_CASE_ID.fullmatch(name) or _OTHER_ID.fullmatch(name) or re.search("[a-z]I[Dd]$", column.name))


def repeated_ids(columns: list[Column], cases: Mask) -> RepeatedIds | None:
    for column in columns:
        if _CASE_ID.fullmatch(folded(column.name)) and (found := _repeats(column, cases)):
            return found
    return None


def _text_keys(column: Column) -> Ints | None:
    """Equal where the texts are. Hashes are quick to get, and will do if they are all different."""
    if column.texts is None:
        return None
    hashes = np.concatenate([np.fromiter(map(hash, batch), np.int64, len(batch)) for batch in batches(column.texts)])
    hashes.sort()
    return np.arange(len(hashes)) if (hashes[1:] != hashes[:-1]).all() else distinct_texts(column)[0]


def _repeats(column: Column, cases: Mask) -> RepeatedIds | None:
    repeats: dict[str, None] = {}
    distinct = 0
    for cells in (column.numbers, _text_keys(column)):
        if cells is None:
            continue
        index = pd.Index(cells if cases.all() else cells[cases], dtype=cells.dtype, copy=False)
        if index.is_unique:
            distinct += len(index)
            continue
        is_repeat = index.duplicated()
        distinct += len(index) - int(is_repeat.sum())
        rows = np.flatnonzero(cases)[is_repeat][~index[is_repeat].duplicated()]
        repeats |= dict.fromkeys(text for text in map(column.cell, rows) if folded(text) not in words.MISSING | {"-"})
    # "Sample: serum, plasma" is a kind of case, not an ID.
    is_person = re.match(_PERSON, folded(column.name))
    if not repeats or distinct < 3 or distinct < np.count_nonzero(cases) / (50 if is_person else 10):
        return None
    return RepeatedIds(column.name, len(repeats), tuple(repeats)[:3])
