"""A test's results for everyone who was screened, in a few ordered levels, and the formulas that tell them apart."""

import math
from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from rocviewer.core.arrays import Floats, Ints, Mask
from rocviewer.data.cells.label import Label, label_key
from rocviewer.data.choice import NEITHER, Levels, Treat
from rocviewer.data.columns.grades import MAX_GRADES
from rocviewer.data.columns.labels import read_labels
from rocviewer.data.dataset import Dataset, Scores
from rocviewer.data.formulas.syntax import column_text
from rocviewer.data.formulas.values import column_words
from rocviewer.data.questions import Unanswered
from rocviewer.data.steps.conditions import among
from rocviewer.data.weighting.verification import scores_among
from rocviewer.support.errors import InputError

_BINS_A_SIDE = 60  # so that a level and whether it was verified fit one byte
_SAMPLED = 10_000
_MOST_GUESSES = 10


@dataclass(frozen=True, eq=False)
class Screened:
    """The cases that were verified or might have been. Arrays here and in `TestLevels` have an item for each."""

    entries: Ints  # of the dataset
    is_verified: Mask
    counts: Floats | None

    @classmethod
    def of(cls, dataset: Dataset, blank: Mask) -> "Screened":
        """The dataset's cases that have a truth, together with those whose truth is blank."""
        wanted = dataset.truth.known | blank
        entries = np.flatnonzero(wanted if dataset.counts is None else wanted & (dataset.counts > 0))
        counts = None if dataset.counts is None else dataset.counts[entries].astype(np.float64)
        return cls(entries, dataset.truth.known[entries], counts)

    def tally(self, codes: NDArray[np.integer], length: int, members: Ints | slice) -> Floats:
        """A row for each of these members' codes: how many were not verified, and how many were."""
        counts = None if self.counts is None else self.counts[members]
        tallies = np.bincount(2 * codes + self.is_verified[members], counts, 2 * length)
        return tallies.reshape(length, 2).astype(np.float64)


@dataclass(frozen=True, eq=False)
class TestLevels:
    """One column's results for everyone who was screened, sorted into a few ordered levels."""

    name: str
    screened: Screened
    scores: Scores
    values: Floats  # NaN where the result has no rank
    grades: tuple[tuple[float, Label], ...]  # every spelling with its rank, if the results are words
    asides: tuple[tuple[str, Mask], ...]  # a formula for each word such as Equivocal, and the cases that have it
    is_test: bool = True  # False for a column that the study does not analyse

    @cached_property
    def edges(self) -> Floats:
        """Where each level but the first begins. The verified may be few, so they get as many levels as the rest."""
        if self.grades:
            return np.unique([rank for rank, _ in self.grades])[1:]
        has_value = ~np.isnan(self.values)
        starts = []
        for side in (self.screened.is_verified, ~self.screened.is_verified):
            values = self.values[side & has_value]
            sample = np.sort(values[:: len(values) // _SAMPLED + 1])
            if len(distinct := np.unique(sample)) > _BINS_A_SIDE:
                distinct = sample[np.linspace(0, len(sample) - 1, _BINS_A_SIDE).astype(np.int64)]
            starts.append(distinct)
        return np.unique(np.concatenate(starts))[1:]

    @property
    def count(self) -> int:
        """How many levels there are."""
        return len(self.edges) + 1

    @cached_property
    def codes(self) -> NDArray[np.uint8]:
        """Each case's level, or `count` where it has no rank."""
        codes = np.searchsorted(self.edges, self.values, "right").astype(np.uint8)
        codes[np.isnan(self.values)] = self.count
        return codes

    def tally(self, members: Ints | slice = slice(None)) -> Floats:
        """How many of these members were not verified, and how many were: at each level, and last without one."""
        return self.screened.tally(self.codes[members], self.count + 1, members)

    def sides(self, sign: str, cut: float) -> tuple[str, str]:
        """The formulas for the results below a cut, and for those that meet it. The sign is >= or >."""
        if self.grades:
            below = [label for rank, label in self.grades if rank < cut]
            above = [label for rank, label in self.grades if rank >= cut]
            return among(self.name, below, False), among(self.name, above, False)
        column = column_text(self.name)
        if np.isin(self.values[~np.isnan(self.values)], (0, 1)).all():
            return f"{column} = 0", f"{column} = 1"
        return f"{column} {'<' if sign == '>=' else '<='} {cut:.15g}", f"{column} {sign} {cut:.15g}"


def levels_of(dataset: Dataset, name: str, screened: Screened, may_ask: bool) -> TestLevels:
    """One test's results in levels.

    The unverified may have a word that nobody has ranked. Unless `may_ask`, it is given a rank for now.
    """
    wanted = np.zeros(len(dataset), np.bool_)
    wanted[screened.entries] = True
    scores = scores_among(dataset, name, wanted) if may_ask else scores_unasked(dataset, name, wanted)
    scores = scores or dataset.scores[name]
    grades = _grades(dataset, name, scores, wanted) if scores.scale.kind == "grade" else ()
    asides = tuple((formula, cases[screened.entries]) for formula, cases in _asides(dataset, name, scores))
    return TestLevels(name, screened, scores, scores.values[screened.entries], grades, asides)


def scores_unasked(dataset: Dataset, name: str, wanted: Mask) -> Scores | None:
    """A column's scores among the wanted entries, with a guess at each word's rank.

    None where the column cannot be read even so.
    """
    for _ in range(_MOST_GUESSES):
        choice = dataset.choice
        try:
            return scores_among(dataset, name, wanted)
        except Unanswered as error:
            question = error.question
            if question.code == "word":
                choice = replace(choice, treats=(*choice.treats, Treat(question.cells[0], "low", name)))
            elif question.code == "grades":
                choice = replace(choice, levels=(Levels(name, question.cells), *choice.levels))
            else:
                break
            dataset = replace(dataset, choice=choice)
        except InputError:  # A fault in rows that are left out must not stop the study.
            break
    return None


def _grades(dataset: Dataset, name: str, scores: Scores, wanted: Mask) -> tuple[tuple[float, Label], ...]:
    labels = read_labels(dataset.table.column(name), wanted, MAX_GRADES)
    if labels is None:
        return ()
    ranks = np.full(len(labels.labels) + 1, np.nan)
    ranks[labels.codes] = scores.values
    pairs = zip(ranks[:-1].tolist(), labels.labels, strict=True)
    return tuple(sorted(((rank, label) for rank, label in pairs if not math.isnan(rank)), key=lambda pair: pair[0]))


def _asides(dataset: Dataset, name: str, scores: Scores) -> Iterator[tuple[str, Mask]]:
    if not any(group.kind for group in scores.left_out):
        return
    words = column_words(dataset.table.column(name), len(dataset), ())
    for text, treatment in dataset.choice.treats_for(name).items():
        if treatment in NEITHER:
            key = label_key(text)
            yield among(name, [Label(text, key, key, 0)], False), words.among([key])
