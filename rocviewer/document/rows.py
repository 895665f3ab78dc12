"""Rows of plain cells, as a spreadsheet takes them."""

import math
from collections.abc import Iterator, Mapping
from typing import NamedTuple

from rocviewer.core import Auc, Estimate
from rocviewer.core.rules import Cut
from rocviewer.data.scale import Scale
from rocviewer.document.kinds import Typed, Value
from rocviewer.support import formatting

Cell = str | int | float | Cut | None  # a Cut is a rule with a number, whose decimal mark follows the file's style
Row = tuple[Cell, ...]
_LONGEST_NUMBER = 14
FIGURES_HEADER: Row = ("classifier", "threshold", "rule", "measure", "value", "low", "high")


class Printed(str):
    """A figure that the program has printed, such as 0.850. The same text from the user's file could be an ID."""


class Marked(int):
    """A count that stands out in a sheet."""


class Subject(NamedTuple):
    """What some figures are about: the first three cells of their rows in the CSV."""

    test: str | None = None
    threshold: str | None = None
    rule: Cell = None


def figure_rows(subject: Subject, figures: Mapping[str, Value], prefix: str = "") -> Iterator[Row]:
    """A row for each figure, under `FIGURES_HEADER`. An AUC brings rows for its other figures."""
    lead = f"{prefix}." if prefix else ""
    for measure, given in figures.items():
        figure = given.value if isinstance(given, Typed) else given
        if isinstance(figure, Estimate | Auc):
            yield *subject, lead + measure, figure.value, figure.low, figure.high
        else:
            number = figure + 0 if isinstance(figure, int | float) else None  # Adding 0 turns a boolean into 1 or 0.
            yield *subject, lead + measure, number, None, None
        if isinstance(figure, Auc):
            yield from figure_rows(subject, {"se": figure.se, "p": figure.p}, prefix)


def cell_shown(cell: Cell) -> str:
    """A cell's text on screen, without the further digits of a calculation. Copies and exports keep them all."""
    if not isinstance(cell, float):
        return "" if cell is None else str(cell)
    text = formatting.number(cell)
    return text if len(text) < _LONGEST_NUMBER or abs(cell) >= 1e8 else formatting.number(float(f"{cell:.8g}"))


def score_cell(scale: Scale, value: float) -> Cell:
    """A number where it is one, and otherwise the grade, titre or limit as it was written."""
    plain = scale.plain_value(value)
    if plain is not None:
        return plain
    return None if math.isnan(value) else scale.text(value)


def rule_cell(scale: Scale, cut: Cut) -> Cell:
    """A rule for a sheet or a CSV: the cut itself where its value is a number, and otherwise its text."""
    return cut if scale.plain_value(cut.value) is not None else f"{cut.rule} {scale.text(cut.value)}"
