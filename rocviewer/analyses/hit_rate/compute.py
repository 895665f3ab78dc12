"""Counts the hits at each level, and fits the curve."""

from dataclasses import dataclass, replace

import numpy as np

from rocviewer.analyses.hit_rate.lots import lots_column
from rocviewer.core import Estimate
from rocviewer.core.arrays import Floats, Ints, Mask
from rocviewer.core.clusters import ClusteredCounts, share
from rocviewer.core.intervals import proportion
from rocviewer.core.probit import NoCurve, Probit, fit_probit, lowest_reaching
from rocviewer.data.columns.dilutions import MOST_LEVELS, is_named_like_logarithm, unit_of_levels
from rocviewer.data.groups import read_groups
from rocviewer.data.scale import Scale
from rocviewer.model.results.of_test import TestResult
from rocviewer.model.results.results import Results
from rocviewer.model.scores import ColumnScore
from rocviewer.model.study import Settings
from rocviewer.support.errors import InputError, quoted

RATES = {"c5": 0.05, "c50": 0.5, "c95": 0.95}
POOR_FIT = 0.05
_BLANK_RATE = 0.05  # the false hits that a limit of detection allows
_ALL_DETECTED = "Every replicate was detected, so no curve can be fitted. A curve takes lower levels too."
_NO_CURVE: dict[NoCurve, str] = {
    "steep": "Under two levels have both hits and misses, so no curve can be fitted. "
    "Test more levels between those that are never and always detected.",
    "flat": "The hit rate does not clearly rise with the level, so no curve is fitted. "
    "Test a wider range of levels, or more replicates.",
    "falling": "The hit rate falls as the level rises, so no curve is fitted. "
    "Check which result is the hit, and that the levels are concentrations and not dilution factors.",
}


@dataclass(frozen=True)
class Level:
    """The replicates at one concentration, and how many of them were detected."""

    value: float  # a rank, where the level is no plain number
    hits: int
    replicates: int
    invalid: int
    rate: Estimate
    is_blank: bool


@dataclass(frozen=True, eq=False)
class Detection:
    """What one column of levels gives."""

    levels: tuple[Level, ...]  # in rising order
    scale: Scale
    unit: str
    confidence: float
    curve: Probit | None = None
    reason: str = ""  # why there is no curve
    lowest_95: Level | None = None
    implied_misses: int = 0  # the replicates without a signal, and the equivocal
    is_clustered: bool = False
    holds_logs: bool = False
    lots: tuple["Detection", ...] = ()  # each on its own, where this pools them
    name: str = ""  # of a lot, such as "Lot B"
    no_lots: str = ""  # why the lots that were asked for cannot be told apart

    @property
    def worst(self) -> "Detection":
        """The lot with the highest limit of detection, or one without any. Itself if it has no lots."""
        return max(self.lots, key=lambda lot: lot.level_for(RATES["c95"]).value or np.inf, default=self)

    @property
    def has_false_hits(self) -> bool:
        """Whether blanks are detected more than 5% of the time, by a one-sided exact test at 5%."""
        blanks = self.blanks
        if not blanks or not blanks.hits:
            return False
        from scipy.special import bdtrc

        return bool(bdtrc(blanks.hits - 1, blanks.replicates, _BLANK_RATE) < 0.05)

    def judged_level(self, rate: float) -> Estimate:
        """The level for this rate that a criterion judges: the highest among the lots, as are its limits."""
        levels = [lot.level_for(rate) for lot in self.lots or (self,)]
        parts = ([getattr(level, part) for level in levels] for part in ("value", "low", "high"))
        return Estimate(*(None if None in values else max(values) for values in parts))

    @property
    def blanks(self) -> Level | None:
        """The level of zero, if any valid replicate was tested at it."""
        return next((level for level in self.levels if level.is_blank and level.replicates), None)

    @property
    def tested(self) -> list[Level]:
        """The levels of the fit."""
        return [level for level in self.levels if level.replicates and not level.is_blank]

    @property
    def fit_p(self) -> float | None:
        """The p-value of Pearson's test of the curve's fit, or None without a curve or with too few levels."""
        return self.curve.fit_p if self.curve else None

    @property
    def fits_poorly(self) -> bool:
        """Whether the test of fit rejects the curve."""
        return self.fit_p is not None and self.fit_p < POOR_FIT

    def level_for(self, rate: float) -> Estimate:
        """The level that the curve detects at this rate, with its interval. It has no value without a curve."""
        return self.curve.level_for(rate, self.confidence) if self.curve else Estimate(None)

    def beyond(self, rate: float) -> str:
        """On which side of the tested levels this rate's level lies: "above", "below", or nothing for neither."""
        level = self.level_for(rate).value
        if level is None:
            return ""
        if level > self.tested[-1].value:
            return "above"
        return "below" if level < self.tested[0].value else ""

    def obstacle(self, rate: float) -> str:
        """Why this rate's level can meet no criterion: the panel has not shown it."""
        blanks = self.blanks
        if blanks and self.has_false_hits:
            return f"{blanks.hits:,} of {blanks.replicates:,} blanks were detected, which is clearly more than 5%."
        if self.lots or self.no_lots:
            for lot in self.lots:
                if obstacle := lot.obstacle(rate):
                    return f"{lot.name}: {obstacle}"
            return self.no_lots
        if self.curve is None:
            return "No curve could be fitted."
        if side := self.beyond(rate):
            return f"It is an extrapolation, {side} the tested levels."
        return "The curve fits the hit rates poorly." if self.fits_poorly else ""


