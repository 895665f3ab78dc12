"""The open project, where the user is in it, and the way back through earlier ones."""

from collections import deque
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path

from PySide6.QtCore import QObject, Qt, QTimer, Signal
from PySide6.QtGui import QGuiApplication

from rocviewer.analyses.analysis import Analysis, leader_of
from rocviewer.core.curve import cut_at, point_of
from rocviewer.data.questions import Choice, Question, Unanswered
from rocviewer.document.view import View
from rocviewer.gui.session.background import Background
from rocviewer.gui.session.on_show import OnShow
from rocviewer.gui.session.tasks import Runner
from rocviewer.gui.widgets.theme import colours
from rocviewer.model.cache import CACHE
from rocviewer.model.edits.project_edits import going_to, retunes, showing_cohort, using_thresholds_of
from rocviewer.model.edits.threshold_edits import drag_threshold
from rocviewer.model.project import Project
from rocviewer.model.questions import answered, choices_in
from rocviewer.model.results.of_test import TestResult
from rocviewer.model.results.results import Results
from rocviewer.model.results.threshold import ThresholdResult
from rocviewer.model.study import Address, Study
from rocviewer.support.errors import InputError
from rocviewer.support.progress import WINDOW_PRIORITY, Progress, no_progress
from rocviewer.workflows.questions import first_new_question
from rocviewer.workflows.showing import is_slow_to_show, ready_for_step, ready_to_show

Action = Callable[[], object]
Edit = Callable[[Project, Progress], Project]
Asker = Callable[[Question, Sequence[Choice]], Choice | None]  # None if the user cancels
_MOST_ENTRIES = 1000
_REST_MS = 200


def _nothing() -> None:
    pass


@dataclass(frozen=True)
class _Entry:
    label: str  # of the edit between this project and its neighbour towards the present
    project: Project


