"""The dataset that a followed cohort makes at any horizon.

A horizon is dragged, and each one stays in the undo history. So the parts of such a dataset hold no arrays of their
own: they ask the cohort's times, which remember the last few horizons.
"""

import copy
from dataclasses import fields, replace
from decimal import ROUND_CEILING, ROUND_FLOOR, Context
from typing import TYPE_CHECKING, Any

import numpy as np
from typing_extensions import override

from rocviewer.core.arrays import Floats, Ints, Mask
from rocviewer.data.dataset import Cohort, Dataset, LeftOut, Scores, Truth
from rocviewer.data.weighting.record import Weighting
from rocviewer.support import formatting
from rocviewer.support.errors import InputError, quoted
from rocviewer.support.remedies import Remedy

LOST = "lost to follow-up"


def _rounded_inwards(low: float, high: float) -> tuple[float, float]:
    """A range's ends, short enough to read and still allowed when typed back."""

    def rounded(value: float, rounding: str) -> float:
        digits = max(4, len(f"{value:.0f}"))
        return float(Context(digits, rounding).create_decimal(formatting.number(value)))

    ends = rounded(low, ROUND_CEILING), rounded(high, ROUND_FLOOR)
    return ends if ends[0] <= ends[1] else (low, high)


def _check(cohort: Cohort, horizon: float) -> None:
    """Refuses a horizon at which one of the classes is empty."""
    times = cohort.times
    wanted = times.text(horizon)
    first, last = _rounded_inwards(times.first_event, times.last)
    span = f"from {formatting.number(first)} to {formatting.number(last)}"
    column = quoted(times.column)
    if not horizon <= times.last:
        problem = f"Nobody was followed to {wanted}: the longest in {column} is {times.text(last)}."
    elif horizon < times.first_event:
        problem = f"Nobody had the event by {wanted}: the first in {column} is {times.text(first)}."
    elif not times.at(horizon).negative.any():
        problem = f"Everybody who was followed to {wanted} had the event by then."
        span = f"below {formatting.number(horizon)}"
    else:
        return
    raise InputError(problem, f"Choose a horizon {span}.", Remedy.CHOOSE_HORIZON, span=span)


class _AtHorizon:
    """A part of a dataset whose arrays are the cohort's. `replace` makes a plain part of it."""

    if TYPE_CHECKING:
        cohort: Cohort
        horizon: float

    @classmethod
    def of(cls, cohort: Cohort, horizon: float, **values: object) -> Any:
        part = object.__new__(cls)
        vars(part).update(values, cohort=cohort, horizon=horizon)
        return part

    def __new__(cls, *_given: object, **values: object) -> Any:
        plain = cls.__bases__[-1]
        return plain(**values) if values else object.__new__(cls)


class _TruthByThen(_AtHorizon, Truth):
    @property
    @override
    def positive(self) -> Mask:
        return self.cohort.times.at(self.horizon).positive

    @property
    @override
    def negative(self) -> Mask:
        return self.cohort.times.at(self.horizon).negative

    @property
    @override
    def known(self) -> Mask:
        return self.cohort.times.at(self.horizon).known


class _WeightingByThen(_AtHorizon, Weighting):
    @property
    @override
    def weights(self) -> Floats:
        return self.cohort.times.at(self.horizon).weights


class _Lost(_AtHorizon, LeftOut):
    @property
    @override
    def cases(self) -> Ints:
        return self.cohort.times.at(self.horizon).lost


class _NotLost(_AtHorizon, LeftOut):
    """Those of a group without a result who have a class. The lost are counted once, as lost."""

    if TYPE_CHECKING:
        everybody: Ints

    @property
    @override
    def cases(self) -> Ints:
        return self.everybody[self.cohort.times.at(self.horizon).known[self.everybody]]


def with_everybody(dataset: Dataset) -> Dataset:
    """The dataset with the lost among its cases, for whatever must not depend on the horizon."""
    cohort = dataset.cohort
    if cohort is None:
        return dataset
    scores = {name: cohort.scores[name] for name in dataset.scores if name in cohort.scores}
    return replace(dataset, truth=cohort.ever, scores=scores, weighting=None, cohort=None)


