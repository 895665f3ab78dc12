"""The score distribution: cases with the condition above the axis, those without it below."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from typing import Literal

import numpy as np

from rocviewer.core import RocCurve
from rocviewer.core.arrays import Floats, Ints
from rocviewer.core.curve import point_of
from rocviewer.data.dataset import Scores
from rocviewer.document.figures.palette import Palette
from rocviewer.document.figures.score_axis import ScoreAxis, score_axis
from rocviewer.document.figures.shapes import Axis, Base, Boxes, Callout, Dots, Figure, Label, Line, Shape
from rocviewer.document.view import View
from rocviewer.model.results.of_test import TestResult
from rocviewer.model.results.results import Results
from rocviewer.support import formatting

_MOST_DOTS = 200
_TALLEST_STACK = 14
_DOT_SPACING = 0.014
_HEIGHT = 1.42  # bars reach 1; the rest is room for the counts
_GAP = 0.0012
_STUB = 0.04  # the height that lets a single case show
_CAP = 0.03  # the height of a pale bar's dark end
_BAND = 1.0
_AMBER = "#f0b030"
_NAME_ROOM = 92
_LONGEST_LINE = 13
_LINE_HEIGHT = 14


@dataclass(frozen=True, eq=False)
class _Swarm:
    """One dot per case of a class."""

    x: Floats
    y: Floats
    ranks: Ints  # each case's place among the ascending scores


@dataclass(frozen=True, eq=False)
class _Bars:
    """The bars of a class, each with the range of its people among that class's ascending scores."""

    boxes: Floats
    starts: Floats
    ends: Floats


@dataclass(frozen=True, eq=False)
class Distribution:
    """Where one test's cases lie in the figure: its axis, each class's bars and, for few cases, its dots."""

    curve: RocCurve
    axis: ScoreAxis
    bars: tuple[_Bars, _Bars]
    swarms: tuple[_Swarm, _Swarm] | None

    def swarm_on(self, side: float) -> _Swarm | None:
        """The dots below the axis for a negative side, and otherwise those above it. None where bars are drawn."""
        if self.swarms is None:
            return None
        above, below = self.swarms
        return below if side < 0 else above

    def bars_on(self, side: float) -> _Bars:
        """The bars below the axis for a negative side, and otherwise those above it."""
        above, below = self.bars
        return below if side < 0 else above

    def scores_at(self, x: float, y: float, reach: tuple[float, float]) -> tuple[float, float]:
        """The lowest and the highest score of the dot or the bar at this place, or NaN where there is none."""
        if swarm := self.swarm_on(y):
            distances = np.hypot((swarm.x - x) / reach[0], (swarm.y - y) / reach[1])
            score = self.axis.scores[swarm.ranks[distances.argmin()]] if distances.min() <= 1 else np.nan
            return score, score
        boxes = self.bars_on(y).boxes
        if not ((boxes[:, 0] <= x) & (x <= boxes[:, 2]) & (abs(y) <= abs(boxes[:, 3]) + reach[1])).any():
            return np.nan, np.nan
        first, end = next((bar.start, bar.end) for bar in self.axis.bins() if bar.left <= x <= bar.right)
        return self.axis.scores[first], self.axis.scores[end - 1]


def distribution_of(results: Results, result: TestResult) -> Distribution:
    """The axis, and the bars or dots on it, none of which moves with a threshold."""
    log = result.test.log_axis

    def build() -> Distribution:
        curve = result.curve
        axis = score_axis(result.curve, result.scale, log)
        swarms = None
        if axis.kind != "slots" and _has_few_cases(curve):
            swarms = _swarms(curve, axis)
        return Distribution(curve, axis, _bars(curve, axis), swarms)

    return results.cache.get("distribution", (result.curve, log), build)


def _has_few_cases(curve: RocCurve) -> bool:
    """Whether the cases are so few that each can be seen on one scale, and all weigh the same."""
    return not curve.is_weighted and curve.positives + curve.negatives < _MOST_DOTS