def detection_of(results: Results, result: TestResult) -> Detection:
    """This test's hit rates and probit curve. It is quick, and is kept while the line is dragged."""
    inputs = result.test.score, results.settings, lots_column(results.study)
    return results.cache.get("detection", inputs, lambda: _with_lots(results, result), keep=2 * len(results.tests))


def _with_lots(results: Results, result: TestResult) -> Detection:
    dataset = results.dataset
    rows = dataset.rows_in_table(np.arange(len(dataset)))
    is_case = dataset.table.case_rows()[rows]
    pooled = _detection(results, result, is_case)
    column = lots_column(results.study)
    if column is None or not pooled.levels:
        return pooled
    try:
        groups = read_groups(dataset, column)
    except InputError as error:
        return replace(pooled, no_lots=f"The lots cannot be told apart. {error.problem}")
    lots = (
        replace(_detection(results, result, is_case & (groups.codes[rows] == code)), name=f"{groups.column} {name}")
        for code, name in enumerate(groups.names)
    )
    return replace(pooled, lots=tuple(lot for lot in lots if lot.tested))


def _detection(results: Results, result: TestResult, rows: Mask) -> Detection:
    dataset = results.dataset
    settings = results.settings
    truth = dataset.truth
    scores = result.scores
    unit = unit_of_levels(result.test.score.text, scores.scale.printed_unit)
    holds_logs = is_named_like_logarithm(result.test.score.text)
    counts = np.ones(len(dataset), np.int64) if dataset.counts is None else dataset.counts
    has_level = rows & ~np.isnan(scores.values) & (counts > 0)
    values, places = np.unique(scores.values[has_level], return_inverse=True)
    if len(values) > MOST_LEVELS:
        reason = (
            f"{quoted(result.name)} has {len(values):,} different values, and a panel has at most {MOST_LEVELS} "
            "levels. Choose the column of the nominal levels, not of measured results."
        )
        return Detection((), scores.scale, unit, settings.confidence, reason=reason)
    clusters = _clusters(results.cases.clusters, has_level, places)

    def tallied(entries: Mask) -> Floats:
        """A row for each cluster, and a column for each level."""
        table = np.zeros((int(clusters.max(initial=0)) + 1, len(values)))
        np.add.at(table, (clusters, places), (counts * entries)[has_level])
        return table

    hits = tallied(truth.positive)
    valid = tallied(truth.known)
    invalid = tallied(~truth.known).sum(axis=0)
    levels = tuple(
        Level(
            value,
            int(hits[:, place].sum()),
            int(valid[:, place].sum()),
            int(invalid[place]),
            _rate(hits[:, place], valid[:, place], settings),
            is_blank=scores.scale.plain_value(value) == 0 and not holds_logs,
        )
        for place, value in enumerate(values.tolist())
    )
    tested = [place for place, level in enumerate(levels) if level.replicates and not level.is_blank]
    hits = hits[:, tested]
    valid = valid[:, tested]
    lowest = lowest_reaching(hits.sum(axis=0), valid.sum(axis=0), 95)
    is_clustered = len(hits) > 1
    curve = None
    reason = _unusable(result, values[tested], has_level & truth.known)
    if not reason and tested and np.array_equal(hits, valid):
        reason = _ALL_DETECTED
    if not reason:
        tallies = (hits, valid) if is_clustered else (hits[0], valid[0])
        fit = fit_probit(values[tested], *tallies)
        if isinstance(fit, Probit):
            curve = fit
        else:
            reason = _NO_CURVE[fit]
    return Detection(
        levels,
        scores.scale,
        unit,
        settings.confidence,
        curve,
        reason,
        None if lowest is None else levels[tested[lowest]],
        0 if truth.implied_misses is None else dataset.size_of(truth.implied_misses & has_level),
        is_clustered=is_clustered,
        holds_logs=holds_logs,
    )


