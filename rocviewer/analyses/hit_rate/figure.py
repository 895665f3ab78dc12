"""The hit rates and the probit curve on a log axis, with the line that reads it."""

import math
from bisect import bisect_left, bisect_right
from collections.abc import Iterator
from dataclasses import dataclass, replace

import numpy as np

from rocviewer.analyses.hit_rate.compute import Detection
from rocviewer.analyses.hit_rate.options import HIGHEST_RATE, LOWEST_RATE, DilutionPanel, panel_of
from rocviewer.analyses.hit_rate.sentences import level_text, name_of, reading
from rocviewer.core.arrays import Floats
from rocviewer.core.probit import Probit
from rocviewer.document.figures.roc import rate_axis
from rocviewer.document.figures.shapes import Area, Axis, Base, Callout, Dots, Figure, Line, Shape, Whisker
from rocviewer.document.handles import Edit, Handle
from rocviewer.document.view import View
from rocviewer.model.results.of_test import TestResult
from rocviewer.support import formatting

_MARGINS = 56, 14, 24, 46
_HEIGHT = 300
_DASH = 5, 4
_CLOSEST_TICKS = 0.07  # of the axis
_STOPS = (LOWEST_RATE, 0.005, *(percent / 100 for percent in range(1, 100)), 0.995, HIGHEST_RATE)
_DRAWN_PROBITS = np.linspace(-4.5, 4.5, 61)


@dataclass(frozen=True)
class _LogAxis:
    """A log axis of levels, whose positions run from 0 to 1."""

    low: float  # the logs of its ends
    high: float

    def position(self, level: float) -> float:
        return min(max((math.log(level) - self.low) / (self.high - self.low), 0), 1)

    def levels(self, positions: Floats) -> Floats:
        return np.exp(self.low + positions * (self.high - self.low))


def can_be_drawn(detection: Detection) -> bool:
    """Whether the tested levels fit a log axis: all are numbers above zero, and none is a logarithm already."""
    numbers = [detection.scale.plain_value(level.value) for level in detection.tested]
    return bool(numbers) and not detection.holds_logs and all(number is not None and number > 0 for number in numbers)


def _axis_of(detection: Detection) -> _LogAxis:
    """The axis of levels. It reaches out to C5 and C95, but no further than leaves the tested levels a third of it."""
    low = math.log(detection.tested[0].value)
    high = math.log(detection.tested[-1].value)
    span = high - low or 1
    ends = (detection.level_for(rate).value for rate in (0.05, 0.95))
    fitted = [math.log(level) for level in ends if level]
    reach_down = max(min([low, *fitted]), low - span)
    reach_up = min(max([high, *fitted]), high + span)
    return _LogAxis(reach_down - 0.1 * span, reach_up + 0.1 * span)


def _ticks(detection: Detection, axis: _LogAxis) -> tuple[tuple[float, str], ...]:
    """A tick at each tested level, as far as their labels have room."""
    ticks: list[tuple[float, str]] = []
    for level in detection.tested:
        position = axis.position(level.value)
        text = formatting.number(float(f"{level.value:.4g}"))
        if not ticks or position - ticks[-1][0] >= max(_CLOSEST_TICKS, 0.02 * len(text)):
            ticks.append((position, text))
    return tuple(ticks)


def _curve(detection: Detection, curve: Probit, axis: _LogAxis, colour: str) -> Iterator[Shape]:
    """The probit curve, dashed beyond the tested levels, in a band that holds the interval of each rate's level."""
    rates = [math.erfc(-probit / math.sqrt(2)) / 2 for probit in _DRAWN_PROBITS]  # the normal distribution function
    limits = [(detection.level_for(rate), rate) for rate in rates]
    lows = [(axis.position(level.low), rate) for level, rate in limits if level.low]
    highs = [(axis.position(level.high), rate) for level, rate in limits if level.high]
    if edge := lows + highs[::-1]:
        yield Area([x for x, _ in edge], [y for _, y in edge], colour, 0.13)
    first = axis.position(detection.tested[0].value)
    last = axis.position(detection.tested[-1].value)
    for start, end, dash in ((0, first, _DASH), (first, last, ()), (last, 1, _DASH)):
        x = np.linspace(start, end, 120, dtype=np.float64)
        yield Line(x, curve.rates_at(axis.levels(x)), colour, 1.4 if dash else 2.2, dash)


