"""Shows a document's blocks as widgets. During a drag the widgets stay, and only what differs is drawn again."""

from collections.abc import Callable, Iterable, Sequence
from typing import Any

from PySide6.QtGui import QPainter, QPaintEvent, QResizeEvent
from PySide6.QtWidgets import QFrame, QVBoxLayout, QWidget
from typing_extensions import override

from rocviewer.document.blocks import Block, Flow, Listing, Matrix, Picture, SideBySide, Text
from rocviewer.document.tables import ResultTable
from rocviewer.gui.plot.figure_view import FigureView
from rocviewer.gui.plot.handle_view import HandleView
from rocviewer.gui.plot.picked_cases import LeaveOut
from rocviewer.gui.session.session import Session
from rocviewer.gui.widgets.basics import clear, column, frame, row
from rocviewer.gui.widgets.labels import ElidedLabel, WrappedLabel
from rocviewer.gui.widgets.listing_table import ListingTable
from rocviewer.gui.widgets.live_table import ReportTable
from rocviewer.gui.widgets.matrix import MatrixView
from rocviewer.gui.widgets.painting import paint_later
from rocviewer.gui.widgets.theme import colours
from rocviewer.render.flow import FlowLayout

Exportable = Callable[[QWidget, str], QWidget]  # gives a figure the buttons that save it
_ROLES = {"finding": "strong", "body": "", "note": "muted", "notice": "error"}  # every other style is a heading
_WIDEST_SIDE = 480
_WIDEST_FLOW = 900
_FLOW_SCALE = 1.3  # The diagram is laid out for print, where text is smaller.


class FlowView(QWidget):
    """The diagram of the flow of cases, as tall as its width makes it."""

    def __init__(self) -> None:
        super().__init__()
        self.flow: Flow | None = None
        self.setAccessibleName("Flow of cases")

    def _layout(self, flow: Flow) -> FlowLayout:
        return FlowLayout(flow, min(self.width(), _WIDEST_FLOW) / _FLOW_SCALE, colours())

    def show_flow(self, flow: Flow) -> None:
        """Shows the diagram, and words it for a screen reader."""
        self.flow = flow
        self.setAccessibleDescription(" ".join(_flow_texts(flow)))
        self.setFixedHeight(round(self._layout(flow).height * _FLOW_SCALE) + 4)
        self.update()

    @override
    def resizeEvent(self, event: QResizeEvent) -> None:
        if self.flow:
            self.show_flow(self.flow)

    @override
    def paintEvent(self, event: QPaintEvent) -> None:
        if self.flow:
            with QPainter(self) as painter:
                painter.setRenderHint(QPainter.RenderHint.Antialiasing)
                painter.scale(_FLOW_SCALE, _FLOW_SCALE)
                self._layout(self.flow).paint(painter, max(self.width() - _WIDEST_FLOW, 0) / 2 / _FLOW_SCALE, 1)


class _Halves(QFrame):
    """Two widgets side by side. The right takes more than its share where its tables would scroll sideways."""

    def __init__(self, left: QWidget, right: QWidget, left_share: float) -> None:
        super().__init__()
        self._sides = row(left, right, spacing=0)
        self._left_share = left_share
        self._tables = right.findChildren(ReportTable)
        self.setLayout(self._sides)

    def divide(self) -> None:
        needed = (table.narrowest for table in self._tables)
        right = max([round(self.width() * (1 - self._left_share)), *needed])
        self._sides.setStretch(0, max(self.width() - right, 1))
        self._sides.setStretch(1, right)

    @override
    def resizeEvent(self, event: QResizeEvent) -> None:
        self.divide()


def _flow_texts(flow: Flow) -> list[str]:
    return [flow.text, flow.left_out, *(text for branch in flow.branches for text in _flow_texts(branch))]


def _outline(block: Block) -> object:
    """What a block's widgets are built from. The rest of it can change without building them again."""
    if isinstance(block, SideBySide):
        return tuple(map(_outline, block.left)), tuple(map(_outline, block.right))
    if isinstance(block, Picture):
        return block.kind, block.height, block.figure.base.square, bool(block.handles or block.pick)
    if isinstance(block, ResultTable):
        return ResultTable, block.title
    return type(block), block.style if isinstance(block, Text) else None


