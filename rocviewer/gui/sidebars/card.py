"""One test in the list, with its thresholds while it is the active one."""

from collections.abc import Callable, Sequence
from functools import partial
from itertools import takewhile

from PySide6.QtCore import QPoint, QPointF, QRectF, Qt, Signal
from PySide6.QtGui import QColor, QContextMenuEvent, QMouseEvent, QPainter, QPaintEvent
from PySide6.QtWidgets import QAbstractButton, QCheckBox, QFrame, QMenu, QSizePolicy, QWidget
from typing_extensions import override

from rocviewer.assets import resource
from rocviewer.document.figures.palette import DARK
from rocviewer.document.figures.shapes import Dots
from rocviewer.document.kinds import INDEX
from rocviewer.document.phrases import cross_validated_text
from rocviewer.gui.commands.editing import Commands
from rocviewer.gui.session.session import Session
from rocviewer.gui.widgets.basics import button, clear, column, frame, label, paint_focus, row, set_role
from rocviewer.gui.widgets.labels import ElidedLabel
from rocviewer.gui.widgets.markup import tooltip
from rocviewer.gui.widgets.theme import colours
from rocviewer.model.results.threshold import ThresholdResult
from rocviewer.model.study import Address
from rocviewer.render.fonts import Face, text_width
from rocviewer.render.shapes import paint_dot
from rocviewer.render.text import draw_fitted
from rocviewer.support.formatting import DASH, percent

_LEAST_NAME = 22  # pixels
_MOST_VALUES = 2
MenuItems = list[tuple[str, Callable[[], object], bool]]


class NamedFigure(QAbstractButton):
    """A name on the left, which gives way, and a figure on the right."""

    double_clicked = Signal()

    def __init__(self) -> None:
        super().__init__()
        self.name = ""
        self.figure = ""
        self._bold = False
        self._dot = ""
        self.setFixedHeight(24)
        self.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        self.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Fixed)
        self.setCursor(Qt.CursorShape.PointingHandCursor)

    def show_text(self, name: str, figure: str, bold: bool, dot: str = "") -> None:
        """Shows the name and the figure. `dot` is the colour of a threshold's marker before them, if it has one."""
        if (name, figure, bold, dot) != (self.name, self.figure, self._bold, self._dot):
            self.name = name
            self.figure = figure
            self._bold = bold
            self._dot = dot
            # A drag then need not repaint the card beneath. It is set here, since each restyling clears it.
            self.setAttribute(Qt.WidgetAttribute.WA_OpaquePaintEvent, bool(dot))
            self.setAccessibleName(f"{name}, {figure}")
            self.setToolTip(tooltip(f"{name}: {figure}", "Double-click to rename."))
            self.update()

    @override
    def mouseDoubleClickEvent(self, event: QMouseEvent) -> None:
        self.double_clicked.emit()

    @override
    def paintEvent(self, event: QPaintEvent) -> None:
        palette = colours()
        box = QRectF(self.rect()).adjusted(18 if self._dot else 1, 0, -1, 0)
        figure_face = Face(13, self._bold or not self._dot, tabular=True)
        room = min(text_width(self.figure, figure_face) + 1, box.width() - _LEAST_NAME)
        with QPainter(self) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            if self._dot:
                painter.fillRect(self.rect(), QColor(palette.selection))
                dot = Dots((), (), self._dot, 5 if self._bold else 4, "ringed" if self._bold else "hollow")
                paint_dot(painter, QPointF(7, box.center().y()), dot, palette.paper)
            draw_fitted(painter, box.adjusted(0, 0, -room - 6, 0), self.name, Face(13, self._bold), palette.ink, "left")
            draw_fitted(
                painter, box.adjusted(box.width() - room, 0, 0, 0), self.figure, figure_face, palette.ink, "right"
            )
            if self.hasFocus():
                paint_focus(painter, QRectF(self.rect()), palette.accent)


def _brief(threshold: ThresholdResult) -> str:
    """A threshold's values in few words. One that differs by group is named after its column, so that is enough."""
    if len(threshold.groups) > _MOST_VALUES:
        return f"{len(threshold.groups)} values"
    return ", ".join(part.text for part in threshold.groups or [threshold])


