"""Names that the user gives."""

from collections.abc import Iterable
from itertools import count

from rocviewer.data.table import folded
from rocviewer.model.project import LONGEST_NAME
from rocviewer.support.errors import InputError, quoted


def checked_name(name: str, taken: Iterable[str], noun: str) -> str:
    """The name without stray spaces. An empty, overlong or taken one is refused."""
    name = " ".join(name.split())
    if not name:
        raise InputError(f"A {noun} needs a name.")
    if len(name) > LONGEST_NAME:
        raise InputError(f"The name {quoted(name)} is too long.", f"Shorten it to {LONGEST_NAME} characters.")
    if folded(name) in map(folded, taken):
        raise InputError(f"Another {noun} is already called {quoted(name)}.", "Choose a different name.")
    return name


def free_name(name: str, taken: Iterable[str]) -> str:
    """The name itself if it is free, and otherwise with the first number that makes it so."""
    used = set(map(folded, taken))
    candidates = (name if number == 1 else f"{name} {number}" for number in count(1))
    return next(candidate for candidate in candidates if folded(candidate) not in used)
