"""Every modal question goes through one replaceable object, so that tests never hang on a dialog."""

import os
import re
import sys
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path

from PySide6.QtCore import Qt, QUrl
from PySide6.QtGui import QDesktopServices
from PySide6.QtPrintSupport import QPrintDialog, QPrinter
from PySide6.QtWidgets import QDialog, QFileDialog, QInputDialog, QMessageBox, QWidget

from rocviewer.io.formats import FORMATS
from rocviewer.io.project.ending import ENDING
from rocviewer.render.direction import isolated

PICTURES = "Pictures (*.png *.jpg *.jpeg *.svg)"


def data_files() -> str:
    """The filter for a dialog that opens data or a project."""
    endings = " ".join(f"*.{ending}" for file_format in FORMATS for ending in file_format.endings.split())
    return f"Data and projects (*{ENDING} {endings});;All files (*)"


@contextmanager
def _system_libraries() -> Iterator[None]:
    """A frozen build points the loader at its own libraries, which could break the viewer that it starts."""
    ours = os.environ.get("LD_LIBRARY_PATH") if getattr(sys, "frozen", False) else None
    if ours is not None:
        os.environ["LD_LIBRARY_PATH"] = os.environ.get("LD_LIBRARY_PATH_ORIG", "")
    try:
        yield
    finally:
        if ours is not None:
            os.environ["LD_LIBRARY_PATH"] = ours


class Prompts:
    """The modal dialogs of one window: messages, questions, and choosing files and printers."""

    def __init__(self, parent: QWidget) -> None:
        self._parent = parent

    def run(self, dialog: QDialog) -> bool:
        """Shows the dialog, and says if it was accepted. It can be read until control returns to the event loop."""
        accepted = dialog.exec() == QDialog.DialogCode.Accepted
        dialog.deleteLater()
        return accepted

    def tell(self, title: str, message: str) -> None:
        """Shows a warning, and waits until it is closed."""
        box = self._box(title, message, QMessageBox.Icon.Warning)
        box.addButton("Close", QMessageBox.ButtonRole.RejectRole)
        self.run(box)

    def ask(self, title: str, message: str, yes: str) -> bool:
        """Whether the user pressed the button named `yes`. Cancel is the default."""
        box = self._box(title, message, QMessageBox.Icon.NoIcon)
        agreed = box.addButton(yes, QMessageBox.ButtonRole.AcceptRole)
        box.setDefaultButton(box.addButton("Cancel", QMessageBox.ButtonRole.RejectRole))
        self.run(box)
        return box.clickedButton() is agreed

    def choose(self, title: str, message: str, answers: Sequence[str]) -> str:
        """The answer that the user picks. The first is the default, and the last is what closing the question means."""
        box = self._box(title, message, QMessageBox.Icon.NoIcon)
        kind = QMessageBox.ButtonRole
        roles = [kind.AcceptRole, *(kind.DestructiveRole for _ in answers[1:-1]), kind.RejectRole]
        buttons = [box.addButton(answer, role) for answer, role in zip(answers, roles, strict=True)]
        box.setDefaultButton(buttons[0])
        self.run(box)
        for answer, button in zip(answers, buttons, strict=True):
            if box.clickedButton() is button:
                return answer
        return answers[-1]

    def printer(self, printer: QPrinter) -> bool:
        """Lets the user set the printer up, and says whether to go on and print."""
        dialog = QPrintDialog(printer, self._parent)
        dialog.setOption(QPrintDialog.PrintDialogOption.PrintPageRange, False)
        return self.run(dialog)

    def _box(self, title: str, message: str, icon: QMessageBox.Icon) -> QMessageBox:
        box = QMessageBox(self._parent)
        box.setIcon(icon)
        box.setWindowTitle(title)
        box.setTextFormat(Qt.TextFormat.PlainText)
        box.setText(isolated(message))
        return box

    def text(self, title: str, current: str) -> str | None:
        """The new name that the user types in place of `current`, or None if they cancel."""
        dialog = QInputDialog(self._parent)
        dialog.setWindowTitle(title)
        dialog.setLabelText("Name")
        dialog.setTextValue(current)
        dialog.setOkButtonText("Rename")
        dialog.resize(380, dialog.sizeHint().height())
        return dialog.textValue() if self.run(dialog) else None

    def file_to_open(self, folder: Path | None, title: str = "Open", kinds: str = "") -> Path | None:
        """The file that the user picks, or None if they cancel. `kinds` is a filter; the default is data files."""
        name, _ = QFileDialog.getOpenFileName(self._parent, title, str(folder or Path.home()), kinds or data_files())
        return Path(name) if name else None

    def file_to_save(self, title: str, suggested: Path, kinds: dict[str, str]) -> Path | None:
        """Where the user wants to save, or None if they cancel.

        `kinds` maps endings to their names. The caller checks an ending that was typed, and asks before replacing.
        """
        names = {name: [ending for ending in kinds if kinds[ending] == name] for name in kinds.values()}
        filters = {f"{name} (*{' *'.join(endings)})": endings[0] for name, endings in names.items()}
        options = QFileDialog.Option.DontConfirmOverwrite
        name, chosen = QFileDialog.getSaveFileName(self._parent, title, str(suggested), ";;".join(filters), "", options)
        if not name:
            return None
        has_ending = re.fullmatch(r"\.[A-Za-z]{2,4}", Path(name).suffix)
        if not has_ending:
            name += filters.get(chosen, next(iter(kinds)))
        return Path(name)

    def show_file(self, path: Path) -> None:
        """Opens the file in the system's program for it, or says that there is none."""
        with _system_libraries():
            opened = QDesktopServices.openUrl(QUrl.fromLocalFile(str(path)))
        if not opened:
            self.tell("No program for this file", f"This computer has no program set to open {path}.")
