"""An outcome in time. Those who were followed long enough stand for those who were lost.

Uno, Cai, Tian and Wei (2007), Journal of the American Statistical Association 102: 527–537; and Blanche, Dartigues and
Jacqmin-Gadda (2013), Statistics in Medicine 32: 5381–5397.
"""

from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from rocviewer.core.arrays import Floats, Ints, Mask


@dataclass(frozen=True, eq=False)
class AtHorizon:
    """Each entry's class by some time, and how many people it stands for. A lost entry is in neither and weighs 0."""

    positive: Mask
    negative: Mask
    weights: Floats
    known: Mask  # in either class
    times: Floats

    @cached_property
    def lost(self) -> Ints:
        """The entries whose follow-up ended too soon to tell."""
        return np.flatnonzero(~(self.known | np.isnan(self.times)))


@dataclass(frozen=True, eq=False)
class Followed:
    """Entries with the time at which each had the event, had a competing one, or was last seen.

    Here the second of four is lost at time 2, so each of the two who remain stands for one and a half.

    >>> followed = Followed.of(np.array([1.0, 2, 3, 4]), np.array([True, False, True, False]), np.zeros(4, bool))
    >>> classes = followed.at(3.5)
    >>> classes.positive.tolist(), classes.lost.tolist(), classes.weights.tolist()
    ([True, False, True, False], [1], [1.0, 0.0, 1.5, 1.5])
    """

    times: Floats  # NaN for an entry that is no case
    had_event: Mask
    had_any_event: Mask  # the event, or one that rules it out
    distinct_times: Floats
    inverse_before: Floats  # 1/G just before each distinct time, and after the last; G is the chance of being followed
    own_weights: Floats  # 1/G just before each entry's time

    @classmethod
    def of(cls, times: Floats, had_event: Mask, had_competing: Mask, counts: Ints | None = None) -> "Followed":
        """Work out every entry's weight from the times and from how each follow-up ended.

        G is Kaplan and Meier's (1958) curve of still being followed. At a tie, events come before losses.
        """
        is_case = ~np.isnan(times)
        had_event = had_event & is_case
        had_any_event = (had_event | had_competing) & is_case
        distinct_times, places = np.unique(times[is_case], return_inverse=True)
        sizes = np.ones(len(places)) if counts is None else counts[is_case].astype(np.float64)
        leaving = np.bincount(places, sizes)
        lost = np.bincount(places, sizes * ~had_any_event[is_case])
        remaining = sizes.sum() - np.cumsum(leaving)
        # Nobody is weighed after the last case has left, so that factor may be anything.
        growth = np.divide(remaining + lost, remaining, out=np.ones(len(lost)), where=remaining > 0)
        inverse_before = np.append(1.0, np.cumprod(growth))
        own_weights = np.zeros(len(times))
        own_weights[is_case] = inverse_before[places]
        return cls(times, had_event, had_any_event, distinct_times, inverse_before, own_weights)

    def picked(self, entries: Ints) -> "Followed":
        """These entries in this order. G stays that of them all."""
        return replace(
            self,
            times=self.times[entries],
            had_event=self.had_event[entries],
            had_any_event=self.had_any_event[entries],
            own_weights=self.own_weights[entries],
        )

    def at(self, horizon: float) -> AtHorizon:
        """Each entry's class and weight at this horizon.

        Positive is the event by then. Negative is a competing one by then, or being followed that long without.
        """
        is_by_then = self.times <= horizon
        positive = self.had_event & is_by_then
        is_known = (self.had_any_event & is_by_then) | (self.times >= horizon)
        at_horizon = self.inverse_before[np.searchsorted(self.distinct_times, horizon)]
        # 1/G only grows, so a case that was followed beyond the horizon takes the smaller of the two.
        weights = np.minimum(self.own_weights, at_horizon)
        weights *= is_known
        return AtHorizon(positive, is_known & ~positive, weights, is_known, self.times)
