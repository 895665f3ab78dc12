"""Questions about a column's numbers: they follow the rules, but may not be what was meant."""

import math
from collections.abc import Iterator

import numpy as np

from rocviewer.core.arrays import Floats, Mask
from rocviewer.data.cells.numbers import is_mark_open
from rocviewer.data.questions import Choice, Question
from rocviewer.data.table import Column, Table, folded
from rocviewer.support import formatting
from rocviewer.support.errors import quoted

_REPEATED_DIGITS = frozenset(int(digit * length) for digit in "123456789" for length in range(3, 10))
_USUAL_CODES = frozenset(
    {
        *(-1, -9, -77, -88, -97, -98, -99, -99.9, -999.9, 99, 997, 998, 999.9, 999.99, 9998, 9999.9),
        *(sign * code for code in _REPEATED_DIGITS if code % 10 >= 5 for sign in (1, -1)),
    }
)
# One of these alone, in one case, is likelier an outlier.
_RARER_CODES = frozenset(
    {
        *(-7, -8, -55, -66, -997, -998, 55, 66, 77, 88, 97, 98, 996, 9996, 9997, 99997, 99998),
        *(sign * code for code in _REPEATED_DIGITS if code % 10 < 5 for sign in (1, -1)),
    }
)
_CODES = _USUAL_CODES | _RARER_CODES
_RARE_AS_NEXT_GRADE = 0.05  # A 2 beside 0 and 1 is more often a grade than a 9 is.
_RARE = 0.2
_GLANCE = 200  # rows


def about_values(table: Table, column: Column, values: Floats, wanted: Mask) -> Iterator[Question]:
    """Asks about numbers that may be codes for no result, and about points that may separate thousands."""
    if not wanted.any():
        return
    if not wanted.all():
        values = values[wanted]
    name = column.name
    if strays := _beside_yes_and_no(values):
        yield from (_ask_code(name, code, values, "among results that are otherwise 0 or 1") for code in strays)
    else:
        yield from (_ask_code(name, code, values, "far beyond its other results") for code in _far_codes(values))
    if is_mark_open(table, column):
        yield from _about_points(table, name, values)


def about_codes_beside(name: str, values: Floats, known: Floats) -> Iterator[Question]:
    """Asks about codes for no result in another file, as the study's `known` results show them up."""
    if not len(known):
        return
    together = np.concatenate([known, values])
    # A few high results beside a code must not hide it, where the study's all lie far below.
    ends = [float(values.min()), float(values.max())] if len(values) else []
    beyond = (code for end in ends for code in _far_codes(np.concatenate([known, values[values == end]])))
    for code in _beside_yes_and_no(together) or dict.fromkeys([*_far_codes(together), *beyond]):
        if code in values and code not in known:
            yield _ask_code(name, code, values, "far beyond the study's results")


def _ask_code(name: str, code: float, values: Floats, where: str) -> Question:
    text = formatting.number(code)
    cases = formatting.counted(int(np.count_nonzero(values == code)), "case")
    choices = Choice("missing", "It is a code for no result"), Choice("keep", "It is a real result")
    return Question(
        "codes", f"{folded(name)}: {text}", f"{quoted(name)} has {text} in {cases}, {where}", choices, name, (text,)
    )


def _beside_yes_and_no(values: Floats) -> list[float]:
    """The one or two rare values of a test that otherwise says 0 or 1."""
    first = values[:_GLANCE]
    if len(np.unique(first[np.isfinite(first)])) > 4:
        return []
    finite = values[np.isfinite(values)]
    others = finite[(finite != 0) & (finite != 1)]
    if len(others) >= _RARE * len(finite) or not ((finite == 0).any() and (finite == 1).any()):
        return []
    strays = np.unique(others).tolist()
    if 2 in strays and len(others) >= _RARE_AS_NEXT_GRADE * len(finite):
        return []
    return strays if len(strays) <= 2 and strays != [2, 3] else []


def _far_codes(values: Floats) -> list[float]:
    """Values such as −99 that lie far beyond all the others. A column can have several, as in 998 and 999."""
    codes: list[float] = []
    rest = values[np.isfinite(values)] if np.isinf(values).any() else values
    while len(rest):
        lowest = float(np.fmin.reduce(rest))
        highest = float(np.fmax.reduce(rest))
        if lowest < 0 and lowest in _CODES:
            codes.append(lowest)
        elif highest > 0 and highest in _CODES:
            codes.append(highest)
        else:
            return _worth_asking([code for code in codes if _is_far(code, lowest, highest)], values)
        rest = rest[rest != codes[-1]]
    return []


def _worth_asking(codes: list[float], values: Floats) -> list[float]:
    """The codes to ask about.

    The rarer codes come first, as one may no longer be asked about once the usual ones are settled.
    """
    if any(code in _USUAL_CODES or np.count_nonzero(values == code) > 1 for code in codes):
        return sorted(codes, key=lambda code: code in _USUAL_CODES)
    return []


def _is_far(code: float, lowest: float, highest: float) -> bool:
    if code > 0:
        return max(highest, -lowest) < code / 3
    if code == -1:
        return lowest > 0
    return lowest >= 0 or max(highest, -lowest) < -code / 3


def _about_points(table: Table, name: str, values: Floats) -> Iterator[Question]:
    finite = values[np.isfinite(values)]
    pointed = finite[np.abs(finite - np.round(finite)) > 1e-6]
    if 0 < len(pointed) < len(finite):
        example = f"{pointed[0]:.3f}"
        cause = (
            "the file has both decimal marks"
            if table.shows_both_marks
            else "nothing in the file shows its decimal mark"
        )
        seen = f"{quoted(name)} has {example} among whole numbers, and {cause}"
        yield ask_point(table, name, float(pointed[0]), seen)


def ask_point(table: Table, name: str, value: float, seen: str) -> Question:
    """Asks about a value such as 1.250, whose point may separate thousands."""
    text = formatting.number(value)
    below = math.floor(value)
    # To someone who separates thousands with a point, 1.234 alone would read as the other choice.
    size = "" if below == value else f", between {below} and {below + 1}"
    choices = Choice("decimal", f"It means {round(value * 1000)}", ","), Choice("keep", f"It means {text}{size}")
    return Question("decimal", table.sha256, seen, choices, name, (f"{value:.3f}", text))


def ask_unit(name: str, unit: str, cases: int, total: int) -> Question:
    """Asks about a unit or a word that follows only some of the numbers."""
    seen = f"In {quoted(name)}, only {cases:,} of {total:,} results have something written after the number"
    choices = Choice("missing", "Those are no results"), Choice("keep", "They are results like the others")
    return Question("units", f"{folded(name)}: {cases} of {total}", seen, choices, name, (unit,), quotes_cells=True)
