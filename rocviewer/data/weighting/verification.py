"""Partial verification: each verified case stands for those of its stratum who were not (Begg and Greenes, 1983)."""

from dataclasses import replace

import numpy as np

from rocviewer.core.arrays import Ints, Mask
from rocviewer.data.columns.scores import read_scores
from rocviewer.data.columns.truth import NO_TRUTH
from rocviewer.data.dataset import Dataset, LeftOut, Scores, Truth
from rocviewer.data.formulas.syntax import parse
from rocviewer.data.table import folded
from rocviewer.data.weighting.record import Stratum, Weighting
from rocviewer.data.weighting.strata import sorted_by
from rocviewer.support.errors import InputError, quoted

MOST_STRAYS = 0.01  # of the cases
REPRESENTED = "not verified (the verified stand for them)"
UNREPRESENTED = "not verified, nor was anyone like them"


def blank_truths(truth: Truth) -> Mask:
    """The entries that nobody gave a truth, as after a join without a match. A label that is left out is a truth."""
    blank = np.zeros(len(truth.positive), np.bool_)
    for group in truth.left_out:
        if group.reason in (NO_TRUTH, REPRESENTED, UNREPRESENTED):
            blank[group.cases] = True
    return blank


def unverified_gaps(dataset: Dataset) -> list[tuple[str, LeftOut]]:
    """By test, the unverified cases that have no score."""
    names = {folded(name): name for name in dataset.scores}
    gaps = dataset.verification.gaps if dataset.verification else ()
    return [
        (names[key], LeftOut(gap.reason, gap.cases, gap.kind)) for gap in gaps if (key := folded(gap.test)) in names
    ]


def gaps_by_column(dataset: Dataset) -> list[tuple[str | None, LeftOut]]:
    """Every reason for leaving cases out, with the column that it concerns.

    As `Dataset.left_out`, except that the unverified lack only their truth: their results are used.
    """
    left_out = [
        (dataset.truth.column if group.reason in (REPRESENTED, UNREPRESENTED) else column, group)
        for column, group in dataset.left_out()
    ]
    return [*left_out, *unverified_gaps(dataset)]


def with_verification_weights(dataset: Dataset) -> Dataset:
    """The dataset with each verified case weighted to stand for its stratum.

    A cohort in which everyone was verified needs none.
    """
    formulas = dataset.choice.verified_by
    if dataset.choice.groups:
        problem = "With a column for each group, every case is verified, so there is nothing to correct for."
        raise InputError(problem, "Use a file with a row for everyone who was screened.")
    for formula in formulas:
        parse(formula)
    known = dataset.truth.known
    blank = blank_truths(dataset.truth)
    if not dataset.size_of(blank):
        return dataset
    _check_counts(dataset, blank)
    screened = known | blank
    sorting = sorted_by(dataset, formulas, screened)
    cases = _sizes(dataset, sorting.codes, screened, len(sorting.names))
    verified = _sizes(dataset, sorting.codes, known, len(sorting.names))
    # A row of a table of counts can be verified and yet count nobody.
    weights = np.where(verified > 0, cases / np.maximum(verified, 1), 1.0)
    unrepresented = blank & (verified == 0)[sorting.codes]
    groups = (
        LeftOut(REPRESENTED, np.flatnonzero(blank & ~unrepresented)),
        LeftOut(UNREPRESENTED, np.flatnonzero(unrepresented)),
    )
    others = (group for group in dataset.truth.left_out if group.reason != NO_TRUTH)
    truth = replace(
        dataset.truth,
        left_out=(*(group for group in groups if dataset.size_of(group.cases)), *others),
        questions=(*dataset.truth.questions, *sorting.questions),
    )
    strata = tuple(map(Stratum, sorting.names, cases.tolist(), verified.tolist()))
    weighting = Weighting(
        "verification",
        np.where(known, weights[sorting.codes], 0.0),
        tuple(stratum for stratum in strata if stratum.cases),
    )
    dataset = replace(dataset, truth=truth, weighting=weighting)
    fewest = MOST_STRAYS * cases.sum()
    if dataset.size_of(unrepresented) < fewest:
        return dataset
    # The calls of those whom nobody stands for say what can still be known.
    scores = {name: scores_among(dataset, name, known | unrepresented) for name in dataset.scores}
    if scores:  # Someone with neither a truth nor any result was never screened, and hides nothing about a test.
        unrepresented &= np.logical_or.reduce([results.has_result for results in scores.values()])
    if dataset.size_of(unrepresented) < fewest:
        return dataset
    scores = {name: _leaving_out_verified(dataset, results) for name, results in scores.items()}
    return replace(dataset, scores=scores, weighting=replace(weighting, unverified=unrepresented))


def with_blanks_negative(dataset: Dataset) -> Dataset:
    """The dataset with its blank truths as negative, as in a registry, where no diagnosis means there was none."""
    blank = blank_truths(dataset.truth)
    _check_counts(dataset, blank)
    left_out = tuple(group for group in dataset.truth.left_out if group.reason != NO_TRUTH)
    truth = replace(dataset.truth, negative=dataset.truth.negative | blank, left_out=left_out)
    scores = {name: scores_among(dataset, name, truth.known) for name in dataset.scores}
    return replace(dataset, truth=truth, scores=scores)


def scores_among(dataset: Dataset, name: str, entries: Mask) -> Scores:
    """One column's scores, read for these entries.

    A dataset's own scores are read for the verified alone, so they lack a word or limit that only the rest have.
    """
    choice = dataset.choice
    column = dataset.table.column(name)
    return read_scores(dataset.table, column, entries, choice.treats_for(name), choice.levels_for(name))


def _leaving_out_verified(dataset: Dataset, scores: Scores) -> Scores:
    """The scores with reasons for no result among the verified alone.

    The others are accounted for with the truth. Their words are kept apart, since those are still calls.
    """
    known = dataset.truth.known
    groups = (replace(group, cases=group.cases[known[group.cases]]) for group in scores.left_out)
    words = (replace(group, cases=group.cases[~known[group.cases]]) for group in scores.left_out if group.kind)
    return replace(
        scores,
        left_out=tuple(group for group in groups if dataset.size_of(group.cases)),
        unverified_words=tuple(group for group in words if dataset.size_of(group.cases)),
    )


def _sizes(dataset: Dataset, codes: Ints, entries: Mask, length: int) -> Ints:
    counts = None if dataset.counts is None else dataset.counts[entries]
    return np.bincount(codes[entries], counts, length).astype(np.int64)


def _check_counts(dataset: Dataset, blank: Mask) -> None:
    """Refuses a row without a truth whose count is not whole.

    The count of a row without a truth did not matter until now.
    """
    if dataset.choice.count is None:
        return
    column = dataset.table.column(dataset.choice.count)
    values = read_scores(dataset.table, column, blank, {}, None).values
    is_whole = np.isfinite(values) & (values >= 0) & (values == np.floor(values))
    if len(bad := np.flatnonzero(blank & ~is_whole)):
        problem = f"{quoted(column.name)} has no whole count in {dataset.table.rows_text(bad)}, of cases not verified."
        raise InputError(problem, "Counts must be whole numbers, zero or more.")
