"""A ROC curve whose cases come in clusters. Its estimates are the plain curve's; its uncertainty is not."""

import math
from dataclasses import dataclass
from functools import cached_property

import numpy as np
from typing_extensions import override

from rocviewer.core import draws
from rocviewer.core.arrays import Floats, Ints, Mask
from rocviewer.core.auc import Auc, AucInterval, area_and_se, with_interval
from rocviewer.core.clusters import ClusteredCounts, cluster_strata, drawn_clusters, obuchowski
from rocviewer.core.confusion import Confusion
from rocviewer.core.curve import RocCurve
from rocviewer.core.rules import Direction


@dataclass(frozen=True, eq=False)
class ClusteredCurve(RocCurve):
    """A curve that knows each case's cluster, for its intervals and resamples. Made by `clustered_curve`."""

    members: tuple[Ints, Ints]  # the cluster of each positive and of each negative, in the curve's order
    length: int  # of an array with one entry for each cluster

    @cached_property
    def _sizes(self) -> tuple[Floats, Floats]:
        ill, well = (np.bincount(members, minlength=self.length).astype(np.float64) for members in self.members)
        return ill, well

    @cached_property
    def _has(self) -> tuple[Mask, Mask]:
        return self._sizes[0] > 0, self._sizes[1] > 0

    @property
    def clusters(self) -> int:
        """How many clusters have a case on the curve."""
        return int(np.count_nonzero(self._has[0] | self._has[1]))

    def summed(self, if_ill: Floats, if_well: Floats) -> tuple[Floats, Floats]:
        """Each cluster's sums over its positives and its negatives, given a value for each distinct score."""
        sides = zip(self.members, (if_ill, if_well), (self.tp, self.fp), strict=True)
        ill, well = (
            np.bincount(members, np.repeat(values, np.diff(upto)), self.length) for members, values, upto in sides
        )
        return ill.astype(np.float64, copy=False), well.astype(np.float64, copy=False)

    def deviations(self, area: float) -> tuple[Floats, Floats]:
        """Each cluster's part in the AUC's error, through its positives and through its negatives."""
        ill, well = self.summed(self.fp[1:] + self.fp[:-1], self.tp[1:] + self.tp[:-1])
        ill = ((1 - area) * self._sizes[0] - ill / (2 * self.negatives)) / self.positives
        well = (well / (2 * self.positives) - area * self._sizes[1]) / self.negatives
        return ill, well

    def _independent(self) -> tuple[int, int]:
        """How many clusters have a positive case, and how many a negative one."""
        return int(np.count_nonzero(self._has[0])), int(np.count_nonzero(self._has[1]))

    @cached_property
    @override
    def _area_and_se(self) -> tuple[float, float | None]:
        area, plain = area_and_se(self.tp, self.fp)
        ill, well = self.deviations(area)
        variance = None if plain is None else obuchowski(ill[None], well[None], *self._has)
        se = math.sqrt(variance.item()) if variance is not None and variance.item() > 1e-24 else None
        return area, se

    @override
    def auc_at(self, confidence: float, interval: AucInterval = "cautious") -> Auc:
        # The rank test needs independent cases, so the p is Obuchowski's with either interval.
        return with_interval(*self._area_and_se, *self._independent(), confidence, interval, "obuchowski")

    @override
    def _between(self, start: int, end: int) -> Confusion:
        def by_cluster() -> Floats:
            cells = np.empty((4, self.length))
            for row, members, upto in zip(cells, self.members, (self.tp, self.fp), strict=False):
                row[:] = np.bincount(members[upto[start] : upto[end]], minlength=self.length)
            ill_sizes, well_sizes = self._sizes
            cells[2] = well_sizes - cells[1]  # TN
            cells[3] = ill_sizes - cells[0]  # FN
            return cells

        plain = RocCurve._between(self, start, end)
        return ClusteredCounts(tp=plain.tp, fp=plain.fp, tn=plain.tn, fn=plain.fn, by_cluster=by_cluster)

    @cached_property
    def _strata(self) -> list[Ints]:
        return cluster_strata(*self._has)

    @override
    def resampler(self, points: Ints) -> draws.Resampler:
        sizes = self.positives, self.negatives
        return draws.by_cluster(lambda random: self.weighted(self.drawn(random), points), sizes)

    def drawn(self, random: np.random.Generator) -> Ints:
        """How often each cluster is in a new resample."""
        return drawn_clusters(self._strata, self.length, random)

    def weighted(self, weights: Ints, points: Ints) -> tuple[Floats, Floats]:
        """TP and FP at these points, with each cluster counted as often as its weight."""
        sides = zip(self.members, (self.tp, self.fp), strict=True)
        tp, fp = (np.append(0.0, np.cumsum(weights[members]))[upto[points]] for members, upto in sides)
        return tp, fp


def clustered_curve(
    positive: Mask, values: Floats, direction: Direction, counts: Ints | None, clusters: Ints, length: int
) -> ClusteredCurve:
    """The curve of cases in clusters, which are numbered below `length`.

    It makes no checks, like `tallied`, so the curve may lack a class.

    A second, identical result from each of four patients adds nothing, so the variance stays DeLong's 0.125 for four.

    >>> ill = np.array([False, False, True, True])
    >>> curve = clustered_curve(ill, np.array([1.0, 3, 2, 4]), "higher", np.array([2, 2, 2, 2]), np.arange(4), 4)
    >>> curve.cases, curve.clusters, round(curve.auc.se**2, 6)
    ((4, 4), 4, 0.125)
    """
    order = np.argsort(values)[:: -1 if direction == "higher" else 1]
    if counts is not None:
        order = np.repeat(order, counts[order])
    ordered = values[order]
    is_ill = positive[order]
    ranked = clusters[order]
    # The last case of each run of equal scores. The slice leaves none where there are no cases.
    ends = np.append(np.flatnonzero(ordered[1:] != ordered[:-1]), len(order) - 1)[: len(order)]
    tp = np.append(0, np.cumsum(is_ill)[ends])
    members = np.compress(is_ill, ranked), np.compress(~is_ill, ranked)
    return ClusteredCurve(ordered[ends], tp, np.append(0, ends + 1) - tp, direction, members, length)
