"""What the menus hold, and the commands that a page offers instead. None is in both places."""

from collections.abc import Callable
from functools import partial
from typing import TYPE_CHECKING

from PySide6.QtWidgets import QMenu

from rocviewer.analyses.leader_catalogue import LEADERS
from rocviewer.data.steps.filter import SetAside
from rocviewer.data.steps.kinds import STEP_KINDS
from rocviewer.gui.commands.jobs import JOBS
from rocviewer.gui.commands.roc import EXTRAS
from rocviewer.gui.commands.services import Services
from rocviewer.gui.shell.menus import Entry, Items, Submenu
from rocviewer.gui.widgets.markup import menu_text
from rocviewer.gui.widgets.phases import PHASES
from rocviewer.gui.widgets.theme import THEMES
from rocviewer.workflows.calls import has_batch
from rocviewer.workflows.sample_names import SAMPLE_NAMES

if TYPE_CHECKING:
    from rocviewer.gui.pages.stack import PageStack

STEP_ENTRIES = {
    "join": "Add c&olumns from another file…",
    "spread": "&Give each test a column…",
    "replicates": "Combine &replicates…",
    "compute": "Co&mpute a column…",
    "filter": "&Keep or leave out cases…",
    "exclude": "&Leave out a case…",
    "correct": "Correct a &value…",
}
# The entries that go in a study that an analysis leads, and those that stay only if it keeps the matrix.
_ABOUT_CURVES = (
    *EXTRAS,
    *("zoom-in", "zoom-out", "zoom-reset", "log", "risk", "tables", "phase-compare"),
    *("panel", "change-panel", "copy-equation", "remove-panel", "strategy", "change-strategy", "remove-strategy"),
)
_ABOUT_CALLS = (
    *("copy", "next", "previous", "add", "rename", "remove"),
    *("export-calls", "print-calls", "phase-threshold"),
)


