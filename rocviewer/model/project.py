"""One frozen value that holds the data and every choice. The window and the command line both build it."""

from dataclasses import dataclass, field
from typing import Literal, NamedTuple

from rocviewer.core.criteria import Criterion
from rocviewer.core.intervals import IntervalMethod
from rocviewer.core.rules import Cut, Direction
from rocviewer.model import formatting
from rocviewer.model.dataset import Dataset
from rocviewer.model.errors import InputError, quoted

Paper = Literal["a4", "letter"]
DEFAULT_TITLE = "Diagnostic accuracy report"
CONFIDENCE_RANGE = (0.5, 0.9999)


class Address(NamedTuple):
    """Which threshold of which classifier, by position."""

    classifier: int = 0
    threshold: int = 0


@dataclass(frozen=True)
class Threshold:
    """A set value, or a criterion that keeps choosing one as the data change."""

    setting: Cut | Criterion = field(default_factory=Criterion)
    dragged: bool = False  # a set value that was picked by looking at these data
    name: str = ""  # empty until the user names it, so that the name cannot outlive the criterion it describes

    @property
    def origin(self) -> str:
        if isinstance(self.setting, Criterion):
            return self.setting.key
        return "dragged" if self.dragged else "fixed"


@dataclass(frozen=True)
class Classifier:
    column: str
    name: str
    direction: Direction = "higher"
    thresholds: tuple[Threshold, ...] = (Threshold(),)
    visible: bool = True
    log_axis: bool | None = None  # None leaves it to the shape of the data


@dataclass(frozen=True)
class Settings:
    confidence: float = 0.95
    interval: IntervalMethod = "wilson"


@dataclass(frozen=True)
class ReportDetails:
    title: str = DEFAULT_TITLE
    analyst: str = ""
    paper: Paper = "a4"
    featured: Address = field(default_factory=Address)  # the threshold that page 1 is about


@dataclass(frozen=True)
class Project:
    dataset: Dataset
    classifiers: tuple[Classifier, ...]
    settings: Settings = Settings()
    report: ReportDetails = ReportDetails()


def new_project(dataset: Dataset) -> Project:
    return Project(dataset, tuple(Classifier(column, column) for column in dataset.scores))


def parse_confidence(text: str) -> float:
    """`0.95`, `95%` or `95`."""
    value = formatting.typed_number(text.strip().removesuffix("%"))
    if value is not None and (value > 1 or "%" in text):
        value = round(value / 100, 12)
    low, high = CONFIDENCE_RANGE
    if value is None or not low <= value <= high:
        advice = f"Use a level from {formatting.level(low)} to {formatting.level(high)}, such as 95%."
        raise InputError(f"{quoted(text)} is not a usable confidence level.", advice)
    return value
