"""Interval arithmetic: where a calculation's result can lie, when a limit such as `<12` has entered it."""

import itertools
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import reduce

import numpy as np

from rocviewer.core.arrays import Floats, Ints, Mask
from rocviewer.core.ranges import Ranges, kept, picked
from rocviewer.data.cells.precision import as_spreadsheet_shows

_HUGE = 1e300
_JUST_INSIDE = 1e-12  # as a share of the end's size


@dataclass(frozen=True, eq=False)
class End:
    """One end of each range. `<12` ends at 12, and is open there: the result comes near 12 but is not 12."""

    values: Floats
    is_open: Mask

    @classmethod
    def of_ranks(cls, ranks: Floats, outward: float) -> "End":
        """The ends that these ranks stand for.

        An open end ranks at the float just inside a round number. `outward` is the infinity on this side.
        """
        beyond = np.nextafter(ranks, outward)
        is_beside_round = (as_spreadsheet_shows(beyond) == beyond) & (as_spreadsheet_shows(ranks) != ranks)
        is_open = (is_beside_round | (beyond == 0)) & ~np.isnan(ranks)
        return cls(np.where(is_open, beyond, ranks), is_open | np.isinf(ranks))

    def ranks(self, inward: float) -> Floats:
        """The ranks of these ends, rounded to 15 digits as a calculated value is."""
        rounded = as_spreadsheet_shows(self.values) + 0.0
        return np.where(self.is_open & np.isfinite(rounded), np.nextafter(rounded, inward), rounded)


@dataclass(frozen=True, eq=False)
class Bounds:
    """Ranges in the course of a calculation, which are not yet rounded."""

    cases: Ints
    low: End
    high: End

    @classmethod
    def of(cls, ranges: Ranges) -> "Bounds":
        """Stored ranges in the form to calculate with."""
        return cls(ranges.cases, End.of_ranks(ranges.low, -np.inf), End.of_ranks(ranges.high, np.inf))

    def ranges(self) -> Ranges:
        """These bounds rounded to ranks, as they are compared and stored."""
        low = self.low.ranks(np.inf)
        high = self.high.ranks(-np.inf)
        # Rounding may bring two open ends to one number, and past each other.
        return Ranges(self.cases, np.minimum(low, high), np.maximum(low, high))


def cases_of(*bounds: Bounds | Ranges | None) -> Ints | None:
    """The cases that have a range in any of these. None if all are exact."""
    parts = [part.cases for part in bounds if part is not None]
    return reduce(np.union1d, parts) if parts else None


def at_cases(values: Floats, cases: Ints) -> Floats:
    """The value of each of these cases. A constant is an array of one value, which all of them have."""
    return np.full(len(cases), values[0]) if len(values) == 1 else values[cases]


def widened(bounds: Bounds | None, values: Floats, cases: Ints) -> Bounds:
    """The bounds of these cases, which include all that have a range. The others begin and end at their value."""

    def end(limited: End | None) -> End:
        whole = End(at_cases(values, cases), np.zeros(len(cases), np.bool_))
        if bounds and limited:
            places = np.searchsorted(cases, bounds.cases)
            whole.values[places] = limited.values
            whole.is_open[places] = limited.is_open
        return whole

    return Bounds(cases, end(bounds.low if bounds else None), end(bounds.high if bounds else None))


def ends_at(ranges: Ranges | None, ranks: Floats, cases: Ints) -> tuple[Floats, Floats]:
    """The lowest and the highest rank that each of these cases could have."""
    low = at_cases(ranks, cases)
    high = low.copy()
    if among := picked(ranges, cases):
        low[among.cases] = among.low
        high[among.cases] = among.high
    return low, high


def inexact(ranges: Ranges, values: Floats) -> Ranges | None:
    """The ranges without those that say no more than their case's value, or whose case has no number."""
    of_cases = at_cases(values, ranges.cases)
    return kept(ranges, np.isfinite(of_cases) & ((ranges.low != of_cases) | (ranges.high != of_cases)))


def rescaled(ranges: Ranges | None, factor: float) -> Ranges | None:
    """The ranges multiplied by a positive number, as when fractions become percentages."""
    if ranges is None:
        return None
    return through(lambda values: values * factor, [Bounds.of(ranges)]).ranges()


def through(function: Callable[..., Floats], operands: Sequence[Bounds]) -> Bounds:
    """The bounds of all that the function can give. The operands have the same cases.

    A formula's functions are monotone in each operand on either side of 0, so their extremes lie at the ends and at 0.
    Values for which it gives nothing, such as the logarithm of -1, do not count.
    """
    outcomes = []
    with np.errstate(all="ignore"):
        for corner in itertools.product(*map(_points_to_try, operands)):
            at_corner = _defined(function, [point for point, _ in corner])
            just_inside = _defined(function, [inside for _, inside in corner])
            # An open end may still give a closed one, as in min(<12, 5) or 0 * >1000.
            outcomes.append(End(at_corner, at_corner != just_inside))
    bounds = hull(operands[0].cases, outcomes)
    if function is np.power:
        # A negative base has powers only at whole exponents, and their signs alternate.
        base, exponent = operands
        return unknown_where(bounds, (base.low.values < 0) & (exponent.low.values < exponent.high.values))
    return bounds


