"""Matches rows by their IDs, whatever the letter case, the spaces round them and the leading zeros of a number."""

from dataclasses import dataclass

import numpy as np

from rocviewer.core.arrays import Floats, Ints, Texts
from rocviewer.data.table import Column, padded
from rocviewer.support.batches import batches, joined
from rocviewer.support.errors import InputError, quoted

_LARGEST_EXACT = 2.0**53


@dataclass(frozen=True, eq=False)
class Groups:
    """Rows that share an ID, numbered as they first appear. A row with a blank ID is a group of its own."""

    codes: Ints  # each row's group
    first: Ints  # each group's first row

    def __len__(self) -> int:
        return len(self.first)


def id_codes(*parts: tuple[Column, int]) -> Ints:
    """Numbers the IDs of these columns, each with its length, end to end: equal for equal IDs, and -1 for a blank."""
    import pandas as pd

    for column, _ in parts:
        if column.numbers is not None and (np.abs(column.numbers) >= _LARGEST_EXACT).any():
            advice = "Put a letter in front of each, in every file."
            raise InputError(
                f"The IDs in {quoted(column.name)} are numbers with too many digits to tell apart.", advice
            )
    if all(column.texts is None and column.decimals is None for column, _ in parts):
        return pd.factorize(np.concatenate([_numbers(*part) for part in parts]))[0].astype(np.int64, copy=False)
    return _text_codes(joined([_keys(*part) for part in parts]))


def _numbers(column: Column, length: int) -> Floats:
    return np.full(length, np.nan) if column.numbers is None else column.numbers


def _keys(column: Column, length: int) -> Texts:
    from rocviewer.data.columns.identifiers import id_keys

    keys = joined([length])
    numbers = _numbers(column, length)
    start = 0
    for batch in batches(keys if column.texts is None else column.texts):
        keys[start : start + len(batch)] = id_keys(batch.tolist())
        if len(numeric := start + np.flatnonzero(~np.isnan(numbers[start : start + len(batch)]))):
            decimals = [0] * len(numeric) if column.decimals is None else column.decimals[numeric].tolist()
            keys[numeric] = list(map(padded, numbers[numeric].tolist(), decimals))
        start += len(batch)
    return keys


def _text_codes(keys: Texts) -> Ints:
    """Equal codes for equal keys, and -1 for a blank.

    Hashes are numbered far quicker than texts, and without holding up the window. The texts then confirm them.
    """
    import pandas as pd

    from rocviewer.data.columns.distinct import distinct_texts
    from rocviewer.data.columns.identifiers import NO_ID

    hashes = np.concatenate([np.fromiter(map(hash, batch), np.int64, len(batch)) for batch in batches(keys)])
    codes = pd.factorize(hashes)[0].astype(np.int64, copy=False)
    first = first_rows(codes)
    blanks = {word.upper() for word in NO_ID}
    start = 0
    for batch in batches(keys):
        if not (keys[first[codes[start : start + len(batch)]]] == batch).all():
            codes = distinct_texts(Column("", None, keys))[0]
            first = first_rows(codes)
            break
        start += len(batch)
    maybe = np.flatnonzero(np.isin(hashes[first], list(map(hash, blanks))))
    is_blank = np.zeros(len(first), np.bool_)
    is_blank[[code for code in maybe if keys[first[code]] in blanks]] = True
    return np.where(is_blank[codes], -1, codes)


def first_rows(codes: Ints, count: int | None = None) -> Ints:
    """For each code from 0, the first row that has it, or -1."""
    first = np.full(int(codes.max(initial=-1)) + 1 if count is None else count, len(codes))
    rows = np.flatnonzero(codes >= 0)
    np.minimum.at(first, codes[rows], rows)
    return np.where(first == len(codes), -1, first)


def groups_by(column: Column, length: int) -> Groups:
    """The rows of each ID in this column."""
    import pandas as pd

    codes = id_codes((column, length))
    if (codes < 0).any():
        codes = pd.factorize(np.where(codes < 0, -1 - np.arange(length), codes))[0].astype(np.int64)
    return Groups(codes, first_rows(codes))
