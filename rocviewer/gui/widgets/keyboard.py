"""Tab goes through a window in the order in which it is laid out, and Enter presses the button that has the focus.

Qt's own order is that in which the widgets were made, which puts every list that fills later at the very end.
"""

from collections.abc import Iterator
from typing import cast

from PySide6.QtCore import QEvent, QObject, QPoint, Qt
from PySide6.QtGui import QKeyEvent, QKeySequence
from PySide6.QtWidgets import (
    QAbstractButton,
    QCheckBox,
    QFormLayout,
    QLayout,
    QLineEdit,
    QRadioButton,
    QScrollArea,
    QSplitter,
    QWidget,
)
from typing_extensions import override

_MARGIN = 30
_is_in_use = False


def is_in_use() -> bool:
    """Whether Tab has been pressed since a figure was last clicked, so that the user needs to see the focus."""
    return _is_in_use


def set_in_use(is_used: bool) -> None:
    """Records whether the user is working by keyboard, and so needs to see the focus."""
    global _is_in_use
    _is_in_use = is_used


def _within_layout(layout: QLayout) -> Iterator[QWidget]:
    places = list(range(layout.count()))
    if isinstance(layout, QFormLayout):  # It lists its rows as they were added, even one that was put at the top.
        places.sort(key=lambda place: cast(tuple[int, object], layout.getItemPosition(place))[0])
    for item in filter(None, map(layout.itemAt, places)):
        if widget := item.widget():
            yield from _within(widget)
        elif inner := item.layout():
            yield from _within_layout(inner)


def _within(widget: QWidget) -> Iterator[QWidget]:
    if not (widget.isVisible() and widget.isEnabled()):
        return
    yield widget
    if isinstance(widget, QScrollArea):
        yield from _within(widget.widget())
    elif isinstance(widget, QSplitter):
        for place in range(widget.count()):
            yield from _within(widget.widget(place))
    elif layout := widget.layout():
        yield from _within_layout(layout)


def move_focus(window: QWidget, forwards: bool, *parts: QWidget) -> bool:
    """Moves the focus on or back by one widget, among `parts` if any are given. False if none can take it.

    Qt also calls this when the focused widget goes away. The search then starts at that widget's parent.
    """
    widgets = [widget for part in parts or (window,) for widget in _within(part)]
    if not forwards:
        widgets.reverse()
    current: QWidget | None = window.focusWidget()
    if current in widgets:
        set_in_use(True)
    while current and current not in widgets:
        current = current.parentWidget()
    start = widgets.index(current) + 1 if current else 0
    for widget in widgets[start:] + widgets[:start]:
        if widget.focusPolicy() & Qt.FocusPolicy.TabFocus:
            widget.setFocus(Qt.FocusReason.TabFocusReason if forwards else Qt.FocusReason.BacktabFocusReason)
            reveal(widget)
            return True
    return False


def reveal(widget: QWidget, at: QPoint | None = None) -> None:
    """Scrolls whatever holds the widget until it, or this point of it, is in view."""
    holder = widget.parentWidget()
    while holder:
        if isinstance(holder, QScrollArea) and holder.widget().isAncestorOf(widget):
            if at is None:
                holder.ensureWidgetVisible(widget, 0, _MARGIN)
            else:
                holder.ensureVisible(0, widget.mapTo(holder.widget(), at).y(), 0, _MARGIN)
        holder = holder.parentWidget()


def press_focused_button(window: QWidget, event: QKeyEvent) -> bool:
    """Clicks the focused button if the key is Enter, and says whether it did.

    On a tick, or a toggle that is already on, Enter is left to the main button.
    """
    focused = window.focusWidget()
    if event.key() not in (Qt.Key.Key_Return, Qt.Key.Key_Enter) or not isinstance(focused, QAbstractButton):
        return False
    if isinstance(focused, QCheckBox | QRadioButton) or focused.isChecked():
        return False
    focused.click()
    return True


class ShortcutsPastFields(QObject):
    """Lets Undo, Redo and Export past a text field in which nothing is being typed. Qt's would keep them."""

    def follow(self, _left: QWidget | None, entered: QWidget | None) -> None:
        """Starts watching a text field of this window when the focus enters it."""
        if isinstance(entered, QLineEdit) and entered.window() is self.parent():
            entered.installEventFilter(self)

    @override
    def eventFilter(self, field: QObject, event: QEvent) -> bool:
        if not (event.type() == QEvent.Type.ShortcutOverride and isinstance(event, QKeyEvent)):
            return False
        is_travel = event.matches(QKeySequence.StandardKey.Undo) or event.matches(QKeySequence.StandardKey.Redo)
        is_export = (event.key(), event.modifiers()) == (Qt.Key.Key_E, Qt.KeyboardModifier.ControlModifier)
        return (is_travel or is_export) and isinstance(field, QLineEdit) and not field.isModified()
