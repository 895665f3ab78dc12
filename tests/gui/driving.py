"""Drives the window as a user does, and stands in for the user at modal questions."""

from contextlib import contextmanager

from PySide6.QtCore import QEvent, QMimeData, QPointF, Qt, QUrl
from PySide6.QtGui import QDropEvent, QHelpEvent
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QAbstractButton, QApplication, QDialog, QLabel, QToolTip

from rocviewer.gui.widgets.live_table import ReportTable
from rocviewer.gui.widgets.phases import PHASES
from tests.support import count, printed_number

LEFT = Qt.MouseButton.LeftButton


class ScriptedPrompts:
    def __init__(self):
        self.answers = []
        self.messages = []
        self.shown = []

    def run(self, dialog):
        dialog.show()
        try:
            self.answers.pop(0)(dialog)
            return dialog.result() == QDialog.DialogCode.Accepted
        finally:
            if dialog.isVisible():
                dialog.reject()
            dialog.deleteLater()

    def tell(self, _title, message):
        self.messages.append(message)

    def ask(self, _title, message, _yes):
        self.messages.append(message)
        return self.answers.pop(0)

    def choose(self, _title, message, answers):
        self.messages.append(message)
        assert self.answers[0] in answers
        return self.answers.pop(0)

    def printer(self, printer):
        printer.setOutputFileName(str(self.answers.pop(0)))
        return True

    def _answer(self, *_question):
        return self.answers.pop(0)

    text = file_to_open = file_to_save = _answer

    def show_file(self, path):
        self.shown.append(path)


def click(widget):
    assert widget.isVisible()
    assert widget.isEnabled()
    spot = widget.rect().center()
    if widget.isCheckable():
        spot.setX(8)
    QTest.mouseClick(widget, LEFT, pos=spot)


def find_button(parent, text):
    QTest.qWait(1)  # new widgets show once the event loop has run
    return next(
        button for button in parent.findChildren(QAbstractButton) if text in button.text() and button.isVisible()
    )


def retype(field, text, enter=True):
    field.setFocus()
    field.selectAll()
    QTest.keyClicks(field, text)
    if enter:
        QTest.keyClick(field, Qt.Key.Key_Return)


def choose(box, text):
    box.showPopup()
    box.view().setCurrentIndex(box.model().index(box.findText(text, Qt.MatchFlag.MatchStartsWith), 0))
    QTest.keyClick(box.view(), Qt.Key.Key_Return)


def pick(box, text):
    """An entry that the program must accept."""
    choose(box, text)
    assert box.currentText().startswith(text)


def shortcut(window, key, modifier=Qt.KeyboardModifier.ControlModifier):
    window.activateWindow()
    QApplication.processEvents()  # A closed list can still hold the keyboard, and counts as this window.
    QTest.qWaitForWindowActive(window)
    QTest.keyClick(window.focusWidget() or window, key, modifier)


def press(view, at):
    QTest.mousePress(view.viewport(), LEFT, pos=QPointF(at).toPoint())


def move(view, to):
    QTest.mouseMove(view.viewport(), QPointF(to).toPoint())


def release(view, at):
    QTest.mouseRelease(view.viewport(), LEFT, pos=QPointF(at).toPoint())


def drop(window, path):
    content = QMimeData()
    content.setUrls([QUrl.fromLocalFile(str(path))])
    window.dropEvent(QDropEvent(QPointF(), Qt.DropAction.CopyAction, content, LEFT, Qt.KeyboardModifier.NoModifier))
    QTest.qWait(5)


def editor_of(window):
    """The threshold's editor, which is above a page that has no panel beside it."""
    line = window.workspace.pages.line
    return line.editor if line.isVisible() else window.workspace.threshold.editor


def add_to_threshold(window, text):
    """A zone, or a value for each group."""
    editor = editor_of(window)
    click(editor.more)
    entry = next(entry for entry in editor.more_menu.actions() if entry.text().startswith(text))
    QTest.mouseClick(editor.more_menu, LEFT, pos=editor.more_menu.actionGeometry(entry).center())
    window.activateWindow()
    QTest.qWaitForWindowActive(window)


def click_open(window):
    click(window.tools["open"] if window.session.is_open else find_button(window.welcome, "Open a file"))


def change_columns(window):
    click(find_button(window.workspace.study, "Change columns"))


@contextmanager
def matrix_on_show(window):
    """Turns to the ROC page for a moment, if this one has no matrix beside it."""
    pages = window.workspace.pages
    page = pages.page
    if not page.has_matrix:
        pages.show_page(pages.cases.id if window.session.leader else pages.first.id)
    yield window.workspace.threshold.matrix
    if not page.has_matrix:
        pages.show_page(page.id)


def shown_rule(window):
    with matrix_on_show(window):
        editor = window.workspace.threshold.editor
        return editor.rule.currentText(), editor.value.text()


def shown_counts(window):
    with matrix_on_show(window) as view:
        counts = view.matrix.counts
    return {key: getattr(counts, key) for key in ("tp", "fp", "tn", "fn")}


def assert_matrix_is_a_brute_force_count(window, truth, scores):
    rule, value = shown_rule(window)
    assert shown_counts(window) == count(truth, scores, rule, printed_number(value))


def offered_pages(window):
    return [page for page in window.workspace.pages.pages.values() if page.has_tab_in(window.session.study)]


def open_tab(window, title):
    """Clicks the page's phase, and then its tab."""
    pages = window.workspace.pages
    (page,) = (page for page in pages.pages.values() if page.title == title)
    for bar, text in ((pages.phases, PHASES[page.phase][0]), (pages.tabs, title)):
        place = next(place for place in range(bar.count()) if bar.tabText(place) == text)
        QTest.mouseClick(bar, LEFT, pos=bar.tabRect(place).center())
        QTest.qWait(1)
    assert pages.page.title == title
    return pages.page


def shown_table(page, title):
    """The texts in the table that a screen reader calls this."""
    QTest.qWait(1)
    (table,) = (
        candidate
        for candidate in page.findChildren(ReportTable)
        if candidate.isVisible() and candidate.accessibleName() == title
    )
    return table.table.texts


def shown_text(page):
    QTest.qWait(1)
    return " ".join(label.text() for label in page.findChildren(QLabel) if label.isVisible())


def pick_from_menu(menu, text):
    menu.aboutToShow.emit()
    next(action for action in menu.actions() if action.text().replace("&", "").startswith(text)).trigger()


def tooltip_of(widget):
    at = widget.rect().center()
    QApplication.sendEvent(widget, QHelpEvent(QEvent.Type.ToolTip, at, widget.mapToGlobal(at)))
    return close_tooltip()


def close_tooltip():
    """Gives the text that it showed."""
    text = QToolTip.text()
    for tip in QApplication.topLevelWidgets():
        if tip.inherits("QTipLabel"):
            tip.close()
    return text


def answer_with(parent, choice):
    """Answers the question that is on show."""
    click(find_button(parent, choice))
    click(find_button(parent, "Use this answer"))


def add_criterion(window, measure=None, value=None):
    def answer(dialog):
        if measure:
            pick(dialog.measure, measure)
            retype(dialog.value, value, False)
        click(dialog.ok)

    window.prompts.answers = [answer]
    page = open_tab(window, "Verdict")
    click(page.add)
    return page


def set_zone(window, low, high):
    zone = editor_of(window).zone
    if zone.entry.isVisible():
        add_to_threshold(window, "Equivocal zone")
    retype(zone.low, low, enter=False)
    retype(zone.high, high)


def presses(text):
    """An answer to a dialog."""
    return lambda dialog: click(find_button(dialog, text))
