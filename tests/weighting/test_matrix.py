"""What is shown of a weighted threshold: estimates as estimates, cases as cases, and nothing that cannot be known."""

import re

import numpy as np
import pytest

from rocviewer.analyses.catalogue import ANALYSES, analyses_of
from rocviewer.analyses.performance.present import Performance
from rocviewer.core import roc_curve
from rocviewer.core.rules import Cut
from rocviewer.data.choice import FollowUp, Treat
from rocviewer.document import phrases
from rocviewer.document.common_columns import matrix_table
from rocviewer.document.figures.by_label import by_label_figure
from rocviewer.document.figures.distribution import distribution_of
from rocviewer.document.figures.outlines import visible_points
from rocviewer.document.figures.shapes import Line
from rocviewer.export.figure_tables import all_figures, threshold_rows
from rocviewer.export.illustrations import figure_of
from rocviewer.export.json_form import json_form
from rocviewer.model.edits.study_edits import change_settings
from rocviewer.model.edits.threshold_edits import set_thresholds
from rocviewer.model.study import Threshold
from rocviewer.support import formatting
from rocviewer.support.errors import InputError
from tests.support import notices_of, study_of, table_text, view_of

TRUTH = [1, 1, 1, 1, 0, 0, 0, 0, 0, 0]
X = [9.5, 7.5, 4.5, 2.5, 8.5, 5.5, 3.5, 2.2, 1.5, 0.5]
WEIGHTS = [1, 2, 3, 6, 2, 1, 4, 5, 7, 9]


def at(study, *values):
    return set_thresholds(study, study.tests[0].id, tuple(Threshold(Cut(">=", value)) for value in values))


def surveyed(scale=1.0, x=X, **choice):
    return study_of(table_text(TRUTH, x=x, w=[weight * scale for weight in WEIGHTS]), weight="w", **choice)


def repeated():
    return study_of(table_text(np.repeat(TRUTH, WEIGHTS), x=np.repeat(X, WEIGHTS)))


def screened(negatives_verified):
    """Everyone from 6 up is verified, and so many of the twenty below."""
    below = [1, 0, 0, 0, 0][:negatives_verified] + [""] * (20 - negatives_verified)
    text = table_text([1, 1, 0, 1, 0, *below], x=[10, 9, 8, 7, 6, *np.linspace(0.5, 5, 20).round(2)])
    return at(study_of(text, verified_by=("x >= 6",)), 6)


def first_test(study):
    return json_form(view_of(study))["classifiers"][0]


@pytest.mark.parametrize(
    ("amount", "text"),
    [
        (20_312_345, "20,312,345"),
        (0.0, "0"),
        (0.0021349, "0.00213"),
        (4.26, "4.3"),
        (9.99, "10"),
        (1203.6, "1,204"),
        (999_999.9, "1 million"),
        (20_312_345.0, "20.3 million"),
    ],
)
def test_people_read_well_at_any_scale(amount, text):
    assert formatting.people(amount) == text


def test_programs_get_the_cases_seen_and_the_estimated_people():
    study = at(surveyed(0.5), 5)
    threshold = first_test(study)["thresholds"][0]
    assert [threshold[key] for key in ("tp", "fp", "tn", "fn")] == [2, 2, 4, 2]
    assert threshold["weighted"] == {"tp": 1.5, "fp": 1.5, "tn": 12.5, "fn": 4.5}
    assert {row[3]: row[4] for row in all_figures(view_of(study))}["weighted.fn"] == 4.5


def test_a_study_without_weights_has_no_estimated_people():
    study = at(repeated(), 5)
    assert first_test(study)["thresholds"][0]["weighted"] is None
    assert not [row for row in all_figures(view_of(study)) if "weighted" in row[3]]


def test_the_finding_keeps_the_cases_seen_apart_from_the_rates():
    finding = phrases.finding(view_of(at(surveyed(), 5)))
    assert "an estimated sensitivity of 25.0%" in finding
    assert "from 4 cases seen with the condition and 6 without it" in finding


def test_a_document_gives_each_cell_both_ways():
    view = view_of(at(surveyed(), 5))
    negative = matrix_table(view.threshold.counts, view.words).texts[1]
    assert negative == ("Negative", "≈ 9 (2 seen)", "≈ 25 (4 seen)", "≈ 34 (6 seen)")


@pytest.mark.parametrize("scale", [1e-4, 1, 1e6])
def test_bands_and_precision_are_those_of_repeated_rows(scale):
    weighted = first_test(at(surveyed(scale), 3, 6))
    plain = first_test(at(repeated(), 3, 6))
    assert weighted["average_precision"] == pytest.approx(plain["average_precision"])
    for key in ("share", "probability"):
        assert [band[key] for band in weighted["bands"]] == pytest.approx([band[key] for band in plain["bands"]])
    assert [band["positives"] for band in weighted["bands"]] == [1, 1, 2]


