"""Plans a study. The sizes, the plot and the sentence follow what is typed."""

from collections.abc import Mapping

from PySide6.QtCore import Signal
from PySide6.QtGui import QGuiApplication
from PySide6.QtWidgets import QLineEdit, QWidget
from typing_extensions import override

from rocviewer.document.figures.shapes import Figure
from rocviewer.gui.dialogs.base import Dialog, form
from rocviewer.gui.plot.figure_view import FigureView
from rocviewer.gui.session.tasks import Runner
from rocviewer.gui.widgets.basics import button, column, combo, frame, label, row, select, set_role
from rocviewer.gui.widgets.theme import colours
from rocviewer.support.errors import InputError
from rocviewer.support.progress import Progress
from rocviewer.workflows.planning import KINDS, Plan, PlanKind, plan_figure, plan_study

# Each field's label, what it holds at first, and what an empty one says.
_FIELDS = {
    "sensitivity": ("Expected {sensitivity}", "92%", "not planned for"),
    "specificity": ("Expected {specificity}", "95%", "not planned for"),
    "within": ("Margin, ±", "5%", ""),
    "above": ("Lower limit to reach", "80%", ""),
    "second_above": ("Limit for {specificity}", "", "the same"),
    "auc": ("Expected AUC", "0.75", ""),
    "ratio": ("Negatives for each positive", "1", "1"),
    "power": ("Power", "80%", "80%"),
    "confidence": ("Confidence", "95%", "95%"),
    "prevalence": ("Prevalence", "", "classes are collected separately"),
}
_PERCENTAGES = ("within", "prevalence")  # Always read as percentages, since 0.5 could mean 0.5% or 50%.


class PlanDialog(Dialog):
    """Works out how many cases a study needs from its aim and the figures that are expected."""

    page_wanted = Signal(object)  # the plan

    def __init__(
        self,
        parent: QWidget,
        kind: PlanKind = "margin",
        given: Mapping[str, str] | None = None,
        names: Mapping[str, str] | None = None,
        has: Mapping[str, int] | None = None,
    ) -> None:
        """`names` are for the two rates, and `has` the cases that each class has so far."""
        super().__init__(parent, "Plan a study", "Close")
        self._names = names or {key: key for key in ("sensitivity", "specificity")}
        self._has = has or {}
        self.plan: Plan | None = None
        self.runner = Runner(self)
        self.kind = combo("Aim", [(purpose, key) for key, (purpose, _) in KINDS.items()])
        select(self.kind, kind)
        self.fields = {
            key: QLineEdit((given or {}).get(key, start), maxLength=20, placeholderText=empty)
            for key, (_, start, empty) in _FIELDS.items()
        }
        labels = {key: text.format_map(self._names) for key, (text, _, _) in _FIELDS.items()}
        for key, field in self.fields.items():
            field.setAccessibleName(labels[key])
            field.textChanged.connect(self._work_out)
        self._form = form(*((labels[key], field) for key, field in self.fields.items()))
        self.sizes = label(role="large", wrap=True)
        self.sentence = label(wrap=True)
        self.plot = FigureView("Plan")
        self.sentence.setMinimumHeight(90)
        self.plot.setMinimumSize(430, 280)
        self.copy = button("Copy the sentence", lambda: QGuiApplication.clipboard().setText(self.sentence.text()))
        self.save = button("Save as a page…", lambda: self.page_wanted.emit(self.plan), tip="A PDF to sign and file")
        left = frame(column(label("What should the study do?", "strong"), self.kind, 6, self._form, None, self.sizes))
        left.setFixedWidth(400)
        self.arrange(
            row(left, self.plot, spacing=18),
            frame(role="rule"),
            self.sentence,
            row(self.copy, self.save, None, self.ok),
        )
        self.kind.activated.connect(self._work_out)
        self.resize(940, 500)
        self._work_out()

    def _work_out(self) -> None:
        kind = self.kind.currentData()
        names = self._names
        palette = colours()
        _, needed = KINDS[kind]
        asked = (*needed, "confidence", "prevalence")
        if "above" in asked:
            asked += ("second_above",)
        for key, field in self.fields.items():
            self._form.setRowVisible(field, key in asked)
        given = {key: self.fields[key].text().strip() for key in asked}
        given |= {key: f"{given[key].rstrip('% ')}%" for key in _PERCENTAGES if given.get(key)}

        def work(_progress: Progress) -> tuple[Plan, Figure]:
            plan = plan_study(kind, given, names)
            return plan, plan_figure(plan, palette)

        self.runner.start("Planning", work, lambda done: self._show(*done), self._refuse)

    def _show(self, plan: Plan, figure: Figure) -> None:
        lines = []
        for side, size in (("positive", plan.positives), ("negative", plan.negatives)):
            if not size:
                continue
            line = f"{size:,} {side} cases"
            if side in self._has:
                line += f": {max(size - self._has[side], 0):,} more than now"
            lines.append(line)
        if plan.total not in (plan.positives, plan.negatives):
            lines.append(f"{plan.total:,} in all")
        self._say(plan, "\n".join(lines), plan.sentence)
        self.plot.show_figure(figure)

    def _refuse(self, error: InputError) -> None:
        self._say(None, "", str(error))
        self.plot.set_base(None)

    def _say(self, plan: Plan | None, sizes: str, sentence: str) -> None:
        self.plan = plan
        self.sizes.setText(sizes)
        self.sentence.setText(sentence)
        set_role(self.sentence, "" if plan else "prompt")
        self.copy.setEnabled(plan is not None)
        self.save.setEnabled(plan is not None)

    @override
    def done(self, result: int) -> None:
        self.runner.cancel()
        super().done(result)
