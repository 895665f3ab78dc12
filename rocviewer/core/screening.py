"""The AUCs of thousands of markers at once, and how good the best would look by chance."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

import numpy as np

from rocviewer.core.arrays import Floats, Ints, Mask

Progress = Callable[[float | None], object]  # Unlike a `Tick`, it is told None while the share done is unknown.

_CELLS_AT_ONCE = 1 << 17
_MOST_ROUNDS = 1000
_FEWEST_ROUNDS = 100
_SHUFFLED_CASES = 100_000_000


@dataclass(frozen=True, eq=False)
class Areas:
    """The markers' figures, with one value for each and higher results as positive. NaN where one does not exist."""

    auc: Floats
    se: Floats  # DeLong's
    z: Floats  # of the rank test; NaN for a marker that is constant or lacks a class
    positives: Floats
    negatives: Floats


@dataclass(frozen=True, eq=False)
class _Ranked:
    """A block of markers, each sorted by itself. A missing result comes last, and has no weight."""

    order: Ints
    weights: Floats
    run_starts: Ints | None  # These bound each place's run of equal results, where there are any.
    run_ends: Ints | None

    def below(self, weights: Floats) -> Floats:
        """At each place, the weight of the lower results and half that of the equal ones."""
        through: Floats = weights.cumsum(axis=1)
        if self.run_starts is None or self.run_ends is None:
            through -= weights / 2
            return through
        middle: Floats = ((through - weights).take(self.run_starts) + through.take(self.run_ends)) / 2
        return middle

    def centred(self) -> Floats:
        """Mid-ranks, less their mean."""
        centred: Floats = self.below(self.weights) - self.weights.sum(axis=1, keepdims=True) / 2
        return centred


def _ranked(block: Floats, counts: Floats) -> _Ranked:
    order = block.argsort(axis=1)
    values = np.take_along_axis(block, order, 1)
    weights = counts[order] * ~np.isnan(values)
    is_new = np.ones(block.shape, np.bool_)
    is_new[:, 1:] = values[:, 1:] != values[:, :-1]
    if is_new.all():
        return _Ranked(order, weights, None, None)
    starts = np.flatnonzero(is_new)
    runs = is_new.cumsum().reshape(block.shape) - 1
    return _Ranked(order, weights, starts[runs], np.append(starts[1:], block.size)[runs] - 1)


