"""One test against the other, with the thresholds as lines and the positive region shaded."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import partial
from typing import Literal

import numpy as np

from rocviewer.analyses.strategies.compute import Combined, Region
from rocviewer.core.arrays import Floats, Ints
from rocviewer.core.curve import cut_at, point_of
from rocviewer.document.figures.palette import Palette
from rocviewer.document.figures.score_axis import ScoreAxis, score_axis
from rocviewer.document.figures.shapes import Axis, Base, Box, Boxes, Dots, Figure, Label, Line, Shape
from rocviewer.document.handles import Edit, Handle
from rocviewer.document.view import View
from rocviewer.model.edits.threshold_edits import drag_threshold
from rocviewer.model.edits.zone_edits import drag_zone
from rocviewer.model.results.combining import Edge
from rocviewer.model.results.of_test import TestResult
from rocviewer.support.progress import Progress

_MOST_DOTS = 3000  # With more cases, the crowded parts are shaded instead.
_GRID = 64  # cells along each axis
_SPARSE = 2  # A cell with no more cases than this keeps its dots.
_SHADES = 6
_SPREAD = 0.3  # how far a grade's dots lie from the middle of its slot, as a share of the slot's width
_MARGINS = (76, 40, 20, 48)
_LABEL_ROOM = 0.1, 0.11  # the narrowest and the lowest region that can hold its counts


@dataclass(frozen=True, eq=False)
class Cloud:
    """The part of the scatter plot that stays still while a threshold moves: its axes and its dots."""

    axes: tuple[ScoreAxis, ScoreAxis]
    base: Base


def _places(axis: ScoreAxis, values: Floats) -> Floats:
    """Where these results lie along the axis. Grades are spread within their slots, in the same way each time."""
    places = axis.positions(values)
    if axis.kind != "slots":
        return places
    offsets = np.random.default_rng(len(axis.scores)).uniform(-_SPREAD, _SPREAD, len(values))
    spread: Floats = places + offsets / len(axis.scores)
    return spread


def _crowd(x: Floats, y: Floats, weights: Ints, colour: str) -> Iterator[Shape]:
    """Shaded cells where the cases crowd, and dots elsewhere."""
    cells = (x * _GRID).astype(np.int64).clip(0, _GRID - 1) * _GRID + (y * _GRID).astype(np.int64).clip(0, _GRID - 1)
    sizes = np.bincount(cells, weights, _GRID**2)
    shades = np.ceil(_SHADES * np.sqrt(sizes / max(sizes.max(), 1))) * (sizes > _SPARSE)
    for shade in range(1, _SHADES + 1):
        left, bottom = np.divmod(np.flatnonzero(shades == shade), _GRID)
        yield Boxes(np.column_stack([left, bottom, left + 1, bottom + 1]) / _GRID, colour, 0.11 * shade + 0.04)
    alone = sizes[cells] <= _SPARSE
    yield Dots(x[alone], y[alone], colour, 1.6)


def _cloud(combined: Combined, palette: Palette, _progress: Progress) -> Cloud:
    dataset = combined.results.dataset
    parts = combined.parts
    across, up = (score_axis(part.curve, part.scale, part.test.log_axis) for part in parts)
    cases = combined.results.cases.members(combined.plotted)
    x = _places(across, parts[0].scores.values[cases])
    # In reverse, since two tests with as many grades would else be spread alike, along a diagonal.
    y = _places(up, parts[1].scores.values[cases[::-1]])[::-1]
    shapes: list[Shape] = [Line((0, 1, 1, 0, 0), (0, 0, 1, 1, 0), palette.border)]
    for side, colour in ((dataset.truth.negative, palette.tn), (dataset.truth.positive, palette.tp)):
        in_class = side[cases]
        if len(cases) > _MOST_DOTS:
            shapes += _crowd(x[in_class], y[in_class], combined.results.cases.sizes_of(cases[in_class]), colour)
        else:
            radius = 3.2 if len(cases) <= 400 else 2.3
            shapes.append(
                Dots(x[in_class], y[in_class], colour, radius, "open" if side is dataset.truth.negative else "plain")
            )

    def axis(part: TestResult, along: ScoreAxis) -> Axis:
        notes = ", ".join(filter(None, (part.scale.printed_unit, "log axis" if along.kind == "log" else "")))
        return Axis(f"{part.name} ({notes})" if notes else part.name, 0, 1, along.ticks)

    return Cloud(
        (across, up), Base(axis(parts[0], across), axis(parts[1], up), tuple(shapes), palette, _MARGINS, height=520)
    )


def cloud_of(view: View, combined: Combined) -> Cloud:
    """A strategy's cloud, from the cache or a job."""
    inputs = view.palette, *((part.curve, part.name, part.test.log_axis) for part in combined.parts)
    return view.get(replace(view.results.job("scatter", inputs, partial(_cloud, combined, view.palette)), keep=8))


