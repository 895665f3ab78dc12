"""A threshold must not lose the record that these data chose it."""

import pytest

from rocviewer.analyses.accuracy.methods import accuracy_methods
from rocviewer.core.criteria import Criterion
from rocviewer.export.json_form import json_form
from rocviewer.model.edits.threshold_edits import fix_threshold, follow_criterion, type_threshold
from rocviewer.model.results.results import analyse
from rocviewer.model.study import Address
from tests.support import notices_of, study_from, view_of

STUDY = study_from([0, 0, 1, 1], x=[20, 50, 70.83, 90])


@pytest.mark.parametrize(
    ("typed", "origin"),
    [
        *((text, "youden") for text in ("70.83", "70.8", "70,9", "71", "70", "80", ">70.83")),
        *((text, "fixed") for text in ("72", "70.5", "75", "100", "60", "0", "140")),
    ],
)
def test_a_rounding_keeps_the_origin_and_another_value_is_fixed(typed, origin):
    (threshold,) = json_form(view_of(type_threshold(STUDY, Address(), ">=", typed)))["classifiers"][0]["thresholds"]
    assert (threshold["origin"], threshold["value"]) == (origin, float(typed.replace(",", ".").lstrip(">")))


def test_rounding_twice_keeps_it_too_until_the_user_declares_otherwise():
    rounded = type_threshold(type_threshold(STUDY, Address(), ">=", "71"), Address(), ">=", "70")
    assert analyse(rounded).at(Address()).is_chosen
    declared = fix_threshold(rounded, Address())
    assert not analyse(declared).at(Address()).is_chosen
    assert not analyse(type_threshold(declared, Address(), ">=", "70.1")).at(Address()).is_chosen


def test_trying_another_value_does_not_turn_the_chosen_one_into_a_fixed_one():
    tried = type_threshold(STUDY, Address(), ">=", "55")
    assert not analyse(tried).at(Address()).is_chosen
    assert analyse(type_threshold(tried, Address(), ">=", "70.83")).at(Address()).origin == "youden"


def test_a_rounding_that_loses_the_target_says_so():
    chosen = follow_criterion(STUDY, Address(), Criterion("sens", 0.95))
    assert (
        "50.0%, which does not meet 95%" in notices_of(type_threshold(chosen, Address(), ">=", "71"))["target-missed"]
    )
    assert "target-missed" not in notices_of(type_threshold(chosen, Address(), ">=", "70"))


def test_methods_tell_a_declaration_and_claim_no_correction_for_a_rounded_threshold():
    def methods(study):
        return " ".join(method.sentence for method in accuracy_methods(view_of(study)))

    two = study_from([0, 0, 1, 1], x=[20, 50, 70.83, 90], y=[1, 2, 3, 4])
    assert "of y at ≥ 3 to expect in new cases were corrected" in methods(type_threshold(two, Address(), ">=", "70"))
    assert "set before these data were seen" in methods(fix_threshold(STUDY, Address()))
