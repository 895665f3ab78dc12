"""What a step is: a recorded change to a table, which can be saved and run again on other files."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from typing import ClassVar, Self

import numpy as np

from rocviewer.core.arrays import Ints, Mask
from rocviewer.data.choice import Answer, Treat
from rocviewer.data.notice import Notice
from rocviewer.data.questions import Question, about_dates
from rocviewer.data.table import Table


@dataclass(frozen=True)
class History:
    """What a formula needs to read dates: the steps that brought in other files, and the answers about each."""

    steps: tuple["Step", ...] = ()
    answers: tuple[Answer, ...] = ()

    @classmethod
    def of(cls, steps: Iterable["Step"], answers: Iterable[Answer]) -> "History":
        """The part of these steps and answers that bears on dates."""
        return cls(tuple(step for step in steps if step.is_on and step.tables), about_dates(answers))


@dataclass(frozen=True, eq=False)
class Stage:
    """A table between two steps. Rows that are left out stay in it, so that they can be shown and cost no copy."""

    table: Table
    kept: Mask | None = None  # None for every row
    set_aside: Mask | None = None  # the kept rows that are for validation
    history: History | None = None

    @property
    def rows(self) -> Mask:
        """Which of the table's rows are still kept."""
        return np.ones(len(self.table), np.bool_) if self.kept is None else self.kept

    @property
    def count(self) -> int:
        """How many rows are still kept."""
        return len(self.table) if self.kept is None else int(np.count_nonzero(self.kept))


def _no_rows() -> Ints:
    return np.empty(0, np.int64)


@dataclass(frozen=True, eq=False)
class Effect:
    """What a step did."""

    count: int  # the rows that remain after it
    summary: str = ""  # a few words, such as "3 unmatched"
    rows: Ints = field(default_factory=_no_rows)  # those that the summary counts, in the prepared table
    unused: Ints = field(default_factory=_no_rows)  # the rows of a joined table that found no case
    case: str = ""  # the ID of a single case, as the table spells it
    old_value: str = ""
    completes: bool = False  # It filled in columns that the step before it had left blank.
    cautions: tuple[Notice, ...] = ()  # what to know before its result is trusted
    treated: tuple[str, ...] = ()  # the keys of the treated words, codes and marks that it met
    questions: tuple[Question, ...] = ()


@dataclass(frozen=True)
class Step(ABC):
    """One recorded change to a table, which can be switched off, saved, and run again on another file."""

    is_on: bool = field(default=True, kw_only=True)

    # Steps run in this order. Those that merge or add rows come first, so that later ones can refer to rows.
    rank: ClassVar[int]
    removes_rows: ClassVar[bool] = False  # whether its effect's rows are left out
    is_shared: ClassVar[bool] = True  # by all studies of the same file, rather than belonging to one question

    @property
    @abstractmethod
    def text(self) -> str:
        """One line for the record."""

    @abstractmethod
    def apply(self, stage: Stage, treats: tuple[Treat, ...]) -> tuple[Stage, Effect]:
        """Runs the step, and gives the next stage with what it did.

        `treats` say how words and codes count, for a step that calculates.
        """

    @classmethod
    def apply_all(
        cls, steps: Sequence[Self], stage: Stage, treats: tuple[Treat, ...]
    ) -> Iterator[tuple[Stage, Effect]]:
        """Runs these in turn. Only the latest stage may be kept, since a later step can reuse its arrays."""
        for step in steps:
            stage, effect = step.apply(stage, treats)
            yield stage, effect

    @property
    def calculates(self) -> bool:
        """Whether it reads results as numbers, and so depends on the treats."""
        return False

    @property
    def tables(self) -> tuple[Table, ...]:
        """The other files that it holds."""
        return ()

    def with_tables(self, change: Callable[[Table], Table]) -> Self:
        """The step with each of its `tables` changed."""
        return self

    @property
    def operands(self) -> tuple[str, ...]:
        """The columns that its formula names."""
        return ()

    def for_other_file(self) -> Self:
        """The step without what held only for the file on which it was entered."""
        return self
