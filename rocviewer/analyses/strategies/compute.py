"""What the second test of a strategy changes."""

from dataclasses import dataclass
from functools import cached_property
from itertools import pairwise

from rocviewer.core import Confusion
from rocviewer.core.arrays import Mask
from rocviewer.core.calls import CELLS, Call, Calls, Tally
from rocviewer.core.case_set import CaseSet
from rocviewer.core.cases import Cases
from rocviewer.core.crossing import Crossing
from rocviewer.model.results.combining import Edge, Part, parts_of
from rocviewer.model.results.of_test import TestResult
from rocviewer.model.results.results import Results
from rocviewer.model.rules.by_group import ByGroup
from rocviewer.model.rules.cutoff import Cutoff
from rocviewer.model.rules.rule import Rule
from rocviewer.model.rules.strategies import Pair, Reflex
from rocviewer.model.strategy import Strategy

People = tuple[float, float]  # with the condition, and without: cases or, with weights, estimated people


@dataclass(frozen=True)
class Region:
    """One of the rectangles into which the thresholds cut the scatter plot."""

    level: int  # how many of the first test's edges its cases meet
    meets_second: bool
    is_positive: bool
    is_changed: bool  # the first test alone would not have given this call
    cases: tuple[int, int]  # those seen with the condition, and without


