"""Every metric at a threshold, as one record each. Panels, reports and exports all iterate `METRICS`."""

import math
from collections.abc import Callable
from dataclasses import dataclass
from typing import Literal

from rocviewer.core.clusters import design_effect, share
from rocviewer.core.confusion import Confusion
from rocviewer.core.intervals import (
    Estimate,
    IntervalMethod,
    log_interval,
    normal_quantile,
)
from rocviewer.core.weighted_counts import WeightedCounts, ratio_of

Estimator = Callable[[Confusion, float, IntervalMethod], Estimate]


@dataclass(frozen=True)
class Metric:
    """One figure that a matrix gives: its names and meaning for people, and how it is estimated.

    >>> METRICS["sensitivity"].estimate(Confusion(tp=9, fp=2, tn=8, fn=1), 0.95, "wilson").value
    0.9
    """

    key: str
    label: str
    short_label: str
    meaning: str
    formula: str  # TP, FP, TN and FN stand for the counts
    estimator: Estimator
    style: Literal["rate", "ratio", "index"] = "rate"
    headline: bool = False  # shown without being asked for
    undefined_when: str = ""
    depends_on_prevalence: bool = False
    agreement_label: str = ""  # its name against a mere comparator; empty if it presumes a true condition
    rests_on: Literal["positive calls", "negative calls", "all calls"] = "all calls"

    def estimate(self, counts: Confusion, confidence: float, interval: IntervalMethod) -> Estimate:
        """The metric of this matrix with its interval. It has no value where it cannot be known."""
        if not self.is_knowable(counts):
            return Estimate(None)
        return self.estimator(counts, confidence, interval)

    def is_knowable(self, counts: Confusion) -> bool:
        """Whether the matrix can give it: not if it rests on people of whose kind nobody was verified."""
        if not isinstance(counts, WeightedCounts):
            return True
        if counts.has_unverified_positives and self.rests_on != "negative calls":
            return False
        return not (counts.has_unverified_negatives and self.rests_on != "positive calls")


def _share(parts: Callable[[Confusion], tuple[float, float]]) -> Estimator:
    return lambda counts, confidence, method: share(counts, parts, confidence, method)


def _quotient(parts: Callable[[Confusion], tuple[float, float]]) -> Estimator:
    def estimate(counts: Confusion, _confidence: float, _method: IntervalMethod) -> Estimate:
        numerator, denominator = parts(counts)
        return Estimate(numerator / denominator if denominator else None)

    return estimate


def ratio_effect(c: Confusion, is_positive: bool) -> float:
    """How many times clusters multiply the variance of the log of a likelihood ratio.

    Here each class has two patients, whose two results agree. That doubles the variance, and there is also a factor of
    4/3 for so few clusters.

    >>> import numpy as np
    >>> from rocviewer.core.clustered_curve import clustered_curve
    >>> ill = np.array([True, False, False, True])
    >>> curve = clustered_curve(ill, np.array([1.0, 1, 0, 0]), "higher", np.array([2, 2, 2, 2]), np.arange(4), 4)
    >>> round(ratio_effect(curve.at(1), is_positive=True), 3)
    2.667
    """

    def slopes() -> tuple[float, ...]:
        ill, well = (c.tp, c.fp) if is_positive else (c.fn, c.tn)
        ill_with_call = (1 / ill if ill else 0) - 1 / c.positives
        well_with_call = 1 / c.negatives - (1 / well if well else 0)
        other_well = 1 / c.negatives
        other_ill = -1 / c.positives
        if is_positive:
            return ill_with_call, well_with_call, other_well, other_ill
        return other_ill, other_well, well_with_call, ill_with_call

    return design_effect(c, slopes)


def call_rates(c: WeightedCounts, is_positive: bool, confidence: float) -> tuple[Estimate, Estimate]:
    """The share of those with the condition who get one call, and the share of those without.

    >>> from rocviewer.core.curve import roc_curve
    >>> counts = roc_curve([1, 1, 0, 0], [1, 0, 1, 0], weights=[3, 1, 1, 1]).at(1)
    >>> [rate.value for rate in call_rates(counts, True, 0.95)]
    [0.75, 0.5]
    """
    ill = (1, 0, 0, 0) if is_positive else (0, 0, 0, 1)
    well = (0, 1, 0, 0) if is_positive else (0, 0, 1, 0)
    return c.rate(ill, (1, 0, 0, 1), confidence), c.rate(well, (0, 1, 1, 0), confidence)


def _odds(rate: Estimate) -> Estimate:
    parts = rate.value, rate.low, rate.high
    return Estimate(*(None if part is None or part == 1 else part / (1 - part) for part in parts))


