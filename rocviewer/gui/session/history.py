"""The projects that undo and redo go to."""

from dataclasses import dataclass, replace
from typing import Literal

from rocviewer.model.edits.project_edits import going_to, using_thresholds_of
from rocviewer.model.project import Project

Way = Literal["undo", "redo"]
_MOST_ENTRIES = 1000


@dataclass(frozen=True)
class _Entry:
    label: str  # of the edit between this project and its neighbour towards the present
    project: Project


class History:
    """The projects before and after the one on show. Edits in a row that share a gesture make one entry."""

    def __init__(self) -> None:
        self._entries: dict[Way, list[_Entry]] = {"undo": [], "redo": []}  # the nearest last
        self._gesture: object = None

    def label(self, way: Way) -> str | None:
        """The name of the edit that is next to be undone or redone, if there is one."""
        entries = self._entries[way]
        return entries[-1].label if entries else None

    def is_under_way(self, gesture: object) -> bool:
        """Whether the last edit was a step of this gesture, so that its next step needs no entry."""
        return gesture is not None and gesture is self._gesture

    def end_gesture(self) -> None:
        """Gives the next edit an entry of its own, whatever its gesture."""
        self._gesture = None

    def record(self, label: str, before: Project, gesture: object) -> None:
        """Notes an edit of the project `before`, after which nothing is left to redo."""
        if not self.is_under_way(gesture):
            self._entries["undo"] = [*self._entries["undo"][-_MOST_ENTRIES:], _Entry(label, before)]
        self._entries["redo"] = []
        self._gesture = gesture

    def take_back(self) -> Project:
        """Forgets the gesture that is under way, and gives the project from before it."""
        self.end_gesture()
        return self._entries["undo"].pop().project

    def destination(self, way: Way, latest: Project) -> Project:
        """The project that undo or redo would show. There must be an entry that way.

        It is at the threshold where the edit was made. Every other test keeps the one that it has in use in `latest`.
        """
        recorded = self._entries[way][-1].project
        place = recorded.place
        assert place.active is not None
        return going_to(using_thresholds_of(recorded, latest), place.study, place.active)

    def travel(self, way: Way, present: Project) -> None:
        """Moves by one entry, and keeps the `present` project for the way back."""
        self.end_gesture()
        way_back: Way = "redo" if way == "undo" else "undo"
        self._entries[way_back].append(replace(self._entries[way].pop(), project=present))
