"""The AUCs of thousands of markers at once, and how good the best would look by chance."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

import numpy as np

from rocviewer.core.arrays import Floats, Ints, Mask

Tick = Callable[[float | None], object]
_CELLS_AT_ONCE = 1 << 17
_MOST_ROUNDS = 1000
_FEWEST_ROUNDS = 100
_SHUFFLED_CASES = 100_000_000


@dataclass(frozen=True, eq=False)
class Areas:
    """One value for each marker, with higher results as positive. NaN where a figure does not exist."""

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
    ill = ranked.weights * positive[ranked.order]
    well = ranked.weights - ill
    positives, negatives, under_ill, under_well = ill.sum(axis=1), well.sum(axis=1), *map(ranked.below, (ill, well))
    cases = positives + negatives
    auc = _dot(ill, under_well) / (positives * negatives)
    of_ill = _dot(ill, (under_well / negatives[:, None] - auc[:, None]) ** 2) / (positives * (positives - 1))
    of_well = _dot(well, (1 - under_ill / positives[:, None] - auc[:, None]) ** 2) / (negatives * (negatives - 1))
    spread = _dot(ranked.weights, (under_ill + under_well - cases[:, None] / 2) ** 2)
    z = (auc - 0.5) * np.sqrt(positives * negatives * cases * (cases - 1) / spread)
    se = np.sqrt(of_ill + of_well)
    return np.array([auc, np.where(np.isfinite(se) & (se > 0), se, np.nan), z, positives, negatives])


def marker_areas(markers: Sequence[Floats], cases: Ints, positive: Mask, counts: Floats, tick: Tick) -> Areas:
    """`cases` picks from each marker's results. `positive` and `counts` describe those picked."""
    found = np.empty((5, len(markers)))
    for part in _blocks(markers, cases):
        tick(part.start / len(markers))
        with np.errstate(divide="ignore", invalid="ignore"):
            found[:, part] = _block_areas(_ranked(np.array(markers[part])[:, cases], counts), positive)
    return Areas(*found)


def false_discovery_rates(p: Floats) -> Floats:
    """Benjamini and Hochberg's (1995) q of each p."""
    order = p.argsort(kind="stable")
    q = np.empty(len(p))
    q[order] = np.minimum.accumulate((p[order] * len(p) / np.arange(1, len(p) + 1))[::-1])[::-1]
    return q


def best_by_chance(
    markers: Sequence[Floats], cases: Ints, positive: Mask, counts: Floats, seed: int, tick: Tick
) -> Floats:
    """For each shuffle of the labels, the AUC of the marker that would then come first."""
    rounds = min(max(_SHUFFLED_CASES // len(cases), _FEWEST_ROUNDS), _MOST_ROUNDS)
    prepared = []
    random = np.random.default_rng(seed)
    best = []
    for part in _blocks(markers, cases):
        tick(None)
        block = np.array(markers[part])[:, cases]
        ranked = _ranked(block, counts)
        ranks = np.empty(block.shape, np.float32)
        has = ~np.isnan(block)
        np.put_along_axis(ranks, ranked.order, centred := ranked.centred(), 1)
        size = ranked.weights.sum(axis=1)
        prepared.append(
            (ranks * has, has, size[:, None], (_dot(ranked.weights, centred**2) / size / (size - 1))[:, None])
        )
    together = max(30 * _CELLS_AT_ONCE // len(cases), 1)
    for done in range(0, rounds, together):
        labels = np.array([_shuffled(random, positive, counts) for _ in range(min(together, rounds - done))], "f").T
        strongest = np.zeros(labels.shape[1])
        areas = np.full(labels.shape[1], 0.5)
        each = np.arange(labels.shape[1])
        for ranks, has, size, variance in prepared:
            tick(done / rounds)
            ill = labels.sum(axis=0, keepdims=True) if has.all() else has.astype(np.float32) @ labels
            excess = np.abs(ranks @ labels)
            pairs = np.broadcast_to(ill * (size - ill), (len(ranks), len(each)))
            strength = np.divide(excess**2, pairs * variance, out=np.zeros(excess.shape), where=pairs > 0)
            first = strength.argmax(axis=0), each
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
