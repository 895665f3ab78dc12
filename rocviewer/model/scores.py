"""Where a test's scores come from: a column, or a panel. Every kind is listed in `strategy.SCORE_KINDS`."""

from abc import ABC, abstractmethod
from contextlib import suppress
from dataclasses import dataclass, field, replace

import numpy as np
from typing_extensions import override

from rocviewer.core.arrays import Floats, Mask
from rocviewer.core.logistic import probabilities
from rocviewer.data.cells.label import label_key
from rocviewer.data.dataset import Dataset, LeftOut, Scores
from rocviewer.data.formulas.met_words import MetWords, unmet_rows, words_met
from rocviewer.data.formulas.syntax import columns_in, parse
from rocviewer.data.formulas.values import Words
from rocviewer.data.limits_met import limits_in
from rocviewer.data.other_file.evidence import with_unmet_words, words_behind
from rocviewer.data.other_file.units import check_units
from rocviewer.data.other_file.unlabelled import scores_like
from rocviewer.data.questions import Question
from rocviewer.data.scale import Scale
from rocviewer.data.table import Table
from rocviewer.data.terms import Term, read_term
from rocviewer.data.weighting.follow_up_cohort import with_everybody
from rocviewer.support.errors import InputError, quoted

UNMET_LIMIT = "a limit that the panel's fit never met"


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
        """A score for every row of a table that is read as the study's was. Raises InputError if it cannot be."""


@dataclass(frozen=True)
class ColumnScore(Score):
    """The results in one column, as they were read."""

    column: str

    @property
    @override
    def columns(self) -> tuple[str, ...]:
        return (self.column,)

    @property
    @override
    def text(self) -> str:
        return self.column

    @override
    def fits(self, dataset: Dataset) -> bool:
        return self.column in dataset.scores

    @override
    def of(self, dataset: Dataset) -> Scores:
        return dataset.scores[self.column]

    @override
    def of_rows(self, study: Dataset, table: Table) -> Scores:
        return scores_like(study, table, self.column)


@dataclass(frozen=True)
class Panel(Score):
    """A logistic equation, which stays as it is on other cases."""

    name: str
    terms: tuple[Term, ...]
    coefficients: tuple[float, ...]  # the intercept, and then one for each part of each term
    frozen_from: str = ""  # the earlier file that it was fitted to, if it was kept for the next period
    unmatched: tuple[Question, ...] = field(default=(), compare=False)  # about texts that no case had when entered
    limits: tuple[str, ...] = ()  # those that its fit met, such as "crp <5". It has no result for any other.
    words: tuple[MetWords, ...] = ()  # the same, for the columns that its terms compare with text

    @property
    @override
    def columns(self) -> tuple[str, ...]:
        return tuple(dict.fromkeys(name for term in self.terms for name in columns_in(term.formula)))

    @property
    def parts(self) -> tuple[str, ...]:
        """The name of what each coefficient after the intercept multiplies."""
        return tuple(part for term in self.terms for part in term.parts)

    @property
    @override
    def text(self) -> str:
        return self.name

    @property
    @override
    def is_fitted(self) -> bool:
        return not self.frozen_from

    @override
    def fits(self, dataset: Dataset) -> bool:
        return not dataset.choice.groups and all(map(dataset.table.has, self.columns))

    @override
    def of(self, dataset: Dataset) -> Scores:
        # Cases whose terms cannot be read have no score.
        values = np.full(len(dataset), np.nan)
        is_unmet = np.zeros(len(dataset), np.bool_)
        with suppress(InputError):
            values, is_unmet = self._results(dataset, dataset.table, with_everybody(dataset).rows_with_truth())
            if dataset.table_rows is not None:
                values = values[dataset.table_rows]
                is_unmet = is_unmet[dataset.table_rows]
        known = dataset.truth.known
        gaps = _left_out("a term is missing or cannot be worked out", known & np.isnan(values) & ~is_unmet)
        scores = Scores(values, Scale(), gaps + _left_out(UNMET_LIMIT, known & is_unmet))
        return with_unmet_words(scores, self._all_words, dataset.table, known, dataset.table_rows)

    @override
    def of_rows(self, study: Dataset, table: Table) -> Scores:
        rows = table.case_rows()
        check_units(study, self.columns, table, rows)
        values, is_unmet = self._results(study, table, rows)
        scores = Scores(values, Scale(), _left_out(UNMET_LIMIT, is_unmet))
        return with_unmet_words(scores, [*self._all_words, *words_behind(study, self.columns)], table, rows)

    @property
    def _all_words(self) -> list[MetWords]:
        """The words that its fit met, with the levels of each term that is a column of words."""
        columns = ((parse(term.formula), term.levels) for term in self.terms if term.levels)
        levels = (MetWords(node.text, tuple(map(label_key, texts))) for node, texts in columns if node.kind == "column")
        return [*self.words, *levels]

    def having_met(self, dataset: Dataset) -> "Panel":
        """With a record of the words in these cases, and of the limits in those that have every term."""
        rows = dataset.rows_with_truth()
        limits = limits_in(self.columns, dataset, dataset.table, rows)
        panel = replace(self, words=words_met((term.formula for term in self.terms), dataset.table, rows))
        if not limits:
            return panel
        complete = rows & ~np.isnan(self._chances(dataset, dataset.table, rows))
        return replace(panel, limits=tuple(sorted(limit for limit, held in limits.items() if complete[held].any())))

    def _results(self, study: Dataset, table: Table, rows: Mask) -> tuple[Floats, Mask]:
        """Each row's chance, and which rows have none only because of a limit: the fit says nothing of those."""
        chances = self._chances(study, table, rows)
        chances[unmet_rows(self.words, table)] = np.nan
        is_unmet = np.zeros(len(table), np.bool_)
        met = set(self.limits)
        for limit, held in limits_in(self.columns, study, table, rows).items():
            if limit not in met:
                is_unmet[held] = ~np.isnan(chances[held])
        chances[is_unmet] = np.nan
        return chances, is_unmet

    def _chances(self, study: Dataset, table: Table, rows: Mask) -> Floats:
        log_odds = np.full(len(table), self.coefficients[0])
        weights = iter(self.coefficients[1:])
        for term in self.terms:
            cells = read_term(term, table, rows, study.choice.treats, study.history)
            if isinstance(cells.cells, Words) and not term.levels:
                raise InputError(f"The term {quoted(term.formula)} holds words here.", "The panel needs its numbers.")
            for values in cells.numbers():
                log_odds += next(weights) * values
        return probabilities(log_odds)


def _left_out(reason: str, cases: Mask) -> tuple[LeftOut, ...]:
    return (LeftOut(reason, np.flatnonzero(cases)),) if cases.any() else ()
