"""Asks for a few typed values, and refuses bad ones in place."""

from collections.abc import Callable
from typing import Generic, TypeVar

from PySide6.QtWidgets import QLineEdit, QWidget
from typing_extensions import override

from rocviewer.gui.dialogs.base import Dialog, form
from rocviewer.gui.widgets.basics import label
from rocviewer.gui.widgets.prompts import Prompts
from rocviewer.support.errors import InputError

T = TypeVar("T")


class EntryDialog(Dialog, Generic[T]):
    """A note over some fields. Once it is accepted, `value` holds what `parse` made of their texts."""

    def __init__(self, parent: QWidget, title: str, note: str, fields: dict[str, str], parse: Callable[..., T]) -> None:
        """`fields` maps labels to first values, and `parse` gets their texts in that order."""
        super().__init__(parent, title, "Apply")
        self._parse = parse
        self.value: T | None = None
        self.fields = [QLineEdit(text, maxLength=80) for text in fields.values()]
        self.fields[0].selectAll()
        self.problem.setMinimumHeight(32)
        self.arrange(label(note, wrap=True), form(*zip(fields, self.fields, strict=True)), self.problem, self.buttons())
        self.setMinimumWidth(440)

    @override
    def accept(self) -> None:
        try:
            self.value = self._parse(*(field.text() for field in self.fields))
        except InputError as error:
            self.problem.setText(str(error))
            return
        super().accept()


def entered(
    parent: QWidget, prompts: Prompts, title: str, note: str, fields: dict[str, str], parse: Callable[..., T]
) -> T | None:
    """What the user typed, parsed; or None if they cancel."""
    dialog = EntryDialog(parent, title, note, fields, parse)
    return dialog.value if prompts.run(dialog) else None
