"""A cut-off carried from the comparator to a new method: the specimens that both measured, and their line."""

import math
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Self

import numpy as np
from typing_extensions import override

from rocviewer.core.arrays import Floats, Ints, Mask
from rocviewer.core.passing_bablok import Fit, departure_at, passing_bablok, recording_step, residuals_around
from rocviewer.core.rules import MIRRORED, NEGATED, Cut, Direction, split_rule
from rocviewer.data.columns.scores import read_scores
from rocviewer.data.dataset import Dataset, Scores
from rocviewer.model.cache import CACHE
from rocviewer.model.scores import ColumnScore
from rocviewer.model.study import Options, Study, Test, Threshold
from rocviewer.support import formatting
from rocviewer.support.errors import InputError, quoted
from rocviewer.support.progress import Progress

FEWEST_SPECIMENS = 10
MOST_SPECIMENS = 2000
CARRIED = "transfer"  # the origins of a threshold: the equivalent, and the old value where there is no equivalent
NOT_CARRIED = "old-cut-off"
CARRIED_NAMES = {CARRIED: "Equivalent cut-off", NOT_CARRIED: "Old cut-off"}
_DIGITS = 3
_NEIGHBOURS = 12  # the specimens that show the scatter near the cut-off
_FAR_OFF = 4  # times that scatter
_MOST_PLACES = 15


@dataclass(frozen=True)
class Transfer(Options):
    """While a study has this, a threshold that nobody has set is the equivalent of the comparator's cut-off."""

    @override
    def for_dataset(self, dataset: Dataset, progress: Progress) -> Self:
        check_transfer(dataset)
        return self

    @override
    def on_other_cases(self, dataset: Dataset) -> Self:
        check_transfer(dataset)
        return self


@dataclass(frozen=True, eq=False)
class Comparator:
    """The old method: its results in every row, and the cut-off that makes them the truth."""

    name: str
    scores: Scores
    cut: Cut


def comparator_of(dataset: Dataset) -> Comparator:
    """The old method behind the dataset's truth.

    Raises InputError unless the truth is one cut-off on measured numbers.
    """
    return CACHE.of(dataset).get("comparator", (), lambda: _comparator(dataset))


def _comparator(dataset: Dataset) -> Comparator:
    truth = dataset.truth
    name = quoted(truth.column) if truth.column else "the comparator"
    labels = (*truth.positive_labels, *truth.negative_labels)
    rules = [split_rule(label) for label in labels]
    if truth.column is None or dataset.choice.follow_up or len(rules) != 2 or not all(sign for sign, _ in rules):
        raise InputError(
            f"A cut-off can be carried only from measured numbers, and {name} is not read as numbers with a cut-off.",
            "Choose the old method's results as the comparator, with its cut-off as the rule, such as >=0.5.",
        )
    table = dataset.table
    scores = read_scores(
        table, table.column(truth.column), table.case_rows(), dataset.choice.treats_for(truth.column), None
    )
    _check_numbers(truth.column, scores)
    plain = replace(scores.scale, names={}, decimal_comma=False)
    positive, negative = (Cut(sign, plain.parse(value)) for sign, value in rules if sign)
    if negative != Cut(NEGATED[positive.rule], positive.value):
        raise InputError(
            f"{name} has two cut-offs with a gap between them, and one is carried at a time.",
            "Give only the rule for positive results, and carry the other cut-off in a study of its own.",
        )
    return Comparator(truth.column, scores, positive)


def _check_numbers(name: str, scores: Scores) -> None:
    if scores.scale.kind != "number":
        raise InputError(
            f"{quoted(name)} holds {scores.scale.kind}s, which go in steps, so no line can carry a cut-off.",
            "Compare the two methods grade by grade instead.",
        )


def check_transfer(dataset: Dataset) -> None:
    """Raises InputError for data in which no cut-off could be carried. It fits nothing."""
    comparator_of(dataset)
    for name, scores in dataset.scores.items():
        _check_numbers(name, scores)
        if too_many := _too_many(dataset.size_of(_measured_by_both(dataset, scores))):
            raise InputError(too_many, "Keep fewer with a filter: 40 to 200 that span the cut-off are usual.")


