"""A ROC curve of estimated people: each case seen stands for as many as its weight says."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
from typing_extensions import override

from rocviewer.core import draws
from rocviewer.core.arrays import Amounts, Floats, Ints, Mask
from rocviewer.core.auc import Auc, AucInterval
from rocviewer.core.clusters import cluster_strata, drawn_clusters, obuchowski
from rocviewer.core.confusion import Confusion, Seen
from rocviewer.core.curve import RocCurve
from rocviewer.core.rules import Direction
from rocviewer.core.stretches import Stretches
from rocviewer.core.weighted_auc import Area, Placements, linearised, weighted_auc, with_half_a_case
from rocviewer.core.weighted_counts import RateSide, WeightedCounts


def _running(combine: np.ufunc, amounts: Floats) -> Floats:
    """The sum or the largest of the first so many amounts, from none of them to all."""
    totals = np.empty(len(amounts) + 1)
    totals[0] = 0
    combine.accumulate(amounts, out=totals[1:])
    return totals


@dataclass(frozen=True, eq=False)
class InOrder:
    """The entries behind a curve, from the most to the least suspicious."""

    is_ill: Mask
    weights: Floats
    counts: Ints | None  # how many cases each entry is, all of the same weight
    clusters: Ints | None
    cluster_count: int  # the length of an array with one place for each cluster
    bounds: Ints | None  # how many entries each point calls positive; None where each has a score of its own

    @cached_property
    def people(self) -> Floats:
        """How many people each entry stands for."""
        return self.weights if self.counts is None else self.weights * self.counts

    def upto(self, amounts: Floats) -> Floats:
        """The sum of an amount for each entry, over those that each point calls positive."""
        totals = _running(np.add, amounts)
        return totals if self.bounds is None else totals[self.bounds]

    def cases_upto(self) -> tuple[Ints, Ints]:
        """The cases that each point calls positive: with the condition, and without."""
        ill = np.zeros(len(self.is_ill) + 1, np.int64)
        ill[1:] = self.is_ill if self.counts is None else self.is_ill * self.counts
        np.cumsum(ill, out=ill)
        well = np.arange(len(ill)) if self.counts is None else np.append(0, np.cumsum(self.counts))
        well -= ill
        return (ill, well) if self.bounds is None else (ill[self.bounds], well[self.bounds])

    def by_score(self, amounts: Floats) -> Floats:
        """The sum of an amount for each entry, over those with each distinct score."""
        return amounts if self.bounds is None else np.add.reduceat(amounts, self.bounds[:-1])

    def by_entry(self, amounts: Floats) -> Floats:
        """An amount for each distinct score, given to each entry that has it."""
        return amounts if self.bounds is None else np.repeat(amounts, np.diff(self.bounds))

    def bound(self, point: int) -> int:
        """How many entries this point calls positive."""
        return point if self.bounds is None else self.bounds.item(point)


@dataclass(frozen=True, eq=False)
class WeightedCurve(RocCurve):
    """A curve whose `tp` and `fp` are sums of weights. Made by `weighted_curve`."""

    entries: InOrder

    @property
    @override
    def is_weighted(self) -> bool:
        return True

    @cached_property
    @override
    def seen(self) -> RocCurve:
        return RocCurve(self.scores, *self.entries.cases_upto(), self.direction)

    @cached_property
    @override
    def cases(self) -> tuple[int, int]:
        is_ill = self.entries.is_ill
        if (counts := self.entries.counts) is not None:
            return int(counts @ is_ill), int(counts @ ~is_ill)
        ill = int(np.count_nonzero(is_ill))
        return ill, len(is_ill) - ill

    @cached_property
    def squares(self) -> tuple[Floats, Floats]:
        """For each distinct score, the sum of the squares of its positives' weights, and of its negatives'."""
        entries = self.entries
        squares = entries.people * entries.weights
        ill = squares * entries.is_ill
        squares -= ill
        return entries.by_score(ill), entries.by_score(squares)

    @cached_property
    def _squares_upto(self) -> list[Floats]:
        return [_running(np.add, side) for side in self.squares]

    @cached_property
    def _heaviest(self) -> tuple[Floats, Floats]:
        """The largest weight among the first so many entries, and among the rest."""
        weights = self.entries.weights
        return _running(np.maximum, weights), _running(np.maximum, weights[::-1])[::-1]

    @cached_property
    def _stretches(self) -> tuple[Stretches, Stretches, Stretches]:
        """Sums of each class's squares, and maxima of the weights, over any stretch.

        One matrix needs no more, and a horizon's step has only one.
        """
        ill, well = self.squares
        return Stretches(np.add, ill), Stretches(np.add, well), Stretches(np.maximum, self.entries.weights)

    def placements(self) -> tuple[Placements, Placements]:
        """At each distinct score, how a positive would rank among the negatives, and the reverse."""
        ill_shares = self.fp[1:] + self.fp[:-1]
        ill_shares *= -0.5 / self.negatives
        ill_shares += 1
        well_shares = self.tp[1:] + self.tp[:-1]
        well_shares *= 0.5 / self.positives
        ill = Placements(ill_shares, self.squares[0], self.positives, self.cases[0])
        well = Placements(well_shares, self.squares[1], self.negatives, self.cases[1])
        return ill, well

    @cached_property
    def _areas(self) -> tuple[Area, list[Area], tuple[float, float]]:
        """The area, the same with half a heavy case added to either class, and what each class is worth in cases."""
        entries = self.entries
        ill, well = self.placements()
        value = min(max(float(np.diff(self.fp) @ well.shares) / self.negatives, 0.0), 1.0)
        area = linearised(value, ill, well)
        heaviest = float(entries.weights.max())
        heavy = entries.by_score(np.where(entries.weights >= heaviest / 2, entries.people, 0.0))
        heavy_people = float(heavy.sum())
        effect = self._cluster_effect(area)
        padded = [
            with_half_a_case(value, side, other, heaviest, float(heavy @ side.shares) / heavy_people, effect)
            for side, other in ((ill, well), (well, ill))
        ]
        variance = area.variance * effect if min(self.cases) > 1 else 0.0
        worth = max(ill.worth / effect, 1.0), max(well.worth / effect, 1.0)
        return Area(value, variance), padded, worth

    def _cluster_effect(self, area: Area) -> float:
        """How many times clusters multiply the area's variance; at least 1."""
        if self.entries.clusters is None:
            return 1.0
        sizes = self._by_cluster(self.entries.people)
        ill, well = self.deviations(area.value)
        variance = obuchowski(ill[None], well[None], sizes[0] > 0, sizes[1] > 0)
        if variance is not None and area.has_spread:
            return max(variance.item() / area.variance, 1.0)
        # There is no spread to measure it by, so each cluster counts as one case.
        sides = zip(sizes, self.squares, strict=True)
        return max(1.0, *(float(sums @ sums) / float(squares.sum()) for sums, squares in sides))

    def _by_cluster(self, amounts: Floats, start: int = 0, end: int | None = None) -> tuple[Floats, Floats]:
        """Each cluster's sum over its positives and over its negatives, among some of the entries."""
        entries = self.entries
        assert entries.clusters is not None
        places = 2 * entries.clusters[start:end] + entries.is_ill[start:end]
        sums = np.bincount(places, amounts[start:end], 2 * entries.cluster_count).astype(np.float64, copy=False)
        return sums[1::2], sums[::2]

    @property
    def clusters(self) -> int:
        """How many clusters have a case on it; 0 where the cases are independent."""
        if self.entries.clusters is None:
            return 0
        return int(np.count_nonzero(np.add(*self._by_cluster(self.entries.people))))

    def deviations(self, area: float) -> tuple[Floats, Floats]:
        """Each cluster's part in the AUC's error, through its positives and through its negatives."""
        entries = self.entries
        ill, well = self.placements()
        shares = np.where(entries.is_ill, entries.by_entry(ill.shares), entries.by_entry(well.shares))
        through_ill, through_well = self._by_cluster((shares - area) * entries.people)
        return through_ill / self.positives, through_well / self.negatives

    @cached_property
    @override
    def worth(self) -> tuple[float, float]:
        ill, well = (float(side.sum()) for side in self.squares)
        ill_worth = self.positives**2 / ill if ill else 0.0
        well_worth = self.negatives**2 / well if well else 0.0
        return ill_worth, well_worth

    def _bounds_at(self, points: Ints) -> Ints:
        return points if self.entries.bounds is None else self.entries.bounds[points]

    @override
    def heaviest_at(self, points: Ints) -> tuple[Floats, Floats]:
        before, after = self._heaviest
        effect = 1.0
        if self.entries.clusters is not None:  # A case then comes with others like it.
            sums = np.add(*self._by_cluster(self.entries.people))
            effect = float(sums @ sums) / float(self.entries.people @ self.entries.weights)
        return effect * before[self._bounds_at(points)], effect * after[self._bounds_at(points)]

    def cells_at(self, points: Ints) -> list[RateSide[Floats]]:
        """TP, FP, TN and FN at each of these points."""
        called, uncalled = self.heaviest_at(points)
        seen = self.seen
        ill_squares, well_squares = self._squares_upto

        def rest(sums: Amounts, cases: Amounts) -> Floats:
            # An empty cell must be exactly zero, whatever the subtraction left.
            return np.where(cases[points] < cases[-1], sums[-1] - sums[points], 0.0)

        heaviest = np.maximum(called, uncalled)
        if_positive = np.where(called > 0, called, heaviest)
        if_negative = np.where(uncalled > 0, uncalled, heaviest)
        return [
            RateSide(self.tp[points].astype(np.float64), ill_squares[points], if_positive),
            RateSide(self.fp[points].astype(np.float64), well_squares[points], if_positive),
            RateSide(rest(self.fp, seen.fp), rest(well_squares, seen.fp), if_negative),
            RateSide(rest(self.tp, seen.tp), rest(ill_squares, seen.tp), if_negative),
        ]

    @override
    def resampler(self, points: Ints) -> draws.Resampler:
        entries = self.entries
        if entries.clusters is not None:
            sizes = self.positives, self.negatives
            return draws.by_cluster(lambda random: self.weighted(self.drawn(random), points), sizes)
        places = np.repeat(np.arange(1, len(points)), np.diff(self._bounds_at(points)))
        counts = np.ones(len(places), np.int64) if entries.counts is None else entries.counts
        sides = entries.is_ill, ~entries.is_ill
        ill, well = (draws.of_weights(places[side], entries.weights[side], counts[side], len(points)) for side in sides)
        return draws.by_class(ill, well)

    @cached_property
    def _strata(self) -> list[Ints]:
        ill, well = self._by_cluster(self.entries.people)
        return cluster_strata(ill > 0, well > 0)

    def drawn(self, random: np.random.Generator) -> Ints:
        """How often each cluster is in a resample."""
        return drawn_clusters(self._strata, self.entries.cluster_count, random)

    @cached_property
    def _members(self) -> list[tuple[Ints, Floats, Ints]]:
        """For each class: its entries' clusters, their people, and how many of them each point calls positive."""
        entries = self.entries
        assert entries.clusters is not None
        sides = entries.is_ill, ~entries.is_ill
        return [
            (entries.clusters[side], entries.people[side], entries.upto(side.astype(np.float64)).astype(np.int64))
            for side in sides
        ]

    def weighted(self, copies: Ints, points: Ints) -> tuple[Floats, Floats]:
        """TP and FP at these points, with so many copies of each cluster."""

        def upto(clusters: Ints, people: Floats, called: Ints) -> Floats:
            totals = np.zeros(len(people) + 1)
            np.cumsum(people * copies[clusters], out=totals[1:])
            return totals[called[points]]

        ill, well = self._members
        return upto(*ill), upto(*well)

    @override
    def auc_at(self, confidence: float, interval: AucInterval = "cautious") -> Auc:
        # Weights have one interval, whichever is asked for.
        return weighted_auc(*self._areas, confidence)

    @override
    def _between(self, start: int, end: int) -> Confusion:
        entries = self.entries
        seen = RocCurve._between(self.seen, start, end).seen
        first = entries.bound(start)
        last = entries.bound(end)
        ill_squares, well_squares, weights = self._stretches
        inside = weights.of(first, last)
        outside = weights.outside(first, last)

        def cells(ill: Floats, well: Floats) -> tuple[float, ...]:
            tp = ill.item(end) - ill.item(start)
            fp = well.item(end) - well.item(start)
            sums = tp, fp, well.item(-1) - fp, ill.item(-1) - tp
            # An empty cell must be exactly zero, whatever the subtraction left.
            return tuple(amount if cases else 0.0 for amount, cases in zip(sums, _cells_of(seen), strict=True))

        def by_cluster() -> Floats:
            tp, fp = self._by_cluster(entries.people, first, last)
            fn, tn = np.add(self._by_cluster(entries.people, 0, first), self._by_cluster(entries.people, last))
            return np.array([tp, fp, tn, fn])

        tp, fp, tn, fn = cells(self.tp, self.fp)
        return WeightedCounts(
            tp=tp,
            fp=fp,
            tn=tn,
            fn=fn,
            cases=seen,
            squares=(
                ill_squares.of(start, end),
                well_squares.of(start, end),
                well_squares.outside(start, end),
                ill_squares.outside(start, end),
            ),
            heaviest=(inside, inside, outside, outside),
            by_cluster=None if entries.clusters is None else by_cluster,
        )


