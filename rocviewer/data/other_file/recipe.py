"""What a study's way of reading and preparing its file becomes for another file, by what that file is for.

| purpose         | filters               | joins                   | corrections, exclusions |
|-----------------|-----------------------|-------------------------|-------------------------|
| more cases      | run                   | run                     | on their own cases      |
| validation      | run                   | its own, or the same    | no                      |
| calls           | only to pick the test | where a test needs them | no                      |
| the next period | run                   | its own, or the same    | where they still apply  |
"""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from enum import Enum, auto

from rocviewer.core.arrays import Mask
from rocviewer.data.dataset import Dataset
from rocviewer.data.formulas.met_words import MetWords, words_met
from rocviewer.data.other_file.single_cases import SameCases, kept_from_added
from rocviewer.data.other_file.units import check_headings, columns_behind
from rocviewer.data.questions import Question
from rocviewer.data.steps.append import Append, names_files
from rocviewer.data.steps.compute import Compute
from rocviewer.data.steps.correct import Correct
from rocviewer.data.steps.exclude import Exclude
from rocviewer.data.steps.filter import Filter
from rocviewer.data.steps.hits import Hits
from rocviewer.data.steps.join import Join
from rocviewer.data.steps.preparation import in_order, prepare
from rocviewer.data.steps.replicates import Replicates
from rocviewer.data.steps.spread import Spread
from rocviewer.data.steps.step import Step
from rocviewer.data.table import Table, folded
from rocviewer.data.weighting.columns import weighting_columns
from rocviewer.support.errors import InputError
from rocviewer.support.progress import Progress, no_progress

# The new file's own table for each that the study joined or added. None does without that step.
OwnFiles = Mapping[Table, Table | None]


class Purpose(Enum):
    """What another file is opened for."""

    MORE_CASES = auto()
    VALIDATION = auto()
    CALLS = auto()
    NEXT_PERIOD = auto()


@dataclass(frozen=True)
class Recipe:
    """Another file's table, with the steps that are to run on it."""

    table: Table
    steps: tuple[Step, ...]
    questions: tuple[Question, ...] = ()


def recipe_for(
    study: Dataset, table: Table, purpose: Purpose, files: OwnFiles | None = None, progress: Progress = no_progress
) -> Recipe:
    """The study's recipe for this table. For calls, `unlabelled` then picks the test without dropping a case."""
    from rocviewer.data.columns.percentages import table_in_percent_of
    from rocviewer.data.other_file.points import about_points, with_mark_of

    first = study.first_table
    if purpose is Purpose.MORE_CASES:
        own_steps = kept_from_added(study.steps, study.table, table)
        return Recipe(first, in_order([*(_knowing_words(step, study) for step in own_steps), Append(table)]))
    check_headings(first, table, columns_behind(study.scores, study.steps))
    table = with_mark_of(first, table, study.choice.treats)
    questions = tuple(about_points(first, table, study.choice.treats, study.choice.id))
    table = table_in_percent_of(first, table)
    steps = [step_for_other_file(step, study) for step in study.steps]
    if purpose is Purpose.CALLS:
        steps = _needed_for_calls(study, steps, table)
    elif purpose is Purpose.VALIDATION:
        steps = list(_for_validation(study, steps, table, files or {}))
    else:
        steps = _still_applying(study, _with_files(steps, files or {}), table, progress)
    return Recipe(table, tuple(steps), questions)


def step_for_other_file(step: Step, study: Dataset) -> Step:
    """One of the study's steps as it runs on another file, where a formula knows the words that the study met."""
    return _knowing_words(step.for_other_file(), study)


def _knowing_words(step: Step, study: Dataset) -> Step:
    if isinstance(step, Compute) and step.is_on and not step.words:
        return replace(step, words=words_met([step.formula], study.table, study.table.case_rows()))
    return step


def knowing_first_words(dataset: Dataset) -> tuple[Step, ...]:
    """The dataset's steps, as if the formulas had been entered before the other files' cases were added."""
    table = dataset.table
    if table.row_files is None:
        return dataset.steps

    def knowing(step: Step) -> Step:
        if not (isinstance(step, Compute) and step.is_on):
            return step
        return replace(step, words=_words_of(step, table, table.case_rows() & (table.row_files == 0)))

    return tuple(map(knowing, dataset.steps))


