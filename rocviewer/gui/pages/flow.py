"""The flow of cases, from the file to the matrix."""

from typing_extensions import override

from rocviewer.document.blocks import Block, Text, subheading
from rocviewer.document.case_flow import flow_of_cases, left_out_table
from rocviewer.export.illustrations import FLOW
from rocviewer.gui.commands.figure_desk import FigureDesk
from rocviewer.gui.pages.blocks_view import BlocksView
from rocviewer.gui.pages.page import CARD_MARGINS, Page
from rocviewer.gui.session.session import Session
from rocviewer.gui.widgets.basics import button, column, row, scrolled


class FlowPage(Page):
    """The diagram of where the file's cases went, over a table of those left out."""

    id = "flow-of-cases"
    is_about = "calls"
    title = "Flow of cases"
    phase = "data"
    has_distribution = False

    def __init__(self, session: Session, figures: FigureDesk) -> None:
        super().__init__(session)
        self.blocks = BlocksView(session, lambda view, _: view)
        content = scrolled(column(self.blocks, margins=(0, 4, 4, 0)))
        save = button(
            "Save…", lambda: figures.open(FLOW), "quiet", "Edit this diagram at its printed size, and save it"
        )
        self.setLayout(column(content, row(None, save), spacing=0, margins=CARD_MARGINS))

    @override
    def forget(self) -> None:
        self.blocks.show_blocks([])

    @override
    def refresh(self) -> None:
        view = self.session.shown
        depends_on = tuple((result.name, result.scores) for result in view.results.shown)
        table = view.kept("left out", depends_on, lambda: left_out_table(view))
        has_steps = any(step.is_on and step.removes_rows for step in self.session.on_show.prepared.steps)
        none = "No case is left out after the steps." if has_steps else "No case is left out."
        rest: list[Block] = [subheading(table.title), table] if table.rows else [Text(none, "note")]
        self.blocks.show_blocks([flow_of_cases(view), *rest])
