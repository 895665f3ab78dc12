"""Results that are only known to lie between two values, such as `<12` or a ratio with that in it."""

from dataclasses import dataclass

import numpy as np

from rocviewer.core.arrays import Floats, Ints


@dataclass(frozen=True, eq=False)
class Ranges:
    """The entries whose result lies somewhere from `low` to `high`, both included. Every other entry is exact.

    The ends are ranks, so that of `<12` is the float just below 12. They may be infinite.
    """

    cases: Ints  # ascending, each once
    low: Floats
    high: Floats


def joined(first: Ranges | None, second: Ranges | None) -> Ranges | None:
    """The ranges of both. An entry that is in both keeps the first's."""
    if first is None or second is None:
        return first or second
    cases, places = np.unique(np.concatenate([first.cases, second.cases]), return_index=True)
    low = np.concatenate([first.low, second.low])
    high = np.concatenate([first.high, second.high])
    return Ranges(cases, low[places], high[places])
