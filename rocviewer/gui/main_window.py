"""The main window: it puts the panels in place and connects them to the session."""

from PySide6.QtCore import QByteArray, QEvent, QSettings, Qt, QTimer
from PySide6.QtGui import QCloseEvent, QDragEnterEvent, QDropEvent, QFocusEvent, QGuiApplication, QKeyEvent
from PySide6.QtWidgets import QMainWindow, QPushButton, QSplitter, QStackedWidget, QWidget

from rocviewer import APP_NAME
from rocviewer.gui import keyboard
from rocviewer.gui.autosave import Autosave
from rocviewer.gui.commands import Commands
from rocviewer.gui.data_changer import DataChanger
from rocviewer.gui.exporter import Exporter
from rocviewer.gui.help_desk import HelpDesk
from rocviewer.gui.labels import ElidedLabel
from rocviewer.gui.menu_layout import menu_layout
from rocviewer.gui.menus import Menus
from rocviewer.gui.opener import Opener, dropped_file
from rocviewer.gui.panels.activity import Activity
from rocviewer.gui.panels.data import DataPanel
from rocviewer.gui.panels.figures import FiguresPanel
from rocviewer.gui.panels.threshold import ThresholdPanel
from rocviewer.gui.panels.welcome import Welcome
from rocviewer.gui.prompts import Prompts
from rocviewer.gui.saver import Saver
from rocviewer.gui.session import Session
from rocviewer.gui.tasks import end_all_work
from rocviewer.gui.theme import apply_theme, set_style_and_font
from rocviewer.gui.widgets import button, column, frame, row

_ROC_EXTRAS = ("band", "hull", "spec", "sens", "reference", "no-reference")
_DEEPEST_LAYOUT = 6
_HINT = "Drag a marker or the line · ← → step one value · Click a matrix cell to list its cases · F1 opens the guide"


