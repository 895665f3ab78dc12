"""Arguments to a project."""

from argparse import Namespace
from dataclasses import replace
from pathlib import Path
from typing import Any

from rocviewer.cli.columns import changed_choice, choice_from, reading_from
from rocviewer.cli.questions import GivenAnswers
from rocviewer.cli.steps import source_named, steps_from
from rocviewer.cli.studies import changed_study, settings_from
from rocviewer.data.answering import Makings, settled
from rocviewer.data.choice import Answer
from rocviewer.data.columns.splits import Split, boundaries, each_class
from rocviewer.data.encoding_advice import advising
from rocviewer.data.other_file.recipe import knowing_first_words
from rocviewer.data.questions import ABOUT_FORMULAS, Unanswered
from rocviewer.data.steps.filter import Filter
from rocviewer.data.steps.preparation import in_order
from rocviewer.data.steps.step import Step
from rocviewer.data.table import Reading, folded
from rocviewer.data.weighting.rule_doubt import refuse_idle_rule
from rocviewer.export.report.cases import MOST_CASE_COLUMNS
from rocviewer.export.report.contents import including, sections
from rocviewer.io.project.ending import is_project
from rocviewer.model.edits import project_edits
from rocviewer.model.edits.new_data import change_dataset
from rocviewer.model.edits.split_edits import add_splits
from rocviewer.model.edits.step_edits import as_seen, change_step
from rocviewer.model.edits.study_edits import find_test
from rocviewer.model.names import checked_name
from rocviewer.model.project import LONGEST_NAME, MOST_NOTES, RUN_DETAILS, Project
from rocviewer.model.study import Study, new_study
from rocviewer.model.typed import parse_criterion
from rocviewer.support.errors import InputError, quoted, quoted_list
from rocviewer.support.progress import no_progress
from rocviewer.workflows.exporting import read_logo
from rocviewer.workflows.opening import read_as
from rocviewer.workflows.projects import read_project

_FILE_FLAGS = (
    "count",
    "id",
    "columns",
    "sheet",
    "header-row",
    "separator",
    "decimal",
    "encoding",
    "append",
    "long",
    "replicates",
    "hits",
    "out-of",
)
# On a saved project, only a new study may change these.
_STUDY_FLAGS = (
    "truth",
    "positive",
    "negative",
    "score",
    "treat",
    "levels",
    "equivocal",
    "invalid",
    "weight",
    "verified-by",
    "time",
    "competing",
)


def project_from(options: Namespace) -> tuple[Project, Study]:
    """The project, and its study that the flags are about. On a saved project they change it for this run."""
    # Mistyped flags are refused before a large file is read.
    details = _details(options)
    settings_from(options)
    for text in options.choose:
        parse_criterion(text)
    given = GivenAnswers.parse(options.answer, options.dates)
    if is_project(Path(options.file)):
        saved = read_project(Path(options.file))
        project, study = _changed(saved, options, given)
        as_saved = next((other for other in saved.studies if other.id == study.id), saved.studies[0])
    else:
        project, study = _read(options, given)
        as_saved = None
    with advising(study.dataset.first_table, study.dataset.steps):
        study = given.settle(changed_study(study, options, given), as_saved)
    project = project_edits.change_report(project.with_study(study), **details)
    project = replace(project, report=including(project.report, _included(options)))
    if options.boundaries or options.each_class:
        project = _with_splits(project, study, options, given)
        study = project.study(study.id)
    if options.pdf_column:
        with advising(study.dataset.first_table, study.dataset.steps):
            columns = dict.fromkeys(study.dataset.table.column(name).name for name in options.pdf_column)
        project = project_edits.change_report(project, case_columns=tuple(columns), lists_cases=True)
    if options.report_study:
        wanted = [_find_study(project, name) or _no_such_study(project, name) for name in options.report_study]
        omitted = tuple(other.id for other in project.studies if other not in wanted)
        project = project_edits.change_report(project, omitted_studies=omitted)
    return project, study


def _read(options: Namespace, given: GivenAnswers) -> tuple[Project, Study]:
    choice = choice_from(options)
    name = "" if options.study is None else checked_name(options.study, [], "study")
    splits = _splits(options, choice.truth or "")
    # Without classes of its own, the first study is the first of those that the labels make.
    if splits and not (choice.positive or choice.negative):
        choice = splits[0].applied_to(choice)
    reading = reading_from(options)
    steps = steps_from(options, choice.id, reading)
    first = read_as(source_named(options.file), reading, no_progress)
    dataset = settled(Makings(first, steps, choice), given.pick)
    informed_steps = knowing_first_words(dataset)
    if informed_steps != dataset.steps:
        dataset = settled(replace(Makings.of(dataset), steps=informed_steps), given.pick)
    if not options.validate:
        refuse_idle_rule(dataset)
    study = replace(new_study(dataset), name=name)
    with advising(first, steps):
        for levels in choice.levels:
            find_test(study, levels.column, "--levels")
    return Project((study,)), study


def _splits(options: Namespace, truth: str) -> list[Split]:
    splits = boundaries(truth, options.boundaries) if options.boundaries else []
    if options.each_class:
        splits = splits + each_class(truth, options.each_class)
    return splits


