"""The form for a computed column."""

from dataclasses import replace

from PySide6.QtWidgets import QLineEdit
from typing_extensions import override

from rocviewer.data.formulas.syntax import column_text, columns_in
from rocviewer.data.steps.compute import Compute
from rocviewer.data.steps.step import Effect, Stage, Step
from rocviewer.gui.dialogs.base import form
from rocviewer.gui.dialogs.steps.form import Context, Form, Unfinished
from rocviewer.gui.dialogs.steps.formula_edit import FormulaEdit
from rocviewer.gui.widgets.basics import checkbox, combo, label, row
from rocviewer.gui.widgets.table_preview import PreviewModel
from rocviewer.support.errors import InputError
from rocviewer.support.formatting import counted

# What each is called, with its formula and its new column's name.
_RECIPES = {
    "The ratio of": ("{0} / {1}", "{0}/{1}"),
    "The difference of": ("{0} - {1}", "{0} minus {1}"),
    "The sum of": ("{0} + {1}", "{0} plus {1}"),
    "The product of": ("{0} * {1}", "{0} times {1}"),
    "The higher of": ("max({0}, {1})", "Higher of {0} and {1}"),
    "Positive in either of": ("{0} or {1}", "{0} or {1}"),
    "Positive in both of": ("{0} and {1}", "{0} and {1}"),
    "The days between": ("days({0}, {1})", "Days from {0} to {1}"),
    "The log10 of": ("log10({0})", "log10 {0}"),
}


class ComputeForm(Form):
    """Asks for a new column's formula and name, both of which a ready-made calculation can fill in."""

    title = "Compute a column"
    verb = "Compute"
    note = (
        "Choose a calculation and its columns, or type any formula. The new column can be a test, a group or the truth."
    )

    def __init__(self, context: Context) -> None:
        super().__init__(context)
        old = context.start if isinstance(context.start, Compute) else None
        self.recipe = combo("Calculation", [(name, name) for name in _RECIPES])
        likely = () if old else context.numeric
        self.columns = [
            self.column_box(name, likely[place] if place < len(likely) else None)
            for place, name in enumerate(("First column", "Second column"))
        ]
        self._and = label("and")
        self.formula = FormulaEdit([column.name for column in context.table.columns], old.formula if old else "")
        self.name = QLineEdit(old.name if old else "", maxLength=120)
        self.name.setModified(old is not None)
        self.is_test = checkbox("Use it as a test", old is None)
        builder = row(self.recipe, self.columns[0], self._and, self.columns[1], None)
        fields = form(
            ("Calculate", builder), ("Formula", self.formula), ("Name", row(self.name, self.is_test, spacing=14))
        )
        self.name.setAccessibleName("Name")
        self.setLayout(fields)
        self.is_test.setHidden(old is not None)
        for box in (self.recipe, *self.columns):
            box.activated.connect(self._build)
        self.formula.textEdited.connect(self._name_after_formula)
        for line in (self.formula, self.name):
            line.textChanged.connect(self.changed)
        if old is None:
            self._build()

    def _build(self) -> None:
        formula, name = _RECIPES[self.recipe.currentData()]
        boxes = self.columns if "{1}" in formula else self.columns[:1]
        for part in (self._and, self.columns[1]):
            part.setHidden(len(boxes) == 1)
        if all(box.currentIndex() >= 0 for box in boxes):
            names = [box.currentText() for box in boxes]
            self.formula.setText(formula.format(*map(column_text, names)))
            if not self.name.isModified():
                self.name.setText(name.format(*names))

    def _name_after_formula(self) -> None:
        """Drops the calculation's columns and its proposed name, which would misdescribe a typed formula."""
        for box in self.columns:
            box.setCurrentIndex(-1)
        if not self.name.isModified():
            self.name.setText("Computed")

    def _typed_name(self) -> str:
        return " ".join(self.name.text().split())

    @override
    def step(self) -> Step:
        if not self.formula.text().strip():
            raise Unfinished("Choose the columns, or type a formula.")
        return Compute(self._typed_name(), self.formula.text())

    @override
    def outcome(self, step: Step, effect: Effect) -> str:
        text = "The first column of the table is the new one."
        if len(effect.rows):
            text += f" It cannot be computed for {counted(len(effect.rows), 'case')}."
        return text

    @override
    def previews(self, step: Step, stage: Stage, effect: Effect) -> dict[str, PreviewModel]:
        assert isinstance(step, Compute)
        names = dict.fromkeys(filter(stage.table.has, (step.name, *columns_in(step.formula), self.context.id or "")))
        table = replace(stage.table, columns=tuple(dict.fromkeys(map(stage.table.column, names))))
        previews = {"Result": PreviewModel(table)}
        if len(effect.rows):
            previews[f"Not computable ({len(effect.rows):,})"] = PreviewModel(table, effect.rows)
        return previews

    @override
    def new_tests(self) -> tuple[str, ...]:
        is_wanted = self.is_test.isChecked() and not self.is_test.isHidden()
        return (self._typed_name(),) if is_wanted else ()

    @override
    def show_error(self, error: InputError | None) -> None:
        self.formula.show_error(error)
