"""The cases behind the counts."""

from dataclasses import dataclass
from typing import Literal

import numpy as np

from rocviewer.core.arrays import Floats, Ints, Mask
from rocviewer.core.rules import Cut
from rocviewer.model.dataset import Dataset
from rocviewer.model.results import ClassifierResult
from rocviewer.model.slow import Slow
from rocviewer.model.table import Column

SortKey = Literal["row", "score", "outcome"] | Column
OUTCOME_KEYS = ("tn", "fp", "fn", "tp")  # by 2 × has the condition + is called positive


@dataclass(frozen=True, eq=False)
class SortedCases:
    """Sorted once; a threshold then only filters them."""

    cases: Ints
    scores: Floats
    positive: Mask
    by_outcome: bool

    def with_outcome(self, cut: Cut, outcome: str | None) -> Ints:
        if outcome is None and not self.by_outcome:
            return self.cases
        called = cut.calls(self.scores)
        parts = [
            np.compress((self.positive == (code > 1)) & (called == bool(code % 2)), self.cases)
            for code, key in enumerate(OUTCOME_KEYS)
            if outcome in (None, key)
        ]
        return parts[0] if outcome else np.concatenate(parts)


def sorted_cases(dataset: Dataset, result: ClassifierResult, key: SortKey = "row") -> Slow[SortedCases]:
    column = result.classifier.column

    def compute(_progress: object) -> SortedCases:
        usable, scores = dataset.usable(column), dataset.scores[column].values
        cases = np.flatnonzero(usable if dataset.counts is None else usable & (dataset.counts > 0))
        if isinstance(key, Column):
            cases = cases[_order_by(dataset, key, cases)]
        else:
            cases = cases[np.argsort(scores[cases] if key == "score" else dataset.row_numbers(cases), kind="stable")]
        return SortedCases(cases, scores[cases], dataset.truth.positive[cases], key == "outcome")

    return Slow(dataset, ("cases", column, key), compute)


def _order_by(dataset: Dataset, column: Column, cases: Ints) -> Ints:
    """A test by its ranks; otherwise numbers first, by value, and then texts."""
    if column.name in dataset.scores and dataset.table_rows is None:
        return np.argsort(dataset.scores[column.name].values[cases], kind="stable")
    rows = dataset.rows_in_table(cases)
    keys: list[np.ndarray] = []
    if column.texts is not None:
        texts = column.texts[rows].tolist()
        rank = {text: place for place, text in enumerate(sorted(set(texts), key=_natural))}
        keys.append(np.array([rank[text] for text in texts]))
    if column.numbers is not None:
        keys.append(column.numbers[rows])
    return np.lexsort(keys) if keys else np.arange(len(cases))


def _natural(text: str) -> tuple[bool, float, str]:
    digits = text.strip().replace(",", ".", 1)
    is_number = digits.removeprefix("-").replace(".", "", 1).isdecimal()
    return not text, float(digits) if is_number else float("inf"), text.casefold()


def outcome_of(dataset: Dataset, column: str, cut: Cut, case: int) -> str:
    called = cut.calls(dataset.scores[column].values[case : case + 1])[0]
    return OUTCOME_KEYS[2 * int(dataset.truth.positive[case]) + int(called)]
