"""Forest plots of the AUCs, and of the differences beside a margin."""

import math
from collections.abc import Sequence

from rocviewer.analyses.comparison.compute import shown_differences
from rocviewer.document.figures.forest import Tree, forest
from rocviewer.document.figures.shapes import Axis, Figure, round_ticks
from rocviewer.document.kinds import DIFFERENCE, INDEX
from rocviewer.document.view import View
from rocviewer.model.results.pairs import Pair
from rocviewer.support import formatting


def forest_figure(view: View, rows: slice = slice(None)) -> Figure:
    """A forest plot of the tests' AUCs, best first. `rows` picks some, on the axis that suits them all."""
    trees = [
        Tree(
            test.name,
            INDEX.text(test.auc),
            view.palette.colour(test.index),
            test.known_auc.value,
            test.known_auc.low,
            test.known_auc.high,
        )
        for test in view.results.listed
        if not test.is_yes_no
    ]
    # The axis starts at a whole tenth, below chance and below every interval.
    low = math.floor(10 * min(0.45, *(tree.low or 0 for tree in trees))) / 10
    ticks = tuple((tick, f"{tick:.1f}") for tick in round_ticks(low, 1, 7))
    caption = f"The area under each ROC curve (AUC), with its {view.interval}. The dashed line is chance."
    return forest(view.palette, Axis(f"AUC with its {view.interval}", low, 1, ticks), trees[rows], 0.5, caption)


def differences_figure(view: View, pairs: Sequence[Pair], margin: float | None) -> Figure:
    """A forest plot of each pair's differences, with lines at any margin of non-inferiority."""
    shown = view.results.shown
    trees = []
    for pair in pairs:
        trees.append(Tree(f"{shown[pair.a].name} − {shown[pair.b].name}", "", "", None, None, None))
        for key, difference in shown_differences(view.results, pair).items():
            name = "AUC" if key == "auc" else view.words.rate(key)
            colour = view.palette.colour(shown[pair.a].index)
            trees.append(
                Tree(name, DIFFERENCE.text(difference), colour, difference.value, difference.low, difference.high)
            )
    ends = (abs(end or 0) for tree in trees for end in (tree.low, tree.high))
    reach = math.ceil(10 * max(0.01, (margin or 0) + 0.01, *ends)) / 10
    ticks = tuple((tick, formatting.number(tick).replace("-", "−")) for tick in round_ticks(-reach, reach, 6))
    title = f"Difference, with its {view.interval}"
    caption = f"Paired differences between tests, with {view.interval}s."
    if margin:
        title += "; solid lines are the margin"
        caption += " Solid lines mark the margin."
    x = Axis(title, -reach, reach, ticks)
    return forest(view.palette, x, trees, 0, caption, (-margin, margin) if margin else ())
