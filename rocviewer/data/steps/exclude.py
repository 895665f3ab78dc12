"""Leaves one case out, for a stated reason. A `Filter` with a reason leaves out many."""

from dataclasses import dataclass, field, replace

from rocviewer.data.choice import Treat
from rocviewer.data.steps.case import CaseName, checked_reason
from rocviewer.data.steps.filter import Filter
from rocviewer.data.steps.record import Preparation
from rocviewer.data.steps.step import Effect, Stage, Step


@dataclass(frozen=True)
class Exclude(Step):
    case: CaseName
    reason: str
    # If the results had been seen by then: the tests that had called this case wrongly, and those that had not.
    wrong_in: tuple[str, ...] = field(default=(), compare=False)
    right_in: tuple[str, ...] = field(default=(), compare=False)

    rank, removes_rows = 7, True

    @property
    def text(self) -> str:
        return f"Left out {self.case.text}: {self.reason}"

    def apply(self, stage: Stage, treats: tuple[Treat, ...]) -> tuple[Stage, Effect]:
        checked_reason(self.reason)
        rows, kept = self.case.rows_in(stage.table), stage.rows.copy()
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
