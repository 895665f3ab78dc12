"""The ROC figure."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace

import numpy as np

from rocviewer.document.figures.distinct import Dash
from rocviewer.document.figures.outlines import WHOLE, outline, rates
from rocviewer.document.figures.palette import Palette
from rocviewer.document.figures.shapes import (
    Area,
    Axis,
    Base,
    Box,
    Boxes,
    Callout,
    Dots,
    LegendEntry,
    Line,
    Shape,
    Whisker,
    round_ticks,
)
from rocviewer.document.kinds import INDEX
from rocviewer.document.view import View
from rocviewer.model.results.of_test import TestResult
from rocviewer.model.results.threshold import ThresholdResult
from rocviewer.support import formatting

SQUARE_MARGINS = (62, 17, 20, 48)
MARKERS_KEY = "Circles mark the thresholds."
YES_NO_RADIUS = 13  # large enough for the diamond to show behind a threshold's marker
_MOST_LABELLED = 2
_MOST_WHISKERED = 4
_LONGEST_LEAD = 14
_MOST_BOLD = 8
_CROWDED_MARKERS = 12


@dataclass(frozen=True, eq=False)
class RocLayer:
    """What an analysis adds to the still part of the figure."""

    under: tuple[Shape, ...] = ()  # these go under and over the curves
    over: tuple[Shape, ...] = ()
    shades: bool = False  # it shades an area, so the active curve's own tint is left out
    legend_note: str = ""
    caption: str = ""  # a sentence for the report


def position(threshold: ThresholdResult) -> tuple[float, float]:
    """Where its marker stands: at the rates of its tally, which need not be a point of the curve."""
    counts = threshold.counts
    return counts.fp / (counts.negatives or 1), counts.tp / (counts.positives or 1)


def tie_to_curve(threshold: ThresholdResult, colour: str) -> Iterator[Shape]:
    """A thin line from the marker to its value's place on the curve, where equivocal calls part the two."""
    if threshold.has_one_value and threshold.tally.equivocal:
        x, y = position(threshold)
        across, up = rates(threshold.curve, np.array([threshold.point]))
        yield Line((x, across.item()), (y, up.item()), colour, 0.8)
        yield Dots(across, up, colour, 2)


def rate_axis(label: str, low: float, high: float) -> Axis:
    """An axis between two rates, with round percentages as its ticks."""
    return Axis(
        label, low, high, tuple((tick, formatting.level(tick)) for tick in round_ticks(low, high, 6)), is_rate=True
    )


def gridded(x: Axis, y: Axis, palette: Palette) -> list[Shape]:
    """A grid line at each tick of two axes of rates."""
    across = [Line((0, 1), (tick, tick), palette.grid) for tick, _ in y.ticks]
    return [*across, *(Line((tick, tick), (0, 1), palette.grid) for tick, _ in x.ticks)]


def roc_space(view: View, shapes: Sequence[Shape], legend: Sequence[LegendEntry], zoom: Box, crowded: bool) -> Base:
    """The axes, grid and diagonal, with these shapes on them. `crowded` says that a legend inside would hide some."""
    x = rate_axis(view.words.false_positive_axis, zoom[0], zoom[2])
    y = rate_axis(view.words.true_positive_axis, zoom[1], zoom[3])
    everything = (*gridded(x, y, view.palette), Line((0, 1), (0, 1), view.palette.muted, 0.8, (5, 4)), *shapes)
    title = "AUC" if any(entry.figure for entry in legend) else ""
    base = Base(x, y, everything, view.palette, SQUARE_MARGINS, True, tuple(legend), title, crowded or len(legend) > 5)
    return replace(base, legend_interval=view.interval)


def _cases_drawn(result: TestResult) -> tuple[int, int]:
    """The cases of each class. A yes/no test is drawn at its tally, which may count results that no curve has."""
    if not result.is_yes_no:
        return result.curve.cases
    seen = result.in_use.counts.seen
    return seen.positives, seen.negatives


