"""How a test's results are written. Limits, titres and grades rank as numbers but always show as typed."""

import math
import sys
from collections.abc import Mapping
from dataclasses import dataclass, field
from decimal import ROUND_CEILING, ROUND_FLOOR, ROUND_HALF_UP, Context, Decimal
from typing import Literal

import numpy as np

from rocviewer.core import RocCurve
from rocviewer.core.arrays import Floats, Ints, Mask
from rocviewer.core.curve import cut_at, point_of
from rocviewer.core.ranges import Ranges
from rocviewer.core.rules import Cut, Sign
from rocviewer.data.cells.percent import scaled_number
from rocviewer.data.table import folded
from rocviewer.support import formatting
from rocviewer.support.errors import InputError, quoted, quoted_list

_SIGNIFICANT_DIGITS = 6
_WHOLE_PERCENT_PLACES = 2


def limit_rank(limit: Cut) -> float:
    """The number at which a limit ranks: `<x` just below x, `>x` just above, and `≤x` and `≥x` at x."""
    if limit.rule in ("<=", ">="):
        return limit.value
    return math.nextafter(limit.value, math.inf if limit.rule == ">" else -math.inf)


def has_negatives(values: Floats) -> bool:
    """Whether any result is below zero. A word that ranks below every number is no negative result."""
    return bool(((values < 0) & np.isfinite(values)).any())


def limit_ranges(values: Floats, cases: Ints, is_upper_limit: Mask) -> Ranges:
    """The ranges of the cases whose rank among a column's values is that of a limit.

    `<12` is an upper limit. It runs from 0, unless the column shows that results can be negative.
    """
    ranks = values[cases]
    floor = np.where(has_negatives(values) | (ranks <= 0), -math.inf, 0.0)
    return Ranges(cases, np.where(is_upper_limit, floor, ranks), np.where(is_upper_limit, ranks, math.inf))


def strict_limit_ranges(values: Floats, limits: tuple[Cut, ...]) -> Ranges | None:
    """The ranges of the results `<x` and `>x`, which have ranks of their own."""
    strict = sorted((limit for limit in limits if limit.rule in ("<", ">")), key=limit_rank)
    if not strict:
        return None
    ranks = np.array([limit_rank(limit) for limit in strict])
    nearest = np.searchsorted(ranks, values).clip(max=len(ranks) - 1)
    cases = np.flatnonzero(ranks[nearest] == values)
    if not len(cases):
        return None
    is_upper_limit = np.array([limit.rule == "<" for limit in strict])
    return limit_ranges(values, cases, is_upper_limit[nearest[cases]])


def splits(cut: Cut, limit: Cut) -> bool:
    """Whether a result reported as this limit could truly lie on either side of the cut."""
    rank = limit_rank(limit)
    if cut.value == rank and rank != limit.value:
        return False
    far = -sys.float_info.max if limit.direction == "lower" else sys.float_info.max
    near_call, far_call = cut.calls(np.array([rank, far]))
    return bool(near_call != far_call)


def _shortened(cut: Cut, curve: RocCurve, fewest_digits: int) -> Cut:
    """The cut with as few significant digits as still split the cases the same way."""
    exact = Decimal(repr(cut.value))
    point = point_of(curve, cut)
    for digits in range(fewest_digits, len(exact.normalize().as_tuple().digits)):
        for rounding in (ROUND_HALF_UP, ROUND_FLOOR, ROUND_CEILING):
            shorter = float(Context(prec=digits, rounding=rounding).plus(exact))
            if math.isfinite(shorter) and point_of(curve, Cut(cut.rule, shorter)) == point:
                return Cut(cut.rule, shorter)
    return cut