class MainWindow(QMainWindow):
    def __init__(self, settings: QSettings, prompts: Prompts | None = None) -> None:
        set_style_and_font()
        super().__init__()
        self._settings = settings
        self.prompts = prompts or Prompts(self)
        self.session = Session(self)
        self.exporter = Exporter(self, self.session, self.prompts, settings)
        self.saver = Saver(self, self.session, self.prompts, self.exporter, settings)
        self.autosave = Autosave(self, self.session, self.prompts, settings)
        self.opener = Opener(self, self.session, self.prompts, settings, self.saver)
        self.changer = DataChanger(self, self.session, self.prompts, self.opener.runner)
        self.commands = Commands(self, self.session, self.prompts)
        self.help = HelpDesk(self, self.prompts, self.exporter)
        self.runners = (
            self.opener.runner,
            self.exporter.runner,
            self.session.runner,
            self.help.runner,
            self.saver.runner,
            self.session.background,
        )

        self.welcome = Welcome(self.opener)
        self.data = DataPanel(self.session, self.commands, self.changer)
        self.figures = FiguresPanel(self.session, self.commands, self.exporter, self.changer)
        self.threshold = ThresholdPanel(self.session, self.commands, self.exporter)
        self.menus = Menus(self, self.menuBar(), menu_layout(self))
        self.figures.first.offer([self.menus.actions[key] for key in _ROC_EXTRAS])
        self._arrange()
        self.setWindowTitle(f"{APP_NAME}[*]")
        self._apply_theme()
        self._restore_layout()
        self.setAcceptDrops(True)

        self.session.changed.connect(self._refresh)
        self.session.changed.connect(self._settle_layouts)
        self.session.opened.connect(self._pass_keyboard)
        self.session.refused.connect(lambda message: self.prompts.tell("That cannot be done", message))
        for speaker in (self.exporter, self.autosave, self.commands):
            speaker.said.connect(lambda message: self.statusBar().showMessage(message, 8000))
        self.saver.saved.connect(lambda path: self.statusBar().showMessage(f"Saved {path}", 8000))
        QGuiApplication.styleHints().colorSchemeChanged.connect(self._apply_theme)
        self._refresh()
        self._pass_keyboard()

    def _tool(self, key: str, text: str, role: str = "") -> QPushButton:
        action = self.menus.actions[key]
        made = button(text, action.trigger, role)
        action.enabledChanged.connect(made.setEnabled)
        self.tools[key] = made
        return made

    def _arrange(self) -> None:
        self.tools: dict[str, QPushButton] = {}
        tools = row(
            *(self._tool("open", "Open…"), self._tool("paste", "Paste"), self._tool("save", "Save"), 8),
            *(self._tool("undo", "Undo"), self._tool("redo", "Redo"), None),
            self._tool("export", "Export report…", "primary"),
            margins=(14, 4, 14, 8),
        )
        self._columns = QSplitter()
        self._columns.setChildrenCollapsible(False)
        self._columns.setHandleWidth(1)
        for panel in (self.data, self.figures, self.threshold):
            self._columns.addWidget(panel)
        self._columns.setStretchFactor(1, 1)
        self._columns.setSizes([268, 700, 380])
        self._pages = QStackedWidget()
        self._pages.addWidget(self.welcome)
        self._pages.addWidget(self._columns)
        self.setCentralWidget(frame(column(tools, frame(role="edge"), self._pages, spacing=0)))
        # A click on anything but a field gives the keyboard back to the figure.
        self.setFocusPolicy(Qt.FocusPolicy.ClickFocus)
        self.threshold.editor.finished.connect(self.figures.take_keyboard)
        self.threshold.practice.finished.connect(self.figures.take_keyboard)
        self.threshold.matrix.cell_clicked.connect(self.figures.list_cases)
        self._hint = ElidedLabel("muted")
        self.statusBar().addWidget(frame(row(self._hint, margins=(12, 0, 0, 0))), 1)
        self.activity = Activity(self.runners)
        self.statusBar().addPermanentWidget(self.activity)
        self.statusBar().setSizeGripEnabled(False)
        self.statusBar().setFixedHeight(27)

    def _layouts(self) -> dict[str, QSplitter]:
        return {"layout/columns": self._columns, "layout/figures": self.figures.splitter}

    def _restore_layout(self) -> None:
        geometry = self._settings.value("layout/window")
        if not (isinstance(geometry, QByteArray) and self.restoreGeometry(geometry)):
            room = self.screen().availableSize()
            self.resize(min(1440, room.width()), min(900, room.height() - 30))
            if room.width() <= 1440:
                self.setWindowState(Qt.WindowState.WindowMaximized)
        for key, splitter in self._layouts().items():
            if isinstance(state := self._settings.value(key), QByteArray):
                splitter.restoreState(state)

    def _refresh(self) -> None:
        if self.isWindowModified() != self.session.is_modified:
            self.setWindowModified(self.session.is_modified)
        if self.session.is_mid_gesture:
            return
        is_open = self.session.is_open
        page: QWidget = self._columns if is_open else self.welcome
        if self._pages.currentWidget() is not page:
            self._pages.setCurrentWidget(page)
            # Filling a page and painting it each take a while, so input gets a turn between the two.
            page.setUpdatesEnabled(False)
            QTimer.singleShot(1, page, lambda: page.setUpdatesEnabled(True))
            self._pass_keyboard()
        self._hint.show_text(_HINT if is_open else "Your data stay on this computer.")
        name = self.session.project.dataset.table.source.name if is_open else ""
        name = self.session.path.name if self.session.path else name
        self.setWindowTitle(f"{name.replace('[*]', '[*][*]')}[*] – {APP_NAME}" if name else f"{APP_NAME}[*]")
        self.menus.refresh()
        for key, label in (("undo", self.session.undo_label), ("redo", self.session.redo_label)):
            text = f"{key.capitalize()} {label or ''}".strip()
            self.menus.actions[key].setText(f"&{text}")
            self.tools[key].setToolTip(text)

    def _settle_layouts(self) -> None:
        """A change climbs one layout a turn, and the window would be painted after each."""
        for _ in range(_DEEPEST_LAYOUT):
            QGuiApplication.sendPostedEvents(None, QEvent.Type.LayoutRequest)

    def _pass_keyboard(self) -> None:
        if self.session.is_open:
            self.figures.take_keyboard()
        else:
            self.welcome.setFocus()

    def focusInEvent(self, event: QFocusEvent) -> None:
        self._pass_keyboard()

    def focusNextPrevChild(self, forwards: bool) -> bool:
        return keyboard.move_focus(self, forwards, self.centralWidget(), self.activity)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if not keyboard.press_focused_button(self, event):
            super().keyPressEvent(event)

    def has_theme(self, theme: str) -> bool:
        return self._settings.value("theme", "system") == theme

    def set_theme(self, theme: str) -> None:
        self._settings.setValue("theme", theme)
        self._apply_theme()

    def _apply_theme(self) -> None:
        apply_theme(str(self._settings.value("theme", "system")))
        self.session.announce()

    def dragEnterEvent(self, event: QDragEnterEvent) -> None:
        if dropped_file(event.mimeData()):
            event.setDropAction(Qt.DropAction.CopyAction)  # a move would let the file manager delete the file
            event.accept()

    def dropEvent(self, event: QDropEvent) -> None:
        if path := dropped_file(event.mimeData()):
            event.setDropAction(Qt.DropAction.CopyAction)
            event.accept()
            self.opener.open_path(path)

    def closeEvent(self, event: QCloseEvent) -> None:
        if not self.saver.may_discard():
            event.ignore()
            return
        self.session.shut_down()
        self.autosave.remove()
        for runner in self.runners:
            runner.cancel()
        end_all_work()
        self._settings.setValue("layout/window", self.saveGeometry())
        if self.session.is_open:
            for key, splitter in self._layouts().items():
                self._settings.setValue(key, splitter.saveState())
        event.accept()
