"""The markers that a study's screening ranks, and the tests that were picked from them."""

import numpy as np

from rocviewer.core.arrays import Floats, Mask
from rocviewer.data.dataset import Dataset
from rocviewer.data.formulas.values import column_numbers
from rocviewer.data.table import Column, folded
from rocviewer.model.cache import CACHE
from rocviewer.model.scores import ColumnScore, Panel, Score
from rocviewer.model.study import Study, Test
from rocviewer.support.errors import InputError
from rocviewer.support.progress import Progress


def columns_with_roles(study: Study) -> frozenset[str]:
    """The folded names of the columns that are never markers."""
    choice = study.dataset.choice
    groups = (options.group_column for options in study.options)
    roles = (
        choice.truth,
        choice.id,
        choice.count,
        *choice.weight_roles,
        study.settings.cluster,
        *groups,
    )
    # A spread's lots and flags are about a result, and would only raise every real marker's q.
    details = (column.name for column in study.dataset.table.columns if column.detail_of)
    return frozenset(folded(role) for role in (*roles, *details) if role)


def _measurements(dataset: Dataset, column: Column, rows: Mask) -> Floats | None:
    """A column's results, read as a test's would be. None for a column that holds no measurements."""
    if column.texts is None and not column.labels and not dataset.choice.treats:
        return column.numbers
    numbers = column_numbers(dataset.table, column, rows, dataset.choice.treats)
    if numbers and numbers.is_measured and not np.isnan(numbers.ranks[rows]).all():
        return numbers.ranks
    return None


def read_markers(
    dataset: Dataset, taken: frozenset[str], progress: Progress
) -> tuple[dict[str, Floats], dict[str, str]]:
    """Each marker's result in every row of the table, and the reason for each column that cannot be read."""
    rows = dataset.rows_with_truth()
    markers = {}
    unreadable = {}
    for done, column in enumerate(dataset.table.columns):
        if done % 64 == 0:
            progress(done / len(dataset.table.columns))
        if folded(column.name) in taken:
            continue
        try:
            results = _measurements(dataset, column, rows)
            if results is not None:
                markers[column.name] = results
        except InputError as error:
            unreadable[column.name] = error.problem
    return markers, unreadable


def _is_marker(dataset: Dataset, name: str) -> bool:
    def check() -> bool:
        if dataset.choice.groups or not dataset.table.has(name):
            return False
        try:
            return _measurements(dataset, dataset.table.column(name), dataset.rows_with_truth()) is not None
        except InputError:
            return False

    return CACHE.of(dataset).get("is marker", name, check)


def is_open_to_screening(study: Study, column: str) -> bool:
    """Whether the study screens this column. False for a marker that was picked on earlier data."""
    return any(options.screens(column) for options in study.options)


def screened_columns(study: Study, score: Score) -> tuple[str, ...]:
    """Those of a plain marker's or a fitted panel's columns that the study's screening ranked on these cases."""
    if not (isinstance(score, ColumnScore) or (isinstance(score, Panel) and score.is_fitted)):
        return ()
    # Listing a panel's columns parses its formulas, which is too slow for every step of a drag.
    columns = CACHE.of(study.dataset).get("columns", score, lambda: score.columns)
    taken = columns_with_roles(study)
    return tuple(
        name
        for name in columns
        if is_open_to_screening(study, name) and folded(name) not in taken and _is_marker(study.dataset, name)
    )


def is_screened(study: Study, test: Test) -> bool:
    """Whether this marker, or a term of this panel, was ranked among many on the very cases that now judge it."""
    return bool(screened_columns(study, test.score))
