import pytest

from rocviewer.core.criteria import Criterion
from rocviewer.core.rules import Cut
from rocviewer.model.edits import combination_edits, study_edits, threshold_edits
from rocviewer.model.edits.group_edits import set_per_group
from rocviewer.model.edits.new_data import change_dataset, replace_data
from rocviewer.model.edits.panel_edits import set_panel
from rocviewer.model.edits.zone_edits import drag_zone, set_zone
from rocviewer.model.results.results import analyse
from rocviewer.model.study import Address, PerGroup, ZoneEdge
from rocviewer.support.errors import InputError
from tests.support import study_from

TRUTH = [0, 0, 0, 1, 1, 1, 0, 1]
A = [1, 2, 5, 3, 6, 7, 4, 8]
B = [4, 1, 2, 6, 1, 7, 3, 2]


@pytest.fixture
def study():
    return combination_edits.set_strategy(study_from(TRUTH, a=A, b=B), "either", 1, 2)


def test_a_strategy_follows_its_parts_names_and_thresholds(study):
    earlier = analyse(study)
    study = threshold_edits.type_threshold(study_edits.rename_test(study, 1, "CA125"), Address(1, 1), ">=", "2")
    result = analyse(study, earlier).test(3)
    assert result.name == "CA125 or b"
    assert result.thresholds[0].counts.fp == 3


@pytest.mark.parametrize(
    "edit", [study_edits.flip_direction, threshold_edits.add_threshold, threshold_edits.add_grey_zone]
)
def test_a_strategy_has_no_threshold_of_its_own(study, edit):
    with pytest.raises(InputError, match="goes by the thresholds of “a” and “b”"):
        edit(study, 3)


def test_a_panel_that_a_strategy_uses_stays(study):
    study = combination_edits.set_strategy(set_panel(study, "P", ["a", "b"]), "both", 4, 1)
    with pytest.raises(InputError, match="“P” is part of “P and a”"):
        combination_edits.remove_combination(study, 4)


def test_what_no_longer_fits_other_data_is_dropped_with_its_reason(study):
    changed, misfits = change_dataset(set_panel(study, "P", ["a", "b"]), study_from(TRUTH, a=A).dataset)
    assert [test.name for test in changed.tests] == ["a"]
    assert "“P”" in str(misfits[0])
    assert "“a or b”" in str(misfits[1])


def test_replace_data_keeps_the_groups_values():
    sex = [1, 2, 1, 2, 1, 2, 2, 1]
    study = set_per_group(study_from(TRUTH, a=A, sex=sex), Address(), PerGroup("sex", criterion=Criterion()))
    changed, misfits = replace_data(study, study_from(TRUTH, a=A[::-1], sex=sex).dataset, keeps_values=True)
    threshold = analyse(changed).at(Address())
    assert misfits == []
    assert threshold.text == "≥ 6 (sex = 1), ≥ 3 (sex = 2)"
    assert threshold.is_chosen is False


@pytest.mark.parametrize("keeps_values", [True, False])
def test_a_dragged_zone_is_fixed_for_other_data(keeps_values):
    study = drag_zone(set_zone(study_from(TRUTH, a=A), Address(), "3", "6.2"), Address(), Cut(">=", 4))
    assert analyse(study).at(Address()).is_chosen
    changed, _ = replace_data(study, study_from(TRUTH, a=A[::-1]).dataset, keeps_values)
    assert changed.threshold(Address()).zone == ZoneEdge(Cut(">=", 4), dragged=False)
    assert not analyse(changed).at(Address()).is_chosen


def test_tests_keep_their_order_on_other_data(study):
    study = set_panel(study, "P", ["a", "b"])
    changed, _ = change_dataset(study, study_from(TRUTH, a=A, b=B[::-1]).dataset)
    assert [test.name for test in changed.tests] == [test.name for test in study.tests]
