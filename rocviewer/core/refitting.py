"""What a fitted panel is worth in cases that it has not seen, by fitting it again and again."""

import math
from collections.abc import Callable, Iterator
from dataclasses import replace
from itertools import chain, islice

import numpy as np

from rocviewer.core.arrays import Floats, Ints, Mask, distinct
from rocviewer.core.bootstrap import Tick
from rocviewer.core.cases import Cases
from rocviewer.core.clusters import cluster_strata, drawn_clusters
from rocviewer.core.criteria import Criterion
from rocviewer.core.curve import RocCurve, cut_at, point_of
from rocviewer.core.logistic import fit_logistic, probabilities
from rocviewer.core.optimism import Optimism, usual_points
from rocviewer.core.rules import Cut

FOLDS = 10
REPEATS = 10
REFITS = 200
MANY_CASES = 50_000  # With more, one repeat is as steady as ten, and a fit hardly flatters itself.
_DRAWS_AT_ONCE = 2_000_000  # cases times rounds

# Where the terms were themselves picked from the cases, a function picks them again. It is given a row for each
# round, with how often each case is in it, and gives each round's terms for all cases, with NaN where they lack one.
Terms = Floats | Callable[[Ints, Tick], Iterator[Floats]]


def repeats_for(cases: int) -> int:
    """How many times the cross-validation of so many cases is repeated.

    >>> repeats_for(200), repeats_for(1_000_000)
    (10, 1)
    """
    return REPEATS if cases <= MANY_CASES else 1


def _with_terms(terms: Terms, batch: list[Ints], tick: Tick) -> Iterator[tuple[Ints, Floats]]:
    """Each draw with its terms. Picking terms again takes far longer than fitting them, so it sets the progress."""
    if callable(terms):
        yield from zip(batch, terms(np.array(batch), tick), strict=True)
        return
    for done, draw in enumerate(batch):
        tick(done / len(batch))
        yield draw, terms


