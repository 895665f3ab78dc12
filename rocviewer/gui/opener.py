"""Every way of getting data into the window. Whatever fails, what was open stays as it was."""

from collections.abc import Callable
from contextlib import suppress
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
from rocviewer.gui.saver import Saver
from rocviewer.gui.session import Session
from rocviewer.gui.tasks import Runner
from rocviewer.io.project_file import is_project, read_project
from rocviewer.io.questions import ReadingError
from rocviewer.model import edits
from rocviewer.model.dataset import Dataset
from rocviewer.model.errors import InputError
from rocviewer.model.project import Address, new_project
from rocviewer.model.results import Results, analyse
from rocviewer.model.survey import Survey
from rocviewer.model.table import Reading, Source
from rocviewer.workflows.opening import Sample, grouping_of, survey_of, survey_source
from rocviewer.workflows.validating import checked, read_second, same_choice, second_dataset

_MOST_RECENT = 8


def dropped_file(content: QMimeData) -> Path | None:
    return next((Path(url.toLocalFile()) for url in content.urls() if url.isLocalFile()), None)


class Opener(QObject):
    recent_changed = Signal()
    validated = Signal()

    def __init__(self, window: QWidget, session: Session, prompts: Prompts, settings: QSettings, saver: Saver) -> None:
        super().__init__(window)
        self._window, self._session, self._prompts, self._settings = window, session, prompts, settings
        self.runner, self.may_discard = Runner(self), saver.may_discard
        saver.saved.connect(self._remember)

    def recent(self) -> list[Path]:
        stored = self._settings.value("recent", [], list)
        return [Path(name) for name in stored] if isinstance(stored, list) else []

    def _set_recent(self, paths: list[Path]) -> None:
        self._settings.setValue("recent", [str(path) for path in list(dict.fromkeys(paths))[:_MOST_RECENT]])
        self.recent_changed.emit()

    def _remember(self, path: Path) -> None:
        self._set_recent([path, *self.recent()])

    def clear_recent(self) -> None:
        self._set_recent([])

    def choose_file(self) -> None:
        recent = self.recent()
        if path := self._prompts.file_to_open(recent[0].parent if recent else Path.home()):
            self.open_path(path)

    def open_path(self, path: Path) -> None:
        path = path.absolute()

        def show(results: Results) -> None:
            if self.may_discard():
                self._remember(path)
                self._session.open(results, path)

        if is_project(path):
            self.runner.start(
                f"Opening {path.name}", lambda step: analyse(read_project(path, step)), show, self._refuse
            )
        else:
            self._read(Source(path.name or str(path), path))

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
        def take(second: Dataset) -> None:
            self._session.apply("validate", lambda old: replace(old, validation=second))
            self.validated.emit()

        self._read_alike("Validate on another file", take)

    def replace_data(self) -> None:
        def take(dataset: Dataset) -> None:
            project, answers = self._session.project, ("Keep the values", "Choose again", "Cancel")
            message = "Some thresholds were chosen from the open data. Keep their values, or choose from the new?"
            follows = any(one.criterion for result in self._session.results.classifiers for one in result.thresholds)
            answer = self._prompts.choose("Replace data", message, answers) if follows else answers[0]
            if answer == "Cancel":
                return
            new = edits.replace_data(project, dataset, keeps_values=answer == answers[0])
            with suppress(InputError):  # the new file may lack that column
                new = replace(new, grouping=project.grouping and grouping_of(dataset.table, project.grouping.column))
            self._session.apply("replace data", lambda _: new)

        self._read_alike("Replace data", take)

    def _read_alike(self, title: str, take: Callable[[Dataset], None]) -> None:
        """Another file, by the columns of the open one."""
        first = self._session.project.dataset
        path = self._prompts.file_to_open(first.table.source.path and first.table.source.path.parent, title)
        if path is None:
            return
        source = Source(path.name, path.absolute())

        def deliver(dataset: Dataset) -> None:
            if self._session.is_open and self._session.project.dataset is first:
                take(dataset)

        def settle(survey: Survey) -> None:
            alike = replace(survey, guess=same_choice(first, survey.table))
            dialog = ImportDialog(self._window, self._prompts, source, alike, is_change=True)
            dialog.allow_only_answers()
            if self._prompts.run(dialog) and (second := dialog.take_dataset()):
                self.runner.start("Checking", lambda _: checked(first, second), deliver, self._refuse)

        def refused(error: InputError) -> None:
            if isinstance(error, QUESTIONS):
                self.runner.start("Reading", partial(survey_source, source, Reading()), settle, self._refuse)
            else:
                self._prompts.tell(
                    "This file cannot be used", f"{error}\n\nIt needs the same columns as the open data."
                )

        self.runner.start(f"Reading {source.name}", partial(read_second, first, source), deliver, refused)

    def remove_validation(self) -> None:
        self._session.apply("remove second file", lambda old: replace(old, validation=None))

    def close(self) -> None:
        if self.may_discard():
            self.runner.cancel()
            self._session.open(None)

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
                self._remember(source.path)
            self.runner.start(
                "Drawing the curves", lambda _: analyse(new_project(dataset)), self._session.open, self._refuse
            )

    def _refuse(self, error: InputError) -> None:
        self._prompts.tell("The data cannot be opened", str(error))
