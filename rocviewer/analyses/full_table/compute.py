"""Counts every case by its result and its label, leaving none out."""

from dataclasses import dataclass

import numpy as np

from rocviewer.core.arrays import Ints
from rocviewer.data.dataset import Dataset, Scores
from rocviewer.model.results.calls import (
    CALLS,
    EQUIVOCAL,
    INVALID,
    NEGATIVE,
    NO_RESULT,
    POSITIVE,
    calls_of,
    readings_of,
)
from rocviewer.model.results.results import Results, TestResult
from rocviewer.support.errors import InputError


@dataclass(frozen=True)
class Crossed:
    others: tuple[str, ...]  # why the cases of each further column are in neither class
    rows: dict[str, list[int]]  # by call: the positives, the negatives, and then those others


def crossed(results: Results, result: TestResult) -> Crossed:
    dataset, found = results.dataset, readings_of(results, result)
    invalid = [group.cases for group in result.scores.left_out if group.kind == "invalid"]
    rows = {
        POSITIVE: [found.decided.tp, found.decided.fp],
        EQUIVOCAL: [found.positives, found.negatives],
        NEGATIVE: [found.decided.fn, found.decided.tn],
        INVALID: [
            sum(dataset.size_of(cases[side[cases]]) for cases in invalid)
            for side in (dataset.truth.positive, dataset.truth.negative)
        ],
    }
    sums = [sum(column) for column in zip(*rows.values(), strict=True)]
    rows[NO_RESULT] = [dataset.positives - sums[0], dataset.negatives - sums[1]]
    for group, scores in results.cache.of_score(
        "neither class", result.test.score, lambda: _neither_class(dataset, result)
    ):
        sizes = np.bincount(
            calls_of(result, scores), None if dataset.counts is None else dataset.counts[group], len(CALLS)
        )
        for call, row in rows.items():
            row.append(int(sizes[call]))
    kept = {CALLS[call]: row for call, row in rows.items() if any(row) or call in (POSITIVE, NEGATIVE)}
    return Crossed(tuple(group.reason for group in dataset.truth.left_out), kept)


def _neither_class(dataset: Dataset, result: TestResult) -> list[tuple[Ints, Scores]]:
    """The study never read these cases' results, so they are read as a batch's would be."""
    parts = []
    for group in dataset.truth.left_out:
        try:
            scores = result.test.score.of_rows(dataset, dataset.table.rows_of(dataset.rows_in_table(group.cases)))
        except InputError:
            scores = Scores(np.full(len(group.cases), np.nan), result.scale)
        parts.append((group.cases, scores))
    return parts
