"""The page of a paper's two tables, which can hold every study of the report."""

from collections.abc import Sequence
from functools import partial

from PySide6.QtWidgets import QBoxLayout, QMenu
from typing_extensions import override

from rocviewer.analyses.analysis import Analysis
from rocviewer.gui.commands.data_changer import DataChanger
from rocviewer.gui.commands.figure_desk import FigureDesk
from rocviewer.gui.commands.studies import ask_for_name
from rocviewer.gui.pages.analysis import AnalysisPage
from rocviewer.gui.session.session import Session
from rocviewer.gui.widgets.basics import button, checkbox, row
from rocviewer.gui.widgets.markup import menu_text
from rocviewer.gui.widgets.prompts import Prompts
from rocviewer.model.edits.project_edits import change_report


class TablesPage(AnalysisPage):
    """The page of the tables, with a tick that puts the report's studies side by side and a menu to rename them."""

    id = "tables"

    def __init__(
        self,
        session: Session,
        kinds: Sequence[type[Analysis]],
        figures: FigureDesk,
        changer: DataChanger,
        prompts: Prompts,
    ) -> None:
        super().__init__(session, kinds, figures, changer, prompts)
        self.fills_page = True  # The cohorts' columns need the room, and the report's details are not in the tables.
        self.joined = checkbox("Put the report's studies side by side", False)
        self.joined.clicked.connect(self._join)
        self.rename = button("Rename a study")
        self.rename_menu = QMenu(self)
        self.rename_menu.aboutToShow.connect(self._list_studies)
        self.rename.setMenu(self.rename_menu)
        tools = self._tools.layout()
        assert isinstance(tools, QBoxLayout)
        tools.addLayout(row(self.joined, self.rename, None, spacing=14))
        self._prompts = prompts

    def _list_studies(self) -> None:
        self.rename_menu.clear()
        for study in self.session.project.joined_studies:
            ask = partial(ask_for_name, self.session, self._prompts, study.id)
            self.rename_menu.addAction(f"{menu_text(study.title)}…", ask)

    def _join(self, is_on: bool) -> None:
        self.session.change("change the tables", lambda old, _: change_report(old, joins_tables=is_on))

    @override
    def refresh(self) -> None:
        project = self.session.project
        is_offered = len(project.reported) > 1 and project.current in project.reported
        self.joined.setVisible(is_offered)
        self.joined.setChecked(project.report.joins_tables)
        self.rename.setVisible(is_offered and project.report.joins_tables)
        super().refresh()