def _lines(combined: Combined, cloud: Cloud) -> list[list[float]]:
    """For each test, the places of its edges between the axis's ends, from its negative end to its positive one."""
    places = []
    for part, axis, edges in zip(combined.parts, cloud.axes, combined.edges, strict=True):
        start = float(part.curve.direction == "lower")
        places.append([start, *(min(max(axis.line_position(edge.cut), 0), 1) for edge in edges), 1 - start])
    return places


def _box(region: Region, lines: list[list[float]]) -> Box:
    left, right = sorted(lines[0][region.level : region.level + 2])
    band = int(region.meets_second)
    bottom, top = sorted(lines[1][band : band + 2])
    return left, bottom, right, top


def _counts(region: Region, box: Box, palette: Palette) -> Iterator[Shape]:
    """The labels of a region's counts. They go in its outer corner, where it has the fewest cases."""
    left, bottom, right, top = box
    if right - left < _LABEL_ROOM[0] or top - bottom < _LABEL_ROOM[1]:
        return
    is_right = right == 1
    is_top = top == 1
    inks = ("●", palette.positive_ink), ("○", palette.negative_ink)
    for line, (count, (mark, ink)) in enumerate(zip(region.cases, inks, strict=True)):
        offset = -7 if is_right else 7, 15 * line + (13 if is_top else -28)
        x = right if is_right else left
        y = top if is_top else bottom
        text = f"{mark} {count:,}"
        yield Label(
            x, y, text, ink, "right" if is_right else "left", offset, region.is_changed, backed=True, counts=True
        )


def _alignment(place: int, edges: int) -> Literal["left", "centre", "right"]:
    """How an edge's label lies against its line. Those of two edges face away from each other."""
    if edges == 1:
        return "centre"
    return "left" if place else "right"


def _zones(combined: Combined, cloud: Cloud, palette: Palette) -> Iterator[Shape]:
    """A grey band for each equivocal zone that the strategy does not settle as a whole, with its name."""
    for part in combined.zoned_parts:
        is_first = part is combined.parts[0]
        axis = cloud.axes[0 if is_first else 1]
        assert part.in_use.zone is not None
        low, high = sorted(min(max(axis.line_position(cut), 0), 1) for cut in (part.in_use.cut, part.in_use.zone.cut))
        middle = (low + high) / 2
        if is_first:
            yield Boxes([(low, 0, high, 1)], palette.muted, 0.16)
            yield Label(middle, 0, "equivocal", palette.ink, "centre", (0, -44), backed=True)
        else:
            yield Boxes([(0, low, 1, high)], palette.muted, 0.16)
            yield Label(0, middle, "equivocal", palette.ink, "left", (80, 0), backed=True)


def scatter_figure(view: View, combined: Combined) -> Figure:
    """A strategy's second test against its first, with the thresholds and each region's counts."""
    cloud = cloud_of(view, combined)
    palette = view.palette
    if combined.has_groups:
        return _with_groups(view, combined, cloud)
    lines = _lines(combined, cloud)
    sideways, upright = ("", "") if palette.for_print else ("↔ ", "↕ ")
    boxes = [(region, _box(region, lines)) for region in combined.regions]
    shapes: list[Shape] = [Boxes([box for region, box in boxes if region.is_positive], palette.tp, 0.1)]
    colours = [palette.colour(part.index) for part in combined.parts]
    shapes += [Line((x, x), (0, 1), colours[0], 2) for x in lines[0][1:-1]]
    shapes += [Line((0, 1), (y, y), colours[1], 2) for y in lines[1][1:-1]]
    for left, bottom, right, top in (box for region, box in boxes if region.is_changed):
        shapes.append(
            Line((left, right, right, left, left), (bottom, bottom, top, top, bottom), palette.ink, 1.3, (3, 2))
        )
    shapes += [label for region, box in boxes for label in _counts(region, box, palette)]
    edges = sorted(zip(lines[0][1:-1], combined.edges[0], strict=True), key=lambda pair: pair[0])
    for place, (x, edge) in enumerate(edges):
        align = _alignment(place, len(edges))
        shapes.append(Label(x, 1, sideways + edge.text, palette.ink, align, (0, -9), True, counts=True))
    height = lines[1][1]
    text = upright + combined.edges[1][0].text
    offset = -6, 11 if height > 0.9 else -11
    shapes.append(Label(1, height, text, palette.ink, "right", offset, True, backed=True, counts=True, slides=True))
    shapes += _zones(combined, cloud, palette)
    shapes += _class_key(view)
    caption = (
        f"{combined.parts[1].name} against {combined.parts[0].name}, with the cases in each region. The strategy "
        "calls the shaded region positive; in the dashed one, the second test makes the difference."
    )
    if combined.zoned_parts:
        caption += " A grey band is an equivocal zone."
    if combined.counts.is_weighted:
        caption += " The counts are of the cases seen, whatever their weights."
    return Figure(cloud.base, tuple(shapes), caption)


