"""Small widgets and layouts, which always show the user's text as typed."""

from collections.abc import Callable, Iterable, Sequence
from typing import TypeVar

from PySide6.QtCore import QPoint, QRectF, QStringListModel, Qt
from PySide6.QtGui import QAction, QPainter, QWheelEvent
from PySide6.QtWidgets import (
    QAbstractButton,
    QBoxLayout,
    QCheckBox,
    QComboBox,
    QFrame,
    QHBoxLayout,
    QLabel,
    QLayout,
    QListView,
    QMenu,
    QPushButton,
    QScrollArea,
    QVBoxLayout,
    QWidget,
)
from typing_extensions import override

from rocviewer.gui.widgets.labels import ElidedLabel
from rocviewer.gui.widgets.markup import menu_text, tooltip
from rocviewer.render.direction import isolated

Item = QWidget | QLayout | int | None  # a number is a gap, and None a stretch
Margins = tuple[int, int, int, int]
L = TypeVar("L", bound=QBoxLayout)


def set_role(widget: QWidget, role: str, name: str = "role") -> None:
    """Changes the property by which the style sheet picks a widget's look, and restyles the widget."""
    if widget.property(name) != role:
        widget.setProperty(name, role)
        widget.style().unpolish(widget)
        widget.style().polish(widget)
        widget.update()


def paint_focus(painter: QPainter, box: QRectF, colour: str) -> None:
    """Draws the outline that shows where the keyboard's focus is, just inside the box."""
    from rocviewer.render.shapes import pen  # It brings in numpy, which the welcome page does not wait for.

    painter.setPen(pen(colour, 1.5))
    painter.setBrush(Qt.BrushStyle.NoBrush)
    painter.drawRect(box.adjusted(0.75, 0.75, -0.75, -0.75))


class _Label(QLabel):
    @override
    def setText(self, text: str) -> None:
        super().setText(isolated(text))


def label(text: str = "", role: str = "", wrap: bool = False) -> QLabel:
    """A label of plain text. `role` picks its look in the style sheet."""
    made = _Label()
    made.setTextFormat(Qt.TextFormat.PlainText)
    made.setText(text)
    made.setProperty("role", role)
    made.setWordWrap(wrap)
    return made


def button(text: str, on_click: Callable[[], object] | None = None, role: str = "", tip: str = "") -> QPushButton:
    """A push button that a click does not focus. `role` picks its look in the style sheet."""
    made = QPushButton(menu_text(text))
    made.setProperty("role", role)
    made.setAutoDefault(False)
    made.setFocusPolicy(Qt.FocusPolicy.TabFocus)  # a click leaves the arrow keys with the figure
    made.setToolTip(tooltip(tip))
    if role in ("link", "quiet", "icon"):
        made.setCursor(Qt.CursorShape.PointingHandCursor)
    if role == "icon":
        made.setAccessibleName(tip)
    if on_click:
        made.clicked.connect(lambda: on_click())
    return made


def action_button(action: QAction) -> QAbstractButton:
    """A button for a menu's command. One that is on or off becomes a tick."""
    text = action.text().replace("&", "")
    if not action.isCheckable():
        return button(text, action.trigger)
    tick = checkbox(text, action.isChecked())
    tick.clicked.connect(action.trigger)
    action.toggled.connect(tick.setChecked)
    return tick


def checkbox(text: str, checked: bool) -> QCheckBox:
    """A tick box, whose text may hold an ampersand."""
    made = QCheckBox(menu_text(text))
    made.setChecked(checked)
    return made


class _Combo(QComboBox):
    @override
    def wheelEvent(self, event: QWheelEvent) -> None:
        # Scrolling a sidebar past it must not change the study.
        event.ignore()


