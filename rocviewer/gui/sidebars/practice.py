"""What the active threshold would do in practice: in new cases, and at the user's own prevalence."""

from PySide6.QtCore import QMarginsF, QRectF, Qt, Signal
from PySide6.QtGui import QPainter, QPaintEvent, QResizeEvent
from PySide6.QtWidgets import QLineEdit, QStackedWidget, QWidget
from typing_extensions import override

from rocviewer.analyses.accuracy.crowd import crowd_figure
from rocviewer.analyses.accuracy.lesson import HEIGHT, lesson_figure
from rocviewer.analyses.accuracy.sentences import CORRECTION_CAVEAT, expectation
from rocviewer.core import Confusion
from rocviewer.document import phrases
from rocviewer.document.figures.shapes import Figure
from rocviewer.document.glossary import Glossary
from rocviewer.document.people import is_complete
from rocviewer.gui.commands.figure_desk import FigureDesk
from rocviewer.gui.pages.page import offer_export
from rocviewer.gui.session.session import Session
from rocviewer.gui.widgets import keyboard
from rocviewer.gui.widgets.basics import column, frame, label, row, set_role
from rocviewer.gui.widgets.labels import WrappedLabel
from rocviewer.gui.widgets.live_figure import LiveFigure
from rocviewer.gui.widgets.markup import tooltip
from rocviewer.gui.widgets.theme import colours
from rocviewer.model.edits import study_edits
from rocviewer.model.typed import parse_prevalence
from rocviewer.render.shapes import tint
from rocviewer.support import formatting
from rocviewer.support.errors import InputError

_CORRECTED = "Corrected by resampling these data 2,000 times."
_PICTURE_HEIGHT = HEIGHT + 6


class _Picture(QWidget):
    """A small figure that follows a drag."""

    padding = QMarginsF()
    is_smoothed = True

    def __init__(self, name: str) -> None:
        super().__init__()
        self.figure: Figure | None = None
        self._live = LiveFigure(self, self._paint_backdrop)
        self.setFixedHeight(_PICTURE_HEIGHT)
        self.setAccessibleName(name)

    def _show(self, figure: Figure | None) -> None:
        had_figure = self.figure is not None
        self.figure = figure
        if figure:
            self._live.show_figure(figure, self._area())
        elif had_figure:
            self._live.set_base(None, self._area())

    def _area(self) -> QRectF:
        return QRectF(self.rect()).marginsRemoved(self.padding)

    def _paint_backdrop(self, painter: QPainter) -> None:
        pass

    @override
    def resizeEvent(self, event: QResizeEvent) -> None:
        if self.figure:
            self._live.set_base(self.figure.base, self._area())

    @override
    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self) as painter:
            self._live.paint_base(painter)
            painter.setRenderHint(QPainter.RenderHint.Antialiasing, self.is_smoothed)
            self._live.paint_overlay(painter, event.region())


class CrowdView(_Picture):
    """A picture of what would happen to a crowd of people screened at the active threshold."""

    is_smoothed = False  # The gaps between its squares would blur.

    def __init__(self) -> None:
        super().__init__("Expected outcomes of screening")
        self.crowd: Confusion | None = None

    def show_crowd(self, crowd: Confusion, words: Glossary) -> None:
        """Shows these expected outcomes, and words them for a screen reader."""
        self.crowd = crowd
        self.setAccessibleDescription(phrases.crowd_outcomes(crowd, words))
        # While the lesson has its place, the figure is not made.
        self._show(None if self.isHidden() else crowd_figure(crowd, words, colours()))


class LessonView(_Picture):
    """The lazy screener beside this threshold. It is blank while accuracy does not mislead."""

    padding = QMarginsF(10, 4, 10, 2)

    def __init__(self) -> None:
        super().__init__("Why accuracy misleads")

    def show_lesson(self, figure: Figure | None) -> None:
        """Shows the figure, or nothing if there is none."""
        caption = figure.caption if figure else ""
        if caption != self.accessibleDescription():
            self.setAccessibleDescription(caption)
            self.setToolTip(tooltip(caption) if caption else "")
        self._show(figure)

    @override
    def _paint_backdrop(self, painter: QPainter) -> None:
        painter.setPen(Qt.PenStyle.NoPen)
        painter.setBrush(tint(colours().border, 0.3))
        painter.drawRoundedRect(self.rect(), 6, 6)


