"""Notices that who was verified depended on a test, and asks what to make of the others."""

import math
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace
from itertools import pairwise

import numpy as np

from rocviewer.core.arrays import Floats, Ints, Mask
from rocviewer.data.columns.scores import read_scores
from rocviewer.data.dataset import Dataset
from rocviewer.data.questions import UNVERIFIED, Choice, Question
from rocviewer.data.table import folded
from rocviewer.data.weighting.strata_cuts import Parting, best_edge, parting_at
from rocviewer.data.weighting.strata_levels import Screened, TestLevels, levels_of
from rocviewer.data.weighting.verification_record import Profile, Share
from rocviewer.support import formatting
from rocviewer.support.errors import InputError, quoted

_FEWEST_BLANK = 0.1  # of the cases with results
_FALSE_ALARMS = 0.001  # over all the tests together
_MOST_PROFILES = 3
_MOST_LEVELS = 6
CHOICES = (
    Choice("weigh", "Only some were sent on: correct for it"),
    Choice("negative", "No diagnosis means free of the condition"),
    Choice("keep", "Leave them out, uncorrected"),
)


def subject_of(dataset: Dataset) -> str:
    """What a question on the unverified is about: one column of truths, in whichever file."""
    return folded(dataset.truth.column or "")


def profiles_of(dataset: Dataset, blank: Mask) -> tuple[Profile, ...]:
    """How verification went with the tests' results, for a corrected study, whether or not it would have been asked."""
    return _profiles(_by_evidence(dataset, Screened.of(dataset, blank)))


def about_unverified(dataset: Dataset, blank: Mask) -> Question | None:
    """Asks what to make of the cases without a truth. None where they are few, or are like the rest."""
    blank = _unaccounted_for(dataset, blank)
    # Few verified cases lack every result, so this spares most studies the reading of their tests.
    with_results = np.logical_or.reduce([dataset.usable(scores) for scores in dataset.scores.values()] or [blank])
    if not dataset.scores or dataset.size_of(blank) < _FEWEST_BLANK * dataset.size_of(with_results):
        return None
    screened = Screened.of(dataset, blank)
    tests = _by_evidence(dataset, screened)
    has_result = np.logical_or.reduce([levels.codes < levels.count for _, levels in tests])
    lacking, verified = screened.tally(has_result.astype(np.uint8), 2, slice(None))[1].tolist()
    p_value, levels = tests[0]
    if lacking < _FEWEST_BLANK * (lacking + verified) or p_value >= _FALSE_ALARMS / len(tests):
        return None
    seen = (
        f"{lacking:,.0f} of {lacking + verified:,.0f} cases were not verified: they have nothing in "
        f"{quoted(dataset.truth.column or '', 40)}. Who was verified depends on the result of {quoted(levels.name, 40)}"
    )
    question = Question(UNVERIFIED, subject_of(dataset), seen, CHOICES, profiles=_profiles(tests))
    if dataset.choice.weight is None and dataset.choice.follow_up is None:
        return replace(question, advice="Using the verified alone would give a wrong sensitivity and specificity.")
    advice = "A study has one source of weights, so this one cannot be corrected for them too."
    return replace(question, choices=CHOICES[1:], has_likeliest=False, advice=advice)


def about_undiagnosed(dataset: Dataset, blank: Mask) -> Question:
    """Asks whether blanks are negative, in a column with no negative label.

    However few the blanks are, only they could be the negative cases.
    """
    truth = dataset.truth
    seen = (
        f"{quoted(truth.column or '', 40)} has {quoted(truth.positive_name, 40)} for "
        f"{formatting.counted(dataset.positives, 'case')}, and nothing for the other {dataset.size_of(blank):,}"
    )
    if dataset.choice.follow_up:  # Those who had the event after the horizon are negative too.
        return Question(UNVERIFIED, subject_of(dataset), seen, CHOICES[1:], has_likeliest=False)
    advice = "Does no diagnosis mean free of the condition? If not, give those who are free of it a label in the file."
    choices = (Choice("negative", "Yes: a blank is negative"),)
    return Question(UNVERIFIED, subject_of(dataset), seen, choices, has_likeliest=False, advice=advice)


