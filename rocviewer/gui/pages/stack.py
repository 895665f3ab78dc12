"""The middle of the window: the current phase's pages, with the notices over them and the distribution under them."""

from PySide6.QtCore import QSignalBlocker, Qt, Signal
from PySide6.QtWidgets import QFrame, QSplitter, QStackedWidget, QWidget

from rocviewer.analyses.analysis import Analysis
from rocviewer.analyses.catalogue import ANALYSES, purpose_of
from rocviewer.data.steps.step import Step
from rocviewer.gui.commands.services import Services
from rocviewer.gui.pages.analysis import AnalysisPage
from rocviewer.gui.pages.by_threshold import ByThresholdPage
from rocviewer.gui.pages.case_menu import offer_cases
from rocviewer.gui.pages.cases import CasesPage
from rocviewer.gui.pages.cohort_switch import CohortSwitch
from rocviewer.gui.pages.figures import FiguresPage
from rocviewer.gui.pages.flow import FlowPage
from rocviewer.gui.pages.notice_strip import NoticeStrip
from rocviewer.gui.pages.offer_line import OfferLine
from rocviewer.gui.pages.page import Page, exportable
from rocviewer.gui.pages.paper_tables import TablesPage
from rocviewer.gui.pages.preview import PreviewPage
from rocviewer.gui.pages.roc import PrecisionPage, RocPage
from rocviewer.gui.pages.saved_line import SavedLine
from rocviewer.gui.pages.screen import ScreenPage
from rocviewer.gui.pages.table import TablePage
from rocviewer.gui.pages.validate import ValidatePage
from rocviewer.gui.pages.verdict import VerdictPage
from rocviewer.gui.pages.verification import VerificationPage
from rocviewer.gui.plot.distribution_view import DistributionView
from rocviewer.gui.widgets import keyboard
from rocviewer.gui.widgets.basics import column, frame, label, set_role
from rocviewer.gui.widgets.painting import paint_later
from rocviewer.gui.widgets.phases import PHASES, phase_bar, tab_bar

_OWN_PAGES: dict[str, type[AnalysisPage]] = {page.id: page for page in (TablesPage, ValidatePage, VerificationPage)}


def _analysis_pages(services: Services) -> list[AnalysisPage]:
    sharing: dict[str, list[type[Analysis]]] = {}
    for kind in ANALYSES:
        if kind.phase and kind.page_id() not in (VerdictPage.id, ScreenPage.id):
            sharing.setdefault(kind.page_id(), []).append(kind)
    return [
        _OWN_PAGES.get(page_id, AnalysisPage)(
            services.session, kinds, services.figures, services.changer, services.prompts
        )
        for page_id, kinds in sharing.items()
    ]


