import pytest
from PySide6.QtCore import Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication, QComboBox, QWidget

from tests.gui.driving import close_tooltip, find_button, open_tab, shortcut, shown_counts

PLAIN = Qt.KeyboardModifier.NoModifier


def key(name):
    QTest.keyClick(QApplication.focusWidget(), getattr(Qt.Key, f"Key_{name}"))


def walk(name="Tab"):
    stops = []
    while (focused := QApplication.focusWidget()) not in stops:
        stops.append(focused)
        key(name)
    return stops


def tab_to(widget):
    assert widget in walk()
    while not widget.hasFocus():
        key("Tab")


@pytest.mark.parametrize(
    "title",
    [
        "ROC",
        "Precision–recall",
        "By threshold",
        "Tests",
        "Subgroups",
        "Validate",
        "Verdict",
        "Cases",
        "Bands",
        "Table",
        "Flow of cases",
        "Preview",
    ],
)
def test_tab_reaches_every_control_once_and_each_has_a_name(opened, settle, title):
    shortcut(opened, Qt.Key.Key_T)  # Bands need two thresholds.
    open_tab(opened, title)
    settle()
    opened.tools["open"].setFocus()
    stops = walk()
    controls = {
        widget
        for widget in opened.centralWidget().findChildren(QWidget)
        if widget.isVisible()
        and widget.isEnabled()
        and widget.focusPolicy() & Qt.FocusPolicy.TabFocus
        and not widget.focusProxy()
    }
    assert set(stops) == controls
    assert walk("Backtab")[1:] == stops[:0:-1]
    assert all(widget.accessibleName() or widget.text() for widget in stops)
    parts = (opened.workspace.study, opened.workspace.pages, opened.workspace.threshold.parent())
    visited = [place for widget in stops for place, part in enumerate(parts) if part.isAncestorOf(widget)]
    assert visited == sorted(visited)


def test_the_matrix_lists_its_cases_which_sort(opened, settle, data):
    tab_to(opened.workspace.threshold.matrix)
    for name in ("Right", "Down", "Left", "Return"):
        key(name)
    settle()
    table = opened.workspace.pages.cases.table
    assert table.lazy.length == shown_counts(opened)["fn"]
    assert table.lazy.cell(0, 1) == "False negative"
    assert table.hasFocus()
    key("Right")
    key("Right")
    next(action for action in table.actions() if action.text().startswith("Sort")).trigger()
    settle()
    scores = [table.lazy.cell(line, 2) for line in range(table.lazy.length)]
    assert scores == sorted(score for ill, score in zip(data[0], data[1]["a"], strict=True) if ill)[: len(scores)]


def test_each_metric_explains_itself(opened):
    tab_to(opened.workspace.threshold.metrics.rows["sensitivity"])
    key("Down")
    counts = shown_counts(opened)
    assert f"{counts['tn']} / ({counts['tn']} + {counts['fp']})" in close_tooltip()
    key("Tab")
    assert opened.workspace.threshold.practice.prevalence.hasFocus()


def test_labels_are_marked_straight_after_their_column(window, settle, tmp_path):
    def mark_and_accept(dialog):
        settle(dialog.runner)
        shortcut(dialog, Qt.Key.Key_Shift, PLAIN)
        assert isinstance(QApplication.focusWidget(), QComboBox)
        for name in ("Tab", "Tab", "Space", "Return"):  # Good is negative; then accept
            key(name)
            settle(dialog.runner)

    (tmp_path / "a.csv").write_text("outcome,x\nGood,1\nPoor,3\nGood,2\nPoor,4\n")
    window.prompts.answers.append(mark_and_accept)
    window.opener.open_path(tmp_path / "a.csv")
    settle()
    assert window.session.study.dataset.truth.positive_labels == ("Poor",)


def test_space_ticks_a_test_only_while_the_list_has_the_focus(window, settle, tmp_path):
    def answer(dialog):
        settle(dialog.runner)
        shortcut(dialog, Qt.Key.Key_Shift, PLAIN)
        for text in ("Lower", "Use this answer"):
            tab_to(find_button(dialog, text))
            key("Space")
        settle(dialog.runner)
        assert dialog.choice.scores == ("CRP", "Ct")
        assert dialog.answers.isAncestorOf(QApplication.focusWidget())
        tab_to(dialog.tests.list)
        for name in ("Space", "Return"):
            key(name)
            settle(dialog.runner)

    (tmp_path / "a.csv").write_text("truth,CRP,Ct\n0,1,1\n1,3,Undetermined\n0,2,4\n1,4,5\n")
    window.prompts.answers.append(answer)
    window.opener.open_path(tmp_path / "a.csv")
    settle()
    assert list(window.session.study.dataset.scores) == ["Ct"]


def test_a_notice_that_is_mended_hands_the_keys_to_the_curve(opened, settle):
    opened.workspace.study.cards[1].direction.click()
    tab_to(find_button(opened.workspace.pages.notices, "Try higher"))
    key("Space")
    settle()
    assert opened.workspace.pages.isAncestorOf(QApplication.focusWidget())


def test_enter_on_cancel_cancels(opened):
    def cancel(dialog):
        shortcut(dialog, Qt.Key.Key_Shift, PLAIN)
        dialog.confidence.setCurrentText("99%")
        tab_to(find_button(dialog, "Cancel"))
        key("Return")

    opened.prompts.answers.append(cancel)
    opened.menus.actions["settings"].trigger()
    assert opened.session.study.settings.confidence == 0.95


def test_enter_opens_a_sample(window, settle):
    tab_to(window.welcome.sample_buttons["screening"])
    key("Return")
    settle()
    assert window.session.study.dataset.total == 1200


def test_export_opens_from_a_field_and_closing_leaves_the_focus_on_open(opened):
    seen = []
    opened.workspace.threshold.editor.value.setFocus()
    opened.prompts.answers = [lambda dialog: seen.append(dialog.windowTitle())]
    shortcut(opened, Qt.Key.Key_E)
    shortcut(opened, Qt.Key.Key_W)
    assert seen == ["Export"]
    assert opened.focusWidget().text() == "Open a file…"
