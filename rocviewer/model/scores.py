"""Where a test's scores come from: a column, or a panel. Every kind is listed in `derived.SCORE_KINDS`."""

from abc import ABC, abstractmethod
from contextlib import suppress
from dataclasses import dataclass, field

import numpy as np

from rocviewer.core.arrays import Floats, Mask
from rocviewer.core.logistic import probabilities
from rocviewer.data.dataset import Dataset, LeftOut, Scores
from rocviewer.data.formulas.syntax import columns_in
from rocviewer.data.formulas.values import Words
from rocviewer.data.other_file.unlabelled import scores_like
from rocviewer.data.questions import Question
from rocviewer.data.scale import Scale
from rocviewer.data.table import Table
from rocviewer.data.terms import Term, read_term
from rocviewer.support.errors import InputError, quoted


@dataclass(frozen=True)
class Score(ABC):
    """A recipe that can be saved, and applied to any dataset that has its columns."""

    @property
    @abstractmethod
    def columns(self) -> tuple[str, ...]:
        """The columns that it is made from."""

    @property
    @abstractmethod
    def text(self) -> str:
        """What the command line and the record call it."""

    @property
    def is_fitted(self) -> bool:
        """Whether the study's own cases had a say in it."""
        return False

    @property
    def made_from(self) -> tuple[int, ...]:
        """The ids of the tests by whose thresholds it calls a case."""
        return ()

    @property
    def recipe(self) -> "Score":
        """The score without the cuts of its parts, so that it stays equal while their thresholds move."""
        return self

    @abstractmethod
    def fits(self, dataset: Dataset) -> bool:
        """Whether the dataset has all that it is made from."""

    @abstractmethod
    def of(self, dataset: Dataset) -> Scores:
        """A score for each case, or NaN."""

    @abstractmethod
    def of_rows(self, study: Dataset, table: Table) -> Scores:
        """For every row of a table that is read as the study's was. Raises InputError if that cannot be done."""


@dataclass(frozen=True)
class ColumnScore(Score):
    column: str

    @property
    def columns(self) -> tuple[str, ...]:
        return (self.column,)

    @property
    def text(self) -> str:
        return self.column

    def fits(self, dataset: Dataset) -> bool:
        return self.column in dataset.scores

    def of(self, dataset: Dataset) -> Scores:
        return dataset.scores[self.column]

    def of_rows(self, study: Dataset, table: Table) -> Scores:
        return scores_like(study, table, self.column)


@dataclass(frozen=True)
class Panel(Score):
    """A logistic equation, which stays as it is on other cases."""

    name: str
    terms: tuple[Term, ...]
    coefficients: tuple[float, ...]  # the intercept, and then one for each part of each term
    frozen_from: str = ""  # the earlier file that it was fitted to, if it was kept through Replace data
    unmatched: tuple[Question, ...] = field(default=(), compare=False)  # about texts that no case had when entered

    @property
    def columns(self) -> tuple[str, ...]:
        return tuple(dict.fromkeys(name for term in self.terms for name in columns_in(term.formula)))

    @property
    def parts(self) -> tuple[str, ...]:
        return tuple(part for term in self.terms for part in term.parts)

    @property
    def text(self) -> str:
        return self.name

    @property
    def is_fitted(self) -> bool:
        return not self.frozen_from

    def fits(self, dataset: Dataset) -> bool:
        return not dataset.choice.groups and all(map(dataset.table.has, self.columns))

    def of(self, dataset: Dataset) -> Scores:
        """Cases whose terms cannot be read have no score."""
        values = np.full(len(dataset), np.nan)
        with suppress(InputError):
            values = self._chances(dataset, dataset.table, dataset.rows_with_truth())
            values = values if dataset.table_rows is None else values[dataset.table_rows]
        gaps = np.flatnonzero(np.isnan(values) & dataset.truth.known)
        return Scores(values, Scale(), (LeftOut("a term is missing or cannot be worked out", gaps),) * bool(len(gaps)))

    def of_rows(self, study: Dataset, table: Table) -> Scores:
        return Scores(self._chances(study, table, table.case_rows()), Scale())

    def _chances(self, study: Dataset, table: Table, rows: Mask) -> Floats:
        log_odds, weights = np.full(len(table), self.coefficients[0]), iter(self.coefficients[1:])
        for term in self.terms:
            cells = read_term(term, table, rows, study.choice.treats, study.history)
            if isinstance(cells.cells, Words) and not term.levels:
                raise InputError(f"The term {quoted(term.formula)} holds words here.", "The panel needs its numbers.")
            for values in cells.numbers():
                log_odds += next(weights) * values
        return probabilities(log_odds)