def _with_splits(project: Project, study: Study, options: Namespace, given: GivenAnswers) -> Project:
    if study.dataset.truth.column is None:
        raise InputError("These data have a column for each group, and no labels to part.", "Use --truth and --score.")
    added, misfits = add_splits(project, study, _splits(options, study.dataset.truth.column), pick=given.pick)
    if misfits:
        raise misfits[0]
    for copy in added.studies[len(project.studies) :]:
        added = added.with_study(given.settle(copy, None))
    return replace(added, place=project.place)


def _given(options: Namespace, flags: tuple[str, ...]) -> list[str]:
    return [flag for flag in flags if getattr(options, flag.replace("-", "_")) not in (None, [])]


def _changed(project: Project, options: Namespace, answers: GivenAnswers) -> tuple[Project, Study]:
    already = f"{options.file} is a project, whose columns are already chosen."
    # A second file or a batch may need its own decimal mark.
    reads_file = options.apply or options.validate or options.append
    if given := [flag for flag in _given(options, _FILE_FLAGS) if not (flag == "decimal" and reads_file)]:
        raise InputError(already, f"Leave out --{given[0]}.")
    changes = _given(options, _STUDY_FLAGS)
    study = project.studies[0] if options.study is None else _find_study(project, options.study)
    if study and changes:
        raise InputError(already, f"Leave out --{changes[0]}, or add a study under a new name with --study.")
    dataset = (study or project.studies[0]).dataset
    steps = steps_from(options, dataset.choice.id, Reading(decimal=reading_from(options).decimal))
    if study:
        return _with_steps(project, study, steps, answers)
    copy = replace(project.studies[0], name=checked_name(options.study, [], "study"))
    if changes or steps:
        # The copy asks its own question, so its filters take the place of the first study's.
        replaced = {type(step) for step in steps if not _stays_in_a_copy(step)}
        kept = (old for old in dataset.steps if _stays_in_a_copy(old) or type(old) not in replaced)
        copy_steps = in_order([*kept, *filter(None, (as_seen(step, copy) for step in steps))])
        makings = Makings(dataset.first_table, copy_steps, changed_choice(dataset.choice, options))
        copy, misfits = change_dataset(copy, settled(makings, answers.pick))
        if misfits:
            raise misfits[0]
    added = project_edits.add_study(project, copy)
    return replace(added, place=project.place), added.current


def _stays_in_a_copy(step: Step) -> bool:
    """Whether a copied study keeps this step. A specimen that is unfit for one question is unfit for the next."""
    return step.is_shared or (isinstance(step, Filter) and step.excludes)


def _with_steps(
    project: Project, study: Study, steps: tuple[Step, ...], answers: GivenAnswers
) -> tuple[Project, Study]:
    changed = replace(project, place=project.place.at(study.id))
    for step in steps:
        changed, misfits = _with_step(changed, step, answers)
        if misfits:
            raise misfits[0]
    return replace(changed, place=project.place), changed.current


def _with_step(project: Project, step: Step, given: GivenAnswers) -> tuple[Project, list[InputError]]:
    """The project with one more step. A question about its formula can stop a step, so the answer goes in with it."""
    answers: tuple[Answer, ...] = ()
    while True:
        try:
            return change_step(project, None, step, answers=answers)
        except Unanswered as error:
            picked = given.pick(error.question)
            if picked is None or error.question.code not in ABOUT_FORMULAS:
                raise
            answers += (error.question.answer(picked),)


def _find_study(project: Project, name: str) -> Study | None:
    return next((study for study in project.studies if folded(study.title) == folded(name)), None)


def _no_such_study(project: Project, name: str) -> Study:
    advice = f"The studies are {quoted_list([study.title for study in project.studies])}."
    raise InputError(f"--report-study names {quoted(name)}, which is not one of the studies.", advice)


def _included(options: Namespace) -> list[str]:
    keys = [key for key in options.include if key != "all"]
    if contested := [key for key in keys if key in options.omit]:
        raise InputError(f"--include and --omit both name {quoted_list(contested)}.", "Leave out one of them.")
    if "all" in options.include:
        # Case data that a saved project leaves out come back only by name.
        keys += [key for key in sections() if key not in (*options.omit, "discordant")]
    return keys


def _details(options: Namespace) -> dict[str, Any]:
    given = {key: getattr(options, key) for key in ("title", "analyst", "laboratory", "notes", "paper", *RUN_DETAILS)}
    for key, text in given.items():
        most = MOST_NOTES if key == "notes" else LONGEST_NAME
        if len(text or "") > most:
            raise InputError(f"--{key.replace('_', '-')} is too long.", f"Shorten it to {most:,} characters.")
    if len(options.pdf_column) > MOST_CASE_COLUMNS:
        raise InputError(f"The page has room for {MOST_CASE_COLUMNS} of --pdf-column.", "Name fewer.")
    given |= {"lists_cases": options.pdf_cases, "omitted": tuple(options.omit), "joins_tables": options.join_tables}
    if options.logo:
        given["logo"] = read_logo(Path(options.logo))
    return {key: value for key, value in given.items() if value}
