"""The forms that choose cases: by ticks, by a range or by a formula."""

from dataclasses import replace

import numpy as np
from PySide6.QtWidgets import QLineEdit, QRadioButton
from typing_extensions import override

from rocviewer.data.steps.conditions import Values, among, between, values_of
from rocviewer.data.steps.filter import Condition, Filter, SetAside
from rocviewer.data.steps.step import Effect, Stage, Step
from rocviewer.gui.dialogs.base import form
from rocviewer.gui.dialogs.steps.form import Context, Form, Unfinished
from rocviewer.gui.dialogs.steps.formula_edit import FormulaEdit
from rocviewer.gui.widgets.basics import column, frame, label, row, scrolled
from rocviewer.gui.widgets.table_preview import PreviewModel
from rocviewer.gui.widgets.ticks import Ticks
from rocviewer.support.errors import InputError
from rocviewer.support.formatting import counted

_BLANK = -1
_TICK_HEIGHT = 24
_MOST_SHOWN = 5


class _ConditionForm(Form):
    kind: type[Condition]

    def __init__(self, context: Context) -> None:
        super().__init__(context)
        start = context.start
        name = context.column
        self._values = Values()
        self._problem: InputError | None = None
        self.column = self.column_box("Column", name)
        self.ticks = Ticks()
        self.low = QLineEdit(maxLength=40)
        self.high = QLineEdit(maxLength=40)
        for end, text in ((self.low, "From"), (self.high, "To")):
            end.setAccessibleName(text)
            end.textEdited.connect(self._write_range)
        names = [table_column.name for table_column in context.table.columns]
        self.formula = FormulaEdit(names, start.formula if isinstance(start, Condition) else "")
        self._tick_area = scrolled(column(self.ticks, None))
        self._range = frame(row(label("from"), self.low, label("to"), self.high, label("both included", "muted")))
        self._fields = form(
            ("Column", self.column), ("Values", self._tick_area), ("Values", self._range), ("Formula", self.formula)
        )
        self.setLayout(self._fields)
        self._show_fields(has_ticks=False, has_range=False)
        self.column.activated.connect(self._look)
        self.ticks.toggled.connect(self._write_ticks)
        self.formula.textChanged.connect(self.changed)
        self.formula.textEdited.connect(self._leave_to_formula)
        if name:
            self._look()

    def _show_fields(self, has_ticks: bool, has_range: bool) -> None:
        self._fields.setRowVisible(self._tick_area, has_ticks)
        self._fields.setRowVisible(self._range, has_range)

    def _leave_to_formula(self) -> None:
        """Hides the ticks and the range, which would no longer say what a typed formula does."""
        self._problem = None
        self.column.setCurrentIndex(-1)
        self._show_fields(has_ticks=False, has_range=False)

    def _look(self) -> None:
        name = self.column.currentText()
        table = self.context.table
        rows = self.context.rows
        self._problem = None
        self.formula.clear()
        self._show_fields(has_ticks=False, has_range=False)
        self.runner.start("Looking", lambda _: values_of(table, name, rows), self._offer)

    def _offer(self, values: Values) -> None:
        self._values = values
        texts = {place: f"{value.text}  ({value.rows:,})" for place, value in enumerate(values.labels)}
        if values.blanks:
            texts[_BLANK] = f"No value  ({values.blanks:,})"
        self.ticks.show_ticks({key: (text, False) for key, text in texts.items()})
        # Half a line shows that there are more to scroll to.
        self._tick_area.setFixedHeight(round(_TICK_HEIGHT * min(len(texts), _MOST_SHOWN + 0.5)) + 4)
        for end in (self.low, self.high):
            end.clear()
            end.setPlaceholderText("a date, as 2025-03-01" if values.is_dated else "any")
        self._show_fields(has_ticks=bool(values.labels), has_range=not values.labels)
        self.changed.emit()

    def _write_ticks(self) -> None:
        ticked = [key for key, box in self.ticks.boxes.items() if box.isChecked()]
        labels = [self._values.labels[key] for key in ticked if key != _BLANK]
        self.formula.setText(among(self.column.currentText(), labels, _BLANK in ticked))

    def _write_range(self) -> None:
        self._problem = None
        try:
            text = between(self.column.currentText(), self.low.text(), self.high.text(), self._values.is_dated)
        except InputError as error:
            self._problem = error
            text = ""
        self.formula.setText(text)
        self.changed.emit()

    @override
    def step(self) -> Step:
        if self._problem:
            raise self._problem
        if self.formula.text().strip():
            return self.kind(self.formula.text())
        if self.column.currentIndex() < 0:
            raise Unfinished("Choose a column, or type a formula.")
        raise Unfinished("Tick the values." if self._values.labels else "Give one end of the range, or both.")

    @override
    def show_error(self, error: InputError | None) -> None:
        self.formula.show_error(error)

    def _both_sides(self, stage: Stage, effect: Effect, rest: str, affected: str) -> dict[str, PreviewModel]:
        """Previews of the other rows and of those that the step affects, under these names."""
        others = stage.rows.copy()
        others[effect.rows] = False
        parts = {rest: np.flatnonzero(others), affected: effect.rows}
        return {f"{name} ({len(rows):,})": PreviewModel(stage.table, rows) for name, rows in parts.items() if len(rows)}


