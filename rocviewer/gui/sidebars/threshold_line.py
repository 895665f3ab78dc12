"""The active threshold and its two rates, above a page that takes the room of the right-hand panel."""

from PySide6.QtGui import QShowEvent
from PySide6.QtWidgets import QFrame
from typing_extensions import override

from rocviewer.core.metrics import METRICS
from rocviewer.document import phrases
from rocviewer.document.kinds import metric_kind
from rocviewer.document.view import View
from rocviewer.gui.commands.editing import Commands
from rocviewer.gui.session.session import Session
from rocviewer.gui.sidebars.threshold_editor import ThresholdEditor
from rocviewer.gui.widgets.basics import column, frame, label
from rocviewer.gui.widgets.labels import WrappedLabel
from rocviewer.model.notices import threshold_notices


class ThresholdLine(QFrame):
    """A one-line stand-in for the threshold's sidebar: its editor, sensitivity, specificity and warnings."""

    def __init__(self, session: Session, commands: Commands) -> None:
        super().__init__()
        self._session = session
        self.editor = ThresholdEditor(session, commands, is_wide=True)
        self.rates = WrappedLabel()
        self.notice = label(wrap=True)
        self._notice_box = frame(column(self.notice, margins=(10, 4, 10, 4)), "notice")
        self.setProperty("role", "card")
        self.setLayout(column(self.editor, self.rates, self._notice_box, spacing=2, margins=(12, 6, 12, 6)))
        session.changed.connect(self._refresh)

    @override
    def showEvent(self, event: QShowEvent) -> None:
        self._refresh()

    def _refresh(self) -> None:
        if not (self._session.has_test and self.isVisible()):
            if not self._session.is_mid_gesture:
                self.editor.forget()
            return
        view = self._session.shown
        self.editor.setHidden(view.result.is_yes_no)
        self.editor.refresh()
        self.rates.show_text(_rates(view))
        self.notice.setText("\n".join(notice.text for notice in threshold_notices(view.threshold) if notice.is_warning))
        self._notice_box.setVisible(bool(self.notice.text()))


def _rates(view: View) -> str:
    threshold = view.threshold
    rates = []
    for key in ("sensitivity", "specificity"):
        metric = METRICS[key]
        rates.append(f"{view.words.label(metric)} {metric_kind(metric, threshold.counts).text(threshold.metrics[key])}")
    about = [
        view.result.name if view.result.is_yes_no else "",
        f"{view.cohort} cohort" if view.cohort else "",
        " · ".join(rates),
        f"estimated, {view.interval}" if threshold.counts.is_weighted else view.interval,
        phrases.equivocal_clause(threshold, view.words),
    ]
    return " · ".join(filter(None, about))
