"""Finds columns that hold the same grades, as two readers or two dipsticks do."""

from rocviewer.data.cells import words
from rocviewer.data.cells.grade_runs import grade_meaning
from rocviewer.data.choice import ColumnChoice
from rocviewer.data.columns.two_methods import guess_grades
from rocviewer.data.survey import Profile, Survey

_FEWEST_SHARED = 3


def _grades(profile: Profile) -> set[str]:
    return set(map(grade_meaning, profile.values)) - words.EQUIVOCAL - words.INVALID - words.MISSING


def _are_alike(first: Profile, second: Profile) -> bool:
    shared = _grades(first) & _grades(second)
    return len(shared) >= _FEWEST_SHARED and len(shared) > len(_grades(first) ^ _grades(second))


def graded_like(survey: Survey, name: str | None) -> tuple[str, ...]:
    """The other columns that have this one's grades."""
    named = next((profile for profile in survey.profiles if profile.name == name), None)
    return tuple(other.name for other in survey.profiles if named and other is not named and _are_alike(named, other))


def guess_if_grades(survey: Survey) -> ColumnChoice:
    """A comparator with a test that has its grades. The usual guess if no two columns share any."""
    usual = survey.guess
    if usual.positive and usual.negative and not graded_like(survey, usual.truth):
        return usual  # There is a plain true condition, against which two graded tests may be set.
    guess = guess_grades(survey)
    return guess if set(guess.scores) & set(graded_like(survey, guess.truth)) else usual
