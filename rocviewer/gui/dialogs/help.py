"""The guide, the licences, and the result of verifying the installation."""

from PySide6.QtWidgets import QDialog, QListWidget, QPlainTextEdit, QTextBrowser, QWidget

from rocviewer import APP_NAME, __version__
from rocviewer.assets import resource
from rocviewer.gui.dialogs.base import Dialog
from rocviewer.gui.widgets.basics import button, column, label, row
from rocviewer.gui.widgets.live_table import LiveTable
from rocviewer.gui.widgets.tables import LazyModel
from rocviewer.support.log import log_path
from rocviewer.workflows.examples import SOURCES
from rocviewer.workflows.licences import Component
from rocviewer.workflows.verification import HEADER, Verification


class GuideWindow(QDialog):
    """Shows the guide. It is not modal, so that it can be read beside the curves."""

    def __init__(self, parent: QWidget) -> None:
        super().__init__(parent)
        self.setWindowTitle(f"{APP_NAME} guide")
        self.page = QTextBrowser()
        self.page.setAccessibleName("Guide")
        self.page.setSearchPaths([str(resource("help"))])
        self.page.document().setDocumentMargin(22)
        self.page.document().setDefaultStyleSheet(
            "body { font-size: 14px } p, li { line-height: 125% } h2 { margin-top: 22px }"
        )
        self.page.setHtml(resource("help", "guide.html").read_text(encoding="utf-8"))
        self.setLayout(column(self.page))
        self.resize(700, min(820, self.screen().availableSize().height() - 80))


class AboutDialog(Dialog):
    """Shows the version, where the log is, and each third-party part with its licence."""

    def __init__(self, parent: QWidget, components: list[Component]) -> None:
        super().__init__(parent, f"About {APP_NAME}", "Close")
        self.names = QListWidget()
        self.licence = QPlainTextEdit(readOnly=True)
        self.names.setAccessibleName("Third-party parts")
        self.licence.setAccessibleName("Licence")
        self.names.setFixedWidth(240)
        self.names.addItems([f"{component.name} {component.version}" for component in components])
        self.names.currentRowChanged.connect(lambda place: self.licence.setPlainText(components[place].text))
        self.names.setCurrentRow(0)
        self.arrange(
            label(f"{APP_NAME} {__version__}", "title"),
            label(f"It never uses the network. Unexpected faults are noted in {log_path()}", "muted", wrap=True),
            label("It is built with these parts, each under its own licence:"),
            row(self.names, self.licence),
            row(None, self.ok),
        )
        self.resize(860, 560)


class VerificationDialog(Dialog):
    """Shows each check of the installation. Accepting it asks for them to be saved as a PDF."""

    def __init__(self, parent: QWidget, verification: Verification) -> None:
        super().__init__(parent, "Verify installation", "Save as PDF…")
        rows = verification.rows
        self.verdict = label(verification.verdict, "large" if verification.passed else "prompt", wrap=True)
        table = LiveTable("Checks")
        table.show_model(LazyModel(HEADER, len(rows), lambda line, place: rows[line][place]))
        table.fit_columns(narrowest=60)
        table.horizontalHeader().setStretchLastSection(True)
        self.arrange(
            self.verdict, table, label(SOURCES, "muted", wrap=True), row(None, button("Close", self.reject), self.ok)
        )
        self.resize(840, min(200 + 22 * len(rows), 660))
