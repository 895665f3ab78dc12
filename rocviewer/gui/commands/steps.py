"""Adding, changing, switching and removing the steps that prepare the open data."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial
from pathlib import Path

from PySide6.QtCore import QObject, Signal
from PySide6.QtWidgets import QMenu, QWidget

from rocviewer.analyses.catalogue import ANALYSES
from rocviewer.data.dataset import Dataset
from rocviewer.data.steps.append import Append
from rocviewer.data.steps.case import CaseName, name_of_row
from rocviewer.data.steps.correct import Correct
from rocviewer.data.steps.exclude import Exclude
from rocviewer.data.steps.filter import SetAside
from rocviewer.data.steps.join import Join
from rocviewer.data.steps.step import Step
from rocviewer.gui.commands.data_changer import DataChanger
from rocviewer.gui.commands.opener import Opener
from rocviewer.gui.dialogs.second_file import SecondFileDialog
from rocviewer.gui.dialogs.steps.asking import Asker, Wish
from rocviewer.gui.dialogs.steps.dialog import Made
from rocviewer.gui.session.session import Session
from rocviewer.gui.widgets.prompts import Prompts
from rocviewer.io.project.ending import is_project
from rocviewer.model.edits.step_edits import ColumnGone, change_step, exchanged
from rocviewer.model.project import Project
from rocviewer.support.errors import InputError, quoted
from rocviewer.support.formatting import counted
from rocviewer.support.progress import Progress


class StepCommands(QObject):
    """The edits to the open data's steps, including those that start from a case or from another file."""

    status_message = Signal(str)

    def __init__(
        self, window: QWidget, session: Session, prompts: Prompts, changer: DataChanger, opener: Opener
    ) -> None:
        super().__init__(window)
        self._window = window
        self._session = session
        self._prompts = prompts
        self._changer = changer
        self._opener = opener
        self._asker = Asker(window, prompts, opener.runner)

    def add(self, kind: type[Step], column: str | None = None) -> None:
        """Asks for a new step of this kind. There is only one set of cases for validation, so that step is changed."""
        old = next((step for step in self._session.study.dataset.steps if isinstance(step, SetAside)), None)
        self._ask(Wish(kind, old if kind is SetAside else None, column=column))

    def edit(self, step: Step) -> None:
        """Opens a step's form again, to change it."""
        self._ask(Wish(type(step), step))

    def switch(self, step: Step, is_on: bool) -> None:
        """Switches a step on or off. It stays in the list."""
        self._change(f"switch {'on' if is_on else 'off'} step", step, Made(replace(step, is_on=is_on)))

    def remove(self, step: Step) -> None:
        """Takes a step out of the list, and prepares the data without it."""
        self._change("remove step", step, None)

    def leave_out(self, row: int, column: str) -> None:
        """Asks why the case in this row of the prepared table is to be left out.

        Where a row holds a case of each group, only this column's is meant.
        """
        if self._session.on_show.is_second_file:  # That row would name another case in the first file.
            name = self._session.shown.dataset.first_table.source.name
            self._prompts.tell("That cannot be done", f"To leave out a case of {name}, edit it and choose it again.")
        elif self._session.study.dataset.choice.groups:
            self._with_case(row, lambda case: Correct(case, column, "", ""))
        else:
            self._with_case(row, lambda case: Exclude(case, ""))

    def correct(self, row: int, column: str) -> None:
        """Asks for the right value of a cell of the prepared table."""
        table = self._session.study.dataset.table
        value = table.column(column).cell(row) if table.has(column) else ""
        self._with_case(row, lambda case: Correct(case, column, value, ""))

    def fill_case_menu(self, menu: QMenu, row: int, column: str) -> None:
        """Adds to a menu what can be done with the case in this row of the prepared table."""
        dataset = self._session.study.dataset
        case_id = dataset.id_column.cell(row) if dataset.id_column else ""
        name = quoted(case_id, 30) if case_id else f"row {dataset.table.row_numbers[row]}"
        name = name.replace("&", "&&")  # A single one would mark a shortcut.
        done = dataset.preparation.of_kind(Exclude) if dataset.preparation else []
        if step := next((step for step, effect in done if row in effect.rows), None):
            menu.addAction(f"Bring {name} back", partial(self.remove, step))
        else:
            menu.addAction(f"Leave out {name}…", partial(self.leave_out, row, column))
        menu.addAction(f"Correct a value of {name}…", partial(self.correct, row, column))

    def _with_case(self, row: int, make: Callable[[CaseName], Step]) -> None:
        dataset = self._session.study.dataset

        def ask(case: CaseName) -> None:
            if self._changer.is_current(dataset):
                start = make(case)
                self._ask(Wish(type(start), start=start))

        self._opener.runner.start("Finding the case", lambda _: name_of_row(dataset.table, row, dataset.choice.id), ask)

    def new_data(self, path: Path | None = None) -> None:
        """Asks what another file is for. Without a path, it first asks for the file."""
        if path is None:
            opened = self._session.study.dataset.first_table.source.path or self._session.path
            path = self._prompts.file_to_open(opened.parent if opened else None, "New data")
            if path is None:
                return
        if is_project(path) or not self._session.is_open:
            self._opener.open_path(path)
            return
        uses: dict[str, tuple[str, Callable[[], object]]] = {
            "It adds cases": (
                "More rows with the same columns, such as another run",
                partial(self._ask, Wish(Append, path=path)),
            ),
            "It adds columns": (
                "More about the same cases, such as their diagnoses, matched by ID",
                partial(self._ask, Wish(Join, path=path)),
            ),
        }
        for kind in ANALYSES:
            for flag in kind.flags:
                if flag.purpose and self._session.has_test and flag.is_offered(self._session.study):
                    answer, meaning = flag.purpose
                    uses[answer] = meaning, partial(self._changer.choose_file, flag, kind.page_id(), path)
        uses["It is the next period"] = (
            "It replaces these cases. The steps, tests and thresholds stay",
            partial(self._changer.start_next_period, path),
        )
        uses["Open it by itself"] = "Close this project, and start another", partial(self._opener.open_path, path)
        meanings = {answer: meaning for answer, (meaning, _) in uses.items()}
        dialog = SecondFileDialog(self._window, path.name, meanings)
        if self._prompts.run(dialog):
            _, use = uses[dialog.answer]
            use()

    def _ask(self, wish: Wish) -> None:
        def start() -> None:
            dataset = self._session.study.dataset
            if wish.old is None or wish.old in dataset.steps:
                self._asker.ask(dataset.first_table, dataset.steps, dataset.choice, wish, partial(take, dataset))

        def take(dataset: Dataset, made: Made) -> None:
            if self._changer.is_current(dataset):
                self._change("change step" if wish.old else "add step", wish.old, made)

        self._session.in_turn(start)

    def _change(self, label: str, old: Step | None, made: Made | None) -> None:
        new = made.step if made else None
        treats = made.treats if made else ()
        tests = made.tests if made else ()
        answers = made.answers if made else ()
        unmatched_before = _unmatched(self._session.study.dataset)

        def refit(project: Project, progress: Progress) -> tuple[Project, list[InputError]]:
            return change_step(project, old, new, progress, treats, tests, answers)

        def refused(error: InputError) -> None:
            self._session.announce()  # A tick that was clicked goes back.
            if not isinstance(error, ColumnGone):
                self._prompts.tell("The steps cannot be changed", str(error))
            elif old is None or self._prompts.ask("A column would be gone", str(error), "Choose other columns…"):
                self._changer.change_columns(exchanged(self._session.study.dataset.steps, old, new), treats)

        def tell() -> None:
            if new and not old:
                done = self._session.study.dataset.preparation
                joins = done.of_kind(Join) if done else []
                self.status_message.emit(f"{new.text}. It is listed under Data, and Undo takes it back.")
                unmatched = _unmatched(self._session.study.dataset) - unmatched_before
                if isinstance(new, Append) and unmatched > 0:
                    last_join, _ = joins[-1]
                    self._offer_join(last_join, unmatched)
                if isinstance(new, Join):
                    _, effect = joins[-1]
                    if not effect.completes:
                        self._changer.change_columns()

        self._changer.refit(label, refit, tell, refused)

    def _offer_join(self, join: Join, unmatched: int) -> None:
        """Asks whether added cases come with their own file of diagnoses, as they usually do."""
        name = join.table.source.name
        message = f"{name} has no row for {counted(unmatched, 'added case')}. Do they come with such a file?"
        if self._prompts.choose("New data", message, ("Choose it…", "Do without it")) != "Choose it…":
            return
        beside = join.table.source.path
        if path := self._prompts.file_to_open(beside.parent if beside else None, f"Choose the file like {name}"):
            self._ask(Wish(Join, path=path))


def _unmatched(dataset: Dataset) -> int:
    """How many cases found no row in the last file that was joined."""
    joins = dataset.preparation.of_kind(Join) if dataset.preparation else []
    if not joins:
        return 0
    _, effect = joins[-1]
    return len(effect.rows)
