"""One of the two classes in the left sidebar."""

from PySide6.QtCore import Qt, Signal
from PySide6.QtGui import QFontMetricsF, QKeyEvent, QPainter, QPaintEvent
from PySide6.QtWidgets import QLabel, QLineEdit, QStyle, QStyleOptionFrame, QWidget
from typing_extensions import override

from rocviewer.gui.widgets.basics import label, row
from rocviewer.gui.widgets.markup import tooltip
from rocviewer.model.project import LONGEST_NAME
from rocviewer.render.direction import isolated
from rocviewer.render.fonts import elided

_TEXT_INSET = 4


class _NameField(QLineEdit):
    """A field that shortens a name that is too long, instead of cutting it off, until it is being edited."""

    def shown_text(self) -> str:
        return elided(self.text(), QFontMetricsF(self.font()), self.width() - 2 * _TEXT_INSET)

    @override
    def paintEvent(self, event: QPaintEvent) -> None:
        if self.hasFocus() or (text := self.shown_text()) == self.text():
            super().paintEvent(event)
            return
        option = QStyleOptionFrame()
        self.initStyleOption(option)
        with QPainter(self) as painter:
            self.style().drawPrimitive(QStyle.PrimitiveElement.PE_PanelLineEdit, option, painter, self)
            painter.drawText(self.rect().adjusted(_TEXT_INSET, 0, 0, 0), Qt.AlignmentFlag.AlignVCenter, isolated(text))


class ClassRow(QWidget):
    """One class, with its name to edit in place."""

    renamed = Signal(str)
    finished = Signal()

    def __init__(self, side: str) -> None:
        super().__init__()
        self._shown = ""
        self._dot = QLabel()
        self.name = _NameField(maxLength=LONGEST_NAME)
        self.cases = label()
        self._dot.setFixedSize(8, 8)
        self.name.setProperty("role", "in-place")
        self.name.setAccessibleName(f"Name of the {side} class")
        self.name.editingFinished.connect(self._take)
        self.name.returnPressed.connect(self.finished)
        self.setLayout(row(self._dot, self.name, label(side, "muted"), self.cases, spacing=5))

    def show_class(self, name: str, labels: str, cases: int, colour: str) -> None:
        """Shows the class's name, size and colour. `labels` is what the file calls it, for the tooltip."""
        self._shown = name
        self._restore()
        self.name.setToolTip(tooltip(name, f"In the file: {labels}. Click to give these cases another name."))
        self._dot.setStyleSheet(f"background: {colour}; border-radius: 4px")
        self.cases.setText(f"{cases:,}")

    def _restore(self) -> None:
        self.name.setText(self._shown)
        self.name.setCursorPosition(0)

    def _take(self) -> None:
        """Reports a new name. The field goes back to the old one, which stays if the new one is refused."""
        typed = self.name.text()
        self._restore()
        if typed != self._shown:
            self.renamed.emit(typed)

    @override
    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() == Qt.Key.Key_Escape:
            self._restore()
            self.finished.emit()
        else:
            event.ignore()
