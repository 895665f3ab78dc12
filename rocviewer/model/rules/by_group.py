"""A threshold that differs by group."""

from collections.abc import Hashable, Iterator
from dataclasses import dataclass, replace

import numpy as np
from typing_extensions import override

from rocviewer.core.arrays import Ints
from rocviewer.core.calls import Calls
from rocviewer.core.case_set import CaseSet
from rocviewer.data.groups import group_key
from rocviewer.model.cache import CACHE
from rocviewer.model.rules.cutoff import Cutoff
from rocviewer.model.rules.rule import Rule, Specimens
from rocviewer.model.scores import Score


@dataclass(frozen=True)
class ByGroup(Rule):
    """A cutoff for each group. A case that is in none of these groups has no result."""

    score: Score
    column: str
    edges: tuple[float, ...]  # where a column of numbers is cut into groups
    cutoffs: tuple[tuple[str, Cutoff], ...]  # by the group's name

    @property
    @override
    def subject(self) -> Hashable:
        return self.score, self.column

    @override
    def call(self, specimens: Specimens) -> Calls:
        scores = specimens.scores(self.score)
        members = self._members(specimens)
        positive = equivocal = negative = CaseSet.empty(len(scores.values))
        for name, cutoff in self.cutoffs:
            if group := members.get(group_key(name)):
                calls = specimens.calls(cutoff)
                positive |= calls.positive & group
                equivocal |= calls.equivocal & group
                negative |= calls.negative & group
        # A failed run is one in any group.
        return Calls(len(scores.values), positive, equivocal, negative, scores.worded.invalid)

    def _members(self, specimens: Specimens) -> dict[str, CaseSet]:
        def read() -> dict[str, CaseSet]:
            names, codes = specimens.groups(self.column, self.edges)
            return {group_key(name): CaseSet.of(codes == code) for code, name in enumerate(names)}

        return CACHE.of(specimens.dataset).get("members", (self.column, self.edges, specimens.table), read, keep=8)

    @override
    def reasons(self, specimens: Specimens) -> Iterator[tuple[str, Ints]]:
        calls = specimens.calls(self)
        members = self._members(specimens)
        for name, cutoff in self.cutoffs:
            if group := members.get(group_key(name)):
                is_member = group.mask(calls.length)
                yield from ((why, entries[is_member[entries]]) for why, entries in cutoff.reasons(specimens))
        yield self.why_ungrouped, np.flatnonzero(self.ungrouped(specimens).mask(calls.length))

    @property
    def why_ungrouped(self) -> str:
        """The reason that is given for a case that has a result but no group."""
        return f"in no known group of {self.column}"

    def ungrouped(self, specimens: Specimens) -> CaseSet:
        """The entries that have a valid result, but no threshold to call it by."""
        scores = specimens.scores(self.score)
        return (scores.numbered | scores.worded.equivocal) - specimens.calls(self).valid

    def without_zone(self) -> "ByGroup":
        """The same cutoffs, with no equivocal zone in any group."""
        return replace(self, cutoffs=tuple((name, replace(cutoff, zone=None)) for name, cutoff in self.cutoffs))
