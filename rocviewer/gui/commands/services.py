"""Everything in the window that acts and has no place on screen. Sidebars, pages and menus are built on these."""

from functools import partial

from PySide6.QtCore import QSettings
from PySide6.QtWidgets import QWidget

from rocviewer.gui.commands.combinations import CombinationCommands
from rocviewer.gui.commands.data_changer import DataChanger
from rocviewer.gui.commands.editing import Commands
from rocviewer.gui.commands.exporter import Exporter
from rocviewer.gui.commands.figure_desk import FigureDesk
from rocviewer.gui.commands.help_desk import HelpDesk
from rocviewer.gui.commands.opener import Opener
from rocviewer.gui.commands.panels import PanelCommands
from rocviewer.gui.commands.preferences import RecentFiles, chosen_theme
from rocviewer.gui.commands.roc import RocCommands
from rocviewer.gui.commands.saver import Saver
from rocviewer.gui.commands.steps import StepCommands
from rocviewer.gui.commands.studies import StudyCommands
from rocviewer.gui.commands.verifying import VerifyCommands
from rocviewer.gui.dialogs.question import ask_question
from rocviewer.gui.session.autosave import Autosave
from rocviewer.gui.session.session import Session
from rocviewer.gui.session.tasks import Runner
from rocviewer.gui.widgets.prompts import Prompts
from rocviewer.gui.widgets.theme import apply_theme


class Services:
    """The session and every group of commands, made once for a window and joined to each other."""

    def __init__(self, window: QWidget, prompts: Prompts, settings: QSettings, recent: RecentFiles) -> None:
        self.prompts = prompts
        self._settings = settings
        self.session = session = Session(window, partial(ask_question, window, prompts))
        self.exporter = Exporter(window, session, prompts, settings)
        self.saver = Saver(window, session, prompts, self.exporter, settings)
        self.autosave = Autosave(window, session, prompts, settings)
        self.opener = Opener(window, session, prompts, settings, self.saver, recent)
        self.changer = DataChanger(window, session, prompts, self.opener.runner)
        self.steps = StepCommands(window, session, prompts, self.changer, self.opener)
        self.commands = Commands(window, session, prompts)
        self.verify = VerifyCommands(window, session, prompts, self.exporter)
        self.panels = PanelCommands(window, session, prompts, self.opener.runner)
        self.combinations = CombinationCommands(window, session, prompts)
        self.roc = RocCommands(window, session, prompts)
        self.studies = StudyCommands(window, session, prompts, self.changer)
        self.figures = FigureDesk(window, session, self.exporter)
        self.help = HelpDesk(window, prompts, self.exporter)
        self.previewer = Runner(window)
        # In the order in which their progress is shown.
        workers = self.opener, self.exporter, session, self.help, self.saver, session.background, self.figures
        self.runners = [*(worker.runner for worker in workers), self.previewer]

    @property
    def theme(self) -> str:
        """The key of the theme that the user has chosen."""
        return chosen_theme(self._settings)

    def set_theme(self, theme: str) -> None:
        """Switches to a theme, for this and later runs."""
        self._settings.setValue("theme", theme)
        self.show_theme()

    def show_theme(self) -> None:
        """Applies the chosen theme, and has every view redraw in it."""
        apply_theme(self.theme)
        self.session.announce()
