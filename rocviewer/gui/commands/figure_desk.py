"""The figure that is being edited, and its picture at its printed size."""

from collections.abc import Callable
from dataclasses import replace
from typing import Any

from PySide6.QtCore import QObject, Signal
from PySide6.QtGui import QGuiApplication
from PySide6.QtWidgets import QWidget

from rocviewer.export.illustrations import OF_WHOLE_STUDY
from rocviewer.gui.commands.exporter import Exporter
from rocviewer.gui.session.session import Session
from rocviewer.gui.session.tasks import Runner
from rocviewer.model.figure_plans import MOST_FIGURES, PRESETS, FigurePart, FigurePlan
from rocviewer.model.study import Study
from rocviewer.support.errors import InputError


def _untitled_parts(plan: FigurePlan) -> tuple[FigurePart, ...]:
    return tuple(replace(part, title="", x_title="", y_title="") for part in plan.parts)


class FigureDesk(QObject):
    """Knows which of the study's figures is on show, and edits, saves and copies it.

    A study without figures shows a default ROC figure. The first edit stores that figure in the study.
    """

    page_wanted = Signal(str)
    status_message = Signal(str)
    turned = Signal()  # to another figure
    drawn = Signal(list)  # the names in its legends that are not tests

    def __init__(self, window: QWidget, session: Session, exporter: Exporter) -> None:
        super().__init__(window)
        self._session = session
        self._exporter = exporter
        self._place = 0
        self.runner = Runner(self)

    def _plain(self, kind: str) -> FigurePlan:
        return FigurePlan((FigurePart(kind, *self._session.active),))

    def _on_show(self, kind: str) -> FigurePlan:
        """A page's own figure, which is of the cohort that the switch shows."""
        is_validation = self._session.is_frozen and kind not in OF_WHOLE_STUDY
        return FigurePlan((replace(self._plain(kind).parts[0], is_validation=is_validation),))

    @property
    def plans(self) -> tuple[FigurePlan, ...]:
        """The study's figures, or the default one while it has none."""
        return self._session.study.figures or (replace(self._plain(self._usual_kind), width_mm=PRESETS["one-column"]),)

    @property
    def place(self) -> int:
        """The position among `plans` of the figure on show."""
        return min(self._place, len(self.plans) - 1)

    @property
    def plan(self) -> FigurePlan:
        """The figure on show."""
        return self.plans[self.place]

    def turn_to(self, place: int) -> None:
        """Shows the figure at this position."""
        self._place = place
        self.turned.emit()

    def edit(self, change: Callable[[FigurePlan], FigurePlan], gesture: object = None) -> None:
        """Changes the figure on show. Changes in a row that share a `gesture` make one entry of undo."""
        place = self.place
        shown = self.plans

        def edited(study: Study) -> Study:
            plans = study.figures or shown
            return replace(study, figures=tuple(change(plan) if at == place else plan for at, plan in enumerate(plans)))

        self._session.apply("change the figure", edited, gesture=gesture)

    def set(self, **changes: Any) -> None:
        """Gives fields of the figure on show these values."""
        self.edit(lambda plan: replace(plan, **changes))

    @property
    def _usual_kind(self) -> str:
        leader = self._session.leader
        return next(iter(leader.figures), "roc") if leader else "roc"

    def add(self, kind: str = "", keeps_shown: bool = True) -> None:
        """Adds a figure in the style of the one on show, so that a paper's figures look alike.

        Without `keeps_shown` it takes the place of a default figure that was never edited.
        """
        shown = self.plans if keeps_shown else ()
        plan = replace(self.plan, parts=self._on_show(kind or self._usual_kind).parts, height_mm=None)

        def added(study: Study) -> Study:
            if len(study.figures) >= MOST_FIGURES:
                raise InputError(f"A study keeps at most {MOST_FIGURES} figures.", "Remove one under Report, Figures.")
            return replace(study, figures=(*(study.figures or shown), plan))

        self._session.apply("add a figure", added, then=lambda: self.turn_to(len(self.plans) - 1))

    def remove(self) -> None:
        """Removes the figure on show from the study."""
        at = self.place
        self._session.apply(
            "remove the figure", lambda old: replace(old, figures=old.figures[:at] + old.figures[at + 1 :])
        )

    def open(self, kind: str) -> None:
        """Goes to the figure that shows just this, and adds one if there is none."""
        wanted = self._on_show(kind).parts
        place = next((at for at, plan in enumerate(self.plans) if _untitled_parts(plan) == wanted), None)
        if place is None:
            self.add(kind, keeps_shown=False)
        else:
            self.turn_to(place)
        self.page_wanted.emit("figures")

    def save(self) -> None:
        """Saves the figure on show to a file."""
        self._exporter.save_figure(self.plan, f"figure-{self.place + 1}")

    def copy(self) -> None:
        """Puts the figure on show on the clipboard."""
        self._exporter.copy_figure(self.plan)

    def copy_caption(self, caption: str) -> None:
        """Puts a caption on the clipboard, and says so."""
        QGuiApplication.clipboard().setText(caption)
        self.status_message.emit("The caption is copied.")
