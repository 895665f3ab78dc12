"""How much better a chosen threshold looks in its own data than it will in the next."""

from dataclasses import dataclass

import numpy as np

from rocviewer.core.arrays import Floats, Ints, distinct
from rocviewer.core.bootstrap import ROUNDS, Tick, resamples
from rocviewer.core.criteria import WEIGHTED_NOISE, Criterion, Stakes, grain_of
from rocviewer.core.curve import RocCurve
from rocviewer.core.sweep import Sweep

LARGE_CLASS = 5000  # with both classes past this, optimism is too small to matter
_FINEST_STEPS = 2000
_LOG_ODDS = 16  # A resampled count passes either bound of `_reach` with a chance below e⁻¹⁶, or one in nine million.


@dataclass(frozen=True)
class Optimism:
    """How much better a chosen threshold's rates look than they are, and the points between which it might fall."""

    sensitivity_gain: float
    specificity_gain: float
    strictest: int
    loosest: int


def _candidates(curve: RocCurve) -> Ints:
    """The points among which a resample can choose.

    No criterion picks a point that adds only negatives, so runs of those merge into the next step.

    Where positives are very many, their runs merge too, into steps of a twentieth of a percent.
    """
    points = np.flatnonzero(curve.tp[1:] != curve.tp[:-1]) + 1
    if curve.is_weighted and len(points) > _FINEST_STEPS:
        # A few heavy cases can leave very many light ones worth few, so those merge whatever lies between them.
        step = np.floor(curve.tp[points] / curve.positives * _FINEST_STEPS + WEIGHTED_NOISE)
        points = points[np.diff(step, prepend=0) > 0]
    elif len(points) > LARGE_CLASS:
        following = np.append(points[1:], points[-1])
        step = curve.tp[points] * _FINEST_STEPS // curve.positives
        points = points[(curve.fp[following] != curve.fp[points]) | (np.diff(step, prepend=0) > 0)]
    return distinct(points, np.array([0, len(curve.scores)]))


def _reach(counts: Ints, total: int) -> tuple[Floats, Floats]:
    """The least and the most that these cumulative counts can come to in a resample, by Bernstein's inequality."""
    margin = _LOG_ODDS / 3 + np.sqrt(_LOG_ODDS**2 / 9 + 2 * _LOG_ODDS * counts * (1 - counts / total))
    return (counts - margin).clip(0, total), (counts + margin).clip(0, total)


def _contenders(curve: RocCurve, points: Ints, criterion: Criterion, stakes: Stakes) -> Ints:
    """Drops the points that no resample would choose: their best merit is below another's worst. Both ends stay."""
    fewest_tp, most_tp = _reach(curve.tp[points], int(curve.tp[-1]))
    fewest_fp, most_fp = _reach(curve.fp[points], int(curve.fp[-1]))
    can_win = criterion.kind.merit(most_tp, fewest_fp, stakes) >= criterion.kind.merit(fewest_tp, most_fp, stakes).max()
    return distinct(points[can_win], points[[0, -1]])


def correct_optimism(
    sweep: Sweep, criterion: Criterion, prevalence: float | None, confidence: float, seed: int, tick: Tick
) -> Optimism:
    """How much a criterion's threshold flatters its rates, by Harrell's bootstrap.

    It chooses again in each resample, and sees how much worse that choice does in the original. Harrell, Lee and Mark
    (1996), Statistics in Medicine 15: 361–387.

    Here a quarter of the resamples lack the 2. They choose 4, which finds all of their positives but half of the
    original's, so the expected gain is 1/8.

    >>> from rocviewer.core.curve import roc_curve
    >>> sweep = Sweep.of(roc_curve([0, 1, 1], [1, 2, 4]))
    >>> optimism = correct_optimism(sweep, Criterion("youden"), None, 0.95, seed=1, tick=lambda done: None)
    >>> abs(optimism.sensitivity_gain - 1 / 8) < 0.02, optimism.strictest, optimism.loosest
    (True, 1, 2)
    """
    curve = sweep.steps
    stakes = criterion.stakes(sweep, prevalence, confidence)
    grain = 1.0
    noise = 1e-15
    points = _candidates(curve)
    if curve.is_weighted:
        grain = grain_of(sweep)
        noise = WEIGHTED_NOISE
        stakes = stakes.in_parts(grain)
    if sweep.last is not None:  # The first step can hold the cases that count as positive at every threshold.
        points = distinct(points, np.array([1]))
    elif not curve.is_weighted:
        points = _contenders(curve, points, criterion, stakes)
    own_points, is_threshold = sweep.own_points(points)
    picks = []
    gain_tp = 0.0
    gain_fp = 0.0
    for tp, fp in resamples(curve, points, seed, tick):
        merit = criterion.kind.merit(tp * grain, fp * grain, stakes)
        if not is_threshold.all():
            merit = np.where(is_threshold, merit, -np.inf)
        best = merit.max(axis=1, keepdims=True)
        # Ties go to the most sensitive point. The first such point lies on a score that this resample holds.
        pick = np.where(merit >= best - noise * np.abs(best), tp, -1).argmax(axis=1)
        picks.append(own_points[pick])
        gain_tp += float((tp[np.arange(len(pick)), pick] - curve.tp[points[pick]]).sum())
        gain_fp += float((fp[np.arange(len(pick)), pick] - curve.fp[points[pick]]).sum())
    strictest, loosest = usual_points(np.concatenate(picks), confidence)
    return Optimism(gain_tp / ROUNDS / curve.positives, -gain_fp / ROUNDS / curve.negatives, strictest, loosest)


def usual_points(chosen: Ints, confidence: float) -> tuple[int, int]:
    """The two points between which this share of the resamples' choices lay.

    >>> usual_points(np.arange(201), 0.95)
    (5, 195)
    """
    ordered = np.sort(chosen)
    tail = int((1 - confidence) / 2 * (len(ordered) - 1))
    return int(ordered[tail]), int(ordered[-1 - tail])
