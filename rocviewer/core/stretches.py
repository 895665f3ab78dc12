"""The sum or the largest of any stretch of a long array, where a running total would take longer to make."""

import numpy as np

from rocviewer.core.arrays import Floats

_BLOCK = 1024


class Stretches:
    """Gives the sum, or the largest, of stretches of amounts that are not negative. An empty stretch gives 0.

    >>> sums = Stretches(np.add, np.array([1.0, 2.0, 4.0, 8.0]))
    >>> sums.of(1, 3), sums.outside(1, 3)
    (6.0, 9.0)
    """

    def __init__(self, combine: np.ufunc, amounts: Floats) -> None:
        self._combine = combine
        self._amounts = amounts
        whole_blocks = amounts[: len(amounts) - len(amounts) % _BLOCK].reshape(-1, _BLOCK)
        self._blocks = combine.reduce(whole_blocks, axis=1)

    def of(self, start: int, end: int) -> float:
        """The amounts from `start` up to, but without, `end`, combined."""
        first_block = (start + _BLOCK - 1) // _BLOCK
        end_block = end // _BLOCK
        if first_block >= end_block:
            return float(self._combine.reduce(self._amounts[start:end], initial=0.0))
        before = self._amounts[start : first_block * _BLOCK]
        after = self._amounts[end_block * _BLOCK : end]
        return float(self._combine.reduce(np.concatenate([before, self._blocks[first_block:end_block], after])))

    def outside(self, start: int, end: int) -> float:
        """The amounts before `start` and those from `end` on, combined."""
        return float(self._combine(self.of(0, start), self.of(end, len(self._amounts))))
