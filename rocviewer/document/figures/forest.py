"""A forest plot: one estimate to a row, with its interval."""

from collections.abc import Sequence
from dataclasses import dataclass

from rocviewer.document.figures.palette import Palette
from rocviewer.document.figures.shapes import Axis, Base, Dots, Figure, Label, Line, Shape, Whisker

_NAME_ROOM = 190
_FIGURE_ROOM = 164


@dataclass(frozen=True)
class Tree:
    """One row of a forest plot. A row without a text is a heading, and is set in bold."""

    name: str
    text: str
    colour: str
    value: float | None  # these three are places on the axis
    low: float | None
    high: float | None


def forest(
    palette: Palette, x: Axis, trees: Sequence[Tree], neutral: float, caption: str, margins: Sequence[float] = ()
) -> Figure:
    """A row for each tree, with a dashed line at the neutral value and a solid one at each margin."""
    rows = len(trees)
    shapes: list[Shape] = [Line((tick, tick), (0, rows), palette.grid) for tick, _ in x.ticks]
    shapes.append(Line((neutral, neutral), (0, rows), palette.muted, 0.8, (5, 4)))
    shapes += [Line((margin, margin), (0, rows), palette.positive_ink, 1.4) for margin in margins]
    for place, tree in enumerate(trees):
        level = place + 0.5
        shapes.append(
            Label(
                x.low,
                level,
                tree.name,
                palette.ink,
                "right",
                (-10, 0),
                bold=not tree.text,
                room=_NAME_ROOM - 14,
                side="left",
            )
        )
        shapes.append(
            Label(x.high, level, tree.text, palette.ink, offset=(10, 0), room=_FIGURE_ROOM - 12, side="right")
        )
        if tree.low is not None and tree.high is not None:
            shapes.append(Whisker((tree.low, tree.high), (level, level), tree.colour, 1.8))
        if tree.value is not None:
            shapes.append(Dots([tree.value], [level], tree.colour, 3.4))
    room = _NAME_ROOM, 6, _FIGURE_ROOM, 44
    return Figure(Base(x, Axis("", rows, 0), tuple(shapes), palette, room, height=22 * rows + 52), (), caption)
