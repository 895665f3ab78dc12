"""The main window: the menus and the toolbar, over the welcome page or the workspace."""

from pathlib import Path
from typing import TYPE_CHECKING

from PySide6.QtCore import QByteArray, QSettings, Qt, QTimer
from PySide6.QtGui import QCloseEvent, QDragEnterEvent, QDropEvent, QFocusEvent, QGuiApplication, QKeyEvent
from PySide6.QtWidgets import QApplication, QMainWindow, QPushButton, QStackedWidget, QWidget
from typing_extensions import override

from rocviewer import APP_NAME
from rocviewer.gui.commands.opener import dropped_file
from rocviewer.gui.commands.services import Services
from rocviewer.gui.session.activity import Activity
from rocviewer.gui.session.tasks import end_all_work
from rocviewer.gui.session.watchdog import guard_overrides
from rocviewer.gui.shell.menu_layout import MenuLayout
from rocviewer.gui.shell.menus import Menus
from rocviewer.gui.shell.welcome import Welcome
from rocviewer.gui.widgets import keyboard
from rocviewer.gui.widgets.basics import button, column, frame, row
from rocviewer.gui.widgets.labels import ElidedLabel
from rocviewer.gui.widgets.painting import paint_later
from rocviewer.gui.widgets.prompts import Prompts
from rocviewer.gui.widgets.theme import set_style_and_font
from rocviewer.io.project.ending import is_project

if TYPE_CHECKING:
    from rocviewer.gui.shell.workspace import Workspace

_MESSAGE_MS = 8000
_HINT = "Drag a marker, or press ← → · Click a cell for its cases · F1 opens the guide"


