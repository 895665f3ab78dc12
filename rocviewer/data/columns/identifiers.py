"""Columns that identify cases."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass

import numpy as np
import pandas as pd

from rocviewer.core.arrays import Ints, Mask, Texts
from rocviewer.data.cells import words
from rocviewer.data.columns.distinct import distinct_texts
from rocviewer.data.columns.labels import distinct_cells
from rocviewer.data.dataset import RepeatedIds
from rocviewer.data.table import Column, folded
from rocviewer.support import formatting
from rocviewer.support.batches import batches

_PERSON = r"(?:patient(?:en)?|paciente|paziente|pat|pt|subject|subj|participant|person|donor|proband|individual|animal)"
_SAMPLE = r"(?:sample|specimen|case|accession|proben?)"
_NUMBER = r"(?:id|identifier|no|nr|n[°o]|num|number|nummer|#|code|key)"
# These name a case only with a word such as ID after them.
_OWNER = (
    rf"(?:{_PERSON}|part|sub|ppt|pt?cpt|indiv|child|infant|baby|mother|woman|volunteer|respondent|client|member"
    r"|mouse|rat|dog|cow|horse|hospital(?= ?n)|nhs|medical record)"
)
_PERSON_ID = re.compile(
    rf"{_PERSON}(?: ?name)?|(?:\w+ )*{_OWNER} ?(?:study )?{_NUMBER}(?: {_NUMBER})?|(?:id|code|nr) ?{_OWNER}"
    r"|pid|eid|mrn|seqn|usubjid"
)
_SAMPLE_ID = re.compile(
    rf"(?P<bare>{_SAMPLE}(?: ?name)?|record)|(?:\w+ )*(?:{_SAMPLE}|record|study|lab|fall|unique) ?{_NUMBER}"
    rf"|(?:id|code|nr) ?{_SAMPLE}|id(?: ?{_NUMBER})?|identifier|uid|sid|(?:{_SAMPLE} )?barcode"
)
_OTHER_ID = re.compile(r".* (?:id|no|nr)|id .*|no|nr|#|index|row|well|unnamed \d+")
_LIKE_A_NAME = re.compile(r"\D*|.*[^\W\d_]{2}[ ,.^]+[^\W\d_]{2}.*")
NO_ID = words.MISSING | {"-"}
FILLER = re.compile(r"0+|9{3,}|X+|UNKNOWN|UNK|ANON(?:YMOUS|YM)?|CONTROLS?|CTRL|NORMAL|NL|HEALTHY|BLANK|NO NAME")
_SAMPLED_ROWS = 200
_FEWEST_IDS = 10
_MOST_PLACEHOLDERS = 3


@dataclass(frozen=True)
class _Repeats:
    summary: RepeatedIds
    distinct: int  # how many patients there are
    examples: list[str]


def id_key(text: str) -> str:
    """One key for an ID, whatever its letter case, the spaces round it and, if it is all digits, its leading zeros."""
    key = text.strip().upper()
    if "," in key and key.replace(",", "", 1).isdigit():  # 1,10 is shown as 1.10 where the comma is decimal
        return key.replace(",", ".")
    return (key.lstrip("0") or "0") if key.isdigit() else key


def names_cases(column: Column) -> bool:
    """Whether the column is named like the ID of a patient or a specimen."""
    name = words.name_words(column.name)
    return bool(_PERSON_ID.fullmatch(name) or _SAMPLE_ID.fullmatch(name))


def is_named_like_id(column: Column) -> bool:
    """Whether the name is that of any identifier, be it of a case, a well or a site."""
    return names_cases(column) or bool(_OTHER_ID.fullmatch(words.name_words(column.name)))


def likely_id(columns: Sequence[Column], cases: Mask, fewest: int = 3) -> str | None:
    """The column to offer as the case ID. It will be printed, so it is never one of people's names."""
    named = [column for column in columns if names_cases(column)]
    # Only the chosen column is checked for repeats, so the offer must not hide those of another.
    if len(named) > 1 and (repeated := guessed_repeats(named, cases)):
        named = [column for column in named if column.name == repeated.column]
    named.sort(key=lambda column: bool(_PERSON_ID.fullmatch(words.name_words(column.name))))
    return next((column.name for column in named if _holds_codes(column, cases, fewest)), None)


