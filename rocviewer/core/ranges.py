"""Results that are only known to lie between two values, such as `<12` or a ratio with that in it."""

from dataclasses import dataclass

import numpy as np

from rocviewer.core.arrays import Floats, Ints, Mask


@dataclass(frozen=True, eq=False)
class Ranges:
    """The entries whose result lies somewhere from `low` to `high`, both included. Every other entry is exact.

    The ends are ranks, so that of `<12` is the float just below 12. They may be infinite. A formula's entry
    may rank outside its range: twice `<12` ranks at 24, but ends just below it.
    """

    cases: Ints  # ascending, each once
    low: Floats
    high: Floats


def joined(first: Ranges | None, second: Ranges | None) -> Ranges | None:
    """The ranges of both. An entry that is in both keeps the first's.

    >>> first = Ranges(np.array([2]), low=np.array([0.0]), high=np.array([12.0]))
    >>> ranges = joined(first, unbounded(np.array([0, 2])))
    >>> ranges.cases.tolist(), ranges.high.tolist()
    ([0, 2], [inf, 12.0])
    """
    if first is None or second is None:
        return first or second
    cases, places = np.unique(np.concatenate([first.cases, second.cases]), return_index=True)
    low = np.concatenate([first.low, second.low])
    high = np.concatenate([first.high, second.high])
    return Ranges(cases, low[places], high[places])


def kept(ranges: Ranges, wanted: Mask) -> Ranges | None:
    """The wanted ranges, or None if none is. `wanted` has a place for each range, not for each entry.

    >>> kept(unbounded(np.array([4, 7])), np.array([False, True])).cases.tolist()
    [7]
    """
    return Ranges(ranges.cases[wanted], ranges.low[wanted], ranges.high[wanted]) if wanted.any() else None


def picked(ranges: Ranges | None, entries: Ints) -> Ranges | None:
    """The ranges of `values[entries]`. An entry may be picked twice, and -1 picks none.

    >>> picked(unbounded(np.array([4])), np.array([4, 0, -1, 4])).cases.tolist()
    [0, 3]
    """
    if ranges is None:
        return None
    places = np.searchsorted(ranges.cases, entries).clip(max=len(ranges.cases) - 1)
    cases = np.flatnonzero(ranges.cases[places] == entries)
    return Ranges(cases, ranges.low[places[cases]], ranges.high[places[cases]]) if len(cases) else None


def unbounded(cases: Ints) -> Ranges | None:
    """The ranges of entries that could have any result. None where there are no such entries.

    >>> ranges = unbounded(np.array([4]))
    >>> ranges.low.tolist(), ranges.high.tolist()
    ([-inf], [inf])
    """
    return Ranges(cases, np.full(len(cases), -np.inf), np.full(len(cases), np.inf)) if len(cases) else None
