"""Which columns a project uses. A column counts as used if any choice names it, so a doubt keeps it."""

from contextlib import suppress

from rocviewer.analyses.screening.compute import screened
from rocviewer.analyses.screening.options import ScreenMarkers
from rocviewer.data.dataset import Dataset
from rocviewer.data.formulas.syntax import columns_in
from rocviewer.data.other_file.unlabelled import Unlabelled
from rocviewer.data.steps.record import Preparation
from rocviewer.data.table import Table, folded
from rocviewer.model.study import Study
from rocviewer.support.errors import InputError
from rocviewer.support.progress import Progress
from rocviewer.workflows.privacy.walking import parts_of

# Of what holds data, only these fields are choices.
_CHOICES_IN: dict[type, tuple[str, ...]] = {
    Table: (),
    Dataset: ("choice", "preparation"),
    Preparation: ("steps",),
    Unlabelled: ("id",),
}
# These may name a column without needing its cells as they are.
_NO_USE = (
    "cluster",
    "answers",
    "treats",
    "levels",
    "keys",
    "reason",
    "class_names",
    "cohort_names",
    "column_labels",
    "figures",
    "picked_earlier",
)


def _is_choice(part: object, field: str) -> bool:
    return field in _CHOICES_IN[type(part)] if type(part) in _CHOICES_IN else field not in _NO_USE


def columns_named_in(choices: object) -> set[str]:
    """The folded names of the columns that these choices name, with other texts among them, but not the cluster."""
    names = set()
    for field, part in parts_of(choices, _is_choice):
        if isinstance(part, str):
            names.add(part)
            if field in ("formula", "verified_by"):
                with suppress(InputError):  # A step that is switched off need not make sense.
                    names.update(columns_in(part))
    return set(map(folded, names))


def ranked_markers(study: Study, progress: Progress) -> set[str]:
    """The folded names of a screen's markers. Every one counts, since each one's q depends on the others."""
    if not study.chosen(ScreenMarkers) or study.dataset.choice.groups:
        return set()
    return set(map(folded, screened(study).get(progress).names))
