"""What a fitted panel is worth in cases that it has not seen, by fitting it again and again."""

import math

import numpy as np

from rocviewer.core.arrays import Floats, Ints, Mask, distinct
from rocviewer.core.bootstrap import Tick
from rocviewer.core.clusters import cluster_strata, drawn_clusters
from rocviewer.core.criteria import Criterion
from rocviewer.core.curve import RocCurve, cut_at, point_of, roc_curve
from rocviewer.core.logistic import fit_logistic, probabilities
from rocviewer.core.optimism import Optimism, usual_points
from rocviewer.core.rules import Cut

FOLDS, REPEATS, REFITS = 10, 10, 200
MANY_CASES = 50_000  # With more, one repeat is as steady as ten, and a fit hardly flatters itself.


def repeats_for(cases: int) -> int:
    return REPEATS if cases <= MANY_CASES else 1


def _log_odds(terms: Floats, truth: Mask, cases: np.ndarray) -> Floats:
    """Every case's log odds, from a fit to `cases` alone."""
    coefficients = fit_logistic(terms[:, cases], truth[cases]).coefficients
    log_odds: Floats = coefficients[0] + coefficients[1:] @ terms
    return log_odds


def _strata(truth: Mask, clusters: Ints | None) -> tuple[Ints, list[Ints]]:
    """Each case's cluster, which may be the case itself, and the clusters by the classes that they hold."""
    own = np.arange(len(truth)) if clusters is None else clusters
    return own, cluster_strata(np.bincount(own, truth) > 0, np.bincount(own, ~truth) > 0)


def cross_validated_auc(terms: Floats, truth: Mask, seed: int, tick: Tick, clusters: Ints | None = None) -> float:
    """The mean of the folds' own AUCs, or NaN if no fold has both classes inside it and outside."""
    random, areas, (own, strata) = np.random.default_rng(seed), list[float](), _strata(truth, clusters)
    folds, repeats = min(FOLDS, *(len(distinct(own[side])) for side in (truth, ~truth))), repeats_for(len(truth))
    for _ in range(repeats):
        fold_of = np.zeros(own.max() + 1, np.int64)
        for stratum in strata:
            fold_of[stratum] = random.permutation(len(stratum)) % folds
        for held in (fold_of[own] == fold for fold in range(folds)):
            tick(len(areas) / (folds * repeats))
            if all(0 < np.count_nonzero(truth & part) < np.count_nonzero(part) for part in (held, ~held)):
                areas.append(roc_curve(truth[held], _log_odds(terms, truth, ~held)[held]).auc.value)
    return float(np.mean(areas)) if areas else math.nan


def correct_by_refitting(
    terms: Floats,
    truth: Mask,
    curve: RocCurve,
    criterion: Criterion,
    prevalence: float | None,
    confidence: float,
    seed: int,
    tick: Tick,
    clusters: Ints | None = None,
    groups: Ints | None = None,
) -> Optimism:
    """Harrell's bootstrap, with both the fit and the threshold made again in each resample.

    With `groups`, a code for each case or -1, each group chooses its own threshold and the rates are of all groups
    together. The range of points on `curve` then spans every group's thresholds.
    """
    random = np.random.default_rng(seed)
    members, strata = _strata(truth, clusters)
    codes = np.zeros(len(truth), np.int64) if groups is None else groups
    gains, points = [], []

    def chosen_cut(scores: Floats, cases: Ints) -> Cut:
        drawn_curve = roc_curve(truth[cases], scores[cases], direction=curve.direction)
        return cut_at(drawn_curve, criterion.choose(drawn_curve, prevalence, confidence).point)

    for done in range(REFITS):
        tick(done / REFITS)
        drawn = np.repeat(np.arange(len(truth)), drawn_clusters(strata, int(members.max()) + 1, random)[members])
        scores = probabilities(_log_odds(terms, truth, drawn))
        calls = np.zeros(len(truth), np.bool_)
        for code in distinct(codes[codes >= 0]):
            in_group = drawn[codes[drawn] == code]
            # A group that drew only one class cannot choose, so it takes the threshold of the whole resample.
            cut = chosen_cut(scores, in_group if _has_both_classes(truth[in_group]) else drawn)
            calls |= (codes == code) & cut.calls(scores)
            points.append(point_of(curve, cut))
        judged = drawn[codes[drawn] >= 0]
        if _has_both_classes(truth[judged]):
            gains.append(_rates(truth[judged], calls[judged]) - _rates(truth[codes >= 0], calls[codes >= 0]))
    sensitivity_gain, specificity_gain = np.mean(gains, axis=0).tolist()
    return Optimism(sensitivity_gain, specificity_gain, *usual_points(np.array(points), confidence))


def _has_both_classes(truth: Mask) -> bool:
    return bool(truth.any() and not truth.all())


def _rates(truth: Mask, calls: Mask) -> Floats:
    """Sensitivity and specificity."""
    return np.array([calls[truth].mean(), 1 - calls[~truth].mean()])