@dataclass(frozen=True)
class Scale:
    """Turns a test's ranks into the results that the user knows, and typed results into ranks."""

    kind: Literal["number", "titre", "grade"] = "number"
    unit: str = ""
    names: Mapping[float, str] = field(default_factory=dict)  # grades, limits and words, by their rank
    limits: tuple[Cut, ...] = ()  # the results that were reported as `<x`, `≤x`, `>x` or `≥x`
    decimal_comma: bool = False
    is_fraction: bool = False  # of cells formatted as percentages, where 45% is 0.45. Texts such as 45% have the unit %
    is_fitted_probability: bool = False  # no result was ever measured, so it reads as a percentage, at round values
    fewest_digits: int = 0  # for any other computed score: how far a chosen threshold may be shortened
    typed_unit: str = ""  # for print alone

    @property
    def printed_unit(self) -> str:
        """The unit to print: the one that the user typed, or else the file's."""
        return self.typed_unit or self.unit

    def factor_from(self, other: "Scale") -> float:
        """What turns the other's numbers into these, where one holds percentages as fractions."""
        if self.is_fraction and other.unit == "%":
            return 0.01
        return 100 if other.is_fraction and self.unit == "%" else 1

    def text(self, value: float) -> str:
        """How the result with this rank reads: as a number, a limit, a titre or a grade."""
        if value in self.names:
            return self.with_points(self.names[value])
        if self.is_fitted_probability and math.isfinite(value):
            return formatting.level(value)
        return ("1:" if self.kind == "titre" else "") + formatting.number(value)

    def with_points(self, name: str) -> str:
        """A name with decimal points, so that a limit typed with a decimal comma reads like the numbers beside it."""
        return formatting.with_point(name) if self.decimal_comma else name

    def plain_value(self, value: float) -> float | None:
        """The value where it is a number that the user would recognise, and not just a rank."""
        return value if self.kind == "number" and value not in self.names and math.isfinite(value) else None

    def simplified(self, cut: Cut) -> Cut:
        """The cut without a limit in its value.

        `≥ >2000` says `> 2000`, which splits the cases alike and can be typed into an analyser.
        """
        rewrites: dict[tuple[Sign, Sign], Sign] = {
            (">=", ">"): ">",
            ("<=", "<"): "<",
            (">", "<"): ">=",
            ("<", ">"): "<=",
        }
        for limit in self.limits:
            if (cut.rule, limit.rule) in rewrites and cut.value == limit_rank(limit):
                return Cut(rewrites[cut.rule, limit.rule], limit.value)
        return cut

    def short_text(self, cut: Cut, curve: RocCurve) -> str:
        """An observed value, shortened past six digits only as far as it still splits the cases the same way."""
        if self.plain_value(cut.value) is None:
            return self.text(cut.value)
        shorter = _shortened(cut, curve, _SIGNIFICANT_DIGITS)
        return self.text(cut.value) if shorter == cut else formatting.number(shorter.value)

    def rounded(self, cut: Cut, curve: RocCurve) -> Cut:
        """For a probability or another computed score, the shortest value that splits the cases as the cut does."""
        if self.plain_value(cut.value) is None:
            return cut
        if self.fewest_digits:
            return _shortened(cut, curve, self.fewest_digits)
        if not self.is_fitted_probability:
            return cut
        exact = Decimal(repr(cut.value))
        point = point_of(curve, cut)
        for places in range(_WHOLE_PERCENT_PLACES, -int(exact.as_tuple().exponent)):
            for rounding in (ROUND_HALF_UP, ROUND_FLOOR, ROUND_CEILING):
                shorter = Cut(cut.rule, float(exact.quantize(Decimal(1).scaleb(-places), rounding)))
                if point_of(curve, shorter) == point:
                    return shorter
        return cut

    def carried_from(self, other: "Scale", cut: Cut) -> Cut:
        """The same threshold on this scale. It goes by its text, since a grade may have another rank here."""
        cut = other.simplified(cut)
        if (factor := self.factor_from(other)) != 1:
            return Cut(cut.rule, scaled_number(cut.value, factor))
        is_number = other.plain_value(cut.value) is not None or math.isinf(cut.value)
        return cut if is_number else Cut(cut.rule, self.parse(other.text(cut.value)))

    def rule_text(self, cut: Cut, curve: RocCurve) -> str:
        """A threshold as it is shown, such as "≥ 6.5"."""
        return formatting.rule_text(cut.rule, self.short_text(cut, curve))

    def point_text(self, curve: RocCurve, point: int) -> str:
        """The threshold at one point of a curve, as it is shown."""
        return self.rule_text(self.rounded(self.simplified(cut_at(curve, point)), curve), curve)

    def parse(self, text: str) -> float:
        """The rank of a typed number, titre or grade."""
        wanted = folded(text).replace(" ", "")
        for value, name in self.names.items():
            if wanted in (folded(spelling).replace(" ", "") for spelling in (name, self.with_points(name))):
                return value
        if self.kind == "grade":
            grades = quoted_list([self.names[value] for value in sorted(self.names)])
            raise InputError(f"{quoted(text)} is not one of this test's results.", f"Use one of {grades}.")
        if (self.is_fraction or self.is_fitted_probability) and wanted.endswith("%"):
            return scaled_number(Scale(unit="%", decimal_comma=self.decimal_comma).parse(text), 0.01)
        bare = wanted.removeprefix("1:") if self.kind == "titre" else wanted.removesuffix(folded(self.unit))
        if not self.decimal_comma and formatting.could_be_thousands(bare):
            options = f"Type {bare.replace(',', '')} or {bare.replace(',', '.')}."
            raise InputError(f"{quoted(text)} could mean two different numbers.", options)
        typed = formatting.typed_number(bare)
        if typed is None:
            expected, example = ("titre", "1:160") if self.kind == "titre" else ("number", "0.5")
            raise InputError(f"{quoted(text)} is not a {expected}.", f"Type a value such as {example}.")
        return typed
