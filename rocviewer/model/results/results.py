"""The numbers that follow from a study. They are cheap enough to redo on every mouse move, since curves are cached."""

from collections.abc import Callable, Hashable, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import TypeVar

from rocviewer.core.arrays import Mask
from rocviewer.core.cases import Cases
from rocviewer.core.criteria import Criterion
from rocviewer.data.dataset import Dataset, Scores
from rocviewer.model.cache import CACHE, DatasetCache, Job
from rocviewer.model.results import combining
from rocviewer.model.results.colouring import colour_index
from rocviewer.model.results.curves import auc_of, cases_of, choice_of, group_curves, is_ranked, ranked_of
from rocviewer.model.results.of_test import TestResult
from rocviewer.model.results.placing import placed_thresholds
from rocviewer.model.results.promises import as_placed
from rocviewer.model.results.reach import binding_reach
from rocviewer.model.results.threshold import ThresholdResult
from rocviewer.model.rules.ranked import Ranked
from rocviewer.model.rules.rule import Specimens
from rocviewer.model.strategy import CALLED, Strategy
from rocviewer.model.study import Address, Settings, Study, Test, Threshold
from rocviewer.model.transfer import Transfer, follows_transfer
from rocviewer.support.progress import Progress

T = TypeVar("T")
_MOST_UNSORTED = 6


@dataclass(frozen=True, eq=False)
class Results:
    """A study with each test's curve and thresholds worked out. Analyses and views start from it."""

    study: Study
    tests: tuple[TestResult, ...]
    cache: DatasetCache  # holding it keeps this dataset's results from being dropped

    @property
    def dataset(self) -> Dataset:
        """The cases that the study is about."""
        return self.study.dataset

    @property
    def settings(self) -> Settings:
        """The study's choices that hold for every test, such as the confidence level."""
        return self.study.settings

    @cached_property
    def shown(self) -> tuple[TestResult, ...]:
        """The tests that are ticked, in the study's order. Hidden tests stay out of figures and reports."""
        return tuple(result for result in self.tests if result.test.visible)

    @property
    def listed(self) -> list[TestResult]:
        """The shown tests in the order of a table or legend."""
        return in_listed_order(self.shown)

    @property
    def thresholds(self) -> list[ThresholdResult]:
        """The thresholds of every shown test."""
        return [threshold for result in self.shown for threshold in result.thresholds]

    def test(self, test_id: int) -> TestResult:
        """The result of the test that has this id, shown or not."""
        return next(result for result in self.tests if result.id == test_id)

    def at(self, address: Address) -> ThresholdResult:
        """The result at the threshold that has this address."""
        return self.test(address.test).threshold(address.threshold)

    def nearest(self, wanted: Address | None) -> Address:
        """The threshold in use of this test if it is on show, or else that of the first test."""
        shown = next((result for result in self.shown if wanted and result.id == wanted.test), None)
        if shown is None:
            candidates = self.listed or self.tests
            return candidates[0].test.in_use
        return shown.test.in_use

    @property
    def cases(self) -> Cases:
        """Who is positive in this study, with counts, weights and clusters."""
        return cases_of(self.study)

    @property
    def has_unverified_strata(self) -> bool:
        """Whether some kind of result was never verified, so that there is no ROC curve to show."""
        return self.dataset.has_unverified_strata

    @property
    def are_all_yes_no(self) -> bool:
        """Whether every shown test only says yes or no."""
        return bool(self.shown) and all(result.is_yes_no for result in self.shown)

    @cached_property
    def leads_with_table(self) -> bool:
        """Whether this is a study of yes/no assays, about which a curve says nothing."""
        if self.has_unverified_strata:
            return False
        has_other_calls = any(result.in_use.has_other_calls for result in self.shown)
        return self.are_all_yes_no and (self.study.is_agreement or has_other_calls)

    def usable(self, result: TestResult) -> Mask:
        """The cases on this test's curve."""
        return self.cache.of_score("usable", result.test.score, lambda: self.dataset.usable(result.scores))

    def job(self, kind: str, inputs: Hashable, compute: Callable[[Progress], T]) -> Job[T]:
        """Slow work on these data. `inputs` must hold everything else that its result depends on."""
        return Job(self.cache, kind, inputs, compute)


