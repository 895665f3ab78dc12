"""The terms of a panel as numbers. A term is a column or a formula, and one of words becomes several indicators."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np

from rocviewer.core.arrays import Floats, Mask
from rocviewer.data.cells.label import label_key
from rocviewer.data.cells.measurement import unit_key
from rocviewer.data.choice import Treat
from rocviewer.data.formulas.evaluation import Evaluation
from rocviewer.data.formulas.met_words import without_names
from rocviewer.data.formulas.syntax import column_text, columns_in, quoted_text
from rocviewer.data.formulas.values import Words, column_numbers, column_words
from rocviewer.data.notice import Notice
from rocviewer.data.questions import Question
from rocviewer.data.steps.step import History
from rocviewer.data.table import Table
from rocviewer.support.errors import InputError, quoted

MOST_LEVELS = 20


@dataclass(frozen=True)
class Term:
    """One predictor of a panel: a column or a formula."""

    formula: str
    levels: tuple[str, ...] = ()  # for words: the commonest, as the reference, and then those with an indicator
    units: tuple[tuple[str, str], ...] = ()  # of its columns, when the panel was fitted

    @property
    def parts(self) -> tuple[str, ...]:
        """A formula for each of its coefficients."""
        return tuple(f"{self.formula} = {quoted_text(level)}" for level in self.levels[1:]) or (self.formula,)


@dataclass(frozen=True, eq=False)
class TermCells:
    """A term's value in each row of one table, with what was noticed in reading it."""

    term: Term
    cells: Floats | Words
    cautions: tuple[Notice, ...]
    unmatched: tuple[Question, ...]

    @property
    def is_known(self) -> Mask:
        """The rows in which the term has a value."""
        known: Mask = self.cells.codes >= 0 if isinstance(self.cells, Words) else np.isfinite(self.cells)
        return known

    def with_levels(self, rows: Mask) -> "TermCells":
        """The cells with the term's levels taken from the words in these rows."""
        words = self.cells
        if not isinstance(words, Words):
            return self
        uses = np.bincount(words.codes[rows], minlength=len(words.texts))
        spellings: dict[str, str] = {}  # the first of each word, by its key
        cases: dict[str, int] = {}
        for code in np.flatnonzero(uses).tolist():
            key = words.keys[code]
            spellings.setdefault(key, words.texts[code])
            cases[key] = cases.get(key, 0) + int(uses[code])
        if len(spellings) > MOST_LEVELS:
            problem = f"{quoted(self.term.formula)} has more than {MOST_LEVELS} different words."
            raise InputError(problem, "Use a number, or a column with a few values.")
        texts = [spellings[key] for key in sorted(spellings)]
        reference = max(texts, key=lambda text: cases[label_key(text)], default="")
        levels = reference, *(text for text in texts if text != reference)
        return replace(self, term=replace(self.term, levels=levels))

    def numbers(self) -> list[Floats]:
        """One array for each coefficient. A word that is none of its levels is missing."""
        words = self.cells
        if not isinstance(words, Words):
            return [np.where(self.is_known, words, np.nan)]
        places = {label_key(level): place for place, level in enumerate(self.term.levels)}
        level = np.array([*(places.get(key, -1) for key in words.keys), -1])[words.codes]
        return [np.where(level < 0, np.nan, level == place) for place in range(1, max(len(places), 2))]


def term_formula(text: str, table: Table) -> str:
    """The formula for a term as it was typed, where a column's name needs no brackets."""
    return column_text(table.column(text).name) if table.has(text) else text.strip()


def read_term(
    term: Term, table: Table, rows: Mask, treats: Sequence[Treat], history: History | None = None
) -> TermCells:
    """A term's value in every row.

    Only these rows raise questions. A term that was fitted must meet the same units and the same kind of cells.
    """
    try:
        evaluation = Evaluation(term.formula, table, rows, tuple(treats), history=history)
        column = evaluation.column(next(iter(columns_in(term.formula)), term.formula))
        # A code such as 0 for missing is about the file's cells. The logarithm of 1 is no such code.
        own_treats = tuple(treats) if evaluation.is_bare_column else ()
        numbers = None if term.levels else column_numbers(table, column, rows, own_treats)
        units = _units(term, table, rows, tuple(treats))
    except InputError as error:
        raise error.within(f"The term {quoted(term.formula)}") from None
    term = replace(term, units=term.units or units)
    cautions = evaluation.cautions()
    if numbers is None or (not numbers.is_measured and column.labels):
        return TermCells(term, column_words(column, len(table), own_treats), cautions, evaluation.unmatched)
    if limits := int(np.count_nonzero(numbers.is_limit & rows)):
        formula = quoted(without_names(term.formula, table))
        message = f"In {formula}, a limit such as <5 entered as that number in {limits:,} of the cases."
        cautions += (Notice("limits-in-formula", message),)
    return TermCells(term, numbers.values, (*cautions, *numbers.cautions), evaluation.unmatched)


def _units(term: Term, table: Table, rows: Mask, treats: tuple[Treat, ...]) -> tuple[tuple[str, str], ...]:
    units = {}
    earlier = dict(term.units)
    for name in dict.fromkeys(columns_in(term.formula)):
        column = table.column(name)
        numbers = None if column.texts is None or term.levels else column_numbers(table, column, rows, treats)
        units[name] = numbers.unit if numbers else column.unit
        if units[name] and earlier.get(name) and unit_key(units[name]) != unit_key(earlier[name]):
            problem = f"{quoted(name)} is in {units[name]} here, but the panel was fitted in {earlier[name]}."
            raise InputError(problem, "Convert the results first.")
    return tuple((name, unit) for name, unit in units.items() if unit)
