"""True, false and missing as 1, 0 and NaN, and whether a limit such as `<12` leaves the answer open."""

import operator

import numpy as np

from rocviewer.core.arrays import Floats
from rocviewer.core.ranges import Ranges
from rocviewer.data.formulas.bounds import cases_of, ends_at, of_comparison, of_truths, through
from rocviewer.data.formulas.syntax import COMPARISONS
from rocviewer.data.formulas.values import Numbers, plain

_COMPARE = dict(
    zip(COMPARISONS, (operator.eq, operator.ne, operator.lt, operator.le, operator.gt, operator.ge), strict=True)
)


def compared(
    sign: str, left: Floats, right: Floats, left_ranges: Ranges | None = None, right_ranges: Ranges | None = None
) -> Numbers:
    """The truth of a comparison in each row. It is missing where either side is."""
    values = np.where(np.isnan(left) | np.isnan(right), np.nan, _COMPARE[sign](left, right))
    cases = cases_of(left_ranges, right_ranges)
    if cases is None:
        return plain(values)
    sides = ends_at(left_ranges, left, cases), ends_at(right_ranges, right, cases)
    return plain(values, of_comparison(sign, cases, *sides))


def negated(truths: Numbers) -> Numbers:
    """A formula's `not`, which leaves missing as missing."""
    bounds = through(lambda values: 1 - values, [truths.bounds]) if truths.bounds else None
    return plain(1 - truths.values, bounds)


def either(left: Numbers, right: Numbers) -> Numbers:
    """A formula's `or`, in which `true or missing` is true."""
    values = np.where((left.values == 1) | (right.values == 1), 1.0, left.values + right.values)
    cases = cases_of(left.bounds, right.bounds)
    if cases is None:
        return plain(values)
    first = left.bounds_at(cases)
    second = right.bounds_at(cases)
    must_hold = (first.low.values == 1) | (second.low.values == 1)
    may_hold = (first.high.values != 0) | (second.high.values != 0)
    return plain(values, of_truths(cases, must_hold, may_hold))


def both(left: Numbers, right: Numbers) -> Numbers:
    """A formula's `and`, in which `false and missing` is false."""
    return negated(either(negated(left), negated(right)))
