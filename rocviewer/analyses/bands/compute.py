"""The cases, share and likelihood ratio of each band."""

from dataclasses import dataclass
from itertools import pairwise

from rocviewer.core import Estimate
from rocviewer.core.criteria import assumed_prevalence
from rocviewer.core.curve import counts_between
from rocviewer.core.metrics import likelihood_ratio
from rocviewer.core.prevalence import chance
from rocviewer.document.phrases import band_text
from rocviewer.model.results.of_test import TestResult
from rocviewer.model.study import RULE_IN, RULE_OUT


@dataclass(frozen=True)
class ScoreBand:
    """The results between two neighbouring thresholds, or beyond the outermost, and what such a result means."""

    name: str  # as the JSON gives it
    label: str  # as people read it: a band is a grey zone only if the user made one
    text: str  # such as "≥ 0.08 and < 0.44"
    positives: int  # the cases seen
    negatives: int
    share: float  # this and the probability are at the stated prevalence, or else the sample's
    probability: float | None
    likelihood_ratio: Estimate


def have_crossed(result: TestResult) -> bool:
    """Whether some cases are both ruled out and ruled in."""
    points = {threshold.name: threshold.point for threshold in result.thresholds if threshold.is_single}
    return points.get(RULE_OUT, len(result.curve.scores)) < points.get(RULE_IN, 0)


def bands_of(result: TestResult) -> list[ScoreBand]:
    """The bands into which the test's thresholds cut its results, from the least to the most suspicious."""
    curve = result.curve
    settings = result.in_use.settings
    cuts = result.distinct_thresholds
    prevalence = float(assumed_prevalence(curve, settings.prevalence))
    bands: list[ScoreBand] = []
    for met, unmet in pairwise([None, *cuts, None]):
        wider = met.point if met else len(curve.scores)
        narrower = unmet.point if unmet else 0
        within = counts_between(curve, narrower, wider)
        seen = within.seen
        number = "" if len(cuts) == 2 else f" {len(bands)}"
        if met and unmet:
            name = f"Grey zone{number}"
            label = name if result.has_grey_zone else f"Between{number}"
        else:
            name = label = "Positive" if met else "Negative"
        if_ill = within.tp / curve.positives
        if_well = within.fp / curve.negatives
        bands.append(
            ScoreBand(
                name,
                label,
                band_text(met, unmet),
                seen.tp,
                seen.fp,
                prevalence * if_ill + (1 - prevalence) * if_well,
                chance(prevalence, if_ill, if_well) if seen.tp + seen.fp else None,
                likelihood_ratio(within, True, settings.confidence),
            )
        )
    return bands
