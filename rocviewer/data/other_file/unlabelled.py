"""Reads results that need no truth, on the scales of a study's tests."""

from collections.abc import Iterable, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, field, replace

import numpy as np

from rocviewer.core.arrays import Ints
from rocviewer.data import doubtful_rows
from rocviewer.data.cells.quoting import may_quote_treated
from rocviewer.data.choice import ColumnChoice, Treat, usual_treats
from rocviewer.data.dataset import Dataset, LeftOut, Scores
from rocviewer.data.formulas.met_words import without_names
from rocviewer.data.formulas.syntax import columns_in
from rocviewer.data.notice import Notice
from rocviewer.data.other_file.evidence import about_codes, with_unmet_words, without_usual_values, words_behind
from rocviewer.data.other_file.recipe import Purpose, recipe_for, step_for_other_file
from rocviewer.data.other_file.same_columns import on_scale, same_choice
from rocviewer.data.other_file.units import check_units
from rocviewer.data.questions import Question, Unanswered, unplaced_grades
from rocviewer.data.steps.compute import Compute
from rocviewer.data.steps.preparation import prepare
from rocviewer.data.steps.spread import Spread
from rocviewer.data.steps.step import History, Stage, Step
from rocviewer.data.table import Table, folded
from rocviewer.support.errors import InputError, quoted
from rocviewer.support.formatting import counted
from rocviewer.support.progress import Progress, no_progress


@dataclass(frozen=True, eq=False)
class Unlabelled:
    """A batch of results that have no truth, read on the scales of a study's tests."""

    first: Table  # as it was read
    table: Table  # one row for each case
    scores: Mapping[str, Scores]  # by the study's columns
    id: str | None = None
    cautions: tuple[Notice, ...] = ()
    questions: tuple[Question, ...] = ()  # of its rows and steps
    column_questions: Mapping[str, tuple[Question, ...]] = field(default_factory=dict)  # if a panel uses that column
    other_tests: LeftOut | None = None  # the cases that have only another test's result, and so get no call

    @property
    def all_questions(self) -> list[Question]:
        """Every doubt about the batch's rows, steps and results, answered or not."""
        return [*self.questions, *(question for scores in self.scores.values() for question in scores.questions)]


def read_unlabelled(study: Dataset, first: Table, progress: Progress = no_progress) -> Unlabelled:
    """Reads a batch as the study read its own file, with the study's computed columns.

    No case is dropped: of its filters, only those that pick the test run.
    """
    from rocviewer.data.other_file.other_tests import about_tests, picking_conditions

    recipe = recipe_for(study, first, Purpose.CALLS, progress=progress)
    # The test is picked before replicates are merged, unless a step first has to supply its column.
    conditions = picking_conditions(study)
    early = [condition for condition in conditions if _can_run(condition, first)]
    table, early_rows = _picked(study, recipe.table, early)
    doubts = [*doubtful_rows.about_foot(first, None), *doubtful_rows.about_hidden(first), *recipe.questions]
    pooled = list(about_tests(study, table, _id_in(study, table)))
    unmerged = table
    table, choice, cautions, questions = _prepared(study, table, recipe.steps, progress)
    table, column_questions = _with_other_columns(table, study, choice)
    late = [condition for condition in conditions if condition not in early and _can_run(condition, table)]
    table, late_rows = _picked(study, table, late)
    table = table.only_cases()
    # A spread gives each test its own column.
    spread = {folded(step.names) for step in study.steps if isinstance(step, Spread) and step.is_on}
    doubts += [question for question in pooled if table.has(question.column) or folded(question.column) not in spread]
    other_rows = np.union1d(early_rows, late_rows)
    other_tests = None
    if len(other_rows):
        condition = without_names(" and ".join((*early, *late)), study.table)
        reason = f"not the study's test, which is {condition}"
        other_tests = LeftOut(reason, np.flatnonzero(np.isin(table.row_numbers, other_rows)))
        rows = first.rows_text(np.flatnonzero(np.isin(first.row_numbers, other_rows)))
        cautions.append(Notice("excluded", f"no result for {counted(len(other_rows), 'row')}: {reason} ({rows})."))
    for reason, removed in doubtful_rows.rows_left_out(first).items():
        cautions.append(Notice("excluded", f"left out as {reason}: {first.rows_text(removed)}."))
    check_units(study, study.scores, table, table.case_rows(), unmerged)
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
    asked = [*questions, *(question for results in scores.values() for question in results.questions)]
    subjects = {question.about for question in asked}
    codes = about_codes(study, study.scores, table, table.case_rows(), choice.treats)
    questions += [question for question in codes if question.about not in subjects]
    own_id = _id_in(study, table)
    return Unlabelled(
        first, table, scores, own_id, tuple(cautions), (*doubts, *questions), column_questions, other_tests
    )


