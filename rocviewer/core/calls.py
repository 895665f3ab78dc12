"""What a test calls each case, and the count of those calls that every figure at a threshold is made from."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from enum import IntEnum
from functools import cached_property, partial
from typing import Any, Literal

import numpy as np
from numpy.typing import NDArray

from rocviewer.core.arrays import Floats
from rocviewer.core.case_set import CaseSet
from rocviewer.core.clusters import ClusteredCounts, share
from rocviewer.core.confusion import Confusion, Seen
from rocviewer.core.intervals import Estimate, IntervalMethod
from rocviewer.core.weighted_counts import WeightedCounts

CountedAs = Literal["wrong", "positive", "negative", "left-out"]


class Call(IntEnum):
    """What a test says of one case. Its value is its place in a `Tally`."""

    POSITIVE = 0
    EQUIVOCAL = 1
    NEGATIVE = 2
    INVALID = 3
    NO_RESULT = 4

    @property
    def text(self) -> str:
        """The call as it is written for people, such as "no result"."""
        return self.name.lower().replace("_", " ")


# The calls that fill each cell of a matrix, in the order TP, FP, TN and FN.
Cells = Sequence[Sequence[Call]]
OUTCOMES = "tp", "fp", "tn", "fn"
HAS_CONDITION = True, False, False, True
_POSITIVE = (Call.POSITIVE,)
_NEGATIVE = (Call.NEGATIVE,)
_NOT_NEGATIVE = Call.POSITIVE, Call.EQUIVOCAL
_NOT_POSITIVE = Call.NEGATIVE, Call.EQUIVOCAL
CELLS: dict[CountedAs, Cells] = {
    "wrong": (_POSITIVE, _NOT_NEGATIVE, _NEGATIVE, _NOT_POSITIVE),
    "positive": (_NOT_NEGATIVE, _NOT_NEGATIVE, _NEGATIVE, _NEGATIVE),
    "negative": (_POSITIVE, _POSITIVE, _NOT_POSITIVE, _NOT_POSITIVE),
    "left-out": (_POSITIVE, _POSITIVE, _NEGATIVE, _NEGATIVE),
}


@dataclass(frozen=True, eq=False)
class Calls:
    """One call for each entry. An entry that is in none of these sets has no result.

    >>> nobody = CaseSet.empty(3)
    >>> first = CaseSet.of(np.array([True, False, False]))
    >>> second = CaseSet.of(np.array([False, True, False]))
    >>> calls = Calls(3, positive=first, equivocal=nobody, negative=second, invalid=nobody)
    >>> [calls.of(entry).text for entry in range(3)]
    ['positive', 'negative', 'no result']
    >>> calls.within(second).valid.size(None)
    1
    """

    length: int
    positive: CaseSet
    equivocal: CaseSet
    negative: CaseSet
    invalid: CaseSet
    known_without_result: CaseSet | None = None  # It saves working that set out. A changed copy must drop it.

    @cached_property
    def valid(self) -> CaseSet:
        """The entries that are called positive, equivocal or negative."""
        return self.positive | self.equivocal | self.negative

    @cached_property
    def without_result(self) -> CaseSet:
        """The entries that are in none of the four sets."""
        if self.known_without_result is not None:
            return self.known_without_result
        return (self.valid | self.invalid).others(self.length)

    def among(self, calls: Sequence[Call]) -> CaseSet:
        """The entries that have one of these calls, none of which is "no result"."""
        sets = self.positive, self.equivocal, self.negative, self.invalid
        entries = sets[calls[0]]
        for call in calls[1:]:
            entries |= sets[call]
        return entries

    def within(self, entries: CaseSet) -> "Calls":
        """The same calls for these entries, and no result for any other."""
        sets = self.positive, self.equivocal, self.negative, self.invalid
        return Calls(self.length, *(called & entries for called in sets))

    @cached_property
    def codes(self) -> NDArray[np.int8]:
        """Each entry's `Call`."""
        codes = np.full(self.length, Call.NO_RESULT, np.int8)
        for call in (Call.POSITIVE, Call.EQUIVOCAL, Call.NEGATIVE, Call.INVALID):
            entries = self.among([call])
            if not entries.is_empty:
                # Arithmetic is ten times as quick as assigning through a mask.
                codes += entries.mask(self.length).view(np.int8) * (np.int8(call) - codes)
        return codes

    def of(self, entry: int) -> Call:
        """One entry's call, without unpacking the others."""
        calls = Call.POSITIVE, Call.NEGATIVE, Call.EQUIVOCAL, Call.INVALID
        return next((call for call in calls if entry in self.among([call])), Call.NO_RESULT)