def _defined(function: Callable[..., Floats], operands: list[Floats]) -> Floats:
    values = function(*operands)
    if function is np.power:  # numpy has a square root of −∞.
        base, exponent = operands
        return np.where((base < 0) & (exponent != np.rint(exponent)), np.nan, values)
    return values


def _points_to_try(bounds: Bounds) -> list[tuple[Floats, Floats]]:
    """Each point with one that surely lies in the range. A zero has the sign of its side, so that 1 / x is right."""
    low = bounds.low.values + 0.0
    high = np.where((bounds.high.values == 0) & (low < 0), -0.0, bounds.high.values + 0.0)
    if not (low < high).any():
        return [(low, low)]
    points = [(low, _inside(low, bounds.low.is_open, 1)), (high, _inside(high, bounds.high.is_open, -1))]
    crosses_zero = (low < 0) & (high > 0)
    if crosses_zero.any():
        for zero in (-0.0, 0.0):
            points.append((np.where(crosses_zero, zero, low), np.where(crosses_zero, zero, points[0][1])))
    return points


def _inside(ends: Floats, is_open: Mask, inward: int) -> Floats:
    finite = ends.clip(-_HUGE, _HUGE)
    return np.where(is_open, finite + inward * np.maximum(np.abs(finite) * _JUST_INSIDE, 1 / _HUGE), ends)


def hull(cases: Ints, points: Sequence[End]) -> Bounds:
    """The narrowest bounds that hold all these points, apart from those that are NaN."""

    def extreme(function: np.ufunc, otherwise: float) -> End:
        values = reduce(function, (point.values for point in points))
        is_reached = reduce(np.logical_or, ((point.values == values) & ~point.is_open for point in points))
        return End(np.where(np.isnan(values), otherwise, values), ~is_reached | np.isinf(values))

    return Bounds(cases, extreme(np.fmin, -np.inf), extreme(np.fmax, np.inf))


def unknown_where(bounds: Bounds, is_unknown: Mask) -> Bounds:
    """The bounds with these cases open from −∞ to ∞."""
    low = End(np.where(is_unknown, -np.inf, bounds.low.values), bounds.low.is_open | is_unknown)
    high = End(np.where(is_unknown, np.inf, bounds.high.values), bounds.high.is_open | is_unknown)
    return Bounds(bounds.cases, low, high)


def of_truths(cases: Ints, must_hold: Mask, may_hold: Mask) -> Bounds:
    """The bounds of a condition, which run from 0 to 1 where it could go either way."""
    closed = np.zeros(len(cases), np.bool_)
    return Bounds(cases, End(must_hold.astype(np.float64), closed), End(may_hold.astype(np.float64), closed))


def of_comparison(sign: str, cases: Ints, left: tuple[Floats, Floats], right: tuple[Floats, Floats]) -> Bounds:
    """The bounds of a comparison, given the lowest and the highest rank of each side."""
    if sign in (">", ">="):
        left, right = right, left
    left_low, left_high = left
    right_low, right_high = right
    if sign in ("<", ">"):
        return of_truths(cases, left_high < right_low, left_low < right_high)
    if sign in ("<=", ">="):
        return of_truths(cases, left_high <= right_low, left_low <= right_high)
    must_equal = (left_high <= right_low) & (right_high <= left_low)
    may_equal = (left_low <= right_high) & (right_low <= left_high)
    return of_truths(cases, must_equal, may_equal) if sign == "=" else of_truths(cases, ~may_equal, ~must_equal)


def of_choice(test: Bounds, if_so: Bounds, if_not: Bounds) -> Bounds:
    """The bounds of `if`: the hull of the branches that could be taken.

    One that is missing could have been anything.
    """
    points = []
    is_unknown = np.zeros(len(test.cases), np.bool_)
    for branch, may_be_taken in ((if_so, test.high.values != 0), (if_not, test.low.values != 1)):
        is_unknown |= may_be_taken & np.isnan(branch.low.values)
        points += [End(np.where(may_be_taken, end.values, np.nan), end.is_open) for end in (branch.low, branch.high)]
    return unknown_where(hull(test.cases, points), is_unknown)


def among(bounds: Bounds, wanted: Mask) -> Bounds | None:
    """The bounds of the wanted cases alone, or None if there are none. `wanted` has a place for each of its cases."""
    if not wanted.any():
        return None
    low, high = (End(end.values[wanted], end.is_open[wanted]) for end in (bounds.low, bounds.high))
    return Bounds(bounds.cases[wanted], low, high)
