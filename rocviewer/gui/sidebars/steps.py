"""The right sidebar of the Data phase: every step from the file to the cases, and what each did."""

from collections.abc import Callable
from functools import partial

from PySide6.QtCore import Qt, Signal
from PySide6.QtGui import QShowEvent
from PySide6.QtWidgets import QFrame, QMenu, QWidget
from typing_extensions import override

from rocviewer.data.dataset import Dataset
from rocviewer.data.steps.step import Effect, Step
from rocviewer.document import phrases
from rocviewer.gui.commands.services import Services
from rocviewer.gui.widgets.basics import button, checkbox, clear, column, frame, label, row, scrolled
from rocviewer.support.formatting import counted

_TOPICS = ("READ AS", "TRUE CONDITION", "CASES")
_AT_ONCE = 25
_NO_STEPS = (
    "None so far. Add one to bring in another file, compute a column or leave cases out. Files are never changed."
)


class StepLine(QFrame):
    """One step, with a tick to switch it off, what it did, and buttons to change or remove it."""

    def __init__(self, step: Step, effect: Effect | None, services: Services, show_rows: Callable[[], object]) -> None:
        super().__init__()
        commands = services.steps
        self.step = step
        self.tick = checkbox("", step.is_on)
        self.tick.setAccessibleName(step.text)
        self.tick.clicked.connect(lambda: commands.switch(step, not step.is_on))
        text = label(step.text if len(step.text) < 160 else step.text[:159] + "…", "" if effect else "muted", wrap=True)
        text.setMinimumWidth(40)
        summary = effect.summary if effect else "switched off"
        outcome: list[QWidget] = []
        if effect and len(effect.rows):
            outcome.append(button(f"{summary} ›", show_rows, "link", "Show these rows"))
        elif summary:
            outcome.append(label(summary, "muted"))
        change = button("Change…", partial(commands.edit, step), "quiet")
        change.setAccessibleName(f"Change: {step.text}")
        remove = button("Remove", partial(commands.remove, step), "quiet")
        remove.setAccessibleName(f"Remove: {step.text}")
        if services.session.on_show.is_second_file:
            for control in (self.tick, change, remove):
                control.hide()
        layout = row(self.tick, column(text, row(*outcome, None, change, remove, spacing=10), spacing=1), spacing=2)
        layout.setAlignment(self.tick, Qt.AlignmentFlag.AlignTop)
        layout.setStretch(1, 1)
        self.setLayout(column(layout, frame(role="rule")))


class StepsSidebar(QFrame):
    """Lists the steps, and then how the file was read, what the true condition is and who the cases are."""

    rows_wanted = Signal(object)  # a step

    def __init__(self, services: Services) -> None:
        super().__init__()
        self._services = services
        self._session = services.session
        self._shown: object = None
        self._most = _AT_ONCE
        self.lines: list[StepLine] = []
        self._list = column()
        self.menu = QMenu(self)
        self.start = label(role="strong", wrap=True)
        self.end = label(role="strong")
        self.add = button("+ Add a step")
        self.add.setMenu(self.menu)
        self.add.setStyleSheet("padding-right: 24px")
        self.texts = [label(wrap=True) for _ in _TOPICS]
        self._headings = [label(name, "heading") for name in _TOPICS]
        topics = [column(*topic, spacing=3) for topic in zip(self._headings, self.texts, strict=True)]
        steps = column(label("STEPS", "heading"), self.start, self._list, row(self.add, None, self.end), spacing=8)
        buttons = row(button("New data…", services.steps.new_data), None)
        self.setLayout(column(scrolled(column(steps, *topics, buttons, None, spacing=16, margins=(16, 14, 16, 8)))))
        self._session.changed.connect(self._refresh)

    @override
    def showEvent(self, event: QShowEvent) -> None:
        self._refresh()

    def _refresh(self) -> None:
        if not (self.isVisible() and self._session.is_open):
            if self._shown:
                self._shown = None
                self.lines = []
                clear(self._list)
            return
        on_show = self._session.on_show
        view = on_show.cohort
        dataset = on_show.prepared
        first = dataset.first_table
        if dataset is not self._shown:
            self._shown = dataset
            self._list_steps(dataset)
        for line in self.lines:
            line.tick.setChecked(line.step.is_on)
        self.start.setText(f"{first.source.name}: {counted(len(first), 'row')}")
        self._headings[1].setText(view.words.truth.upper())
        self.add.setVisible(not on_show.is_second_file)
        self.end.setText(counted(view.dataset.total, "case"))
        read = [step[0].upper() + step[1:] for step in phrases.how_read(first, dataset.choice)]
        texts = "\n".join(read) or "A statistics file", phrases.truth_definition(view), phrases.case_counts(view)
        for shown, text in zip(self.texts, texts, strict=True):
            shown.setText(text)

    def _list_steps(self, dataset: Dataset) -> None:
        had_focus = any(line.isAncestorOf(self.focusWidget()) for line in self.lines if self.focusWidget())
        clear(self._list)
        effects = dataset.preparation.effects if dataset.preparation else ()
        self.lines = [
            StepLine(step, effect, self._services, partial(self.rows_wanted.emit, step))
            for step, effect in zip(dataset.steps[: self._most], effects, strict=False)
        ]
        for line in self.lines:
            self._list.addWidget(line)
        if self._session.on_show.is_second_file:
            note = f"This file is prepared by the first file's steps. Change them in {self._session.view.cohort}."
            self._list.addWidget(label(note, "muted", wrap=True))
        elif not self.lines:
            self._list.addWidget(label(_NO_STEPS, "muted", wrap=True))
        if rest := len(dataset.steps) - len(self.lines):
            self._list.addWidget(button(f"Show {min(rest, _AT_ONCE)} more of {rest:,}", self._show_more, "link"))
        if had_focus and self.add.isVisible():
            self.add.setFocus()

    def _show_more(self) -> None:
        self._most += _AT_ONCE
        self._shown = None
        self._refresh()
