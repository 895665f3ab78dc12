"""Each marker's AUC against its q, and one marker's curve."""

import math

import numpy as np

from rocviewer.analyses.screening.compute import Screened
from rocviewer.core.arrays import Floats
from rocviewer.document.figures.outlines import WHOLE, outline
from rocviewer.document.figures.roc import roc_space
from rocviewer.document.figures.shapes import Axis, Base, Callout, Dots, Figure, Label, Line, Shape, round_step
from rocviewer.document.view import View

DISCOVERY = 0.05  # A marker stands out when its q is under this.
_RAISED = str.maketrans("0123456789", "⁰¹²³⁴⁵⁶⁷⁸⁹")
_CELLS = 120  # Of markers that share a cell of this grid, one is drawn.


def heights(ranking: Screened) -> Floats:
    """How high each marker stands in the plot: minus the log of its q."""
    powers: Floats = -np.log10(ranking.q.clip(1e-300))
    return powers


def ranking_figure(view: View, ranking: Screened, marker: int) -> Figure:
    """Every marker's AUC against its q, with this one ringed and named."""
    palette = view.palette
    x = ranking.folded_auc
    y = heights(ranking)

    def build() -> Base:
        step = max(round(round_step(max(y.max(), 2), 5)), 1)
        top = step * math.ceil(max(y.max(), 2) * 1.02 / step)
        powers = range(0, top + 1, step)
        ticks = tuple((at, f"{10.0**-at:g}" if at < 3 else f"10⁻{str(at).translate(_RAISED)}") for at in powers)
        across = Axis("AUC", 0.5, 1, tuple((tick / 10, f"{tick / 10:.1f}") for tick in range(5, 11)))
        level = -math.log10(DISCOVERY)
        cell_of_marker = np.rint(2 * x * _CELLS) * (_CELLS + 1) + np.rint(y / top * _CELLS)
        _, drawn = np.unique(cell_of_marker, return_index=True)
        shapes: list[Shape] = [Line((0.5, 1), (at, at), palette.grid) for at in powers]
        for side, colour in ((drawn[y[drawn] < level], palette.fp), (drawn[y[drawn] >= level], palette.tp)):
            shapes.append(Dots(x[side], y[side], colour, 3))
        shapes.append(Line((0.5, 1), (level, level), palette.muted, 0.8, (5, 4)))
        shapes.append(Label(1, level, f"q = {DISCOVERY}", palette.muted, "right", (-2, -9)))
        up = Axis("False discovery rate, q", 0, top, ticks)
        return Base(across, up, tuple(shapes), palette, (62, 12, 14, 44), height=340)

    point = x.item(marker), y.item(marker)
    overlay = (
        Dots(point[:1], point[1:], palette.ink, 5.5, "ringed"),
        Callout(*point, ranking.names[marker], palette.ink),
    )
    caption = f"The AUC of each of {len(x):,} markers against its false discovery rate (q)."
    return Figure(view.kept("screen plot", ranking, build), overlay, caption)


def marker_figure(view: View, ranking: Screened, marker: int) -> Figure:
    """The ROC curve of one marker, which need not be a test."""

    def build() -> Base:
        return roc_space(view, [Line(*outline(ranking.curve(marker)), view.palette.ink, 2)], (), WHOLE, False)

    return Figure(view.kept("screened curve", (ranking, marker), build))
