"""Whether predicted risks come true, and whether acting on them does more good than harm."""

import math
from dataclasses import dataclass
from itertools import pairwise

import numpy as np

from rocviewer.core.arrays import Floats, Ints, distinct
from rocviewer.core.cases import Cases
from rocviewer.core.clustered_curve import ClusteredCurve
from rocviewer.core.clusters import sandwich
from rocviewer.core.criteria import WEIGHTED_NOISE
from rocviewer.core.curve import RocCurve, counts_between, point_of
from rocviewer.core.intervals import Estimate, IntervalMethod, normal_quantile
from rocviewer.core.logistic import probabilities, weighted_covariance
from rocviewer.core.metrics import METRICS
from rocviewer.core.rules import Cut
from rocviewer.core.weighted_curve import WeightedCurve

_MOST_STEPS = 60
_SPAN = 0.6


@dataclass(frozen=True, eq=False)
class Calibration:
    """How well predicted risks agree with the shares that turned out to have the condition."""

    brier: float
    observed_expected: float | None
    intercept: Estimate  # this and the slope have no value where their fit does not settle
    slope: Estimate
    tenths: tuple[tuple[float, Estimate], ...]  # the mean risk, and the share with the condition
    line: tuple[Floats, Floats]
    certain: int  # the cases with a risk of exactly 0 or 1, which have no logit and stay out of both fits


def _covariance(curve: RocCurve, design: Floats, chances: Floats, information: Floats) -> Floats:
    if isinstance(curve, WeightedCurve):
        entries = curve.entries
        scores = entries.by_entry(np.arange(len(chances), dtype=np.float64)).astype(np.int64)
        kept = np.count_nonzero(design, axis=0)[scores] > 0
        counts, clusters = (None if part is None else part[kept] for part in (entries.counts, entries.clusters))
        cases = Cases(entries.is_ill[kept], ~entries.is_ill[kept], counts, clusters, entries.weights[kept])
        return weighted_covariance(design[:, scores[kept]], chances[scores[kept]], cases)
    if isinstance(curve, ClusteredCurve):
        sums = [np.add(*curve.summed(term * (1 - chances), -term * chances)) for term in design]
        return sandwich(information, np.array(sums))
    return np.linalg.inv(information).astype(np.float64)


def _coefficient(curve: RocCurve, design: Floats, offset: Floats | float, confidence: float) -> Estimate:
    """The last coefficient of a logistic fit whose terms have a value for each distinct score.

    A score whose terms are all zero has no say.
    """
    ill = np.diff(curve.tp)
    cases = np.diff(curve.tp + curve.fp)
    beta = np.zeros(len(design))
    for _ in range(_MOST_STEPS):
        chances = probabilities(offset + beta @ design)
        information = (design * (cases * chances * (1 - chances))) @ design.T
        if not np.linalg.cond(information) < 1e13:
            break
        step = np.linalg.solve(information, design @ (ill - cases * chances))
        beta += step / max(1, np.abs(step).max())
        if np.abs(step).max() < 1e-9:
            covariance = _covariance(curve, design, chances, information)
            value = float(beta[-1])
            margin = normal_quantile(confidence) * math.sqrt(covariance[-1, -1])
            return Estimate(value, value - margin, value + margin)
    return Estimate(None)


def _equal_parts(curve: RocCurve, parts: int) -> Ints:
    """The points that cut the cases into about this many. Equal risks stay together."""
    upto = curve.tp + curve.fp
    edges = np.linspace(0, upto[-1], parts + 1)
    if curve.is_weighted:
        edges[:-1] *= 1 - WEIGHTED_NOISE
    return distinct(np.searchsorted(upto, edges))


def _smoothed(x: Floats, y: Floats, cases: Floats) -> tuple[Floats, Floats]:
    """A local straight line through the nearest three fifths of the cases, with tricube weights."""
    places = np.linspace(x.min(), x.max(), 50)
    heights = []
    for place in places:
        away = np.abs(x - place)
        order = np.argsort(away)
        reach = away[order[np.searchsorted(np.cumsum(cases[order]), _SPAN * cases.sum())]] * 1.001 + 1e-12
        roots = np.sqrt(cases * (1 - (away / reach) ** 3).clip(0) ** 3)
        heights.append(np.linalg.lstsq(np.column_stack([roots, roots * (x - place)]), roots * y)[0][0])
    return places, np.clip(heights, 0, 1)