class MenuLayout:
    """Lists every command, with its text, its shortcuts and when it can be used."""

    def __init__(
        self, services: Services, pages: Callable[[], "PageStack"], close_window: Callable[[], object]
    ) -> None:
        self._services = services
        self._session = services.session
        self._pages = pages
        self._close_window = close_window

    def menus(self) -> list[Items]:
        """What the menus of the bar hold, in the order of `TITLES` in `menus.py`."""
        return [self._file(), self._edit(), self._view(), self._analysis(), self._help()]

    def on_pages(self) -> list[Entry]:
        """The commands that are in no menu of the bar, since a page, a sidebar or the toolbar offers them."""
        services = self._services
        exporter = services.exporter
        set_aside = partial(services.steps.add, SetAside)
        return [
            *self._phases(),
            *self._roc_extras(),
            *self._steps(),
            *self._thresholds(),
            *self._combinations(),
            Entry("set-aside", "Set cases aside for validation…", set_aside, enabled=self._can_add_step),
            Entry("tables", "Save the tables for Word…", exporter.save_tables, enabled=self._has_test),
            Entry("export-calls", "Export the calls…", exporter.export_calls, enabled=self._has_batch),
            Entry("print-calls", "Print the calls…", exporter.print_calls, enabled=self._has_batch),
        ]

    def idle(self) -> set[str]:
        """The keys of the entries that mean nothing for the study on show."""
        leader = self._session.leader
        if leader is None:
            return set()
        return {*_ABOUT_CURVES} if leader.keeps_matrix else {*_ABOUT_CURVES, *_ABOUT_CALLS}

    def _is_open(self) -> bool:
        return self._session.is_open

    def _can_add_step(self) -> bool:
        """Whether the first file is on show.

        A step is made from the first file's rows, which must not be taken for those of a second file on show.
        """
        return self._session.is_open and not self._session.on_show.is_second_file

    def _has_test(self) -> bool:
        return self._session.has_test

    def _has_threshold(self) -> bool:
        """Whether the active test has thresholds to choose, as one that only says yes or no has not."""
        return self._session.has_test and not self._session.result.is_yes_no

    def _has_batch(self) -> bool:
        return self._session.has_test and has_batch(self._session.study)

    def _fill_recent(self, menu: QMenu) -> None:
        opener = self._services.opener
        menu.clear()
        for path in opener.recent.paths():
            menu.addAction(menu_text(str(path)), partial(opener.open_path, path))
        menu.addSeparator()
        menu.addAction("&Clear the list", opener.recent.clear).setEnabled(bool(opener.recent.paths()))

    def _file(self) -> Items:
        services = self._services
        opener = self._services.opener
        is_open = self._is_open
        return [
            Entry("open", "&Open…", opener.choose_file, ["Ctrl+O"]),
            Submenu("Open &recent", fill=self._fill_recent),
            Submenu(
                "Open sa&mple",
                [Entry(key, name.title, partial(opener.open_sample, key)) for key, name in SAMPLE_NAMES.items()],
            ),
            Entry("new-data", "New &data…", services.steps.new_data, enabled=is_open),
            Entry("counts", "Enter cou&nts…", opener.enter_counts, ["Ctrl+N"]),
            Entry("plan", "P&lan a study…", services.verify.plan),
            None,
            Entry("save", "&Save", services.saver.save, ["Ctrl+S"], is_open),
            Entry("save-as", "Save &as…", services.saver.save_as, ["Ctrl+Shift+S"], is_open),
            Entry("share", "Save a cop&y to share…", services.saver.share, enabled=is_open),
            Entry("autosave", "&Keep a recovery copy", services.autosave.toggle, checked=services.autosave.is_on),
            None,
            Entry("export", "&Export or print…", services.exporter.export_report, ["Ctrl+E", "Ctrl+P"], self._has_test),
            None,
            Entry("close", "&Close", opener.close, ["Ctrl+W"], is_open),
            Entry("quit", "&Quit", self._close_window, ["Ctrl+Q"]),
        ]

    def _edit(self) -> Items:
        session = self._session
        exporter = self._services.exporter

        def can_undo() -> bool:
            return bool(session.undo_label) or session.runner.is_busy  # A worker may be making the first edit.

        return [
            Entry("undo", "&Undo", session.undo, ["Ctrl+Z"], can_undo),
            Entry("redo", "&Redo", session.redo, ["Ctrl+Y", "Ctrl+Shift+Z"], lambda: session.redo_label is not None),
            None,
            Entry("copy", "&Copy matrix and metrics", exporter.copy_numbers, ["Ctrl+C"], self._has_test),
            Entry("paste", "&Paste cells as new data…", self._services.opener.paste, ["Ctrl+V"]),
        ]

    def _roc_extras(self) -> list[Entry]:
        roc = self._services.roc
        return [
            Entry(
                key,
                extra.text,
                partial(roc.run, key),
                enabled=partial(roc.can_run, key),
                checked=partial(roc.is_shown, key) if extra.does == "switch" else None,
            )
            for key, (_, _, extra) in EXTRAS.items()
        ]

    def _phases(self) -> list[Entry]:
        def show(phase: str) -> None:
            self._pages().show_phase(phase)

        return [
            Entry(f"phase-{key}", name, partial(show, key), [f"Ctrl+{number}"], self._is_open)
            for number, (key, (name, _)) in enumerate(PHASES.items(), 1)
        ]

    def _view(self) -> Items:
        services = self._services
        pages = self._pages
        commands = self._services.commands
        has_test = self._has_test
        themes = [
            Entry(
                key, name, partial(services.set_theme, key), checked=partial(lambda theme: services.theme == theme, key)
            )
            for key, name in THEMES.items()
        ]
        return [
            Entry("next-tab", "Ne&xt page", lambda: pages().next_page(1), ["Ctrl+Tab"], self._is_open),
            Entry("previous-tab", "Pre&vious page", lambda: pages().next_page(-1), ["Ctrl+Shift+Tab"], self._is_open),
            None,
            Entry("next", "&Next threshold", partial(commands.next_threshold, 1), ["Ctrl+Down"], has_test),
            Entry("previous", "&Previous threshold", partial(commands.next_threshold, -1), ["Ctrl+Up"], has_test),
            None,
            Entry("zoom-in", "Zoom &in", lambda: pages().roc.zoom(0.6), ["Ctrl++", "Ctrl+="], has_test),
            Entry("zoom-out", "Zoom &out", lambda: pages().roc.zoom(1 / 0.6), ["Ctrl+-"], has_test),
            Entry("zoom-reset", "&Reset zoom", lambda: pages().roc.reset_zoom(), ["Ctrl+0"], has_test),
            Entry(
                "log",
                "&Log axis for scores",
                lambda: commands.use_log_axis(not pages().distribution.is_log()),
                enabled=lambda: has_test() and pages().distribution.can_be_log(),
                checked=lambda: pages().distribution.is_log(),
            ),
            None,
            Submenu("&Theme", themes),
        ]

    def _steps(self) -> list[Entry]:
        steps = self._services.steps
        return [
            Entry(key, text, partial(steps.add, STEP_KINDS[key]), enabled=self._can_add_step)
            for key, text in STEP_ENTRIES.items()
        ]

    def _thresholds(self) -> list[Entry]:
        commands = self._services.commands

        def has_others() -> bool:
            return self._has_threshold() and len(self._session.result.thresholds) > 1

        return [
            Entry("add", "Add threshold", commands.add_threshold, ["Ctrl+T"], self._has_threshold),
            Entry("rename", "Rename threshold…", commands.rename_threshold, ["F2"], self._has_threshold),
            Entry("remove", "Remove threshold", commands.remove_threshold, ["Del"], has_others),
        ]

    def _analysis(self) -> Items:
        session = self._session
        commands = self._services.commands
        is_open = self._is_open
        has_test = self._has_test
        return [
            Entry("swap", "S&wap positive and negative labels", commands.swap_labels, enabled=is_open),
            Entry("rename-test", "Names and uni&ts…", commands.rename_test, ["Shift+F2"], has_test),
            Entry(
                "risk",
                "This test's results are ris&ks",
                commands.toggle_risk,
                enabled=has_test,
                checked=lambda: session.result.test.is_risk,
            ),
            None,
            Submenu("Kind of stud&y", self._kinds()),
            Entry("settings", "&Settings…", commands.change_settings, ["Ctrl+,"], is_open),
        ]

    def _kinds(self) -> Items:
        session = self._session
        verify = self._services.verify
        agreement = Entry(
            "agreement",
            "Agree&ment with another method, not accuracy",
            verify.toggle_agreement,
            enabled=lambda: session.is_open and not session.leader,
            checked=lambda: session.study.is_agreement,
        )
        jobs = (
            Entry(
                f"lead-{kind.key}",
                f"&{JOBS[kind.key].title}",
                partial(verify.toggle_leader, kind),
                enabled=self._has_test,
                checked=partial(lambda leader: session.leader is leader, kind),
            )
            for kind in LEADERS
        )
        return [agreement, None, *jobs]

    def _combinations(self) -> list[Entry]:
        panels = self._services.panels
        strategies = self._services.combinations

        def has_panel() -> bool:
            return panels.panel() is not None

        def has_strategy() -> bool:
            return strategies.strategy() is not None

        return [
            Entry("panel", "&New panel…", panels.add, enabled=self._is_open),
            Entry("change-panel", "C&hange panel…", panels.change, enabled=has_panel),
            Entry("copy-equation", "&Copy equation", panels.copy_equation, enabled=has_panel),
            Entry("remove-panel", "&Remove panel", panels.remove, enabled=has_panel),
            Entry("strategy", "New &strategy…", strategies.add_strategy, enabled=self._has_test),
            Entry("change-strategy", "Change strateg&y…", strategies.change_strategy, enabled=has_strategy),
            Entry("remove-strategy", "Re&move strategy", strategies.remove_strategy, enabled=has_strategy),
        ]

    def _help(self) -> Items:
        desk = self._services.help

        def show_guide() -> None:
            desk.show_guide(self._pages().page.id if self._is_open() else "top")

        return [
            Entry("guide", "&Guide", show_guide, ["F1"]),
            Entry("verify", "&Verify installation…", desk.verify),
            Entry("about", "&About and licences", desk.show_about),
        ]
