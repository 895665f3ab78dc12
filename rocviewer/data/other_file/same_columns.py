"""Reads another table by the columns of the first: a second file, or next month's batch."""

from dataclasses import replace

import numpy as np

from rocviewer.core.ranges import joined, kept
from rocviewer.data.answering import Makings, Picker, leave_open, settled
from rocviewer.data.cells.measurement import unit_key
from rocviewer.data.choice import ColumnChoice, Levels
from rocviewer.data.dataset import Dataset, Scores
from rocviewer.data.grade_order import grades_of, in_grades_of, is_yes_or_no
from rocviewer.data.other_file.evidence import about_codes, with_unmet_words, without_usual_values, words_behind
from rocviewer.data.other_file.exclusions import about_exclusions
from rocviewer.data.other_file.recipe import OwnFiles, Purpose, recipe_for
from rocviewer.data.other_file.units import check_headings, check_units
from rocviewer.data.questions import Unanswered
from rocviewer.data.scale import has_negatives
from rocviewer.data.steps.preparation import prepare
from rocviewer.data.table import Table, folded
from rocviewer.data.weighting.columns import check_other_file
from rocviewer.data.weighting.follow_up_cohort import by_horizon, with_everybody
from rocviewer.support.errors import InputError, quoted
from rocviewer.support.progress import Progress, no_progress
from rocviewer.support.remedies import Remedy


def same_choice(first: Dataset, table: Table) -> ColumnChoice:
    """The first's choice with its labels and grades spelled out, less the labels and the ID that this table lacks."""
    from rocviewer.data.columns.guess import with_labels_in

    choice = first.choice
    truth = first.truth
    orders = [
        Levels(column, tuple(grades_of(scores.scale).values()))
        for column, scores in first.scores.items()
        if scores.scale.kind == "grade" and choice.levels_for(column) is None and not is_yes_or_no(scores.scale)
    ]
    choice = replace(choice, levels=(*choice.levels, *orders), id=choice.id if table.has(choice.id or "") else None)
    if choice.groups or choice.truth is None or choice.is_unsplit:
        return choice
    return with_labels_in(table, replace(choice, positive=truth.positive_labels, negative=truth.negative_labels))


def dataset_like(
    first: Dataset,
    table: Table,
    progress: Progress = no_progress,
    purpose: Purpose = Purpose.VALIDATION,
    files: OwnFiles | None = None,
    pick: Picker = leave_open,
) -> Dataset:
    """The table's cases, with the first's columns and scales. Only a file for validation may lack some results."""
    recipe = recipe_for(first, table, purpose, files, progress)
    doubts = recipe.questions
    try:
        stage, _ = prepare(recipe.table, recipe.steps, first.choice.treats, progress, first.choice.answers)
    except InputError as error:
        raise _with_way_out(error, first) from None
    check_headings(first.table, stage.table, first.scores)
    check_other_file(stage.table, first.choice)
    makings = Makings(recipe.table, recipe.steps, same_choice(first, stage.table))
    try:
        second = settled(makings, pick, progress, needs_all=purpose is Purpose.NEXT_PERIOD)
    except Unanswered:
        # The decimal mark comes first, since its answer has the file read again.
        if doubts and not (pick(doubts[0]) or doubts[0].answer_among(makings.choice.answers)):
            raise Unanswered(doubts[0]) from None
        raise
    return checked_against(first, replace(second, questions=(*doubts, *second.questions)))


def _with_way_out(error: InputError, first: Dataset) -> InputError:
    # New cases are seldom in the file of diagnoses that the study joined.
    if error.remedy is Remedy.CHECK_IDS and error.step in first.steps:
        return InputError(error.problem, "Choose the file to join to these cases.", Remedy.JOIN_OWN_FILE)
    return error


def checked_against(first: Dataset, second: Dataset) -> Dataset:
    """The second on the first's scales. Another unit is refused, and its values are judged by the first's."""
    if second.cohort and (follow_up := second.choice.follow_up):
        # The lost are judged too, since another horizon makes cases of them.
        everybody = checked_against(first, with_everybody(second))
        return by_horizon(everybody, replace(second.cohort, scores=everybody.scores), follow_up.horizon)
    table = second.table
    rows = second.rows_with_truth()
    check_units(first, first.scores, table, rows, second.first_table)
    second = on_scales_of(first, second)
    scores = dict(second.scores)
    for name in scores.keys() & first.scores.keys():
        judged = without_usual_values(first.scores[name], scores[name])
        scores[name] = with_unmet_words(
            judged, words_behind(first, [name]), table, second.truth.known, second.table_rows
        )
    second = replace(second, scores=scores)
    asked = {question.about for question in second.all_questions}
    codes = about_codes(first, scores, table, rows, second.choice.treats)
    new_codes = (code for code in codes if code.about not in asked)
    # Exclusions come before codes, whose answer has the dataset built again without the study as evidence.
    return replace(second, questions=(*second.questions, *about_exclusions(first, second), *new_codes))


def on_scales_of(first: Dataset, second: Dataset) -> Dataset:
    """The second with its tests named and ranked as the first's, since a threshold means nothing on another scale."""
    ours = {folded(column): column for column in first.scores}
    scores = {}
    try:
        for column, theirs in second.scores.items():
            name = ours.get(folded(column), column)
            scores[name] = on_scale(first.scores[name], theirs, name) if name in first.scores else theirs
    except InputError as error:
        raise error.within(second.table.source.name) from None
    return replace(second, scores=scores)


def on_scale(first: Scores, scores: Scores, column: str) -> Scores:
    """Another file's scores on the scale of the study's. Another kind of result, or another unit, is refused."""
    from rocviewer.data.columns.percentages import scores_in_percent_of

    ours = first.scale
    other = scores.scale
    if ours.kind != other.kind:
        problem = f"{quoted(column)} holds {other.kind}s here, but {ours.kind}s in the first file."
    elif ours.unit and other.unit and unit_key(ours.unit) != unit_key(other.unit):
        problem = f"{quoted(column)} is in {other.unit} here, but in {ours.unit} in the first file."
    elif ours.kind == "grade":
        return in_grades_of(ours, scores, column)
    else:
        return _with_floor_of(first, scores_in_percent_of(ours, scores))
    raise InputError(problem, "Both files need the same tests on the same scales.")


def _with_floor_of(first: Scores, second: Scores) -> Scores:
    """Where the first file shows that results can be negative, `<12` does not stop at 0 in the second either."""
    ranges = second.all_ranges if second.scale.limits else None
    from_zero = kept(ranges, ranges.low == 0) if ranges else None
    if not (from_zero and has_negatives(first.values)):
        return second
    lowered = replace(from_zero, low=np.full(len(from_zero.cases), -np.inf))
    return replace(second, ranges=joined(lowered, second.ranges))
