"""Every change to the open project: edits, moves within it, undo and redo."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import partial
from pathlib import Path

from PySide6.QtCore import QObject, Signal

from rocviewer.core.curve import cut_at, point_of
from rocviewer.data.questions import Choice, Question, Unanswered
from rocviewer.gui.session.display import Display
from rocviewer.gui.session.history import History, Way
from rocviewer.gui.session.tasks import Runner
from rocviewer.gui.session.turns import Action, Turns
from rocviewer.model.cache import CACHE
from rocviewer.model.edits.project_edits import going_to, retunes, showing_cohort, using_thresholds_of
from rocviewer.model.edits.threshold_edits import drag_threshold
from rocviewer.model.project import Project
from rocviewer.model.questions import answered, choices_in
from rocviewer.model.results.results import Results
from rocviewer.model.study import Address, Study
from rocviewer.support.errors import InputError
from rocviewer.support.progress import Progress, no_progress
from rocviewer.workflows.questions import first_new_question
from rocviewer.workflows.showing import is_slow_to_show, ready_for_step, ready_to_show

Edit = Callable[[Project, Progress], Project]
Asker = Callable[[Question, Sequence[Choice]], Choice | None]  # None if the user cancels


def _nothing() -> None:
    pass


class Session(Display):
    """Opens a project, makes every edit of it, and knows whether it is saved.

    Edits, undo and going to another study take their turns, so that a slow one never drops an earlier one.
    """

    opened = Signal()
    refused = Signal(str)

    def __init__(self, parent: QObject, ask: Asker) -> None:
        super().__init__(parent)
        self._ask = ask
        self.runner = Runner(self)
        self.runner.cancelled.connect(self._take_turns)
        self.background.failed.connect(self.refused)
        self._turns = Turns(self.runner)
        self._history = History()
        self._before_travel: Project | None = None  # as it was before the present run of undo and redo
        self._saved: Project | None = None
        self._file: tuple[Path, str] | None = None  # the project's file, and the fingerprint of the data in it

    def show_cohort(self, is_validation: bool) -> None:
        """Switches between the development and the validation cohort, without an entry of undo."""
        self._history.end_gesture()
        self._see(showing_cohort(self.project, is_validation))
        self.announce()

    @property
    def undo_label(self) -> str | None:
        """The name of the edit that Undo would take back, if there is one."""
        return self._history.label("undo")

    @property
    def redo_label(self) -> str | None:
        """The name of the edit that Redo would make again, if there is one."""
        return self._history.label("redo")

    @property
    def is_modified(self) -> bool:
        """Whether the project differs from what was last saved or opened."""
        return self.is_open and self.project != self._saved

    @property
    def path(self) -> Path | None:
        """Where Save writes. None after the data are replaced, so that Save cannot overwrite the earlier project."""
        if self._file is None or not self.is_open:
            return None
        path, fingerprint = self._file
        return path if fingerprint == _fingerprint(self.project) else None

    def mark_saved(self, project: Project, path: Path) -> None:
        """Notes that this project is now in that file. The one on show may have been edited since."""
        self._saved = project
        self._file = (path, _fingerprint(project))
        self.announce()

    def open(self, project: Project | None, path: Path | None = None, is_modified: bool = False) -> None:
        """Starts afresh on a project, or with None closes it. A large one should go through `ready_to_show` first."""
        self._turns.clear()
        self.runner.cancel()
        self._history = History()
        self._before_travel = None
        self._saved = None if is_modified else project
        self._file = (path, _fingerprint(project)) if path and project else None
        self._see(project)
        CACHE.clear()
        self.announce()
        self.opened.emit()

    def shut_down(self) -> None:
        """Drops the edits that wait and stops the calculations, as the window closes."""
        self._rest.stop()
        self._turns.clear()
        self.background.stop()

    def activate(self, address: Address) -> None:
        """Goes to a threshold, which its test then uses. That is unsaved work, but no entry of undo."""
        if address != self.active:
            self._history.end_gesture()
            self._show(going_to(self.project, self.study.id, address))

    def go_to_study(self, study_id: int) -> None:
        """Shows another of the project's studies, without an entry of undo."""

        def start() -> None:
            self._history.end_gesture()
            self._when_ready(replace(self.project, place=self.project.place.at(study_id)), self._show)

        self.in_turn(start)

    def apply(
        self,
        label: str,
        edit: Callable[[Study], Study],
        focus: Callable[[Study], Address] | None = None,
        gesture: object = None,
        then: Action = _nothing,
        about: Address | None = None,
        is_slow: bool = False,
        refused: Callable[[InputError], object] | None = None,
    ) -> None:
        """Edits the current study. `focus` picks the threshold to go to in the edited one.

        An edit that has waited its turn is dropped if the threshold that it is `about` has gone in the meantime.
        """
        if self.is_frozen and gesture is not None and about is not None:
            return  # A threshold is being dragged or stepped over validation cases.
        study_id = self.study.id

        def within(project: Project, _progress: Progress) -> Project:
            study = next((study for study in project.studies if study.id == study_id), None)
            if study is None or (about and not study.has(about)):
                return project
            edited = edit(study)
            project = project.with_study(edited)
            return going_to(project, study_id, focus(edited)) if focus else project

        self.change(label, within, gesture, then, is_slow, refused)

    def change(
        self,
        label: str,
        edit: Edit,
        gesture: object = None,
        then: Action = _nothing,
        is_slow: bool = False,
        refused: Callable[[InputError], object] | None = None,
    ) -> None:
        """Edits the project. Edits in a row that share a `gesture` make one entry of undo.

        A slow edit runs on a worker. `then` runs once the edit is on show. An edit that raises a question is made
        only together with its answer.
        """

        def resume(study: Study, question: Question, with_answer: Callable[[Edit], Edit]) -> None:
            if answer := self._answering(study, question):
                self.change(label, with_answer(answer), then=then, is_slow=True, refused=refused)
            else:
                self.announce()  # A control that was changed goes back.

        def answer_first(answer: Edit) -> Edit:
            return lambda project, progress: edit(answer(project, progress), progress)

        def refuse(error: InputError) -> None:
            if isinstance(error, Unanswered) and choices_in(self.study, error.question):
                resume(self.study, error.question, answer_first)
            elif refused:
                refused(error)
            else:
                self._refuse(error)

        def commit(before: Project, project: Project) -> None:
            def answer_last(answer: Edit) -> Edit:
                return lambda _, progress: answer(project, progress)

            if self.project is not before and project.place == before.place:
                # The user went to another threshold while a worker made this edit.
                project = replace(using_thresholds_of(project, self.project), place=self.project.place)
            if gesture is None and (raised := first_new_question(self.project, project)):
                resume(*raised, answer_last)
                return
            self._commit(label, project, gesture)
            then()

        def start() -> None:
            project = self.project
            done = partial(commit, project)
            if is_slow:
                ready = ready_to_show if gesture is None else ready_for_step
                self._work(lambda progress: ready(edit(project, progress), progress), done, refuse)
                return
            try:
                edited = edit(project, no_progress)
            except InputError as error:
                refuse(error)
                return
            if gesture is None:
                self._when_ready(edited, done)
            else:  # A gesture only ever sets a value, which is quick.
                done(edited)

        self.in_turn(start, gesture)

    def _commit(self, label: str, project: Project, gesture: object) -> None:
        """Shows an edited project, with an entry of undo if more than the user's place in it has changed."""
        # New thresholds and panels come from the development cohort, so that is where they are shown.
        stays_in_validation = self.project.place.shows_validation and not retunes(self.study, project.current)
        project = showing_cohort(project, stays_in_validation)
        is_mid_gesture = self._history.is_under_way(gesture)
        if project != self.project:
            self._history.record(label, self.project, gesture)
        elif project.place == self.project.place:
            return
        self._show(project, is_mid_gesture)

    def answer(self, question: Question) -> None:
        """Asks a question that a saved project left open."""
        if edit := self._answering(self.study, question):
            self.change("answer question", edit, is_slow=True)

    def _answering(self, study: Study, question: Question) -> Edit | None:
        """Asks, and gives the edit that the answer makes."""
        picked = self._ask(question, choices_in(study, question))
        if picked is None:
            return None
        return lambda project, progress: project.with_study(
            answered(project.study(study.id), question, picked, progress)
        )

    def move_to(self, point: int, gesture: object = None) -> None:
        """Moves the active threshold to a point of its curve; past either end it stops there."""
        if self.is_frozen or not self.threshold.has_one_value:
            return
        curve = self.result.curve
        at = self.active
        zone = self.threshold.zone  # One edge stops at the other.
        furthest = point_of(curve, zone.cut) if zone else len(curve.scores)
        point = min(max(point, 0), furthest, self.threshold.last_point_on(curve))
        if point != self.threshold.point or self.runner.is_busy:
            cut = cut_at(curve, point)
            self.apply("move threshold", lambda old: drag_threshold(old, at, cut), gesture=gesture, about=at)

    def abandon(self, gesture: object) -> None:
        """Takes back a drag that is under way, as if it had not begun."""

        def take_back() -> None:
            if self._history.is_under_way(gesture):
                self._show(self._history.take_back())

        self._turns.drop(gesture)
        self.in_turn(take_back)  # A worker may still be making one of its steps.

    def undo(self) -> None:
        """Takes back the last edit, once those that wait have been made."""
        self.in_turn(lambda: self._travel("undo"))

    def redo(self) -> None:
        """Makes again the edit that was last taken back."""
        self.in_turn(lambda: self._travel("redo"))

    def _travel(self, way: Way) -> None:
        def arrive(project: Project) -> None:
            self._history.travel(way, self.project)
            self._show(showing_cohort(project, self.project.place.shows_validation))
            self._before_travel = latest

        if self._history.label(way) is not None:
            latest = self._before_travel or self.project
            self._when_ready(self._history.destination(way, latest), arrive)

    def in_turn(self, start: Action, gesture: object = None) -> None:
        """Runs this once every earlier edit is on show. Of a gesture's steps that wait, only the last matters."""
        self._turns.add(start, gesture)

    def _take_turns(self) -> None:
        self._turns.go_on()

    def _when_ready(self, project: Project, done: Callable[[Project], object]) -> None:
        if is_slow_to_show(project.current, self.study):
            self._work(partial(ready_to_show, project), done, self._refuse)
        else:
            done(project)

    def _work(
        self,
        work: Callable[[Progress], tuple[Project, Results]],
        done: Callable[[Project], object],
        refused: Callable[[InputError], object],
    ) -> None:
        self.runner.start("Updating", work, lambda ready: done(ready[0]), refused, finally_=self._take_turns)

    def _refuse(self, error: InputError) -> None:
        self.refused.emit(str(error))

    def _show(self, project: Project, is_mid_gesture: bool = False) -> None:
        has_other_cases = project.current.dataset is not self.study.dataset
        self._see(project)
        self._before_travel = None
        self.announce(is_mid_gesture, has_other_cases)


def _fingerprint(project: Project) -> str:
    return project.studies[0].dataset.table.sha256
