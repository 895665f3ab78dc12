"""A class's quantiles, and its median in resamples. Both are read off a curve, so no case is sorted again."""

import math
from typing import Literal

import numpy as np

from rocviewer.core.arrays import Amounts, Floats, Ints, distinct
from rocviewer.core.bootstrap import ROUNDS, Tick
from rocviewer.core.clustered_curve import ClusteredCurve
from rocviewer.core.clusters import cluster_strata
from rocviewer.core.curve import RocCurve
from rocviewer.core.unseen import unseen_cases
from rocviewer.core.weighted_curve import WeightedCurve

Side = Literal["positive", "negative"]
SIDES: tuple[Side, Side] = ("positive", "negative")
_ROUNDING = 1e-10  # Sums of weights that reach a share exactly must do so at any scale.
_LINES = 200
_ROUNDS_AT_ONCE = 100


def cumulative(curve: RocCurve, side: Side) -> Amounts:
    """How many of the class each point of the curve calls positive: cases or, with weights, estimated people.

    >>> from rocviewer.core.curve import roc_curve
    >>> cumulative(roc_curve([0, 0, 1, 1], [1, 3, 2, 4]), "negative").tolist()
    [0, 0, 1, 1, 2]
    """
    return curve.tp if side == "positive" else curve.fp


def _scores_at(curve: RocCurve, side: Side, places: Ints) -> Floats:
    """The scores of a class's cases at these places, which count from 0 in the curve's order."""
    return curve.scores[np.searchsorted(cumulative(curve, side), places, "right") - 1]


def _points_at(curve: RocCurve, side: Side, shares: Floats) -> Ints:
    """The first points that call more than these shares of the class positive, or else all of it."""
    upto = cumulative(curve, side)
    amounts: Floats = shares.clip(0, 1 - _ROUNDING) * upto[-1]
    return np.searchsorted(upto, amounts, "right")


def quantiles(curve: RocCurve, side: Side, shares: Floats) -> Floats:
    """For each share, the lowest result that at least so many of the class do not exceed.

    >>> from rocviewer.core.curve import roc_curve
    >>> curve = roc_curve([1, 1, 1, 1, 0], [10, 20, 30, 40, 5])
    >>> quantiles(curve, "positive", np.array([0.25, 0.6, 1.0])).tolist()
    [10.0, 30.0, 40.0]
    """
    if curve.is_weighted:
        passed = 1 - shares + _ROUNDING if curve.direction == "higher" else shares - _ROUNDING
        return curve.scores[_points_at(curve, side, passed) - 1]
    size = int(cumulative(curve, side)[-1])
    places = (np.ceil(shares * size).astype(np.int64) - 1).clip(0, size - 1)
    return _scores_at(curve, side, size - 1 - places if curve.direction == "higher" else places)


