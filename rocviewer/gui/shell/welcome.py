"""What the window shows while nothing is open: a place for the user's file, and the jobs to start from."""

from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

from PySide6.QtCore import Qt
from PySide6.QtGui import QIcon
from PySide6.QtWidgets import QFrame, QGridLayout, QLabel, QPushButton

from rocviewer.assets import resource
from rocviewer.gui.commands.jobs import JOBS
from rocviewer.gui.commands.preferences import RecentFiles
from rocviewer.gui.widgets.basics import button, clear, column, frame, label, row
from rocviewer.gui.widgets.labels import ElidedLabel
from rocviewer.io.formats import FORMATS
from rocviewer.workflows.sample_names import SAMPLE_NAMES

if TYPE_CHECKING:
    from rocviewer.gui.commands.services import Services

_MOST_RECENT = 4
# Each job's title and sentence, by the key of its sample.
_JOBS = {
    "screening": ("Choose a threshold", "See whom each cut-off misses and alarms."),
    "markers": ("Compare or combine tests", "Find the best marker or panel."),
}


class Welcome(QFrame):
    """The first screen: ways to bring data in, a card for each job, and the recent files."""

    def __init__(self, recent: RecentFiles, services: Callable[[], "Services"]) -> None:
        """`services` may have to load the rest of the program, so it is called only once a button is pressed."""
        super().__init__()
        self._files = recent
        self._services = services
        self.setProperty("role", "backdrop")
        self.sample_buttons: dict[str, QPushButton] = {}
        jobs = row(*(self._job(key, *words) for key, words in _JOBS.items()), spacing=12)
        tip = "It opens on a worked example, whose figures you change"
        planning = button("Plan a study…", lambda: services().verify.plan(), "link", tip)
        jobs.addWidget(_card("Plan a study", "How many specimens do you need?", planning))
        for place in range(jobs.count()):
            jobs.setStretch(place, 1)
        self._recent_files = QGridLayout()
        self._recent = frame(
            column(label("RECENT FILES", "heading"), self._recent_files, margins=(16, 12, 16, 12)), "card"
        )
        page = frame(column(self._drop_zone(), jobs, self._verifications(), self._recent, spacing=10))
        page.setFixedWidth(960)
        self.setLayout(column(None, row(None, page, None), None, margins=(10, 10, 10, 10)))
        recent.changed.connect(self._list_recent)
        self._list_recent()

    def _verifications(self) -> QFrame:
        """The jobs that end in a signed verdict. They share one card, so that the page stays calm."""
        words = {"verification": ("A yes/no assay", "Against a comparator.")}  # by the key of the job's sample
        words |= {job.sample: (job.title, job.sentence) for job in JOBS.values()}
        jobs = row(spacing=12)
        for key, (title, sentence) in words.items():
            texts = label(title, "strong"), label(sentence, wrap=True)
            links = row(*self._links(key, title), None, spacing=12)
            jobs.addWidget(frame(column(*texts, None, links, spacing=2)), 1)
        heading = row(label("Verify an assay", "large"), label("and sign a verdict", "muted"), None)
        return frame(column(heading, jobs, spacing=8, margins=(16, 12, 12, 10)), "card")

    def _job(self, key: str, title: str, sentence: str) -> QFrame:
        return _card(title, sentence, *self._links(key, title))

    def _links(self, key: str, title: str) -> tuple[QPushButton, QPushButton]:
        tip = SAMPLE_NAMES[key].description
        opening = button("Open data…", lambda: self._services().opener.choose_file_like(key), "link")
        trying = button("Try a sample", lambda: self._services().opener.open_sample(key), "link", tip)
        for link in (opening, trying):
            link.setAccessibleName(f"{title}: {link.text()}")
        self.sample_buttons[key] = trying
        return opening, trying

    def _drop_zone(self) -> QFrame:
        icon = QLabel()
        icon.setPixmap(QIcon(str(resource("icons", "rocviewer.svg"))).pixmap(44))
        *formats, last = (name for file_format in FORMATS for name in file_format.names)
        lines = [
            icon,
            label("Drop a data file here", "title"),
            label("Test results, with true conditions or another assay's results."),
            label(f"{', '.join(formats)} or {last}", "muted"),
        ]
        for line in lines:
            line.setAlignment(Qt.AlignmentFlag.AlignCenter)
        opening = button("Open a file…", lambda: self._services().opener.choose_file(), "primary")
        self.setFocusProxy(opening)
        paste = button("Paste cells", lambda: self._services().opener.paste(), tip="Cells copied from a spreadsheet")
        counts = button(
            "Enter counts…",
            lambda: self._services().opener.enter_counts(),
            tip="A 2×2 table or a rating table, as in a paper",
        )
        buttons = row(None, opening, paste, counts, None, spacing=8)
        return frame(column(*lines, 6, buttons, spacing=6, margins=(20, 14, 20, 16)), "drop")

    def _list_recent(self) -> None:
        clear(self._recent_files)
        for place, path in enumerate(self._files.paths()[:_MOST_RECENT]):
            name = self.fontMetrics().elidedText(path.name, Qt.TextElideMode.ElideMiddle, 420)
            folder = ElidedLabel("muted")
            folder.show_text(str(path.parent))
            link = button(name, partial(self._open, path), "link", str(path))
            line, side = divmod(place, 2)
            self._recent_files.addWidget(frame(column(link, folder, spacing=0)), line, side)
        self._recent.setVisible(bool(self._files.paths()))

    def _open(self, path: Path) -> None:
        self._services().opener.open_path(path)


def _card(title: str, sentence: str, *links: QPushButton) -> QFrame:
    texts = label(title, "large"), label(sentence, wrap=True)
    return frame(column(*texts, None, row(*links, None, spacing=12), margins=(16, 12, 12, 10)), "card")
