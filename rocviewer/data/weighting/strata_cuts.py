"""The cut on one test that best parts the verified from the rest."""

import math
from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from rocviewer.core.arrays import Floats, Ints, Mask
from rocviewer.data.weighting.strata_levels import TestLevels

# A rule that sends nobody on ends at a step. A share that only dwindles to nothing is no such rule.
_LEAST_STEP = 0.1
_AS_GOOD = 6.0  # A rounder cut may lose this much evidence, which chance alone would account for.


class Parting(NamedTuple):
    """A cut on one column's results, which may have decided who was verified."""

    sign: str  # >= or >
    value: float

    def meets(self, values: Floats) -> Mask:
        """Which of these results lie on the upper side of the cut."""
        return values >= self.value if self.sign == ">=" else values > self.value


def fit(tallies: Floats) -> Floats:
    """Twice the log likelihood of one share for each pair of counts. Its gain from a split is the G statistic."""
    shares = tallies / np.maximum(tallies.sum(axis=-1, keepdims=True), 1)
    doubled: Floats = 2 * (tallies * np.log(np.where(tallies > 0, shares, 1))).sum(axis=-1)
    return doubled


def evidence(below: Floats, whole: Floats) -> Floats:
    """For each tally of the cases below a cut, how strongly their share differs from that of the others."""
    above = whole - below
    gains = fit(below) + fit(above) - fit(whole)
    for side, other in ((below, above), (above, below)):
        dwindles = (side[:, 1] == 0) & (other[:, 1] < _LEAST_STEP * other.sum(axis=1))
        gains[dwindles | (side.sum(axis=1) == 0)] = 0
    return gains


def best_edge(tally: Floats) -> tuple[float, int]:
    """The evidence for the best cut between a test's levels, and the level at which its upper side begins."""
    if len(tally) < 2:
        return 0.0, 0
    gains = evidence(tally.cumsum(axis=0)[:-1], tally.sum(axis=0))
    return float(gains.max()), int(gains.argmax()) + 1


def parting_at(levels: TestLevels, members: Ints, level: int) -> Parting:
    """The best cut near this level, as the round number that a programme's rule would have."""
    if levels.grades:
        return Parting(">=", float(levels.edges[level - 1]))
    tally = levels.tally(members)[:-1]
    filled = np.flatnonzero(tally.sum(axis=1))
    first = filled[filled < level][-3:][0]
    last = filled[filled >= level][:3][-1]
    codes = levels.codes[members]
    near = members[(codes >= first) & (codes <= last)]
    values, places = np.unique(levels.values[near], return_inverse=True)
    below = tally[:first].sum(axis=0) + levels.screened.tally(places, len(values), near).cumsum(axis=0)[:-1]
    whole = tally.sum(axis=0)
    gains = evidence(below, whole)
    best = int(gains.argmax())
    is_as_good = (gains >= gains[best] - _AS_GOOD) & (gains > gains[best] / 2)
    # One verified case on the wrong side would stand for all whom the rule never sent on.
    if below[best, 1] in (0, whole[1]):
        is_as_good &= below[:, 1] == below[best, 1]
    for parting in _round_partings(float(values[best]), float(values[best + 1])):
        place = int(np.searchsorted(values, parting.value, "left" if parting.sign == ">=" else "right")) - 1
        if 0 <= place < len(gains) and is_as_good[place]:
            return parting
    return Parting(">", float(values[best]))


def _round_partings(low: float, high: float) -> Iterator[Parting]:
    """Cuts near these two neighbouring results, the roundest first."""
    anchors = [value for value in (high, low) if math.isfinite(value)] or [0.0]
    top = math.ceil(math.log10(max(map(abs, anchors)) or 1))
    for power in range(top, top - 15, -1):
        for step in (10.0**power, 10.0**power / 2):
            multiples = [rounding(anchor / step) for anchor in anchors for rounding in (math.floor, math.ceil)]
            for sign in (">=", ">"):
                yield from (Parting(sign, float(f"{multiple * step:.15g}") + 0.0) for multiple in multiples)