@dataclass(frozen=True, eq=False)
class Combined:
    """One strategy's results, taken apart into what each of its two tests does."""

    results: Results
    result: TestResult
    strategy: Strategy

    @cached_property
    def _parts(self) -> tuple[Part, Part]:
        return parts_of(self.strategy, *map(self.results.test, self.strategy.tests))

    @property
    def parts(self) -> tuple[TestResult, TestResult]:
        """The results of its first test and of its second."""
        first, second = self._parts
        return first.result, second.result

    @property
    def edges(self) -> tuple[tuple[Edge, ...], tuple[Edge, ...]]:
        """The cuts at which it reads its first test, and those of its second."""
        first, second = self._parts
        return first.edges, second.edges

    @property
    def has_zone(self) -> bool:
        """Whether it reads its first test at two edges, between which the second decides."""
        return len(self.edges[0]) == 2

    @property
    def zoned_parts(self) -> list[TestResult]:
        """Its tests whose equivocal zone lies on one side of their only edge, so that no region shows it."""
        parts = zip(self.parts, self.edges, strict=True)
        return [part for part, edges in parts if part.in_use.zone and len(edges) == 1]

    @property
    def has_groups(self) -> bool:
        """Whether a part's threshold differs by group, so that no line in a plot parts the calls."""
        return any(part.in_use.groups for part in self.parts)

    @property
    def counts(self) -> Confusion:
        """The strategy's own matrix."""
        return self.result.in_use.counts

    @property
    def _pair(self) -> Pair:
        rule = self.result.in_use.rule
        assert isinstance(rule, Pair)
        return rule

    @cached_property
    def _crossing(self) -> Crossing:
        """The cases by its two tests' calls. Every set that is kept here is one of these entries."""
        return self._pair.crossing(self.result.in_use.specimens, self.results.cases)

    @property
    def _cases(self) -> Cases:
        return self._crossing.cases

    def _crossed(self, *tests: Calls) -> Crossing:
        return self.result.in_use.specimens.crossed(self.results.cases, *tests)

    def _in_matrix(self, crossing: Crossing, with_unverified: bool) -> CaseSet:
        """The entries in its matrix, of a crossing that starts with its two tests.

        `with_unverified` adds those that would be in it if any of their kind had been verified.
        """
        cases = crossing.cases
        calls = self._pair.counted_of(*crossing.calls[:2])
        cells = CELLS[self.results.settings.equivocal]
        tp, fp, tn, fn = cases.cells(calls, cells)
        counted = tp | fp | tn | fn
        if cases.unverified is None or not with_unverified:
            return counted
        return counted | (calls.among([call for cell in cells for call in cell]) & CaseSet.of(cases.unverified))

    @cached_property
    def _counted(self) -> CaseSet:
        return self._in_matrix(self._crossing, with_unverified=False)

    def _calls(self, rule: Rule) -> Calls:
        return self.result.in_use.specimens.calls(rule)

    def _at_edge(self, place: int, edge: Edge) -> Calls:
        if isinstance(rule := edge.threshold.rule, ByGroup) and not edge.is_zone:
            return self._calls(rule.without_zone())
        return self._calls(Cutoff(self.parts[place].test.score, edge.cut))

    @property
    def plotted(self) -> Mask:
        """The cases that have both results."""
        results = self.results
        (first, second) = self.parts
        inputs = first.test.score, second.test.score
        return results.cache.get("both results", inputs, lambda: results.usable(first) & results.usable(second), keep=4)

    def _drawn(self, place: int, edge: Edge) -> Calls:
        """The calls at an edge, of the results that have a place in the plot. An equivocal word has none."""
        scores = self.parts[place].scores
        calls = self._at_edge(place, edge)
        return calls if scores.worded.equivocal.is_empty else calls.within(scores.numbered)

    @cached_property
    def regions(self) -> list[Region]:
        """The rectangles of the scatter plot, with their cases. There are none if a threshold differs by group."""
        if self.has_groups:
            return []
        at_edges = [self._drawn(place, edge) for place, edges in enumerate(self.edges) for edge in edges]
        cases, (*firsts, second) = self._crossed(*at_edges)
        plotted = firsts[0].valid & second.valid
        meets_second = second.positive
        levels = [first.positive for first in firsts]
        regions = []
        for level, (met, unmet) in enumerate(pairwise([None, *levels, None])):
            band = plotted if met is None else plotted & met
            band = band if unmet is None else band - unmet
            decides = level == (0 if self.strategy.rule == "either" else 1)
            for meets, entries in ((False, band - meets_second), (True, band & meets_second)):
                is_positive = meets if decides else level > 0
                is_changed = decides and (self.has_zone or is_positive != bool(level))
                regions.append(Region(level, meets, is_positive, is_changed, cases.split(entries)))
        return regions

    @cached_property
    def _retested(self) -> CaseSet:
        assert isinstance(self._pair, Reflex)
        return self._pair.retested(self._crossing.calls[0])

    @cached_property
    def _with_call(self) -> CaseSet:
        return self._in_matrix(self._crossing, with_unverified=True)

    @cached_property
    def screened(self) -> float:
        """Everyone whom it gave a call that counts, verified or not."""
        return self.counts.total + self._cases.unverified_among(self._with_call)

    @property
    def second_tests(self) -> int:
        """Of the cases seen in a reflex's matrix, how many need its second test."""
        return sum(self._cases.split(self._retested & self._counted))

    @cached_property
    def retested(self) -> People:
        """The people whom the cases of `second_tests` stand for."""
        return self._cases.people(self._retested & self._counted)

    @property
    def retested_unverified(self) -> int:
        """How many more need the second test, but are in no matrix since nobody of their kind was verified."""
        return self._cases.unverified_among(self._retested & self._with_call)

    @property
    def share_retested(self) -> float | None:
        """The share of those screened who need a reflex's second test."""
        return (sum(self.retested) + self.retested_unverified) / self.screened if self.screened else None

    def among_retested(self, call: Call) -> People:
        """Those of `retested` that the second test gave this call."""
        calls = self._pair.joined(*self._crossing.calls)
        return self._cases.people(calls.among([call]) & self._retested & self._counted)

    @property
    def leaves_open(self) -> bool:
        """Whether it is a reflex whose first test calls some cases neither positive nor negative."""
        return self.strategy.rule == "reflex" and bool(self.has_zone or self.parts[0].in_use.tally.equivocal)

    def per_thousand(self, people: float) -> float:
        """So many people for every 1,000 screened. Unlike a sum of weights, it does not depend on their scale."""
        return 1000 * people / self.screened if self.screened else 0.0

    @cached_property
    def alone(self) -> list[tuple[str, Confusion]]:
        """Each part by itself, on the strategy's cases. A reflex may lack the second test's results for some."""
        rows = []
        places = (0,) if self.strategy.rule == "reflex" else (0, 1)
        for place in places:
            part = self._parts[place]
            for edge in part.edges:
                tally = self._tally_at(place, edge) if len(part.edges) > 1 else self._tally_of(place)
                rows.append((f"{part.result.name} {edge.text}", tally.confusion(self.results.settings.equivocal)))
        return rows

    def _tally_of(self, place: int) -> Tally:
        return self._cases.tally(self._crossing.calls[place].within(self._with_call))

    def _tally_at(self, place: int, edge: Edge) -> Tally:
        crossing = self._crossed(*self._pair.parts(self.result.in_use.specimens), self._at_edge(place, edge))
        return crossing.cases.tally(crossing.calls[-1].within(self._in_matrix(crossing, with_unverified=True)))

    def positive_by_first(self) -> People:
        """For a reflex: the cases that the first test calls positive without the second. That takes a zone."""
        return self._cases.people(self._crossing.calls[0].positive - self._retested)
