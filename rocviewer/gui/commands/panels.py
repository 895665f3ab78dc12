"""Making, changing, copying and removing panels."""

import sys
from dataclasses import replace
from functools import partial

from PySide6.QtCore import QLocale, QObject, QSettings, Signal
from PySide6.QtGui import QGuiApplication
from PySide6.QtWidgets import QWidget

from rocviewer.analyses.panels.equation import spreadsheet_formula
from rocviewer.data.formulas.spreadsheet_cells import Notation
from rocviewer.data.formulas.syntax import column_text
from rocviewer.export.csv_form import clipboard_text
from rocviewer.gui.dialogs.panel import PanelDialog, PanelWish
from rocviewer.gui.session.session import Session
from rocviewer.gui.session.tasks import Runner
from rocviewer.gui.widgets.prompts import Prompts
from rocviewer.model.edits.combination_edits import remove_combination
from rocviewer.model.edits.panel_edits import set_panel
from rocviewer.model.edits.project_edits import going_to
from rocviewer.model.names import free_name
from rocviewer.model.panels import formulas_of
from rocviewer.model.project import Project
from rocviewer.model.scores import Panel
from rocviewer.model.study import Test
from rocviewer.support.progress import Progress
from rocviewer.workflows.panels import Candidate, candidates

_MOST_TICKED = 8


class PanelCommands(QObject):
    """The edits to panels. They act on the active test if that is a panel, and otherwise on the first on show."""

    page_wanted = Signal(str)
    status_message = Signal(str)

    def __init__(self, window: QWidget, session: Session, prompts: Prompts, runner: Runner) -> None:
        super().__init__(window)
        self._window = window
        self._session = session
        self._prompts = prompts
        self._runner = runner

    def panel(self) -> Test | None:
        """The panel that the commands act on, if the study shows one."""
        shown = (self._session.result, *self._session.results.shown) if self._session.has_test else ()
        return next((result.test for result in shown if isinstance(result.test.score, Panel)), None)

    def add(self) -> None:
        """Asks for the terms of a new panel, and fits it."""
        self._ask(None)

    def change(self) -> None:
        """Asks for other terms or another name for the panel, and fits it again."""
        self._ask(self.panel())

    def _ask(self, old: Test | None) -> None:
        study = self._session.study

        def show(columns: list[Candidate]) -> None:
            if not (self._session.is_open and self._session.study is study):
                return
            if old and isinstance(old.score, Panel):
                start = PanelWish(old.name, formulas_of(old.score))
            else:
                tests = [column for column in columns if column.name in study.dataset.scores]
                terms = tuple(column.logged if column.is_skewed else column_text(column.name) for column in tests)
                name = free_name("Panel", (text for test in study.tests for text in (test.name, test.score.text)))
                start = PanelWish(name, terms if len(terms) <= _MOST_TICKED else ())
            dialog = PanelDialog(self._window, study, columns, start, old.id if old else None)
            if self._prompts.run(dialog) and dialog.wish:
                edit = partial(_with_panel, dialog.wish, old.id if old else None)
                self._session.change("fit panel", edit, then=lambda: self.page_wanted.emit("combine"), is_slow=True)

        self._runner.start("Looking at the columns", partial(candidates, study.dataset), show)

    def remove(self) -> None:
        """Takes the panel out of the study."""
        if test := self.panel():
            self._session.apply("remove panel", partial(remove_combination, test_id=test.id), about=test.in_use)

    def copy_equation(self) -> None:
        """Puts the panel on the clipboard as a spreadsheet formula, under the headings that it reads."""
        test = self.panel()
        if test is None or not isinstance(test.score, Panel):
            return
        panel = test.score
        dataset = self._session.study.dataset
        notation = _users_notation()

        def copy(written: tuple[list[str], str]) -> None:
            headings, formula = written
            header = clipboard_text([(*headings, test.name)], notation.decimal_mark)
            QGuiApplication.clipboard().setText(header + "\t" * len(headings) + formula)
            self.status_message.emit(
                "The equation is copied. Paste it into cell A1 of a spreadsheet, and fill in row 2. "
                "It shows #N/A until it can read every cell."
            )

        self._runner.queue(
            "Writing the equation",
            lambda _: spreadsheet_formula(panel, dataset, notation),
            copy,
            lambda error: self._prompts.tell("Copy equation", str(error)),
        )


def _users_notation() -> Notation:
    """How formulas are written in the user's spreadsheet.

    Qt knows the decimal mark, but not the list separator, which Excel takes from Windows' regional settings.
    """
    locale = QLocale()
    mark = locale.decimalPoint()
    if sys.platform == "win32":
        region = QSettings(r"HKEY_CURRENT_USER\Control Panel\International", QSettings.Format.NativeFormat)
        separator = str(region.value("sList", ","))
    else:
        separator = ";" if locale.territory() in (QLocale.Country.Switzerland, QLocale.Country.Liechtenstein) else ","
    return Notation(mark, separator if mark == "." else ";")


def _with_panel(wish: PanelWish, test_id: int | None, project: Project, progress: Progress) -> Project:
    if test_id and not any(test.id == test_id and isinstance(test.score, Panel) for test in project.current.tests):
        return project  # An edit that was still under way has removed it.
    study = set_panel(project.current, wish.name, wish.terms, test_id, progress)
    study = replace(study, answers=(*study.answers, *wish.answers))
    panel = study.test(test_id) if test_id else study.tests[-1]
    return going_to(project.with_study(study), study.id, panel.in_use)