class MainWindow(QMainWindow):
    """Puts the services, menus and screens together, and takes the window's keys, drops and closing."""

    def __init__(self, settings: QSettings, prompts: Prompts | None = None) -> None:
        set_style_and_font()
        super().__init__()
        self._settings = settings
        self.prompts = prompts or Prompts(self)
        self.services = services = Services(self, self.prompts, settings)
        self.session = services.session
        self.opener = services.opener
        self.welcome = Welcome(services.opener, services.verify.plan)
        self.runners = services.runners
        self._workspace: Workspace | None = None
        layout = MenuLayout(services, lambda: self.workspace.pages, self.close)
        self.menus = Menus(self, self.menuBar(), layout.menus(), layout.on_pages(), layout.idle)
        self._arrange()
        self._show_title()  # Qt warns if the window is marked as modified before its title has a place for the mark.
        services.show_theme()
        self._restore_layout()
        self.setAcceptDrops(True)
        self._connect()
        self._refresh()
        self._pass_keyboard()

    @property
    def workspace(self) -> "Workspace":
        """The screen of an open project.

        It is built when first needed, so that the welcome page does not wait for the plotting library.
        """
        if self._workspace is None:
            from rocviewer.gui.shell.workspace import Workspace

            guard_overrides()
            self._workspace = Workspace(self.services, self.menus, self._settings)
            self._screens.addWidget(self._workspace)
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
        self.session.opened.connect(self._pass_keyboard)
        if isinstance(application := QApplication.instance(), QApplication):
            application.focusChanged.connect(keyboard.ShortcutsPastFields(self).follow)
        self.session.runner.busy_changed.connect(self.menus.refresh)
        self.session.refused.connect(lambda message: self.prompts.tell("That cannot be done", message))
        for speaker in (
            services.exporter,
            services.autosave,
            services.commands,
            services.studies,
            services.steps,
            services.panels,
            services.figures,
        ):
            speaker.status_message.connect(lambda message: self.statusBar().showMessage(message, _MESSAGE_MS))
        services.saver.saved.connect(lambda path: self.statusBar().showMessage(f"Saved {path}", _MESSAGE_MS))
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
        self._screens = QStackedWidget()
        self._screens.addWidget(self.welcome)
        self._top = frame(column(tools, frame(role="edge"), spacing=0))
        self.setCentralWidget(frame(column(self._top, self._screens, spacing=0)))
        # A click on anything but a field gives the keyboard back to the figure.
        self.setFocusPolicy(Qt.FocusPolicy.ClickFocus)
        self._hint = ElidedLabel("muted")
        self.statusBar().addWidget(frame(row(self._hint, margins=(12, 0, 0, 0))), 1)
        self.activity = Activity(self.runners)
        self.statusBar().addPermanentWidget(self.activity)
        self.statusBar().setSizeGripEnabled(False)
        self.statusBar().setFixedHeight(27)

    def _restore_layout(self) -> None:
        geometry = self._settings.value("layout/window")
        if not (isinstance(geometry, QByteArray) and self.restoreGeometry(geometry)):
            room = self.screen().availableSize()
            self.resize(min(1440, room.width()), min(900, room.height() - 30))
            if room.width() <= 1440:
                self.setWindowState(Qt.WindowState.WindowMaximized)

    def _refresh(self) -> None:
        if self.isWindowModified() != self.session.is_modified:
            self.setWindowModified(self.session.is_modified)
        if self.session.is_mid_gesture:
            return
        is_open = self.session.is_open
        page: QWidget = self.workspace if is_open else self.welcome
        if self._screens.currentWidget() is not page:
            self._screens.setCurrentWidget(page)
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
        self.setWindowTitle(f"{name}[*] – {APP_NAME}" if name else f"{APP_NAME}[*]")

    def _show_hint(self) -> None:
        if not self.session.is_open:
            self._hint.show_text("Your data stay on this computer.")
        elif (
            self.workspace.pages.has_distribution
            and self.workspace.pages.page.has_matrix
            and self.session.has_test
            and self.session.threshold.has_one_value
            and not self.session.is_frozen
        ):
            self._hint.show_text(_HINT)
        else:
            steps = "" if self.session.leader else "Ctrl+1 to Ctrl+5 go to the steps · "
            self._hint.show_text(f"{steps}F1 opens the guide at this page")

    def _pass_keyboard(self) -> None:
        if self.session.is_open:
            self.workspace.pages.take_keyboard()
        else:
            self.welcome.setFocus()

    @override
    def focusInEvent(self, event: QFocusEvent) -> None:
        self._pass_keyboard()

    @override
    def focusNextPrevChild(self, forwards: bool) -> bool:
        return keyboard.move_focus(self, forwards, self.centralWidget(), self.activity)

    @override
    def keyPressEvent(self, event: QKeyEvent) -> None:
        if not keyboard.press_focused_button(self, event):
            super().keyPressEvent(event)

    @override
    def dragEnterEvent(self, event: QDragEnterEvent) -> None:
        if dropped_file(event.mimeData()):
            event.setDropAction(Qt.DropAction.CopyAction)  # a move would let the file manager delete the file
            event.accept()

    @override
    def dropEvent(self, event: QDropEvent) -> None:
        if path := dropped_file(event.mimeData()):
            event.setDropAction(Qt.DropAction.CopyAction)
            event.accept()
            # The file manager waits until the drop is over, so any question comes after it.
            QTimer.singleShot(0, self, lambda: self._take_dropped(path))

    def _take_dropped(self, path: Path) -> None:
        page = self.workspace.pages.page
        if self.session.has_test and page.takes_drops and not is_project(path):
            self.services.changer.choose_file(page.takes_drops, page.id, path)
        else:
            self.services.steps.new_data(path)

    @override
    def closeEvent(self, event: QCloseEvent) -> None:
        if not self.services.saver.may_discard():
            event.ignore()
            return
        self.services.exporter.runner.wait()  # An export that was asked for is finished first.
        self.session.shut_down()
        if self._workspace:
            self._workspace.pages.stop_drawing()
        self.services.autosave.remove()
        for runner in self.runners:
            runner.cancel_all()
        end_all_work()
        self._settings.setValue("layout/window", self.saveGeometry())
        if self.session.is_open:
            self.workspace.remember_layout()
        event.accept()
