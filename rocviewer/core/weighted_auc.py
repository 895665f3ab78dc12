"""The area under a weighted curve, with an interval that allows for a heavy case that happened not to be drawn."""

import math
from dataclasses import dataclass

from rocviewer.core.arrays import Floats
from rocviewer.core.auc import Auc, score_interval
from rocviewer.core.intervals import least_significant, normal_quantile, two_sided_p

_NO_SPREAD = 1e-12


@dataclass(frozen=True, eq=False)
class Placements:
    """One class at each distinct score, with the share of the other class that it is ranked rightly against."""

    shares: Floats
    squares: Floats  # the sum of the squares of the weights
    people: float
    cases: int

    def spread(self, area: float) -> float:
        """The weighted sum of squares about this area."""
        deviations = self.shares - area
        deviations *= deviations
        return float(deviations @ self.squares)

    @property
    def correction(self) -> float:
        """The factor n/(n − 1), with which equal weights give DeLong's variance."""
        return self.cases / max(self.cases - 1, 1)

    @property
    def worth(self) -> float:
        """How many cases of equal weight would be as precise as these (Kish 1965, Survey Sampling)."""
        return self.people**2 / float(self.squares.sum())


@dataclass(frozen=True)
class Area:
    """An AUC with its variance, whose interval and test are made on the logit scale."""

    value: float
    variance: float

    @property
    def has_spread(self) -> bool:
        """Whether it has a variance and lies between 0 and 1, as `limits` and `z` need."""
        return self.variance > _NO_SPREAD**2 and _NO_SPREAD < self.value < 1 - _NO_SPREAD

    @property
    def _logit(self) -> tuple[float, float]:
        """The log of its odds, and the standard error of that."""
        return math.log(self.value / (1 - self.value)), math.sqrt(self.variance) / (self.value * (1 - self.value))

    def limits(self, confidence: float) -> tuple[float, float]:
        """The interval of the logit, turned back into areas."""
        centre, error = self._logit
        margin = normal_quantile(confidence) * error
        return (1 + math.tanh((centre - margin) / 2)) / 2, (1 + math.tanh((centre + margin) / 2)) / 2

    @property
    def z(self) -> float:
        """How many standard errors its logit lies above that of 0.5."""
        centre, error = self._logit
        return centre / error


def linearised(area: float, ill: Placements, well: Placements) -> Area:
    """The area with its linearised variance, from the placements of both classes.

    Binder (1983), International Statistical Review 51: 279–292. Equal weights give DeLong's variance, here 0.125/2 for
    each class.

    >>> import numpy as np
    >>> side = Placements(shares=np.array([0.5, 1.0]), squares=np.array([1.0, 1.0]), people=2.0, cases=2)
    >>> linearised(0.75, side, side)
    Area(value=0.75, variance=0.125)
    """
    return Area(area, sum(side.correction * side.spread(area) / side.people**2 for side in (ill, well)))


def with_half_a_case(
    area: float, side: Placements, other: Placements, weight: float, share: float, effect: float
) -> Area:
    """The area once half a case of this weight, ranked rightly against this share, is added to one class.

    Clusters multiply the variance by `effect`, and the case would have brought as many like it.

    This allowance is the program's own, after that which Fay (1999) makes for a rate.

    >>> import numpy as np
    >>> side = Placements(shares=np.array([0.5, 1.0]), squares=np.array([1.0, 1.0]), people=2.0, cases=2)
    >>> with_half_a_case(0.75, side, side, weight=2.0, share=0.0, effect=1.0).value  # (0.5 + 1 + 0) / 3
    0.5
    """
    weight *= effect
    people = side.people + weight / 2
    value = (area * side.people + share * weight / 2) / people
    of_side = side.correction * (effect * side.spread(value) + weight**2 / 2 * (share - value) ** 2) / people**2
    # The other class's placements hardly move, so its part of the variance stays.
    of_other = effect * other.correction * other.spread(area) / other.people**2
    return Area(value, of_side + of_other)


def weighted_auc(area: Area, padded: list[Area], worth: tuple[float, float], confidence: float) -> Auc:
    """The area with the outer limits of its logit interval and of those that have half a case added.

    This rule is the program's own. An area without spread takes Newcombe's score interval in place of its logit one.

    Here the logits are 0 ± 1.96 × 0.2 and, with half a case, −0.405 ± 1.96 × 0.25.

    >>> auc = weighted_auc(Area(0.5, 0.05**2), [Area(0.4, 0.06**2)], (50, 50), 0.95)
    >>> auc.value, round(auc.low, 3), round(auc.high, 3)
    (0.5, 0.29, 0.597)
    """
    others = [other for other in padded if other.has_spread]
    limits = [other.limits(confidence) for other in others]
    if not area.has_spread:
        limits.append(score_interval(area.value, *worth, confidence))
        return Auc(area.value, min(low for low, _ in limits), max(high for _, high in limits), None, None, "score")
    limits.append(area.limits(confidence))
    z = least_significant([version.z for version in (area, *others)])
    low = min(low for low, _ in limits)
    high = max(high for _, high in limits)
    return Auc(area.value, low, high, math.sqrt(area.variance), two_sided_p(z), "weighted")
