"""A figure for a manuscript at its printed size, drawn again a moment after each change."""

from typing import NamedTuple

from PySide6.QtCore import Qt, QTimer
from PySide6.QtGui import QImage, QPixmap, QResizeEvent
from PySide6.QtWidgets import QLabel, QSizePolicy
from typing_extensions import override

from rocviewer.analyses.leader import Leader
from rocviewer.document.figures.shapes import Figure
from rocviewer.export.illustrations import figure_names, illustration
from rocviewer.gui.commands.figure_desk import FigureDesk
from rocviewer.gui.pages.page import CARD_MARGINS, Page
from rocviewer.gui.session.session import Session
from rocviewer.gui.widgets.basics import button, column, combo, label, list_columns, row, scrolled
from rocviewer.model.study import Study
from rocviewer.render.figure_files import sheet_image
from rocviewer.render.plates.sheet import Sheet
from rocviewer.support.errors import InputError
from rocviewer.support.progress import Progress
from rocviewer.workflows.exporting import view_of

_MARGIN = 44


class _Drawn(NamedTuple):
    image: QImage
    about: str
    caption: str
    curves: list[str]


class FiguresPage(Page):
    """Previews the study's figures, with the buttons that add, remove, copy and save one."""

    id = "figures"
    title = "Figures"
    phase = "report"
    has_distribution = False
    has_notices = False

    def __init__(self, session: Session, desk: FigureDesk) -> None:
        super().__init__(session)
        self._desk = desk
        self._drawn_from: object = None
        self.figures = combo("Figure", characters=20)
        self.figures.setMinimumWidth(70)
        self.figures.activated.connect(desk.turn_to)
        self.remove = button("Remove", desk.remove)
        self.save = button("Save figure…", desk.save, "primary")
        self.copy = button("Copy", desk.copy)
        self.about = label(role="muted", wrap=True)
        self.problem = label(role="prompt", wrap=True)
        self.picture = QLabel(alignment=Qt.AlignmentFlag.AlignHCenter)
        self.caption = label(wrap=True)
        self.picture.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Fixed)
        self.picture.setAccessibleName("The figure")
        self._copy_caption = button("Copy the caption", lambda: desk.copy_caption(self.caption.text()), "link")
        self.enlarged = button("Enlarge", role="link")
        self.enlarged.setCheckable(True)
        self.enlarged.toggled.connect(self.refresh)
        about = row(self.about, self.enlarged, spacing=12)
        about.setStretch(0, 1)
        area = scrolled(
            column(self.problem, self.picture, self.caption, row(self._copy_caption, None), None, spacing=10)
        )
        tools = row(self.figures, button("New figure", desk.add), self.remove, None, self.copy, self.save, spacing=4)
        self.setLayout(column(tools, about, area, spacing=8, margins=CARD_MARGINS))
        self.timer = QTimer(self, singleShot=True)
        self.timer.setObjectName("redraw")
        self.timer.timeout.connect(self._redraw)
        desk.turned.connect(self._follow)
        self.problem.hide()

    @override
    def suits(self, leader: type[Leader], study: Study) -> bool:
        return bool(leader.figures or study.figures)

    @override
    def forget(self) -> None:
        if self._drawn_from:
            self._drawn_from = None
            self.timer.stop()
            self._desk.runner.cancel()
            self.picture.clear()

    @override
    def refresh(self) -> None:
        desk = self._desk
        names = figure_names()
        titles = (" + ".join(names[part.kind].replace("&", "") for part in plan.parts) for plan in desk.plans)
        list_columns(self.figures, [f"{number}. {title}" for number, title in enumerate(titles, 1)])
        self.figures.setCurrentIndex(desk.place)
        self.remove.setEnabled(bool(self.session.study.figures))
        self.enlarged.setText("Show at printed size" if self.enlarged.isChecked() else "Enlarge")
        drawn_from = self.session.project, desk.plan, self.width(), self.enlarged.isChecked()
        if drawn_from != self._drawn_from:
            self._drawn_from = drawn_from
            self.timer.start(60)

    @override
    def resizeEvent(self, event: QResizeEvent) -> None:
        if self._drawn_from:
            self.refresh()

    def _redraw(self) -> None:
        plan = self._desk.plan
        project = self.session.project
        room = self.width() - _MARGIN
        ratio = self.devicePixelRatio()
        is_enlarged = self.enlarged.isChecked()
        true_dpi = min(max(self.screen().physicalDotsPerInch(), 90), 200)  # Some screens report nonsense.

        def draw(progress: Progress) -> _Drawn:
            drawn = illustration(view_of(project, project.current, progress), plan)
            sheet = Sheet(drawn)
            width, height = sheet.size_mm.width(), sheet.size_mm.height()
            dpi = min(room / width * 25.4, true_dpi * (3 if is_enlarged else 1))
            shown = "its printed size" if dpi == true_dpi else f"{dpi / true_dpi:.0%} of its printed size"
            legends = (entry for part in drawn.parts if isinstance(part, Figure) for entry in part.base.legend)
            curves = list(dict.fromkeys(entry.name for entry in legends if not entry.is_test))
            return _Drawn(
                sheet_image(sheet, dpi * ratio),
                f"{width:.0f} × {height:.0f} mm, shown at {shown}.",
                drawn.caption,
                curves,
            )

        self._desk.runner.start("Drawing the figure", draw, self._show, self._refuse)

    def _show(self, drawn: _Drawn, problem: str = "") -> None:
        drawn.image.setDevicePixelRatio(self.devicePixelRatio())
        self.picture.setPixmap(QPixmap.fromImage(drawn.image))
        self.picture.setAccessibleDescription(drawn.caption)
        for text, shown in ((self.about, drawn.about), (self.caption, drawn.caption), (self.problem, problem)):
            text.setText(shown)
        self.problem.setVisible(bool(problem))
        for needs_figure in (self.save, self.copy, self._copy_caption):
            needs_figure.setEnabled(not problem)
        self._desk.drawn.emit(drawn.curves)

    def _refuse(self, error: InputError) -> None:
        self._show(_Drawn(QImage(), "", "", []), str(error))
