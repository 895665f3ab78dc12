"""Leaves one case out, for a stated reason. A `Filter` with a reason leaves out many."""

from contextlib import suppress
from dataclasses import dataclass, field, replace

import numpy as np
from typing_extensions import override

from rocviewer.core.arrays import Mask
from rocviewer.data.choice import Treat
from rocviewer.data.dataset import Dataset
from rocviewer.data.formulas.evaluation import Evaluation
from rocviewer.data.steps.case import CaseName, checked_reason
from rocviewer.data.steps.filter import Filter, SetAside
from rocviewer.data.steps.record import Preparation
from rocviewer.data.steps.step import Effect, Stage, Step
from rocviewer.support.errors import InputError


@dataclass(frozen=True)
class Exclude(Step):
    """Leaves one case out, for a stated reason."""

    case: CaseName
    reason: str
    # If the results had been seen by then: the tests that had called this case wrongly, and those that had not.
    wrong_in: tuple[str, ...] = field(default=(), compare=False)
    right_in: tuple[str, ...] = field(default=(), compare=False)

    rank = 7
    removes_rows = True

    @property
    @override
    def text(self) -> str:
        return f"Left out {self.case.text}: {self.reason}"

    @override
    def apply(self, stage: Stage, treats: tuple[Treat, ...]) -> tuple[Stage, Effect]:
        checked_reason(self.reason)
        rows = self.case.rows_in(stage.table)
        kept = stage.rows.copy()
        removed = rows[kept[rows]]
        kept[removed] = False
        summary = f"−{len(removed):,}" if len(removed) else "already out"
        case = self.case.as_spelled_in(stage.table, int(rows[0]))
        return replace(stage, kept=kept), Effect(stage.count - len(removed), summary, removed, case=case)


def exclusions(done: Preparation | None) -> list[tuple[Exclude | Filter, Effect]]:
    """The steps that left cases out for a stated reason, one or many at a time."""
    if done is None:
        return []
    return [*((step, effect) for step, effect in done.of_kind(Filter) if step.excludes), *done.of_kind(Exclude)]


def filtered_out(done: Preparation | None) -> int:
    """How many rows the filters without a reason dropped."""
    return sum(len(effect.rows) for step, effect in done.of_kind(Filter) if not step.excludes) if done else 0


def left_out_of_validation(dataset: Dataset) -> Mask:
    """The table's rows that would have been set aside, had they not been left out for a stated reason."""
    rows = np.zeros(len(dataset.table), np.bool_)
    done = dataset.preparation
    if done is None or dataset.set_aside is None:
        return rows
    for _, effect in exclusions(done):
        rows[effect.rows] = True
    if rows.any():
        step, _ = done.of_kind(SetAside)[0]
        with suppress(InputError):  # A row that the formula cannot read belongs to neither cohort.
            treats = dataset.choice.treats
            return (
                rows & Evaluation(step.formula, dataset.table, rows, treats, step.day_first, dataset.history).is_true()
            )
    return np.zeros(len(rows), np.bool_)
