"""A ROC curve: distinct scores with cumulative counts."""

import math
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np
from numpy.typing import ArrayLike

from rocviewer.core import draws
from rocviewer.core.arrays import Amounts, Floats, Ints, Mask
from rocviewer.core.auc import Auc, AucInterval, area_and_se, rank_p, tie_sum, with_interval
from rocviewer.core.confusion import Confusion
from rocviewer.core.rules import RULES, Cut, Direction, Sign
from rocviewer.core.two_cores import both

MAX_CASES = 1_000_000_000  # products of two counts must fit in 64 bits


@dataclass(frozen=True, eq=False)
class RocCurve:
    """The cases that each threshold calls positive. Point i calls those with the first i `scores` positive.

    `scores` runs from the most to the least suspicious. `tp` and `fp` are one longer: they start with nobody positive.

    Make one with `roc_curve`.

    >>> curve = roc_curve([0, 0, 1, 1], [1, 3, 2, 4])
    >>> curve.scores.tolist(), curve.tp.tolist(), curve.fp.tolist()
    ([4.0, 3.0, 2.0, 1.0], [0, 1, 1, 2, 2], [0, 0, 1, 1, 2])
    >>> curve.at(2)
    Confusion(tp=2, fp=1, tn=1, fn=0)
    >>> curve.auc.value  # Three of the four pairs are in the right order.
    0.75
    """

    scores: Floats
    tp: Amounts
    fp: Amounts
    direction: Direction

    @property
    def positives(self) -> float:
        """How many have the condition: cases or, with weights, estimated people."""
        total: float = self.tp.item(-1)
        return total

    @property
    def negatives(self) -> float:
        """How many are without the condition: cases or, with weights, estimated people."""
        total: float = self.fp.item(-1)
        return total

    @property
    def is_weighted(self) -> bool:
        """Whether `tp` and `fp` are sums of weights, and not counts of cases."""
        return False

    @property
    def cases(self) -> tuple[int, int]:
        """How many cases were seen with the condition, and how many without."""
        return self.tp.item(-1), self.fp.item(-1)

    @property
    def seen(self) -> "RocCurve":
        """The same points with each case counted once, whatever its weight."""
        return self

    @property
    def worth(self) -> tuple[float, float]:
        """The effective size of each class: how many cases of equal weight would be as precise (Kish 1965)."""
        return self.cases

    def resampler(self, points: Ints) -> draws.Resampler:
        """Draws its cases again, and counts them at these points, which must include both ends."""
        return draws.by_class(draws.of_counts(self.tp[points]), draws.of_counts(self.fp[points]))

    def heaviest_at(self, points: Ints) -> tuple[Floats, Floats] | None:
        """The largest weight among the cases that each point calls positive, and negative. None without weights."""
        return None

    @cached_property
    def auc(self) -> Auc:
        """The area under the curve with its cautious 95% interval."""
        return self.auc_at(0.95)

    def auc_at(self, confidence: float, interval: AucInterval = "cautious") -> Auc:
        """The area with its interval at this level of confidence.

        With the cautious interval goes the rank test's p, and with DeLong's goes DeLong's.
        """
        auc = with_interval(*self._area_and_se, *self.cases, confidence, interval)
        return replace(auc, p=self._rank_p) if interval == "cautious" else auc

    @cached_property
    def _area_and_se(self) -> tuple[float, float | None]:
        return area_and_se(self.tp, self.fp)

    @cached_property
    def _rank_p(self) -> float | None:
        return rank_p(self._area_and_se[0], *self.cases, tie_sum(self.tp, self.fp))

    def at(self, value: float, rule: Sign | None = None) -> Confusion:
        """The counts when scores that satisfy `rule value` are called positive; by default the value is included."""
        return counts_at(self, point_of(self, Cut(rule or RULES[self.direction][0], value)))

    def _between(self, start: int, end: int) -> Confusion:
        tp = self.tp.item(end) - self.tp.item(start)
        fp = self.fp.item(end) - self.fp.item(start)
        return Confusion(tp=tp, fp=fp, tn=self.negatives - fp, fn=self.positives - tp)


def ascending_scores(curve: RocCurve) -> Floats:
    """The curve's distinct scores from the lowest to the highest, whatever its direction.

    >>> ascending_scores(roc_curve([0, 1, 1], [5, 9, 5])).tolist()
    [5.0, 9.0]
    """
    return curve.scores[::-1] if curve.direction == "higher" else curve.scores


