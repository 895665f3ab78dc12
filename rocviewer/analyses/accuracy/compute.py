"""The correction of a chosen threshold for optimism."""

from rocviewer.core.curve import cut_at
from rocviewer.core.optimism import LARGE_CLASS, Corrected, correct_optimism
from rocviewer.core.refitting import MANY_CASES, correct_by_refitting
from rocviewer.document.view import View
from rocviewer.model.panels import design_of, formulas_of
from rocviewer.model.results.results import ThresholdResult
from rocviewer.model.scores import Panel
from rocviewer.support.progress import Progress


def is_too_large_to_correct(threshold: ThresholdResult) -> bool:
    return min(threshold.curve.positives, threshold.curve.negatives) > LARGE_CLASS


def corrected(view: View, threshold: ThresholdResult) -> Corrected | None:
    """None where no criterion chose the threshold, where the bias is too small to matter, or while the window waits."""
    criterion, settings = threshold.criterion, threshold.settings
    if criterion is None or is_too_large_to_correct(threshold):
        return None
    inputs = (threshold.curve, criterion, settings.prevalence_for(criterion), settings.confidence, settings.seed)
    panel, cases = view.study.test(threshold.address.test).score, threshold.curve.positives + threshold.curve.negatives
    if isinstance(panel, Panel) and panel.is_fitted and cases <= MANY_CASES:

        def refit(tick: Progress) -> Corrected:
            design = design_of(view.dataset, formulas_of(panel), settings.cluster)
            return correct_by_refitting(design.values, design.truth, *inputs, tick, design.clusters)

        return view.peek(view.results.job("optimism", inputs, refit))
    return view.peek(view.results.job("optimism", inputs, lambda tick: correct_optimism(*inputs, tick)))


def threshold_range(threshold: ThresholdResult, found: Corrected) -> list[float]:
    """The lowest and the highest value that the threshold took in most resamples."""
    points = (found.strictest, found.loosest)
    return sorted(threshold.scale.simplified(cut_at(threshold.curve, point)).value for point in points)
