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
    a: float
    b: float

    @property
    def auc(self) -> float:
        return NormalDist().cdf(self.a / math.hypot(1, self.b))

    def outline(self) -> tuple[Floats, Floats]:
        from scipy.special import ndtr

        z = np.concatenate([[-np.inf], np.linspace(-6, 6, 150), [np.inf]])
        return ndtr(z), ndtr(self.a + self.b * z)


def _corners(curve: RocCurve) -> Ints:
    """A run of one class is one category, which loses nothing (Metz, Herman and Shen 1998)."""
    kinds = (np.diff(curve.tp) > 0) + 2 * (np.diff(curve.fp) > 0)
    points = np.flatnonzero((kinds[1:] != kinds[:-1]) | (kinds[1:] == 3)) + 1
    if len(points) > _MOST_CATEGORIES:
        points = points[np.linspace(0, len(points) - 1, _MOST_CATEGORIES).astype(np.int64)]
    return distinct(points, np.array([0, len(curve.scores)]))


def _chances(z: Floats) -> Floats:
    from scipy.special import ndtr

    edges = np.concatenate([[-np.inf], z, [np.inf]])
    chances: Floats = np.where(edges[1:] < 0, np.diff(ndtr(edges)), -np.diff(ndtr(-edges)))
    return chances


def _likelihood(values: Floats, counts: tuple[Floats, Floats]) -> float:
    a = values[0]
    b = values[1]
    z = values[2:]
    if b <= 0 or (np.diff(z) <= 0).any():
        return -math.inf
    sides = zip(counts, (a + b * z, z), strict=True)
    return sum(float(own @ np.log(_chances(edges).clip(1e-300))) for own, edges in sides)


def _step(values: Floats, counts: tuple[Floats, Floats]) -> tuple[Floats, float]:
    """Fisher's scoring step, and the gain that it promises."""
    a = values[0]
    b = values[1]
    z = values[2:]
    score = np.zeros(len(values))
    information = np.zeros((len(values), len(values)))
    for own, edges, is_ill in zip(counts, (a + b * z, z), (True, False), strict=True):
        slopes = np.column_stack([np.full(len(z), float(is_ill)), z * is_ill, np.eye(len(z)) * (b if is_ill else 1)])
        slopes *= (np.exp(-(edges**2) / 2) / math.sqrt(2 * math.pi))[:, None]
        changes = np.diff(slopes, axis=0, prepend=0, append=0)
        chances = _chances(edges).clip(1e-300)
        score += (own / chances) @ changes
        information += own.sum() * (changes.T / chances) @ changes
    step = np.linalg.solve(information, score).astype(np.float64)
    return step, float(step @ score)


def fit_binormal(curve: RocCurve) -> Binormal | str:
    """The curve, or why these data have none."""
    from scipy.special import ndtri

    points = _corners(curve)
    tp = curve.tp[points]
    fp = curve.fp[points]
    if len(points) < 4:
        return "the observed curve has too few corners to fit one"
    if not ((tp % curve.positives > 0) & (fp % curve.negatives > 0)).any():
        return "every point of the curve lies on the edge of the plot"
    one_case = (curve.positives + curve.negatives) / sum(curve.cases)  # so that the scale of weights has no say
    counts = np.diff(tp) / one_case, np.diff(fp) / one_case
    ill, well = (ndtri((padded := np.cumsum(own + 0.5 / len(own) ** 0.5))[:-1] / padded[-1]) for own in counts)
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
        sizes = (values + step / 2**halvings for halvings in range(40))
        if (better := next((one for one in sizes if _likelihood(one, counts) >= likelihood), None)) is None:
            break
        values = better
        likelihood = _likelihood(better, counts)
    return "the fit does not settle, as happens when the classes barely overlap"
