"""The new method against the old with both cut-offs, and the plot of their differences."""

import math
from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from functools import cached_property, partial

import numpy as np

from rocviewer.analyses.transfer.axes import Stretch, spans_decades, stretches
from rocviewer.analyses.transfer.compute import Transferred
from rocviewer.analyses.transfer.sentences import level_kind, old_value
from rocviewer.core.arrays import Floats, Ints
from rocviewer.document.figures.shapes import Area, Base, Box, Boxes, Dots, Figure, Label, Line, Shape, Whisker
from rocviewer.document.handles import Edit, Handle
from rocviewer.document.view import View
from rocviewer.model.cache import CACHE
from rocviewer.model.edits.transfer_edits import move_old_cut_off
from rocviewer.model.study import Study
from rocviewer.model.transfer import CARRIED, Carried, comparator_of
from rocviewer.support import formatting

_MARGINS = (62, 26, 14, 44)
_GRID = np.linspace(0, 1, 161)
_DASH = (4, 3)
_QUARTER_ROOM = 0.13, 0.07  # the narrowest and the lowest quarter that can hold its count
_MOST_WIDE_RINGS = 40
_KEY_STEPS = 100  # along the axis, or a few more


def _inside(x: Floats, y: Floats, colour: str, width: float, dash: tuple[float, ...] = ()) -> Iterator[Line]:
    is_inside = (y >= 0) & (y <= 1)
    if is_inside.sum() > 1:
        yield Line(x[is_inside], y[is_inside], colour, width, dash)


