"""What some weighted cases stand for: the sums that their rates and intervals are made from."""

from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from rocviewer.core.arrays import Floats, Ints, Mask
from rocviewer.core.calls import Call, Calls, Weighed
from rocviewer.core.case_set import CaseSet
from rocviewer.core.weighted_counts import WeightedCounts

_ILL, _WELL, _NO_CASE = range(3)


class Sums(NamedTuple):
    """Sums of weights by the cases' calls.

    The first two have a row for those with the condition, and one for those without.
    """

    people: Floats
    squares: Floats  # of the weights
    heaviest: Floats  # among both classes


@dataclass(frozen=True, eq=False)
class Weighing:
    """Adds up the weights of some cases, over a set of entries or by their calls.

    Each array has a place for each entry. Nothing is copied, since a dragged horizon makes one at every step.

    >>> ill = np.array([True, True, False])
    >>> weighing = Weighing(ill, ~ill, np.array([2.0, 3.0, 4.0]), None, (2, 1))
    >>> called = CaseSet.of(np.array([True, False, True]))
    >>> weighing.people(called)
    6.0
    >>> nobody = CaseSet.empty(3)
    >>> weighing.of_calls(Calls(3, called, nobody, CaseSet.of(ill) - called, nobody), (0, 0, 0, 0, 0)).ill
    (2.0, 0.0, 3.0, 0.0, 0.0)
    """

    positive: Mask
    negative: Mask
    weights: Floats
    counts: Ints | None
    sizes: tuple[int, int]  # the cases seen in each class

    @cached_property
    def _people(self) -> Floats:
        return self.weights if self.counts is None else self.weights * self.counts

    @cached_property
    def _people_and_squares(self) -> NDArray[np.complex128]:
        """Each entry's people and squared weights as one complex number, so one pass adds both."""
        packed = np.empty(len(self.weights), np.complex128)
        packed.real = self._people
        packed.imag = self._people * self.weights
        return packed

    @cached_property
    def _sides(self) -> NDArray[np.int8]:
        """Each entry's `_ILL`, `_WELL` or `_NO_CASE`."""
        sides = _NO_CASE - (_NO_CASE - _ILL) * self.positive.view(np.int8) - self.negative.view(np.int8)
        if self.counts is not None:
            sides[self.counts == 0] = _NO_CASE
        return sides.astype(np.int8, copy=False)

    @cached_property
    def _class_people(self) -> tuple[float, float]:
        return float(self._people @ self.positive), float(self._people @ self.negative)

    def people(self, entries: CaseSet) -> float:
        """How many people these entries stand for."""
        return float(self._people[np.flatnonzero(entries.mask(len(self.weights)))].sum())

    def _sums(self, codes: NDArray[np.int8], shape: tuple[int, ...]) -> Sums:
        """The sums by class and code. Each entry's code is its place in an array of this shape."""
        size = int(np.prod(shape))
        places = (codes + self._sides * np.int8(size)).astype(np.intp)
        sums = np.zeros((_NO_CASE + 1) * size, np.complex128)
        np.add.at(sums, places, self._people_and_squares)
        heaviest = np.zeros(len(sums))
        np.maximum.at(heaviest, places, self.weights)
        by_class = sums.reshape(-1, *shape)[:_NO_CASE]
        return Sums(by_class.real, by_class.imag, heaviest.reshape(-1, *shape)[:_NO_CASE].max(axis=0))

    def of_pair(self, first: Calls, second: Calls) -> Sums:
        """The sums for each pair of calls: by the first test's, and then by the second's."""
        return self._sums(first.codes * np.int8(len(Call)) + second.codes, (len(Call), len(Call)))

    def of_calls(self, calls: Calls, unverified: tuple[int, ...]) -> Weighed:
        """What the cases with each call stand for. `unverified` has a place for each call."""
        sums = self._sums(calls.codes, (len(Call),))
        ill, well = map(tuple, sums.people.tolist())
        ill_squares, well_squares = map(tuple, sums.squares.tolist())
        return Weighed(ill, well, ill_squares, well_squares, tuple(sums.heaviest.tolist()), unverified)

    def of_matrix(self, matrix: WeightedCounts) -> Weighed:
        """The same as `of_calls` from a matrix, for a test that calls every result positive or negative.

        No rate is made of the cases without a result, so their squares and heaviest weight are not looked up.
        """
        ill_rest = self._class_people[_ILL] - matrix.positives if matrix.seen.positives < self.sizes[_ILL] else 0.0
        well_rest = self._class_people[_WELL] - matrix.negatives if matrix.seen.negatives < self.sizes[_WELL] else 0.0
        tp_squares, fp_squares, tn_squares, fn_squares = matrix.squares
        return Weighed(
            ill=(matrix.tp, 0.0, matrix.fn, 0.0, ill_rest),
            well=(matrix.fp, 0.0, matrix.tn, 0.0, well_rest),
            ill_squares=(tp_squares, 0.0, fn_squares, 0.0, 0.0),
            well_squares=(fp_squares, 0.0, tn_squares, 0.0, 0.0),
            heaviest=(matrix.heaviest[0], 0.0, matrix.heaviest[2], 0.0, 0.0),
        )
