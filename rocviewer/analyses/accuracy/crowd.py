"""The per-1,000 picture: a square for each person screened, in the colour of their outcome."""

from collections.abc import Iterator

import numpy as np

from rocviewer.core import Confusion
from rocviewer.core.confusion import Seen
from rocviewer.document import phrases
from rocviewer.document.figures.palette import Palette
from rocviewer.document.figures.shapes import Axis, Base, Box, Boxes, Figure, Label, LegendEntry, Line, Shape
from rocviewer.document.glossary import Glossary

_COLUMNS = 50
_ROWS = 20
_OUTCOMES = "tp", "fn", "fp", "tn"
# Strips in the paper's colour, which cut the runs of one outcome into squares.
_GAPS = np.array(
    [(x - 0.11, 0, x + 0.11, _ROWS) for x in range(1, _COLUMNS)]
    + [(0, y - 0.12, _COLUMNS, y + 0.12) for y in range(1, _ROWS)]
)


def crowd_figure(crowd: Confusion, words: Glossary, palette: Palette, screened_with: str = "") -> Figure:
    """Draw the outcomes of a screened crowd.

    A figure that stands alone is told what they were `screened_with`, and has the counts under it.
    """
    outcomes = phrases.crowd_outcomes(crowd, words) if screened_with else ""
    how = f" with {screened_with}" if screened_with else ""
    axes = Axis(outcomes, 0, _COLUMNS), Axis("", _ROWS, 0)
    marks = crowd.seen  # A crowd is of whole people.
    shapes = list(_squares(marks, palette) if crowd.total == _COLUMNS * _ROWS else _magnified(marks, words, palette))
    key = (LegendEntry(words.tallies.of(outcome), "", palette.outcome(outcome), is_point=True) for outcome in _OUTCOMES)
    has_key = palette.for_print or bool(screened_with)  # The side panel has no room for one.
    return Figure(
        Base(*axes, (), palette, (0, 0, 0, 0), legend=tuple(key) if has_key else (), height=150),
        tuple(shapes),
        f"The outcomes among {crowd.total:,} people screened{how}.",
    )


def _run(start: int, end: int) -> list[Box]:
    """The boxes that cover the people from `start` to `end`.

    People fill the picture column by column: the rest of one, whole ones, and the start of another.
    """
    first, top = divmod(start, _ROWS)
    last, bottom = divmod(end, _ROWS)
    parts: list[Box] = [(first, top, first + 1, bottom)]
    if last > first:
        parts = [(first, top, first + 1, _ROWS), (first + 1, 0, last, _ROWS), (last, 0, last + 1, bottom)]
    return [(left, upper, right, lower) for left, upper, right, lower in parts if right > left and lower > upper]


def _squares(crowd: Seen, palette: Palette) -> Iterator[Shape]:
    start = 0
    for outcome in _OUTCOMES:
        end = start + getattr(crowd, outcome)
        yield Boxes(_run(start, end), palette.outcome(outcome))
        start = end
    yield Boxes(_GAPS, palette.paper)


def _magnified(crowd: Seen, words: Glossary, palette: Palette) -> Iterator[Shape]:
    """The shapes for a crowd whose squares would be too small to see.

    The few with the condition get a mark each, and the rest a bar.
    """
    yield Label(0, 1.5, f"{crowd.positives:,} {words.positives}, one mark each", palette.positive_ink)
    for outcome, start, end in (("tp", 0, crowd.tp), ("fn", crowd.tp, crowd.positives)):
        yield Boxes([(place, 4, place + 0.78, 7) for place in range(start, end)], palette.outcome(outcome))
    yield Label(0, 11, f"{crowd.negatives:,} {words.negatives}", palette.negative_ink)
    divide = _COLUMNS * crowd.fp / crowd.negatives
    yield Boxes([(0, 13.5, divide, _ROWS)], palette.fp)
    yield Boxes([(divide, 13.5, _COLUMNS, _ROWS)], palette.tn)
    yield Line((divide, divide), (13.5, _ROWS), palette.paper)
