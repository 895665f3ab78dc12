"""A recovery copy of unsaved work: the data once, and after that only the choices.

The start of the window looks here for copies, so the model is imported only to write or read one.
"""

import secrets
from contextlib import suppress
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

from platformdirs import user_data_path

from rocviewer import APP_NAME
from rocviewer.io.atomic import write_all
from rocviewer.io.project.ending import ENDING
from rocviewer.support.progress import Progress, no_progress

if TYPE_CHECKING:
    from rocviewer.io.project.archive import Packed
    from rocviewer.model.project import Project


def recovery_root() -> Path:
    """The user's folder that holds each running program's recovery folder."""
    return user_data_path(APP_NAME, appauthor=False) / "recovery"


def has_folders() -> bool:
    """Whether any run of the program, crashed or still going, has a recovery folder."""
    with suppress(OSError):
        return any(recovery_root().iterdir())
    return False


class RecoveryCopy:
    """One running program's folder. Choices are named after their data, so a crash can never mismatch the two."""

    def __init__(self, folder: Path) -> None:
        self.folder = folder
        self._written: tuple[Packed, Path] | None = None

    def latest(self) -> Path | None:
        """The newest project file in the folder, if there is any."""
        return max(self.folder.glob(f"*{ENDING}"), key=lambda path: path.stat().st_mtime_ns, default=None)

    def write(self, project: "Project", progress: Progress = no_progress) -> None:
        """Brings the copy up to date. While the data stay the same, only the choices are written."""
        from rocviewer.workflows.projects import packed

        parts = packed(project, progress)
        if self._written:
            earlier, earlier_path = self._written
            if parts.has_data_of(earlier):
                write_all([(earlier_path.with_suffix(".json"), lambda stream: stream.write(parts.choices))])
                return
        path = self.folder / f"{secrets.token_hex(6)}{ENDING}"
        write_all([(path, partial(parts.write, progress=progress))])
        self.clear(but=path)
        self._written = parts, path

    def read(self, progress: Progress = no_progress) -> "Project":
        """The project in the newest copy, with any choices that were written after it."""
        from rocviewer.workflows.projects import read_project

        path = self.latest() or self.folder / f"lost{ENDING}"
        choices = path.with_suffix(".json")
        return read_project(path, progress, choices.read_bytes() if choices.exists() else None)

    def clear(self, but: Path | None = None) -> None:
        """Deletes the copy's files and any drafts, except the file `but`."""
        self._written = None
        for path in self.folder.glob("*"):
            if path != but and path.suffix in (ENDING, ".json", ".part"):
                path.unlink(missing_ok=True)
