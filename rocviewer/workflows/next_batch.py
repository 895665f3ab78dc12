"""Puts next month's file under every study of a project that asks about the same file."""

from collections.abc import Iterable, Mapping
from dataclasses import replace

from rocviewer.core.criteria import Criterion
from rocviewer.data.dataset import Dataset
from rocviewer.data.other_file.same_columns import dataset_like
from rocviewer.data.questions import about_dates
from rocviewer.data.steps.append import Append
from rocviewer.data.steps.correct import Correct
from rocviewer.data.steps.exclude import Exclude
from rocviewer.data.steps.join import Join
from rocviewer.data.steps.step import Step
from rocviewer.data.table import Table
from rocviewer.model.edits.new_data import replace_data
from rocviewer.model.project import Project
from rocviewer.model.study import Study
from rocviewer.support.errors import InputError, quoted, quoted_list
from rocviewer.support.progress import Progress

_MOST_NAMED = 20


def _affected(project: Project) -> list[Study]:
    """A study that reads another sheet of the file is about other data."""
    table = project.current.dataset.table
    same = table.sha256, table.found.sheet
    return [study for study in project.studies if (study.dataset.table.sha256, study.dataset.table.found.sheet) == same]


def follows_criteria(project: Project) -> bool:
    """Whether new data could move any threshold."""
    tests = (test for study in _affected(project) for test in study.tests)
    return any(isinstance(threshold.setting, Criterion) for test in tests for threshold in test.thresholds)


def with_files(steps: Iterable[Step], files: Mapping[Table, Table | None]) -> tuple[Step, ...]:
    """With next month's file in the place of each that was added or joined. None drops that step."""
    changed = []
    for step in steps:
        if not isinstance(step, Append | Join):
            changed.append(step)
        elif (table := files.get(step.table, step.table)) is not None:
            changed.append(replace(step, table=table))
    return tuple(changed)


def with_next_batch(
    project: Project, batch: Dataset, files: Mapping[Table, Table | None], keeps_values: bool, progress: Progress
) -> tuple[Project, list[InputError]]:
    """`batch` was read for the current study. The errors name the options and steps that no longer apply."""
    misfits, current = [], project.current
    for study in _affected(project):
        dataset = batch if study is current else _read_for(study, batch, files, progress)
        changed, dropped = replace_data(study, dataset, keeps_values, progress)
        project = project.with_study(changed)
        misfits += dropped
    single = [step for step in current.dataset.steps if isinstance(step, Correct | Exclude)]
    if lapsed := [step.text for step in single if step not in batch.steps]:
        misfits.append(
            InputError(
                f"These steps were about cases or values that the new data lack: {quoted_list(lapsed, _MOST_NAMED)}."
            )
        )
    return project, misfits


def _read_for(study: Study, batch: Dataset, files: Mapping[Table, Table | None], progress: Progress) -> Dataset:
    """What the user answered about the new file's words holds for the other studies too."""
    own = study.dataset
    choice = replace(own.choice, treats=tuple(dict.fromkeys((*batch.choice.treats, *own.choice.treats))))
    choice = replace(choice, answers=(*choice.answers, *about_dates(batch.choice.answers)))
    try:
        return dataset_like(replace(own, choice=choice), batch.first_table, progress, with_files(own.steps, files))
    except InputError as error:
        raise error.within(f"In the study {quoted(study.title)}") from None
