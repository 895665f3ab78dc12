"""Builds one criterion of the verdict from menus."""

from PySide6.QtWidgets import QLineEdit, QWidget
from typing_extensions import override

from rocviewer.analyses.leader import Measure
from rocviewer.analyses.leader_catalogue import leader_of
from rocviewer.analyses.verdict.options import Requirement, Requirements, requirement
from rocviewer.analyses.verdict.sentences import measure_name, required_text
from rocviewer.core.rules import SYMBOLS
from rocviewer.document.view import View
from rocviewer.gui.dialogs.base import Dialog, form
from rocviewer.gui.widgets.basics import combo, label, row, select
from rocviewer.support import formatting
from rocviewer.support.errors import InputError

# The criteria that are proposed in turn, and the usual start for each other measure.
_USUAL = {
    usual.key: usual
    for usual in (
        Requirement("sensitivity", ">=", 0.9),
        Requirement("specificity", ">=", 0.95),
        Requirement("positives", ">=", 50),
        Requirement("negatives", ">=", 50),
        Requirement("equivocal", "<=", 0.05),
        Requirement("invalid", "<=", 0.05),
        Requirement("kappa", ">=", 0.8),
        Requirement("auc", ">=", 0.8),
        *(Requirement(key, "<=", 0.1) for key in ("fpr", "fnr", "error_rate", "lr_negative")),
        Requirement("lr_positive", ">=", 10),
    )
}
_WITHOUT_LIMITS = ("positives", "negatives", "balanced_accuracy", "youden", "f1", "mcc")
_SIGNS = {">=": "at least", ">": "more than", "<=": "at most", "<": "less than"}


def _usual_for(key: str, measure: Measure) -> Requirement:
    """The criterion to start from for a leading analysis's measure. A level has none, and its 0 shows as empty."""
    if measure.is_better_low:
        return Requirement(key, "<=", 0.1 if measure.style == "rate" else 0)
    return Requirement(key, ">=", {"rate": 0.9, "index": 0.8}.get(measure.style, 0))


class CriterionDialog(Dialog):
    """Asks for a measure, which part of it to judge and the value to reach. The criterion is then in `made`."""

    def __init__(self, parent: QWidget, view: View, old: Requirement | None) -> None:
        super().__init__(parent, "Change the criterion" if old else "Add a criterion", "Apply" if old else "Add")
        self.made: Requirement | None = None
        chosen = view.study.chosen(Requirements)
        taken = {item.key for item in chosen.items} if chosen else set()
        if view.results.are_all_yes_no:
            taken.add("auc")
        leader = leader_of(view.study)
        of_leader = {key: _usual_for(key, measure) for key, measure in leader.measures.items()} if leader else {}
        self._usual = {key: usual for key, usual in (of_leader | _USUAL).items() if not usual.misfit_in(view.study)}
        fresh = (usual for key, usual in self._usual.items() if key not in taken)
        start = old or next(fresh, next(iter(self._usual.values())))
        metrics = [metric.key for metric in view.words.metrics if metric.key != "baseline_accuracy"]
        of_results = "positives", "negatives", "equivocal", "invalid"
        keys = dict.fromkeys([*of_leader, *metrics[:2], *of_results, *metrics[2:], "auc", start.key])
        if view.results.are_all_yes_no and start.key != "auc":
            del keys["auc"]
        keys = {key: None for key in keys if key == start.key or not Requirement(key, ">=", 0).misfit_in(view.study)}
        level = formatting.level(view.settings.confidence)
        self.measure = combo("Measure", [(measure_name(key, view), key) for key in keys])
        parts = [
            ("The figure itself", "value"),
            (f"Its lower {level} limit", "low"),
            (f"Its upper {level} limit", "high"),
        ]
        self.part = combo("Judge", parts)
        self.rule = combo("Must be", [(f"{text} ({SYMBOLS[rule]})", rule) for rule, text in _SIGNS.items()])  # type: ignore[index]
        self.value = QLineEdit(maxLength=30)
        self.value.setAccessibleName("Value")
        self._show(start)
        self.measure.activated.connect(self._pick_measure)
        self.problem.setMinimumHeight(32)
        end = "less favourable" if leader else "lower"
        note = label(f"Judging the {end} limit is stricter: it allows for how few cases there are.", "muted", wrap=True)
        fields = form(("Measure", self.measure), ("Judge", self.part), ("Must be", row(self.rule, self.value)))
        self.arrange(fields, note, self.problem, self.buttons())
        self.setMinimumWidth(460)
        self.value.setFocus()

    def _show(self, criterion: Requirement) -> None:
        for box, value in ((self.measure, criterion.key), (self.part, criterion.part), (self.rule, criterion.rule)):
            select(box, value)
        self.part.setEnabled(criterion.key not in _WITHOUT_LIMITS)
        self.value.setText("" if criterion.style == "level" and not criterion.value else required_text(criterion))
        self.value.selectAll()

    def _pick_measure(self) -> None:
        key = self.measure.currentData()
        self._show(self._usual.get(key) or Requirement(key, ">=", 0.9))

    @override
    def accept(self) -> None:
        text = self.value.text().strip()
        is_bare_rate = Requirement(self.measure.currentData(), ">=", 0).style == "rate" and "%" not in text
        try:
            # In the window a rate is a percentage, so that 1 cannot mean 100%. Below 1 it must say which it is.
            if is_bare_rate and 0 < (formatting.typed_number(text) or 0) < 1:
                raise InputError(f"Is {text} a percentage?", "Type it with its sign, such as 90% or 0.5%.")
            measure, part, rule = (box.currentData() for box in (self.measure, self.part, self.rule))
            value = f"{text}%" if is_bare_rate else text
            self.made = requirement(measure, part, rule, value, self.measure.currentText())
        except InputError as error:
            self.problem.setText(str(error))
            return
        super().accept()
