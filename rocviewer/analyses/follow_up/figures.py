"""The AUC against the horizon, and the cumulative incidence by call."""

import math
from collections.abc import Iterator

import numpy as np

from rocviewer.analyses.follow_up.compute import (
    AucInTime,
    auc_in_time,
    has_equivocal_group,
    incidences,
    incidences_at_horizon,
)
from rocviewer.analyses.follow_up.options import horizon_of
from rocviewer.core.arrays import Floats, Ints, distinct
from rocviewer.core.curve import RocCurve
from rocviewer.data.dataset import Cohort
from rocviewer.document.figures.outlines import WHOLE, rates
from rocviewer.document.figures.roc import rate_axis, roc_markers, roc_space
from rocviewer.document.figures.shapes import (
    Area,
    Axis,
    Base,
    Dots,
    Figure,
    Label,
    LegendEntry,
    Line,
    Shape,
    Whisker,
    round_ticks,
)
from rocviewer.document.view import View
from rocviewer.model.results.of_test import TestResult
from rocviewer.support import formatting

_MARGINS = 56, 46, 20, 48
_HEIGHT = 340
_MOST_STEPS = 150  # More would be too small to see, and slow to draw.
_ROC_GRID = 120
_NEGATIVE_DASH = 5, 3
_EQUIVOCAL_DASH = 2, 2
_TOPS = 0.01, 0.02, 0.05, 0.1, 0.2, 0.3, 0.4, 0.5, 0.6, 0.8, 1


def _time_axis(label: str, cohort: Cohort) -> Axis:
    ticks = tuple((tick, formatting.number(tick)) for tick in round_ticks(0, cohort.times.last, 6))
    return Axis(f"{label} ({cohort.times.unit or cohort.times.column})", 0, cohort.times.last, ticks)


def _grid(x: Axis, y: Axis, view: View) -> list[Shape]:
    return [Line((x.low, x.high), (tick, tick), view.palette.grid) for tick, _ in y.ticks]


def _horizon_line(view: View, cohort: Cohort, base: Base) -> Iterator[Shape]:
    horizon = horizon_of(view.study)
    palette = view.palette
    yield Line((horizon, horizon), (base.y.low, base.y.high), palette.ink, 1.4)
    text = cohort.times.text(horizon) if palette.for_print else f"↔ {cohort.times.text(horizon)}"
    is_at_the_end = horizon > 0.9 * cohort.times.last
    yield Label(
        horizon, base.y.high, text, palette.ink, "right" if is_at_the_end else "centre", (0, -9), True, counts=True
    )


def _auc_base(view: View, cohort: Cohort, lines: list[tuple[TestResult, AucInTime | None]], bottom: float) -> Base:
    palette = view.palette
    x = _time_axis("Horizon", cohort)
    y = Axis("AUC", bottom, 1, tuple((tick, formatting.decimals(tick, 1)) for tick in round_ticks(bottom, 1, 5)))
    shapes = [*_grid(x, y, view), Line((x.low, x.high), (0.5, 0.5), palette.muted, 0.8, (5, 4))]
    drawn = [(result, line) for result, line in lines if line and line.horizons]
    for result, line in drawn:
        edge = [area.low for area in line.areas] + [area.high for area in reversed(line.areas)]
        around = line.horizons + line.horizons[::-1]
        shapes.append(Area(around, edge, palette.colour(result.index), 0.3 / (1 + len(lines))))
    for result, line in drawn:
        values = [area.value for area in line.areas]
        shapes.append(Line(line.horizons, values, palette.colour(result.index), 2, palette.dash(result.index)))
    legend = tuple(
        LegendEntry(result.name, "", palette.colour(result.index), palette.dash(result.index), is_test=True)
        for result, _ in lines
    )
    return Base(x, y, tuple(shapes), palette, _MARGINS, legend=legend, legend_hides_data=True, height=_HEIGHT)


def auc_figure(view: View, cohort: Cohort) -> Figure:
    """Draw each shown test's AUC against the horizon.

    A line that is still being worked out is left off, so that the horizon never waits for it.
    """
    shown = view.results.shown
    lines = [(result, view.peek(auc_in_time(view.results, result, cohort))) for result in shown]
    # The axis starts at a whole tenth, at chance or below every interval.
    lows = [area.low for _, line in lines if line for area in line.areas]
    bottom = math.floor(10 * min(0.5, *lows, *(result.known_auc.value for result in shown))) / 10
    inputs = tuple((result.name, result.index, line) for result, line in lines), bottom, view.palette
    base = view.results.cache.lasting.get("AUC plot", inputs, lambda: _auc_base(view, cohort, lines, bottom), keep=2)
    horizon = horizon_of(view.study)
    overlay = list(_horizon_line(view, cohort, base))
    for result in shown:
        colour = view.palette.colour(result.index)
        overlay.append(Dots([horizon], [result.known_auc.value], colour, 4.5, "ringed"))
    caption = f"AUC for {cohort.ever.positive_name} by each horizon, with {view.interval}s."
    return Figure(base, tuple(overlay), caption, f"The upright line marks {cohort.times.text(horizon)}.")


