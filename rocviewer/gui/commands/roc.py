"""The edits of the ROC plot: its extras, which the analyses' flags declare, and the buttons under it."""

from functools import partial

from PySide6.QtCore import QObject, Signal
from PySide6.QtWidgets import QWidget

from rocviewer.analyses.analysis import Analysis, Flag
from rocviewer.analyses.catalogue import ANALYSES
from rocviewer.analyses.extras import Extra
from rocviewer.analyses.hull.compute import cheapest, hull_of
from rocviewer.analyses.partial_area.options import PartialRange, parse_range
from rocviewer.core.summaries import Span
from rocviewer.gui.dialogs.entry import entered
from rocviewer.gui.session.session import Session
from rocviewer.gui.widgets.prompts import Prompts
from rocviewer.model.edits import study_edits, threshold_edits
from rocviewer.model.typed import parse_cost
from rocviewer.support import formatting


def _extras() -> dict[str, tuple[type[Analysis], Flag, Extra]]:
    offered = [(kind, flag, extra) for kind in ANALYSES for flag in kind.flags for extra in flag.extras]
    offered.sort(key=lambda entry: entry[2].place)
    return {extra.key: (kind, flag, extra) for kind, flag, extra in offered}


EXTRAS = _extras()  # by their keys, in the order of the menu


class RocCommands(QObject):
    """Switches the ROC plot's extras, and makes the edits of the buttons under it."""

    page_wanted = Signal(str)

    def __init__(self, window: QWidget, session: Session, prompts: Prompts) -> None:
        super().__init__(window)
        self._session = session
        self._entered = partial(entered, window, prompts)

    def _show_figure(self) -> None:
        self.page_wanted.emit("roc")

    def can_run(self, key: str) -> bool:
        """Whether the extra with this key can be used now. One that clears needs something to clear."""
        kind, _, extra = EXTRAS[key]
        return self._session.has_test and (extra.does != "clear" or kind.has_options_in(self._session.study))

    def is_shown(self, key: str) -> bool:
        """Whether the extra with this key is on in the current study."""
        kind, _, extra = EXTRAS[key]
        return kind.has_options_in(self._session.study) and extra.is_chosen(self._session.study)

    def run(self, key: str) -> None:
        """Does what the extra with this key says, through its flag."""
        kind, flag, extra = EXTRAS[key]
        if extra.does == "clear":
            assert flag.clear is not None
            self._session.apply(extra.undo_label, flag.clear)
            return
        if extra.does == "switch" and self.is_shown(key):
            options = kind.options
            assert options is not None
            self._session.apply(extra.undo_label, lambda old: old.without(options), then=self._show_figure)
            return
        value = extra.value
        if form := extra.form:
            value = self._entered(form.title, form.note, form.fields(self._session.view.words), form.parse)
            if value is None:
                return
        self._session.apply(extra.undo_label, lambda old: flag.apply(old, value), then=self._show_figure)

    def type_span(self) -> None:
        """Asks for the bound of the range that the partial AUC covers."""
        span = (self._session.study.chosen(PartialRange) or PartialRange(Span("spec", 0.9))).span
        rate = "Specificity" if span.axis == "spec" else "Sensitivity"
        field = {f"{rate} at least": formatting.level(span.bound)}
        note = "Only this part of the curve counts towards the partial AUC."
        if typed := self._entered("Partial AUC", note, field, lambda text: parse_range(f"{span.axis}:{text}")):
            self._session.apply("move range", lambda old: old.choosing(typed), then=self._show_figure)

    def change_cost(self) -> None:
        """Asks how many false alarms one miss is worth."""
        field = {"One miss is worth this many false alarms": formatting.number(self._session.study.settings.cost)}
        note = "With the prevalence, this sets the slope of the dashed line."
        if cost := self._entered("Cost of a miss", note, field, parse_cost):
            self._session.apply("change cost", lambda old: study_edits.change_cost(old, cost))

    def adopt_cheapest(self) -> None:
        """Adds a threshold at the corner of the hull that costs least, to the first test that reaches it."""
        results = self._session.results
        vertices, _ = cheapest(results, hull_of(results).get())
        place, point = vertices[0].owners[0]
        test = results.shown[place].test
        self._session.apply(
            "add threshold",
            lambda old: threshold_edits.adopt_cheapest(old, test.id, point) if old.dataset is results.dataset else old,
            lambda new: threshold_edits.last_threshold(new, test.id),
            about=test.in_use,
        )