def combo(name: str, options: Iterable[tuple[str, object]] = (), characters: int = 0) -> QComboBox:
    """A drop-down list of texts with their values, which ignores the mouse wheel.

    `characters` fixes the width, so that one long name or thousands of short ones are not measured.
    """
    made = _Combo()
    made.setAccessibleName(name)
    made.setMaxVisibleItems(16)
    if characters:
        made.setSizeAdjustPolicy(QComboBox.SizeAdjustPolicy.AdjustToMinimumContentsLengthWithIcon)
        made.setMinimumContentsLength(characters)
    for text, value in options:
        made.addItem(isolated(text), value)
    return made


def list_columns(box: QComboBox, names: Sequence[str]) -> None:
    """Fills the box through one model, which stays quick with thousands of names."""
    box.setModel(QStringListModel(names, box))
    view = box.view()
    assert isinstance(view, QListView)
    view.setUniformItemSizes(True)
    view.setLayoutMode(QListView.LayoutMode.Batched)


def select_column(box: QComboBox, name: str | None, first: int = 0) -> None:
    """Selects a column by its exact name. The names start at `first`; an entry before them stands for none."""
    model = box.model()
    if name is None or box.currentIndex() < first or box.currentText() != name:
        exactly = Qt.MatchFlag.MatchExactly | Qt.MatchFlag.MatchCaseSensitive
        matches = model.match(model.index(first, 0), Qt.ItemDataRole.DisplayRole, name, 1, exactly) if name else []
        box.setCurrentIndex(matches[0].row() if matches else first - 1)


def select(box: QComboBox, value: object) -> None:
    """Selects the entry with this value, or else the first."""
    box.setCurrentIndex(max(box.findData(value), 0))


def _filled(layout: L, items: Iterable[Item], spacing: int, margins: Margins) -> L:
    layout.setSpacing(spacing)
    layout.setContentsMargins(*margins)
    for item in items:
        if item is None:
            layout.addStretch(1)
        elif isinstance(item, int):
            layout.addSpacing(item)
        elif isinstance(item, QLayout):
            layout.addLayout(item)
        else:
            stretches = isinstance(item, ElidedLabel) and isinstance(layout, QHBoxLayout)
            layout.addWidget(item, 1 if stretches else 0)
    return layout


def row(*items: Item, spacing: int = 6, margins: Margins = (0, 0, 0, 0)) -> QHBoxLayout:
    """Lays the items out from left to right. A number is a gap, and None a stretch."""
    return _filled(QHBoxLayout(), items, spacing, margins)


def column(*items: Item, spacing: int = 6, margins: Margins = (0, 0, 0, 0)) -> QVBoxLayout:
    """Lays the items out from top to bottom. A number is a gap, and None a stretch."""
    return _filled(QVBoxLayout(), items, spacing, margins)


def frame(layout: QLayout | None = None, role: str = "") -> QFrame:
    """A widget to hold a layout. `role` picks its look in the style sheet."""
    made = QFrame()
    made.setProperty("role", role)
    if layout is not None:
        made.setLayout(layout)
    return made


def opaque(layout: QLayout) -> QFrame:
    """A frame that fills its background, so that Qt does not repaint what is beneath it during a drag."""
    made = frame(layout)
    made.setAutoFillBackground(True)
    return made


def scrolled(layout: QLayout) -> QScrollArea:
    """An area in which the layout scrolls up and down, never sideways."""
    area = QScrollArea()
    area.setWidgetResizable(True)
    area.setFocusPolicy(Qt.FocusPolicy.NoFocus)
    area.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
    area.setWidget(frame(layout))
    return area


def pop_up(menu: QMenu, at: QPoint) -> None:
    """Shows a menu that was made for this once."""
    menu.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
    menu.popup(at)


def clear(layout: QLayout, keep: int = 0) -> None:
    """Deletes a layout's widgets, after its first `keep` items."""
    while layout.count() > keep:
        item = layout.takeAt(keep)
        if item and (widget := item.widget()):
            widget.hide()
            widget.deleteLater()
