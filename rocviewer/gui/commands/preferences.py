"""What the welcome page takes from earlier runs: the theme and the recent files."""

from pathlib import Path

from PySide6.QtCore import QObject, QSettings, Signal

_MOST_RECENT = 8


def chosen_theme(settings: QSettings) -> str:
    """The key of the theme that the user has chosen."""
    return str(settings.value("theme", "system"))


class RecentFiles(QObject):
    """The files that were last opened or saved."""

    changed = Signal()

    def __init__(self, settings: QSettings) -> None:
        super().__init__()
        self._settings = settings

    def paths(self) -> list[Path]:
        """The files, the latest first."""
        stored = self._settings.value("recent", [], list)
        return [Path(name) for name in stored] if isinstance(stored, list) else []

    def add(self, path: Path) -> None:
        """Puts a file first."""
        self._store([path, *self.paths()])

    def clear(self) -> None:
        """Forgets every file."""
        self._store([])

    def _store(self, paths: list[Path]) -> None:
        self._settings.setValue("recent", [str(path) for path in list(dict.fromkeys(paths))[:_MOST_RECENT]])
        self.changed.emit()
