"""Saving and opening projects. What reads and writes them is imported late, since the window starts without it."""

import hashlib
from contextlib import suppress
from pathlib import Path
from typing import TYPE_CHECKING, BinaryIO

from rocviewer.analyses.catalogue import option_kinds
from rocviewer.export.illustrations import figure_names
from rocviewer.io.atomic import write_all
from rocviewer.io.project.unknown import unknown_error
from rocviewer.model.project import Project
from rocviewer.support.errors import InputError
from rocviewer.support.progress import Progress, no_progress
from rocviewer.workflows.targets import data_files_among

if TYPE_CHECKING:
    from rocviewer.io.project.archive import Packed


def packed(project: Project, progress: Progress = no_progress) -> "Packed":
    """The project in the current format, without the columns that it leaves out, before any of it is written."""
    from rocviewer.io.project.archive import pack
    from rocviewer.workflows.privacy.withholding import without_left_out_columns

    return pack(without_left_out_columns(project, progress), option_kinds())


def write_project(project: Project, stream: BinaryIO, progress: Progress = no_progress) -> None:
    """Writes a project file to a stream, without the columns that the project leaves out."""
    packed(project, progress).write(stream, progress)


class ChangedElsewhere(InputError):
    """Saving would undo what somebody else has saved."""


class ProjectFile:
    """A project's file, with what it held when this program last read or wrote it."""

    def __init__(self, path: Path) -> None:
        self.path = path
        self._digest: bytes | None = None

    def read(self, progress: Progress = no_progress) -> Project:
        """Opens the project, and notes what its file holds."""
        # Taken first, so that a save in between shows as a change.
        self._digest = self._digest_now()
        return read_project(self.path, progress)

    def write(self, project: Project, progress: Progress = no_progress) -> None:
        """Saves the project. Raises ChangedElsewhere if the file is no longer the one that was read or written."""
        written = b""

        def write(stream: BinaryIO) -> None:
            nonlocal written
            write_project(project, stream, progress)
            stream.seek(0)
            written = _digest_of(stream)

        write_all([(self.path, write)], data_files_among([self.path], project), last_check=self._check_unchanged)
        self._digest = written

    def _check_unchanged(self) -> None:
        if self._digest is not None and self._digest_now() not in (None, self._digest):
            raise ChangedElsewhere(
                f"{self.path.name} has been changed by another window or person since you opened or saved it.",
                "Save yours under another name, so that neither is lost.",
            )

    def _digest_now(self) -> bytes | None:
        """A digest of the file, since a shared drive's times are too coarse to rely on. None if it is unreadable."""
        with suppress(OSError):
            if self.path.is_file():
                with self.path.open("rb") as stream:
                    return _digest_of(stream)
        return None


def _digest_of(stream: BinaryIO) -> bytes:
    digest = hashlib.sha256()
    while block := stream.read(1 << 20):
        digest.update(block)
    return digest.digest()


def read_project(path: Path, progress: Progress = no_progress, choices: bytes | None = None) -> Project:
    """The project in a file of any format up to the current one. `choices` take the place of those in the file."""
    from rocviewer.io.project.archive import read_archive
    from rocviewer.workflows.older_limits import with_limits_worked_out

    project = read_archive(path, option_kinds(), progress, choices, with_limits_worked_out)
    kinds = {part.kind for study in project.studies for plan in study.figures for part in plan.parts}
    if unknown := kinds - set(figure_names()):
        raise unknown_error("kind of figure", min(unknown)).within(path.name)
    return project
