"""Asks where the true condition is: a column's labels, a rule on a reference, or one column per group."""

from dataclasses import replace
from functools import partial

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QLineEdit, QPushButton, QWidget

from rocviewer.core.rules import SYMBOLS, split_rule
from rocviewer.data.cells.label import MOST_NUMERIC_LABELS, Label
from rocviewer.data.choice import ColumnChoice
from rocviewer.data.columns.dilutions import is_named_like_cycle, ranks_no_signal_high
from rocviewer.data.columns.shared_grades import graded_like
from rocviewer.data.subcolumns import group_titles
from rocviewer.data.survey import Survey
from rocviewer.gui.dialogs.base import form
from rocviewer.gui.widgets.basics import (
    button,
    checkbox,
    clear,
    column,
    combo,
    frame,
    label,
    list_columns,
    row,
    scrolled,
    select,
    select_column,
)
from rocviewer.gui.widgets.labels import ElidedLabel
from rocviewer.gui.widgets.markup import tooltip
from rocviewer.support.formatting import counted

SIDES = ("Positive", "Negative", "Leave out")
_IN_NEITHER_CLASS = "Neither"  # Such a grade still enters the table of grades.


def _are_measurements(labels: tuple[Label, ...]) -> bool:
    measured = sum(truth_label.is_measured for truth_label in labels)
    return len(labels) > 2 and measured > len(labels) / 2


