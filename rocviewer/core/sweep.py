"""The counts at every point of a curve once equivocal calls are counted, for a criterion to choose among."""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from rocviewer.core.arrays import Amounts, Floats, Ints, Mask
from rocviewer.core.calls import CountedAs
from rocviewer.core.cases import Cases
from rocviewer.core.curve import RocCurve

_NOBODY = 1e-12  # of a class: no more than subtracting sums of weights can leave behind


class Along(NamedTuple):
    """The matrix at each of some points. Where equivocal calls are left out, its classes differ from point to point."""

    tp: Amounts
    fp: Amounts
    positives: Amounts
    negatives: Amounts

    @classmethod
    def of(cls, counts: "RocCurve | Sweep", points: Ints) -> "Along":
        """The matrices at these points of a curve or sweep, whose classes are the same size throughout."""
        positives = np.full(len(points), counts.positives)
        negatives = np.full(len(points), counts.negatives)
        return cls(counts.tp[points], counts.fp[points], positives, negatives)


@dataclass(frozen=True, eq=False)
class Sweep:
    """The counts among which a criterion chooses. `tp` and `fp` have an entry for each point of the test's curve.

    >>> from rocviewer.core.curve import roc_curve
    >>> sweep = Sweep.of(roc_curve([0, 0, 1, 1], [1, 3, 2, 4]))
    >>> sweep.tp.tolist(), sweep.fp.tolist()
    ([0, 1, 1, 2, 2], [0, 0, 1, 1, 2])
    """

    tp: Amounts
    fp: Amounts
    positives: float
    negatives: float
    steps: RocCurve  # the cases in the order in which they start to count as positive, for resampling
    last: int | None = None  # the own curve's last point, unless `steps` is that curve

    @classmethod
    def of(cls, curve: RocCurve) -> "Sweep":
        """The sweep of a test that calls every result positive or negative."""
        return cls(curve.tp, curve.fp, curve.positives, curve.negatives, curve)

    @property
    def is_weighted(self) -> bool:
        """Whether the counts are estimated from weights."""
        return self.steps.is_weighted

    def own_points(self, points: Ints) -> tuple[Ints, Mask]:
        """For points of `steps`: the first point of the own curve with the same counts, and whether there is one."""
        if self.last is None:
            return points, np.ones(len(points), np.bool_)
        starts = np.append(0, self.steps.scores).astype(np.int64)
        ends = np.append(self.steps.scores, np.inf)
        return starts[points], (starts[points] < ends[points]) & (starts[points] <= self.last)


def swept(cases: Cases, open_from: Floats, positive_from: Floats, last: int, counted_as: CountedAs) -> Sweep:
    """The sweep of a test with equivocal calls, which are counted in the given way.

    An entry is negative before the point `open_from`, equivocal from there, and positive from the point
    `positive_from`. NaN is no result, and a point past `last` is never reached.

    Here both cases are equivocal at point 1, where the positive counts as missed and the negative as a false alarm.

    >>> cases = Cases(np.array([True, False]), np.array([False, True]))
    >>> sweep = swept(cases, np.array([1.0, 1.0]), np.array([2.0, 2.0]), 2, "wrong")
    >>> sweep.tp.tolist(), sweep.fp.tolist()
    ([0, 0, 1], [0, 1, 1])
    """
    points = np.arange(last + 1)

    def reached(curve: RocCurve) -> tuple[Amounts, Amounts]:
        passed = np.searchsorted(curve.scores, points, "right")
        return curve.tp[passed], curve.fp[passed]

    if counted_as != "left-out":
        if_ill = open_from if counted_as == "positive" else positive_from
        if_well = positive_from if counted_as == "negative" else open_from
        steps = cases.curve(np.where(cases.positive, if_ill, if_well), "lower")
        return Sweep(*reached(steps), steps.positives, steps.negatives, steps, last)
    # Each point then has its own numbers of cases, so its rates are scaled to those of all that are ever decided.
    is_ever_decided = (open_from > 0) | (positive_from <= last)
    cases = cases.subset(is_ever_decided)
    steps = cases.curve(positive_from, "lower")
    tp, fp = reached(steps)
    open_ill, open_well = reached(cases.curve(open_from, "lower"))
    decided_ill = steps.positives - open_ill + tp
    decided_well = steps.negatives - open_well + fp
    # A point that leaves a whole class undecided has no rates, and so stands below every point that has.
    has_rates = (decided_ill > _NOBODY * steps.positives) & (decided_well > _NOBODY * steps.negatives)
    one_case = (steps.positives + steps.negatives) / max(sum(steps.cases), 1)
    with np.errstate(invalid="ignore", divide="ignore"):
        hits = np.where(has_rates, tp * float(steps.positives) / decided_ill, -one_case)
        false_alarms = np.where(has_rates, fp * float(steps.negatives) / decided_well, steps.negatives + one_case)
    return Sweep(hits, false_alarms, steps.positives, steps.negatives, steps, last)
