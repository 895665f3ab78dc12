"""Names and units for print, and the remedies of a notice that several tests share."""

from PySide6.QtCore import Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QPushButton

from rocviewer.model.project import Project
from tests.gui.driving import click, find_button, shortcut
from tests.support import RATED_SCORES, RATED_TRUTH, study_from

FALLING = [-score for score in RATED_SCORES]


def test_a_name_and_a_unit_are_typed_once_and_undone_at_once(window, settle):
    window.session.open(Project((study_from(RATED_TRUTH, x=RATED_SCORES, plasma_CA19_9=RATED_SCORES),)))

    def name_it(dialog):
        QTest.keyClicks(dialog.rows[0].name, "CA19-9")
        QTest.keyClicks(dialog.rows[0].unit, "U/mL")
        click(find_button(dialog, "Apply"))

    window.prompts.answers.append(name_it)
    QTest.mouseDClick(window.workspace.study.cards[1].entry, Qt.MouseButton.LeftButton)
    settle()
    assert window.session.result.name == "CA19-9"
    assert window.session.result.in_use.text_with_unit.endswith(" U/mL")
    shortcut(window, Qt.Key.Key_Z)
    settle()
    assert window.session.result.name == "x"
    assert "U/mL" not in window.session.result.in_use.text_with_unit


def test_labels_are_not_offered_for_swapping_while_half_the_tests_point_the_right_way(window, settle):
    window.session.open(Project((study_from(RATED_TRUTH, a=RATED_SCORES, b=FALLING, c=FALLING, d=RATED_SCORES),)))
    strip = window.workspace.pages.notices
    assert strip.notices[0].message.startswith("b and c: ")
    assert "Swap labels" not in [button.text() for button in strip.findChildren(QPushButton)]
    click(find_button(strip, "Try lower"))
    settle()
    assert [test.direction for test in window.session.study.tests] == ["higher", "lower", "lower", "higher"]
