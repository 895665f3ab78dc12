from PySide6.QtCore import Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication

from rocviewer.data.choice import ColumnChoice
from rocviewer.data.table import Source
from rocviewer.model.project import Project
from rocviewer.workflows.opening import open_study
from tests.gui.driving import click, find_button, retype, shortcut, shown_counts
from tests.support import csv_rows, pdf_pages


def accept(dialog):
    click(dialog.ok)


def test_the_report_carries_the_windows_figures(opened, settle, tmp_path):
    click(opened.workspace.study.cards[2].entry)
    retype(opened.workspace.threshold.editor.value, "0.6")
    click(opened.workspace.study.cards[1].tick)
    shortcut(opened, Qt.Key.Key_5)
    retype(opened.workspace.report.lines["analyst"], "Bench 2")
    shortcut(opened, Qt.Key.Key_2)
    opened.prompts.answers += [accept, tmp_path / "out.pdf"]
    click(opened.tools["export"])
    settle()
    rows = csv_rows(tmp_path / "out.csv")
    page = pdf_pages((tmp_path / "out.pdf").read_bytes())[0]
    counts = shown_counts(opened)
    assert {row["measure"]: int(row["value"]) for row in rows if row["measure"] in counts} == counts
    assert {row["classifier"] for row in rows} == {"chance"}
    for text in ("Bench 2", "≥ 0.6", opened.workspace.threshold.metrics.rows["ppv"].range_text, "not reported here: a"):
        assert text in page
    assert "out.pdf and out.csv" in opened.workspace.pages.saved.text.text()
    assert opened.prompts.messages == []
    click(opened.workspace.pages.saved.open)
    click(opened.workspace.pages.saved.folder)
    assert opened.prompts.shown == [tmp_path / "out.pdf", tmp_path]


def test_a_failed_export_says_why_and_offers_another_try(opened, settle, tmp_path):
    opened.prompts.answers += [accept, tmp_path / "nowhere" / "out.pdf", True, tmp_path / "out.pdf"]
    click(opened.tools["export"])
    settle()
    assert "no folder" in opened.prompts.messages[0]
    assert (tmp_path / "out.pdf").exists()


def test_a_companion_file_is_not_replaced_unasked(opened, settle, tmp_path):
    earlier = "\ufeffclassifier,threshold,rule,measure\n"
    (tmp_path / "out.csv").write_text(earlier, encoding="utf-8")
    opened.prompts.answers += [accept, tmp_path / "out.pdf", False, None]
    click(opened.tools["export"])
    settle()
    assert (tmp_path / "out.csv").read_text(encoding="utf-8") == earlier
    assert not (tmp_path / "out.pdf").exists()


def test_figures_are_saved_and_copied(opened, settle, tmp_path):
    opened.prompts.answers += [tmp_path / "roc.svg"]
    click(find_button(opened.workspace.pages.roc.parent(), "Save"))
    settle()
    click(find_button(opened.workspace.pages.page, "Save figure"))
    settle()
    assert opened.workspace.study.cards[1].entry.figure in (tmp_path / "roc.svg").read_text(encoding="utf-8")
    shortcut(opened, Qt.Key.Key_2)
    click(find_button(opened.workspace.pages.distribution.parent(), "Save"))
    settle()
    click(opened.workspace.pages.page.copy)
    settle()
    assert QApplication.clipboard().image().width() == round(85 / 25.4 * 300)  # one column, at 300 dpi
    QApplication.clipboard().clear()


def test_the_matrix_copies_into_a_spreadsheet(opened):
    shortcut(opened, Qt.Key.Key_C)
    counts = shown_counts(opened)
    assert f"Test positive\t{counts['tp']}\t{counts['fp']}\t" in QApplication.clipboard().text()


def test_a_report_named_like_the_data_leaves_the_data_alone(window, settle, tmp_path):
    data = tmp_path / "study.csv"
    data.write_text("truth,x\n1,2\n0,1\n")
    window.session.open(Project((open_study(Source(data.name, data), ColumnChoice("truth", scores=("x",))),)))
    window.prompts.answers += [accept, tmp_path / "study.pdf"]
    click(window.tools["export"])
    settle()
    assert data.read_text() == "truth,x\n1,2\n0,1\n"
    assert (tmp_path / "study-results.csv").exists()


def test_the_purpose_and_the_ticks_of_a_report_can_be_undone(opened, settle):
    shortcut(opened, Qt.Key.Key_5)
    settle()
    sidebar = opened.workspace.report
    assert not sidebar.sections.boxes["metrics"].isChecked()
    click(sidebar.sections.boxes["metrics"])
    settle()
    assert opened.session.project.report.included == ("metrics",)
    QTest.keyClick(sidebar.purpose, Qt.Key.Key_End)
    settle()
    assert opened.session.study.purpose == "manuscript"
    assert not sidebar.sections.boxes["record"].isChecked()
    for _ in range(2):
        shortcut(opened, Qt.Key.Key_Z)
        settle()
    assert opened.session.study.purpose is None
    assert opened.session.project.report.included == ()
