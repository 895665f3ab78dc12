"""Adds a column that a formula gives."""

from dataclasses import dataclass, field, replace
from typing import Self

from rocviewer.data.choice import Treat
from rocviewer.data.formulas.evaluation import Evaluation
from rocviewer.data.formulas.syntax import columns_in
from rocviewer.data.steps.step import Effect, Stage, Step
from rocviewer.support.errors import InputError, quoted
from rocviewer.support.remedies import Remedy


@dataclass(frozen=True)
class Compute(Step):
    name: str
    formula: str
    day_first: bool | None = None  # An older project's order for doubtful dates, which is now an answer.
    is_new: bool = field(default=False, compare=False, kw_only=True)  # entered for this file, so its texts are checked
    was_test: bool = field(default=False, compare=False)  # so that switching it back on restores its test

    rank = 5

    @property
    def text(self) -> str:
        return f"{self.name} = {self.formula}"

    @property
    def calculates(self) -> bool:
        return True

    @property
    def operands(self) -> tuple[str, ...]:
        return tuple(columns_in(self.formula))

    def for_other_file(self) -> Self:
        return replace(self, day_first=None, is_new=False)

    def apply(self, stage: Stage, treats: tuple[Treat, ...]) -> tuple[Stage, Effect]:
        if not self.name.strip():
            raise InputError("The new column has no name.", "Give it one.", Remedy.NAME_COLUMN)
        if stage.table.has(self.name):
            raise InputError(f"There is already a column {quoted(self.name)}.", "Give the new one another name.")
        found = Evaluation(self.formula, stage.table, stage.rows, treats, self.day_first, stage.history)
        column = found.column(" ".join(self.name.split()))
        failed = found.failed_rows
        if len(failed) == stage.count:
            raise InputError("It cannot be computed for any case, as with a division by zero.", "Check the formula.")
        summary = f"{len(failed):,} not computable" if len(failed) else ""
        return replace(stage, table=stage.table.with_column(column)), Effect(
            stage.count,
            summary,
            failed,
            cautions=found.cautions(self.name, column),
            treated=found.treated,
            questions=found.questions + (found.unmatched if self.is_new else ()),
        )