def _blocks(markers: Sequence[Floats], cases: Ints) -> list[slice]:
    size = max(_CELLS_AT_ONCE // len(cases), 1)
    return [slice(start, start + size) for start in range(0, len(markers), size)]


def _dot(a: Floats, b: Floats) -> Floats:
    products: Floats = np.einsum("ij,ij->i", a, b)
    return products


def _block_areas(ranked: _Ranked, positive: Mask) -> Floats:
    """A row for each field of `Areas`, with a column for each marker of the block."""
    ill = ranked.weights * positive[ranked.order]
    well = ranked.weights - ill
    positives = ill.sum(axis=1)
    negatives = well.sum(axis=1)
    under_ill = ranked.below(ill)
    under_well = ranked.below(well)
    cases = positives + negatives
    auc = _dot(ill, under_well) / (positives * negatives)
    of_ill = _dot(ill, (under_well / negatives[:, None] - auc[:, None]) ** 2) / (positives * (positives - 1))
    of_well = _dot(well, (1 - under_ill / positives[:, None] - auc[:, None]) ** 2) / (negatives * (negatives - 1))
    spread = _dot(ranked.weights, (under_ill + under_well - cases[:, None] / 2) ** 2)
    z = (auc - 0.5) * np.sqrt(positives * negatives * cases * (cases - 1) / spread)
    se = np.sqrt(of_ill + of_well)
    return np.array([auc, np.where(np.isfinite(se) & (se > 0), se, np.nan), z, positives, negatives])


def marker_areas(markers: Sequence[Floats], cases: Ints, positive: Mask, counts: Floats, tick: Progress) -> Areas:
    """Every marker's AUC, with DeLong's (1988) standard error and the z of Mann and Whitney's (1947) test.

    `cases` picks from each marker's results. `positive` and `counts` describe those picked.

    >>> markers = [np.array([1.0, 3, 2, 4]), np.array([4.0, np.nan, 2, 1])]
    >>> ill = np.array([False, False, True, True])
    >>> areas = marker_areas(markers, np.arange(4), ill, np.ones(4), lambda done: None)
    >>> areas.auc.tolist(), areas.negatives.tolist()
    ([0.75, 0.0], [2.0, 1.0])
    """
    figures = np.empty((5, len(markers)))
    for part in _blocks(markers, cases):
        tick(part.start / len(markers))
        with np.errstate(divide="ignore", invalid="ignore"):
            figures[:, part] = _block_areas(_ranked(np.array(markers[part])[:, cases], counts), positive)
    return Areas(*figures)


def false_discovery_rates(p: Floats) -> Floats:
    """The q of each p: the lowest false discovery rate at which it would count as a finding.

    Benjamini and Hochberg (1995), Journal of the Royal Statistical Society B 57: 289–300. The k-th smallest of m is
    multiplied by m/k, and none may exceed a later one.

    >>> false_discovery_rates(np.array([0.01, 0.04, 0.03])).round(6).tolist()
    [0.03, 0.04, 0.04]
    """
    order = p.argsort(kind="stable")
    q = np.empty(len(p))
    scaled = p[order] * len(p) / np.arange(1, len(p) + 1)
    q[order] = np.minimum.accumulate(scaled[::-1])[::-1]
    return q


def best_by_chance(
    markers: Sequence[Floats], cases: Ints, positive: Mask, counts: Floats, seed: int, tick: Progress
) -> Floats:
    """For each shuffle of the labels, the AUC of the marker that would then come first.

    This is the permutation distribution of the best of many. Each AUC is taken in the marker's better direction.

    >>> ill = np.array([False, False, True, True])
    >>> best = best_by_chance([np.array([1.0, 2, 3, 4])], np.arange(4), ill, np.ones(4), 1, lambda done: None)
    >>> np.unique(best).tolist()  # 2, 3 or 4 of the four pairs
    [0.5, 0.75, 1.0]
    """
    rounds = min(max(_SHUFFLED_CASES // len(cases), _FEWEST_ROUNDS), _MOST_ROUNDS)
    prepared = []
    random = np.random.default_rng(seed)
    best = []
    for part in _blocks(markers, cases):
        tick(None)
        block = np.array(markers[part])[:, cases]
        ranked = _ranked(block, counts)
        ranks = np.empty(block.shape, np.float32)
        has_result = ~np.isnan(block)
        centred = ranked.centred()
        np.put_along_axis(ranks, ranked.order, centred, 1)
        size = ranked.weights.sum(axis=1)
        variance = _dot(ranked.weights, centred**2) / size / (size - 1)
        prepared.append((ranks * has_result, has_result, size[:, None], variance[:, None]))
    together = max(30 * _CELLS_AT_ONCE // len(cases), 1)
    for done in range(0, rounds, together):
        shuffles = [_shuffled(random, positive, counts) for _ in range(min(together, rounds - done))]
        labels = np.array(shuffles, np.float32).T
        strongest = np.zeros(labels.shape[1])
        areas = np.full(labels.shape[1], 0.5)
        columns = np.arange(labels.shape[1])
        for ranks, has_result, size, variance in prepared:
            tick(done / rounds)
            ill = labels.sum(axis=0, keepdims=True) if has_result.all() else has_result.astype(np.float32) @ labels
            excess = np.abs(ranks @ labels)
            pairs = np.broadcast_to(ill * (size - ill), (len(ranks), len(columns)))
            strength = np.divide(excess**2, pairs * variance, out=np.zeros(excess.shape), where=pairs > 0)
            first = strength.argmax(axis=0), columns
            wins = strength[first] > strongest
            strongest[wins] = strength[first][wins]
            areas[wins] = 0.5 + excess[first][wins] / pairs[first][wins]
        best.append(areas)
    return np.concatenate(best).clip(max=1)


def _shuffled(random: np.random.Generator, positive: Mask, counts: Floats) -> Mask | Ints:
    """How many of each entry's cases are now positive."""
    if (counts == 1).all():
        return random.permutation(positive)
    return random.multivariate_hypergeometric(counts.astype(np.int64), int(counts[positive].sum()))
