"""The columns to describe."""

from dataclasses import dataclass

from typing_extensions import override

from rocviewer.analyses.analysis import Flag
from rocviewer.analyses.description.compute import described
from rocviewer.data.dataset import Dataset
from rocviewer.model.study import Options, Study
from rocviewer.support.errors import InputError, quoted
from rocviewer.support.progress import Progress

_MOST_COLUMNS = 60


@dataclass(frozen=True)
class DescribedColumns(Options):
    """The columns that the table of who was studied summarises."""

    names: tuple[str, ...] = ()

    @override
    def for_dataset(self, dataset: Dataset, progress: Progress) -> "DescribedColumns":
        try:
            return DescribedColumns(tuple(described(dataset, name).get(progress).name for name in self.names))
        except InputError as error:
            raise error.within("The table of who was studied") from None

    @override
    def is_sound(self, dataset: Dataset) -> bool:
        return 0 < len(self.names) <= _MOST_COLUMNS and all(map(dataset.table.has, self.names))


def columns_described(study: Study) -> tuple[str, ...]:
    """The names of the columns that this study describes, which may be none."""
    return (study.chosen(DescribedColumns) or DescribedColumns()).names


def _add(study: Study, name: str) -> Study:
    dataset = study.dataset
    if dataset.choice.groups:
        raise InputError("These data are kept as one column for each group, so their rows are not cases to describe.")
    if dataset.table.column(name) is dataset.id_column:
        raise InputError(f"{quoted(name)} names single cases.", "Choose a column such as age, sex or site.")
    names = tuple(dict.fromkeys((*columns_described(study), described(dataset, name).get().name)))
    if len(names) > _MOST_COLUMNS:
        raise InputError(f"The table describes at most {_MOST_COLUMNS} columns.", "Choose fewer.")
    return study.choosing(DescribedColumns(names))


def _choices(study: Study) -> dict[str, str]:
    choice = study.dataset.choice
    names = (column.name for column in study.dataset.table.columns)
    taken = choice.id, choice.count, choice.weight, study.dataset.truth.column
    return {name: name for name in names if name not in taken}


DESCRIBE = Flag(
    "describe",
    "summarise this column in each class, such as age or sex",
    _add,
    metavar="COL",
    repeats=True,
    label="Describe the cases…",
    choices=_choices,
    ticked=columns_described,
)
