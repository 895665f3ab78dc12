"""Finds what decided who was verified: a small tree of cuts over the columns, whose like leaves are then pooled."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import pairwise

import numpy as np

from rocviewer.core.arrays import Floats, Ints, Mask
from rocviewer.data.dataset import Dataset
from rocviewer.data.formulas.evaluation import Evaluation
from rocviewer.data.formulas.syntax import column_text
from rocviewer.data.weighting.strata import sorted_by
from rocviewer.data.weighting.strata_columns import candidates
from rocviewer.data.weighting.strata_cuts import best_edge, fit, parting_at
from rocviewer.data.weighting.strata_levels import Screened, TestLevels
from rocviewer.data.weighting.verification import MOST_STRAYS
from rocviewer.support.errors import InputError

_MOST_SPLITS = 8
_MOST_RIVALS = 4
_FALSE_SPLITS = 0.01  # the chance of splitting cases whose verification was random
_DISTINCT = 10.83  # Leaves with less evidence of a difference than this, which is p = 0.001, are pooled.
_CLEAR = 15.0  # more evidence than a split needs, before the user's own rule is doubted
_AS_GOOD = 8.0  # A rule from other cases may fit this much worse than one that was tuned to these.
_OTHER_COLUMN = 0.9  # Its evidence counts for less, so that a test wins over a column that is derived from it.
_LEAST_ODDS_RATIO = 3.0  # of being verified, across a split on such a column


@dataclass(frozen=True, eq=False)
class _Leaf:
    conditions: tuple[str, ...]
    members: Ints
    tally: Floats  # not verified, and verified


@dataclass(frozen=True)
class _Split:
    evidence: float
    levels: TestLevels
    level: int  # where the upper side begins. 0 parts only those who have a rank from those who have none.


def found_formulas(dataset: Dataset, blank: Mask, may_ask: bool = True, is_proven: bool = False) -> tuple[str, ...]:
    """The rule that the cases show for who was verified: a formula for each stratum but the least verified.

    `is_proven` says that the verified are known to differ.
    """
    screened = Screened.of(dataset, blank)
    tests = candidates(dataset, screened, may_ask)
    if not tests:
        return ()
    pools = _pooled(_leaves(screened, tests, is_proven))
    if len(pools) < 2:
        return ()
    wording = _Wording(dataset, screened)
    formulas = tuple(wording.of(pool) for pool in pools[:-1])
    if _tally(pools[-1])[1] and _unrepresented(dataset, screened, formulas) >= MOST_STRAYS:
        # A few missing results would make a stratum of their own, in which nobody happened to be verified.
        return tuple(f"not missing({formula}) and ({formula})" for formula in formulas)
    return formulas


def found_again(dataset: Dataset, blank: Mask, is_proven: bool) -> tuple[str, ...]:
    """The rule for these cases. One that was found earlier stays if it fits them as well, since few cases show less."""
    earlier = dataset.choice.verified_by
    formulas = found_formulas(dataset, blank, is_proven=is_proven)
    if not earlier or earlier == formulas:
        return formulas
    screened = Screened.of(dataset, blank)
    try:
        before = _strata_tally(dataset, screened, earlier)
    except InputError:  # These cases lack a column of it.
        return formulas
    after = _strata_tally(dataset, screened, formulas)
    return earlier if fit(before).sum() >= fit(after).sum() - _AS_GOOD else formulas


def unexplained_by(dataset: Dataset, blank: Mask) -> str | None:
    """The column on which verification clearly depends within a stratum of the dataset's rule, if any."""
    screened = Screened.of(dataset, blank)
    codes = _strata_codes(dataset, screened, dataset.choice.verified_by)
    leaves = [_leaf_of(screened, (), np.flatnonzero(codes == code)) for code in np.unique(codes)]
    mixed = [leaf for leaf in leaves if leaf.tally.all()]
    tests = candidates(dataset, screened, may_ask=False) if mixed else []
    if not tests:
        return None
    best = max((_best_split(leaf, tests) for leaf in mixed), key=lambda split: split.evidence)
    return best.levels.name if best.evidence > _needed(tests) + 2 * math.log(len(mixed)) + _CLEAR else None