def likelihood_ratio(c: Confusion, is_positive: bool, confidence: float) -> Estimate:
    """How many times likelier a positive, or a negative, call is with the condition than without.

    The log interval is that of Simel, Samsa and Matchar (1991), Journal of Clinical Epidemiology 44: 763–770. With
    weights, the limits are recovered from those of the two rates.

    >>> ratio = likelihood_ratio(Confusion(tp=9, fp=2, tn=8, fn=1), True, 0.95)
    >>> ratio.value, round(ratio.low, 2), round(ratio.high, 1)  # The log's variance is 1/9 − 1/10 + 1/2 − 1/10.
    (4.5, 1.28, 15.8)
    """
    ill, well = (c.tp, c.fp) if is_positive else (c.fn, c.tn)
    if well == 0 or c.positives == 0:
        return Estimate(None)
    if ill == 0:
        return Estimate(0.0)
    if isinstance(c, WeightedCounts):
        return ratio_of(*call_rates(c, is_positive, confidence))
    variance = ((1 / ill - 1 / c.positives) + (1 / well - 1 / c.negatives)) * ratio_effect(c, is_positive)
    return log_interval(ill * c.negatives / (well * c.positives), variance, confidence)


def _odds_ratio(c: Confusion, confidence: float, _method: IntervalMethod) -> Estimate:
    if c.fp * c.fn == 0:
        return Estimate(None)
    if c.tp * c.tn == 0:
        return Estimate(0.0)
    if isinstance(c, WeightedCounts):
        if_ill, if_well = call_rates(c, True, confidence)
        return ratio_of(_odds(if_ill), _odds(if_well))
    effect = design_effect(c, lambda: (1 / c.tp, -1 / c.fp, 1 / c.tn, -1 / c.fn))
    return log_interval(c.tp * c.tn / (c.fp * c.fn), (1 / c.tp + 1 / c.fp + 1 / c.fn + 1 / c.tn) * effect, confidence)


def _kappa(c: Confusion, confidence: float, _method: IntervalMethod) -> Estimate:
    """Cohen's (1960) kappa, with the large-sample variance of Fleiss, Cohen and Everitt (1969).

    Their formula is multiplied out into whole numbers, so that a variance of zero is found exactly.
    """
    tp, fp, tn, fn = c.cells if c.is_weighted else map(int, c.cells)
    n = tp + fp + tn + fn
    wrong = fp + fn
    beyond_chance = 2 * (tp * tn - fp * fn)
    room = (tp + fp) * (fp + tn) + (tp + fn) * (fn + tn)  # n² times the disagreement that chance would give
    if room == 0:
        return Estimate(None)
    kappa = beyond_chance / room

    def slopes() -> list[float]:
        """The derivatives of kappa = 1 − n·wrong/room by TP, FP, TN and FN, times room."""
        of_room = 2 * tn + wrong, tp + tn + 2 * fp, 2 * tp + wrong, tp + tn + 2 * fn
        of_wrong = 0, 1, 0, 1
        return [
            (1 - kappa) * room_slope - wrong - n * wrong_slope
            for room_slope, wrong_slope in zip(of_room, of_wrong, strict=True)
        ]

    if isinstance(c, WeightedCounts):
        variance = c.variance(slopes()) / room**2
        if variance < 1e-20:
            return Estimate(kappa)
    else:
        agreeing = sum(cell * (room - (2 * cell + wrong) * wrong) ** 2 for cell in (tp, tn))
        differing = wrong**2 * (fp * (n - fp + fn) ** 2 + fn * (n - fn + fp) ** 2)
        spread = n * (agreeing + differing) - (n * beyond_chance - (n * n - room) * wrong) ** 2
        if spread == 0:
            return Estimate(kappa)
        variance = n * spread / room**4 * design_effect(c, slopes)
    margin = normal_quantile(confidence) * math.sqrt(variance)
    return Estimate(kappa, max(kappa - margin, -1.0), min(kappa + margin, 1.0))


