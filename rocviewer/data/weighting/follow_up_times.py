"""How long each case was followed, and how that ended."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property, lru_cache

from rocviewer.core.arrays import Floats, Ints, Mask
from rocviewer.core.follow_up import AtHorizon, Followed
from rocviewer.support import formatting

_HORIZONS_KEPT = 3
_PLURAL_UNITS = "hours", "days", "weeks", "months", "years"


@dataclass(frozen=True, eq=False)
class Times:
    """Each case's time of follow-up, and whether it ended in the event or in a competing one."""

    column: str
    unit: str  # if the file gives it away
    values: Floats  # NaN for an entry that is no case
    had_event: Mask
    had_competing: Mask
    counts: Ints | None

    @cached_property
    def followed(self) -> Followed:
        """The times in the form from which the classes and weights at any horizon are worked out."""
        return Followed.of(self.values, self.had_event, self.had_competing, self.counts)

    @cached_property
    def at(self) -> Callable[[float], AtHorizon]:
        """The classes at a horizon. The last few are remembered."""
        return lru_cache(_HORIZONS_KEPT)(self.followed.at)

    @cached_property
    def first_event(self) -> float:
        """The time of the earliest event."""
        return float(self.values[self.followed.had_event].min())

    @property
    def last(self) -> float:
        """The longest time for which anybody was followed."""
        return float(self.followed.distinct_times[-1])

    def text(self, time: float) -> str:
        """A time as it is shown, such as "5 years", or "time 5" where the unit is not known."""
        number = formatting.number(time)
        if not self.unit:
            return f"time {number}"
        is_singular = time == 1 and self.unit in _PLURAL_UNITS
        return f"{number} {self.unit[:-1] if is_singular else self.unit}"
