"""How a command meets a failing standard output, and a request to stop."""

import os
import signal
import sys
from collections.abc import Iterator
from contextlib import contextmanager

from rocviewer.support.errors import InputError
from rocviewer.workflows.stopping import on_stop_signals


@contextmanager
def printing() -> Iterator[None]:
    """Goes round whatever writes to standard output. A reader that leaves early, as `head` does, is no failure."""
    try:
        yield
        if sys.stdout:
            sys.stdout.flush()
    except OSError as error:
        # Python would try what is left in the buffer again as it exits.
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
        if not isinstance(error, BrokenPipeError):
            raise InputError(
                f"Standard output cannot be written, and is incomplete: {str(error.strerror or error).lower()}.",
                "Free some space there, or send it somewhere else.",
            ) from None


def unwind_when_stopped() -> None:
    """Makes a signal end the command through its `finally` clauses, which remove unfinished files."""

    def stop(number: signal.Signals) -> None:
        if not isinstance(sys.exception(), SystemExit):  # a second signal must not interrupt the tidying
            raise SystemExit(128 + number)

    on_stop_signals(stop)