def _refits(
    terms: Terms, cases: Cases, draws: Iterator[Ints], rounds: int, tick: Tick
) -> Iterator[tuple[Ints, Floats]]:
    """Each round's draw, and every case's log odds from a fit to that draw alone. NaN for a case that has none."""
    truth = cases.positive
    together = max(_DRAWS_AT_ONCE // len(truth), 1)

    def rounds_from(first: int) -> Iterator[tuple[Ints, Floats]]:
        batch = list(islice(draws, together))
        return _with_terms(terms, batch, lambda share: tick((first + share * len(batch)) / rounds))

    for draw, values in chain.from_iterable(map(rounds_from, range(0, rounds, together))):
        training = np.repeat(np.arange(len(truth)), draw * ~np.isnan(values).any(axis=0))
        if _has_both_classes(truth[training]):
            coefficients = fit_logistic(values[:, training], _unclustered(cases, training)).coefficients
            yield draw, coefficients[0] + coefficients[1:] @ values


def _unclustered(cases: Cases, entries: Ints) -> Cases:
    """These entries as cases without their clusters, for an estimate alone, in which those have no say."""
    return replace(cases, clusters=None).taken(entries)


def _strata(cases: Cases) -> tuple[Ints, list[Ints]]:
    """Each case's cluster, which may be the case itself, and the clusters by the classes that they hold."""
    truth = cases.positive
    members = np.arange(len(truth)) if cases.clusters is None else cases.clusters
    return members, cluster_strata(np.bincount(members, truth) > 0, np.bincount(members, ~truth) > 0)


def cross_validated_auc(terms: Terms, cases: Cases, seed: int, tick: Tick) -> float:
    """A panel's AUC in cases that were held out of its fit, by repeated, stratified cross-validation.

    It is the mean of the folds' own AUCs, or NaN if no fold has both classes inside it and outside. Each entry is one
    case, and a cluster stays whole. With weights, a fold counts by the pairs of people that it stands for: in a plain
    mean, a heavy case could have no more say than its one fold has.

    Here each fold is one of two like clusters, in which the marker has a sensitivity and a specificity of 3/4.

    >>> ill = np.tile([True, False, False, False, True, True, True, False], 2)
    >>> cases = Cases(ill, ~ill, clusters=np.repeat([0, 1], 8))
    >>> terms = np.tile([[0.0, 0, 0, 0, 1, 1, 1, 1]], 2)
    >>> cross_validated_auc(terms, cases, seed=1, tick=lambda done: None)
    0.75
    """
    random = np.random.default_rng(seed)
    truth = cases.positive
    members, strata = _strata(cases)
    folds = min(FOLDS, *(len(distinct(members[side])) for side in (truth, ~truth)))
    repeats = repeats_for(len(truth))

    def training_sets() -> Iterator[Ints]:
        for _ in range(repeats):
            fold_of = np.zeros(members.max() + 1, np.int64)
            for stratum in strata:
                fold_of[stratum] = random.permutation(len(stratum)) % folds
            for fold in range(folds):
                yield (fold_of[members] != fold).astype(np.int64)

    areas = []
    pairs = []
    for draw, log_odds in _refits(terms, cases, training_sets(), folds * repeats, tick):
        held = np.flatnonzero((draw == 0) & ~np.isnan(log_odds))
        if _has_both_classes(truth[held]):
            curve = _unclustered(cases, held).curve(log_odds[held], "higher")
            areas.append(curve.auc.value)
            pairs.append(curve.positives * curve.negatives if curve.is_weighted else 1)
    return float(np.average(areas, weights=pairs)) if areas else math.nan


def correct_by_refitting(
    terms: Terms,
    cases: Cases,
    curve: RocCurve,
    criterion: Criterion,
    prevalence: float | None,
    confidence: float,
    seed: int,
    tick: Tick,
    groups: Ints | None = None,
) -> Optimism:
    """The optimism of a panel's threshold, with both the fit and the choice made again in each resample.

    The bootstrap is that of Harrell, Lee and Mark (1996), Statistics in Medicine 15: 361–387. With `groups`, a code for
    each case or -1, each group chooses its own threshold and the rates are of all groups together. The range of points
    on `curve` then spans every group's thresholds.

    A marker that is the same for everyone leaves nothing to overfit:

    >>> ill = np.array([False, True])
    >>> cases = Cases(ill, ~ill)
    >>> curve = cases.curve(np.array([0.5, 0.5]), "higher")  # the fit's probabilities
    >>> optimism = correct_by_refitting(np.ones((1, 2)), cases, curve, Criterion(), None, 0.95, 1, lambda done: None)
    >>> optimism.sensitivity_gain, optimism.specificity_gain
    (0.0, 0.0)
    """
    random = np.random.default_rng(seed)
    truth = cases.positive
    members, strata = _strata(cases)
    codes = np.zeros(len(truth), np.int64) if groups is None else groups
    gains = []
    points = []

    def chosen_cut(scores: Floats, entries: Ints) -> Cut:
        drawn_curve = _unclustered(cases, entries).curve(scores[entries], curve.direction)
        return cut_at(drawn_curve, criterion.choose(drawn_curve, prevalence, confidence).point)

    draws = (drawn_clusters(strata, int(members.max()) + 1, random)[members] for _ in range(REFITS))
    for draw, log_odds in _refits(terms, cases, draws, REFITS, tick):
        scores = probabilities(log_odds)
        has_score = ~np.isnan(scores)
        drawn = np.repeat(np.arange(len(truth)), draw * has_score)
        calls = np.zeros(len(truth), np.bool_)
        for code in distinct(codes[codes >= 0]):
            in_group = drawn[codes[drawn] == code]
            # A group that drew only one class cannot choose, so it takes the threshold of the whole resample.
            cut = chosen_cut(scores, in_group if _has_both_classes(truth[in_group]) else drawn)
            calls |= (codes == code) & cut.calls(scores)
            points.append(point_of(curve, cut))
        judged = drawn[codes[drawn] >= 0]
        original = np.flatnonzero(has_score & (codes >= 0))
        if _has_both_classes(truth[judged]):
            gains.append(_rates(cases, calls, judged) - _rates(cases, calls, original))
    sensitivity_gain, specificity_gain = np.mean(gains, axis=0).tolist()
    return Optimism(sensitivity_gain, specificity_gain, *usual_points(np.array(points), confidence))


def _has_both_classes(truth: Mask) -> bool:
    return bool(truth.any() and not truth.all())


def _rates(cases: Cases, calls: Mask, entries: Ints) -> Floats:
    """Sensitivity and specificity in these entries."""

    def called(side: Mask) -> float:
        members = entries[side[entries]]
        return float(np.average(calls[members], weights=None if cases.weights is None else cases.weights[members]))

    return np.array([called(cases.positive), 1 - called(cases.negative)])
