"""The main window. It opens on the welcome page, and loads the rest of the program when that is first needed."""

from collections.abc import Callable
from typing import TYPE_CHECKING

from PySide6.QtCore import QByteArray, QEvent, QObject, QSettings, Qt, QTimer
from PySide6.QtGui import QCloseEvent, QDragEnterEvent, QDropEvent, QFocusEvent, QKeyEvent
from PySide6.QtWidgets import QApplication, QPushButton
from typing_extensions import override

from rocviewer.gui.commands.dropping import dropped_file
from rocviewer.gui.commands.preferences import RecentFiles, chosen_theme
from rocviewer.gui.session.watchdog import guard_overrides
from rocviewer.gui.shell.frame import Frame
from rocviewer.gui.shell.menus import Menus
from rocviewer.gui.shell.welcome import Welcome
from rocviewer.gui.widgets import keyboard
from rocviewer.gui.widgets.prompts import Prompts
from rocviewer.gui.widgets.theme import apply_theme, set_style_and_font

if TYPE_CHECKING:
    from rocviewer.gui.commands.opener import Opener
    from rocviewer.gui.commands.services import Services
    from rocviewer.gui.session.activity import Activity
    from rocviewer.gui.session.session import Session
    from rocviewer.gui.session.tasks import Runner
    from rocviewer.gui.shell.controls import Controls
    from rocviewer.gui.shell.workspace import Workspace


class _BeforeShortcuts(QObject):
    """Acts at each key, just before Qt looks for a shortcut that matches it."""

    def __init__(self, parent: QObject, act: Callable[[], object]) -> None:
        super().__init__(parent)
        self._act = act

    @override
    def eventFilter(self, _watched: QObject, event: QEvent) -> bool:
        if event.type() == QEvent.Type.ShortcutOverride:
            self._act()
        return False


class MainWindow(Frame):
    """Takes the window's keys, drops and closing. Whatever needs more than the welcome page goes through `controls`."""

    def __init__(self, settings: QSettings, prompts: Prompts | None = None) -> None:
        set_style_and_font()
        recent = RecentFiles(settings)
        super().__init__(Welcome(recent, lambda: self.services))
        self._settings = settings
        self._recent = recent
        self._controls: Controls | None = None
        self.prompts = prompts or Prompts(self)
        apply_theme(chosen_theme(settings))
        self._restore_layout()
        self.setAcceptDrops(True)
        # A click on anything but a field gives the keyboard back to the figure.
        self.setFocusPolicy(Qt.FocusPolicy.ClickFocus)
        if isinstance(application := QApplication.instance(), QApplication):
            application.focusChanged.connect(keyboard.ShortcutsPastFields(self).follow)
        # A menu or a key that comes early must find the commands there.
        for menu in self.bar_menus:
            menu.aboutToShow.connect(lambda: self.controls)
        self._early_keys = _BeforeShortcuts(self, lambda: self.controls)
        self.installEventFilter(self._early_keys)
        self.welcome.setFocus()

    @property
    def controls(self) -> "Controls":
        """The services, and all that depends on them. They are loaded and built when first needed."""
        if self._controls is None:
            from rocviewer.gui.commands.services import Services
            from rocviewer.gui.shell.controls import Controls

            guard_overrides()
            self._controls = Controls(self, Services(self, self.prompts, self._settings, self._recent), self._settings)
            self.removeEventFilter(self._early_keys)
        return self._controls

    @property
    def services(self) -> "Services":
        """The session and every group of commands."""
        return self.controls.services

    @property
    def session(self) -> "Session":
        """The open project, and every change to it."""
        return self.services.session

    @property
    def opener(self) -> "Opener":
        """Every way of getting data in."""
        return self.services.opener

    @property
    def runners(self) -> list["Runner"]:
        """The runners whose progress the status bar shows."""
        return self.services.runners

    @property
    def menus(self) -> Menus:
        """Every command's action."""
        return self.controls.menus

    @property
    def tools(self) -> dict[str, QPushButton]:
        """The toolbar's buttons, by the keys of their commands."""
        return self.controls.tools

    @property
    def activity(self) -> "Activity":
        """The status bar's progress and Cancel."""
        return self.controls.activity

    @property
    def workspace(self) -> "Workspace":
        """The screen of an open project."""
        return self.controls.workspace

    def _restore_layout(self) -> None:
        geometry = self._settings.value("layout/window")
        if not (isinstance(geometry, QByteArray) and self.restoreGeometry(geometry)):
            room = self.screen().availableSize()
            self.resize(min(1440, room.width()), min(900, room.height() - 30))
            if room.width() <= 1440:
                self.setWindowState(Qt.WindowState.WindowMaximized)

    @override
    def focusInEvent(self, event: QFocusEvent) -> None:
        if self._controls:
            self._controls.pass_keyboard()
        else:
            self.welcome.setFocus()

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
            QTimer.singleShot(0, self, lambda: self.controls.take_dropped(path))

    @override
    def closeEvent(self, event: QCloseEvent) -> None:
        if self._controls:
            if not self.services.saver.may_discard():
                event.ignore()
                return
            self._controls.shut_down()
        self._settings.setValue("layout/window", self.saveGeometry())
        event.accept()
