"""Asks a question: within the dialog that is open, or else in one of its own."""

from collections.abc import Sequence

from PySide6.QtCore import Qt, Signal
from PySide6.QtWidgets import QButtonGroup, QFrame, QRadioButton, QWidget

from rocviewer.data.questions import Choice, Question
from rocviewer.data.weighting.verification_record import Profile
from rocviewer.document.figures.verified import shares_verified
from rocviewer.gui.dialogs.base import Dialog
from rocviewer.gui.session.watchdog import guard_overrides
from rocviewer.gui.widgets.basics import button, column, combo, label, row
from rocviewer.gui.widgets.markup import menu_text
from rocviewer.gui.widgets.prompts import Prompts
from rocviewer.gui.widgets.theme import colours

_MOST_LISTED = 2  # of the values whose rows can be kept; more go in a menu


def _picture(profile: Profile) -> QWidget:
    from rocviewer.gui.plot.figure_view import FigureView  # The welcome page does not wait for the plotting library.

    guard_overrides()
    figure = shares_verified(profile, colours())
    view = FigureView(figure.caption)
    view.setAccessibleDescription(
        "; ".join(f"{level}: {verified:,} of {cases:,}" for level, cases, verified in profile.shares)
    )
    view.setFocusPolicy(Qt.FocusPolicy.NoFocus)
    view.setFixedHeight(figure.base.height)
    view.show_figure(figure)
    return view


class QuestionBox(QFrame):
    """What was seen, and its choices with the likeliest selected."""

    chosen = Signal(object)  # the Choice
    selected = Signal()

    def __init__(self, question: Question, choices: Sequence[Choice] | None = None, has_button: bool = True) -> None:
        super().__init__()
        self.question = question
        self._choices = list(question.choices if choices is None else choices)
        self._group = QButtonGroup(self)
        self.setAccessibleName("Question")
        lines = column(label(question.text, wrap=True), spacing=4)
        if question.profiles:
            lines.addWidget(_picture(question.profiles[0]))
        only = [choice for choice in self._choices if choice.key == "only"]
        self._in_menu = only if len(only) > _MOST_LISTED else []
        self._values = combo("The value to keep", [(choice.value, choice) for choice in self._in_menu], characters=10)
        self._values.setParent(self)
        self._values.setVisible(bool(self._in_menu))
        for place, choice in enumerate(self._choices):
            if choice not in self._in_menu:
                lines.addWidget(self._option(choice.label, place))
            elif choice == self._in_menu[0]:
                option = self._option("Keep only", place)
                self._values.activated.connect(option.click)
                lines.addLayout(row(option, self._values, None))
        if question.has_likeliest:
            self._group.button(0).setChecked(True)
        self._group.idToggled.connect(self.selected)
        if has_button:
            self.confirm = button("Use this answer", lambda: self.chosen.emit(self.picked), "primary")
            self.confirm.setEnabled(question.has_likeliest)
            self.selected.connect(lambda: self.confirm.setEnabled(True))
            lines.addLayout(row(None, self.confirm))
            lines.setContentsMargins(10, 8, 10, 8)
            self.setProperty("role", "notice")
        self.setLayout(lines)

    def _option(self, text: str, place: int) -> QRadioButton:
        option = QRadioButton(menu_text(text))
        self._group.addButton(option, place)
        return option

    @property
    def picked(self) -> Choice | None:
        """The choice that is selected, or None while there is none."""
        if self._group.checkedId() < 0:
            return None
        choice = self._choices[self._group.checkedId()]
        return self._in_menu[self._values.currentIndex()] if choice in self._in_menu else choice


class QuestionDialog(Dialog):
    """Asks one question in a window of its own."""

    def __init__(self, parent: QWidget, question: Question, choices: Sequence[Choice]) -> None:
        super().__init__(parent, "A question first", "Use this answer")
        self.box = QuestionBox(question, choices, has_button=False)
        self.ok.setEnabled(question.has_likeliest)
        self.box.selected.connect(lambda: self.ok.setEnabled(True))
        self.arrange(self.box, self.buttons())
        self.setMinimumWidth(max(460, self.minimumSizeHint().width()))  # A choice's label cannot wrap.


def ask_question(parent: QWidget, prompts: Prompts, question: Question, choices: Sequence[Choice]) -> Choice | None:
    """Asks a question in a dialog, and gives the choice that was picked, or None if the user cancels."""
    dialog = QuestionDialog(parent, question, choices)
    return dialog.box.picked if prompts.run(dialog) else None
