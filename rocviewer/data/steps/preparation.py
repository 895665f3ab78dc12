"""Runs steps on a table, and builds the dataset of the cases that remain."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import combinations, groupby
from threading import Lock
from weakref import WeakKeyDictionary

import numpy as np

from rocviewer.core.arrays import Ints
from rocviewer.data import doubtful_rows
from rocviewer.data.cells.label import label_key
from rocviewer.data.cells.measurement import unit_key
from rocviewer.data.choice import Answer, ColumnChoice, Treat
from rocviewer.data.dataset import Dataset
from rocviewer.data.encoding_advice import advised
from rocviewer.data.questions import ABOUT_FORMULAS, Question, Unanswered, unanswered
from rocviewer.data.steps.append import Append
from rocviewer.data.steps.compute import Compute
from rocviewer.data.steps.correct import Correct
from rocviewer.data.steps.exclude import Exclude
from rocviewer.data.steps.filter import Condition
from rocviewer.data.steps.join import Join
from rocviewer.data.steps.record import Preparation
from rocviewer.data.steps.replicates import Replicates
from rocviewer.data.steps.spread import Spread
from rocviewer.data.steps.step import Effect, History, Stage, Step
from rocviewer.data.table import Table
from rocviewer.support.errors import InputError, quoted
from rocviewer.support.formatting import counted
from rocviewer.support.progress import Progress, no_progress
from rocviewer.support.remedies import Remedy

MAX_STEPS = 2000


@dataclass(frozen=True)
class _Run:
    """Steps that ran together, and what came of them."""

    steps: tuple[Step, ...]
    treats: tuple[Treat, ...]
    history: History | None
    stage: Stage
    effects: tuple[Effect, ...]


# Each stage remembers the latest run from it, so editing a later step runs no earlier one again.
# A stage goes when its table does.
_STARTS: WeakKeyDictionary[Table, Stage] = WeakKeyDictionary()
_LATEST: WeakKeyDictionary[Stage, _Run] = WeakKeyDictionary()
_LOCK = Lock()


def in_order(steps: Iterable[Step]) -> tuple[Step, ...]:
    """The steps in the order in which they run: by kind, and within a kind as they were given."""
    return tuple(sorted(steps, key=lambda step: step.rank))


@advised
def prepare(
    first: Table,
    steps: Sequence[Step],
    treats: tuple[Treat, ...] = (),
    progress: Progress = no_progress,
    answers: Sequence[Answer] = (),
) -> tuple[Stage, Preparation]:
    """Runs the steps that are on, and gives the last stage with the record of what each did.

    An error names the step that failed, which it also holds as `step`.
    """
    if len(steps) > MAX_STEPS:
        raise InputError(f"There are more than {MAX_STEPS:,} steps.", "Leave cases out with a filter instead.")
    switched_on = [step for step in steps if step.is_on]
    stage = _start(first) if switched_on else Stage(first)
    done: list[Effect] = []
    for together in _runs(switched_on):
        history = History.of(steps, answers) if isinstance(together[0], Compute | Condition) else None
        try:
            run = _applied(together, stage, treats if together[0].calculates else (), history, progress)
        except InputError as error:
            raise error.within(first.source.name) from None
        stage = run.stage
        if run.effects[0].completes and done and isinstance(switched_on[len(done) - 1], Join):
            # This join fills the gaps of the one before, so only this one reports the cases that stay unmatched.
            last = done[-1]
            done[-1] = Effect(last.count, f"{last.count - len(last.rows):,} matched", unused=last.unused)
        done += run.effects
    effects = iter(done)
    return stage, Preparation(first, tuple(steps), tuple(next(effects) if step.is_on else None for step in steps))


def _runs(steps: Iterable[Step]) -> Iterator[tuple[Step, ...]]:
    # Corrections run together, and so do exclusions: there may be thousands, too many to keep a stage for each.
    for kind, alike in groupby(steps, type):
        if kind in (Correct, Exclude):
            yield tuple(alike)
        else:
            yield from ((step,) for step in alike)


def _start(first: Table) -> Stage:
    with _LOCK:
        if first not in _STARTS:
            _STARTS[first] = Stage(first.only_cases())
        return _STARTS[first]


def _applied(
    steps: tuple[Step, ...], start: Stage, treats: tuple[Treat, ...], history: History | None, progress: Progress
) -> _Run:
    """Goes on from the latest run, if these steps begin as that one did."""
    run = _LATEST.get(start)
    if run is None or (run.steps, run.treats, run.history) != (steps[: len(run.steps)], treats, history):
        run = _Run((), treats, history, replace(start, history=history), ())
    stage = run.stage
    effects = list(run.effects)
    remaining = steps[len(effects) :]
    outcomes = steps[0].apply_all(remaining, stage, treats)
    try:
        for step in remaining:
            progress(None)
            try:
                stage, effect = next(outcomes)
            except InputError as error:
                error.step = step
                raise error.within(f"Step {quoted(step.text, 90)}") from None
            effects.append(effect)
    finally:
        # What ran before a failure is kept too, for the next try without that step.
        if effects:
            run = _LATEST[start] = _Run(steps[: len(effects)], treats, history, stage, tuple(effects))
    return run


@advised
def prepared_dataset(
    first: Table, steps: Sequence[Step], choice: ColumnChoice, progress: Progress = no_progress, needs_all: bool = True
) -> Dataset:
    """The cases that remain after the steps, with those that are set aside for validation as a dataset of their own."""
    from rocviewer.data.other_file.evidence import about_added_codes
    from rocviewer.data.other_file.exclusions import about_added_exclusions
    from rocviewer.data.other_file.units import check_added_units
    from rocviewer.data.weighting.columns import check_added_files, check_unmerged

    _check_counts(steps, choice)
    check_added_files(first, steps, choice)
    questions = tuple(_about_files(first, steps, choice))
    try:
        dataset = _after_steps(first, steps, choice, progress, needs_all)
    except InputError:
        # Sums at the foot, hidden rows or rounded IDs may well be the cause, and must be settled in any case.
        if causes := unanswered(questions, choice.answers):
            raise Unanswered(causes[0]) from None
        raise
    check_unmerged(dataset.table, steps, choice)
    check_added_units(dataset, dataset.scores)
    codes = about_added_codes(dataset, dataset.scores)
    asked = {question.about for question in dataset.all_questions} if codes else set()
    new_codes = (question for question in codes if question.about not in asked)
    return replace(dataset, questions=(*questions, *dataset.questions, *about_added_exclusions(dataset), *new_codes))


def _check_counts(steps: Sequence[Step], choice: ColumnChoice) -> None:
    merges = (isinstance(step, Replicates | Spread) and step.is_on and step.calculates for step in steps)
    if choice.count and any(merges):
        raise InputError(
            "Rows that each count several cases cannot be combined as replicates: their counts would be averaged.",
            "Remove that step, or choose no column of counts.",
            Remedy.DROP_COUNTS_OR_REPLICATES,
        )


def _about_files(first: Table, steps: Sequence[Step], choice: ColumnChoice) -> Iterator[Question]:
    """The questions about the rows and IDs of every file that the cases come from."""
    from rocviewer.data.columns.identifiers import names_cases
    from rocviewer.data.other_file.same_cases import about_same_cases

    steps = [step for step in steps if step.is_on]
    own_ids = [choice.id, *(step.id for step in steps if isinstance(step, Join | Replicates | Spread))]
    tables = [first, *(step.table for step in steps if isinstance(step, Append))]
    for table in tables:
        yield from doubtful_rows.about_foot(table, choice.truth)
        yield from doubtful_rows.about_hidden(table)
        recognised = (column.name for column in table.columns if names_cases(column))
        id_names = (table.column(name).name for name in (*own_ids, *recognised) if name and table.has(name))
        for name in dict.fromkeys(id_names):
            yield from doubtful_rows.about_ids(table, name)
    for earlier, later in combinations(tables, 2):
        yield from about_same_cases(earlier, later)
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
    stage, preparation = prepare(first, steps, choice.treats, progress, choice.answers)
    aside = stage.set_aside
    try:
        rows = stage.rows if aside is None else stage.rows & ~aside
        dataset = _among(stage.table, np.flatnonzero(rows), choice, progress, needs_all)
        set_aside = None if aside is None else _set_aside(dataset, np.flatnonzero(aside), progress)
    except InputError:
        # A misread date or a misspelled text may have left the wrong cases.
        doubts = (question for question in preparation.questions(()) if question.code in ABOUT_FORMULAS)
        if causes := unanswered(doubts, choice.answers):
            raise Unanswered(causes[0]) from None
        raise
    used = {key for _, effect in preparation.done() for key in effect.treated}
    return replace(
        dataset,
        preparation=preparation,
        set_aside=set_aside,
        unused_treats=tuple(text for text in dataset.unused_treats if label_key(text) not in used),
    )


def _set_aside(first: Dataset, rows: Ints, progress: Progress) -> Dataset:
    choice = first.choice
    if not (choice.groups or choice.is_unsplit):
        choice = replace(choice, positive=first.truth.positive_labels, negative=first.truth.negative_labels)
    try:
        dataset = _among(first.table, rows, choice, progress, needs_all=False)
    except InputError as error:
        raise error.within("Among the cases that are set aside") from None
    for column, scores in dataset.scores.items():
        ours = first.scores.get(column, scores).scale.unit
        theirs = scores.scale.unit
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
    whole_choice = replace(
        dataset.choice, positive=choice.positive, negative=choice.negative, follow_up=choice.follow_up
    )
    return replace(dataset, table=table, table_rows=own_rows, choice=whole_choice)
