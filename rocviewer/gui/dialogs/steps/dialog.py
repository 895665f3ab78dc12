"""Shows a step's form over a preview of what it would do. Only a step that has run can be accepted."""

from dataclasses import dataclass, replace
from functools import partial

from PySide6.QtCore import QTimer
from PySide6.QtWidgets import QSizePolicy, QWidget
from typing_extensions import override

from rocviewer.data.answering import treat_for
from rocviewer.data.choice import Answer, ColumnChoice, Treat
from rocviewer.data.questions import UNMATCHED_TEXT, Choice, Question, Unanswered, unanswered
from rocviewer.data.steps.compute import Compute
from rocviewer.data.steps.filter import Condition
from rocviewer.data.steps.preparation import prepare
from rocviewer.data.steps.step import Effect, Stage, Step
from rocviewer.data.table import Table
from rocviewer.gui.dialogs.base import Dialog
from rocviewer.gui.dialogs.question import QuestionBox
from rocviewer.gui.dialogs.steps.form import Form, Unfinished
from rocviewer.gui.session.activity import Activity
from rocviewer.gui.session.tasks import Runner
from rocviewer.gui.widgets.basics import clear, column, frame, label, set_role
from rocviewer.gui.widgets.phases import tab_bar
from rocviewer.gui.widgets.table_preview import PreviewModel, PreviewTable
from rocviewer.support.errors import InputError, quoted
from rocviewer.support.progress import Progress

_PAUSE = 150  # milliseconds after a key, so that half a word is not called a mistake
_MOST_CAUTIONS = 2
_DATE_READINGS = {
    "swap": "with day and month swapped back in its date cells: 2023-01-07 counts as 1 July 2023",
    "day-first": "day first: 03/04 counts as 3 April",
    "month-first": "month first: 03/04 counts as March 4",
}


@dataclass(frozen=True)
class Made:
    """A step that the user has accepted, with what comes with it."""

    step: Step
    treats: tuple[Treat, ...] = ()  # this and the answers settle the questions that it raised
    tests: tuple[str, ...] = ()  # its columns that are to become tests
    answers: tuple[Answer, ...] = ()


def _as_entered(step: Step, old: Step | None) -> Step:
    """The step with its formula marked as new, unless that is the one that it already had."""
    if not isinstance(step, Compute | Condition):
        return step
    if not isinstance(old, Compute | Condition):
        return replace(step, is_new=True)
    return replace(step, day_first=old.day_first, is_new=old.is_new or old.formula != step.formula)


def _how_dates_count(effect: Effect) -> list[str]:
    """Says how each doubtful column of dates is read, since the preview shows cells as the file has them."""
    lines = (
        f"{quoted(question.column)} is shown as in the file, and read {_DATE_READINGS[question.read_as]}."
        for question in effect.questions
        if question.column and question.read_as in _DATE_READINGS
    )
    return list(dict.fromkeys(lines))


