"""Cases with their truth and scores, and an account of those left out."""

from collections import Counter
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Literal, NamedTuple

import numpy as np

from rocviewer.core.arrays import Floats, Ints, Mask
from rocviewer.core.case_set import CaseSet
from rocviewer.core.ranges import Ranges, joined
from rocviewer.data.choice import ColumnChoice, Treatment
from rocviewer.data.questions import Question, unanswered
from rocviewer.data.scale import Scale, limit_rank, strict_limit_ranges
from rocviewer.data.steps.record import Preparation, Prepared
from rocviewer.data.steps.step import History
from rocviewer.data.subcolumns import columns_of_group
from rocviewer.data.table import Column, Table
from rocviewer.data.weighting.follow_up_times import Times
from rocviewer.data.weighting.record import Weighting
from rocviewer.data.weighting.verification_record import Verification

UNREADABLE = "unreadable result"
_MANY_REPEATS = 0.02


def is_unreadable(reason: str) -> bool:
    """Whether this reason for leaving cases out is that their result could not be read."""
    return reason.startswith(UNREADABLE)


@dataclass(frozen=True, eq=False)
class LeftOut:
    """The cases that are left out for one reason."""

    reason: str
    cases: Ints  # indices into the dataset's arrays
    kind: Literal["", "equivocal", "invalid"] = ""  # These have no score, but are still counted.
    agreement_reason: str = ""  # against a mere comparator, where `reason` presumes a true condition

    def why(self, is_agreement: bool) -> str:
        """The reason, in the words that suit the study."""
        if is_agreement and self.agreement_reason:
            return self.agreement_reason
        return self.reason


@dataclass(frozen=True)
class Mark:
    """A sign such as * or H beside a column's numbers."""

    text: str
    cells: int
    treatment: Treatment | None = None  # None where each counts as its number


@dataclass(frozen=True, eq=False)
class Truth:
    """Which cases have the condition and which do not, with the names of the two classes."""

    column: str | None  # None for data kept as a column per group
    positive_labels: tuple[str, ...]
    negative_labels: tuple[str, ...]
    positive_name: str  # the labels as one phrase that makes sense alone
    negative_name: str
    positive: Mask
    negative: Mask
    left_out: tuple[LeftOut, ...] = ()
    marks: tuple[Mark, ...] = ()  # this and the next two as for scores, where the truth is a rule on a reference
    treated: tuple[str, ...] = ()
    questions: tuple[Question, ...] = ()
    implied_misses: Mask | None = None  # in a dilution panel, the negatives that have no signal or are equivocal

    @cached_property
    def known(self) -> Mask:
        """The cases that are in either class."""
        return self.positive | self.negative

    @property
    def lists_only_diagnoses(self) -> bool:
        """Whether its column has no label for being free of the condition, as in a registry."""
        return self.column is not None and not self.negative_labels


class Worded(NamedTuple):
    """The entries that have a word in the place of a score."""

    equivocal: CaseSet
    invalid: CaseSet  # a failed run


@dataclass(frozen=True, eq=False)
class Scores:
    """One test's result for each case, as a rank on its scale, with the reasons for those that have none."""

    values: Floats  # NaN where there is no score
    scale: Scale
    left_out: tuple[LeftOut, ...] = ()  # among the cases whose truth is known
    unreadable: tuple[str, ...] = ()  # texts that were left out without the user having said so
    questions: tuple[Question, ...] = ()
    marks: tuple[Mark, ...] = ()
    treated: tuple[str, ...] = ()  # the keys of the treated words, codes and marks that occur
    ranges: Ranges | None = None  # those that a rank does not give away: of `≤5`, or of a formula or mean of limits
    outermost: tuple[float, ...] | None = None  # the `outermost_limits` of the cases that a frozen threshold was set on
    unverified_words: tuple[LeftOut, ...] = ()  # the equivocal and invalid results of people whom nobody stands for

    @cached_property
    def all_ranges(self) -> Ranges | None:
        """Every result that is only known to lie in a range. None if all are exact."""
        return joined(self.ranges, strict_limit_ranges(self.values, self.scale.limits))

    @cached_property
    def missing(self) -> Mask:
        """The entries that have no score."""
        missing: Mask = np.isnan(self.values)
        return missing

    @cached_property
    def numbered(self) -> CaseSet:
        """The entries that have a score."""
        return CaseSet.of(~self.missing)

    @cached_property
    def worded(self) -> Worded:
        """The entries that have an equivocal word in the place of a score, and those that have a failed run."""
        masks = {kind: np.zeros(len(self.values), np.bool_) for kind in ("equivocal", "invalid")}
        for group in (*self.left_out, *self.unverified_words):
            if group.kind:
                masks[group.kind][group.cases] = True
        return Worded(CaseSet.of(masks["equivocal"]), CaseSet.of(masks["invalid"]))

    @property
    def has_result(self) -> Mask:
        """The entries that have a score, or a word in its place."""
        equivocal, invalid = self.worded
        return (self.numbered | equivocal | invalid).mask(len(self.values))

    def with_reasons_among(self, stays: Mask) -> "Scores":
        """With reasons only for the cases that stay, so that the others are left out once and not for each test."""
        groups = (replace(group, cases=group.cases[stays[group.cases]]) for group in self.left_out)
        return replace(self, left_out=tuple(group for group in groups if len(group.cases)))

    def outermost_limits(self, cases: Mask) -> tuple[float, ...]:
        """The ranks of a `<x` that none of these cases lies below, and of a `>x` that none lies above."""
        if self.outermost is not None:
            return self.outermost
        strict = [limit for limit in self.scale.limits if limit.rule in ("<", ">")]
        if not strict:
            return ()
        values = np.where(cases, self.values, np.nan)
        ends = {"<": np.fmin.reduce(values), ">": np.fmax.reduce(values)}
        return tuple(limit_rank(limit) for limit in strict if limit_rank(limit) == ends[limit.rule])