def _too_many(size: int) -> str:
    if size <= MOST_SPECIMENS:
        return ""
    return f"A cut-off is carried on at most {MOST_SPECIMENS:,} specimens, and there are {size:,}."


def _is_measured(scores: Scores) -> Mask:
    """Which results are neither a limit, nor a word that ranks above or below the numbers."""
    is_measured: Mask = np.isfinite(scores.values)
    if ranges := scores.all_ranges:
        is_measured[ranges.cases] = False
    return is_measured


def _old_results(dataset: Dataset) -> tuple[Floats, Mask]:
    scores = comparator_of(dataset).scores
    rows = dataset.rows_in_table(np.arange(len(dataset)))
    return scores.values[rows], _is_measured(scores)[rows]


def _measured_by_both(dataset: Dataset, scores: Scores) -> Mask:
    return dataset.truth.known & _old_results(dataset)[1] & _is_measured(scores)


def look_alike(dataset: Dataset, scores: Scores) -> bool:
    """Whether these results lie so near the comparator's that both seem to measure one thing in one unit."""
    measured = _measured_by_both(dataset, scores)
    old = _old_results(dataset)[0][measured]
    new = scores.values[measured]
    if min(len(np.unique(old)), len(np.unique(new))) < FEWEST_SPECIMENS:
        return False
    lower, upper = np.quantile(old, [0.25, 0.75])
    return bool(np.median(np.abs(new - old)) < (upper - lower) / 2)


@dataclass(frozen=True, eq=False)
class Carried:
    """What follows from the line alone, for one test. The intervals that need resamples are the analysis's."""

    comparator: Comparator
    name: str
    direction: Direction
    old: Floats  # for every entry of the dataset
    new: Floats
    entries: Ints  # those in the fit, each as often as it counts
    limits: Ints  # the entries that stay out of it, since one of their results is only a limit
    fit: Fit | None  # None for too few specimens or too many, and for weighted ones
    size: int

    @cached_property
    def x(self) -> Floats:
        """The old method's results for the specimens in the fit."""
        return self.old[self.entries]

    @cached_property
    def y(self) -> Floats:
        """The new method's results for the specimens in the fit."""
        return self.new[self.entries]

    @property
    def at(self) -> float:
        """The old cut-off's value, at which the line is read."""
        return self.comparator.cut.value

    @property
    def line(self) -> Fit | None:
        """The fit, if it means anything."""
        return self.fit if self.fit and self.fit.rises else None

    @cached_property
    def reason(self) -> str:
        """Why there is no equivalent, if there is none."""
        old = quoted(self.comparator.name)
        new = quoted(self.name)
        if self.size < FEWEST_SPECIMENS:
            return (
                f"A line takes at least {FEWEST_SPECIMENS} specimens with a number from both methods, not {self.size}."
            )
        if self.fit is None:
            return _too_many(self.size) or "The line cannot allow for weights."
        if not self.fit.rises:
            return f"{new} does not clearly rise with {old}, so no line relates them."
        if self.direction != self.comparator.cut.direction:
            return (
                f"{self.direction.capitalize()} results are positive on {new}, but not on {old}. Turn the test round."
            )
        if not self.x.min() <= self.at <= self.x.max():
            span = " to ".join(formatting.number(end) for end in (self.x.min(), self.x.max()))
            return f"The cut-off lies outside the results that {old} measured ({span}), where the line is not known."
        if departure := departure_at(self.x, self.y, self.fit, self.at):
            distance = formatting.number(float(f"{abs(departure):.2g}"))
            side = "above" if departure > 0 else "below"
            return (
                f"The line does not hold near the cut-off: there {new} reads about {distance} {side} it. "
                "Keep only specimens nearer the cut-off."
            )
        return ""

    def contradicting(self, scores: Scores, is_positive: Mask) -> Ints:
        """The limits that lie far off the line and across the cut-off from the old call, such as dropouts."""
        if self.equivalent is None or self.fit is None or not len(self.limits):
            return self.limits[:0]
        low = self.new.copy()
        high = self.new.copy()
        if ranges := scores.all_ranges:
            low[ranges.cases] = ranges.low
            high[ranges.cases] = ranges.high
        is_across = (self.cut.calls(low) != is_positive) & (self.cut.calls(high) != is_positive)
        cases: Ints = self.limits[is_across[self.limits]]
        # A word such as "Undetermined" says only that the result lies beyond those that were measured.
        old = np.nan_to_num(self.old[cases], neginf=self.x.min(), posinf=self.x.max())
        new = np.nan_to_num(self.new[cases], neginf=self.y.min(), posinf=self.y.max())
        distances = np.abs(new - np.array([self.fit.at(level) for level in old.tolist()]))
        near = residuals_around(self.x, self.y, self.fit, self.at)[:_NEIGHBOURS]
        scatter = 1.4826 * float(np.median(np.abs(near)))  # as a standard deviation
        is_far: Mask = distances > _FAR_OFF * scatter + recording_step(self.y)
        return cases[is_far]

    @cached_property
    def equivalent(self) -> float | None:
        """The new method's value at the old cut-off, before rounding. None if there is a `reason`."""
        return None if self.reason or self.fit is None else float(f"{self.fit.at(self.at):.12g}")

    @cached_property
    def places(self) -> int:
        """The decimals of the new cut-off: three digits, and as many more as decide a call here."""
        exact = self.equivalent
        if exact is None:
            return 0
        spread = float(np.ptp(self.y))
        size = min(abs(exact), spread) if exact and self.at else spread
        fewest = max(_DIGITS - 1 - math.floor(math.log10(size)), 0)
        rule = self.comparator.cut.rule
        calls = Cut(rule, exact).calls(self.new)
        for places in range(fewest, fewest + _MOST_PLACES):
            if np.array_equal(Cut(rule, round(exact, places)).calls(self.new), calls):
                break
        return places

    @property
    def unchanged(self) -> Cut:
        """The old cut-off, as the test would apply it."""
        cut = self.comparator.cut
        return cut if cut.direction == self.direction else Cut(MIRRORED[cut.rule], cut.value)

    @property
    def cut(self) -> Cut:
        """The equivalent as it is printed, which is the number that makes the calls. Without one, the old cut-off."""
        if self.equivalent is None:
            return self.unchanged
        return Cut(self.comparator.cut.rule, round(self.equivalent, self.places))

    @property
    def origin(self) -> str:
        """The origin of a threshold that follows this, as the JSON gives it."""
        return NOT_CARRIED if self.reason else CARRIED


