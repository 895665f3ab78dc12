"""Sampling weights, read from a column."""

import re
from dataclasses import replace

import numpy as np

from rocviewer.core.arrays import Mask
from rocviewer.data.cells import words
from rocviewer.data.cells.label import label_key
from rocviewer.data.cells.measurement import read_cell
from rocviewer.data.choice import Treatment
from rocviewer.data.columns.labels import distinct_cells
from rocviewer.data.columns.named_like import is_named_like_sampling_weight
from rocviewer.data.columns.scores import read_scores
from rocviewer.data.dataset import Dataset, LeftOut, Scores, is_unreadable
from rocviewer.data.questions import COUNTS_OR_WEIGHTS, Choice, Question
from rocviewer.data.table import Column, folded
from rocviewer.data.weighting.record import Weighting
from rocviewer.data.weighting.refusing import refuse_first
from rocviewer.support import formatting
from rocviewer.support.errors import InputError, quoted

NO_WEIGHT = "no sampling weight"
ZERO_WEIGHT = "sampling weight of zero"
_UNUSED = "unused weights"
LIGHTEST = 1e-30  # Variances take the fourth power of a weight, which must stay a number.
HEAVIEST = 1e30
# Such as sample_weight, pweight, FINALWT, wgt2, IPW, and NHANES's WTMEC2YR.
_NAMED_LIKE_WEIGHTS = re.compile(
    r"weight(?!ed)|gewicht|ponder|pondér|\bwt|(?:wts?|wgts?|wght)\d*\b|\b(?:ip[tc]?w|poids|pesos?)\b"
)


def with_given_weights(dataset: Dataset, name: str) -> Dataset:
    """The dataset with the sampling weights of this column.

    A case whose weight is blank or zero stands for nobody, and is left out.
    """
    column = _weight_column(dataset, name)
    read = _read_weights(dataset, column)
    truth = dataset.truth
    stays = truth.known & (read.values > 0)
    if not stays.any():
        raise InputError(f"No case has a weight above zero in {quoted(column.name)}.", "Choose another column.")
    groups = (
        LeftOut(NO_WEIGHT, np.flatnonzero(truth.known & np.isnan(read.values))),
        LeftOut(ZERO_WEIGHT, np.flatnonzero(truth.known & (read.values == 0))),
    )
    for side, class_name in ((truth.positive, truth.positive_name), (truth.negative, truth.negative_name)):
        if side.any() and not (side & stays).any():
            problem = f"No case with {quoted(class_name)} has a weight above zero in {quoted(column.name)}."
            raise InputError(problem, "Give both classes their weights. A case that stands only for itself weighs 1.")
    truth = replace(
        truth,
        positive=truth.positive & stays,
        negative=truth.negative & stays,
        left_out=(*truth.left_out, *(group for group in groups if dataset.size_of(group.cases))),
        treated=(*truth.treated, *read.treated),
        # A weight far above the rest is common, and no sign of a code.
        questions=(*truth.questions, *(question for question in read.questions if question.code != "codes")),
    )
    return replace(
        dataset,
        choice=replace(dataset.choice, weight=column.name),
        truth=truth,
        scores={test: scores.with_reasons_among(stays) for test, scores in dataset.scores.items()},
        weighting=Weighting("given", np.where(stays, read.values, 0.0)),
    )


def with_doubt_about_counts(dataset: Dataset) -> Dataset:
    """The dataset with a question, if its counts are named like weights.

    Weights that are taken for counts give the right rates, with intervals that are far too narrow.
    """
    choice = dataset.choice
    if choice.count is None or choice.groups or choice.weight is not None:
        return dataset
    name = dataset.table.column(choice.count).name
    if not _NAMED_LIKE_WEIGHTS.search(words.name_words(name)):
        return dataset
    seen = (
        f"{quoted(name)} is named like sampling weights. Taken as counts, it says that {dataset.total:,} cases were "
        "tested, and the intervals are as narrow as that"
    )
    choices = [Choice("keep", "Counts: all of them were tested")]
    if not (choice.verified_by or choice.follow_up):
        choices.insert(0, Choice("weights", "Weights: a row is one case"))
    question = Question(COUNTS_OR_WEIGHTS, folded(name), seen, tuple(choices), name)
    return replace(dataset, truth=replace(dataset.truth, questions=(*dataset.truth.questions, question)))


