"""The page of a paper's two tables, which can hold every study of the report."""

from collections.abc import Sequence

from rocviewer.analyses.analysis import Analysis
from rocviewer.gui.commands.data_changer import DataChanger
from rocviewer.gui.commands.figure_desk import FigureDesk
from rocviewer.gui.pages.analysis import AnalysisPage
from rocviewer.gui.session.session import Session
from rocviewer.gui.widgets.basics import checkbox
from rocviewer.gui.widgets.prompts import Prompts
from rocviewer.model.edits.project_edits import change_report


class TablesPage(AnalysisPage):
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
        self.joined = checkbox("Put the report's studies side by side", False)
        self.joined.clicked.connect(self._join)
        tools = self._tools.layout()
        assert tools is not None
        tools.addWidget(self.joined)

    def _join(self, is_on: bool) -> None:
        self.session.change("change the tables", lambda old, _: change_report(old, joins_tables=is_on))

    def refresh(self) -> None:
        project = self.session.project
        is_offered = len(project.reported) > 1 and project.current in project.reported
        self.joined.setVisible(is_offered)
        self.joined.setChecked(project.report.joins_tables)
        super().refresh()