def can_carry(study: Study, test: Test) -> bool:
    """Whether the study carries a cut-off to this test. A panel or a strategy is no method of its own."""
    if study.chosen(Transfer) is None or not isinstance(test.score, ColumnScore):
        return False
    try:
        comparator_of(study.dataset)
    except InputError:
        return False
    return True


def follows_transfer(study: Study, test: Test, threshold: Threshold) -> bool:
    """Whether this threshold takes the carried cut-off, as one does that nobody has set."""
    return threshold.setting == Threshold().setting and can_carry(study, test)


def carried_to(dataset: Dataset, test: Test, confidence: float) -> Carried:
    """The comparator's cut-off, carried to this test.

    The line is kept by its specimens' results, so that moving the old cut-off never fits it again.
    """

    def build() -> Carried:
        scores = test.score.of(dataset)
        old = _old_results(dataset)[0]
        measured = _measured_by_both(dataset, scores)
        size = dataset.size_of(measured)
        entries = np.flatnonzero(measured)
        if dataset.counts is not None and size <= MOST_SPECIMENS:
            entries = np.repeat(entries, dataset.counts[entries])
        x, y = old[entries], scores.values[entries]
        fit = None
        if FEWEST_SPECIMENS <= size <= MOST_SPECIMENS and not dataset.weighting:
            inputs = x.tobytes(), y.tobytes(), confidence
            fit = CACHE.of_file(dataset).get("line", inputs, lambda: passing_bablok(x, y, confidence), keep=100)
        limits = np.flatnonzero(dataset.usable(scores) & ~measured)
        return Carried(
            comparator_of(dataset), test.name, test.direction, old, scores.values, entries, limits, fit, size
        )

    return CACHE.of(dataset).of_score("carried", test.score, build, (test.name, test.direction, confidence))
