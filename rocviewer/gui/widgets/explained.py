"""A painted widget whose tooltip is worded only when it is asked for, by the mouse or from the keyboard."""

from PySide6.QtCore import QEvent, QPoint
from PySide6.QtGui import QHelpEvent
from PySide6.QtWidgets import QToolTip, QWidget
from typing_extensions import override

from rocviewer.gui.widgets.markup import tooltip


class Explained(QWidget):
    """The base of widgets whose tooltip depends on where it is asked for."""

    def explanation(self, at: QPoint) -> list[str]:
        """The lines of the tooltip for this point of the widget."""
        raise NotImplementedError

    def explain(self, at: QPoint) -> None:
        """Shows the tooltip for this point of the widget."""
        QToolTip.showText(self.mapToGlobal(at), tooltip(*self.explanation(at)), self)

    @override
    def event(self, event: QEvent) -> bool:
        if isinstance(event, QHelpEvent) and event.type() == QEvent.Type.ToolTip:
            self.explain(event.pos())
            return True
        return super().event(event)
