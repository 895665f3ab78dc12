"""In the import dialog: whether the outcome is one in time, its horizon, and the events that compete with it."""

from dataclasses import replace
from functools import partial

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QCheckBox, QFrame, QLineEdit

from rocviewer.data.cells.label import Label
from rocviewer.data.choice import ColumnChoice, FollowUp
from rocviewer.data.survey import Survey
from rocviewer.data.weighting.follow_up_guess import (
    is_named_like_follow_up,
    is_surely_follow_up,
    means_no_event,
    usual_horizon,
)
from rocviewer.gui.widgets.basics import checkbox, clear, column, combo, frame, label, list_columns, row, select_column
from rocviewer.model.typed import parse_horizon
from rocviewer.support import formatting
from rocviewer.support.errors import InputError

_MOST_LABELS = 8
_WHEN_ON = (
    "Mark the event as Positive below. Patients who left before that time without it are left out, and "
    "those who were followed longer stand for them. You can drag the time afterwards."
)
_WHEN_OFF = "Without this, a patient who left before the event could be seen counts as free of it."


class FollowUpBar(QFrame):
    """Asks about follow-up, where a column is named like a follow-up time or the study already has one."""

    changed = Signal(object)  # the new choice

    def __init__(self) -> None:
        super().__init__()
        self._survey: Survey | None = None
        self._choice = ColumnChoice()
        self._labels: tuple[Label, ...] = ()
        self._is_users = False  # The user has said whether it is on.
        self._competes_by_label: dict[str, bool] = {}  # as the user or the study has said
        self.problem: InputError | None = None  # with the horizon that is typed
        self.is_on = checkbox("Patients were followed over time, for as long as", False)
        self.time = combo("Follow-up time", characters=12)
        self.horizon = QLineEdit(maxLength=20)
        self.horizon.setAccessibleName("Horizon")
        self.horizon.setFixedWidth(70)
        self.competing: dict[str, QCheckBox] = {}
        self._ticks = row(spacing=10)
        self._competing = frame(row(label("Competing events, such as death, that rule it out:"), self._ticks))
        self._details = frame(row(label("Predict the event by"), self.horizon, 14, self._competing))
        self._note = label(role="muted", wrap=True)
        self.setLayout(column(row(self.is_on, self.time, 14, self._details, None), self._note, spacing=2))
        self.is_on.clicked.connect(self._switch)
        self.time.activated.connect(self._pick_time)
        self.horizon.textEdited.connect(lambda: self.changed.emit(self._choice))
        self.hide()

    def show_survey(self, survey: Survey, is_settled: bool) -> None:
        """Shows the follow-up that was chosen, or else proposes the likeliest column, or hides the bar."""
        self._survey = survey
        names = [profile.name for profile in survey.profiles if profile.kind == "numbers"]
        likely = [name for name in names if is_named_like_follow_up(name)]
        likely.sort(key=lambda name: not is_surely_follow_up(name, None))
        chosen = survey.guess.follow_up
        if chosen and chosen.time not in names:
            names.append(chosen.time)
        list_columns(self.time, names)
        self.setVisible(bool(chosen or likely))
        if chosen:
            self.is_on.setChecked(True)
            select_column(self.time, chosen.time)
            self.horizon.setText(formatting.number(chosen.horizon))
            self._competes_by_label = dict.fromkeys(survey.guess.negative, False)
            self._competes_by_label |= dict.fromkeys(chosen.competing, True)
        elif likely:
            has_weights = survey.guess.weight is not None or bool(survey.guess.verified_by)
            is_free = not (is_settled or has_weights or self._is_users)
            self.is_on.setChecked(is_free and is_surely_follow_up(likely[0], survey.guess.truth))
            select_column(self.time, likely[0])
            self._propose_horizon()
        else:
            self.is_on.setChecked(False)
        self._choice = survey.guess

    def forget(self) -> None:
        """Lets go of the table, which a closed dialog must not hold on to."""
        self._survey = None

    def show_labels(self, labels: tuple[Label, ...] | None) -> None:
        """Gives each of the outcome's labels a tick, to mark it as a competing event. Two labels need none."""
        self._labels = labels or ()
        clear(self._ticks)
        self.competing = {}
        if not 2 < len(self._labels) <= _MOST_LABELS:
            return
        for outcome in self._labels:
            text = outcome.text
            tick = self.competing[text] = checkbox(text, False)
            tick.setAccessibleName(f"{text} is a competing event")
            tick.clicked.connect(partial(self._tick, text))
            self._ticks.addWidget(tick)

    def applied_to(self, choice: ColumnChoice) -> ColumnChoice:
        """The choice with what this bar says, which it then shows."""
        if self.isEnabled():
            is_on = self.is_on.isChecked() and not choice.groups
            self.problem = None
            choice = self._in_time(choice) if is_on else replace(choice, follow_up=None)
        self._choice = choice
        self._show(choice)
        return choice

    def _in_time(self, choice: ColumnChoice) -> ColumnChoice:
        try:
            horizon = parse_horizon(self.horizon.text())
        except InputError as error:
            self.problem = error
            horizon = self._choice.follow_up.horizon if self._choice.follow_up else 1
        others = [outcome for outcome in self._labels if not any(map(outcome.answers_to, choice.positive))]
        if len(others) < len(self._labels) and not (self._choice.positive and choice.negative):
            # Leaving out those who met another fate would bias every figure, so none is left out unasked.
            choice = replace(choice, negative=tuple(outcome.text for outcome in others))
        negatives = [outcome for outcome in others if any(map(outcome.answers_to, choice.negative))]
        has_no_event = any(map(means_no_event, negatives))

        def competes(outcome: Label) -> bool:
            # Beside a label that means no event, the other negative ones are likely to be other fates.
            is_likely = has_no_event and not means_no_event(outcome) and outcome.text in self.competing
            return self._competes_by_label.get(outcome.text, is_likely)

        competing = tuple(outcome.text for outcome in negatives if competes(outcome))
        if not self._labels and choice.follow_up:  # They are still being read.
            competing = choice.follow_up.competing
            if choice.negative:
                choice = replace(choice, negative=tuple(dict.fromkeys((*choice.negative, *competing))))
        time = self.time.currentText()
        scores = tuple(name for name in choice.scores if name != time)
        return replace(choice, scores=scores, follow_up=FollowUp(time, horizon, competing))

    def _show(self, choice: ColumnChoice) -> None:
        follow_up = choice.follow_up
        self._details.setVisible(follow_up is not None)
        self._note.setText(_WHEN_ON if follow_up else _WHEN_OFF)
        self._competing.setVisible(bool(self.competing and choice.positive))
        for outcome in self._labels:
            if outcome.text not in self.competing:
                continue
            tick = self.competing[outcome.text]
            tick.setVisible(not any(map(outcome.answers_to, choice.positive)))
            tick.setChecked(follow_up is not None and any(map(outcome.answers_to, follow_up.competing)))

    def _propose_horizon(self) -> None:
        assert self._survey is not None
        horizon = usual_horizon(self._survey.table.column(self.time.currentText()))
        self.horizon.setText("" if horizon is None else formatting.number(horizon))

    def _switch(self) -> None:
        self._is_users = True
        self.changed.emit(self._choice)

    def _pick_time(self) -> None:
        self.is_on.setChecked(True)
        self._propose_horizon()
        self._switch()

    def _tick(self, text: str) -> None:
        self._competes_by_label[text] = self.competing[text].isChecked()
        negative = tuple(dict.fromkeys((*self._choice.negative, text)))
        self.changed.emit(replace(self._choice, negative=negative))
