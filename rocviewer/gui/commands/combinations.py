"""Making, changing and removing strategies."""

from functools import partial

from PySide6.QtCore import QObject, Signal
from PySide6.QtWidgets import QWidget

from rocviewer.gui.dialogs.strategy import StrategyDialog
from rocviewer.gui.session.session import Session
from rocviewer.gui.widgets.prompts import Prompts
from rocviewer.model.edits import combination_edits
from rocviewer.model.strategy import Strategy
from rocviewer.model.study import Test


class CombinationCommands(QObject):
    """The edits to strategies, which read two tests together."""

    page_wanted = Signal(str)

    def __init__(self, window: QWidget, session: Session, prompts: Prompts) -> None:
        super().__init__(window)
        self._window = window
        self._session = session
        self._prompts = prompts

    def strategy(self) -> Test | None:
        """The strategy on the Combine page, if that shows one."""
        shown = self._session.view.combination if self._session.has_test else None
        return shown.test if shown and isinstance(shown.test.score, Strategy) else None

    def add_strategy(self) -> None:
        """Asks for two tests and a rule, and adds their strategy."""
        self._ask(None)

    def change_strategy(self) -> None:
        """Asks for other tests or another rule for the strategy on show."""
        self._ask(self.strategy())

    def _ask(self, old: Test | None) -> None:
        dialog = StrategyDialog(self._window, self._session.study, self._session.active.test, old)
        if self._prompts.run(dialog) and dialog.edit:
            self._session.apply(
                "change strategy" if old else "add strategy",
                dialog.edit,
                lambda new: (old or new.tests[-1]).in_use,
                then=lambda: self.page_wanted.emit("combine"),
                about=old.in_use if old else None,
            )

    def remove_strategy(self) -> None:
        """Removes the strategy on show from the study."""
        if test := self.strategy():
            remove = partial(combination_edits.remove_combination, test_id=test.id)
            self._session.apply(f"remove {test.name}", remove, about=test.in_use)
