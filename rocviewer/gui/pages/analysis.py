"""The page that an analysis has by default: its controls, and then its blocks or what it lacks."""

from collections.abc import Mapping, Sequence

from PySide6.QtGui import QAction
from PySide6.QtWidgets import QCheckBox
from typing_extensions import override

from rocviewer.analyses.analysis import Analysis, Lack
from rocviewer.analyses.catalogue import ANALYSES
from rocviewer.analyses.leader import Leader
from rocviewer.document.blocks import Block, Text
from rocviewer.document.view import NotReady
from rocviewer.gui.commands.data_changer import DataChanger
from rocviewer.gui.commands.figure_desk import FigureDesk
from rocviewer.gui.pages.blocks_view import BlocksView
from rocviewer.gui.pages.controls import Control
from rocviewer.gui.pages.page import CARD_MARGINS, Page, exportable
from rocviewer.gui.session.session import Session
from rocviewer.gui.widgets.basics import action_button, clear, column, frame, label, row, scrolled
from rocviewer.gui.widgets.prompts import Prompts
from rocviewer.model.study import Study

_WAITING: list[Block] = [Text("Calculating…", "note")]

# By id, the titles of the pages that analyses share, or that are not called after theirs.
_TITLES = {
    "tests": "Tests",
    "groups": "Subgroups",
    "combine": "Combine",
    "verdict": "Verdict",
    "validate": "Validate",
    "tables": "Tables",
}
# The pages with counts of their own, which follow a threshold that is set above them.
_WITH_THRESHOLD_LINE = ("groups", "combine", "risk", "transfer")
_WITHOUT_MATRIX = (*_WITH_THRESHOLD_LINE, "tests", "validate")


class AnalysisPage(Page):
    """The page of one analysis, or of several that share it. The first of them says what it is called."""

    def __init__(
        self,
        session: Session,
        kinds: Sequence[type[Analysis]],
        figures: FigureDesk,
        changer: DataChanger,
        prompts: Prompts,
    ) -> None:
        super().__init__(session)
        self.takes_drops = next((flag for kind in kinds for flag in kind.flags if flag.takes == "results"), None)
        self._kinds = kinds
        first = kinds[0]
        self.id = first.page_id()
        self.title = _TITLES.get(self.id, first.title)
        self.phase = first.phase or ""
        self.has_distribution = first.shows_distribution
        self.fills_page = first.fills_page
        self.has_matrix = self.id not in _WITHOUT_MATRIX
        self.has_threshold_line = self.id in _WITH_THRESHOLD_LINE
        self.has_notices = self.phase != "report"
        self.actions_by_key: Mapping[str, QAction] = {}  # the menus' commands, once there are menus
        self.problem = label(role="prompt", wrap=True)
        self.lack = label(wrap=True)
        self._commands: tuple[str, ...] = ()
        self._buttons = row(spacing=8)
        self.controls = [
            Control(session, changer, prompts, kind, flag, self._say)
            for kind in kinds
            for flag in kind.flags
            if flag.label
        ]
        self.blocks = BlocksView(session, lambda view, kind: exportable(view, kind, figures))
        # With fields before them, ticks and buttons would not fit on the same line.
        ticks = [control for control in self.controls if isinstance(control.field, QCheckBox)]
        fields = [control for control in self.controls if control not in ticks]
        last = row(*(ticks or fields), self._buttons, None, spacing=14)
        tools = frame(column(row(*fields, None, spacing=14), last) if ticks else last)
        content = column(self.lack, tools, self.problem, self.blocks, spacing=8, margins=(0, 0, 4, 0))
        content.setStretchFactor(self.blocks, 1)
        self._tools = tools
        self._content = content
        self._say("")
        self.setLayout(column(scrolled(content), margins=CARD_MARGINS))

    @override
    def is_offered(self, study: Study) -> bool:
        return any(kind.has_page_in(study) for kind in self._kinds)

    @override
    def suits(self, leader: type[Leader], study: Study) -> bool:
        return all(map(leader.has_place_for, self._kinds))

    def _say(self, problem: str) -> None:
        self._refused_in = self.session.project if problem else None
        self.problem.setText(problem)
        self.problem.setVisible(bool(problem))

    def _offer(self, commands: tuple[str, ...]) -> None:
        if commands != self._commands:
            self._commands = commands
            clear(self._buttons)
            for key in commands:
                self._buttons.addWidget(action_button(self.actions_by_key[key]))

    @override
    def forget(self) -> None:
        if self._refused_in:
            self._say("")
        self._offer(())
        self.blocks.show_blocks([])
        for control in self.controls:
            control.forget()

    @override
    def refresh(self) -> None:
        # What verifies or reports the study says the same whichever cohort is on show.
        is_of_study = self.phase in ("verify", "report") and not issubclass(self._kinds[0], Leader)
        view = self.session.view if is_of_study else self.session.shown
        analyses = [kind(view, ANALYSES) for kind in self._kinds]
        if not self.session.is_mid_gesture:
            if self.session.project is not self._refused_in:  # A refusal stays until the project changes.
                self._say("")
            # What is withheld and was never asked for goes unsaid, unless the page would be empty.
            told = [analysis for analysis in analyses if not analysis.withheld or analysis.is_wanted] or analyses
            lacks = [(analysis, _lack(analysis)) for analysis in told]
            commands: list[str] = []
            for analysis, lack in lacks:
                commands += [lack.command] if lack else analysis.commands
            self._offer(tuple(filter(None, commands)))
            self.lack.setText("\n\n".join(lack.sentence for _, lack in lacks if lack and lack.sentence))
            self.lack.setVisible(bool(self.lack.text()))
            self._tools.setVisible(bool(self.controls or self._commands))
        for control in self.controls:  # A figure's line can set what a field shows.
            control.refresh()
        self._show_results(analyses)

    def _show_results(self, analyses: list[Analysis]) -> None:
        shown = [_blocks(analysis) for analysis in analyses if not (analysis.withheld or analysis.lacks())]
        # Rebuilding the page would take a figure from under the mouse that is dragging on it.
        if not (_WAITING in shown and self.blocks.is_held()):
            self.blocks.show_blocks([block for blocks in shown for block in blocks])


def _lack(analysis: Analysis) -> Lack | None:
    if analysis.withheld:
        return Lack(analysis.withheld)
    lack = analysis.lacks()
    development = analysis.view.development
    if lack and lack.sentence and development and not type(analysis)(development, ANALYSES).lacks():
        return Lack(f"The {analysis.view.cohort} cohort lacks a column or results that this page needs.")
    return lack


def _blocks(analysis: Analysis) -> list[Block]:
    try:
        return list(analysis.page())
    except NotReady as waiting:
        return [Text(f"This could not be calculated: {waiting}", "notice")] if str(waiting) else _WAITING
