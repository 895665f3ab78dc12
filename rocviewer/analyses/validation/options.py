"""The second file."""

from dataclasses import dataclass, replace

from typing_extensions import override

from rocviewer.analyses.analysis import Flag
from rocviewer.data.dataset import Dataset
from rocviewer.data.other_file.recipe import own_joins
from rocviewer.data.other_file.same_columns import dataset_like
from rocviewer.data.questions import UNVERIFIED, about_dates, about_groups
from rocviewer.data.steps.join import Join
from rocviewer.model.edits.new_data import check_other_units
from rocviewer.model.study import Options, Study
from rocviewer.support.errors import InputError
from rocviewer.support.progress import Progress
from rocviewer.support.remedies import Remedy


@dataclass(frozen=True)
class SecondFile(Options):
    """The cases of another file, on which the study's thresholds are tried unchanged."""

    dataset: Dataset

    @property
    @override
    def datasets(self) -> tuple[Dataset, ...]:
        return (self.dataset,)

    @override
    def for_dataset(self, dataset: Dataset, progress: Progress) -> "SecondFile":
        # What the user said about the second file's own cells still holds.
        own_choice = self.dataset.choice
        own_treats = [treat for treat in own_choice.treats if treat.column and treat not in dataset.choice.treats]
        handed_on = *about_dates(dataset.choice.answers), *about_groups(dataset.choice.answers)
        answers = tuple(dict.fromkeys((*own_choice.answers, *handed_on)))
        of_unverified = [answer for answer in dataset.choice.answers if answer.code == UNVERIFIED]
        if of_unverified or dataset.choice.verified_by:  # Both cohorts are corrected in the same way.
            answers = (*(answer for answer in answers if answer.code != UNVERIFIED), *of_unverified)
        choice = replace(dataset.choice, treats=(*own_treats, *dataset.choice.treats), answers=answers)
        files = own_joins(
            dataset, (step.table for step in self.dataset.steps if isinstance(step, Join) and step.is_own)
        )
        try:
            first = replace(dataset, choice=choice)
            return SecondFile(dataset_like(first, self.dataset.first_table, progress, files=files))
        except InputError as error:
            raise error.explaining("The second file no longer fits.") from None

    @override
    def with_labels_swapped(self) -> "SecondFile":
        return SecondFile(self.dataset.with_labels_swapped())


def _validate_on(study: Study, dataset: Dataset) -> Study:
    if study.dataset.set_aside:
        advice = "Remove that step first, in the Data step."
        raise InputError(
            "Some of this file's cases are already set aside for validation.",
            advice,
            Remedy.KEEP_ONE_VALIDATION,
        )
    check_other_units(study, dataset)
    return study.choosing(SecondFile(dataset))


VALIDATE = Flag(
    "validate",
    "apply the same columns and thresholds to a second file",
    _validate_on,
    "cases",
    "FILE",
    label="Choose a second file…",
    is_offered=lambda study: study.dataset.set_aside is None,
    purpose=("It validates the study", "Other cases with a known truth, to try the thresholds on unchanged"),
    current=lambda study: second.dataset.table.source.name if (second := study.chosen(SecondFile)) else "",
)
