"""How far a test's results moved from one set of cases to another. An AUC cannot see that."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from rocviewer.core import Estimate
from rocviewer.core.arrays import Floats
from rocviewer.core.bootstrap import Tick
from rocviewer.core.curve import point_of
from rocviewer.core.medians import SIDES, Side, cumulative, middle, resampled_middles
from rocviewer.core.rules import Cut
from rocviewer.model.cache import Job
from rocviewer.model.results.of_test import TestResult
from rocviewer.model.results.results import Results
from rocviewer.model.results.threshold import ThresholdResult
from rocviewer.model.rules.ranked import Ranked
from rocviewer.support.progress import Progress

Median = float | str | None  # a text for a limit, a grade or a word, and None for a class without cases


@dataclass(frozen=True)
class Shift:
    """How one class's median moved. It has no `change` unless both medians are numbers."""

    before: Median
    after: Median
    change: Estimate | None = None
    is_ratio: bool = True  # Otherwise the change is a difference.
    p: float | None = None  # the bootstrap's, two-sided


Shifts = dict[Side, Shift]


def can_shift(result: TestResult) -> bool:
    """Whether a test has results with a median. A strategy and a yes/no test give only calls."""
    return not (result.is_yes_no or result.test.score.made_from)


def shifts_from(results: Results, first: Ranked, others: Sequence[Ranked]) -> Job[list[Shifts]]:
    """The shift of each class from the first set of cases to each of the others."""
    seed = results.settings.seed
    confidence = results.settings.confidence

    def compute(progress: Progress) -> list[Shifts]:
        random = np.random.default_rng(seed)
        shifts: list[Shifts] = [{} for _ in others]
        for side in SIDES:
            before = _level(first, side, random, lambda _: progress(None))
            for other, shift in zip(others, shifts, strict=True):
                shift[side] = _shift(before, _level(other, side, random, lambda _: progress(None)), confidence)
        return shifts

    curves = tuple(ranked.curve for ranked in (first, *others))
    return Job(results.cache, "shifts", (curves, seed, confidence), compute, keep=2 * len(results.tests) + 2)


def median_of(ranked: Ranked, side: Side) -> Median:
    """One class's median result: a number, or else the text of the one or two results in the middle."""
    if not cumulative(ranked.curve, side)[-1]:
        return None
    pair = middle(ranked.curve, side)
    value = float(_means(ranked, pair))
    if not np.isnan(value):
        return float(f"{value:.15g}")
    texts = (_text(ranked, rank) for rank in pair.tolist())
    return " to ".join(dict.fromkeys(texts))


def _text(ranked: Ranked, rank: float) -> str:
    scale = ranked.scores.scale
    is_formula_of_limit = scale.plain_value(rank) is not None and np.isnan(_means(ranked, np.array([rank])))
    return f"about {rank:.4g}" if is_formula_of_limit else scale.text(rank)


def _means(ranked: Ranked, pairs: Floats) -> Floats:
    """The mean of each pair. It is NaN where a result only has a rank, so that no arithmetic is done on it."""
    scores = ranked.scores
    is_number = np.isfinite(pairs) & ~np.isin(pairs, list(scores.scale.names)) & (scores.scale.kind == "number")
    if scores.ranges:
        is_number &= ~np.isin(pairs, scores.values[scores.ranges.cases])
    means: Floats = (np.where(is_number, pairs, np.nan) / 2).sum(axis=0)
    return means


@dataclass(frozen=True)
class _Level:
    median: Median
    resampled: Floats | None = None


def _level(ranked: Ranked, side: Side, random: np.random.Generator, tick: Tick) -> _Level:
    median = median_of(ranked, side)
    pairs = resampled_middles(ranked.curve, side, random, tick) if isinstance(median, float) else None
    return _Level(median, None if pairs is None else _means(ranked, pairs))


def _shift(before: _Level, after: _Level, confidence: float) -> Shift:
    if not (isinstance(before.median, float) and isinstance(after.median, float)):
        return Shift(before.median, after.median)
    is_ratio = before.median > 0 and after.median > 0
    value = after.median / before.median if is_ratio else after.median - before.median
    if not np.isfinite(value):
        return Shift(before.median, after.median)
    if before.resampled is None or after.resampled is None:
        return Shift(before.median, after.median, Estimate(value), is_ratio)
    with np.errstate(all="ignore"):
        if is_ratio:
            rounds = after.resampled / np.where(before.resampled > 0, before.resampled, np.nan)
        else:
            rounds = after.resampled - before.resampled
    # A round without a number could lie at either end.
    lowest = np.where(np.isnan(rounds), -np.inf, rounds)
    highest = np.where(np.isnan(rounds), np.inf, rounds)
    tail = (1 - confidence) / 2
    low = float(np.quantile(lowest, tail, method="lower"))
    high = float(np.quantile(highest, 1 - tail, method="higher"))
    if not np.isfinite([low, high]).all():
        return Shift(before.median, after.median, Estimate(value), is_ratio)
    unmoved = 1 if is_ratio else 0
    p = 2 * min(float((lowest <= unmoved).mean()), float((highest >= unmoved).mean()), 0.5)
    return Shift(before.median, after.median, Estimate(value, low, high), is_ratio, p)


def changed_calls(later: ThresholdResult, shifts: Shifts) -> tuple[float, float]:
    """How many of the later people would get another call with their class's shift undone, and of how many."""
    changed: float = 0
    total: float = 0
    for side, shift in shifts.items():
        if shift.change is None or shift.change.value is None:
            continue
        is_risk = later.scale.is_fitted_probability
        if is_risk and not all(isinstance(median, float) and 0 < median < 1 for median in (shift.before, shift.after)):
            continue
        move = _moved_in_odds if is_risk else _moved
        for part in later.groups or (later,):
            counts = cumulative(part.curve, side)
            # Between these pairs of counts lie the cases that would cross the threshold, or its zone's other edge.
            spans = []
            edges = (part.cut, part.zone.cut) if part.zone else (part.cut,)
            for cut in edges:
                points = [point_of(part.curve, cut), point_of(part.curve, move(cut, shift))]
                spans.append(sorted(counts[points].tolist()))
            counted_to = 0  # A case that crosses both edges counts once.
            for start, end in sorted(spans):
                changed += max(end - max(start, counted_to), 0)
                counted_to = max(counted_to, end)
            total += counts.item(-1)
    return changed, total


def _moved(cut: Cut, shift: Shift) -> Cut:
    """The cut, moved as the results did.

    Moving the threshold along with the results does the same as moving them back.
    """
    if shift.change is None or shift.change.value is None or shift.before == shift.after:
        return cut
    value = cut.value * shift.change.value if shift.is_ratio else cut.value + shift.change.value
    return Cut(cut.rule, float(f"{value:.12g}"))


def _moved_in_odds(cut: Cut, shift: Shift) -> Cut:
    """The cut, moved by the ratio of the medians' odds. A plain ratio could push a fitted probability past 100%."""
    assert isinstance(shift.before, float)
    assert isinstance(shift.after, float)
    if shift.before == shift.after or not 0 < cut.value < 1:
        return cut
    odds = cut.value / (1 - cut.value) * shift.after / (1 - shift.after) * (1 - shift.before) / shift.before
    return Cut(cut.rule, float(f"{odds / (1 + odds):.12g}"))
