"""Where each score lies along the distribution's axis, which runs from 0 to 1."""

import math
from dataclasses import dataclass
from typing import Literal, NamedTuple

import numpy as np

from rocviewer.core import RocCurve
from rocviewer.core.arrays import Floats
from rocviewer.core.curve import ascending_scores, cut_at
from rocviewer.core.rules import Cut
from rocviewer.data.scale import Scale, limit_rank
from rocviewer.document.figures.shapes import round_step, round_ticks
from rocviewer.support import formatting

_MOST_SLOTS = 12
_BINS = 44
_SIDE_BIN = 0.07  # the room for a bin of its own at either end
_HALF_BAR = 0.012
_HUGE = 1e300


class Bin(NamedTuple):
    """One bar's place on the axis, which holds `scores[start:end]`."""

    left: float
    right: float
    start: int
    end: int


@dataclass(frozen=True, eq=False)
class ScoreAxis:
    """Turns a test's scores into places from 0 to 1, and back.

    Grades and a few whole numbers get a slot each. Otherwise `scores[first:last]` lie on a linear or log stretch,
    and the scores before and after it (zeros on a log axis, limits, words, infinities) get a bin of their own.
    """

    scores: Floats  # distinct, ascending
    kind: Literal["slots", "linear", "log"]
    first: int
    last: int
    span: tuple[float, float]  # of the stretch, in its own units
    room: tuple[float, float]  # of the stretch, on the axis
    bin_edges: Floats  # of the stretch, in its own units
    ticks: tuple[tuple[float, str], ...] = ()

    def positions(self, values: Floats) -> Floats:
        """Where each of these scores lies on the axis."""
        if self.kind == "slots":
            return (np.searchsorted(self.scores, values) + 0.5) / len(self.scores)
        with np.errstate(all="ignore"):
            inside = self.along(np.log10(values) if self.kind == "log" else values)
        if self.first:
            inside = np.where(values <= self.scores[self.first - 1], _SIDE_BIN / 3, inside)
        if self.last < len(self.scores):
            inside = np.where(values >= self.scores[self.last], 1 - _SIDE_BIN / 3, inside)
        positions: Floats = np.fmin(np.fmax(inside, 0), 1)
        return positions

    def along(self, own_units: Floats) -> Floats:
        """Where values in the stretch's own units, which are logarithms on a log axis, lie on the axis."""
        share = (own_units.clip(-_HUGE, _HUGE) - self.span[0]) / (self.span[1] - self.span[0])
        along: Floats = self.room[0] + share * (self.room[1] - self.room[0])
        return along

    def values_along(self, count: int) -> Floats:
        """So many scores, evenly spaced along the stretch."""
        own_units = np.linspace(*self.span, count)
        with np.errstate(over="ignore"):
            return 10.0**own_units if self.kind == "log" else own_units

    def ranks_around(self, position: float) -> tuple[int, int]:
        """Two numbers of lowest scores, whose lines lie on either side of this place or at the ends."""
        if self.kind == "slots" or not self.room[0] < position < self.room[1]:
            return 0, len(self.scores)
        own_units = float(np.interp(position, self.room, self.span))
        rank = int(self.scores.searchsorted(10.0**own_units if self.kind == "log" else own_units))
        return max(rank - 2, 0), min(rank + 2, len(self.scores))

    def line_position(self, cut: Cut) -> float:
        """Where a threshold's line stands.

        A line through a slot or a side bin would not show on which side its cases fall, so it passes beside it.
        """
        if self.kind != "slots" and self.scores[self.first] <= cut.value <= self.scores[self.last - 1]:
            # The usual case, asked for many times in each step of a drag, needs no arrays.
            own_units = math.log10(cut.value) if self.kind == "log" else min(max(cut.value, -_HUGE), _HUGE)
            share = (own_units - self.span[0]) / (self.span[1] - self.span[0])
            return float(self.room[0] + share * (self.room[1] - self.room[0]))
        below = int(np.searchsorted(self.scores, cut.value, "left" if cut.rule in (">=", "<") else "right"))
        if self.kind == "slots":
            return below / len(self.scores)
        at = float(self.positions(np.array([cut.value]))[0])
        if self.first and cut.value <= self.scores[self.first - 1]:
            return at + 2 * _HALF_BAR * (2 * below / self.first - 1) * 0.9
        if self.last < len(self.scores) and cut.value >= self.scores[self.last]:
            return at + 2 * _HALF_BAR * (2 * (below - self.last) / (len(self.scores) - self.last) - 1) * 0.9
        return at

    def point_near(self, curve: RocCurve, position: float) -> int:
        """The operating point whose line lies nearest this place on the axis."""
        sign = -1 if curve.direction == "higher" else 1

        def line(point: int) -> float:
            return sign * self.line_position(cut_at(curve, point))

        last = len(curve.scores)
        target = sign * position
        ranks = self.ranks_around(position)
        low, high = (last - ranks[1], last - ranks[0]) if curve.direction == "higher" else ranks
        while high - low > 1:
            middle = (low + high) // 2
            low, high = (middle, high) if line(middle) < target else (low, middle)
        if low == 0 and target < line(0) - 0.004:
            return 0  # "nobody" shares its line with the most extreme score, and is reached by going past it
        return low if target - line(low) < line(high) - target and line(low) != line(high) else high

    def bins(self) -> list[Bin]:
        """The bars that hold any score."""
        count = len(self.scores)
        if self.kind == "slots":
            half = min(0.36 / count, 0.07)
            return [Bin((at + 0.5) / count - half, (at + 0.5) / count + half, at, at + 1) for at in range(count)]
        values = 10.0**self.bin_edges if self.kind == "log" else self.bin_edges
        starts = np.searchsorted(self.scores, values).clip(self.first, self.last)
        starts[0] = self.first
        starts[-1] = self.last
        edges = self.along(self.bin_edges)
        bins = [Bin(edges[at], edges[at + 1], int(starts[at]), int(starts[at + 1])) for at in range(len(edges) - 1)]
        for centre, start, end in ((_SIDE_BIN / 3, 0, self.first), (1 - _SIDE_BIN / 3, self.last, count)):
            bins.append(Bin(centre - _HALF_BAR, centre + _HALF_BAR, start, end))
        return [bar for bar in bins if bar.end > bar.start]


