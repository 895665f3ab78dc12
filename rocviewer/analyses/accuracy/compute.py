"""The correction of a chosen threshold for optimism."""

from dataclasses import dataclass

from rocviewer.core.curve import counts_at, cut_at
from rocviewer.core.optimism import LARGE_CLASS, Optimism, correct_optimism
from rocviewer.core.refitting import MANY_CASES, correct_by_refitting
from rocviewer.document.view import View
from rocviewer.model.panels import refittable, refitting_inputs
from rocviewer.model.results.results import ThresholdResult
from rocviewer.model.scores import Panel
from rocviewer.support.progress import Progress


@dataclass(frozen=True)
class Corrected:
    """What to expect of a chosen threshold in new cases, and the points between which the choice might fall."""

    sensitivity: float
    specificity: float
    strictest: int
    loosest: int


def is_too_large_to_correct(threshold: ThresholdResult) -> bool:
    return min(threshold.curve.positives, threshold.curve.negatives) > LARGE_CLASS


def corrected(view: View, threshold: ThresholdResult) -> Corrected | None:
    """The threshold's rates, less their optimism."""
    if (optimism := optimism_of(view, threshold)) is None:
        return None
    counts = counts_at(threshold.curve, threshold.point)
    sensitivity = min(max(counts.tp / counts.positives - optimism.sensitivity_gain, 0.0), 1.0)
    specificity = min(max(counts.tn / counts.negatives - optimism.specificity_gain, 0.0), 1.0)
    return Corrected(sensitivity, specificity, optimism.strictest, optimism.loosest)


def optimism_of(view: View, threshold: ThresholdResult) -> Optimism | None:
    """None where no criterion chose the threshold, where the bias is too small to matter, or while the window waits."""
    criterion, settings = threshold.criterion, threshold.settings
    if criterion is None or is_too_large_to_correct(threshold):
        return None
    inputs = (threshold.curve, criterion, settings.prevalence_for(criterion), settings.confidence, settings.seed)
    panel, cases = view.study.test(threshold.address.test).score, threshold.curve.positives + threshold.curve.negatives
    if isinstance(panel, Panel) and panel.is_fitted and cases <= MANY_CASES:

        def refit(tick: Progress) -> Optimism:
            source = refittable(view.study, panel, tick)
            return correct_by_refitting(source.terms, source.truth, *inputs, tick, source.clusters)

        return view.peek(view.results.job("optimism", (inputs, refitting_inputs(view.study, panel)), refit))
    return view.peek(view.results.job("optimism", inputs, lambda tick: correct_optimism(*inputs, tick)))


def threshold_range(threshold: ThresholdResult, found: Corrected) -> list[float]:
    """The lowest and the highest value that the threshold took in most resamples."""
    points = (found.strictest, found.loosest)
    return sorted(threshold.scale.simplified(cut_at(threshold.curve, point)).value for point in points)
