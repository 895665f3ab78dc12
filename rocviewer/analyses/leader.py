"""What an analysis adds when a whole study can be about it, as about each job at the bench."""

from collections.abc import Iterable, Mapping
from typing import ClassVar, Literal, NamedTuple

from typing_extensions import override

from rocviewer.analyses.analysis import Analysis
from rocviewer.core import Estimate
from rocviewer.data.notice import Notice
from rocviewer.document.blocks import Block
from rocviewer.model.results.of_test import TestResult
from rocviewer.model.study import Study


class Measure(NamedTuple):
    """A figure of a leader that a criterion of the verdict can name."""

    label: str
    style: Literal["rate", "index", "ratio", "level"]  # A level is a number above zero, in the test's own unit.
    is_better_low: bool = False


class Leader(Analysis):
    """An analysis that takes the place of the curves: while it is on, the study is about it.

    A study has at most one. Its first flag switches it on, and it speaks only of its view's cohort in `findings`,
    `opening` and `summary`, which are asked of each cohort in turn.
    """

    report_title: ClassVar[str] = ""  # the report's usual title, if not its own
    keeps_matrix: ClassVar[bool] = False  # The threshold and its matrix stay on show.
    shows_groups: ClassVar[bool] = False  # It reports on the groups of --group itself.
    judges_calls: ClassVar[bool] = True  # The test's calls mean something, and can be required.
    measures: ClassVar[Mapping[str, Measure]] = {}  # by the keys for --require

    @classmethod
    @override
    def has_page_in(cls, study: Study) -> bool:
        return cls.has_options_in(study)

    @classmethod
    def is_offered_in(cls, study: Study) -> bool:
        """Whether these data look like its job, so that the window offers it."""
        return False

    @classmethod
    def has_place_for(cls, kind: type[Analysis]) -> bool:
        """Whether that analysis has anything to say in a study that this one leads."""
        if kind is cls or kind.is_about == "cases":
            return True
        return kind.is_about == "calls" and cls.keeps_matrix

    @classmethod
    def heeds(cls, notice: Notice) -> bool:
        """Whether this notice about the data or a threshold matters in a study that this one leads."""
        if notice.matters_to == "calls":
            return cls.judges_calls
        return notice.matters_to == "any study"

    @property
    @override
    def needs_negatives(self) -> bool:
        return False

    def opening(self) -> Iterable[Block]:
        """Its figure and table on page 1, under its findings."""
        return ()

    def measure(self, result: TestResult, key: str) -> Estimate:
        """This test's estimate of one of its `measures`."""
        raise KeyError(key)

    def obstacle(self, result: TestResult, key: str) -> str:
        """Why that measure can meet no criterion, whatever its value."""
        return ""

    def basis(self) -> str:
        """What to know of its measures when reading a verdict on them."""
        return ""
