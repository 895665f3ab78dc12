"""One threshold on one test's results, perhaps with an equivocal zone."""

from collections.abc import Hashable, Iterator
from dataclasses import dataclass

import numpy as np
from typing_extensions import override

from rocviewer.core.arrays import Ints
from rocviewer.core.calls import Calls, Tally
from rocviewer.core.case_set import CaseSet
from rocviewer.core.rules import Cut
from rocviewer.model.cache import CACHE
from rocviewer.model.rules.ranked import Ranked, Spans
from rocviewer.model.rules.rule import Rule, Specimens
from rocviewer.model.scores import Score

EITHER_SIDE = "a limit that could lie on either side"
IN_ZONE = "in the equivocal zone"


@dataclass(frozen=True)
class Cutoff(Rule):
    """Calls a case positive if its result meets the cut.

    A result that meets the zone's edge but not the cut is equivocal. So is a limit that could lie on either side.
    """

    score: Score
    cut: Cut
    zone: Cut | None = None

    @property
    @override
    def subject(self) -> Hashable:
        return self.score

    @override
    def call(self, specimens: Specimens) -> Calls:
        scores = specimens.scores(self.score)
        positive = self._meeting(specimens, self.cut, is_sure=True)
        not_negative = self._meeting(specimens, self.cut, is_sure=False) if scores.all_ranges else positive
        if self.zone:
            not_negative |= self._meeting(specimens, self.zone, is_sure=False)
        equivocal_words, invalid = scores.worded
        equivocal = (not_negative - positive) | equivocal_words
        length = len(scores.values)
        rest = CACHE.of(specimens.dataset).of_score(
            "without result",
            self.score,
            lambda: (scores.numbered | equivocal_words | invalid).others(length),
            inputs=scores,
        )
        return Calls(length, positive, equivocal, scores.numbered - not_negative, invalid, rest)

    def _meeting(self, specimens: Specimens, cut: Cut, is_sure: bool) -> CaseSet:
        """The entries that meet the cut: wherever in its range a limit lies, or else somewhere."""
        outermost = specimens.outermost_limits(self.score)
        binned = specimens.binned(self.score)
        if binned and binned.can_call(cut, outermost):
            bins = binned.bins
            return CACHE.of(specimens.dataset).get("meeting", (bins, cut), lambda: bins.meeting(cut), keep=4)
        scores = specimens.scores(self.score)
        meets = cut.calls(scores.values)
        if ranges := scores.all_ranges:
            spans = Spans.of(ranges, scores, cut.direction)
            meets[ranges.cases] = spans.surely_meet(cut, outermost) if is_sure else spans.may_meet(cut, outermost)
        return CaseSet.of(meets)

    @override
    def tally(self, specimens: Specimens, ranked: Ranked) -> Tally:
        return ranked.tally(self.cut, self.zone, lambda: specimens.calls(self))

    @override
    def reasons(self, specimens: Specimens) -> Iterator[tuple[str, Ints]]:
        scores = specimens.scores(self.score)
        is_equivocal = (specimens.calls(self).equivocal & scores.numbered).mask(len(scores.values))
        if ranges := scores.all_ranges:
            yield EITHER_SIDE, ranges.cases[is_equivocal[ranges.cases]]
            is_equivocal[ranges.cases] = False
        yield IN_ZONE, np.flatnonzero(is_equivocal)
