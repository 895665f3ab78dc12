"""How a threshold did in the validation cohort, in words."""

from rocviewer.core import Estimate
from rocviewer.document import phrases
from rocviewer.document.kinds import RATE
from rocviewer.document.people import is_complete, why_unknown
from rocviewer.document.view import View
from rocviewer.model.results.of_test import TestResult
from rocviewer.support import formatting


def untested(view: View, result: TestResult) -> str:
    """Says why a test could not be validated."""
    cohort = f"{view.study.cohort_names.validation} cohort"
    return f"{result.name} could not be validated: a class of the {cohort} lacks its results or its groups."


def verdict(first: View, second: View) -> str:
    """Says how the threshold did in the validation cohort. Both views are at that threshold."""
    words = first.words
    counts = second.threshold.counts
    metrics = second.threshold.metrics
    reading = phrases.equivocal_clause(second.threshold, words)
    lead = f"In the {first.study.cohort_names.validation} cohort"
    if reading:
        lead += f", with {reading},"
    if not is_complete(counts):
        return f"{lead} {_what_can_be_known(second)}"
    if counts.is_weighted:
        rates = phrases.estimated_rates(second.threshold, words, second.interval)
        sentence = f"{lead} it has {rates}, from {phrases.cases_seen(counts, words)}."
    else:
        seen = counts.seen
        sensitivity = _rate_text(metrics["sensitivity"], f"{second.interval} ")
        specificity = _rate_text(metrics["specificity"])
        sentence = (
            f"{lead} it {words.found} {seen.tp:,} of {seen.positives:,} ({sensitivity}) "
            f"and {words.cleared} {seen.tn:,} of {seen.negatives:,} ({specificity})."
        )
    return f"{sentence} {against_target(first, second)}".strip()


def _rate_text(rate: Estimate, before_interval: str = "") -> str:
    value = RATE.text(rate, "value")
    return value if rate.value is None else f"{value}, {before_interval}{RATE.text(rate, 'interval')}"


def against_target(first: View, second: View) -> str:
    """Says whether the rate that the threshold was chosen for holds in the second cohort, if it had a target."""
    criterion = first.threshold.criterion or first.threshold.rounded_from
    if criterion is None or criterion.kind.guards is None or criterion.amount is None:
        return ""
    if not is_complete(second.threshold.counts):
        return ""
    reached = second.threshold.metrics[criterion.kind.guards]
    target = criterion.amount
    if (reached.value or 0) >= target:
        outcome = "meets"
    elif (reached.high or 0) < target:
        outcome = "is clearly below"
    else:
        outcome = "is below, though its interval still includes,"
    return f"Its {first.words.rate(criterion.kind.guards)} {outcome} the target of {formatting.level(target)}."


def _what_can_be_known(view: View) -> str:
    words = view.words
    ppv = view.threshold.metrics["ppv"]
    why = why_unknown(view.threshold.counts)
    unknown = f"{words.sensitivity} and {words.specificity} cannot be known, since {why}."
    if ppv.value is None or words.is_agreement:
        return f"its {unknown}"
    return f"it has an estimated PPV of {RATE.text(ppv)}. Its {unknown}"
