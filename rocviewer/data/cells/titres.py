"""Titres that a spreadsheet took for times.

Typed into a cell, 1:40 becomes twenty to two, and 1:160 becomes an hour and 160 minutes, or 0.152778 of a day.
"""

import re
from collections.abc import Iterable

import numpy as np

from rocviewer.core.arrays import Floats
from rocviewer.support.errors import InputError, quoted

_DAY = 24 * 60
_DILUTIONS = np.unique(
    [start * step**times for start in (1, 5, 10, 20, 25, 50, 100) for step in (2, 3, 5, 10) for times in range(14)]
)
_CLOCK = re.compile(
    r"(?:(?P<days>[0-9]{1,3}) days?,? |(?P<date>\S*(?:1899|190[04])\S*?)[ t])?"
    r"(?P<hours>[0-9]{1,3}):(?P<minutes>[0-5][0-9])(?::[0-9]{2}(?:[.,][0-9]+)?)?(?: ?(?P<half>[ap])\.?m\.?)?"
)
# What rounding a fraction of a day to so many decimals may shift, in minutes.
_FOUR_DECIMALS = 0.5e-4 * _DAY
_SIX_DECIMALS = 0.5e-6 * _DAY
_FIRST_LOOK = 200


def check_not_times(column: str, values: Floats, texts: Iterable[str] = (), has_titres: bool = False) -> None:
    """Refuses titres that became times. `values` are its measured numbers, and `texts` its folded words."""
    clocks = [clock for text in texts if (clock := _CLOCK.fullmatch(text))]
    if has_titres and (clocks or len(_fractions(values))):
        raise times_error(f"{quoted(column)} mixes titres with times or other measurements.")
    if (clocks and all(map(_was_titre, clocks))) or _are_titres_in_days(values):
        raise times_error(f"{quoted(column)} holds titres that were turned into times or fractions of a day.")


def times_error(problem: str) -> InputError:
    """An error for titres that became times: the problem, with its usual cause and the way out."""
    return InputError(
        problem,
        "A spreadsheet turns 1:40 into a time of day, and 1:160 into 0.1528. "
        "Format the column as text, and type those titres again.",
    )


def _was_titre(clock: re.Match[str]) -> bool:
    hours = int(clock["hours"])
    if clock["half"]:
        hours %= 12
        if clock["half"] == "p":
            hours += 12
    dilution = int(clock["days"] or 0) * _DAY + (hours - 1) * 60 + int(clock["minutes"])
    # Shown as a time of day, a high titre has lost its whole days.
    return bool((_DILUTIONS[_DILUTIONS < 10_000] % _DAY == dilution % _DAY).any())


def _fractions(values: Floats) -> Floats:
    fractions: Floats = values[np.isfinite(values) & (values != np.round(values))]
    return fractions


def _miss(days: Floats) -> float:
    """How far, in minutes, the worst of these lies from an hour and a usual dilution."""
    return float(np.abs(days.clip(-1, 99)[:, None] * _DAY - 60 - _DILUTIONS).min(axis=1).max(initial=0))


def _are_titres_in_days(values: Floats) -> bool:
    if _miss(_fractions(values[:_FIRST_LOOK])) > _FOUR_DECIMALS:
        return False
    days = np.unique(_fractions(values))
    if len(days) > len(_DILUTIONS) or _miss(days) > (_FOUR_DECIMALS if len(days) > 1 else _SIX_DECIMALS):
        return False
    # 0.25 and 0.0625 would be 1:300 and 1:30, but people also write such round numbers.
    return not np.allclose(days * 2000, np.round(days * 2000), rtol=0)
