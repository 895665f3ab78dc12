"""Adds a study for each way of parting the labels of a true condition."""

from collections.abc import Sequence
from dataclasses import replace

from rocviewer.data.answering import Makings, Picker, leave_open, settled
from rocviewer.data.columns.splits import Split
from rocviewer.data.table import folded
from rocviewer.model.edits.new_data import change_dataset
from rocviewer.model.edits.project_edits import add_study, change_report
from rocviewer.model.project import Project
from rocviewer.model.study import ClassNames, Study
from rocviewer.support.errors import InputError
from rocviewer.support.progress import Progress, no_progress


def add_splits(
    project: Project,
    study: Study,
    splits: Sequence[Split],
    progress: Progress = no_progress,
    pick: Picker = leave_open,
) -> tuple[Project, list[InputError]]:
    """Adds a copy of the study for each split, in which criteria choose again and panels are fitted again.

    A question that the project already asks is only named like the others. The errors say what a copy had to drop.
    """
    misfits: list[InputError] = []
    makings = Makings.of(study.dataset)
    for split in splits:
        try:
            dataset = settled(replace(makings, choice=split.applied_to(makings.choice)), pick, progress)
            copy, dropped = change_dataset(study, dataset, progress)
        except InputError as error:
            raise error.within(split.title) from None
        names = ClassNames(*split.names)
        same = next((other for other in project.studies if _ask_the_same(copy, other)), None)
        is_title_free = folded(split.title) not in (folded(other.title) for other in project.studies)
        name = split.name if is_title_free else ""
        if same is None:
            misfits += [error.within(split.title) for error in dropped]
            project = add_study(project, replace(copy, name=name, class_names=names, figures=()))
        elif not any(same.class_names) and is_title_free:
            project = project.with_study(replace(same, name=same.name or name, class_names=names))
    return change_report(project, joins_tables=True), misfits


def _ask_the_same(first: Study, second: Study) -> bool:
    def question(study: Study) -> tuple[object, ...]:
        dataset = study.dataset
        classes = set(dataset.truth.positive_labels), set(dataset.truth.negative_labels)
        return dataset.first_table, dataset.steps, dataset.truth.column, classes, [test.name for test in study.tests]

    return question(first) == question(second)
