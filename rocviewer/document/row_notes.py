"""What the steps did to single rows of the prepared table."""

import numpy as np

from rocviewer.data.steps.compute import Compute
from rocviewer.data.steps.correct import Correct
from rocviewer.data.steps.exclude import Exclude
from rocviewer.data.steps.filter import Filter, SetAside
from rocviewer.data.steps.record import Preparation
from rocviewer.data.steps.step import Effect, Step


class RowNotes:
    """A row that several steps touched has the note of the last."""

    def __init__(self, preparation: Preparation | None, length: int) -> None:
        done = list(preparation.done()) if preparation else []
        self.computed = {step.name for step, _ in done if isinstance(step, Compute)}
        self._done = [pair for pair in done if len(pair[1].rows) and _note(*pair)]
        self._latest = np.full(length if self._done else 0, -1, np.int16)
        for place, (_, effect) in enumerate(self._done):
            self._latest[effect.rows] = place

    def __bool__(self) -> bool:
        return bool(self._done)

    def text(self, row: int) -> str:
        return _note(*self._done[self._latest[row]]) if self and self._latest[row] >= 0 else ""

    def is_removed(self, row: int) -> bool:
        return bool(self and self._latest[row] >= 0 and self._done[self._latest[row]][0].removes_rows)


def _note(step: Step, effect: Effect) -> str:
    if isinstance(step, Exclude | Filter) and step.reason:
        return f"Left out: {step.reason}"
    if isinstance(step, Correct):
        return f"Corrected: {step.column} {effect.summary}"
    return "Filtered out" if isinstance(step, Filter) else "Set aside" if isinstance(step, SetAside) else ""
