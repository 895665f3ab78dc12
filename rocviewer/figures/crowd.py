"""The per-1,000 picture: a square for each person screened, in the colour of their outcome."""

import math
from collections.abc import Iterator

from rocviewer.core import Confusion
from rocviewer.figures.palette import Palette
from rocviewer.figures.shapes import Axis, Base, Box, Boxes, Figure, Label, Line, Shape
from rocviewer.model import phrases

_COLUMNS, _ROWS = 50, 20


def crowd_figure(crowd: Confusion, palette: Palette, with_caption: bool = False) -> Figure:
    axes = Axis("", 0, _COLUMNS), Axis("", _ROWS, 0)
    shapes = list(_squares(crowd, palette) if crowd.total == _COLUMNS * _ROWS else _magnified(crowd, palette))
    if with_caption:
        shapes.append(Label(0, _ROWS, phrases.crowd_outcomes(crowd), palette.ink, offset=(0, 14)))
    return Figure(Base(*axes, (), palette, (0, 0, 0, 26 if with_caption else 0)), tuple(shapes))


def _run(start: int, end: int) -> Iterator[Box]:
    """People fill the picture column by column."""
    for column in range(start // _ROWS, math.ceil(end / _ROWS)):
        yield column, max(start - column * _ROWS, 0), column + 1, min(end - column * _ROWS, _ROWS)


def _squares(crowd: Confusion, palette: Palette) -> Iterator[Shape]:
    start = 0
    for outcome in ("tp", "fn", "fp", "tn"):
        end = start + getattr(crowd, outcome)
        yield Boxes(list(_run(start, end)) if end > start else [], palette.outcome(outcome))
        start = end
    yield Boxes([(x - 0.11, 0, x + 0.11, _ROWS) for x in range(1, _COLUMNS)], palette.paper)
    yield Boxes([(0, y - 0.12, _COLUMNS, y + 0.12) for y in range(1, _ROWS)], palette.paper)


def _magnified(crowd: Confusion, palette: Palette) -> Iterator[Shape]:
    """Ten thousand squares would be too small to see. The few with the condition get one each, and the rest a bar."""
    yield Label(0, 1.5, f"{crowd.positives:,} with the condition, one mark each", palette.positive_ink)
    for outcome, start, end in (("tp", 0, crowd.tp), ("fn", crowd.tp, crowd.positives)):
        yield Boxes([(place, 4, place + 0.78, 7) for place in range(start, end)], palette.outcome(outcome))
    yield Label(0, 11, f"{crowd.negatives:,} without it", palette.negative_ink)
    divide = _COLUMNS * crowd.fp / crowd.negatives
    yield Boxes([(0, 13.5, divide, _ROWS)], palette.fp)
    yield Boxes([(divide, 13.5, _COLUMNS, _ROWS)], palette.tn)
    yield Line((divide, divide), (13.5, _ROWS), palette.paper)