_RECORDS = (
    Metric(
        "sensitivity",
        "Sensitivity",
        "Sensitivity",
        "Of the cases with the condition, the share that the test finds.",
        "TP / (TP + FN)",
        _share(lambda c: (c.tp, c.positives)),
        headline=True,
        agreement_label="PPA",
    ),
    Metric(
        "specificity",
        "Specificity",
        "Specificity",
        "Of the cases without the condition, the share that the test clears.",
        "TN / (TN + FP)",
        _share(lambda c: (c.tn, c.negatives)),
        headline=True,
        agreement_label="NPA",
    ),
    Metric(
        "ppv",
        "Positive predictive value",
        "PPV",
        "Of the cases called positive, the share that have the condition. It holds only at this sample's prevalence.",
        "TP / (TP + FP)",
        _share(lambda c: (c.tp, c.tp + c.fp)),
        headline=True,
        undefined_when="no case was called positive",
        rests_on="positive calls",
        depends_on_prevalence=True,
    ),
    Metric(
        "npv",
        "Negative predictive value",
        "NPV",
        "Of the cases called negative, the share free of the condition. It holds only at this sample's prevalence.",
        "TN / (TN + FN)",
        _share(lambda c: (c.tn, c.tn + c.fn)),
        headline=True,
        undefined_when="no case was called negative",
        rests_on="negative calls",
        depends_on_prevalence=True,
    ),
    Metric(
        "accuracy",
        "Accuracy",
        "Accuracy",
        "The share of all cases called correctly. When the condition is rare, even a useless test scores well.",
        "(TP + TN) / (TP + FP + TN + FN)",
        _share(lambda c: (c.tp + c.tn, c.total)),
        headline=True,
        agreement_label="Overall agreement",
    ),
    Metric(
        "baseline_accuracy",
        "Baseline accuracy",
        "Baseline",
        "The accuracy of giving everyone the commoner answer, with no test at all.",
        "max(TP + FN, TN + FP) / (TP + FP + TN + FN)",
        _quotient(lambda c: (max(c.positives, c.negatives), c.total)),
        headline=True,
        agreement_label="Baseline",
    ),
    Metric(
        "lr_positive",
        "Positive likelihood ratio",
        "LR+",
        "How many times a positive result multiplies the odds of the condition. Above 10 is strong evidence for it.",
        "(TP / (TP + FN)) / (FP / (FP + TN))",
        lambda c, confidence, _: likelihood_ratio(c, True, confidence),
        style="ratio",
        headline=True,
        undefined_when="no false positives",
    ),
    Metric(
        "lr_negative",
        "Negative likelihood ratio",
        "LR−",
        "What a negative result multiplies the odds of the condition by. Below 0.1 is strong evidence against it.",
        "(FN / (TP + FN)) / (TN / (FP + TN))",
        lambda c, confidence, _: likelihood_ratio(c, False, confidence),
        style="ratio",
        headline=True,
        undefined_when="no true negatives",
    ),
    Metric(
        "fpr",
        "False positive rate",
        "FPR",
        "Of the cases without the condition, the share that raise a false alarm.",
        "FP / (FP + TN)",
        _share(lambda c: (c.fp, c.negatives)),
    ),
    Metric(
        "fnr",
        "False negative rate",
        "FNR",
        "Of the cases with the condition, the share that the test misses.",
        "FN / (TP + FN)",
        _share(lambda c: (c.fn, c.positives)),
    ),
    Metric(
        "error_rate",
        "Error rate",
        "Error rate",
        "The share of all cases called wrongly.",
        "(FP + FN) / (TP + FP + TN + FN)",
        _share(lambda c: (c.fp + c.fn, c.total)),
    ),
    Metric(
        "balanced_accuracy",
        "Balanced accuracy",
        "Balanced accuracy",
        "The mean of sensitivity and specificity. Guessing scores 50% at any prevalence.",
        "(TP / (TP + FN) + TN / (TN + FP)) / 2",
        _quotient(lambda c: (c.tp * c.negatives + c.tn * c.positives, 2 * c.positives * c.negatives)),
    ),
    Metric(
        "odds_ratio",
        "Diagnostic odds ratio",
        "Odds ratio",
        "The odds of a positive result with the condition, over the same odds without it. A useless test scores 1.",
        "(TP × TN) / (FP × FN)",
        _odds_ratio,
        style="ratio",
        undefined_when="no misses or no false alarms",
    ),
    Metric(
        "youden",
        "Youden index",
        "Youden index",
        "Sensitivity plus specificity, minus one: 0 for a useless test and 1 for a perfect one.",
        "TP / (TP + FN) + TN / (TN + FP) − 1",
        _quotient(lambda c: (c.tp * c.tn - c.fp * c.fn, c.positives * c.negatives)),
        style="index",
    ),
    Metric(
        "f1",
        "F1 score",
        "F1",
        "The harmonic mean of sensitivity and PPV. It ignores the true negatives.",
        "2 × TP / (2 × TP + FP + FN)",
        _quotient(lambda c: (2 * c.tp, 2 * c.tp + c.fp + c.fn)),
        style="index",
    ),
    Metric(
        "mcc",
        "Matthews correlation",
        "MCC",
        "The correlation between the test's call and the truth, from −1 to 1. Guessing scores 0.",
        "(TP × TN − FP × FN) / √((TP + FP) × (TP + FN) × (TN + FP) × (TN + FN))",
        _quotient(
            lambda c: (c.tp * c.tn - c.fp * c.fn, math.sqrt((c.tp + c.fp) * (c.tn + c.fn) * c.positives * c.negatives))
        ),
        style="index",
        undefined_when="every case got the same call",
    ),
    Metric(
        "kappa",
        "Cohen's kappa",
        "Kappa",
        "How far the test agrees with the truth beyond what chance would give: 0 for guessing and 1 for every case.",
        "2 × (TP × TN − FP × FN) / ((TP + FP) × (FP + TN) + (TP + FN) × (FN + TN))",
        _kappa,
        style="index",
        undefined_when="every case is in one cell",
        agreement_label="Cohen's kappa",
    ),
)
METRICS = {metric.key: metric for metric in _RECORDS}


def measure(counts: Confusion, *, confidence: float = 0.95, interval: IntervalMethod = "wilson") -> dict[str, Estimate]:
    """Every metric by its key. `interval` is the method for proportions: "wilson" or "exact" (Clopper-Pearson).

    >>> metrics = measure(Confusion(tp=9, fp=2, tn=8, fn=1))
    >>> [metrics[key].value for key in ("sensitivity", "specificity", "odds_ratio", "kappa")]
    [0.9, 0.8, 36.0, 0.7]
    """
    return {key: metric.estimate(counts, confidence, interval) for key, metric in METRICS.items()}
