"""Guesses which of two columns of results is the old method, where the user has said that the file compares two."""

import re
from dataclasses import replace

from rocviewer.data.choice import ColumnChoice
from rocviewer.data.survey import Survey
from rocviewer.data.table import folded

_OLD = re.compile(r"(?<![a-z])(?:old|current|existing|previous|comparator|predicate|reference)(?![a-z])")
_NEW = re.compile(r"(?<![a-z])(?:new|candidate)(?![a-z])")


def _old_and_new(guess: ColumnChoice, names: list[str]) -> ColumnChoice:
    """The guess with the old method as the truth, and the new as the test.

    Names decide where they can, and otherwise the old method is taken to come first.
    """
    new = [name for name in names if _NEW.search(folded(name))]
    others = [name for name in names if name not in new] or names
    old = next((name for name in others if _OLD.search(folded(name))), others[0])
    scores = [name for name in new if name != old] or [name for name in names if name != old][:1]
    return replace(guess.with_truth(old), scores=tuple(scores))


def guess_measurements(survey: Survey) -> ColumnChoice:
    """The columns of an old and a new method that both give numbers.

    The old method's cut-off is left for the user to give.
    """
    guess = survey.guess
    numbers = (profile.name for profile in survey.profiles if profile.kind == "numbers")
    names = [name for name in numbers if name not in (guess.id, guess.count)]
    return _old_and_new(guess, names) if len(names) > 1 else guess


def guess_grades(survey: Survey) -> ColumnChoice:
    """The columns of an old and a new method that both give grades: those that share the most values with another."""
    guess = replace(survey.guess, is_graded=True)
    profiles = [
        profile for profile in survey.profiles if profile.values and profile.name not in (guess.id, guess.count)
    ]
    shared = {
        profile.name: max((len(profile.values & other.values) for other in profiles if other is not profile), default=0)
        for profile in profiles
    }
    names = [name for name, count in shared.items() if count > 1 and count == max(shared.values())]
    return _old_and_new(guess, names) if len(names) > 1 else guess