def calibration(curve: RocCurve, whole: float, confidence: float, method: IntervalMethod) -> Calibration:
    """Compare a curve's scores, read as risks, with what happened. `whole` is a certainty's score: 1 or 100.

    The intercept and slope are those of Cox (1958), Biometrika 45: 562–565. The Brier score is the risks' mean squared
    error. Here risks of 20% and 80% come true in 1 and 4 of 5 cases, so that score is 0.2 × 0.8.

    >>> from rocviewer.core.curve import roc_curve
    >>> curve = roc_curve([1, 0, 1, 0], [20, 20, 80, 80], counts=[1, 4, 4, 1])
    >>> result = calibration(curve, 100, 0.95, "wilson")
    >>> round(result.brier, 6), round(result.observed_expected, 6), round(result.slope.value, 6)
    (0.16, 1.0, 1.0)
    """
    risks = curve.scores / whole
    ill = np.diff(curve.tp)
    well = np.diff(curve.fp)
    upto = curve.tp + curve.fp
    expected = np.append(0, np.cumsum((ill + well) * risks))
    is_certain = (risks <= 0) | (risks >= 1)
    kept = np.where(is_certain, 0.5, risks)
    logits = np.log(kept / (1 - kept))
    constant_term = np.where(is_certain, 0.0, 1.0)
    tenths = (
        (
            float((expected[end] - expected[start]) / (upto[end] - upto[start])),
            METRICS["ppv"].estimate(counts_between(curve, start, end), confidence, method),
        )
        for start, end in pairwise(_equal_parts(curve, 10).tolist())
    )
    fine = _equal_parts(curve, 200)
    cases = np.diff(upto[fine]).astype(np.float64)
    seen = np.diff(curve.seen.tp + curve.seen.fp)
    line: tuple[Floats, Floats] = np.empty(0), np.empty(0)
    if len(cases) > 4:  # Fewer distinct risks are too few to smooth.
        line = _smoothed(np.diff(expected[fine]) / cases, np.diff(curve.tp[fine]) / cases, cases)
    return Calibration(
        brier=float(ill @ (1 - risks) ** 2 + well @ risks**2) / float(upto[-1]),
        observed_expected=curve.positives / float(expected[-1]) if expected[-1] else None,
        intercept=_coefficient(curve, constant_term[None], logits, confidence),
        slope=_coefficient(curve, np.array([constant_term, logits]), 0.0, confidence),
        tenths=tuple(tenths),
        line=line,
        certain=int(seen[is_certain].sum()),
    )


def risk_cut(risk: float, whole: float) -> Cut:
    """The threshold that calls this risk and higher ones positive, on a scale where `whole` is a certainty.

    >>> risk_cut(0.07, 100)  # not the 7.000000000000001 of the multiplication
    Cut(rule='>=', value=7.0)
    """
    return Cut(">=", float(f"{risk * whole:.15g}"))


def net_benefit(sensitivity: float, fpr: float, prevalence: float, risk: float) -> float:
    """True positives for each person, less the false ones weighed by the odds of the risk at which one acts.

    Vickers and Elkin (2006), Medical Decision Making 26: 565–574. Treating everyone has 1 for both rates.

    >>> round(net_benefit(sensitivity=0.9, fpr=0.2, prevalence=0.1, risk=0.2), 6)  # 0.09 − 0.18 × 1/4
    0.045
    """
    return sensitivity * prevalence - fpr * (1 - prevalence) * risk / (1 - risk)


def benefit_at(curve: RocCurve, whole: float, prevalence: float, risk: float) -> float:
    """The net benefit of treating those whose predicted risk is at least `risk`.

    >>> from rocviewer.core.curve import roc_curve
    >>> curve = roc_curve([1, 0, 1, 0], [20, 20, 80, 80], counts=[1, 4, 4, 1])
    >>> round(benefit_at(curve, 100, prevalence=0.5, risk=0.5), 6)  # 4/10 − 1/10
    0.3
    """
    point = point_of(curve, risk_cut(risk, whole))
    return net_benefit(curve.tp.item(point) / curve.positives, curve.fp.item(point) / curve.negatives, prevalence, risk)
