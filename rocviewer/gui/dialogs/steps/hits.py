"""The form of the step that reads a summary of hits and replicates."""

from typing_extensions import override

from rocviewer.data.steps.hits import Hits
from rocviewer.data.steps.step import Effect, Stage, Step
from rocviewer.gui.dialogs.base import form
from rocviewer.gui.dialogs.steps.form import Context, Form, chosen_in
from rocviewer.gui.widgets.basics import combo, select
from rocviewer.gui.widgets.table_preview import PreviewModel


class HitsForm(Form):
    """Asks which columns of a dilution panel's summary hold the hits and the replicates."""

    title = "Count hits and misses"
    note = "For a summary of a dilution panel. Each row becomes two: the replicates that were detected, and the rest."

    def __init__(self, context: Context) -> None:
        super().__init__(context)
        start = context.start if isinstance(context.start, Hits) else Hits("")
        self.hits = self.column_box("Hits", start.hits)
        columns = [(column.name, column.name) for column in context.table.columns]
        self.replicates = combo("Replicates", [("In the same cell, as 19/20", None), *columns])
        select(self.replicates, start.replicates)
        self.replicates.activated.connect(self.changed)
        self.setLayout(form(("Hits", self.hits), ("Replicates", self.replicates)))

    @override
    def step(self) -> Step:
        return Hits(chosen_in(self.hits), self.replicates.currentData())

    @override
    def outcome(self, step: Step, effect: Effect) -> str:
        return f"The table holds {effect.summary}."

    @override
    def previews(self, step: Step, stage: Stage, effect: Effect) -> dict[str, PreviewModel]:
        return {"Afterwards": PreviewModel(stage.table), "Before": PreviewModel(self.context.table)}