def by_horizon(dataset: Dataset, cohort: Cohort, horizon: float) -> Dataset:
    """The cohort's dataset where the truth is the event by then. Nothing is read or sorted."""
    assert dataset.choice.follow_up is not None
    _check(cohort, horizon)
    by_then = cohort.times.text(horizon)
    lost = dataset.size_of(cohort.ever.known & ~cohort.times.at(horizon).known)
    lost_group = _Lost.of(cohort, horizon, reason=f"{LOST} before {by_then}")
    truth_fields = {part.name: getattr(cohort.ever, part.name) for part in fields(Truth)}
    truth_fields["positive_name"] = f"{'Event' if _is_code(cohort.ever) else cohort.ever.positive_name} by {by_then}"
    truth_fields["negative_name"] = f"{_without(cohort.ever)} by {by_then}"
    truth_fields["left_out"] = (*cohort.ever.left_out, lost_group) if lost else cohort.ever.left_out
    scores = {
        name: _without_lost(cohort.scores[name], current.outermost, cohort, horizon)
        for name, current in dataset.scores.items()
    }
    return replace(
        dataset,
        choice=replace(dataset.choice, follow_up=replace(dataset.choice.follow_up, horizon=horizon)),
        truth=_TruthByThen.of(cohort, horizon, **truth_fields),
        scores=scores,
        cohort=cohort,
        weighting=_WeightingByThen.of(cohort, horizon, kind="follow-up", lost=lost),
    )


def _is_code(truth: Truth) -> bool:
    """Whether the event has only a label such as 1, which names nothing."""
    return truth.positive_name.startswith(f"{truth.column} = ")


def _without(truth: Truth) -> str:
    """The name of being free of the event, such as "No relapse", "Not dead" or "No event"."""
    event = "event" if _is_code(truth) else truth.positive_name
    if event.istitle():
        event = event.lower()
    return f"Not {event}" if event.endswith(("ed", "dead")) else f"No {event}"


def _without_lost(scores: Scores, outermost: tuple[float, ...] | None, cohort: Cohort, horizon: float) -> Scores:
    """The scores, with the lost taken out of their reasons for no result.

    The limits that a frozen threshold was set on stay as they are.
    """
    if not scores.left_out and scores.outermost == outermost:
        return scores
    groups = (
        _NotLost.of(
            cohort,
            horizon,
            everybody=group.cases,
            reason=group.reason,
            kind=group.kind,
            agreement_reason=group.agreement_reason,
        )
        for group in scores.left_out
    )
    # A copy shares the masks that are made here once. They are only ever used among the cases that have a class.
    _ = scores.numbered, scores.worded, scores.all_ranges
    shared = copy.copy(scores)
    vars(shared).update(left_out=tuple(group for group in groups if len(group.cases)), outermost=outermost)
    return shared


def cohort_fits(dataset: Dataset) -> bool:
    """Whether a saved cohort is one that the program could have made, and gives this dataset at its horizon."""
    cohort = dataset.cohort
    follow_up = dataset.choice.follow_up
    if cohort is None or follow_up is None:
        return cohort is None and follow_up is None
    times = cohort.times
    arrays = cohort.ever.positive, cohort.ever.negative, times.values, times.had_event, times.had_competing
    if any(len(array) != len(dataset) for array in arrays) or not dataset.scores.keys() <= cohort.scores.keys():
        return False
    if not np.array_equal((times.values >= 0) & np.isfinite(times.values), cohort.ever.known):
        return False
    groups = (group for scores in cohort.scores.values() for group in scores.left_out)
    classes = times.at(follow_up.horizon)
    return (
        all(((group.cases >= 0) & (group.cases < len(dataset))).all() for group in groups)
        and all(len(scores.values) == len(dataset) for scores in cohort.scores.values())
        and np.array_equal(classes.positive, dataset.truth.positive)
        and np.array_equal(classes.negative, dataset.truth.negative)
    )
