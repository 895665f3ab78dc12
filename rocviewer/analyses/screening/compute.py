"""Which columns are markers, and how they rank."""

import math
from collections.abc import Hashable
from dataclasses import dataclass, replace
from functools import cached_property
from typing import NamedTuple
from weakref import WeakKeyDictionary

import numpy as np

from rocviewer.core import Auc, RocCurve
from rocviewer.core.arrays import Floats, Ints, Mask
from rocviewer.core.auc import with_interval
from rocviewer.core.cases import Cases
from rocviewer.core.intervals import two_sided_p
from rocviewer.core.rules import Direction
from rocviewer.core.screening import Areas, best_by_chance, false_discovery_rates, marker_areas
from rocviewer.data.table import Table
from rocviewer.model.cache import CACHE, Job
from rocviewer.model.results.curves import auc_of, cases_of
from rocviewer.model.screened import columns_with_roles, read_markers
from rocviewer.model.study import Settings, Study
from rocviewer.support.progress import Progress

_ROUNDING = 1e-12


class ScreenedCases(NamedTuple):
    """The cases of known truth: their rows in the table, which are positive, and how many each stands for."""

    rows: Ints
    positive: Mask
    counts: Floats


@dataclass(frozen=True, eq=False)
class Screened:
    """Every marker's AUC and p. The markers stand in the file's order, and `order` ranks them."""

    names: list[str]
    results: list[Floats]
    cases: ScreenedCases
    areas: Areas
    p: Floats
    apart: list[tuple[str, str]]  # the columns that cannot be ranked, each with the reason
    curve_aucs: list[Auc]  # from each marker's own curve, where clusters or weights make `areas` mislead
    settings: Settings
    design: Cases
    rows: Ints  # in the table, of each entry of `design`

    @cached_property
    def order(self) -> Ints:
        """The markers by p. A perfect one wins a tie, and where several underflowed to 0, the size of z breaks it."""
        return np.lexsort((np.where(self.p > 0, 0, -np.abs(self.areas.z)), ~_is_perfect(self.areas), self.p))

    @cached_property
    def q(self) -> Floats:
        """Each marker's false discovery rate, over all that were ranked."""
        return false_discovery_rates(self.p)

    @cached_property
    def folded_auc(self) -> Floats:
        """Each marker's AUC in its better direction, so never under 0.5."""
        return np.maximum(self.areas.auc, 1 - self.areas.auc)

    def direction(self, marker: int) -> Direction:
        """Which of this marker's results point to the condition."""
        return "higher" if self.areas.auc[marker] >= 0.5 else "lower"

    def size(self, marker: int) -> int:
        """How many cases have a result for this marker."""
        return int(self.areas.positives[marker] + self.areas.negatives[marker])

    def auc(self, marker: int) -> Auc:
        """This marker's AUC in its better direction, with its interval."""
        if self.curve_aucs:
            return self.curve_aucs[marker]
        se = self.areas.se.item(marker)
        auc = with_interval(
            self.folded_auc.item(marker),
            None if math.isnan(se) else se,
            int(self.areas.positives[marker]),
            int(self.areas.negatives[marker]),
            self.settings.confidence,
            self.settings.auc_interval,
        )
        return replace(auc, p=self.p.item(marker)) if self.settings.auc_interval == "cautious" else auc

    def curve(self, marker: int) -> RocCurve:
        """This marker's ROC curve in its better direction."""
        return self.design.curve(self.results[marker][self.rows], self.direction(marker))


def _z_of(curve: RocCurve, auc: Auc, cases: Cases) -> float:
    """How far an AUC with weights or clusters is above chance. One without spread takes the rank test's."""
    if auc.p is not None and auc.se:
        return (auc.value - 0.5) / auc.se
    ill, well = curve.worth
    if cases.clusters is not None:
        ill = min(ill, len(np.unique(cases.clusters[cases.positive])))
        well = min(well, len(np.unique(cases.clusters[cases.negative])))
    return (auc.value - 0.5) * math.sqrt(12 * ill * well / (ill + well + 1))


def _is_perfect(areas: Areas) -> Mask:
    return np.abs(areas.auc - 0.5) > 0.5 - _ROUNDING


