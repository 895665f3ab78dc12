"""Cases in the order of one test's results, which gives a cutoff's counts without looking at every case."""

from collections.abc import Callable
from dataclasses import dataclass, field
from functools import cached_property

import numpy as np

from rocviewer.core import RocCurve
from rocviewer.core.arrays import Floats, Ints, Mask
from rocviewer.core.calls import Call, Calls, CountedAs, Tally
from rocviewer.core.cases import ByClass, Cases
from rocviewer.core.curve import ascending_scores, point_of
from rocviewer.core.ranges import Ranges
from rocviewer.core.rules import Cut, Direction
from rocviewer.core.sweep import Sweep, swept
from rocviewer.data.dataset import Scores


@dataclass(frozen=True, eq=False)
class Spans:
    """Results that are only known to lie in a range, such as `>100`."""

    ranks: Floats
    least: Floats  # the end that is least suspicious
    most: Floats

    @classmethod
    def of(cls, ranges: Ranges, scores: Scores, direction: Direction) -> "Spans":
        """The ranges, with their ends named by what is suspicious in this direction."""
        least, most = (ranges.low, ranges.high) if direction == "higher" else (ranges.high, ranges.low)
        return cls(scores.values[ranges.cases], least, most)

    def distinct(self) -> tuple["Spans", Ints, Ints]:
        """Each different range once; an order that puts equal ones together; and where each starts in that order."""
        ends = np.array([self.ranks, self.least, self.most])
        order = np.lexsort(ends)
        ends = ends[:, order]
        starts = np.flatnonzero(np.append(True, (ends[:, 1:] != ends[:, :-1]).any(axis=0)))
        return Spans(*ends[:, starts]), order, starts

    def surely_meet(self, cut: Cut, outermost: tuple[float, ...]) -> Mask:
        """Which of them meet the cut wherever in its range the result lies."""
        return self._meet(cut, self.least, outermost)

    def may_meet(self, cut: Cut, outermost: tuple[float, ...]) -> Mask:
        """Which of them meet the cut somewhere in their range."""
        return self._meet(cut, self.most, outermost)

    def _meet(self, cut: Cut, ends: Floats, outermost: tuple[float, ...]) -> Mask:
        # A threshold such as "≥ <12" names that very result, and calls it as it ranks.
        if cut.value in outermost:
            ends = np.where(self.ranks == cut.value, self.ranks, ends)
        return cut.calls(ends)