def _holds_codes(column: Column, cases: Mask, fewest: int) -> bool:
    name = words.name_words(column.name)
    if name.endswith("name") and _PERSON_ID.fullmatch(name):
        return False
    rows = np.flatnonzero(cases)
    cells = [cell for cell in map(column.cell, rows[:: len(rows) // _SAMPLED_ROWS + 1]) if folded(cell) not in NO_ID]
    like_names = sum(bool(_LIKE_A_NAME.fullmatch(cell[:100])) for cell in cells)
    return like_names <= len(cells) / 10 and len(set(cells)) >= max(fewest, len(cells) / 10)


def named_repeats(column: Column, cases: Mask) -> RepeatedIds | None:
    """How many IDs occur more than once in the column that the user named."""
    repeats = _repeats(column, cases)
    return repeats.summary if repeats else None


def guessed_repeats(columns: Iterable[Column], cases: Mask) -> RepeatedIds | None:
    """How IDs repeat in the column that repeats most, of those that look like a case ID by their name and values."""
    candidates = []
    for column in filter(names_cases, columns):
        repeats = _repeats(column, cases)
        if repeats is None:
            continue
        sample = _SAMPLE_ID.fullmatch(words.name_words(column.name))
        # "Sample: serum, plasma" is a kind of case, not an ID.
        is_worded = sample and sample["bare"] and not any(map(_has_digit, repeats.examples))
        if is_worded:
            most_rows_each = 2
        elif sample:
            most_rows_each = 10
        else:  # A patient may have many specimens.
            most_rows_each = 50
        if repeats.distinct >= max(3, np.count_nonzero(cases) / most_rows_each):
            candidates.append(repeats.summary)
    return max(candidates, key=lambda repeated: repeated.share, default=None)


def patient_codes(column: Column, length: int) -> Ints:
    """Equal codes for equal IDs, and -1 for a row that stands alone: it has no ID, or a placeholder for one."""
    codes, cells = distinct_cells(column, length)
    numbers: dict[str, int] = {}
    keys = id_keys([code for _, code in cells])
    lookup = [-1 if folded(key) in NO_ID else numbers.setdefault(key, len(numbers)) for key in keys]
    patients: Ints = np.array(lookup)[codes]
    sizes = np.bincount(patients[patients >= 0], minlength=len(numbers))
    patients[np.isin(patients, _placeholders(list(numbers), sizes))] = -1
    return patients


def _placeholders(ids: list[str], sizes: Ints) -> list[int]:
    """The few values, such as NL or 0, that stand on very many rows among IDs that otherwise differ."""
    if len(ids) < _FEWEST_IDS:
        return []
    commonest = np.argsort(-sizes)[: _MOST_PLACEHOLDERS + 1].tolist()
    usual_size = float(np.median(sizes))
    sampled = ids[:: len(ids) // _SAMPLED_ROWS + 1]
    are_numbered = sum(map(_has_digit, sampled)) > len(sampled) / 2

    def is_placeholder(code: int) -> bool:
        is_unlike_an_id = FILLER.fullmatch(ids[code]) or (are_numbered and not _has_digit(ids[code]))
        if is_unlike_an_id:
            return bool(sizes[code] >= max(5, 4 * usual_size))
        return bool(sizes[code] >= max(sizes.sum() / 10, 10 * sizes[commonest[-1]]))

    return list(filter(is_placeholder, commonest[:-1]))


def _has_digit(text: str) -> bool:
    return any(map(str.isdigit, text))


def id_keys(texts: list[str]) -> list[str]:
    """The `id_key` of each text.

    Most IDs differ from their keys in letter case at most, which is quick to mend for many at once.
    """
    lines = "\n".join(["", *texts])
    is_plain = lines.isascii() and lines.count("\n") == len(texts)
    if is_plain and not any(part in lines for part in (" ", "\t", ",", "\n0")):
        upper = lines.upper()
        return texts if upper == lines else upper.split("\n")[1:]
    return list(map(id_key, texts))


def _text_codes(texts: Texts) -> Ints:
    """Equal codes for equal IDs. If the IDs' hashes all differ, the slower comparison of texts is skipped."""
    hashes = np.concatenate([np.fromiter(map(hash, id_keys(list(batch))), np.int64) for batch in batches(texts)])
    hashes.sort()
    if (hashes[1:] != hashes[:-1]).all():
        return np.arange(len(hashes))
    keys = np.concatenate([np.array(id_keys(list(batch)), dtype=object) for batch in batches(texts)])
    return distinct_texts(Column("", None, keys))[0]


def _repeats(column: Column, cases: Mask) -> _Repeats | None:
    if _all_differ(column, cases):
        return None
    rows = np.flatnonzero(cases)
    patients = patient_codes(column, len(cases))[rows]
    _, firsts, sizes = np.unique(patients[patients >= 0], return_index=True, return_counts=True)
    repeated = rows[patients >= 0][firsts[sizes > 1]]
    if not len(repeated):
        return None
    extra_rows = int((sizes - 1).sum())
    examples = list(map(column.cell, repeated[:_SAMPLED_ROWS].tolist()))
    return _Repeats(RepeatedIds(column.name, len(repeated), extra_rows / len(rows)), len(sizes), examples)


def _all_differ(column: Column, cases: Mask) -> bool:
    """Whether no ID repeats. That is usual, and far quicker to confirm than IDs are to number."""
    cells: np.ndarray | None = column.numbers
    if column.texts is not None:
        texts = column.texts
        if column.numbers is not None:  # a workbook's 7 and its text 007 are one ID
            is_number = ~np.isnan(column.numbers)
            texts = texts.copy()
            texts[is_number] = list(map(formatting.number, column.numbers[is_number].tolist()))
        cells = _text_codes(texts)
    return cells is None or pd.Index(cells if cases.all() else cells[cases], dtype=cells.dtype, copy=False).is_unique
