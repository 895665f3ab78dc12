"""A forest plot of a panel's odds ratios."""

import math
from collections.abc import Sequence

from rocviewer.analyses.panels.compute import Weight
from rocviewer.document.figures.forest import Tree, forest
from rocviewer.document.figures.shapes import Axis, Figure
from rocviewer.document.kinds import RATIO
from rocviewer.document.view import View
from rocviewer.model.labels import term_name
from rocviewer.support import formatting

_FURTHEST = 4  # powers of ten
# How many powers of ten an axis reaches either way, and its ticks.
_STEPS = (
    (0.3, (0.5, 0.7, 1, 1.4, 2)),
    (0.7, (0.2, 0.5, 1, 2, 5)),
    (1, (0.1, 0.3, 1, 3, 10)),
    (2, (0.01, 0.1, 1, 10, 100)),
)


def odds_figure(view: View, weights: Sequence[Weight], colour: str) -> Figure:
    """The terms' odds ratios on a log axis, which stops at 10,000 either way."""
    palette = view.palette
    ratios = [weight.odds_ratio for weight in weights]
    ends = [abs(math.log10(end)) for ratio in ratios for end in (ratio.value, ratio.low, ratio.high) if end]
    reach, marks = next((step for step in _STEPS if step[0] >= max(ends, default=0)), (_FURTHEST, (0.001, 1, 1000)))
    ticks = tuple((math.log10(mark), formatting.number(mark)) for mark in marks)
    x = Axis(f"Odds ratio for each unit, with its {view.interval}", -1.03 * reach, 1.03 * reach, ticks)

    def tree(weight: Weight) -> Tree:
        ratio = weight.odds_ratio
        places = (math.log10(end) if end else None for end in (ratio.value, ratio.low, ratio.high))
        return Tree(
            term_name(view.study, weight.term),
            RATIO.text(ratio, "both" if ratio.low and ratio.high else "value"),
            colour,
            *places,
        )

    return forest(
        palette,
        x,
        list(map(tree, weights)),
        0,
        f"The odds ratio of each term of the panel, given the others, with its {view.interval}.",
    )
