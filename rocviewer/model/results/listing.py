"""The cases behind the counts."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import reduce
from operator import or_
from typing import Literal

import numpy as np
from numpy.typing import NDArray

from rocviewer.core.arrays import Ints
from rocviewer.core.case_set import CaseSet
from rocviewer.data.dataset import Dataset
from rocviewer.data.table import Column
from rocviewer.model.cache import Job
from rocviewer.model.results.of_test import TestResult
from rocviewer.model.results.results import Results
from rocviewer.model.results.threshold import ThresholdResult
from rocviewer.support.batches import batches

SortKey = Literal["row", "score", "outcome", "weight"] | Column
_SORTED_OUTCOMES = "tn", "fp", "fn", "tp"

_FEW_CHANGES = 0.1  # of the cases; with more, it is quicker to look them all up again
_SORTED_BYTES = 64  # how much of a text decides its place
# Cases, or None for the dataset's entries; and which of them belong, or None for all.
Part = tuple[Ints, CaseSet | None] | tuple[None, CaseSet]


def _length(part: Part) -> int:
    cases, chosen = part
    if chosen is not None:
        return chosen.size(None)
    assert cases is not None
    return len(cases)


class CaseList:
    """The case on each line of a list.

    Finds a case only when it is asked for, since a screen shows twenty of perhaps a million.
    """

    def __init__(self, parts: Sequence[Part] = (), is_reversed: bool = False) -> None:
        self._parts = parts
        self._is_reversed = is_reversed
        self._lengths = [_length(part) for part in parts]
        self._latest = -1, 0  # a line's cells are asked for one after another

    def __len__(self) -> int:
        return sum(self._lengths)

    def reversed(self) -> "CaseList":
        """The same cases, from last to first."""
        return CaseList(self._parts, not self._is_reversed)

    def __getitem__(self, line: int) -> int:
        latest_line, case = self._latest
        if latest_line != line:
            case = self._find(len(self) - 1 - line if self._is_reversed else line)
            self._latest = line, case
        return case

    def _find(self, place: int) -> int:
        for (cases, chosen), length in zip(self._parts, self._lengths, strict=True):
            if 0 <= place < length:
                index = place if chosen is None else chosen.member(place)
                return index if cases is None else cases.item(index)
            place -= length
        raise IndexError(place)


@dataclass(frozen=True, eq=False)
class SortedCases:
    """A test's cases in the order of a list. They are sorted once; a threshold then only filters them."""

    cases: Ints
    entries: int  # of the dataset
    listed: CaseSet  # the same cases
    by_outcome: bool
    # Each listed entry's place in `cases`. None if they rise as the entries do, so that a set lists them in order.
    places: NDArray[np.uint32] | None
    # For some outcomes, the latest entries that had them, and the places of those entries.
    _latest: dict[tuple[str, ...], tuple[CaseSet, CaseSet]] = field(default_factory=dict, repr=False)

    @classmethod
    def of(cls, cases: Ints, entries: int, by_outcome: bool) -> "SortedCases":
        """These cases in this order, out of so many entries."""
        is_listed = np.zeros(entries, np.bool_)
        is_listed[cases] = True
        places = None
        if (np.diff(cases) < 0).any():
            places = np.zeros(entries, np.uint32)
            places[cases] = np.arange(len(cases), dtype=np.uint32)
        return cls(cases, entries, CaseSet.of(is_listed), by_outcome, places)

    def with_outcome(self, threshold: ThresholdResult, outcome: str | None) -> CaseList:
        """The cases in one cell of the threshold's matrix, or without an outcome all that are in any."""
        parts: list[tuple[str, ...]]
        if outcome:
            parts = [(outcome,)]
        elif self.by_outcome:
            parts = [(key,) for key in _SORTED_OUTCOMES]
        else:
            parts = [_SORTED_OUTCOMES]
        return CaseList([self._part(threshold, outcomes) for outcomes in parts])

    def _part(self, threshold: ThresholdResult, outcomes: tuple[str, ...]) -> Part:
        entries = reduce(or_, map(threshold.entries_with, outcomes)) & self.listed
        if self.places is None:
            return None, entries
        # A step of a drag changes few cases, so only those are looked up.
        earlier, chosen = self._latest.get(outcomes) or (self.listed, CaseSet.of(np.ones(len(self.cases), np.bool_)))
        changed = entries ^ earlier
        if changed.size(None) <= _FEW_CHANGES * len(self.cases):
            chosen = chosen.toggled(self.places[changed.members()].astype(np.int64))
        else:
            chosen = CaseSet.of(entries.mask(self.entries)[self.cases])
        self._latest[outcomes] = entries, chosen
        return self.cases, chosen


def sorted_cases(results: Results, result: TestResult, key: SortKey = "row") -> Job[SortedCases]:
    """The cases that have a truth and a valid result of this test, in the order of the key.

    Only the last two orders are kept, since each takes as much memory as a curve.
    """
    dataset = results.dataset

    def compute(_progress: object) -> SortedCases:
        scores = result.scores.values
        usable = (result.scores.numbered | result.scores.worded.equivocal).mask(len(scores)) & dataset.truth.known
        cases = results.cases.members(usable)
        if isinstance(key, Column):
            cases = cases[_order_by(dataset, key, cases)]
        elif key == "weight" and dataset.weighting:
            cases = cases[np.argsort(dataset.weighting.weights[cases], kind="stable")]
        else:
            cases = cases[np.argsort(scores[cases] if key == "score" else dataset.row_numbers(cases), kind="stable")]
        return SortedCases.of(cases, len(scores), by_outcome=key == "outcome")

    return Job(results.cache, "cases", (result.test.score, key), compute, keep=2)


def _order_by(dataset: Dataset, column: Column, cases: Ints) -> Ints:
    """The order of the cases by a column: a test by its ranks; otherwise numbers first, by value, and then texts."""
    if column.name in dataset.scores and not dataset.choice.groups:
        return np.argsort(dataset.scores[column.name].values[cases], kind="stable")
    rows = dataset.rows_in_table(cases)
    keys: list[np.ndarray] = []
    if column.texts is not None:
        parts = (_text_keys(batch.tolist()) for batch in batches(column.texts[rows]))
        keys += map(np.concatenate, zip(*parts, strict=True))
    if column.numbers is not None:
        keys.append(column.numbers[rows])
    return np.lexsort(keys) if keys else np.arange(len(cases))


def _text_keys(texts: list[str]) -> tuple[np.ndarray, ...]:
    """Sort keys, from least to most telling: the words, the number that a text spells, and whether it is blank."""
    words = np.array([text.casefold().encode(errors="replace")[:_SORTED_BYTES] for text in texts])
    return words, np.array([_spelled_number(text) for text in texts]), np.array([not text for text in texts])


def _spelled_number(text: str) -> float:
    digits = text.strip().replace(",", ".", 1)
    return float(digits) if digits.removeprefix("-").replace(".", "", 1).isdecimal() else float("inf")
