"""The order of grades that a test and its comparator share, and the rung of each of the comparator's labels."""

import math
from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from itertools import pairwise

from rocviewer.core.rules import SYMBOLS, Cut
from rocviewer.data.cells import words
from rocviewer.data.cells.grade_runs import grade_meaning, skipped_grades
from rocviewer.data.cells.label import Label, grade_key
from rocviewer.data.cells.measurement import read_cell, unit_key
from rocviewer.data.scale import Scale, limit_rank
from rocviewer.support.errors import InputError, quoted

FEWEST_GRADES = 3
MOST_GRADES = 20
_LONGEST_RATING = 10  # Whole numbers that span more are amounts, such as 30, 100 and 300 mg/dL.
_TOP_OF_SHORTEST_DOUBLING = 8  # 1, 2, 4 is more likely a rating that lacks its 3.
_ROUNDED_DILUTION = 0.1  # of a step: 0.06 and 0.12 stand for 1/16 and 1/8


@dataclass(frozen=True)
class Ladder:
    """The grades in order: the rows and columns of the table."""

    ranks: tuple[float, ...]  # on the test's scale, from the lowest
    names: tuple[str, ...]


def rank_of(label: Label, scale: Scale) -> float | None:
    """Where a comparator's label lies on the test's scale. None if it has no place there."""
    for key in (grade_key(label.text), grade_key(label.code_key)):
        for rank, name in scale.names.items():
            if key in map(grade_key, (name, *name.split(" / "))):
                return rank
    if scale.kind == "grade":
        alike = [rank for rank, name in scale.names.items() if grade_meaning(name) == grade_meaning(label.text)]
        return alike[0] if len(alike) == 1 else None
    cell = read_cell(label.text) if label.is_measured else None
    if cell is None:
        return -math.inf if scale.kind == "titre" and label.key in words.NEGATIVE_RESULTS else None
    has_other_unit = cell.unit and scale.unit and unit_key(cell.unit) != unit_key(scale.unit)
    if has_other_unit or cell.marks:
        return None
    value = cell.readings.get("," if scale.decimal_comma else ".", next(iter(cell.readings.values())))
    return value if cell.limit is None else limit_rank(Cut(cell.limit, value))


def ladder_of(scale: Scale, of_test: Collection[float], of_comparator: Mapping[float, str]) -> Ladder:
    """Every step from the lowest grade to the highest, whether or not anybody gave it."""
    given = {*of_test, *of_comparator}
    if scale.kind == "grade":
        names = _with_skipped(scale.names)
        ranks = sorted(names)
        return Ladder(tuple(ranks), tuple(names[rank] for rank in ranks))
    ours = {limit_rank(limit): limit for limit in scale.limits if limit_rank(limit) in of_test}
    theirs = _limits_among(of_comparator.values(), scale)
    limits = theirs | ours
    words_of_theirs = {rank: name for rank, name in of_comparator.items() if math.isinf(rank)}
    # `≤0.25` has the rank of 0.25, so the scale has no name for it.
    spelled = {rank: SYMBOLS[limit.rule] + scale.text(limit.value) for rank, limit in limits.items()}
    scale = replace(scale, names={**words_of_theirs, **spelled, **scale.names})
    _check_limits(ours, set(of_comparator) - set(of_test), scale)
    _check_limits(theirs, set(of_test) - set(of_comparator), scale)
    numbers = sorted(rank for rank in given if math.isfinite(rank) and rank not in limits)
    # `<1:20` is the step below 1:20, even if nobody gave 1:20.
    ends = [limit.value for limit in limits.values()]
    ranks = sorted(given | set(_steps_between(sorted({*numbers, *ends}), scale.kind == "titre")))
    return Ladder(tuple(ranks), tuple(map(scale.text, ranks)))


def _with_skipped(names: Mapping[float, str]) -> dict[float, str]:
    """The names by rank, with the grades between them.

    An order is proposed from the grades in the file, so it lacks a 1+ that nobody gave.
    """
    listed = set(map(grade_meaning, names.values()))
    complete = dict(names)
    for low, high in pairwise(sorted(filter(math.isfinite, names))):
        skipped = [name for name in skipped_grades(names[low], names[high]) if grade_meaning(name) not in listed]
        for place, name in enumerate(skipped, 1):
            complete[low + (high - low) * place / (len(skipped) + 1)] = name
    return complete


def _limits_among(names: Iterable[str], scale: Scale) -> dict[float, Cut]:
    """The grades that are written as a limit, such as `<x` or `≥x`, by their ranks."""
    limits = {}
    for name in names:
        cell = read_cell(scale.with_points(name))
        if cell and cell.limit:
            value = cell.readings.get(".", next(iter(cell.readings.values())))
            cut = Cut(cell.limit, value)
            limits[limit_rank(cut)] = cut
    return limits


def _check_limits(limits: Mapping[float, Cut], of_other_side: set[float], scale: Scale) -> None:
    """Refuse a limit that takes in a grade of the other side.

    One side's `>1:640` takes in the other's 1:1280, so the two are neither the same grade nor different ones.
    """
    for rank, limit in limits.items():
        for other in sorted(of_other_side):
            is_taken_in = other < rank if limit.direction == "lower" else other > rank
            if is_taken_in:
                raise InputError(
                    f"The grades do not match: {quoted(scale.text(rank))} on one side takes in "
                    f"{quoted(scale.text(other))} on the other.",
                    "Write both in the same way.",
                )


def _steps_between(numbers: Sequence[float], are_titres: bool) -> list[float]:
    """These numbers, with any that a series of dilutions or a rating in whole numbers skips."""
    if len(numbers) < 2 or len(numbers) > MOST_GRADES:
        return list(numbers)
    are_whole = all(number.is_integer() for number in numbers)
    is_rating = are_whole and numbers[-1] - numbers[0] <= _LONGEST_RATING
    if are_titres or not is_rating or numbers[-1] >= _TOP_OF_SHORTEST_DOUBLING:
        positive = [number for number in numbers if number > 0]
        if series := _dilutions(positive, are_titres):
            return sorted({*numbers, *series})
    if is_rating and not are_titres and min(high - low for low, high in pairwise(numbers)) == 1:
        return [float(number) for number in range(int(numbers[0]), int(numbers[-1]) + 1)]
    return list(numbers)


def _dilutions(numbers: Sequence[float], are_titres: bool) -> list[float]:
    """The whole series of which these are steps. Empty if they are none. Other amounts than titres must double."""
    ratios = [high / low for low, high in pairwise(numbers)]
    if len(ratios) < (1 if are_titres else 2):
        return []
    factor = round(min(ratios))
    if factor < 2 or (factor > 2 and not are_titres):
        return []
    series = []
    for low, ratio in zip(numbers, ratios, strict=False):
        steps = math.log(ratio, factor)
        if abs(steps - round(steps)) > _ROUNDED_DILUTION:
            return []
        series += [low * factor**step for step in range(round(steps))]
    return series