def middle(curve: RocCurve, side: Side) -> Floats:
    """The two results whose mean is the median, ascending. In a class of odd size they are one.

    >>> from rocviewer.core.curve import roc_curve
    >>> middle(roc_curve([1, 1, 1, 1, 0], [10, 20, 30, 40, 5]), "positive").tolist()
    [20.0, 30.0]
    """
    if curve.is_weighted:
        return np.sort(curve.scores[_points_at(curve, side, np.array([0.5 - _ROUNDING, 0.5 + _ROUNDING])) - 1])
    size = int(cumulative(curve, side)[-1])
    return np.sort(_scores_at(curve, side, np.array([(size - 1) // 2, size // 2])))


def resampled_middles(curve: RocCurve, side: Side, random: np.random.Generator, tick: Tick) -> Floats | None:
    """The two middle results of a class in each resample, with a column for each round.

    None for a single case or cluster, which cannot vary.

    >>> from rocviewer.core.curve import roc_curve
    >>> curve = roc_curve([1, 1, 0], [10, 20, 5])
    >>> middles = resampled_middles(curve, "positive", np.random.default_rng(1), lambda done: None)
    >>> np.unique(middles.mean(axis=0)).tolist()  # the medians that two draws from 10 and 20 can have
    [10.0, 15.0, 20.0]
    """
    if isinstance(curve, WeightedCurve):
        return _weighted_middles(curve, side, random, tick)
    size = int(cumulative(curve, side)[-1])
    if not isinstance(curve, ClusteredCurve):
        return _scores_at(curve, side, _places_among_cases(size, random)) if size > 1 else None
    members = curve.members[SIDES.index(side)]
    if (members == members[0]).all():
        return None
    has_ill, has_well = (np.bincount(clusters, minlength=curve.length) > 0 for clusters in curve.members)
    places = _places_among_clusters(members, cluster_strata(has_ill, has_well), curve.length, random, tick)
    return _scores_at(curve, side, places)


def _weighted_middles(curve: WeightedCurve, side: Side, random: np.random.Generator, tick: Tick) -> Floats | None:
    """The same for a weighted curve.

    Each resample also has a random part of a heavy case, since none can hold one that the study did not draw.
    """
    entries = curve.entries
    place = SIDES.index(side)
    if curve.cases[place] < 2:
        return None
    if entries.clusters is not None and not np.ptp(entries.clusters[entries.is_ill == (side == "positive")]):
        return None
    # The points lie thickest within six standard deviations of the middle.
    reach = 3 / math.sqrt(curve.worth[place])
    shares = np.append(np.linspace(0, 1, _LINES), np.linspace(0.5 - reach, 0.5 + reach, 2 * _LINES))
    points = distinct(np.append([0, len(curve.scores)], _points_at(curve, side, shares)))
    resample = curve.resampler(points)
    unseen = unseen_cases(curve, random)
    medians = []
    for done in range(0, ROUNDS, _ROUNDS_AT_ONCE):
        tick(done / ROUNDS)
        rounds = slice(done, done + _ROUNDS_AT_ONCE)
        upto = resample(random, _ROUNDS_AT_ONCE)[place]
        upto = upto + unseen.people[rounds, None] * (points > unseen.scores[rounds, None])
        halves = (upto[:, -1:] * share for share in (0.5 - _ROUNDING, 0.5 + _ROUNDING))
        medians.append([curve.scores[points[(upto > half).argmax(axis=1)] - 1] for half in halves])
    return np.hstack(medians)


def _places_among_cases(size: int, random: np.random.Generator) -> Ints:
    """The places of the two middle cases in each resample of so many independent ones.

    The k-th smallest of n uniform draws is Beta(k, n - k + 1), so the other draws need not be made.
    """
    rank = (size + 1) // 2
    first = random.beta(rank, size - rank + 1, ROUNDS)
    second = first if size % 2 else first + (1 - first) * random.beta(1, size - rank, ROUNDS)
    return np.minimum((np.array([first, second]) * size).astype(np.int64), size - 1)


def _places_among_clusters(
    members: Ints, strata: list[Ints], length: int, random: np.random.Generator, tick: Tick
) -> Ints:
    """The places of the two middle cases in each resample of whole clusters.

    Only the cases near the middle can be a resample's median. Clusters without one are drawn by their kind.
    """
    sizes = np.bincount(members, minlength=length)
    reach = math.ceil(3 * math.sqrt(sizes @ sizes)) + 1  # at least six standard deviations of the median's place
    start = max(len(members) // 2 - reach, 0)
    near = members[start : len(members) // 2 + reach]
    earlier = np.bincount(members[:start], minlength=length)
    # Clusters are of one kind if they agree in size and in cases before the middle. One that is near it stands alone.
    signature = earlier * (sizes.max() + 1) + sizes
    signature[near] = -1 - near
    _, examples, kind_of = np.unique(signature, return_index=True, return_inverse=True)
    kind_sizes = sizes[examples]
    kind_earlier = earlier[examples]
    urns = [np.unique(kind_of[stratum], return_counts=True) for stratum in strata]

    # Few large clusters leave many cases near the middle. Those are searched block by block.
    blocks = np.array_split(kind_of[near], math.isqrt(len(near) // len(examples)) or 1)
    block_starts = start + np.cumsum([0, *map(len, blocks)])
    in_block = np.array([np.bincount(block, minlength=len(examples)) for block in blocks])

    places = np.empty((2, ROUNDS), np.int64)
    for done in range(0, ROUNDS, _ROUNDS_AT_ONCE):
        tick(done / ROUNDS)
        drawn = _draw_kinds(urns, len(examples), random)
        totals = drawn @ kind_sizes
        before_block = np.cumsum(np.column_stack([drawn @ kind_earlier, drawn @ in_block.T]), axis=1)
        for row, wanted in enumerate(((totals - 1) // 2, totals // 2)):
            block_of_round = (before_block[:, 1:-1] <= wanted[:, None]).sum(axis=1)
            for block in distinct(block_of_round).tolist():
                rounds = np.flatnonzero(block_of_round == block)
                reached = before_block[rounds, block, None] + np.cumsum(drawn[rounds][:, blocks[block]], axis=1)
                passed = (reached[:, :-1] <= wanted[rounds, None]).sum(axis=1)
                places[row, done + rounds] = block_starts[block] + passed
    return places


def _draw_kinds(urns: list[tuple[Ints, Ints]], kinds: int, random: np.random.Generator) -> Ints:
    """How many clusters of each kind some resamples draw, a row for each. An urn has a stratum's clusters by kind."""
    chances = [(in_urn, int(clusters.sum()), clusters / clusters.sum()) for in_urn, clusters in urns]
    drawn = np.zeros((_ROUNDS_AT_ONCE, kinds), np.int64)
    for resample in drawn:
        for in_urn, draws, shares in chances:
            resample[in_urn] += random.multinomial(draws, shares)
    return drawn