def _class_key(view: View) -> Iterator[Shape]:
    names = view.words.classes
    palette = view.palette
    yield Label(0, 1, f"● {names.positive}", palette.positive_ink, offset=(0, -29), room=150)
    yield Label(1, 1, f"○ {names.negative}", palette.negative_ink, "right", (0, -29), room=150)


def _with_groups(view: View, combined: Combined, cloud: Cloud) -> Figure:
    """A line for each group's threshold, and no regions."""
    shapes = list(_class_key(view))
    for place, (part, axis, edges) in enumerate(zip(combined.parts, cloud.axes, combined.edges, strict=True)):
        cuts = [group.cut for group in part.in_use.groups] or [edge.cut for edge in edges]
        for at in (min(max(axis.line_position(cut), 0), 1) for cut in cuts):
            x, y = ((0, 1), (at, at)) if place else ((at, at), (0, 1))
            shapes.append(Line(x, y, view.palette.colour(part.index), 2))
    first, second = combined.parts
    return Figure(cloud.base, tuple(shapes), f"{second.name} against {first.name}, with a line at each threshold.")


def scatter_handles(view: View, combined: Combined) -> tuple[Handle, ...]:
    """The handles that drag the plot's lines.

    A yes/no test's own result cannot be moved, and the groups' thresholds are moved on their own curves.
    """
    if combined.has_groups:
        return ()
    cloud = cloud_of(view, combined)

    def handle(place: int, edge: Edge, at: float) -> Handle:
        part = combined.parts[place]
        axis = cloud.axes[place]
        curve = part.curve
        rising = -1 if part.curve.direction == "higher" else 1

        def moved(point: int) -> Edit:
            threshold = edge.threshold
            zone = edge.threshold.zone
            low = threshold.point if edge.is_zone else 0  # One edge of a zone stops at the other.
            high = point_of(curve, zone.cut) if zone and not edge.is_zone else len(curve.scores)
            cut = cut_at(curve, min(max(point, low), high))
            if edge.is_zone:
                return partial(drag_zone, at=threshold.address, cut=part.scale.simplified(cut))
            return partial(drag_threshold, at=threshold.address, cut=cut)

        return Handle(
            f"{part.name} {edge.text}",
            None if place else at,
            at if place else None,
            lambda *to: moved(axis.point_near(curve, to[place])),
            lambda steps: moved(point_of(curve, edge.cut) + rising * steps),
            combined.result.test.in_use,
        )

    return tuple(
        handle(place, edge, at)
        for place, lines in enumerate(_lines(combined, cloud))
        for edge, at in zip(combined.edges[place], lines[1:-1], strict=True)
        if not combined.parts[place].is_yes_no
    )


def cases_within(view: View, combined: Combined, box: Box) -> Ints:
    """The cases in this box. A grade's dots are spread at random, so a box that touches them takes them all."""
    cases = combined.plotted.copy()
    for part, axis, low, high in zip(combined.parts, cloud_of(view, combined).axes, box[:2], box[2:], strict=True):
        places = axis.positions(part.scores.values)
        reach = _SPREAD / len(axis.scores) if axis.kind == "slots" else 0.0
        cases &= (places >= low - reach) & (places <= high + reach)
    return view.results.cases.members(cases)