def legend_entry(view: View, name: str, result: TestResult, colour: str, dash: Dash) -> LegendEntry:
    """A curve's line in the legend.

    In a report, a table gives the intervals and cases. A figure for a manuscript has to stand alone.
    """
    area = "" if result.is_yes_no else formatting.index(result.known_auc.value)
    entry = LegendEntry(name, area, colour, dash, result.has_one_point)
    if not view.palette.is_even:
        return entry
    limits = "" if result.is_yes_no else INDEX.text(result.known_auc, "interval")
    return replace(entry, limits=limits, cases=f"{sum(_cases_drawn(result)):,}")


def entry_of_test(view: View, result: TestResult) -> LegendEntry:
    """A test's line in the legend, in its own colour and dashes."""
    style = view.palette.colour(result.index), view.palette.dash(result.index)
    entry = legend_entry(view, result.name, result, *style)
    return replace(entry, is_test=True, thresholds=printed_thresholds(view, result))


def _has_printed_labels(view: View) -> bool:
    """Whether the thresholds are few enough to be named beside their markers, and on one curve."""
    return len(view.results.shown) == 1 and len(view.results.thresholds) <= _MOST_LABELLED


def printed_thresholds(view: View, result: TestResult) -> tuple[str, ...]:
    """What a printed legend says of this test's markers, from the strictest to the most lenient."""
    if not view.palette.for_print or _has_printed_labels(view) or result.index in view.palette.unmarked:
        return ()
    return () if result.is_yes_no else tuple(threshold.text for threshold in sorted(result.thresholds, key=position))


def live_thresholds(view: View) -> tuple[str, ...]:
    """The threshold in use for each row of the window's legend, where that has several."""
    if len(view.results.shown) < 2:
        return ()
    texts = []
    for result in view.results.listed:
        threshold = view.threshold if result is view.result else result.in_use
        if result.is_yes_no:
            texts.append("")
        else:
            texts.append("by group" if threshold.groups else threshold.text)
    return tuple(texts)


def roc_base(view: View, layers: Sequence[RocLayer], zoom: Box = WHOLE, highlights: bool = True) -> Base:
    """Every shown curve. With `highlights`, the active one is bolder and lies on top."""
    results = view.results
    palette = view.palette
    active = view.result if highlights and not view.palette.is_even else None
    shapes = [shape for layer in layers for shape in layer.under]
    for result in sorted(results.shown, key=lambda result: result is active):
        colour = palette.colour(result.index)
        if result is active and not (result.has_one_point or any(layer.shades for layer in layers)):
            x, y = outline(result.curve, zoom)
            shapes.append(Area(np.append(x, 1), np.append(y, 0), colour, 0.06))
        if result is active:
            width = 2.4
        elif len(results.shown) > _MOST_BOLD:
            width = 0.8
        else:
            width = 2.2 if palette.is_even else 1.6
        shapes += curve_shapes(result, colour, palette.dash(result.index), width, zoom)
    shapes += [shape for layer in layers for shape in layer.over]
    legend = [entry_of_test(view, result) for result in results.listed]
    crowded = any(result.known_auc.value < 0.5 for result in results.shown)
    base = roc_space(view, shapes, legend, zoom, crowded)
    return replace(base, legend_note="; ".join(layer.legend_note for layer in layers if layer.legend_note))


def curve_shapes(result: TestResult, colour: str, dash: Dash, width: float, zoom: Box) -> Iterator[Shape]:
    """A test's curve or, where it has only one operating point, a diamond joined to the corners."""
    if not result.has_one_point and not result.is_yes_no:
        yield Line(*outline(result.curve, zoom), colour, width, dash)
        return
    # It has one operating point. A yes/no test's is at its tally, so that it agrees with its matrix.
    across, up = rates(result.curve, np.array([1]))
    x, y = position(result.in_use) if result.is_yes_no else (across.item(), up.item())
    yield Line((0, x, 1), (0, y, 1), colour, 1.2, (1, 2.5))
    yield Dots([x], [y], colour, YES_NO_RADIUS, "diamond")


def _whiskers(threshold: ThresholdResult, colour: str) -> Iterator[Shape]:
    x, y = position(threshold)
    fpr = threshold.metrics["fpr"]
    sensitivity = threshold.metrics["sensitivity"]
    yield Whisker((fpr.low or 0, fpr.high or 0), (y, y), colour, 0.8)
    yield Whisker((x, x), (sensitivity.low or 0, sensitivity.high or 0), colour, 0.8)