def _with_perfect_first(p: Floats, areas: Areas) -> Floats:
    """The p-values, with each perfect marker's lowered to the least of any marker in as few cases.

    Its own is from a more cautious test, but it is no weaker evidence than they are.
    """
    bounded = p.copy()
    for at in np.flatnonzero(_is_perfect(areas)):
        bounded[at] = p[(areas.positives <= areas.positives[at]) & (areas.negatives <= areas.negatives[at])].min()
    return bounded


def _screen(study: Study, taken: frozenset[str], progress: Progress) -> Screened:
    dataset = study.dataset
    settings = study.settings
    known = np.flatnonzero(dataset.truth.known)
    counts = cases_of(study).sizes_of(known).astype(np.float64)
    cases = ScreenedCases(dataset.rows_in_table(known), dataset.truth.positive[known], counts)
    markers, apart = read_markers(dataset, taken, progress)
    names = list(markers)
    results = list(markers.values())
    areas = marker_areas(results, *cases, progress)
    reasons = {
        at: "lacks a class" if np.isnan(areas.auc[at]) else "constant" for at in np.flatnonzero(np.isnan(areas.z))
    }
    p = [two_sided_p(z) for z in np.nan_to_num(areas.z).tolist()]
    curve_aucs = []
    design = cases_of(study)
    rows = dataset.rows_in_table(np.arange(len(dataset)))
    if design.weights is not None:
        weights = design.weights[known]
        weighted = marker_areas(results, cases.rows, cases.positive, counts * weights / weights.min(), progress)
        areas = replace(areas, auc=weighted.auc)
    if design.weights is not None or not design.are_independent:
        for at in (at for at in range(len(names)) if at not in reasons):
            progress(at / len(names))
            curve = design.curve(results[at][rows], "higher" if areas.auc[at] >= 0.5 else "lower")
            auc = auc_of(curve, settings)
            curve_aucs.append(auc)
            if curve.is_weighted or auc.p is None:
                areas.z[at] = _z_of(curve, auc, design)
            p[at] = two_sided_p(areas.z.item(at)) if auc.p is None else auc.p
        p = _with_perfect_first(np.array(p), areas).tolist()
    kept = [at for at in range(len(names)) if at not in reasons]
    return Screened(
        [names[at] for at in kept],
        [results[at] for at in kept],
        cases,
        Areas(*(figures[kept] for figures in vars(areas).values())),
        np.array(p)[kept],
        [*((names[at], reason) for at, reason in reasons.items()), *apart.items()],
        curve_aucs,
        settings,
        design,
        rows,
    )


# Ticking a marker makes a new dataset of the same table, which must not be screened all over again.
_LATEST: WeakKeyDictionary[Table, tuple[Hashable, Screened]] = WeakKeyDictionary()
_CHANCE: WeakKeyDictionary[Screened, tuple[int, Floats]] = WeakKeyDictionary()


def screened(study: Study) -> Job[Screened]:
    """The job that ranks every column of numbers that has no other role."""
    dataset = study.dataset
    choice = study.dataset.choice
    settings = study.settings
    taken = columns_with_roles(study)
    inputs = taken, choice.treats, settings.confidence, settings.auc_interval, settings.cluster

    def compute(progress: Progress) -> Screened:
        rows = dataset.rows_in_table(np.arange(len(dataset)))
        weights = dataset.weighting.weights if dataset.weighting else np.ones(0)
        key = (
            inputs,
            *(hash(array.tobytes()) for array in (dataset.truth.positive, dataset.truth.negative, rows, weights)),
        )
        if _LATEST.get(dataset.table, (None,))[0] != key:
            _LATEST[dataset.table] = key, _screen(study, taken, progress)
        return _LATEST[dataset.table][1]

    return Job(CACHE.of(dataset), "screen", inputs, compute, keep=2)


def by_chance(study: Study, ranking: Screened) -> Job[Floats]:
    """The job that gives the best marker's AUC in each of many shuffles of the labels."""
    seed = study.settings.seed

    def compute(progress: Progress) -> Floats:
        if _CHANCE.get(ranking, (None,))[0] != seed:
            _CHANCE[ranking] = seed, best_by_chance(ranking.results, *ranking.cases, seed, progress)
        return _CHANCE[ranking][1]

    return Job(CACHE.of(study.dataset), "best by chance", (ranking, seed), compute, keep=2)
