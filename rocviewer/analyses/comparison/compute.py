"""How one test differs from another, and where each curve leads."""

from collections.abc import Sequence

from rocviewer.core import Estimate, hull
from rocviewer.core.hull import Leads
from rocviewer.model.results.pairs import Pair, rates_of
from rocviewer.model.results.results import Results


def differences(results: Results, pair: Pair) -> dict[str, Estimate]:
    """Test A less test B, in AUC, sensitivity and specificity."""
    sensitivity, specificity = rates_of(results, pair)
    return {
        "auc": pair.difference.estimate,
        "sensitivity": sensitivity.difference,
        "specificity": specificity.difference,
    }


def has_curves(results: Results, pair: Pair) -> bool:
    """Whether the pair's AUCs are worth showing. That of a yes/no test is only the mean of its two rates."""
    return not (results.shown[pair.a].is_yes_no or results.shown[pair.b].is_yes_no)


def with_curves(results: Results, pairs: Sequence[Pair]) -> list[Pair]:
    """The pairs that can be compared by their AUCs."""
    return [pair for pair in pairs if has_curves(results, pair)]


def shown_differences(results: Results, pair: Pair) -> dict[str, Estimate]:
    """The pair's differences for people: without that of the AUC, if either test only says yes or no."""
    every = differences(results, pair)
    return {key: difference for key, difference in every.items() if key != "auc" or has_curves(results, pair)}


def leads_of(results: Results) -> Leads:
    """How far, and where, each shown curve is ahead of each other one."""
    curves = tuple(result.curve for result in results.shown)
    return results.cache.get("leads", curves, lambda: hull.leads(curves), keep=20)
