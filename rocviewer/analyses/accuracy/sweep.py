"""Sensitivity, specificity and the predictive values against the threshold."""

import numpy as np

from rocviewer.core.arrays import distinct
from rocviewer.core.metrics import METRICS
from rocviewer.core.prevalence import rates_along
from rocviewer.document import phrases
from rocviewer.document.figures.distribution import axis_title, distribution_of, threshold_lines
from rocviewer.document.figures.outlines import simplified, visible_points
from rocviewer.document.figures.palette import Palette
from rocviewer.document.figures.roc import rate_axis
from rocviewer.document.figures.shapes import Axis, Base, Dots, Figure, LegendEntry, Line, Shape
from rocviewer.document.view import View

_MOST_STEPS = 5000  # with more, single steps are too small to show
SWEPT = [METRICS[key] for key in ("sensitivity", "specificity", "ppv", "npv")]  # in the order of `rates_along`
_AGREEMENT_RATES = 2  # Against a comparator there are no predictive values.


def _styles(palette: Palette) -> list[tuple[str, float, tuple[float, ...]]]:
    """The colour, width and dash of each rate in `SWEPT`."""
    return [
        (palette.tp, 2.2, ()),
        (palette.tn, 2.2, palette.part_dash(3)),
        (palette.part_colour(3), 1.6, (4, 2)),
        (palette.part_colour(2), 1.6, (1, 1.6)),
    ]


def sweep_base(view: View) -> Base:
    """The still part of the figure: a line for each rate of the active test, across its scores."""
    result = view.result
    palette = view.palette
    shape = distribution_of(view.results, view.result)
    curve = result.curve
    in_use = result.in_use
    along = np.searchsorted(shape.axis.scores, shape.axis.values_along(600))  # so that sparse tails keep their steps
    if curve.direction == "higher":
        along = len(curve.scores) - along
    stride = 1 if len(curve.scores) <= _MOST_STEPS else 4
    points = distinct(visible_points(curve)[::stride], along, np.array([len(curve.scores)]))
    if shape.axis.kind == "slots":
        x = points / len(curve.scores)
        if curve.direction == "higher":
            x = 1 - x
    else:
        # A point holds from its own score until just short of the next one.
        ends = [curve.scores[np.maximum(points - 1, 0)], curve.scores[np.minimum(points, len(curve.scores) - 1)]]
        x = shape.axis.positions(np.column_stack(ends).ravel())
        points = np.repeat(points, 2)
    y_axis = rate_axis("", 0, 1)
    shapes: list[Shape] = [Line((0, 1), (tick, tick), palette.grid) for tick, _ in y_axis.ticks]
    legend: list[LegendEntry] = []
    for name, rates, (colour, width, dash) in zip(
        map(view.words.label, SWEPT),
        rates_along(in_use.counts_along(points), in_use.settings.prevalence),
        _styles(palette),
        strict=True,
    ):
        if view.words.is_agreement and len(legend) == _AGREEMENT_RATES:
            break
        known = ~np.isnan(rates)
        shapes.append(Line(*simplified(x[known], rates[known]), colour, width, dash))
        legend.append(LegendEntry(name, "", colour, dash))
    x_axis = Axis(f"Threshold of {axis_title(result, shape.axis)}", 0, 1, shape.axis.ticks)
    title = "" if view.words.is_agreement else f"PPV and NPV {phrases.assumed_prevalence(in_use)}"
    return Base(x_axis, y_axis, tuple(shapes), palette, (50, 52, 20, 42), legend=tuple(legend), legend_title=title)


def sweep_overlay(view: View) -> tuple[Shape, ...]:
    """The part that follows a drag: the thresholds' lines, and a dot on each rate at the active one."""
    active = view.threshold
    shape = distribution_of(view.results, view.result)
    at = shape.axis.line_position(active.cut)
    estimates = active.metrics | (active.at_prevalence or {})
    rates = (estimates[metric.key].value for metric in SWEPT)
    dots = [
        Dots([at], [rate], colour, 4, "ringed")
        for rate, (colour, _, _) in zip(rates, _styles(view.palette), strict=True)
        if rate is not None and not active.groups
    ]
    if view.words.is_agreement:
        dots = dots[:_AGREEMENT_RATES]
    return (*threshold_lines(view, shape, 0, 1), *dots)


def sweep_figure(view: View) -> Figure:
    """The figure of rates by threshold, with its caption."""
    caption = f"The rates at every threshold of {view.result.name}. The line is at {view.threshold.text_with_unit}."
    return Figure(sweep_base(view), sweep_overlay(view), caption)
