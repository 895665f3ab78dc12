"""The edits to tests and thresholds that menus, sidebars and notices offer, each defined once."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial

from PySide6.QtCore import QObject, Signal
from PySide6.QtWidgets import QWidget

from rocviewer.analyses.risk.options import mark_as_risk
from rocviewer.core.criteria import Criterion, CriterionKind
from rocviewer.data.dataset import Dataset
from rocviewer.document import phrases
from rocviewer.gui.dialogs.entry import entered
from rocviewer.gui.dialogs.labels import LabelsDialog
from rocviewer.gui.dialogs.left_out import LeftOutDialog
from rocviewer.gui.dialogs.settings import SettingsDialog
from rocviewer.gui.session.session import Session
from rocviewer.gui.widgets.prompts import Prompts
from rocviewer.model.edits import study_edits, threshold_edits
from rocviewer.model.edits.threshold_edits import last_threshold
from rocviewer.model.project import Project
from rocviewer.model.study import Address, Settings, Study
from rocviewer.model.typed import parse_amount
from rocviewer.support.formatting import criterion_amount
from rocviewer.support.progress import Progress


class Commands(QObject):
    """Edits tests, thresholds and settings. Where no test or threshold is named, the active one is meant."""

    page_wanted = Signal(str)  # by its id
    status_message = Signal(str)

    def __init__(self, window: QWidget, session: Session, prompts: Prompts) -> None:
        super().__init__(window)
        self._window = window
        self._session = session
        self._prompts = prompts

    def _edit_test(self, label: str, edit: Callable[[Study, int], Study], test_id: int | None) -> None:
        test = self._session.study.test(test_id or self._session.active.test)
        self._session.apply(label, lambda old: edit(old, test.id), about=test.in_use)

    def edit_threshold(self, label: str, edit: Callable[[Study, Address], Study], at: Address | None = None) -> None:
        """Makes an edit of one threshold, which Undo will call `label`."""
        address = at or self._session.active
        self._session.apply(label, lambda old: edit(old, address), about=address)

    def choose_test(self, test_id: int) -> None:
        """Goes to a test's threshold in use, and shows the test if it was hidden."""
        test = self._session.study.test(test_id)
        if not test.visible:
            show = partial(study_edits.change_test, test_id=test_id, visible=True)
            self._session.apply("show test", show, lambda _: test.in_use, about=test.in_use)
        elif test_id != self._session.active.test:
            self._session.activate(test.in_use)

    def next_threshold(self, step: int) -> None:
        """Goes forwards (1) or back (-1) through the thresholds on show, wrapping round at the ends."""
        order = [threshold.address for threshold in self._session.results.thresholds]
        if self._session.active in order:
            self._session.activate(order[(order.index(self._session.active) + step) % len(order)])

    def show_test(self, test_id: int, visible: bool) -> None:
        """Shows or hides a test."""
        self._edit_test(
            "show test" if visible else "hide test", partial(study_edits.change_test, visible=visible), test_id
        )

    def rename_test(self, test_id: int | None = None) -> None:
        """Asks for the study's names and units, with the cursor on this test's."""
        session = self._session
        dialog = LabelsDialog(self._window, session.project, session.study, test_id or session.active.test)
        if self._prompts.run(dialog):
            session.change("rename", lambda old, _: dialog.applied_to(old))

    def flip_direction(self, test_id: int | None = None) -> None:
        """Switches whether a test's high or low results point to the condition."""
        self._edit_test("switch direction", study_edits.flip_direction, test_id)

    def swap_labels(self) -> None:
        """Makes the positive class the negative one, and the other way round."""
        self._session.apply("swap labels", study_edits.swap_labels)

    def use_log_axis(self, log: bool) -> None:
        """Puts the active test's scores on a logarithmic or a linear axis."""
        self._edit_test("change axis", partial(study_edits.change_test, log_axis=log), None)

    def add_threshold(self) -> None:
        """Gives the active test another threshold, and goes to it."""
        at = self._session.active
        add = partial(threshold_edits.add_threshold, test_id=at.test)
        self._session.apply("add threshold", add, partial(last_threshold, test_id=at.test), about=at)

    def follow(self, kind: CriterionKind) -> None:
        """Has the active threshold follow a criterion, after asking for its target or cost if it has one."""
        criterion = self._ask_amount(kind) if kind.amount else Criterion(kind.key)
        if criterion:
            self.edit_threshold("choose threshold", partial(threshold_edits.follow_criterion, criterion=criterion))

    def _ask_amount(self, kind: CriterionKind) -> Criterion | None:
        current = self._session.threshold.criterion
        start = current if current and current.kind is kind else Criterion(kind.key, kind.usual_amount)
        session = self._session
        words = session.view.words
        rate = words.rate(kind.guards) if kind.guards else ""
        if kind.amount == "cost":
            assumed = phrases.assumed_prevalence(session.threshold)
            note = f"Costs are counted {assumed}. The rarer the condition, the more a miss must be worth to matter."
        elif kind.promises:
            note = f"The threshold is set so that even the lower confidence limit of its {rate} reaches this."
        else:
            note = f"Of the thresholds that reach this {rate}, the one with the fewest other errors is used."

        def checked(text: str) -> Criterion:
            criterion = parse_amount(kind, text)
            if kind.promises:  # Tried here, so that a promise that cannot be kept is refused in the dialog.
                threshold_edits.follow_criterion(session.study, session.active, criterion)
            return criterion

        field = {words.fill(kind.amount_label): criterion_amount(start)}
        return entered(self._window, self._prompts, kind.title, note, field, checked)

    def declare_fixed(self) -> None:
        """Records that the active threshold was set before these data were seen."""
        self.edit_threshold("declare threshold as set beforehand", threshold_edits.fix_threshold)

    def add_grey_zone(self) -> None:
        """Gives the active test the two thresholds of a grey zone."""
        at = self._session.active

        def show_bands() -> None:
            if self._session.leader is None:
                self.page_wanted.emit("bands")

        # A threshold that the user has set stays in use.
        focus = None
        if threshold_edits.is_untouched(self._session.result.test):
            replaced = self._session.threshold.text
            self.status_message.emit(
                f"The grey zone's two thresholds take the place of {replaced}. Undo brings it back."
            )
            focus = partial(last_threshold, test_id=at.test, back=2)
        self._session.apply(
            "add grey zone",
            lambda old: threshold_edits.add_grey_zone(old, at.test),
            focus,
            then=show_bands,
            about=at,
        )

    def rename_threshold(self, address: Address | None = None) -> None:
        """Asks for a threshold's new name."""
        at = address or self._session.active
        name = self._prompts.text("Rename threshold", self._session.results.at(at).name)
        if name is not None:
            self.edit_threshold("rename threshold", partial(threshold_edits.rename_threshold, name=name), at)

    def remove_threshold(self, address: Address | None = None) -> None:
        """Takes a threshold from its test."""
        self.edit_threshold("remove threshold", threshold_edits.remove_threshold, address)

    def change_settings(self) -> None:
        """Asks for the study's confidence level, intervals, column of patients and seed."""
        dialog = SettingsDialog(self._window, self._session.study)
        if self._prompts.run(dialog):
            self._use_settings("change settings", dialog.settings)

    def _use_settings(self, label: str, settings: Settings) -> None:
        def edit(project: Project, _progress: Progress) -> Project:
            study = replace(project.current, settings=settings)
            if settings.cluster != project.current.settings.cluster:
                study = study_edits.set_cluster(study, settings.cluster)
            return project.with_study(study)

        self._session.change(label, edit, is_slow=settings.cluster != self._session.study.settings.cluster)

    def cluster_by(self, column: str | None) -> None:
        """Names the column of patients that the intervals allow for. With None every row is independent."""
        label = "allow for repeated patients" if column else "take rows as independent"
        self._use_settings(label, replace(self._session.study.settings, cluster=column))

    def toggle_risk(self) -> None:
        """Switches whether the active test's results are read as risks, and shows the page about that."""
        test = self._session.result.test
        edit = partial(mark_as_risk, test_id=test.id, is_on=not test.is_risk)
        self._session.apply("treat as a risk", edit, then=lambda: self.page_wanted.emit("risk"), about=test.in_use)

    def list_left_out(self, dataset: Dataset | None = None) -> None:
        """Lists the cases that were left out of this dataset, or else of the one on show."""
        cases = dataset or self._session.shown.dataset
        self._prompts.run(LeftOutDialog(self._window, cases, self._session.study.is_agreement))
