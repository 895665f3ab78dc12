"""When layouts and painting happen, so that neither is done twice nor holds up input for long."""

from PySide6.QtCore import QCoreApplication, QEvent, QTimer
from PySide6.QtWidgets import QWidget
from shiboken6 import isValid

_DEEPEST_LAYOUT = 6
_put_off: set[QWidget] = set()


def settle_layouts() -> None:
    """Finishes every pending layout now, unless a widget is waiting in `paint_later`.

    Qt passes a change of size up by one layout at each turn of the event loop, and would paint after each.
    """
    if _put_off:
        return
    for _ in range(_DEEPEST_LAYOUT):
        QCoreApplication.sendPostedEvents(None, QEvent.Type.LayoutRequest)


def paint_later(widget: QWidget) -> None:
    """Puts off laying a widget out, and then painting it, so that input gets a turn before each."""

    def lay_out() -> None:
        _put_off.discard(widget)
        if isValid(widget):  # It may have been deleted meanwhile.
            settle_layouts()
            QTimer.singleShot(1, widget, paint)

    def paint() -> None:
        widget.setUpdatesEnabled(True)
        if parent := widget.parentWidget():
            parent.update()  # What the widget covered before it was laid out has not been painted either.

    if widget.updatesEnabled():
        widget.setUpdatesEnabled(False)
        _put_off.add(widget)
        QTimer.singleShot(1, lay_out)
