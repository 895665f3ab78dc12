"""The record of how a table was prepared."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from typing import TypeVar

from rocviewer.data.questions import Question
from rocviewer.data.steps.step import Effect, Step
from rocviewer.data.table import Table, folded

Kind = TypeVar("Kind", bound=Step)


@dataclass(frozen=True, eq=False)
class Preparation:
    """The table as it was read, the steps that were run on it, and what each did."""

    first: Table  # as it was read
    steps: tuple[Step, ...]
    effects: tuple[Effect | None, ...]  # None for a step that is switched off

    def done(self) -> Iterator[tuple[Step, Effect]]:
        """The steps that ran, with what each did."""
        return ((step, effect) for step, effect in zip(self.steps, self.effects, strict=True) if effect)

    def of_kind(self, kind: type[Kind]) -> list[tuple[Kind, Effect]]:
        """The steps of one kind that ran, with what each did."""
        return [(step, effect) for step, effect in self.done() if isinstance(step, kind)]

    def questions(self, columns: Iterable[str]) -> list[Question]:
        """What the steps doubt in these columns or in a formula's. Merging reads every column, wanted or not."""
        operands = (name for step, _ in self.done() for name in step.operands)
        wanted = set(map(folded, (*columns, *operands)))
        raised = ((step, question) for step, effect in self.done() for question in effect.questions)
        return [question for step, question in raised if step.operands or folded(question.column) in wanted]


class Prepared:
    """What holds a table, and perhaps the record of how it came about."""

    table: Table
    preparation: Preparation | None

    @property
    def first_table(self) -> Table:
        """The file that was opened, as it was read."""
        return self.preparation.first if self.preparation else self.table

    @property
    def steps(self) -> tuple[Step, ...]:
        """The steps that prepared the table, with those that are switched off."""
        return self.preparation.steps if self.preparation else ()

    @property
    def tables_read(self) -> tuple[Table, ...]:
        """The file that was opened, and those that were added or joined."""
        return self.first_table, *(table for step in self.steps for table in step.tables)