def _people_below(curve: RocCurve, side: int, rank: int) -> float:
    """How many of the class on this side have one of the `rank` lowest scores."""
    cumulative = curve.tp if side > 0 else curve.fp
    return float(cumulative[rank] if curve.direction == "lower" else cumulative[-1] - cumulative[-1 - rank])


def _bars(curve: RocCurve, axis: ScoreAxis) -> tuple[_Bars, _Bars]:
    """Few cases are drawn to one scale. Among many, each class is scaled to its own peak, so that a rare one shows."""
    bins = axis.bins()
    left, right = np.array([(bar.left, bar.right) for bar in bins]).T
    ranges = {}
    for side in (1, -1):
        people = [(_people_below(curve, side, bar.start), _people_below(curve, side, bar.end)) for bar in bins]
        ranges[side] = np.array(people).T
    peaks = {side: (ends - starts).max() for side, (starts, ends) in ranges.items()}

    def of_class(side: int) -> _Bars:
        starts, ends = ranges[side]
        cases = ends - starts
        if _has_few_cases(curve):
            heights = np.maximum(cases / max(peaks.values()), _STUB)
        else:
            heights = _STUB + (1 - _STUB) * cases / (peaks[side] or 1)
        boxes = np.column_stack([left + _GAP, 0 * left, right - _GAP, side * heights])
        return _Bars(boxes[cases > 0], starts[cases > 0], ends[cases > 0])

    return of_class(1), of_class(-1)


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
            ends[level : level + 1] = [at]  # This also opens a new level.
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


def axis_title(result: TestResult, axis: ScoreAxis) -> str:
    """The test's name, with its unit and a note if the axis is logarithmic."""
    notes = [result.scale.printed_unit] if result.scale.printed_unit else []
    if axis.kind == "log":
        notes.append("log scale")
    return f"{result.name} ({', '.join(notes)})" if notes else result.name


def distribution_base(view: View) -> Base:
    """The still part of the figure: its axis, and each class's name and size."""
    result = view.result
    palette = view.palette
    shape = distribution_of(view.results, view.result)
    scaling = "" if _has_few_cases(result.curve) else "Each group's bars have their own scale"
    seen = ""
    if result.curve.is_weighted:
        seen = "seen"
        scaling = "Estimated people; each group has its own scale"
    if view.results.has_unverified_strata:
        scaling = "Without results of a kind that was never verified"
    shapes: list[Shape] = [Line((0, 1), (0, 0), palette.muted, 0.7)]
    for y, name, cases, colour in (
        (0.55, view.words.classes.positive, result.ranked.valid.positives, palette.positive_ink),
        (-0.55, view.words.classes.negative, result.ranked.valid.negatives, palette.negative_ink),
    ):
        wraps_itself = palette.for_print and " = " not in name
        lines = formatting.two_lines(name) if len(name) > _LONGEST_LINE and not wraps_itself else [name]
        size = f"{cases:,} {seen}" if seen else formatting.counted(cases, "case")
        texts = [*((line, colour, True) for line in lines), (size, palette.muted, False)]
        for place, (text, ink, is_bold) in enumerate(texts):
            down = _LINE_HEIGHT * (place - len(lines) / 2) - 3 * np.sign(y) * (len(lines) - 1)
            shapes.append(
                Label(0, y, text, ink, offset=(-_NAME_ROOM - 6, down), bold=is_bold, room=_NAME_ROOM, side="left")
            )
    x = Axis(axis_title(result, shape.axis), 0, 1, shape.axis.ticks, scaling)
    y_axis = Axis("", -_HEIGHT, _HEIGHT)
    return Base(x, y_axis, tuple(shapes), palette, (_NAME_ROOM + 10, 24, 20, 42))