def _pop_up(parent: QWidget, items: MenuItems, where: QPoint) -> None:
    menu = QMenu(parent.window())
    menu.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
    for text, run, enabled in items:
        action = menu.addAction(text)
        action.setEnabled(enabled)
        action.triggered.connect(lambda _checked=False, run=run: run())
    menu.popup(where)


class ThresholdRow(QWidget):
    """One of the active test's thresholds: a click activates it, and its menu renames or removes it."""

    def __init__(self, address: Address, session: Session, commands: Commands) -> None:
        super().__init__()
        self.address = address
        self._session = session
        self._commands = commands
        self.entry = NamedFigure()
        self.entry.clicked.connect(lambda: session.activate(address))
        self.entry.double_clicked.connect(partial(commands.rename_threshold, address))
        self.more = button("…", self._offer, "icon", "Rename or remove this threshold")
        self.setLayout(row(self.entry, self.more, spacing=2))

    def _offer(self, where: QPoint | None = None) -> None:
        has_others = len(self._session.result.thresholds) > 1
        items: MenuItems = [
            ("Rename…", partial(self._commands.rename_threshold, self.address), True),
            ("Remove", partial(self._commands.remove_threshold, self.address), has_others),
        ]
        _pop_up(self, items, where or self.more.mapToGlobal(self.more.rect().bottomLeft()))

    @override
    def contextMenuEvent(self, event: QContextMenuEvent) -> None:
        self._offer(event.globalPos())


