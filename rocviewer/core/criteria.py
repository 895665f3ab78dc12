"""Criteria that choose a threshold from the data."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from rocviewer.core.arrays import Ints
from rocviewer.core.curve import RocCurve


@dataclass(frozen=True)
class CriterionKind:
    key: str
    title: str
    meaning: str
    best_points: Callable[[RocCurve], Ints]  # all the points that tie for best, in the curve's order


def _youden(curve: RocCurve) -> Ints:
    merit = curve.tp * curve.negatives - curve.fp * curve.positives  # whole numbers, so ties are exact
    return np.flatnonzero(merit == merit.max())


CRITERIA = {
    kind.key: kind
    for kind in (CriterionKind("youden", "Best balance", "the largest sum of sensitivity and specificity", _youden),)
}


@dataclass(frozen=True)
class Choice:
    point: int
    tied: Ints  # the other points that meet the criterion equally


@dataclass(frozen=True)
class Criterion:
    key: str = "youden"

    @property
    def kind(self) -> CriterionKind:
        return CRITERIA[self.key]

    def choose(self, curve: RocCurve) -> Choice:
        """The most sensitive of the best points."""
        best = self.kind.best_points(curve)
        return Choice(int(best[-1]), best[:-1])
