"""Colours for figures and the window. The curves' are Okabe and Ito's, which colour-blind readers can tell apart."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cache
from typing import TYPE_CHECKING

# `distinct` is imported where it is used: it brings in numpy, which the welcome page does not wait for.
if TYPE_CHECKING:
    from rocviewer.document.figures.distinct import Dash


_DASHED_LAPS = 4


@dataclass(frozen=True)
class Palette:
    """Every colour of one look (light, dark, print or grey), and how curves are told apart in it."""

    paper: str
    backdrop: str
    ink: str
    muted: str
    border: str
    grid: str
    accent: str
    selection: str
    warning_paper: str
    warning_ink: str
    good: str
    good_paper: str
    bad_paper: str
    tp: str
    fn: str
    tn: str
    fp: str
    positive_ink: str
    negative_ink: str
    series: tuple[str, ...]  # for tests
    part_series: tuple[str, ...]  # for subgroups and files, which must not look like tests
    for_print: bool = False
    is_dashed: bool = False  # Each curve has its own dashes, for a print that may be grey.
    is_grey: bool = False
    is_even: bool = False  # No test stands out as the active one.
    dashes: tuple[Dash, ...] = ()  # the user's, for tests
    unmarked: tuple[int, ...] = ()  # the tests whose thresholds are not drawn

    @property
    def marked(self) -> str:
        """The colour behind a table's cell that stands out."""
        return self.good_paper

    def colour(self, index: int) -> str:
        """The colour of the test that has this index."""
        return self._from(self.series, index)

    def part_colour(self, index: int) -> str:
        """The colour of the subgroup or file at this place."""
        return self._from(self.part_series, index)

    def _from(self, series: tuple[str, ...], index: int) -> str:
        # Greys repeat, since few can be told apart and the dashes do that work.
        if index >= len(series) and not self.is_grey:
            from rocviewer.document.figures.distinct import extended

            series = extended(series, self.paper, self.ink)
        return series[index % len(series)]

    def dash(self, index: int) -> Dash:
        """The dashes of the test that has this index: the user's, or else the usual ones."""
        return self.dashes[index] if self.dashes else self.part_dash(index)

    def part_dash(self, index: int) -> Dash:
        """The usual dashes at this place.

        Unless every curve has its own, dashes start once the best colours run out.
        """
        from rocviewer.document.figures.distinct import dash_at

        return dash_at(index if self.is_dashed else index // len(self.part_series) % _DASHED_LAPS)

    def reordered(self, indices: Sequence[int]) -> Palette:
        """The palette for a cohort whose tests, in order, have these indices in the whole study."""
        return replace(self, series=tuple(map(self.colour, indices)), dashes=tuple(map(self.dash, indices)))

    def outcome(self, key: str) -> str:
        """The colour of "tp", "fn", "tn" or "fp"."""
        return {"tp": self.tp, "fn": self.fn, "tn": self.tn, "fp": self.fp}[key]


LIGHT = Palette(
    paper="#ffffff",
    backdrop="#f2f4f7",
    ink="#1b2230",
    muted="#5b667a",
    border="#cdd3dc",
    grid="#e8ebf0",
    accent="#0b62b8",
    selection="#e7f0fb",
    warning_paper="#fff5dc",
    warning_ink="#6b4a00",
    good="#17703c",
    good_paper="#e3f4e8",
    bad_paper="#fbe7e0",
    tp="#b5441c",
    fn="#ecbba8",
    tn="#4f647e",
    fp="#c4ccd7",
    positive_ink="#b5441c",
    negative_ink="#4f647e",
    series=("#0072b2", "#e69f00", "#009e73", "#cc79a7", "#56b4e9", "#d55e00", "#661100"),
    part_series=("#1b2230", "#b0256b", "#7d8a1c", "#8a5cd0", "#8c5a2b", "#7d8796", "#0e6f73"),
)
DARK = Palette(
    paper="#1e232b",
    backdrop="#15191f",
    ink="#e8ecf2",
    muted="#9fa9b9",
    border="#3c4553",
    grid="#2b323d",
    accent="#66b0ff",
    selection="#24364d",
    warning_paper="#3b3116",
    warning_ink="#f5d98b",
    good="#63d392",
    good_paper="#183526",
    bad_paper="#43241a",
    tp="#f08a5f",
    fn="#8f5138",
    tn="#b3c6de",
    fp="#56677f",
    positive_ink="#f59c78",
    negative_ink="#a9bed8",
    series=("#4fb0ec", "#f0b030", "#2fc79b", "#e394c0", "#f0e442", "#ff8040", "#a89bff"),
    part_series=("#e8ecf2", "#ff5f8f", "#b5c94a", "#c07cf5", "#c9a27e", "#8792a3", "#7fe3e0"),
)
PRINT = replace(LIGHT, for_print=True, is_dashed=True)
GREY = replace(
    PRINT,
    is_grey=True,
    ink="#1a1a1a",
    positive_ink="#1a1a1a",
    good="#5e5e5e",
    tp="#1a1a1a",
    muted="#5e5e5e",
    negative_ink="#5e5e5e",
    selection="#f0f0f0",
    warning_paper="#ffffff",
    border="#cfcfcf",
    grid="#eaeaea",
    fn="#999999",
    tn="#5e5e5e",
    fp="#d6d6d6",
    series=("#000000", "#555555", "#222222", "#777777", "#333333", "#666666", "#444444"),
    part_series=("#000000", "#555555", "#222222", "#777777", "#333333", "#666666", "#444444"),
)


@cache
def ink_on(fill: str) -> str:
    """Dark or white, whichever reads better on this colour."""
    red, green, blue = ((int(fill[place : place + 2], 16) / 255) ** 2.2 for place in (1, 3, 5))
    return "#14181f" if 0.2126 * red + 0.7152 * green + 0.0722 * blue > 0.27 else "#ffffff"
