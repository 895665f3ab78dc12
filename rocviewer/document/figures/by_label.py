"""A test's results under every label of the true condition, such as each stage of a disease."""

from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from rocviewer.core.arrays import Floats, Ints
from rocviewer.core.curve import tallied
from rocviewer.data.columns.splits import MOST_LABELS, label_name, truth_labels
from rocviewer.data.dataset import Dataset
from rocviewer.document.figures.distribution import axis_title
from rocviewer.document.figures.score_axis import score_axis
from rocviewer.document.figures.shapes import Axis, Base, Callout, Dots, Figure, Label, Line, Shape
from rocviewer.document.view import View
from rocviewer.support import formatting
from rocviewer.support.errors import InputError

_MOST_DOTS = 1000  # of one label
_NAME_ROOM = 110
_ROW_HEIGHT = 52
_GOLDEN = 0.618  # Its multiples spread dots evenly, and alike in every run.


def _with_every_label(dataset: Dataset) -> tuple[Dataset, list[str]]:
    """The same cases with no label left out, and the labels: the negative ones, the positive ones, and the rest."""
    from rocviewer.data.columns.datasets import build_dataset
    from rocviewer.data.columns.guess import with_labels_in

    labels = truth_labels(dataset)
    if labels is None:
        problem = f"The distribution by label needs a column of up to {MOST_LABELS} labels as the true condition."
        raise InputError(problem, "Choose the score distribution instead.")
    truth = dataset.truth
    texts = [label.text for label in labels.labels]
    used = [text for text in (*truth.negative_labels, *truth.positive_labels) if text in texts]
    if not used:
        raise InputError("The true condition is a rule, and has no labels.", "Choose the score distribution instead.")
    rest = [text for text in texts if text not in used]
    if not rest:
        return dataset, used
    table = dataset.table if dataset.table_rows is None else dataset.table.rows_of(dataset.table_rows)
    choice = replace(dataset.choice, positive=truth.positive_labels, negative=(*truth.negative_labels, *rest))
    return build_dataset(table, with_labels_in(table, choice, whole=dataset.table)), [*used, *rest]


def _row(places: Floats, counts: Ints, weights: Floats | None, y: int, colour: str, ink: str) -> Iterator[Shape]:
    """The cases as dots, under a box from quartile to quartile with a bar at the median.

    With weights the dots are evenly spaced quantiles, so that each stands for as many people as any other.
    """
    order = places.argsort()
    through = counts[order].cumsum()

    def at(shares: Floats) -> Floats:
        if weights is not None:
            return np.quantile(places, shares, method="inverted_cdf", weights=weights * counts)
        ranks = shares * (through[-1] - 1)
        below, above = (places[order][through.searchsorted(near(ranks), "right")] for near in (np.floor, np.ceil))
        between: Floats = below + (above - below) * (ranks % 1)
        return between

    x = at(np.linspace(0, 1, min(int(through[-1]), _MOST_DOTS)))
    yield Dots(x, y + 0.56 * (np.arange(len(x)) * _GOLDEN % 1 - 0.5), colour, 2.2 if len(x) < 100 else 1.4)
    low, median, high = at(np.array([0.25, 0.5, 0.75]))
    yield Line((low, high, high, low, low), tuple(y + 0.36 * side for side in (-1, -1, 1, 1, -1)), ink, 0.9)
    yield Line((median, median), (y - 0.36, y + 0.36), ink, 2.2)


def by_label_figure(view: View) -> Figure:
    """A row of dots and a box for each label, with a line at the active threshold."""
    result = view.result
    palette = view.palette
    truth = view.dataset.truth
    if result.test.score.made_from:
        raise InputError("A strategy gives calls, and no results to spread out.", "Choose one of its tests.")
    if view.dataset.choice.follow_up:
        problem = "With an outcome in time, a case's label does not say which class it is in."
        raise InputError(problem, "Choose the score distribution instead.")
    dataset, order = _with_every_label(view.dataset)
    labels = truth_labels(dataset)
    assert labels is not None
    scores = result.test.score.of(dataset)
    counts = np.ones(len(dataset), np.int64) if dataset.counts is None else dataset.counts
    usable = dataset.usable(scores) & (counts > 0)
    codes = labels.codes[dataset.rows_in_table(np.arange(len(dataset)))]
    curve = tallied(dataset.truth.positive[usable], scores.values[usable], result.curve.direction, counts[usable])
    axis = score_axis(curve, scores.scale, result.test.log_axis)
    colours = dict.fromkeys(truth.negative_labels, palette.tn) | dict.fromkeys(truth.positive_labels, palette.tp)
    shapes: list[Shape] = []
    for y, text in enumerate(order):
        cases = usable & (codes == labels.find(text))
        name = label_name(truth.column or "", text)
        shapes.append(Label(1, y, f"n = {dataset.size_of(cases):,}", palette.muted, offset=(6, 0), side="right"))
        shapes.append(Label(0, y, name, palette.ink, offset=(-_NAME_ROOM - 6, 0), room=_NAME_ROOM, side="left"))
        if cases.any():
            places = axis.positions(scores.values[cases])
            weights = dataset.weighting.weights[cases] if dataset.weighting else None
            shapes += _row(places, counts[cases], weights, y, colours.get(text, palette.fp), palette.ink)
    y_axis = Axis("", len(order) - 0.4, -0.6)
    colour = palette.colour(result.index)
    parts = view.threshold.groups or [view.threshold]
    lines = [axis.line_position(scores.scale.carried_from(result.scale, part.cut)) for part in parts]
    overlay: list[Shape] = [Line((x, x), (y_axis.low, y_axis.high), colour, 1.6) for x in lines]
    overlay.append(Callout((min(lines) + max(lines)) / 2, y_axis.high, view.threshold.text, colour, above=True))
    x_axis = Axis(axis_title(result, axis), 0, 1, axis.ticks)
    margins = _NAME_ROOM + 10, 24, 70, 42
    base = Base(x_axis, y_axis, tuple(shapes), palette, margins, height=66 + _ROW_HEIGHT * len(order))
    dots = "Each dot is a case"
    if any(dataset.size_of(usable & (codes == code)) > _MOST_DOTS for code in range(len(order))):
        dots = f"Dots are the cases, or {formatting.counted(_MOST_DOTS, 'quantile')} where there are more"
    if dataset.weighting:
        dots = "Dots are evenly spaced quantiles of the estimated people, and n the cases seen"
    caption = (
        f"{result.name} by {truth.column}. {dots}; boxes span the quartiles, with a bar at the median. "
        f"Results {view.threshold.text_with_unit} are positive."
    )
    if len(colours) < len(order):
        caption += " Pale dots are in neither class of the study."
    return Figure(base, tuple(overlay), caption)
