"""Keeps, leaves out, or sets aside for validation, the cases for which a formula is true."""

from dataclasses import dataclass, field, replace
from typing import ClassVar, Self

import numpy as np
from typing_extensions import override

from rocviewer.core.arrays import Mask
from rocviewer.data.choice import Treat
from rocviewer.data.formulas.evaluation import Evaluation
from rocviewer.data.formulas.syntax import columns_in
from rocviewer.data.formulas.unmatched import with_unmatched
from rocviewer.data.questions import DATE_ORDER, Unanswered, unanswered
from rocviewer.data.steps.case import checked_reason
from rocviewer.data.steps.step import Effect, Stage, Step
from rocviewer.support.errors import InputError


@dataclass(frozen=True)
class Condition(Step):
    """A step that parts the cases by whether they meet a formula."""

    formula: str
    day_first: bool | None = None  # An older project's order for doubtful dates, which is now an answer.
    is_new: bool = field(default=False, compare=False, kw_only=True)  # entered for this file, so its texts are checked

    is_shared = False
    may_meet_all: ClassVar[bool] = True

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

    def _evaluated(self, stage: Stage, treats: tuple[Treat, ...]) -> tuple[Evaluation, Mask, Effect]:
        # A case for which the formula is missing does not meet it.
        evaluation = Evaluation(self.formula, stage.table, stage.rows, treats, self.day_first, stage.history)
        met = evaluation.is_true() & stage.rows
        questions = evaluation.questions + (evaluation.unmatched if self.is_new else ())
        effect = Effect(stage.count, cautions=evaluation.cautions(), treated=evaluation.treated, questions=questions)
        return evaluation, met, effect

    def _met(self, stage: Stage, treats: tuple[Treat, ...]) -> tuple[Mask, Effect]:
        evaluation, met, effect = self._evaluated(stage, treats)
        if met.any() and (self.may_meet_all or np.count_nonzero(met) < stage.count):
            return met, effect
        doubts = unanswered(evaluation.date_questions, stage.history.answers if stage.history else ())
        if any(question.code == DATE_ORDER for question in doubts):
            # Either answer runs the step again. Until then it removes nothing, so that the question can be put.
            return (stage.rows.copy() if self.may_meet_all else np.zeros_like(stage.rows)), effect
        if doubts:
            raise Unanswered(doubts[0])
        if met.any():
            problem = "Every case meets this condition, so none is left to choose a threshold on."
            raise InputError(with_unmatched(problem, evaluation.unmatched), "Narrow it.")
        problem = with_unmatched("No case meets this condition.", evaluation.unmatched)
        raise InputError(problem, "Check its values and their spelling.")


@dataclass(frozen=True)
class Filter(Condition):
    """Keeps the cases that meet the formula or, given a reason, leaves those out."""

    reason: str | None = field(default=None, kw_only=True)
    # As for one exclusion, but a test that was wrong about every case is named once for each.
    wrong_in: tuple[str, ...] = field(default=(), compare=False, kw_only=True)
    right_in: tuple[str, ...] = field(default=(), compare=False, kw_only=True)

    rank = 6
    removes_rows = True

    @property
    def excludes(self) -> bool:
        """Whether it leaves out the cases that meet the formula, for a reason, rather than keeping them."""
        return self.reason is not None

    @property
    @override
    def text(self) -> str:
        return f"Left out where {self.formula}: {self.reason}" if self.excludes else f"Kept only {self.formula}"

    @override
    def for_other_file(self) -> Self:
        return replace(super().for_other_file(), wrong_in=(), right_in=())

    def _spared(self, stage: Stage, treats: tuple[Treat, ...]) -> tuple[Mask, Effect]:
        """The cases that do not meet it. That may be all, as in a month without a haemolysed specimen."""
        checked_reason(self.reason or "")
        evaluation, met, effect = self._evaluated(stage, treats)
        if (spared := stage.rows & ~met).any():
            return spared, effect
        if unanswered(evaluation.date_questions, stage.history.answers if stage.history else ()):
            return stage.rows, effect  # until the question has been put
        raise InputError("Every case meets this condition, so none would be left.", "Narrow it.")

    @override
    def apply(self, stage: Stage, treats: tuple[Treat, ...]) -> tuple[Stage, Effect]:
        met, effect = self._spared(stage, treats) if self.excludes else self._met(stage, treats)
        removed = np.flatnonzero(stage.rows & ~met)
        summary = f"−{len(removed):,}" if len(removed) else "all kept"
        effect = replace(effect, count=stage.count - len(removed), summary=summary, rows=removed)
        return replace(stage, kept=met), effect


@dataclass(frozen=True)
class SetAside(Condition):
    """Keeps the cases that meet the formula for validation, so that no threshold is chosen on them."""

    rank = 8
    may_meet_all = False

    @property
    @override
    def text(self) -> str:
        return f"Set aside {self.formula} for validation"

    @override
    def apply(self, stage: Stage, treats: tuple[Treat, ...]) -> tuple[Stage, Effect]:
        if stage.set_aside is not None:
            raise InputError("Some cases are already set aside.", "Change that step instead.")
        met, effect = self._met(stage, treats)
        rows = np.flatnonzero(met)
        effect = replace(effect, summary=f"{len(rows):,} set aside", rows=rows)
        return replace(stage, set_aside=met if len(rows) else None), effect
