"""The axes of a transfer's figures. Unlike a distribution's they are unbroken, since a line runs across them."""

import math
from dataclasses import dataclass

import numpy as np

from rocviewer.core.arrays import Floats
from rocviewer.document.figures.shapes import Axis, round_ticks
from rocviewer.support import formatting

_PADDING = 0.05
_MOST_TICKS = 7
_OTHER_UNIT = 3  # Results that are so many times larger are on another scale.
_LEAST_FILLED = 0.45  # of a shared axis, by each method's results


@dataclass(frozen=True)
class Stretch:
    """Places results between 0 and 1. It is even within `knee` of zero and logarithmic beyond, so zero has a place."""

    low: float
    high: float
    knee: float | None = None  # None where it is even throughout

    @classmethod
    def over(cls, values: Floats, is_log: bool) -> "Stretch":
        """The stretch that holds these values, with a little room at each end."""
        sizes = np.abs(values[values != 0])
        knee = None
        if is_log and len(sizes):
            knee = float(sizes.min() / 1000 if values.min() > 0 else np.quantile(sizes, 0.2))
        low, high = cls(0, 1, knee)._warped(np.array([values.min(), values.max()])).tolist()
        room = _PADDING * (high - low or abs(high) or 1)
        return cls(low - room, high + room, knee)

    def _warped(self, values: Floats) -> Floats:
        return values if self.knee is None else np.arcsinh(values / self.knee)

    def places(self, values: Floats) -> Floats:
        """Where these results lie along the axis. One beyond its ends lies outside 0 to 1."""
        return (self._warped(values) - self.low) / (self.high - self.low)

    def place(self, value: float) -> float:
        """Where one result lies along the axis, kept within the plot."""
        return float(self.places(np.array([value])).clip(0, 1)[0])

    def values(self, places: Floats) -> Floats:
        """The results that lie at these places."""
        warped = self.low + places * (self.high - self.low)
        return warped if self.knee is None else np.sinh(warped) * self.knee

    def axis(self, name: str, unit: str = "") -> Axis:
        """The axis to draw, with its label and round ticks."""
        notes = ", ".join(filter(None, (unit, "" if self.knee is None else "log axis")))
        ticks = tuple((self.place(tick), formatting.number(tick).replace("-", "−")) for tick in self._ticks())
        return Axis(f"{name} ({notes})" if notes else name, 0, 1, ticks)

    def _ticks(self) -> list[float]:
        low, high = self.values(np.array([0.0, 1.0])).tolist()
        if self.knee is None or 0 < high < 10 * low:
            return round_ticks(low, high, _MOST_TICKS - 1)
        nearest = max(low, self.knee * 0.9)
        powers = range(math.floor(math.log10(nearest)), math.ceil(math.log10(max(high, -low))) + 1)
        for factors in ((1, 2, 5), (1, 3), (1,)):
            candidates = (float(f"{factor}e{power}") for power in powers for factor in factors)
            sizes = [size for size in candidates if size >= nearest]
            ticks = sorted(tick for tick in (0.0, *sizes, *(-size for size in sizes)) if low <= tick <= high)
            if len(ticks) <= _MOST_TICKS:
                break
        every = math.ceil(len(ticks) / _MOST_TICKS) or 1
        first = ticks.index(0) % every if 0 in ticks else 0  # Thinning them must keep zero.
        return ticks[first::every]


def spans_decades(values: Floats) -> bool:
    """Whether half of the results would crowd into the first quarter of an even axis."""
    low, middle, high = np.quantile(values, [0, 0.5, 1]).tolist()
    return bool(middle > 0 and middle - low < (high - low) / 4 and high > 10 * low)


def stretches(x: Floats, y: Floats, is_log: bool | None) -> tuple[Stretch, Stretch]:
    """The stretches of the old method's axis and of the new one's.

    One serves both, so that the identity is the diagonal, unless the methods have quite other units.
    """
    is_log = spans_decades(x) if is_log is None else is_log
    shared = Stretch.over(np.concatenate([x, y]), is_log)
    smaller, larger = sorted(float(np.median(np.abs(values))) for values in (x, y))
    if larger <= _OTHER_UNIT * smaller and min(np.ptp(shared.places(x)), np.ptp(shared.places(y))) > _LEAST_FILLED:
        return shared, shared
    return Stretch.over(x, is_log), Stretch.over(y, is_log)
