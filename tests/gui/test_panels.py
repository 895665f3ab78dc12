import pytest
from PySide6.QtCore import QLocale, Qt
from PySide6.QtWidgets import QApplication

from rocviewer.model.edits.panel_edits import set_panel
from tests.gui.driving import (
    assert_matrix_is_a_brute_force_count,
    click,
    find_button,
    open_tab,
    presses,
    retype,
    shortcut,
    shown_table,
    shown_text,
)
from tests.preparing.spreadsheet import recalculated
from tests.support import table_text


@pytest.fixture
def fit(opened, settle):
    def fit(where, text, act=lambda _: None):
        def answer(dialog):
            act(dialog)
            click(dialog.ok)
            settle(dialog.runner)

        opened.prompts.answers = [answer]
        click(find_button(where, text))
        settle()
        return opened.session.result

    return fit


def log_odds(result, columns):
    intercept, *weights = result.test.score.coefficients
    return [intercept + sum(map(float.__mul__, weights, row)) for row in zip(*columns.values(), strict=True)]


def chances(result, columns):
    return [1 / (1 + 2.718281828459045**-value) for value in log_odds(result, columns)]


def test_ticked_tests_become_a_test_with_its_cross_validated_auc_beside_it(opened, data, fit, settle):
    result = fit(open_tab(opened, "Combine"), "New panel")
    assert opened.workspace.pages.page.title == "Combine"
    assert result.test.score.parts == ("a", "chance")
    assert "cross-validated 0." in shown_text(opened.workspace.study)
    retype(opened.workspace.threshold.editor.value, "0.3")
    assert_matrix_is_a_brute_force_count(opened, data[0], chances(result, data[1]))
    click(find_button(opened.workspace.pages.page, "Copy equation"))
    settle()
    header, formula = QApplication.clipboard().text().split("\n")
    assert header == "a\tchance\tPanel"
    first_case = [values[0] for values in data[1].values()]
    assert recalculated(formula.removeprefix("\t\t"), first_case) == pytest.approx(chances(result, data[1])[0])
    click(find_button(opened.workspace.pages.page, "Remove panel"))
    assert len(opened.workspace.study.cards) == 2
    shortcut(opened, Qt.Key.Key_Z)
    settle()
    assert opened.session.threshold.text == "≥ 30%"


def test_a_second_panel_says_whether_a_marker_adds_anything(opened, fit):
    fit(open_tab(opened, "Combine"), "New panel")
    fit(
        opened.workspace.pages.page,
        "New panel",
        lambda dialog: dialog.items[0].setCheckState(0, Qt.CheckState.Unchecked),
    )
    (row,) = shown_table(opened.workspace.pages.page, "What the further terms add")
    assert tuple(row[:3]) == ("Panel 2", "Panel", "300")
    assert tuple(row[4:]) == ("1", "< 0.001")


def test_a_term_that_cannot_be_fitted_is_refused_in_the_dialog(opened, settle):
    def answer(dialog):
        retype(dialog.formula, "2 * a + 1", False)
        click(dialog.ok)
        settle(dialog.runner)
        assert dialog.isVisible()
        assert "follows from" in dialog.problem.text()

    opened.prompts.answers = [answer]
    click(find_button(open_tab(opened, "Combine"), "New panel"))
    settle()
    assert len(opened.session.study.tests) == 2


def test_a_panel_follows_swapped_labels_and_stays_frozen_with_kept_thresholds(opened, data, fit, settle, tmp_path):
    before = fit(open_tab(opened, "Combine"), "New panel")
    opened.menus.actions["swap"].trigger()
    settle()
    assert opened.session.result.auc.value == pytest.approx(before.auc.value)
    shortcut(opened, Qt.Key.Key_Z)
    fewer = {name: values[:120] for name, values in data[1].items()}
    (tmp_path / "next.csv").write_text(table_text(data[0][:120], **fewer))
    opened.prompts.answers = [tmp_path / "next.csv", presses("It is the next period"), "Keep the values"]
    opened.menus.actions["new-data"].trigger()
    settle()
    assert "was fitted to data.csv" in shown_text(opened.workspace.pages.page)
    retype(opened.workspace.threshold.editor.value, "0.3")
    assert_matrix_is_a_brute_force_count(opened, data[0][:120], chances(before, fewer))


def test_a_panel_that_is_removed_while_its_dialog_is_open_stays_removed(opened, settle):
    def remove_and_accept(dialog):
        opened.services.panels.remove()
        click(dialog.ok)
        settle(dialog.runner)

    opened.session.apply("add", lambda study: set_panel(study, "P", ("a", "chance")))
    opened.prompts.answers = [remove_and_accept]
    opened.menus.actions["change-panel"].trigger()
    settle()
    assert [test.name for test in opened.session.study.tests] == ["a", "chance"]


def test_changing_a_panel_keeps_a_column_beside_its_logarithm(opened, fit):
    opened.session.apply("add", lambda study: set_panel(study, "P", ("ln(a)", "a", "chance")))
    fit(open_tab(opened, "Combine"), "Change")
    assert sorted(opened.session.study.tests[-1].score.parts) == ["a", "chance", "ln(a)"]


def test_the_equation_is_copied_with_the_regions_separators(opened, fit, settle):
    fit(open_tab(opened, "Combine"), "New panel")
    usual = QLocale()
    QLocale.setDefault(QLocale("de_DE"))
    try:
        click(find_button(opened.workspace.pages.page, "Copy equation"))
    finally:
        QLocale.setDefault(usual)
    settle()
    copied = QApplication.clipboard().text()
    assert "IF(ISNUMBER(A2);A2;NA())" in copied
    assert "." not in copied


def test_an_equation_that_a_spreadsheet_would_get_wrong_is_not_copied(opened, fit, settle):
    term = "missing(sqrt(a - 10))"
    fit(open_tab(opened, "Combine"), "New panel", lambda dialog: retype(dialog.formula, term, False))
    QApplication.clipboard().setText("earlier")
    click(find_button(opened.workspace.pages.page, "Copy equation"))
    settle()
    assert term in opened.prompts.messages[-1]
    assert QApplication.clipboard().text() == "earlier"
