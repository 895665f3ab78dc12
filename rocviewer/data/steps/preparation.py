"""Runs steps on a table, and builds the dataset of the cases that remain."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from threading import Lock
from weakref import WeakKeyDictionary

import numpy as np

from rocviewer.core.arrays import Ints
from rocviewer.data import doubtful_rows
from rocviewer.data.cells.label import label_key
from rocviewer.data.cells.measurement import unit_key
from rocviewer.data.choice import ColumnChoice, Treat
from rocviewer.data.dataset import Dataset
from rocviewer.data.encoding_advice import advised
from rocviewer.data.errors import InputError, quoted
from rocviewer.data.formatting import counted
from rocviewer.data.progress import Progress, no_progress
from rocviewer.data.questions import Question, Unanswered, unanswered
from rocviewer.data.steps.append import Append
from rocviewer.data.steps.join import Join
from rocviewer.data.steps.record import Preparation
from rocviewer.data.steps.replicates import Replicates
from rocviewer.data.steps.spread import Spread
from rocviewer.data.steps.step import Effect, Stage, Step
from rocviewer.data.table import Table

MAX_STEPS = 2000
# Each stage remembers the latest step that ran on it, so editing a later step runs no earlier one again.
# A stage goes when its table does.
_STARTS: WeakKeyDictionary[Table, Stage] = WeakKeyDictionary()
_LATEST: WeakKeyDictionary[Stage, tuple[object, Stage, Effect]] = WeakKeyDictionary()
_LOCK = Lock()


def in_order(steps: Iterable[Step]) -> tuple[Step, ...]:
    """As they run: by kind, and within a kind as they were given."""
    return tuple(sorted(steps, key=lambda step: step.rank))


@advised
def prepare(
    first: Table, steps: Sequence[Step], treats: tuple[Treat, ...] = (), progress: Progress = no_progress
) -> tuple[Stage, Preparation]:
    """An error names the step that failed, which it also holds as `step`."""
    if len(steps) > MAX_STEPS:
        raise InputError(f"There are more than {MAX_STEPS:,} steps.", "Leave cases out with a filter instead.")
    stage = _start(first) if any(step.is_on for step in steps) else Stage(first)
    effects: list[Effect | None] = []
    for step in steps:
        progress(None)
        try:
            stage, effect = _applied(step, stage, treats * step.calculates) if step.is_on else (stage, None)
        except InputError as error:
            error.step = step
            raise error.within(f"Step {quoted(step.text, 90)}").within(first.source.name) from None
        if (
            effect
            and effect.completes
            and effects
            and isinstance(steps[len(effects) - 1], Join)
            and (last := effects[-1])
        ):
            # This join fills the gaps of the one before, so only this one reports the cases that stay unmatched.
            effects[-1] = Effect(last.count, f"{last.count - len(last.rows):,} matched", unused=last.unused)
        effects.append(effect)
    return stage, Preparation(first, tuple(steps), tuple(effects))


def _start(first: Table) -> Stage:
    with _LOCK:
        if first not in _STARTS:
            _STARTS[first] = Stage(first.only_cases())
        return _STARTS[first]


def _applied(step: Step, stage: Stage, treats: tuple[Treat, ...]) -> tuple[Stage, Effect]:
    latest = _LATEST.get(stage)
    if latest is None or latest[0] != (step, treats):
        latest = _LATEST[stage] = (step, treats), *step.apply(stage, treats)
    return latest[1:]


@advised
def prepared_dataset(
    first: Table, steps: Sequence[Step], choice: ColumnChoice, progress: Progress = no_progress, needs_all: bool = True
) -> Dataset:
    """The cases that remain after the steps, with those that are set aside for validation as a dataset of their own."""
    _check_counts(steps, choice)
    questions = tuple(_about_files(first, steps, choice))
    try:
        dataset = _after_steps(first, steps, choice, progress, needs_all)
    except InputError:
        # Sums at the foot, hidden rows or rounded IDs may well be the cause, and must be settled in any case.
        if causes := unanswered(questions, choice.answers):
            raise Unanswered(causes[0]) from None
        raise
    return replace(dataset, questions=(*questions, *dataset.questions))


def _check_counts(steps: Sequence[Step], choice: ColumnChoice) -> None:
    merges = (isinstance(step, Replicates | Spread) and step.is_on and step.calculates for step in steps)
    if choice.count and any(merges):
        raise InputError(
            "Rows that each count several cases cannot be combined as replicates: their counts would be averaged.",
            "Remove that step, or choose no column of counts.",
            "Use either --count or --replicates.",
        )


def _about_files(first: Table, steps: Sequence[Step], choice: ColumnChoice) -> Iterator[Question]:
    """The questions about the rows and IDs of every file that the cases come from."""
    from rocviewer.data.columns.identifiers import names_cases

    steps = [step for step in steps if step.is_on]
    own_ids = [choice.id, *(step.id for step in steps if isinstance(step, Join | Replicates | Spread))]
    for table in (first, *(step.table for step in steps if isinstance(step, Append))):
        yield from doubtful_rows.about_foot(table, choice.truth)
        yield from doubtful_rows.about_hidden(table)
        recognised = (column.name for column in table.columns if names_cases(column))
        for name in dict.fromkeys(
            table.column(name).name for name in (*own_ids, *recognised) if name and table.has(name)
        ):
            yield from doubtful_rows.about_ids(table, name)
    for join in (step for step in steps if isinstance(step, Join)):
        yield from doubtful_rows.about_hidden(join.table)
        if join.table.has(join.their_id):
            yield from doubtful_rows.about_ids(join.table, join.their_id)


def _after_steps(
    first: Table, steps: Sequence[Step], choice: ColumnChoice, progress: Progress, needs_all: bool
) -> Dataset:
    from rocviewer.data.columns.datasets import build_dataset

    if not steps:
        return build_dataset(first, choice, progress, needs_all)
    stage, preparation = prepare(first, steps, choice.treats, progress)
    aside = stage.set_aside
    dataset = _among(
        stage.table, np.flatnonzero(stage.rows if aside is None else stage.rows & ~aside), choice, progress, needs_all
    )
    used = {key for _, effect in preparation.done() for key in effect.treated}
    return replace(
        dataset,
        preparation=preparation,
        set_aside=None if aside is None else _set_aside(dataset, np.flatnonzero(aside), progress),
        unused_treats=tuple(text for text in dataset.unused_treats if label_key(text) not in used),
    )


def _set_aside(first: Dataset, rows: Ints, progress: Progress) -> Dataset:
    labels = (
        {}
        if first.choice.groups
        else {"positive": first.truth.positive_labels, "negative": first.truth.negative_labels}
    )
    try:
        dataset = _among(first.table, rows, replace(first.choice, **labels), progress, needs_all=False)  # type: ignore[arg-type]
    except InputError as error:
        raise error.within("Among the cases that are set aside") from None
    for column, scores in dataset.scores.items():
        ours, theirs = first.scores.get(column, scores).scale.unit, scores.scale.unit
        if ours and theirs and unit_key(ours) != unit_key(theirs):
            problem = f"{quoted(column)} is in {theirs} among the cases that are set aside, but in {ours} otherwise."
            raise InputError(problem, "Convert the results to one unit first.")
    return dataset


def _among(table: Table, rows: Ints, choice: ColumnChoice, progress: Progress, needs_all: bool) -> Dataset:
    """The dataset of these rows. The others raise no question, and a label that only they have is no mistake."""
    from rocviewer.data.columns.datasets import build_dataset
    from rocviewer.data.columns.guess import with_labels_in

    if len(rows) == len(table):
        return build_dataset(table, choice, progress, needs_all)
    part = table.rows_of(rows)
    try:
        dataset = build_dataset(part, with_labels_in(part, choice, whole=table), progress, needs_all)
    except InputError as error:
        raise error.within(f"Of the {counted(len(rows), 'row')} that the steps keep") from None
    own_rows = rows if dataset.table_rows is None else rows[dataset.table_rows]
    whole_choice = replace(dataset.choice, positive=choice.positive, negative=choice.negative)
    return replace(dataset, table=table, table_rows=own_rows, choice=whole_choice)
