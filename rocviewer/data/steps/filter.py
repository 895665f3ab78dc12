"""Keeps, or sets aside for validation, the cases for which a formula is true."""

from dataclasses import dataclass, replace

import numpy as np

from rocviewer.core.arrays import Mask
from rocviewer.data.choice import Treat
from rocviewer.data.errors import InputError
from rocviewer.data.formulas.evaluation import Evaluation
from rocviewer.data.formulas.syntax import columns_in
from rocviewer.data.steps.step import Effect, Stage, Step


@dataclass(frozen=True)
class Condition(Step):
    formula: str
    day_first: bool | None = None  # for dates that could be read either way

    is_shared = False

    @property
    def calculates(self) -> bool:
        return True

    @property
    def operands(self) -> tuple[str, ...]:
        return tuple(columns_in(self.formula))

    def _met(self, stage: Stage, treats: tuple[Treat, ...]) -> tuple[Mask, Effect]:
        """A case for which the formula is missing does not meet it."""
        found = Evaluation(self.formula, stage.table, stage.rows, treats, self.day_first)
        met = found.is_true() & stage.rows
        if not met.any():
            raise InputError("No case meets this condition.", "Check its values and their spelling.")
        return met, Effect(
            stage.count, cautions=found.cautions(self.formula), treated=found.treated, questions=found.questions
        )


@dataclass(frozen=True)
class Filter(Condition):
    rank, removes_rows = 6, True

    @property
    def text(self) -> str:
        return f"Kept only {self.formula}"

    def apply(self, stage: Stage, treats: tuple[Treat, ...]) -> tuple[Stage, Effect]:
        met, effect = self._met(stage, treats)
        removed = np.flatnonzero(stage.rows & ~met)
        summary = f"−{len(removed):,}" if len(removed) else "all kept"
        return replace(stage, kept=met), replace(
            effect, count=stage.count - len(removed), summary=summary, rows=removed
        )


@dataclass(frozen=True)
class SetAside(Condition):
    rank = 8

    @property
    def text(self) -> str:
        return f"Set aside {self.formula} for validation"

    def apply(self, stage: Stage, treats: tuple[Treat, ...]) -> tuple[Stage, Effect]:
        if stage.set_aside is not None:
            raise InputError("Some cases are already set aside.", "Change that step instead.")
        met, effect = self._met(stage, treats)
        if len(rows := np.flatnonzero(met)) == stage.count:
            raise InputError("Every case meets this condition, so none is left to choose a threshold on.", "Narrow it.")
        return replace(stage, set_aside=met), replace(effect, summary=f"{len(rows):,} set aside", rows=rows)
