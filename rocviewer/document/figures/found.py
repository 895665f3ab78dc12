"""Cases found against false alarms. It takes the ROC figure's place where some kind of result was never verified."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import replace

import numpy as np

from rocviewer.core.arrays import Floats, Ints, distinct
from rocviewer.core.yields import PER
from rocviewer.document.figures.outlines import simplified
from rocviewer.document.figures.roc import SQUARE_MARGINS, YES_NO_RADIUS, marker_shapes, markers_key, printed_thresholds
from rocviewer.document.figures.shapes import (
    Axis,
    Base,
    Boxes,
    Dots,
    Figure,
    Label,
    LegendEntry,
    Line,
    Shape,
    Whisker,
    round_step,
    round_ticks,
)
from rocviewer.document.view import View
from rocviewer.model.results.of_test import TestResult
from rocviewer.model.results.reach import reach_of
from rocviewer.model.results.threshold import ThresholdResult
from rocviewer.support import formatting
from rocviewer.support.errors import listed

FOUND_AXIS = f"Found per {PER:,} screened"
FALSE_ALARMS_AXIS = f"False alarms per {PER:,} screened"
_AGREEMENT_AXES = f"Positive by the test only, per {PER:,}", f"Positive by both, per {PER:,}"
_MOST_POINTS = 2400  # finer than any screen or printed figure shows
_MOST_WHISKERED = 4
_HEADROOM = 1.2  # beyond the furthest point, for its intervals and its label
_TICKS = 6


def found_position(threshold: ThresholdResult) -> tuple[float, float] | None:
    """Where a threshold's marker stands. It has none while some of its positives are of a kind never verified."""
    false_alarms = threshold.yields.false_alarms.value
    cases_found = threshold.yields.true_positives.value
    return None if false_alarms is None or cases_found is None else (false_alarms, cases_found)


def per_thousand(result: TestResult, false_alarms: Floats | Ints, cases_found: Floats | Ints) -> tuple[Floats, Floats]:
    """These numbers of people as places on the plot."""
    reach = reach_of(result.ranked)
    assert reach is not None
    scale = PER / reach.screened
    return np.multiply(false_alarms, scale, dtype=np.float64), np.multiply(cases_found, scale, dtype=np.float64)


def track_of(result: TestResult) -> tuple[Ints, Floats, Floats] | None:
    """The known points of a test's curve, with their places. None for a test that has no such line."""
    reach = reach_of(result.ranked)
    if reach is None or result.is_yes_no or not reach.last_point:
        return None
    steps = np.linspace(0, reach.last_point, min(reach.last_point + 1, _MOST_POINTS))
    points = distinct(steps.round().astype(np.int64))
    return points, *per_thousand(result, result.curve.fp[points], result.curve.tp[points])


def found_limits(view: View) -> tuple[float, float]:
    """The ends of the two axes. They are round, so that they seldom change during a drag."""
    places = [place for place in map(found_position, view.results.thresholds) if place]
    for result in view.results.shown:
        reach = reach_of(result.ranked)
        if reach and not result.is_yes_no:
            end = np.array([reach.last_point])
            across, up = per_thousand(result, result.curve.fp[end], result.curve.tp[end])
            places.append((across.item(), up.item()))
    return _round_end([x for x, _ in places]), _round_end([y for _, y in places])


def _round_end(values: Sequence[float]) -> float:
    span = min(max(values, default=0) * _HEADROOM, PER) or 1
    step = round_step(span, _TICKS)
    return math.ceil(span / step - 1e-9) * step


def _axis(label: str, high: float) -> Axis:
    return Axis(label, 0, high, tuple((tick, formatting.number(tick)) for tick in round_ticks(0, high, _TICKS)))


