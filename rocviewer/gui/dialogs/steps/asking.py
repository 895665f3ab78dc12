"""Asks the user for a step of any kind, from the window or from the import dialog."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from pathlib import Path

from PySide6.QtWidgets import QWidget

from rocviewer.data.choice import ColumnChoice
from rocviewer.data.questions import ReadingError
from rocviewer.data.steps.append import Append
from rocviewer.data.steps.compute import Compute
from rocviewer.data.steps.correct import Correct
from rocviewer.data.steps.exclude import Exclude
from rocviewer.data.steps.filter import Filter, SetAside
from rocviewer.data.steps.hits import Hits
from rocviewer.data.steps.join import Join
from rocviewer.data.steps.preparation import prepare
from rocviewer.data.steps.replicates import Replicates
from rocviewer.data.steps.spread import Spread
from rocviewer.data.steps.step import Step
from rocviewer.data.table import Reading, Source, Table
from rocviewer.gui.dialogs.steps.compute import ComputeForm
from rocviewer.gui.dialogs.steps.condition import FilterForm, SetAsideForm
from rocviewer.gui.dialogs.steps.dialog import Made, StepDialog
from rocviewer.gui.dialogs.steps.files import AppendForm, JoinForm
from rocviewer.gui.dialogs.steps.form import Context, Form
from rocviewer.gui.dialogs.steps.hits import HitsForm
from rocviewer.gui.dialogs.steps.merging import ReplicatesForm, SpreadForm
from rocviewer.gui.dialogs.steps.single import CorrectForm, ExcludeForm
from rocviewer.gui.session.tasks import Runner
from rocviewer.gui.widgets.prompts import Prompts
from rocviewer.model.edits.step_edits import before
from rocviewer.support.progress import Progress
from rocviewer.workflows import opening

FORMS: dict[type[Step], type[Form]] = {
    Append: AppendForm,
    Join: JoinForm,
    Spread: SpreadForm,
    Replicates: ReplicatesForm,
    Hits: HitsForm,
    Compute: ComputeForm,
    Filter: FilterForm,
    SetAside: SetAsideForm,
    Exclude: ExcludeForm,
    Correct: CorrectForm,
}


@dataclass(frozen=True)
class Wish:
    """Which step is wanted, and what is already known of it."""

    kind: type[Step]
    old: Step | None = None  # the step that it is to replace
    start: Step | None = None  # what the form shows at first, instead of `old`
    column: str | None = None  # for a filter
    path: Path | None = None  # for another file


@dataclass(frozen=True)
class Asker:
    """Prepares the table that a step will run on, on a worker, and then shows the step's dialog."""

    parent: QWidget
    prompts: Prompts
    runner: Runner

    def ask(
        self, first: Table, steps: tuple[Step, ...], choice: ColumnChoice, wish: Wish, take: Callable[[Made], object]
    ) -> None:
        """Asks for the step that is wished for, among these steps. `take` gets it, unless the user cancels."""
        if wish.kind in (Append, Join) and not (wish.old or wish.path):
            folder = first.source.path.parent if first.source.path else None
            path = self.prompts.file_to_open(folder, FORMS[wish.kind].title)
            if path is None:
                return
            wish = replace(wish, path=path)
        earlier = before(steps, wish.old, wish.kind)

        def look(progress: Progress) -> Context:
            stage, _ = prepare(first, earlier, choice.treats, progress, choice.answers)
            table = stage.table
            reasons = [
                step.reason for step in steps if isinstance(step, Exclude | Correct) and isinstance(step, wish.kind)
            ]
            context = Context(
                table,
                stage.rows & table.case_rows(),
                choice.id if table.has(choice.id or "") else None,
                wish.start or wish.old,
                column=wish.column,
                reasons=tuple(reasons),
            )
            return _with_proposal(context, wish, first, choice, progress)

        def show(context: Context) -> None:
            dialog = StepDialog(self.parent, FORMS[wish.kind](context), first, earlier, choice, wish.old)
            if self.prompts.run(dialog) and (made := dialog.made):
                take(made)

        self.runner.start(
            "Looking at the data", look, show, lambda error: self.prompts.tell("That cannot be done", str(error))
        )


def _with_proposal(context: Context, wish: Wish, first: Table, choice: ColumnChoice, progress: Progress) -> Context:
    """The context with the other file read, and the likeliest columns chosen."""
    if isinstance(wish.old, Append | Join):
        return replace(context, source=wish.old.table.source, read=wish.old.table)
    if wish.path:
        source = Source(wish.path.name, wish.path.absolute())
        try:
            table = opening.read_other(source, first.asked if wish.kind is Append else Reading(), progress)
        except ReadingError as error:
            return replace(context, source=source, read=error)
        start = opening.likely_join(context.table, context.id, table) if wish.kind is Join else None
        return replace(context, source=source, read=table, start=start)
    if context.start or wish.kind not in (Compute, Spread, Replicates):
        return context
    survey = opening.survey_of(context.table, (), None, progress)
    measured = [
        profile.name for profile in survey.profiles if profile.kind == "numbers" and profile.name != choice.truth
    ]
    numeric = tuple(sorted(measured, key=lambda name: name not in choice.scores))
    return replace(context, numeric=numeric, start=survey.offer, id=context.id or survey.guess.id)
