"""Recognises a dilution panel: replicates at a few known levels, each of which was detected or not."""

import re

import numpy as np

from rocviewer.core.arrays import Floats, Ints, Mask
from rocviewer.data.cells import words
from rocviewer.data.cells.label import label_key
from rocviewer.data.choice import ColumnChoice
from rocviewer.data.columns.labels import distinct_cells, read_labels
from rocviewer.data.table import Column, Table
from rocviewer.support.errors import InputError
from rocviewer.support.remedies import Remedy

MOST_LEVELS = 30
_FEWEST_REPLICATES = 3  # at the median level
_LEVEL = re.compile(
    r"\b(?:levels?|conc|concentrations?|konzentration|concentración|copies|cps|cp? [mµμu] ?l|iu|cfu|pfu|tcid\d*"
    r"|dose|dilution|input|nominal|spiked?|lod)\b"
)
# A rating has few values too.
_RATING = re.compile(r"\b(?:risk|confidence|suspicion|certainty|severity|pain|triage|education|activity|care|score)\b")
_CYCLE = re.compile(r"\b(?:ct|cq|crt)\b|^cp$")
_UNIT = re.compile(r"(?i)\b(?:copies|cps?|c|iu|cfu|pfu|tcid50|[mµμunp]g)(?:/| per )(?:[mµμud]?l|reaction|swab)\b")
_LOGARITHM = re.compile(r"\b(?:log|log\d+|lg|ln)\b")
_LOT = re.compile(r"\b(?:lots?|charge|lote|lotto)\b")
_BLANK = re.compile(r"ntc|blanks?|(?:no[ -]template|neg(?:ative|\.)?)[ -](?:control|ctrl)|no[ -]template")


def is_named_like_level(name: str) -> bool:
    """Whether a column is named like the concentrations of a dilution panel, and not like a rating."""
    plain = words.name_words(name)
    return bool(_LEVEL.search(plain)) and not _RATING.search(plain)


def is_named_like_cycle(name: str) -> bool:
    """Whether a column is named like the signal of a PCR, which is lower the more there is to detect."""
    return bool(_CYCLE.search(words.name_words(name)))


def ranks_no_signal_high(choice: ColumnChoice) -> bool:
    """Whether a word such as "Undetermined" ranks above the truth's numbers, so that the low ones are positive."""
    treats = choice.treats_for(choice.truth or "").items()
    return any(kind == "high" and label_key(text) in words.NO_SIGNAL for text, kind in treats)


def is_named_like_lot(name: str) -> bool:
    """Whether a column is named like the lots of a reagent."""
    return bool(_LOT.search(words.name_words(name)))


def named_blanks(column: Column, rows: int) -> Mask:
    """The rows whose level is a word for none, such as NTC. On a log scale no number could stand for it."""
    if column.texts is None or is_named_like_logarithm(column.name):
        return np.zeros(rows, np.bool_)
    codes, cells = distinct_cells(column, rows)
    is_blank: Mask = np.array([bool(_BLANK.fullmatch(label_key(text))) for text, _ in cells])[codes]
    return is_blank


def is_named_like_logarithm(name: str) -> bool:
    """Whether a name or a unit says that its numbers are logarithms."""
    return bool(_LOGARITHM.search(words.name_words(name)))


def unit_of_levels(name: str, stated: str) -> str:
    """The levels' unit: such as IU/mL in “Level (IU/mL)” where the cells state none, or log10 IU/mL for logs."""
    named = _UNIT.search(name)
    unit = stated or (named[0].replace("Copies", "copies") if named else "")
    logarithm = _LOGARITHM.search(words.name_words(name))
    return f"{logarithm[0]} {unit}".strip() if logarithm and not is_named_like_logarithm(unit) else unit


def holds_levels(name: str, values: Floats, counts: Ints | Floats | None = None) -> bool:
    """Whether a column so named has few distinct values, each many times. NaN is no value."""
    if not is_named_like_level(name):
        return False
    is_given = ~np.isnan(values)
    levels, places = np.unique(values[is_given], return_inverse=True)
    if not 1 < len(levels) <= MOST_LEVELS:
        return False
    replicates = np.bincount(places, None if counts is None else counts[is_given])
    return bool(np.median(replicates) >= _FEWEST_REPLICATES)


def column_of_levels(table: Table, count: str | None = None) -> str | None:
    """The column that seems to hold a dilution panel's levels, before the table is read as a study.

    Levels with a unit go by their texts.
    """
    cases = table.case_rows()
    counts = None if count is None else table.column(count).numbers
    for column in table.columns:
        labels = read_labels(column, cases, MOST_LEVELS) if is_named_like_level(column.name) else None
        if labels is None or sum(label.is_measured for label in labels.labels) <= len(labels.labels) / 2:
            continue
        codes = np.where(labels.codes < 0, np.nan, labels.codes)
        if holds_levels(column.name, codes, None if counts is None else np.nan_to_num(counts)):
            return column.name
    return None


def one_result_error(were_detected: bool) -> InputError:
    """The refusal of a panel whose replicates all gave the same result."""
    if were_detected:
        return InputError(
            "Every replicate was detected, so the limit of detection lies at or below the lowest level.",
            "Open it as a hit rate, which needs no miss.",
            Remedy.OPEN_AS_HIT_RATE,
        )
    return InputError(
        "No replicate was detected, so the limit of detection lies above the highest level.",
        "Check which result is a hit, or test higher levels.",
    )
