"""The ways of drawing a resample of a curve's cases. Each gives cumulative TP and FP, with a row for each round."""

from collections.abc import Callable

import numpy as np

from rocviewer.core.arrays import Floats, Ints

Draw = Callable[[np.random.Generator, int], Floats]  # of one class, for so many rounds
Resampler = Callable[[np.random.Generator, int], tuple[Floats, Floats]]
_CASES_FOR_EACH_STEP = 8  # With fewer, picking cases is quicker than one draw for each step.
_FEW_CASES = 2000
_CELLS_AT_ONCE = 1_000_000


def by_class(ill: Draw, well: Draw) -> Resampler:
    """A resampler that draws each class by itself, so that both keep their sizes.

    >>> resample = by_class(of_counts(np.array([0, 3, 3])), of_counts(np.array([0, 0, 2])))
    >>> tp, fp = resample(np.random.default_rng(1), 1)  # Each class has only one score to draw.
    >>> tp.tolist(), fp.tolist()
    ([[0.0, 3.0, 3.0]], [[0.0, 0.0, 2.0]])
    """
    return lambda random, rounds: (ill(random, rounds), well(random, rounds))


def by_cluster(
    one_round: Callable[[np.random.Generator], tuple[Floats, Floats]], sizes: tuple[float, float]
) -> Resampler:
    """A resampler that draws whole clusters, given a function that does so for one round.

    Whole clusters bring other numbers of cases, so each class is scaled back to its own size.

    >>> resample = by_cluster(lambda random: (np.array([0, 1, 4]), np.array([0, 1, 2])), sizes=(8, 10))
    >>> tp, fp = resample(np.random.default_rng(1), 1)
    >>> tp.tolist(), fp.tolist()
    ([[0.0, 2.0, 8.0]], [[0.0, 5.0, 10.0]])
    """

    def resample(random: np.random.Generator, rounds: int) -> tuple[Floats, Floats]:
        ill, well = np.array([one_round(random) for _ in range(rounds)]).swapaxes(0, 1)
        return ill * sizes[0] / ill[:, -1:], well * sizes[1] / well[:, -1:]

    return resample


def of_counts(cumulative: Ints) -> Draw:
    """The draw, with replacement, of a class whose cases all count alike.

    >>> drawn = of_counts(np.array([0, 1, 2]))(np.random.default_rng(1), 100)
    >>> np.unique(drawn, axis=0).tolist()  # The first of two cases comes never, once or twice.
    [[0.0, 0.0, 2.0], [0.0, 1.0, 2.0], [0.0, 2.0, 2.0]]
    """
    steps = np.diff(cumulative)
    total = int(cumulative[-1])

    def draw(random: np.random.Generator, rounds: int) -> Floats:
        if total <= _CASES_FOR_EACH_STEP * len(steps):
            step_of_case = np.repeat(np.arange(1, len(cumulative)), steps)
            drawn = _summed(step_of_case[random.integers(0, total, (rounds, total))], None, len(cumulative))
        else:
            drawn = np.zeros((rounds, len(cumulative)))
            filled = np.flatnonzero(steps)
            drawn[:, filled + 1] = random.multinomial(total, steps[filled] / total, rounds)
        return np.cumsum(drawn, axis=1, out=drawn)

    return draw


def of_weights(places: Ints, weights: Floats, counts: Ints, length: int) -> Draw:
    """The draw, with replacement, of a class whose cases carry their weights.

    Each entry first counts at its place, of `length` in all. Every resample is scaled back to the class's own total.

    >>> draw = of_weights(places=np.array([1, 2]), weights=np.array([1.0, 3.0]), counts=np.array([1, 1]), length=3)
    >>> np.unique(draw(np.random.default_rng(1), 100), axis=0).tolist()  # The light case comes never, once or twice.
    [[0.0, 0.0, 4.0], [0.0, 1.0, 4.0], [0.0, 4.0, 4.0]]
    """
    total = float(weights @ counts)
    if counts.sum() <= max(_FEW_CASES, length):
        amounts = _picked(np.repeat(places, counts), np.repeat(weights, counts), length)
    else:
        amounts = _pooled(places, weights, counts, length)

    def draw(random: np.random.Generator, rounds: int) -> Floats:
        together = max(_CELLS_AT_ONCE // max(_FEW_CASES, length), 1)
        parts = [amounts(random, min(together, rounds - done)) for done in range(0, rounds, together)]
        drawn = np.cumsum(np.vstack(parts), axis=1)
        scaled: Floats = drawn / drawn[:, -1:] * total
        return scaled

    return draw


def _picked(places: Ints, weights: Floats, length: int) -> Draw:
    def amounts(random: np.random.Generator, rounds: int) -> Floats:
        picks = random.integers(0, len(places), (rounds, len(places)))
        return _summed(places[picks], weights[picks], length)

    return amounts


def _pooled(places: Ints, weights: Floats, counts: Ints, length: int) -> Draw:
    """The cases of one place and of about one weight are drawn at once, so the work does not grow with their number.

    A pool is a Poisson number of equal cases, with the mean and the variance that drawing its own would give.
    """
    weight_bands = (np.log(weights.max() / weights) / 2).astype(np.int64)
    keys, pool = np.unique(weight_bands * length + places, return_inverse=True)
    people = np.bincount(pool, weights * counts)
    weight = np.bincount(pool, weights * weights * counts) / people

    def amounts(random: np.random.Generator, rounds: int) -> Floats:
        drawn = random.poisson(people / weight, (rounds, len(keys))) * weight
        return _summed(np.broadcast_to(keys % length, drawn.shape), drawn, length)

    return amounts


def _summed(places: Ints, amounts: Floats | None, length: int) -> Floats:
    """For each row, the sum of its amounts at each place."""
    rounds = len(places)
    cells = (places + length * np.arange(rounds)[:, None]).ravel()
    sums = np.bincount(cells, None if amounts is None else amounts.ravel(), rounds * length)
    return sums.astype(np.float64, copy=False).reshape(rounds, length)
