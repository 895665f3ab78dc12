"""A document, typeset into pages that can be painted on a PDF, a printer or a preview."""

from collections.abc import Callable
from dataclasses import replace
from itertools import pairwise

from PySide6.QtCore import QRectF, QSizeF
from PySide6.QtGui import QColor, QImage, QPagedPaintDevice, QPageSize, QPainter

from rocviewer.document.blocks import Block, Contents, Document, SideBySide, Text, heading, is_note_on
from rocviewer.document.figures.palette import PRINT
from rocviewer.document.kinds import COUNT, TEXT
from rocviewer.document.tables import ResultColumn, tabulate
from rocviewer.render.fonts import Face, start_drawing
from rocviewer.render.paginate import paginate
from rocviewer.render.text import draw_fitted
from rocviewer.render.typeset import strips
from rocviewer.support.progress import WINDOW_PRIORITY, Progress

DPI = 96  # one unit is then a screen pixel, so figures are laid out alike everywhere
PAPERS = {"a4": QPageSize.PageSizeId.A4, "letter": QPageSize.PageSizeId.Letter}
HINTS = (
    QPainter.RenderHint.Antialiasing | QPainter.RenderHint.TextAntialiasing | QPainter.RenderHint.SmoothPixmapTransform
)
_SIDE_MARGIN = 56
_TOP_MARGIN = 46
_BOTTOM_MARGIN = 58
_LONGEST_WITHOUT_CONTENTS = 6
_CONTENTS = heading("Contents")


class Pages:
    """A document laid out on its paper. One that `is_long` has its list of contents filled in."""

    def __init__(self, document: Document) -> None:
        start_drawing()
        self._document = document
        self.size = QSizeF(QPageSize(PAPERS[document.paper]).sizePixels(DPI))
        self._width = self.size.width() - 2 * _SIDE_MARGIN
        self._room = self.size.height() - _TOP_MARGIN - _BOTTOM_MARGIN
        parts = [list(strips([block], self._width, self._room)) for block in document.blocks]
        for (above, block), part in zip(pairwise(document.blocks), parts[1:], strict=True):
            if is_note_on(block, above):
                part[0] = replace(part[0], never_alone=True)
        self._pages = paginate([strip for part in parts for strip in part], self._room)
        self.is_long = len(self) > _LONGEST_WITHOUT_CONTENTS and Contents() in document.blocks
        # The list of contents moves what follows it, so its page numbers are only right the second time.
        if self.is_long:
            for _ in range(2):
                parts[document.blocks.index(Contents())] = list(strips(self._contents(), self._width, self._room))
                self._pages = paginate([strip for part in parts for strip in part], self._room)

    def headings(self) -> list[tuple[Text, int]]:
        """The headings after page 1, each with the index of its page."""
        placed = ((strip.heading, index) for index, page in enumerate(self._pages) for strip, _ in page)
        return [(text, index) for text, index in placed if text and index]

    def _contents(self) -> list[Block]:
        entries = [entry for entry in self.headings() if entry[0] != _CONTENTS]
        columns: list[ResultColumn[tuple[Text, int]]] = [
            ResultColumn("", "Section", TEXT, lambda item: item[0].text, 7),
            ResultColumn("", "Page", COUNT, lambda item: item[1] + 1),
        ]
        middle = (len(entries) + 1) // 2
        halves = entries[:middle], entries[middle:]
        left, right = (replace(tabulate("Contents", columns, half), has_header=False) for half in halves)
        return [_CONTENTS, SideBySide((left,), (right,))]

    def __len__(self) -> int:
        return len(self._pages)

    def _parts_on(self, index: int) -> list[str]:
        """The footers of the parts that have something on this page."""
        earlier = [strip.footer for page in self._pages[:index] for strip, _ in page if strip.starts_page]
        page = [strip for strip, _ in self._pages[index]]
        continued = [] if page and page[0].starts_page else earlier[-1:]
        return [*continued, *(strip.footer for strip in page if strip.starts_page)]

    def _paint(self, painter: QPainter, index: int) -> None:
        for strip, top in self._pages[index]:
            WINDOW_PRIORITY.give_way()
            strip.paint(painter, _SIDE_MARGIN, _TOP_MARGIN + top)
        foot = QRectF(_SIDE_MARGIN, self.size.height() - _BOTTOM_MARGIN + 14, self._width, 14)
        about = " · ".join(filter(None, (*self._parts_on(index), self._document.title)))
        draw_fitted(painter, foot.adjusted(0, 0, -270, 0), about, Face(10), PRINT.muted, "left")
        where = f"{self._document.footer} · page {index + 1} of {len(self)}"
        draw_fitted(painter, foot, where, Face(10), PRINT.muted, "right")

    def image(self, index: int, height: int) -> QImage:
        """The page at this index as a picture, `height` pixels tall."""
        scale = height / self.size.height()
        image = QImage((self.size * scale).toSize(), QImage.Format.Format_RGB32)
        image.fill(QColor(PRINT.paper))
        with QPainter(image) as painter:
            painter.setRenderHints(HINTS)
            painter.scale(scale, scale)
            self._paint(painter, index)
        return image

    def print_on(
        self, device: QPagedPaintDevice, progress: Progress, abandon: Callable[[], object] = lambda: None
    ) -> bool:
        """Paints every page on the device, shrunk to fit its paper, and says whether it took them all.

        If it did not, `abandon` is called, and may withdraw the job.
        """
        painter = QPainter()
        is_whole = False
        if not painter.begin(device):
            return False
        try:
            painter.setRenderHints(HINTS)
            scale = min(device.width() / self.size.width(), device.height() / self.size.height())
            painter.scale(scale, scale)
            for index in range(len(self)):
                progress(index / len(self))
                if index and not device.newPage():
                    return False
                self._paint(painter, index)
            is_whole = True
        finally:
            if not is_whole:
                abandon()
            has_ended = painter.end()
        return has_ended
