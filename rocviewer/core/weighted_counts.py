"""A matrix of estimated people, where each case seen stands for some number of them, and the intervals of its rates."""

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from itertools import compress
from typing import Generic, TypeVar

import numpy as np
from typing_extensions import override

from rocviewer.core.arrays import Floats
from rocviewer.core.confusion import Confusion, Seen
from rocviewer.core.intervals import Estimate

Sums = TypeVar("Sums", float, Floats)  # at one threshold, or at each of many
PerCell = Sequence[float]  # for TP, FP, TN and FN
_FAR = 50  # on the log scale; it keeps the limits of a ratio of single cases finite


@dataclass(frozen=True, kw_only=True)
class WeightedCounts(Confusion):
    """A matrix in which each cell is the sum of its cases' weights.

    >>> from rocviewer.core.curve import roc_curve
    >>> counts = roc_curve([1, 1, 0, 0], [1, 0, 1, 0], weights=[3, 1, 1, 1]).at(1)
    >>> counts.tp, counts.seen.tp
    (3.0, 1)
    >>> counts.rate(hits=(1, 0, 0, 0), among=(1, 0, 0, 1), confidence=0.95).value  # sensitivity
    0.75
    """

    cases: Seen
    squares: PerCell  # the sums of the weights' squares
    heaviest: PerCell  # that a case in each cell could have had: the largest weight among all cases with its call
    # Whether anyone in a stratum where nobody was verified has a positive call, and a negative one.
    has_unverified_positives: bool = False
    has_unverified_negatives: bool = False
    by_cluster: Callable[[], Floats] | None = field(default=None, compare=False, repr=False)  # a row for each cell

    @property
    @override
    def seen(self) -> Seen:
        return self.cases

    @property
    @override
    def is_weighted(self) -> bool:
        return True

    @cached_property
    def _clusters(self) -> Floats | None:
        return None if self.by_cluster is None else self.by_cluster()

    def variance(self, slopes: PerCell) -> float:
        """The linearised variance of a figure that has these derivatives by the cells, and ignores their scale.

        Binder (1983), International Statistical Review 51: 279–292.
        """
        return _independent_variance(self, slopes) * self.cluster_effect(slopes)

    def cluster_effect(self, slopes: PerCell) -> float:
        """How many times clusters multiply that variance; at least 1."""
        if self._clusters is None:
            return 1.0
        independent = _independent_variance(self, slopes)
        is_involved = [float(slope != 0) for slope in slopes]
        clusters = np.count_nonzero(np.array(is_involved) @ self._clusters)
        if clusters < 2 or not independent:
            return self._effect_of_sizes(is_involved)
        errors = np.array(slopes) @ self._clusters
        return max(float(clusters / (clusters - 1) * (errors @ errors)) / independent, 1.0)

    def rate(self, hits: PerCell, among: PerCell, confidence: float) -> Estimate:
        """The share that some cells have of others; each is marked by a 1. The interval is Fay's (1999).

        Each limit allows for one more case on the other side, as heavy as any that could have been there. With equal
        weights it is Clopper and Pearson's interval.
        """
        key = tuple(hits), tuple(among), confidence
        if key not in self._rates:
            misses = tuple(whole - part for part, whole in zip(hits, among, strict=True))
            rate, rest = self._rate_and_rest(hits, misses, confidence)
            self._rates[key] = rate
            self._rates[misses, tuple(among), confidence] = rest
        return self._rates[key]

    @cached_property
    def _rates(self) -> dict[tuple[PerCell, PerCell, float], Estimate]:
        # A cache: the metrics ask for five rates and their complements fourteen times, at every step of a drag.
        return {}

    def _rate_and_rest(self, hits: PerCell, misses: PerCell, confidence: float) -> tuple[Estimate, Estimate]:
        hit_side = self._side(hits)
        miss_side = self._side(misses)
        total = hit_side.people + miss_side.people
        if not total:
            return Estimate(None), Estimate(None)
        rate = hit_side.people / total
        rest = miss_side.people / total
        if 0 < rate < 1:
            effect = self.cluster_effect([hit * rest - miss * rate for hit, miss in zip(hits, misses, strict=True)])
        else:
            effect = self._effect_of_sizes([hit + miss for hit, miss in zip(hits, misses, strict=True)])
        low = _lower_limit(hit_side, miss_side, effect, confidence)
        rest_low = _lower_limit(miss_side, hit_side, effect, confidence)
        return Estimate(rate, low, 1 - rest_low), Estimate(rest, rest_low, 1 - low)

    def _effect_of_sizes(self, among: PerCell) -> float:
        """The clusters' effect with each counted as one case, for a rate that has no spread."""
        squares = float(np.dot(among, self.squares))
        if self._clusters is None or not squares:
            return 1.0
        sums = np.array(among) @ self._clusters
        return max(float(sums @ sums) / squares, 1.0)

    def _side(self, cells: PerCell) -> "RateSide[float]":
        return RateSide(
            people=sum(compress(self.cells, cells)),
            squares=sum(compress(self.squares, cells)),
            heaviest=max(compress(self.heaviest, cells)) or max(self.heaviest),
        )