class Session(QObject):
    """Edits, undo and going to another study take their turns, so that a slow one never drops an earlier one."""

    changed = Signal()
    opened = Signal()
    refused = Signal(str)

    def __init__(self, parent: QObject, ask: Asker) -> None:
        super().__init__(parent)
        self._ask = ask
        self.runner, self.background = Runner(self), Background(self)
        self.runner.cancelled.connect(self._take_turns)
        self.background.ended.connect(self.announce)
        self.background.failed.connect(self.refused)
        self.is_mid_gesture = False  # true only while a change that continues a gesture is being announced
        self._rest = QTimer(self, singleShot=True, interval=_REST_MS)
        self._rest.timeout.connect(self._catch_up)
        self._shown: OnShow | None = None
        self._waiting: deque[tuple[Action, object]] = deque()  # each with its gesture
        self._past: list[_Entry] = []
        self._future: list[_Entry] = []
        self._gesture: object = None
        self._before_travel: Project | None = None  # as it was before the present run of undo and redo
        self._saved: Project | None = None
        self._file: tuple[Path, str] | None = None

    @property
    def is_open(self) -> bool:
        return self._shown is not None

    @property
    def has_test(self) -> bool:
        return self._shown is not None and bool(self._shown.development.results.shown)

    @property
    def on_show(self) -> OnShow:
        assert self._shown is not None
        return self._shown

    @property
    def project(self) -> Project:
        return self.on_show.project

    @property
    def view(self) -> View:
        """The current study at the active threshold. It asks for slow results instead of waiting for them.

        It is always of the development cohort, as are the properties that follow from it. Edits and exports go by it.
        """
        return self.on_show.development

    @property
    def shown(self) -> View:
        """The cohort that the switch shows. It is for drawing only: a validation cohort's study is a frozen copy."""
        return self.on_show.cohort

    @property
    def is_frozen(self) -> bool:
        """Whether the validation cohort is on show, so that nothing may move a threshold."""
        return self._shown is not None and self._shown.validation is not None

    def show_cohort(self, is_validation: bool) -> None:
        self._gesture = None
        self._see(showing_cohort(self.project, is_validation))
        self.announce()

    @property
    def results(self) -> Results:
        return self.view.results

    @property
    def study(self) -> Study:
        return self.view.study

    @property
    def active(self) -> Address:
        return self.view.active

    @property
    def result(self) -> TestResult:
        return self.view.result

    @property
    def threshold(self) -> ThresholdResult:
        return self.view.threshold

    @property
    def undo_label(self) -> str | None:
        return self._past[-1].label if self._past else None

    @property
    def redo_label(self) -> str | None:
        return self._future[-1].label if self._future else None

    @property
    def is_modified(self) -> bool:
        return self.is_open and self.project != self._saved

    @property
    def path(self) -> Path | None:
        """Where Save writes. None after the data are replaced, so that Save cannot overwrite the earlier project."""
        return self._file[0] if self._file and self.is_open and self._file[1] == _fingerprint(self.project) else None

    def mark_saved(self, project: Project, path: Path) -> None:
        self._saved = project
        self._file = (path, _fingerprint(project))
        self.announce()

    def open(self, project: Project | None, path: Path | None = None, is_modified: bool = False) -> None:
        """A large project should have been through `ready_to_show` first."""
        self._waiting.clear()
        self.runner.cancel()
        self._past = []
        self._future = []
        self._gesture = None
        self._before_travel = None
        self._saved = None if is_modified else project
        self._file = (path, _fingerprint(project)) if path and project else None
        self._see(project)
        CACHE.clear()
        self.announce()
        self.opened.emit()

    @property
    def leader(self) -> type[Analysis] | None:
        """The analysis that the study on show is about, if any."""
        return leader_of(self.study) if self.is_open else None

    @property
    def shows_calls(self) -> bool:
        """Whether thresholds and their matrix mean anything in the study on show."""
        return self.leader is None or self.leader.keeps_matrix

    def announce(self, is_mid_gesture: bool = False, has_other_cases: bool = False) -> None:
        """Every view redraws, and asks again for the slow results that it needs."""
        self.is_mid_gesture = is_mid_gesture
        self._rest.stop()
        if is_mid_gesture:
            WINDOW_PRIORITY.claim()
            self._rest.start()
        if self._shown and self.view.palette is not colours():
            self._see(self.project)
        # A dragged horizon makes other cases at every step, whose slow results would only be thrown away.
        self.background.hold_back(_REST_MS if is_mid_gesture and has_other_cases else 0)
        self.background.forget_needs()
        self.changed.emit()
        self.is_mid_gesture = False

    def _catch_up(self) -> None:
        """Some views skip the steps of a gesture, so they redraw once it has ended."""
        if QGuiApplication.mouseButtons() == Qt.MouseButton.NoButton:
            self.announce()
        else:
            self._rest.start()

    def shut_down(self) -> None:
        self._rest.stop()
        self._waiting.clear()
        self.background.stop()

    def activate(self, address: Address) -> None:
        """The threshold becomes its test's one in use. That is unsaved work, but no entry of undo."""
        if address != self.active:
            self._gesture = None
            self._show(going_to(self.project, self.study.id, address))

    def go_to_study(self, study_id: int) -> None:
        def start() -> None:
            self._gesture = None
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
            study = next((one for one in project.studies if one.id == study_id), None)
            if study is None or (about and not study.has(about)):
                return project
            project = project.with_study(study := edit(study))
            return going_to(project, study_id, focus(study)) if focus else project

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

        def resume(answering: Edit | None) -> None:
            if answering:
                self.change(label, answering, None, then, True, refused)
            else:
                self.announce()  # A control that was changed goes back.

        def refuse(error: InputError) -> None:
            if isinstance(error, Unanswered) and choices_in(self.study, error.question):
                answer = self._answering(self.study, error.question)
                resume(answer and (lambda project, progress: edit(answer(project, progress), progress)))
            else:
                (refused or self._refuse)(error)

        def commit(before: Project, project: Project) -> None:
            if self.project is not before and project.place == before.place:
                # The user went to another threshold while a worker made this edit.
                project = replace(using_thresholds_of(project, self.project), place=self.project.place)
            if gesture is None and (raised := first_new_question(self.project, project)):
                answer = self._answering(*raised)
                resume(answer and (lambda _, progress: answer(project, progress)))
                return
            # New thresholds and panels come from the development cohort, so that is where they are shown.
            stays = self.project.place.shows_validation and not retunes(self.study, project.current)
            project = showing_cohort(project, stays)
            goes_on = gesture is not None and gesture is self._gesture
            if project != self.project:
                if not goes_on:
                    self._past = [*self._past[-_MOST_ENTRIES:], _Entry(label, self.project)]
                self._future = []
                self._gesture = gesture
            elif project.place == self.project.place:
                then()
                return
            self._show(project, goes_on)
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
        point = min(max(point, 0), point_of(curve, zone.cut) if zone else len(curve.scores))
        point = min(point, self.threshold.last_point_on(curve))
        if point != self.threshold.point or self.runner.is_busy:
            cut = cut_at(curve, point)
            self.apply("move threshold", lambda old: drag_threshold(old, at, cut), gesture=gesture, about=at)

    def abandon(self, gesture: object) -> None:
        """Takes back a drag that is under way, as if it had not begun."""

        def take_back() -> None:
            if gesture is self._gesture:
                self._gesture = None
                self._show(self._past.pop().project)

        self._waiting = deque(turn for turn in self._waiting if turn[1] is not gesture)
        self.in_turn(take_back)  # A worker may still be making one of its steps.

    def undo(self) -> None:
        self.in_turn(lambda: self._travel(self._past, self._future))

    def redo(self) -> None:
        self.in_turn(lambda: self._travel(self._future, self._past))

    def _travel(self, source: list[_Entry], target: list[_Entry]) -> None:
        """Goes to the threshold where the edit was made. Every other test keeps the one that it has in use."""

        def arrive(project: Project) -> None:
            self._gesture = None
            target.append(replace(source.pop(), project=self.project))
            self._show(showing_cohort(project, self.project.place.shows_validation))
            self._before_travel = latest

        if source:
            latest = self._before_travel or self.project
            earlier = source[-1].project
            kept = using_thresholds_of(earlier, latest)
            assert earlier.place.active is not None
            self._when_ready(going_to(kept, earlier.place.study, earlier.place.active), arrive)

    def in_turn(self, start: Action, gesture: object = None) -> None:
        """Runs this once every earlier edit is on show. Of a gesture's steps that wait, only the last matters."""
        if gesture is not None and self._waiting and self._waiting[-1][1] is gesture:
            self._waiting.pop()
        self._waiting.append((start, gesture))
        self._take_turns()

    def _take_turns(self) -> None:
        while self._waiting and not self.runner.is_busy:
            self._waiting.popleft()[0]()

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

    def _see(self, project: Project | None) -> None:
        self._shown = None if project is None else OnShow.of(project, self._shown, self.background)

    def _show(self, project: Project, is_mid_gesture: bool = False) -> None:
        has_other_cases = project.current.dataset is not self.study.dataset
        self._see(project)
        self._before_travel = None
        self.announce(is_mid_gesture, has_other_cases)


def _fingerprint(project: Project) -> str:
    return project.studies[0].dataset.table.sha256
