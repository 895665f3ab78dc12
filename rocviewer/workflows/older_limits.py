"""Gives a project of format 1 or 2 what it did not store about limits: their ranges, and those that each panel met.

Its scores stay as they were saved.
"""

from collections.abc import Mapping
from contextlib import suppress
from dataclasses import replace
from typing import Any

import numpy as np

from rocviewer.analyses.batch.options import Batch
from rocviewer.core.ranges import kept, picked
from rocviewer.data.columns.scores import read_scores
from rocviewer.data.columns.stacking import from_groups
from rocviewer.data.dataset import Dataset, Scores
from rocviewer.data.limits_met import may_hold_limits
from rocviewer.data.other_file.same_columns import on_scale
from rocviewer.data.other_file.unlabelled import Unlabelled, read_unlabelled
from rocviewer.data.steps.preparation import prepare
from rocviewer.data.table import Table
from rocviewer.model.project import Project
from rocviewer.model.scores import Panel
from rocviewer.model.study import Study
from rocviewer.support.errors import InputError
from rocviewer.support.progress import Progress
from rocviewer.workflows.privacy.walking import rewritten


def with_limits_worked_out(project: Project, progress: Progress) -> Project:
    """The project with the ranges of its limits read again from its cells.

    What can no longer be read stays as it was saved, so that the project still opens.
    """
    tables: dict[Table, Table] = {}
    for dataset in dict.fromkeys(dataset for study in project.studies for dataset in study.datasets):
        if any(step.is_on and step.calculates for step in dataset.steps) and _may_hold_limits(*dataset.tables_read):
            with suppress(InputError):
                choice = dataset.choice
                stage, _ = prepare(dataset.first_table, dataset.steps, choice.treats, progress, choice.answers)
                tables[dataset.table] = _with_ranges_of(stage.table, dataset.table)

    def completed(part: Any) -> Any:
        if isinstance(part, Table):
            return tables.get(part, part)
        if isinstance(part, Dataset):
            return _dataset(part)
        return _study(part, progress) if isinstance(part, Study) else part

    return rewritten(project, completed)


def _may_hold_limits(*tables: Table) -> bool:
    return any(may_hold_limits(column) for table in tables for column in table.columns)


def _with_ranges_of(fresh: Table, saved: Table) -> Table:
    if not np.array_equal(fresh.row_numbers, saved.row_numbers):
        return saved
    columns = (
        replace(column, ranges=fresh.column(column.name).ranges) if fresh.has(column.name) else column
        for column in saved.columns
    )
    return replace(saved, columns=tuple(columns))


def _dataset(dataset: Dataset) -> Dataset:
    """The dataset with the ranges of its scores. Its table must already have its own."""
    table = dataset.table
    choice = dataset.choice
    scores = dict(dataset.scores)
    for name, saved in dataset.scores.items():
        has_inclusive_limits = any(limit.rule in ("<=", ">=") for limit in saved.scale.limits)
        if not (has_inclusive_limits or (table.has(name) and table.column(name).ranges)):
            continue
        with suppress(InputError):
            if choice.groups:
                fresh = from_groups(table, choice).scores[name]
            else:
                rows = dataset.rows_with_truth()
                fresh = read_scores(table, table.column(name), rows, choice.treats_for(name), choice.levels_for(name))
                cases = dataset.rows_in_table(np.arange(len(dataset)))
                fresh = replace(fresh, values=fresh.values[cases], ranges=picked(fresh.ranges, cases))
            scores[name] = _with_fresh_ranges(saved, on_scale(saved, fresh, name))
    return replace(dataset, scores=scores)


def _with_fresh_ranges(saved: Scores, fresh: Scores) -> Scores:
    if fresh.ranges is None or len(fresh.values) != len(saved.values):
        return saved
    return replace(saved, ranges=kept(fresh.ranges, np.isfinite(saved.values[fresh.ranges.cases])))


def _study(study: Study, progress: Progress) -> Study:
    """The study with the limits that its panels met and its batch's ranges. Its datasets must already have theirs."""

    def completed(part: Any) -> Any:
        with suppress(InputError):
            if isinstance(part, Panel) and len(part.coefficients) == len(part.parts) + 1:  # or else it is damaged
                return part.having_met(study.dataset)
        return part

    batch = study.chosen(Batch)
    options = study.options
    if batch and _may_hold_limits(batch.cases.first, batch.cases.table):
        with suppress(InputError):
            cases = _batch(batch.cases, read_unlabelled(study.dataset, batch.cases.first, progress))
            options = tuple(replace(batch, cases=cases) if chosen is batch else chosen for chosen in options)
    return replace(study, tests=rewritten(study.tests, completed), options=options)


def _batch(saved: Unlabelled, fresh: Unlabelled) -> Unlabelled:
    scores: Mapping[str, Scores] = {
        name: _with_fresh_ranges(old, fresh.scores[name]) for name, old in saved.scores.items()
    }
    return replace(saved, table=_with_ranges_of(fresh.table, saved.table), scores=scores)
