import pytest
from PySide6.QtCore import Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QLabel

from rocviewer.document.figures.palette import DARK
from rocviewer.model.project import Project
from rocviewer.workflows import showing
from tests.gui.driving import LEFT, click, find_button, pick, retype, shortcut, shown_counts, shown_rule, tooltip_of
from tests.support import RATED_SCORES, RATED_TRUTH, count, pairwise_auc, study_from


def test_typed_value_and_rule(opened, data):
    retype(opened.workspace.threshold.editor.value, "11,5")
    assert shown_counts(opened) == count(data[0], data[1]["a"], ">=", 11.5)
    pick(opened.workspace.threshold.editor.rule, ">")
    assert shown_counts(opened) == count(data[0], data[1]["a"], ">", 11.5) != count(data[0], data[1]["a"], ">=", 11.5)


def test_a_bad_value_is_refused_in_place(opened):
    before = opened.session.project
    retype(opened.workspace.threshold.editor.value, "high")
    assert "not a number" in opened.workspace.threshold.editor.origin.text()
    assert opened.session.project is before


def test_only_a_probability_has_the_preset(opened, data):
    def presets():
        opened.workspace.threshold.editor.menu.aboutToShow.emit()
        return [action for action in opened.workspace.threshold.editor.menu.actions() if "> 0.5" in action.text()]

    assert presets() == []
    click(opened.workspace.study.cards[2].entry)
    presets()[0].trigger()
    assert shown_rule(opened) == (">", "0.5")
    assert shown_counts(opened) == count(data[0], data[1]["chance"], ">", 0.5)


def test_every_edit_can_be_undone_and_redone(opened):
    def settings(dialog):
        retype(dialog.confidence.lineEdit(), "190")
        assert "confidence" in dialog.problem.text()
        pick(dialog.interval, "Exact")
        retype(dialog.confidence.lineEdit(), "90")

    def rename(dialog):
        QTest.keyClicks(dialog.rows[0].name, "<b>Assay</b>")
        click(find_button(dialog, "Apply"))

    card = opened.workspace.study.cards[1]
    history = [opened.session.project]
    opened.prompts.answers += ["Rule out", rename, settings]
    for gesture in (
        lambda: click(card.add),
        lambda: shortcut(opened, Qt.Key.Key_F2, Qt.KeyboardModifier.NoModifier),
        lambda: QTest.mouseDClick(card.entry, LEFT),
        lambda: shortcut(opened, Qt.Key.Key_Comma),
        lambda: click(card.direction),
        opened.menus.actions["swap"].trigger,
        lambda: shortcut(opened, Qt.Key.Key_Delete, Qt.KeyboardModifier.NoModifier),
        lambda: click(card.tick),
    ):
        gesture()
        assert opened.session.project != history[-1]
        history.append(opened.session.project)
    assert [threshold.name for threshold in history[2].current.tests[0].thresholds] == ["", "Rule out"]
    assert card.entry.name == "<b>Assay</b>"
    assert history[-1].current.settings.confidence == 0.9
    assert history[-1].current.settings.interval == "exact"
    for key, expected in (("undo", history[-2::-1]), ("redo", history[1:])):
        for project in expected:
            click(opened.tools[key])
            assert opened.session.project == project


def test_hiding_every_test(opened):
    click(opened.workspace.study.cards[1].tick)
    assert opened.session.result.name == "chance"
    click(opened.workspace.study.cards[2].tick)
    assert not opened.tools["export"].isEnabled()
    assert not opened.workspace.threshold.matrix.isVisible()
    click(opened.workspace.study.cards[1].entry)
    assert opened.workspace.threshold.matrix.isVisible()


@pytest.mark.parametrize("remedy", ["Try lower", "Swap labels"])
@pytest.mark.parametrize("quick_cases", [0, 1000])
def test_one_click_mends_an_auc_below_chance(window, settle, monkeypatch, remedy, quick_cases):
    monkeypatch.setattr(showing, "_QUICK_RESULTS", quick_cases)
    window.session.open(Project((study_from([1 - ill for ill in RATED_TRUTH], x=RATED_SCORES),)))
    click(find_button(window.workspace.pages.notices, remedy))
    settle()
    assert window.session.result.auc.value == float(pairwise_auc(RATED_TRUTH, RATED_SCORES))
    assert not window.workspace.pages.notices.isVisible()


def test_the_lazy_screener_is_shown_for_what_it_is(window):
    window.session.open(Project((study_from([1] * 10 + [0] * 90, x=[0] * 100),)))
    retype(window.workspace.threshold.editor.value, ">0.5")
    rows = window.workspace.threshold.metrics.rows
    assert window.workspace.threshold.practice.lesson.isVisible()
    click(window.workspace.threshold.metrics.more)
    assert rows["accuracy"].value_text == "90.0%"
    assert rows["baseline_accuracy"].value_text == "90.0%"
    assert rows["ppv"].value_text == "—"
    assert rows["ppv"].range_text == "no case was called positive"
    assert "0 / (0 + 10)" in tooltip_of(rows["sensitivity"])
    assert window.workspace.threshold.notice.text() == ""


def test_no_label_reads_markup(window):
    window.session.open(Project((study_from([1, 0], **{"<b>x</b>": [1, 2]}),)))
    labels = [label for label in window.findChildren(QLabel) if "<b>" in label.text()]
    assert labels
    assert all(label.textFormat() == Qt.TextFormat.PlainText for label in labels)


def test_dark_theme_reaches_the_figures(opened):
    opened.menus.actions["dark"].trigger()
    assert opened.workspace.pages.roc.grab().toImage().pixelColor(2, 2).name() == DARK.paper


def test_the_window_fits_a_small_screen(opened):
    assert opened.minimumSizeHint().width() <= 1100
    assert opened.minimumSizeHint().height() <= 620


def test_the_keyboard_returns_to_the_figure(opened):
    before = shown_rule(opened)
    retype(opened.workspace.threshold.editor.value, "11.5")
    shortcut(opened, Qt.Key.Key_Z)
    assert shown_rule(opened) == before
    opened.workspace.threshold.editor.value.setFocus()
    entry = opened.workspace.study.cards[2].entry
    QTest.mouseClick(opened.windowHandle(), LEFT, pos=entry.mapTo(opened, entry.rect().center()))
    assert opened.workspace.pages.roc.hasFocus()
    assert opened.session.result.name == "chance"


def test_a_yes_no_result_is_not_called_chosen(window):
    window.session.open(Project((study_from([1, 1, 0, 0, 0], x=["pos", "pos", "pos", "neg", "neg"]),)))
    assert window.workspace.threshold.practice.expectation.text() == ""
    assert "Chosen" not in window.workspace.threshold.editor.origin.text()


def test_a_refused_threshold_stays_marked_while_it_is_in_the_field(opened, settle):
    editor = opened.workspace.threshold.editor
    retype(editor.value, "14..5")
    retype(opened.workspace.threshold.practice.prevalence, "5")
    settle()
    assert editor.value.text() == "14..5"
    assert "The figures are still for" in editor.origin.text()
    retype(editor.value, "14.5")
    assert "still for" not in editor.origin.text()


def test_views_that_skip_a_gestures_steps_catch_up_after_it(opened, qtbot):
    seen = []
    gesture = object()
    opened.session.changed.connect(lambda: seen.append(opened.session.is_mid_gesture))
    for point in (20, 30):
        opened.session.move_to(point, gesture)
    assert seen == [False, True]
    assert not opened.session.is_mid_gesture
    qtbot.waitUntil(lambda: seen[-1] is False)
