"""From a source to a project."""

from dataclasses import dataclass

from rocviewer.assets import resource
from rocviewer.core.rules import Cut
from rocviewer.model import edits
from rocviewer.model.choice import ColumnChoice, Levels
from rocviewer.model.progress import Progress, no_progress
from rocviewer.model.project import Project, Threshold, new_project
from rocviewer.model.table import Reading, Source


def open_project(
    source: Source, choice: ColumnChoice, reading: Reading | None = None, progress: Progress = no_progress
) -> Project:
    # These bring in pandas, which takes longer to import than the window takes to open.
    from rocviewer.io.datasets import build_dataset
    from rocviewer.io.reader import read_table

    return new_project(build_dataset(read_table(source, reading, progress), choice, progress))


@dataclass(frozen=True)
class Sample:
    title: str
    description: str
    file_name: str
    note: str
    choice: ColumnChoice
    thresholds: tuple[Threshold, ...] = (Threshold(),)  # of its first test

    def open(self, progress: Progress = no_progress) -> Project:
        source = Source(self.file_name, resource("samples", self.file_name), note=self.note)
        return edits.with_thresholds(open_project(source, self.choice, progress=progress), 0, self.thresholds)


SAMPLES = {
    "screening": Sample(
        "Cervical screening",
        "Simulated: 1,200 cases, 10% prevalence, three tests",
        "cervical-screening.csv",
        "Simulated sample",
        ColumnChoice("Biopsy", ("CIN2+",), ("Normal",), ("Methylation score", "Image model", "HPV load")),
        (Threshold(Cut(">=", 41.5), True, "Screening"), Threshold(Cut(">=", 58.0), True, "Confirming")),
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
                    ("Definitely normal", "Probably normal", "Questionable", "Probably abnormal", "Definitely abnormal"),
                ),
            ),
        ),
    ),
}