def point_of(curve: RocCurve, cut: Cut) -> int:
    """The point of the curve that a threshold gives, which is how many distinct scores it calls positive.

    Raises ValueError for a threshold that is NaN or contradicts the curve's direction.

    >>> curve = roc_curve([0, 0, 1, 1], [1, 3, 2, 4])
    >>> point_of(curve, Cut(">=", 3)), point_of(curve, Cut(">", 3))
    (2, 1)
    """
    if cut.rule not in RULES[curve.direction]:
        allowed = " or ".join(RULES[curve.direction])
        raise ValueError(f"the rule {cut.rule!r} contradicts the direction {curve.direction!r}; use {allowed}")
    if math.isnan(cut.value):
        raise ValueError("a threshold cannot be NaN")
    below = int(np.searchsorted(ascending_scores(curve), cut.value, "left" if cut.rule in (">=", "<") else "right"))
    return len(curve.scores) - below if curve.direction == "higher" else below


def cut_at(curve: RocCurve, point: int) -> Cut:
    """The threshold on an observed value that gives this point.

    >>> curve = roc_curve([0, 0, 1, 1], [1, 3, 2, 4])
    >>> cut_at(curve, 2), cut_at(curve, 0)
    (Cut(rule='>=', value=3.0), Cut(rule='>', value=4.0))
    """
    including, excluding = RULES[curve.direction]
    return Cut(including, float(curve.scores[point - 1])) if point else Cut(excluding, float(curve.scores[0]))


def counts_at(curve: RocCurve, point: int) -> Confusion:
    """The matrix at a point of the curve.

    >>> counts_at(roc_curve([0, 0, 1, 1], [1, 3, 2, 4]), 1)  # Only the 4 is called positive.
    Confusion(tp=1, fp=0, tn=2, fn=1)
    """
    return curve._between(0, point)


def counts_between(curve: RocCurve, start: int, end: int) -> Confusion:
    """The matrix whose positive calls are the cases between these two points.

    >>> counts_between(roc_curve([0, 0, 1, 1], [1, 3, 2, 4]), 1, 3)  # the scores 3 and 2
    Confusion(tp=1, fp=1, tn=1, fn=1)
    """
    return curve._between(start, end)


def roc_curve(
    truth: ArrayLike,
    scores: ArrayLike,
    *,
    direction: Direction = "higher",
    counts: ArrayLike | None = None,
    weights: ArrayLike | None = None,
) -> RocCurve:
    """The curve of `scores` against `truth` (booleans or 0/1).

    `direction` says which scores indicate the condition, `counts` how many cases each entry is, and `weights` how many
    people each of its cases stands for. Counts narrow the intervals, while the scale of the weights changes none.
    Raises ValueError for missing scores, other labels or a single class: nothing is dropped or flipped silently.

    >>> roc_curve([0, 0, 1, 1], [1, 3, 2, 4], direction="lower").auc.value
    0.25
    >>> roc_curve([1, 1, 0, 0], [1, 0, 1, 0], counts=[9, 1, 2, 8]).at(1)
    Confusion(tp=9, fp=2, tn=8, fn=1)
    """
    if direction not in RULES:
        raise ValueError(f"direction must be 'higher' or 'lower', not {direction!r}")
    positive, values = _checked(truth, scores)
    sizes = None if counts is None else _checked_counts(counts, len(values))
    if weights is None:
        curve = tallied(positive, values, direction, sizes)
    else:
        from rocviewer.core.cases import Cases  # It builds on this module.

        cases = Cases(positive, ~positive, sizes, weights=_checked_weights(weights, len(values)))
        curve = cases.curve(values, direction)
    if not curve.positives or not curve.negatives:
        raise ValueError(f"there are no {'negative' if curve.positives else 'positive'} cases")
    return curve


def tallied(positive: Mask, values: Floats, direction: Direction, counts: Ints | None) -> RocCurve:
    """The curve of arrays that are known to be sound, so without the checks of `roc_curve`.

    With a class missing it still counts the cases at a threshold, but has no AUC.

    >>> curve = tallied(np.array([True, True, True]), np.array([5.0, 9.0, 5.0]), "higher", None)
    >>> curve.tp.tolist(), curve.negatives
    ([0, 1, 3], 0)
    """
    if counts is None:
        arrays = _tally(positive, values, direction)
    else:
        arrays = _tally_counts(positive, values, direction, counts)
    for array in arrays:
        array.flags.writeable = False
    return RocCurve(*arrays, direction)