def distribution_overlay(view: View) -> tuple[Shape, ...]:
    """What moves with a threshold: the cases in the colours of their outcomes, the zones, lines and counts."""
    result = view.result
    active = view.threshold
    palette = view.palette
    shape = distribution_of(view.results, result)
    line = shape.axis.line_position(active.cut)
    is_higher = result.curve.direction == "higher"
    split = len(shape.axis.scores) - active.point if is_higher else active.point
    counts = active.counts
    texts = {key: view.words.tally_of(counts, key) for key in ("tp", "fn", "tn", "fp")}
    cuts = [shape.axis.line_position(threshold.cut) for threshold in result.distinct_thresholds]
    between = Boxes([(cuts[0], -1.08, cuts[-1], 1.08)] if len(cuts) > 1 else [], palette.muted, 0.11)
    shapes: list[Shape] = [between]
    if len(cuts) > 1 and result.has_grey_zone and _has_room_for_name(shape, min(cuts), max(cuts), palette):
        shapes.append(Label((cuts[0] + cuts[-1]) / 2, -1.08, "grey zone", palette.muted, "centre", (0, -7)))
    shapes += _zone(view, shape)
    labels: list[Shape] = []
    for side, outcomes, ink in ((1, ("fn", "tp"), palette.positive_ink), (-1, ("tn", "fp"), palette.negative_ink)):
        left, right = outcomes if is_higher else outcomes[::-1]
        if active.groups:  # No one line parts the right calls from the wrong.
            shapes.append(_uncalled(shape, side, palette.outcome("tp" if side > 0 else "tn")))
        else:
            shapes += _cases(shape, side, split, line, palette.outcome(left), palette.outcome(right), ink)
        below = Label(0, side * 1.25, texts[left], ink, "left", (6, 0), backed=True, counts=True)
        above = Label(1, side * 1.25, texts[right], ink, "right", (-6, 0), backed=True, counts=True)
        if palette.for_print and not active.groups:  # From the ends of a narrow plot, they would reach over the line.
            below = replace(below, x=line, align="right", offset=(-6, 0))
            above = replace(above, x=line, align="left", offset=(6, 0))
        labels += [below, above]
    return (*shapes, *threshold_lines(view, shape, -_HEIGHT, _HEIGHT), *labels)


def _zone(view: View, shape: Distribution) -> Iterator[Shape]:
    result = view.result
    palette = view.palette
    if zone := view.threshold.zone:
        strictest = min(view.threshold.groups or [view.threshold], key=lambda part: point_of(result.curve, part.cut))
        outer, inner = (shape.axis.line_position(cut) for cut in (zone.cut, strictest.cut))
        is_open = point_of(result.curve, zone.cut) >= point_of(result.curve, strictest.cut)
        yield Boxes([(outer, -_HEIGHT, inner if is_open else outer, _HEIGHT)], _AMBER, 0.22)
        yield Line((outer, outer), (-_HEIGHT, _HEIGHT), palette.warning_ink, 1.8)
        side: Literal["left", "right"] = "right" if result.curve.direction == "higher" else "left"
        text = f"equivocal {result.scale.rule_text(zone.cut, result.curve)}"
        offset = (-26 if side == "right" else 26, -10)
        if view.threshold.groups:  # Their tags take up the top.
            offset = (-4 if side == "right" else 4, 10)
        yield Label(outer, _HEIGHT, text, palette.warning_ink, side, offset, backed=True)


def distribution_with(view: View, others: Scores, name: str) -> Figure:
    """The distribution with other cases' scores in a band over it: a mark for each, or bars if they are many."""
    shape = distribution_of(view.results, view.result)
    palette = view.palette
    top = _HEIGHT + _BAND
    scores = others.values

    def build() -> Base:
        base = distribution_base(view)
        x = shape.axis.positions(scores[~np.isnan(scores)])
        if len(x) <= _MOST_DOTS:
            marks: Shape = Dots(
                x, _HEIGHT + _BAND * (0.25 + 0.5 * (np.arange(len(x)) * 0.618 % 1)), palette.ink, 4, "diamond"
            )
        else:
            heights, edges = np.histogram(x, 60, (0, 1))
            tops = _HEIGHT + 0.9 * _BAND * heights / heights.max()
            marks = Boxes(
                np.column_stack([edges[:-1] + _GAP, 0 * tops + _HEIGHT, edges[1:] - _GAP, tops]), palette.ink, 0.7
            )
        named = Label(
            0, top - _BAND / 2, name, palette.ink, offset=(-_NAME_ROOM - 6, 0), bold=True, room=_NAME_ROOM, side="left"
        )
        band = Boxes([(0, _HEIGHT, 1, top)], palette.selection)
        return replace(base, y=replace(base.y, high=top), shapes=(*base.shapes, band, marks, named))

    base = view.kept("distribution with", (shape, others, view.result.name), build)
    cases = (drawn for drawn in distribution_overlay(view) if not isinstance(drawn, Callout))
    caption = (
        f"{name} over the study's results of {view.result.name}, with the line at {view.threshold.text_with_unit}."
    )
    return Figure(base, (*cases, *threshold_lines(view, shape, -_HEIGHT, top)), caption)