class PracticeView(QWidget):
    """The screened crowd with its field for the prevalence, and what to expect of the threshold in new cases."""

    finished = Signal()

    def __init__(self, session: Session, figures: FigureDesk) -> None:
        super().__init__()
        self._session = session
        self.heading = label(role="heading")
        self.picture = CrowdView()
        self.prevalence = QLineEdit()
        self.prevalence.setAccessibleName("Prevalence, in percent")
        self.prevalence.setToolTip(tooltip("How common the condition is where the test will be used, in percent."))
        self.prevalence.setAlignment(Qt.AlignmentFlag.AlignCenter)
        self.prevalence.setFixedWidth(84)
        self.prevalence.editingFinished.connect(self._take_prevalence)
        self.outcomes = WrappedLabel("small")
        self.problem = WrappedLabel("error")
        self.problem.hide()
        self.expectation = WrappedLabel("small")
        self.expectation.setToolTip(tooltip(_CORRECTED, CORRECTION_CAVEAT))
        offer_export(self.picture, "screened", figures)
        top = row(self.heading, None, label("Prevalence", "muted"), self.prevalence)
        # The two pictures share one place, so that nothing moves when a drag brings the lesson.
        self.lesson = LessonView()
        self._pictures = QStackedWidget()
        self._pictures.setFixedHeight(_PICTURE_HEIGHT)
        self._pictures.addWidget(self.picture)
        self._pictures.addWidget(self.lesson)
        self._screened = frame(column(top, self.problem, self.outcomes, spacing=2))
        self.setLayout(column(self._pictures, self._screened, self.expectation, spacing=4))

    def refresh(self) -> None:
        """Shows the active threshold's outcomes, leaving alone a prevalence that is being typed."""
        threshold = self._session.shown.threshold
        stated = self._session.study.settings.prevalence
        words = self._session.shown.words
        self._show_expectation(expectation(self._session.shown))
        self.expectation.setVisible(threshold.is_chosen)
        is_known = is_complete(threshold.counts)
        # Without a true condition there is nobody to screen for it.
        self._screened.setHidden(words.is_agreement or not is_known)
        self._pictures.setHidden(not is_known)
        if not is_known:
            return
        self.lesson.show_lesson(lesson_figure(threshold.counts, words, colours()))
        self._pictures.setCurrentWidget(self.lesson if self.lesson.figure or words.is_agreement else self.picture)
        crowd = threshold.crowd
        self.picture.show_crowd(crowd, words)
        self.heading.setText(f"PER {crowd.total:,} SCREENED")
        self.outcomes.show_text(phrases.crowd_outcomes(crowd, words))
        self.prevalence.setPlaceholderText(formatting.percent(threshold.counts.positives / threshold.counts.total))
        is_being_typed = self.prevalence.hasFocus() and self.prevalence.isModified()
        if not is_being_typed:  # a finished bootstrap must not undo typing
            self.prevalence.setText("" if stated is None else formatting.level(stated))
        self._show_problem("")

    def _show_expectation(self, text: str) -> None:
        """Shows the text's first sentence. The rest, on how far the threshold moved, goes in the tooltip."""
        first, stop, rest = text.partition(". ")
        self.expectation.show_text(first + stop.strip())
        if rest != self.expectation.accessibleDescription():
            self.expectation.setAccessibleDescription(rest)
            self.expectation.setToolTip(tooltip(rest, _CORRECTED, CORRECTION_CAVEAT))

    def _show_problem(self, problem: str) -> None:
        self.problem.show_text(problem)
        self.problem.setVisible(bool(problem))
        set_role(self.prevalence, "true" if problem else "false", "invalid")

    def _take_prevalence(self) -> None:
        if not (self._session.has_test and self.prevalence.isModified()):
            return
        text = self.prevalence.text()
        try:
            prevalence = parse_prevalence(text, bare_is_percent=True) if text.strip() else None
        except InputError as error:
            self._show_problem(str(error))
            keyboard.reveal(self.outcomes)
            return
        self.prevalence.setModified(False)
        self._session.apply("change prevalence", lambda old: study_edits.change_settings(old, prevalence=prevalence))
        self.refresh()
        keyboard.reveal(self.outcomes)
        if self.prevalence.hasFocus() and not keyboard.is_in_use():
            self.finished.emit()
