"""Reads another table by the columns of the first: a second file, or next month's batch."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from rocviewer.core.ranges import joined, kept
from rocviewer.data.answering import Makings, Picker, leave_open, settled
from rocviewer.data.cells.measurement import unit_key
from rocviewer.data.choice import ColumnChoice, Levels
from rocviewer.data.dataset import Dataset, Scores
from rocviewer.data.grade_order import grades_of, in_grades_of, is_yes_or_no
from rocviewer.data.other_file.same_steps import steps_for_next_batch, steps_for_validation
from rocviewer.data.questions import Unanswered
from rocviewer.data.scale import has_negatives
from rocviewer.data.steps.preparation import prepare
from rocviewer.data.steps.step import Step
from rocviewer.data.table import Table, folded
from rocviewer.support.errors import InputError, quoted
from rocviewer.support.progress import Progress, no_progress


def same_choice(first: Dataset, table: Table) -> ColumnChoice:
    """The first's choice with its labels and grades spelled out, less the labels and the ID that this table lacks."""
    from rocviewer.data.columns.guess import with_labels_in

    choice, truth = first.choice, first.truth
    orders = [
        Levels(column, tuple(grades_of(scores.scale).values()))
        for column, scores in first.scores.items()
        if scores.scale.kind == "grade" and choice.levels_for(column) is None and not is_yes_or_no(scores.scale)
    ]
    choice = replace(choice, levels=(*choice.levels, *orders), id=choice.id if table.has(choice.id or "") else None)
    if choice.groups or choice.truth is None:
        return choice
    return with_labels_in(table, replace(choice, positive=truth.positive_labels, negative=truth.negative_labels))


def steps_like(
    first: Dataset, table: Table, batch_steps: Sequence[Step] | None, progress: Progress = no_progress
) -> tuple[Step, ...]:
    """The steps for a second file or, given `batch_steps`, those of them that apply to the next batch."""
    if batch_steps is None:
        return steps_for_validation(first, table)
    return steps_for_next_batch(first, batch_steps, table, first.choice.treats, progress)


def dataset_like(
    first: Dataset,
    table: Table,
    progress: Progress = no_progress,
    batch_steps: Sequence[Step] | None = None,
    pick: Picker = leave_open,
) -> Dataset:
    """The table's cases, with the first's columns and scales. A second file, unlike a batch, may lack some results."""
    from rocviewer.data.columns.percentages import table_in_percent_of
    from rocviewer.data.other_file.points import about_points

    doubts = tuple(about_points(first, table))
    table = table_in_percent_of(first.first_table, table)
    steps = steps_like(first, table, batch_steps, progress)
    choice = same_choice(first, prepare(table, steps, first.choice.treats, progress, first.choice.answers)[0].table)
    try:
        second = settled(Makings(table, steps, choice), pick, progress, needs_all=batch_steps is not None)
    except Unanswered:
        # The decimal mark comes first, since its answer has the file read again.
        if doubts and not (pick(doubts[0]) or doubts[0].answer_among(choice.answers)):
            raise Unanswered(doubts[0]) from None
        raise
    return on_scales_of(first, replace(second, questions=(*doubts, *second.questions)))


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
    from rocviewer.data.columns.percentages import scores_in_percent_of

    ours, other = first.scale, scores.scale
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
    from_zero = ranges and kept(ranges, ranges.low == 0)
    if not (from_zero and has_negatives(first.values)):
        return second
    lowered = replace(from_zero, low=np.full(len(from_zero.cases), -np.inf))
    return replace(second, ranges=joined(lowered, second.ranges))
