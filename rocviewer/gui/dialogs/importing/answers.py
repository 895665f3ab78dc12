"""Asks in place about words, codes, marks and grades, and keeps the answers where they can be changed."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import partial

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QFrame, QLineEdit, QListWidget, QWidget

from rocviewer.data.cells.label import mark_key
from rocviewer.data.choice import GROUP_SCORE, Answer, ColumnChoice, Levels, Treat, Treatment
from rocviewer.data.dataset import Dataset, Mark
from rocviewer.data.questions import Question
from rocviewer.gui.dialogs.question import QuestionBox
from rocviewer.gui.widgets.basics import Item, button, clear, column, combo, frame, label, row, scrolled, select
from rocviewer.gui.widgets.labels import ElidedLabel
from rocviewer.support.errors import InputError, quoted

TREATMENTS: dict[Treatment, str] = {"low": "Lowest", "high": "Highest", "missing": "Missing"}
_ALL_TREATMENTS = TREATMENTS | {"equivocal": "Equivocal", "invalid": "Failed run"}
_MOST_UNREADABLE = 12
_NOTHING_TO_SETTLE = "Nothing to settle. If a test holds words such as “Undetermined”, you will be asked here."


class GradeList(QListWidget):
    """A test's grades, which the user drags into order."""

    def __init__(self, grades: Sequence[str]) -> None:
        super().__init__()
        self.setAccessibleName("Grades, from lowest to highest")
        self.addItems(list(grades))
        self.setDragDropMode(QListWidget.DragDropMode.InternalMove)
        self.setCurrentRow(0)
        self.setFixedHeight(max(min(len(grades), 6), 4) * 22 + 6)

    def grades(self) -> tuple[str, ...]:
        """The grades as they now stand, from lowest to highest."""
        return tuple(self.item(place).text() for place in range(self.count()))

    def move_current(self, step: int) -> None:
        """Moves the selected grade up (-1) or down (1), unless it is already at that end."""
        place = self.currentRow()
        if place >= 0 and 0 <= place + step < self.count():
            self.insertItem(place + step, self.takeItem(place))
            self.setCurrentRow(place + step)


