"""A line for a formula, which completes names and marks a mistake where it is."""

import re
from collections.abc import Sequence

from PySide6.QtCore import QPoint, Qt
from PySide6.QtGui import QColor, QPainter, QPaintEvent
from PySide6.QtWidgets import QCompleter, QLineEdit
from typing_extensions import override

from rocviewer.data.formulas.evaluation import FUNCTIONS
from rocviewer.data.formulas.syntax import FormulaError, Span, column_text
from rocviewer.gui.widgets.basics import set_role
from rocviewer.gui.widgets.markup import tooltip
from rocviewer.gui.widgets.theme import colours
from rocviewer.support.errors import InputError

_BEGUN = re.compile(r"\[[^\]]*$|[^\W\d]\w*$")
_HELP = (
    "[Free PSA] / [Total PSA]",
    'Age >= 50 and Site in ("North", "East")',
    "if(Menopause = 1, HE4 / 140, HE4 / 70)",
    f"Functions: {', '.join(FUNCTIONS)}",
)


class FormulaEdit(QLineEdit):
    """A field that offers the names of functions and of these columns while a formula is typed."""

    def __init__(self, names: Sequence[str], text: str) -> None:
        super().__init__(text)
        self.setAccessibleName("Formula")
        self.setToolTip(tooltip(*_HELP))
        self.mistake: Span | None = None
        self._spelled = {f"{name}()": f"{name}(" for name in FUNCTIONS} | {name: column_text(name) for name in names}
        self.names = QCompleter(list(self._spelled), self)
        self.names.setWidget(self)
        self.names.setCaseSensitivity(Qt.CaseSensitivity.CaseInsensitive)
        self.names.activated.connect(self._complete)
        self.textEdited.connect(self._offer)
        self.textChanged.connect(lambda: self.show_error(None))

    def _begun(self) -> str:
        """The name that is being typed, unless it is within quotes."""
        typed = self.text()[: self.cursorPosition()]
        match = _BEGUN.search(typed)
        return match[0] if match and typed.count('"') % 2 == 0 else ""

    def _offer(self) -> None:
        begun = self._begun()
        popup = self.names.popup()
        self.names.setCompletionPrefix(begun.removeprefix("["))
        is_whole = self.names.completionCount() == 1 and self._spelled[self.names.currentCompletion()] == begun
        if begun and not is_whole:
            self.names.complete()
        elif popup:
            popup.hide()

    def _complete(self, name: str) -> None:
        self.cursorBackward(True, len(self._begun()))
        self.insert(self._spelled[name])
        if popup := self.names.popup():
            popup.hide()

    def show_error(self, error: InputError | None) -> None:
        """Underlines the part of the formula that the error is about. Any other error, or None, clears the mark."""
        self.mistake = error.span if isinstance(error, FormulaError) else None
        set_role(self, "true" if self.mistake else "false", "invalid")
        self.update()

    @override
    def paintEvent(self, event: QPaintEvent) -> None:
        super().paintEvent(event)
        if self.mistake is None:
            return
        # Ask Qt for the character at each pixel, because the text may have scrolled sideways.
        start, end = self.mistake
        places = [x for x in range(6, self.width() - 6) if start <= self.cursorPositionAt(QPoint(x, 0)) <= end]
        if places:
            longest = self.fontMetrics().horizontalAdvance(self.text()[start:end]) + 8
            with QPainter(self) as painter:
                width = min(places[-1] - places[0], longest)
                painter.fillRect(places[0], self.height() - 6, width, 2, QColor(colours().positive_ink))
