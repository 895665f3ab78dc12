"""What a threshold promises, in words."""

from typing import NamedTuple

from rocviewer.analyses.accuracy.compute import corrected, is_too_large_to_correct, threshold_range
from rocviewer.core.optimism import LARGE_CLASS
from rocviewer.core.rules import Cut
from rocviewer.document import phrases
from rocviewer.document.inference import inference_of
from rocviewer.document.kinds import INDEX, RATE
from rocviewer.document.people import is_complete
from rocviewer.document.view import View
from rocviewer.model.results.of_test import TestResult
from rocviewer.model.results.threshold import ThresholdResult
from rocviewer.support import formatting

CORRECTION_CAVEAT = (
    "These expected rates are corrected by resampling, which reduces the bias of choosing from these data; "
    "only new data can settle it."
)


class _GuardedLimit(NamedTuple):
    key: str  # of the metric
    text: str  # its lower limit, as a percentage


def _guarded_limit(threshold: ThresholdResult) -> _GuardedLimit | None:
    """The lower limit of the rate for which the threshold's criterion sets a target."""
    key = threshold.criterion.kind.guards if threshold.criterion else None
    if not key:
        return None
    low = threshold.metrics[key].low
    return None if low is None else _GuardedLimit(key, formatting.percent(low))


def target_met(view: View) -> str:
    """How sure a met target is. It is only an estimate: 19 of 20 is 95%, but its lower limit is 76%."""
    criterion = view.threshold.criterion
    guarded = _guarded_limit(view.threshold)
    if guarded and criterion and criterion.kind.promises and not view.threshold.broken_promise:
        if view.threshold.groups:
            return "Each group's threshold keeps that promise by itself, so it is less sure for all of them together."
        if view.threshold.missed_target:
            return "With its equivocal calls, no threshold keeps that promise."
        if view.result.test.score.is_fitted:
            return "This panel was fitted to the same cases, so this is no promise."
        if view.dataset.repeated_ids or not view.results.cases.are_independent:
            return "Some IDs repeat, so the cases are not independent and this is no promise."
        sure = (view.settings.confidence + 1) / 2  # Only one side of the interval matters.
        rate = view.words.rate(guarded.key)
        return (
            f"In new cases like these, its {rate} is at least {formatting.criterion_amount(criterion)}, with "
            f"{formatting.level(round(sure, 8))} confidence. That is no promise if this test was picked from many."
        )
    return f"The true {view.words.rate(guarded.key)} could be as low as {guarded.text}." if guarded else ""


def criterion_detail(threshold: ThresholdResult) -> str:
    """A few words on what the criterion rests on."""
    criterion = threshold.criterion
    if criterion and criterion.kind.depends_on_prevalence:
        stated = threshold.settings.prevalence_for(criterion)
        whose = "the estimated" if threshold.curve.is_weighted else "this sample's"
        return f"For {whose} prevalence" if stated is None else f"For {formatting.level(stated)} prevalence"
    if criterion and criterion.kind.promises:
        return "Too few cases to promise it" if threshold.broken_promise else "by its exact lower limit"
    if guarded := _guarded_limit(threshold):
        return f"Lower {formatting.level(threshold.settings.confidence)} limit: {guarded.text}"
    if threshold.rounded_from and threshold.missed_target:
        return "and rounded below its target"
    return "and then rounded" if threshold.rounded_from else ""


def expectation(view: View) -> str:
    """What to expect of the active threshold in new cases, and how far it might have lain elsewhere."""
    return f"{expected_rates(view)} {stability(view)}".strip()


def expected_rates(view: View) -> str:
    """A sentence on the rates to expect of the active threshold in new cases, if these data chose it."""
    threshold = view.threshold
    words = view.words
    if not threshold.is_chosen:
        return ""
    if is_too_large_to_correct(threshold):
        return f"With over {LARGE_CLASS:,} cases in each group, the bias of choosing is too small to need correcting."
    if (expected := corrected(view, threshold)) is None:
        return "This threshold was picked while looking at these cases, so it may do somewhat worse in new ones."
    return (
        f"In new cases, expect about {formatting.percent(expected.sensitivity)} {words.sensitivity} and "
        f"{formatting.percent(expected.specificity)} {words.specificity}."
    )


