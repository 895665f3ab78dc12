"""Reads a file in the way that another was read."""

from collections.abc import Callable
from dataclasses import replace
from typing import TypeVar

from rocviewer.data.answering import Picker, leave_open
from rocviewer.data.dataset import Dataset
from rocviewer.data.other_file.recipe import OwnFiles, Purpose
from rocviewer.data.other_file.same_columns import dataset_like
from rocviewer.data.other_file.unlabelled import Unlabelled, read_unlabelled
from rocviewer.data.table import DecimalMark, Reading, Source, Table
from rocviewer.support.errors import InputError
from rocviewer.support.progress import Progress, no_progress

T = TypeVar("T")


def read_alike(
    first: Dataset,
    source: Source,
    progress: Progress = no_progress,
    purpose: Purpose = Purpose.VALIDATION,
    files: OwnFiles | None = None,
    pick: Picker = leave_open,
    decimal: DecimalMark | None = None,
) -> Dataset:
    """A second file's cases, for validation or as the next period's."""
    return _read(
        first, source, progress, decimal, lambda table: dataset_like(first, table, progress, purpose, files, pick)
    )


def read_batch(
    first: Dataset, source: Source, progress: Progress = no_progress, decimal: DecimalMark | None = None
) -> Unlabelled:
    """The results of a file that has no truth."""
    return _read(first, source, progress, decimal, lambda table: read_unlabelled(first, table, progress))


def reading_like(first: Dataset, decimal: DecimalMark | None) -> Reading:
    """How to read another file: as the first was asked to be read, but with its own decimal mark if one is given."""
    asked = first.first_table.asked
    return replace(asked, decimal=decimal or asked.decimal)


def _read(
    first: Dataset, source: Source, progress: Progress, decimal: DecimalMark | None, make: Callable[[Table], T]
) -> T:
    """Reads as the first file was read, and failing that detects the sheet and header row, which may differ."""
    from rocviewer.io.reader import read_table

    asked = reading_like(first, decimal)
    detecting = Reading(decimal=asked.decimal)
    try:
        return make(read_table(source, asked, progress))
    except InputError:
        if asked == detecting:
            raise
    return make(read_table(source, detecting, progress))