@dataclass(frozen=True, eq=False)
class Ranked:
    """Some cases with one test's results and curve, from which any cutoff's counts are read."""

    cases: Cases
    scores: Scores
    curve: RocCurve  # of the cases that have a number. It may lack a class.
    outermost: tuple[float, ...] = ()  # the limits at the two ends of the whole study's results
    _sweeps: dict[tuple[Cut | None, CountedAs], Sweep] = field(default_factory=dict, repr=False)

    @classmethod
    def of(cls, cases: Cases, scores: Scores, direction: Direction) -> "Ranked":
        """Rank these cases by these scores."""
        return cls(cases, scores, cases.curve(scores.values, direction), scores.outermost_limits(cases.known))

    def subset(self, entries: Mask) -> "Ranked":
        """The same test in some of the cases. The outermost limits stay those of the whole study."""
        cases = self.cases.subset(entries)
        return Ranked(cases, self.scores, cases.curve(self.scores.values, self.curve.direction), self.outermost)

    @cached_property
    def _worded(self) -> list[ByClass]:
        """The equivocal and the invalid words, each by class."""
        return [self.cases.split(entries) for entries in self.scores.worded]

    @cached_property
    def valid(self) -> ByClass:
        """How many cases of each class have a valid result, be it a number or an equivocal word."""
        return self.cases.split(self.scores.numbered | self.scores.worded.equivocal)

    @cached_property
    def _spans(self) -> tuple[Spans, Ints, Ints] | None:
        """The distinct ranges, with their cases of each class. A million limits are mostly the same few."""
        if (ranges := self.scores.all_ranges) is None:
            return None
        spans, order, starts = Spans.of(ranges, self.scores, self.curve.direction).distinct()
        ill, well = (np.add.reduceat(sizes, starts) for sizes in self.cases.class_sizes_of(ranges.cases[order]))
        return spans, ill, well

    def tally(self, cut: Cut, zone: Cut | None, calls: Callable[[], Calls]) -> Tally:
        """A cutoff's tally, by binary search to keep a drag quick. `calls` are only asked for where that fails."""
        ill, well = self._counts(cut, zone)
        others = (side[call] for side in (ill, well) for call in (Call.EQUIVOCAL, Call.INVALID))
        matrix = None
        if self.curve.is_weighted and not any(others) and self._is_called_as_ranked(cut):
            matrix = self.curve.at(cut.value, cut.rule)
        return self.cases.tally_of(ill, well, calls, matrix)

    def _is_called_as_ranked(self, cut: Cut) -> bool:
        if self._spans is None:
            return True
        spans = self._spans[0]
        return bool((spans.surely_meet(cut, self.outermost) == cut.calls(spans.ranks)).all())

    def _counts(self, cut: Cut, zone: Cut | None) -> tuple[list[int], list[int]]:
        """The positive, equivocal, negative and invalid results of each class, in cases seen."""
        curve = self.curve.seen
        sure = point_of(curve, cut)
        possible = max(point_of(curve, zone), sure) if zone else sure
        by_class = []
        for side, upto in enumerate((curve.tp, curve.fp)):
            positive = upto.item(sure)
            not_negative = upto.item(possible)
            if self._spans:
                spans, *sizes = self._spans
                edges = (cut, zone) if zone else (cut,)
                as_ranked = np.logical_or.reduce([edge.calls(spans.ranks) for edge in edges])
                may_meet = np.logical_or.reduce([spans.may_meet(edge, self.outermost) for edge in edges])
                surely_meet = spans.surely_meet(cut, self.outermost)
                # The curve counted each range by its rank. Swap that count for the one by its ends.
                positive += int(sizes[side] @ surely_meet - sizes[side] @ cut.calls(spans.ranks))
                not_negative += int(sizes[side] @ may_meet - sizes[side] @ as_ranked)
            equivocal, invalid = (words[side] for words in self._worded)
            by_class.append([positive, not_negative - positive + equivocal, upto.item(-1) - not_negative, invalid])
        return by_class[0], by_class[1]

    def known_sweep(self, zone: Cut | None, counted_as: CountedAs) -> Sweep | None:
        """What `sweep` gives, if it has been worked out already."""
        return self._sweeps.get((zone, counted_as))

    def sweep(self, zone: Cut | None, counted_as: CountedAs) -> Sweep:
        """The counts at every threshold that a criterion could choose."""
        if (sweep := self.known_sweep(zone, counted_as)) is None:
            sweep = self._swept(zone, counted_as)
            # A dragged zone asks for one at every step, and each is as large as a curve.
            if len(self._sweeps) > 2:
                self._sweeps.clear()
            self._sweeps[zone, counted_as] = sweep
        return sweep

    def _swept(self, zone: Cut | None, counted_as: CountedAs) -> Sweep:
        has_words = any(self._worded[0]) and counted_as != "left-out"
        if not (zone or has_words or self._is_any_span_split()):
            return Sweep.of(self.curve)
        values = self.scores.values
        last = len(self.curve.scores)
        positive_from = np.where(np.isnan(values), np.nan, self._first_point_met_by(values))
        open_from = positive_from.copy()
        may_be_in_zone = zone.calls(values) if zone else np.zeros(len(values), np.bool_)
        if ranges := self.scores.all_ranges:
            spans = Spans.of(ranges, self.scores, self.curve.direction)
            open_from[ranges.cases], positive_from[ranges.cases] = self._switch_points(spans)
            if zone:
                may_be_in_zone[ranges.cases] = spans.may_meet(zone, self.outermost)
        words = self.scores.worded.equivocal.mask(len(values))
        open_from[may_be_in_zone | words] = 0
        positive_from[words] = last + 1
        sweep = swept(self.cases, open_from, positive_from, last, counted_as)
        has_rates = sweep.positives and sweep.negatives and sweep.tp.max() >= 0
        return sweep if has_rates else Sweep.of(self.curve)

    def _is_any_span_split(self) -> bool:
        if self._spans is None:
            return False
        spans, ill, well = self._spans
        open_from, positive_from = self._switch_points(spans)
        by_rank = self._first_point_met_by(spans.ranks)
        return bool((((open_from != by_rank) | (positive_from != by_rank)) & (ill + well > 0)).any())

    def _switch_points(self, spans: Spans) -> tuple[Ints, Ints]:
        """The point from which each span is no longer negative, and that from which it is positive."""
        by_rank = self._first_point_met_by(spans.ranks)
        open_from = self._first_point_met_by(spans.most)
        positive_from = self._first_point_met_by(spans.least)
        # At point 0 only what lies beyond the first score is called.
        first = self.curve.scores[0]
        beyond = np.greater if self.curve.direction == "higher" else np.less
        open_from[beyond(spans.most, first)] = 0
        positive_from[beyond(spans.least, first)] = 0
        is_named = np.isin(spans.ranks, self.outermost)
        return np.where(is_named, by_rank, open_from), np.where(is_named, by_rank, positive_from)

    def _first_point_met_by(self, values: Floats) -> Ints:
        """The first point that calls each value positive: one past the last for a value that meets none."""
        scores = ascending_scores(self.curve)
        if self.curve.direction == "higher":
            return len(scores) - np.searchsorted(scores, values, "right") + 1
        return np.searchsorted(scores, values, "left") + 1