def about_unused_weights(dataset: Dataset) -> Question | None:
    """Asks about an unused column that is named like sampling weights, for the import dialog, which only guesses.

    Sampling weights that are ignored give wrong figures.
    """
    choice = dataset.choice
    if dataset.weighting or choice.verified_by or choice.groups:
        return None
    taken = {folded(name) for name in (choice.truth, choice.count, choice.id, *choice.scores) if name}
    for column in dataset.table.columns:
        if folded(column.name) not in taken and is_named_like_sampling_weight(column.name):
            seen = f"{quoted(column.name)} is named like sampling weights"
            choices = Choice("weights", "Weights: use them"), Choice("keep", "Not weights: ignore it")
            advice = "If it says how many people each case stands for, the figures are wrong without it."
            # One answer holds for the file, since a survey may have dozens of such columns.
            return Question(COUNTS_OR_WEIGHTS, _UNUSED, seen, choices, column.name, has_likeliest=False, advice=advice)
    return None


def _weight_column(dataset: Dataset, name: str) -> Column:
    choice = dataset.choice
    if choice.groups:
        raise InputError(
            "With a column for each group, a row is not one case, so it cannot have a sampling weight.",
            "Use a file with a row for each case.",
        )
    column = dataset.table.column(name)
    roles = dict.fromkeys(dataset.scores, "a test") | {choice.count: "the counts", choice.truth: "the true condition"}
    for other, role in roles.items():
        if other and dataset.table.column(other) is column:
            problem = f"{quoted(column.name)} cannot be both the sampling weights and {role}."
            raise InputError(problem, "Use it for one of them.")
    return column


def _codes_for_none(dataset: Dataset, column: Column) -> dict[str, Treatment]:
    """The treats that mean no weight. A code such as 999 that was named for the tests may well be a real weight."""
    treats = dataset.choice.treats_for(column.name).items()
    return {text: how for text, how in treats if how == "missing" and (formatting.typed_number(text) or 0) <= 0}


def _read_weights(dataset: Dataset, column: Column) -> Scores:
    """The column's weights. A blank is no weight. Anything else that is not a plain number from zero up is refused."""
    known = dataset.truth.known
    plain_number = "Write a plain number there, or leave it blank."
    try:
        read = read_scores(dataset.table, column, known, _codes_for_none(dataset, column), None)
    except InputError:
        # The reader would ask how a word ranks, which no weight can.
        refuse_first("sampling weight", dataset.table, column, known & _has_word(column, len(known)), plain_number)
        raise
    weights = read.values
    is_bad = np.isinf(weights) if read.scale.kind == "number" else ~np.isnan(weights)
    for group in read.left_out:
        if is_unreadable(group.reason):
            is_bad[group.cases] = True
    if read.all_ranges:
        is_bad[read.all_ranges.cases] = True
    refuse_first("sampling weight", dataset.table, column, known & is_bad, plain_number)
    negative = "A weight cannot be negative. Correct it, or leave it blank to leave that case out."
    refuse_first("sampling weight", dataset.table, column, known & (weights < 0), negative)
    is_extreme = (weights > HEAVIEST) | ((weights > 0) & (weights < LIGHTEST))
    span = f"Scale the weights to lie between {LIGHTEST:g} and {HEAVIEST:g}, which changes no rate."
    refuse_first("sampling weight", dataset.table, column, known & is_extreme, span)
    return read


def _has_word(column: Column, length: int) -> Mask:
    codes, cells = distinct_cells(column, length)
    is_word = [label_key(shown) not in words.MISSING and read_cell(shown) is None for shown, _ in cells]
    return np.array(is_word, np.bool_)[codes]