@pytest.mark.parametrize("scale", [1e-4, 1e6])
def test_the_distribution_has_bars_of_people(scale):
    view = view_of(surveyed(scale))
    shape = distribution_of(view.results, view.result)
    assert shape.swarms is None
    ill = shape.bars[0]
    assert (ill.ends - ill.starts) / scale == pytest.approx([6, 3, 2, 1])


def test_the_median_by_label_is_of_people():
    view = view_of(surveyed(x=[9.5, 7.5, 4.5, 2.5, 8.5, 5.5, 3.5, 2.2, 1.5, 1.0]))
    medians = [shape.x[0] for shape in by_label_figure(view).base.shapes if isinstance(shape, Line)][1::2]
    axis = distribution_of(view.results, view.result).axis
    assert medians == pytest.approx(axis.positions(np.array([1.5, 2.5])))


def test_small_weights_keep_a_long_curve_s_shape():
    random = np.random.default_rng(1)
    truth = random.random(5000) < 0.3
    curve = roc_curve(truth, truth + random.normal(size=5000), weights=random.uniform(1e-6, 2e-6, 5000))
    assert np.diff(curve.fp[visible_points(curve)]).max() < 0.002 * curve.negatives


def test_the_share_of_equivocal_results_is_weighted():
    x = ["unsure", *X[1:9], "unsure"]
    equivocal = first_test(at(surveyed(x=x, treats=(Treat("unsure", "equivocal"),)), 5))["equivocal"]
    assert equivocal["rate"]["value"] == pytest.approx(10 / 40)
    assert equivocal["wrong"]["fp"] == 3
    assert equivocal["wrong"]["weighted"]["fp"] == 12


def test_few_cases_are_counted_as_seen():
    assert "4 positive and 6 negative cases seen" in notices_of(surveyed(1000))["small-sample"]


def test_many_light_cases_are_not_few():
    text = table_text([1, 0] * 40, x=np.arange(80) + 0.5, w=[0.001] * 80)
    assert not {"small-sample", "heavy-cases"} & set(notices_of(study_of(text, weight="w")))


def test_a_class_that_rests_on_one_heavy_case_is_noticed():
    text = table_text([1, 0] * 40, x=np.arange(80) + 0.5, w=[39] + [1] * 79)
    # Kish's effective size is 78² / (39² + 39).
    assert "40 cases seen are worth about 4 " in notices_of(study_of(text, weight="w"))["heavy-cases"]


@pytest.mark.parametrize(("weight", "is_noticed"), [(0.1, False), (1, True)])
def test_gaps_are_judged_in_people(weight, is_noticed):
    text = table_text([1] * 6 + [0] * 4, x=["", "", "", 5, 6, 2.5, 1, 2, 3, 4], w=[weight] * 3 + [1] * 7)
    assert ("uneven-gaps" in notices_of(study_of(text, weight="w"))) == is_noticed


def test_those_whom_the_verified_stand_for_are_not_left_out():
    study = screened(5)
    assert "excluded" not in notices_of(study)
    assert phrases.class_counts(study.dataset) == "25 rows: 4 positive, 6 negative, 15 not verified"


def test_cells_that_cannot_be_known_have_no_number():
    study = screened(0)
    assert first_test(study)["thresholds"][0]["weighted"] == {"tp": 3, "fp": 2, "tn": None, "fn": None}
    assert ("Test negative", "unknown", "unknown", "unknown") in threshold_rows(view_of(study))


def test_no_rate_rests_on_cells_that_cannot_be_known():
    study = screened(0)
    summary = analyses_of(view_of(study)).summary()
    assert re.search(r"Sensitivity +— +never verified", summary)
    assert "prevalence" not in summary
    assert first_test(study)["average_precision"] is None
    assert "accuracy-misleads" not in notices_of(study)


@pytest.mark.parametrize("key", ["screened", "precision-recall", "by-threshold", "by-label"])
def test_figures_that_need_everyone_are_refused(key):
    with pytest.raises(InputError, match="never verified"):
        figure_of(view_of(screened(0)), key)


def test_the_table_of_tests_keeps_the_ppv_that_is_known():
    study = change_settings(screened(0), prevalence=0.02)
    table = next(Performance(view_of(study), ANALYSES).tables())
    assert table.texts[0][table.headings.index("PPV")].startswith("60.0%")
    assert "2% prevalence" not in table.note


def test_an_outcome_in_time_is_named_with_its_horizon():
    text = table_text(TRUTH, x=X, years=[1, 2, 3, 8, 2.5, 6, 7, 8, 9, 9])
    view = view_of(study_of(text, follow_up=FollowUp("years", 5)))
    assert "1 by 5 years is positive" in phrases.truth_definition(view)
    assert "3 cases seen with the event by 5 years" in phrases.finding(view)
    assert phrases.class_counts(view.dataset).endswith("6 negative, 1 lost to follow-up")
