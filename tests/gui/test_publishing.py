from dataclasses import replace

import docx
import pytest
from PySide6.QtCore import QPoint, QSignalBlocker, Qt
from PySide6.QtGui import QGuiApplication, QImage
from PySide6.QtTest import QTest

from rocviewer.gui.widgets.live_table import ReportTable
from rocviewer.gui.widgets.tables import copy_rows
from rocviewer.model.project import Project
from rocviewer.workflows.projects import read_project
from tests.gui.driving import (
    LEFT,
    click,
    find_button,
    offered_pages,
    open_tab,
    pick,
    retype,
    shortcut,
    shown_table,
    shown_text,
)
from tests.support import pairwise_auc, study_of, table_text


def click_cell(table, line, x):
    QTest.mouseClick(table.viewport(), LEFT, pos=QPoint(x, table.rowViewportPosition(line) + 8))


def test_from_screening_to_word_and_a_lettered_tiff(window, data, settle, tmp_path):
    truth, columns = data
    low = [-round(value + at % 5, 1) for at, value in enumerate(columns["a"])]
    content = table_text(truth, **columns, low=low, sex="FM" * 150)
    window.session.open(Project((study_of(content, scores=("chance",)),)))
    page = open_tab(window, "Screen")
    click(find_button(page, "Rank every column"))
    settle()
    assert "best of 3 markers" in shown_text(window.workspace.pages)
    assert "By chance alone" in shown_text(window.workspace.pages)
    assert [page.table.lazy.cell(line, 0) for line in range(3)] == ["a", "low", "chance"]
    click_cell(page.table, 1, 80)
    assert f"low: {1 - float(pairwise_auc(truth, low)):.3f}" in shown_text(page)
    assert len(window.session.study.tests) == 1
    QTest.keyClick(page.table, Qt.Key.Key_Space)
    settle()
    click_cell(page.table, 0, 10)
    settle()
    tests = [(test.name, test.direction) for test in window.session.study.tests]
    assert tests == [("chance", "higher"), ("low", "lower"), ("a", "higher")]

    def tick_sex(dialog):
        click_cell(dialog.table, 3, 100)
        click(dialog.ok)

    page = open_tab(window, "Tables")
    window.prompts.answers = [tick_sex]
    click(find_button(page, "Describe the cases"))
    settle()
    click(find_button(page, "in the report"))
    settle()
    assert shown_table(page, "Who was studied")[1][1].startswith(f"{sum(truth[::2])} (")
    assert [row[0] for row in shown_table(page, "How the tests did")] == ["chance", "low", "a"]
    page.findChild(ReportTable).copy_all()
    assert "<table" in QGuiApplication.clipboard().mimeData().html()

    def only_word(dialog):
        for key in ("pdf", "csv", "docx"):
            click(dialog.files[key])
        click(dialog.ok)

    window.prompts.answers = [only_word, tmp_path / "paper.docx"]
    click(window.tools["export"])
    settle()
    headings = [
        paragraph.text
        for paragraph in docx.Document(tmp_path / "paper.docx").paragraphs
        if paragraph.style.name == "Heading 1"
    ]
    assert {"Who was studied", "How the tests did"} <= set(headings)

    page = open_tab(window, "Figures")
    editor = window.workspace.figure_editor
    click(editor.add_part)
    pick(editor.test, "a at")
    settle()
    assert "(B) a in" in page.caption.text()
    assert page.about.text().startswith("174 × ")
    window.prompts.answers = [tmp_path / "fig1.eps", tmp_path / "fig1.tiff"]
    click(page.save)
    settle()
    assert "ends in .eps" in window.prompts.messages[-1]
    assert QImage(str(tmp_path / "fig1.tiff")).width() == 2055


def test_a_figures_edits_are_shown_undone_and_saved(opened, settle, tmp_path):
    page = open_tab(opened, "Figures")
    editor = opened.workspace.figure_editor
    settle()
    plain = page.picture.pixmap().toImage()
    assert not opened.session.is_modified
    retype(editor.titles["title"], "Two tests", enter=False)
    pick(editor.colour, "Green")
    click(editor.elements["labels"])
    settle()
    assert page.picture.pixmap().toImage() != plain
    retype(editor.sizes["height_mm"], "9")
    assert "35 to 300" in editor.problem.text()
    retype(editor.sizes["height_mm"], "36")
    settle()
    assert "too small" in page.problem.text()
    assert not page.save.isEnabled()
    page.figures.setFocus()
    shortcut(opened, Qt.Key.Key_Z)
    opened.prompts.answers = ["Save project", tmp_path / "p.rocv"]
    click(opened.tools["save"])
    settle()
    (plan,) = read_project(tmp_path / "p.rocv").current.figures
    assert plan.parts[0].title == "Two tests"
    assert plan.looks[0].colour == "#009e73"
    assert plan.height_mm is None
    for _ in range(3):
        shortcut(opened, Qt.Key.Key_Z)
    settle()
    assert page.picture.pixmap().toImage() == plain
    assert editor.titles["title"].text() == ""


def test_a_copied_table_keeps_text_as_text(window):
    copy_rows([("<b>", "=1+1", -2.5)])
    html = QGuiApplication.clipboard().mimeData().html()
    assert '@">&lt;b&gt;</td>' in html
    assert '@">=1+1</td>' in html
    assert "<td>-2.5</td>" in html


def test_no_page_makes_the_window_taller_than_a_small_screen(opened, settle):
    click(find_button(open_tab(opened, "Screen"), "Rank every column"))
    for page in offered_pages(opened) * 2:
        open_tab(opened, page.title)
        settle()
        assert opened.minimumSizeHint().height() <= 730, page.id
        assert opened.minimumSizeHint().width() <= 1366, page.id


def test_the_tables_go_to_word_by_themselves(opened, settle, tmp_path):
    opened.prompts.answers = [True, tmp_path / "tables.docx"]
    click(find_button(open_tab(opened, "Screen"), "Rank every column"))
    settle()
    click(find_button(open_tab(opened, "Tables"), "for Word"))
    settle()
    (table,) = docx.Document(tmp_path / "tables.docx").tables
    assert [row.cells[0].text for row in table.rows][1:] == ["a", "chance"]
    assert "Describe" in opened.prompts.messages[0]
    assert any(
        "best of 2 markers" in paragraph.text for paragraph in docx.Document(tmp_path / "tables.docx").paragraphs
    )


def test_an_export_may_be_named_by_any_of_its_kinds_and_outlives_a_cramped_figure(opened, settle, tmp_path):
    def add_word(dialog):
        click(dialog.files["docx"])
        click(dialog.ok)

    opened.services.figures.set(height_mm=36, is_reported=True)
    opened.prompts.answers = [add_word, tmp_path / "paper.docx"]
    click(opened.tools["export"])
    settle()
    assert (tmp_path / "paper.pdf").read_bytes().startswith(b"%PDF")
    assert docx.Document(tmp_path / "paper.docx").tables


@pytest.mark.parametrize("menu", ["curves", "test"])
def test_a_figures_menu_that_lags_behind_the_study_gives_what_it_shows(opened, settle, menu):
    open_tab(opened, "Figures")
    settle()
    editor = opened.workspace.figure_editor
    kept = opened.session.study.tests[1]
    with QSignalBlocker(opened.session):
        opened.session.apply("remove", lambda study: replace(study, tests=(kept,)))
        settle()
    pick(getattr(editor, menu), "chance")
    settle()
    assert getattr(editor, menu).count() == 1
    assert getattr(editor, menu).currentText().startswith("chance")
