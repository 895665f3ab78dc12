"""A test's results in bins, which the window prepares for a large study so that a drag need not compare them all."""

from dataclasses import dataclass

import numpy as np

from rocviewer.core.bins import Bins
from rocviewer.core.rules import Cut, Direction
from rocviewer.data.dataset import Scores
from rocviewer.model.rules.ranked import Spans
from rocviewer.support.progress import Progress

FEWEST_BINNED = 400_000  # With fewer entries, it is as quick to compare them all.


@dataclass(frozen=True, eq=False)
class Binned:
    """The bins of a test's ranks, with the distinct ranges among its results."""

    bins: Bins
    spans: dict[Direction, Spans]  # empty if every result is exact

    @classmethod
    def of(cls, scores: Scores, progress: Progress) -> "Binned":
        """Puts these scores in bins."""
        spans: dict[Direction, Spans] = {}
        if ranges := scores.all_ranges:
            rising, _, _ = Spans.of(ranges, scores, "higher").distinct()
            spans = {"higher": rising, "lower": Spans(rising.ranks, rising.most, rising.least)}
        return cls(Bins.of(scores.values, progress), spans)

    def can_call(self, cut: Cut, outermost: tuple[float, ...]) -> bool:
        """Whether every range lies wholly on the side of the cut that its rank does, so that the bins can call it."""
        if not self.spans:
            return True
        spans = self.spans[cut.direction]
        as_ranked = cut.calls(spans.ranks)
        return all(np.array_equal(meet(cut, outermost), as_ranked) for meet in (spans.surely_meet, spans.may_meet))