def _cells_of(seen: Seen) -> tuple[int, ...]:
    return seen.tp, seen.fp, seen.tn, seen.fn


def weighted_curve(
    positive: Mask,
    values: Floats,
    direction: Direction,
    weights: Floats,
    counts: Ints | None = None,
    clusters: Ints | None = None,
    cluster_count: int = 0,
) -> WeightedCurve:
    """The curve of cases that each stand for as many people as their weight says.

    It makes no checks, like `tallied`, so the curve may lack a class. Every weight and count must be above zero.

    >>> ill = np.array([False, False, True, True])
    >>> curve = weighted_curve(ill, np.array([1.0, 3, 2, 4]), "higher", weights=np.array([1.0, 1, 1, 3]))
    >>> curve.tp.tolist(), curve.seen.tp.tolist()
    ([0.0, 3.0, 3.0, 4.0, 4.0], [0, 1, 1, 2, 2])
    >>> curve.auc.value  # 7 of 8 pairs of people are in the right order.
    0.875
    >>> curve.worth  # The positives are worth 4² / (1² + 3²).
    (1.6, 2.0)
    """
    order = by_suspicion(values, direction)
    return curve_in_order(
        positive[order],
        values[order],
        direction,
        weights[order],
        None if counts is None else counts[order],
        None if clusters is None else clusters[order],
        cluster_count,
    )


