"""The report's pages, drawn again a moment after each change."""

from PySide6.QtCore import Qt, QTimer
from PySide6.QtGui import QImage, QPixmap, QResizeEvent
from PySide6.QtWidgets import QLabel, QSizePolicy
from typing_extensions import override

from rocviewer.gui.pages.page import Page
from rocviewer.gui.session.session import Session
from rocviewer.gui.session.tasks import Runner
from rocviewer.gui.widgets.basics import button, clear, column, label, row, scrolled
from rocviewer.render.pages import Pages
from rocviewer.support.errors import InputError
from rocviewer.support.formatting import counted
from rocviewer.support.progress import Progress
from rocviewer.workflows.exporting import report_of

_PAGES_AT_ONCE = 8  # Each is a picture of several megabytes, so a longer report is turned through in parts.
_WIDEST_PAGE = 900
_MARGIN = 30


class PreviewPage(Page):
    """The report as it will be exported, painted on a worker a few pages at a time."""

    id = "preview"
    is_about = "cases"
    title = "Preview"
    phase = "report"
    has_distribution = False
    has_notices = False
    needs_test = False

    def __init__(self, session: Session, runner: Runner) -> None:
        super().__init__(session)
        self.setProperty("role", "backdrop")
        self.runner = runner
        self._first = 0
        self._drawn_from: object = None
        self.sheets: list[QLabel] = []
        self.about = label(role="muted", wrap=True)
        self.previous = button("◀ Earlier pages", lambda: self._turn(-1), "link")
        self.next = button("Later pages ▶", lambda: self._turn(1), "link")
        self._sheets = column(spacing=10)
        self._area = scrolled(column(self._sheets, None))
        self._area.setAccessibleName("Preview of the report")
        self._area.setFocusPolicy(Qt.FocusPolicy.StrongFocus)
        self._area.widget().setProperty("role", "backdrop")
        top = row(self.about, self.previous, self.next, spacing=12, margins=(4, 0, 14, 0))
        top.setStretch(0, 1)
        self.setLayout(column(top, self._area))
        self.setFocusProxy(self._area)
        self.timer = QTimer(self, singleShot=True, interval=200)
        self.timer.setObjectName("redraw")
        self.timer.timeout.connect(self._redraw)
        self._show_pages(([], 0, 0))

    @override
    def forget(self) -> None:
        if self._drawn_from:
            self._drawn_from = None
            self.timer.stop()
            self.runner.cancel()
            self._show_pages(([], 0, 0))

    @override
    def refresh(self) -> None:
        project = self.session.project
        drawn_from = project, project.place, self._page_width()
        if drawn_from != self._drawn_from:
            self._drawn_from = drawn_from
            self.timer.start(200 if self.sheets else 0)

    @override
    def resizeEvent(self, event: QResizeEvent) -> None:
        if self._drawn_from:
            self.refresh()

    def _page_width(self) -> int:
        return min(self.width() - _MARGIN, _WIDEST_PAGE)

    def _turn(self, step: int) -> None:
        self._first += step * _PAGES_AT_ONCE
        self._area.verticalScrollBar().setValue(0)
        self._redraw()

    def _redraw(self) -> None:
        project = self.session.project
        wanted = self._first
        width = self._page_width() * self.devicePixelRatio()

        def draw(progress: Progress) -> tuple[list[QImage], int, int]:
            pages = Pages(report_of(project, progress))
            images = []
            first = min(wanted, (len(pages) - 1) // _PAGES_AT_ONCE * _PAGES_AT_ONCE)
            for index in range(first, min(first + _PAGES_AT_ONCE, len(pages))):
                progress(None)
                images.append(pages.image(index, round(width * pages.size.height() / pages.size.width())))
            return images, first, len(pages)

        self.runner.start("Previewing", draw, self._show_pages, self._refuse)

    def _refuse(self, error: InputError) -> None:
        self._show_pages(([], 0, 0))
        self.about.setText(str(error))

    def _show_pages(self, drawn: tuple[list[QImage], int, int]) -> None:
        images, self._first, total = drawn
        clear(self._sheets, keep=len(images))
        del self.sheets[len(images) :]
        for _ in images[len(self.sheets) :]:
            sheet = QLabel(alignment=Qt.AlignmentFlag.AlignHCenter)
            self.sheets.append(sheet)
            sheet.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Fixed)
            self._sheets.addWidget(sheet)
        for number, (sheet, image) in enumerate(zip(self.sheets, images, strict=True), self._first + 1):
            image.setDevicePixelRatio(self.devicePixelRatio())
            sheet.setPixmap(QPixmap.fromImage(image))
            sheet.setAccessibleName(f"Page {number}")
        last = self._first + len(images)
        shown = counted(total, "page") if len(images) == total else f"Pages {self._first + 1} to {last} of {total}"
        self.about.setText(f"{shown}, as they will be exported." if total else "Preparing the preview…")
        self.previous.setVisible(self._first > 0)
        self.next.setVisible(last < total)