def _leaf_of(screened: Screened, conditions: tuple[str, ...], members: Ints) -> _Leaf:
    return _Leaf(conditions, members, screened.tally(np.zeros(len(members), np.uint8), 1, members)[0])


def _needed(tests: Sequence[TestLevels]) -> float:
    """The evidence that a split needs, which grows with the number of cuts that were tried."""
    return 2 * math.log(sum(levels.count for levels in tests) / _FALSE_SPLITS) - 3


def _leaves(screened: Screened, tests: Sequence[TestLevels], is_proven: bool) -> list[_Leaf]:
    needed = _needed(tests)
    root = _leaf_of(screened, (), np.arange(len(screened.entries)))
    splits = {root: _best_split(root, tests)}
    for done in range(_MOST_SPLITS):
        leaf = max(splits, key=lambda candidate: splits[candidate].evidence)
        # Where a difference is known already, the first split need not prove it.
        if splits[leaf].evidence <= (0 if is_proven and not done else needed):
            break
        for condition, members in _branches(leaf, splits.pop(leaf)):
            branch = _leaf_of(screened, (*leaf.conditions, condition), members)
            splits[branch] = _best_split(branch, tests)
    return list(splits)


def _best_split(leaf: _Leaf, tests: Sequence[TestLevels]) -> _Split:
    splits = [_split_by(leaf, levels) for levels in tests] if leaf.tally.all() else []
    splits.sort(key=lambda split: -_merit(split))
    # Levels are coarse, so the column that decided can trail a graded copy of itself until its cut is exact.
    rivals = [split for split in splits[:_MOST_RIVALS] if split.evidence > splits[0].evidence / 2]
    if len(rivals) > 1:
        splits = [_with_exact_cut(leaf, split) for split in rivals]
    best = max(splits, key=_merit, default=_Split(0, tests[0], 0))
    return replace(best, evidence=_merit(best))


def _merit(split: _Split) -> float:
    return split.evidence if split.levels.is_test else _OTHER_COLUMN * split.evidence - _CLEAR


def _split_by(leaf: _Leaf, levels: TestLevels) -> _Split:
    tally = levels.tally(leaf.members)
    gain, level = best_edge(tally[:-1])
    if gain <= 0 and levels.asides:  # The test's only say here may be through its equivocal results.
        return _Split(float(fit(tally[-1]) + fit(tally[:-1].sum(axis=0)) - fit(leaf.tally)), levels, 0)
    return _Split(gain if levels.is_test or _is_steep(tally[:-1], level) else 0.0, levels, level)


def _with_exact_cut(leaf: _Leaf, split: _Split) -> _Split:
    levels = split.levels
    if not split.level or split.evidence <= 0:
        return split
    ranked = leaf.members[~np.isnan(levels.values[leaf.members])]
    meets = parting_at(levels, leaf.members, split.level).meets(levels.values[ranked])
    tally = levels.screened.tally(meets.astype(np.uint8), 2, ranked)
    return replace(split, evidence=max(split.evidence, float(fit(tally).sum() - fit(tally.sum(axis=0)))))


def _is_steep(tally: Floats, level: int) -> bool:
    """Whether the cut looks like a rule. In a large file, age or sex goes a little with nearly anything."""
    below = tally[:level].sum(axis=0) + 0.5
    above = tally[level:].sum(axis=0) + 0.5
    return abs(math.log(below[1] / below[0] * above[0] / above[1])) >= math.log(_LEAST_ODDS_RATIO)


