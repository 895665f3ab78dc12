"""Edits to a project's list of studies and to its report. Each is a function from one project to the next."""

from dataclasses import replace
from functools import reduce
from typing import Any

from rocviewer.model.edits.study_edits import use_threshold
from rocviewer.model.names import checked_name, free_name
from rocviewer.model.project import Project
from rocviewer.model.study import Address, Options, Study
from rocviewer.support.errors import InputError

MAX_STUDIES = 30


def add_study(project: Project, study: Study) -> Project:
    """Adds the study under a title of its own, and goes there."""
    if len(project.studies) >= MAX_STUDIES:
        raise InputError(f"A project holds at most {MAX_STUDIES} studies.", "Remove one, or start another project.")
    study_id = max(other.id for other in project.studies) + 1
    taken = [other.title for other in project.studies]
    # An unnamed study stays unnamed, so that its title goes on following its classes.
    numbered = (replace(study, id=study_id, repeat=number) for number in (0, *range(2, MAX_STUDIES + 2)))
    if study.name:
        added = replace(study, id=study_id, name=free_name(study.name, taken))
    else:
        added = next(candidate for candidate in numbered if candidate.title not in taken)
    return replace(project, studies=(*project.studies, added), place=project.place.at(study_id, project.place.active))


def rename_study(project: Project, study_id: int, name: str) -> Project:
    """Gives a study a name that no other has."""
    taken = (other.title for other in project.studies if other.id != study_id)
    return project.with_study(replace(project.study(study_id), name=checked_name(name, taken, "study")))


def remove_study(project: Project, study_id: int) -> Project:
    """Removes a study, and its panels in other studies' figures. The last study cannot go."""
    if len(project.studies) == 1:
        raise InputError("A project keeps at least one study.")
    studies = tuple(_without_panels_of(study, study_id) for study in project.studies if study.id != study_id)
    omitted = tuple(study.id for study in studies if study.id in project.report.omitted_studies)
    if len(omitted) == len(studies):  # The report would be empty.
        omitted = ()
    return change_report(replace(project, studies=studies), omitted_studies=omitted)


def _without_panels_of(study: Study, removed_id: int) -> Study:
    # The next study to be added may get that id, and must not take its place in a figure.
    plans = (
        replace(plan, parts=tuple(part for part in plan.parts if part.study != removed_id)) for plan in study.figures
    )
    return replace(study, figures=tuple(plan for plan in plans if plan.parts))


def change_report(project: Project, **changes: Any) -> Project:
    """Sets these fields of the report's details."""
    return replace(project, report=replace(project.report, **changes))


def sharing_options(project: Project, kind: type[Options]) -> Project:
    """Gives the joined studies the current study's options of this kind, since they have one table."""
    joined = project.joined_studies
    chosen = project.current.chosen(kind)
    if project.current not in joined:
        return project
    for study in joined:
        if chosen and chosen.is_sound(study.dataset):
            project = project.with_study(study.choosing(chosen))
        else:
            project = project.with_study(study.without(kind))
    return project


def going_to(project: Project, study_id: int, at: Address) -> Project:
    """With this threshold active, and so in use for its test."""
    study = project.study(study_id)
    using = use_threshold(study, at)
    if using is not study:
        project = project.with_study(using)
    return replace(project, place=project.place.at(study_id, at))


def using_thresholds_of(project: Project, other: Project) -> Project:
    """Each test goes by the threshold that it has in use in the other project, if it has that one here too."""
    in_use = {study.id: [test.in_use for test in study.tests] for study in other.studies}
    studies = (reduce(use_threshold, in_use.get(study.id, []), study) for study in project.studies)
    return replace(project, studies=tuple(studies))


def showing_cohort(project: Project, is_validation: bool) -> Project:
    """With the validation cohort on show, or else the development cohort."""
    return replace(project, place=replace(project.place, shows_validation=is_validation))


def retunes(before: Study, after: Study) -> bool:
    """Whether an edit sets a threshold, a direction or a panel, which only the development cohort may inform."""

    def tuning(study: Study) -> list[object]:
        return [
            (test.score, test.direction, [(part.setting, part.zone, part.per_group) for part in test.thresholds])
            for test in study.tests
        ]

    return before.id == after.id and tuning(before) != tuning(after)
