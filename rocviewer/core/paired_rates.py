"""Two tests' calls in the same cases: the differences between their rates, and the ratios."""

import math
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from itertools import product
from typing import NamedTuple

import numpy as np

from rocviewer.core import rate_tests
from rocviewer.core.arrays import Floats
from rocviewer.core.calls import CELLS, Call, Calls, CountedAs
from rocviewer.core.cases import Cases
from rocviewer.core.crossing import crossed
from rocviewer.core.intervals import Estimate, least_significant, log_interval, normal_quantile, two_sided_p
from rocviewer.core.rate_tests import PairedRates
from rocviewer.core.weighing import Sums

_UNKNOWN = PairedRates(Estimate(None), None)
_GAP = np.array([0.0, 1.0, -1.0, 0.0])  # what a case in each cell adds to A's hits less B's
_NO_SPREAD = 1e-24
_Kinds = Sequence[Call]


class Ratios(NamedTuple):
    """Each rate of test A over the same rate of test B."""

    sensitivity: Estimate
    specificity: Estimate
    false_positive: Estimate


@dataclass(frozen=True)
class Paired:
    """How two tests' rates compare in the same cases: A less B, and A over B."""

    sensitivity: PairedRates
    specificity: PairedRates
    ratios: Ratios

    def untested(self) -> "Paired":
        """The same figures without limits or p-values."""
        return Paired(
            sensitivity=PairedRates(Estimate(self.sensitivity.difference.value), None),
            specificity=PairedRates(Estimate(self.specificity.difference.value), None),
            ratios=Ratios(*(Estimate(ratio.value) for ratio in self.ratios)),
        )


@dataclass(frozen=True, eq=False)
class _Crossed:
    """One class in four cells: the hits of both tests, of A only, of B only, and of neither."""

    people: Floats
    squares: Floats  # the sums of the weights' squares
    heaviest: Floats | None  # the largest weight among the cases of either class that have each cell's calls
    by_cluster: Floats | None  # a row for each cell

    def with_misses_as_hits(self) -> "_Crossed":
        heaviest = None if self.heaviest is None else self.heaviest[::-1]
        by_cluster = None if self.by_cluster is None else self.by_cluster[::-1]
        return _Crossed(self.people[::-1], self.squares[::-1], heaviest, by_cluster)

    def cluster_effect(self, slopes: Floats) -> float:
        """How many times clusters multiply the variance of a figure with these derivatives; at least 1."""
        if self.by_cluster is None:
            return 1.0
        sizes = self.by_cluster.sum(axis=0)
        clusters = int(np.count_nonzero(sizes))
        independent = float(slopes**2 @ self.squares)
        if clusters < 2 or independent < _NO_SPREAD:  # With no spread to measure it by, a cluster counts as one case.
            return max(float(sizes @ sizes) / float(self.squares.sum()), 1.0)
        errors = slopes @ self.by_cluster
        return max(clusters / (clusters - 1) * float(errors @ errors) / independent, 1.0)

    def linearised(self, figure: "_Figure", unseen: Floats | None) -> Iterator[tuple[float, float]]:
        """A figure and its variance: as it is, and then with half a case of each cell's `unseen` weight added."""
        value, slopes = figure(self.people)
        effect = self.cluster_effect(slopes)
        yield value, effect * float(slopes**2 @ self.squares)
        if unseen is None:
            return
        # In a cluster, the case that happened not to be drawn would have brought others like it.
        for extra in np.diag(unseen * effect):
            value, slopes = figure(self.people + extra / 2)
            yield value, float(slopes**2 @ (effect * self.squares + extra**2 / 2))


_Figure = Callable[[Floats], tuple[float, Floats]]  # of the four cells, with its derivatives by them


def _gap(people: Floats) -> tuple[float, Floats]:
    difference = float(_GAP @ people / people.sum())
    return difference, (_GAP - difference) / people.sum()


def _log_ratio(people: Floats) -> tuple[float, Floats]:
    hits_a = float(people[0] + people[1])
    hits_b = float(people[0] + people[2])
    return math.log(hits_a / hits_b), np.array([1 / hits_a - 1 / hits_b, 1 / hits_a, -1 / hits_b, 0.0])


def _difference(table: _Crossed, confidence: float) -> PairedRates:
    if table.heaviest is not None:
        return _weighted_difference(table, table.heaviest, confidence)
    if table.by_cluster is not None:
        by_cluster = table.by_cluster
        return rate_tests.clustered_paired_rates(by_cluster[1], by_cluster[2], by_cluster.sum(axis=0), confidence)
    shared_hits, only_a, only_b, neither = map(round, table.people.tolist())
    return rate_tests.paired_rates(only_a, only_b, shared_hits + only_a + only_b + neither, confidence)