@dataclass(frozen=True)
class RateSide(Generic[Sums]):
    """The cells that a rate counts for it, or those that it counts against it."""

    people: Sums
    squares: Sums
    heaviest: Sums


def _independent_variance(counts: WeightedCounts, slopes: PerCell) -> float:
    return sum(slope * slope * squares for slope, squares in zip(slopes, counts.squares, strict=True))


def _lower_limit(hits: RateSide[float], misses: RateSide[float], effect: float, confidence: float) -> float:
    return float(fay_lower_limits(hits, misses, effect, confidence)) if hits.people else 0.0


def fay_lower_limits(hits: RateSide[Sums], misses: RateSide[Sums], effect: float, confidence: float) -> Floats:
    """The lower limit of the weighted share of hits, at one threshold or at many. There must be hits.

    Fay (1999), Communications in Statistics: Theory and Methods 28: 2141–2160. `effect` is how many times clusters
    multiply the variance.

    With equal weights it is Clopper and Pearson's limit, which for 10 of 10 is the tenth root of 0.025.

    >>> hits = RateSide(people=20.0, squares=40.0, heaviest=2.0)
    >>> misses = RateSide(people=0.0, squares=0.0, heaviest=2.0)
    >>> round(float(fay_lower_limits(hits, misses, 1.0, 0.95)), 4)
    0.6915
    """
    from scipy.special import fdtri  # slow to import, and most runs never need it

    # In a cluster, the case that happened not to be drawn would have brought others like it.
    extra = misses.heaviest * effect
    padded = misses.people + extra
    hit_freedom = 2 * hits.people**2 / (hits.squares * effect)
    miss_freedom = 2 * padded**2 / (misses.squares * effect + extra**2)
    odds: Floats = hits.people / padded * fdtri(hit_freedom, miss_freedom, (1 - confidence) / 2)
    return odds / (1 + odds)


def ratio_of(top: Estimate, bottom: Estimate) -> Estimate:
    """One estimate over another, with limits that are recovered from theirs on the log scale.

    Zou and Donner (2008), Statistics in Medicine 27: 1693–1702. Here margins of 3 and 4 doublings make one of 5.

    >>> ratio = ratio_of(Estimate(8.0, 1.0, 64.0), Estimate(1.0, 1 / 16, 16.0))
    >>> ratio.value, round(ratio.low, 6), round(ratio.high, 6)
    (8.0, 0.25, 256.0)
    """
    if top.value is None or not bottom.value:
        return Estimate(None)
    ratio = top.value / bottom.value
    if not (ratio and top.low and top.high and bottom.low and bottom.high):
        return Estimate(ratio)
    down = math.hypot(math.log(top.value / top.low), math.log(bottom.high / bottom.value))
    up = math.hypot(math.log(top.high / top.value), math.log(bottom.value / bottom.low))
    return Estimate(ratio, ratio * math.exp(-min(down, _FAR)), ratio * math.exp(min(up, _FAR)))
