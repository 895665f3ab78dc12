"""The menu bar, declared as data."""

from collections.abc import Callable, Container, Sequence
from dataclasses import dataclass

from PySide6.QtGui import QAction, QKeySequence
from PySide6.QtWidgets import QMenu, QWidget

TITLES = ("&File", "&Edit", "&View", "&Analysis", "&Help")


@dataclass(frozen=True)
class Entry:
    """A command: what it is called, what it does, and when it can be used or has a tick."""

    key: str
    text: str
    run: Callable[[], object]
    shortcuts: Sequence[str] = ()
    enabled: Callable[[], bool] = lambda: True
    checked: Callable[[], bool] | None = None


@dataclass(frozen=True)
class Submenu:
    """A menu within another."""

    text: str
    items: Sequence["Entry | Submenu | None"] = ()  # None is a separator
    fill: Callable[[QMenu], object] | None = None  # for a menu that changes


Items = Sequence[Entry | Submenu | None]


class Menus:
    """Makes the window's menus and actions from their entries, and keeps them up to date."""

    def __init__(
        self,
        window: QWidget,
        bar: Sequence[QMenu],
        layout: Sequence[Items],
        on_pages: Sequence[Entry],
        idle: Callable[[], Container[str]],
    ) -> None:
        """Fills the empty menus of `bar` from `layout`.

        `on_pages` are in no menu of the bar. `idle` gives the keys of those that mean nothing for the study.
        """
        self._idle = idle
        self._submenus: list[QMenu] = []  # the innermost first
        self._window = window
        self._entries: list[Entry] = []
        self.actions: dict[str, QAction] = {}
        for menu, items in zip(bar, layout, strict=True):
            self._fill(menu, items)
        window.addActions([self._action(entry) for entry in on_pages])  # so that their shortcuts work

    def _menu(self, submenu: Submenu) -> QMenu:
        menu = QMenu(submenu.text, self._window)
        if fill := submenu.fill:
            menu.aboutToShow.connect(lambda: fill(menu))
        else:
            self._fill(menu, submenu.items)
        return menu

    def _fill(self, menu: QMenu, items: Items) -> None:
        for item in items:
            if item is None:
                menu.addSeparator()
            elif isinstance(item, Submenu):
                menu.addMenu(self._menu(item))
            else:
                menu.addAction(self._action(item))
        self._submenus.append(menu)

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
        """Shows, enables and ticks each action as its entry now says, and hides the menus left empty."""
        idle = self._idle()
        for entry in self._entries:
            is_shown = entry.key not in idle
            action = self.actions[entry.key]
            enabled = is_shown and entry.enabled()
            action.setVisible(is_shown)
            action.setEnabled(enabled)
            if entry.checked:
                action.setChecked(enabled and entry.checked())
        for menu in self._submenus:
            has_entries = any(item.isVisible() and not item.isSeparator() for item in menu.actions())
            menu.menuAction().setVisible(has_entries)