def _id_in(study: Dataset, table: Table) -> str | None:
    """The batch's column of IDs. A list of calls is of no use without its IDs, however few they are."""
    from rocviewer.data.columns.identifiers import likely_id

    if table.has(study.choice.id or ""):
        return study.choice.id
    others = [column for column in table.columns if folded(column.name) not in map(folded, study.scores)]
    return likely_id(others, table.case_rows()) or likely_id(others, table.case_rows(), fewest=1)


def _can_run(condition: str, table: Table) -> bool:
    return all(map(table.has, columns_in(condition)))


def _picked(study: Dataset, table: Table, conditions: Sequence[str]) -> tuple[Table, Ints]:
    """The table without the results of other tests, and the numbers of their rows."""
    from rocviewer.data.other_file.other_tests import rows_of_other_tests, without_results

    if not conditions:
        return table, np.empty(0, np.int64)
    others = rows_of_other_tests(study, table, conditions)
    return without_results(study, table, others, _id_in(study, table)), table.row_numbers[others]


def _prepared(
    study: Dataset, first: Table, steps: Sequence[Step], progress: Progress
) -> tuple[Table, ColumnChoice, list[Notice], list[Question]]:
    choice = study.choice
    unknown: list[Notice] = []
    while True:
        try:
            stage, done = prepare(first, steps, choice.treats, progress, choice.answers)
        except Unanswered as error:
            if error.question.code != "word":
                raise
            column = error.question.column
            word = error.question.cells[0]
            if word in choice.treats_for(column):
                raise
            choice = _answered(choice, [word], column)
            shown = quoted(word) if may_quote_treated(word, 1) else "a text"
            unknown.append(Notice("unreadable", f"{column}: {shown} counted as missing."))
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
            stage, effect = step_for_other_file(step, study).apply(Stage(table, history=history), choice.treats)
            table = stage.table
            inherited = (question for name in step.operands for question in questions.get(folded(name), ()))
            questions[folded(step.name)] = (*inherited, *effect.questions)
    return table, questions


def scores_like(study: Dataset, table: Table, name: str) -> Scores:
    """Every row's result. A new word is no result, unless it usually means equivocal or invalid."""
    from rocviewer.data.columns.scores import read_scores

    choice = same_choice(replace(study, choice=replace(study.choice, truth=None)), table)
    unknown = list[str]()
    while True:
        try:
            scores = read_scores(
                table, table.column(name), table.case_rows(), choice.treats_for(name), choice.levels_for(name)
            )
        except Unanswered as error:
            question = error.question
            if question.code not in ("word", "grades"):
                raise
            is_graded = question.code == "grades" and study.scores[name].scale.kind == "grade"
            words = unplaced_grades(question) if is_graded else [*question.cells]
        else:
            if not (words := [treat.text for treat in usual_treats(scores.unreadable, name)]):
                break
        if not words or set(words) & set(choice.treats_for(name)):
            raise InputError(f"{quoted(name)} holds other results than the study's.", "Both need the same scale.")
        choice = _answered(choice, words, name)
        unknown += [word for word in words if not usual_treats([word], name)]
    scores = replace(scores, unreadable=(*scores.unreadable, *unknown))
    scale = study.scores[name].scale
    scores = without_usual_values(study.scores[name], scores)
    scores = with_unmet_words(scores, words_behind(study, [name]), table, table.case_rows())
    return replace(scores, scale=scale) if np.isnan(scores.values).all() else on_scale(study.scores[name], scores, name)


def _answered(choice: ColumnChoice, words: Iterable[str], name: str) -> ColumnChoice:
    treats = (next(iter(usual_treats([word], name)), Treat(word, "missing", name)) for word in words)
    return replace(choice, treats=(*choice.treats, *treats))
