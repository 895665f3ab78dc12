"""The menu bar, declared as data."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

from PySide6.QtGui import QAction, QKeySequence
from PySide6.QtWidgets import QMenu, QMenuBar, QWidget


@dataclass(frozen=True)
class Entry:
    key: str
    text: str
    run: Callable[[], object]
    shortcuts: Sequence[str] = ()
    enabled: Callable[[], bool] = lambda: True
    checked: Callable[[], bool] | None = None


@dataclass(frozen=True)
class Submenu:
    text: str
    items: Sequence["Entry | Submenu | None"] = ()  # None is a separator
    fill: Callable[[QMenu], object] | None = None  # for a menu that changes


class Menus:
    def __init__(self, window: QWidget, bar: QMenuBar, layout: Sequence[Submenu]) -> None:
        self._window = window
        self._entries: list[Entry] = []
        self.actions: dict[str, QAction] = {}
        for submenu in layout:
            bar.addMenu(self._menu(submenu))

    def _menu(self, submenu: Submenu) -> QMenu:
        menu = QMenu(submenu.text, self._window)
        if fill := submenu.fill:
            menu.aboutToShow.connect(lambda: fill(menu))
        for item in submenu.items:
            if item is None:
                menu.addSeparator()
            elif isinstance(item, Submenu):
                menu.addMenu(self._menu(item))
            else:
                menu.addAction(self._action(item))
        return menu

    def _action(self, entry: Entry) -> QAction:
        action = QAction(entry.text, self._window)
        action.setShortcuts([QKeySequence(keys) for keys in entry.shortcuts])
        action.setCheckable(entry.checked is not None)
        action.triggered.connect(lambda: entry.run())
        action.triggered.connect(lambda: self.refresh())
        self._entries.append(entry)
        self.actions[entry.key] = action
        return action

    def refresh(self) -> None:
        for entry in self._entries:
            action, enabled = self.actions[entry.key], entry.enabled()
            action.setEnabled(enabled)
            if entry.checked:
                action.setChecked(enabled and entry.checked())
