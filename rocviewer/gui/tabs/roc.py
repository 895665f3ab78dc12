"""The ROC tab."""

from PySide6.QtCore import Qt

from rocviewer.gui.exporter import Exporter
from rocviewer.gui.plot.roc_view import RocView
from rocviewer.gui.session import Session
from rocviewer.gui.tabs.page import Page, exportable
from rocviewer.gui.widgets import button, column


class RocPage(Page):
    title = "ROC"

    def __init__(self, session: Session, exporter: Exporter) -> None:
        super().__init__(session)
        self.view = RocView(session)
        self.view.setMinimumSize(380, 220)
        self.reset_zoom = button("Reset zoom", self.view.reset_zoom, "small")
        corner = (self.reset_zoom, Qt.AlignmentFlag.AlignBottom | Qt.AlignmentFlag.AlignLeft)
        self.setLayout(column(exportable(self.view, "roc", exporter, corner)))
        self.setFocusProxy(self.view)
        self.reset_zoom.hide()
        self.view.zoom_changed.connect(self.reset_zoom.setVisible)
