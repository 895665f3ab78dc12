"""Puts next month's file under every study of a project that asks about the same file."""

from dataclasses import replace

from rocviewer.core.criteria import Criterion
from rocviewer.data.dataset import Dataset
from rocviewer.data.other_file.recipe import OwnFiles, Purpose
from rocviewer.data.other_file.same_columns import dataset_like
from rocviewer.data.questions import about_dates, about_groups
from rocviewer.data.steps.correct import Correct
from rocviewer.data.steps.exclude import Exclude
from rocviewer.model.edits.new_data import replace_data
from rocviewer.model.project import RUN_DETAILS, Project, ReportDetails
from rocviewer.model.study import Study
from rocviewer.support.errors import InputError, quoted, quoted_list
from rocviewer.support.progress import Progress

_MOST_NAMED = 20


def _affected(project: Project) -> list[Study]:
    """The studies on the current one's file and sheet. One that reads another sheet is about other data."""
    table = project.current.dataset.table
    same = table.sha256, table.found.sheet
    return [study for study in project.studies if (study.dataset.table.sha256, study.dataset.table.found.sheet) == same]


def follows_criteria(project: Project) -> bool:
    """Whether new data could move any threshold."""
    tests = (test for study in _affected(project) for test in study.tests)
    return any(isinstance(threshold.setting, Criterion) for test in tests for threshold in test.thresholds)


def with_next_batch(
    project: Project, batch: Dataset, files: OwnFiles, keeps_values: bool, progress: Progress
) -> tuple[Project, list[InputError]]:
    """The project on the new data, and errors that name the options and steps that no longer apply.

    `batch` was read for the current study.
    """
    misfits = []
    current = project.current
    # A question about the batch's groups may have been answered while the old data were still in place.
    answers = dict.fromkeys((*batch.choice.answers, *about_groups(current.dataset.choice.answers)))
    if len(answers) > len(set(batch.choice.answers)):
        batch = replace(batch, choice=replace(batch.choice, answers=tuple(answers)))
    for study in _affected(project):
        dataset = batch if study is current else _read_for(study, batch, files, progress)
        changed, dropped = replace_data(study, dataset, keeps_values, progress)
        project = project.with_study(changed)
        misfits += dropped
    single_case_steps = [step for step in current.dataset.steps if isinstance(step, Correct | Exclude)]
    if lapsed := [step.text for step in single_case_steps if step not in batch.steps]:
        misfits.append(
            InputError(
                f"These steps were about cases or values that the new data lack: {quoted_list(lapsed, _MOST_NAMED)}. "
                "A row with the same ID but other values counts as another case."
            )
        )
    return replace(project, report=replace(project.report, lots="", run_dates="", comparator="", notes="")), misfits


def period_details(report: ReportDetails) -> dict[str, str]:
    """What the report says of this period alone, by its label. The next one starts without it."""
    details = {RUN_DETAILS["lots"]: report.lots, RUN_DETAILS["run_dates"]: report.run_dates, "Notes": report.notes}
    details[RUN_DETAILS["comparator"]] = report.comparator  # It often names the last lot. The protocol stands.
    return {label: text for label, text in details.items() if text}


def _read_for(study: Study, batch: Dataset, files: OwnFiles, progress: Progress) -> Dataset:
    """The new file as another study's dataset.

    What the user answered about the new file's words holds for the other studies too.
    """
    dataset = study.dataset
    choice = replace(dataset.choice, treats=tuple(dict.fromkeys((*batch.choice.treats, *dataset.choice.treats))))
    new_answers = batch.choice.answers
    choice = replace(choice, answers=(*choice.answers, *about_dates(new_answers), *about_groups(new_answers)))
    try:
        return dataset_like(replace(dataset, choice=choice), batch.first_table, progress, Purpose.NEXT_PERIOD, files)
    except InputError as error:
        raise error.within(f"In the study {quoted(study.title)}") from None
