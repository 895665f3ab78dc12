"""The ways to part three or more labels of a true condition into two classes."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING

from rocviewer.data.cells.label import MOST_NUMERIC_LABELS, label_key
from rocviewer.data.cells.numbers import readings
from rocviewer.data.choice import ColumnChoice
from rocviewer.data.dataset import Dataset
from rocviewer.data.groups import rows_in_use
from rocviewer.support.errors import InputError, quoted

if TYPE_CHECKING:
    from rocviewer.data.columns.labels import Labels

FEWEST_LABELS = 3
MOST_LABELS = 20
_CODE_BEFORE_WORDS = re.compile(r"^\d+[a-z]?\s*(?:[=:]|[-–.)]\s)\s*(?=[^\W\d_]{2})")  # as in 2=Fibrosis


@dataclass(frozen=True)
class Split:
    """One way to part a truth's labels into a positive and a negative class."""

    positive: tuple[str, ...]
    negative: tuple[str, ...]
    names: tuple[str, str]  # of the positive and the negative class
    name: str = ""  # of its study, where the positive class says it all

    @property
    def title(self) -> str:
        """What its study is called."""
        return self.name or " vs ".join(self.names)

    def applied_to(self, choice: ColumnChoice) -> ColumnChoice:
        """The choice with these labels as its classes. An outcome in time is refused."""
        if choice.follow_up:
            raise InputError(
                "With an outcome in time, it is not plain which of the other labels are competing events.",
                "Add a study for each event, and name its competing events there.",
            )
        return replace(choice, positive=self.positive, negative=self.negative)


def truth_labels(dataset: Dataset) -> "Labels | None":
    """Every label of the true condition, in the study or not. None for measurements, or a column for each group."""
    from rocviewer.data.columns.labels import read_labels

    if dataset.truth.column is None:
        return None
    labels = read_labels(dataset.table.column(dataset.truth.column), rows_in_use(dataset), MOST_LABELS)
    if labels is None:
        return None
    are_measured = len(labels.labels) > MOST_NUMERIC_LABELS and all(label.is_measured for label in labels.labels)
    return None if are_measured else labels


def boundaries(column: str, order: Sequence[str]) -> list[Split]:
    """The splits of labels that run from the mildest to the gravest: each and those above it, against those below."""
    _check(order)
    words = without_codes(order)
    splits = []
    for place in range(1, len(order)):
        label = words[place]
        if _needs_column(label):
            from_here = f"{column} ≥ {label}"
            below = f"{column} < {label}"
        else:
            from_here = f"{label} or worse"
            below = f"Milder than {label}"
        positive = from_here if place < len(order) - 1 else label_name(column, label)
        negative = below if place > 1 else label_name(column, words[0])
        splits.append(Split(tuple(order[place:]), tuple(order[:place]), (positive, negative), positive))
    return splits


def each_class(column: str, labels: Sequence[str]) -> list[Split]:
    """The splits that set each of these labels against the others."""
    _check(labels)
    return [
        Split((label,), tuple(other for other in labels if other != label), (label_name(column, word), "the others"))
        for label, word in zip(labels, without_codes(labels), strict=True)
    ]


def label_name(column: str, label: str) -> str:
    """A label as the name of a class: with its column, where it would mean nothing alone."""
    return f"{column} = {label}" if _needs_column(label) else label


def _needs_column(label: str) -> bool:
    # A number or a single letter means nothing without its column.
    return len(label) == 1 or bool(readings(label))


def without_codes(labels: Sequence[str]) -> Sequence[str]:
    """The labels without codes, such as Fibrosis for 2=Fibrosis, unless only their codes tell two of them apart."""
    words = [_CODE_BEFORE_WORDS.sub("", label) for label in labels]
    return words if len(set(map(label_key, words))) == len(words) else labels


def _check(labels: Sequence[str]) -> None:
    keys = [label_key(label) for label in labels]
    for label, key in zip(labels, keys, strict=True):
        if keys.count(key) > 1:
            raise InputError(f"The label {quoted(label)} is named twice.", "Name each label once.")
    if len(labels) < FEWEST_LABELS:
        raise InputError("Fewer than three labels make only one study.", "Choose three or more.")
