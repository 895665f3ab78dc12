"""From a source to a project.

The reader's modules are imported where they are used: they bring in pandas, which takes longer to import than the
window takes to open.
"""

from dataclasses import dataclass, replace

from rocviewer.assets import resource
from rocviewer.core.criteria import Criterion
from rocviewer.io.label import Label
from rocviewer.model import edits
from rocviewer.model.choice import ColumnChoice, Levels
from rocviewer.model.dataset import Dataset, Grouping
from rocviewer.model.progress import Progress, no_progress
from rocviewer.model.project import Project, Threshold, new_project
from rocviewer.model.survey import Survey
from rocviewer.model.table import Reading, Source, Table


def open_project(
    source: Source, choice: ColumnChoice, reading: Reading | None = None, progress: Progress = no_progress
) -> Project:
    from rocviewer.io.reader import read_table

    return new_project(dataset_of(read_table(source, reading, progress), choice, progress))


def dataset_of(table: Table, choice: ColumnChoice, progress: Progress) -> Dataset:
    from rocviewer.io.datasets import build_dataset

    return build_dataset(table, choice, progress)


def grouping_of(table: Table, column: str) -> Grouping:
    from rocviewer.io.grouping import read_grouping

    return read_grouping(table, column)


def survey_of(table: Table, progress: Progress) -> Survey:
    from rocviewer.io.guess import survey

    return survey(table, progress)


def survey_source(source: Source, reading: Reading, progress: Progress, earlier: ColumnChoice | None = None) -> Survey:
    """An `earlier` choice takes the place of the guess as long as its columns still exist."""
    from rocviewer.io.reader import read_table

    found = survey_of(read_table(source, reading, progress), progress)
    if earlier is None or not (earlier.truth or earlier.groups):
        return found
    needed = {*(earlier.groups or (earlier.truth, earlier.count, *earlier.scores))} - {None}
    return replace(found, guess=earlier) if needed <= {profile.name for profile in found.profiles} else found


def truth_labels(table: Table, name: str) -> tuple[Label, ...] | None:
    from rocviewer.io import guess

    return guess.truth_labels(table, name)


def with_truth(table: Table, choice: ColumnChoice, name: str) -> ColumnChoice:
    from rocviewer.io import guess

    return guess.with_truth(table, choice, name)


@dataclass(frozen=True)
class Sample:
    title: str
    description: str
    file_name: str
    note: str
    choice: ColumnChoice
    thresholds: tuple[Threshold, ...] = (Threshold(),)  # of its first test
    prevalence: float | None = None

    def open(self, progress: Progress = no_progress) -> Project:
        source = Source(self.file_name, resource("samples", self.file_name), note=self.note)
        project = edits.with_thresholds(open_project(source, self.choice, progress=progress), 0, self.thresholds)
        return edits.change_settings(project, prevalence=self.prevalence)


SAMPLES = {
    "screening": Sample(
        "Cervical screening",
        "Simulated: 1,200 cases, 10% prevalence, three tests",
        "cervical-screening.csv",
        "Simulated sample",
        ColumnChoice("Biopsy", ("CIN2+",), ("Normal",), ("Methylation score", "Image model", "HPV load")),
        (Threshold(Criterion("sens", 0.9)), Threshold(Criterion("spec", 0.98))),
        0.02,
    ),
    "ratings": Sample(
        "CT image ratings",
        "Hanley and McNeil 1982: 109 cases, five grades",
        "hanley-mcneil-1982.csv",
        "Hanley and McNeil 1982",
        ColumnChoice(
            "Truth",
            scores=("Rating",),
            count="Cases",
            levels=(
                Levels(
                    "Rating",
                    (
                        "Definitely normal",
                        "Probably normal",
                        "Questionable",
                        "Probably abnormal",
                        "Definitely abnormal",
                    ),
                ),
            ),
        ),
    ),
}
