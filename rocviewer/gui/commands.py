"""The edits that menus, panels and notices offer, each defined once."""

from dataclasses import replace
from functools import partial

from PySide6.QtCore import QObject, Signal
from PySide6.QtWidgets import QWidget

from rocviewer.core.criteria import Criterion, CriterionKind
from rocviewer.gui.dialogs.entry import EntryDialog
from rocviewer.gui.dialogs.left_out import LeftOutDialog
from rocviewer.gui.dialogs.settings import SettingsDialog
from rocviewer.gui.prompts import Prompts
from rocviewer.gui.session import Session
from rocviewer.model import edits
from rocviewer.model.formatting import criterion_amount
from rocviewer.model.project import Address
from rocviewer.model.typed import parse_amount


class Commands(QObject):
    """Where no test or threshold is named, the active one is meant."""

    grey_zone_added = Signal()

    def __init__(self, window: QWidget, session: Session, prompts: Prompts) -> None:
        super().__init__(window)
        self._window, self._session, self._prompts = window, session, prompts

    def _test(self, index: int | None) -> int:
        return self._session.active.classifier if index is None else index

    def choose_test(self, index: int) -> None:
        if not self._session.project.classifiers[index].visible:
            self._session.apply("show test", lambda old: edits.show_classifier(old, index, True), Address(index))
        elif index != self._session.active.classifier:
            self._session.activate(Address(index))

    def next_threshold(self, step: int) -> None:
        order = [threshold.address for result in self._session.results.shown for threshold in result.thresholds]
        if self._session.active in order:
            self._session.activate(order[(order.index(self._session.active) + step) % len(order)])

    def show_test(self, index: int, visible: bool) -> None:
        self._session.apply(
            "show test" if visible else "hide test", lambda old: edits.show_classifier(old, index, visible)
        )

    def rename_test(self, index: int | None = None) -> None:
        test = self._test(index)
        name = self._prompts.text("Rename test", self._session.project.classifiers[test].name)
        if name is not None:
            self._session.apply("rename test", lambda old: edits.rename_classifier(old, test, name))

    def flip_direction(self, index: int | None = None) -> None:
        self._session.apply("switch direction", lambda old: edits.flip_direction(old, self._test(index)))

    def swap_labels(self) -> None:
        self._session.apply("swap labels", edits.swap_labels)

    def use_log_axis(self, log: bool) -> None:
        self._session.apply("change axis", lambda old: edits.use_log_axis(old, self._test(None), log))

    def add_threshold(self) -> None:
        test = self._test(None)
        added = Address(test, len(self._session.classifier.thresholds))
        self._session.apply("add threshold", lambda old: edits.add_threshold(old, test), added)

    def follow(self, kind: CriterionKind) -> None:
        current = self._session.threshold.criterion
        criterion: Criterion | None = (
            current if current and current.kind is kind else Criterion(kind.key, kind.usual_amount)
        )
        if kind.amount and criterion:
            note = (
                f"The threshold will keep to {kind.meaning.format('this many' if kind.amount == 'cost' else 'this')}."
            )
            field = {kind.purpose.partition(": ")[2].capitalize(): criterion_amount(criterion)}
            dialog = EntryDialog(self._window, kind.title, note, field, partial(parse_amount, kind))
            criterion = dialog.value if self._prompts.run(dialog) else None
        if criterion:
            self._session.apply(
                "choose threshold", lambda old: edits.follow_criterion(old, self._session.active, criterion)
            )

    def add_grey_zone(self) -> None:
        test = self._test(None)
        project = edits.add_grey_zone(self._session.project, test)
        self._session.apply(
            "add grey zone", lambda _: project, Address(test, len(project.classifiers[test].thresholds) - 2)
        )
        self.grey_zone_added.emit()

    def toggle_band(self) -> None:
        self._session.apply("confidence band", lambda old: edits.change_settings(old, band=not old.settings.band))

    def rename_threshold(self, address: Address | None = None) -> None:
        at = address or self._session.active
        name = self._prompts.text("Rename threshold", self._session.results.at(at).name)
        if name is not None:
            self._session.apply("rename threshold", lambda old: edits.rename_threshold(old, at, name))

    def remove_threshold(self, address: Address | None = None) -> None:
        active = self._session.active
        at = address or active
        if at.classifier == active.classifier and at.threshold < active.threshold:
            active = Address(active.classifier, active.threshold - 1)
        self._session.apply("remove threshold", lambda old: edits.remove_threshold(old, at), active)

    def change_settings(self) -> None:
        dialog = SettingsDialog(self._window, self._session.project.settings)
        if self._prompts.run(dialog):
            self._session.apply("change settings", lambda old: replace(old, settings=dialog.settings))

    def list_left_out(self, of_second_file: bool = False) -> None:
        project = self._session.project
        self._prompts.run(
            LeftOutDialog(
                self._window, project.validation if of_second_file and project.validation else project.dataset
            )
        )