class TruthPicker(QWidget):
    """The import dialog's first part, which says who has the condition and how many cases a row stands for."""

    changed = Signal(object)  # the new choice
    column_picked = Signal(str)
    file_wanted = Signal()

    def __init__(self) -> None:
        super().__init__()
        self._choice = ColumnChoice()
        self._labels: tuple[Label, ...] = ()
        self._likely_groups: list[str] = []
        self._is_rule_given = False  # by the user or the study, and not by default
        self._survey: Survey | None = None
        self.offers_grades = False  # to compare grade by grade, where the columns share their grades
        self.graded = checkbox("Compare grade by grade", False)
        self.graded.setToolTip(tooltip("The full table of both columns' grades, with their agreement."))
        self.graded.hide()
        self._split_is_optional = label("Optional: mark grades below for PPA and NPA too.", "muted", wrap=True)
        self._split_is_optional.hide()
        self.side_buttons: dict[str, list[QPushButton]] = {}
        self.heading = label("1  True condition", "large")
        self.shape = combo("Layout", [("In a column", False), ("One column per group", True)])
        self.column = combo("True condition", characters=10)
        self.count = combo("Counts", characters=10)
        self.groups = [combo(name, characters=10) for name in ("Positive group", "Negative group")]
        self.column.setPlaceholderText("Choose the column…")
        self.count.setToolTip(tooltip("For a summary table or a survey, in which a row stands for several cases."))
        self.count_kind = combo("What the cases per row are", [("Counts", False), ("Sampling weights", True)])
        self.count_kind.setToolTip(
            tooltip(
                "Counts are cases that were all tested. With sampling weights, as in a survey, one case in each "
                "row was tested, and stands for that many people."
            )
        )
        self.rule = combo("Rule", [(symbol, rule) for rule, symbol in SYMBOLS.items()])
        self.value = QLineEdit(placeholderText="a value, such as 6.5 or 1:40")
        self.value.setAccessibleName("Reference value")
        self._rule_row = frame(row(label("Positive if"), self.rule, self.value))
        self._lines = column(spacing=3)
        self.other_file = button(
            "It is in another file…", self.file_wanted.emit, "link", "Match its rows to these by ID"
        )
        kinds = [("It is a true reference standard", False), ("It is another method: report agreement", True)]
        self.kind = combo("Kind of study", kinds)
        self.kind.setToolTip(tooltip("Against another assay, such as the old one, only agreement can be claimed."))
        self.kind.hide()
        labels = scrolled(column(self._split_is_optional, self._lines, self.kind, row(self.other_file, None), None))
        self._per_row = form(("Cases per row", self.count), ("These are", self.count_kind))
        self._per_row.setRowVisible(self.count_kind, False)
        self._by_column = frame(column(self.column, self.graded, self._rule_row, labels, self._per_row))
        self._by_group = frame(
            column(form(("With the condition", self.groups[0]), ("Without it", self.groups[1])), None)
        )
        self.setLayout(column(row(self.heading, None, self.shape), self._by_column, self._by_group))
        self.column.activated.connect(lambda: self.column_picked.emit(self.column.currentText()))
        self.graded.clicked.connect(self._pick_graded)
        self.count.activated.connect(self._pick_count)
        self.count_kind.activated.connect(self._pick_count)
        self.shape.activated.connect(self._pick_shape)
        self.rule.activated.connect(self._pick_rule)
        self.value.textEdited.connect(self._take_rule)
        for box in self.groups:
            box.activated.connect(self._pick_groups)

    def with_column(self, name: str) -> ColumnChoice:
        """The choice with another column as the truth. Where the only graded test is picked, the two change places."""
        choice = self._choice.with_truth(name)
        if not (choice.is_graded and self._survey):
            return choice
        alike = graded_like(self._survey, name)
        if not alike and self.offers_grades:
            return replace(choice, is_graded=False)
        return replace(choice, scores=choice.scores or alike)

    def forget(self) -> None:
        """Lets go of the table, which a closed dialog must not hold on to."""
        self._survey = None

    def _pick_graded(self, is_on: bool) -> None:
        assert self._survey is not None
        alike = graded_like(self._survey, self._choice.truth)
        scores = tuple(name for name in self._choice.scores if name in alike) or alike
        self.changed.emit(replace(self._choice, is_graded=is_on, scores=scores if is_on else self._choice.scores))

    def show_survey(self, survey: Survey) -> None:
        """Fills the menus with the columns of this table that could serve in each."""
        self._survey = survey
        names = [profile.name for profile in survey.profiles if profile.kind != "empty"]
        numeric = [profile.name for profile in survey.profiles if profile.kind == "numbers"]
        list_columns(self.count, ["One", *numeric])
        list_columns(self.column, names)
        pooled = group_titles(survey.table)
        for box in self.groups:
            list_columns(box, [*pooled, *names])
        self._likely_groups = [*pooled, *(numeric if len(numeric) > 1 else names)]

    def show_labels(self, labels: tuple[Label, ...] | None, choice: ColumnChoice) -> None:
        """Lists the truth's labels with a button for each side, and offers a rule if they are numbers.

        `labels` is None where the column has too many to list.
        """
        is_numeric = labels is None or _are_measurements(labels)
        self._labels = () if labels is None or (is_numeric and len(labels) > MOST_NUMERIC_LABELS) else labels
        if choice.is_graded:
            from rocviewer.data.columns.grades import comparator_grades  # It brings in pandas.

            grades = comparator_grades(self._labels, choice)
            self._labels = (*grades, *(other for other in self._labels if other not in grades))
        self._show_rule(choice, is_numeric)
        self._list_labels()

    def _show_rule(self, choice: ColumnChoice, is_numeric: bool) -> None:
        rule, value = split_rule(choice.positive[0]) if is_numeric and choice.positive else (None, "")
        is_cycle = is_named_like_cycle(choice.truth or "") or ranks_no_signal_high(choice)
        select(self.rule, "<=" if is_cycle and not rule else rule)
        self._is_rule_given = bool(rule)
        self.value.setText(value if rule else "")
        self._rule_row.setVisible(is_numeric)

    def _list_labels(self) -> None:
        clear(self._lines)
        self.side_buttons = {}
        for truth_label in self._labels:
            name = ElidedLabel()
            name.show_text(truth_label.text)
            buttons = [button(side, partial(self._assign, truth_label.text, side), "small") for side in SIDES]
            for toggle, side in zip(buttons, SIDES, strict=True):
                toggle.setCheckable(True)
                toggle.setAccessibleName(f"{truth_label.text}: {side}")
            buttons[2].setHidden(len(self._labels) <= 2)
            self.side_buttons[truth_label.text] = buttons
            size = label(counted(truth_label.rows, "row"), "muted")
            self._lines.addWidget(frame(row(name, size, 4, *buttons, spacing=3)))

    @property
    def takes_rule(self) -> bool:
        """Whether the truth is a measurement, for which the user can type a rule."""
        return not self._rule_row.isHidden()

    def show_choice(self, choice: ColumnChoice) -> None:
        """Sets every control to what this choice says."""
        self._choice = choice
        self.shape.setCurrentIndex(int(choice.groups is not None))
        self._by_column.setHidden(choice.groups is not None)
        self._by_group.setHidden(choice.groups is None)
        select_column(self.column, choice.truth)
        is_asked = self.offers_grades and choice.follow_up is None
        self.graded.setVisible(is_asked and bool(self._survey and graded_like(self._survey, choice.truth)))
        self.graded.setChecked(choice.is_graded)
        self._split_is_optional.setVisible(choice.is_graded and bool(self._labels))
        select_column(self.count, choice.weight or choice.count, first=1)
        select(self.count_kind, choice.weight is not None)
        self._per_row.setRowVisible(self.count_kind, bool(choice.weight or choice.count))
        for box, name in zip(self.groups, choice.groups or (None, None), strict=True):
            select_column(box, name)
        for truth_label in self._labels:
            sides = [any(map(truth_label.answers_to, texts)) for texts in (choice.positive, choice.negative)]
            neither = self.side_buttons[truth_label.text][2]
            neither.setText(_IN_NEITHER_CLASS if choice.is_graded else SIDES[2])
            neither.setAccessibleName(f"{truth_label.text}: {neither.text()}")
            is_left_out = not any(sides) and bool(choice.positive and choice.negative)
            for toggle, is_on in zip(self.side_buttons[truth_label.text], (*sides, is_left_out), strict=True):
                toggle.setChecked(is_on)

    def _assign(self, text: str, side: str) -> None:
        others = [other.text for other in self._labels if other.text != text]
        if len(others) == 1:  # Of two labels, the other takes the other side.
            positive, negative = ([text], others) if side == SIDES[0] else (others, [text])
        else:
            positive = [other for other in others if self.side_buttons[other][0].isChecked()]
            negative = [other for other in others if self.side_buttons[other][1].isChecked()]
            if side == SIDES[0]:
                positive.append(text)
            elif side == SIDES[1]:
                negative.append(text)
        self.value.clear()
        self.changed.emit(replace(self._choice, positive=tuple(positive), negative=tuple(negative)))

    def with_default_rule(self, choice: ColumnChoice) -> ColumnChoice:
        """The choice with ≤ as its rule, if the user gave none and "Undetermined" ranks above the numbers.

        The default ≥ would call such a result positive.
        """
        if self._is_rule_given or not (self.takes_rule and ranks_no_signal_high(choice)):
            return choice
        select(self.rule, "<=")
        value = self.value.text().strip()
        return replace(choice, positive=(f"<={value}",), negative=()) if value else choice

    def _pick_rule(self) -> None:
        self._is_rule_given = True
        self._take_rule()

    def _take_rule(self) -> None:
        value = self.value.text().strip()
        positive = (self.rule.currentData() + value,) if value else ()
        self.changed.emit(replace(self._choice, positive=positive, negative=()))

    def _pick_count(self) -> None:
        name = self.count.currentText() if self.count.currentIndex() else None
        if name and self.count_kind.currentData():
            # Counts that were given beside the weights, on the command line, stay.
            count = self._choice.count if self._choice.weight else None
            self.changed.emit(replace(self._choice, count=count).with_weight(name))
        else:
            scores = tuple(score for score in self._choice.scores if score != name)
            self.changed.emit(replace(self._choice, count=name, weight=None, scores=scores))

    def _pick_shape(self) -> None:
        names = self._likely_groups
        if self.shape.currentData() and names:
            groups = names[0], names[min(1, len(names) - 1)]
            self.changed.emit(replace(self._choice, groups=groups, id=None, weight=None, is_graded=False))
        else:
            self.changed.emit(replace(self._choice, groups=None))

    def _pick_groups(self) -> None:
        old = self._choice.groups
        positive, negative = (box.currentText() for box in self.groups)
        if old and positive == negative:  # Picking the other group's column swaps the two.
            negative, positive = old
        self.changed.emit(replace(self._choice, groups=(positive, negative)))