def _clusters(clusters: Ints | None, entries: Mask, places: Ints) -> Ints:
    """Each entry's cluster, numbered from 0.

    Where each level is one cluster, as one pool is, they say nothing that the levels do not, and all count as one.
    """
    alone = np.zeros(len(places), np.int64)
    if clusters is None:
        return alone
    numbered: Ints = np.unique(clusters[entries], return_inverse=True)[1]
    # How many different pairs of a cluster and a level occur.
    pairs = len(np.unique(numbered * (MOST_LEVELS + 1) + places))
    return alone if pairs == len(np.unique(numbered)) == len(np.unique(places)) else numbered


def _rate(hits: Floats, replicates: Floats, settings: Settings) -> Estimate:
    """The hit rate at one level, from each cluster's counts there."""
    if len(hits) == 1:
        return proportion(int(hits[0]), int(replicates[0]), settings.confidence, settings.interval)
    misses = replicates - hits
    cells = np.array([hits, np.zeros(len(hits)), np.zeros(len(hits)), misses])
    counts = ClusteredCounts(tp=int(hits.sum()), fp=0, tn=0, fn=int(misses.sum()), by_cluster=lambda: cells)
    return share(counts, lambda part: (part.tp, part.tp + part.fn), settings.confidence, settings.interval)


def _unusable(result: TestResult, values: Floats, entries: Mask) -> str:
    """Why these are not levels that a curve can be fitted to, if they are not."""
    name = quoted(result.name)
    scores = result.scores
    scale = scores.scale
    if not isinstance(result.test.score, ColumnScore):
        return f"{name} combines several tests, and is no known level."
    if scale.kind == "titre":
        return f"{name} holds dilutions, and a curve needs concentrations. Give the concentration of each dilution."
    ranked_words = [value for value in values.tolist() if scale.plain_value(value) is None]
    if ranked_words or scores.unreadable:
        return f"{name} has a level that is a word or a limit. Give every level as a number, with 0 for the blanks."
    if scores.all_ranges and entries[scores.all_ranges.cases].any():
        return f"{name} has a level that is only a limit. Give every level as a number, with 0 for the blanks."
    from_logarithm = f"compute the level itself, such as 10^[{result.test.score.text}]"
    if is_named_like_logarithm(result.test.score.text):
        return f"{name} is named like a logarithm, and the curve takes the log itself. First {from_logarithm}."
    if (values < 0).any():
        return f"{name} has a negative level, {scale.text(values[0])}. Mend it or, if it is a log, {from_logarithm}."
    return ""
