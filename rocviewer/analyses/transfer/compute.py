"""The intervals of a transfer, its bias, and the calls that it changes."""

from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from rocviewer.core import Estimate
from rocviewer.core.arrays import Ints, Mask
from rocviewer.core.calls import Calls
from rocviewer.core.passing_bablok import Resampled, resampled
from rocviewer.data.dataset import Dataset
from rocviewer.model.cache import CACHE, Job
from rocviewer.model.results.of_test import TestResult
from rocviewer.model.rules.cutoff import Cutoff
from rocviewer.model.transfer import FEWEST_SPECIMENS, Carried, carried_to
from rocviewer.support import formatting

_NONE = Estimate(None)


@dataclass(frozen=True, eq=False)
class Transferred:
    """One new method's carried cut-off, with its intervals and the calls that it changes."""

    result: TestResult
    resamples: Resampled | None = None  # None until they are drawn, and where there can be none
    is_validation: bool = False

    @property
    def dataset(self) -> Dataset:
        """The specimens that the methods measured."""
        return self.result.in_use.specimens.dataset

    @property
    def confidence(self) -> float:
        """The level of the intervals."""
        return self.result.in_use.settings.confidence

    @cached_property
    def carried(self) -> Carried:
        """The line between the methods, and the cut-off that it gives."""
        return carried_to(self.dataset, self.result.test, self.confidence)

    @cached_property
    def clusters(self) -> Ints | None:
        """The patient of each specimen on the line, or None where specimens are independent."""
        clusters = self.result.ranked.cases.clusters
        return None if clusters is None else clusters[self.carried.entries]

    @property
    def why_no_interval(self) -> str:
        """Says that there are too few patients for intervals, or nothing if there are enough."""
        if self.clusters is None:
            return ""
        count = len(np.unique(self.clusters))
        if count >= FEWEST_SPECIMENS:
            return ""
        return f"The intervals are withheld: they take {FEWEST_SPECIMENS} independent patients, and there are {count}."

    @property
    def job(self) -> Job[Resampled] | None:
        """The job that resamples the line. It goes by the results, so it outlasts a move of the old cut-off."""
        line = self.carried.line
        if line is None or self.why_no_interval:
            return None
        x = self.carried.x
        y = self.carried.y
        clusters = self.clusters
        seed = self.result.in_use.settings.seed
        inputs = x.tobytes(), y.tobytes(), None if clusters is None else clusters.tobytes(), seed
        cache = CACHE.of_file(self.dataset)
        return Job(cache, "lines", inputs, lambda tick: resampled(x, y, line, clusters, seed, tick), keep=100)

    @cached_property
    def coefficients(self) -> tuple[Estimate, Estimate]:
        """The slope and the intercept."""
        line = self.carried.line
        if line is None:
            return _NONE, _NONE
        if self.clusters is None:
            return line.slope, line.intercept
        if self.resamples is None:
            return Estimate(line.slope.value), Estimate(line.intercept.value)
        return self.resamples.coefficients(line, self.confidence)

    @cached_property
    def equivalent(self) -> Estimate:
        """The line's height at the old cut-off, with limits once there are resamples."""
        carried = self.carried
        if carried.equivalent is None or carried.line is None or self.resamples is None:
            return Estimate(carried.equivalent)
        low, high = self.resamples.band(carried.line, np.array([carried.at]), self.confidence)
        return Estimate(carried.equivalent, float(low[0]), float(high[0]))

    @property
    def cut_off(self) -> Estimate:
        """The equivalent as it is printed and applied."""
        return _NONE if self.carried.reason else replace(self.equivalent, value=self.carried.cut.value)

    @property
    def baseline(self) -> float:
        """What the bias is measured from: the old cut-off, or in a validation the one that will make the calls."""
        return self.result.in_use.cut.value if self.is_validation else self.carried.at

    @cached_property
    def contradiction(self) -> str:
        """Names the specimens whose results are only limits and speak against the line. Empty if there are none."""
        cases = self.carried.contradicting(self.result.scores, self.dataset.truth.positive)
        if not len(cases):
            return ""
        specimens = formatting.counted(self.dataset.size_of(cases), "specimen")
        rows = self.dataset.table.rows_text(self.dataset.rows_in_table(cases), 5)
        return (
            f"In {specimens} ({rows}), a result that is only a limit lies far off the line and changes the call. "
            "Test them again, or exclude them with a reason."
        )

    @cached_property
    def bias(self) -> Estimate:
        """The equivalent's distance from the baseline as a share of it. It has no value unless that is above zero."""
        at = self.baseline
        if at <= 0:
            return _NONE
        parts = self.equivalent.value, self.equivalent.low, self.equivalent.high
        # Rounding keeps a bias of exactly 10% from failing a limit of 10%.
        return Estimate(*(None if part is None else round((part - at) / at, 12) for part in parts))

    @property
    def absolute_bias(self) -> Estimate:
        """The size of the bias, whichever its sign. Its upper limit is the farther one."""
        bias = self.bias
        if bias.value is None or bias.low is None or bias.high is None:
            return Estimate(None if bias.value is None else abs(bias.value))
        return Estimate(abs(bias.value), max(bias.low, -bias.high, 0.0), max(-bias.low, bias.high))

    @cached_property
    def compared(self) -> Mask:
        """The entries that both methods have a result for. A limit is one."""
        return self.dataset.usable(self.result.scores)

    @cached_property
    def calls_if_kept(self) -> Calls:
        """The new method's calls at the old cut-off."""
        return self.result.in_use.specimens.calls(Cutoff(self.result.test.score, self.carried.unchanged))

    def _differing(self, calls: Calls) -> Mask:
        truth = self.dataset.truth
        size = len(self.dataset)
        agrees = (calls.positive.mask(size) & truth.positive) | (calls.negative.mask(size) & truth.negative)
        differs: Mask = self.compared & ~agrees
        return differs

    @cached_property
    def changed_if_kept(self) -> Mask:
        """The entries that would lose the old method's call, if the new one kept its cut-off."""
        return self._differing(self.calls_if_kept)

    @cached_property
    def changed_in_use(self) -> Mask:
        """The entries that lose the old method's call at the threshold in use."""
        return self._differing(self.result.in_use.calls)
