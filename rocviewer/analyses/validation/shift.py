"""Whether the assay has moved from the development cohort to the validation cohort."""

from collections.abc import Iterator
from dataclasses import asdict
from functools import cached_property

from rocviewer.analyses.analysis import Json
from rocviewer.core import Estimate
from rocviewer.document.figures.levels import levels_figure
from rocviewer.document.figures.shapes import Figure
from rocviewer.document.people import CANNOT_BE_KNOWN
from rocviewer.document.rows import Row, Subject, figure_rows
from rocviewer.document.shift import least_p, shift_figures, shift_sentence, shift_table
from rocviewer.document.tables import ResultTable
from rocviewer.document.view import View
from rocviewer.model.results.shift import Shifts, can_shift, shifts_from


class CohortShift:
    """How far the active test's results moved between the cohorts, in each class."""

    def __init__(self, development: View, validation: View) -> None:
        self._first = development
        self._second = validation.at(development.active)

    @property
    def _has_results(self) -> bool:
        return self._second.has(self._first.result.id) and can_shift(self._first.result)

    @property
    def withheld(self) -> str:
        """Why there is none, though both cohorts have results."""
        views = self._first, self._second
        if self._has_results and any(view.results.has_unverified_strata for view in views):
            return f"Whether each class's results moved between the cohorts {CANNOT_BE_KNOWN}."
        return ""

    @property
    def exists(self) -> bool:
        """Whether the shift can be measured. The sentence, the figure and the table need that."""
        return self._has_results and not self.withheld

    @cached_property
    def _shifts(self) -> Shifts:
        first = self._first
        return first.get(shifts_from(first.results, first.result.ranked, [self._second.result.ranked]))[0]

    @property
    def is_clear(self) -> bool:
        """Whether some class moved by more than chance would give."""
        return least_p([self._shifts])[0] < 1 - self._first.settings.confidence

    def sentence(self) -> str:
        """Describes the shift, and what it does to the threshold."""
        names = self._first.cohort, self._second.cohort
        return shift_sentence(self._first, names, self._shifts, self._second.threshold, self.is_clear)

    def figure(self) -> Figure:
        """Each class's results in both cohorts."""
        return levels_figure(self._first, [(view.cohort, view.result.ranked) for view in (self._first, self._second)])

    def table(self) -> ResultTable:
        """Each class's shift from the first cohort to the second."""
        return shift_table(self._first, self._first.cohort, [(self._second.cohort, self._shifts)], "Cohort")

    def record(self) -> Json | None:
        """Each class's shift for the JSON, or None if it cannot be measured."""
        if not self.exists:
            return None
        return {
            side: {
                key: asdict(value) if isinstance(value, Estimate) else value
                for key, value in shift_figures(shift).items()
            }
            for side, shift in self._shifts.items()
        }

    def rows(self) -> Iterator[Row]:
        """Each class's shift for the CSV, if it can be measured."""
        if not self.exists:
            return
        for side, shift in self._shifts.items():
            yield from figure_rows(Subject(self._first.result.name), shift_figures(shift), f"shift.{side}")
