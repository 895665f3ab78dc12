"""What the window gains once the program has loaded: the services, the menus' entries, the toolbar and workspace."""

from pathlib import Path
from typing import TYPE_CHECKING

from PySide6.QtCore import QObject, QSettings
from PySide6.QtGui import QGuiApplication
from PySide6.QtWidgets import QPushButton, QWidget

from rocviewer import APP_NAME
from rocviewer.gui.commands.services import Services
from rocviewer.gui.session.activity import Activity
from rocviewer.gui.session.tasks import end_all_work
from rocviewer.gui.session.watchdog import guard_overrides
from rocviewer.gui.shell.frame import PLAIN_TITLE, WELCOME_HINT, Frame
from rocviewer.gui.shell.menu_layout import MenuLayout
from rocviewer.gui.shell.menus import Menus
from rocviewer.gui.widgets.basics import button, column, frame, row
from rocviewer.gui.widgets.painting import paint_later
from rocviewer.io.project.ending import is_project

if TYPE_CHECKING:
    from rocviewer.gui.shell.workspace import Workspace

_MESSAGE_MS = 8000
_HINT = "Drag a marker, or press ← → · Click a cell for its cases · F1 opens the guide"


class Controls(QObject):
    """Joins the services to the window's frame, and keeps the frame in step with the session."""

    def __init__(self, window: Frame, services: Services, settings: QSettings) -> None:
        super().__init__(window)
        self._window = window
        self._settings = settings
        self.services = services
        self.session = services.session
        self._workspace: Workspace | None = None
        layout = MenuLayout(services, lambda: self.workspace.pages, window.close)
        self.menus = Menus(window, window.bar_menus, layout.menus(), layout.on_pages(), layout.idle)
        self._arrange()
        services.show_theme()  # The system's colours may have changed since the window opened.
        self._connect()
        self._refresh()

    @property
    def workspace(self) -> "Workspace":
        """The screen of an open project.

        It is built when first needed, so that a file can be chosen without waiting for the plotting library.
        """
        if self._workspace is None:
            from rocviewer.gui.shell.workspace import Workspace

            guard_overrides()
            self._workspace = Workspace(self.services, self.menus, self._settings)
            self._window.screens.addWidget(self._workspace)
            phases = self._workspace.pages.phases
            self._toolbar.insertWidget(1, phases)
            phases.ensurePolished()  # While the toolbar is hidden, Qt would measure it without its style.
            phases.updateGeometry()
            self._workspace.turned.connect(self._show_hint)
            self.session.announce()
        return self._workspace

    def _connect(self) -> None:
        services = self.services
        self.session.changed.connect(self._refresh)
        self.session.opened.connect(self.pass_keyboard)
        self.session.runner.busy_changed.connect(self.menus.refresh)
        self.session.refused.connect(lambda message: services.prompts.tell("That cannot be done", message))
        for speaker in (
            services.exporter,
            services.autosave,
            services.commands,
            services.studies,
            services.steps,
            services.panels,
            services.figures,
        ):
            speaker.status_message.connect(lambda message: self._window.statusBar().showMessage(message, _MESSAGE_MS))
        services.saver.saved.connect(lambda path: self._window.statusBar().showMessage(f"Saved {path}", _MESSAGE_MS))
        QGuiApplication.styleHints().colorSchemeChanged.connect(lambda: services.show_theme())

    def _tool(self, key: str, text: str, role: str = "") -> QPushButton:
        action = self.menus.actions[key]
        tool = button(text, action.trigger, role)
        action.enabledChanged.connect(tool.setEnabled)
        self.tools[key] = tool
        return tool

    def _arrange(self) -> None:
        self.tools: dict[str, QPushButton] = {}
        files = row(self._tool("open", "Open…"), self._tool("save", "Save"), 8)
        left = row(files, self._tool("undo", "Undo"), self._tool("redo", "Redo"), None)
        self._toolbar = tools = row(left, row(None, self._tool("export", "Export…", "primary")), margins=(14, 4, 14, 8))
        tools.setStretch(0, 1)
        tools.setStretch(1, 1)
        self._top = frame(column(tools, frame(role="edge"), spacing=0))
        self._window.body.insertWidget(0, self._top)
        self.activity = Activity(self.services.runners)
        self._window.statusBar().addPermanentWidget(self.activity)

    def _refresh(self) -> None:
        if self._window.isWindowModified() != self.session.is_modified:
            self._window.setWindowModified(self.session.is_modified)
        if self.session.is_mid_gesture:
            return
        is_open = self.session.is_open
        page: QWidget = self.workspace if is_open else self._window.welcome
        if self._window.screens.currentWidget() is not page:
            self._window.screens.setCurrentWidget(page)
            paint_later(page)
        self._top.setVisible(is_open)  # The welcome page has its own buttons.
        self.tools["redo"].setVisible(self.session.redo_label is not None)
        self._show_title()
        self._show_hint()
        self.menus.refresh()
        for key, label in (("undo", self.session.undo_label), ("redo", self.session.redo_label)):
            text = f"{key.capitalize()} {label or ''}".strip()
            self.menus.actions[key].setText(f"&{text}")
            self.tools[key].setToolTip(text)

    def _show_title(self) -> None:
        session = self.session
        if session.path:
            name = session.path.name
        elif session.is_open:
            name = session.study.dataset.table.source.name
        else:
            name = ""
        # Qt puts its mark of unsaved work at [*], and shows a doubled one as it is.
        name = name.replace("[*]", "[*][*]")
        self._window.setWindowTitle(f"{name}[*] – {APP_NAME}" if name else PLAIN_TITLE)

    def _show_hint(self) -> None:
        if not self.session.is_open:
            self._window.hint.show_text(WELCOME_HINT)
        elif (
            self.workspace.pages.has_distribution
            and self.workspace.pages.page.has_matrix
            and self.session.has_test
            and self.session.threshold.has_one_value
            and not self.session.is_frozen
        ):
            self._window.hint.show_text(_HINT)
        else:
            steps = "" if self.session.leader else "Ctrl+1 to Ctrl+5 go to the steps · "
            self._window.hint.show_text(f"{steps}F1 opens the guide at this page")

    def pass_keyboard(self) -> None:
        """Gives the keyboard to the screen on show."""
        if self.session.is_open:
            self.workspace.pages.take_keyboard()
        else:
            self._window.welcome.setFocus()

    def take_dropped(self, path: Path) -> None:
        """Opens a dropped file, or hands it to the page on show if that takes files."""
        page = self.workspace.pages.page
        if self.session.has_test and page.takes_drops and not is_project(path):
            self.services.changer.choose_file(page.takes_drops, page.id, path)
        else:
            self.services.steps.new_data(path)

    def shut_down(self) -> None:
        """Ends all work as the window closes, and keeps the workspace's layout for the next run."""
        self.services.exporter.runner.wait()  # An export that was asked for is finished first.
        self.session.shut_down()
        if self._workspace:
            self._workspace.pages.stop_drawing()
        self.services.autosave.remove()
        for runner in self.services.runners:
            runner.cancel_all()
        end_all_work()
        if self.session.is_open:
            self.workspace.remember_layout()
