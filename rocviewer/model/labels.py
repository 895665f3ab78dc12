"""What a column is called in print. Formulas, flags and the data go on using its own name."""

import re

from rocviewer.data.cells.measurement import unit_key
from rocviewer.data.formulas.syntax import column_nodes, parse, with_columns_replaced
from rocviewer.data.other_file.units import stated_units
from rocviewer.data.table import folded
from rocviewer.model.cache import CACHE
from rocviewer.model.scores import ColumnScore
from rocviewer.model.study import ColumnLabel, Study


def label_of(study: Study, column: str) -> ColumnLabel:
    """A column's name and typed unit for print. A test and its column have one name."""
    key = folded(column)
    label = next((label for label in study.column_labels if folded(label.column) == key), ColumnLabel(column, column))
    for test in study.tests:
        if isinstance(test.score, ColumnScore) and folded(test.score.column) == key and test.name != test.score.column:
            return ColumnLabel(column, test.name, label.unit)
    return label


def name_of(study: Study, column: str) -> str:
    """What a column is called in print."""
    return label_of(study, column).name


def unit_of(study: Study, column: str) -> str:
    """The unit that was typed for print. It lapses in later or other data that state a different one."""
    typed = label_of(study, column).unit
    if not typed:
        return ""
    stated = CACHE.of(study.dataset).get("stated units", column, lambda: stated_units(study.dataset, column), keep=100)
    return typed if all(unit_key(unit) == unit_key(typed) for unit in stated) else ""


def term_name(study: Study, formula: str) -> str:
    """A panel's term in the columns' names. A plain column has its unit, which its odds ratio is for."""
    node = parse(formula)
    if node.kind == "column":
        name = name_of(study, node.text)
        if unit := unit_of(study, node.text):
            return f"{name} ({unit})"
        return name
    names = {}
    for column in column_nodes(node):
        name = name_of(study, column.text)
        # A name such as “IL-6” keeps its brackets, or it would read as part of the sum.
        if name != column.text or re.fullmatch(r"[\w ]+", name):
            names[folded(column.text)] = name
    return with_columns_replaced(formula, names, written=str)