@dataclass(frozen=True, eq=False)
class Plots:
    """The two figures of one transfer, and what can be dragged or picked in them."""

    view: View
    transferred: Transferred

    @property
    def carried(self) -> Carried:
        """The line and the cut-off that are drawn."""
        return self.transferred.carried

    @cached_property
    def cases(self) -> Ints:
        """The cases that have a dot. A limit stands at its value."""
        has_place = np.isfinite(self.carried.old) & np.isfinite(self.carried.new)
        return np.flatnonzero(self.transferred.compared & has_place)

    @cached_property
    def axes(self) -> tuple[Stretch, Stretch]:
        """The stretches across and up. They go by the measured results, since a drag changes which limits count."""
        carried = self.carried
        shown = carried.entries if len(carried.entries) else self.cases
        if not len(shown):
            return Stretch(0, 1), Stretch(0, 1)
        return stretches(carried.old[shown], carried.new[shown], self.transferred.result.test.log_axis)

    @cached_property
    def places(self) -> tuple[Floats, Floats]:
        """Where every case lies across the scatter plot, and where up it."""
        across, up = self.axes
        return across.places(self.carried.old).clip(0, 1), up.places(self.carried.new).clip(0, 1)

    @property
    def _radius(self) -> float:
        radius = 3.2 if len(self.cases) <= 400 else 2.2
        return radius * 1.3 if self.view.palette.for_print else radius

    def _kept(self, kind: str, build: Callable[[], Base]) -> Base:
        """A figure's base, which is the same object throughout a drag, so that the window does not draw it again."""
        carried = self.carried
        names = carried.name, carried.comparator.name
        inputs = carried.x.tobytes(), carried.y.tobytes(), self.axes, names, self.view.palette
        drawn = self.transferred.resamples, self.transferred.confidence
        return CACHE.of_file(self.transferred.dataset).get(kind, (inputs, drawn), build, keep=4)

    def _line_shapes(self, up: Stretch, height: Callable[[Floats, Floats], Floats]) -> Iterator[Shape]:
        """The frame, the band, the identity and the line. `height` gives what is plotted of a pair of results."""
        palette = self.view.palette
        line = self.carried.line
        colour = palette.colour(self.transferred.result.index)
        across = self.axes[0]
        yield Line((0, 1, 1, 0, 0), (0, 0, 1, 1, 0), palette.border)
        x = across.values(_GRID)
        yield from _inside(_GRID, up.places(height(x, x)), palette.muted, 1, _DASH)
        if line is None:
            return
        grid = np.interp(_GRID, (0, 1), across.places(np.array([self.carried.x.min(), self.carried.x.max()])))
        x = across.values(grid)
        if resamples := self.transferred.resamples:
            band = resamples.band(line, x, self.transferred.confidence)
            low, high = (up.places(height(x, limit)).clip(0, 1) for limit in band)
            yield Area(np.concatenate([grid, grid[::-1]]), np.concatenate([low, high[::-1]]), colour, 0.2)
        yield from _inside(grid, up.places(height(x, np.array([line.at(level) for level in x.tolist()]))), colour, 1.6)

    def _scatter_base(self) -> Base:
        across, up = self.axes
        comparator = self.carried.comparator
        x = across.axis(comparator.name, comparator.scores.scale.printed_unit)
        y = up.axis(self.carried.name, self.transferred.result.scale.printed_unit)
        shapes = tuple(self._line_shapes(up, partial(_plotted, kind="result")))
        return Base(x, y, shapes, self.view.palette, _MARGINS, height=420)

    def _dots(self, cases: Ints, x: Floats, y: Floats) -> Iterator[Shape]:
        """The dots, coloured by the old method's call. A ring marks a call that keeping its cut-off would change."""
        transferred = self.transferred
        palette = self.view.palette
        is_positive = transferred.dataset.truth.positive[cases]
        is_limit = np.isin(cases, self.carried.limits)
        for colour, within in ((palette.tn, ~is_positive), (palette.tp, is_positive)):
            measured = cases[within & ~is_limit]
            limits = cases[within & is_limit]
            if len(measured):
                yield Dots(x[measured], y[measured], colour, self._radius)
            if len(limits):
                yield Dots(x[limits], y[limits], colour, self._radius, "diamond")
        changed = cases[transferred.changed_if_kept[cases]]
        if len(changed):
            gap = 2.8 if len(changed) <= _MOST_WIDE_RINGS else 0.6
            yield Dots(x[changed], y[changed], palette.ink, self._radius + gap, "open")

    def _quarters(self, x: float, y: float) -> Iterator[Shape]:
        """The matrix's counts, each in the outer corner of its quarter."""
        palette = self.view.palette
        threshold = self.transferred.result.in_use
        is_old_rising = self.carried.comparator.cut.direction == "higher"
        is_new_rising = threshold.cut.direction == "higher"
        counts = threshold.counts.seen
        cells = (("tp", True, True), ("fn", True, False), ("fp", False, True), ("tn", False, False))
        for outcome, is_old_positive, is_new_positive in cells:
            is_right = is_old_positive == is_old_rising
            is_top = is_new_positive == is_new_rising
            left, right = (x, 1.0) if is_right else (0.0, x)
            bottom, top = (y, 1.0) if is_top else (0.0, y)
            if is_old_positive != is_new_positive:
                yield Boxes([(left, bottom, right, top)], palette.outcome(outcome), 0.14)
            if right - left < _QUARTER_ROOM[0] or top - bottom < _QUARTER_ROOM[1]:
                continue
            text = f"{getattr(counts, outcome):,}"
            wraps = palette.for_print and right - left < 0.45
            if right - left > 0.3:
                text = f"{self.view.words.outcomes.of(outcome)}: {text}"
            # The line runs through the outer corners of two quarters, so their counts stand beside the old cut-off.
            is_on_line = is_right == is_top
            is_flush_right = is_right != is_on_line
            yield Label(
                x if is_on_line else float(is_right),
                float(is_top),
                text,
                palette.ink,
                "right" if is_flush_right else "left",
                (-7 if is_flush_right else 7, (18 if wraps else 12) * (1 if is_top else -1)),
                room=85 if wraps else math.inf,
                counts=True,
            )

    def _cut_offs(self) -> Iterator[Shape]:
        carried = self.carried
        palette = self.view.palette
        threshold = self.transferred.result.in_use
        across, up = self.axes
        x = across.place(carried.at)
        colour = palette.colour(self.transferred.result.index)
        if threshold.is_single:
            y = up.place(threshold.cut.value)
            yield from self._quarters(x, y)
            kept = up.place(carried.at)
            if 0 < kept < 1 and kept != y:
                yield Line((0, 1), (kept, kept), palette.muted, 1, (1, 3))
            yield Line((0, 1), (y, y), colour, 1.6)
            text = threshold.cut_text
            if threshold.origin == CARRIED:
                text = formatting.rule_text(threshold.cut.rule, level_kind(carried).text(threshold.cut.value))
            yield Label(0, y, text, palette.ink, "left", (6, 11 if y > 0.85 else -11), True, backed=True, counts=True)
        yield Line((x, x), (0, 1), palette.ink, 1.6)
        equivalent = self.transferred.equivalent
        if equivalent.low is not None and equivalent.high is not None:
            yield Whisker((x, x), (up.place(equivalent.low), up.place(equivalent.high)), colour, 1.6)
        text = formatting.rule_text(carried.comparator.cut.rule, old_value(carried))
        is_live = not (palette.for_print or self.view.is_validation)
        yield Label(x, 1, f"↔ {text}" if is_live else text, palette.ink, "centre", (0, -10), True, counts=True)

    def scatter(self) -> Figure:
        """The new method's results against the old one's, with the line and both cut-offs."""
        carried = self.carried
        overlay = *self._cut_offs(), *self._dots(self.cases, *self.places)
        caption = f"{carried.name} against {carried.comparator.name}. {self.key}"
        return Figure(self._kept("transfer scatter", self._scatter_base), overlay, caption)

    @property
    def key(self) -> str:
        """Says what the scatter plot's lines and marks mean."""
        line = f"Solid: the line, with its {self.view.interval}. " if self.carried.line else ""
        limits = " Diamonds: limits." if len(self.carried.limits) else ""
        kept = old_value(self.carried)
        return f"{line}Dashed: equal results. Dotted: {kept} kept. Ringed: calls that keeping it would change.{limits}"

    def differences(self) -> Figure:
        """The plot of the new method's results minus the old one's.

        Where results span decades their differences do too, so those are shares, or else on a log axis.
        """
        carried = self.carried
        palette = self.view.palette
        cases = np.unique(carried.entries)
        is_wide = bool(len(cases)) and spans_decades(carried.x)
        is_relative = is_wide and bool(carried.x.min() > 0)
        height = partial(_plotted, kind="share" if is_relative else "difference")
        up = Stretch.over(np.append(height(carried.x, carried.y), 0.0), is_log=is_wide and not is_relative)
        across = self.axes[0]
        comparator = carried.comparator

        def base() -> Base:
            x = across.axis(comparator.name, comparator.scores.scale.printed_unit)
            y = up.axis("Difference", "%" if is_relative else self.transferred.result.scale.printed_unit)
            if up.knee is not None:
                y = replace(y, label="Difference, log")  # The plot is too low for more.
            return Base(x, y, tuple(self._line_shapes(up, height)), palette, (62, 10, 14, 44), height=220)

        at = across.place(carried.at)
        dots = self._dots(cases, self.places[0], up.places(height(carried.old, carried.new)))
        share = f", as a share of {comparator.name}" if is_relative else ""
        caption = f"{carried.name} minus {comparator.name}{share}."
        overlay = Line((at, at), (0, 1), palette.ink, 1.2), *dots
        return Figure(self._kept("transfer differences", base), overlay, caption)

    def cases_within(self, box: Box) -> Ints:
        """The cases whose dots lie in this box of the scatter plot."""
        left, bottom, right, top = box
        x, y = (places[self.cases] for places in self.places)
        return self.cases[(x >= left) & (x <= right) & (y >= bottom) & (y <= top)]

    def handles(self) -> tuple[Handle, ...]:
        """The handle that drags the old cut-off in round steps, as long as a specimen is left on either side."""
        carried = self.carried
        across = self.axes[0]
        levels = np.unique(carried.x)
        if len(levels) < 2:
            return ()
        # Under >= and <, the lowest result is on the upper side of a cut-off at its own value.
        low, high = levels[[1, -1] if carried.comparator.cut.rule in (">=", "<") else [0, -2]].tolist()

        def step_at(place: float) -> float:
            start, end = across.values(np.array([place, place + 1 / _KEY_STEPS])).tolist()
            return float(10.0 ** math.floor(math.log10(end - start)))

        def moved(value: float, step: float) -> Edit:
            rounded = float(f"{round(value / step) * step:.12g}")
            return partial(move_old_cut_off, value=min(max(rounded, low), high))

        def to(x: float, _y: float) -> Edit:
            place = min(max(x, 0.0), 1.0)
            return moved(float(across.values(np.array([place]))[0]), step_at(place))

        def by(steps: int) -> Edit:
            # A key may be pressed again before its last step is on show, so each starts from the study that it gets.
            def edit(study: Study) -> Study:
                value = comparator_of(study.dataset).cut.value
                step = step_at(across.place(value))
                return moved(value + steps * step, step)(study)

            return edit

        name = f"Cut-off of {carried.comparator.name}: {old_value(carried)}"
        active = self.transferred.result.in_use.address
        return (Handle(name, across.place(carried.at), None, to, by, active, "move old cut-off", is_slow=True),)


def _plotted(x: Floats, y: Floats, kind: str) -> Floats:
    if kind == "result":
        return y
    with np.errstate(all="ignore"):
        return 100 * (y - x) / x if kind == "share" else y - x
