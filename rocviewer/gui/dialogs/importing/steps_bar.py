"""In the import dialog: the steps so far, and the one that the table seems to need."""

from functools import partial

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QFrame

from rocviewer.data.steps.append import Append
from rocviewer.data.steps.hits import Hits
from rocviewer.data.steps.join import Join
from rocviewer.data.steps.replicates import Replicates
from rocviewer.data.steps.spread import Spread
from rocviewer.data.steps.step import Step
from rocviewer.data.survey import Survey
from rocviewer.gui.widgets.basics import button, clear, column, frame, label, row
from rocviewer.gui.widgets.labels import ElidedLabel
from rocviewer.support.errors import quoted
from rocviewer.support.formatting import counted

_MOST_SHOWN = 3
_SHAPING = (Append, Spread, Replicates, Hits, Join)


class StepsBar(QFrame):
    """Lists the latest steps that shape the table, with links to change or remove them, and offers the next."""

    offer_taken = Signal(object)
    edit_wanted = Signal(object)
    removal_wanted = Signal(object)

    def __init__(self) -> None:
        super().__init__()
        self._lines = column(spacing=4)
        self.setLayout(self._lines)
        self.hide()

    def show_survey(self, survey: Survey | None, offers: bool = True) -> None:
        """Shows this survey's steps, and with `offers` the step that it proposes. None empties the bar."""
        clear(self._lines)
        done = list(survey.preparation.done()) if survey and survey.preparation else []
        shaping = [(step, effect) for step, effect in done if isinstance(step, _SHAPING)][-_MOST_SHOWN:]
        for step, effect in shaping:
            text = ElidedLabel()
            text.show_text(f"✓ {step.text}: {effect.summary}")
            change = button("Change…", partial(self.edit_wanted.emit, step), "link")
            remove = button("Remove", partial(self.removal_wanted.emit, step), "link")
            self._lines.addWidget(frame(row(text, change, remove, spacing=12)))
        if others := len(done) - len(shaping):
            self._lines.addWidget(label(f"Also applied: {counted(others, 'other step')}, listed under Data.", "muted"))
        if survey and survey.offer and offers:
            from rocviewer.data.columns.redcap import record_column

            self._lines.addWidget(self._offer(survey.offer, record_column(survey.table) is not None))
        self.setVisible(bool(self._lines.count()))

    def _offer(self, step: Step, is_redcap: bool) -> QFrame:
        assert isinstance(step, Spread | Replicates | Hits)
        if isinstance(step, Hits):
            text = f"This looks like the summary of a dilution panel, with its hits under {quoted(step.hits)}."
            action = "Count hits and misses"
        elif isinstance(step, Spread):
            text = f"Each {quoted(step.id)} has a row for each {quoted(step.names)}, so different tests are mixed here."
            action = "Give each test a column"
        elif is_redcap:
            text = f"REDCap gave each {quoted(step.id)} a row for each event or form. "
            text += "Make one row of each record, unless each visit is a case of its own."
            action = "Combine each record's rows…"
        else:
            text = f"The same {quoted(step.id)} is in several rows. Combine them if they are replicates. "
            text += "If they are two eyes or lesions of one patient, go on: the intervals can allow for that."
            action = "Combine replicates…"
        layout = row(
            label(text, wrap=True),
            button(action, partial(self.offer_taken.emit, step), "primary" if isinstance(step, Spread | Hits) else ""),
            margins=(10, 6, 10, 6),
        )
        layout.setStretch(0, 1)
        return frame(layout, "notice")
