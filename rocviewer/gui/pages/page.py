"""What the pages share."""

from functools import partial

from PySide6.QtCore import Qt
from PySide6.QtGui import QShowEvent
from PySide6.QtWidgets import QFrame, QGridLayout, QWidget
from typing_extensions import override

from rocviewer.analyses.analysis import Flag
from rocviewer.analyses.leader import Leader
from rocviewer.analyses.leader_catalogue import leader_of
from rocviewer.gui.commands.figure_desk import FigureDesk
from rocviewer.gui.session.session import Session
from rocviewer.gui.widgets.basics import button, frame, row
from rocviewer.model.study import Study

CARD_MARGINS = (12, 10, 12, 10)


class Page(QFrame):
    """A page that follows the session only while it can be seen."""

    id = ""  # what it is asked for by, and its anchor in the guide
    title = ""  # only ever shown
    phase = "threshold"
    has_distribution = has_notices = needs_test = True
    has_cohorts = True  # The switch between cohorts stands above it, except in the Report phase.
    has_matrix = True  # The right-hand panel stands beside it. Not so if it has counts of its own, or needs none.
    has_threshold_line = False  # In place of that panel, the threshold is set in a line above it.
    fills_page = False  # It has neither a sidebar nor the switch between cohorts.
    takes_drops: Flag | None = None  # what a file that is dropped on this page is for
    is_about = "curves"  # as for an analysis
    needs_true_condition = False  # An agreement study does not have such a page.

    def __init__(self, session: Session) -> None:
        super().__init__()
        self.session = session
        self.setProperty("role", "card")
        session.changed.connect(self._follow)

    def is_offered(self, study: Study) -> bool:
        """Whether this study could have anything on it."""
        return not (self.needs_true_condition and study.is_agreement)

    def has_tab_in(self, study: Study) -> bool:
        """Whether the page is listed for this study: it is offered, and suits any analysis that leads the study."""
        leader = leader_of(study)
        return self.is_offered(study) and (leader is None or self.suits(leader, study))

    def suits(self, leader: type[Leader], study: Study) -> bool:
        """Whether it means anything in a study that this analysis leads."""
        return self.is_about == "cases" or (self.is_about == "calls" and leader.keeps_matrix)

    def refresh(self) -> None:
        """Brings the page up to date with the session. It is called when that changes, and when the page is shown."""

    def forget(self) -> None:
        """Lets go of the data, when the page is hidden or has nothing to show."""

    def _follow(self) -> None:
        if self.isVisible() and (self.session.has_test if self.needs_test else self.session.is_open):
            self.refresh()
        else:
            self.forget()

    @override
    def showEvent(self, event: QShowEvent) -> None:
        self._follow()


def offer_export(view: QWidget, kind: str, figures: FigureDesk) -> None:
    """Gives a figure "Save…" in its context menu, where it has no room for a button."""
    view.setContextMenuPolicy(Qt.ContextMenuPolicy.ActionsContextMenu)
    view.addAction("Save…", lambda: figures.open(kind))


def exportable(
    view: QWidget,
    kind: str,
    figures: FigureDesk,
    *corners: tuple[QWidget, Qt.AlignmentFlag],
    beside_save: QWidget | None = None,
) -> QFrame:
    """A figure with a Save button in its corner."""
    save = button(
        "Save…",
        partial(figures.open, kind),
        "quiet",
        "Edit this figure at its printed size, and copy it or save it as PNG, TIFF, SVG or PDF",
    )
    save.setAccessibleName(f"Save the figure: {view.accessibleName()}")
    grid = QGridLayout()
    grid.setContentsMargins(6, 4, 6, 4)
    grid.addWidget(view, 0, 0)
    last = frame(row(beside_save, save, spacing=4)) if beside_save else save
    for widget, place in ((last, Qt.AlignmentFlag.AlignBottom | Qt.AlignmentFlag.AlignRight), *corners):
        grid.addWidget(widget, 0, 0, place)
    return frame(grid)
