"""Asks about a file that repeats the study's cases, and about one that does not say who its patients are."""

from collections.abc import Iterator
from contextlib import suppress

import numpy as np

from rocviewer.core.arrays import Ints
from rocviewer.data.clusters import read_clusters, usual_cluster
from rocviewer.data.dataset import Dataset
from rocviewer.data.doubtful_rows import table_key
from rocviewer.data.questions import Choice, Question
from rocviewer.data.table import Column, Table, folded
from rocviewer.support.batches import batches
from rocviewer.support.errors import InputError, quoted

_NEARLY_ALL = 0.9
_GLANCE = 200  # rows
_MIXER = 1_000_003


def about_same_cases(first: Table, table: Table) -> Iterator[Question]:
    """Asks about a file that repeats the first's rows.

    Cases that are there twice validate nothing, and make every interval too narrow.
    """
    if repeated := _repeated_rows(first, table):
        yield Question(
            "same-cases",
            table_key(table),
            f"{table.source.name} repeats {repeated:,} rows of {first.source.name}, so these seem to be the same cases",
            (Choice("keep", "They are other cases, which happen to have the same results"),),
            has_likeliest=False,
            advice="If they are the same, choose a file that has only new cases.",
        )


def _repeated_rows(first: Table, table: Table) -> int:
    """How many rows the two tables share.

    0 unless nearly all of either table's rows are in the other, and chance does not explain it.
    """
    names = [column.name for column in first.columns if table.has(column.name)]
    if len(names) < 2 or any(_is_plainly_new(first.column(name), table.column(name)) for name in names):
        return 0
    ours, our_counts = np.unique(_row_hashes(first, names), return_counts=True)
    theirs, their_counts = np.unique(_row_hashes(table, names), return_counts=True)
    if 2 * len(ours) <= our_counts.sum():
        return 0
    _, in_ours, in_theirs = np.intersect1d(ours, theirs, assume_unique=True, return_indices=True)
    repeated = int(np.minimum(our_counts[in_ours], their_counts[in_theirs]).sum())
    # A later export may hold all of the study's cases and more. A large file of few columns can do so by chance.
    holds_the_study = repeated >= _NEARLY_ALL * our_counts.sum() and 2 * len(theirs) > their_counts.sum()
    is_within_the_study = repeated >= _NEARLY_ALL * their_counts.sum()
    return repeated if is_within_the_study or (holds_the_study and len(names) > 2) else 0


def _is_plainly_new(ours: Column, theirs: Column) -> bool:
    """Whether a sample shows that the two columns' numbers differ. This spares large files a comparison of texts."""
    if ours.numbers is None or theirs.numbers is None:
        return False
    for numbers, others in ((ours.numbers, theirs.numbers), (theirs.numbers, ours.numbers)):
        sample = numbers[:: 1 + len(numbers) // _GLANCE]
        if (np.isnan(sample) | np.isin(sample, others)).mean() > 0.5:
            return False
    return True


def _row_hashes(table: Table, names: list[str]) -> Ints:
    from pandas.util import hash_array

    hashes = np.zeros(len(table), np.int64)
    for column in map(table.column, names):
        cells = np.zeros(len(table), np.int64)
        if column.texts is not None:  # An empty text has the hash 0.
            cells += np.concatenate([np.fromiter(map(hash, part), np.int64) for part in batches(column.texts)])
        if column.numbers is not None:
            cells += np.where(np.isnan(column.numbers), 0, hash_array(column.numbers + 0.5).view(np.int64))
        hashes = hashes * _MIXER + cells
    return hashes[table.case_rows()]


def about_clusters(cluster: str, other: Dataset) -> Iterator[Question]:
    """Asks where the study allows for repeated patients, and nothing in the other cases says which belong together."""
    with suppress(InputError):
        read_clusters(other, cluster)
        return
    if usual_cluster(other) is None:
        yield Question(
            "not-clustered",
            table_key(other.first_table, folded(cluster)),
            f"The study has several results for each {quoted(cluster)}, but the validation data have no such clusters",
            (Choice("keep", "Each of their rows is a different patient"),),
            cluster,
            has_likeliest=False,
            advice="If a patient can have several rows there too, add that column to the file.",
        )
