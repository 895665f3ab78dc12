"""A followed cohort's curves and incidences at any horizon. Whatever needs a sort is done once, for all horizons."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from rocviewer.core.arrays import Floats, Ints
from rocviewer.core.calls import Call, Calls, Cells
from rocviewer.core.follow_up import Followed
from rocviewer.core.rules import Direction
from rocviewer.core.weighted_curve import WeightedCurve, by_suspicion, curve_in_order

_MOST_TIMES = 200
_LOST, _EVENT, _COMPETING, _NO_CASE = range(4)


@dataclass(frozen=True, eq=False)
class RankedInTime:
    """Everybody who has a time and a score, from the most to the least suspicious.

    Here the second of four is lost. Of the positives, one of weight 1 ranks above the negative and one of 1.5 below.

    >>> followed = Followed.of(np.array([1.0, 2, 3, 4]), np.array([True, False, True, False]), np.zeros(4, bool))
    >>> ranked = RankedInTime.of(followed, np.array([9.0, 5, 1, 2]), "higher", None, None)
    >>> round(ranked.curve(3.5).auc.value, 6)
    0.4
    """

    scores: Floats
    direction: Direction
    followed: Followed
    counts: Ints | None
    clusters: Ints | None
    cluster_count: int

    @classmethod
    def of(
        cls, followed: Followed, values: Floats, direction: Direction, counts: Ints | None, clusters: Ints | None
    ) -> "RankedInTime":
        """Sort the entries by their scores, leaving out those that lack a time or a score."""
        usable = np.flatnonzero(~np.isnan(followed.times) & ~np.isnan(values))
        order = usable[by_suspicion(values[usable], direction)]
        return cls(
            scores=values[order],
            direction=direction,
            followed=followed.picked(order),
            counts=None if counts is None else counts[order],
            clusters=None if clusters is None else clusters[order],
            cluster_count=0 if clusters is None else int(clusters.max()) + 1,
        )

    def curve(self, horizon: float) -> WeightedCurve:
        """The weighted curve of having had the event by this horizon. It may lack a class."""
        classes = self.followed.at(horizon)
        kept = np.flatnonzero(classes.known)
        return curve_in_order(
            classes.positive[kept],
            self.scores[kept],
            self.direction,
            classes.weights[kept],
            None if self.counts is None else self.counts[kept],
            None if self.clusters is None else self.clusters[kept],
            self.cluster_count,
        )


@dataclass(frozen=True, eq=False)
class Timeline:
    """The incidence of the event over time, among those with a positive call and those with a negative one.

    Here all four are called positive and the second is lost, so the incidence is 1/4 and then 1 − 3/4 × 1/2.

    >>> from rocviewer.core.case_set import CaseSet
    >>> from rocviewer.core.calls import CELLS
    >>> followed = Followed.of(np.array([1.0, 2, 3, 4]), np.array([True, False, True, False]), np.zeros(4, bool))
    >>> nobody = CaseSet.empty(4)
    >>> calls = Calls(4, CaseSet.of(np.ones(4, bool)), nobody, nobody, nobody)
    >>> if_positive, if_negative = Timeline(followed, None).incidences(calls, CELLS["wrong"])
    >>> if_positive.tolist()
    [0.25, 0.25, 0.625, 0.625]
    """

    followed: Followed
    counts: Ints | None

    @cached_property
    def times(self) -> Floats:
        """The times at which an incidence is worked out: every distinct one, unless they are too many to draw."""
        distinct = self.followed.distinct_times
        if len(distinct) <= _MOST_TIMES:
            return distinct
        return np.linspace(distinct[0], distinct[-1], _MOST_TIMES)

    @cached_property
    def _places(self) -> Ints:
        """For each entry, how it left and the first of the times at which it is no longer followed, as one number."""
        followed = self.followed
        leaves = np.where(
            followed.had_any_event,
            np.searchsorted(self.times, followed.times, "left"),
            np.searchsorted(self.times, followed.times, "right"),
        )
        how = np.select([followed.had_event, followed.had_any_event], [_EVENT, _COMPETING], _LOST)
        how[np.isnan(followed.times)] = _NO_CASE
        places: Ints = (how * (len(self.times) + 1) + leaves) * len(Call)
        return places

    @cached_property
    def _with_event(self) -> tuple[Ints, Floats]:
        """The entries that had any event, and the people whom they stand for."""
        entries = np.flatnonzero(self.followed.had_any_event)
        weights = self.followed.own_weights[entries]
        return entries, weights if self.counts is None else weights * self.counts[entries]

    def incidences(self, calls: Calls, cells: Cells) -> tuple[Floats, Floats]:
        """The PPV and 1 − NPV that each time would give as the horizon. NaN where nobody with that call is known."""
        shape = _NO_CASE + 1, len(self.times) + 1, len(Call)
        places = self._places + calls.codes
        size = int(np.prod(shape))
        entries, stood_for = self._with_event
        leaving = np.bincount(places, self.counts, size).reshape(shape)[:_NO_CASE].sum(axis=0)
        people = np.bincount(places[entries], stood_for, size).reshape(shape).cumsum(axis=1)[:, :-1]
        still_followed = leaving.sum(axis=0) - leaving.cumsum(axis=0)[:-1]
        weights = self.followed.inverse_before[np.searchsorted(self.followed.distinct_times, self.times)]
        ill = people[_EVENT]
        well = people[_COMPETING] + still_followed * weights[:, None]
        tp, fp, tn, fn = (
            side[:, list(wanted)].sum(axis=1) for side, wanted in zip((ill, well, well, ill), cells, strict=True)
        )
        with np.errstate(invalid="ignore"):
            return tp / (tp + fp), fn / (fn + tn)