def _unaccounted_for(dataset: Dataset, blank: Mask) -> Mask:
    """The blanks that nobody stands for yet. Given weights that leave a case out already let others stand for it."""
    if dataset.choice.weight is not None and blank.any():
        with suppress(InputError):
            weights = read_scores(dataset.table, dataset.table.column(dataset.choice.weight), blank, {}, None)
            return blank & (weights.values > 0)
    return blank


def _by_evidence(dataset: Dataset, screened: Screened) -> list[tuple[float, TestLevels]]:
    """Each test with its p, the most telling first."""
    tests = [levels_of(dataset, name, screened, may_ask=False) for name in dataset.scores]
    by_z = sorted(((_rank_z(levels.tally()[:-1]), levels) for levels in tests), key=lambda pair: -pair[0])
    return [(math.erfc(z / math.sqrt(2)), levels) for z, levels in by_z]


def _rank_z(tally: Floats) -> float:
    """Mann and Whitney's test with ties. Its correction for continuity keeps a few rare results from raising it."""
    tally = tally[tally.sum(axis=1) > 0]
    sizes = tally.sum(axis=1)
    lacking, verified = tally.sum(axis=0)
    if len(sizes) < 2 or not (lacking and verified):
        return 0.0
    total = lacking + verified
    ranks = sizes.cumsum() - sizes / 2 - total / 2
    variance = lacking * verified / (total * (total - 1)) * (sizes @ ranks**2)
    return float(max(abs(tally[:, 1] @ ranks) - np.diff(ranks).max() / 2, 0) / math.sqrt(variance))


def _profiles(tests: list[tuple[float, TestLevels]]) -> tuple[Profile, ...]:
    telling = [levels for p_value, levels in tests if p_value < _FALSE_ALARMS / len(tests)]
    drawn = telling[:_MOST_PROFILES] or [levels for _, levels in tests[:1]]
    profiles = (Profile(levels.name, tuple(_shares(levels))) for levels in drawn)
    return tuple(profile for profile in profiles if profile.shares)


def _shares(levels: TestLevels) -> Iterator[Share]:
    ranked = np.flatnonzero(levels.codes < levels.count)
    values = levels.values[ranked]
    scale = levels.scores.scale
    distinct = np.unique(values) if levels.grades or levels.count <= _MOST_LEVELS else None
    if distinct is not None and (levels.grades or len(distinct) <= _MOST_LEVELS):
        codes = np.searchsorted(distinct, values)
        names = [scale.text(value) for value in distinct.tolist()]
    else:
        partings = _partings(levels, ranked)
        codes = np.sum([parting.meets(values) for parting in partings], axis=0, dtype=np.int64)
        texts = [scale.text(parting.value) for parting in partings]
        names = [
            f"{'<' if partings[0].sign == '>=' else '≤'} {texts[0]}",
            *(f"{low} to {high}" for low, high in pairwise(texts)),
            formatting.rule_text(">=" if partings[-1].sign == ">=" else ">", texts[-1]),
        ]
    for name, (lacking, verified) in zip(names, levels.screened.tally(codes, len(names), ranked), strict=True):
        if lacking or verified:
            yield Share(name, round(lacking + verified), round(verified))


def _partings(levels: TestLevels, ranked: Ints) -> list[Parting]:
    """The cut where the share changes most, and two on each side that show whether it changes elsewhere."""
    gain, level = best_edge(levels.tally()[:-1])
    values = levels.values[ranked]
    middle = Parting(">=", float(f"{levels.edges[len(levels.edges) // 2]:.2g}")) if len(levels.edges) else None
    main = parting_at(levels, ranked, level) if gain > 0 else middle or Parting(">=", 0.0)
    partings = {main.value: main}
    for side in (main.meets(values), ~main.meets(values)):
        if len(finite := values[side & np.isfinite(values)]):
            for third in np.quantile(finite, (1 / 3, 2 / 3), method="lower").tolist():
                rounded = float(f"{third:.2g}")
                partings.setdefault(rounded, Parting(">=", rounded))
    return [partings[value] for value in sorted(partings)]
