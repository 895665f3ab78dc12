"""A set of cases as bits, so that sets of millions can be combined and counted within one step of a drag."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property, lru_cache, reduce

import numpy as np
from numpy.typing import NDArray

from rocviewer.core.arrays import Ints, Mask

_IN_CACHE = 32_768  # words that stay in the processor's cache from one operation to the next
_GLANCE = 64  # words; a set that is not empty mostly has a member in so many


@dataclass(frozen=True, eq=False)
class CaseSet:
    """Some of a dataset's entries, with one bit for each. Sets combine by `|`, `&`, `-` and `^`.

    >>> ill = CaseSet.of(np.array([True, True, False, True]))
    >>> called = CaseSet.of(np.array([False, True, True, True]))
    >>> (ill - called).mask(4).tolist()
    [True, False, False, False]
    >>> hits = ill & called
    >>> hits.size(None), hits.size(np.array([10, 20, 30, 40]))
    (2, 60)
    >>> hits.member(1), 2 in hits
    (3, False)
    >>> hits.members().tolist()
    [1, 3]
    >>> hits.others(4).toggled(np.array([0, 1])).mask(4).tolist()
    [False, True, True, False]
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
        return _empty((entries + 63) // 64)

    def __contains__(self, entry: int) -> bool:
        byte, bit = divmod(entry, 8)
        return bool(self.words.view(np.uint8).item(byte) & (0b1000_0000 >> bit))  # `packbits` fills a byte from the top

    @cached_property
    def is_empty(self) -> bool:
        """Whether no entry is in the set."""
        return not (np.count_nonzero(self.words[:_GLANCE]) or self.words.any())

    # Most tests have no equivocal or invalid call, so an empty set costs no pass over the other.
    def __or__(self, other: "CaseSet") -> "CaseSet":
        if other.is_empty:
            return self
        return other if self.is_empty else CaseSet(self.words | other.words)

    def __and__(self, other: "CaseSet") -> "CaseSet":
        if self.is_empty:
            return self
        return other if other.is_empty else CaseSet(self.words & other.words)

    def __sub__(self, other: "CaseSet") -> "CaseSet":
        if self.is_empty or other.is_empty:
            return self
        if other is self:
            return _empty(len(self.words))
        words = ~other.words
        words &= self.words
        return CaseSet(words)

    def __xor__(self, other: "CaseSet") -> "CaseSet":
        return CaseSet(self.words ^ other.words)

    def others(self, entries: int) -> "CaseSet":
        """The set of all the others among so many entries."""
        words = ~self.words
        if in_last_word := entries % 64:
            words[-1:] &= CaseSet.of(np.ones(in_last_word, np.bool_)).words
        return CaseSet(words)

    def toggled(self, entries: Ints) -> "CaseSet":
        """The set with each of these entries put in or, if it was in, taken out. None may be given twice."""
        changes = np.zeros_like(self.words)
        np.add.at(changes.view(np.uint8), entries >> 3, np.uint8(0b1000_0000) >> (entries.astype(np.uint8) & 7))
        changes ^= self.words
        return CaseSet(changes)

    @cached_property
    def _members_upto(self) -> Ints:
        return np.cumsum(np.bitwise_count(self.words), dtype=np.int64)

    def member(self, rank: int) -> int:
        """The index of the case that has `rank` members before it."""
        word = int(self._members_upto.searchsorted(rank, "right"))
        inside = np.unpackbits(self.words[word : word + 1].view(np.uint8)).nonzero()[0]
        return 64 * word + inside.item(rank - self._members_upto.item(word))

    def members(self) -> Ints:
        """The indices of its entries, in order. Only the bytes that hold any are unpacked."""
        if self.is_empty:
            return np.zeros(0, np.int64)
        packed = self.words.view(np.uint8)
        filled = np.flatnonzero(packed > 0)
        bits = np.flatnonzero(np.unpackbits(packed[filled]).view(np.bool_))
        members: Ints = 8 * filled[bits >> 3] + (bits & 7)
        return members

    def mask(self, cases: int) -> Mask:
        """The set as one boolean for each of so many entries."""
        return np.unpackbits(self.words.view(np.uint8), count=cases).view(np.bool_)

    def size(self, counts: Ints | None) -> int:
        """How many cases the set holds. `counts` says how many each entry stands for."""
        if counts is None:
            return _bits_in(self.words)
        return int(counts @ self.mask(len(counts)))


def common_sizes(sets: Sequence[CaseSet], subsets: Sequence[CaseSet | None]) -> list[int]:
    """How many entries are in all the sets, within each of the subsets. None stands for every entry.

    >>> first, second = CaseSet.of(np.array([True, True, True])), CaseSet.of(np.array([False, True, True]))
    >>> common_sizes([first, second], [None, CaseSet.of(np.array([True, True, False]))])
    [2, 1]
    """
    sizes = [0] * len(subsets)
    for start in range(0, len(sets[0].words), _IN_CACHE):
        block = slice(start, start + _IN_CACHE)
        common = reduce(np.bitwise_and, (entries.words[block] for entries in sets))
        for place, subset in enumerate(subsets):
            sizes[place] += _bits_in(common if subset is None else common & subset.words[block])
    return sizes


def _bits_in(words: NDArray[np.uint64]) -> int:
    return int(np.bitwise_count(words).sum(dtype=np.uint32))  # twice as quick as in 64 bits


@lru_cache(maxsize=8)
def _empty(words: int) -> CaseSet:
    """One set for each length, so that it is kept and found to be empty only once."""
    return CaseSet(np.zeros(words, np.uint64))