def in_listed_order(results: Sequence[TestResult]) -> list[TestResult]:
    """Tests as a table lists them: a few stay in the user's order, and many go by AUC."""
    if len(results) <= _MOST_UNSORTED:
        return list(results)
    return sorted(results, key=lambda result: -result.auc.value if result.auc else 0)


def analyse(study: Study, earlier: Results | None = None) -> Results:
    """Work out a study's results. The tests that are as they were in `earlier` keep their results."""
    cache = CACHE.of(study.dataset)
    kept = dict[int, TestResult]()
    if earlier and earlier.study.chosen(Transfer) != study.chosen(Transfer):
        earlier = None
    if earlier and earlier.study.column_labels != study.column_labels:
        earlier = None
    if earlier and earlier.dataset is study.dataset and earlier.settings is study.settings:
        for result, old, test in zip(earlier.tests, earlier.study.tests, study.tests, strict=False):
            if old is test and all(part in kept for part in test.score.made_from):
                kept[test.id] = result
    return Results(study, tuple(kept.get(test.id) or analyse_test(study, test.id) for test in study.tests), cache)


def is_analysed(study: Study) -> bool:
    """Whether `analyse` has no curve to build and no threshold to choose, which take time on large data."""

    def is_ready(test: Test) -> bool:
        if test.score.made_from:
            return True
        return is_ranked(study, test) and all(_is_placed(study, test, threshold) for threshold in test.thresholds)

    return all(map(is_ready, study.tests))


def _is_placed(study: Study, test: Test, threshold: Threshold) -> bool:
    threshold = as_placed(study, threshold)
    if threshold.per_group and not group_curves(study, test, threshold.per_group).peek():
        return False
    if follows_transfer(study, test, threshold):
        return True
    if (
        not isinstance(threshold.setting, Criterion)
        or not study.dataset.negatives
        or binding_reach(ranked_of(study, test))
    ):
        return True
    sweep = ranked_of(study, test).known_sweep(threshold.zone_cut, study.settings.equivocal)
    return sweep is not None and choice_of(study, sweep, threshold.setting).peek() is not None


def scores_of(study: Study, test: Test) -> Scores:
    """A test's result for each entry. A strategy's come from its parts' thresholds, so it is analysed for them."""
    if test.score.made_from:
        return analyse_test(study, test.id).scores
    return Specimens(study.dataset).scores(test.score)


def analyse_test(study: Study, test_id: int) -> TestResult:
    """One test's curve and AUC, and the rule of each of its thresholds."""
    test = study.test(test_id)
    settings = study.settings
    if isinstance(test.score, Strategy):
        test, ranked, thresholds = _strategy(study, test, test.score)
        # It changes at every step of a drag, and its tally saves a pass over its scores.
        valid = sum(threshold.tally.confusion("wrong").seen.total for threshold in thresholds)
    else:
        ranked = ranked_of(study, test)
        thresholds = tuple(placed_thresholds(study, test, ranked))
        valid = sum(ranked.valid)
    auc = None
    if ranked.cases.unverified is None and study.dataset.negatives:  # A panel may have no miss.
        auc = CACHE.of(study.dataset).get(
            "auc",
            (ranked.curve, settings.confidence, settings.auc_interval),
            lambda: auc_of(ranked.curve, settings),
            keep=2 * len(study.tests),
        )
    index = colour_index(study, test_id)
    return TestResult(test, index, ranked, auc, study.dataset.total - valid, thresholds)


def _strategy(study: Study, test: Test, strategy: Strategy) -> tuple[Test, Ranked, tuple[ThresholdResult, ...]]:
    """The test with its parts' rules filled in, its cases, and what stands for its threshold."""
    parts = combining.parts_of(strategy, *(analyse_test(study, part) for part in strategy.tests))
    score = combining.ruled(strategy, *parts)
    test = replace(test, score=score)
    ranked = ranked_of(study, test)
    is_chosen = any(part.is_chosen for part in parts)
    edges = [edge for part in parts for edge in part.edges]
    threshold = ThresholdResult(
        test.in_use,
        study.threshold(test.in_use).name,
        score.pair,
        Specimens(study.dataset),
        ranked,
        study.settings,
        CALLED,
        origin="dragged" if is_chosen else "fixed",
        is_chosen=is_chosen,
        near=next((edge.threshold.near for edge in edges if edge.threshold.near), None),
        spelled=combining.spelled(strategy, *parts),
    )
    return test, ranked, (threshold,)
