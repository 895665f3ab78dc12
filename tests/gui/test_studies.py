import pytest
from PySide6.QtCore import Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QAbstractButton

from rocviewer.assets import resource
from rocviewer.data.choice import ColumnChoice
from rocviewer.data.table import Source
from rocviewer.gui.pages.blocks_view import FlowView
from rocviewer.gui.widgets.phases import PHASES
from rocviewer.model.project import Project
from rocviewer.workflows.exporting import view_of
from rocviewer.workflows.opening import open_study
from tests.gui.driving import (
    click,
    open_tab,
    pick_from_menu,
    presses,
    retype,
    shortcut,
    shown_counts,
    shown_table,
    shown_text,
)
from tests.support import count, csv_rows, pdf_pages, table_text

DIAGNOSES = ["cancer"] * 4 + ["benign"] * 4 + ["healthy"] * 4
SCORES = [9, 8, 7, 4, 6, 5, 7.5, 3, 1, 2, 2.5, 4.5]


def counts_against(other, value, scores=SCORES):
    rows = [(label == "cancer", x) for label, x in zip(DIAGNOSES, scores, strict=True) if label in ("cancer", other)]
    return count(*zip(*rows, strict=True), ">=", value)


@pytest.fixture
def two(window, settle, tmp_path):
    """Cancer against healthy, and then cancer against benign, which is on show."""

    def choose_benign(dialog):
        settle(dialog.runner)
        dialog.truth.changed.emit(ColumnChoice("truth", ("cancer",), ("benign",), ("x",)))
        settle(dialog.runner)
        click(dialog.ok)

    path = tmp_path / "a.csv"
    path.write_text(table_text(DIAGNOSES, x=SCORES, Name=[f"private{n}" for n in range(12)]))
    window.session.open(
        Project((open_study(Source(path.name, path), ColumnChoice("truth", ("cancer",), ("healthy",), ("x",))),))
    )
    retype(window.workspace.threshold.editor.value, "2.2")
    window.prompts.answers.append(choose_benign)
    pick_from_menu(window.workspace.study.menu, "Add a study")
    settle()
    retype(window.workspace.threshold.editor.value, "4.8")
    return window


def titles(window):
    return [study.title for study in window.session.project.studies]


def test_each_study_keeps_its_own_cases_and_threshold(two):
    assert titles(two) == ["cancer vs healthy", "cancer vs benign"]
    assert shown_counts(two) == counts_against("benign", 4.8)
    pick_from_menu(two.workspace.study.menu, "cancer vs healthy")
    assert shown_counts(two) == counts_against("healthy", 2.2)
    assert two.workspace.study.study.text().strip() == "cancer vs healthy"
    click(two.tools["undo"])
    assert two.session.study.title == "cancer vs benign"
    assert two.session.threshold.criterion


def test_a_study_is_found_and_reported_at_the_threshold_where_it_was_left(two):
    two.menus.actions["add"].trigger()
    retype(two.workspace.threshold.editor.value, "7.7")
    pick_from_menu(two.workspace.study.menu, "cancer vs healthy")
    project = two.session.project
    assert view_of(project, project.studies[1]).threshold.text == "≥ 7.7"
    pick_from_menu(two.workspace.study.menu, "cancer vs benign")
    assert shown_counts(two) == counts_against("benign", 7.7)


def test_duplicate_rename_remove_and_undo(two):
    pick_from_menu(two.workspace.study.menu, "Duplicate")
    two.prompts.answers += ["Cancer VS healthy", "Strict"]
    for _ in range(2):
        pick_from_menu(two.workspace.study.menu, "Rename")
    assert "already called" in two.prompts.messages[0]
    assert titles(two)[2] == "Strict"
    retype(two.workspace.threshold.editor.value, "7.7")
    pick_from_menu(two.workspace.study.menu, "Remove")
    assert len(titles(two)) == 2
    click(two.tools["undo"])
    assert two.session.study.title == "Strict"
    assert shown_counts(two) == counts_against("benign", 7.7)
    pick_from_menu(two.workspace.study.menu, "cancer vs benign")
    assert shown_counts(two) == counts_against("benign", 4.8)


def test_a_saved_project_reopens_in_the_same_study(two, settle, tmp_path):
    two.prompts.answers += [lambda dialog: click(dialog.ok), tmp_path / "a.rocv"]
    click(two.tools["save"])
    settle()
    pick_from_menu(two.workspace.study.menu, "cancer vs healthy")
    assert not two.isWindowModified()
    two.opener.open_path(tmp_path / "a.rocv")
    settle()
    assert len(titles(two)) == 2
    assert shown_counts(two) == counts_against("benign", 4.8)


def test_one_report_covers_the_chosen_studies(two, settle, tmp_path):
    def exported(name):
        two.prompts.answers += [lambda dialog: click(dialog.ok), tmp_path / f"{name}.pdf"]
        click(two.tools["export"])
        settle()
        return pdf_pages((tmp_path / f"{name}.pdf").read_bytes())

    pages = exported("both")
    assert "Study 1: cancer vs healthy" in pages[0]
    assert "Study 2: cancer vs benign" in pages[0]
    assert " ".join(pages).count("Reviewer") == 1
    assert "Study 2: cancer vs benign · " in pages[-1]
    for number, expected in ((1, counts_against("healthy", 2.2)), (2, counts_against("benign", 4.8))):
        rows = csv_rows(tmp_path / f"both-study-{number}-cancer-vs-{('healthy', 'benign')[number - 1]}.csv")
        assert {row["measure"]: int(row["value"]) for row in rows if row["measure"] in expected} == expected
    open_tab(two, "Preview")
    click(two.workspace.report.studies.boxes[1])
    text = " ".join(exported("one"))
    assert "At ≥ 4.8" in text
    assert "≥ 2.2" not in text
    assert (tmp_path / "one.csv").exists()


