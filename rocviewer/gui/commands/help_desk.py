"""The Help menu's jobs."""

from PySide6.QtCore import QObject
from PySide6.QtWidgets import QWidget

from rocviewer.gui.commands.exporter import Exporter
from rocviewer.gui.dialogs.help import AboutDialog, GuideWindow, VerificationDialog
from rocviewer.gui.session.tasks import Runner
from rocviewer.gui.widgets.prompts import Prompts
from rocviewer.workflows.licences import installed_components
from rocviewer.workflows.verification import Verification, verify_installation


class HelpDesk(QObject):
    """Opens the guide, the licences and the check of the installation."""

    def __init__(self, window: QWidget, prompts: Prompts, exporter: Exporter) -> None:
        super().__init__(window)
        self._window = window
        self._prompts = prompts
        self._exporter = exporter
        self.runner = Runner(self)
        self.guide: GuideWindow | None = None

    def show_guide(self, anchor: str) -> None:
        """Opens the guide at an anchor, which each page has under its id."""
        self.guide = self.guide or GuideWindow(self._window)
        self.guide.show()
        self.guide.raise_()
        self.guide.page.scrollToAnchor(anchor)

    def show_about(self) -> None:
        """Shows the program's version, and the licences of its parts."""
        self.runner.start(
            "Collecting the licences",
            lambda _: installed_components(),
            lambda components: self._prompts.run(AboutDialog(self._window, components)),
        )

    def verify(self) -> None:
        """Checks the installation, shows the outcome and offers to save it."""

        def show(verification: Verification) -> None:
            if self._prompts.run(VerificationDialog(self._window, verification)):
                self._exporter.save_verification(verification)

        self.runner.start(
            "Verifying", verify_installation, show, lambda error: self._prompts.tell("Not verified", str(error))
        )
