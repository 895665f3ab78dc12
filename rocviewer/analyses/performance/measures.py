"""What the table of tests can say about one test, at its threshold in use."""

from collections.abc import Sequence
from dataclasses import replace

from rocviewer.core import Estimate
from rocviewer.core.metrics import METRICS, Metric
from rocviewer.document.common_columns import printed_auc
from rocviewer.document.kinds import COUNT, DIFFERENCE, INDEX, P_VALUE, TEXT, Absent, Value, metric_kind
from rocviewer.document.people import is_complete
from rocviewer.document.phrases import zone_text
from rocviewer.document.tables import ResultColumn
from rocviewer.document.view import View
from rocviewer.model.results.of_test import TestResult
from rocviewer.model.results.pairs import FLATTERED, Pair, compared
from rocviewer.model.results.threshold import ThresholdResult
from rocviewer.support import formatting

Measure = ResultColumn[View]
COMPARING = ("difference", "p")
_WITHHELD = Absent("withheld")


def first_test(view: View) -> TestResult:
    """The test that the others are compared with, in either cohort."""
    return (view.development or view).results.shown[0]


def pair_with_first(at: View) -> Pair | None:
    """This test's comparison with the first.

    None for the first test itself, in a cohort that has no results for that, and where no AUC can be known.
    """
    shown = at.results.shown
    place = shown.index(at.result)
    if not place or at.results.has_unverified_strata or shown[0].id != first_test(at).id:
        return None
    return at.get(compared(at.results)).pairs[place - 1]


def _pair_of_curves(at: View) -> Pair | None:
    # A yes/no test has no AUC in print, so it has no difference of AUCs and no p for one.
    return None if at.result.is_yes_no or first_test(at).is_yes_no else pair_with_first(at)


def _difference(at: View) -> Value:
    pair = _pair_of_curves(at)
    if pair is None:
        return None
    if pair.difference.reason == FLATTERED:
        return _WITHHELD
    # A pair takes the later test from the first, and a paper says how much the later one adds.
    estimate = pair.difference.estimate
    value, high, low = (None if part is None else 0 - part for part in (estimate.value, estimate.low, estimate.high))
    return Estimate(value, low, high)


def _p(at: View) -> Value:
    pair = _pair_of_curves(at)
    return None if pair is None else pair.difference.p


def _rule(at: View) -> str:
    threshold = at.threshold
    return (
        f"{threshold.text_with_unit}; equivocal {zone_text(threshold)}" if threshold.zone else threshold.text_with_unit
    )


def _counts(at: View) -> str:
    return ", ".join(COUNT.text(getattr(at.threshold.counts.seen, key)) for key in ("tp", "fp", "tn", "fn"))


def at_stated_prevalence(threshold: ThresholdResult) -> dict[str, Estimate] | None:
    """The metrics at the prevalence that was typed, or None.

    Bayes' rule needs both rates. Without them, the table gives what is known of the population's own values.
    """
    return threshold.at_prevalence if is_complete(threshold.counts) else None


def _metric(view: View, metric: Metric) -> Measure:
    def value(at: View) -> Value:
        if metric not in at.words.metrics:
            return formatting.DASH
        return (at_stated_prevalence(at.threshold) or {}).get(metric.key) or at.threshold.metrics[metric.key]

    return Measure("", view.words.label(metric, True), replace(metric_kind(metric), undefined="", unbounded=""), value)


_OTHERS = {
    "cases": Measure("", "Cases", COUNT, lambda at: at.threshold.counts.seen.total, 0.5),
    "auc": Measure("", "AUC", INDEX, lambda at: printed_auc(at.result), 1.1),
    "threshold": Measure("", "Positive if", replace(TEXT, is_number=True), _rule, 0.8),
    "counts": Measure("", "TP, FP, TN, FN", COUNT, _counts),
    "difference": Measure("", "AUC difference", DIFFERENCE, _difference, 1.5),
    "p": Measure("", "p", P_VALUE, _p, 0.7),
}


def measures(view: View, keys: Sequence[str]) -> dict[str, Measure]:
    """The table's column for each of these keys of `COLUMNS`."""
    return {key: _OTHERS.get(key) or _metric(view, METRICS[key]) for key in keys}