class StepDialog(Dialog):
    """Tries a form's step after each change. Once it is accepted, `made` holds the step."""

    def __init__(
        self,
        parent: QWidget,
        form: Form,
        first: Table,
        earlier: tuple[Step, ...],
        choice: ColumnChoice,
        old: Step | None,
    ) -> None:
        """`earlier` are the steps that run on the `first` table before this one, which replaces `old`."""
        super().__init__(parent, form.title, form.verb)
        self.form = form
        self.runner = Runner(self)
        self.made: Made | None = None
        self._first = first
        self._earlier = earlier
        self._choice = choice
        self._old = old
        self._treats: tuple[Treat, ...] = ()
        self._answers: tuple[Answer, ...] = ()
        self._models: dict[str, PreviewModel] = {}
        self._accept_when_ready = False
        self.tabs = tab_bar("Previews")
        self.preview = PreviewTable("Preview")
        self.summary = label(role="strong", wrap=True)
        self.cautions = label(wrap=True)
        self._caution_box = frame(column(self.cautions, margins=(10, 6, 10, 6)), "notice")
        self._replies = column()
        self._pause = QTimer(self, singleShot=True, interval=_PAUSE)
        self._pause.timeout.connect(self._try)
        self._arrange()
        self.tabs.currentChanged.connect(self._show_preview)
        form.changed.connect(self._follow)
        self._try()

    def _arrange(self) -> None:
        activity = Activity([self.runner, self.form.runner])
        activity.cancel.hide()
        self.summary.setMinimumHeight(36)
        footer = self.buttons(self.summary, activity, 10)
        footer.setStretch(0, 1)
        note = label(self.form.note, "muted", wrap=True)
        self.arrange(note, self.form, self.tabs, self.preview, self._caution_box, self._replies, footer)
        self.form.setSizePolicy(QSizePolicy.Policy.Preferred, QSizePolicy.Policy.Maximum)
        self.preview.setMinimumHeight(110)
        self.tabs.hide()
        self._caution_box.hide()
        self._show_previews({"": PreviewModel(self.form.context.table)})
        self.ok.setEnabled(False)
        (self.form.focusProxy() or self.form).setFocus()
        room = self.screen().availableSize()
        self.resize(min(820, room.width() - 40), min(self.form.height_wanted, room.height() - 70))

    @property
    def is_working(self) -> bool:
        """Whether the latest change is still to be tried, so that the preview is out of date."""
        return self._pause.isActive() or self.runner.is_busy or self.form.runner.is_busy

    def _follow(self) -> None:
        self.made = None
        self._accept_when_ready = False
        self.runner.cancel()
        self._pause.start()

    def _try(self) -> None:
        try:
            step = self.form.step()
        except InputError as error:
            self._refuse(error)
            return
        step = _as_entered(step, self._old)
        answers = (*self._choice.answers, *self._answers)
        first = self._first
        steps = (*self._earlier, step)
        treats = (*self._choice.treats, *self._treats)

        def run(progress: Progress) -> tuple[Stage, Effect]:
            stage, preparation = prepare(first, steps, treats, progress, answers)
            assert preparation.effects[-1] is not None
            return stage, preparation.effects[-1]

        self.runner.start("Trying it", run, lambda done: self._show(step, *done), self._refuse)

    def _show(self, step: Step, stage: Stage, effect: Effect) -> None:
        lack = self.form.still_needs()
        # Merging reads every column, so its doubts wait until the columns are chosen.
        questions = unanswered(effect.questions, (*self._choice.answers, *self._answers)) if step.operands else []
        self.made = None if lack or questions else Made(step, self._treats, answers=self._answers)
        self._show_previews(self.form.previews(step, stage, effect))
        cautions = [caution.message for caution in effect.cautions if caution.code != "unmatched"]
        notes = [*_how_dates_count(effect), *cautions[:_MOST_CAUTIONS]]
        if lack:
            self._say(lack, "", notes)
        else:
            self._say(self.form.outcome(step, effect), "strong", notes)
        self.form.show_error(None)
        if questions:
            self._ask(questions[0])
        if self._accept_when_ready:
            self.accept()

    def _refuse(self, error: InputError) -> None:
        self._accept_when_ready = False
        self._say(f"{error.cause} {error.advice}", "" if isinstance(error, Unfinished) else "prompt", [])
        self.form.show_error(error)
        self._show_previews({"": PreviewModel(self.form.context.table)})
        if isinstance(error, Unanswered):
            self._ask(error.question)

    def _ask(self, question: Question) -> None:
        self._accept_when_ready = False
        # The decimal mark belongs to the reading of the file, which this dialog cannot change.
        choices = [choice for choice in question.choices if choice.key != "decimal"]
        if not choices:
            self._say(f"{question.text} Set the decimal mark under Change columns.", "prompt", [])
            return
        way_on = "Correct the formula, or answer" if question.code == UNMATCHED_TEXT else "Answer"
        self._say(f"{way_on} the question to go on.", "prompt", [])
        box = QuestionBox(question, choices)
        box.chosen.connect(partial(self._answer, question))
        self._replies.addWidget(box)
        box.show()  # A layout would only do so on a later turn.

    def _answer(self, question: Question, picked: Choice) -> None:
        if treat := treat_for(question, picked):
            self._treats += (treat,)
        else:
            self._answers += (question.answer(picked),)
        self._try()

    def _say(self, text: str, role: str, cautions: list[str]) -> None:
        clear(self._replies)
        self.summary.setText(text.strip())
        set_role(self.summary, role)
        self.cautions.setText("\n".join(cautions))
        self._caution_box.setVisible(bool(cautions))
        self.ok.setEnabled(self.made is not None)

    def _show_previews(self, models: dict[str, PreviewModel]) -> None:
        self._models = {}
        while self.tabs.count():
            self.tabs.removeTab(0)
        for name in models:
            self.tabs.addTab(name)
        self.tabs.setVisible(len(models) > 1)
        self._models = models
        self._show_preview()

    def _show_preview(self) -> None:
        if self._models:
            # The view disposes of the model that it showed before, so it gets a copy.
            self.preview.show_model(list(self._models.values())[self.tabs.currentIndex()].copy())
            self.preview.fit_columns(narrowest=90)

    @override
    def accept(self) -> None:
        if self.is_working:
            self._accept_when_ready = True
        elif self.made:
            self.made = replace(self.made, tests=self.form.new_tests())
            super().accept()

    @override
    def done(self, result: int) -> None:
        self._pause.stop()
        self.runner.cancel()
        self.form.runner.cancel()
        self._models = {}
        self.preview.empty()
        super().done(result)
