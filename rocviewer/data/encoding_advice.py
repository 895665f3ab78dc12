"""A file that is not Unicode may show the wrong letters, so a message that quotes its letters says how to mend that."""

import codecs
import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import replace
from functools import wraps
from typing import Concatenate, ParamSpec, TypeVar

from rocviewer.data.notice import Notice
from rocviewer.data.steps.step import Step
from rocviewer.data.table import Table
from rocviewer.support.errors import InputError
from rocviewer.support.remedies import Remedy

_Rest = ParamSpec("_Rest")
_Result = TypeVar("_Result")
_QUOTED = re.compile("“([^”]*)”")


def encodings_of(first: Table, steps: Iterable[Step]) -> list[str | None]:
    """The encoding of a table's file, and of each file that its steps append or join."""
    others = (table for step in steps for table in step.tables)
    return [table.found.encoding for table in (first, *others)]


def advise(error: InputError, encodings: Iterable[str | None]) -> None:
    """Adds the advice to an error that needs it."""
    if error.remedy is not Remedy.CHOOSE_ENCODING and _may_be_garbled(error.problem, encodings):
        error.may_be_garbled = True


@contextmanager
def advising(first: Table, steps: Iterable[Step]) -> Iterator[None]:
    """Adds the advice to any error about these data that needs it."""
    try:
        yield
    except InputError as error:
        advise(error, encodings_of(first, steps))
        raise


def advised(
    work: Callable[Concatenate[Table, Sequence[Step], _Rest], _Result],
) -> Callable[Concatenate[Table, Sequence[Step], _Rest], _Result]:
    """A decorator that adds the advice to the errors of a function of a table and its steps."""

    @wraps(work)
    def advised_work(first: Table, steps: Sequence[Step], /, *args: _Rest.args, **options: _Rest.kwargs) -> _Result:
        with advising(first, steps):
            return work(first, steps, *args, **options)

    return advised_work


def with_advice(notice: Notice, encodings: Iterable[str | None]) -> Notice:
    """Adds the advice to a notice that needs it."""
    return replace(notice, may_be_garbled=_may_be_garbled(notice.message, encodings))


def _may_be_garbled(message: str, encodings: Iterable[str | None]) -> bool:
    # A Polish ż shows as ¿, so Latin-1's signs count as letters. The program's own … and ≥ do not.
    signs = "".join(_QUOTED.findall(message))
    if not any(not sign.isascii() and (sign.isalpha() or sign <= "ÿ") for sign in signs):
        return False
    return any(name and not codecs.lookup(name).name.startswith("utf") for name in encodings)
