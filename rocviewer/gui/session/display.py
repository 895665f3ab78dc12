"""The side of the session that views read: what is on show, and when to redraw it."""

from PySide6.QtCore import QObject, Qt, QTimer, Signal
from PySide6.QtGui import QGuiApplication

from rocviewer.analyses.leader import Leader
from rocviewer.analyses.leader_catalogue import leader_of
from rocviewer.document.view import View
from rocviewer.gui.session.background import Background
from rocviewer.gui.session.on_show import OnShow
from rocviewer.gui.widgets.theme import colours
from rocviewer.model.project import Project
from rocviewer.model.results.of_test import TestResult
from rocviewer.model.results.results import Results
from rocviewer.model.results.threshold import ThresholdResult
from rocviewer.model.study import Address, Study
from rocviewer.support.progress import WINDOW_PRIORITY

_REST_MS = 200  # A gesture that has made no step for so long may have ended.


class Display(QObject):
    """Holds the project on show and has the views redraw. `Session` adds the ways to change it."""

    changed = Signal()

    def __init__(self, parent: QObject) -> None:
        super().__init__(parent)
        self.background = Background(self)
        self.background.ended.connect(self.announce)
        self.is_mid_gesture = False  # true only while a change that continues a gesture is being announced
        self._rest = QTimer(self, singleShot=True, interval=_REST_MS)
        self._rest.timeout.connect(self._catch_up)
        self._shown: OnShow | None = None

    @property
    def is_open(self) -> bool:
        """Whether there is a project. Whatever describes one may be read only then."""
        return self._shown is not None

    @property
    def has_test(self) -> bool:
        """Whether a project is open and its current study has a test to show."""
        return self._shown is not None and bool(self._shown.development.results.shown)

    @property
    def on_show(self) -> OnShow:
        """The open project, with the views that the window draws of it."""
        assert self._shown is not None
        return self._shown

    @property
    def project(self) -> Project:
        """The open project, with every edit that is on show."""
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

    @property
    def results(self) -> Results:
        """The current study's curves, and where its thresholds lie."""
        return self.view.results

    @property
    def study(self) -> Study:
        """The study that the user is in, which `apply` edits."""
        return self.view.study

    @property
    def active(self) -> Address:
        """The ids of the test and the threshold that the user is on."""
        return self.view.active

    @property
    def result(self) -> TestResult:
        """The active test's scores, curve and thresholds."""
        return self.view.result

    @property
    def threshold(self) -> ThresholdResult:
        """Where the active threshold lies, and how it calls the cases."""
        return self.view.threshold

    @property
    def leader(self) -> type[Leader] | None:
        """The analysis that the study on show is about, if any."""
        return leader_of(self.study) if self.is_open else None

    @property
    def shows_calls(self) -> bool:
        """Whether thresholds and their matrix mean anything in the study on show."""
        return self.leader is None or self.leader.keeps_matrix

    def announce(self, is_mid_gesture: bool = False, has_other_cases: bool = False) -> None:
        """Has every view redraw, and ask again for the slow results that it needs."""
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
        """Announces the end of a gesture, for the views that skip its steps."""
        if QGuiApplication.mouseButtons() == Qt.MouseButton.NoButton:
            self.announce()
        else:
            self._rest.start()

    def _see(self, project: Project | None) -> None:
        self._shown = None if project is None else OnShow.of(project, self._shown, self.background)
