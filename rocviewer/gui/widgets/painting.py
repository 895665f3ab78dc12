"""When layouts and painting happen, so that neither is done twice nor holds up input for long."""

from PySide6.QtCore import QCoreApplication, QEvent, QTimer
from PySide6.QtWidgets import QWidget
from shiboken6 import isValid

_DEEPEST_LAYOUT = 6
_put_off: set[QWidget] = set()


def settle_layouts() -> None:
    """Qt passes a change of size up by one layout at each turn of the event loop, and would paint after each."""
    for _ in range(0 if _put_off else _DEEPEST_LAYOUT):
        QCoreApplication.sendPostedEvents(None, QEvent.Type.LayoutRequest)


def paint_later(widget: QWidget) -> None:
    """Filling a page, laying it out and painting it each take a while, so input gets a turn between them."""

    def lay_out() -> None:
        _put_off.discard(widget)
        settle_layouts()
        QTimer.singleShot(1, widget, paint)

    def paint() -> None:
        widget.setUpdatesEnabled(True)
        if parent := widget.parentWidget():
            parent.update()  # What the widget covered before it was laid out has not been painted either.

    if widget.updatesEnabled():
        widget.setUpdatesEnabled(False)
        _put_off.add(widget)
        QTimer.singleShot(1, lambda: lay_out() if isValid(widget) else _put_off.discard(widget))
