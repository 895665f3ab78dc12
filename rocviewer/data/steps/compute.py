"""Adds a column that a formula gives."""

from dataclasses import dataclass, field, replace
from typing import Self

import numpy as np
from typing_extensions import override

from rocviewer.data.choice import Treat
from rocviewer.data.formulas.evaluation import Evaluation
from rocviewer.data.formulas.met_words import MetWords, unmet_rows
from rocviewer.data.formulas.syntax import columns_in
from rocviewer.data.notice import Notice
from rocviewer.data.steps.step import Effect, Stage, Step
from rocviewer.support.errors import InputError, quoted
from rocviewer.support.formatting import counted
from rocviewer.support.remedies import Remedy


@dataclass(frozen=True)
class Compute(Step):
    """Adds a column that a formula works out from the others."""

    name: str
    formula: str
    day_first: bool | None = None  # An older project's order for doubtful dates, which is now an answer.
    is_new: bool = field(default=False, compare=False, kw_only=True)  # entered for this file, so its texts are checked
    was_test: bool = field(default=False, compare=False)  # so that switching it back on restores its test
    words: tuple[MetWords, ...] = field(default=(), kw_only=True)  # of an earlier file. Others give no result.

    rank = 5

    @property
    @override
    def text(self) -> str:
        return f"{self.name} = {self.formula}"

    @property
    @override
    def calculates(self) -> bool:
        return True

    @property
    @override
    def operands(self) -> tuple[str, ...]:
        return tuple(columns_in(self.formula))

    @override
    def for_other_file(self) -> Self:
        return replace(self, day_first=None, is_new=False)

    @override
    def apply(self, stage: Stage, treats: tuple[Treat, ...]) -> tuple[Stage, Effect]:
        if not self.name.strip():
            raise InputError("The new column has no name.", "Give it one.", Remedy.NAME_COLUMN)
        if stage.table.has(self.name):
            raise InputError(f"There is already a column {quoted(self.name)}.", "Give the new one another name.")
        evaluation = Evaluation(self.formula, stage.table, stage.rows, treats, self.day_first, stage.history)
        column = evaluation.column(" ".join(self.name.split()))
        failed = evaluation.failed_rows
        if len(failed) == stage.count:
            raise InputError("It cannot be computed for any case, as with a division by zero.", "Check the formula.")
        cautions = evaluation.cautions(column)
        for met in self.words:
            is_unmet = unmet_rows([met], stage.table)
            if len(rows := np.flatnonzero(is_unmet & stage.rows)):
                column = column.picked(np.where(is_unmet, -1, np.arange(len(is_unmet))))
                message = f"{quoted(self.name)} is missing for {counted(len(rows), 'case')} with {met.reason}"
                cautions += (Notice("not-computable", f"{message} ({stage.table.rows_text(rows)})."),)
                failed = np.union1d(failed, rows)
        summary = f"{len(failed):,} not computable" if len(failed) else ""
        questions = evaluation.questions + (evaluation.unmatched if self.is_new else ())
        effect = Effect(
            stage.count, summary, failed, cautions=cautions, treated=evaluation.treated, questions=questions
        )
        return replace(stage, table=stage.table.with_column(column)), effect