def _has_room_for_name(shape: Distribution, left: float, right: float, palette: Palette) -> bool:
    """Whether the grey zone's name fits between its lines, and under the cases there."""
    width = 0.22 if palette.for_print else 0.13
    middle = (left + right) / 2
    swarm = shape.swarm_on(-1)
    x, y = (swarm.x, swarm.y) if swarm else shape.bars_on(-1).boxes[:, 2:].T
    return right - left > width and not (y[abs(x - middle) < width / 3] < -0.62).any()


def threshold_lines(view: View, shape: Distribution, bottom: float, top: float) -> Iterator[Shape]:
    """A line for each of the active test's thresholds, and a tag over the active one."""
    result = view.result
    active = view.threshold
    colour = view.palette.colour(view.result.index)
    for threshold in sorted(result.thresholds, key=lambda threshold: threshold is active):
        for part in threshold.groups or [threshold]:
            at = shape.axis.line_position(part.cut)
            if threshold is active:
                yield Line((at, at), (bottom, top), colour, 2.2)
            else:
                yield Line((at, at), (bottom, top), colour, 1.2, (3, 3))
    places = [shape.axis.line_position(part.cut) for part in active.groups or [active]]
    yield Callout((min(places) + max(places)) / 2, top, active.text, colour, above=True)


def _uncalled(shape: Distribution, side: int, colour: str) -> Shape:
    if swarm := shape.swarm_on(side):
        return Dots(swarm.x, swarm.y, colour, 3.3)
    return Boxes(shape.bars_on(side).boxes, colour)


def _cases(shape: Distribution, side: int, split: int, line: float, left: str, right: str, ink: str) -> Iterator[Shape]:
    """One class, in one colour below the threshold and another above it."""
    if swarm := shape.swarm_on(side):
        for chosen, colour in ((swarm.ranks < split, left), (swarm.ranks >= split, right)):
            yield Dots(swarm.x[chosen], swarm.y[chosen], colour, 3.3)
        return
    bars = shape.bars_on(side)
    before_split = _people_below(shape.curve, side, split)
    x0 = bars.boxes[:, 0]
    x1 = bars.boxes[:, 2]
    divide = np.where(before_split >= bars.ends, x1, np.where(before_split <= bars.starts, x0, np.clip(line, x0, x1)))
    lower = bars.boxes.copy()
    upper = bars.boxes.copy()
    lower[:, 2] = upper[:, 0] = divide
    yield Boxes(lower[divide > x0], left)
    yield Boxes(upper[divide < x1], right)
    # The wrong calls are pale, and a few of them would not be seen.
    wrong_below_line = 1 if shape.curve.direction == "higher" else -1  # the side whose low scores are called wrongly
    wrong = lower[divide > x0] if side == wrong_below_line else upper[divide < x1]
    wrong[:, 1] = wrong[:, 3] - side * _CAP
    yield Boxes(wrong, ink)


def distribution_figure(view: View) -> Figure:
    """The whole figure of the active test's results in each class, with its caption."""
    names = view.words.classes
    marks = " Each dot is a case." if distribution_of(view.results, view.result).swarms else ""
    if view.result.curve.is_weighted:
        marks = " Bars are the estimated people whom the cases seen stand for."
    if view.results.has_unverified_strata:
        marks += " They lack the kinds of result that were never verified."
    caption = (
        f"{view.result.name} in {names.positive} (above the axis) and {names.negative} (below). "
        f"Results {view.threshold.text_with_unit} are positive.{marks}"
    )
    return Figure(distribution_base(view), distribution_overlay(view), caption)
