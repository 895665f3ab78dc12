"""What a test calls a case when results can also be equivocal or invalid, and the four ways of counting those."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from rocviewer.core import Confusion, Estimate, measure
from rocviewer.core.arrays import Ints
from rocviewer.core.clusters import counted_by_cluster, share
from rocviewer.core.curve import counts_at, point_of
from rocviewer.core.intervals import proportion
from rocviewer.core.rules import Cut
from rocviewer.data.dataset import Scores
from rocviewer.data.scale import limit_rank, splits
from rocviewer.model.results.curves import clusters_of
from rocviewer.model.results.results import Results, TestResult
from rocviewer.model.study import CountedAs, Settings

CALLS = ("positive", "equivocal", "negative", "invalid", "no result")
POSITIVE, EQUIVOCAL, NEGATIVE, INVALID, NO_RESULT = range(len(CALLS))
# Which of TP, FP, TN and FN take the equivocal results of their class.
_TAKES_EQUIVOCAL = {"wrong": (0, 1, 0, 1), "positive": (1, 1, 0, 0), "negative": (0, 0, 1, 1), "left-out": (0, 0, 0, 0)}


def is_qualitative(results: Results) -> bool:
    """Whether every shown test only says yes or no."""
    return bool(results.shown) and all(result.own_cut for result in results.shown)


def judged_cut(result: TestResult) -> Cut:
    """The cut at which the test is judged and applied."""
    return result.own_cut or result.thresholds[0].cut


def calls_of(result: TestResult, scores: Scores, doubts_limits: bool = False) -> Ints:
    """Each case's index into `CALLS`. With `doubts_limits`, a limit that could lie on either side is no result."""
    cut, zone, values = judged_cut(result), result.test.zone, scores.values
    calls = np.where(np.isnan(values), NO_RESULT, NEGATIVE)
    if zone:
        calls[zone.cut.calls(values)] = EQUIVOCAL
    calls[cut.calls(values)] = POSITIVE
    for limit in scores.scale.limits if doubts_limits else ():
        if splits(cut, limit) or (zone and splits(zone.cut, limit)):
            calls[values == limit_rank(limit)] = NO_RESULT
    for group in (group for group in scores.left_out if group.kind):
        calls[group.cases] = CALLS.index(group.kind)
    return calls


@dataclass(frozen=True)
class Readings:
    decided: Confusion  # the results that are positive or negative
    positives: int  # the equivocal results, by their truth
    negatives: int
    invalid: int
    settings: Settings
    # With clusters, this counts by cluster, given which calls count as positive and as negative in each class.
    by_calls: Callable[[Sequence[Sequence[int]]], Confusion] | None = None

    @property
    def equivocal(self) -> int:
        return self.positives + self.negatives

    @property
    def rate(self) -> Estimate:
        """The equivocal share of the valid results."""
        valid, settings = self.decided.total + self.equivocal, self.settings
        if self.by_calls:
            counts = self.by_calls(([EQUIVOCAL], [EQUIVOCAL], [POSITIVE, NEGATIVE], [POSITIVE, NEGATIVE]))
            return share(counts, lambda c: (c.tp + c.fp, c.total), settings.confidence, settings.interval)
        return proportion(self.equivocal, valid, settings.confidence, settings.interval)

    def counts(self, counted_as: CountedAs | None = None) -> Confusion:
        """By default as the study counts equivocal results."""
        takes = _TAKES_EQUIVOCAL[counted_as or self.settings.equivocal]
        if self.by_calls:
            calls = zip((POSITIVE, POSITIVE, NEGATIVE, NEGATIVE), takes, strict=True)
            return self.by_calls([[call, *[EQUIVOCAL] * taken] for call, taken in calls])
        c, ill, well = self.decided, self.positives, self.negatives
        return Confusion(
            tp=c.tp + takes[0] * ill, fp=c.fp + takes[1] * well, tn=c.tn + takes[2] * well, fn=c.fn + takes[3] * ill
        )

    def measured(self, counted_as: CountedAs | None = None) -> dict[str, Estimate]:
        return measure(self.counts(counted_as), confidence=self.settings.confidence, interval=self.settings.interval)

    @cached_property
    def metrics(self) -> dict[str, Estimate]:
        """As the study counts them."""
        return self.measured()


def has_neither(result: TestResult) -> bool:
    """Whether any of its results can be equivocal or invalid."""
    return result.test.zone is not None or any(group.kind for group in result.scores.left_out)


def readings_of(results: Results, result: TestResult) -> Readings:
    """At the test's first threshold. It takes two binary searches, so it can follow a drag."""
    dataset, curve = results.dataset, result.curve

    def worded() -> tuple[int, int, int]:
        def size(kind: str, side: np.ndarray) -> int:
            return sum(
                dataset.size_of(one.cases[side[one.cases]]) for one in result.scores.left_out if one.kind == kind
            )

        truth = dataset.truth
        return size("equivocal", truth.positive), size("equivocal", truth.negative), size("invalid", truth.known)

    ill, well, invalid = results.cache.of_score("worded", result.test.score, worded)
    point = point_of(curve, judged_cut(result))
    called = wider = counts_at(curve, point)
    if zone := result.test.zone:
        wider = counts_at(curve, max(point_of(curve, zone.cut), point))
    decided = Confusion(tp=called.tp, fp=called.fp, tn=wider.tn, fn=wider.fn)
    found = Readings(decided, ill + wider.tp - called.tp, well + wider.fp - called.fp, invalid, results.settings)
    if (clusters := clusters_of(dataset, results.settings.cluster)) is None:
        return found

    def by_calls(wanted: Sequence[Sequence[int]]) -> Confusion:
        calls, truth = calls_of(result, result.scores), dataset.truth
        sides = zip((truth.positive, truth.negative, truth.negative, truth.positive), wanted, strict=True)
        return counted_by_cluster([side & np.isin(calls, own) for side, own in sides], clusters, dataset.counts)

    return replace(found, by_calls=by_calls)
