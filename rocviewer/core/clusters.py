"""Counts whose cases come in clusters, such as two eyes of one patient, and what that does to their uncertainty."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from functools import cached_property

import numpy as np

from rocviewer.core.arrays import Floats, Ints, Mask
from rocviewer.core.confusion import Confusion
from rocviewer.core.intervals import Estimate, IntervalMethod, proportion, wilson_at
from rocviewer.core.weighted_counts import WeightedCounts

Weights = Sequence[float]  # for TP, FP, TN and FN
Fraction = Callable[[Confusion], tuple[float, float]]
_KEYS = ("tp", "fp", "tn", "fn")
_UNITS = [Confusion(**{key: int(key == own) for key in _KEYS}) for own in _KEYS]


@dataclass(frozen=True, kw_only=True)
class ClusteredCounts(Confusion):
    by_cluster: Callable[[], Floats] = field(compare=False, repr=False)  # a row each for TP, FP, TN and FN

    @cached_property
    def _summary(self) -> tuple[Floats, Ints]:
        """The rows' cross products, and how many clusters fill each of the 16 combinations of cells."""
        cells = self.by_cluster()
        filled = sum((row > 0).view(np.uint8) << place for place, row in enumerate(cells))
        return cells @ cells.T, np.bincount(filled, minlength=16)

    def clusters_in(self, cells: Weights) -> int:
        """How many clusters have a case in any of the cells whose weight is not zero."""
        wanted = sum(1 << place for place, weight in enumerate(cells) if weight)
        return sum(size for filled, size in enumerate(self._summary[1].tolist()) if filled & wanted)

    def inflation(self, slopes: Weights, among: Weights) -> float:
        """The variance of a figure with these slopes, over what it would be with independent cases; at least 1."""
        slope = np.array(slopes, np.float64)
        clusters = self.clusters_in(among)
        if not (independent := float(slope**2 @ [self.tp, self.fp, self.tn, self.fn])):
            return 1.0
        if clusters < 2:
            return float(self.total)
        return max(clusters / (clusters - 1) * float(slope @ self._summary[0] @ slope) / independent, 1.0)


def design_effect(counts: Confusion, slopes: Callable[[], Weights]) -> float:
    """How many times clusters multiply a figure's variance. `slopes` gives its derivatives by TP, FP, TN and FN."""
    return counts.inflation(slopes(), (1, 1, 1, 1)) if isinstance(counts, ClusteredCounts) else 1.0


def share(counts: Confusion, parts: Fraction, confidence: float, method: IntervalMethod) -> Estimate:
    """With weights, Fay's interval. With clusters alone, Wilson's for as many independent cases as they are worth."""
    hits, total = parts(counts)
    if not (total and isinstance(counts, ClusteredCounts | WeightedCounts)):
        return proportion(int(hits), int(total), confidence, method)
    tops, bottoms = zip(*map(parts, _UNITS), strict=True)
    if isinstance(counts, WeightedCounts):
        return counts.rate(tops, bottoms, confidence)
    rate = hits / total
    if hits in (0, total) or counts.clusters_in(bottoms) < 2:
        return wilson_at(rate, counts.clusters_in(bottoms), confidence)
    slopes = [top - rate * bottom for top, bottom in zip(tops, bottoms, strict=True)]
    return wilson_at(rate, total / counts.inflation(slopes, bottoms), confidence)


def obuchowski(ill: Floats, well: Floats, has_ill: Mask, has_well: Mask) -> Floats | None:
    """Obuchowski's (1997) covariance of AUCs. It needs two clusters in each class.

    Each row is a test. Each column is a cluster's sum of placements less the AUC, over the size of that class.
    """
    sizes = [int(np.count_nonzero(has)) for has in (has_ill, has_well, has_ill | has_well)]
    if min(sizes) < 2:
        return None
    ill_factor, well_factor, factor = (size / (size - 1) for size in sizes)
    crossed = ill @ well.T
    covariance: Floats = ill_factor * (ill @ ill.T) + well_factor * (well @ well.T) + factor * (crossed + crossed.T)
    return covariance


def cluster_strata(has_ill: Mask, has_well: Mask) -> list[Ints]:
    """The clusters with just positives, with both classes, and with just negatives."""
    strata = has_ill & ~has_well, has_ill & has_well, has_well & ~has_ill
    return [np.flatnonzero(stratum) for stratum in strata if stratum.any()]


def drawn_clusters(strata: Sequence[Ints], length: int, random: np.random.Generator) -> Ints:
    """How often each cluster is in a resample. Drawing within the strata keeps both classes in it."""
    return np.bincount(
        np.concatenate([one[random.integers(0, len(one), len(one))] for one in strata]), minlength=length
    )


def sandwich(information: Floats, scores: Floats) -> Floats:
    """The covariance of a fit's coefficients. `scores` has a row for each, summed by cluster."""
    clusters = max(int(np.count_nonzero(scores.any(axis=0))), 2)
    inverse = np.linalg.pinv(information, 1e-18, hermitian=True)
    covariance: Floats = clusters / (clusters - 1) * inverse @ (scores @ scores.T) @ inverse
    return covariance
