from PySide6.QtCore import QPoint, QRectF, Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication

from rocviewer.document.figures.shapes import Area
from rocviewer.model.study import Address
from rocviewer.render.matrix import cell_boxes
from tests.core.test_choosing import best_by_definition
from tests.gui.driving import (
    LEFT,
    add_to_threshold,
    answer_with,
    assert_matrix_is_a_brute_force_count,
    click,
    find_button,
    move,
    offered_pages,
    open_tab,
    press,
    presses,
    release,
    retype,
    shown_counts,
    shown_rule,
    shown_table,
    shown_text,
)
from tests.support import count, csv_rows, table_text


def choose(window, purpose, *typed):
    def enter(dialog):
        for text in typed:
            assert dialog.isVisible()
            retype(dialog.fields[0], text)

    if typed:
        window.prompts.answers.append(enter)
    menu = window.workspace.threshold.editor.menu
    menu.aboutToShow.emit()
    next(action for action in menu.actions() if action.text().startswith(purpose)).trigger()


def test_a_threshold_follows_its_criterion_until_it_is_moved(opened, data):
    def expected(prevalence):
        return best_by_definition(data[0], data[1]["a"], "cost", "4", prevalence)[-1][1]

    choose(opened, "Least cost", "-4", "4")
    assert float(shown_rule(opened)[1]) == expected(None)
    retype(opened.workspace.threshold.practice.prevalence, "2")
    assert float(shown_rule(opened)[1]) == expected("0.02") != expected(None)
    QTest.keyClick(opened.workspace.pages.roc, Qt.Key.Key_Right)
    moved = shown_rule(opened)
    retype(opened.workspace.threshold.practice.prevalence, "40%")
    assert shown_rule(opened) == moved
    assert "Chosen from these data" in opened.workspace.threshold.editor.origin.text()


def test_a_bad_prevalence_is_refused_in_place(opened):
    retype(opened.workspace.threshold.practice.prevalence, "150")
    assert not opened.workspace.threshold.practice.problem.visibleRegion().isEmpty()
    assert "between 0 and 100%" in opened.workspace.threshold.practice.problem.text()
    assert opened.session.study.settings.prevalence is None


def test_the_crowd_follows_a_drag(opened):
    retype(opened.workspace.threshold.practice.prevalence, "0,1")
    view = opened.workspace.pages.roc
    press(view, view.marker_position(Address()))
    move(view, view.frame.point(1, 1))
    assert opened.workspace.threshold.practice.outcomes.text() == "10 found · 0 missed · 9,990 false alarms · 0 cleared"
    release(view, view.frame.point(1, 1))
    assert opened.workspace.threshold.practice.heading.text() == "PER 10,000 SCREENED"
    assert not opened.grab().isNull()


def test_optimism_arrives_unasked_and_spares_what_is_being_typed(opened, settle):
    choose(opened, "Closest")
    retype(opened.workspace.threshold.editor.value, "12", enter=False)
    settle()
    assert "In new cases, expect about" in opened.workspace.threshold.practice.expectation.text()
    assert opened.workspace.threshold.editor.value.text() == "12"


def test_a_grey_zone_in_one_action(opened, data, settle):
    add_to_threshold(opened, "Grey zone")
    settle()
    out, into = (
        count(data[0], data[1]["a"], *best_by_definition(data[0], data[1]["a"], key, "0.95")[-1])
        for key in ("sens", "spec")
    )
    assert opened.workspace.pages.page.title == "Bands"
    assert shown_table(opened.workspace.pages.page, "Bands")[1][2:4] == (
        str(out["tp"] - into["tp"]),
        str(out["fp"] - into["fp"]),
    )
    click(opened.tools["undo"])
    assert "Bands" not in [page.title for page in offered_pages(opened)]
    add_to_threshold(opened, "Grey zone")
    assert shown_table(opened.workspace.pages.page, "Bands")[1][0] == "Grey zone"