class PageStack(QFrame):
    """Holds every page and shows one, emitting `turned` when it turns to a page.

    `line` sets the threshold above the pages that have no panel beside them.
    """

    turned = Signal()

    def __init__(self, services: Services, line: QWidget) -> None:
        super().__init__()
        self._session = session = services.session
        exporter = services.exporter
        figures = services.figures
        self.first = RocPage(session, services.roc, figures)
        self.cases = CasesPage(session, exporter, services.steps)
        self.preview = PreviewPage(session, services.previewer)
        self.analyses = _analysis_pages(services)
        self.table = TablePage(session, services.steps)
        pages = [self.table, FlowPage(session, figures), self.first, PrecisionPage(session, figures)]
        pages += [
            ByThresholdPage(session, figures),
            VerdictPage(session, services.verify),
            self.preview,
            *self.analyses,
            ScreenPage(session, figures),
            self.cases,
            FiguresPage(session, figures),
        ]
        self.pages = {page.id: page for page in pages}
        for page in self.analyses:
            if page.id == "transfer":
                page.blocks.leave_out = services.steps.leave_out
        self.page: Page = self.first
        self._absent: set[str] = set()  # the ids of the pages that this study has no tab for
        self._latest: dict[str, Page] = {}  # the page that each phase was left on
        self.notices = NoticeStrip(services)
        self.saved = SavedLine(services.prompts)
        self.offer = OfferLine(session, services.verify)
        self.cohorts = CohortSwitch(session, services.prompts)
        self.line = line
        self.roc = self.first.view
        self.distribution = DistributionView(session)
        self.phases = phase_bar()  # The window puts it in its toolbar.
        self.tabs = tab_bar("Pages")
        self._arrange(services)
        self.phases.currentChanged.connect(lambda place: self.show_phase(list(PHASES)[place]))
        self.tabs.currentChanged.connect(lambda place: self.show_page(self.tabs.tabData(place)))
        for asker in (
            services.opener,
            services.commands,
            services.roc,
            services.verify,
            services.panels,
            services.combinations,
            exporter,
            figures,
        ):
            asker.page_wanted.connect(self.show_page)
        services.changer.page_wanted.connect(self._show_other_file)
        exporter.saved.connect(self.saved.show_saved)
        session.changed.connect(self._refresh)
        session.opened.connect(self._start_afresh)
        self._start_afresh()

    def _arrange(self, services: Services) -> None:
        self.setProperty("role", "backdrop")
        hidden = label("Every test is hidden. Tick one in the list on the left.", "muted")
        hidden.setAlignment(Qt.AlignmentFlag.AlignCenter)
        self._all_hidden = frame(column(hidden), "card")
        self._stack = QStackedWidget()
        for page in (*self.pages.values(), self._all_hidden):
            self._stack.addWidget(page)
        self.distribution.setMinimumHeight(164)
        self._lower = exportable(self.distribution, "distribution", services.figures)
        offer_cases(self.distribution, services.steps, self._show_row)
        set_role(self._lower, "card")
        self.splitter = QSplitter(Qt.Orientation.Vertical)
        self.splitter.setChildrenCollapsible(False)
        self.splitter.setHandleWidth(8)
        self.splitter.addWidget(self._stack)
        self.splitter.addWidget(self._lower)
        self.splitter.setSizes([7200, 2800])
        self._notices = frame(column(self.notices))
        layout = column(
            self.tabs,
            self.saved,
            self.offer,
            self._notices,
            self.cohorts,
            self.line,
            self.splitter,
            spacing=6,
            margins=(10, 2, 10, 10),
        )
        layout.setStretchFactor(self.splitter, 1)
        self.setLayout(layout)

    def _start_afresh(self) -> None:
        self._latest = {}
        self.saved.hide()
        self.show_page(self._leading_page())

    def _leading_page(self) -> str:
        """The id of the page that the study's purpose opens on."""
        session = self._session
        if not session.has_test or session.leader:
            return self._home.id
        purpose = purpose_of(session.study)
        if purpose == "verification" or session.view.results.leads_with_table:
            return VerdictPage.id
        return "tests" if purpose == "manuscript" and len(session.view.results.shown) > 1 else self._home.id

    @property
    def _home(self) -> Page:
        """The page that the study is about."""
        leader = self._session.leader
        return self.pages[leader.page_id()] if leader else self.first

    def _note_absent(self) -> bool:
        """Notes which pages this study has no tab for, hides the empty phases, and says whether that changed."""
        earlier = self._absent
        self._absent = set()
        if self._session.is_open:
            self._absent = {page.id for page in self.pages.values() if not page.has_tab_in(self._session.study)}
            self._latest = {phase: page for phase, page in self._latest.items() if page.id not in self._absent}
        if self._absent != earlier:
            with QSignalBlocker(self.phases):
                for place, phase in enumerate(PHASES):
                    # A call that changes nothing would make Qt forget to lay the tabs out again.
                    if self.phases.isTabVisible(place) != self.has_phase(phase):
                        self.phases.setTabVisible(place, self.has_phase(phase))
            self.phases.updateGeometry()  # Qt would keep its old width, and cut off the tabs that return.
        return self._absent != earlier

    def has_phase(self, phase: str) -> bool:
        """Whether this study has any page in the phase."""
        return bool(self._of_phase(phase))

    def _of_phase(self, phase: str) -> list[Page]:
        pages = (page for page in self.pages.values() if page.phase == phase)
        home = self._home
        return sorted((page for page in pages if page.id not in self._absent), key=lambda page: page is not home)

    def show_phase(self, phase: str) -> None:
        """Turns to the page that the phase was left on, or else to its first."""
        if self.has_phase(phase):
            self.show_page((self._latest.get(phase) or self._of_phase(phase)[0]).id)

    def show_page(self, page_id: str) -> None:
        """Turns to this page and its phase. If the study has no such page, it turns to the one that it is about."""
        self._note_absent()
        page = self.pages[page_id]
        if page not in self._of_phase(page.phase):
            page = self._home
        if page.fills_page and self._session.is_frozen:
            self._session.show_cohort(False)  # It has no switch, and draws the development cohort.
        self.page = self._latest[page.phase] = page
        neighbours = self._of_phase(page.phase)
        with QSignalBlocker(self.phases), QSignalBlocker(self.tabs):
            self.phases.setCurrentIndex(list(PHASES).index(page.phase))
            if [other.id for other in neighbours] != [self.tabs.tabData(place) for place in range(self.tabs.count())]:
                while self.tabs.count():
                    self.tabs.removeTab(0)
                for other in neighbours:
                    self.tabs.setTabData(self.tabs.addTab(other.title), other.id)
            self.tabs.setCurrentIndex(neighbours.index(page))
        paint_later(self.splitter)
        self._refresh()
        self.turned.emit()
        if not (self.tabs.hasFocus() or self.phases.hasFocus()):
            self.take_keyboard()

    def _show_other_file(self, page_id: str) -> None:
        """Turns to the page that a new file was for. A bench job shows a validation cohort on its own page."""
        if page_id == ValidatePage.id and self._session.leader:
            self._session.show_cohort(True)
            page_id = self._home.id
        self.show_page(page_id)

    def stop_drawing(self) -> None:
        """Has every page let go of its data, so that none starts work after the window has closed."""
        for page in self.pages.values():
            page.forget()

    def next_page(self, offset: int) -> None:
        """Turns on or back by this many pages, going round within the current phase."""
        self.tabs.setCurrentIndex((self.tabs.currentIndex() + offset) % self.tabs.count())

    def list_cases(self, outcome: str) -> None:
        """Turns to the Cases page, listing those with this outcome."""
        self.show_page(self.cases.id)
        self.cases.show_outcome(outcome)
        if keyboard.is_in_use():
            self.cases.table.setFocus()

    def list_rows(self, step: Step) -> None:
        """Turns to the table, listing the rows that this step's count is about."""
        self.show_page(self.table.id)
        self.table.show_rows_of(step)

    def _show_row(self, row: int) -> None:
        self.show_page(self.table.id)
        self.table.select_row(row)

    @property
    def has_distribution(self) -> bool:
        """Whether the distribution stands under the page. In a study that an analysis leads, only its page may ask."""
        return self.page.has_distribution and (not self._session.leader or self.page is self._home)

    def take_keyboard(self) -> None:
        """Gives the focus to the page, or to the figure that has the threshold, so that the arrow keys move that."""
        if self._session.is_open:
            fallback = self.distribution if self.has_distribution else self.page
            target = self.page.focusProxy() or fallback
            target.setFocus()

    def _refresh(self) -> None:
        if self._session.is_mid_gesture and self._stack.currentWidget() is self.page:
            return
        if self._note_absent():
            self.show_page(self.page.id)
        for place in range(self.tabs.count()):  # The ROC page's title goes by the study.
            title = self.pages[self.tabs.tabData(place)].title
            if title != self.tabs.tabText(place):
                self.tabs.setTabText(place, title)
        can_show = self._session.has_test or not (self._session.is_open and self.page.needs_test)
        self.cohorts.refresh(self.page.has_cohorts and self.page.phase != "report" and not self.page.fills_page)
        self.line.setVisible(self.page.has_threshold_line and self._session.has_test and self._session.shows_calls)
        self._lower.setVisible(self.has_distribution and can_show)
        self._notices.setVisible(self.page.has_notices and bool(self.notices.notices))
        self._stack.setCurrentWidget(self.page if can_show else self._all_hidden)
