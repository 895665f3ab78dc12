"""A table with first guesses at what its columns mean."""

from dataclasses import dataclass
from typing import Literal

from rocviewer.data.choice import ColumnChoice
from rocviewer.data.steps.record import Preparation, Prepared
from rocviewer.data.steps.step import Step
from rocviewer.data.table import Table

ColumnKind = Literal["numbers", "yes/no", "words", "dates", "ID", "text", "empty"]


@dataclass(frozen=True)
class Profile:
    """What a sample of one column's cells looks like."""

    name: str
    kind: ColumnKind
    values: frozenset[str]  # the distinct ones in a sample of rows, where they are few
    has_blanks: bool = False  # beside a single value
    is_mostly_empty: bool = False


@dataclass(frozen=True, eq=False)
class Survey(Prepared):
    """A table with a profile of each column, and a guess at what the columns mean."""

    table: Table
    profiles: tuple[Profile, ...]
    guess: ColumnChoice
    preparation: Preparation | None = None  # how the table came about, unless it is as it was read
    offer: Step | None = None  # what it seems to need
