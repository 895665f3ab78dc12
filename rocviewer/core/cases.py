"""Cases with their classes and design. Statistics take these, so that none can forget counts, weights or clusters."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import cached_property, reduce
from operator import and_
from typing import NamedTuple
from weakref import WeakKeyDictionary

import numpy as np

from rocviewer.core import compare
from rocviewer.core.arrays import Amounts, Floats, Ints, Mask
from rocviewer.core.calls import HAS_CONDITION, OUTCOMES, Call, Calls, Cells, Tally
from rocviewer.core.case_set import CaseSet, common_sizes
from rocviewer.core.clustered_curve import clustered_curve
from rocviewer.core.confusion import Confusion
from rocviewer.core.curve import RocCurve, tallied
from rocviewer.core.rules import Direction
from rocviewer.core.weighing import Weighing
from rocviewer.core.weighted_counts import WeightedCounts
from rocviewer.core.weighted_curve import weighted_curve

_RESULTS = Call.POSITIVE, Call.EQUIVOCAL, Call.NEGATIVE, Call.INVALID


class ByClass(NamedTuple):
    """How many cases were seen with the condition, and how many without."""

    positives: int
    negatives: int


@dataclass(frozen=True, eq=False)
class Cases:
    """Who has the condition and who has not, with the counts, weights and clusters that every statistic must honour.

    Each array has an entry for each row. An entry that is in neither class is no case here.

    >>> ill = np.array([True, True, False, False])
    >>> cases = Cases(ill, ~ill, counts=np.array([9, 1, 2, 8]))
    >>> cases.sizes
    (10, 10)
    >>> called = np.array([True, False, True, False])
    >>> nobody = CaseSet.empty(4)
    >>> cases.tally(Calls(4, CaseSet.of(called), nobody, CaseSet.of(~called), nobody)).decided
    Confusion(tp=9, fp=2, tn=8, fn=1)
    >>> cases.curve(np.array([1.0, 0.0, 1.0, 0.0]), "higher").auc.value  # (0.9 + 0.8) / 2
    0.85
    """

    positive: Mask
    negative: Mask
    counts: Ints | None = None  # how many cases each entry is
    clusters: Ints | None = None  # each entry's patient, where a patient can give several
    weights: Floats | None = None  # how many people each case of an entry stands for; above zero in both classes
    # The entries in neither class of whose kind nobody was verified, so that no case stands for them.
    unverified: Mask | None = None

    def __len__(self) -> int:
        return len(self.positive)

    @cached_property
    def known(self) -> Mask:
        """Which entries are in either class."""
        return self.positive | self.negative

    @cached_property
    def classes(self) -> tuple[CaseSet, CaseSet]:
        """Those with the condition, and those without."""
        return CaseSet.of(self.positive), CaseSet.of(self.negative)

    @cached_property
    def sizes(self) -> tuple[int, int]:
        """How many cases were seen with the condition, and how many without."""
        ill, well = self.classes
        return ill.size(self.counts), well.size(self.counts)

    @property
    def are_independent(self) -> bool:
        """Whether each case comes from a patient of its own, so that there are no clusters."""
        return self.clusters is None

    def subset(self, entries: Mask) -> "Cases":
        """Only these entries. They keep their places, so that the same scores and calls apply."""
        unverified = None if self.unverified is None else self.unverified & entries
        return replace(self, positive=self.positive & entries, negative=self.negative & entries, unverified=unverified)

    def taken(self, entries: Ints) -> "Cases":
        """A case for each of these indices, in their order. Repeat an entry's index as often as it is to count."""
        clusters = None if self.clusters is None else self.clusters[entries]
        weights = None if self.weights is None else self.weights[entries]
        return Cases(self.positive[entries], self.negative[entries], None, clusters, weights)

    @cached_property
    def amounts(self) -> Amounts | None:
        """How many people each entry stands for, by its count and its weight. None where each is one."""
        if self.weights is None:
            return self.counts
        if self.counts is None:
            return self.weights
        return self.weights * self.counts

    @cached_property
    def weighing(self) -> Weighing | None:
        """What sums these cases' weights over a set of entries or over calls. None without weights."""
        if self.weights is None:
            return None
        return Weighing(self.positive, self.negative, self.weights, self.counts, self.sizes)

    def people(self, entries: CaseSet) -> tuple[float, float]:
        """How many people with the condition these entries stand for, and how many without. Rates use these."""
        if self.weighing is None:
            return self.split(entries)
        ill, well = (self.weighing.people(entries & side) for side in self.classes)
        return ill, well

    @cached_property
    def _never_verified(self) -> CaseSet | None:
        return None if self.unverified is None else CaseSet.of(self.unverified)

    def unverified_among(self, entries: CaseSet) -> int:
        """How many people of these entries are of a kind of which nobody was verified."""
        return 0 if self._never_verified is None else (entries & self._never_verified).size(self.counts)

    def split(self, entries: CaseSet) -> ByClass:
        """How many cases seen with the condition these entries are, and how many without."""
        if entries.is_empty:  # Most tests have no equivocal or invalid call.
            return ByClass(0, 0)
        if (sizes := self._splits.get(entries)) is None:
            sizes = self._splits[entries] = self.split_common([entries])
        return sizes

    def split_common(self, sets: Sequence[CaseSet]) -> ByClass:
        """The same as `split` for the entries that are in all of these sets."""
        ill, well = self.classes
        if self.counts is not None:
            common = reduce(and_, sets)
            return ByClass((common & ill).size(self.counts), (common & well).size(self.counts))
        if sum(self.sizes) < len(self):
            return ByClass(*common_sizes(sets, (ill, well)))
        positives, everyone = common_sizes(sets, (ill, None))  # It saves reading the other class.
        return ByClass(positives, everyone - positives)

    @cached_property
    def _splits(self) -> WeakKeyDictionary[CaseSet, ByClass]:
        # A cache: a test's calls are crossed with those of every other, and only one test's change in a drag.
        return WeakKeyDictionary()

    def members(self, entries: Mask) -> Ints:
        """The indices of those of these entries that stand for any case."""
        return np.flatnonzero(entries if self.counts is None else entries & (self.counts > 0))

    def sizes_of(self, entries: Ints) -> Ints:
        """How many cases each of these entries stands for."""
        return np.ones(len(entries), np.int64) if self.counts is None else self.counts[entries]

    def class_sizes_of(self, entries: Ints) -> tuple[Ints, Ints]:
        """For each of these entries, how many cases with the condition it stands for, and how many without."""
        sizes = self.sizes_of(entries)
        return self.positive[entries].astype(np.int64) * sizes, self.negative[entries].astype(np.int64) * sizes

    def curve(self, values: Floats, direction: Direction) -> RocCurve:
        """The curve of the cases whose value is not NaN. It may lack a class, and then has counts but no AUC."""
        usable = self.known & ~np.isnan(values)
        if self.weights is not None and self.counts is not None:
            usable &= self.counts > 0
        kept = slice(None) if usable.all() else usable  # A slice copies nothing.
        counts = None if self.counts is None else self.counts[kept]
        clusters = None if self.clusters is None else self.clusters[kept]
        if self.weights is not None:
            weights = self.weights[kept]
            return weighted_curve(
                self.positive[kept], values[kept], direction, weights, counts, clusters, self._patients
            )
        if clusters is None:
            return tallied(self.positive[kept], values[kept], direction, counts)
        return clustered_curve(self.positive[kept], values[kept], direction, counts, clusters, self._patients)

    @cached_property
    def _patients(self) -> int:
        return 0 if self.clusters is None else int(self.clusters.max()) + 1

    def tally(self, calls: Calls) -> Tally:
        """Count these calls in each class."""
        ill, well = zip(*(self.split(calls.among([call])) for call in _RESULTS), strict=True)
        return self.tally_of(ill, well, lambda: calls)

    def tally_of(
        self, ill: Sequence[int], well: Sequence[int], calls: Callable[[], Calls], matrix: Confusion | None = None
    ) -> Tally:
        """The tally from the counts of the four results, where those are known without looking at every call.

        With weights every call is looked at, unless each case has a positive or a negative one or no result, and
        `matrix` is theirs.
        """
        ill_without_result = self.sizes[0] - sum(ill)
        well_without_result = self.sizes[1] - sum(well)

        def by_cluster(cells: Cells) -> Floats:
            return np.array([self.by_cluster(entries) for entries in self.cells(calls(), cells)])

        weighed = None
        if self.weighing and isinstance(matrix, WeightedCounts) and self.unverified is None:
            weighed = self.weighing.of_matrix(matrix)
        elif self.weighing:
            called = calls()
            weighed = self.weighing.of_calls(called, self._unverified_by_call(called))
        return Tally(
            ill=(*ill, ill_without_result),
            well=(*well, well_without_result),
            by_cluster=None if self.clusters is None else by_cluster,
            weighed=weighed,
        )

    def _unverified_by_call(self, calls: Calls) -> tuple[int, ...]:
        with_result = [self.unverified_among(calls.among([call])) for call in _RESULTS]
        everyone = 0 if self._never_verified is None else self._never_verified.size(self.counts)
        return *with_result, everyone - sum(with_result)

    def cells(self, calls: Calls, cells: Cells) -> list[CaseSet]:
        """The entries in TP, FP, TN and FN."""
        return [self.cell(calls, cells, outcome) for outcome in OUTCOMES]

    def cell(self, calls: Calls, cells: Cells, outcome: str) -> CaseSet:
        """The entries that have this outcome, such as "fp"."""
        place = OUTCOMES.index(outcome)
        ill, well = self.classes
        return (ill if HAS_CONDITION[place] else well) & calls.among(cells[place])

    def by_cluster(self, entries: CaseSet) -> Floats:
        """The people that each cluster has among these entries."""
        assert self.clusters is not None
        mask = entries.mask(len(self))
        sizes = None if self.amounts is None else self.amounts[mask]
        return np.bincount(self.clusters[mask], sizes, self._patients).astype(np.float64)

    def paired_areas(self, tests: Sequence[tuple[Floats, Direction]]) -> compare.Areas | None:
        """The AUCs of tests that every one of these cases has a value for. None where a class is missing."""
        kept = slice(None) if self.known.all() else self.known
        oriented = [-values[kept] if direction == "lower" else values[kept] for values, direction in tests]
        counts = None if self.counts is None else self.counts[kept]
        clusters = None if self.clusters is None else self.clusters[kept]
        weights = None if self.weights is None else self.weights[kept]
        return compare.paired_areas(self.positive[kept], oriented, counts, clusters, weights)
