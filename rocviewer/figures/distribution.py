"""The score distribution: cases with the condition above the axis, those without it below."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from rocviewer.core import RocCurve
from rocviewer.core.arrays import Floats, Ints
from rocviewer.core.curve import cut_at
from rocviewer.figures.palette import Palette
from rocviewer.figures.score_axis import ScoreAxis, score_axis
from rocviewer.figures.shapes import Axis, Base, Box, Boxes, Callout, Dots, Figure, Label, Line, Shape
from rocviewer.model import formatting
from rocviewer.model.bands import distinct_thresholds
from rocviewer.model.dataset import Dataset
from rocviewer.model.results import ClassifierResult, ThresholdResult

_MOST_DOTS = 200
_TALLEST_STACK = 14
_DOT_SPACING = 0.014
_HEIGHT = 1.42  # bars reach 1; the rest is room for the counts
_GAP = 0.0012
_NAME_ROOM = 92


@dataclass(frozen=True, eq=False)
class _Swarm:
    """One dot per case of a class."""

    x: Floats
    y: Floats
    ranks: Ints  # each case's place among the ascending scores


@dataclass(frozen=True, eq=False)
class Distribution:
    curve: RocCurve
    axis: ScoreAxis
    bins: list[tuple[float, float, int, int]]
    swarms: tuple[_Swarm, _Swarm] | None

    def cases_below(self, cumulative: Ints, rank: int) -> int:
        """How many cases of a class have one of the `rank` lowest scores."""
        if self.curve.direction == "lower":
            return int(cumulative[rank])
        return int(cumulative[-1] - cumulative[len(cumulative) - 1 - rank])

    def point_near(self, position: float) -> int:
        """The operating point whose line lies nearest this place on the axis."""
        sign = -1 if self.curve.direction == "higher" else 1

        def line(point: int) -> float:
            return sign * self.axis.line_position(cut_at(self.curve, point))

        last, target = len(self.curve.scores), sign * position
        low, high = 0, last
        while high - low > 1:
            middle = (low + high) // 2
            low, high = (middle, high) if line(middle) < target else (low, middle)
        if low == 0 and target < line(0) - 0.004:
            return 0  # "nobody" shares its line with the most extreme score, and is reached by going past it
        return low if target - line(low) < line(high) - target and line(low) != line(high) else high


def distribution_of(dataset: Dataset, result: ClassifierResult) -> Distribution:
    log = result.classifier.log_axis

    def build() -> Distribution:
        curve, axis = result.curve, score_axis(result.curve, result.scale, log)
        swarms = None
        if axis.kind != "slots" and curve.positives + curve.negatives < _MOST_DOTS:
            swarms = _swarms(curve, axis)
        return Distribution(curve, axis, axis.bins(), swarms)

    return dataset.remember(("distribution", result.curve, log), build)


def _swarms(curve: RocCurve, axis: ScoreAxis) -> tuple[_Swarm, _Swarm] | None:
    order = slice(None, None, -1 if curve.direction == "higher" else 1)
    stacked = []
    for cumulative in (curve.tp, curve.fp):
        ranks = np.repeat(np.arange(len(axis.scores)), np.diff(cumulative)[order])
        x = axis.positions(axis.scores[ranks])
        ends: list[float] = []
        levels = []
        for at in x:
            level = next((level for level, end in enumerate(ends) if at - end >= _DOT_SPACING), len(ends))
            ends[level : level + 1] = [at]
            levels.append(level)
        stacked.append((x, np.array(levels), ranks))
    tallest = max(int(levels.max()) + 1 for _, levels, _ in stacked)
    if tallest > _TALLEST_STACK:
        return None  # the dots would hide each other
    above, below = (
        _Swarm(x, side * (levels + 0.8) / max(tallest, 7), ranks)
        for side, (x, levels, ranks) in zip((1, -1), stacked, strict=True)
    )
    return above, below


def axis_title(result: ClassifierResult, shape: Distribution) -> str:
    notes = [note for note in (result.scale.unit, "log scale" if shape.axis.kind == "log" else "") if note]
    return f"{result.name} ({', '.join(notes)})" if notes else result.name


def distribution_base(dataset: Dataset, result: ClassifierResult, shape: Distribution, palette: Palette) -> Base:
    scaling = "" if shape.swarms else "Each group's bars have their own scale"
    shapes: list[Shape] = [Line((0, 1), (0, 0), palette.muted, 0.7)]
    for y, name, cases, colour in (
        (0.55, dataset.truth.positive_name, result.curve.positives, palette.positive_ink),
        (-0.55, dataset.truth.negative_name, result.curve.negatives, palette.negative_ink),
    ):
        shapes.append(Label(0, y, name, colour, offset=(-_NAME_ROOM - 6, -7), bold=True, room=_NAME_ROOM))
        shapes.append(Label(0, y, formatting.counted(cases, "case"), palette.muted, offset=(-_NAME_ROOM - 6, 8)))
    x, y_axis = Axis(axis_title(result, shape), 0, 1, shape.axis.ticks, scaling), Axis("", -_HEIGHT, _HEIGHT)
    return Base(x, y_axis, tuple(shapes), palette, (_NAME_ROOM + 10, 24, 20, 42))


def distribution_overlay(
    result: ClassifierResult, active: ThresholdResult, shape: Distribution, palette: Palette
) -> tuple[Shape, ...]:
    line = shape.axis.line_position(active.cut)
    is_higher = result.curve.direction == "higher"
    split = len(shape.axis.scores) - active.point if is_higher else active.point
    counts = active.counts
    texts = {
        "tp": f"{counts.tp:,} found",
        "fn": f"{counts.fn:,} missed",
        "tn": f"{counts.tn:,} cleared",
        "fp": formatting.counted(counts.fp, "false alarm"),
    }
    cuts = [shape.axis.line_position(one.cut) for one in distinct_thresholds(result)]
    grey_zone = Boxes([(cuts[0], -1.08, cuts[-1], 1.08)] if len(cuts) > 1 else [], palette.muted, 0.11)
    shapes: list[Shape] = [grey_zone]
    if abs(cuts[-1] - cuts[0]) > 0.13:
        shapes.append(Label((cuts[0] + cuts[-1]) / 2, -1.08, "grey zone", palette.muted, "centre", (0, -7)))
    labels: list[Shape] = []
    for side, outcomes, ink in ((1, ("fn", "tp"), palette.positive_ink), (-1, ("tn", "fp"), palette.negative_ink)):
        left, right = outcomes if is_higher else outcomes[::-1]
        shapes += _cases(shape, side, split, line, palette.outcome(left), palette.outcome(right))
        labels.append(Label(0, side * 1.25, texts[left], ink, "left", (6, 0), backed=True))
        labels.append(Label(1, side * 1.25, texts[right], ink, "right", (-6, 0), backed=True))
    return (*shapes, *threshold_lines(result, active, shape, palette, -_HEIGHT, _HEIGHT), *labels)


def threshold_lines(
    result: ClassifierResult, active: ThresholdResult, shape: Distribution, palette: Palette, bottom: float, top: float
) -> Iterator[Shape]:
    colour = palette.colour(result.index)
    for threshold in sorted(result.thresholds, key=lambda threshold: threshold is active):
        at = shape.axis.line_position(threshold.cut)
        yield Line((at, at), (bottom, top), colour, *((2.2, ()) if threshold is active else (1.2, (3, 3))))
    yield Callout(shape.axis.line_position(active.cut), top, active.text, colour, above=True)


def _cases(shape: Distribution, side: int, split: int, line: float, left: str, right: str) -> Iterator[Shape]:
    """One class, in one colour below the threshold and another above it. Each class is scaled to its own peak."""
    if shape.swarms:
        swarm = shape.swarms[side < 0]
        for chosen, colour in ((swarm.ranks < split, left), (swarm.ranks >= split, right)):
            yield Dots(swarm.x[chosen], swarm.y[chosen], colour, 3.3)
        return
    cumulative = shape.curve.tp if side > 0 else shape.curve.fp
    before_split = shape.cases_below(cumulative, split)
    ranges = [
        (shape.cases_below(cumulative, start), shape.cases_below(cumulative, end)) for *_, start, end in shape.bins
    ]
    peak = max(end - start for start, end in ranges)
    lower: list[Box] = []
    upper: list[Box] = []
    for (x0, x1, *_), (start, end) in zip(shape.bins, ranges, strict=True):
        if end == start:
            continue
        height = side * max((end - start) / peak, 0.045)
        x0, x1 = x0 + _GAP, x1 - _GAP
        divide = x1 if before_split >= end else x0 if before_split <= start else min(max(line, x0), x1)
        if divide > x0:
            lower.append((x0, 0, divide, height))
        if divide < x1:
            upper.append((divide, 0, x1, height))
    yield Boxes(lower, left)
    yield Boxes(upper, right)


def distribution_figure(
    dataset: Dataset, result: ClassifierResult, active: ThresholdResult, palette: Palette
) -> Figure:
    shape = distribution_of(dataset, result)
    base = distribution_base(dataset, result, shape, palette)
    return Figure(base, distribution_overlay(result, active, shape, palette))
