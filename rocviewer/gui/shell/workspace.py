"""An open project: its pages, between two sidebars."""

from PySide6.QtCore import QByteArray, QSettings, Signal
from PySide6.QtWidgets import QSplitter, QStackedWidget

from rocviewer.gui.commands.roc import EXTRAS
from rocviewer.gui.commands.services import Services
from rocviewer.gui.pages.figures import FiguresPage
from rocviewer.gui.pages.stack import PageStack
from rocviewer.gui.shell.menu_layout import STEP_ENTRIES
from rocviewer.gui.shell.menus import Menus
from rocviewer.gui.sidebars.figure_editor import FigureEditor
from rocviewer.gui.sidebars.report import ReportSidebar
from rocviewer.gui.sidebars.steps import StepsSidebar
from rocviewer.gui.sidebars.study import StudySidebar
from rocviewer.gui.sidebars.threshold import ThresholdSidebar
from rocviewer.gui.sidebars.threshold_line import ThresholdLine
from rocviewer.gui.widgets.painting import settle_layouts


class Workspace(QSplitter):
    """The study's sidebar, the pages, and the sidebar that goes with the page on show."""

    turned = Signal()

    def __init__(self, services: Services, menus: Menus, settings: QSettings) -> None:
        super().__init__()
        session = services.session
        self._settings = settings
        self._session = session
        self.line = ThresholdLine(session, services.commands)
        self.pages = PageStack(services, self.line)
        self.study = StudySidebar(session, services.commands, services.studies, services.changer)
        self.threshold = ThresholdSidebar(session, services.commands, services.exporter, services.figures)
        self.steps = StepsSidebar(services)
        self.report = ReportSidebar(session, services.prompts)
        self.figure_editor = FigureEditor(session, services.figures, services.prompts)
        self._arrange()
        self._offer(menus)
        for field in (self.threshold.editor, self.line.editor, self.threshold.practice, *self.study.classes):
            field.finished.connect(self.pages.take_keyboard)
        self.steps.rows_wanted.connect(self.pages.list_rows)
        self.threshold.matrix.cell_clicked.connect(self.pages.list_cases)
        self.pages.turned.connect(self._follow_phase)
        session.changed.connect(self._show_sidebar)
        session.changed.connect(settle_layouts)
        self._follow_phase()

    def _arrange(self) -> None:
        self._right = QStackedWidget()
        self._right.setMinimumWidth(372)
        for sidebar in (self.threshold, self.steps, self.report, self.figure_editor):
            self._right.addWidget(sidebar)
        self.setChildrenCollapsible(False)
        self.setHandleWidth(1)
        for part in (self.study, self.pages, self._right):
            self.addWidget(part)
        self.setStretchFactor(1, 1)
        self.setSizes([268, 700, 380])
        for key, splitter in self._splitters().items():
            if isinstance(state := self._settings.value(key), QByteArray):
                splitter.restoreState(state)

    def _offer(self, menus: Menus) -> None:
        """Hands the menus' actions to the pages and sidebars that have buttons for them."""
        self.pages.first.offer([menus.actions[key] for key in EXTRAS])
        self.steps.menu.addActions([menus.actions[key] for key in STEP_ENTRIES])
        for page in self.pages.analyses:
            page.actions_by_key = menus.actions

    def _splitters(self) -> dict[str, QSplitter]:
        return {"layout/columns": self, "layout/figures": self.pages.splitter}

    def remember_layout(self) -> None:
        """Keeps the splitters' positions for the next run."""
        for key, splitter in self._splitters().items():
            self._settings.setValue(key, splitter.saveState())

    def _follow_phase(self) -> None:
        page = self.pages.page
        if page.phase == "data":
            self._right.setCurrentWidget(self.steps)
        elif page.phase == "report":
            self._right.setCurrentWidget(self.figure_editor if page.id == FiguresPage.id else self.report)
        else:
            self._right.setCurrentWidget(self.threshold)
        self._show_sidebar()
        self.turned.emit()

    def _show_sidebar(self) -> None:
        page = self.pages.page
        has_use = self._right.currentWidget() is not self.threshold or (page.has_matrix and self._session.shows_calls)
        self._right.setVisible(has_use and not page.fills_page)
