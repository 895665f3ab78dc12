"""Resampling within each class. It draws counts, not cases, so the work follows the length of a coarsened curve."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass

import numpy as np

from rocviewer.core.arrays import Floats, Ints, distinct
from rocviewer.core.curve import RocCurve

ROUNDS = 2000
_BATCH_CELLS = 100_000
_BAND_LINES = 500
UNSEEN_CASES = 0.5  # how much of a heavy case a resample gains on average
_PAST_ROUNDING = 1 + 1e-10  # Sums of weights that reach a rate exactly must do so at any scale.
Tick = Callable[[float], object]  # It is told the share of the work that is done.


def grid_points(curve: RocCurve, lines: int) -> Ints:
    """The points on either side of evenly spaced rates along both axes; all of them on a short curve.

    >>> from rocviewer.core.curve import roc_curve
    >>> grid_points(roc_curve([0, 0, 1, 1], [1, 3, 2, 4]), 100).tolist()
    [0, 1, 2, 3, 4]
    """
    last = len(curve.scores)
    if last <= 2 * lines:
        return np.arange(last + 1)
    crossings = []
    for upto in (curve.tp, curve.fp):
        rates = np.linspace(0, upto[-1], lines + 1)
        rates = rates * _PAST_ROUNDING if curve.is_weighted else rates.astype(np.int64)
        crossings.append(np.searchsorted(upto, rates, "right"))
    after = np.concatenate([[1, last + 1], *crossings])
    return distinct(np.concatenate([after - 1, after]).clip(0, last))


def resamples(curve: RocCurve, points: Ints, seed: int, tick: Tick) -> Iterator[tuple[Floats, Floats]]:
    """Batches of resampled TP and FP at these points, which must include both ends. Each round is a row.

    >>> from rocviewer.core.curve import roc_curve
    >>> curve = roc_curve([0, 0, 1, 1], [1, 3, 2, 4])
    >>> tp, fp = next(resamples(curve, np.array([0, 2, 4]), seed=1, tick=lambda done: None))
    >>> tp.shape, set(tp[:, -1].tolist())  # Every round has two positives.
    ((2000, 3), {2.0})
    """
    random = np.random.default_rng(seed)
    batch = max(1, _BATCH_CELLS // len(points))
    resample = curve.resampler(points)
    for done in range(0, ROUNDS, batch):
        tick(done / ROUNDS)
        yield resample(random, min(batch, ROUNDS - done))


def percentile_limits(
    curve: RocCurve, points: Ints, figures: Callable[[Floats, Floats], Floats], confidence: float, seed: int, tick: Tick
) -> tuple[Floats, Floats]:
    """The limits of figures that rise with the curve. `figures` gives a row for each round of a batch of TP and FP.

    No resample can hold a heavy case that the study happened not to draw. So with weights, as in Fay's interval of a
    rate, each limit comes from resamples that also have a random part of such a case on the side that moves it outward.

    A sensitivity of 50 in 100 has a standard error of 0.05:

    >>> from rocviewer.core.curve import roc_curve
    >>> curve = roc_curve([1, 0, 1], [3, 2, 1], counts=[50, 100, 50])
    >>> limits = percentile_limits(curve, np.arange(4), lambda tp, fp: tp[:, 1] / 100, 0.95, 1, lambda done: None)
    >>> np.round(limits, 1).tolist()
    [0.4, 0.6]
    """
    heaviest = curve.heaviest_at(points)
    random = np.random.default_rng([seed, 1])
    worse = []
    better = []
    for tp, fp in resamples(curve, points, seed, tick):
        if heaviest is None:
            worse.append(figures(tp, fp))
            better.append(worse[-1])
            continue
        called, cleared = heaviest
        ill, well = random.gamma(UNSEEN_CASES, size=(2, len(tp), 1))
        worse.append(figures(_padded(tp, 0.0, ill * cleared), _padded(fp, well * called, 0.0)))
        better.append(figures(_padded(tp, ill * called, 0.0), _padded(fp, 0.0, well * cleared)))
    low = np.quantile(np.concatenate(worse), (1 - confidence) / 2, axis=0)
    high = np.quantile(np.concatenate(better), (1 + confidence) / 2, axis=0)
    return low, high


def _padded(upto: Floats, called: Floats | float, cleared: Floats | float) -> Floats:
    """A class with more people whom each point calls positive, or negative, scaled back to its own size."""
    total = upto[:, -1:]
    padded: Floats = (upto + called) / (total + called + cleared) * total
    return padded


@dataclass(frozen=True, eq=False)
class Band:
    """The limits of a curve's sensitivity at each of some false positive rates."""

    fpr: Floats
    low: Floats
    high: Floats


def confidence_band(curve: RocCurve, confidence: float, seed: int, tick: Tick) -> Band:
    """The percentile interval of sensitivity at each false positive rate, one rate at a time.

    Here the curve is flat at a sensitivity of 50 in 100, whose standard error is 0.05.

    >>> from rocviewer.core.curve import roc_curve
    >>> curve = roc_curve([1, 0, 1], [3, 2, 1], counts=[50, 100, 50])
    >>> band = confidence_band(curve, 0.95, seed=1, tick=lambda done: None)
    >>> np.round([band.fpr[100], band.low[100], band.high[100]], 1).tolist()
    [0.5, 0.4, 0.6]
    """
    fpr = np.linspace(0, 1, 201)
    one_case = curve.negatives / curve.cases[1]
    wanted = fpr * curve.negatives + 1e-9 * one_case  # just past a vertical step, so at its top

    def sensitivities(tp: Floats, fp: Floats) -> Floats:
        heights: Floats = np.array([np.interp(wanted, *rows) for rows in zip(fp, tp, strict=True)])
        return heights / curve.positives

    return Band(fpr, *percentile_limits(curve, grid_points(curve, _BAND_LINES), sensitivities, confidence, seed, tick))
