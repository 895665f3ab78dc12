"""The column that splits the cases."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import pairwise

import numpy as np
from typing_extensions import override

from rocviewer.analyses.analysis import Flag
from rocviewer.core.arrays import Ints
from rocviewer.core.criteria import Criterion
from rocviewer.data.dataset import Dataset
from rocviewer.data.groups import MAX_GROUPS, group_key, measured, read_groups, rows_in_use
from rocviewer.model.edits.group_edits import set_group_cut, set_per_group
from rocviewer.model.edits.threshold_edits import named_cut
from rocviewer.model.new_groups import group_questions
from rocviewer.model.results.results import analyse
from rocviewer.model.study import Address, Options, PerGroup, Study
from rocviewer.support import formatting
from rocviewer.support.errors import InputError, quoted, quoted_list
from rocviewer.support.progress import Progress, no_progress


@dataclass(frozen=True, eq=False)
class Grouping(Options):
    """Which group each row is in. It is saved as it was read, so that a later version's reader cannot change it."""

    column: str
    names: tuple[str, ...]
    codes: Ints  # each table row's index into the names, or -1
    edges: tuple[float, ...] = ()  # where a column of numbers is cut; each group starts at its edge
    shares_controls: bool = False  # each group's positives stand against all the negatives

    # An array has no plain equality, so a grouping equals only itself.
    __eq__ = object.__eq__
    __hash__ = object.__hash__

    @property
    @override
    def group_column(self) -> str:
        return self.column

    @override
    def for_dataset(self, dataset: Dataset, progress: Progress) -> "Grouping":
        return replace(read_grouping(dataset, self.column, self.edges), shares_controls=self.shares_controls)

    @override
    def on_other_cases(self, dataset: Dataset) -> "Grouping":
        return self.for_dataset(dataset, no_progress)

    @override
    def is_sound(self, dataset: Dataset) -> bool:
        return len(self.codes) == len(dataset.table) and bool(
            ((self.codes >= -1) & (self.codes < len(self.names))).all()
        )


def read_grouping(dataset: Dataset, name: str, edges: Sequence[float] = ()) -> Grouping:
    """A group for each of the column's values, or for each stretch between these edges."""
    groups = read_groups(dataset, name, edges)
    return Grouping(groups.column, groups.names, groups.codes, tuple(edges))


def parse_edges(text: str) -> tuple[float, ...]:
    """Reads the rising numbers at which a column is cut. Between semicolons, a comma is a decimal mark."""
    separator = r";" if ";" in text else r",|\s+"
    values = [formatting.typed_number(part) for part in re.split(separator, text) if part.strip()]
    edges = tuple(value for value in values if value is not None and np.isfinite(value))
    are_numbers = len(edges) == len(values)
    are_rising = all(low < high for low, high in pairwise(edges))
    if not (are_numbers and are_rising and 0 < len(edges) < MAX_GROUPS):
        raise InputError(
            f"The groups cannot be cut at {quoted(text)}.", "Give rising numbers with decimal points, such as 50, 65."
        )
    return edges


def _regrouped(study: Study, grouping: Grouping) -> Study:
    earlier = study.chosen(Grouping)
    return study.choosing(replace(grouping, shares_controls=bool(earlier and earlier.shares_controls)))


def _split_by(study: Study, name: str) -> Study:
    dataset = study.dataset
    grouping = usual_grouping(dataset, name)
    # A column such as tumour stage, which no negative has, can only be set against all of them.
    in_groups = grouping.codes[dataset.rows_in_table(np.flatnonzero(dataset.truth.negative))] >= 0
    return study.choosing(replace(grouping, shares_controls=not (grouping.edges or in_groups.any())))


def usual_grouping(dataset: Dataset, name: str) -> Grouping:
    """A group for each of the column's values. A measurement with too many is cut at its median instead."""
    try:
        return read_grouping(dataset, name)
    except InputError:
        table = dataset.table
        rows = rows_in_use(dataset)
        numbers = None if table.column(name) is dataset.id_column else measured(dataset, table, name, rows)
        known = np.empty(0) if numbers is None else numbers.values[rows & np.isfinite(numbers.values)]
        if not len(known):
            raise
    return read_grouping(dataset, name, [float(np.quantile(known, 0.5, method="higher"))])


def _grouping(study: Study) -> Grouping:
    if (grouping := study.chosen(Grouping)) is None:
        raise InputError("That needs a column to split the cases by.", "Name it with --group.")
    return grouping


def _share_controls(study: Study, is_shared: bool) -> Study:
    return study.choosing(replace(_grouping(study), shares_controls=is_shared))


