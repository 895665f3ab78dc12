"""Edits to the steps that prepare a study's table."""

from collections import Counter
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace
from itertools import repeat

import numpy as np

from rocviewer.core.arrays import Ints
from rocviewer.core.calls import Call, outcome_of
from rocviewer.data.choice import Answer, ColumnChoice, Treat
from rocviewer.data.dataset import Dataset
from rocviewer.data.other_file.recipe import Purpose, recipe_for
from rocviewer.data.other_file.same_columns import on_scales_of
from rocviewer.data.other_file.single_cases import kept_from_added
from rocviewer.data.steps.append import Append
from rocviewer.data.steps.compute import Compute
from rocviewer.data.steps.exclude import Exclude
from rocviewer.data.steps.filter import Filter
from rocviewer.data.steps.preparation import in_order, prepare, prepared_dataset
from rocviewer.data.steps.step import Step
from rocviewer.data.subcolumns import has_group
from rocviewer.data.table import Table
from rocviewer.data.weighting.columns import weighting_columns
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
    if old:
        return tuple(steps[: steps.index(old)])
    return tuple(step for step in steps if step.rank <= kind.rank)


def exchanged(steps: Sequence[Step], old: Step | None, new: Step | None) -> tuple[Step, ...]:
    """With `new` in the place of `old`. If `old` is None, `new` is added; if `new` is None, `old` is removed."""
    added = [new] if new else []
    if old is None:
        return in_order([*steps, *added])
    place = list(steps).index(old)
    return in_order([*steps[:place], *added, *steps[place + 1 :]])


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
        old.choice,
        treats=tuple(dict.fromkeys((*old.choice.treats, *treats))),
        answers=(*old.choice.answers, *answers),
        scores=tuple(dict.fromkeys((*old.choice.scores, *tests))),
    )
    prepared, _ = prepare(old.first_table, steps, choice.treats, progress, choice.answers)
    choice = _still_there(choice, prepared.table)
    dataset = prepared_dataset(old.first_table, steps, choice, progress)
    # A grade that no remaining case has stays on the scale, for the thresholds that name it.
    with suppress(InputError):
        dataset = on_scales_of(old, dataset)
    changed, misfits = change_dataset(study, dataset, progress)
    return replace(changed, class_names=study.class_names), misfits


def _still_there(choice: ColumnChoice, table: Table) -> ColumnChoice:
    """Drops the tests whose columns are gone. Raises ColumnGone if the truth or the last test would go."""
    scores = tuple(filter(table.has, choice.scores))
    # With no test left, the lost ones are needed.
    needed_scores = choice.scores if choice.needs_scores and not scores else scores
    needed = choice.groups or (choice.truth or "", *needed_scores)
    if lost := [name for name in (*needed, *weighting_columns(choice)) if not has_group(table, name)]:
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
    current = project.current
    step = new or old
    misfits = []
    for study in sorted(project.studies, key=lambda study: study is not current):
        shares = step is not None and step.is_shared and study.dataset.first_table is current.dataset.first_table
        if not (study is current or shares) or (old and old not in study.dataset.steps):
            continue
        if _leaves_out_others(new, old):
            applied = as_seen(new, _without(study, old, progress), treats, answers)
        elif old is None:
            applied = as_seen(new, study, treats, answers)
        else:
            applied = _with_record_of(new, old, study)
        # A computed test follows its step through a new name, and through being switched off and on.
        again = (applied.name,) if isinstance(applied, Compute) and applied.is_on and applied.was_test else ()
        added_tests = (*again, *tests) if study is current else again
        try:
            steps = exchanged(study.dataset.steps, old, applied)
            if old is None and isinstance(applied, Append):
                steps = recipe_for(study.dataset, applied.table, Purpose.MORE_CASES).steps
            elif isinstance(applied, Append) and applied.is_on and old and not old.is_on:
                steps = tuple(kept_from_added(steps, study.dataset.table, applied.table))
            changed, dropped = with_steps(study, steps, progress, treats, added_tests, answers)
        except InputError as error:
            if study is current:
                raise
            advice = "Choose other columns for it first." if isinstance(error, ColumnGone) else error.advice
            raise InputError(f"In the study {quoted(study.title)}: {error.problem}", advice) from None
        project = project.with_study(changed)
        misfits += dropped
    return project, misfits


def _leaves_out_others(new: Step | None, old: Step | None) -> bool:
    """Whether a filter was changed so that what had been seen of its cases no longer holds."""
    if not (isinstance(new, Filter) and isinstance(old, Filter)):
        return False
    return (new.formula, new.excludes) != (old.formula, old.excludes)


def _without(study: Study, step: Step | None, progress: Progress) -> Study:
    """With the cases back that this step left out, if the study can have them."""
    with suppress(InputError):
        return with_steps(study, exchanged(study.dataset.steps, step, None), progress)[0]
    return study


def _with_record_of(new: Step | None, old: Step, study: Study) -> Step | None:
    """The new step, with what the study's old one had recorded.

    Rewording a reason, or switching an exclusion off and on, does not change what had been seen.
    """
    stored = study.dataset.steps[study.dataset.steps.index(old)]
    if isinstance(new, Compute) and isinstance(stored, Compute):
        return replace(new, was_test=stored.name in study.dataset.scores if stored.is_on else stored.was_test)
    if isinstance(new, Exclude | Filter) and isinstance(stored, Exclude | Filter):
        return replace(new, wrong_in=stored.wrong_in, right_in=stored.right_in)
    return new


def as_seen(
    step: Step | None, study: Study, treats: tuple[Treat, ...] = (), answers: tuple[Answer, ...] = ()
) -> Step | None:
    """An exclusion with a record of whether each test had its cases right, at its threshold in use."""
    if not (isinstance(step, Exclude | Filter) and step.reason):
        return step
    rows = _rows_of(step, study.dataset, treats, answers)
    wrong_in: list[str] = []
    right_in: list[str] = []
    for result in analyse(study).tests:
        outcomes: Counter[str | None] = Counter()
        for dataset in filter(None, (study.dataset, study.dataset.set_aside)):
            if not result.test.score.fits(dataset):
                continue
            codes = result.in_use.rule.counted(Specimens(dataset)).codes
            cases = rows if dataset.table_rows is None else np.flatnonzero(np.isin(dataset.table_rows, rows))
            cases = cases[dataset.truth.known[cases]]
            seen = Counter(zip(codes[cases].tolist(), dataset.truth.positive[cases].tolist(), strict=True))
            for (code, has_condition), times in seen.items():
                outcomes[outcome_of(Call(code), has_condition, study.settings.equivocal)] += times
        if outcomes["tp"] or outcomes["tn"]:
            right_in.append(result.test.score.text)
        elif wrong := outcomes.total() - outcomes[None]:
            # A filter names the test once for each case that it had wrong.
            wrong_in += repeat(result.test.score.text, wrong if isinstance(step, Filter) else 1)
    return replace(step, wrong_in=tuple(wrong_in), right_in=tuple(right_in))


def _rows_of(step: Exclude | Filter, dataset: Dataset, treats: tuple[Treat, ...], answers: tuple[Answer, ...]) -> Ints:
    with suppress(InputError):  # A fault is reported when the step runs, under the step's name.
        if isinstance(step, Exclude):
            return step.case.rows_in(dataset.table)
        steps = (*before(dataset.steps, None, Filter), replace(step, is_on=True))
        choice = dataset.choice
        _, done = prepare(dataset.first_table, steps, (*choice.treats, *treats), answers=(*choice.answers, *answers))
        _, effect = done.of_kind(Filter)[-1]
        return effect.rows
    return np.empty(0, np.int64)
