"""Two pieces of work at once. numpy lets another thread run while it sorts, searches or adds."""

from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from typing import TypeVar

First = TypeVar("First")
Second = TypeVar("Second")
_FEWEST_CASES = 100_000  # With fewer, starting a thread costs more than it saves.


def both(cases: int, first: Callable[[], First], second: Callable[[], Second]) -> tuple[First, Second]:
    """The results of two pieces of work on so many cases. Neither may change what the other reads.

    >>> both(1_000_000, lambda: 1 + 1, lambda: "two")
    (2, 'two')
    """
    if cases < _FEWEST_CASES:
        return first(), second()
    with ThreadPoolExecutor(1) as pool:
        later = pool.submit(second)
        return first(), later.result()
