"""The drafts that files are written to before they get their names, and the clearing of those that a crash left."""

import os
import re
import secrets
import sys
import time
from contextlib import suppress
from pathlib import Path
from typing import BinaryIO

_THIS_RUN = f"rocviewer-{secrets.token_hex(4)}"
# No leading dot: a Samba share marks such a file as hidden, and the mark outlasts the renaming.
_DRAFT = re.compile(r"rocviewer-[0-9a-f]{16}\.part")
_DRAFT_OF_0_1 = re.compile(r"\.[0-9a-f]{12}\.part")
_UNLOCKED_SECONDS = 2  # A draft is not locked for an instant after it is made, and again before it is renamed.
_SECONDS_IN_A_DAY = 86_400  # Version 0.1 took no lock, so only their age shows that its drafts are abandoned.


class Draft:
    """A new file beside its target, which takes the target's name once it is whole.

    It is open and locked for as long as its save is running, which is how other saves know to leave it alone.
    """

    def __init__(self, target: Path) -> None:
        self.target = target
        self._path = target.with_name(f"{_THIS_RUN}{secrets.token_hex(4)}.part")
        self.stream: BinaryIO = self._path.open("x+b")
        with suppress(OSError):  # Where a drive has no locks, no draft can be shown to be stale either.
            _lock(self.stream)

    def finish(self) -> None:
        """Sends it to the disk, with the permissions of the file that it will replace."""
        self.stream.flush()
        os.fsync(self.stream.fileno())
        with suppress(OSError):
            self._path.chmod(self.target.stat().st_mode)

    def put_in_place(self) -> None:
        """Gives the draft its target's name, replacing any file there."""
        with suppress(OSError):
            os.utime(self._path)
        self.stream.close()  # Windows cannot rename an open file.
        self._path.replace(self.target)

    def discard(self) -> None:
        """Closes the draft and deletes it, unless it has been put in place."""
        with suppress(OSError):
            self.stream.close()
        with suppress(OSError):
            self._path.unlink()


def clear_stale_drafts(folder: Path) -> None:
    """Deletes the drafts that a crash left in a folder, since they can hold case data.

    Whatever cannot be shown to be an abandoned draft of ours is left.
    """
    with suppress(OSError):
        for path in folder.glob("*.part"):
            with suppress(OSError):
                if _is_stale(path):
                    path.unlink()


def _is_stale(path: Path) -> bool:
    """Whether this is an abandoned draft of ours. Raises OSError for a draft that a running save holds."""
    age = time.time() - path.stat().st_mtime
    if _DRAFT_OF_0_1.fullmatch(path.name):
        return age > _SECONDS_IN_A_DAY
    if not _DRAFT.fullmatch(path.name) or path.name.startswith(_THIS_RUN) or age < _UNLOCKED_SECONDS:
        return False
    with path.open("r+b") as stream:
        _lock(stream)
    return True


def _lock(stream: BinaryIO) -> None:
    """Marks a draft as in use. Windows needs no lock, since it refuses to delete a file that is open."""
    if sys.platform != "win32":
        import fcntl

        fcntl.flock(stream, fcntl.LOCK_EX | fcntl.LOCK_NB)
