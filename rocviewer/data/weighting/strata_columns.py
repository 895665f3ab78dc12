"""Which columns besides the tests could have decided who was verified: those that were known beforehand."""

import re
from collections.abc import Iterator
from contextlib import suppress
from itertools import islice

import numpy as np
import pandas as pd

from rocviewer.core.arrays import Floats, Ints
from rocviewer.data.cells import words
from rocviewer.data.columns.identifiers import names_cases
from rocviewer.data.columns.labels import read_labels
from rocviewer.data.dataset import Dataset, Scores
from rocviewer.data.formulas.dates import is_date
from rocviewer.data.formulas.values import column_numbers
from rocviewer.data.scale import Scale
from rocviewer.data.table import Column, folded
from rocviewer.data.weighting.strata_cuts import fit
from rocviewer.data.weighting.strata_levels import Screened, TestLevels, levels_of, scores_unasked
from rocviewer.support.errors import InputError

_MOST_COLUMNS = 12
_SAMPLED_A_SIDE = 1500
_BINS = 8
_FEW_VALUES = 12
_WORTH_READING = 6.0  # evidence in the sample, beyond what its number of levels gives by chance
_NEARLY_ALL = 0.98
_AFTERWARDS = re.compile(
    r"biops|histolog|patholog|colposcop|verif|\breferred|\breferral$|diagnos|outcome|truth|reference|\bgold\b|\bstage\b"
    r"|follow|treat|surgery|\bdate\b|\bid\b"
)
# A screening test can part the verified perfectly too, and then only its name tells it from a flag.
_SCREENING = re.compile(r"cytolog|smear|mammogra|screen|symptom|triage|\b(?:pap|hpv|fit|fobt|psa|via|bi ?rads|test)\b")


def candidates(dataset: Dataset, screened: Screened, may_ask: bool) -> list[TestLevels]:
    """The columns that may have decided who was verified: the tests, then the others that say most about it."""
    tests = [levels_of(dataset, name, screened, may_ask) for name in dataset.scores]
    return [*tests, *islice(_others(dataset, screened), _MOST_COLUMNS)]


def _others(dataset: Dataset, screened: Screened) -> Iterator[TestLevels]:
    # A sample of rows ranks them, so that few columns of a large file are read whole.
    choice = dataset.choice
    taken = {folded(name) for name in (choice.truth, choice.count, choice.id, *dataset.scores) if name}
    sides = np.flatnonzero(screened.is_verified), np.flatnonzero(~screened.is_verified)
    # A fixed draw, since every nth row could keep step with a pattern in the file.
    random = np.random.default_rng(0)
    drawn = [random.choice(side, min(len(side), _SAMPLED_A_SIDE), replace=False) for side in sides]
    sample = np.sort(np.concatenate(drawn))
    evidence = {
        column: _evidence(dataset, screened, sample, column)
        for column in dataset.table.columns
        if folded(column.name) not in taken and not names_cases(column)
        if not _AFTERWARDS.search(words.name_words(column.name))
    }
    for column in sorted(evidence, key=lambda column: -evidence[column]):
        if evidence[column] < _WORTH_READING:
            return
        levels = _levels(dataset, screened, column)
        if levels and not _comes_afterwards(dataset, levels):
            yield levels


def _evidence(dataset: Dataset, screened: Screened, sample: Ints, column: Column) -> float:
    """How much a sample shows that this column goes with being verified. It is 0 for free text and dates."""
    rows = screened.entries[sample]
    if column.texts is None and column.numbers is not None:
        codes = _binned(column.numbers[rows])
    else:
        part = column.picked(rows)
        codes, distinct = pd.factorize(np.full(len(rows), "", object) if part.texts is None else part.texts)
        if sum(map(is_date, distinct[:20])) > len(distinct[:20]) / 2:
            return 0.0
        if part.numbers is not None or len(distinct) > _FEW_VALUES:
            numbers = None
            with suppress(InputError):
                numbers = column_numbers(dataset.table, part, np.ones(len(rows), np.bool_), dataset.choice.treats)
            if (values := numbers.ranks if numbers else part.numbers) is not None:
                codes = _binned(values)
            elif len(distinct) > 3 * _FEW_VALUES:
                return 0.0
    tally = screened.tally(codes, int(codes.max()) + 1, sample)
    return float(fit(tally).sum() - fit(tally.sum(axis=0)) - np.count_nonzero(tally.sum(axis=1)) + 1)


