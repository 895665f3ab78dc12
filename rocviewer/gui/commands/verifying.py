"""The edits and questions of the Verify phase."""

from dataclasses import replace
from functools import partial
from typing import TYPE_CHECKING

from PySide6.QtCore import QObject, Signal
from PySide6.QtWidgets import QWidget

from rocviewer.analyses.leader import Leader
from rocviewer.analyses.verdict.compute import Check
from rocviewer.analyses.verdict.options import Requirement, requirements_of, requiring
from rocviewer.analyses.verdict.sentences import criterion_text, measure_name
from rocviewer.core.calls import CountedAs
from rocviewer.core.planning import roughly_to_exceed
from rocviewer.gui.commands.exporter import Exporter
from rocviewer.gui.dialogs.criterion import CriterionDialog
from rocviewer.gui.session.session import Session
from rocviewer.gui.session.watchdog import guard_overrides
from rocviewer.gui.widgets.prompts import Prompts
from rocviewer.model.edits.study_edits import change_settings
from rocviewer.support import formatting
from rocviewer.support.errors import listed
from rocviewer.workflows.leading import led_by

if TYPE_CHECKING:
    from rocviewer.gui.dialogs.plan import PlanDialog


_USUAL_POWER = 0.8


def _planner() -> type["PlanDialog"]:
    """The plan dialog's class, imported late since the welcome page does not wait for the plotting library."""
    from rocviewer.gui.dialogs.plan import PlanDialog

    guard_overrides()
    return PlanDialog


def can_be_settled(check: Check) -> bool:
    """Whether more cases are what this check is about: a rate that failed its floor, or met it narrowly."""
    if check.threshold and check.threshold.counts.is_weighted:
        return False  # A plan counts cases of equal weight.
    is_floor = check.requirement.rule in (">=", ">") and check.requirement.part != "high"
    return is_floor and bool(check.fraction and check.fraction[1]) and (not check.passed or check.is_narrow)


class VerifyCommands(QObject):
    """Edits the verdict's criteria and the kind of study, and plans how many cases are needed."""

    page_wanted = Signal(str)

    def __init__(self, window: QWidget, session: Session, prompts: Prompts, exporter: Exporter) -> None:
        super().__init__(window)
        self._exporter = exporter
        self._window = window
        self._session = session
        self._prompts = prompts

    def ask_criterion(self, old: Requirement | None = None) -> None:
        """Asks for a new criterion of the verdict, or for a change to `old`."""
        dialog = CriterionDialog(self._window, self._session.view, old)
        if self._prompts.run(dialog):
            edit = partial(requiring, new=dialog.made, old=old)
            self._session.apply("change criteria", edit, then=lambda: self.page_wanted.emit("verdict"))

    def remove_criterion(self, old: Requirement) -> None:
        """Takes a criterion out of the verdict."""
        self._session.apply("remove criterion", partial(requiring, new=None, old=old))

    def count_equivocal(self, reading: CountedAs) -> None:
        """Sets how equivocal results count in the study's rates."""
        self._session.apply("change how equivocal results count", partial(change_settings, equivocal=reading))

    def toggle_agreement(self) -> None:
        """Switches the study between accuracy and agreement with another method."""
        self._session.apply("change the kind of study", lambda old: replace(old, is_agreement=not old.is_agreement))

    def toggle_leader(self, kind: type[Leader]) -> None:
        """Makes the study about this analysis, or about its curves again if it already is."""
        self.lead(None if self._session.leader is kind else kind)

    def lead(self, kind: type[Leader] | None) -> None:
        """Makes the study about this analysis, or about its curves again. No criterion goes unannounced."""
        view = self._session.view
        lost = [criterion_text(item, view) for item in requirements_of(view.study) if not item.suits(kind)]
        message = f"The verdict could no longer judge {listed(lost, 6)}." if lost else ""
        if lost and not self._prompts.ask("Some criteria would go", message, "Remove them"):
            return
        page = kind.page_id() if kind else "roc"
        edit = partial(led_by, kind=kind)
        self._session.apply("change the kind of study", edit, then=lambda: self.page_wanted.emit(page), is_slow=True)

    def _show_plan(self, dialog: "PlanDialog") -> None:
        dialog.page_wanted.connect(self._exporter.save_plan)
        self._prompts.run(dialog)

    def plan(self) -> None:
        """Opens the planner on its worked example."""
        self._show_plan(_planner()(self._window))

    def settle(self, check: Check) -> None:
        """Says how many cases would show this rate to be above its floor, if it stays as it is."""
        assert check.fraction is not None
        view = self._session.view
        wanted = check.requirement
        hits, cases = check.fraction
        observed = hits / cases
        if observed == wanted.value and check.passed:
            message = (
                f"{measure_name(wanted.key, view)} is exactly {formatting.level(wanted.value)} ({hits:,} of "
                f"{cases:,}), so it meets the criterion. If it stays there, its interval will reach below that value "
                "however many cases are added."
            )
            self._prompts.tell("More cases would not settle it", message)
            return
        if observed <= wanted.value:
            message = (
                f"{measure_name(wanted.key, view)} is {formatting.percent(observed)} ({hits:,} of {cases:,}), "
                f"which is not above {formatting.level(wanted.value)}. If it stays there, no number of further cases "
                "would make it pass. Look into the cases that differ instead."
            )
            if observed < wanted.value < min(check.estimate.high or 0, 1):
                needed = roughly_to_exceed(1 - observed, 1 - wanted.value, _USUAL_POWER, view.settings.confidence)
                message += f"\n\nIts interval reaches that value. Ruling it out would take about {needed:,.0f} cases."
            self._prompts.tell("More cases would not make it pass", message)
            return
        # A class without an error so far is planned for as if the next case were one.
        rate = min(observed, max(cases / (cases + 1), (1 + wanted.value) / 2))
        given = {"sensitivity": "", "specificity": "", wanted.key: formatting.percent(rate, 2)}
        given |= {"above": formatting.level(wanted.value), "confidence": formatting.level(view.settings.confidence)}
        names = {key: view.words.rate(key) for key in ("sensitivity", "specificity")}
        has = {"positive" if wanted.key == "sensitivity" else "negative": cases}
        self._show_plan(_planner()(self._window, "at-least", given, names, has))
