"""The forms of the steps that make one row of several."""

from PySide6.QtWidgets import QComboBox
from typing_extensions import override

from rocviewer.data.steps.merging import METHOD_NAMES, Method
from rocviewer.data.steps.replicates import Replicates
from rocviewer.data.steps.spread import Spread
from rocviewer.data.steps.step import Effect, Stage, Step
from rocviewer.gui.dialogs.base import form
from rocviewer.gui.dialogs.steps.form import Context, Form, chosen_in
from rocviewer.gui.widgets.basics import combo, select
from rocviewer.gui.widgets.table_preview import PreviewModel
from rocviewer.support.formatting import counted


class _MergingForm(Form):
    def _method_box(self, name: str, chosen: Method | None, *others: tuple[str, None]) -> QComboBox:
        box = combo(name, [*others, *((f"Take the {text}", key) for key, text in METHOD_NAMES.items())])
        select(box, chosen)
        box.activated.connect(self.changed)
        return box

    @override
    def outcome(self, step: Step, effect: Effect) -> str:
        return f"{counted(len(self.context.table), 'row')} become {counted(effect.count, 'case')}."

    @override
    def previews(self, step: Step, stage: Stage, effect: Effect) -> dict[str, PreviewModel]:
        return {"Afterwards": PreviewModel(stage.table), "Before": PreviewModel(self.context.table)}


class SpreadForm(_MergingForm):
    """Asks which columns hold the case, the test's name and the result, in a table with a row for each result."""

    title = "Give each test a column"
    note = "For an export with one row for each result. Afterwards each case has one row, with a column for each test."

    def __init__(self, context: Context) -> None:
        super().__init__(context)
        start = context.start if isinstance(context.start, Spread) else Spread(context.id or "", "", "")
        self.id = self.column_box("Case ID", start.id)
        self.names = self.column_box("Name of the test", start.names)
        self.values = self.column_box("Result", start.values)
        self.method = self._method_box("Repeated results", start.replicates, ("There should be none", None))
        self.setLayout(form(*((box.accessibleName(), box) for box in (self.id, self.names, self.values, self.method))))

    @override
    def step(self) -> Step:
        return Spread(chosen_in(self.id), chosen_in(self.names), chosen_in(self.values), self.method.currentData())


class ReplicatesForm(_MergingForm):
    """Asks which column names the case, and how its repeated results become one."""

    title = "Combine replicates"
    note = "The rows with the same ID become one case. Missing results are ignored."

    def __init__(self, context: Context) -> None:
        super().__init__(context)
        start = context.start if isinstance(context.start, Replicates) else Replicates(context.id or "")
        self.id = self.column_box("Case ID", start.id)
        self.method = self._method_box("Its results", start.method)
        self.setLayout(form(*((box.accessibleName(), box) for box in (self.id, self.method))))

    @override
    def step(self) -> Step:
        return Replicates(chosen_in(self.id), self.method.currentData())
