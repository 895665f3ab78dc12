"""Counts every case by its call and its label, leaving none out."""

from dataclasses import dataclass

import numpy as np

from rocviewer.core.calls import Call
from rocviewer.data.dataset import Dataset, LeftOut
from rocviewer.model.results.results import Results
from rocviewer.model.results.threshold import ThresholdResult
from rocviewer.model.rules.rule import Specimens
from rocviewer.support.errors import InputError


@dataclass(frozen=True)
class Crossed:
    """How many cases have each call, in each class of the truth and outside both."""

    others: tuple[str, ...]  # why the cases of each further column are in neither class
    rows: dict[Call, list[int]]  # the positives, the negatives, and then those others


def crossed(results: Results, threshold: ThresholdResult) -> Crossed:
    """Count every case by this threshold's call and its truth. Of the other calls, only those that occur get a row."""
    dataset = results.dataset
    tally = threshold.tally
    others = [_calls_among(results, threshold, group) for group in dataset.truth.left_out]
    rows = {call: [tally.ill[call], tally.well[call], *(sizes[call] for sizes in others)] for call in Call}
    kept = {call: row for call, row in rows.items() if any(row) or call in (Call.POSITIVE, Call.NEGATIVE)}
    return Crossed(tuple(group.why(results.study.is_agreement) for group in dataset.truth.left_out), kept)


def _calls_among(results: Results, threshold: ThresholdResult, group: LeftOut) -> list[int]:
    """How many of a group in neither class get each call.

    The study never read their results, so they are read as a batch's would be.
    """
    dataset = results.dataset
    specimens = results.cache.get("neither class", group, lambda: _as_batch(dataset, group))
    try:
        codes = threshold.rule.counted(specimens).codes
    except InputError:
        codes = np.full(len(group.cases), Call.NO_RESULT, np.int8)
    return [dataset.size_of(group.cases[codes == call]) for call in Call]


def _as_batch(dataset: Dataset, group: LeftOut) -> Specimens:
    return Specimens(dataset, dataset.table.rows_of(dataset.rows_in_table(group.cases)))