def _weighted_difference(table: _Crossed, heaviest: Floats, confidence: float) -> PairedRates:
    """The outer limits, and the least significant p, allowing for a heavy case that happened not to be drawn."""
    if not table.people.any():
        return _UNKNOWN
    # Where no case has a cell's calls, one that had them is taken to be of the usual weight.
    unseen = np.where(heaviest > 0, heaviest, table.squares.sum() / table.people.sum())
    values, variances = np.array(list(table.linearised(_gap, unseen))).T
    errors = np.sqrt(variances)
    margins = normal_quantile(confidence) * errors
    low = max(float((values - margins).min()), -1.0)
    high = min(float((values + margins).max()), 1.0)
    has_spread = variances > _NO_SPREAD
    z = least_significant((values[has_spread] / errors[has_spread]).tolist())
    return PairedRates(Estimate(values.item(0), low, high), two_sided_p(z))


def _ratio(table: _Crossed, confidence: float) -> Estimate:
    """A's rate over B's. With equal weights, the log's variance is (b + c)/((a + b)(a + c)), and no case is added."""
    shared_hits, only_a, only_b, _ = table.people.tolist()
    if not shared_hits + only_b:
        return Estimate(None)
    ratio = (shared_hits + only_a) / (shared_hits + only_b)
    if not (ratio and only_a + only_b):
        return Estimate(ratio)
    unseen = None
    if table.heaviest is not None:
        usual = table.squares[:3].sum() / table.people[:3].sum()
        unseen = np.maximum(table.heaviest - usual, 0.0)
    intervals = [
        log_interval(math.exp(log), variance, confidence) for log, variance in table.linearised(_log_ratio, unseen)
    ]
    return Estimate(
        ratio, min(interval.low or 0.0 for interval in intervals), max(interval.high or 0.0 for interval in intervals)
    )


def _crossed(
    cases: Cases, tests: tuple[Calls, Calls], sums: Sums | None, side: int, hit: _Kinds, miss: _Kinds
) -> _Crossed:
    """One class by both tests' calls. `side` is its place, and `hit` and `miss` the calls that count as such."""
    patterns = list(product((hit, miss), repeat=2))
    cells = [cases.classes[side] & tests[0].among(first) & tests[1].among(second) for first, second in patterns]
    by_cluster = None if cases.clusters is None else np.array([cases.by_cluster(cell) for cell in cells])
    if sums is None:
        sizes = np.array([cell.size(cases.counts) for cell in cells], np.float64)
        return _Crossed(sizes, sizes, None, by_cluster)
    places = [np.ix_(first, second) for first, second in patterns]
    people = np.array([sums.people[side][place].sum() for place in places])
    squares = np.array([sums.squares[side][place].sum() for place in places])
    heaviest = np.array([sums.heaviest[place].max() for place in places])
    return _Crossed(people, squares, heaviest, by_cluster)


def paired(cases: Cases, first: Calls, second: Calls, counted_as: CountedAs, confidence: float) -> Paired:
    """The first test against the second, in the cases that count for both.

    Where some were never verified, only the ratios of positive calls can be known, and only if none of those has one.

    The differences are those of `rate_tests`, and the ratios' intervals those of Cheng and Macaluso (1997),
    Epidemiology 8: 104–106.

    Of 20 positives here, both tests find 10 and only the first finds 5 more.

    >>> from rocviewer.core.case_set import CaseSet
    >>> ill = np.array([True, True, True, False])
    >>> cases = Cases(ill, ~ill, counts=np.array([10, 5, 5, 30]))
    >>> def calling(*is_positive):
    ...     mask = np.array(is_positive, bool)
    ...     return Calls(4, CaseSet.of(mask), CaseSet.empty(4), CaseSet.of(~mask), CaseSet.empty(4))
    >>> result = paired(cases, calling(1, 1, 0, 0), calling(1, 0, 0, 0), "wrong", 0.95)
    >>> result.sensitivity.difference.value, result.ratios.sensitivity.value
    (0.25, 1.5)
    """
    tp, fp, tn, fn = CELLS[counted_as]
    cases, (first, second) = crossed(cases, (first, second))
    sums = cases.weighing.of_pair(first, second) if cases.weighing else None
    ill = _crossed(cases, (first, second), sums, 0, tp, fn)
    well = _crossed(cases, (first, second), sums, 1, tn, fp)
    ratios = Ratios(*(_ratio(table, confidence) for table in (ill, well, well.with_misses_as_hits())))
    if cases.unverified is None:
        return Paired(_difference(ill, confidence), _difference(well, confidence), ratios)
    if any(cases.unverified_among(calls.among((*tp, *fp))) for calls in (first, second)):
        return Paired(_UNKNOWN, _UNKNOWN, Ratios(Estimate(None), Estimate(None), Estimate(None)))
    return Paired(_UNKNOWN, _UNKNOWN, ratios._replace(specificity=Estimate(None)))
