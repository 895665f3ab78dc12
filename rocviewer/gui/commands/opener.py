"""Every way of getting data into the window. Whatever fails, what was open stays as it was."""

from collections.abc import Callable
from dataclasses import replace
from pathlib import Path

from PySide6.QtCore import QObject, QSettings, Signal
from PySide6.QtGui import QGuiApplication
from PySide6.QtWidgets import QWidget

from rocviewer.analyses.graded.present import Grades
from rocviewer.analyses.hit_rate.present import HitRates
from rocviewer.analyses.leader_catalogue import LEADERS
from rocviewer.analyses.screening.options import SCREEN
from rocviewer.analyses.screening.present import Screen
from rocviewer.analyses.transfer.present import CarriedCutOff
from rocviewer.data.choice import ColumnChoice
from rocviewer.data.columns.shared_grades import guess_if_grades
from rocviewer.data.columns.two_methods import guess_grades, guess_measurements
from rocviewer.data.questions import ReadingError
from rocviewer.data.survey import Survey
from rocviewer.data.table import Reading, Source
from rocviewer.gui.commands.dropping import dropped_file
from rocviewer.gui.commands.jobs import JOBS
from rocviewer.gui.commands.preferences import RecentFiles
from rocviewer.gui.commands.saver import Saver
from rocviewer.gui.dialogs.counts import CountsDialog
from rocviewer.gui.dialogs.importing.dialog import ImportDialog
from rocviewer.gui.session.remembered import remembered_details
from rocviewer.gui.session.session import Session
from rocviewer.gui.session.tasks import Runner
from rocviewer.gui.widgets.prompts import Prompts
from rocviewer.io.project.ending import is_project
from rocviewer.model.project import Project
from rocviewer.model.results.results import Results
from rocviewer.model.study import Purpose, Study, new_study
from rocviewer.support.errors import InputError
from rocviewer.support.progress import Progress
from rocviewer.workflows.leading import led_by
from rocviewer.workflows.opening import survey_source
from rocviewer.workflows.projects import ProjectFile
from rocviewer.workflows.samples import SAMPLES
from rocviewer.workflows.showing import ready_to_show

# The columns that the import dialog first offers for a job, by the job's key.
_GUESSES: dict[str, Callable[[Survey], ColumnChoice]] = {
    "transfer": guess_measurements,
    "hit_rate": lambda survey: replace(survey.guess, is_dilution=True),
    "graded": guess_grades,
}


