"""How well two gradings of the same specimens agree, where the grades have an order.

Weighted kappa is Cohen's (Psychological Bulletin 1968; 70: 213–220), with the linear weights 1 − |i − j| / (k − 1).
Its variance is that of Fleiss, Cohen and Everitt (Psychological Bulletin 1969; 72: 323–327). Where specimens come in
clusters, each variance is multiplied by its design effect, which is never taken to be under 1.
"""

import math
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from rocviewer.core.arrays import Floats, Ints, Mask
from rocviewer.core.intervals import Estimate, IntervalMethod, normal_quantile, proportion, wilson_at

_NO_VARIANCE = 1e-20


@dataclass(frozen=True, eq=False)
class GradedPairs:
    """Specimens that a test and a comparator have both graded.

    Each array has an entry for each row of data. A grade is its place in the order, from 0.

    Here the weighted agreement is 7/8, where chance would give 9/16.

    >>> pairs = GradedPairs(3, test=np.array([0, 1, 2, 1]), comparator=np.array([0, 1, 2, 2]), counts=np.full(4, 5))
    >>> pairs.table.tolist()
    [[5, 0, 0], [0, 5, 5], [0, 0, 5]]
    >>> pairs.agreement(0, 0.95, "wilson").value, pairs.within(1)
    (0.75, 20)
    >>> round(pairs.weighted_kappa(0.95).value, 3)  # (7/8 − 9/16) / (1 − 9/16)
    0.714
    """

    grades: int
    test: Ints
    comparator: Ints
    counts: Ints  # how many specimens each entry is; above zero
    clusters: Ints | None = None

    @cached_property
    def table(self) -> Ints:
        """The specimens counted with a row for each of the test's grades and a column for the comparator's."""
        cells = np.bincount(self.test * self.grades + self.comparator, self.counts, self.grades**2)
        return cells.astype(np.int64).reshape(self.grades, self.grades)

    @cached_property
    def total(self) -> int:
        """How many specimens there are."""
        return int(self.counts.sum())

    @cached_property
    def steps(self) -> Ints:
        """How many grades the test reads above the comparator."""
        return self.test - self.comparator

    def size_of(self, entries: Mask) -> int:
        """How many specimens these entries are."""
        return int(self.counts[entries].sum())

    def within(self, steps: int) -> int:
        """How many specimens differ by at most this many grades."""
        return self.size_of(np.abs(self.steps) <= steps)

    def agreement(self, steps: int, confidence: float, method: IntervalMethod) -> Estimate:
        """The share of the specimens that differ by at most this many grades."""
        hits = self.within(steps)
        if self.clusters is None or not self.total:
            return proportion(hits, self.total, confidence, method)
        rate = hits / self.total
        if hits in (0, self.total):  # Nothing shows how alike a cluster's specimens are, so each counts as one.
            return wilson_at(rate, len(np.unique(self.clusters)), confidence)
        inflation = self._design_effect(np.where(np.abs(self.steps) <= steps, 1 - rate, -rate))
        return wilson_at(rate, self.total / inflation, confidence)

    def weighted_kappa(self, confidence: float) -> Estimate:
        """Agreement beyond chance, with part credit for near grades (Cohen 1968).

        It has no value where all specimens are in one cell, and no interval where its variance is zero.
        """
        if not self.total or self.table.diagonal().max() == self.total:
            return Estimate(None)
        places = np.arange(self.grades)
        weights = 1 - np.abs(places[:, None] - places) / (self.grades - 1)
        shares = self.table / self.total
        by_test = shares.sum(axis=1)
        by_comparator = shares.sum(axis=0)
        chance = float(by_test @ weights @ by_comparator)
        observed = float((weights * self.table).sum()) / self.total
        kappa = (observed - chance) / (1 - chance)
        margins = (weights @ by_comparator)[:, None] + by_test @ weights
        # What one specimen in each cell does to kappa. Its mean square is the published variance.
        influence = (weights - margins * (1 - kappa) - (kappa - chance * (1 - kappa))) / (1 - chance)
        variance = float((shares * influence**2).sum()) / self.total
        if variance < _NO_VARIANCE:
            return Estimate(kappa)
        variance *= self._design_effect(influence[self.test, self.comparator])
        margin = normal_quantile(confidence) * math.sqrt(variance)
        return Estimate(kappa, max(kappa - margin, -1.0), min(kappa + margin, 1.0))

    def _design_effect(self, influence: Floats) -> float:
        """How many times clusters multiply the variance of a figure on which each entry has this influence."""
        if self.clusters is None:
            return 1.0
        sums = np.bincount(np.unique(self.clusters, return_inverse=True)[1], influence * self.counts)
        if len(sums) < 2:
            return float(self.total)
        independent = float(influence**2 @ self.counts)
        return max(len(sums) / (len(sums) - 1) * float(sums @ sums) / independent, 1.0)
