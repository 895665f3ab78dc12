"""Criteria that choose a threshold from the data, as one record each in `CRITERIA`."""

import math
from collections.abc import Callable
from dataclasses import dataclass, replace
from fractions import Fraction
from typing import Any, Literal, Protocol

import numpy as np
from numpy.typing import NDArray

from rocviewer.core.arrays import Ints
from rocviewer.core.planning import fewest_hits

Counts = NDArray[Any]  # floats for speed, or Python integers for exactness
_GRAIN = 1_000_000  # Counts that are scaled rates are not whole, and are compared in millionths of a case.
_WEIGHTED_PARTS = 10**12  # Sums of weights have any scale, and are compared in this many parts of their total.
WEIGHTED_NOISE = 1e-10  # Rates that differ by less do so only through the rounding of those sums.


class Classes(Protocol):
    """Whatever has two classes of some size: a curve or a matrix."""

    @property
    def positives(self) -> float:
        """How many have the condition."""

    @property
    def negatives(self) -> float:
        """How many are without the condition."""

    @property
    def is_weighted(self) -> bool:
        """Whether those are people estimated from weights, and not cases seen."""


class Points(Classes, Protocol):
    """The counts at each point of a curve."""

    @property
    def tp(self) -> Counts:
        """How many with the condition each point calls positive."""

    @property
    def fp(self) -> Counts:
        """How many without the condition each point calls positive."""


@dataclass(frozen=True)
class Stakes:
    """What a criterion needs to know, besides TP and FP, to give each point its merit."""

    positives: float
    negatives: float
    amount: Fraction  # the criterion's target or cost
    prevalence: Fraction

    def in_parts(self, grain: float) -> "Stakes":
        """The same with each case or person cut into this many parts, so that the classes are whole numbers."""
        return replace(self, positives=round(self.positives * grain), negatives=round(self.negatives * grain))


@dataclass(frozen=True)
class CriterionKind:
    """One way of choosing a threshold: its words for people, and the merit by which it ranks the points."""

    key: str
    title: str  # what a threshold that follows it is called
    # These texts have places for the {amount} and for a study's words for {sensitivity} and {specificity}.
    purpose: str  # in the menu
    label: str  # on the button
    meaning: str  # in the report
    merit: Callable[[Counts, Counts, Stakes], Counts]  # whole numbers from TP and FP; the largest wins
    amount: Literal["rate", "cost"] | None = None
    usual_amount: float | None = None
    guards: str | None = None  # the metric that its target is for
    depends_on_prevalence: bool = False  # on the stated one if it has a cost, and otherwise on the sample's
    promises: bool = False  # its target is for the exact lower confidence limit
    amount_label: str = ""  # beside the field for its amount


def _sensitive_enough(tp: Counts, fp: Counts, stakes: Stakes) -> Counts:
    meets = tp >= math.ceil(stakes.amount * stakes.positives)
    return np.where(meets, (stakes.negatives - fp) * (stakes.positives + 1) + tp, -1)


def _specific_enough(tp: Counts, fp: Counts, stakes: Stakes) -> Counts:
    meets = stakes.negatives - fp >= math.ceil(stakes.amount * stakes.negatives)
    return np.where(meets, tp * (stakes.negatives + 1) + stakes.negatives - fp, -1)


def cost_slope(cost: Fraction, prevalence: Fraction) -> Fraction:
    """The slope of the lines of equal expected cost in ROC space.

    A miss costs `cost` false alarms. Provost and Fawcett (2001), Machine Learning 42: 203–231.

    >>> cost_slope(Fraction(5), prevalence=Fraction(1, 10))  # 0.9 / (5 × 0.1)
    Fraction(9, 5)
    """
    return (1 - prevalence) / (cost * prevalence)


def _cheapest(tp: Counts, fp: Counts, stakes: Stakes) -> Counts:
    worth = cost_slope(stakes.amount, stakes.prevalence) * Fraction(stakes.positives) / Fraction(stakes.negatives)
    merit: Counts = tp * worth.denominator - fp * worth.numerator
    return merit


