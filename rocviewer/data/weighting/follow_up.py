"""An outcome in time, read from a column of times and the truth's labels."""

import re
from dataclasses import replace

import numpy as np

from rocviewer.core.arrays import Floats, Mask
from rocviewer.data.cells import words
from rocviewer.data.choice import FollowUp
from rocviewer.data.columns.labels import read_labels
from rocviewer.data.columns.scores import read_scores
from rocviewer.data.columns.truth import MAX_LABELS, class_name, one_class_error
from rocviewer.data.dataset import Cohort, Dataset, LeftOut, Scores, is_unreadable
from rocviewer.data.formulas.dates import is_date
from rocviewer.data.table import Column
from rocviewer.data.weighting.follow_up_cohort import by_horizon
from rocviewer.data.weighting.follow_up_times import Times
from rocviewer.data.weighting.refusing import refuse_first
from rocviewer.support.errors import InputError, quoted
from rocviewer.support.remedies import Remedy

NO_TIME = "no follow-up time"
_UNITS = {
    "hours": r"hours?|hrs?",
    "days": r"days?",
    "weeks": r"weeks?|wks?",
    "months": r"months?|mos?|mths?",
    "years": r"years?|yrs?",
}
_COMPACT_DATES = 19_000_101, 21_001_231
_SAMPLED_CELLS = 20


def with_follow_up(dataset: Dataset, follow_up: FollowUp) -> Dataset:
    """The dataset, whose truth says who ever had the event, at the horizon."""
    column = _time_column(dataset, follow_up)
    read = _read_times(dataset, column)
    truth = dataset.truth
    is_followed = truth.known & ~np.isnan(read.values)
    without_time = np.flatnonzero(truth.known & ~is_followed)
    left_out = (LeftOut(NO_TIME, without_time),) if dataset.size_of(without_time) else ()
    if dataset.counts is not None:
        is_followed &= dataset.counts > 0
    ever = replace(
        truth,
        positive=truth.positive & is_followed,
        negative=truth.negative & is_followed,
        left_out=truth.left_out + left_out,
        treated=(*truth.treated, *read.treated),
        questions=(*truth.questions, *read.questions),
    )
    if not ever.positive.any():
        raise one_class_error(
            f"No case with {quoted(truth.positive_name)} has a time in {quoted(column.name)}", "positive"
        )
    had_competing, competing = _competing(dataset, follow_up)
    unit = unit_of_time(read.scale.unit) or unit_of_time(column.name) or read.scale.unit
    values = np.where(is_followed, read.values, np.nan)
    times = Times(column.name, unit, values, ever.positive, had_competing, dataset.counts)
    scores = {name: results.with_reasons_among(is_followed) for name, results in dataset.scores.items()}
    cohort = Cohort(ever, scores, times, competing)
    choice = replace(dataset.choice, follow_up=replace(follow_up, time=column.name))
    return by_horizon(replace(dataset, choice=choice), cohort, follow_up.horizon)


def unit_of_time(name: str) -> str:
    """The unit of time that a heading such as `followup_months` names, if any."""
    named = words.name_words(name)
    return next((unit for unit, spellings in _UNITS.items() if re.search(rf"\b(?:{spellings})\b", named)), "")


def _time_column(dataset: Dataset, follow_up: FollowUp) -> Column:
    choice = dataset.choice
    if choice.groups:
        raise InputError(
            "Data with a column for each group have no follow-up times.", "Use a file with a row for each patient."
        )
    column = dataset.table.column(follow_up.time)
    name = quoted(column.name)
    if column.name in dataset.scores:
        raise InputError(
            f"{name} holds the follow-up times, so it cannot also be a test.",
            "It is only known afterwards. Leave it out of the tests.",
        )
    if column in (dataset.table.column(other) for other in (choice.truth, choice.count) if other):
        raise InputError(
            f"{name} cannot hold both the follow-up times and the true condition or the counts.",
            "Choose the column that says when the event happened or follow-up ended.",
        )
    if column.name in dataset.table.differing:
        raise InputError(
            f"{name} differs between the rows of the ID {quoted(dataset.table.differing[column.name])}.",
            "Give all its rows the same follow-up time in the file.",
        )
    return column


def _read_times(dataset: Dataset, column: Column) -> Scores:
    """The column's times. A blank is no time. Anything else that is not a number from zero up is refused."""
    known = dataset.truth.known
    _refuse_dates(column, known)
    read = read_scores(dataset.table, column, known, dataset.choice.treats_for(column.name), None)
    times = read.values
    is_bad = known & (np.isinf(times) | (read.scale.kind != "number"))
    if read.scale.kind != "number":
        is_bad &= ~np.isnan(times)
    for group in read.left_out:
        if is_unreadable(group.reason):
            is_bad[group.cases] = True
    if read.all_ranges:
        is_bad[read.all_ranges.cases] |= known[read.all_ranges.cases]
    refuse_first("follow-up time", dataset.table, column, is_bad, "Write a plain number there, or leave it blank.")
    refuse_first(
        "follow-up time",
        dataset.table,
        column,
        known & (times < 0),
        "A time cannot be negative. Correct it, or leave it blank.",
    )
    return read


def _refuse_dates(column: Column, known: Mask) -> None:
    cells = [cell for row in np.flatnonzero(known)[: 10 * _SAMPLED_CELLS].tolist() if (cell := column.cell(row))]
    cells = cells[:_SAMPLED_CELLS]
    if sum(map(is_date, cells)) > len(cells) / 2 or _are_compact_dates(column.numbers):
        raise InputError(
            f"{quoted(column.name)} holds dates, not lengths of follow-up.",
            f"Add a computed column, such as days([Date of test], [{column.name}]), and choose that.",
            Remedy.COMPUTE_TIMES,
            column=column.name,
        )


def _are_compact_dates(numbers: Floats | None) -> bool:
    """Whether all lie where dates such as 20250301 do."""
    if numbers is None:
        return False
    return bool(_COMPACT_DATES[0] <= np.fmin.reduce(numbers) and np.fmax.reduce(numbers) <= _COMPACT_DATES[1])


def _competing(dataset: Dataset, follow_up: FollowUp) -> tuple[Mask, str]:
    """Who had an event that rules the other out, and its name. Reading the truth has checked the labels."""
    if not follow_up.competing:
        return np.zeros(len(dataset), np.bool_), ""
    column = dataset.table.column(dataset.truth.column or "")
    labels = read_labels(column, dataset.table.case_rows(), MAX_LABELS)
    assert labels is not None
    indices = list(dict.fromkeys(index for text in follow_up.competing if (index := labels.find(text)) is not None))
    return labels.rows_with(indices), class_name(column, [labels.labels[index] for index in indices])
