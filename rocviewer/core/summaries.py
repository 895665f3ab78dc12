"""Other one-number summaries of a curve: a part of its area, and average precision."""

from dataclasses import dataclass
from typing import Literal

import numpy as np

from rocviewer.core.bootstrap import Tick, grid_points, resamples
from rocviewer.core.curve import RocCurve


@dataclass(frozen=True)
class Span:
    """The part of a curve where specificity, or sensitivity, is at least `bound`."""

    axis: Literal["spec", "sens"]
    bound: float

    def area(self, tp: np.ndarray, fp: np.ndarray) -> float:
        """Interpolated linearly at the bound."""
        positives, negatives = float(tp[-1]), float(fp[-1])
        if self.axis == "sens":  # the same sum, on the curve turned over its other diagonal
            tp, fp, positives, negatives = negatives - fp[::-1], positives - tp[::-1], negatives, positives
        edge = (1 - self.bound) * negatives
        inside = min(int(np.searchsorted(fp, edge, "right")), len(fp))
        doubled = float(np.diff(fp[:inside]) @ (tp[1:inside] + tp[: inside - 1]))
        if inside < len(fp):
            width = edge - float(fp[inside - 1])
            rise = float(tp[inside] - tp[inside - 1]) * width / float(fp[inside] - fp[inside - 1])
            doubled += width * (2 * float(tp[inside - 1]) + rise)
        return doubled / (2 * positives * negatives)

    def standardized(self, area: float) -> float:
        """McClish (1989): 0.5 for chance and 1 for a perfect test, whatever the span."""
        most = 1 - self.bound
        return (1 + (area - most**2 / 2) / (most - most**2 / 2)) / 2


def partial_interval(curve: RocCurve, span: Span, confidence: float, seed: int, tick: Tick) -> tuple[float, float]:
    batches = resamples(curve, grid_points(curve, 1000), seed, tick)
    areas = [span.area(*rows) for batch in batches for rows in zip(*batch, strict=True)]
    low, high = np.quantile(areas, [(1 - confidence) / 2, (1 + confidence) / 2])
    return float(low), float(high)


def average_precision(curve: RocCurve) -> float:
    """The step sum. A trapezoid would overstate it (Davis and Goadrich 2006)."""
    rises = np.flatnonzero(curve.tp[1:] != curve.tp[:-1]) + 1
    tp = curve.tp[rises]
    return float(np.diff(tp, prepend=0) @ (tp / (tp + curve.fp[rises]))) / curve.positives