_RECORDS = (
    CriterionKind(
        "sens",
        "Screening",
        "Screening or follow-up: {sensitivity} at least",
        "{Sensitivity} ≥ {amount}",
        "the highest {specificity} with {sensitivity} of at least {amount}",
        _sensitive_enough,
        "rate",
        0.95,
        "sensitivity",
        amount_label="{Sensitivity} at least",
    ),
    CriterionKind(
        "spec",
        "Confirming",
        "Confirming: {specificity} at least",
        "{Specificity} ≥ {amount}",
        "the highest {sensitivity} with {specificity} of at least {amount}",
        _specific_enough,
        "rate",
        0.95,
        "specificity",
        amount_label="{Specificity} at least",
    ),
    CriterionKind(
        "sure-sens",
        "Promised screening",
        "A promise for new cases: {sensitivity} of at least",
        "Promise to find {amount}",
        "the highest {specificity} whose {sensitivity} has an exact lower limit of at least {amount}",
        _sensitive_enough,
        "rate",
        0.9,
        "sensitivity",
        promises=True,
        amount_label="{Sensitivity} of at least",
    ),
    CriterionKind(
        "sure-spec",
        "Promised confirming",
        "A promise for new cases: {specificity} of at least",
        "Promise to clear {amount}",
        "the highest {sensitivity} whose {specificity} has an exact lower limit of at least {amount}",
        _specific_enough,
        "rate",
        0.9,
        "specificity",
        promises=True,
        amount_label="{Specificity} of at least",
    ),
    CriterionKind(
        "youden",
        "Best balance",
        "Best balance (Youden)",
        "Best balance",
        "the largest sum of {sensitivity} and {specificity}",
        lambda tp, fp, stakes: tp * stakes.negatives - fp * stakes.positives,
    ),
    CriterionKind(
        "closest",
        "Closest to corner",
        "Closest to the corner",
        "Closest to corner",
        "the point nearest the top-left corner",
        lambda tp, fp, stakes: -(((stakes.positives - tp) * stakes.negatives) ** 2) - (fp * stakes.positives) ** 2,
    ),
    CriterionKind(
        "accuracy",
        "Fewest errors",
        "Fewest errors",
        "Fewest errors",
        "the fewest errors",
        lambda tp, fp, _: tp - fp,
        depends_on_prevalence=True,
    ),
    CriterionKind(
        "cost",
        "Least cost",
        "Least cost: one miss is worth this many false alarms",
        "1 miss = {amount} alarms",
        "the least cost when one miss is worth {amount} false alarms",
        _cheapest,
        "cost",
        5,
        depends_on_prevalence=True,
        amount_label="One miss is worth this many false alarms",
    ),
)
CRITERIA = {kind.key: kind for kind in _RECORDS}


def as_typed(value: float) -> Fraction:
    """The exact fraction that a typed decimal means, not the binary one nearest to it.

    >>> as_typed(0.95)
    Fraction(19, 20)
    """
    return Fraction(repr(float(value)))


def assumed_prevalence(curve: Classes, stated: float | None) -> Fraction:
    """The prevalence at which costs are weighed: the stated one, or else the sample's.

    >>> from rocviewer.core.confusion import Confusion
    >>> counts = Confusion(tp=9, fp=2, tn=28, fn=1)
    >>> assumed_prevalence(counts, None), assumed_prevalence(counts, 0.02)
    (Fraction(1, 4), Fraction(1, 50))
    """
    if stated is not None:
        return as_typed(stated)
    return Fraction(curve.positives) / Fraction(curve.positives + curve.negatives)


@dataclass(frozen=True)
class Choice:
    """The point of a curve that a criterion chose."""

    point: int
    tied: Ints  # the other points that meet the criterion equally


