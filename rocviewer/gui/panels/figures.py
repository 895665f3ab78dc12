"""The middle panel: notices over the figures."""

from functools import partial

from PySide6.QtCore import Qt
from PySide6.QtGui import QAction
from PySide6.QtWidgets import QFrame, QGridLayout, QSplitter, QWidget

from rocviewer.gui.commands import Commands
from rocviewer.gui.exporter import Exporter
from rocviewer.gui.opener import Opener
from rocviewer.gui.panels.notice_strip import NoticeStrip
from rocviewer.gui.plot.distribution_view import DistributionView
from rocviewer.gui.plot.roc_view import RocView
from rocviewer.gui.session import Session
from rocviewer.gui.widgets import button, column, frame, label


class FiguresPanel(QFrame):
    def __init__(self, session: Session, commands: Commands, exporter: Exporter, opener: Opener) -> None:
        super().__init__()
        self._session, self._exporter = session, exporter
        self.setProperty("role", "backdrop")
        self.notices = NoticeStrip(session, commands, opener)
        self.roc, self.distribution = RocView(session), DistributionView(session)
        self.roc.setMinimumSize(380, 220)
        self.distribution.setMinimumHeight(176)
        self.reset_zoom = button("Reset zoom", self.roc.reset_zoom, "small")
        self._all_hidden = label("Every test is hidden. Tick one in the list on the left.", "muted")
        self.splitter = QSplitter(Qt.Orientation.Vertical)
        self.splitter.setChildrenCollapsible(False)
        self.splitter.setHandleWidth(8)
        self.splitter.addWidget(
            self._card(self.roc, "roc", self.reset_zoom, Qt.AlignmentFlag.AlignBottom | Qt.AlignmentFlag.AlignLeft)
        )
        self.splitter.addWidget(
            self._card(self.distribution, "distribution", self._all_hidden, Qt.AlignmentFlag.AlignCenter)
        )
        self.splitter.setSizes([7100, 2900])
        layout = column(self.notices, self.splitter, spacing=8, margins=(10, 10, 10, 10))
        layout.setStretch(1, 1)
        self.setLayout(layout)
        self.reset_zoom.hide()
        self.roc.zoom_changed.connect(self.reset_zoom.setVisible)
        session.changed.connect(self._refresh)

    def _card(self, view: QWidget, kind: str, extra: QWidget, place: Qt.AlignmentFlag) -> QFrame:
        view.setContextMenuPolicy(Qt.ContextMenuPolicy.ActionsContextMenu)
        for text, run in (("Copy figure", self._exporter.copy_figure), ("Save figure…", self._exporter.save_figure)):
            action = QAction(text, view)
            action.triggered.connect(lambda _checked=False, run=run: run(kind))
            view.addAction(action)
        save = button(
            "Save…", partial(self._exporter.save_figure, kind), "quiet", "Save this figure as PNG, SVG or PDF"
        )
        grid = QGridLayout()
        grid.setContentsMargins(6, 4, 6, 4)
        grid.addWidget(view, 0, 0)
        grid.addWidget(save, 0, 0, Qt.AlignmentFlag.AlignBottom | Qt.AlignmentFlag.AlignRight)
        grid.addWidget(extra, 0, 0, place)
        return frame(grid, "card")

    def _refresh(self) -> None:
        self._all_hidden.setVisible(self._session.is_open and not self._session.results.shown)
