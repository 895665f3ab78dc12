"""What was noticed about who was verified, and what was done about it."""

from dataclasses import dataclass
from typing import Literal, NamedTuple

from rocviewer.core.arrays import Ints, Mask

Handling = Literal["weigh", "negative", "keep"]


class Share(NamedTuple):
    """How many were verified at one level of a test."""

    level: str
    cases: int
    verified: int


class Profile(NamedTuple):
    """How many were verified at each level of one test."""

    test: str
    shares: tuple[Share, ...]


@dataclass(frozen=True, eq=False)
class Gap:
    """Entries that were not verified, and have no score in a test either."""

    test: str
    reason: str
    cases: Ints
    kind: Literal["", "equivocal", "invalid"] = ""


@dataclass(frozen=True, eq=False)
class Verification:
    """Which cases were not verified, how they differ from the rest, and how the study treats them."""

    blank: Mask  # the entries that the file gives no truth
    profiles: tuple[Profile, ...]  # of the tests that say most about who was verified, the most telling first
    handling: Handling = "keep"
    gaps: tuple[Gap, ...] = ()
