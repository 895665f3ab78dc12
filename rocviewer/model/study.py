"""A study: one question, such as cancer against benign, with its cases, tests and thresholds."""

from collections.abc import Callable
from dataclasses import dataclass, field, replace
from typing import Literal, NamedTuple, Self, TypeVar

from rocviewer.core.calls import CountedAs
from rocviewer.core.criteria import Criterion
from rocviewer.core.intervals import IntervalMethod
from rocviewer.core.rules import Cut, Direction
from rocviewer.data.choice import Answer
from rocviewer.data.clusters import usual_cluster
from rocviewer.data.dataset import Dataset
from rocviewer.data.table import Table
from rocviewer.model.figure_plans import FigurePlan
from rocviewer.model.scores import ColumnScore, Score
from rocviewer.support import formatting
from rocviewer.support.progress import Progress

Purpose = Literal["threshold", "verification", "manuscript"]
PURPOSES: dict[Purpose, str] = {
    "threshold": "Choose a threshold",
    "verification": "Verify an assay",
    "manuscript": "Write a manuscript",
}
# The names of a grey zone's thresholds.
RULE_OUT = "Rule out"
RULE_IN = "Rule in"


class Address(NamedTuple):
    """The ids of a test and of one of its thresholds. They last through reordering and removal."""

    test: int = 1
    threshold: int = 1


@dataclass(frozen=True)
class ZoneEdge:
    """The outer edge of an equivocal zone. A result that meets this cut, but not its threshold, is equivocal."""

    cut: Cut
    dragged: bool = False


@dataclass(frozen=True)
class Nearby:
    """A value that came from these data."""

    text: str
    criterion: Criterion | None = None  # None for one that was dragged


@dataclass(frozen=True)
class GroupCut:
    """The value that was set for one group."""

    group: str
    cut: Cut
    dragged: bool = False
    near: Nearby | None = None  # until the user says whether its typed value is a rounding of that


@dataclass(frozen=True)
class PerGroup:
    """How a threshold differs by group.

    A group without a cut follows the criterion, or else takes the threshold's own setting.
    """

    column: str
    edges: tuple[float, ...] = ()  # where a column of numbers is cut into groups
    cuts: tuple[GroupCut, ...] = ()
    criterion: Criterion | None = None
    is_closed: bool = False  # The cuts were set on other cases, so a group without one has no result.
    met: tuple[str, ...] = ()  # the groups of the last period, where the cuts are chosen again


@dataclass(frozen=True)
class Threshold:
    """A set value, or a criterion that keeps choosing one as the data change."""

    setting: Cut | Criterion = field(default_factory=Criterion)
    dragged: bool = False  # a set value that was picked by looking at these data
    name: str = ""  # empty until the user names it, so that the name cannot outlive the criterion it describes
    rounded_from: Criterion | None = None  # the criterion that chose the value of which this is a rounding
    formerly: Criterion | None = None  # the criterion that it last followed, whose choice the user has seen
    is_declared: bool = False  # by the user, as set before these data were seen
    zone: ZoneEdge | None = None
    per_group: PerGroup | None = None
    near: Nearby | None = None  # until the user says whether its typed value is a rounding of that
    kept_as: str = ""  # its name while it has the value that a criterion chose in earlier data
    printed_as: float | None = None  # in validation, the shortened value that the development cohort prints
    id: int = 0  # unique within its test; 0 until it joins one

    @property
    def zone_cut(self) -> Cut | None:
        """The outer edge of its equivocal zone, if it has one."""
        return self.zone.cut if self.zone else None

    @property
    def origin(self) -> str:
        """Where its value came from, as the JSON gives it: a criterion's code, "dragged" or "fixed"."""
        criterion = self.setting if isinstance(self.setting, Criterion) else self.rounded_from
        if criterion:
            return formatting.criterion_code(criterion)
        return "dragged" if self.dragged else "fixed"


