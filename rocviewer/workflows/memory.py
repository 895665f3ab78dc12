"""Gives memory back to the system once large data have been closed."""

import ctypes
import sys

_MOST_HEAPS = -8  # M_ARENA_MAX


def use_one_heap() -> None:
    """Makes all threads share one heap.

    The GNU C library would give each thread a heap of its own, whose end it never returns.
    """
    _call("mallopt", _MOST_HEAPS, 1)


def release_memory() -> None:
    """Asks the GNU C library to return freed memory, of which it often holds hundreds of megabytes."""
    _call("malloc_trim", 0)


def _call(name: str, *arguments: int) -> None:
    if sys.platform == "linux" and (function := getattr(ctypes.CDLL(None), name, None)):
        function(*arguments)