def found_base(view: View) -> Base:
    """The still part of the figure: its axes and grid, each shown test's known stretch, and the legend."""
    palette = view.palette
    right, top = found_limits(view)
    across, up = _AGREEMENT_AXES if view.words.is_agreement else (FALSE_ALARMS_AXIS, FOUND_AXIS)
    x = _axis(across, right)
    y = _axis(up, top)
    shapes: list[Shape] = [Line((0, right), (tick, tick), palette.grid) for tick, _ in y.ticks]
    shapes += [Line((tick, tick), (0, top), palette.grid) for tick, _ in x.ticks]
    drawn = []
    for result in sorted(view.results.shown, key=lambda result: result is view.result):
        is_bold = result is view.result or palette.is_even
        drawn += _test_shapes(view, result, 2.3 if is_bold else 1.6, (right, top))
    if not drawn:
        drawn = [Label(right / 2, top / 2, "No threshold's positives were all verified", palette.muted, "centre")]
    legend = tuple(_legend_entry(view, result) for result in view.results.listed)
    return Base(x, y, (*shapes, *drawn), palette, SQUARE_MARGINS, True, legend, legend_hides_data=len(legend) > 5)


def _legend_entry(view: View, result: TestResult) -> LegendEntry:
    colour = view.palette.colour(result.index)
    entry = LegendEntry(result.name, "", colour, view.palette.dash(result.index), result.is_yes_no, is_test=True)
    return replace(entry, thresholds=printed_thresholds(view, result))


def _test_shapes(view: View, result: TestResult, width: float, limits: tuple[float, float]) -> list[Shape]:
    colour = view.palette.colour(result.index)
    if track := track_of(result):
        _, across, up = track
        right, top = limits
        x, y = simplified(across / right, up / top)
        return [Line(x * right, y * top, colour, width, view.palette.dash(result.index))]
    if result.is_yes_no and (place := found_position(result.in_use)):
        return [Dots([place[0]], [place[1]], colour, YES_NO_RADIUS, "diamond")]
    return []


def _spans(threshold: ThresholdResult) -> tuple[tuple[float, float], tuple[float, float]]:
    """The intervals of its false alarms, and of those that it finds."""
    across = threshold.yields.false_alarms
    up = threshold.yields.true_positives
    return (across.low or 0, across.high or 0), (up.low or 0, up.high or 0)


def _whiskers(view: View) -> Iterator[Shape]:
    tests = (result for result in view.results.shown if result.index not in view.palette.unmarked)
    marked = [(result, threshold) for result in tests for threshold in result.thresholds]
    if len(marked) > _MOST_WHISKERED:
        return
    for result, threshold in marked:
        if place := found_position(threshold):
            across, up = _spans(threshold)
            yield Whisker(across, (place[1], place[1]), view.palette.colour(result.index), 0.8)
            yield Whisker((place[0], place[0]), up, view.palette.colour(result.index), 0.8)


def found_markers(view: View) -> tuple[Shape, ...]:
    """The thresholds, and a box that spans the active one's two intervals. A manuscript has whiskers instead."""
    markers = marker_shapes(view, found_position)
    if view.palette.is_even:
        return *_whiskers(view), *markers
    if found_position(view.threshold) is None:
        return markers
    (left, right), (bottom, top) = _spans(view.threshold)
    return Boxes([(left, bottom, right, top)], view.palette.colour(view.result.index), 0.2), *markers


def found_figure(view: View) -> Figure:
    """The whole figure of cases found against false alarms, with its caption."""
    names = listed([result.name for result in view.results.listed], 6)
    subject = "Cases found against false alarms"
    if view.words.is_agreement:
        subject = "Cases positive by both against those positive by the test only"
    sentences = [
        f"{subject}, per {PER:,} screened with a result, for {names}.",
        "Only thresholds whose positives all lie in strata with verified cases are drawn.",
    ]
    if fitted := [result.name for result in view.results.shown if result.test.score.is_fitted]:
        sentences.append(f"{listed(fitted)}: fitted to these cases, which flatters the curve.")
    whiskers = f"Whiskers are the {view.interval}s."
    return Figure(found_base(view), found_markers(view), " ".join(sentences), markers_key(view), whiskers)
