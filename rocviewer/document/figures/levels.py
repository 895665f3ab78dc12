"""Each class's results in several sets of cases, as box plots on one axis."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from rocviewer.core.curve import tallied
from rocviewer.core.medians import SIDES, cumulative, middle, quantiles
from rocviewer.document.figures.score_axis import ScoreAxis, score_axis
from rocviewer.document.figures.shapes import Axis, Base, Boxes, Figure, Label, Line, Shape, Whisker
from rocviewer.document.shift import class_name, median_text
from rocviewer.document.view import View
from rocviewer.model.results.shift import median_of
from rocviewer.model.rules.ranked import Ranked
from rocviewer.support.errors import listed

_NAME_ROOM = 200
_MEDIAN_ROOM = 124
_SHARES = np.linspace(0.05, 0.95, 19)
_QUARTILES = np.array([0.25, 0.75])
LEVELS_KEY = "A box holds the middle half of the results, with a bar at the median. Whiskers hold the middle 90%."


def levels_figure(view: View, parts: Sequence[tuple[str, Ranked]]) -> Figure:
    """Box plots of the active test in each of these sets of cases, with a line at its threshold."""
    inputs = tuple((name, ranked.curve) for name, ranked in parts), view.result.name, view.result.test.log_axis
    unit = view.result.scale.printed_unit
    base, axis = view.kept("levels", (inputs, unit), lambda: _base(view, parts))
    caption = f"Results of {view.result.name} in {listed([name for name, _ in parts], 6)}. {LEVELS_KEY}"
    if not view.threshold.is_single:
        return Figure(base, (), caption)
    at = axis.line_position(view.threshold.cut)
    line = Line((at, at), (0, base.y.low), view.palette.ink, 1.2, (5, 4))
    return Figure(base, (line,), caption, f"The dashed line marks {view.threshold.text_with_unit}.")


def _base(view: View, parts: Sequence[tuple[str, Ranked]]) -> tuple[Base, ScoreAxis]:
    palette = view.palette
    rows = [
        (side, place, name, ranked)
        for side in SIDES
        for place, (name, ranked) in enumerate(parts)
        if cumulative(ranked.curve, side)[-1]
    ]
    drawn = np.concatenate(
        [np.append(quantiles(ranked.curve, side, _SHARES), middle(ranked.curve, side)) for side, _, _, ranked in rows]
    )
    scales = [ranked.scores.scale for _, ranked in parts]
    scale = replace(
        scales[0],
        names={rank: name for scale in scales for rank, name in scale.names.items()},
        limits=tuple(limit for scale in scales for limit in scale.limits),
    )
    axis = score_axis(tallied(np.ones(len(drawn), bool), drawn, "higher", None), scale, view.result.test.log_axis)
    shapes: list[Shape] = [Line((tick, tick), (0, len(rows)), palette.grid) for tick, _ in axis.ticks]
    for row, (side, place, name, ranked) in enumerate(rows):
        level = row + 0.5
        colour = palette.part_colour(place)
        ends = axis.positions(quantiles(ranked.curve, side, _SHARES[[0, -1]]))
        left, right = axis.positions(quantiles(ranked.curve, side, _QUARTILES)).tolist()
        centre = float(axis.positions(middle(ranked.curve, side)).mean())
        title = f"{class_name(view, side)}, {name}"
        median = f"median {median_text(view, median_of(ranked, side))}"
        shapes += [
            Whisker(ends, (level, level), colour, 1.2),
            Boxes([(left, level - 0.3, right, level + 0.3)], colour, 0.4),
            Line((centre, centre), (level - 0.36, level + 0.36), colour, 2.6),
            Label(0, level, title, palette.ink, "right", (-10, 0), room=_NAME_ROOM - 14, side="left"),
            Label(1, level, median, palette.ink, offset=(10, 0), room=_MEDIAN_ROOM - 12, side="right"),
        ]
    unit = view.result.scale.printed_unit
    title = f"{view.result.name} ({unit})" if unit else view.result.name
    x = Axis(title, 0, 1, axis.ticks, "log scale" if axis.kind == "log" else "")
    margins = _NAME_ROOM, 6, _MEDIAN_ROOM, 44
    return Base(x, Axis("", len(rows), 0), tuple(shapes), palette, margins, height=20 * len(rows) + 52), axis