@dataclass(frozen=True, eq=False)
class Cohort:
    """For an outcome in time: everybody who was followed, of whom a horizon makes the cases."""

    ever: Truth  # positive is the event at any time, and negative is everybody else who has a time
    scores: Mapping[str, Scores]  # of all of them
    times: Times
    competing: str = ""  # the name of the events that rule it out


@dataclass(frozen=True)
class RepeatedIds:
    """How much the IDs in one column repeat."""

    column: str
    count: int  # of the IDs that repeat
    share: float = 0.0  # of the rows that repeat an earlier one's ID


@dataclass(frozen=True, eq=False)
class Dataset(Prepared):
    """The cases that remain after the steps, with their truth and scores.

    A case is an index into the arrays here. Its row and ID say where it came from.
    """

    table: Table
    choice: ColumnChoice
    truth: Truth
    scores: Mapping[str, Scores]  # by column name
    counts: Ints | None = None  # how many cases each entry stands for
    table_rows: Ints | None = None  # each entry's index in the table, where they are not one to one
    repeated_ids: RepeatedIds | None = None
    questions: tuple[Question, ...] = ()  # about its rows; those about cells stand with the scores and steps
    unused_treats: tuple[str, ...] = ()  # texts that the user gave a rank, but that no result has
    preparation: Preparation | None = None  # how the table came about, unless it is as it was read
    set_aside: "Dataset | None" = None  # the cases of the same table that are kept for validation
    weighting: Weighting | None = None
    cohort: Cohort | None = None
    verification: Verification | None = None  # where the cases without a truth are no random few

    def __len__(self) -> int:
        return len(self.truth.positive)

    @cached_property
    def all_questions(self) -> list[Question]:
        """Every doubt about these cases, answered or not. Those about rows come first, as they may remove others."""
        columns = [self.truth.column or "", *self.scores, *(self.choice.groups or ())]
        of_steps = self.preparation.questions(columns) if self.preparation else []
        of_scores = [question for scores in self.scores.values() for question in scores.questions]
        set_aside = self.set_aside.all_questions if self.set_aside else []
        return [*self.questions, *of_steps, *self.truth.questions, *of_scores, *set_aside]

    @property
    def open_questions(self) -> list[Question]:
        """The doubts about these cases that the user has yet to answer."""
        return unanswered(self.all_questions, self.choice.answers)

    @property
    def history(self) -> History:
        """What a formula over this table needs to read dates as the steps did."""
        return History.of(self.steps, self.choice.answers)

    @property
    def patient_column(self) -> str | None:
        """The column of IDs that repeat often enough to be allowed for, unless the user says otherwise."""
        repeated = self.repeated_ids
        return repeated.column if repeated and repeated.share >= _MANY_REPEATS else None

    def usable(self, scores: Scores) -> Mask:
        """The cases that have both a truth and one of these scores."""
        usable: Mask = self.truth.known & ~np.isnan(scores.values)
        return usable

    def has_both_classes(self, scores: Scores) -> bool:
        """Whether at least one positive and one negative case have one of these scores."""
        usable = self.usable(scores)
        return all(self.size_of(usable & side) for side in (self.truth.positive, self.truth.negative))

    @property
    def has_unverified_strata(self) -> bool:
        """Whether some kind of result was never verified, so that no rate among all with the condition is known."""
        return self.weighting is not None and self.weighting.unverified is not None

    def size_of(self, cases: Ints | Mask) -> int:
        """How many cases these entries stand for."""
        if self.counts is not None:
            return int(self.counts[cases].sum())
        return int(np.count_nonzero(cases)) if cases.dtype == np.bool_ else len(cases)

    def rows_in_table(self, cases: Ints) -> Ints:
        """The index in the table of each of these cases."""
        return cases if self.table_rows is None else self.table_rows[cases]

    @cached_property
    def table_by_case(self) -> Table:
        """The table with one row for each case, so that a column read from it lines up with the arrays here."""
        return self.table if self.table_rows is None else self.table.rows_of(self.table_rows)

    def rows_with_truth(self) -> Mask:
        """Which of the table's rows hold a case with a truth. It is a mask over the rows, not over the cases."""
        rows = np.zeros(len(self.table), np.bool_)
        rows[self.rows_in_table(np.flatnonzero(self.truth.known))] = True
        return rows

    def cell_of(self, case: int, column: str) -> tuple[int, str]:
        """The row and the column of the table that hold this case's result in a test."""
        row = case if self.table_rows is None else self.table_rows.item(case)
        if not self.choice.groups or self.table_rows is None:
            return row, column
        is_positive = self.truth.positive[case]
        positive_group, negative_group = self.choice.groups
        stacked = columns_of_group(self.table, positive_group if is_positive else negative_group)
        # A Prism group's subcolumns were stacked in turn, without their blanks.
        earlier = int(((self.table_rows[:case] == row) & (self.truth.positive[:case] == is_positive)).sum())
        filled = [subcolumn for subcolumn in stacked if subcolumn.cell(row)] or stacked
        return row, filled[min(earlier, len(filled) - 1)].name

    def row_numbers(self, cases: Ints) -> Ints:
        """The row of each of these cases in its file, as a spreadsheet numbers it."""
        return self.table.row_numbers[self.rows_in_table(cases)]

    def ids(self, cases: Ints) -> list[str]:
        """Each case's ID, which is empty where no column of IDs is chosen."""
        column = self.id_column
        return [""] * len(cases) if column is None else [column.cell(row) for row in self.rows_in_table(cases).tolist()]

    def rows_text(self, group: LeftOut, most: int = 5) -> str:
        """Where to find these cases, such as "rows 4, 9 and 12 more"."""
        rows = self.rows_in_table(group.cases)
        rows = np.unique(rows) if self.choice.groups else rows
        return self.table.rows_text(rows, most)

    @property
    def id_column(self) -> Column | None:
        """The column that the user chose to name each case."""
        return None if self.choice.id is None else self.table.column(self.choice.id)

    @cached_property
    def total(self) -> int:
        """How many cases there are, with a truth or without."""
        return len(self) if self.counts is None else int(self.counts.sum())

    @cached_property
    def positives(self) -> int:
        """How many cases have the condition."""
        return self.size_of(self.truth.positive)

    @cached_property
    def negatives(self) -> int:
        """How many cases are free of the condition."""
        return self.size_of(self.truth.negative)

    @property
    def without_truth(self) -> int:
        """How many cases are in neither class."""
        return self.total - self.positives - self.negatives

    def sizes_by_kind(self, groups: Iterable[LeftOut]) -> Counter[str]:
        """How many of these cases are equivocal, invalid, or (under "") without any result."""
        sizes = Counter[str]()
        for group in groups:
            sizes[group.kind] += self.size_of(group.cases)
        return sizes

    def left_out(self) -> list[tuple[str | None, LeftOut]]:
        """Every reason for leaving cases out, with the column that it concerns; None concerns all."""
        per_column = [(column, group) for column, scores in self.scores.items() for group in scores.left_out]
        return [*((None, group) for group in self.truth.left_out), *per_column]

    @property
    def leaves_any_out(self) -> bool:
        """Whether any case is left out: by a step, or for want of a truth or a result."""
        done = self.preparation.done() if self.preparation else ()
        return bool(self.left_out()) or any(step.removes_rows and len(effect.rows) for step, effect in done)

    def with_labels_swapped(self) -> "Dataset":
        """The same cases, with the positive and the negative class exchanged."""
        old = self.truth
        choice = self.choice
        truth = replace(
            old,
            positive_labels=old.negative_labels,
            negative_labels=old.positive_labels,
            positive_name=old.negative_name,
            negative_name=old.positive_name,
            positive=old.negative,
            negative=old.positive,
        )
        if self.verification and self.verification.handling == "negative":  # No diagnosis still means negative.
            blank = self.verification.blank & old.known
            truth = replace(truth, positive=truth.positive & ~blank, negative=truth.negative | blank)
        if choice.groups:
            choice = replace(choice, groups=(choice.groups[1], choice.groups[0]))
        else:
            choice = replace(choice, positive=truth.positive_labels, negative=truth.negative_labels)
        set_aside = self.set_aside.with_labels_swapped() if self.set_aside else self.set_aside
        return replace(self, truth=truth, choice=choice, set_aside=set_aside)
