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
_UNITS = [Confusion(**{key: int(key == filled) for key in _KEYS}) for filled in _KEYS]  # one case in one cell


@dataclass(frozen=True, kw_only=True)
class ClusteredCounts(Confusion):
    """A matrix that knows each cluster's part in its cells, so that its intervals can allow for them.

    >>> cells = np.array([[2.0, 2, 0, 0], [0, 0, 0, 0], [0, 0, 0, 1], [0, 0, 2, 0]])  # a column for each cluster
    >>> counts = ClusteredCounts(tp=4, fp=0, tn=1, fn=2, by_cluster=lambda: cells)
    >>> counts.clusters_in((1, 0, 0, 1))  # those with a positive case
    3
    """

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
    """How many times clusters multiply a figure's variance. `slopes` gives its derivatives by TP, FP, TN and FN.

    Rao and Scott (1992), Biometrics 48: 577–585, though it is never taken to be under 1.

    Here both eyes of each of four patients agree, which doubles the sensitivity's variance. There is also a factor of
    4/3 for so few clusters.

    >>> cells = np.array([[2.0, 2, 0, 0], [0, 0, 0, 0], [0, 0, 0, 0], [0, 0, 2, 2]])
    >>> counts = ClusteredCounts(tp=4, fp=0, tn=0, fn=4, by_cluster=lambda: cells)
    >>> round(design_effect(counts, lambda: (1 / 16, 0, 0, -1 / 16)), 3)
    2.667
    """
    return counts.inflation(slopes(), (1, 1, 1, 1)) if isinstance(counts, ClusteredCounts) else 1.0


def share(counts: Confusion, parts: Fraction, confidence: float, method: IntervalMethod) -> Estimate:
    """A rate of a matrix, with the interval that its design calls for. `parts` gives its hits and its total.

    With weights that is Fay's (1999). With clusters alone it is Wilson's, for as many independent cases as they are
    worth (Rao and Scott 1992, Biometrics 48: 577–585). Otherwise `method` decides.

    >>> rate = share(Confusion(tp=10, fp=2, tn=8, fn=0), lambda c: (c.tp, c.positives), 0.95, "wilson")
    >>> rate.value, round(rate.low, 4)  # 10 / (10 + z²)
    (1.0, 0.7225)
    """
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
    """The covariance of AUCs whose cases come in clusters. None without two clusters in each class.

    Obuchowski (1997), Biometrics 53: 567–578. In `ill` and `well` each row is a test. Each column is a cluster's sum of
    placements less the AUC, over the size of that class.

    With one case in each cluster it is DeLong's variance, here for the placements 0.5 and 1 in each class.

    >>> ill = np.array([[-0.125, 0.125, 0, 0]])
    >>> well = np.array([[0, 0, 0.125, -0.125]])
    >>> obuchowski(ill, well, ill[0] != 0, well[0] != 0).tolist()
    [[0.125]]
    """
    sizes = [int(np.count_nonzero(has)) for has in (has_ill, has_well, has_ill | has_well)]
    if min(sizes) < 2:
        return None
    ill_factor, well_factor, factor = (size / (size - 1) for size in sizes)
    crossed = ill @ well.T
    covariance: Floats = ill_factor * (ill @ ill.T) + well_factor * (well @ well.T) + factor * (crossed + crossed.T)
    return covariance


def cluster_strata(has_ill: Mask, has_well: Mask) -> list[Ints]:
    """The clusters with just positives, with both classes, and with just negatives.

    An empty stratum is left out.

    >>> strata = cluster_strata(has_ill=np.array([True, False, True]), has_well=np.array([False, True, False]))
    >>> [stratum.tolist() for stratum in strata]
    [[0, 2], [1]]
    """
    strata = has_ill & ~has_well, has_ill & has_well, has_well & ~has_ill
    return [np.flatnonzero(stratum) for stratum in strata if stratum.any()]


def drawn_clusters(strata: Sequence[Ints], length: int, random: np.random.Generator) -> Ints:
    """How often each cluster is in a resample. Drawing within the strata keeps both classes in it.

    >>> copies = drawn_clusters([np.array([0, 2]), np.array([1])], 3, np.random.default_rng(1))
    >>> int(copies[0] + copies[2]), int(copies[1])
    (2, 1)
    """
    drawn = [stratum[random.integers(0, len(stratum), len(stratum))] for stratum in strata]
    return np.bincount(np.concatenate(drawn), minlength=length)


def sandwich(information: Floats, scores: Floats) -> Floats:
    """The covariance of a fit's coefficients, where the cases come in clusters.

    `scores` has a row for each coefficient, summed by cluster. This is the usual clustered sandwich with the factor
    G/(G − 1) for G clusters; see Zeileis, Köll and Graham (2020), Journal of Statistical Software 95(1).

    >>> sandwich(information=np.array([[4.0]]), scores=np.array([[1.0, -1.0]])).tolist()  # 2 × (1 + 1) / 4²
    [[0.25]]
    """
    clusters = max(int(np.count_nonzero(scores.any(axis=0))), 2)
    inverse = np.linalg.pinv(information, 1e-18, hermitian=True)
    covariance: Floats = clusters / (clusters - 1) * inverse @ (scores @ scores.T) @ inverse
    return covariance
