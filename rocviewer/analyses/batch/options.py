"""The batch that a study holds, and the flag that chooses it."""

from collections.abc import Callable
from dataclasses import dataclass

from typing_extensions import override

from rocviewer.analyses.analysis import Flag
from rocviewer.data.dataset import Dataset
from rocviewer.data.other_file.units import check_units
from rocviewer.data.other_file.unlabelled import Unlabelled, read_unlabelled
from rocviewer.data.table import Table
from rocviewer.model.edits.new_data import panel_columns
from rocviewer.model.results.results import analyse
from rocviewer.model.rules.rule import Specimens
from rocviewer.model.study import Options, Study
from rocviewer.support.errors import InputError
from rocviewer.support.progress import Progress


@dataclass(frozen=True)
class Batch(Options):
    """The cases of a file without a truth, which the study's thresholds are to call."""

    cases: Unlabelled

    @property
    @override
    def tables(self) -> tuple[Table, ...]:
        return self.cases.first, self.cases.table

    @override
    def for_dataset(self, dataset: Dataset, progress: Progress) -> "Batch":
        try:
            return Batch(read_unlabelled(dataset, self.cases.first, progress))
        except InputError as error:
            raise error.explaining("The new batch no longer fits.") from None

    @override
    def with_tables(self, change: Callable[[Table], Table], dataset: Dataset, progress: Progress) -> "Batch":
        first = change(self.cases.first)
        return self if first is self.cases.first else Batch(read_unlabelled(dataset, first, progress))

    @override
    def is_sound(self, dataset: Dataset) -> bool:
        table = self.cases.table
        scores = self.cases.scores
        left_out = (self.cases.other_tests, *(group for column in scores.values() for group in column.left_out))
        groups = (group.cases for group in left_out if group)
        return (
            set(scores) == set(dataset.scores)
            and all(len(column.values) == len(table) for column in scores.values())
            and all(((cases >= 0) & (cases < len(table))).all() for cases in groups)
            and (self.cases.id is None or table.has(self.cases.id))
        )


def _apply(study: Study, cases: Unlabelled) -> Study:
    """The study with this batch.

    A batch that lacks a panel's columns, or the groups of a threshold, is refused, as is one that lacks a test's.
    """
    check_units(study.dataset, panel_columns(study), cases.table, cases.table.case_rows(), cases.first)
    specimens = Specimens(study.dataset, cases.table, cases.scores)
    try:
        for result in analyse(study).tests:
            specimens.calls(result.in_use.rule)
    except InputError as error:
        raise error.within(cases.first.source.name) from None
    return study.choosing(Batch(cases))


def _file_name(study: Study) -> str:
    batch = study.chosen(Batch)
    return batch.cases.first.source.name if batch else ""


APPLY = Flag(
    "apply",
    "call every case of a file that has no truth, by the thresholds in use",
    _apply,
    "results",
    "FILE",
    label="Choose the batch…",
    purpose=("It needs calls", "Results without a diagnosis, to call positive or negative"),
    current=_file_name,
)
