"""Making, changing and removing strategies and the thresholds of groups."""

from functools import partial

from PySide6.QtCore import QObject, Signal
from PySide6.QtWidgets import QWidget

from rocviewer.core.rules import Cut
from rocviewer.data.groups import group_label
from rocviewer.document import phrases
from rocviewer.gui.dialogs.entry import entered
from rocviewer.gui.dialogs.strategy import StrategyDialog
from rocviewer.gui.session.session import Session
from rocviewer.gui.widgets.markup import menu_text
from rocviewer.gui.widgets.prompts import Prompts
from rocviewer.model.edits import combination_edits
from rocviewer.model.edits.threshold_edits import is_rounding, typed_cut
from rocviewer.model.strategy import Strategy
from rocviewer.model.study import Study, Test


class CombinationCommands(QObject):
    page_wanted = Signal(str)

    def __init__(self, window: QWidget, session: Session, prompts: Prompts) -> None:
        super().__init__(window)
        self._window, self._session, self._prompts = window, session, prompts

    def strategy(self) -> Test | None:
        """The one on the Combine page."""
        shown = self._session.view.combination if self._session.has_test else None
        return shown.test if shown and isinstance(shown.test.score, Strategy) else None

    def grouped(self) -> Test | None:
        shown = phrases.grouped_test(self._session.view) if self._session.has_test else None
        return shown.test if shown else None

    def add_strategy(self) -> None:
        self._ask(None)

    def change_strategy(self) -> None:
        self._ask(self.strategy())

    def _ask(self, old: Test | None) -> None:
        dialog = StrategyDialog(self._window, self._session.study, self._session.active.test, old)
        if self._prompts.run(dialog) and dialog.edit:
            self._session.apply(
                "change strategy" if old else "add strategy",
                dialog.edit,
                lambda new: (old or new.tests[-1]).first,
                then=lambda: self.page_wanted.emit("combine"),
                about=old.first if old else None,
            )

    def remove_strategy(self) -> None:
        if test := self.strategy():
            self._remove(test)

    def _remove(self, test: Test) -> None:
        remove = partial(combination_edits.remove_combination, test_id=test.id)
        self._session.apply(f"remove {test.name}", remove, about=test.in_use)

    def toggle_group_test(self) -> None:
        if (test := self.grouped()) is None:
            return
        if made := combination_edits.by_group_test(self._session.study, test.id):
            self._remove(made)
        else:
            add = partial(combination_edits.add_by_group, test_id=test.id)
            self._session.apply("use the groups' thresholds as a test", add, lambda new: new.tests[-1].first)

    def has_group_test(self) -> bool:
        return bool((test := self.grouped()) and combination_edits.by_group_test(self._session.study, test.id))

    def type_group_values(self) -> None:
        """A threshold that was chosen from the data still counts as chosen if it is left alone or only rounded."""
        if (test := self.grouped()) is None:
            return
        column = test.per_group.column if test.per_group else ""
        study, shared = self._session.study, self._session.results.at(test.in_use).cut
        groups = group_thresholds(study, test, shared, group_curves(study, test).get())

        def parse(*texts: str) -> list[tuple[str, Cut, bool]]:
            changed = ((one, text) for one, text in zip(groups, texts, strict=True) if text != one.text)
            typed = ((one, typed_cut(study, test.id, one.cut.rule, text)) for one, text in changed)
            return [(one.name, cut, one.is_chosen and is_rounding(cut.value, one.cut.value)) for one, cut in typed]

        def edit(changed: Study) -> Study:
            for setting in settings or ():
                changed = combination_edits.set_group_cut(changed, test.id, *setting)
            return changed

        fields, note = (
            {menu_text(group_label(column, one.name)): one.text for one in groups},
            f"A case is positive if its {test.name} is:",
        )
        if settings := entered(self._window, self._prompts, "Each group's threshold", note, fields, parse):
            self._session.apply("type thresholds", edit, about=test.in_use)
