"""Grades that count upwards, such as +, ++, +++ or CIN1, CIN2, CIN3, whatever their spelling."""

import re

from rocviewer.data.cells.label import grade_key

_NEGATIVE = frozenset(("negative", "neg", "neg.", "-", "0", "nil", "none"))
_TRACE = frozenset(("trace", "tr", "±", "+/-", "+-"))
_NUMBERED = re.compile(r"(?P<word>[^\W\d]+[ -]?)\d|\d ?\+")


def grade_meaning(text: str) -> str:
    """One key for the ways to write a dipstick's grade: `neg` and `Negative`; `++` and `2+`."""
    key = grade_key(text)
    if set(key) == {"+"}:
        return f"{len(key)}+"
    if key in _NEGATIVE:
        return "negative"
    return "trace" if key in _TRACE else key


def _place_in_run(text: str) -> tuple[str, int] | None:
    """The run that a grade belongs to, and its number there. Negative and trace come before one plus."""
    meaning = grade_meaning(text)
    if meaning in ("negative", "trace"):
        return "+", 0
    if not _NUMBERED.fullmatch(meaning):
        return None
    return ("+", int(meaning[0])) if meaning.endswith("+") else (meaning[:-1], int(meaning[-1]))


def skipped_grades(first: str, second: str) -> list[str]:
    """The grades that a run has between two of its own, from the first on."""
    start = _place_in_run(first)
    end = _place_in_run(second)
    if start is None or end is None or start[0] != end[0]:
        return []
    step = 1 if end[1] >= start[1] else -1
    numbers = range(start[1] + step, end[1], step)
    model = second if step > 0 else first
    if set(grade_key(model)) == {"+"}:
        return ["+" * count for count in numbers]
    return [re.sub(r"\d", str(number), model) for number in numbers]
