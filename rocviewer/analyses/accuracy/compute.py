"""The correction of a chosen threshold for optimism."""

from dataclasses import dataclass

from rocviewer.core.curve import cut_at
from rocviewer.core.optimism import LARGE_CLASS, Optimism, correct_optimism
from rocviewer.core.refitting import MANY_CASES, correct_by_refitting
from rocviewer.document.view import View
from rocviewer.model.panels import refittable, refitting_inputs
from rocviewer.model.results.threshold import ThresholdResult
from rocviewer.model.rules.by_group import ByGroup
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
    """Whether both classes are so large that the bias of choosing a threshold does not matter."""
    return min(threshold.curve.worth) > LARGE_CLASS


def corrected(view: View, threshold: ThresholdResult) -> Corrected | None:
    """The threshold's rates, less their optimism."""
    if (optimism := optimism_of(view, threshold)) is None:
        return None
    counts = threshold.counts
    sensitivity = min(max(counts.tp / counts.positives - optimism.sensitivity_gain, 0.0), 1.0)
    specificity = min(max(counts.tn / counts.negatives - optimism.specificity_gain, 0.0), 1.0)
    return Corrected(sensitivity, specificity, optimism.strictest, optimism.loosest)


def optimism_of(view: View, threshold: ThresholdResult) -> Optimism | None:
    """How much choosing the threshold from these cases has flattered its rates.

    None where no criterion chose the threshold, where the bias is too small to matter, or while the window waits.
    """
    criterion = threshold.criterion
    settings = threshold.settings
    if criterion is None or is_too_large_to_correct(threshold) or not threshold.has_both_classes:
        return None
    if threshold.ranked.cases.unverified is not None:
        return None  # Its rates cannot be known, so there is nothing to correct.
    resampling = criterion, settings.prevalence_for(criterion), settings.confidence, settings.seed
    panel = view.study.test(threshold.address.test).score
    if isinstance(panel, Panel) and panel.is_fitted and sum(threshold.ranked.valid) <= MANY_CASES:
        rule = threshold.rule
        grouping = (rule.column, rule.edges) if isinstance(rule, ByGroup) else None

        def refit(tick: Progress) -> Optimism:
            source = refittable(view.study, panel, tick)
            groups = threshold.specimens.groups(*grouping)[1][source.entries] if grouping else None
            return correct_by_refitting(source.terms, source.cases, threshold.curve, *resampling, tick, groups)

        inputs = threshold.curve, resampling, grouping, refitting_inputs(view.study, panel)
        return view.peek(view.results.job("optimism", inputs, refit))

    def of_part(part: ThresholdResult) -> Optimism | None:
        sweep = part.ranked.sweep(part.zone.cut if part.zone else None, settings.equivocal)
        return view.peek(
            view.results.job("optimism", (sweep, resampling), lambda tick: correct_optimism(sweep, *resampling, tick))
        )

    if not threshold.groups:
        return of_part(threshold)
    sensitivity_gain = specificity_gain = 0.0
    for group in threshold.groups:
        if not group.criterion:
            continue
        if (within := of_part(group)) is None:
            return None
        sensitivity_gain += within.sensitivity_gain * group.counts.positives / threshold.counts.positives
        specificity_gain += within.specificity_gain * group.counts.negatives / threshold.counts.negatives
    return Optimism(sensitivity_gain, specificity_gain, 0, 0)


def threshold_range(threshold: ThresholdResult, correction: Corrected) -> list[float]:
    """The lowest and the highest value that the threshold took in most resamples. Nothing, if it differs by group."""
    if threshold.groups:
        return []
    points = (correction.strictest, correction.loosest)
    return sorted(threshold.scale.simplified(cut_at(threshold.curve, point)).value for point in points)