class Opener(QObject):
    """Opens a file, pasted cells, typed counts or a sample as a new project.

    A `page` argument is the id of the page to show once the data are open. It also says which job they are for.
    """

    page_wanted = Signal(str)

    def __init__(
        self,
        window: QWidget,
        session: Session,
        prompts: Prompts,
        settings: QSettings,
        saver: Saver,
        recent: RecentFiles,
    ) -> None:
        super().__init__(window)
        self._window = window
        self._session = session
        self._prompts = prompts
        self._settings = settings
        self.runner = Runner(self)
        self.may_discard = saver.may_discard
        self._saver = saver
        self.recent = recent
        saver.saved.connect(recent.add)

    def choose_file(self, page: str = "", purpose: Purpose | None = None) -> None:
        """Asks for a file, starting in the folder of the last one, and opens it."""
        recent = self.recent.paths()
        if path := self._prompts.file_to_open(recent[0].parent if recent else Path.home()):
            self.open_path(path, page, purpose)

    def choose_file_like(self, sample_key: str) -> None:
        """Asks for a file, and opens it for the job that this sample shows."""
        sample = SAMPLES[sample_key]
        self.choose_file(sample.page, sample.purpose)

    def open_path(self, path: Path, page: str = "", purpose: Purpose | None = None) -> None:
        """Opens a project file, or reads a data file and asks for its columns."""
        path = path.absolute()
        file = ProjectFile(path)

        def show(ready: tuple[Project, Results]) -> None:
            session = self._session
            had_changes = session.is_modified
            if not self.may_discard():
                return
            self.recent.add(path)
            # If the changes have just been saved to this very file, what was read from it is out of date.
            saved_to = session.path if had_changes and not session.is_modified else None
            if saved_to is None or saved_to.resolve() != path.resolve():
                self._saver.follow(file)
                project, _ = ready
                session.open(project, path)

        if is_project(path):
            self.runner.start(
                f"Opening {path.name}",
                lambda progress: ready_to_show(file.read(progress), progress),
                show,
                self._refuse,
            )
        else:
            self._read(Source(path.name or str(path), path), page, purpose)

    def paste(self) -> None:
        """Opens the cells or the file that the clipboard holds."""
        clipboard = QGuiApplication.clipboard()
        content = clipboard.mimeData()
        text = clipboard.text()
        path = dropped_file(content) if content else None
        if path:
            self.open_path(path)
        elif len(text.strip().splitlines()) > 1:
            self._read(Source("Pasted cells", content=text.encode(errors="replace")))
        else:
            advice = "In your spreadsheet, select the cells with their column names and copy them. Then paste here."
            self._prompts.tell("Nothing to paste", f"The clipboard holds no table. {advice}")

    def open_sample(self, key: str) -> None:
        """Opens the sample with this key, at its page."""
        sample = SAMPLES[key]
        if self.may_discard():
            self._start("Opening the sample", sample.open, page=sample.page)

    def _start(
        self, activity: str, make: Callable[[Progress], Study], is_modified: bool = False, page: str = ""
    ) -> None:
        """Opens a new project with this one study."""
        details = remembered_details(self._settings)

        def show(ready: tuple[Project, Results]) -> None:
            project, _ = ready
            self._session.open(project, is_modified=is_modified)
            if page:
                self.page_wanted.emit(page)

        self.runner.start(
            activity,
            lambda progress: ready_to_show(Project((make(progress),), details), progress),
            show,
            self._refuse,
        )

    def enter_counts(self) -> None:
        """Asks for a table of counts, and opens it as a project."""
        if not self.may_discard():
            return
        dialog = CountsDialog(self._window)
        if self._prompts.run(dialog) and (study := dialog.study):
            self._start("Drawing the curve", lambda _: study, is_modified=True)  # These counts are in no file.

    def close(self) -> None:
        """Closes the project, after asking about unsaved changes."""
        if self.may_discard():
            self.runner.cancel()
            self._session.open(None)

    def _read(self, source: Source, page: str = "", purpose: Purpose | None = None) -> None:
        def refused(error: InputError) -> None:
            if isinstance(error, ReadingError):
                self._ask_for_columns(source, error, page, purpose)
            else:
                self._refuse(error)

        self.runner.start(
            f"Reading {source.name}",
            lambda progress: survey_source(source, Reading(), progress),
            lambda survey: self._ask_for_columns(source, survey, page, purpose),
            refused,
        )

    def _ask_for_columns(
        self, source: Source, first: Survey | ReadingError, page: str, purpose: Purpose | None
    ) -> None:
        if not self.may_discard():
            return
        leader = next((kind for kind in LEADERS if kind.page_id() == page), None)
        dialog = ImportDialog(self._window, self._prompts, source, "Continue" if leader else "Show curves")
        dialog.tests.offers_ranking = leader is None
        if leader:
            job = JOBS[leader.key]
            dialog.set_job(job.truth, job.tests, _GUESSES.get(leader.key, lambda survey: survey.guess))
            dialog.is_for_agreement = leader is CarriedCutOff
        elif page == "verdict":
            dialog.asks_kind = "always"
            dialog.guess = guess_if_grades
        dialog.truth.offers_grades = leader is None
        if dataset := dialog.ask(first):
            if dataset.choice.is_graded:
                leader = Grades
                page = Grades.page_id()
            elif not dataset.negatives:  # Only a panel may lack a class.
                leader = HitRates
                page = HitRates.page_id()
            study = replace(new_study(dataset), is_agreement=dialog.is_agreement, purpose=purpose)
            if source.path:
                self.recent.add(source.path)
            if leader:
                self._start("Analysing", lambda _: led_by(study, leader), page=page)
            elif study.tests:
                self._start("Drawing the curves", lambda _: study, page=page)
            else:
                ranked = SCREEN.apply(study, True)
                self._start("Ranking the markers", lambda _: Screen.with_first_test(ranked), page=Screen.page_id())

    def _refuse(self, error: InputError) -> None:
        self._prompts.tell("The data cannot be opened", str(error))
