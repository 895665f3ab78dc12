"""Results sorted into bins, so that a threshold need only be compared with those in its own bin."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from rocviewer.core.arrays import Floats, Ints
from rocviewer.core.bootstrap import Tick
from rocviewer.core.case_set import CaseSet
from rocviewer.core.rules import Cut

_BITS = 8  # of a bin's number
_NO_RESULT = 0  # the bin of NaN. The others follow in the order of their results.
_MOST_EDGES = 2**_BITS - 2
_SAMPLE = 20_000
_AT_ONCE = 2**18


@dataclass(frozen=True, eq=False)
class Bins:
    """One test's results in up to 255 bins of about equal size, at five bytes for each entry.

    >>> bins = Bins.of(np.array([3.0, np.nan, 1.0, 2.0, 2.0]), lambda share: None)
    >>> bins.meeting(Cut(">=", 2)).mask(5).tolist()
    [True, False, False, True, True]
    >>> bins.meeting(Cut("<", 2)).mask(5).tolist()
    [False, False, True, False, False]
    """

    values: Floats
    edges: Floats  # the lowest result that each bin can hold, from bin 2 on
    digits: tuple[CaseSet, ...]  # for each binary digit of a bin's number, from the last: the entries where it is 1
    entries: NDArray[np.uint32]  # bin by bin
    starts: Ints  # of each bin in `entries`

    @classmethod
    def of(cls, values: Floats, tick: Tick) -> "Bins":
        """Put each of these results in its bin."""
        edges = _edges(values)
        numbers = np.empty(len(values), np.uint8)
        sizes = np.zeros(2**_BITS, np.int64)
        for start in range(0, len(values), _AT_ONCE):
            tick(start / len(values))
            some = values[start : start + _AT_ONCE]
            their_bins = np.where(np.isnan(some), _NO_RESULT, _bin_of(edges, some))
            numbers[start : start + _AT_ONCE] = their_bins
            sizes += np.bincount(their_bins, minlength=len(sizes))
        digits = tuple(CaseSet.of((numbers & (1 << digit)) > 0) for digit in range(_BITS))
        entries = np.argsort(numbers, kind="stable").astype(np.uint32)
        return cls(values, edges, digits, entries, np.append(0, np.cumsum(sizes)))

    def meeting(self, cut: Cut) -> CaseSet:
        """The entries that the cut calls positive: exactly those of `cut.calls(values)`."""
        cuts_bin = _bin_of(self.edges, np.array([cut.value])).item()
        if self._holds_one_value(cuts_bin):
            return self._beyond(cuts_bin, cut, inclusive=cut.is_met_by(cut.value))
        near = self.entries[self.starts[cuts_bin] : self.starts[cuts_bin + 1]].astype(np.int64)
        return self._beyond(cuts_bin, cut, inclusive=False).toggled(np.compress(cut.calls(self.values[near]), near))

    def _holds_one_value(self, number: int) -> bool:
        if not 2 <= number <= len(self.edges):
            return False
        return bool(np.nextafter(self.edges[number - 2], np.inf) == self.edges[number - 1])

    def _beyond(self, number: int, cut: Cut, inclusive: bool) -> CaseSet:
        """The entries in the bins on the cut's positive side of this one."""
        if cut.direction == "higher":
            return self._from(number if inclusive else number + 1)
        return self._with_result - self._from(number + 1 if inclusive else number)

    @cached_property
    def _with_result(self) -> CaseSet:
        return self._from(_NO_RESULT + 1)

    def _from(self, number: int) -> CaseSet:
        """The entries whose bin has at least this number, which is above 0."""
        if number == 2**_BITS:
            return CaseSet.empty(len(self.values))
        # The numbers are compared digit by digit, from the last 1. Each digit that differs overrules those after it.
        number_digits = [(number >> digit) & 1 for digit in range(_BITS)]
        last_one = number_digits.index(1)
        words = self.digits[last_one].words.copy()
        for digit in range(last_one + 1, _BITS):
            if number_digits[digit]:
                words &= self.digits[digit].words
            else:
                words |= self.digits[digit].words
        return CaseSet(words)


def _bin_of(edges: Floats, values: Floats) -> Ints:
    return edges.searchsorted(values, "right") + 1


def _edges(values: Floats) -> Floats:
    """Quantiles of a sample. Any edges give the same calls, and even ones give them soonest."""
    sample = values[:: len(values) // _SAMPLE + 1]
    sample = np.sort(sample[np.isfinite(sample)])
    if not len(sample):
        return sample
    quantiles = sample[np.arange(1, _MOST_EDGES + 1) * len(sample) // (_MOST_EDGES + 1)]
    # A result that many share gets a bin to itself, which no threshold can split.
    common = quantiles[1:][quantiles[1:] == quantiles[:-1]]
    return np.union1d(quantiles, np.nextafter(common, np.inf))