def _coarse_points(curve: RocCurve) -> Ints:
    """Just enough of the curve's points for a small figure that is drawn again at every step of a drag."""
    lines = np.linspace(0, 1, _ROC_GRID + 1)
    crossings = np.concatenate([np.searchsorted(counts, lines * counts[-1]) for counts in (curve.tp, curve.fp)])
    last = len(curve.scores)
    return distinct(np.append(crossings, last)) if last > 2 * _ROC_GRID else np.arange(last + 1)


def small_roc_figure(view: View) -> Figure:
    """Draw the ROC curves at the present horizon, without a legend: the plot of AUCs names the tests.

    The curves lie in the overlay, since the horizon moves them.
    """
    palette = view.palette
    inputs = palette, view.words.false_positive_axis, view.words.true_positive_axis
    base = view.results.cache.lasting.get("empty ROC plot", inputs, lambda: roc_space(view, (), (), WHOLE, False))
    curves = []
    for result in sorted(view.results.shown, key=lambda result: result is view.result):
        x, y = rates(result.curve, _coarse_points(result.curve))
        width = 2.2 if result is view.result else 1.4
        curves.append(Line(x, y, palette.colour(result.index), width, palette.dash(result.index)))
    return Figure(base, (*curves, *roc_markers(view)))


def _steps(times: Floats, shares: Floats, horizon: float, at_horizon: float | None) -> tuple[Floats, Floats]:
    """A staircase from nobody at time 0, which passes through the matrix's own figure."""
    if at_horizon is not None:
        place = np.searchsorted(times, horizon, "right")
        times = np.insert(times, place, horizon)
        shares = np.insert(shares, place, at_horizon)
    is_known = ~np.isnan(shares)
    times = np.append(0.0, times[is_known])
    shares = np.append(0.0, shares[is_known])
    if len(times) > _MOST_STEPS:
        return times, shares
    return np.repeat(times, 2)[1:], np.repeat(shares, 2)[:-1]


def _call_styles(view: View, colour: str) -> list[tuple[str, str, tuple[int, ...]]]:
    """Each group's name, ink and dashes."""
    styles = [("Called positive", colour, ()), ("Called negative", view.palette.muted, _NEGATIVE_DASH)]
    if has_equivocal_group(view):
        styles.append(("Equivocal", view.palette.warning_ink, _EQUIVOCAL_DASH))
    return styles


def _incidence_base(view: View, cohort: Cohort, colour: str, top: float) -> Base:
    x = _time_axis("Follow-up", cohort)
    y = rate_axis("Had the event", 0, top)
    legend = tuple(LegendEntry(name, "", ink, dash) for name, ink, dash in _call_styles(view, colour))
    shapes = tuple(_grid(x, y, view))
    return Base(x, y, shapes, view.palette, _MARGINS, legend=legend, legend_hides_data=True, height=_HEIGHT)


def incidence_figure(view: View, cohort: Cohort) -> Figure:
    """Draw the share who have had the event as time goes on, for each call of the active threshold."""
    times, *lines = incidences(view, cohort)
    horizon = horizon_of(view.study)
    colour = view.palette.colour(view.result.index)
    marks = incidences_at_horizon(view)
    highest = np.fmax.reduce(np.concatenate(lines), initial=max(mark.value or 0.0 for mark in marks))
    top = next((end for end in _TOPS if end >= 1.05 * highest), 1)
    base = view.results.cache.lasting.get(
        "incidence plot",
        (colour, top, view.palette, len(lines)),
        lambda: _incidence_base(view, cohort, colour, top),
        keep=2,
    )
    overlay = list(_horizon_line(view, cohort, base))
    groups = list(zip(lines, marks, _call_styles(view, colour), strict=True))
    for shares, mark, (_, ink, dash) in reversed(groups):
        overlay.append(Line(*_steps(times, shares, horizon, mark.value), ink, 1.8, dash))
        if mark.value is not None and mark.low is not None and mark.high is not None:
            overlay.append(Whisker((horizon, horizon), (mark.low, min(mark.high, top)), ink, 1.8))
            overlay.append(Dots([horizon], [mark.value], ink, 4.5, "ringed"))
    test = f"{view.result.name} at {view.threshold.text_with_unit}"
    caption = f"Cumulative incidence of {cohort.ever.positive_name} by the call of {test}."
    return Figure(base, tuple(overlay), caption, f"Dots mark {cohort.times.text(horizon)}, with {view.interval}s.")
