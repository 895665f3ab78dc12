"""One test's curves in several sets of cases, each with the point of the same threshold."""

from collections.abc import Sequence
from dataclasses import replace

from rocviewer.document.figures.outlines import WHOLE
from rocviewer.document.figures.roc import curve_shapes, legend_entry, position, roc_space, tie_to_curve
from rocviewer.document.figures.shapes import Base, Dots, Figure, LegendEntry, Shape
from rocviewer.document.view import View
from rocviewer.model.results.of_test import TestResult
from rocviewer.support.errors import listed


def parts_figure(view: View, parts: Sequence[tuple[str, TestResult]], legend_beside: bool = False) -> Figure:
    """The ROC figure of these parts. The parts have colours of their own, so that none is taken for another test."""
    palette = view.palette

    def build() -> Base:
        shapes: list[Shape] = []
        legend: list[LegendEntry] = []
        for place, (name, result) in enumerate(parts):
            style = palette.part_colour(place), palette.part_dash(place)
            shapes += curve_shapes(result, *style, 1.6, WHOLE)
            legend.append(legend_entry(view, name, result, *style))
        base = roc_space(view, shapes, legend, WHOLE, any(result.known_auc.value < 0.5 for _, result in parts))
        return replace(base, legend_hides_data=True) if legend_beside else base

    base = view.kept("parts' curves", tuple((name, result.curve) for name, result in parts), build)
    markers: list[Shape] = []
    for place, (_, result) in enumerate(parts):
        threshold = result.threshold(view.active.threshold)
        x, y = position(threshold)
        markers += [
            *tie_to_curve(threshold, palette.part_colour(place)),
            Dots([x], [y], palette.part_colour(place), 6, "ringed"),
        ]
    caption = f"ROC curves of {view.result.name} in {listed([name for name, _ in parts], 6)}."
    is_shared = view.threshold.is_single and all(
        result.threshold(view.active.threshold).cut == view.threshold.cut for _, result in parts
    )
    marked = view.threshold.text_with_unit if is_shared else "the thresholds"
    return Figure(base, tuple(markers), caption, f"Dots mark {marked}.")