def _can_be_cut(study: Study) -> bool:
    grouping = study.chosen(Grouping)
    return grouping is not None and can_be_cut(grouping.names, grouping.edges)


def can_be_cut(names: Sequence[str], edges: Sequence[float]) -> bool:
    """Whether these groups come from a column of numbers."""
    return bool(edges) or (len(names) > 2 and all(formatting.typed_number(name) is not None for name in names))


def configured(study: Study, column: str | None, edges: str | None, shares_controls: bool) -> Study:
    """Applies these three flags together. Unlike the window, the command line never cuts at the median unasked."""
    if column is not None or edges is not None:
        name = _grouping(study).column if column is None else column
        study = _regrouped(study, read_grouping(study.dataset, name, () if edges is None else parse_edges(edges)))
    return _share_controls(study, True) if shares_controls else study


GROUP = Flag(
    "group",
    "compare subgroups by this column",
    _split_by,
    "column",
    "COL",
    label="Split by",
    current=lambda study: grouping.column if (grouping := study.chosen(Grouping)) else "",
)
GROUP_AT = Flag(
    "group-at",
    "cut that column's numbers at these values; each group starts at its value",
    lambda study, text: configured(study, None, text, False),
    metavar="50,65",
    label="cut at",
    current=lambda study: (
        ", ".join(map(formatting.number, grouping.edges)) if (grouping := study.chosen(Grouping)) else ""
    ),
    clear=lambda study: _split_by(study, _grouping(study).column),
    is_offered=_can_be_cut,
)
SHARED_CONTROLS = Flag(
    "shared-controls",
    "set each group's positives against all the negatives, as for tumour stage",
    _share_controls,
    "nothing",
    label="Share the negatives, as for stages",
    current=lambda study: "on" if (grouping := study.chosen(Grouping)) and grouping.shares_controls else "",
    clear=lambda study: _share_controls(study, False),
    is_offered=lambda study: study.chosen(Grouping) is not None and not _has_own_thresholds(study),
)


def _has_own_thresholds(study: Study) -> bool:
    return any(study.threshold(test.in_use).per_group for test in study.tests)


def _groups_for(study: Study, at: Address) -> PerGroup:
    """This threshold's values for the groups on show."""
    grouping = _grouping(study)
    if grouping.shares_controls:
        raise InputError(
            "Groups that share their negatives cannot have thresholds of their own.", "Split by another column."
        )
    groups = study.threshold(at).per_group
    if groups and (groups.column, groups.edges) == (grouping.column, grouping.edges):
        return groups
    return PerGroup(grouping.column, grouping.edges)


def _choose_within(study: Study, is_on: bool) -> Study:
    """Gives each group its own threshold, by the test's first criterion or else Youden's, or takes them away."""
    for test in (result.test for result in analyse(study).tests if not result.is_yes_no):
        groups = None
        if is_on:
            settings = (threshold.setting for threshold in (study.threshold(test.in_use), *test.thresholds))
            criterion = next((setting for setting in settings if isinstance(setting, Criterion)), Criterion())
            groups = replace(_groups_for(study, test.in_use), criterion=criterion, is_closed=False)
        study = set_per_group(study, test.in_use, groups)
    return study


def _set_for_group(study: Study, words: Sequence[str]) -> Study:
    test_id, cut = named_cut(study, words[1], "--group-threshold")
    at = study.test(test_id).in_use
    return set_group_cut(set_per_group(study, at, _groups_for(study, at)), at, words[0], cut)


def check_every_group_has_one(study: Study) -> None:
    """Raises InputError if thresholds were typed for some groups and not for others.

    Beside those, one that nobody asked for must not call any case.
    """
    for result in analyse(study).tests:
        stored = study.threshold(result.test.in_use)
        if stored.per_group is None or stored.per_group.criterion or not isinstance(stored.setting, Criterion):
            continue
        given = {group_key(cut.group) for cut in stored.per_group.cuts}
        # One that only added cases have may be another spelling, so that is a question.
        given |= {group_key(question.cells[0]) for question in group_questions(study)}
        if lacking := [group.name for group in result.in_use.groups if group_key(group.name) not in given]:
            column = quoted(stored.per_group.column)
            raise InputError(
                f"{quoted(result.name)} has no threshold where {column} is {quoted_list(lacking)}.",
                "Add a --group-threshold for it, a --threshold for all the others, or --per-group to choose one.",
            )


PER_GROUP = Flag(
    "per-group",
    "let the first criterion choose a threshold within each group that has none set",
    _choose_within,
    "nothing",
)
GROUP_THRESHOLD = Flag(
    "group-threshold", "one group's own threshold", _set_for_group, metavar=("GROUP", "COL>=V"), repeats=True
)
