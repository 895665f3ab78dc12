"""Chooses a strategy's two tests, and how they are read together."""

from functools import partial

from PySide6.QtWidgets import QRadioButton, QWidget
from typing_extensions import override

from rocviewer.document.handles import Edit
from rocviewer.gui.dialogs.base import Dialog, form
from rocviewer.gui.widgets.basics import column, combo, label, select
from rocviewer.model.edits.combination_edits import set_strategy
from rocviewer.model.strategy import Strategy, StrategyKind
from rocviewer.model.study import Study, Test
from rocviewer.support.errors import InputError

_RULES: dict[StrategyKind, str] = {
    "either": "&Either: positive if one or both are. This misses fewer cases.",
    "both": "&Both: positive only if both are. This raises fewer false alarms.",
    "reflex": "&Reflex: the second is done only for the first's positives, and decides.",
}
_NOTE = (
    "Each test is read at its threshold in use. If the first test of a reflex has two thresholds or an equivocal zone, "
    "the second decides only between them."
)


class StrategyDialog(Dialog):
    """Asks for two tests and a rule. Once it is accepted, `edit` puts their strategy in a study."""

    def __init__(self, parent: QWidget, study: Study, active: int, old: Test | None) -> None:
        super().__init__(parent, "Change the strategy" if old else "Read two tests together", "Apply")
        self._study = study
        self._id = old.id if old else None
        self.edit: Edit | None = None
        tests = sorted((test for test in study.tests if not test.score.made_from), key=lambda test: not test.visible)
        self.first, self.second = (
            combo(name, ((test.name, test.id) for test in tests), 30) for name in ("First test", "Second test")
        )
        usual = sorted((test.id for test in tests), key=lambda test_id: test_id != active)[:2]  # the active one first
        start = old.score if old and isinstance(old.score, Strategy) else Strategy("", tuple(usual))
        for box, test_id in zip((self.first, self.second), start.tests, strict=False):
            select(box, test_id)
        self.rules = {rule: QRadioButton(text) for rule, text in _RULES.items()}
        self.rules[start.rule].setChecked(True)
        fields = form(("&First test", self.first), ("&Second test", self.second))
        self.problem.setMinimumHeight(20)
        self.arrange(
            fields, column(*self.rules.values()), label(_NOTE, "muted", wrap=True), self.problem, self.buttons()
        )
        self.setMinimumWidth(540)

    @override
    def accept(self) -> None:
        rule = next(rule for rule, choice in self.rules.items() if choice.isChecked())
        first = self.first.currentData()
        second = self.second.currentData()
        self.edit = partial(set_strategy, rule=rule, first=first, second=second, test_id=self._id)
        try:
            self.edit(self._study)
        except InputError as error:
            self.problem.setText(str(error))
            return
        super().accept()
