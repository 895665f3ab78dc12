"""Numbers the clusters that a column of IDs makes of a dataset's cases."""

from contextlib import suppress

import numpy as np

from rocviewer.core.arrays import Ints
from rocviewer.data.dataset import Dataset
from rocviewer.support.errors import InputError, quoted

_MOST_COUNTED = 5_000_000


def read_clusters(dataset: Dataset, name: str) -> Ints:
    """Each case's cluster. IDs are compared as case IDs are, and a row without a real one is a cluster of its own."""
    from rocviewer.data.columns.identifiers import patient_codes

    column = dataset.table.column(name)
    if dataset.counts is not None and dataset.total > _MOST_COUNTED:
        raise InputError(f"A table of counts can have clusters for at most {_MOST_COUNTED:,} cases.")
    rows = patient_codes(column, len(dataset.table))
    named = rows[dataset.rows_in_table(np.flatnonzero(dataset.truth.known))]
    named = named[named >= 0]
    if named.size == 0 or named.min() == named.max():
        problem = f"{quoted(column.name)} has {'one value' if named.size else 'no value'} for all the cases"
        raise InputError(f"{problem}, and one cluster gives no interval.", "Choose the column that names each patient.")
    rows[rows < 0] = rows.max() + 1 + np.arange(np.count_nonzero(rows < 0))
    clusters: Ints = rows if dataset.table_rows is None else rows[dataset.table_rows]
    return clusters


def usual_cluster(dataset: Dataset) -> str | None:
    """The column by which repeated patients are allowed for unasked, if it makes clusters."""
    if column := dataset.patient_column:
        with suppress(InputError):
            read_clusters(dataset, column)
            return column
    return None
