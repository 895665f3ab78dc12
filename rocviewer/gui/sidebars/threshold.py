"""The right sidebar: the active threshold and its numbers. The matrix stays in view while the rest scrolls."""

from PySide6.QtGui import QShowEvent
from PySide6.QtWidgets import QFrame
from typing_extensions import override

from rocviewer.document.blocks import Matrix
from rocviewer.gui.commands.editing import Commands
from rocviewer.gui.commands.exporter import Exporter
from rocviewer.gui.commands.figure_desk import FigureDesk
from rocviewer.gui.session.session import Session
from rocviewer.gui.sidebars.metrics import MetricsView
from rocviewer.gui.sidebars.practice import PracticeView
from rocviewer.gui.sidebars.threshold_editor import ThresholdEditor
from rocviewer.gui.widgets.basics import button, column, frame, label, opaque, row, scrolled
from rocviewer.gui.widgets.labels import ElidedLabel, WrappedLabel
from rocviewer.gui.widgets.matrix import MatrixView
from rocviewer.model.notices import threshold_notices


class ThresholdSidebar(QFrame):
    """The threshold's editor, matrix, metrics and warnings, which follow the session while they are in view."""

    def __init__(self, session: Session, commands: Commands, exporter: Exporter, figures: FigureDesk) -> None:
        super().__init__()
        self._session = session
        self.editor = ThresholdEditor(session, commands)
        self.matrix = MatrixView()
        self.metrics = MetricsView()
        self.notice = label(wrap=True)
        self.practice = PracticeView(session, figures)
        self._notice_box = frame(column(self.notice, margins=(10, 6, 10, 6)), "notice")
        copy = button("Copy", exporter.copy_numbers, "quiet", "Copy the matrix and metrics for a spreadsheet")
        self._heading = ElidedLabel("heading")
        self.lines = WrappedLabel("small")
        heading = row(self._heading, copy)
        heading.setStretch(0, 1)
        fixed = column(self.editor, heading, self.matrix, self.lines, spacing=2, margins=(16, 10, 16, 2))
        rest = self.scroller = scrolled(column(self.metrics, self.practice, None, spacing=6, margins=(16, 0, 16, 0)))
        session.opened.connect(lambda: rest.verticalScrollBar().setValue(0))
        notices = column(self._notice_box, margins=(10, 0, 10, 4))
        self._content = opaque(column(fixed, rest, notices, spacing=0))
        self.setLayout(column(self._content))
        session.changed.connect(self._refresh)

    @override
    def showEvent(self, event: QShowEvent) -> None:
        self._refresh()

    def _refresh(self) -> None:
        has_test = self._session.has_test
        self._content.setVisible(has_test)
        if not (has_test and self.isVisible()):
            self.editor.forget()
            self.metrics.forget()
            return
        view = self._session.shown
        threshold = view.threshold
        self.editor.refresh()
        self.matrix.show_matrix(Matrix(threshold.counts, view.words))
        title = "AGAINST THE COMPARATOR" if view.words.is_agreement else "CONFUSION MATRIX"
        self._heading.show_text(f"{title} · {view.cohort.upper()}" if view.cohort else title)
        lines = [line for analysis in self._session.analyses.on for line in analysis.beside_threshold()]
        self.lines.show_text("\n".join(lines))
        self.lines.setVisible(bool(self.lines.text()))
        self.metrics.show_view(view)
        self.practice.refresh()
        notices = threshold_notices(threshold)
        self.notice.setText("\n".join(notice.text for notice in notices if notice.is_warning))
        self._notice_box.setVisible(bool(self.notice.text()))
