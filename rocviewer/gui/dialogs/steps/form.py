"""What the forms of all steps share."""

from dataclasses import dataclass
from typing import ClassVar

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QComboBox, QWidget

from rocviewer.core.arrays import Mask
from rocviewer.data.steps.step import Effect, Stage, Step
from rocviewer.data.table import Source, Table
from rocviewer.gui.session.tasks import Runner
from rocviewer.gui.widgets.basics import combo, list_columns, select_column
from rocviewer.gui.widgets.table_preview import PreviewModel
from rocviewer.support.errors import InputError

_NO_FILE = Source("")


@dataclass(frozen=True)
class Context:
    """What a form knows of the place where its step will run."""

    table: Table  # after the steps before it
    rows: Mask  # the rows that those steps keep
    id: str | None = None  # the column that names the cases
    start: Step | None = None  # what the form shows at first
    column: str | None = None  # the one that the user pointed at
    source: Source = _NO_FILE  # of another file
    read: Table | InputError | None = None  # what came of reading that
    numeric: tuple[str, ...] = ()  # the columns that hold measurements
    reasons: tuple[str, ...] = ()  # those already given in this project


class Unfinished(InputError):
    """The form still needs something, which is no mistake."""


class Form(QWidget):
    """The fields of one kind of step, which `StepDialog` shows over a preview of what it would do."""

    changed = Signal()
    title: ClassVar[str]
    verb: ClassVar[str] = "Apply"
    note: ClassVar[str] = ""
    height_wanted: ClassVar[int] = 560

    def __init__(self, context: Context) -> None:
        super().__init__()
        self.context = context
        self.runner = Runner(self)  # for its own slow work

    def step(self) -> Step:
        """The step that the fields describe. Raises Unfinished, or InputError for a value that cannot be used."""
        raise NotImplementedError

    def outcome(self, step: Step, effect: Effect) -> str:
        """What the step would do, in a sentence."""
        raise NotImplementedError

    def previews(self, step: Step, stage: Stage, effect: Effect) -> dict[str, PreviewModel]:
        """The tables that show what the step would do, by the names of their tabs."""
        return {"Result": PreviewModel(stage.table)}

    def still_needs(self) -> str:
        """What must be given before a step that has run can be accepted."""
        return ""

    def new_tests(self) -> tuple[str, ...]:
        """The step's columns that are to become tests."""
        return ()

    def show_error(self, error: InputError | None) -> None:
        """Points at the mistake, in a form that can. None takes the mark away."""

    def column_box(self, name: str, chosen: str | None) -> QComboBox:
        """A menu of the table's columns, which tells the dialog when one is picked."""
        box = combo(name, characters=14)
        box.setPlaceholderText("Choose…")
        list_columns(box, [column.name for column in self.context.table.columns])
        select_column(box, chosen)
        box.activated.connect(self.changed)
        return box


def chosen_in(box: QComboBox) -> str:
    """The column that is chosen in a menu. Raises Unfinished while there is none."""
    if box.currentIndex() < 0:
        raise Unfinished(f"Choose a column for “{box.accessibleName()}”.")
    return box.currentText()
