"""Asks for the names and units that a study's tests and columns have in print."""

from typing import NamedTuple

from PySide6.QtWidgets import QGridLayout, QLineEdit, QWidget
from typing_extensions import override

from rocviewer.data.table import folded
from rocviewer.gui.dialogs.base import Dialog
from rocviewer.gui.widgets.basics import column, label, scrolled
from rocviewer.model.edits.label_edits import label_in_project
from rocviewer.model.edits.study_edits import rename_test
from rocviewer.model.labels import label_of
from rocviewer.model.project import Project
from rocviewer.model.scores import ColumnScore
from rocviewer.model.study import Study
from rocviewer.support.errors import InputError
from rocviewer.workflows.privacy.used import columns_named_in

_NOTE = "Tables, figures and reports use these. A unit converts nothing, and formulas keep the column's own name."
_ROW_HEIGHT = 38
_MOST_ROWS_IN_VIEW = 9


class LabelRow(NamedTuple):
    """The fields for the name and unit of one test or other column."""

    column: str  # empty for a panel or a combination
    test: int | None
    name: QLineEdit
    unit: QLineEdit


def _other_columns(study: Study) -> list[str]:
    """Those that the study uses, but not as tests: a panel's terms, the groups and the table of who was studied."""
    used = columns_named_in((study.tests, study.options)) - set(map(folded, study.dataset.scores))
    return [column.name for column in study.dataset.table.columns if folded(column.name) in used]


class LabelsDialog(Dialog):
    """A row of fields for each test, and for each other column that the study uses."""

    def __init__(self, parent: QWidget, project: Project, study: Study, test_id: int) -> None:
        super().__init__(parent, "Names and units", "Apply")
        self._project = project
        self._study = study
        self.rows: list[LabelRow] = []
        self.typed: list[tuple[str, int | None, str, str]] = []
        self._grid = QGridLayout()
        self._grid.setColumnStretch(1, 1)
        for place, heading in enumerate(("Name in print", "Unit"), 1):
            self._grid.addWidget(label(heading, "muted"), 0, place)
        for test in study.tests:
            self._add_row(test.score.column if isinstance(test.score, ColumnScore) else "", test.id)
        for name in _other_columns(study):
            self._add_row(name, None)
        self._area = scrolled(column(self._grid, None))
        self._area.setMinimumHeight(_ROW_HEIGHT * (min(len(self.rows), _MOST_ROWS_IN_VIEW) + 1))
        self.problem.setMinimumHeight(32)
        self.arrange(label(_NOTE, wrap=True), self._area, self.problem, self.buttons())
        self.setMinimumWidth(560)
        wanted = next(row.name for row in self.rows if row.test == test_id)
        wanted.selectAll()
        wanted.setFocus()

    def _add_row(self, column: str, test_id: int | None) -> None:
        test = None if test_id is None else self._study.test(test_id)
        known = label_of(self._study, column)
        own_name = test.name if test and not column else column
        row = LabelRow(column, test_id, QLineEdit(test.name if test else known.name), QLineEdit(known.unit))
        row.name.setAccessibleName(f"Name of {own_name}")
        row.name.setPlaceholderText(column)
        row.unit.setAccessibleName(f"Unit of {own_name}")
        row.unit.setFixedWidth(110)
        row.unit.setEnabled(bool(column))
        self.rows.append(row)
        title = label(own_name, wrap=True)
        title.setMaximumWidth(200)
        for place, widget in enumerate((title, row.name, row.unit)):
            self._grid.addWidget(widget, len(self.rows), place)

    @override
    def accept(self) -> None:
        self.typed = [(row.column, row.test, row.name.text(), row.unit.text()) for row in self.rows]
        try:
            self.applied_to(self._project)
        except InputError as error:
            self.problem.setText(str(error))
            return
        super().accept()

    def applied_to(self, project: Project) -> Project:
        """The project with the names and units that were changed.

        The rest is left alone, since another study may have its own name for it.
        """
        study_id = self._study.id
        for column_name, test_id, name, unit in self.typed:
            known = label_of(self._study, column_name)
            if column_name and (name, unit) != (known.name, known.unit):
                project = label_in_project(project, study_id, column_name, name, unit)
            elif not column_name and test_id is not None and name != self._study.test(test_id).name:
                project = project.with_study(rename_test(project.study(study_id), test_id, name))
        return project
