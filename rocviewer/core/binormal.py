"""The binormal curve TPR = Φ(a + b·Φ⁻¹(FPR)), by maximum likelihood on the ranks (Dorfman and Alf 1969)."""

import math
from dataclasses import dataclass
from statistics import NormalDist

import numpy as np

from rocviewer.core.arrays import Floats, Ints, distinct
from rocviewer.core.curve import RocCurve

_MOST_CATEGORIES = 400
_MOST_STEPS = 200
_SETTLED = 1e-9
_STEEPEST = 30


@dataclass(frozen=True)
class Binormal:
    """A smooth ROC curve, which is the line with intercept `a` and slope `b` on normal-quantile axes."""

    a: float
    b: float

    @property
    def auc(self) -> float:
        """The area under it, Φ(a/√(1 + b²))."""
        return NormalDist().cdf(self.a / math.hypot(1, self.b))

    def outline(self) -> tuple[Floats, Floats]:
        """False and true positive rates from corner to corner, for drawing it."""
        from scipy.special import ndtr

        z = np.concatenate([[-np.inf], np.linspace(-6, 6, 150), [np.inf]])
        return ndtr(z), ndtr(self.a + self.b * z)


def _corners(curve: RocCurve) -> Ints:
    """A run of one class is one category, which loses nothing (Metz, Herman and Shen 1998)."""
    # A step is 1 with only positives, 2 with only negatives, and 3 with both.
    kinds = (np.diff(curve.tp) > 0) + 2 * (np.diff(curve.fp) > 0)
    points = np.flatnonzero((kinds[1:] != kinds[:-1]) | (kinds[1:] == 3)) + 1
    if len(points) > _MOST_CATEGORIES:
        points = points[np.linspace(0, len(points) - 1, _MOST_CATEGORIES).astype(np.int64)]
    return distinct(points, np.array([0, len(curve.scores)]))


def _chances(z: Floats) -> Floats:
    """The normal chance of each category between these edges, taken from the nearer tail to keep its digits."""
    from scipy.special import ndtr

    edges = np.concatenate([[-np.inf], z, [np.inf]])
    chances: Floats = np.where(edges[1:] < 0, np.diff(ndtr(edges)), -np.diff(ndtr(-edges)))
    return chances


def _likelihood(values: Floats, counts: tuple[Floats, Floats]) -> float:
    """The log likelihood of `values`, which are a, b and then the edges between the categories."""
    a = values[0]
    b = values[1]
    z = values[2:]
    if b <= 0 or (np.diff(z) <= 0).any():
        return -math.inf
    sides = zip(counts, (a + b * z, z), strict=True)
    return sum(float(sizes @ np.log(_chances(edges).clip(1e-300))) for sizes, edges in sides)


def _step(values: Floats, counts: tuple[Floats, Floats]) -> tuple[Floats, float]:
    """Fisher's scoring step, and the gain that it promises."""
    a = values[0]
    b = values[1]
    z = values[2:]
    score = np.zeros(len(values))
    information = np.zeros((len(values), len(values)))
    for sizes, edges, is_ill in zip(counts, (a + b * z, z), (True, False), strict=True):
        # The derivatives of each edge by a, by b and by each z.
        if is_ill:
            slopes = np.column_stack([np.ones(len(z)), z, np.eye(len(z)) * b])
        else:
            slopes = np.column_stack([np.zeros((len(z), 2)), np.eye(len(z))])
        slopes *= (np.exp(-(edges**2) / 2) / math.sqrt(2 * math.pi))[:, None]
        changes = np.diff(slopes, axis=0, prepend=0, append=0)
        chances = _chances(edges).clip(1e-300)
        score += (sizes / chances) @ changes
        information += sizes.sum() * (changes.T / chances) @ changes
    step = np.linalg.solve(information, score).astype(np.float64)
    return step, float(step @ score)


def _rough_edges(sizes: Floats) -> Floats:
    """The normal quantiles of one class's cumulative shares, padded so that an empty category leaves them finite."""
    from scipy.special import ndtri

    padded = np.cumsum(sizes + 0.5 / len(sizes) ** 0.5)
    edges: Floats = ndtri(padded[:-1] / padded[-1])
    return edges


def fit_binormal(curve: RocCurve) -> Binormal | str:
    """The binormal curve that fits the ranks best, or why these data have none.

    Dorfman and Alf (1969), Journal of Mathematical Psychology 6: 487–496, with the categories of Metz, Herman and Shen
    (1998), Statistics in Medicine 17: 1033–1053.

    These ratings give the points (Φ(−1), Φ(0)) and (Φ(0), Φ(1)), so a and b are 1, and the area is Φ(1/√2).

    >>> from rocviewer.core.curve import roc_curve
    >>> counts = [5000, 3413, 1587, 1587, 3413, 5000]
    >>> fit = fit_binormal(roc_curve([1, 1, 1, 0, 0, 0], [3, 2, 1, 3, 2, 1], counts=counts))
    >>> round(fit.a, 2), round(fit.b, 2), round(fit.auc, 2)
    (1.0, 1.0, 0.76)
    """
    points = _corners(curve)
    tp = curve.tp[points]
    fp = curve.fp[points]
    if len(points) < 4:
        return "the observed curve has too few corners to fit one"
    if not ((tp % curve.positives > 0) & (fp % curve.negatives > 0)).any():
        return "every point of the curve lies on the edge of the plot"
    one_case = (curve.positives + curve.negatives) / sum(curve.cases)  # so that the scale of weights has no say
    counts = np.diff(tp) / one_case, np.diff(fp) / one_case
    ill, well = map(_rough_edges, counts)
    b = float(ill.std() / well.std())
    a = float(ill.mean() - b * well.mean())
    values = np.concatenate([[a, b], (well + (ill - a) / b) / 2])
    likelihood = _likelihood(values, counts)
    for _ in range(_MOST_STEPS):
        try:
            step, gain = _step(values, counts)
        except np.linalg.LinAlgError:
            break
        if not (np.isfinite(step).all() and 1 / _STEEPEST < values[1] < _STEEPEST and abs(values[0]) < _STEEPEST):
            break
        if gain < _SETTLED * max(1, -1e-4 * likelihood) and np.abs(step[:2]).max() < 1e-3:
            return Binormal(float(values[0]), float(values[1]))
        trials = (values + step / 2**halvings for halvings in range(40))
        better = next((trial for trial in trials if _likelihood(trial, counts) >= likelihood), None)
        if better is None:
            break
        values = better
        likelihood = _likelihood(better, counts)
    return "the fit does not settle, as happens when the classes barely overlap"
