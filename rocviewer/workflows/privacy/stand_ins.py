"""Stand-ins for names: equal where the names are, and of no use for finding out who is meant."""

import hashlib
import secrets
from collections.abc import Callable
from weakref import WeakKeyDictionary

import numpy as np

from rocviewer.data.columns.identifiers import FILLER, NO_ID, id_keys
from rocviewer.data.columns.labels import distinct_cells
from rocviewer.data.table import Column, folded
from rocviewer.support import formatting
from rocviewer.support.progress import Progress

_SECRET = secrets.token_bytes(32)  # It is never saved, so nobody can try names against the stand-ins.
_LOWEST = 10**14  # Fifteen digits are exact as a float.
_AS_LETTERS = str.maketrans("0123456789", "bcdfghjkmn")
_MADE: WeakKeyDictionary[Column, Column] = WeakKeyDictionary()  # so that a recovery copy writes its data once


def for_each_id(column: Column, length: int, stand_in: Callable[[str], object], progress: Progress) -> np.ndarray:
    """Each row's stand-in, made from the key by which IDs are compared. None for a row without an ID."""
    codes, cells = distinct_cells(column, length)
    made = np.full(len(cells), None, object)
    for place, key in enumerate(id_keys([code for _, code in cells])):
        if place % 2000 == 0:
            progress(None)
        if folded(key) not in NO_ID:
            made[place] = stand_in(key)
    return made[codes]


def _scrambled(key: str) -> str:
    """The stand-in for an ID's key.

    It has digits only if the key has, and a filler such as 0 stays, since placeholders are told by both.
    """
    if FILLER.fullmatch(key):
        return key
    digest = hashlib.blake2b(key.encode(errors="replace"), key=_SECRET, digest_size=8).digest()
    digits = str(_LOWEST + int.from_bytes(digest, "big") % (9 * _LOWEST))
    if not any(map(str.isdigit, key)):
        return f"anon-{digits.translate(_AS_LETTERS)}"
    return f"anon-{digits}" if formatting.typed_number(key) is None else digits


def with_stand_ins(column: Column, length: int, progress: Progress) -> Column:
    """The column with a stand-in for each ID.

    Numbers stay numbers and texts stay texts, so the clusters keep their order and a bootstrap its draws.
    """
    if column not in _MADE:
        made = for_each_id(column, length, _scrambled, progress)
        has_id = made.astype(np.bool_)
        is_number = np.zeros_like(has_id) if column.numbers is None else has_id & np.isfinite(column.numbers)
        is_text = has_id & ~is_number
        numbers = np.where(is_number, made, np.nan).astype(np.float64) if is_number.any() else None
        _MADE[column] = Column(column.name, numbers, np.where(is_text, made, "") if is_text.any() else None)
    return _MADE[column]
