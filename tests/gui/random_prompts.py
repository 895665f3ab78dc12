"""The random user's answers to modal questions, which include setting up each kind of study on import."""

from PySide6.QtCore import Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QDialog, QPushButton, QRadioButton

from rocviewer.gui.dialogs.importing.dialog import ImportDialog
from rocviewer.gui.dialogs.second_file import SecondFileDialog
from tests.gui.driving import choose, click, retype
from tests.gui.random_files import AGES, PLAIN, files_of, more_cases_for

_PURPOSES = "It validates the study", "It is the next period"
_TESTS = {"transfer": ("a",), "hit_rate": ("Level",), "graded": ("strip",)}  # The other kinds have a, b and c.
_CONFIRMING = "Use this answer", "Use this order"
_MOST_QUESTIONS = 4


def _wait_for(dialog):
    runners = [getattr(dialog, name) for name in ("runner", "step_runner") if hasattr(dialog, name)]
    while any(runner.is_busy for runner in runners):
        QTest.qWait(1)


class RandomPrompts:
    """Takes the place of a window's prompts. It offers files for one `kind` of study.

    While `is_careful`, it goes through with whatever was begun. Otherwise it also cancels and declines.
    """

    def __init__(self, prompts, folder, random):
        self.folder = folder
        self.random = random
        self.kind = PLAIN
        self.is_careful = False
        for name in ("file_to_open", "file_to_save", "choose", "ask", "text", "run"):
            setattr(prompts, name, getattr(self, name))

    def _goes_on(self, chance):
        return self.is_careful or self.random.random() < chance

    def file_to_open(self, _folder, title="", _kinds=""):
        """A file of the kind, or one that is not there. Replacing the data asks for each step's file again."""
        steps_files = [name for name in (AGES, more_cases_for(self.kind)) if name in title]
        names = steps_files or list(files_of(self.kind))
        return self.folder / (self.random.choice(names) if self._goes_on(0.9) else "absent.csv")

    def file_to_save(self, _title, suggested, _kinds):
        """Always the same name, so that the window has to ask before replacing it."""
        return self.folder / f"saved{suggested.suffix}"

    def choose(self, _title, _message, answers):
        """Any answer but saving first."""
        shunned = ("Save", "Cancel") if self.is_careful else ("Save",)
        return self.random.choice([answer for answer in answers if answer not in shunned])

    def ask(self, *_question):
        """Yes or no."""
        return self._goes_on(0.5)

    def text(self, *_question):
        """A name that may be taken or empty, or Cancel."""
        return self.random.choice(["A", "B", "", None])

    def run(self, dialog):
        """Mostly accepts a dialog as it comes, after answering what it has to ask."""
        dialog.show()
        if isinstance(dialog, SecondFileDialog):
            answers = [button for button in dialog.findChildren(QPushButton) if button.text() in _PURPOSES]
            click(self.random.choice(answers))
        elif self._goes_on(0.9):
            _wait_for(dialog)
            if isinstance(dialog, ImportDialog):
                self._fill_in(dialog)
                if self.is_careful:
                    assert dialog.ok.isEnabled(), dialog.summary.text()
            dialog.accept()
            _wait_for(dialog)
        if dialog.isVisible():
            dialog.reject()
        dialog.deleteLater()
        return dialog.result() == QDialog.DialogCode.Accepted

    def _fill_in(self, dialog):
        if dialog.ok.text() in ("Show curves", "Continue"):  # A file is being opened.
            self._set_up_truth(dialog)
            self._tick_only(dialog, _TESTS.get(self.kind, ("a", "b", "c")))
        for _ in range(_MOST_QUESTIONS):
            QTest.qWait(1)
            buttons = dialog.answers.findChildren(QPushButton)
            confirms = [button for button in buttons if button.isVisible() and button.text() in _CONFIRMING]
            if not confirms:
                return
            if not confirms[0].isEnabled():  # No answer is selected beforehand.
                click(confirms[0].parent().findChildren(QRadioButton)[0])
            click(confirms[0])
            _wait_for(dialog)

    def _set_up_truth(self, dialog):
        truth = dialog.truth
        column = "old" if self.kind == "transfer" else "truth"
        if dialog.choice.truth != column:
            choose(truth.column, column)
            _wait_for(dialog)
        if self.kind == "weights":
            choose(truth.count, "w")
            choose(truth.count_kind, "Sampling weights")
        elif self.kind == "time":
            click(truth.side_buttons["Relapse"][0])
            _wait_for(dialog)
            retype(dialog.follow_up.horizon, self.random.choice(["12", "20", "24.5"]), enter=False)
            if self.random.random() < 0.3:  # Deaths are then losses.
                click(dialog.follow_up.competing["Died"])
        elif self.kind == "transfer":
            retype(truth.value, self.random.choice(["2", "3.5"]), enter=False)
        _wait_for(dialog)

    def _tick_only(self, dialog, tests):
        view = dialog.tests.list
        for name in sorted({*tests} ^ {*dialog.choice.scores}):
            line = [column.name for column in dialog.tests.listed].index(name)
            view.scrollTo(view.lazy.index(line, 0))
            spot = view.visualRect(view.lazy.index(line, 0)).center()
            QTest.mouseClick(view.viewport(), Qt.MouseButton.LeftButton, pos=spot)
            _wait_for(dialog)
