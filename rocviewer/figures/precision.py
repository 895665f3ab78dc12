"""The precision-recall figure."""

from dataclasses import replace

import numpy as np

from rocviewer.core import RocCurve
from rocviewer.core.arrays import Floats, Ints
from rocviewer.figures.palette import Palette
from rocviewer.figures.roc import (
    SQUARE_MARGINS,
    gridded,
    legend_entry,
    marker_shapes,
    rate_axis,
    simplified,
    visible_points,
)
from rocviewer.figures.shapes import Base, Dots, Figure, Label, Line, Shape
from rocviewer.model import formatting, resampled
from rocviewer.model.project import Address
from rocviewer.model.results import Results, ThresholdResult

_FIRST_POINTS = 300  # precision swings most while few cases are called positive


def precision_points(curve: RocCurve) -> Ints:
    return np.union1d(visible_points(curve), np.arange(min(len(curve.tp), _FIRST_POINTS)))


def recall_and_precision(curve: RocCurve, points: Ints) -> tuple[Floats, Floats]:
    """With nobody positive there is no precision, so that point sits level with the next."""
    called = np.maximum(points, 1)
    return curve.tp[points] / curve.positives, curve.tp[called] / (curve.tp[called] + curve.fp[called])


def precision_position(threshold: ThresholdResult) -> tuple[float, float]:
    x, y = recall_and_precision(threshold.curve, np.array([threshold.point]))
    return float(x[0]), float(y[0])


def precision_base(results: Results, palette: Palette, active: int) -> Base:
    x, y = rate_axis("Recall (sensitivity)", 0, 1), rate_axis("Precision (PPV in this sample)", 0, 1)
    own = results.classifiers[active].curve
    chance = own.positives / (own.positives + own.negatives)
    shapes: list[Shape] = [*gridded(x, y, palette), Line((0, 1), (chance, chance), palette.muted, 0.8, (5, 4))]
    text = f"Guessing: {formatting.percent(chance)} prevalence"
    shapes.append(Label(0, chance, text, palette.muted, offset=(6, 10 if chance > 0.06 else -9), backed=True))
    for result in sorted(results.shown, key=lambda result: result.index == active):
        colour, (recall, precision) = (
            palette.colour(result.index),
            recall_and_precision(result.curve, precision_points(result.curve)),
        )
        if result.is_yes_no:
            shapes.append(Dots(recall[1:2], precision[1:2], colour, 9, "diamond"))
        else:  # steps, whose area is the average precision
            steps = np.repeat(recall, 2)[:-1], np.repeat(precision, 2)[1:]
            # Thinned points are too close for their steps to show.
            steps = steps if len(recall) == len(result.curve.tp) else (recall, precision)
            width = 2.2 if result.index == active else 1.5
            shapes.append(Line(*simplified(*steps), colour, width, palette.dash(result.index)))
    legend = tuple(
        replace(
            legend_entry(one.name, one, one.index, palette),
            figure=formatting.index(resampled.precision_of(results, one)),
        )
        for one in results.ranked
    )
    return Base(x, y, tuple(shapes), palette, SQUARE_MARGINS, True, legend, "Average precision", True)


def precision_figure(results: Results, active: Address, palette: Palette) -> Figure:
    markers = marker_shapes(results, palette, active, precision_position, label_all=True)
    return Figure(precision_base(results, palette, active.classifier), markers)
