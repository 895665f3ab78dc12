"""Lists the cases that were picked on a figure. A click anywhere else closes it."""

from collections.abc import Callable

from PySide6.QtCore import QPoint, Qt
from PySide6.QtWidgets import QFrame, QWidget

from rocviewer.core.arrays import Ints
from rocviewer.document.case_listing import CaseListing
from rocviewer.document.view import View
from rocviewer.gui.widgets.basics import button, column, label, row
from rocviewer.gui.widgets.live_table import LiveTable
from rocviewer.gui.widgets.tables import ROW_HEIGHT, LazyModel
from rocviewer.model.results.listing import CaseList
from rocviewer.support import formatting

_MOST_ROWS_IN_VIEW = 10
LeaveOut = Callable[[int, str], object]  # takes a case's row in the table, and the test's column


class PickedCases(QFrame):
    """A pop-up table of these cases, which can be copied or, given `leave_out`, left out one at a time."""

    def __init__(self, parent: QWidget, view: View, cases: Ints, leave_out: LeaveOut | None = None) -> None:
        super().__init__(parent, Qt.WindowType.Popup)
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        self.setProperty("role", "card")
        listing = CaseListing(view, CaseList([(cases, None)]))
        self.table = LiveTable("Picked cases")
        self.table.show_model(LazyModel(listing.header, len(cases), listing.cell))
        self.table.fit_columns(narrowest=52)
        title = label(formatting.counted(view.dataset.size_of(cases), "case"), "strong")
        tools = row(title, None, button("Copy", self.table.copy_all, "link"), 8, button("Close", self.close, "link"))
        if leave_out:

            def leave_out_current() -> None:
                case = int(cases[max(self.table.currentIndex().row(), 0)])
                self.close()
                leave_out(*view.dataset.cell_of(case, view.result.test.score.text))

            self.table.selectRow(0)
            tools.insertWidget(2, button("Leave out…", leave_out_current, "link", "Leave out the selected case"))
            tools.insertSpacing(3, 8)
        self.setLayout(column(tools, self.table, margins=(10, 8, 10, 10)))
        self.resize(620, 88 + ROW_HEIGHT * min(len(cases), _MOST_ROWS_IN_VIEW))

    def show_at(self, at: QPoint) -> None:
        """Opens beside this point of the screen, without running off its edge."""
        room = self.screen().availableGeometry()
        self.move(min(at.x() + 10, room.right() - self.width()), min(at.y() + 10, room.bottom() - self.height()))
        self.show()
        self.table.setFocus()
