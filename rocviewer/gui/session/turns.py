"""The queue in which changes to the project wait while a worker makes an earlier one."""

from collections import deque
from collections.abc import Callable
from typing import NamedTuple

from rocviewer.gui.session.tasks import Runner

Action = Callable[[], object]


class _Turn(NamedTuple):
    start: Action
    gesture: object


class Turns:
    """Starts actions in the order given, each once the runner is free."""

    def __init__(self, runner: Runner) -> None:
        self._runner = runner
        self._waiting: deque[_Turn] = deque()

    def add(self, start: Action, gesture: object) -> None:
        """Runs an action now, or has it wait. Of a gesture's steps that wait, only the last matters."""
        if gesture is not None and self._waiting and self._waiting[-1].gesture is gesture:
            self._waiting.pop()
        self._waiting.append(_Turn(start, gesture))
        self.go_on()

    def go_on(self) -> None:
        """Starts the actions that wait, until one of them keeps the runner busy."""
        while self._waiting and not self._runner.is_busy:
            self._waiting.popleft().start()

    def drop(self, gesture: object) -> None:
        """Drops the steps of this gesture that have not started."""
        self._waiting = deque(turn for turn in self._waiting if turn.gesture is not gesture)

    def clear(self) -> None:
        """Drops every action that has not started."""
        self._waiting.clear()
