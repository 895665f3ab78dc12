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
    endings = " ".join(f"*.{ending}" for one in FORMATS for ending in one.endings.split())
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
    def __init__(self, parent: QWidget) -> None:
        self._parent = parent

    def run(self, dialog: QDialog) -> bool:
        """Whether the user accepted. The dialog can be read until control returns to the event loop."""
        accepted = dialog.exec() == QDialog.DialogCode.Accepted
        dialog.deleteLater()
        return accepted

    def tell(self, title: str, message: str) -> None:
        box = self._box(title, message, QMessageBox.Icon.Warning)
        box.addButton("Close", QMessageBox.ButtonRole.RejectRole)
        self.run(box)

    def ask(self, title: str, message: str, yes: str) -> bool:
        box = self._box(title, message, QMessageBox.Icon.NoIcon)
        agreed = box.addButton(yes, QMessageBox.ButtonRole.AcceptRole)
        box.setDefaultButton(box.addButton("Cancel", QMessageBox.ButtonRole.RejectRole))
        self.run(box)
        return box.clickedButton() is agreed

    def choose(self, title: str, message: str, answers: Sequence[str]) -> str:
        """The first answer is the default, and the last is what closing the question means."""
        box = self._box(title, message, QMessageBox.Icon.NoIcon)
        role = QMessageBox.ButtonRole
        roles = [role.AcceptRole, *[role.DestructiveRole] * (len(answers) - 2), role.RejectRole]
        buttons = [box.addButton(answer, one) for answer, one in zip(answers, roles, strict=True)]
        box.setDefaultButton(buttons[0])
        self.run(box)
        return next(
            (answer for answer, one in zip(answers, buttons, strict=True) if box.clickedButton() is one), answers[-1]
        )

    def printer(self, printer: QPrinter) -> bool:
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
        dialog = QInputDialog(self._parent)
        dialog.setWindowTitle(title)
        dialog.setLabelText("Name")
        dialog.setTextValue(current)
        dialog.setOkButtonText("Rename")
        dialog.resize(380, dialog.sizeHint().height())
        return dialog.textValue() if self.run(dialog) else None

    def file_to_open(self, folder: Path | None, title: str = "Open", kinds: str = "") -> Path | None:
        name, _ = QFileDialog.getOpenFileName(self._parent, title, str(folder or Path.home()), kinds or data_files())
        return Path(name) if name else None

    def file_to_save(self, title: str, suggested: Path, kinds: dict[str, str]) -> Path | None:
        """`kinds` maps endings to their names. The caller checks an ending that was typed, and asks before
        replacing.
        """
        names = {name: [ending for ending in kinds if kinds[ending] == name] for name in kinds.values()}
        filters = {f"{name} (*{' *'.join(endings)})": endings[0] for name, endings in names.items()}
        options = QFileDialog.Option.DontConfirmOverwrite
        name, chosen = QFileDialog.getSaveFileName(self._parent, title, str(suggested), ";;".join(filters), "", options)
        if not name:
            return None
        return Path(
            name
            if re.fullmatch(r"\.[A-Za-z]{2,4}", Path(name).suffix)
            else name + filters.get(chosen, next(iter(kinds)))
        )

    def show_file(self, path: Path) -> None:
        with _system_libraries():
            opened = QDesktopServices.openUrl(QUrl.fromLocalFile(str(path)))
        if not opened:
            self.tell("No program for this file", f"This computer has no program set to open {path}.")
