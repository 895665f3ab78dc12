"""Whether a pass in a weighted study hangs on a heavy case that happened not to be drawn."""

from dataclasses import replace
from typing import Literal

from rocviewer.analyses.verdict.options import Requirement
from rocviewer.core.calls import OUTCOMES
from rocviewer.core.metrics import METRICS
from rocviewer.core.prevalence import predictive_values
from rocviewer.core.weighted_counts import WeightedCounts
from rocviewer.model.results.of_test import TestResult

_HEAVY = 1.5  # times the mean weight in the lightest cell

TooFew = Literal["few negatives", "few positives", "heavy case"]


def too_few(result: TestResult, requirement: Requirement) -> TooFew | None:
    """What is lacking, if one more heavy case would fail an estimate. An interval's limits allow for one already."""
    counts = result.in_use.counts
    weighting = result.in_use.specimens.dataset.weighting
    if weighting is None or not isinstance(counts, WeightedCounts) or requirement.part != "value":
        return None
    pairs = ((getattr(counts, outcome), getattr(counts.seen, outcome)) for outcome in OUTCOMES)
    lightest = min((people / cases for people, cases in pairs if cases), default=0.0)
    for outcome, weight in reversed(list(zip(OUTCOMES, counts.heaviest, strict=True))):
        if not weight > _HEAVY * lightest:
            continue
        value = _with_one_more(result, counts, requirement.key, outcome, weight)
        if value is not None and not requirement.is_met_by(value):
            if weighting.kind != "verification":
                return "heavy case"
            return "few negatives" if outcome in ("tn", "fn") else "few positives"
    return None


def _with_one_more(result: TestResult, counts: WeightedCounts, key: str, outcome: str, weight: float) -> float | None:
    settings = result.in_use.settings
    if key == "auc" and result.auc and outcome == "fn" and counts.negatives:
        outranked = counts.tn / counts.negatives / 2  # A missed case lies amid those called negative.
        return (result.auc.value * counts.positives + outranked * weight) / (counts.positives + weight)
    if key not in METRICS:
        return None
    squares = [
        square + weight**2 if cell == outcome else square for cell, square in zip(OUTCOMES, counts.squares, strict=True)
    ]
    more = replace(counts, by_cluster=None, squares=squares, **{outcome: getattr(counts, outcome) + weight})
    if key in ("ppv", "npv") and settings.prevalence is not None:
        return predictive_values(more, settings.prevalence, settings.confidence)[key].value
    return METRICS[key].estimate(more, settings.confidence, settings.interval).value
