"""One frozen value that holds the data and every choice, and never a result. It is all that is saved."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Literal

from rocviewer.data.table import Table, folded
from rocviewer.model.study import Address, Study

Paper = Literal["a4", "letter"]
MOST_NOTES = 3000  # characters
LONGEST_NAME = 200
RUN_DETAILS = {
    "protocol": "Protocol",
    "comparator": "Compared with",
    "instrument": "Instrument",
    "lots": "Reagent lots",
    "specimen_type": "Specimen",
    "run_dates": "Run dates",
}


@dataclass(frozen=True)
class ReportDetails:
    """What the user chose and typed for the report: its heading, its paper and its sections."""

    title: str = ""  # empty for the usual one
    analyst: str = ""
    laboratory: str = ""
    notes: str = ""
    instrument: str = ""  # this and the next three are for a verification
    lots: str = ""
    specimen_type: str = ""
    run_dates: str = ""
    logo: bytes = field(default=b"", repr=False)  # a PNG picture
    paper: Paper = "a4"
    omitted: tuple[str, ...] = ()  # the keys of sections
    omitted_studies: tuple[int, ...] = ()  # their ids
    joins_tables: bool = False  # A paper's two tables hold every reported study, side by side.
    lists_cases: bool = False  # the cases that were called wrongly, which are patient data
    case_columns: tuple[str, ...] = ()  # what that list shows besides the row, ID, truth and result
    protocol: str = ""  # the number of a verification's protocol
    comparator: str = ""  # the method that it is set against, in words
    included: tuple[str, ...] = ()  # the keys of sections that come on request


@dataclass(frozen=True)
class Place:
    """Where the user is: in which study, and at which threshold."""

    study: int = 1
    active: Address | None = None
    left: tuple[tuple[int, Address], ...] = ()  # the threshold at which each other study was left, by its id
    shows_validation: bool = False  # in each study that has such a cohort

    def active_in(self, study_id: int) -> Address | None:
        """The threshold that is active in this study, or at which it was left."""
        return self.active if study_id == self.study else dict(self.left).get(study_id)

    def at(self, study_id: int, active: Address | None = None) -> "Place":
        """The place in this study: at this threshold, or else where the study was left."""
        left = dict(self.left)
        if self.active:
            left[self.study] = self.active
        earlier = left.pop(study_id, None)
        return replace(self, study=study_id, active=active or earlier, left=tuple(left.items()))


@dataclass(frozen=True)
class Project:
    """The studies, the report's details and where the user is. An edit makes a new one."""

    studies: tuple[Study, ...]
    report: ReportDetails = ReportDetails()
    place: Place = field(default=Place(), compare=False)  # going somewhere else is no edit
    kept_columns: tuple[str, ...] = ()  # saved, although they could identify someone
    left_out_columns: tuple[str, ...] = ()  # not saved, unless they are in use

    def study(self, study_id: int) -> Study:
        """The study that has this id."""
        return next(study for study in self.studies if study.id == study_id)

    @property
    def current(self) -> Study:
        """The study that the user is in."""
        return next((study for study in self.studies if study.id == self.place.study), self.studies[0])

    @property
    def reported(self) -> list[Study]:
        """The studies that the report covers."""
        wanted = (study for study in self.studies if study.id not in self.report.omitted_studies)
        return [study for study in wanted if any(test.visible for test in study.tests)]

    @property
    def joined_studies(self) -> list[Study]:
        """The studies that stand side by side in a paper's tables. Empty where each has tables of its own."""
        return self.reported if self.report.joins_tables and len(self.reported) > 1 else []

    @property
    def tables_read(self) -> list[Table]:
        """A table from every file that the project was read from."""
        datasets = [dataset for study in self.studies for dataset in study.datasets]
        others = [table for dataset in datasets for step in dataset.steps for table in step.tables]
        others += [table for study in self.studies for options in study.options for table in options.tables]
        return list(dict.fromkeys((*(dataset.table for dataset in datasets), *others)))

    @property
    def input_files(self) -> list[Path]:
        """What an export must never overwrite. A project that was saved no longer knows where they are."""
        return list(dict.fromkeys(filter(None, (table.source.path for table in self.tables_read))))

    @property
    def file_names(self) -> list[str]:
        """The name of every file that the project was read from, each once."""
        return list(dict.fromkeys(name for table in self.tables_read for name in (table.source.name, *table.files)))

    def choosing_columns(self, kept: Sequence[str], left_out: Sequence[str]) -> "Project":
        """With these columns marked to be saved or left out. Earlier choices about other columns stand."""
        chosen = set(map(folded, (*kept, *left_out)))
        if set(kept) <= set(self.kept_columns) and set(left_out) <= set(self.left_out_columns):
            return self
        return replace(
            self,
            kept_columns=(*(name for name in self.kept_columns if folded(name) not in chosen), *kept),
            left_out_columns=(*(name for name in self.left_out_columns if folded(name) not in chosen), *left_out),
        )

    def keeps(self, column: str) -> bool:
        """Whether the user chose to save this column, although it could identify someone."""
        return folded(column) in map(folded, self.kept_columns)

    def has_choice_about(self, column: str) -> bool:
        """Whether the user has said if this column is to be saved."""
        return folded(column) in map(folded, (*self.kept_columns, *self.left_out_columns))

    def with_study(self, changed: Study) -> "Project":
        """With this study in place of the one that has its id."""
        if changed.repeat:
            plain = replace(changed, repeat=0)
            other_titles = (study.title for study in self.studies if study.id != changed.id)
            if plain.title not in other_titles:
                changed = plain
        return replace(self, studies=tuple(changed if study.id == changed.id else study for study in self.studies))
