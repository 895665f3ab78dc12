"""What a threshold means where the condition is rarer or commoner than in the sample."""

import math

import numpy as np

from rocviewer.core.arrays import Floats
from rocviewer.core.confusion import Confusion
from rocviewer.core.intervals import Estimate, normal_quantile
from rocviewer.core.metrics import METRICS, call_rates, ratio_effect
from rocviewer.core.sweep import Along
from rocviewer.core.weighted_counts import WeightedCounts, ratio_of

_CROWDS = (1_000, 10_000, 100_000)
_FEWEST_TO_SHOW = 5


def predictive_values(counts: Confusion, prevalence: float, confidence: float) -> dict[str, Estimate]:
    """The PPV and NPV that these rates would give at a stated prevalence, by Bayes' rule.

    The logit intervals are those of Mercaldo, Lau and Zhou (2007), Statistics in Medicine 26: 2170–2183.

    >>> values = predictive_values(Confusion(tp=9, fp=2, tn=8, fn=1), 0.1, 0.95)
    >>> round(values["ppv"].value, 3), round(values["npv"].value, 3)  # 0.09 / 0.27 and 0.72 / 0.73
    (0.333, 0.986)
    """
    if isinstance(counts, WeightedCounts):
        return _weighted_predictive_values(counts, prevalence, confidence)
    z = normal_quantile(confidence)
    # An empty cell has no logit, so for the interval every cell is then padded.
    padding = z * z / 2 if 0 in (counts.tp, counts.fp, counts.tn, counts.fn) else 0

    def estimate(
        right: float, right_class: float, wrong: float, wrong_class: float, prior: float, effect: float
    ) -> Estimate:
        if right + wrong == 0:
            return Estimate(None)
        value = chance(prior, right / right_class, wrong / wrong_class)
        rights = right + padding
        right_total = right_class + 2 * padding
        wrongs = wrong + padding
        wrong_total = wrong_class + 2 * padding
        factor = math.exp(z * math.sqrt((1 / rights - 1 / right_total + 1 / wrongs - 1 / wrong_total) * effect))
        low = chance(prior, rights / right_total / factor, wrongs / wrong_total)
        high = chance(prior, rights / right_total * factor, wrongs / wrong_total)
        return Estimate(value, min(low, value), max(high, value))

    return {
        "ppv": estimate(
            counts.tp, counts.positives, counts.fp, counts.negatives, prevalence, ratio_effect(counts, True)
        ),
        "npv": estimate(
            counts.tn, counts.negatives, counts.fn, counts.positives, 1 - prevalence, ratio_effect(counts, False)
        ),
    }


def _weighted_predictive_values(counts: WeightedCounts, prevalence: float, confidence: float) -> dict[str, Estimate]:
    """The same with weights, where the limits come from those of the likelihood ratios."""

    def estimate(right: Estimate, wrong: Estimate, prior: float) -> Estimate:
        if not (METRICS["sensitivity"].is_knowable(counts) and (right.value or wrong.value)):
            return Estimate(None)
        ratio = ratio_of(right, wrong)
        value = chance(prior, right.value or 0, wrong.value or 0)
        if ratio.low is not None and ratio.high is not None:
            return Estimate(value, chance(prior, ratio.low, 1), chance(prior, ratio.high, 1))
        # With an empty cell, one rate has no lower limit to take the log of.
        return Estimate(
            value, chance(prior, right.low or 0, wrong.high or 1), chance(prior, right.high or 1, wrong.low or 0)
        )

    missed, cleared = call_rates(counts, False, confidence)
    return {
        "ppv": estimate(*call_rates(counts, True, confidence), prevalence),
        "npv": estimate(cleared, missed, 1 - prevalence),
    }


def chance(prior: float, if_so: float, if_not: float) -> float:
    """Bayes' rule: the chance of a state after a result that has these probabilities with and without it.

    >>> round(chance(0.1, if_so=0.9, if_not=0.2), 3)  # 0.09 / (0.09 + 0.18)
    0.333
    """
    return prior * if_so / (prior * if_so + (1 - prior) * if_not)


def rates_along(counts: Along, prevalence: float | None) -> list[Floats]:
    """Sensitivity, specificity, PPV and NPV at each point, with NaN where there is no case to count.

    >>> counts = Along(tp=np.array([9]), fp=np.array([2]), positives=np.array([10]), negatives=np.array([10]))
    >>> [round(rates.item(), 3) for rates in rates_along(counts, prevalence=0.1)]  # PPV is 0.09 / 0.27.
    [0.9, 0.8, 0.333, 0.986]
    """
    tp, fp, positives, negatives = counts
    fn = positives - tp
    tn = negatives - fp
    with np.errstate(invalid="ignore", divide="ignore"):
        # At another prevalence, each case without the condition counts as this many.
        weight = 1 if prevalence is None else (1 - prevalence) / prevalence * positives / negatives
        return [tp / positives, tn / negatives, tp / (tp + weight * fp), weight * tn / (weight * tn + fn)]


def per_crowd(counts: Confusion, prevalence: float) -> Confusion:
    """The expected outcomes among 1,000 people, or more where too few of those would have the condition.

    >>> per_crowd(Confusion(tp=9, fp=2, tn=8, fn=1), prevalence=0.1)
    Confusion(tp=90, fp=180, tn=720, fn=10)
    """
    crowd = next((size for size in _CROWDS if size * prevalence >= _FEWEST_TO_SHOW), _CROWDS[-1])
    ill = math.floor(crowd * prevalence + 0.5)
    # Each is a rate times a class, rounded half up without leaving whole numbers.
    hits = int((2 * ill * counts.tp + counts.positives) // (2 * counts.positives))
    alarms = int((2 * (crowd - ill) * counts.fp + counts.negatives) // (2 * counts.negatives or 1))
    return Confusion(tp=hits, fn=ill - hits, fp=alarms, tn=crowd - ill - alarms)