@dataclass(frozen=True)
class Criterion:
    """A way of choosing a threshold, by its key in `CRITERIA`, with its target or cost if it takes one.

    The default is the index of Youden (1950), Cancer 3: 32–35. Here it is 0.5 both at ≥ 4 and at ≥ 2.

    >>> from rocviewer.core.curve import cut_at, roc_curve
    >>> curve = roc_curve([0, 0, 1, 1], [1, 3, 2, 4])
    >>> choice = Criterion("youden").choose(curve)
    >>> cut_at(curve, choice.point), choice.tied.tolist()
    (Cut(rule='>=', value=2.0), [1])
    >>> cut_at(curve, Criterion("spec", 0.95).choose(curve).point)
    Cut(rule='>=', value=4.0)
    """

    key: str = "youden"
    amount: float | None = None

    @property
    def kind(self) -> CriterionKind:
        """The record that holds its words and its merit."""
        return CRITERIA[self.key]

    def guarded_cases(self, curve: Classes) -> float:
        """The size of the class that its target is for."""
        return curve.positives if self.kind.guards == "sensitivity" else curve.negatives

    def stakes(self, curve: Points, prevalence: float | None, confidence: float = 0.95) -> Stakes:
        """What its merit needs to know to rank the points of this curve.

        For a promise, the amount is the lowest observed rate that keeps it, or 100% if the cases are too few.
        """
        amount = as_typed(self.amount or 0)
        if self.kind.promises:
            if curve.is_weighted:
                raise ValueError("a promise rests on an exact limit, which weighted cases do not have")
            cases = int(self.guarded_cases(curve))
            needed = int(fewest_hits(np.array([cases]), float(amount), confidence)[0])
            amount = Fraction(min(needed, cases), cases)
        # Equivocal calls can put a target out of reach. The nearest that any threshold comes is then the target.
        grain = grain_of(curve)
        if self.kind.guards == "sensitivity":
            amount = min(amount, Fraction(round(curve.tp.max().item() * grain), round(curve.positives * grain)))
        elif self.kind.guards == "specificity":
            amount = min(amount, 1 - Fraction(round(curve.fp.min().item() * grain), round(curve.negatives * grain)))
        if self.kind.guards and curve.is_weighted:
            amount -= Fraction(WEIGHTED_NOISE)
        return Stakes(curve.positives, curve.negatives, amount, assumed_prevalence(curve, prevalence))

    def choose(self, curve: Points, prevalence: float | None = None, confidence: float = 0.95) -> Choice:
        """The most sensitive of the best points. Floats draw up a short list, and whole numbers decide."""
        stakes = self.stakes(curve, prevalence, confidence)
        tp = curve.tp
        fp = curve.fp
        if tp.dtype.kind == "f":
            grain = grain_of(curve)
            tp = np.rint(tp * grain).astype(np.int64)
            fp = np.rint(fp * grain).astype(np.int64)
            stakes = stakes.in_parts(grain)
        # A target's merit puts one count before another, so its small differences are real ones.
        has_noise = curve.is_weighted and not self.kind.guards
        rough = self.kind.merit(tp.astype(np.float64), fp.astype(np.float64), stakes)
        reach = (WEIGHTED_NOISE if has_noise else 1e-13) * max(rough.max(), -rough.min())
        best = np.flatnonzero(rough >= rough.max() - reach)
        if not has_noise:
            exact = self.kind.merit(tp[best].astype(object), fp[best].astype(object), stakes)
            best = best[exact == exact.max()]
        return Choice(int(best[-1]), best[:-1])


def grain_of(curve: Points) -> float:
    """Into how many parts each of a curve's counts is cut, to be compared as a whole number.

    >>> from rocviewer.core.curve import roc_curve
    >>> grain_of(roc_curve([0, 1], [1, 2]))
    1000000
    """
    return _WEIGHTED_PARTS / (curve.positives + curve.negatives) if curve.is_weighted else _GRAIN
