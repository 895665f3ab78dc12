"""The edits that add to the ROC figure: the band, the hull, a partial area and reference points."""

from functools import partial

from PySide6.QtCore import QObject, Signal
from PySide6.QtWidgets import QWidget

from rocviewer.analyses.fixed_rates.options import FixedRates
from rocviewer.analyses.hull.compute import cheapest, hull_of
from rocviewer.analyses.partial_area.options import PartialRange, parse_range
from rocviewer.analyses.references.options import add_reference, parse_reference, remove_last_reference
from rocviewer.core.criteria import CRITERIA
from rocviewer.core.summaries import Span
from rocviewer.gui.dialogs.entry import entered
from rocviewer.gui.session.session import Session
from rocviewer.gui.widgets.prompts import Prompts
from rocviewer.model.edits import study_edits, threshold_edits
from rocviewer.model.study import Options
from rocviewer.model.typed import parse_amount, parse_cost
from rocviewer.support import formatting
from rocviewer.support.errors import InputError


class RocCommands(QObject):
    page_wanted = Signal(str)

    def __init__(self, window: QWidget, session: Session, prompts: Prompts) -> None:
        super().__init__(window)
        self._session, self._entered = session, partial(entered, window, prompts)

    def _show_figure(self) -> None:
        self.page_wanted.emit("roc")

    def _set(self, label: str, options: Options, is_on: bool) -> None:
        self._session.apply(
            label, lambda old: old.choosing(options) if is_on else old.without(type(options)), then=self._show_figure
        )

    def has(self, kind: type[Options]) -> bool:
        return self._session.study.chosen(kind) is not None

    def toggle(self, label: str, options: Options) -> None:
        self._set(label, options, not self.has(type(options)))

    def has_span(self, span: Span) -> bool:
        """Whether a partial area along the same axis is shown."""
        current = self._session.study.chosen(PartialRange)
        return current is not None and current.span.axis == span.axis

    def toggle_span(self, span: Span) -> None:
        self._set("partial AUC", PartialRange(span), not self.has_span(span))

    def type_span(self) -> None:
        span = (self._session.study.chosen(PartialRange) or PartialRange(Span("spec", 0.9))).span
        field = {f"{'Specificity' if span.axis == 'spec' else 'Sensitivity'} at least": formatting.level(span.bound)}
        note = "Only this part of the curve counts towards the partial AUC."
        if typed := self._entered("Partial AUC", note, field, lambda text: parse_range(f"{span.axis}:{text}")):
            self._set("move range", typed, True)

    def toggle_fixed_rates(self) -> None:
        def parse(specificity: str, sensitivity: str) -> FixedRates:
            typed = (("spec", specificity), ("sens", sensitivity))
            if not (targets := tuple(parse_amount(CRITERIA[key], text) for key, text in typed if text.strip())):
                raise InputError("Give one of the two.")
            return FixedRates(targets)

        words = self._session.view.words
        fields = {words.purpose("Specificity at least"): "95%", words.purpose("Sensitivity at least"): ""}
        note = "Hold one rate, and see the best that the other can be, with its interval. Fill in one or both."
        if self.has(FixedRates):
            self._set("fixed rates", FixedRates(()), False)
        elif typed := self._entered("At a fixed rate", note, fields, parse):
            self._set("fixed rates", typed, True)

    def change_cost(self) -> None:
        field = {"One miss is worth this many false alarms": formatting.number(self._session.study.settings.cost)}
        note = "With the prevalence, this sets the slope of the dashed line."
        if cost := self._entered("Cost of a miss", note, field, parse_cost):
            self._session.apply("change cost", lambda old: study_edits.change_cost(old, cost))

    def adopt_cheapest(self) -> None:
        results = self._session.results
        place, point = cheapest(results, hull_of(results).get())[0].owners[0]
        test = results.shown[place].test
        self._session.apply(
            "add threshold",
            lambda old: threshold_edits.adopt_cheapest(old, test.id, point) if old.dataset is results.dataset else old,
            lambda new: threshold_edits.last_threshold(new, test.id),
            about=test.first,
        )

    def add_reference(self) -> None:
        fields = {"Source": "Package insert", "Sensitivity": "", "Specificity": ""}
        note = "Type what a paper or package insert claims, such as 92%, to see it beside your curves."
        if point := self._entered("Reference point", note, fields, parse_reference):
            self._session.apply("add reference point", lambda old: add_reference(old, point), then=self._show_figure)

    def remove_reference(self) -> None:
        self._session.apply("remove reference point", remove_last_reference)
