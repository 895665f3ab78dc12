"""The menu of a case, and the distribution's: for the cases under the mouse."""

from collections.abc import Callable
from functools import partial

import numpy as np
from PySide6.QtCore import QPoint, QPointF, Qt
from PySide6.QtWidgets import QMenu

from rocviewer.gui.commands.steps import StepCommands
from rocviewer.gui.plot.distribution_view import DistributionView
from rocviewer.gui.session.session import Session
from rocviewer.gui.widgets.basics import pop_up
from rocviewer.gui.widgets.markup import menu_text

_MOST_CASES = 25


def fill_case_menu(menu: QMenu, session: Session, steps: StepCommands, row: int, column: str) -> None:
    """Adds the entries that leave out or correct a case. `row` is in the table of the cohort on show."""
    if session.on_show.is_second_file:
        name = menu_text(session.shown.dataset.first_table.source.name)
        menu.addAction(f"To leave out or correct a case, edit {name} and choose it again").setEnabled(False)
    else:
        steps.fill_case_menu(menu, row, column)


def offer_cases(view: DistributionView, steps: StepCommands, show_row: Callable[[int], object]) -> None:
    """Gives the distribution a context menu, with an entry for each case of the dot or bar under the mouse."""

    def show(at: QPoint) -> None:
        menu = QMenu(view)
        session = view.session
        cases = view.cases_at(QPointF(at)) if session.has_test else np.empty(0, np.int64)
        dataset = session.shown.dataset
        if len(cases) > _MOST_CASES:
            menu.addAction(f"{len(cases):,} cases lie here. Find the one under Cases.").setEnabled(False)
        else:
            for case in cases.tolist():
                result = session.shown.result
                row, column = dataset.cell_of(case, result.test.score.text)
                name = dataset.ids(np.array([case]))[0] or f"Row {dataset.table.row_numbers[row]}"
                score = result.scale.text(float(result.scores.values[case]))
                of_case = menu if len(cases) == 1 else menu.addMenu(menu_text(f"{name[:40]}: {score}"))
                of_case.addAction(f"Show {menu_text(name[:40])} in the table", partial(show_row, row))
                fill_case_menu(of_case, session, steps, row, column)
        if menu.isEmpty():
            menu.deleteLater()
        else:
            pop_up(menu, view.mapToGlobal(at))

    view.setContextMenuPolicy(Qt.ContextMenuPolicy.CustomContextMenu)
    view.customContextMenuRequested.connect(show)
