"""The forms of the steps that bring in another file."""

import numpy as np
from typing_extensions import override

from rocviewer.data.questions import ReadingError
from rocviewer.data.steps.append import Append
from rocviewer.data.steps.join import Join
from rocviewer.data.steps.step import Effect, Stage, Step
from rocviewer.data.table import Reading, Table
from rocviewer.gui.dialogs.base import form
from rocviewer.gui.dialogs.importing.reading_bar import ReadingBar
from rocviewer.gui.dialogs.steps.form import Context, Form, Unfinished, chosen_in
from rocviewer.gui.widgets.basics import column, list_columns, select_column
from rocviewer.gui.widgets.table_preview import PreviewModel
from rocviewer.support.errors import InputError
from rocviewer.support.formatting import counted
from rocviewer.workflows import opening


class _FileForm(Form):
    """A form with another file, which can be read again in another way, as the first can."""

    def __init__(self, context: Context) -> None:
        super().__init__(context)
        source = context.source
        read = context.read or Unfinished("Choose a file.")
        self._source = source
        self._read = read
        self._sheets: tuple[str, ...] = ()
        self.reading = ReadingBar()
        self.reading.setEnabled(bool(source.path or source.content))  # a saved project holds the table, not the file
        self.reading.changed.connect(self._read_again)
        self._show_reading(read.asked if isinstance(read, Table) else Reading())

    def _show_reading(self, asked: Reading) -> None:
        if isinstance(self._read, Table | ReadingError):
            self._sheets = self._read.sheets or self._sheets
            detected = self._read.found if isinstance(self._read, Table) else self._read.reading_so_far
            self.reading.show_reading(asked, detected, self._sheets)

    def _read_again(self, asked: Reading) -> None:
        def take(read: Table | InputError) -> None:
            self._read = read
            self._show_reading(asked)
            self.changed.emit()
            self._follow_file()

        self._read = Unfinished("Reading…")
        self.changed.emit()
        self.runner.start("Reading", lambda progress: opening.read_as(self._source, asked, progress), take, take)

    def _follow_file(self) -> None:
        pass

    def _table(self) -> Table:
        if isinstance(self._read, InputError):
            raise self._read
        return self._read


class AppendForm(_FileForm):
    """Shows how the file whose rows are to be added was read."""

    title = "Add cases from another file"
    verb = "Add the cases"
    note = (
        "Its rows go under these, matched by the names of the columns. A new column, File, says where each came from."
    )

    def __init__(self, context: Context) -> None:
        super().__init__(context)
        self.setLayout(column(self.reading))

    @override
    def step(self) -> Step:
        return Append(self._table())

    @override
    def outcome(self, step: Step, effect: Effect) -> str:
        added = effect.count - len(self.context.table)
        return f"{self._source.name} adds {counted(added, 'row')}, which makes {effect.count:,}."

    @override
    def previews(self, step: Step, stage: Stage, effect: Effect) -> dict[str, PreviewModel]:
        added = np.arange(len(self.context.table), effect.count)
        return {"The new rows": PreviewModel(stage.table, added), "All rows": PreviewModel(stage.table)}


class JoinForm(_FileForm):
    """Asks which column of each file holds the IDs by which their rows are matched."""

    title = "Add columns from another file"
    verb = "Add the columns"
    note = "Rows are matched by ID, whatever its letter case, spaces and leading zeros. Unmatched cases stay."

    def __init__(self, context: Context) -> None:
        super().__init__(context)
        self.id = self.column_box("ID in the open data", context.id)
        self.their_id = self.column_box(f"ID in {context.source.name}", None)
        self._show_columns(context.start)
        ids = form(*((box.accessibleName(), box) for box in (self.id, self.their_id)))
        self.setLayout(column(self.reading, ids, spacing=10))

    def _show_columns(self, step: Step | None) -> None:
        if isinstance(step, Join):
            list_columns(self.their_id, [theirs.name for theirs in step.table.columns])
            select_column(self.id, step.id)
            select_column(self.their_id, step.their_id)
        else:
            list_columns(self.their_id, [])

    @override
    def _follow_file(self) -> None:
        def take(step: Step) -> None:
            self._show_columns(step)
            self.changed.emit()

        self._show_columns(None)
        table = self._read
        if isinstance(table, Table):
            self.runner.start(
                "Matching", lambda _: opening.likely_join(self.context.table, self.context.id, table), take
            )

    @override
    def step(self) -> Step:
        return Join(self._table(), chosen_in(self.id), chosen_in(self.their_id))

    @override
    def outcome(self, step: Step, effect: Effect) -> str:
        text = f"{effect.count - len(effect.rows):,} of {counted(effect.count, 'case')} found their row."
        if len(effect.unused):
            text += f" {counted(len(effect.unused), 'row')} of {self._source.name} found no case."
        return text

    @override
    def previews(self, step: Step, stage: Stage, effect: Effect) -> dict[str, PreviewModel]:
        is_matched = np.ones(effect.count, np.bool_)
        is_matched[effect.rows] = False
        parts = {
            "Matched": (stage.table, np.flatnonzero(is_matched)),
            "Without a match": (self.context.table, effect.rows),
            "Only in the other file": (self._table(), effect.unused),
        }
        return {
            f"{name} ({len(rows):,})": PreviewModel(table, rows) for name, (table, rows) in parts.items() if len(rows)
        }
