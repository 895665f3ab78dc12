"""What stands beside a matrix agrees with it, where thresholds differ by group or calls are equivocal."""

import pytest

from rocviewer.analyses.catalogue import analyses_of
from rocviewer.analyses.strategies import sentences
from rocviewer.analyses.strategies.compute import Combined
from rocviewer.data.groups import group_label
from rocviewer.document.case_flow import flow_of_cases
from rocviewer.document.figures.roc import roc_base
from rocviewer.document.figures.shapes import Dots
from rocviewer.export.json_form import json_form
from rocviewer.model.edits.threshold_edits import add_threshold, last_threshold, type_threshold
from rocviewer.model.results.results import analyse
from tests.calls.test_found_at_random import view_for
from tests.support import study_from

HEADER = "Truth,A,B,Sex"
ROWS = "yes,9,9,F yes,6,5,F yes,6,9,M yes,4,1,M yes,9,1,M no,1,1,F no,4,5,F no,6,1,M no,2,9,M"
BY_SEX = "--group", "Sex", "--group-threshold", "F", "A>=5", "--group-threshold", "M", "A>=8"


def combined(view):
    result = view.results.tests[-1]
    return Combined(view.results, result, view.study.test(result.id).score)


@pytest.mark.parametrize("spelling", ["", "male"])
def test_cases_of_no_known_group_are_accounted_for(tmp_path, spelling):
    second = tmp_path / "next.csv"
    second.write_text("\n".join([HEADER, *ROWS.split(), *[f"yes,1,1,{spelling}"] * 3]))
    view = view_for(
        tmp_path,
        HEADER,
        ROWS,
        *BY_SEX,
        "--require",
        "sensitivity>=0.5",
        "--validate",
        str(second),
        "--answer",
        "same-cases=keep",
        "--answer",
        "new-group=no-result",
    )
    (notice,) = (notice for notice in json_form(view)["notices"] if notice["code"] == "no-group")
    assert "3 cases left out: in no known group of Sex (rows 11, 12 and 13)" in notice["message"]
    told = analyses_of(view).summary()
    assert "MEETS its criterion, leaving out 3 cases in no known group of Sex" in told
    assert "for want of a result: 3 of A" in told


def test_a_reflex_counts_its_first_test_by_group(tmp_path):
    flags = "--score", "B", "--threshold", "B>=5", "--equivocal-zone", "A", "3", "5", "--reflex", "A", "B"
    view = view_for(tmp_path, HEADER, ROWS, *BY_SEX, *flags)
    (_, from_zone), (_, by_group) = combined(view).alone
    assert (from_zone.tp, from_zone.fp) == (5, 2)
    assert (by_group.tp, by_group.fp) == (3, 0)


def test_a_reflex_does_not_take_an_equivocal_second_test_for_a_positive(tmp_path):
    zones = "--equivocal-zone", "A", "3", "8", "--equivocal-zone", "B", "4", "8"
    view = view_for(tmp_path, HEADER, ROWS, "--score", "B", *zones, "--reflex", "A", "B")
    told = sentences.gain(view, combined(view))
    assert "It calls positive 1 of the 3" in told
    assert "and 0 of the 2" in told
    assert told.endswith("It is equivocal in 2.")


def test_a_yes_no_tests_diamond_stands_at_its_matrix(tmp_path):
    rows = "yes,Positive yes,Positive yes,Equivocal yes,Negative no,Negative no,Equivocal"
    view = view_for(tmp_path, "Truth,A", rows, "--equivocal", "Equivocal")
    (diamond,) = (shape for shape in roc_base(view, []).shapes if isinstance(shape, Dots))
    assert (*diamond.x, *diamond.y) == (1 / 2, 2 / 4)


def test_the_chosen_value_typed_into_another_threshold_is_asked_about():
    study = add_threshold(study_from([0, 0, 1, 1], x=[20, 50, 70.83, 90]), 1)
    added = last_threshold(study, 1)
    assert analyse(type_threshold(study, added, ">=", "70.83")).at(added).near.text == "70.83"


@pytest.mark.parametrize(("name", "label"), [("F", "F"), ("1", "Age = 1"), ("< 45", "Age < 45"), ("≥ 45", "Age ≥ 45")])
def test_a_group_of_numbers_names_its_column(name, label):
    assert group_label("Age", name) == label


def test_the_flow_of_a_cohort_that_was_set_aside_adds_up(tmp_path):
    view = view_for(tmp_path, HEADER, ROWS, "--validate-where", 'Sex = "F"')
    flow = flow_of_cases(analyses_of(view).cohorts()[1])
    assert flow.text == "Set aside for validation: 4 rows"
    assert flow.branches[0].text.endswith(": 4")
