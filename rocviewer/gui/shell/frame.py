"""The parts of the window that show at the start. They need neither the model nor numpy."""

from PySide6.QtWidgets import QMainWindow, QMenu, QStackedWidget

from rocviewer import APP_NAME
from rocviewer.gui.shell.menus import TITLES
from rocviewer.gui.shell.welcome import Welcome
from rocviewer.gui.widgets.basics import column, frame, row
from rocviewer.gui.widgets.labels import ElidedLabel

PLAIN_TITLE = f"{APP_NAME}[*]"  # Qt warns if a window is marked as modified while its title has no place for the mark.
WELCOME_HINT = "Your data stay on this computer."


class Frame(QMainWindow):
    """A menu bar, whose menus `Controls` fills, over the welcome page and the status bar."""

    def __init__(self, welcome: Welcome) -> None:
        super().__init__()
        self.welcome = welcome
        self.setWindowTitle(PLAIN_TITLE)
        self.bar_menus = [QMenu(title, self) for title in TITLES]
        for menu in self.bar_menus:
            self.menuBar().addMenu(menu)
        self.screens = QStackedWidget()
        self.screens.addWidget(welcome)
        self.body = column(self.screens, spacing=0)
        self.setCentralWidget(frame(self.body))
        self.hint = ElidedLabel("muted")
        self.hint.show_text(WELCOME_HINT)
        self.statusBar().addWidget(frame(row(self.hint, margins=(12, 0, 0, 0))), 1)
        self.statusBar().setSizeGripEnabled(False)
        self.statusBar().setFixedHeight(27)
