"""Reads results that need no truth, on the scales of a study's tests."""

from collections.abc import Iterable, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, field, replace

import numpy as np

from rocviewer.data.choice import ColumnChoice, Treat, usual_treats
from rocviewer.data.dataset import Dataset, Scores
from rocviewer.data.formulas.syntax import columns_in
from rocviewer.data.notice import Notice
from rocviewer.data.other_file.same_columns import on_scale, same_choice
from rocviewer.data.questions import Question, Unanswered, unplaced_grades
from rocviewer.data.steps.compute import Compute
from rocviewer.data.steps.join import Join
from rocviewer.data.steps.preparation import prepare
from rocviewer.data.steps.replicates import Replicates
from rocviewer.data.steps.spread import Spread
from rocviewer.data.steps.step import History, Stage, Step
from rocviewer.data.table import Table, folded
from rocviewer.support.errors import InputError, quoted
from rocviewer.support.progress import Progress, no_progress


@dataclass(frozen=True, eq=False)
class Unlabelled:
    first: Table  # as it was read
    table: Table  # one row for each case
    scores: Mapping[str, Scores]  # by the study's columns
    id: str | None = None
    cautions: tuple[Notice, ...] = ()
    questions: tuple[Question, ...] = ()  # of its steps
    column_questions: Mapping[str, tuple[Question, ...]] = field(default_factory=dict)  # if a panel uses that column

    @property
    def all_questions(self) -> list[Question]:
        return [*self.questions, *(question for scores in self.scores.values() for question in scores.questions)]


def read_unlabelled(study: Dataset, first: Table, progress: Progress = no_progress) -> Unlabelled:
    """With the study's computed columns, but none of its filters or exclusions, so that no case is dropped."""
    from rocviewer.data.columns.identifiers import likely_id
    from rocviewer.data.columns.percentages import table_in_percent_of

    table, choice, cautions, questions = _prepared(study, table_in_percent_of(study.first_table, first), progress)
    table, column_questions = _with_other_columns(table, study, choice)
    scores = {}
    try:
        for name in study.scores:
            progress(None)
            if not table.has(name):
                problem = f"It has no column {quoted(name)}, which is one of the study's tests."
                raise InputError(problem, "Give its columns the names that the study's have.")
            scores[name] = scores_like(study, table, name)
    except InputError as error:
        raise error.within(first.source.name) from None
    others = [column for column in table.columns if folded(column.name) not in map(folded, scores)]
    own_id = study.choice.id if table.has(study.choice.id or "") else likely_id(others, table.case_rows())
    return Unlabelled(first, table, scores, own_id, tuple(cautions), tuple(questions), column_questions)


def _prepared(
    study: Dataset, first: Table, progress: Progress
) -> tuple[Table, ColumnChoice, list[Notice], list[Question]]:
    steps, choice, unknown = _needed_steps(study, first), study.choice, list[Notice]()
    while True:
        try:
            stage, done = prepare(first, steps, choice.treats, progress, choice.answers)
        except Unanswered as error:
            column, word = error.question.column, error.question.cells[0]
            if error.question.code != "word" or word in choice.treats_for(column):
                raise
            choice = _answered(choice, [word], column)
            unknown.append(Notice("unreadable", f"{column}: {quoted(word)} counted as missing."))
        else:
            cautions = [*unknown, *(caution for _, effect in done.done() for caution in effect.cautions)]
            return stage.table.only_cases(), choice, cautions, done.questions(study.scores)


def _with_other_columns(
    table: Table, study: Dataset, choice: ColumnChoice
) -> tuple[Table, dict[str, tuple[Question, ...]]]:
    """Adds every computed column that this table allows, since a panel may need any of them. Each has its questions."""
    history = History.of(study.steps, choice.answers)
    questions: dict[str, tuple[Question, ...]] = {}
    for step in (step for step in study.steps if isinstance(step, Compute) and step.is_on and not table.has(step.name)):
        with suppress(InputError):
            stage, effect = step.for_other_file().apply(Stage(table, history=history), choice.treats)
            table = stage.table
            inherited = (question for name in step.operands for question in questions.get(folded(name), ()))
            questions[folded(step.name)] = (*inherited, *effect.questions)
    return table, questions


def scores_like(study: Dataset, table: Table, name: str) -> Scores:
    """Every row's result. A new word is no result, unless it usually means equivocal or invalid."""
    from rocviewer.data.columns.scores import read_scores

    choice, unknown = same_choice(replace(study, choice=replace(study.choice, truth=None)), table), list[str]()
    while True:
        try:
            found = read_scores(
                table, table.column(name), table.case_rows(), choice.treats_for(name), choice.levels_for(name)
            )
        except Unanswered as error:
            question = error.question
            if question.code not in ("word", "grades"):
                raise
            is_graded = question.code == "grades" and study.scores[name].scale.kind == "grade"
            words = unplaced_grades(question) if is_graded else [*question.cells]
        else:
            if not (words := [treat.text for treat in usual_treats(found.unreadable, name)]):
                break
        if not words or set(words) & set(choice.treats_for(name)):
            raise InputError(f"{quoted(name)} holds other results than the study's.", "Both need the same scale.")
        choice, unknown = _answered(choice, words, name), unknown + [w for w in words if not usual_treats([w], name)]
    found, scale = replace(found, unreadable=(*found.unreadable, *unknown)), study.scores[name].scale
    return replace(found, scale=scale) if np.isnan(found.values).all() else on_scale(study.scores[name], found, name)


def _answered(choice: ColumnChoice, words: Iterable[str], name: str) -> ColumnChoice:
    treats = (next(iter(usual_treats([word], name)), Treat(word, "missing", name)) for word in words)
    return replace(choice, treats=(*choice.treats, *treats))


def _needed_steps(study: Dataset, table: Table) -> Sequence[Step]:
    """A batch need not have the columns from which only the truth or a group was computed."""
    needed, steps = set(map(folded, study.scores)), list[Step]()
    for step in reversed([step.for_other_file() for step in study.steps if step.is_on]):
        lacking = {name for name in needed if not table.has(name)}
        if isinstance(step, Compute) and folded(step.name) in lacking:
            needed |= set(map(folded, columns_in(step.formula)))
        elif isinstance(step, Join | Spread):
            if not (
                any(map(step.table.has, lacking))
                if isinstance(step, Join)
                else table.has(step.names) and table.has(step.values)
            ):
                continue
        elif not (isinstance(step, Replicates) and table.has(step.id)):
            continue
        steps.insert(0, step)
    return steps
