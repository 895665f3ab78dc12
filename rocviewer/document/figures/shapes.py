"""The parts of a figure. Positions are in the axes' units; widths, radii and offsets are in pixels."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal

from rocviewer.core.arrays import Floats
from rocviewer.document.figures.distinct import Dash
from rocviewer.document.figures.palette import Palette

Coordinates = Floats | Sequence[float]
Box = tuple[float, float, float, float]  # left, bottom, right, top


@dataclass(frozen=True, eq=False)
class Line:
    """Straight strokes through these points."""

    x: Coordinates
    y: Coordinates
    colour: str
    width: float = 1.0
    dash: Dash = ()


@dataclass(frozen=True, eq=False)
class Whisker(Line):
    """An interval, level or upright, with a cap at each end."""


@dataclass(frozen=True, eq=False)
class Area:
    """The filled polygon that has these corners."""

    x: Coordinates
    y: Coordinates
    colour: str
    opacity: float = 1.0


@dataclass(frozen=True, eq=False)
class Boxes:
    """Filled rectangles of one colour."""

    boxes: Floats | Sequence[Box]  # an array has a row for each
    colour: str
    opacity: float = 1.0


@dataclass(frozen=True, eq=False)
class Dots:
    """A marker at each of these points."""

    x: Coordinates
    y: Coordinates
    colour: str
    radius: float
    style: Literal["plain", "ringed", "hollow", "open", "diamond"] = "plain"


@dataclass(frozen=True)
class Label:
    """A text at a point, moved from it by the offset."""

    x: float
    y: float
    text: str
    colour: str
    align: Literal["left", "centre", "right"] = "left"
    offset: tuple[float, float] = (0, 0)
    bold: bool = False
    room: float = math.inf  # Longer text is shortened on screen, and wraps in print.
    backed: bool = False  # by the paper's colour, so that no line strikes it through
    counts: bool = False  # its number changes during a drag
    slides: bool = False  # It names a level line, and moves along it to where it hides least.
    side: Literal["", "left", "right"] = ""  # It stands in that margin.


@dataclass(frozen=True)
class Callout:
    """A filled tag that finds a free place beside its point, or sits centred above it."""

    x: float
    y: float
    text: str
    colour: str
    above: bool = False
    lead: str = ""  # goes before the text, and gives way when room is short

    @property
    def in_full(self) -> str:
        """Its text with the lead, for where there is room."""
        return f"{self.lead}: {self.text}" if self.lead else self.text


Shape = Line | Area | Boxes | Dots | Label | Callout


@dataclass(frozen=True)
class Axis:
    """One axis of a plot: its title, its ends, and the place and text of each tick."""

    label: str
    low: float
    high: float
    ticks: tuple[tuple[float, str], ...] = ()
    note: str = ""
    is_rate: bool = False


@dataclass(frozen=True)
class LegendEntry:
    """One curve's line in a legend: its name, a figure such as its AUC, and its look."""

    name: str
    figure: str
    colour: str
    dash: Dash = ()
    is_point: bool = False
    limits: str = ""  # This and the next are added in a figure for a manuscript.
    cases: str = ""
    is_test: bool = False
    thresholds: tuple[str, ...] = ()  # of its markers, where labels on several curves would crowd the plot


@dataclass(frozen=True, eq=False)
class Base:
    """What stays still while a threshold moves."""

    x: Axis
    y: Axis
    shapes: tuple[Shape, ...]
    palette: Palette
    margins: tuple[float, float, float, float]  # left, top, right, bottom
    square: bool = False
    legend: tuple[LegendEntry, ...] = ()
    legend_title: str = ""
    legend_hides_data: bool = False
    legend_note: str = ""  # before the title, on its line
    height: int = 260  # when saved alone, unless it is square
    legend_interval: str = ""  # names the entries' limits


@dataclass(frozen=True, eq=False)
class Figure:
    """A whole plot: its still base, the overlay that moves with a threshold, and its caption."""

    base: Base
    overlay: tuple[Shape, ...] = ()
    caption: str = ""
    key: str = ""  # a sentence that follows the caption while the markers show
    whiskers: str = ""  # and one that follows while their whiskers show


def round_step(span: float, most: int) -> float:
    """The smallest of 1, 2, 5, 10, 20, … that cuts the span into at most this many parts."""
    power = 10.0 ** math.floor(math.log10(span / most))
    return next(power * factor for factor in (1, 2, 5, 10, 20) if span / (power * factor) <= most * (1 + 1e-9))


def round_ticks(low: float, high: float, most: int) -> list[float]:
    """Round values from low to high, which cut that span into at most this many parts."""
    step = round_step(high - low, most)
    first = math.ceil(low / step - 1e-9)
    last = math.floor(high / step + 1e-9)
    return [float(f"{multiple * step:.15g}") for multiple in range(first, last + 1)]
