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
from rocviewer.render.shapes import pen

Item = QWidget | QLayout | int | None  # a number is a gap, and None a stretch
Margins = tuple[int, int, int, int]
L = TypeVar("L", bound=QBoxLayout)


def set_role(widget: QWidget, role: str, name: str = "role") -> None:
    if widget.property(name) != role:
        widget.setProperty(name, role)
        widget.style().unpolish(widget)
        widget.style().polish(widget)
        widget.update()


def paint_focus(painter: QPainter, box: QRectF, colour: str) -> None:
    painter.setPen(pen(colour, 1.5))
    painter.setBrush(Qt.BrushStyle.NoBrush)
    painter.drawRect(box.adjusted(0.75, 0.75, -0.75, -0.75))


class _Label(QLabel):
    @override
    def setText(self, text: str) -> None:
        super().setText(isolated(text))


def label(text: str = "", role: str = "", wrap: bool = False) -> QLabel:
    made = _Label()
    made.setTextFormat(Qt.TextFormat.PlainText)
    made.setText(text)
    made.setProperty("role", role)
    made.setWordWrap(wrap)
    return made


def button(text: str, on_click: Callable[[], object] | None = None, role: str = "", tip: str = "") -> QPushButton:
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
    """For a menu's command. One that is on or off becomes a tick."""
    text = action.text().replace("&", "")
    if not action.isCheckable():
        return button(text, action.trigger)
    tick = checkbox(text, action.isChecked())
    tick.clicked.connect(action.trigger)
    action.toggled.connect(tick.setChecked)
    return tick


def checkbox(text: str, checked: bool) -> QCheckBox:
    made = QCheckBox(menu_text(text))
    made.setChecked(checked)
    return made


class _Combo(QComboBox):
    @override
    def wheelEvent(self, event: QWheelEvent) -> None:
        """Scrolling a sidebar past it must not change the study."""
        event.ignore()


def combo(name: str, options: Iterable[tuple[str, object]] = (), characters: int = 0) -> QComboBox:
    """`characters` fixes the width, so that one long name or thousands of short ones are not measured."""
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
    """The names start at `first`. An entry before them stands for none."""
    model = box.model()
    if name is None or box.currentIndex() < first or box.currentText() != name:
        exactly = Qt.MatchFlag.MatchExactly | Qt.MatchFlag.MatchCaseSensitive
        found = model.match(model.index(first, 0), Qt.ItemDataRole.DisplayRole, name, 1, exactly) if name else []
        box.setCurrentIndex(found[0].row() if found else first - 1)


def select(box: QComboBox, value: object) -> None:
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
            layout.addWidget(item, int(isinstance(item, ElidedLabel) and isinstance(layout, QHBoxLayout)))
    return layout


def row(*items: Item, spacing: int = 6, margins: Margins = (0, 0, 0, 0)) -> QHBoxLayout:
    return _filled(QHBoxLayout(), items, spacing, margins)


def column(*items: Item, spacing: int = 6, margins: Margins = (0, 0, 0, 0)) -> QVBoxLayout:
    return _filled(QVBoxLayout(), items, spacing, margins)


def frame(layout: QLayout | None = None, role: str = "") -> QFrame:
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
    while layout.count() > keep:
        item = layout.takeAt(keep)
        if item and (widget := item.widget()):
            widget.hide()
            widget.deleteLater()
