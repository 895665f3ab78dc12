"""A set of cases as bits, so that sets of millions can be combined and counted within one step of a drag."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from rocviewer.core.arrays import Ints, Mask


@dataclass(frozen=True, eq=False)
class CaseSet:
    words: NDArray[np.uint64]

    @classmethod
    def of(cls, mask: Mask) -> "CaseSet":
        packed = np.packbits(mask)
        return cls(np.append(packed, np.zeros(-len(packed) % 8, np.uint8)).view(np.uint64))

    @classmethod
    def empty(cls, entries: int) -> "CaseSet":
        return cls(np.zeros(-(-entries // 64), np.uint64))

    def __contains__(self, entry: int) -> bool:
        byte, bit = divmod(entry, 8)
        return bool(self.words.view(np.uint8).item(byte) & 128 >> bit)

    @cached_property
    def is_empty(self) -> bool:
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
        return np.unpackbits(self.words.view(np.uint8), count=cases).view(np.bool_)

    def size(self, counts: Ints | None) -> int:
        """`counts` says how many cases each entry stands for."""
        if counts is None:
            return int(np.bitwise_count(self.words).sum())
        return int(counts @ self.mask(len(counts)))
