"""The cases behind the counts."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal

import numpy as np

from rocviewer.core.arrays import Floats, Ints
from rocviewer.core.case_set import CaseSet
from rocviewer.core.rules import NEGATED, Cut
from rocviewer.data.dataset import Dataset
from rocviewer.data.table import Column
from rocviewer.model.cache import Job
from rocviewer.model.results.results import Results, TestResult
from rocviewer.support.batches import batches

SortKey = Literal["row", "score", "outcome"] | Column
OUTCOME_KEYS = ("tn", "fp", "fn", "tp")  # the condition adds 2 to the index, and a positive call adds 1


_SORTED_BYTES = 64
Part = tuple[Ints, CaseSet | None]  # cases, and which of them belong; None for all


class CaseList:
    """Finds a case only when it is asked for, since a screen shows twenty of perhaps a million."""

    def __init__(self, parts: Sequence[Part] = (), is_reversed: bool = False) -> None:
        self._parts, self._is_reversed = parts, is_reversed
        self._lengths = [len(cases) if chosen is None else chosen.size(None) for cases, chosen in parts]
        self._latest = -1, 0  # a line's cells are asked for one after another

    def __len__(self) -> int:
        return sum(self._lengths)

    def reversed(self) -> "CaseList":
        return CaseList(self._parts, not self._is_reversed)

    def __getitem__(self, line: int) -> int:
        if (latest := self._latest)[0] != line:
            self._latest = latest = line, self._find(len(self) - 1 - line if self._is_reversed else line)
        return latest[1]

    def _find(self, place: int) -> int:
        for (cases, chosen), length in zip(self._parts, self._lengths, strict=True):
            if 0 <= place < length:
                return cases.item(place if chosen is None else chosen.member(place))
            place -= length
        raise IndexError(place)


@dataclass(frozen=True, eq=False)
class SortedCases:
    """Sorted once; a threshold then only filters them."""

    cases: Ints
    classes: tuple[tuple[Ints, Floats], ...]  # the cases and scores without the condition, then with it
    by_outcome: bool

    def with_outcome(self, cut: Cut, outcome: str | None) -> CaseList:
        if outcome is None and not self.by_outcome:
            return CaseList([(self.cases, None)])
        parts: list[Part] = []
        for key in (outcome,) if outcome else OUTCOME_KEYS:
            has_condition, is_called = divmod(OUTCOME_KEYS.index(key), 2)
            cases, scores = self.classes[has_condition]
            parts.append((cases, CaseSet.of((cut if is_called else Cut(NEGATED[cut.rule], cut.value)).calls(scores))))
        return CaseList(parts)


def sorted_cases(results: Results, result: TestResult, key: SortKey = "row") -> Job[SortedCases]:
    """Only the last two orders are kept, since each takes as much memory as a curve."""
    dataset = results.dataset

    def compute(_progress: object) -> SortedCases:
        usable, scores = results.usable(result), result.scores.values
        cases = np.flatnonzero(usable if dataset.counts is None else usable & (dataset.counts > 0))
        if isinstance(key, Column):
            cases = cases[_order_by(dataset, key, cases)]
        else:
            cases = cases[np.argsort(scores[cases] if key == "score" else dataset.row_numbers(cases), kind="stable")]
        classes = (cases[side[cases]] for side in (dataset.truth.negative, dataset.truth.positive))
        return SortedCases(cases, tuple((own, scores[own]) for own in classes), key == "outcome")

    return Job(results.cache, "cases", (result.test.score, key), compute, keep=2)


def _order_by(dataset: Dataset, column: Column, cases: Ints) -> Ints:
    """A test by its ranks; otherwise numbers first, by value, and then texts."""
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
    """From the least to the most telling: the words, the number that a text spells, and whether it is blank."""
    words = np.array([text.casefold().encode(errors="replace")[:_SORTED_BYTES] for text in texts])
    return words, np.array([_spelled_number(text) for text in texts]), np.array([not text for text in texts])


def _spelled_number(text: str) -> float:
    digits = text.strip().replace(",", ".", 1)
    return float(digits) if digits.removeprefix("-").replace(".", "", 1).isdecimal() else float("inf")


def outcome_of(dataset: Dataset, result: TestResult, cut: Cut, case: int) -> str:
    """One of `OUTCOME_KEYS`."""
    return OUTCOME_KEYS[2 * dataset.truth.positive.item(case) + cut.is_met_by(result.scores.values.item(case))]
