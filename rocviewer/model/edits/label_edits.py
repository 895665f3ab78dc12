"""Gives a column a name and a unit for print."""

from dataclasses import replace

from rocviewer.data.cells.measurement import unit_key
from rocviewer.data.dataset import Dataset
from rocviewer.data.other_file.units import stated_units
from rocviewer.data.table import folded
from rocviewer.model.edits.study_edits import rename_test
from rocviewer.model.labels import name_of
from rocviewer.model.names import checked_name
from rocviewer.model.project import Project
from rocviewer.model.scores import ColumnScore
from rocviewer.model.study import ColumnLabel, Study
from rocviewer.support.errors import InputError, quoted

_LONGEST_UNIT = 30


def _columns(dataset: Dataset) -> list[str]:
    """Every column that can be given a name.

    Results that are kept as one column for each group make a test that has no column of the table.
    """
    return list(dict.fromkeys([*dataset.scores, *(column.name for column in dataset.table.columns)]))


def label_column(study: Study, column: str, name: str, unit: str = "") -> Study:
    """Gives a column a name and a unit for print.

    An empty name brings the column's own back. A test that is this column takes the name too.
    """
    known = {folded(spelled): spelled for spelled in _columns(study.dataset)}
    column = known.get(folded(column)) or study.dataset.table.column(column).name
    others = tuple(label for label in study.column_labels if folded(label.column) != folded(column))
    taken = (name_of(study, other) for other in known.values() if other != column)
    name = checked_name(name, taken, "column") if name.strip() not in ("", column) else column
    label = ColumnLabel(column, name, _checked_unit(study, column, " ".join(unit.split())))
    labels = others if label == ColumnLabel(column, column) else (*others, label)
    study = replace(study, column_labels=tuple(sorted(labels, key=lambda label: label.column)))
    for test in study.tests:
        if test.score == ColumnScore(column):
            study = rename_test(study, test.id, name)
    return study


def label_in_project(project: Project, study_id: int, column: str, name: str, unit: str) -> Project:
    """Labels the column in every study of the same file, so that it is typed once."""
    file = project.study(study_id).dataset.first_table.sha256
    for study in project.studies:
        if study.dataset.first_table.sha256 == file and column in _columns(study.dataset):
            project = project.with_study(label_column(study, column, name, unit))
    return project


def _checked_unit(study: Study, column: str, unit: str) -> str:
    if not unit:
        return ""
    if len(unit) > _LONGEST_UNIT:
        raise InputError(f"The unit {quoted(unit)} is too long.", f"Shorten it to {_LONGEST_UNIT} characters.")
    for dataset in study.datasets:
        scores = dataset.scores.get(column)
        if scores and (scores.scale.kind != "number" or scores.scale.is_fraction):
            raise InputError(f"{quoted(column)} holds grades, titres or percentages.", "Give it no unit.")
        for stated in stated_units(dataset, column):
            if unit_key(stated) != unit_key(unit):
                raise InputError(
                    f"The file gives {quoted(column)} in {stated}, so it cannot be printed in {unit}.",
                    "A unit for print converts nothing. To convert, compute a new column.",
                )
    return unit
