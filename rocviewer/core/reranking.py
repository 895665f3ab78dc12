"""How markers rank in each of many folds or resamples of the cases, worked out for all those rounds at once."""

from collections.abc import Sequence

import numpy as np

from rocviewer.core.arrays import Floats, Ints, Mask
from rocviewer.core.bootstrap import Tick
from rocviewer.core.cases import Cases

_NO_VARIANCE = 1e-24
_NEARLY_PERFECT = 1e-9


def rankings(markers: Sequence[Floats], rows: Ints, cases: Cases, draws: Ints, tick: Tick) -> Ints:
    """For each round, the markers from the best to the worst, by the test that a screening uses.

    `rows` picks the cases from each marker's results. `draws` has a row for each round, which says how often each
    case is in it. The cases of a cluster are drawn together. With weights, the test is the screening's but for its
    half of a heavy case.

    Here the first marker separates the first three cases, and the second the last three.

    >>> ill = np.array([False, True, False, True])
    >>> markers = [np.array([1.0, 4, 3, 2]), np.array([4.0, 2, 1, 3])]
    >>> draws = np.array([[1, 1, 1, 0], [0, 1, 1, 1]])
    >>> rankings(markers, np.arange(4), Cases(ill, ~ill), draws, lambda done: None).tolist()
    [[0, 1], [1, 0]]
    """
    copies = np.ascontiguousarray(draws.T, np.float64)
    is_plain = cases.are_independent and cases.weights is None
    test = _RankTest(cases.positive, copies) if is_plain else _ObuchowskiTest(cases, copies)
    strengths = np.empty((len(markers), len(draws)))
    with np.errstate(divide="ignore", invalid="ignore"):
        for place, marker in enumerate(markers):
            if place % 64 == 0:
                tick(place / len(markers))
            strengths[place] = np.abs(test.z(marker[rows]))
    # A marker that is constant in a round, or lacks a class there, has NaN, which sorts last.
    return np.argsort(-strengths.T, axis=1, kind="stable")


def _rising(results: Floats) -> Ints:
    """The cases that have a result, from the lowest to the highest."""
    return np.argsort(results)[: np.count_nonzero(~np.isnan(results))]


def _running_totals(weights: Floats) -> Floats:
    totals = np.zeros((len(weights) + 1, weights.shape[1]))
    np.cumsum(weights, axis=0, out=totals[1:])
    return totals


def _weight_below(results: Floats, weights: Floats, cases: Ints, others: Ints) -> tuple[Floats, Floats]:
    """For each of `cases`, how many of the rising `others` lie below it, ties counting half; and how many there are."""
    totals = _running_totals(weights[others])
    below = totals[np.searchsorted(results[others], results[cases], "left")]
    below += totals[np.searchsorted(results[others], results[cases], "right")]
    below /= 2
    return below, totals[-1]


def _summed_products(a: Floats, b: Floats) -> Floats:
    sums: Floats = np.einsum("ij,ij->j", a, b)
    return sums


class _RankTest:
    """Mann and Whitney's test. `weights` has a row for each case and a column for each round."""

    def __init__(self, truth: Mask, weights: Floats) -> None:
        self._truth = truth
        self._weights = weights
        self._cubes = weights**3

    def z(self, results: Floats) -> Floats:
        order = _rising(results)
        ill = order[self._truth[order]]
        wins, negatives = _weight_below(results, self._weights, ill, order[~self._truth[order]])
        ill_weights = self._weights[ill]
        positives = ill_weights.sum(axis=0)
        cases = positives + negatives
        variance = positives * negatives * (cases**3 - self._cubed_runs(results, order)) / (12 * cases * (cases - 1))
        z: Floats = (_summed_products(ill_weights, wins) - positives * negatives / 2) / np.sqrt(variance)
        return z

    def _cubed_runs(self, results: Floats, order: Ints) -> Floats:
        """The sum of t³ over the runs of t equal results. A case that was drawn twice ties with itself."""
        ordered = results[order]
        starts_run = np.ones(len(order) + 1, np.bool_)
        starts_run[1:-1] = ordered[1:] != ordered[:-1]
        is_alone = starts_run[:-1] & starts_run[1:]
        # Most results stand alone, and one product sums all of their cubes.
        alone = np.zeros(len(results))
        alone[order[is_alone]] = 1
        edges = np.flatnonzero(np.append(starts_run[:-1][~is_alone], True))
        runs = np.diff(_running_totals(self._weights[order[~is_alone]])[edges], axis=0)
        cubed: Floats = alone @ self._cubes + _summed_products(runs, runs * runs)
        return cubed


class _ObuchowskiTest:
    """As `clusters.obuchowski`, where a cluster that was drawn twice counts as two. A case can be its own cluster."""

    def __init__(self, cases: Cases, copies: Floats) -> None:
        clusters = np.arange(len(cases)) if cases.clusters is None else cases.clusters
        self._truth = cases.positive
        self._people = None if cases.weights is None else (cases.weights / cases.weights.mean())[:, None]
        self._weights = copies if self._people is None else copies * self._people
        self._clusters = clusters
        rounds = copies.shape[1]
        self._copies = np.zeros((int(clusters.max()) + 1, rounds))
        self._copies[clusters] = copies
        self._cells = clusters[:, None] * rounds + np.arange(rounds)  # of each case and round, in a flat `_copies`

    def z(self, results: Floats) -> Floats:
        order = _rising(results)
        ill = order[self._truth[order]]
        well = order[~self._truth[order]]
        wins, negatives = _weight_below(results, self._weights, ill, well)
        losses, positives = _weight_below(results, self._weights, well, ill)
        pairs = positives * negatives
        area = _summed_products(self._weights[ill], wins) / pairs
        of_ill = self._by_cluster(ill, wins - area * negatives)
        of_well = self._by_cluster(well, (1 - area) * positives - losses)
        variance = (
            self._factor(ill) * _summed_products(self._copies * of_ill, of_ill)
            + self._factor(well) * _summed_products(self._copies * of_well, of_well)
            + 2 * self._factor(order) * _summed_products(self._copies * of_ill, of_well)
        ) / pairs**2
        # A marker that separates a fold perfectly has no variance there, and must still come first.
        distance = area - 0.5
        if self._people is not None:  # on the logit scale
            area = area.clip(_NEARLY_PERFECT, 1 - _NEARLY_PERFECT)
            distance = np.log(area / (1 - area)) * area * (1 - area)
        z: Floats = distance / np.sqrt(np.maximum(variance, _NO_VARIANCE))
        return z

    def _by_cluster(self, cases: Ints, deviations: Floats) -> Floats:
        if self._people is not None:
            deviations = deviations * self._people[cases]
        sums = np.bincount(self._cells[cases].ravel(), deviations.ravel(), self._copies.size)
        return sums.astype(np.float64, copy=False).reshape(self._copies.shape)

    def _factor(self, cases: Ints) -> Floats:
        """I / (I − 1), for the I clusters that hold these cases."""
        clusters = (np.bincount(self._clusters[cases], minlength=len(self._copies)) > 0) @ self._copies
        factor: Floats = clusters / (clusters - 1)
        return factor
