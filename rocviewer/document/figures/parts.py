"""One test's curves in several sets of cases, each with the point of the same threshold."""

from collections.abc import Sequence
from dataclasses import replace

from rocviewer.document.figures.outlines import WHOLE
from rocviewer.document.figures.roc import curve_shapes, legend_entry, position, roc_space
from rocviewer.document.figures.shapes import Base, Dots, Figure, LegendEntry, Shape
from rocviewer.document.view import View
from rocviewer.model.results.results import TestResult
from rocviewer.support.errors import listed


def parts_figure(view: View, parts: Sequence[tuple[str, TestResult]], legend_beside: bool = False) -> Figure:
    """The parts have colours of their own, so that none is taken for another test."""
    palette = view.palette

    def build() -> Base:
        shapes: list[Shape] = []
        legend: list[LegendEntry] = []
        for place, (name, result) in enumerate(parts):
            style = palette.part_colour(place), palette.part_dash(place)
            shapes += curve_shapes(result, *style, 1.6, WHOLE)
            legend.append(legend_entry(view, name, result, *style))
        base = roc_space(view, shapes, legend, WHOLE, any(result.auc.value < 0.5 for _, result in parts))
        return replace(base, legend_hides_data=True) if legend_beside else base

    base = view.kept("parts' curves", tuple((name, result.curve) for name, result in parts), build)
    spots = [position(result.threshold(view.active.threshold)) for _, result in parts]
    markers = tuple(Dots([x], [y], palette.part_colour(at), 6, "ringed") for at, (x, y) in enumerate(spots))
    caption = f"ROC curves of {view.test.name} in {listed([name for name, _ in parts], 6)}."
    is_shared = all(result.threshold(view.active.threshold).cut == view.threshold.cut for _, result in parts)
    return Figure(
        base, markers, caption, f"Dots mark {view.threshold.text_with_unit if is_shared else 'the thresholds'}."
    )
