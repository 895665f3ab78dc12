"""What the second test of a strategy changes."""

from dataclasses import dataclass
from functools import cached_property
from itertools import pairwise

from rocviewer.core import Confusion
from rocviewer.core.arrays import Mask
from rocviewer.core.case_set import CaseSet
from rocviewer.model.derived import Strategy
from rocviewer.model.results.parts import Edge, strategy_edges
from rocviewer.model.results.results import Results, TestResult

Split = tuple[int, int]  # cases with the condition, and without


@dataclass(frozen=True)
class Region:
    """One of the rectangles into which the thresholds cut the scatter plot."""

    level: int  # how many of the first test's edges its cases meet
    meets_second: bool
    is_positive: bool
    is_changed: bool  # the first test alone would not have given this call
    cases: Split


@dataclass(frozen=True, eq=False)
class Combined:
    results: Results
    result: TestResult
    strategy: Strategy

    @cached_property
    def parts(self) -> tuple[TestResult, TestResult]:
        first, second = map(self.results.test, self.strategy.tests)
        return first, second

    @cached_property
    def edges(self) -> tuple[list[Edge], list[Edge]]:
        return strategy_edges(self.strategy, *self.parts)

    @property
    def has_zone(self) -> bool:
        return len(self.edges[0]) == 2

    @property
    def counts(self) -> Confusion:
        return self.result.thresholds[0].counts

    @cached_property
    def _calls(self) -> list[list[CaseSet]]:
        return [
            [CaseSet.of(part.scores.calls(edge.cut)) for edge in own]
            for part, own in zip(self.parts, self.edges, strict=True)
        ]

    @cached_property
    def _usable(self) -> CaseSet:
        """Cases without a truth fall away when a set is split."""
        return CaseSet.of(~self.result.scores.missing)

    def _split(self, cases: CaseSet) -> Split:
        dataset = self.results.dataset
        truth = dataset.truth.positive, dataset.truth.negative
        ill, well = self.results.cache.get("classes as sets", (), lambda: tuple(map(CaseSet.of, truth)))
        return (cases & ill).size(dataset.counts), (cases & well).size(dataset.counts)

    @property
    def plotted(self) -> Mask:
        """The cases that have both results."""
        results, (first, second) = self.results, self.parts
        inputs = first.test.score, second.test.score
        return results.cache.get("both results", inputs, lambda: results.usable(first) & results.usable(second), keep=4)

    @cached_property
    def regions(self) -> list[Region]:
        rule, second, plotted, regions = self.strategy.rule, self._calls[1][0], CaseSet.of(self.plotted), []
        for level, (met, unmet) in enumerate(pairwise([None, *self._calls[0], None])):
            band = plotted if met is None else plotted & met
            band = band if unmet is None else band - unmet
            whole, above = self._split(band), self._split(band & second)
            decides = level == (0 if rule == "either" else 1)
            for meets, cases in ((False, (whole[0] - above[0], whole[1] - above[1])), (True, above)):
                is_positive = meets if decides else level > 0
                is_changed = decides and (self.has_zone or is_positive != bool(level))
                regions.append(Region(level, meets, is_positive, is_changed, cases))
        return regions

    @cached_property
    def _needs_second(self) -> CaseSet:
        return CaseSet.of(self.strategy.needs_second(self.parts[0].scores))

    @cached_property
    def retested(self) -> Split:
        """Of the cases that a reflex decides, those that need its second test."""
        return self._split(self._needs_second & self._usable)

    def alone(self) -> list[tuple[str, Confusion]]:
        """Each part by itself, on the strategy's cases. A reflex may lack the second test's results for some."""
        counts, rows = self.counts, []
        for place in (0,) if self.strategy.rule == "reflex" else (0, 1):
            for edge, calls in zip(self.edges[place], self._calls[place], strict=True):
                tp, fp = self._split(calls & self._usable)
                own = Confusion(tp=tp, fp=fp, tn=counts.negatives - fp, fn=counts.positives - tp)
                rows.append((f"{self.parts[place].name} {edge.text}", own))
        return rows

    def positive_by_first(self) -> Split:
        """For a reflex: the cases that the first test calls positive without the second. That takes a zone."""
        if not self.has_zone:
            return 0, 0
        decided = CaseSet.of(self.results.usable(self.parts[0])) - self._needs_second
        return self._split(decided & self._calls[0][-1])
