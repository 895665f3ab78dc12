"""Gives memory back to the system once large data have been closed."""

import ctypes
import sys


def release_memory() -> None:
    """The GNU C library keeps what each thread has freed, hundreds of megabytes, until it is asked."""
    if sys.platform == "linux" and (trim := getattr(ctypes.CDLL(None), "malloc_trim", None)):
        trim(0)