@dataclass(frozen=True)
class Test:
    """A score with its direction and its thresholds."""

    id: int
    name: str
    score: Score
    direction: Direction = "higher"
    thresholds: tuple[Threshold, ...] = (Threshold(id=1),)
    visible: bool = True
    log_axis: bool | None = None  # None leaves it to the shape of the data
    in_use_id: int = 0  # of the threshold that was last made active
    is_risk: bool = False  # its results are predicted probabilities
    risk_scale: Literal["fractions", "percent"] | None = None  # as the user said, where that was in doubt
    # A risk or a computed score gets round thresholds. Off if saved without it, so that no call changes.
    chooses_round_values: bool = False

    @property
    def in_use(self) -> Address:
        """The threshold that its verdict, comparisons and calls go by. Until another is made active, its first."""
        ids = [threshold.id for threshold in self.thresholds]
        return Address(self.id, self.in_use_id if self.in_use_id in ids else ids[0])


@dataclass(frozen=True)
class Settings:
    """The choices that hold for every test of a study."""

    confidence: float = 0.95
    interval: IntervalMethod = "wilson"
    prevalence: float | None = None  # where the test will be used; None for the sample's own
    seed: int = 1  # of every bootstrap
    cost: float = 1.0  # how many false alarms one miss is worth
    equivocal: CountedAs = "wrong"  # how such calls count, in every figure at a threshold
    auc_interval: Literal["cautious", "delong"] = "delong"  # the one on show; a new study starts with the cautious
    cluster: str | None = None  # the column that says which cases come from one patient
    is_cluster_found: bool = False  # by the program, since its IDs repeat, and not named by the user

    def with_usual_cluster(self, dataset: Dataset) -> "Settings":
        """With repeated patients allowed for, unless the user has named a cluster."""
        if self.cluster and not self.is_cluster_found:
            return self
        cluster = usual_cluster(dataset)
        return replace(self, cluster=cluster, is_cluster_found=cluster is not None)

    def prevalence_for(self, criterion: Criterion) -> float | None:
        """The prevalence that this criterion goes by.

        Only a cost depends on the prevalence, so other choices are not made again when it changes.
        """
        return self.prevalence if criterion.kind.amount == "cost" else None


@dataclass(frozen=True)
class Options:
    """What the user chose for one analysis. Each analysis has its own subclass, whose fields are saved."""

    @property
    def datasets(self) -> tuple[Dataset, ...]:
        """The other cases that these options hold."""
        return ()

    @property
    def tables(self) -> tuple[Table, ...]:
        """The other files that these options hold, besides those of their datasets."""
        return ()

    def split_by(self, column: str) -> Self:
        """With each of this column's groups taken on its own, where it has asked about that."""
        return self

    @property
    def group_column(self) -> str | None:
        """The column by which these options sort the cases."""
        return None

    def screens(self, column: str) -> bool:
        """Whether these options would have this column picked from many on the study's own cases."""
        return False

    def keeping(self, tests: tuple[Test, ...]) -> Self:
        """The same choice for the next batch, which had no say in picking these tests."""
        return self

    def for_dataset(self, dataset: Dataset, progress: Progress) -> Self:
        """The same choice once the study has other columns or cases. Raises InputError if it no longer fits."""
        return self

    def settled_in(self, study: "Study", earlier: "Study") -> "Study":
        """The study that has just got other columns or cases, with whatever follows from these options."""
        return study

    def with_tables(self, change: Callable[[Table], Table], dataset: Dataset, progress: Progress) -> Self:
        """The same choice once an answer has changed the file that it read."""
        return self

    def on_other_cases(self, dataset: Dataset) -> Self:
        """The same choice for validation data. Raises InputError if it does not fit them."""
        return self

    def with_labels_swapped(self) -> Self:
        """The same choice once positive and negative have changed places."""
        return self

    def is_sound(self, dataset: Dataset) -> bool:
        """Whether the values from a project file are ones that the program could have saved."""
        return True


Kind = TypeVar("Kind", bound=Options)


