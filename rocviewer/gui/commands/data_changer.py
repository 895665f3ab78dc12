"""Changes the data under an open project: its columns, another file for an analysis, or the next batch."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial
from pathlib import Path
from textwrap import shorten
from typing import cast

from PySide6.QtCore import QObject, Signal
from PySide6.QtWidgets import QWidget

from rocviewer.analyses.analysis import Flag
from rocviewer.data.choice import Treat
from rocviewer.data.dataset import Dataset
from rocviewer.data.other_file.own_files import WantedFile, files_wanted
from rocviewer.data.other_file.recipe import OwnFiles, Purpose, recipe_for
from rocviewer.data.other_file.same_columns import checked_against, same_choice
from rocviewer.data.other_file.unlabelled import Unlabelled
from rocviewer.data.questions import UNMATCHED_TEXT, Question, Unanswered, asked_by
from rocviewer.data.steps.step import Step
from rocviewer.data.survey import Survey
from rocviewer.data.table import DecimalMark, Source, Table
from rocviewer.gui.dialogs.importing.dialog import ImportDialog
from rocviewer.gui.dialogs.question import ask_question
from rocviewer.gui.session.session import Session
from rocviewer.gui.session.tasks import Runner
from rocviewer.gui.widgets.prompts import Prompts
from rocviewer.io.alike import read_alike, read_batch, reading_like
from rocviewer.model.edits.new_data import change_dataset
from rocviewer.model.project import Project
from rocviewer.model.study import Study
from rocviewer.support.errors import InputError
from rocviewer.support.progress import Progress
from rocviewer.workflows.calls import about_changed_calls
from rocviewer.workflows.next_batch import follows_criteria, period_details, with_next_batch
from rocviewer.workflows.opening import read_other, survey_of

Refit = Callable[[Project, Progress], tuple[Project, list[InputError]]]

_NEXT_PERIOD = "The next period"
_CHOOSE = "Choose its new file…"
_KEEP = "Keep this one"
_OVERTAKEN = InputError("The study changed while that file was being read.", "Choose the file again.")


class DataChanger(QObject):
    """Reads other columns or another file for the open project, and asks whatever that raises."""

    page_wanted = Signal(str)

    def __init__(self, window: QWidget, session: Session, prompts: Prompts, runner: Runner) -> None:
        """`runner` is the one that opens files, so that opening another cancels this work."""
        super().__init__(window)
        self._window = window
        self._session = session
        self._prompts = prompts
        self._runner = runner

    def ask_for_columns(
        self,
        take: Callable[[Dataset], None],
        title: str = "",
        verb: str = "Apply",
        steps: tuple[Step, ...] | None = None,
        treats: tuple[Treat, ...] = (),
    ) -> None:
        """Shows the current study's choice of columns, perhaps after other steps, and hands on the user's choice."""
        earlier = self._session.study.dataset

        def ask(survey: Survey) -> None:
            if self.is_current(earlier):
                dialog = ImportDialog(self._window, self._prompts, survey.table.source, verb, title)
                dialog.group_column = self._group_column
                dialog.is_for_agreement = self._session.study.is_agreement
                if dataset := dialog.ask(survey, is_settled=True):
                    take(dataset)

        def look(progress: Progress) -> Survey:
            choice = replace(earlier.choice, treats=(*earlier.choice.treats, *treats))
            survey = survey_of(earlier.first_table, earlier.steps if steps is None else steps, choice, progress)
            return replace(survey, guess=choice) if steps is None else survey

        self._runner.start("Looking at the columns", look, ask, self._refuse)

    @property
    def _group_column(self) -> str | None:
        return next(filter(None, (options.group_column for options in self._session.study.options)), None)

    def is_current(self, dataset: Dataset) -> bool:
        """Whether the study on show still has this dataset, as it may not once slow work has ended."""
        return self._session.is_open and self._session.study.dataset is dataset

    def change_columns(self, steps: tuple[Step, ...] | None = None, treats: tuple[Treat, ...] = ()) -> None:
        """Asks for the current study's columns anew, perhaps after other steps, and fits the study to them."""

        def refit(dataset: Dataset, project: Project, progress: Progress) -> tuple[Project, list[InputError]]:
            study, misfits = change_dataset(project.current, dataset, progress)
            return project.with_study(study), misfits

        self.ask_for_columns(
            lambda dataset: self.refit("change columns", partial(refit, dataset)), steps=steps, treats=treats
        )

    def refit(
        self,
        label: str,
        refit: Refit,
        then: Callable[[], object] = lambda: None,
        refused: Callable[[InputError], object] | None = None,
    ) -> None:
        """Makes an edit that may drop options or steps, and says which it dropped and which calls it changed."""
        misfits: list[InputError] = []
        before: dict[int, Study] = {}

        def edit(project: Project, progress: Progress) -> Project:
            before.update({study.id: study for study in project.studies})
            project, dropped = refit(project, progress)
            misfits[:] = dropped  # A question makes the edit run again.
            return project

        def tell() -> None:
            if misfits:
                reasons = "\n\n".join(dict.fromkeys(error.problem for error in misfits))
                self._prompts.tell(
                    "Something no longer applies", f"{reasons}\n\nThat has been dropped. Undo brings it back."
                )
            for study in self._session.project.studies:
                if study.id in before and (changes := about_changed_calls(before[study.id], study)):
                    self._prompts.tell("The batch's calls have changed", changes)
            then()

        self._session.change(label, edit, then=tell, is_slow=True, refused=refused or self._refuse)

    def choose_file(self, flag: Flag, page: str, path: Path | None = None) -> None:
        """Gives an analysis the cases of another file, and then shows its page."""
        first = self._session.study.dataset

        def take(cases: object) -> None:
            if not self.is_current(first):
                self._refuse(_OVERTAKEN)
                return
            self._session.apply(flag.name, lambda old: flag.apply(old, cases), then=lambda: self.page_wanted.emit(page))

        source = self._source(flag.label.rstrip("…"), path)
        if source is None:
            return
        if flag.takes == "cases":
            read = partial(self._read_alike, source, take, Purpose.VALIDATION)
            self._with_own_files(source, Purpose.VALIDATION, read)
        else:
            self._read_batch(source, take)

    def _read_batch(
        self, source: Source, take: Callable[[Unlabelled], None], decimal: DecimalMark | None = None
    ) -> None:
        read_again = partial(self._read_batch, source, take)

        def ask_or_take(batch: Unlabelled) -> None:
            if question := _about_decimal(batch.all_questions):
                self._ask_decimal(question.within(source.name), read_again)
            else:
                take(batch)

        def refused(error: InputError) -> None:
            if question := asked_by(error, "decimal"):
                self._ask_decimal(question.within(source.name), read_again)
            else:
                self._prompts.tell("This file cannot be used", str(error))

        work = partial(read_batch, self._session.study.dataset, source, decimal=decimal)
        self._runner.start(f"Reading {source.name}", work, ask_or_take, refused)

    def _ask_decimal(self, question: Question, read_again: Callable[[DecimalMark], None]) -> None:
        """Asks for a file's decimal mark.

        Either answer settles how the file is read, so it is asked before the study takes the file.
        """
        if picked := ask_question(self._window, self._prompts, question, question.choices):
            read_again(cast(DecimalMark, picked.value or "."))

    def start_next_period(self, path: Path) -> None:
        """Puts this file in the place of the open one."""
        source = Source(path.name, path.absolute())

        def read(files: OwnFiles) -> None:
            self._read_alike(source, partial(self._take_next_period, files), Purpose.NEXT_PERIOD, files)

        self._with_own_files(source, Purpose.NEXT_PERIOD, read)

    def _take_next_period(self, files: OwnFiles, dataset: Dataset) -> None:
        keeps_values = True
        if follows_criteria(self._session.project):
            message = "Some thresholds were chosen from the open data. Keep their values, or choose from the new?"
            answer = self._prompts.choose(_NEXT_PERIOD, message, ("Keep the values", "Choose again", "Cancel"))
            if answer == "Cancel":
                return
            keeps_values = answer == "Keep the values"
        keeps_details = False
        if details := period_details(self._session.project.report):
            lines = "\n".join(f"{label}: {shorten(text, 120, placeholder='…')}" for label, text in details.items())
            message = f"The last report said this. Does it hold for the new data too?\n\n{lines}"
            answer = self._prompts.choose(_NEXT_PERIOD, message, ("Start empty", "Use it again", "Cancel"))
            if answer == "Cancel":
                return
            keeps_details = answer == "Use it again"

        def refit(old: Project, progress: Progress) -> tuple[Project, list[InputError]]:
            project, misfits = with_next_batch(old, dataset, files, keeps_values, progress)
            if keeps_details:
                project = replace(project, report=old.report)
            return project, misfits

        self.refit("replace data", refit)

    def _with_own_files(self, source: Source, purpose: Purpose, then: Callable[[OwnFiles], None]) -> None:
        """Asks for this file's own version of each that the study joined or added."""
        first = self._session.study.dataset
        if not any(step.tables for step in first.steps if step.is_on):
            then({})
            return

        def look(progress: Progress) -> list[WantedFile]:
            return files_wanted(first, read_other(source, first.first_table.asked, progress), purpose)

        def ask(wanted: list[WantedFile]) -> None:
            sources = self._own_sources(source, wanted)
            if sources is not None:
                self._runner.start("Reading", partial(read, sources), then, self._refuse)

        def read(sources: dict[Table, Source | None], progress: Progress) -> OwnFiles:
            return {old: read_other(new, old.asked, progress) if new else None for old, new in sources.items()}

        self._runner.start(f"Reading {source.name}", look, ask, self._refuse)

    def _own_sources(self, source: Source, wanted: list[WantedFile]) -> dict[Table, Source | None] | None:
        """The new file for each, where None does without it; or None if the user cancels."""
        sources: dict[Table, Source | None] = {}
        for file in wanted:
            name = file.table.source.name
            answer = _CHOOSE
            if file.need != "needed":
                additions = "cases" if file.is_added else "columns"
                message = f"The open data also have {additions} from {name}. Does {source.name} come with such a file?"
                other = _KEEP if file.need == "same may serve" else "Do without it"
                answer = self._prompts.choose("New data", message, (_CHOOSE, other, "Cancel"))
            if answer == "Cancel":
                return None
            if answer == _CHOOSE:
                chosen = self._source(f"Choose the file like {name} for {source.name}", None, source.path)
                if chosen is None:
                    return None
                sources[file.table] = chosen
            elif answer != _KEEP:
                sources[file.table] = None
        return sources

    def _source(self, title: str, path: Path | None, beside: Path | None = None) -> Source | None:
        neighbour = beside or self._session.study.dataset.table.source.path or self._session.path
        path = path or self._prompts.file_to_open(neighbour.parent if neighbour else None, title)
        return Source(path.name, path.absolute()) if path else None

    def _read_alike(
        self,
        source: Source,
        take: Callable[[Dataset], None],
        purpose: Purpose,
        files: OwnFiles,
        decimal: DecimalMark | None = None,
    ) -> None:
        """Reads another file by the columns of the open one."""
        first = self._session.study.dataset

        def take_if_current(dataset: Dataset) -> None:
            if self.is_current(first):
                take(dataset)
            else:
                self._refuse(_OVERTAKEN)

        def deliver(dataset: Dataset) -> None:
            self._session.in_turn(partial(take_if_current, dataset))

        def look(progress: Progress) -> Survey:
            table = read_other(source, reading_like(first, decimal), progress)
            recipe = recipe_for(first, table, purpose, files, progress)
            survey = survey_of(recipe.table, recipe.steps, first.choice, progress)
            return replace(survey, guess=same_choice(first, survey.table), offer=None)

        def settle(survey: Survey) -> None:
            dialog = ImportDialog(self._window, self._prompts, source, "Apply")
            dialog.group_column = self._group_column
            dialog.is_for_agreement = self._session.study.is_agreement
            dialog.allow_only_answers(needs_all=purpose is Purpose.NEXT_PERIOD)
            if second := dialog.ask(survey, is_settled=True):
                self._runner.start("Checking", lambda _: checked_against(first, second), deliver, self._refuse)

        def refused(error: InputError) -> None:
            if question := asked_by(error, "decimal"):
                self._ask_decimal(question.within(source.name), partial(self._read_alike, source, take, purpose, files))
            elif isinstance(error, Unanswered):
                self._runner.start("Reading", look, settle, self._refuse)
            else:
                advice = "" if error.advice else "\n\nIt needs the same columns as the open data."
                self._prompts.tell("This file cannot be used", f"{error}{advice}")

        def ask_or_deliver(dataset: Dataset) -> None:
            # The import dialog sees this file alone. What only the study's values show up is asked about later.
            by_study = [question for question in dataset.questions if question.code in ("codes", UNMATCHED_TEXT)]
            if questions := [question for question in dataset.open_questions if question not in by_study]:
                refused(Unanswered(_about_decimal(questions) or questions[0]))
            else:
                deliver(dataset)

        work = partial(read_alike, first, source, purpose=purpose, files=files, decimal=decimal)
        self._runner.start(f"Reading {source.name}", work, ask_or_deliver, refused)

    def _refuse(self, error: InputError) -> None:
        self._prompts.tell("The data cannot be changed", str(error))


def _about_decimal(questions: list[Question]) -> Question | None:
    return next((question for question in questions if question.code == "decimal"), None)