class TestCard(QFrame):
    """A test's tick, name, AUC and direction. A click makes it the active test."""

    def __init__(self, test_id: int, session: Session, commands: Commands) -> None:
        super().__init__()
        self._id = test_id
        self._session = session
        self._commands = commands
        self._shown: object = None
        self.tick = QCheckBox()
        self.tick.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        self.tick.setToolTip(tooltip("Show this test in the figure and the report"))
        self.tick.clicked.connect(lambda visible: commands.show_test(test_id, visible))
        self.entry = NamedFigure()
        self.entry.clicked.connect(lambda: commands.choose_test(test_id))
        self.entry.double_clicked.connect(partial(commands.rename_test, test_id))
        self.direction = button("", partial(commands.flip_direction, test_id), "quiet", "Switch the direction")
        self.interval = label(role="muted")
        self.dominated = label("Never the best at any cost", "error")
        self.dominated.setToolTip(
            tooltip("No point of this curve is on the convex hull, so another test always does better.")
        )
        self.dominated.setIndent(23)
        self.cross_validated = label(role="small")
        self.cross_validated.setAlignment(Qt.AlignmentFlag.AlignRight)
        self.cross_validated.setToolTip(
            tooltip("A panel's own cases flatter it. This is the AUC to expect in new ones.")
        )
        self.in_use = ElidedLabel("muted")
        self._in_use_line = frame(row(self.in_use, margins=(23, 1, 0, 0)))
        self.rows: list[ThresholdRow] = []
        self._rows = column(spacing=0)
        self.add = button("+ Add threshold", commands.add_threshold, "link")
        self._thresholds = frame(column(self._rows, row(self.add, None), spacing=3, margins=(22, 4, 0, 2)))
        about = row(self.direction, None, self.interval, spacing=2, margins=(22, 0, 1, 0))
        self.tick.setFixedWidth(20)
        self.setLayout(
            column(
                row(self.tick, self.entry, spacing=2),
                about,
                self.cross_validated,
                self.dominated,
                self._in_use_line,
                self._thresholds,
                spacing=0,
                margins=(8, 5, 7, 6),
            )
        )

    def refresh(self, is_dominated: bool) -> None:
        """Shows the test as it is now. `is_dominated` says that no point of its curve is on the convex hull."""
        result = self._session.results.test(self._id)
        active = self._session.active
        is_active = active.test == self._id and result.test.visible
        colour = colours().colour(result.index)
        view = self._session.shown
        counted = view.results.test(self._id) if view.has(self._id) else result
        cross_validated = (
            cross_validated_text(view, counted) if counted.test.score.is_fitted and not view.is_validation else ""
        )
        figure = INDEX.text(counted.auc, "value")
        interval = INDEX.text(counted.auc, "interval")
        has_calls = self._session.shows_calls
        has_thresholds = has_calls and not result.is_yes_no
        if self._session.leader:
            figure = interval = cross_validated = ""
        elif not view.has(self._id):
            figure = DASH
            interval = "no results"
        elif counted.auc is None:
            figure = DASH
            interval = "AUC unknown"
        elif result.is_yes_no:  # Show its two rates: the AUC of one point is not comparable with a curve's.
            rates = (counted.in_use.metrics[key].value or 0 for key in ("sensitivity", "specificity"))
            words = self._session.view.words
            figure = " · ".join(percent(rate, 0) for rate in rates)
            interval = f"{words.sensitivity} · {words.specificity}"
            if not (words.is_agreement or result.test.score.made_from):
                interval = "sens. · spec."  # Its direction is on the same line.
        shown = (
            figure,
            interval,
            cross_validated,
            result.name,
            result.auc,
            result.curve.direction,
            result.test.visible,
            is_active,
            colour,
            is_dominated,
            has_calls,
        )
        if shown != self._shown:
            self._shown = shown
            set_role(self, "active" if is_active else "")
            self.tick.setChecked(result.test.visible)
            self.tick.setAccessibleName(f"Show {result.name}")
            self._colour_tick(colour)
            self.entry.show_text(result.name, figure, is_active)
            self.direction.setText(f"{result.curve.direction} is positive ↕")
            self.direction.setAccessibleName(f"{result.name}: {result.curve.direction} is positive")
            self.interval.setText(interval)
            self._thresholds.setVisible(is_active and has_thresholds)
            self.direction.setHidden(bool(result.test.score.made_from) or not has_calls)
            self.cross_validated.setText(f"cross-validated {cross_validated}")
            self.cross_validated.setVisible(bool(cross_validated))
            self.dominated.setVisible(is_dominated)
        self._in_use_line.setVisible(len(result.thresholds) > 1 and has_thresholds)
        value = "" if is_active else f" {_brief(result.in_use)}"  # The active test's rows give its values.
        self.in_use.show_text(f"In use: {result.in_use.name}{value}")
        self._show_rows(result.thresholds if is_active and has_thresholds else (), active, colour)

    def _colour_tick(self, colour: str) -> None:
        tick = resource("icons", "tick-dark.svg" if colours() is DARK else "tick.svg")
        style = (
            f"::indicator {{ border-color: {colour} }} "
            f'::indicator:checked {{ background: {colour}; image: url("{tick.as_posix()}") }}'
            f"::indicator:focus {{ border: 3px solid {colours().ink}; width: 10px; height: 10px }}"
        )
        if style != self.tick.styleSheet():  # Even the same style would have the sidebar laid out again.
            self.tick.setStyleSheet(style)

    def _show_rows(self, thresholds: Sequence[ThresholdResult], active: Address, colour: str) -> None:
        """Gives each threshold a row. The leading rows that still stand for the same thresholds are kept."""
        pairs = zip(self.rows, thresholds, strict=False)
        kept = len(list(takewhile(lambda pair: pair[0].address == pair[1].address, pairs)))
        clear(self._rows, keep=kept)
        del self.rows[kept:]
        for threshold in thresholds[len(self.rows) :]:
            self.rows.append(ThresholdRow(threshold.address, self._session, self._commands))
            self._rows.addWidget(self.rows[-1])
        for line, threshold in zip(self.rows, thresholds, strict=True):
            line.entry.show_text(threshold.name, _brief(threshold), threshold.address == active, colour)

    @override
    def mousePressEvent(self, event: QMouseEvent) -> None:
        if event.button() == Qt.MouseButton.LeftButton:
            self._commands.choose_test(self._id)

    @override
    def contextMenuEvent(self, event: QContextMenuEvent) -> None:
        visible = self.tick.isChecked()
        items: MenuItems = [
            ("Name and unit…", partial(self._commands.rename_test, self._id), True),
            ("Switch direction", partial(self._commands.flip_direction, self._id), self._session.shows_calls),
            ("Hide" if visible else "Show", partial(self._commands.show_test, self._id, not visible), True),
        ]
        _pop_up(self, items, event.globalPos())