def _branches(leaf: _Leaf, split: _Split) -> list[tuple[str, Ints]]:
    levels = split.levels
    members = leaf.members
    values = levels.values[members]
    rest = np.isnan(values)
    parting = parting_at(levels, members, split.level) if split.level else None
    branches: list[tuple[str, Mask]] = []
    if parting:
        meets = parting.meets(values)
        branches += zip(levels.sides(*parting), (~meets & ~rest, meets), strict=True)
    for formula, cases in levels.asides:
        branches.append((formula, cases[members]))
        rest = rest & ~cases[members]
    if not parting:
        others = " or ".join(formula for formula, _ in levels.asides)
        branches.append((f"not ({others})", ~np.isnan(values)))
    branches.append((f"missing({column_text(levels.name)})", rest))
    return [(condition, members[taken]) for condition, taken in branches if taken.any()]


def _tally(pool: Sequence[_Leaf]) -> Floats:
    total: Floats = np.sum([leaf.tally for leaf in pool], axis=0)
    return total


def _pooled(leaves: Sequence[_Leaf]) -> list[list[_Leaf]]:
    """The leaves in pools of like shares, from the most verified to the least.

    A small leaf in which nobody happened to be verified joins another.
    """
    pools = [[leaf] for leaf in sorted(leaves, key=lambda leaf: -leaf.tally[1] / leaf.tally.sum())]
    while len(pools) > 2:
        losses = [
            float(fit(_tally(upper)) + fit(_tally(lower)) - fit(_tally(upper + lower)))
            for upper, lower in pairwise(pools)
        ]
        place = int(np.argmin(losses))
        if losses[place] > _DISTINCT:
            break
        pools[place : place + 2] = [pools[place] + pools[place + 1]]
    return pools


class _Wording:
    """Writes a pool of leaves as a formula, without the conditions that make no difference to whom it picks."""

    def __init__(self, dataset: Dataset, screened: Screened) -> None:
        self._dataset = dataset
        self._entries = screened.entries
        self._rows = np.zeros(len(dataset), np.bool_)
        self._rows[screened.entries] = True
        self._met: dict[str, Mask] = {}

    def of(self, pool: Sequence[_Leaf]) -> str:
        outside = np.ones(len(self._entries), np.bool_)
        for leaf in pool:
            outside[leaf.members] = False
        terms = []
        for leaf in sorted(pool, key=lambda leaf: len(leaf.conditions)):
            term = list(leaf.conditions)
            for condition in leaf.conditions:
                others = [other for other in term if other != condition]
                if others and not (self._picked(others) & outside).any():
                    term = others
            terms.append(term)
        for term in terms[::-1]:
            others_pick = [self._picked(other) for other in terms if other is not term]
            if others_pick and not (self._picked(term) & ~np.logical_or.reduce(others_pick)).any():
                terms = [other for other in terms if other is not term]
        texts = [" and ".join(term) for term in terms]
        return " or ".join(f"({text})" if " and " in text and len(texts) > 1 else text for text in texts)

    def _picked(self, conditions: Sequence[str]) -> Mask:
        for condition in conditions:
            if condition not in self._met:
                evaluation = Evaluation(condition, self._dataset.table, self._rows, self._dataset.choice.treats)
                self._met[condition] = evaluation.is_true()[self._entries]
        picked: Mask = np.logical_and.reduce([self._met[condition] for condition in conditions])
        return picked


def _unrepresented(dataset: Dataset, screened: Screened, formulas: Sequence[str]) -> float:
    """The share of the cases that lie in strata with nobody verified."""
    tally = _strata_tally(dataset, screened, formulas)
    return float(tally[tally[:, 1] == 0, 0].sum() / tally.sum())


def _strata_codes(dataset: Dataset, screened: Screened, formulas: Sequence[str]) -> Ints:
    rows = np.zeros(len(dataset), np.bool_)
    rows[screened.entries] = True
    return sorted_by(dataset, formulas, rows).codes[screened.entries]


def _strata_tally(dataset: Dataset, screened: Screened, formulas: Sequence[str]) -> Floats:
    codes = _strata_codes(dataset, screened, formulas)
    return screened.tally(codes, int(codes.max()) + 1, slice(None))
