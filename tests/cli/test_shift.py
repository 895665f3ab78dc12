"""Whether the assay has moved, and each cohort's own figures."""

import statistics

import numpy as np
import pytest

from rocviewer.analyses.catalogue import analyses_of
from rocviewer.analyses.subgroups.options import GROUP
from rocviewer.analyses.subgroups.present import Subgroups
from rocviewer.analyses.validation.options import SecondFile
from rocviewer.core.cases import Cases
from rocviewer.core.medians import middle, resampled_middles
from rocviewer.core.rules import Cut
from rocviewer.export.json_form import json_form
from rocviewer.model.edits.panel_edits import set_panel
from rocviewer.model.edits.threshold_edits import set_thresholds
from rocviewer.model.study import Threshold, ZoneEdge
from tests.support import study_from, view_of

TRUTH = [1] * 40 + [0] * 40
FIRST = [*range(120, 160), *range(90, 130)]
LATER = [round(0.7 * value, 1) for value in FIRST]


def validated(first, later, cut=None):
    study = study_from(TRUTH, x=first)
    if cut:
        study = set_thresholds(study, 1, (Threshold(Cut(">=", cut)),))
    return view_of(study.choosing(SecondFile(study_from(TRUTH, x=later).dataset)))


def shift_of(first, later):
    return json_form(validated(first, later))["validation"]["classifiers"][0]["shift"]


def resampled(values, clusters=None, counts=None, direction="higher"):
    positive = np.ones(len(values), bool)
    curve = Cases(positive, ~positive, counts, clusters).curve(values, direction)
    return curve, resampled_middles(curve, "positive", np.random.default_rng(1), lambda _: None).mean(axis=0)


def assert_alike(rounds, expected):
    """Kolmogorov's distance, at a limit that two samples of one distribution pass 999 times in 1,000."""
    points = np.union1d(rounds, expected)
    shares = [np.searchsorted(np.sort(sample), points, "right") / len(sample) for sample in (rounds, expected)]
    assert abs(shares[0] - shares[1]).max() < 1.95 * np.sqrt(1 / len(rounds) + 1 / len(expected))


@pytest.mark.parametrize(("size", "direction"), [(6, "higher"), (7, "lower"), (200, "higher")])
def test_resampled_medians_are_those_of_a_plain_bootstrap_of_counted_cases(size, direction):
    random = np.random.default_rng(size)
    values = random.normal(size=size)
    counts = random.integers(1, 4, size)
    cases = np.repeat(values, counts)
    curve, rounds = resampled(values, counts=counts, direction=direction)
    assert middle(curve, "positive").mean() == np.median(cases)
    assert_alike(rounds, np.median(random.choice(cases, (4000, len(cases))), axis=1))


@pytest.mark.parametrize(("patients", "size"), [(5, 300), (40, 160), (600, 1500)])
def test_with_clusters_whole_patients_are_drawn(patients, size):
    random = np.random.default_rng(patients)
    clusters = np.append(np.arange(patients), random.integers(0, patients, size - patients))
    values = random.normal(size=patients)[clusters] + random.normal(size=size) / 3
    draws = (np.bincount(random.integers(0, patients, patients), minlength=patients) for _ in range(3000))
    assert_alike(resampled(values, clusters)[1], [np.median(np.repeat(values, drawn[clusters])) for drawn in draws])


def test_the_ratio_is_that_of_each_class_s_medians():
    shift = shift_of(FIRST, LATER)["negative"]
    assert shift["before"] == statistics.median(FIRST[40:])
    assert shift["after"] == pytest.approx(statistics.median(LATER[40:]))
    assert shift["ratio"]["value"] == pytest.approx(0.7)
    assert shift["ratio"]["low"] < 0.7 < shift["ratio"]["high"] < 1


def test_a_median_that_is_not_above_zero_gets_a_difference():
    shift = shift_of(FIRST, [value - 115 for value in FIRST])
    assert "ratio" in shift["positive"]
    assert "ratio" not in shift["negative"]
    assert shift["negative"]["difference"]["value"] == -115


def test_a_median_that_is_a_limit_gets_no_ratio():
    shift = shift_of(FIRST, [value if value >= 80 else "<80" for value in LATER])
    assert shift["negative"] == {"before": 109.5, "after": "<80", "ratio": None}


def test_a_yes_no_test_has_no_shift():
    assert shift_of(TRUTH, [0, *TRUTH[1:]]) is None


def sentence_of(view):
    validation = next(analysis for analysis in analyses_of(view).on if analysis.key == "validation")
    texts = (getattr(block, "text", "") for block in validation.page())
    return next(text for text in texts if text.startswith("From Development"))


@pytest.mark.parametrize("cut", [70, 100, 125, 150])
def test_on_a_copy_that_is_30_percent_lower_the_count_is_of_the_cases_that_crossed(cut):
    crossed = sum((before >= cut) != (after >= cut) for before, after in zip(FIRST, LATER, strict=True))
    expected = f"Without that shift, {crossed} of 80 calls in Validation would differ at ≥ {cut}."
    assert sentence_of(validated(FIRST, LATER, cut)).endswith(expected)


@pytest.mark.parametrize("seed", range(8))
@pytest.mark.parametrize("low", [100, 95, 60])
def test_among_other_patients_the_count_is_that_of_undoing_each_class_s_ratio_by_hand(seed, low):
    random = np.random.default_rng(seed)
    first = random.lognormal(4.4 + 0.4 * np.array(TRUTH), 0.3).round(2)
    later = random.lognormal(4.2 + 0.4 * np.array(TRUTH), 0.3).round(2)
    undone = later.copy()
    for side in (slice(40), slice(40, None)):
        undone[side] /= np.median(later[side]) / np.median(first[side])
    differ = (np.digitize(later, [low, 100]) != np.digitize(undone, [low, 100])).sum()
    zone = ZoneEdge(Cut(">=", low)) if low < 100 else None
    study = set_thresholds(study_from(TRUTH, x=first.tolist()), 1, (Threshold(Cut(">=", 100), zone=zone),))
    view = view_of(study.choosing(SecondFile(study_from(TRUTH, x=later.tolist()).dataset)))
    assert f"Without that shift, {differ} of 80 calls" in sentence_of(view)


def test_a_shift_away_from_the_threshold_changes_no_call():
    assert "none of 80 calls in Validation would differ at ≥ 50" in sentence_of(validated(FIRST, LATER, 50))


def test_a_fall_between_groups_does_not_read_as_no_clear_difference():
    study = study_from(TRUTH * 2, x=FIRST + LATER, lot=[1] * 80 + [2] * 80)
    verdict = next(analyses_of(view_of(GROUP.apply(study, "lot"))).find(Subgroups).verdicts())
    assert "fell 30%" in verdict
    assert "no clear difference" not in verdict


def test_each_cohort_has_its_own_net_benefit_under_its_own_name():
    noise = [row * 7 % 11 for row in range(80)]
    study = set_panel(study_from(TRUTH, x=FIRST, z=noise), "M", ["x", "z"])
    study = study.choosing(SecondFile(study_from(TRUTH, x=LATER, z=noise).dataset))
    for view in analyses_of(view_of(study)).cohorts():
        view = view.at(view.results.tests[-1].test.in_use)
        blocks = list(next(analysis for analysis in analyses_of(view).on if analysis.key == "risk").page())
        is_treated = view.result.scores.values >= 0.5
        assert blocks[1].right[0].text == f"Decision curve, {view.cohort} cohort"
        assert blocks[-1].records()[-1]["test"] == pytest.approx((is_treated[:40].sum() - is_treated[40:].sum()) / 80)
