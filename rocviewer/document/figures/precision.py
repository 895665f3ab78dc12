"""The precision–recall figure."""

import math
from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from rocviewer.core.summaries import average_precision
from rocviewer.document.figures.outlines import precision_outline, recall_and_precision
from rocviewer.document.figures.roc import (
    MARKERS_KEY,
    SQUARE_MARGINS,
    YES_NO_RADIUS,
    about_cases,
    entry_of_test,
    gridded,
    marker_shapes,
    rate_axis,
)
from rocviewer.document.figures.shapes import Base, Dots, Figure, Label, Line, Shape
from rocviewer.document.kinds import INDEX
from rocviewer.document.view import View
from rocviewer.model.results.of_test import TestResult
from rocviewer.model.results.results import Results
from rocviewer.model.results.threshold import ThresholdResult
from rocviewer.support import formatting


def precision_of(results: Results, result: TestResult) -> float | None:
    """A test's average precision. Like recall, it needs everyone with the condition to be stood for."""
    if results.has_unverified_strata:
        return None
    return results.cache.get("precision", result.curve, lambda: average_precision(result.curve))


def precision_position(threshold: ThresholdResult) -> tuple[float, float]:
    """A threshold's recall and precision. Where it calls nobody positive, it stands where the curve starts."""
    counts = threshold.counts
    if not counts.tp + counts.fp:
        return 0.0, recall_and_precision(threshold.curve, np.array([0]))[1].item()
    return counts.tp / (counts.positives or 1), counts.tp / (counts.tp + counts.fp)


def precision_base(view: View) -> Base:
    """The still part of the figure: each shown test's curve, the line of guessing, and the legend."""
    results = view.results
    palette = view.palette
    x = rate_axis(f"Recall ({view.words.sensitivity})", 0, 1)
    y = rate_axis("Precision (estimated PPV)" if view.dataset.weighting else "Precision (PPV in this sample)", 0, 1)
    if view.words.is_agreement:
        y = rate_axis("Precision (test's positives that agree)", 0, 1)
    shapes: list[Shape] = [*gridded(x, y, palette), *_guessing(view)]
    for result in sorted(results.shown, key=lambda result: result is view.result):
        colour = palette.colour(result.index)
        width = 2.2 if result is view.result or palette.is_even else 1.5
        if result.has_one_point:
            shapes.append(Dots(*recall_and_precision(result.curve, np.array([1])), colour, YES_NO_RADIUS, "diamond"))
        else:
            shapes.append(Line(*precision_outline(result.curve), colour, width, palette.dash(result.index)))
    legend = tuple(
        replace(entry_of_test(view, result), limits="", figure=INDEX.text(precision_of(results, result)))
        for result in results.listed
    )
    return Base(x, y, tuple(shapes), palette, SQUARE_MARGINS, True, legend, "Average precision", True)


def _guessing(view: View) -> Iterator[Shape]:
    """Guessing scores the prevalence among a test's own cases, so tests with different cases each get a line."""
    palette = view.palette
    chances = {
        result: result.curve.positives / (result.curve.positives + result.curve.negatives)
        for result in view.results.shown
    }
    if not chances:
        return
    low, high = min(chances.values()), max(chances.values())
    if math.isclose(low, high, rel_tol=1e-12):  # Sums of weights differ with their order.
        yield Line((0, 1), (low, low), palette.muted, 0.8, (5, 4))
        text = f"Guessing: {formatting.percent(low)} prevalence"
    else:
        yield from (Line((0, 1), (at, at), palette.colour(result.index), 0.8, (5, 4)) for result, at in chances.items())
        text = f"Guessing, by test: {formatting.percent(low)} to {formatting.percent(high)}"
    level, offset = (low, 10) if low > 0.06 else (high, -9)
    yield Label(0, level, text, palette.muted, offset=(6, offset), backed=True, slides=True)


def precision_figure(view: View) -> Figure:
    """The whole figure of precision against recall, with its markers and caption."""
    whose = "the estimated" if view.dataset.weighting else "this sample's"
    caption = f"Precision against recall for {about_cases(view)}. Precision holds only at {whose} prevalence."
    return Figure(precision_base(view), marker_shapes(view, precision_position), caption, MARKERS_KEY)
