"""Brings a second file's grades into the first file's order. Grades go by name, since codes may differ."""

import math
from dataclasses import replace

import numpy as np

from rocviewer.data.cells import words
from rocviewer.data.cells.label import label_key
from rocviewer.data.dataset import Scores
from rocviewer.data.questions import ask_grades
from rocviewer.data.scale import Scale


def grades_of(scale: Scale) -> dict[float, str]:
    """The grades by rank, from the lowest. Words that were set to rank lowest or highest are no grades."""
    return {rank: scale.names[rank] for rank in sorted(scale.names) if math.isfinite(rank)}


def is_yes_or_no(scale: Scale) -> bool:
    """Whether the grades are one word for positive and one for negative, or just one of the two."""
    answers = [_answer(name) for name in grades_of(scale).values()]
    return None not in answers and len(set(answers)) == len(answers)


def _answer(grade: str) -> bool | None:
    key = label_key(grade)
    if key in words.POSITIVE_RESULTS:
        return True
    if key in words.NEGATIVE_RESULTS:
        return False
    return None


def in_grades_of(first: Scale, second: Scores, column: str) -> Scores:
    """The second file's scores, on a scale that has every grade of the first file in the same order."""
    ours = grades_of(first)
    theirs = grades_of(second.scale)
    key = _answer if is_yes_or_no(first) and is_yes_or_no(second.scale) else label_key
    our_ranks = {key(name): rank for rank, name in ours.items()}
    unplaced = [name for name in theirs.values() if key(name) not in our_ranks]
    if unplaced:
        if [key(name) for name in theirs.values() if name not in unplaced] != list(our_ranks):
            raise ask_grades(column, [*ours.values(), *unplaced], unplaced)
        spelled_alike = {rank: ours[our_ranks[key(name)]] for rank, name in theirs.items() if name not in unplaced}
        return replace(second, scale=replace(second.scale, names={**second.scale.names, **spelled_alike}))
    moves = {rank: our_ranks[key(name)] for rank, name in theirs.items() if our_ranks[key(name)] != rank}
    values = second.values.copy() if moves else second.values
    for old, new in moves.items():
        np.putmask(values, second.values == old, new)
    extremes = {rank: name for rank, name in second.scale.names.items() if math.isinf(rank)}
    return replace(second, values=values, scale=replace(first, names={**first.names, **extremes}))
