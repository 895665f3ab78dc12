"""Keeps a recovery copy of unsaved work, and offers back what a crash left behind."""

import secrets
import shutil
from contextlib import suppress
from datetime import datetime
from pathlib import Path

from PySide6.QtCore import QLockFile, QObject, QSettings, QTimer, Signal

from rocviewer.gui.session.session import Session
from rocviewer.gui.session.tasks import Runner
from rocviewer.gui.widgets.prompts import Prompts
from rocviewer.model.project import Project
from rocviewer.model.results.results import Results
from rocviewer.support.errors import InputError
from rocviewer.workflows import recovery
from rocviewer.workflows.recovery import RecoveryCopy
from rocviewer.workflows.showing import ready_to_show

DELAY_MS = 2000


def _locked(folder: Path) -> QLockFile | None:
    """A lock on the folder, or None while another running copy owns it. One whose process has died is taken over."""
    lock = QLockFile(str(folder / "lock"))
    lock.setStaleLockTime(0)
    return lock if lock.tryLock(0) else None


class Autosave(QObject):
    """Writes a recovery copy soon after each edit, and removes it once nothing is unsaved."""

    status_message = Signal(str)

    def __init__(self, parent: QObject, session: Session, prompts: Prompts, settings: QSettings) -> None:
        super().__init__(parent)
        self._session = session
        self._prompts = prompts
        self._settings = settings
        self._owned: tuple[RecoveryCopy, QLockFile] | None = None
        self._written: Project | None = None
        self.runner = Runner(self, in_turn=True)
        self.timer = QTimer(self, singleShot=True, interval=DELAY_MS)
        self.timer.timeout.connect(self._write)
        session.changed.connect(self._follow)

    def is_on(self) -> bool:
        """Whether the user wants recovery copies to be kept."""
        return bool(self._settings.value("autosave", True, bool))

    def toggle(self) -> None:
        """Switches recovery copies on or off, for this and later runs."""
        self._settings.setValue("autosave", not self.is_on())
        self._follow()

    def _follow(self) -> None:
        if not (self.is_on() and self._session.is_modified):
            self.remove()
        elif self._session.is_mid_gesture:
            self.timer.start()  # Writing would make a drag stutter, so it waits for the end.
        elif self._session.project is not self._written and not self.timer.isActive():
            self.timer.start()

    def _write(self) -> None:
        if self.runner.is_busy:
            self.timer.start()
            return
        try:
            copy = self._own_copy()
        except OSError as error:
            self._failed(InputError(str(error.strerror)))
            return
        self._written = project = self._session.project
        self.runner.start(
            "Keeping a recovery copy", lambda progress: copy.write(project, progress), refused=self._failed
        )

    def _failed(self, error: InputError) -> None:
        self.status_message.emit(f"No recovery copy could be kept, so save your work. {error.problem}")

    def _own_copy(self) -> RecoveryCopy:
        if self._owned is None:
            folder = recovery.recovery_root() / secrets.token_hex(6)
            folder.mkdir(mode=0o700, parents=True)
            if (lock := _locked(folder)) is None:
                raise OSError(0, "Its folder cannot be locked.")
            self._owned = RecoveryCopy(folder), lock
        return self._owned[0]

    def remove(self) -> None:
        """Deletes this window's recovery copy, and calls off the next writing of it."""
        self.timer.stop()
        self._written = None
        if self._owned:
            copy, lock = self._owned
            self._owned = None
            self.runner.start("Removing the recovery copy", lambda _: _delete(copy, lock))

    def offer_recovery(self, runner: Runner) -> bool:
        """Offers the copies that crashes left, the newest first. Gives whether one is now being opened."""
        with suppress(OSError):
            for folder in sorted(recovery.recovery_root().glob("*"), key=lambda path: -path.stat().st_mtime):
                if (lock := _locked(folder)) and self._offer(RecoveryCopy(folder), lock, runner):
                    return True
        return False

    def _offer(self, copy: RecoveryCopy, lock: QLockFile, runner: Runner) -> bool:
        def restore(ready: tuple[Project, Results]) -> None:
            project, _ = ready
            self._session.open(project, is_modified=True)
            self.remove()
            self._owned = copy, lock  # kept until this work is saved or discarded
            self._follow()
            self.status_message.emit("Your work is restored. It is in no project file until you save it.")

        def refused(error: InputError) -> None:
            self._prompts.tell("The work cannot be restored", str(error))
            lock.unlock()

        answer = "Discard"
        if copy.latest():
            when = datetime.fromtimestamp(max(path.stat().st_mtime for path in copy.folder.glob("*.*")))
            message = f"The program did not close normally. Your unsaved work of {when:%Y-%m-%d at %H:%M} was kept."
            answer = self._prompts.choose("Restore your work?", message, ("Restore", "Discard", "Ask next time"))
        if answer == "Restore":
            runner.start(
                "Restoring your work", lambda progress: ready_to_show(copy.read(progress), progress), restore, refused
            )
        elif answer == "Discard":
            _delete(copy, lock)
        else:
            lock.unlock()
        return answer == "Restore"


def _delete(copy: RecoveryCopy, lock: QLockFile) -> None:
    with suppress(OSError):
        copy.clear()
    lock.unlock()
    shutil.rmtree(copy.folder, ignore_errors=True)
