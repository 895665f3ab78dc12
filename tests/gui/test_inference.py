from PySide6.QtCore import Qt

from rocviewer.model.project import Project
from tests.gui.driving import (
    assert_matrix_is_a_brute_force_count,
    click,
    editor_of,
    find_button,
    open_tab,
    retype,
    shortcut,
    shown_rule,
    shown_text,
)
from tests.gui.test_combining import drag, figure_on
from tests.support import study_of, table_text


def test_repeated_patients_are_allowed_for_and_undo_brings_that_back(window, data, settle):
    text = table_text(data[0] * 2, x=data[1]["a"] * 2, patient_id=list(range(300)) * 2)
    window.session.open(Project((study_of(text),)))
    wide = window.session.result.auc
    assert "600 cases coming from 300 patients, by patient_id" in shown_text(window.workspace.threshold)
    click(find_button(window.workspace.pages.notices, "They are different patients"))
    settle()
    assert wide.se > 1.4 * window.session.result.auc.se
    shortcut(window, Qt.Key.Key_Z)
    settle()
    assert window.session.result.auc == wide


def test_the_risk_to_act_at_is_the_tests_threshold(opened, data, settle):
    click(opened.workspace.study.cards[2].entry)
    opened.menus.actions["risk"].trigger()
    settle()
    page = opened.workspace.pages.page
    assert page.title == "Risk"
    view = figure_on(page)
    drag(view, (view.picture.handles[0].x, 5), (0.3, 5))
    assert shown_rule(opened) == ("≥", "30%")
    assert opened.session.threshold.cut.value == 0.3
    assert "acting only from a risk of 30.0% spares" in shown_text(page)
    assert_matrix_is_a_brute_force_count(opened, data[0], data[1]["chance"])


def test_a_margin_is_answered_in_words_and_a_negative_one_refused(opened, settle):
    page = open_tab(opened, "Tests")
    for typed, told in (
        ("-2", "cannot be a margin"),
        ("5%", "Is a non-inferior to chance within 5 points? Yes in AUC"),
    ):
        retype(page.controls[0].field, typed)
        settle()
        assert told in shown_text(page)


def test_the_smooth_curve_and_a_fixed_specificity_are_told_beside_the_matrix(opened, data, settle):
    opened.prompts.answers = [lambda dialog: click(dialog.ok)]
    for key in ("smooth", "at"):
        opened.menus.actions[key].trigger()
    settle()
    ill, well = (
        [score for label, score in zip(data[0], data[1]["a"], strict=True) if label == side] for side in (1, 0)
    )
    best = sum(score > sorted(well)[-1 - len(well) // 20] for score in ill) / len(ill)
    assert f"the best sensitivity is {best:.1%} (" in shown_text(opened.workspace.threshold)
    assert "The smooth (binormal) curve" in shown_text(opened.workspace.threshold)


def test_undo_works_from_a_field_and_a_refusal_goes_once_it_is_mended(opened, settle):
    page = open_tab(opened, "Tests")
    field = page.controls[0].field
    for typed in ("5%", "-5", "0.05"):
        retype(field, typed)
        settle()
    assert not page.problem.isVisible()
    retype(field, "10%")
    settle()
    shortcut(opened, Qt.Key.Key_Z)
    settle()
    assert field.hasFocus()
    assert field.text() == "5%"


def test_a_risk_is_typed_as_a_percentage_and_never_above_one(opened, settle):
    click(opened.workspace.study.cards[2].entry)
    opened.menus.actions["risk"].trigger()
    retype(editor_of(opened).value, "20%")
    assert shown_rule(opened) == ("≥", "20%")
    retype(editor_of(opened).value, "20")
    assert opened.session.threshold.cut.value == 0.2
    assert "0.2 or 20%" in shown_text(editor_of(opened))


def test_a_column_of_ids_is_not_offered_as_a_group(window, data):
    text = table_text(data[0], x=data[1]["a"], sample_id=[f"S{n}" for n in range(300)], site_id="AB" * 150)
    window.session.open(Project((study_of(text),)))
    box = open_tab(window, "Subgroups").controls[0].field
    assert [box.itemText(place) for place in range(box.count())] == ["Nothing", "x", "site_id"]