class FilterForm(_ConditionForm):
    """Asks which cases to keep, or which to leave out and why."""

    title = "Keep or leave out cases"
    verb = "Apply"
    kind = Filter
    note = "Cases that are left out of this study stay in the table, struck out. The report says how many, and why."

    def __init__(self, context: Context) -> None:
        super().__init__(context)
        reason = context.start.reason if isinstance(context.start, Filter) else None
        self.keep = QRadioButton("Keep only these cases")
        self.leave_out = QRadioButton("Leave these cases out")
        self.reason = QLineEdit(reason or "", maxLength=300, placeholderText="Such as “Haemolysed specimen”")
        self.reason.setAccessibleName("Reason")
        self._fields.insertRow(0, "", frame(row(self.keep, self.leave_out, None, spacing=18)))
        self._fields.addRow("Reason", self.reason)
        (self.keep if reason is None else self.leave_out).setChecked(True)
        self._follow_choice()
        self.leave_out.toggled.connect(self._follow_choice)
        self.reason.textChanged.connect(self.changed)

    def _follow_choice(self) -> None:
        self._fields.setRowVisible(self.reason, self.leave_out.isChecked())
        self.changed.emit()

    @override
    def step(self) -> Step:
        # It runs without its reason, so that the cases can be seen before one is given.
        step = super().step()
        assert isinstance(step, Filter)
        if self.keep.isChecked():
            return step
        return replace(step, reason=" ".join(self.reason.text().split()) or "(to be given)")

    @override
    def still_needs(self) -> str:
        if self.leave_out.isChecked() and not self.reason.text().strip():
            return "Give the reason. The report will list it."
        return ""

    @override
    def outcome(self, step: Step, effect: Effect) -> str:
        cases = counted(effect.count + len(effect.rows), "case")
        if self.leave_out.isChecked():
            return f"This leaves out {len(effect.rows):,} of {cases}."
        return f"This keeps {effect.count:,} of {cases}."

    @override
    def previews(self, step: Step, stage: Stage, effect: Effect) -> dict[str, PreviewModel]:
        sides = self._both_sides(stage, effect, "Kept", "Left out")
        return dict(reversed(sides.items())) if self.leave_out.isChecked() else sides


class SetAsideForm(_ConditionForm):
    """Asks which cases to keep back for validation."""

    title = "Set cases aside for validation"
    verb = "Set these aside"
    kind = SetAside
    note = "Thresholds are chosen on the other cases, and then tried, unchanged, on these."

    @override
    def outcome(self, step: Step, effect: Effect) -> str:
        return f"This sets aside {len(effect.rows):,} of {counted(effect.count, 'case')}."

    @override
    def previews(self, step: Step, stage: Stage, effect: Effect) -> dict[str, PreviewModel]:
        return dict(reversed(self._both_sides(stage, effect, "The others", "Set aside").items()))
