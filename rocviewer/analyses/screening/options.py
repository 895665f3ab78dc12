"""The switch, and making a marker a test."""

from dataclasses import dataclass, replace
from typing import Self

from typing_extensions import override

from rocviewer.analyses.analysis import Flag
from rocviewer.core.rules import Direction
from rocviewer.data.dataset import Dataset
from rocviewer.data.steps.preparation import prepared_dataset
from rocviewer.data.table import folded
from rocviewer.model.edits.new_data import change_dataset
from rocviewer.model.edits.study_edits import flip_direction
from rocviewer.model.scores import ColumnScore
from rocviewer.model.study import Options, Study, Test
from rocviewer.support.errors import InputError, quoted
from rocviewer.support.progress import Progress

NEEDS_COLUMNS = "These data are kept as one column for each group, so they have no markers to rank."


@dataclass(frozen=True)
class ScreenMarkers(Options):
    """The choice to rank every column of numbers."""

    picked_earlier: tuple[str, ...] = ()  # the folded names of markers that were picked on earlier data

    @override
    def screens(self, column: str) -> bool:
        return folded(column) not in self.picked_earlier

    @override
    def keeping(self, tests: tuple[Test, ...]) -> Self:
        columns = {folded(name) for test in tests for name in test.score.columns}
        return replace(self, picked_earlier=tuple(sorted(columns)))

    @override
    def on_other_cases(self, dataset: Dataset) -> Self:
        raise InputError("Validation data judge the markers that were picked, and are not screened.")


def _switch_on(study: Study, _: object) -> Study:
    if study.dataset.choice.groups:
        raise InputError(NEEDS_COLUMNS, "Open a table that has a column for the true condition.")
    return study.choosing(study.chosen(ScreenMarkers) or ScreenMarkers())


SCREEN = Flag(
    "screen",
    "rank every column of numbers by its AUC; without --score, the best becomes the test",
    _switch_on,
    "nothing",
    label="Rank every column of numbers",
    current=lambda study: "" if study.chosen(ScreenMarkers) is None else "on",
)


def toggle_marker(study: Study, name: str, direction: Direction, progress: Progress) -> Study:
    """Makes this column a test, or removes the one that it has."""
    dataset = study.dataset
    is_test = name in study.dataset.scores
    if is_test and len(study.tests) == 1:
        raise InputError(f"{quoted(name)} is the only test.", "Tick another marker first.")
    scores = tuple(column for column in dataset.scores if column != name)
    if not is_test:
        scores += (name,)
    choice = replace(dataset.choice, scores=scores, needs_scores=bool(scores))
    study, misfits = change_dataset(
        study, prepared_dataset(dataset.first_table, dataset.steps, choice, progress), progress
    )
    if misfits:
        raise misfits[0]
    added = next((test for test in study.tests if test.score == ColumnScore(name)), None)
    return flip_direction(study, added.id) if added and added.direction != direction else study
