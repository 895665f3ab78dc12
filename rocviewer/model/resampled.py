"""A project's costlier results, which its dataset remembers."""

from collections.abc import Iterator
from typing import Any

from rocviewer.core import bootstrap, summaries
from rocviewer.core.bootstrap import Band
from rocviewer.core.curve import cut_at
from rocviewer.core.optimism import LARGE_CLASS, Corrected, correct_optimism
from rocviewer.model.comparisons import comparison, hull_of
from rocviewer.model.results import ClassifierResult, Results, ThresholdResult
from rocviewer.model.slow import Slow
from rocviewer.model.subgroups import subgroups


def is_too_large_to_correct(threshold: ThresholdResult) -> bool:
    return min(threshold.curve.positives, threshold.curve.negatives) > LARGE_CLASS


def optimism(results: Results, threshold: ThresholdResult) -> Slow[Corrected] | None:
    """None where no criterion chose the threshold, or where the bias is too small to matter."""
    criterion, curve, settings = threshold.criterion, threshold.curve, threshold.settings
    if criterion is None or is_too_large_to_correct(threshold):
        return None
    inputs = (curve, criterion, settings.prevalence_for(criterion), settings.confidence, settings.seed)
    return Slow(results.project.dataset, ("optimism", *inputs), lambda tick: correct_optimism(*inputs, tick))


def threshold_range(threshold: ThresholdResult, corrected: Corrected) -> list[float]:
    """The lower and upper limit of the threshold's value."""
    points = (corrected.strictest, corrected.loosest)
    return sorted(threshold.scale.simplified(cut_at(threshold.curve, point)).value for point in points)


def band(results: Results, result: ClassifierResult) -> Slow[Band] | None:
    settings = results.project.settings
    if not settings.band or result.is_yes_no:
        return None
    inputs = (result.curve, settings.confidence, settings.seed)
    return Slow(results.project.dataset, ("band", *inputs), lambda tick: bootstrap.confidence_band(*inputs, tick))


def partial_interval(results: Results, result: ClassifierResult) -> Slow[tuple[float, float]] | None:
    settings = results.project.settings
    if settings.partial is None:
        return None
    inputs = (result.curve, settings.partial, settings.confidence, settings.seed)
    return Slow(results.project.dataset, ("partial", *inputs), lambda tick: summaries.partial_interval(*inputs, tick))


def precision_of(results: Results, result: ClassifierResult) -> float:
    return results.project.dataset.remember(
        ("precision", result.curve), lambda: summaries.average_precision(result.curve)
    )


def bootstraps(results: Results) -> Iterator[Slow[Any]]:
    for result in results.shown:
        yield from filter(None, (band(results, result), partial_interval(results, result)))
        yield from filter(None, (optimism(results, threshold) for threshold in result.thresholds))


def everything_slow(results: Results) -> Iterator[Slow[Any]]:
    yield from bootstraps(results)
    yield from filter(
        None, (comparison(results), hull_of(results), *(subgroups(results, one) for one in results.shown))
    )
