"""The forms that leave out or correct one case."""

from functools import partial

from PySide6.QtWidgets import QGridLayout, QLayout, QLineEdit, QWidget
from typing_extensions import override

from rocviewer.data.steps.case import CaseName
from rocviewer.data.steps.correct import Correct
from rocviewer.data.steps.exclude import Exclude
from rocviewer.data.steps.step import Effect, Stage, Step
from rocviewer.gui.dialogs.base import form
from rocviewer.gui.dialogs.steps.form import Context, Form, Unfinished, chosen_in
from rocviewer.gui.widgets.basics import button, column
from rocviewer.gui.widgets.table_preview import PreviewModel
from rocviewer.support.errors import InputError, quoted
from rocviewer.support.formatting import counted

_MOST_REASONS = 12
_PER_LINE = 4
_LONGEST_BUTTON = 24


class _CaseForm(Form):
    """Asks for a case and a reason. The step runs without its reason, so that the case can be seen first."""

    height_wanted = 380
    usual_reasons: tuple[str, ...]

    def __init__(self, context: Context, start: Exclude | Correct | None) -> None:
        super().__init__(context)
        self._given = start.case if start else None
        self.case = QLineEdit(self._given.text if self._given else "", maxLength=200)
        self.case.setReadOnly(bool(self._given and self._given.row))
        self.reason = QLineEdit(start.reason if start else "", maxLength=300, placeholderText="Type one, or pick below")
        self.case.setAccessibleName("Case")
        self.reason.setAccessibleName("Reason")
        self.setFocusProxy(self.reason if self._given else self.case)
        for line in (self.case, self.reason):
            line.textChanged.connect(self.changed)

    def _arrange(self, *fields: tuple[str, QWidget | QLayout]) -> None:
        picks = QGridLayout()
        picks.setSpacing(4)
        reasons = list(dict.fromkeys((*self.usual_reasons, *self.context.reasons)))
        for place, text in enumerate(reasons[:_MOST_REASONS]):
            brief = text if len(text) <= _LONGEST_BUTTON else text[: _LONGEST_BUTTON - 1] + "…"
            picks.addWidget(button(brief, partial(self.reason.setText, text), "small"), *divmod(place, _PER_LINE))
        name = "Case" if self._given else self.context.id or "Row"
        self.setLayout(form((name, self.case), *fields, ("Reason", column(self.reason, picks, spacing=4))))

    def _case(self) -> CaseName:
        text = self.case.text().strip()
        given = self._given
        if given and text == given.text:
            return given
        if not text:
            raise Unfinished("Say which case. You can also right-click its row in the table.")
        ids = given.column if given and given.column else self.context.id
        if ids:
            return CaseName(ids, text)
        if not (text.isascii() and text.isdecimal() and 0 < int(text) < 10**9):
            raise InputError(f"{quoted(text)} is not the number of a row.", "Type it as the table shows it.")
        return CaseName(row=int(text), is_merged=self.context.table.is_merged)

    def _reason(self) -> str:
        return " ".join(self.reason.text().split()) or "(to be given)"

    @override
    def still_needs(self) -> str:
        return "" if self.reason.text().strip() else "Give the reason. The report will list it."

    @override
    def previews(self, step: Step, stage: Stage, effect: Effect) -> dict[str, PreviewModel]:
        assert isinstance(step, Exclude | Correct)
        return {"Case": PreviewModel(stage.table, step.case.rows_in(stage.table))}


class ExcludeForm(_CaseForm):
    """Asks which case to leave out, and why."""

    title = "Leave out a case"
    verb = "Leave it out"
    note = "Leave a case out for what was wrong with it, never for its result. The file is not changed."
    usual_reasons = (
        "Haemolysed",
        "Lipaemic",
        "Icteric",
        "Clotted",
        "Too little sample",
        "Mislabelled",
        "Duplicate",
        "Not eligible",
    )

    def __init__(self, context: Context) -> None:
        super().__init__(context, context.start if isinstance(context.start, Exclude) else None)
        self._arrange()

    @override
    def step(self) -> Step:
        return Exclude(self._case(), self._reason())

    @override
    def outcome(self, step: Step, effect: Effect) -> str:
        if not len(effect.rows):
            return f"{effect.case} is left out already."
        rows = f", all {counted(len(effect.rows), 'row')} of it," if len(effect.rows) > 1 else ""
        return f"{effect.case}{rows} is left out of every study of these data."


class CorrectForm(_CaseForm):
    """Asks for a case, one of its columns, the right value and the reason."""

    title = "Correct a value"
    verb = "Correct it"
    height_wanted = 420
    note = "The report lists the old value, the new one and the reason. The file is not changed."
    usual_reasons = ("Typing error", "Measured again", "Diagnosis revised", "Wrong unit")

    def __init__(self, context: Context) -> None:
        old = context.start if isinstance(context.start, Correct) else None
        super().__init__(context, old)
        self.column = self.column_box("Column", old.column if old else None)
        self.value = QLineEdit(old.value if old else "", maxLength=200, placeholderText="Empty for no value")
        self.value.setAccessibleName("New value")
        self.value.textChanged.connect(self.changed)
        self.value.selectAll()
        self._arrange(("Column", self.column), ("New value", self.value))
        if old:
            self.setFocusProxy(self.value)

    @override
    def step(self) -> Step:
        return Correct(self._case(), chosen_in(self.column), self.value.text().strip(), self._reason())

    @override
    def outcome(self, step: Step, effect: Effect) -> str:
        assert isinstance(step, Correct)
        old, new = (quoted(text) if text else "no value" for text in (effect.old_value, step.value))
        return f"{step.column} of {effect.case} changes from {old} to {new}."
