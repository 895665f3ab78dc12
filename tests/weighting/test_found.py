"""A stratum with nobody verified: what is withheld, what is shown in its place, and the verdict on weighted cases."""

import io
import json

import numpy as np
import pytest
from scipy.stats import binomtest

from rocviewer.analyses.catalogue import analyses_of
from rocviewer.analyses.validation.options import SecondFile
from rocviewer.analyses.verdict.options import parse_requirement, requiring
from rocviewer.analyses.verdict.present import Verdict
from rocviewer.core.criteria import Criterion
from rocviewer.core.rules import Cut
from rocviewer.document.figures.found import FOUND_AXIS, found_position, track_of
from rocviewer.document.figures.roc import about_cases, position
from rocviewer.export.json_form import json_bytes
from rocviewer.model.edits import threshold_edits
from rocviewer.model.edits.study_edits import change_settings, flip_direction
from rocviewer.model.project import Project
from rocviewer.model.results.results import analyse
from rocviewer.model.study import Address, PerGroup, Threshold
from rocviewer.support.errors import InputError
from rocviewer.workflows.exporting import write_pdf
from tests.support import notices_of, pdf_pages, study_of, table_text, view_of

AT = Address(1, 1)


def screened(size=600, seed=1):
    """The truth, a number and a yes/no result for everyone."""
    random = np.random.default_rng(seed)
    truth = (random.random(size) < 0.15).astype(int)
    x = random.normal(1.5 * truth).round(3)
    other = (random.random(size) < 0.1 + 0.5 * truth).astype(int)
    return truth, x, other


def partly_verified(is_verified, rule, truth, **columns):
    text = table_text(np.where(is_verified, truth.astype(str), ""), **columns)
    return study_of(text, scores=("x", "other"), verified_by=(rule,))


def positives_only(**more):
    truth, x, other = screened()
    return partly_verified((x >= 1) | (other == 1), "x >= 1 or other = 1", truth, x=x, other=other, **more)


def at(study, value, rule=">="):
    return threshold_edits.set_thresholds(study, 1, [Threshold(Cut(rule, value))])


def in_use(study):
    return analyse(study).tests[0].in_use


def exported(study):
    return json.loads(json_bytes(view_of(study)))


def verdict(study, *criteria):
    for text in criteria:
        study = requiring(study, parse_requirement(text))
    return analyses_of(view_of(study)).find(Verdict)


def test_the_auc_is_null_with_its_three_keys():
    test = exported(positives_only())["classifiers"][0]
    assert test["auc"] == {"value": None, "low": None, "high": None}


def test_a_poor_curve_among_the_verified_raises_no_doubt():
    study = flip_direction(positives_only(), 1)
    assert "below-chance" not in notices_of(study)


def test_the_yields_are_those_of_a_study_that_verified_everyone():
    truth, x, _ = screened()
    yields = exported(at(positives_only(), 1.2))["classifiers"][0]["thresholds"][0]["per_1000"]
    for key, side in (("found", 1), ("false_alarms", 0)):
        count = int(((x >= 1.2) & (truth == side)).sum())
        exact = binomtest(count, len(x)).proportion_ci()
        expected = {"value": 1000 * count / len(x), "low": 1000 * exact.low, "high": 1000 * exact.high}
        assert yields[key] == pytest.approx(expected)


def test_the_default_is_the_loosest_threshold_that_calls_no_unverified_positive():
    _, x, other = screened()
    is_verified = (x >= 1) | (other == 1)
    threshold = in_use(positives_only())
    assert threshold.cut == Cut(">=", x[x > x[~is_verified].max()].min())
    assert threshold.name == "Loosest known"
    assert not threshold.is_chosen


def test_the_same_holds_where_lower_is_positive():
    truth, x, other = screened()
    study = partly_verified((x >= 1) | (other == 1), "x <= -1 or other = 1", truth, x=-x, other=other)
    assert in_use(flip_direction(study, 1)).cut.value == -in_use(positives_only()).cut.value


def test_a_score_shared_with_the_unverified_is_beyond_the_edge():
    rows = [("1", 3, 0), ("0", 3, 0), ("1", 2, 1), ("0", 2, 1), ("", 2, 0), ("", 1, 0)]
    text = "truth,x,other\n" + "".join(f"{truth},{x},{other}\n" for truth, x, other in rows)
    study = study_of(text, scores=("x",), verified_by=("x >= 3 or other = 1",))
    assert in_use(study).cut == Cut(">=", 3)


def test_the_printed_value_calls_no_unverified_positive_either():
    text = "truth,x\n1,5\n0,3\n1,1.000000002\n,1.000000001\n,0.5\n"
    study = study_of(text, verified_by=("x > 1.0000000015",))
    assert float(in_use(study).value_text) > 1.000000001


def test_a_threshold_beyond_the_edge_shows_nothing_as_known():
    threshold = in_use(at(positives_only(), 0))
    assert found_position(threshold) is None
    assert {estimate.value for estimate in threshold.metrics.values()} == {None}


def test_the_line_ends_at_the_edge():
    result = analyse(positives_only()).tests[0]
    _, across, up = track_of(result)
    assert (across[-1], up[-1]) == pytest.approx(found_position(result.in_use))


def test_the_exported_figure_is_of_those_found():
    assert analyses_of(view_of(positives_only())).roc_figure().base.y.label == FOUND_AXIS