def _binned(values: Floats) -> Ints:
    """A bin for each value.

    The gaps come last. A value that most cases share gets a bin to itself, and so do both tails.
    """
    present = np.sort(values[~np.isnan(values)])
    if not len(present):
        return np.zeros(len(values), np.int64)
    shares = np.concatenate([[0.03], np.arange(1, _BINS) / _BINS, [0.97]])
    edges = np.unique(present[(shares * len(present)).astype(np.int64)])
    codes = np.searchsorted(edges, values, "left") + np.searchsorted(edges, values, "right")
    return np.where(np.isnan(values), 2 * len(edges) + 1, codes)


def _levels(dataset: Dataset, screened: Screened, column: Column) -> TestLevels | None:
    wanted = np.zeros(len(dataset), np.bool_)
    wanted[screened.entries] = True
    labels = read_labels(column, wanted, _FEW_VALUES)
    if labels is None or all(label.is_number for label in labels.labels):
        scores = scores_unasked(dataset, column.name, wanted)
        if scores is None or scores.scale.kind == "grade" or _only_numbers_rows(scores.values[screened.entries]):
            return None
        return TestLevels(column.name, screened, scores, scores.values[screened.entries], (), (), is_test=False)
    # Nobody has put these words in order, so they go by their share verified.
    tally = screened.tally(labels.codes[screened.entries] + 1, len(labels.labels) + 1, slice(None))[1:]
    order = np.argsort(tally[:, 1] / np.maximum(tally.sum(axis=1), 1), kind="stable")
    values = np.append(np.argsort(order), np.nan)[labels.codes]
    grades = tuple((float(rank), labels.labels[code]) for rank, code in enumerate(order.tolist()))
    return TestLevels(column.name, screened, Scores(values, Scale()), values[screened.entries], grades, (), False)


def _only_numbers_rows(values: Floats) -> bool:
    """Whether the values just count up, as a serial number does in a file that lists the verified first."""
    return len(values) > 3 * _FEW_VALUES and bool((np.diff(values) > 0).all() and (values % 1 == 0).all())


def _comes_afterwards(dataset: Dataset, levels: TestLevels) -> bool:
    """Whether verification filled this column in or changed it, so that it cannot have been the reason."""
    tally = levels.tally()
    shares = tally / tally.sum(axis=0)
    if shares[-1].max() >= _NEARLY_ALL:  # It is blank for all of one side.
        return True
    if _SCREENING.search(words.name_words(levels.name)):
        return False
    usual = int(tally[:, 0].argmax())
    has_few_values = np.count_nonzero(tally.sum(axis=1)) <= _FEW_VALUES
    is_filler = shares[usual, 0] >= _NEARLY_ALL
    if (has_few_values or is_filler) and _parts(tally):
        return True
    screened = levels.screened
    is_positive = dataset.truth.positive[screened.entries]
    by_truth = np.column_stack(
        [levels.tally(np.flatnonzero(screened.is_verified & side))[:, 1] for side in (is_positive, ~is_positive)]
    )
    if is_filler:  # Such as a tumour's size, which only those who were found to have one can have.
        if usual < levels.count:
            unusual = np.delete(by_truth[:-1], usual, axis=0).sum(axis=0)
        else:
            unusual = by_truth[:-1].sum(axis=0)
        if unusual[0] >= _NEARLY_ALL * unusual.sum():
            return True
    return bool(has_few_values) and _parts(by_truth[:-1])


def _parts(tally: Floats) -> bool:
    """Whether the levels tell the tally's two sides apart all but perfectly."""
    shares = tally / np.maximum(tally.sum(axis=0), 1)
    return bool(shares.min(axis=1).sum() <= 1 - _NEARLY_ALL)
