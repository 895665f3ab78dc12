from PySide6.QtGui import QTextDocumentFragment
from PySide6.QtPrintSupport import QPrinter
from PySide6.QtWidgets import QLabel

from rocviewer.gui.widgets.basics import combo, label
from rocviewer.gui.widgets.markup import menu_text, tooltip
from rocviewer.model.project import Project
from tests.gui.driving import click, find_button
from tests.render.reading import UNASSIGNED, as_seen
from tests.support import RATED_SCORES, RATED_TRUTH, study_from


def test_labels_menus_lists_and_tooltips_keep_the_threshold_in_order():
    text = "אב ≤ -2.5"
    later = label()
    later.setText(text)
    tip = QTextDocumentFragment.fromHtml(tooltip(text)).toPlainText()
    shown = QLabel.text(later), menu_text(text), combo("", [(text, None)]).itemText(0), tip
    assert set(map(as_seen, shown)) == {"בא ≤ -2.5"}


def test_an_export_tells_of_a_missing_font_and_leaves_the_csv_as_typed(window, settle, tmp_path):
    name = f"אב{UNASSIGNED}"
    window.session.open(Project((study_from(RATED_TRUTH, **{name: RATED_SCORES}),)))
    window.prompts.answers += [lambda dialog: click(dialog.ok), tmp_path / "out.pdf"]
    click(window.tools["export"])
    settle()
    assert "Saved out.pdf" in window.workspace.pages.saved.text.text()
    assert f"has “{UNASSIGNED}”" in window.prompts.messages[0]
    written = (tmp_path / "out.csv").read_text(encoding="utf-8")
    assert name in written
    assert "\u2067" not in written


def test_a_print_cut_short_is_not_called_sent(opened, settle, tmp_path, monkeypatch):
    monkeypatch.setattr(QPrinter, "newPage", lambda _: False)
    opened.prompts.answers += [lambda dialog: click(find_button(dialog, "Print…")), tmp_path / "out.pdf"]
    click(opened.tools["export"])
    settle()
    assert "did not take the whole report" in opened.prompts.messages[0]
    assert "sent" not in opened.statusBar().currentMessage()
