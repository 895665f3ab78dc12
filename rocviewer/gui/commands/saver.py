"""Saving the project or a copy to share, and asking before unsaved work is lost."""

from collections.abc import Callable
from functools import partial
from itertools import count
from pathlib import Path
from typing import TypeVar

from PySide6.QtCore import QObject, QSettings, Signal
from PySide6.QtWidgets import QWidget

from rocviewer.gui.commands.exporter import Exporter
from rocviewer.gui.dialogs.saved_columns import SavedColumnsDialog
from rocviewer.gui.session.session import Session
from rocviewer.gui.session.tasks import Runner
from rocviewer.gui.widgets.prompts import Prompts
from rocviewer.io.atomic import write_all
from rocviewer.io.project.ending import ENDING, is_project
from rocviewer.model.project import Project
from rocviewer.support.errors import InputError, listed
from rocviewer.support.progress import Progress
from rocviewer.workflows.projects import ChangedElsewhere, ProjectFile, write_project

Found = TypeVar("Found")
_HOLDS_CASES = (
    "A project file contains the case data, so that it opens on any workstation. "
    "Store it as carefully as the data themselves."
)


class Saver(QObject):
    """Writes project files, after asking which identifying columns they may hold."""

    saved = Signal(Path)

    def __init__(
        self, window: QWidget, session: Session, prompts: Prompts, exporter: Exporter, settings: QSettings
    ) -> None:
        super().__init__(window)
        self._window = window
        self._session = session
        self._prompts = prompts
        self._exporter = exporter
        self._settings = settings
        self._file: ProjectFile | None = None
        self.runner = Runner(self, in_turn=True)

    def follow(self, file: ProjectFile) -> None:
        """Notes the file that the open project came from or was saved to, so that changes by others are noticed."""
        self._file = file

    def save(self) -> None:
        """Saves the project to its file, or asks for one if it has none."""
        path = self._session.path
        if path is None:
            self.save_as()
        elif chosen := self._choose_columns(is_new_file=False):
            self._write(path, chosen)

    def save_as(self) -> None:
        """Saves the project to a file that the user names."""
        if chosen := self._choose_columns(is_new_file=True):
            self._write_as(self._session.path or self._exporter.suggested(ENDING), chosen)

    def _choose_columns(self, is_new_file: bool) -> Callable[[Project], Project] | None:
        """The edit that records which identifying columns are kept. None if the user cancels."""
        from rocviewer.workflows.privacy.withholding import identifying_columns

        columns = self._find_out("Checking the columns", identifying_columns)
        if columns is None:
            return None
        project = self._session.project
        is_undecided = not all(map(project.has_choice_about, columns.unused))
        if is_undecided or (is_new_file and columns.unused):
            dialog = SavedColumnsDialog(self._window, columns, list(filter(project.keeps, columns.unused)))
            if not self._prompts.run(dialog):
                return None
            kept = dialog.ticked()
            left_out = [name for name in columns.unused if name not in kept]
            return lambda latest: latest.choosing_columns(kept, left_out)
        if is_new_file and (columns.with_free_text or not self._settings.value("told-about-case-data", False, bool)):
            held = f" It holds {listed(columns.staying(), 8)}." if columns.staying() else ""
            answer = self._prompts.choose(
                "The project holds case data", _HOLDS_CASES + held, ("Save project", "Cancel")
            )
            if answer == "Cancel":
                return None
            self._settings.setValue("told-about-case-data", True)
        return lambda latest: latest

    def _find_out(self, activity: str, work: Callable[[Project, Progress], Found]) -> Found | None:
        """Waits for a worker to find this out about the project. None if it was refused or cancelled."""
        self._session.runner.wait()  # An edit that is under way belongs in the file.
        outcomes: list[Found] = []
        self.runner.queue(activity, partial(work, self._session.project), outcomes.append, self._refuse)
        self.runner.wait()
        return outcomes[0] if outcomes and self._session.is_open else None

    def _refuse(self, error: InputError) -> None:
        self._prompts.tell("Nothing was saved", str(error))

    def _ask_for_path(self, title: str, suggested: Path) -> Path | None:
        while path := self._prompts.file_to_save(title, suggested, {ENDING: "ROC Viewer project"}):
            path = path if is_project(path) else path.with_name(path.name + ENDING)
            if self._exporter.may_replace([path]):
                return path
        return None

    def _write_as(self, suggested: Path, choose_columns: Callable[[Project], Project]) -> None:
        if path := self._ask_for_path("Save project", suggested):
            self._write(path, choose_columns)

    def _is_open_file(self, path: Path) -> bool:
        open_path = self._session.path
        return open_path is not None and open_path.resolve() == path.resolve()

    def _write(self, path: Path, choose_columns: Callable[[Project], Project]) -> None:
        self._session.change("choose the columns to save", lambda project, _: choose_columns(project))
        self._session.runner.wait()
        project = choose_columns(self._session.project)
        if self._file and self._is_open_file(path) and self._is_open_file(self._file.path):
            file = self._file
        else:
            file = ProjectFile(path)

        def done(_nothing: None) -> None:
            self.follow(file)
            self._session.mark_saved(project, path)
            self.saved.emit(path)

        def refused(error: InputError) -> None:
            if isinstance(error, ChangedElsewhere):
                if self._prompts.ask("The project was not saved", str(error), "Save under another name"):
                    self._write_as(_numbered(path), choose_columns)
            elif self._prompts.ask("The project was not saved", str(error), "Try again"):
                self._write_as(path, choose_columns)

        self.runner.queue(f"Saving {path.name}", partial(file.write, project), done, refused)

    def share(self) -> None:
        """Saves a copy for other people to see. The open project stays the one that Save writes."""
        from rocviewer.workflows.privacy.sharing import about_copy, copy_to_share

        def prepared(project: Project, progress: Progress) -> tuple[Project, str]:
            copy = copy_to_share(project, progress)
            return copy, about_copy(copy)

        outcome = self._find_out("Making a copy to share", prepared)
        if outcome is None:
            return
        copy, about = outcome
        if self._prompts.choose("Save a copy to share", about, ("Save the copy", "Cancel")) == "Cancel":
            return
        # The file's own name must not give away the data's.
        path = self._ask_for_path("Save a copy to share", self._exporter.suggested(ENDING).with_stem("shared"))
        if path is None:
            return
        if self._is_open_file(path):
            self._refuse(InputError(f"{path.name} is the open project, which holds more.", "Choose another name."))
            return
        inputs = self._session.project.input_files

        def work(progress: Progress) -> None:
            write_all([(path, partial(write_project, copy, progress=progress))], inputs, progress)

        def done(_nothing: None) -> None:
            self._exporter.status_message.emit(f"A copy to share is saved as {path}.")

        self.runner.queue(f"Saving {path.name}", work, done, self._refuse)

    def may_discard(self) -> bool:
        """Whether the open project may be closed. With unsaved changes the user is asked, and can save first."""
        self.runner.wait()
        self._session.runner.wait()
        if not self._session.is_modified:
            return True
        path = self._session.path
        source = self._session.study.dataset.table.source
        name = path.name if path else f"the analysis of {source.name}"
        message = f"Save your changes to {name}?"
        answer = self._prompts.choose("Unsaved changes", message, ("Save", "Don't save", "Cancel"))
        if answer == "Save":
            self.save()
            self.runner.wait()
        return answer == "Don't save" or not self._session.is_modified


def _numbered(path: Path) -> Path:
    """The first free name among `study (2)`, `study (3)` and so on."""
    names = (path.with_stem(f"{path.stem} ({number})") for number in count(2))
    return next(name for name in names if not name.exists())