def _flattened(blocks: Iterable[Block]) -> list[Block]:
    flat: list[Block] = []
    for block in blocks:
        if isinstance(block, SideBySide):
            flat += _flattened((*block.left, *block.right))
        else:
            flat.append(block)
    return flat


def _grows(block: Block) -> bool:
    return isinstance(block, Listing) or any(
        isinstance(inner, Picture) and (inner.fills or inner.figure.base.square) for inner in _flattened([block])
    )


class BlocksView(QWidget):
    """A column of texts, tables and figures: one widget for each block."""

    def __init__(self, session: Session, exportable: Exportable) -> None:
        super().__init__()
        self._session = session
        self._exportable = exportable
        self.leave_out: LeaveOut | None = None  # on a page where picked cases can be left out
        self._outline: list[object] = []
        self._updates: list[Callable[[Any], object]] = []
        self._halves: list[_Halves] = []
        self._lines = column(spacing=8)
        self.setLayout(self._lines)

    def show_blocks(self, blocks: Sequence[Block]) -> None:
        """Shows the blocks. The widgets are built again only if the kinds or the order of the blocks change."""
        outline = [_outline(block) for block in blocks]
        if outline != self._outline:
            self._outline = outline
            self._updates = []
            self._halves = []
            paint_later(self)
            clear(self._lines)
            self._fill(self._lines, blocks)
        for update, block in zip(self._updates, _flattened(blocks), strict=True):
            update(block)
        if not self._session.is_mid_gesture:  # A plot must not move under the mouse.
            for halves in self._halves:
                halves.divide()

    def is_held(self) -> bool:
        """Whether a mouse button is down on one of its figures."""
        return any(view.is_held for view in self.findChildren(HandleView))

    def _fill(self, layout: QVBoxLayout, blocks: Sequence[Block]) -> QVBoxLayout:
        for block in blocks:
            widget = self._widget(block)
            layout.addWidget(widget, 1 if _grows(block) else 0)
            if layout is self._lines:
                widget.show()  # Left to the event loop, the page would flash empty first.
        if not any(map(_grows, blocks)):
            layout.addStretch(1)
        return layout

    def _widget(self, block: Block) -> QWidget:
        if isinstance(block, SideBySide):
            left = frame(self._fill(column(), block.left))
            right = frame(self._fill(column() if any(map(_grows, block.right)) else column(None), block.right))
            if not any(map(_grows, block.right)):
                right.setMaximumWidth(_WIDEST_SIDE)
            self._halves.append(_Halves(left, right, block.left_share))
            return self._halves[-1]
        if isinstance(block, Picture):
            return self._picture(block)
        if isinstance(block, ResultTable):
            table = ReportTable(block.title)
            self._updates.append(table.show_table)
            return table
        if isinstance(block, Listing):
            listing = ListingTable(block.title)
            self._updates.append(listing.show_listing)
            return listing
        if isinstance(block, Flow):
            flow = FlowView()
            self._updates.append(flow.show_flow)
            return flow
        if isinstance(block, Matrix):
            matrix = MatrixView(is_clickable=False)
            self._updates.append(matrix.show_matrix)
            return matrix
        assert isinstance(block, Text), f"the window cannot show a {type(block).__name__}"
        if block.style in _ROLES:
            paragraph = WrappedLabel(_ROLES[block.style])
            self._updates.append(lambda text: paragraph.show_text(text.text))
            return paragraph
        line = ElidedLabel("strong")
        self._updates.append(lambda text: line.show_text(text.text))
        return line

    def _picture(self, block: Picture) -> QWidget:
        name = block.figure.base.x.label
        view = HandleView(self._session, name, self.leave_out) if block.handles or block.pick else FigureView(name)
        if _grows(block):
            view.setMinimumSize(230, round(block.height))
        else:
            view.setFixedHeight(round(block.height))
        self._updates.append(
            view.show_picture if isinstance(view, HandleView) else lambda picture: view.show_figure(picture.figure)
        )
        return self._exportable(view, block.kind) if block.kind else view
