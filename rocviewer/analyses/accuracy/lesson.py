"""The lesson that accuracy misleads: a threshold beside the lazy screener, who gives everyone the commoner answer."""

import math
from collections.abc import Iterator
from dataclasses import dataclass

from rocviewer.core import Confusion
from rocviewer.document.figures.palette import Palette
from rocviewer.document.figures.shapes import Axis, Base, Boxes, Dots, Figure, Label, Shape
from rocviewer.document.glossary import Glossary
from rocviewer.document.people import amount_text, is_complete
from rocviewer.support import formatting

HEIGHT = 86
_HEADLINE_LEVEL = 8
_LAZY_LEVEL = 28
_THRESHOLD_LEVEL = 62
_SECOND_LINE = 14
_MOST_DOTS = 12
_MOST_COUNTED = 999


@dataclass(frozen=True)
class _Columns:
    """Where the parts of a row lie: the room for its name, and the left and right ends of its two bars."""

    name_room: float  # on screen
    accuracy: tuple[float, float]
    right_calls: tuple[float, float]


_WITH_COUNTS = _Columns(102, (0.33, 0.6), (0.64, 1.0))
_WITH_SHARES = _Columns(122, (0.39, 0.67), (0.71, 1.0))  # Many cases have shorter tallies and longer prices.


@dataclass(frozen=True)
class _RareClass:
    """The outcomes that matter for the class that the lazy screener never calls."""

    right: str
    wrong: str
    price: str  # the mistake that calling it risks
    lazy_call: str


_POSITIVES = _RareClass(right="tp", wrong="fn", price="fp", lazy_call="negative")
_NEGATIVES = _RareClass(right="tn", wrong="fp", price="fn", lazy_call="positive")


def accuracy_misleads(counts: Confusion) -> bool:
    """Whether giving everyone the commoner answer would be right at least as often."""
    if not (is_complete(counts) and counts.positives and counts.negatives):
        return False
    if counts.positives > counts.negatives:
        return counts.tn <= counts.fn
    return counts.tp <= counts.fp


def lesson_figure(counts: Confusion, words: Glossary, palette: Palette) -> Figure | None:
    """Draw the accuracy of the lazy screener and of the threshold, beside how many of the rarer class each gets right.

    None where accuracy does not mislead.
    """
    if not accuracy_misleads(counts):
        return None
    rare = _NEGATIVES if counts.positives > counts.negatives else _POSITIVES
    lazy_accuracy = max(counts.positives, counts.negatives) / counts.total
    accuracy = (counts.tp + counts.tn) / counts.total
    right = getattr(counts, rare.right)
    size = right + getattr(counts, rare.wrong)
    verb = "agreed" if words.is_agreement else words.tallies.of(rare.right)
    if counts.is_weighted or size > _MOST_COUNTED:
        columns = _WITH_SHARES
        lazy_tally = f"0% {verb}"
        tally = f"{formatting.percent(right / size)} {verb}"
    else:
        columns = _WITH_COUNTS
        lazy_tally = f"0 of {size:.0f} {verb}"
        tally = f"{right:.0f} of {size:.0f} {verb}"
    price = words.tally_of(counts, rare.price)
    if words.is_agreement:  # Its tallies call both kinds of difference discordant.
        price = f"{amount_text(counts, rare.price)} {words.outcomes.of(rare.price).lower()}"
    room = math.inf if palette.for_print else columns.name_room
    headline = _headline(rare, words)
    adjective = "overall" if words.is_agreement else "accurate"

    shapes: list[Shape] = [Label(0, _HEADLINE_LEVEL, headline, palette.ink, bold=True)]
    rows = (
        (_LAZY_LEVEL, "Lazy screener", f"calls all {rare.lazy_call}", lazy_accuracy, 0, lazy_tally),
        (_THRESHOLD_LEVEL, "This threshold", price, accuracy, right, tally),
    )
    for level, name, detail, share, called_right, text in rows:
        shapes.append(Label(0, level, name, palette.ink))
        shapes.append(Label(0, level + _SECOND_LINE, detail, palette.muted, room=room, counts=True))
        shapes.append(
            Label(columns.accuracy[0], level, f"{formatting.percent(share)} {adjective}", palette.ink, counts=True)
        )
        shapes += _bar(columns.accuracy, level, share, palette.muted, palette.border)
        ink = palette.positive_ink if rare is _POSITIVES else palette.negative_ink
        shapes.append(Label(columns.right_calls[0], level, text, ink, bold=True, counts=True))
        colour = palette.outcome(rare.right)
        # Dots of one size would hide that cases weigh differently.
        if size <= _MOST_DOTS and not counts.is_weighted:
            shapes += _dots(columns.right_calls, level, int(called_right), int(size), colour)
        else:
            shapes += _bar(columns.right_calls, level, called_right / size, colour, palette.border)
    caption = (
        f"{headline}. Calling everyone {rare.lazy_call} would score {formatting.percent(lazy_accuracy)}, with "
        f"{lazy_tally}. This threshold scores {formatting.percent(accuracy)}, with {tally} and {price}."
    )
    base = Base(Axis("", 0, 1), Axis("", HEIGHT, 0), (), palette, (0, 0, 0, 0), height=HEIGHT)
    return Figure(base, tuple(shapes), caption)


def _headline(rare: _RareClass, words: Glossary) -> str:
    if words.is_agreement:
        return f"Overall agreement misleads: judge by {words.sensitivity if rare is _POSITIVES else words.specificity}"
    return f"Accuracy misleads: judge by who is {words.tallies.of(rare.right)}"


def _bar(column: tuple[float, float], level: float, share: float, filled: str, rest: str) -> Iterator[Shape]:
    left, right = column
    top = level + _SECOND_LINE - 4
    bottom = level + _SECOND_LINE + 4
    yield Boxes([(left, top, right, bottom)], rest)
    if share:
        yield Boxes([(left, top, left + share * (right - left), bottom)], filled)


def _dots(column: tuple[float, float], level: float, filled: int, size: int, colour: str) -> Iterator[Shape]:
    """A dot for each case, which is filled if the case was called rightly."""
    left, right = column
    x = [left + (place + 0.5) * (right - left) / _MOST_DOTS for place in range(size)]
    y = [level + _SECOND_LINE] * size
    yield Dots(x[:filled], y[:filled], colour, 4.4)
    yield Dots(x[filled:], y[filled:], colour, 4.2, "open")