def stability(view: View) -> str:
    """Where resampling put the active threshold, if these data chose it."""
    threshold = view.threshold
    if not threshold.is_chosen or is_too_large_to_correct(threshold):
        return ""
    expected = corrected(view, threshold)
    ends = threshold_range(threshold, expected) if expected else []
    if not ends:
        return ""
    cuts = (threshold.scale.rounded(Cut(threshold.cut.rule, value), threshold.curve) for value in ends)
    low, high = (threshold.scale.short_text(cut, threshold.curve) for cut in cuts)
    moves = f"was again {low}" if low == high else f"lay between {low} and {high}"
    level = formatting.level(view.settings.confidence)
    return f"In {level} of resamples the threshold {moves} (not a confidence interval)."


def how_it_was_chosen(view: View) -> str:
    """One sentence on a threshold that these data chose, and on what that costs."""
    threshold = view.threshold
    chosen = f"This threshold was chosen from these data{phrases.how_chosen(threshold, view.words)}"
    if is_too_large_to_correct(threshold):
        return f"{chosen}; with so many cases, that hardly flatters it."
    if corrected(view, threshold) is None:
        return f"{chosen}, so it may do somewhat worse in new cases."
    rates = expected_rates(view)
    return f"{chosen}; {rates[0].lower()}{rates[1:]}"


def has_crowd(view: View) -> bool:
    """Whether the outcomes of screening at a stated prevalence can be given."""
    threshold = view.threshold
    return bool(threshold.at_prevalence) and is_complete(threshold.counts) and not view.words.is_agreement


def what_results_mean(view: View) -> str:
    """The predictive values at the stated prevalence, in plain words."""
    meanings = {"ppv": "positive results would be right (PPV)", "npv": "negative results would be right (NPV)"}
    parts = [
        f"{RATE.text(estimate, 'value')} of {meanings[key]}"
        for key, estimate in (view.threshold.at_prevalence or {}).items()
        if estimate.value is not None
    ]
    return f"{phrases.assumed_prevalence(view.threshold).capitalize()}, {' and '.join(parts)}." if parts else ""


def about_test(view: View, result: TestResult, in_full: bool = True) -> str:
    """A few sentences on a test: its AUC and direction; in full, also its test against chance and its cases."""
    if result.auc is None:
        positives, negatives = result.ranked.valid
        direction = "" if result.is_yes_no else f"{result.curve.direction.capitalize()} is positive. "
        return f"{direction}{positives:,} positive and {negatives:,} negative cases were verified."
    auc = result.auc
    source = result.test.score.text
    provenance = f" Read from “{source}”." if result.name != source and not result.test.score.made_from else ""
    if result.test.score.is_fitted:
        provenance = (
            f" It was fitted to these cases; its cross-validated AUC is {phrases.cross_validated_text(view, result)}."
        )
    area = f"AUC {INDEX.text(auc, 'value')} ({view.interval} {INDEX.text(auc, 'interval')}"
    if not in_full:
        return f"AUC ({view.interval}) {INDEX.text(auc)}.{provenance}"
    is_ranked = view.settings.auc_interval == "cautious" and inference_of(view.study).tests_by_rank
    method = phrases.auc_method(auc)
    if auc.p is not None:
        method += f"; p {formatting.p_relation(auc.p)} against chance"
        if is_ranked:
            method += ", by the Mann–Whitney rank test"
    names = view.words.classes if view.words.has_named_classes else ("positive", "negative")
    left_out = "".join(f"; {part}" for part in phrases.outside_classes(view.dataset, result.excluded))
    positives, negatives = result.ranked.valid
    seen = " seen" if result.curve.is_weighted else ""
    cases = f"{positives:,} {names[0]} and {negatives:,} {names[1]} cases{seen}{left_out}.{provenance}"
    if result.is_yes_no:
        return cases
    return f"{area}, {method}). {result.curve.direction.capitalize()} is positive. {cases}"