def _checked(truth: ArrayLike, scores: ArrayLike) -> tuple[Mask, Floats]:
    labels = np.asarray(truth)
    values = np.asarray(scores, dtype=np.float64)
    if labels.ndim != 1 or labels.shape != values.shape:
        raise ValueError(f"truth and scores must be flat and equally long, not {labels.shape} and {values.shape}")
    if len(values) == 0:
        raise ValueError("there are no cases")
    if np.isnan(values.min()):
        raise ValueError("scores hold missing values; leave those cases out first")
    if labels.dtype == np.bool_:
        return labels, values
    positive = labels == 1
    if not (positive | (labels == 0)).all():
        raise ValueError("truth must hold only booleans or 0 and 1")
    return positive, values


def _checked_counts(counts: ArrayLike, length: int) -> Ints:
    numbers = np.asarray(counts, dtype=np.float64)
    if numbers.shape != (length,) or not ((numbers >= 0) & (numbers == np.floor(numbers))).all():
        raise ValueError("counts must be one whole number, zero or more, for each score")
    if numbers.sum() > MAX_CASES:
        raise ValueError(f"counts must add up to at most {MAX_CASES:,}")
    return numbers.astype(np.int64)


def _checked_weights(weights: ArrayLike, length: int) -> Floats:
    numbers = np.asarray(weights, dtype=np.float64)
    if numbers.shape != (length,) or not (numbers.min() > 0 and np.isfinite(numbers.max())):
        raise ValueError("weights must be one number above zero for each score")
    return numbers


def _tally(positive: Mask, values: Floats, direction: Direction) -> tuple[Floats, Ints, Ints]:
    """A curve's `scores`, `tp` and `fp`, where each entry is one case."""
    # Values are sorted, never indices: argsort is several times slower. Only the rarer class is then looked up.
    positives_are_rare = 2 * np.count_nonzero(positive) <= len(values)
    is_rare = positive if positives_are_rare else ~positive
    runs, rare_scores = both(len(values), lambda: _runs(np.sort(values)), lambda: np.sort(np.compress(is_rare, values)))
    distinct, below = runs
    lower, upper = np.array_split(rare_scores, 2)
    halves = both(len(values), lambda: distinct.searchsorted(lower), lambda: distinct.searchsorted(upper))
    places = np.concatenate(halves)
    if direction == "higher":
        scores = distinct[::-1]
        called = len(values) - below[::-1]
        first_points = len(distinct) - places[::-1]
    else:
        scores = distinct
        called = below
        first_points = places + 1
    # The count stays the same from the point that first calls one rare case to the point that calls the next.
    rare = np.repeat(np.arange(len(places) + 1), np.diff(first_points, prepend=0, append=len(called)))
    common = np.subtract(called, rare, out=called)
    return (scores, rare, common) if positives_are_rare else (scores, common, rare)


def _runs(ascending: Floats) -> tuple[Floats, Ints]:
    """The distinct scores, and how many cases lie below each, followed by how many there are in all."""
    starts_run = np.ones(len(ascending) + 1, dtype=np.bool_)
    np.not_equal(ascending[1:], ascending[:-1], out=starts_run[1:-1])
    below = np.flatnonzero(starts_run)
    return ascending[below[:-1]], below


def _tally_counts(positive: Mask, values: Floats, direction: Direction, counts: Ints) -> tuple[Floats, Ints, Ints]:
    """A curve's `scores`, `tp` and `fp`, where each entry is so many cases."""
    order = slice(None, None, -1 if direction == "higher" else 1)
    present = counts > 0
    distinct, place = np.unique(values[present], return_inverse=True)

    def cumulative(chosen: Mask) -> Ints:
        per_score = np.bincount(place, (counts * chosen)[present], len(distinct)).astype(np.int64)
        totals = np.zeros(len(distinct) + 1, dtype=np.int64)
        np.cumsum(per_score[order], out=totals[1:])
        return totals

    return distinct[order], cumulative(positive), cumulative(~positive)
