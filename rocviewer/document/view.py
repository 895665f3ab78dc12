"""A study's results as one reader sees them: in their words and colours, and at their threshold."""

from collections.abc import Callable, Hashable
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any, TypeVar

from rocviewer.data.dataset import Dataset
from rocviewer.document.figures.palette import PRINT, Palette
from rocviewer.document.glossary import Glossary, glossary_of
from rocviewer.model.cache import CACHE, Job
from rocviewer.model.project import Project
from rocviewer.model.results.of_test import TestResult
from rocviewer.model.results.results import Results, analyse
from rocviewer.model.results.threshold import ThresholdResult
from rocviewer.model.scores import Panel
from rocviewer.model.strategy import Strategy
from rocviewer.model.study import Address, Settings, Study
from rocviewer.support import formatting
from rocviewer.support.progress import Progress, no_progress

T = TypeVar("T")
_LONGEST_BRIEF_NAME = 26


class NotReady(Exception):
    """The window needs a result that is still being worked out, or that failed for the reason given."""


@dataclass(frozen=True, eq=False)
class View:
    """Results at one active threshold, with the words and colours to show them in."""

    results: Results
    active: Address
    words: Glossary
    palette: Palette
    fetch: Callable[[Job[Any]], Any]  # an export works a job out; the window asks for it and may get None
    development: "View | None" = None  # in a view of the validation cohort, the one whose thresholds it has
    project: Project | None = None  # for a table or figure that also shows other studies

    @property
    def study(self) -> Study:
        """The study whose results these are."""
        return self.results.study

    @property
    def dataset(self) -> Dataset:
        """The cases on show."""
        return self.results.dataset

    @property
    def settings(self) -> Settings:
        """The study's choices that hold for every test, such as the confidence level."""
        return self.results.settings

    @property
    def is_validation(self) -> bool:
        """Whether its cases had no say in its thresholds and panels, which are frozen."""
        return self.development is not None

    @property
    def cohort(self) -> str:
        """The name of its cases. It is empty where the study has one cohort."""
        names = self.study.cohort_names
        if self.is_validation:
            return names.validation
        return names.development if len(self.study.datasets) > 1 else ""

    def titled(self, title: str) -> str:
        """A title that says whose cases it is about, where the study has two cohorts."""
        return f"{title}, {self.cohort} cohort" if self.cohort else title

    @cached_property
    def result(self) -> TestResult:
        """The results of the active test."""
        return self.results.test(self.active.test)

    @cached_property
    def threshold(self) -> ThresholdResult:
        """The active threshold."""
        return self.result.threshold(self.active.threshold)

    @cached_property
    def interval(self) -> str:
        """What an interval is called at the study's confidence, such as "95% CI"."""
        return f"{formatting.level(self.settings.confidence)} CI"

    @property
    def combination(self) -> TestResult | None:
        """The panel or strategy that the Combine page is about: the active test, or else the nearest to it."""
        shown = [result for result in self.results.shown if isinstance(result.test.score, Panel | Strategy)]

        def distance(result: TestResult) -> tuple[bool, bool]:
            return result is not self.result, self.result.id not in result.test.score.made_from

        return min(shown, key=distance, default=None)

    def peek(self, job: Job[T]) -> T | None:
        """The job's result, for a part that can be shown without it for the moment."""
        result: T | None = self.fetch(job)
        return result

    def get(self, job: Job[T]) -> T:
        """The job's result. In the window this raises NotReady until there is one."""
        result = self.peek(job)
        if result is None:
            raise NotReady(job.failure or "")
        return result

    def kept(self, kind: Hashable, inputs: Hashable, build: Callable[[], T]) -> T:
        """A part that stays still during a drag. The window draws it again only when it gets a new object."""
        return self.results.cache.get(
            kind, (inputs, self.palette, self.words, self.settings, self.cohort), build, keep=2
        )

    def has(self, test_id: int) -> bool:
        """Whether it has results for this test. A validation cohort lacks the tests that it has no results for."""
        return any(result.id == test_id for result in self.results.tests)

    def at(self, address: Address) -> "View":
        """The same view with another threshold active."""
        development = self.development.at(address) if self.development else None
        return replace(self, active=address, development=development)

    def of(self, results: Results) -> "View":
        """The same reader's view of other results."""
        return replace(self, results=results, active=results.nearest(self.active) if results.tests else self.active)

    def of_study(self, study: Study) -> "View":
        """The same reader's view of the development cohort of any study in the project."""
        development = self.development or self
        if study.id == development.study.id:
            return development
        job = Job(CACHE.of(study.dataset), "whole study", study, lambda _: analyse(study).tests, keep=2)
        results = Results(study, self.get(job), job.cache)
        return replace(development, results=results, active=results.nearest(None), words=glossary_of(study))

    @cached_property
    def _numbers(self) -> dict[int, str]:
        shown = self.results.shown
        if not self.palette.for_print or len(shown) < 2:
            return {}
        if max(len(result.name) for result in shown) <= _LONGEST_BRIEF_NAME:
            return {}
        return {result.id: f"Test {number}" for number, result in enumerate(shown, 1)}

    @property
    def briefly_named(self) -> "View":
        """The view with its tests numbered, where long names would be cut in a legend and swell a table of pairs."""
        if not self._numbers:
            return self
        tests = (
            replace(result, test=replace(result.test, name=self._numbers.get(result.id, result.name)))
            for result in self.results.tests
        )
        return replace(self, results=replace(self.results, tests=tuple(tests)))

    def keyed_name(self, result: TestResult) -> str:
        """A test's name, after its number where it also goes by one."""
        return f"{self._numbers[result.id]}: {result.name}" if result.id in self._numbers else result.name


def export_view(results: Results, active: Address | None = None, progress: Progress = no_progress) -> View:
    """A view that works out whatever it needs."""
    return View(results, results.nearest(active), glossary_of(results.study), PRINT, lambda job: job.get(progress))