class ClassNames(NamedTuple):
    """What the user calls the two classes. An empty name leaves the file's labels."""

    positive: str = ""
    negative: str = ""


class CohortNames(NamedTuple):
    """What the user calls the cases that set the thresholds, and those that test them."""

    development: str = "Development"
    validation: str = "Validation"


@dataclass(frozen=True)
class ColumnLabel:
    """A column's name and unit for print."""

    column: str
    name: str
    unit: str = ""


@dataclass(frozen=True)
class Study:
    """One question: a dataset, its tests, and every choice about how they are analysed."""

    dataset: Dataset
    tests: tuple[Test, ...]
    id: int = 1
    name: str = ""  # empty until the user names it
    repeat: int = 0  # tells an unnamed study from others with the same classes
    class_names: ClassNames = field(default_factory=ClassNames)
    settings: Settings = Settings()
    options: tuple[Options, ...] = ()  # at most one of each kind
    is_agreement: bool = False  # the comparator is not a true reference standard
    figures: tuple[FigurePlan, ...] = ()
    answers: tuple[Answer, ...] = ()  # those given once the data were open; the others are in the dataset's choice
    cohort_names: CohortNames = field(default_factory=CohortNames)
    column_labels: tuple[ColumnLabel, ...] = ()
    purpose: Purpose | None = None  # if none is stated, it follows from the study

    @property
    def takes_repeats_singly(self) -> bool:
        """Whether the user said that rows with the same ID are independent."""
        return any(answer.code == "repeated-ids" for answer in self.answers)

    @property
    def classes(self) -> ClassNames:
        """The names to show for the two classes."""
        given = self.class_names
        truth = self.dataset.truth
        return ClassNames(given.positive or truth.positive_name, given.negative or truth.negative_name)

    @property
    def title(self) -> str:
        """The user's name for it, or else one made from its classes."""
        about = " vs ".join(self.classes)
        if self.dataset.choice.is_unsplit:
            about = f"Grades of {self.dataset.truth.column}"
        if self.repeat:
            about += f" ({self.repeat})"
        return self.name or about

    @property
    def datasets(self) -> tuple[Dataset, ...]:
        """Its own cases, those set aside, and those that its options hold."""
        held = (dataset for options in self.options for dataset in options.datasets)
        if set_aside := self.dataset.set_aside:
            return self.dataset, set_aside, *held
        return self.dataset, *held

    def test(self, test_id: int) -> Test:
        """The test that has this id."""
        return next(test for test in self.tests if test.id == test_id)

    def threshold(self, at: Address) -> Threshold:
        """The threshold that has this address."""
        return next(threshold for threshold in self.test(at.test).thresholds if threshold.id == at.threshold)

    def has(self, at: Address) -> bool:
        """Whether this address still names one of its thresholds."""
        tests = (test for test in self.tests if test.id == at.test)
        return any(threshold.id == at.threshold for test in tests for threshold in test.thresholds)

    def chosen(self, kind: type[Kind]) -> Kind | None:
        """The options of this kind, if the user has chosen any."""
        return next((options for options in self.options if isinstance(options, kind)), None)

    def choosing(self, options: Options) -> "Study":
        """With these options in place of any of their kind. The order is fixed, so that equal choices compare equal."""
        others = self.without(type(options)).options
        return replace(self, options=tuple(sorted((*others, options), key=lambda chosen: type(chosen).__name__)))

    def without(self, kind: type[Options]) -> "Study":
        """With no options of this kind, which turns their analysis off."""
        return replace(self, options=tuple(options for options in self.options if not isinstance(options, kind)))


def new_study(dataset: Dataset) -> Study:
    """A study of this dataset, with a test for each chosen column."""
    tests = (
        Test(number, column, ColumnScore(column), chooses_round_values=True)
        for number, column in enumerate(dataset.scores, 1)
    )
    return Study(dataset, tuple(tests), settings=Settings(auc_interval="cautious").with_usual_cluster(dataset))
