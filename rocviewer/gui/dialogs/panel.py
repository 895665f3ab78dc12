"""Ticks the terms of a panel. It can be accepted only once it has been fitted."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import partial

from PySide6.QtCore import QSize, Qt
from PySide6.QtWidgets import QLineEdit, QTreeWidget, QTreeWidgetItem, QWidget
from typing_extensions import override

from rocviewer.data.choice import Answer
from rocviewer.data.formulas.syntax import column_text
from rocviewer.data.questions import Choice, Question, Unanswered, unanswered
from rocviewer.gui.dialogs.base import Dialog, form
from rocviewer.gui.dialogs.question import QuestionBox
from rocviewer.gui.dialogs.steps.formula_edit import FormulaEdit
from rocviewer.gui.session.activity import Activity
from rocviewer.gui.session.tasks import Runner
from rocviewer.gui.widgets.basics import clear, column, label
from rocviewer.gui.widgets.tables import ROW_HEIGHT
from rocviewer.model.edits.panel_edits import set_panel
from rocviewer.model.questions import answers_of
from rocviewer.model.scores import Panel
from rocviewer.model.study import Study
from rocviewer.support.errors import InputError
from rocviewer.workflows.panels import Candidate

_TICKED = Qt.CheckState.Checked
_UNTICKED = Qt.CheckState.Unchecked
_NOTE = "Tick what the panel should weigh. It is fitted by logistic regression, to the cases that have all of it."


@dataclass(frozen=True)
class PanelWish:
    """The panel that the user asks for, with their answers to the questions that its terms raised."""

    name: str
    terms: tuple[str, ...]
    answers: tuple[Answer, ...] = ()


class PanelDialog(Dialog):
    """Lists the columns that a panel could weigh. Once it is accepted, `wish` holds what was chosen."""

    def __init__(
        self, parent: QWidget, study: Study, candidates: Sequence[Candidate], start: PanelWish, test_id: int | None
    ) -> None:
        super().__init__(parent, "Change the panel" if test_id else "Combine tests into a panel", "Fit the panel")
        self._study = study
        self._test_id = test_id
        self._candidates = candidates
        self.wish: PanelWish | None = None
        self._answers: tuple[Answer, ...] = ()
        self._replies = column()
        self.runner = Runner(self)
        self.list = QTreeWidget()
        self.list.setAccessibleName("Terms")
        self.list.setHeaderLabels(["Column", "Scale", "Cases with a value"])
        self.list.setRootIsDecorated(False)
        self.list.setUniformRowHeights(True)
        self.items = [self._item(candidate, start.terms) for candidate in candidates]
        self.list.addTopLevelItems(self.items)
        for place, width in enumerate((250, 190)):
            self.list.setColumnWidth(place, width)
        # A row holds a column or its logarithm. Where the panel has both, the column is one of the other terms.
        in_rows = {
            candidate.logged if candidate.logged in start.terms else column_text(candidate.name)
            for candidate in candidates
        }
        self._others = [term for term in start.terms if term not in in_rows]
        self.formula = FormulaEdit(
            [candidate.name for candidate in candidates], self._others.pop() if self._others else ""
        )
        self.formula.setPlaceholderText("optional, such as Age >= 50")
        self.formula.textEdited.connect(lambda: clear(self._replies))
        self.name = QLineEdit(start.name, maxLength=80)
        self.problem.setMinimumHeight(34)
        activity = Activity([self.runner])
        activity.cancel.hide()
        kept = label(f"Also: {'; '.join(self._others)}", "muted", wrap=True)
        fields = form(("One more term", self.formula), ("Name", self.name))
        self.arrange(
            label(_NOTE, wrap=True), self.list, kept, fields, self._replies, self.problem, self.buttons(activity, None)
        )
        kept.setVisible(bool(self._others))
        self.resize(640, 520)

    def _item(self, candidate: Candidate, terms: Sequence[str]) -> QTreeWidgetItem:
        is_plain = column_text(candidate.name) in terms
        is_logged = candidate.logged in terms
        if candidate.logged:
            scale = "logarithm (it is skewed)" if candidate.is_skewed else "logarithm"
        else:
            scale = "words" if candidate.has_words else ""
        item = QTreeWidgetItem([candidate.name, scale, f"{candidate.known:,}"])
        item.setSizeHint(0, QSize(0, ROW_HEIGHT))  # Left to Qt, the rows would grow at the first click.
        item.setCheckState(0, _TICKED if is_plain or is_logged else _UNTICKED)
        if candidate.logged:
            item.setCheckState(1, _TICKED if is_logged or (candidate.is_skewed and not is_plain) else _UNTICKED)
        return item

    def _terms(self) -> tuple[str, ...]:
        terms = []
        for candidate, item in zip(self._candidates, self.items, strict=True):
            if item.checkState(0) == _TICKED:
                terms.append(candidate.logged if item.checkState(1) == _TICKED else column_text(candidate.name))
        terms += self._others
        if typed := self.formula.text().strip():
            terms.append(typed)
        return tuple(terms)

    @override
    def accept(self) -> None:
        wish = PanelWish(self.name.text(), self._terms(), self._answers)
        study = self._study
        test_id = self._test_id
        clear(self._replies)

        def finish() -> None:
            self.wish = wish
            Dialog.accept(self)

        def done(changed: Study) -> None:
            test = changed.test(test_id) if test_id else changed.tests[-1]
            panel = test.score
            assert isinstance(panel, Panel)
            if questions := unanswered(panel.unmatched, [*answers_of(study), *wish.answers]):
                self._ask(questions[0])
            else:
                finish()

        def refused(error: InputError) -> None:
            if isinstance(error, Unanswered):  # The answer changes the study's data, so the edit itself asks.
                finish()
            else:
                self.problem.setText(str(error))

        self.runner.start(
            "Fitting", lambda progress: set_panel(study, wish.name, wish.terms, test_id, progress), done, refused
        )

    def _ask(self, question: Question) -> None:
        self.problem.setText("Correct the term, or answer the question to go on.")
        box = QuestionBox(question)
        box.chosen.connect(partial(self._answer, question))
        self._replies.addWidget(box)

    def _answer(self, question: Question, picked: Choice) -> None:
        self._answers += (question.answer(picked),)
        self.accept()

    @override
    def done(self, result: int) -> None:
        self.runner.cancel()
        super().done(result)
