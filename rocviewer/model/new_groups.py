"""Finds the groups that other cases have, and that a study's thresholds were not set for."""

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace
from functools import partial

import numpy as np

from rocviewer.core.criteria import Criterion
from rocviewer.data.dataset import Dataset
from rocviewer.data.groups import about_new_groups, group_key, read_groups
from rocviewer.data.questions import Question
from rocviewer.data.steps.append import names_files
from rocviewer.data.table import Table
from rocviewer.model.cache import CACHE
from rocviewer.model.results.results import analyse_test
from rocviewer.model.study import Address, PerGroup, Study
from rocviewer.support.errors import InputError


def group_questions(study: Study) -> Iterator[Question]:
    """The questions about new groups in added cases, in the next period's, and in those for validation."""
    for at, groups in _groupings(study):
        for dataset in study.datasets:
            for question in _questions(study.dataset, dataset, groups):
                yield question if groups.criterion else _naming_threshold(question, study, at)


def batch_group_questions(study: Study, batch: Table) -> Iterator[Question]:
    """The questions about new groups in a batch. Until one is answered, its cases get no result, with that reason."""

    def ask(groups: PerGroup) -> list[Question]:
        with suppress(InputError):
            known = _known(study.dataset, groups, is_own=False)
            return list(about_new_groups(study.dataset, groups.column, known, "", batch))
        return []

    for _, groups in _groupings(study):
        inputs = batch, groups.column, tuple(cut.group for cut in groups.cuts), groups.is_closed
        yield from CACHE.of(study.dataset).get("a batch's new groups", inputs, partial(ask, groups), keep=20)


def _groupings(study: Study) -> Iterator[tuple[Address, PerGroup]]:
    for test in study.tests:
        for threshold in test.thresholds:
            if threshold.per_group and not threshold.per_group.edges:
                yield Address(test.id, threshold.id), threshold.per_group


def _naming_threshold(question: Question, study: Study, at: Address) -> Question:
    """The question with the value of the threshold for all others, which no page shows if each group has its own."""
    keep = question.choice("keep")
    if keep is None:
        return question
    with suppress(InputError):  # The groups may be unusable until this is answered.
        result = analyse_test(study, at.test)
        placed = next(threshold for threshold in result.thresholds if threshold.address == at)
        origin = ", chosen from all cases" if isinstance(study.threshold(at).setting, Criterion) else ""
        named = replace(keep, label=f"{keep.label}: {result.name} {placed.cut_text}{origin}")
        return replace(question, choices=tuple(named if choice is keep else choice for choice in question.choices))
    return question


def _questions(first: Dataset, dataset: Dataset, groups: PerGroup) -> list[Question]:
    """The questions about one dataset's groups. They are asked for after every edit, so they are worked out once."""
    is_own = dataset is first
    own_threshold = ""
    if is_own and not groups.is_closed:
        own_threshold = "a threshold chosen from its cases" if groups.criterion else "the threshold for all others"

    def ask() -> list[Question]:
        with suppress(InputError):  # Whatever uses the groups says why they cannot be read.
            if known := _known(first, groups, is_own):
                questions = about_new_groups(dataset, groups.column, known, own_threshold)
                return [
                    question.within(dataset.table.source.name) if dataset.table is not first.table else question
                    for question in questions
                ]
        return []

    inputs = (
        dataset if not is_own else None,
        groups.column,
        tuple(cut.group for cut in groups.cuts),
        groups.is_closed,
        groups.met,
        own_threshold,
    )
    return CACHE.of(first).get("new groups", inputs, ask, keep=20)


def _known(first: Dataset, groups: PerGroup, is_own: bool) -> list[str]:
    """The groups that the study met before these cases, or that the user has given a cut."""
    names = [cut.group for cut in groups.cuts]
    if not groups.is_closed:
        names += _met_before(first, groups) if is_own else _present(first, groups.column)
    return list({group_key(name): name for name in names}.values())


def _met_before(dataset: Dataset, groups: PerGroup) -> list[str]:
    if groups.met:
        return list(groups.met)
    return _present(dataset, groups.column, in_first_file=not names_files(dataset.table, groups.column))


def _present(dataset: Dataset, column: str, in_first_file: bool = False) -> list[str]:
    groups = read_groups(dataset, column)
    rows = dataset.rows_in_table(np.arange(len(dataset)))
    if in_first_file and dataset.table.row_files is not None:
        rows = rows[dataset.table.row_files[rows] == 0]
    return [groups.names[code] for code in np.unique(groups.codes[rows]).tolist() if code >= 0]