def _words_of(step: Compute, table: Table, rows: Mask) -> tuple[MetWords, ...]:
    # Every added file brings a new name to the column of files.
    return tuple(met for met in words_met([step.formula], table, rows) if not names_files(table, met.column))


def _with_files(steps: Iterable[Step], files: OwnFiles) -> Iterator[Step]:
    for step in steps:
        if not isinstance(step, Append | Join):
            yield step
        elif (table := files.get(step.table, step.table)) is not None:
            yield replace(step, table=table)


def _for_validation(study: Dataset, steps: Iterable[Step], table: Table, files: OwnFiles) -> Iterator[Step]:
    for step in steps:
        if not step.is_on:
            continue
        if isinstance(step, Spread | Replicates | Hits | Compute | Filter):
            yield step
        elif isinstance(step, Join) and step.table in files:
            yield from _with_files([replace(step, is_own=True)], files)
        elif isinstance(step, Join) and needs_join(study, table, step):
            yield replace(step, is_own=False)


def needs_join(study: Dataset, table: Table, join: Join) -> bool:
    """Whether this table needs the study's join.

    A file for validation may itself have the columns that the study had to join.
    """
    used = columns_behind([study.truth.column or "", *study.scores, *weighting_columns(study.choice)], study.steps)
    return not any(table.has(name) for name in used if folded(name) in join.added_names)


def own_joins(study: Dataset, tables: Iterable[Table]) -> dict[Table, Table | None]:
    """Which table stands in for each of the study's joined files.

    Each table takes the place of the joined files that have its columns. One that fits none is left out.
    """
    files: dict[Table, Table | None] = {}
    joins = [step for step in study.steps if isinstance(step, Join) and step.is_on]
    for table in tables:
        shared = {join: sum(map(table.has, join.added_names)) for join in joins if files.get(join.table) is None}
        if not any(shared.values()):
            continue
        best = max(shared, key=shared.__getitem__)
        files |= {join.table: None for join in shared if join.added_names == best.added_names}
        files[best.table] = table
    return files


def _needed_for_calls(study: Dataset, steps: Sequence[Step], table: Table) -> list[Step]:
    """The steps that the study's tests rest on.

    A batch need not have the columns from which only the truth or a group was computed.
    """
    needed = set(map(folded, study.scores))
    kept: list[Step] = []
    for step in reversed([step for step in steps if step.is_on]):
        lacking = {name for name in needed if not table.has(name)}
        if isinstance(step, Compute):
            is_needed = folded(step.name) in lacking
        elif isinstance(step, Join):
            is_needed = any(map(step.table.has, lacking))
        elif isinstance(step, Spread):
            is_needed = table.has(step.names) and table.has(step.values)
        else:
            is_needed = isinstance(step, Replicates) and table.has(step.id)
        if is_needed:
            needed |= set(map(folded, step.operands))
            kept.insert(0, step)
    return kept


def _still_applying(study: Dataset, steps: Iterable[Step], table: Table, progress: Progress) -> list[Step]:
    """The steps that hold for the next period.

    An exclusion stays if its case is in the new data, and a correction if that cell also still has the old value.
    """
    old_values = {step: effect.old_value for step, effect in study.preparation.done()} if study.preparation else {}
    kept = _without_other_cases(study, list(steps), table, progress)
    while True:
        try:
            done = prepare(table, kept, study.choice.treats, progress)[1].of_kind(Correct)
        except InputError as error:
            if not isinstance(error.step, Correct | Exclude):
                raise
            kept.remove(error.step)
            continue
        stale = [step for step, effect in done if effect.old_value != old_values.get(step)]
        return [step for step in kept if step not in stale]


def _without_other_cases(study: Dataset, steps: list[Step], table: Table, progress: Progress) -> list[Step]:
    """The steps without those whose ID, or row, is now another case's."""
    id_columns = {step.case.column for step in steps if isinstance(step, Correct | Exclude)}
    if not id_columns:
        return steps

    def uncorrected(first: Table, all_steps: Iterable[Step]) -> Table:
        earlier = [step for step in all_steps if step.rank < Correct.rank]
        return prepare(first, earlier, study.choice.treats, progress)[0].table

    old = uncorrected(study.first_table, study.steps)
    new = uncorrected(table, steps)
    same = {column: SameCases(old, new, column) for column in id_columns}
    return [step for step in steps if not isinstance(step, Correct | Exclude) or same[step.case.column].has(step.case)]
