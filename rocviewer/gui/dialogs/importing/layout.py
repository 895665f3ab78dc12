"""The import dialog's parts, and where they sit."""

from PySide6.QtCore import QTimer, Signal
from PySide6.QtWidgets import QWidget

from rocviewer.data.questions import ReadingError
from rocviewer.gui.dialogs.base import Dialog
from rocviewer.gui.dialogs.importing.answers import Answers
from rocviewer.gui.dialogs.importing.follow_up_bar import FollowUpBar
from rocviewer.gui.dialogs.importing.reading_bar import ReadingBar
from rocviewer.gui.dialogs.importing.scores_picker import TestPicker
from rocviewer.gui.dialogs.importing.steps_bar import StepsBar
from rocviewer.gui.dialogs.importing.truth_picker import TruthPicker
from rocviewer.gui.session.activity import Activity
from rocviewer.gui.session.tasks import Runner
from rocviewer.gui.widgets.basics import button, frame, label, row
from rocviewer.gui.widgets.table_preview import PreviewTable
from rocviewer.gui.widgets.tables import LazyModel
from rocviewer.support.errors import InputError

_PICKERS_HEIGHT = 280
_HEIGHT_WITH_PICTURE = 440


class ImportLayout(Dialog):
    """A preview of the table over the three pickers, and a summary. `ImportDialog` makes them work together."""

    left_out_wanted = Signal()

    def __init__(self, parent: QWidget, title: str, verb: str) -> None:
        super().__init__(parent, title, verb)
        self.runner = Runner(self)  # reads the file and checks the choice
        self.step_runner = Runner(self)
        self.reading = ReadingBar()
        self.steps = StepsBar()
        self.preview = PreviewTable("Preview")
        self.truth = TruthPicker()
        self.tests = TestPicker()
        self.answers = Answers()
        self.follow_up = FollowUpBar()
        self.summary = label(role="strong", wrap=True)
        self.list_left_out = button("List them…", self.left_out_wanted.emit, "link")
        self._arrange()

    @property
    def is_agreement(self) -> bool:
        """Whether the truth is marked as another method, so that only agreement can be claimed."""
        return not self.truth.kind.isHidden() and bool(self.truth.kind.currentData())

    def _arrange(self) -> None:
        pickers = row(spacing=22)
        for picker, share in ((self.truth, 38), (self.tests, 27), (self.answers, 35)):
            pickers.addWidget(picker, share)
        self._pickers = frame(pickers)
        self._pickers.setFixedHeight(_PICKERS_HEIGHT)
        activity = Activity([self.runner, self.step_runner])
        activity.cancel.hide()  # the dialog's own Cancel ends the work
        footer = self.buttons(self.summary, self.list_left_out, activity, 10)
        footer.setStretch(0, 1)
        self.summary.setMinimumHeight(36)
        self.list_left_out.hide()
        self.arrange(self.reading, self.steps, self.preview, self.follow_up, self._pickers, frame(role="rule"), footer)
        room = self.screen().availableSize()
        self.resize(min(1120, room.width() - 40), min(720, room.height() - 70))

    def _make_room(self, has_picture: bool) -> None:
        self._pickers.setFixedHeight(_HEIGHT_WITH_PICTURE if has_picture else _PICKERS_HEIGHT)

    def _show_lines(self, error: InputError) -> None:
        """Shows an unreadable file's first lines in place of its table, and hides what needs columns."""
        lines = error.first_lines if isinstance(error, ReadingError) else ()
        header = ["Lines of the file"] if lines else []
        self.preview.show_model(LazyModel(header, len(lines), lambda line, _: lines[line]))
        self.preview.horizontalHeader().setStretchLastSection(True)
        if isinstance(error, ReadingError) and 0 < error.row <= len(lines):
            QTimer.singleShot(0, self, lambda: self.preview.selectRow(error.row - 1))
        self._pickers.hide()
        self.follow_up.hide()
