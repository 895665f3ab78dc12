"""The ROC plot's extras, whose menu entries come from the analyses' flags."""

from rocviewer.analyses.hull.options import ShowHull
from rocviewer.analyses.partial_area.options import PartialRange
from rocviewer.analyses.references.options import ReferencePoints
from rocviewer.model.edits.study_edits import change_cost
from tests.gui.driving import retype


def test_one_partial_area_takes_the_place_of_the_other(opened):
    actions = opened.menus.actions
    actions["spec"].trigger()
    actions["sens"].trigger()
    assert not actions["spec"].isChecked()
    assert actions["sens"].isChecked()
    actions["sens"].trigger()
    assert opened.session.study.chosen(PartialRange) is None


def test_the_hull_keeps_the_cost_of_a_miss(opened):
    opened.session.apply("change cost", lambda study: change_cost(study, 7))
    opened.menus.actions["hull"].trigger()
    assert opened.session.study.chosen(ShowHull) is not None
    assert opened.session.study.settings.cost == 7


def test_reference_points_are_removed_from_the_last(opened):
    def claim(dialog):
        retype(dialog.fields[1], "92%", enter=False)
        retype(dialog.fields[2], "75%")

    actions = opened.menus.actions
    assert not actions["no-reference"].isEnabled()
    for _ in range(2):
        opened.prompts.answers.append(claim)
        actions["reference"].trigger()
    actions["no-reference"].trigger()
    assert len(opened.session.study.chosen(ReferencePoints).points) == 1
