"""The heavy case that a weighted study happened not to draw, and that none of its resamples can therefore hold."""

from typing import NamedTuple

import numpy as np

from rocviewer.core.arrays import Floats, Ints
from rocviewer.core.bootstrap import ROUNDS, UNSEEN_CASES
from rocviewer.core.weighted_curve import WeightedCurve


class Unseen(NamedTuple):
    """One heavy case to add to each round of a bootstrap."""

    people: Floats  # a random part of the heaviest weight
    scores: Ints  # its place among the curve's scores


def unseen_cases(curve: WeightedCurve, random: np.random.Generator) -> Unseen:
    """A random part of a heavy case for each round of a bootstrap, of half its weight on average.

    Each has the result of one of the cases, of either class, that weigh at least half as much as the heaviest.

    This allowance is the program's own, after that which Fay (1999) makes for a rate.

    >>> from rocviewer.core.curve import roc_curve
    >>> curve = roc_curve([0, 0, 1, 1], [1, 3, 2, 4], weights=[1, 1, 1, 10])
    >>> unseen = unseen_cases(curve, np.random.default_rng(1))
    >>> set(curve.scores[unseen.scores].tolist()), round(unseen.people.mean())
    ({4.0}, 5)
    """
    entries = curve.entries
    heaviest = float(entries.weights.max())
    heavy = entries.by_score(np.where(entries.weights >= heaviest / 2, entries.people, 0.0))
    scores = random.choice(len(heavy), ROUNDS, p=heavy / heavy.sum())
    return Unseen(heaviest * random.gamma(UNSEEN_CASES, size=ROUNDS), scores)