def test_the_next_batch_goes_under_every_study(two, settle, tmp_path):
    later = SCORES[::-1]
    (tmp_path / "b.csv").write_text(table_text(DIAGNOSES, x=later))
    two.prompts.answers += [tmp_path / "b.csv", presses("It is the next period")]
    two.menus.actions["new-data"].trigger()
    settle()
    assert shown_counts(two) == counts_against("benign", 4.8, later)
    pick_from_menu(two.workspace.study.menu, "cancer vs healthy")
    assert shown_counts(two) == counts_against("healthy", 2.2, later)


def test_a_class_is_renamed_in_place_and_everywhere(two, settle):
    positive, negative = (row.name for row in two.workspace.study.classes)
    retype(positive, "Carcinoma")
    retype(negative, "carcinoma")
    assert "already called" in two.prompts.messages[0]
    assert negative.text() == "benign"
    retype(negative, "Cyst", enter=False)
    QTest.keyClick(negative, Qt.Key.Key_Escape)
    assert two.workspace.threshold.matrix.matrix.words.classes == ("Carcinoma", "benign")
    assert titles(two)[1] == "Carcinoma vs benign"
    assert "Carcinoma" in [getattr(shape, "text", "") for shape in two.workspace.pages.distribution.frame.base.shapes]
    assert "Carcinoma\n3" in open_tab(two, "Flow of cases").findChild(FlowView).accessibleDescription()
    two.menus.actions["swap"].trigger()
    assert (positive.text(), negative.text()) == ("benign", "Carcinoma")
    retype(negative, " ")
    assert negative.text() == "cancer"


def test_the_phases_have_shortcuts_and_remember_their_pages(opened):
    open_tab(opened, "Cases")
    space = opened.workspace
    sidebars = space.steps, space.threshold, space.line, space.report
    beside = [space.steps], [space.threshold], [], [space.line], [space.report]
    for number, phase in enumerate(PHASES):
        shortcut(opened, Qt.Key(Qt.Key.Key_1 + number))
        assert space.pages.page.phase == phase
        assert space.pages.phases.currentIndex() == number
        assert [sidebar for sidebar in sidebars if sidebar.isVisible()] == beside[number]
    shortcut(opened, Qt.Key.Key_2)
    assert opened.workspace.pages.page.title == "Cases"


@pytest.mark.parametrize(("title", "remedy"), [("Combine", "New panel"), ("Validate", "second file")])
def test_a_page_that_cannot_run_says_why_and_has_the_button(two, title, remedy):
    page = open_tab(two, title)
    assert len(shown_text(page)) > 60
    assert any(remedy in button.text() and button.isVisible() for button in page.findChildren(QAbstractButton))


def test_the_data_step_shows_the_table_and_what_was_left_out(two):
    model = open_tab(two, "Table").table.lazy
    assert model.length == 12
    assert model.cell(6, 1) == 7.5
    assert model.problem(0, 0) == ""
    assert "Left out" in model.problem(8, 0)
    assert [row[2:] for row in shown_table(open_tab(two, "Flow of cases"), "Cases left out")] == [
        ("rows 10, 11, 12 and 13", "4")
    ]


def test_a_column_enters_the_list_of_cases_only_when_ticked(two, settle, tmp_path):
    def exported(name):
        two.prompts.answers += [lambda dialog: click(dialog.ok), tmp_path / f"{name}.pdf"]
        click(two.tools["export"])
        settle()
        return pdf_pages((tmp_path / f"{name}.pdf").read_bytes())[-1]

    open_tab(two, "Preview")
    click(two.workspace.report.lists_cases)
    text = exported("a")
    assert "Missed: 1 Row True condition x 5 cancer 4" in text
    assert "private" not in text
    two.workspace.report.add_column.activated.emit(3)
    assert "5 cancer 4 private3" in exported("b")


def test_page_1_is_about_the_threshold_in_use_when_another_is_removed(opened, settle):
    for value in ("8", "14"):
        opened.menus.actions["add"].trigger()
        retype(opened.workspace.threshold.editor.value, value)
    settle()
    first, second, _ = opened.workspace.study.cards[1].rows
    click(second.entry)
    opened.services.commands.remove_threshold(first.address)
    opened.prompts.answers.append(lambda dialog: opened.prompts.messages.append(dialog.about.text()))
    click(opened.tools["export"])
    assert "about a at ≥ 8." in opened.prompts.messages[0]


def test_a_rounded_threshold_stays_chosen_until_it_is_declared_fixed(opened):
    editor = opened.workspace.threshold.editor
    retype(editor.value, str(round(float(editor.value.text()))))
    click(editor.question.rounded)
    assert "Chosen from these data" in editor.origin.text()
    assert "rounded" in editor.origin.text()
    before = shown_counts(opened)
    pick_from_menu(editor.menu, "This value was set beforehand")
    assert editor.origin.text() == "Set before these data were seen"
    assert shown_counts(opened) == before


def test_f1_opens_the_guide_at_every_page(opened):
    guide = resource("help", "guide.html").read_text(encoding="utf-8")
    assert [page_id for page_id in opened.workspace.pages.pages if f'name="{page_id}"' not in guide] == []
    open_tab(opened, "Validate")
    shortcut(opened, Qt.Key.Key_F1, Qt.KeyboardModifier.NoModifier)
    assert opened.services.help.guide.page.verticalScrollBar().value() > 0