class Answers(QWidget):
    """The import dialog's third part: the open question, the answers so far, and a field for missing codes."""

    changed = Signal(object)  # the new choice
    withdrawn = Signal(object)  # an answer
    answered = Signal(object, object)  # the question, and the choice made

    def __init__(self) -> None:
        super().__init__()
        self._choice = ColumnChoice()
        self._lines = column()
        self.code = QLineEdit(placeholderText="A code for no result, such as -99")
        self.code.setAccessibleName("Code for a missing result")
        self.add = button("Add", self._add_code)
        title = label("3  Questions and answers", "large")
        title.setMinimumHeight(28)
        self.setLayout(column(title, scrolled(column(self._lines, None)), row(self.code, self.add)))

    def show_outcome(self, choice: ColumnChoice, outcome: Dataset | InputError, question: Question | None) -> None:
        """Lists the question to answer, and how each doubtful word, mark and grade counts with this choice."""
        self._choice = choice
        clear(self._lines)
        used = (GROUP_SCORE,) if choice.groups else (*choice.scores, choice.truth)
        lines = [self._question(question)] if question else []
        lines += [self._answer_line(answer) for answer in choice.answers]
        lines += [self._order_line(levels) for levels in choice.levels if levels.column in used]
        marks = _marks(outcome) if isinstance(outcome, Dataset) else []
        lines += [self._mark_line(name, mark, marks) for name, mark in marks]
        lines += [
            self._treat_line(treat, is_answered=True)
            for treat in choice.treats
            if treat.column in (None, *used) and not any(_ranks_mark(treat, *marked) for marked in marks)
        ]
        if isinstance(outcome, Dataset):
            unreadable = [
                Treat(text, "missing", name) for name, scores in outcome.scores.items() for text in scores.unreadable
            ]
            lines += [self._treat_line(treat, is_answered=False) for treat in unreadable[:_MOST_UNREADABLE]]
            lines += [frame(column(label(note, "muted", wrap=True))) for note in _notes(outcome)]
        for line in lines or [label(_NOTHING_TO_SETTLE, "muted", wrap=True)]:
            self._lines.addWidget(line)

    def _question(self, question: Question) -> QFrame:
        if question.code == "grades":
            text = f"Drag the grades of {quoted(question.column)} into order, with the lowest at the top."
            return frame(column(label(text, wrap=True), self._grade_editor(question), margins=(10, 8, 10, 8)), "notice")
        box = QuestionBox(question)
        box.chosen.connect(partial(self.answered.emit, question))
        return box

    def _answer_line(self, answer: Answer) -> QFrame:
        layout = row(label(answer.record, "muted", wrap=True))
        layout.setStretch(0, 1)
        layout.addWidget(button("×", partial(self.withdrawn.emit, answer), "icon", "Forget this answer"))
        return frame(layout)

    def _grade_editor(self, question: Question) -> Item:
        grades = GradeList(question.cells)

        def leave_out() -> None:
            self._treat(Treat(grades.currentItem().text(), "missing", question.column))

        actions: dict[str, Callable[[], object]] = {
            "Move up": partial(grades.move_current, -1),
            "Move down": partial(grades.move_current, 1),
            "Not a grade": leave_out,
        }
        buttons = [button(text, run, "small") for text, run in actions.items()]
        confirm = button("Use this order", lambda: self._order(question.column, grades.grades()), "primary")
        return row(grades, column(*buttons, None, confirm, spacing=3))

    def _order_line(self, levels: Levels) -> QFrame:
        text = label(f"{levels.column}: {' < '.join(levels.grades)}", wrap=True)
        layout = row(text, button("Change", partial(self._order, levels.column, None), "link"))
        layout.setStretch(0, 1)
        return frame(layout)

    def _treat_line(self, treat: Treat, is_answered: bool) -> QFrame:
        name = ElidedLabel()
        name.show_text(f"{quoted(treat.text)} in {treat.column or 'every test'}")
        box = combo(f"How {treat.text} counts", [(text, key) for key, text in _ALL_TREATMENTS.items()])
        select(box, treat.treatment)
        box.activated.connect(lambda: self._treat(replace(treat, treatment=box.currentData())))
        if not is_answered:
            return frame(row(name, box))
        forget = button("×", partial(self._treat, treat, keep=False), "icon", "Forget this answer")
        return frame(row(name, box, forget))

    def _mark_line(self, name: str, mark: Mark, marks: list[tuple[str, Mark]]) -> QFrame:
        text = ElidedLabel()
        text.show_text(f"{mark.cells:,} marked {quoted(mark.text)} in {name}")
        options = [("As its number", None), *((title, key) for key, title in TREATMENTS.items())]
        box = combo(f"How the mark {mark.text} in {name} counts", options)
        select(box, mark.treatment)

        def answer() -> None:
            # An answer for every test is taken apart, so that the other tests keep theirs.
            key = mark_key(mark.text)
            answers = {test: other.treatment for test, other in marks if mark_key(other.text) == key}
            answers[name] = box.currentData()
            kept = [old for old in self._choice.treats if not any(_ranks_mark(old, test, mark) for test in answers)]
            new = [Treat(mark.text, treatment, test) for test, treatment in answers.items() if treatment]
            self.changed.emit(replace(self._choice, treats=(*kept, *new)))

        box.activated.connect(answer)
        return frame(row(text, box))

    def _treat(self, treat: Treat, keep: bool = True) -> None:
        others = tuple(old for old in self._choice.treats if (old.text, old.column) != (treat.text, treat.column))
        self.changed.emit(replace(self._choice, treats=(*others, treat) if keep else others))

    def _order(self, name: str, grades: tuple[str, ...] | None) -> None:
        others = tuple(levels for levels in self._choice.levels if levels.column != name)
        self.changed.emit(replace(self._choice, levels=(*others, Levels(name, grades)) if grades else others))

    def follow(self, choice: ColumnChoice) -> None:
        """Takes note of the latest choice, so that an answer given before its outcome is known builds on it."""
        self._choice = choice

    def take_pending_code(self) -> bool:
        """Adds a code that was typed but not added, so that it is not ignored. Gives whether there was one."""
        pending = bool(self.code.text().strip())
        self._add_code()
        return pending

    def _add_code(self) -> None:
        if text := self.code.text().strip():
            self.code.clear()
            self._treat(Treat(text, "missing"))


def _marks(dataset: Dataset) -> list[tuple[str, Mark]]:
    by_column = {dataset.truth.column or "": dataset.truth.marks}
    by_column |= {name: scores.marks for name, scores in dataset.scores.items()}
    return [(name, mark) for name, marks in by_column.items() for mark in marks]


def _ranks_mark(treat: Treat, name: str, mark: Mark) -> bool:
    return treat.column in (None, name) and mark_key(treat.text) == mark_key(mark.text)


def _notes(dataset: Dataset) -> list[str]:
    notes = []
    for name, scores in dataset.scores.items():
        scale = scores.scale
        if scale.kind == "titre":
            notes.append(f"{name}: titres, ranked by dilution.")
        elif scale.kind == "grade" and dataset.choice.levels_for(name) is None:
            notes.append(f"{name}: {' < '.join(scale.names[rank] for rank in sorted(scale.names))}.")
        elif scale.kind == "number" and scale.names:
            examples = ", ".join(list(scale.names.values())[:3])
            notes.append(f"{name}: results such as {examples} are kept, and rank beyond the measured values.")
    return notes[:_MOST_UNREADABLE]
