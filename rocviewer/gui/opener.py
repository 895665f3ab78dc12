"""Every way of getting data into the window. Whatever fails, what was open stays as it was."""

from dataclasses import replace
from functools import partial
from pathlib import Path

from PySide6.QtCore import QMimeData, QObject, QSettings, Signal
from PySide6.QtGui import QGuiApplication
from PySide6.QtWidgets import QWidget

from rocviewer.gui.dialogs.counts import CountsDialog
from rocviewer.gui.dialogs.importing import ImportDialog
from rocviewer.gui.dialogs.importing.answers import QUESTIONS
from rocviewer.gui.prompts import Prompts
from rocviewer.gui.session import Session
from rocviewer.gui.tasks import Runner
from rocviewer.io.questions import ReadingError
from rocviewer.model import edits
from rocviewer.model.dataset import Dataset
from rocviewer.model.errors import InputError
from rocviewer.model.project import Address, new_project
from rocviewer.model.results import analyse
from rocviewer.model.survey import Survey
from rocviewer.model.table import Reading, Source
from rocviewer.workflows.opening import Sample, survey_of, survey_source
from rocviewer.workflows.validating import checked, read_second, same_choice, second_dataset

_MOST_RECENT = 8


def dropped_file(content: QMimeData) -> Path | None:
    return next((Path(url.toLocalFile()) for url in content.urls() if url.isLocalFile()), None)


class Opener(QObject):
    recent_changed = Signal()
    validated = Signal()

    def __init__(self, window: QWidget, session: Session, prompts: Prompts, settings: QSettings) -> None:
        super().__init__(window)
        self._window, self._session, self._prompts, self._settings = window, session, prompts, settings
        self.runner = Runner(self)

    def recent(self) -> list[Path]:
        stored = self._settings.value("recent", [], list)
        return [Path(name) for name in stored] if isinstance(stored, list) else []

    def _set_recent(self, paths: list[Path]) -> None:
        self._settings.setValue("recent", [str(path) for path in list(dict.fromkeys(paths))[:_MOST_RECENT]])
        self.recent_changed.emit()

    def clear_recent(self) -> None:
        self._set_recent([])

    def choose_file(self) -> None:
        recent = self.recent()
        if path := self._prompts.file_to_open(recent[0].parent if recent else Path.home()):
            self.open_path(path)

    def open_path(self, path: Path) -> None:
        self._read(Source(path.name or str(path), path.absolute()))

    def paste(self) -> None:
        clipboard = QGuiApplication.clipboard()
        content, text = clipboard.mimeData(), clipboard.text()
        if content and (path := dropped_file(content)):
            self.open_path(path)
        elif len(text.strip().splitlines()) > 1:
            self._read(Source("Pasted cells", content=text.encode(errors="replace")))
        else:
            advice = "In your spreadsheet, select the cells with their column names and copy them. Then paste here."
            self._prompts.tell("Nothing to paste", f"The clipboard holds no table. {advice}")

    def open_sample(self, sample: Sample) -> None:
        if not self.may_discard():
            return
        self.runner.start(
            "Opening the sample", lambda step: analyse(sample.open(step)), self._session.open, self._refuse
        )

    def enter_counts(self) -> None:
        if not self.may_discard():
            return
        dialog = CountsDialog(self._window)
        if self._prompts.run(dialog) and dialog.results:
            self._session.open(dialog.results)

    def change_columns(self) -> None:
        project = self._session.project

        def ask(survey: Survey) -> None:
            dialog = ImportDialog(self._window, self._prompts, survey.table.source, survey, is_change=True)
            if self._prompts.run(dialog) and (dataset := dialog.take_dataset()):
                self._take_columns(dataset)

        self.runner.start(
            "Looking at the columns",
            lambda step: replace(survey_of(project.dataset.table, step), guess=project.dataset.choice),
            ask,
            self._refuse,
        )

    def _take_columns(self, dataset: Dataset) -> None:
        second = self._session.project.validation

        def take(validation: Dataset | None) -> None:
            columns, column = list(dataset.scores), self._session.classifier.classifier.column
            active = Address(columns.index(column), self._session.active.threshold) if column in columns else Address()
            self._session.apply("change columns", lambda old: edits.change_dataset(old, dataset, validation), active)

        def drop_second(error: InputError) -> None:
            if self._prompts.ask("The second file no longer fits", str(error), "Go on without it"):
                take(None)

        if second is None:
            take(None)
        else:
            self.runner.start(
                "Reading the second file", partial(second_dataset, dataset, second.table), take, drop_second
            )

    def validate(self) -> None:
        first = self._session.project.dataset
        folder = first.table.source.path.parent if first.table.source.path else Path.home()
        path = self._prompts.file_to_open(folder, "Validate on another file")
        if path is None:
            return
        source = Source(path.name, path.absolute())

        def take(second: Dataset) -> None:
            if self._session.is_open and self._session.project.dataset is first:
                self._session.apply("validate", lambda old: replace(old, validation=second))
                self.validated.emit()

        def settle(survey: Survey) -> None:
            dialog = ImportDialog(
                self._window, self._prompts, source, replace(survey, guess=same_choice(first, survey.table)), True
            )
            dialog.allow_only_answers()
            if self._prompts.run(dialog) and (second := dialog.take_dataset()):
                self.runner.start("Checking", lambda _: checked(first, second), take, self._refuse)

        def refused(error: InputError) -> None:
            if isinstance(error, QUESTIONS):
                self.runner.start("Reading", partial(survey_source, source, Reading()), settle, self._refuse)
            else:
                self._prompts.tell(
                    "This file cannot be used", f"{error}\n\nIt needs the same columns as the first file."
                )

        self.runner.start(f"Reading {source.name}", partial(read_second, first, source), take, refused)

    def remove_validation(self) -> None:
        self._session.apply("remove second file", lambda old: replace(old, validation=None))

    def close(self) -> None:
        if self.may_discard():
            self.runner.cancel()
            self._session.open(None)

    def may_discard(self) -> bool:
        if not self._session.has_unkept_work:
            return True
        name = self._session.project.dataset.table.source.name
        message = f"Your thresholds and other changes for {name} are not in any exported report, and will be lost."
        return self._prompts.ask("Discard your changes?", message, "Discard changes")

    def _read(self, source: Source) -> None:
        def refused(error: InputError) -> None:
            if isinstance(error, ReadingError):
                self._ask_for_columns(source, error)
            else:
                self._refuse(error)

        self.runner.start(
            f"Reading {source.name}",
            lambda step: survey_source(source, Reading(), step),
            lambda survey: self._ask_for_columns(source, survey),
            refused,
        )

    def _ask_for_columns(self, source: Source, first: Survey | ReadingError) -> None:
        if not self.may_discard():
            return
        dialog = ImportDialog(self._window, self._prompts, source, first)
        if self._prompts.run(dialog) and (dataset := dialog.take_dataset()):
            if source.path:
                self._set_recent([source.path, *self.recent()])
            self.runner.start(
                "Drawing the curves", lambda _: analyse(new_project(dataset)), self._session.open, self._refuse
            )

    def _refuse(self, error: InputError) -> None:
        self._prompts.tell("The data cannot be opened", str(error))
