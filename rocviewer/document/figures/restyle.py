"""Gives a figure the look that its plan asks for."""

from collections.abc import Iterable, Iterator
from dataclasses import replace

from rocviewer.document.figures.distinct import Dash
from rocviewer.document.figures.palette import GREY, PRINT, Palette
from rocviewer.document.figures.shapes import Axis, Callout, Dots, Figure, Label, LegendEntry, Line, Shape, Whisker
from rocviewer.model.figure_plans import FigurePart, FigurePlan, LineStyle, curve_key
from rocviewer.model.results.colouring import colour_index
from rocviewer.model.study import Study
from rocviewer.support import formatting

_LINES: dict[LineStyle, Dash] = {"solid": (), "dashed": (4, 2), "dotted": (1, 1.6), "dash-dot": (6, 2, 1, 2)}


def palette_for(plan: FigurePlan, study: Study, whole: Study) -> Palette:
    """The palette that gives each test its planned look.

    In colour the curves are solid, and in grey each has its own dashes.

    `study` may be a cohort of `whole` that lacks some tests. Each of the rest keeps its look.
    """
    usual = replace(GREY if plan.grey else PRINT, is_dashed=plan.grey, is_even=True)
    tests = sorted(study.tests, key=lambda test: colour_index(study, test.id))
    looks = [(colour_index(whole, test.id), plan.look(curve_key(test.id))) for test in tests]
    return replace(
        usual,
        series=tuple(look.colour or usual.colour(index) for index, look in looks),
        dashes=tuple(_LINES.get(look.line, usual.dash(index)) for index, look in looks),
        unmarked=tuple(place for place, (_, look) in enumerate(looks) if not look.has_markers),
    )


def restyled(figure: Figure, plan: FigurePlan, part: FigurePart) -> Figure:
    """The figure with the plan's titles, and without what the plan hides.

    The figure was drawn with the plan's palette, so its tests already have their looks.
    """
    base = figure.base
    is_curve = figure.base.square

    def is_shown(shape: Shape) -> bool:
        if isinstance(shape, Callout):
            lacks_its_marker = is_curve and "markers" in plan.hidden
            return "labels" not in plan.hidden and not lacks_its_marker
        if isinstance(shape, Label) and shape.counts and shape.backed:
            return "labels" not in plan.hidden
        if is_curve and isinstance(shape, Whisker):
            return "markers" not in plan.hidden and "intervals" not in plan.hidden
        if is_curve and isinstance(shape, Dots):
            return "markers" not in plan.hidden
        return True

    shapes = (shape for shape in base.shapes if not ("grid" in plan.hidden and shape.colour == base.palette.grid))
    legend = tuple(_entry(entry, plan) for entry in base.legend)
    changes = [(old, new) for old, new in zip(base.legend, legend, strict=True) if old != new]
    if {"labels", "markers"} & set(plan.hidden):
        legend = tuple(replace(entry, thresholds=()) for entry in legend)
    base = replace(
        base,
        x=_axis(base.x, part.x_title, plan),
        y=_axis(base.y, part.y_title, plan),
        shapes=tuple(_recoloured(shapes, changes, plan)),
        legend=() if "legend" in plan.hidden else legend,
    )
    overlay = tuple(_recoloured(filter(is_shown, figure.overlay), changes, plan))
    key = f" {figure.key}" if any(isinstance(shape, Dots) for shape in overlay) else ""
    whiskers = f" {figure.whiskers}" if any(isinstance(shape, Whisker) for shape in overlay) else ""
    return Figure(base, overlay, f"{figure.caption}{key.rstrip()}{whiskers.rstrip()}")


def _axis(axis: Axis, title: str, plan: FigurePlan) -> Axis:
    if plan.in_fractions and axis.is_rate:
        places = max(len(formatting.number(value).partition(".")[2]) for value, _ in axis.ticks)
        axis = replace(axis, ticks=tuple((value, f"{value:.{places}f}") for value, _ in axis.ticks))
    return replace(axis, label=title or axis.label)


def _entry(entry: LegendEntry, plan: FigurePlan) -> LegendEntry:
    if entry.is_test:
        return entry
    look = plan.look(entry.name)
    return replace(entry, colour=_ink(look.colour or entry.colour, plan), dash=_LINES.get(look.line, entry.dash))


def _ink(colour: str, plan: FigurePlan) -> str:
    if not plan.grey:
        return colour
    red, green, blue = bytes.fromhex(colour[1:])
    grey = round(0.3 * red + 0.59 * green + 0.11 * blue)  # as light as the colour looks
    return f"#{grey:02x}{grey:02x}{grey:02x}"


def _recoloured(
    shapes: Iterable[Shape], changes: list[tuple[LegendEntry, LegendEntry]], plan: FigurePlan
) -> Iterator[Shape]:
    for shape in shapes:
        for old, new in (change for change in changes if change[0].colour == shape.colour):
            if isinstance(shape, Dots) or (isinstance(shape, Line) and shape.dash == old.dash):
                shape = replace(shape, dash=new.dash) if isinstance(shape, Line) else shape
                shape = replace(shape, colour=new.colour)
                break
        yield replace(shape, colour=_ink(shape.colour, plan))
