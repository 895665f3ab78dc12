"""Offers the job that newly opened data look like."""

from PySide6.QtWidgets import QFrame

from rocviewer.analyses.leader import Leader
from rocviewer.gui.commands.jobs import JOBS
from rocviewer.gui.commands.verifying import VerifyCommands
from rocviewer.gui.session.session import Session
from rocviewer.gui.widgets.basics import button, label, row
from rocviewer.workflows.leading import offered_in


class OfferLine(QFrame):
    """A line above the page that suggests a bench job in place of the curves, until it is taken or dismissed."""

    def __init__(self, session: Session, commands: VerifyCommands) -> None:
        super().__init__()
        self._session = session
        self._kind: type[Leader] | None = None
        self._study_id = 0
        self.text = label(wrap=True)
        self.take = button("", lambda: commands.lead(self._kind), "small")
        layout = row(
            self.text, self.take, button("×", self._dismiss, "icon", "No, keep the curves"), margins=(10, 6, 10, 6)
        )
        layout.setStretch(0, 1)
        self.setLayout(layout)
        self.setProperty("role", "card")
        self.setAccessibleName("Offer")
        session.opened.connect(self._look)
        session.changed.connect(self._refresh)
        self._look()

    def _look(self) -> None:
        session = self._session
        # A saved project has had its offer.
        self._kind = offered_in(session.study) if session.is_open and session.path is None else None
        if self._kind:
            job = JOBS[self._kind.key]
            self._study_id = session.study.id
            self.text.setText(job.offer)
            self.take.setText(job.title)
        self._refresh()

    def _dismiss(self) -> None:
        self._kind = None
        self._refresh()

    def _refresh(self) -> None:
        session = self._session
        is_due = self._kind and session.is_open and session.study.id == self._study_id and not session.leader
        self.setVisible(bool(is_due))
