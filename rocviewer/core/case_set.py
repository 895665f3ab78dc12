"""A set of cases as bits, so that sets of millions can be combined and counted within one step of a drag."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from rocviewer.core.arrays import Ints, Mask


@dataclass(frozen=True, eq=False)
class CaseSet:
    """Some of a dataset's entries, with one bit for each. Sets combine by `|`, `&` and `-`.

    >>> ill = CaseSet.of(np.array([True, True, False, True]))
    >>> called = CaseSet.of(np.array([False, True, True, True]))
    >>> (ill - called).mask(4).tolist()
    [True, False, False, False]
    >>> hits = ill & called
    >>> hits.size(None), hits.size(np.array([10, 20, 30, 40]))
    (2, 60)
    >>> hits.member(1), 2 in hits
    (3, False)
    """

    words: NDArray[np.uint64]

    @classmethod
    def of(cls, mask: Mask) -> "CaseSet":
        """The set of the entries at which the mask is true."""
        packed = np.packbits(mask)
        padding = np.zeros(-len(packed) % 8, np.uint8)  # up to a whole word
        return cls(np.append(packed, padding).view(np.uint64))

    @classmethod
    def empty(cls, entries: int) -> "CaseSet":
        """The set that holds none of so many entries."""
        return cls(np.zeros((entries + 63) // 64, np.uint64))

    def __contains__(self, entry: int) -> bool:
        byte, bit = divmod(entry, 8)
        return bool(self.words.view(np.uint8).item(byte) & (0b1000_0000 >> bit))  # `packbits` fills a byte from the top

    @cached_property
    def is_empty(self) -> bool:
        """Whether no entry is in the set."""
        return not self.words.any()

    def __or__(self, other: "CaseSet") -> "CaseSet":
        return CaseSet(self.words | other.words)

    def __and__(self, other: "CaseSet") -> "CaseSet":
        return CaseSet(self.words & other.words)

    def __sub__(self, other: "CaseSet") -> "CaseSet":
        return CaseSet(self.words & ~other.words)

    @cached_property
    def _members_upto(self) -> Ints:
        return np.cumsum(np.bitwise_count(self.words), dtype=np.int64)

    def member(self, rank: int) -> int:
        """The index of the case that has `rank` members before it."""
        word = int(self._members_upto.searchsorted(rank, "right"))
        inside = np.unpackbits(self.words[word : word + 1].view(np.uint8)).nonzero()[0]
        return 64 * word + inside.item(rank - self._members_upto.item(word))

    def mask(self, cases: int) -> Mask:
        """The set as one boolean for each of so many entries."""
        return np.unpackbits(self.words.view(np.uint8), count=cases).view(np.bool_)

    def size(self, counts: Ints | None) -> int:
        """How many cases the set holds. `counts` says how many each entry stands for."""
        if counts is None:
            return int(np.bitwise_count(self.words).sum())
        return int(counts @ self.mask(len(counts)))