def _base(view: View, result: TestResult, detection: Detection) -> Base:
    palette = view.palette
    axis = _axis_of(detection)
    unit = detection.scale.printed_unit
    label = f"{result.name} ({unit})" if unit and unit not in result.name else result.name
    x = Axis(label, 0, 1, _ticks(detection, axis), "log scale")
    rates = rate_axis("Hit rate", 0, 1)
    y = Axis(rates.label, -0.03, 1.03, rates.ticks)
    shapes: list[Shape] = [Line((0, 1), (tick, tick), palette.grid) for tick, _ in y.ticks]
    shapes += [Line((tick, tick), (0, 1), palette.grid) for tick, _ in x.ticks]
    if detection.curve:
        shapes += _curve(detection, detection.curve, axis, palette.colour(result.index))
    for level in detection.tested:
        at = axis.position(level.value)
        shapes.append(Whisker((at, at), (level.rate.low or 0, level.rate.high or 0), palette.muted, 1.1))
        shapes.append(Dots([at], [level.hits / level.replicates], palette.ink, 3.6))
    return Base(x, y, tuple(shapes), palette, _MARGINS, height=_HEIGHT)


def hit_rate_figure(view: View, result: TestResult, detection: Detection, rate: float) -> Figure:
    """Draw the hit rates and their curve, with the level for this rate marked."""
    base = view.kept(
        ("hit rates", result.id), (detection, result.name, result.index), lambda: _base(view, result, detection)
    )
    caption = f"Hit rate against {result.name}, with {view.interval}s. Blanks are not drawn."
    level = detection.level_for(rate).value
    if level is None:
        return Figure(base, (), caption)
    colour = view.palette.colour(result.index)
    at = _axis_of(detection).position(level)
    overlay: list[Shape] = [Line((0, 1), (rate, rate), view.palette.ink, 1.1, _DASH)]
    if 0 < at < 1:
        overlay.append(Line((at, at), (base.y.low, base.y.high), view.palette.ink, 1.4))
        overlay.append(Dots([at], [rate], colour, 5.5, "ringed"))
    name = f"Pooled {name_of(rate)}" if detection.lots else name_of(rate)
    overlay.append(Callout(at, rate, f"{name} = {level_text(level)}", colour))
    caption += f" The probit curve is dashed beyond the data. Its band is the {view.interval} of each rate's level."
    return Figure(base, tuple(overlay), caption)


def reading_handles(view: View, detection: Detection, rate: float) -> tuple[Handle, ...]:
    """The handles of the upright line and the level one, each of which takes the other along the curve."""
    curve = detection.curve
    level = detection.level_for(rate).value
    if curve is None or level is None:
        return ()
    axis = _axis_of(detection)

    def at_rate(wanted: float) -> Edit:
        nearest = min(_STOPS, key=lambda stop: abs(stop - wanted))
        return lambda study: study.choosing(replace(panel_of(study), read_at=nearest))

    def at_position(x: float, _y: float) -> Edit:
        return at_rate(float(curve.rates_at(axis.levels(np.clip([x], 0, 1)))[0]))

    def by(steps: int) -> Edit:
        return lambda study: study.choosing(_stepped(panel_of(study), steps))

    name = reading(detection, rate, view.interval).removesuffix(".")
    label = "read the curve"
    return (
        Handle(name, axis.position(level), None, at_position, by, view.active, label),
        Handle(name, None, rate, lambda _x, y: at_rate(y), by, view.active, label),
    )


def _stepped(panel: DilutionPanel, steps: int) -> DilutionPanel:
    """The panel with its line moved by this many stops.

    A typed rate may lie between two stops, from where one step reaches either.
    """
    start = bisect_right(_STOPS, panel.read_at) - 1 if steps > 0 else bisect_left(_STOPS, panel.read_at)
    return replace(panel, read_at=_STOPS[min(max(start + steps, 0), len(_STOPS) - 1)])