def _marked(view: View) -> list[tuple[TestResult, ThresholdResult]]:
    """The thresholds that get a marker, with their tests. The active one comes last, so that it lies on top."""
    tests = (result for result in view.results.shown if result.index not in view.palette.unmarked)
    pairs = ((result, threshold) for result in tests for threshold in result.thresholds)
    return sorted(pairs, key=lambda pair: pair[1].address == view.active)


def roc_markers(view: View) -> tuple[Shape, ...]:
    """The thresholds, and a box that spans the active one's two intervals. A manuscript has whiskers instead."""
    marked = [(threshold, view.palette.colour(result.index)) for result, threshold in _marked(view)]
    ties = [line for threshold, colour in marked for line in tie_to_curve(threshold, colour)]
    if view.palette.is_even:
        few = marked if len(marked) <= _MOST_WHISKERED else []
        return *ties, *(line for pair in few for line in _whiskers(*pair)), *marker_shapes(view, position)
    fpr = view.threshold.metrics["fpr"]
    sensitivity = view.threshold.metrics["sensitivity"]
    box = fpr.low or 0, sensitivity.low or 0, fpr.high or 0, sensitivity.high or 0
    return Boxes([box], view.palette.colour(view.result.index), 0.2), *ties, *marker_shapes(view, position)


def marker_shapes(view: View, place: Callable[[ThresholdResult], tuple[float, float] | None]) -> tuple[Shape, ...]:
    """A marker for each threshold that has a place, and their labels.

    On screen only the active threshold has a label. In print all have one, or the legend names them.
    """
    palette = view.palette
    marked = _marked(view)
    markers: list[Shape] = []
    callouts: list[Shape] = []
    for result, threshold in marked:
        if (position := place(threshold)) is None:
            continue
        x, y = position
        colour = palette.colour(result.index)
        is_active = threshold.address == view.active and not palette.is_even
        small_radius = 4.5 if len(marked) < _CROWDED_MARKERS else 3
        radius = 5.5 if result is view.result or palette.is_even else small_radius
        markers.append(Dots([x], [y], colour, 7, "ringed") if is_active else Dots([x], [y], colour, radius, "hollow"))
        has_label = _has_printed_labels(view) if palette.for_print else is_active
        if has_label:
            name = result.name if result.is_yes_no else threshold.name
            lead = _printed_lead(result, threshold) if palette.for_print else name
            if threshold.groups and not palette.for_print:  # The sidebar has the values, which would not fit here.
                callouts.insert(0, Callout(x, y, name, colour))
            else:
                callouts.insert(0, Callout(x, y, threshold.text, colour, lead=lead))
    return (*markers, *callouts)


def _printed_lead(result: TestResult, threshold: ThresholdResult) -> str:
    return threshold.name if len(result.thresholds) > 1 and len(threshold.name) <= _LONGEST_LEAD else ""


def about_cases(view: View) -> str:
    """The two classes and their sizes, for a caption."""
    names = view.words.classes
    sizes = [_cases_drawn(result) for result in view.results.shown]

    def span(counts: list[int]) -> str:
        return " to ".join(f"{count:,}" for count in sorted({min(counts), max(counts)}))

    ill = span([size[0] for size in sizes])
    well = span([size[1] for size in sizes])
    with_result = " with a result" if any(result.excluded for result in view.results.shown) else ""
    weighted = ", each weighted by the people that it stands for" if view.dataset.weighting else ""
    return f"{names.positive} ({ill} cases{with_result}) against {names.negative} ({well}){weighted}"


def markers_key(view: View) -> str:
    """A caption's sentence about the markers, which says if these data chose their thresholds."""
    chosen = [threshold.is_chosen for threshold in view.results.thresholds]
    if all(chosen):
        return "Circles mark thresholds chosen from these data."
    return f"{MARKERS_KEY} Some were chosen from these data." if any(chosen) else MARKERS_KEY


def whiskers_key(view: View) -> str:
    """A caption's sentence about the markers' whiskers."""
    return f"Whiskers are the {view.interval}s of {view.words.sensitivity} and {view.words.specificity}."
