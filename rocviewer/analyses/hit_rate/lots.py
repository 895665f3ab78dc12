"""The reagent lots of a panel. Pooled, a good lot would hide a poor one."""

from collections.abc import Iterator

from rocviewer.data.columns.dilutions import is_named_like_lot
from rocviewer.data.dataset import Dataset
from rocviewer.data.groups import read_groups
from rocviewer.data.questions import Choice, Question
from rocviewer.data.table import folded
from rocviewer.model.cache import CACHE
from rocviewer.model.study import Study
from rocviewer.support.errors import InputError, quoted


def lots_column(study: Study) -> str | None:
    """The column whose groups are judged as lots: the first by which any of the study's options group cases."""
    return next(filter(None, (options.group_column for options in study.options)), None)


def lot_questions(study: Study) -> list[Question]:
    """Whether to pool the lots, asked for each column that looks like one of lots unless a column is already chosen."""
    dataset = study.dataset
    if lots_column(study):
        return []
    return CACHE.of(dataset).get("lots", (), lambda: list(_questions(dataset)))


def _questions(dataset: Dataset) -> Iterator[Question]:
    for column in dataset.table.columns:
        if not is_named_like_lot(column.name) or column.name in (dataset.truth.column, *dataset.scores):
            continue
        try:
            lots = len(read_groups(dataset, column.name).names)
        except InputError:  # It has one value, or too many to be lots.
            continue
        if lots > 1:
            seen = f"{quoted(column.name)} has {lots} values, and pooling lots can hide a poor one"
            choices = Choice("each", "Judge each lot, and go by the worst"), Choice("keep", "Pool them")
            yield Question("pooled-lots", folded(column.name), seen, choices, column.name)
