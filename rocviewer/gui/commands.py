"""The edits that menus, panels and notices offer, each defined once."""

from dataclasses import replace

from PySide6.QtWidgets import QWidget

from rocviewer.gui.dialogs.left_out import LeftOutDialog
from rocviewer.gui.dialogs.settings import SettingsDialog
from rocviewer.gui.prompts import Prompts
from rocviewer.gui.session import Session
from rocviewer.model import edits
from rocviewer.model.project import Address


class Commands:
    """Where no test or threshold is named, the active one is meant."""

    def __init__(self, window: QWidget, session: Session, prompts: Prompts) -> None:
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

    def list_left_out(self) -> None:
        self._prompts.run(LeftOutDialog(self._window, self._session.project.dataset))
