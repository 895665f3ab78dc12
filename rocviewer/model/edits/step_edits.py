"""Edits to the steps that prepare a study's table."""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace

import numpy as np

from rocviewer.core.calls import outcome_of
from rocviewer.data.choice import Answer, ColumnChoice, Treat
from rocviewer.data.dataset import Dataset
from rocviewer.data.other_file.recipe import Purpose, recipe_for
from rocviewer.data.other_file.same_columns import on_scales_of
from rocviewer.data.steps.append import Append
from rocviewer.data.steps.compute import Compute
from rocviewer.data.steps.exclude import Exclude
from rocviewer.data.steps.preparation import in_order, prepare, prepared_dataset
from rocviewer.data.steps.step import Step
from rocviewer.data.subcolumns import has_group
from rocviewer.data.table import Table
from rocviewer.model.edits.new_data import Refitted, change_dataset
from rocviewer.model.project import Project
from rocviewer.model.results.results import analyse
from rocviewer.model.rules.rule import Specimens
from rocviewer.model.study import Study
from rocviewer.support.errors import InputError, quoted
from rocviewer.support.progress import Progress, no_progress


class ColumnGone(InputError):
    """A change of steps would take away the truth, or the last test."""


def before(steps: Sequence[Step], old: Step | None, kind: type[Step]) -> tuple[Step, ...]:
    """The steps that run before this one, or before a new one of this kind."""
    return tuple(steps[: steps.index(old)] if old else (step for step in steps if step.rank <= kind.rank))


def exchanged(steps: Sequence[Step], old: Step | None, new: Step | None) -> tuple[Step, ...]:
    """With `new` in the place of `old`. If `old` is None, `new` is added; if `new` is None, `old` is removed."""
    if old is None:
        return in_order([*steps, *filter(None, [new])])
    place = list(steps).index(old)
    return in_order([*steps[:place], *filter(None, [new]), *steps[place + 1 :]])


def with_steps(
    study: Study,
    steps: Sequence[Step],
    progress: Progress = no_progress,
    treats: tuple[Treat, ...] = (),
    tests: tuple[str, ...] = (),
    answers: tuple[Answer, ...] = (),
) -> Refitted:
    """The study on the cases that these steps give, with these further answers and these further columns as tests."""
    old = study.dataset
    choice = replace(
        old.choice, treats=tuple(dict.fromkeys((*old.choice.treats, *treats))), answers=(*old.choice.answers, *answers)
    )
    choice = _still_there(
        replace(choice, scores=tuple(dict.fromkeys((*choice.scores, *tests)))),
        prepare(old.first_table, steps, choice.treats, progress, choice.answers)[0].table,
    )
    dataset = prepared_dataset(old.first_table, steps, choice, progress)
    # A grade that no remaining case has stays on the scale, for the thresholds that name it.
    with suppress(InputError):
        dataset = on_scales_of(old, dataset)
    changed, misfits = change_dataset(study, dataset, progress)
    return replace(changed, class_names=study.class_names), misfits


def _still_there(choice: ColumnChoice, table: Table) -> ColumnChoice:
    """Drops the tests whose columns are gone. Raises ColumnGone if the truth or the last test would go."""
    scores = tuple(filter(table.has, choice.scores))
    needed = choice.groups or (choice.truth or "", *(scores or choice.scores * choice.needs_scores))
    if lost := [name for name in needed if not has_group(table, name)]:
        problem = f"This study needs the column {quoted(lost[0])}, which would then be gone."
        raise ColumnGone(problem, "Choose other columns with this change, or leave the step as it is.")
    return replace(choice, scores=scores, id=choice.id if table.has(choice.id or "") else None)


def change_step(
    project: Project,
    old: Step | None,
    new: Step | None,
    progress: Progress = no_progress,
    treats: tuple[Treat, ...] = (),
    tests: tuple[str, ...] = (),
    answers: tuple[Answer, ...] = (),
) -> tuple[Project, list[InputError]]:
    """Adds, replaces or removes a step, in every study of the same file unless it is one that belongs to a question."""
    current, step, misfits = project.current, new or old, []
    for study in sorted(project.studies, key=lambda study: study is not current):
        shares = step is not None and step.is_shared and study.dataset.first_table is current.dataset.first_table
        if not (study is current or shares) or (old and old not in study.dataset.steps):
            continue
        own = as_seen(new, study) if old is None else _with_record_of(new, old, study)
        # A computed test follows its step through a new name, and through being switched off and on.
        again = (own.name,) if isinstance(own, Compute) and own.is_on and own.was_test else ()
        try:
            steps = exchanged(study.dataset.steps, old, own)
            if old is None and isinstance(own, Append):
                steps = recipe_for(study.dataset, own.table, Purpose.MORE_CASES).steps
            changed, dropped = with_steps(
                study, steps, progress, treats, (*again, *tests * (study is current)), answers
            )
        except InputError as error:
            if study is current:
                raise
            advice = "Choose other columns for it first." if isinstance(error, ColumnGone) else error.advice
            raise InputError(f"In the study {quoted(study.title)}: {error.problem}", advice) from None
        project = project.with_study(changed)
        misfits += dropped
    return project, misfits


def _with_record_of(new: Step | None, old: Step, study: Study) -> Step | None:
    """Rewording a reason, or switching an exclusion off and on, does not change what had been seen."""
    own = study.dataset.steps[study.dataset.steps.index(old)]
    if isinstance(new, Compute) and isinstance(own, Compute):
        return replace(new, was_test=own.name in study.dataset.scores if own.is_on else own.was_test)
    return (
        replace(new, wrong_in=own.wrong_in, right_in=own.right_in)
        if isinstance(new, Exclude) and isinstance(own, Exclude)
        else new
    )


def as_seen(step: Step | None, study: Study) -> Step | None:
    """An exclusion with a record of whether each test had that case right, at its threshold in use."""
    if not isinstance(step, Exclude):
        return step
    tests: dict[bool, list[str]] = {True: [], False: []}
    for result in analyse(study).tests:
        for dataset in filter(None, (study.dataset, study.dataset.set_aside)):
            if not result.test.score.fits(dataset):
                continue
            calls = result.in_use.rule.counted(Specimens(dataset))
            cases = [case for case in _cases_of(step, dataset).tolist() if dataset.truth.known[case]]
            counted_as = study.settings.equivocal
            outcomes = {outcome_of(calls.of(case), dataset.truth.positive.item(case), counted_as) for case in cases}
            if outcomes - {None}:
                tests[bool(outcomes & {"tp", "tn"})].append(result.test.score.text)
    return replace(step, wrong_in=tuple(tests[False]), right_in=tuple(tests[True]))


def _cases_of(step: Exclude, dataset: Dataset) -> np.ndarray:
    with suppress(InputError):  # A missing case is reported when the step runs, under the step's name.
        rows = step.case.rows_in(dataset.table)
        return rows if dataset.table_rows is None else np.flatnonzero(np.isin(dataset.table_rows, rows))
    return np.empty(0, np.int64)