def by_suspicion(values: Floats, direction: Direction) -> Ints:
    """The order from the most to the least suspicious.

    >>> by_suspicion(np.array([5.0, 9.0, 1.0]), "higher").tolist()
    [1, 0, 2]
    """
    order = np.argsort(values)
    return order[::-1] if direction == "higher" else order


def curve_in_order(
    positive: Mask,
    ordered: Floats,
    direction: Direction,
    weights: Floats,
    counts: Ints | None,
    clusters: Ints | None,
    cluster_count: int,
) -> WeightedCurve:
    """The weighted curve of entries that already run from the most to the least suspicious.

    >>> ill = np.array([True, True, False])
    >>> curve = curve_in_order(ill, np.array([9.0, 5, 5]), "higher", np.array([2.0, 3, 4]), None, None, 0)
    >>> curve.tp.tolist(), curve.fp.tolist()
    ([0.0, 2.0, 5.0], [0.0, 0.0, 4.0])
    """
    is_new = ordered[1:] != ordered[:-1]
    bounds = None if is_new.all() else np.concatenate([[0], np.flatnonzero(is_new) + 1, [len(ordered)]])
    entries = InOrder(positive, weights, counts, clusters, cluster_count, bounds)
    ill = entries.people * entries.is_ill
    scores = ordered if bounds is None else ordered[bounds[:-1]]
    return WeightedCurve(scores, entries.upto(ill), entries.upto(entries.people - ill), direction, entries)
