"""What an analysis adds when a whole study can be about it, as about each job at the bench."""

from collections.abc import Iterable, Mapping
from dataclasses import replace
from typing import ClassVar, Literal, NamedTuple

from typing_extensions import override

from rocviewer.analyses.analysis import Analysis, Json
from rocviewer.core import Estimate
from rocviewer.data.notice import Notice
from rocviewer.document.blocks import Block
from rocviewer.document.figures.shapes import Figure
from rocviewer.document.rows import Row
from rocviewer.document.tables import ResultTable
from rocviewer.document.view import View
from rocviewer.model.results.of_test import TestResult
from rocviewer.model.study import Study

# A test's keys in the JSON that sum up its ROC curve, and the further measures that they bring to the CSV.
_CURVE_KEYS = "auc", "average_precision", "partial_auc", "adjusted_auc", "smooth"
_CURVE_MEASURES = *_CURVE_KEYS, "se", "p"


class Measure(NamedTuple):
    """A figure of a leader that a criterion of the verdict can name."""

    label: str
    style: Literal["rate", "index", "ratio", "level"]  # A level is a number above zero, in the test's own unit.
    is_better_low: bool = False
    spans_cohorts: bool = False  # The worse of both cohorts is judged, and not the validation cohort alone.


class Leader(Analysis):
    """An analysis that takes the place of the curves: while it is on, the study is about it.

    A study has at most one. Its first flag switches it on, and it speaks only of its view's cohort in `findings`,
    `opening`, `summary`, `cohort_tables`, `test_rows` and `notices`, which are asked of each cohort in turn.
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

    @override
    def rows(self) -> tuple[()]:
        return ()  # Its figures go in `test_rows`, which a validation cohort has too.

    def cohort_tables(self) -> Iterable[ResultTable]:
        """Its results in its view's cohort, for its sheet of the workbook."""
        return ()

    def captioned(self, figure: Figure) -> Figure:
        """The figure, saying whose cases it shows if the study has two cohorts."""
        cohort = self.view.cohort
        return replace(figure, caption=f"{cohort} cohort. {figure.caption}") if cohort else figure

    def titled(self, table: ResultTable) -> ResultTable:
        """The table, saying the same in its title."""
        title = titled_once(table.title, self.view)
        return table if title == table.title else replace(table, title=title)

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


def titled_once(title: str, view: View) -> str:
    """The title with the view's cohort at its end, unless it is there already."""
    cohort_ending = view.titled("")
    return title if title.endswith(cohort_ending) else view.titled(title)


def record_without_curve(record: Json) -> Json:
    """A test's JSON in a study that has a leader, and so no ROC curve: the keys stay, and their figures are null."""
    parts = {key: record[key] for key in _CURVE_KEYS if key in record}
    return record | {key: dict.fromkeys(part) if isinstance(part, dict) else None for key, part in parts.items()}


def row_without_curve(row: Row) -> Row:
    """The same for a test's row of the CSV."""
    *names, measure, _value, _low, _high = row
    is_of_curve = str(measure).partition(".")[0] in _CURVE_MEASURES
    return (*names, measure, None, None, None) if is_of_curve else row