def score_axis(curve: RocCurve, scale: Scale, log: bool | None) -> ScoreAxis:
    """The axis that suits a curve's scores. `log` None leaves its kind to the shape of the data."""
    scores = ascending_scores(curve)
    first, last = _measured_range(scores, scale)
    few = len(scores) <= _MOST_SLOTS and _are_whole(scores[first:last]) and scores[last - 1] - scores[first] < 30
    if (scale.kind != "number" and len(scores) <= 60) or last - first < 2 or len(scores) <= 2 or few:
        ticks = tuple(((at + 0.5) / len(scores), _tick_text(scale, float(score))) for at, score in enumerate(scores))
        return ScoreAxis(scores, "slots", 0, len(scores), (0, 1), (0, 1), np.empty(0), ticks)
    above_zero = int(np.searchsorted(scores, 0, "right"))
    first_positive = max(first, above_zero + _measured_range(scores[above_zero:], scale)[0])
    can_be_log = scores[first] >= 0 and last - first_positive >= 2
    if can_be_log and log is None:
        log = _is_skewed(curve, scores, first_positive, last)
    if can_be_log and log:
        first = first_positive
        kind: Literal["linear", "log"] = "log"
        low, high = math.log10(scores[first]), math.log10(scores[last - 1])
        edges = np.linspace(low, max(high, low + 1e-9), _BINS + 1)
        marks = [(math.log10(tick), _number_text(tick)) for tick in _log_ticks(low, high)]
    else:
        kind = "linear"
        edges = _linear_edges(scores[first:last])
        marks = [(tick, _number_text(tick)) for tick in round_ticks(edges[0], edges[-1], 8)]
    room = (_SIDE_BIN if first else 0.015, 1 - (_SIDE_BIN if last < len(scores) else 0.015))
    axis = ScoreAxis(scores, kind, first, last, (edges[0], edges[-1]), room, edges)
    sides = [(_SIDE_BIN / 3, scores[:first]), (1 - _SIDE_BIN / 3, scores[last:])]
    side_ticks = [(at, ", ".join(scale.text(float(score)) for score in held)) for at, held in sides if len(held)]
    if scale.is_fitted_probability:
        marks = [(at, scale.text(float(text))) for at, text in marks]
    inner = [(float(axis.along(np.array([at]))[0]), text) for at, text in marks]
    return ScoreAxis(scores, kind, first, last, axis.span, room, edges, (*side_ticks, *inner))


def _measured_range(scores: Floats, scale: Scale) -> tuple[int, int]:
    apart = {-math.inf, math.inf, *(limit_rank(limit) for limit in scale.limits if limit.rule in ("<", ">"))}
    first = 0
    last = len(scores)
    while first < last - 1 and float(scores[first]) in apart:
        first += 1
    while last > first + 1 and float(scores[last - 1]) in apart:
        last -= 1
    return first, last


def _are_whole(values: Floats) -> bool:
    return bool(np.isfinite(values).all() and (values == np.round(values)).all())


def _is_skewed(curve: RocCurve, scores: Floats, first: int, last: int) -> bool:
    """Whether, on a linear axis, half of the cases would crowd into the first eighth."""
    middle = int(np.searchsorted(curve.tp + curve.fp, (curve.positives + curve.negatives) / 2))
    median = float(curve.scores[max(middle, 1) - 1])
    low = float(scores[first])
    high = float(scores[last - 1])
    is_probability = high <= 1 and low > 1e-3
    return median - low < (high - low) / 8 and high > 20 * low and not is_probability and high < 1e30 * low


def _linear_edges(scores: Floats) -> Floats:
    low, high = max(float(scores[0]), -_HUGE), min(float(scores[-1]), _HUGE)
    span = max(high - low, max(abs(low), abs(high)) * 1e-9, 1e-290)
    step = round_step(span, _BINS + 16)
    shift = 0.0
    if len(scores) < 1000 and _are_whole(scores):
        step = max(step, 1)
        shift = 0.5  # so that each bar is centred on its whole numbers
    start = math.floor(low / step) * step - shift
    edges = start + step * np.arange(math.floor((low + span - start) / step + (1 if shift else 1 - 1e-9)) + 1)
    return np.array([float(f"{edge:.15g}") for edge in edges])


def _log_ticks(low: float, high: float) -> list[float]:
    if high - low < 1:
        return round_ticks(10**low, max(10**high, 10**low * (1 + 1e-9)), 6)
    factors = (1, 2, 5) if high - low < 3.2 else (1,)
    powers = range(math.floor(low), math.ceil(high) + 1, math.ceil((high - low) / 9))
    ticks = (float(f"{factor}e{power}") for power in powers for factor in factors)
    return [tick for tick in ticks if tick and low - 1e-9 <= math.log10(tick) <= high + 1e-9]


def _number_text(value: float) -> str:
    return f"{value:g}" if abs(value) >= 1e7 and float(f"{value:g}") == value else formatting.number(value)


def _tick_text(scale: Scale, value: float) -> str:
    return scale.text(value) if scale.plain_value(value) is None else f"{value:.6g}"
