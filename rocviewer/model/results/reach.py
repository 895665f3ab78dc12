"""How far a test's threshold can go before it rests on people of whose kind nobody was verified."""

from dataclasses import dataclass
from functools import cached_property
from weakref import WeakKeyDictionary

import numpy as np

from rocviewer.core import RocCurve
from rocviewer.core.arrays import Floats
from rocviewer.core.curve import cut_at, point_of, tallied
from rocviewer.core.rules import RULES, Cut
from rocviewer.model.rules.ranked import Ranked, Spans

LOOSEST = "loosest-known"  # the origins of a threshold that stands at the edge of what can be known
STRICTEST = "strictest-known"
EDGE_NAMES = {LOOSEST: "Loosest known", STRICTEST: "Strictest known"}
WHY_UNKNOWN = "some kinds of result were never verified"


@dataclass(frozen=True, eq=False)
class Reach:
    """Where one test's unverified results lie, in a study where a stratum has nobody verified."""

    curve: RocCurve  # of the verified
    unverified: Floats  # the ranks of the others' results
    most_suspicious: Floats  # the same, with a limit such as `<5` at its most suspicious end
    screened: float  # everyone with a valid result

    @cached_property
    def _first_unverified(self) -> float:
        is_higher = self.curve.direction == "higher"
        return float(self.most_suspicious.max() if is_higher else self.most_suspicious.min())

    def last_point_on(self, curve: RocCurve) -> int:
        """The last point of a curve on this scale that calls none of the unverified positive."""
        if not len(self.unverified):
            return len(curve.scores)
        return point_of(curve, Cut(RULES[curve.direction][1], self._first_unverified))

    @cached_property
    def last_point(self) -> int:
        """The last point of the test's own curve that calls none of the unverified positive.

        It is 0 where the most suspicious results were never verified, so that no threshold's positives were.
        """
        return self.last_point_on(self.curve)

    @cached_property
    def everyone(self) -> RocCurve:
        """A curve of the verified and the unverified together, of which only the scores mean anything.

        A value that is shortened or rounded must split the unverified as it did, too.
        """
        values = np.concatenate([self.curve.scores, self.unverified])
        return tallied(np.zeros(len(values), np.bool_), values, self.curve.direction, None)

    @property
    def edge(self) -> tuple[Cut, str]:
        """The default threshold and its origin: the loosest whose positives are known, if there is one.

        Otherwise it is the strictest that calls all the unverified positive, so that its negatives are known.
        """
        if self.last_point:
            return cut_at(self.curve, self.last_point), LOOSEST
        direction = self.curve.direction
        least_suspicious = self.unverified.min() if direction == "higher" else self.unverified.max()
        return Cut(RULES[direction][0], float(least_suspicious)), STRICTEST


_REACHES: WeakKeyDictionary[Ranked, Reach] = WeakKeyDictionary()


def reach_of(ranked: Ranked) -> Reach | None:
    """The reach of a test's thresholds. None where every kind of case has someone verified."""
    cases = ranked.cases
    if cases.unverified is None:
        return None
    if ranked not in _REACHES:
        scores = ranked.scores
        most_suspicious = scores.values
        if ranges := scores.all_ranges:
            spans = Spans.of(ranges, scores, ranked.curve.direction)
            most_suspicious = scores.values.copy()
            most_suspicious[ranges.cases] = spans.most
        numbered = cases.members(cases.unverified & ~np.isnan(scores.values))
        valid = scores.numbered | scores.worded.equivocal
        others = cases.sizes_of(cases.members(cases.unverified & valid.mask(len(cases))))
        screened = sum(cases.people(valid)) + int(others.sum())
        _REACHES[ranked] = Reach(ranked.curve, scores.values[numbered], most_suspicious[numbered], screened)
    return _REACHES[ranked]


def binding_reach(ranked: Ranked) -> Reach | None:
    """The reach where it limits a test. One that none of the unverified had has known rates at every threshold."""
    reach = reach_of(ranked)
    return reach if reach and len(reach.unverified) else None
