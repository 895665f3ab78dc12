"""How one test differs from another, and where each curve leads."""

from rocviewer.core import Estimate, hull
from rocviewer.core.hull import Leads
from rocviewer.model.results.pairs import Pair, rates_of
from rocviewer.model.results.results import Results


def differences(results: Results, pair: Pair) -> dict[str, Estimate]:
    """A less B."""
    sensitivity, specificity = rates_of(results, pair)
    return {
        "auc": pair.difference.estimate,
        "sensitivity": sensitivity.difference,
        "specificity": specificity.difference,
    }


def leads_of(results: Results) -> Leads:
    """How far, and where, each shown curve is ahead of each other one."""
    curves = tuple(result.curve for result in results.shown)
    return results.cache.get("leads", curves, lambda: hull.leads(curves), keep=20)
