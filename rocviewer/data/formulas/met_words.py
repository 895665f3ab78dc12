"""Keeps a new word from taking a formula's other branch: `Female` is not `F`, but it is no man either."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass

import numpy as np

from rocviewer.core.arrays import Mask
from rocviewer.data.cells.label import label_key
from rocviewer.data.cells.measurement import read_cell
from rocviewer.data.formulas.dates import is_date
from rocviewer.data.formulas.syntax import Node, parse, unbracketed
from rocviewer.data.formulas.values import column_words
from rocviewer.data.table import Table
from rocviewer.support.errors import quoted

_FEW_WORDS = 30


@dataclass(frozen=True)
class MetWords:
    """The words that a column had in the study, with those that a formula names."""

    column: str
    keys: tuple[str, ...]

    @property
    def reason(self) -> str:
        """Why a case with any other word has no result."""
        return f"a value of {quoted(self.column)} that the study never met"


def words_met(formulas: Iterable[str], table: Table, rows: Mask) -> tuple[MetWords, ...]:
    """The words of each column that these formulas compare with text.

    IDs, which are new in every file, are left out.
    """
    named: dict[str, set[str]] = {}
    for formula in formulas:
        for name, text in _comparisons(parse(formula)):
            if table.has(name):
                named.setdefault(table.column(name).name, set()).add(label_key(text))
    met = []
    for name, texts in named.items():
        words = column_words(table.column(name), len(table), ())
        codes = np.unique(words.codes[rows & (words.codes >= 0)]).tolist()
        if len(codes) <= max(_FEW_WORDS, np.count_nonzero(rows) / 2):
            keys = texts | {words.keys[code] for code in codes}
            met.append(MetWords(name, tuple(sorted(filter(_is_word, keys)))))
    return tuple(met)


def without_names(formula: str, table: Table, id_name: str | None = None) -> str:
    """The formula as an export may quote it, with … for each text sought in a column that could identify someone."""
    from rocviewer.data.columns.identifying import could_identify

    for name, text in _comparisons(parse(formula)):
        if table.has(name) and name != id_name and could_identify(table.column(name)):
            formula = formula.replace(text.replace('"', '""'), "…").replace(text, "…")
    return formula


def _comparisons(node: Node) -> Iterator[tuple[str, str]]:
    """Each column that is tested for being a text, with that text."""
    if node.kind == "in" or (node.kind == "chain" and set(node.signs) <= {"=", "!="}):
        parts = list(map(unbracketed, node.parts))
        texts = [part.text for part in parts if part.kind == "text" and part.text.strip()]
        yield from ((part.text, text) for part in parts if part.kind == "column" for text in texts)
    for part in node.parts:
        yield from _comparisons(part)


def _is_word(key: str) -> bool:
    # New numbers and dates are to be expected, as in `if(x = "ND", 0, x)`.
    return not (read_cell(key) or is_date(key))


def unmet_rows(words: Iterable[MetWords], table: Table) -> Mask:
    """The rows that have another word in any of these columns."""
    is_unmet = np.zeros(len(table), np.bool_)
    for met in words:
        if table.has(met.column):
            cells = column_words(table.column(met.column), len(table), ())
            is_unmet |= cells.among(filter(_is_word, set(cells.keys) - set(met.keys)))
    return is_unmet