def outcome_of(call: Call, has_condition: bool, counted_as: CountedAs) -> str | None:
    """The cell of the matrix that such a case is counted in, if any.

    >>> outcome_of(Call.EQUIVOCAL, True, "wrong"), outcome_of(Call.EQUIVOCAL, True, "left-out")
    ('fn', None)
    """
    cells = zip(OUTCOMES, HAS_CONDITION, CELLS[counted_as], strict=True)
    return next((outcome for outcome, side, calls in cells if side == has_condition and call in calls), None)


@dataclass(frozen=True)
class Weighed:
    """What the cases of a tally stand for. Each tuple has a place for each `Call`."""

    ill: tuple[float, ...]
    well: tuple[float, ...]
    ill_squares: tuple[float, ...]
    well_squares: tuple[float, ...]
    heaviest: tuple[float, ...]
    unverified: tuple[int, ...] = (0,) * len(Call)  # people in strata where nobody was verified


@dataclass(frozen=True)
class Tally:
    """How many cases of each class got each `Call`, from which every matrix and rate at a threshold is made.

    >>> tally = Tally(ill=(8, 1, 1, 0, 0), well=(2, 3, 15, 1, 0))  # in the order of `Call`
    >>> tally.decided
    Confusion(tp=8, fp=2, tn=15, fn=1)
    >>> tally.confusion("wrong")
    Confusion(tp=8, fp=5, tn=15, fn=2)
    >>> tally.equivocal, tally.invalid
    (4, 1)
    """

    ill: tuple[int, ...]
    well: tuple[int, ...]
    # With clusters, this gives a row for each cell with each cluster's count in it.
    by_cluster: Callable[[Cells], Floats] | None = field(default=None, compare=False, repr=False)
    weighed: Weighed | None = None

    @property
    def people(self) -> tuple[tuple[float, ...], tuple[float, ...]]:
        """The same table as what its cases stand for, of which every rate is made."""
        return (self.weighed.ill, self.weighed.well) if self.weighed else (self.ill, self.well)

    def count(self, call: Call) -> int:
        """How many cases seen, of both classes, got this call."""
        return self.ill[call] + self.well[call]

    @property
    def equivocal(self) -> int:
        """How many cases seen were called equivocal."""
        return self.count(Call.EQUIVOCAL)

    @property
    def invalid(self) -> int:
        """How many cases seen had an invalid result."""
        return self.count(Call.INVALID)

    @property
    def decided(self) -> Confusion:
        """The matrix of the calls that are plainly positive or negative."""
        return self.confusion("left-out")

    def confusion(self, counted_as: CountedAs) -> Confusion:
        """The matrix, with equivocal calls counted in this way."""
        return self._in_cells(CELLS[counted_as])

    def with_only(self, call: Call) -> Confusion:
        """The matrix whose positive row holds this call alone, so that its PPV is the risk among those who got it."""
        others = [other for other in (Call.POSITIVE, Call.EQUIVOCAL, Call.NEGATIVE) if other != call]
        return self._in_cells(([call], [call], others, others))

    def share_of(self, call: Call, confidence: float, interval: IntervalMethod) -> Estimate:
        """The share of equivocal calls among the valid ones, or of invalid ones among all results."""
        if self.weighed and any(self.weighed.unverified[: Call.NO_RESULT]):
            return Estimate(None)  # The cases seen leave out whole kinds of result.
        return share(self.with_only(call), lambda cells: (cells.tp + cells.fp, cells.total), confidence, interval)

    def _in_cells(self, cells: Cells) -> Confusion:
        counts = _summed(cells, self.ill, self.well)
        by_cluster = None if self.by_cluster is None else partial(self.by_cluster, cells)
        if weighed := self.weighed:
            in_tp, in_fp, in_tn, in_fn = (any(weighed.unverified[call] for call in calls) for calls in cells)
            return WeightedCounts(
                **_summed(cells, weighed.ill, weighed.well),
                cases=Seen(**counts),
                squares=tuple(_summed(cells, weighed.ill_squares, weighed.well_squares).values()),
                heaviest=tuple(max(weighed.heaviest[call] for call in calls) for calls in cells),
                has_unverified_positives=in_tp or in_fp,
                has_unverified_negatives=in_tn or in_fn,
                by_cluster=by_cluster,
            )
        if by_cluster is None:
            return Confusion(**counts)
        return ClusteredCounts(**counts, by_cluster=by_cluster)


def _summed(cells: Cells, ill: Sequence[Any], well: Sequence[Any]) -> dict[str, Any]:
    """For each cell, the sum over its calls of an amount that each class has for each call."""
    sums = {}
    for outcome, has_condition, calls in zip(OUTCOMES, HAS_CONDITION, cells, strict=True):
        side = ill if has_condition else well
        sums[outcome] = sum(side[call] for call in calls)
    return sums