def test_no_criterion_can_be_followed():
    with pytest.raises(InputError, match="cannot be known"):
        threshold_edits.follow_criterion(positives_only(), AT, Criterion("sens", 0.9))
    with pytest.raises(InputError, match="cannot be known"):
        threshold_edits.add_grey_zone(positives_only(), 1)


def test_a_threshold_that_followed_one_goes_to_the_edge():
    study = threshold_edits.set_thresholds(positives_only(), 1, [Threshold(Criterion("spec", 0.99))])
    assert in_use(study).cut == in_use(positives_only()).cut
    assert in_use(study).criterion is None


def test_an_added_threshold_can_be_known():
    study = threshold_edits.add_threshold(positives_only(), 1)
    assert found_position(analyse(study).tests[0].thresholds[-1]) is not None


def test_groups_follow_no_criterion():
    study = positives_only(site=np.resize(["a", "b"], 600))
    study = threshold_edits.change_threshold(study, AT, per_group=PerGroup("site", criterion=Criterion()))
    assert found_position(in_use(study)) == pytest.approx(found_position(in_use(positives_only())))


def test_with_no_positives_verified_only_the_npv_is_known():
    truth, x, other = screened()
    threshold = in_use(partly_verified(x < 1, "x >= 1", truth, x=x, other=other))
    assert threshold.name == "Strictest known"
    assert found_position(threshold) is None
    assert threshold.metrics["ppv"].value is None
    assert threshold.metrics["npv"].value == pytest.approx(1 - truth[x < 1].mean())


def test_clusters_widen_the_intervals():
    truth, x, other = (np.repeat(column, 4) for column in screened(200))
    patient = np.repeat(np.arange(200), 4)
    study = partly_verified(x >= 1, "x >= 1", truth, x=x, other=other, who=patient)
    alone = in_use(study).yields.true_positives
    clustered = in_use(change_settings(study, cluster="who")).yields.true_positives
    assert clustered.high - clustered.low > 1.8 * (alone.high - alone.low)


def test_page_one_says_once_what_cannot_be_known():
    file = io.BytesIO()
    write_pdf(Project((positives_only(),)), file)
    pages = [" ".join(page.split()) for page in pdf_pages(file.getvalue())]
    assert "would make them known" in pages[0]
    assert " ".join(pages).count("would make them known") == 1


@pytest.mark.parametrize("criterion", ["sensitivity>=0", "specificity<=1", "auc>=0", "npv>=0", "accuracy.low>=0"])
def test_no_criterion_on_an_unknown_measure_is_met(criterion):
    judged = verdict(positives_only(), criterion)
    assert judged.outcome == "fails"
    assert "cannot be known" in judged.reasons()[0]


def test_the_ppv_can_be_judged_but_not_at_another_prevalence():
    assert verdict(positives_only(), "ppv>=0.1").outcome == "meets"
    assert verdict(change_settings(positives_only(), prevalence=0.1), "ppv>=0").checks[0].is_unknown


def test_the_share_of_invalid_results_is_not_taken_from_the_verified():
    text = "truth,x\n1,5\n0,4\n1,3\n,1\n,1\n,1\n,invalid\n,invalid\n"
    study = study_of(text, verified_by=("x >= 3",))
    assert verdict(study, "invalid<=0.1").checks[0].is_unknown


def surveyed(scale=1.0):
    """Seen, 9 of 10 positives are found; weighted, 9 of 18."""
    rows = [(1, 2, 1)] * 9 + [(1, 0, 9)] + [(0, 0, 2)] * 9 + [(0, 2, 2)]
    text = "truth,x,w\n" + "".join(f"{truth},{x},{weight * scale}\n" for truth, x, weight in rows)
    return at(study_of(text, scores=("x",), weight="w"), 1)


@pytest.mark.parametrize("scale", [1, 1e-4])
def test_a_verdict_goes_by_weighted_rates_and_cases_seen(scale):
    judged = verdict(surveyed(scale), "sensitivity>=0.8", "positives>=11")
    assert [check.observed for check in judged.checks] == pytest.approx([0.5, 10])
    assert judged.reasons()[0] == "Sensitivity ≥ 80% is not met: it is 50.0%."


@pytest.mark.parametrize("scale", [1, 1e-4])
def test_the_marker_and_the_green_region_ignore_the_scale(scale):
    assert position(in_use(surveyed(scale))) == pytest.approx((0.1, 0.5))
    area = verdict(surveyed(scale), "sensitivity>=0.8", "specificity>=0.7").roc_layer().under[0]
    assert (max(area.x), min(area.y)) == pytest.approx((0.3, 0.8), abs=1e-3)


def test_a_weighted_limit_has_no_green_region():
    assert verdict(surveyed(), "sensitivity.low>=0.2").roc_layer() is None


def test_a_caption_counts_the_cases_seen():
    assert "(10 cases)" in about_cases(view_of(surveyed()))


def test_a_validation_cohort_is_judged_by_its_own_weights():
    other = study_of("truth,x,w\n1,2,3\n1,0,1\n0,0,1\n0,2,1\n", scores=("x",), weight="w")
    study = surveyed().choosing(SecondFile(other.dataset))
    assert verdict(study, "sensitivity>=0.7").checks[0].observed == pytest.approx(0.75)
