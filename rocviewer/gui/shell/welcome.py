"""What the window shows while nothing is open: a place for the user's file, and the jobs to start from."""

from collections.abc import Callable
from functools import partial

from PySide6.QtCore import Qt
from PySide6.QtGui import QIcon
from PySide6.QtWidgets import QFrame, QGridLayout, QLabel, QPushButton

from rocviewer.assets import resource
from rocviewer.gui.commands.opener import Opener
from rocviewer.gui.widgets.basics import button, clear, column, frame, label, row
from rocviewer.gui.widgets.labels import ElidedLabel
from rocviewer.io.formats import FORMATS
from rocviewer.workflows.samples import SAMPLES

_MOST_RECENT = 4
# Each job's title and sentence, by the key of its sample.
_JOBS = {
    "screening": ("Choose a threshold", "See whom each cut-off misses and whom it alarms, at your own prevalence."),
    "verification": ("Verify an assay", "Set a new assay against the old one, and sign a verdict on your criteria."),
    "markers": (
        "Compare or combine tests",
        "Find out which marker is best, and whether a panel or a reflex does better.",
    ),
}


class Welcome(QFrame):
    def __init__(self, opener: Opener, plan: Callable[[], object]) -> None:
        super().__init__()
        self._opener = opener
        self.setProperty("role", "backdrop")
        self.sample_buttons: dict[str, QPushButton] = {}
        jobs = row(*(self._job(key) for key in _JOBS), spacing=12)
        planning = button("Plan a study…", plan, "link", "It opens on a worked example, whose figures you change")
        jobs.addWidget(
            _card("Plan a study", "Work out how many specimens you need, before you have any data.", planning)
        )
        for place in range(jobs.count()):
            jobs.setStretch(place, 1)
        self._recent_files = QGridLayout()
        self._recent = frame(
            column(label("RECENT FILES", "heading"), self._recent_files, margins=(16, 12, 16, 12)), "card"
        )
        page = frame(column(self._drop_zone(), jobs, self._recent, spacing=12))
        page.setFixedWidth(960)
        self.setLayout(column(None, row(None, page, None), None, margins=(10, 10, 10, 10)))
        opener.recent_changed.connect(self._list_recent)
        self._list_recent()

    def _job(self, key: str) -> QFrame:
        (title, sentence), sample = _JOBS[key], SAMPLES[key]
        own = button("Open my data…", partial(self._opener.choose_file, sample.page), "link")
        tried = button("Try a sample", partial(self._opener.open_sample, sample), "link", sample.description)
        for made in (own, tried):
            made.setAccessibleName(f"{title}: {made.text()}")
        self.sample_buttons[key] = tried
        return _card(title, sentence, own, tried)

    def _drop_zone(self) -> QFrame:
        icon = QLabel()
        icon.setPixmap(QIcon(str(resource("icons", "rocviewer.svg"))).pixmap(56))
        *formats, last = (name for one in FORMATS for name in one.names)
        lines = [
            icon,
            label("Drop a data file here", "title"),
            label("Your test results, with each case's true condition or another assay's result."),
            label(f"{', '.join(formats)} or {last}, just as it was saved.", "muted"),
        ]
        for line in lines:
            line.setAlignment(Qt.AlignmentFlag.AlignCenter)
        opening = button("Open a file…", self._opener.choose_file, "primary")
        self.setFocusProxy(opening)
        paste = button("Paste cells", self._opener.paste, tip="Cells copied from a spreadsheet")
        counts = button("Enter counts…", self._opener.enter_counts, tip="A 2×2 table or a rating table, as in a paper")
        buttons = row(None, opening, paste, counts, None, spacing=8)
        return frame(column(*lines, 10, buttons, spacing=8, margins=(20, 26, 20, 28)), "drop")

    def _list_recent(self) -> None:
        clear(self._recent_files)
        for place, path in enumerate(self._opener.recent()[:_MOST_RECENT]):
            name = self.fontMetrics().elidedText(path.name, Qt.TextElideMode.ElideMiddle, 420)
            folder = ElidedLabel("muted")
            folder.show_text(str(path.parent))
            link = button(name, partial(self._opener.open_path, path), "link", str(path))
            self._recent_files.addWidget(frame(column(link, folder, spacing=0)), *divmod(place, 2))
        self._recent.setVisible(bool(self._opener.recent()))


def _card(title: str, sentence: str, *links: QPushButton) -> QFrame:
    texts = label(title, "large"), label(sentence, wrap=True)
    return frame(column(*texts, None, row(*links, None, spacing=12), margins=(16, 14, 12, 12)), "card")
