"""What the steps did to single rows of the prepared table."""

import numpy as np

from rocviewer.data.steps.compute import Compute
from rocviewer.data.steps.correct import Correct
from rocviewer.data.steps.exclude import Exclude
from rocviewer.data.steps.filter import Filter, SetAside
from rocviewer.data.steps.record import Preparation
from rocviewer.data.steps.step import Effect, Step


class RowNotes:
    """A note for each row that a step corrected or took out.

    A row that several steps touched has the note of the last.
    """

    def __init__(self, preparation: Preparation | None, length: int) -> None:
        done = list(preparation.done()) if preparation else []
        self.computed = {step.name for step, _ in done if isinstance(step, Compute)}
        self._done = [(step, effect) for step, effect in done if len(effect.rows) and _note(step, effect)]
        self._latest = np.full(length if self._done else 0, -1, np.int16)
        for place, (_, effect) in enumerate(self._done):
            self._latest[effect.rows] = place

    def __bool__(self) -> bool:
        return bool(self._done)

    def text(self, row: int) -> str:
        """What the last step to touch this row did to it, or nothing."""
        latest = self._latest_on(row)
        return _note(*latest) if latest else ""

    def is_removed(self, row: int) -> bool:
        """Whether the last step to touch this row took it out of the study."""
        latest = self._latest_on(row)
        if latest is None:
            return False
        step, _ = latest
        return step.removes_rows

    def _latest_on(self, row: int) -> tuple[Step, Effect] | None:
        if not self._done or self._latest[row] < 0:
            return None
        return self._done[int(self._latest[row])]


def _note(step: Step, effect: Effect) -> str:
    if isinstance(step, Exclude | Filter) and step.reason:
        return f"Left out: {step.reason}"
    if isinstance(step, Correct):
        return f"Corrected: {step.column} {effect.summary}"
    if isinstance(step, Filter):
        return "Filtered out"
    return "Set aside" if isinstance(step, SetAside) else ""
