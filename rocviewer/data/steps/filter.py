"""Keeps, or sets aside for validation, the cases for which a formula is true."""

from dataclasses import dataclass, field, replace
from typing import ClassVar, Self

import numpy as np

from rocviewer.core.arrays import Mask
from rocviewer.data.choice import Treat
from rocviewer.data.formulas.evaluation import Evaluation
from rocviewer.data.formulas.syntax import columns_in
from rocviewer.data.formulas.unmatched import with_unmatched
from rocviewer.data.questions import DATE_ORDER, Unanswered, unanswered
from rocviewer.data.steps.step import Effect, Stage, Step
from rocviewer.support.errors import InputError


@dataclass(frozen=True)
class Condition(Step):
    formula: str
    day_first: bool | None = None  # An older project's order for doubtful dates, which is now an answer.
    is_new: bool = field(default=False, compare=False, kw_only=True)  # entered for this file, so its texts are checked

    is_shared = False
    may_meet_all: ClassVar[bool] = True

    @property
    def calculates(self) -> bool:
        return True

    @property
    def operands(self) -> tuple[str, ...]:
        return tuple(columns_in(self.formula))

    def for_other_file(self) -> Self:
        return replace(self, day_first=None, is_new=False)

    def _met(self, stage: Stage, treats: tuple[Treat, ...]) -> tuple[Mask, Effect]:
        """A case for which the formula is missing does not meet it."""
        found = Evaluation(self.formula, stage.table, stage.rows, treats, self.day_first, stage.history)
        met = found.is_true() & stage.rows
        questions = found.questions + (found.unmatched if self.is_new else ())
        effect = Effect(stage.count, cautions=found.cautions(self.formula), treated=found.treated, questions=questions)
        if met.any() and (self.may_meet_all or np.count_nonzero(met) < stage.count):
            return met, effect
        doubts = unanswered(found.date_questions, stage.history.answers if stage.history else ())
        if any(question.code == DATE_ORDER for question in doubts):
            # Either answer runs the step again. Until then it removes nothing, so that the question can be put.
            return stage.rows & self.may_meet_all, effect
        if doubts:
            raise Unanswered(doubts[0])
        if met.any():
            problem = "Every case meets this condition, so none is left to choose a threshold on."
            raise InputError(with_unmatched(problem, found.unmatched), "Narrow it.")
        problem = with_unmatched("No case meets this condition.", found.unmatched)
        raise InputError(problem, "Check its values and their spelling.")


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
    may_meet_all = False

    @property
    def text(self) -> str:
        return f"Set aside {self.formula} for validation"

    def apply(self, stage: Stage, treats: tuple[Treat, ...]) -> tuple[Stage, Effect]:
        if stage.set_aside is not None:
            raise InputError("Some cases are already set aside.", "Change that step instead.")
        met, effect = self._met(stage, treats)
        rows = np.flatnonzero(met)
        return replace(stage, set_aside=met if len(rows) else None), replace(
            effect, summary=f"{len(rows):,} set aside", rows=rows
        )