def test_by_threshold_rows_and_line(opened, data):
    page = open_tab(opened, "By threshold")
    target = page.table.lazy.index(page.table.currentIndex().row() + 2, 0)
    QTest.mouseClick(page.table.viewport(), LEFT, pos=page.table.visualRect(target).center())
    assert " ".join(shown_rule(opened)) == target.data()
    press(page.view, page.view.line_position(Address()))
    move(page.view, page.view.frame.point(0.3, 0.5))
    assert_matrix_is_a_brute_force_count(opened, data[0], data[1]["a"])
    assert page.table.lazy.cell(page.table.currentIndex().row(), 5) == str(shown_counts(opened)["tp"])
    release(page.view, page.view.frame.point(0.3, 0.5))


def test_a_cell_lists_its_cases_which_follow_sort_copy_and_export(opened, data, settle, tmp_path):
    matrix = opened.workspace.threshold.matrix
    page = opened.workspace.pages.cases
    QTest.mouseClick(matrix, LEFT, pos=cell_boxes(matrix.matrix, QRectF(matrix.rect()))["fn"].center().toPoint())
    settle()
    retype(opened.workspace.threshold.editor.value, "12")
    missed = [place for place, ill in enumerate(data[0]) if ill and data[1]["a"][place] < 12]
    assert [page.table.lazy.cell(line, 0) for line in range(page.table.lazy.length)] == [place + 2 for place in missed]
    header = page.table.horizontalHeader()
    for _ in range(2):
        QTest.mouseClick(header.viewport(), LEFT, pos=QPoint(header.sectionPosition(4) + 20, 8))
        settle()
    opened.prompts.answers += [tmp_path / "missed.csv"]
    click(find_button(page, "Export"))
    settle()
    listed = [float(row["chance"]) for row in csv_rows(tmp_path / "missed.csv")]
    assert listed == sorted((data[1]["chance"][place] for place in missed), reverse=True)
    page.table.setFocus()
    QTest.keyClick(page.table, Qt.Key.Key_C, Qt.KeyboardModifier.ControlModifier)
    assert QApplication.clipboard().text().count("False negative") == len(missed)


def test_validation(opened, settle, tmp_path):
    (tmp_path / "lacking.csv").write_text(table_text([0, 1], a=[1, 2]))
    (tmp_path / "next.csv").write_text(table_text([0, 0, 1, 1, 1], a=[1, "ND", 5, 20, 30], chance=[0.1] * 5))

    def answer(dialog):
        settle(dialog.runner)
        answer_with(dialog, "Lower")
        settle(dialog.runner)
        click(dialog.ok)

    validates = presses("It validates")
    for answers in ([tmp_path / "lacking.csv", validates], [tmp_path / "next.csv", validates, answer]):
        opened.prompts.answers += answers
        opened.menus.actions["new-data"].trigger()
        settle()
    assert "lacking.csv: There is no column “chance”" in opened.prompts.messages[0]
    rows = {row[0]: row[2] for row in shown_table(opened.workspace.pages.page, "Both cohorts' figures")}
    assert rows["Found"] == "2 of 3"
    assert rows["Cleared"] == "2 of 2"
    opened.menus.actions["swap"].trigger()
    assert opened.session.study.datasets[1].positives == 2


def test_the_confidence_band(opened, settle):
    opened.menus.actions["band"].trigger()
    settle()
    (band,) = (shape for shape in opened.workspace.pages.roc.frame.base.shapes if isinstance(shape, Area))
    curve = opened.session.result.curve
    observed = curve.tp[(curve.fp <= 0.2 * curve.negatives).sum() - 1] / curve.positives
    assert band.y[-41] < observed < band.y[40]


def test_a_grey_zone_says_what_it_replaced_and_when_its_ends_cross(opened, settle):
    replaced = opened.session.threshold.text
    add_to_threshold(opened, "Grey zone")
    assert replaced in opened.statusBar().currentMessage()

    def warnings():
        return "both out and in" in shown_text(opened.workspace.pages.page)

    assert not warnings()
    retype(opened.workspace.threshold.editor.value, "16")
    assert warnings()
