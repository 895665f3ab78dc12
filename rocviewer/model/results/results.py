"""The numbers that follow from a study. They are cheap enough to redo on every mouse move, since curves are cached."""

from collections.abc import Callable, Hashable, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import count
from typing import TypeVar

from rocviewer.core import Auc, Confusion, Estimate, RocCurve, measure
from rocviewer.core.arrays import Mask
from rocviewer.core.criteria import Choice, Criterion, assumed_prevalence
from rocviewer.core.curve import counts_at, cut_at, point_of
from rocviewer.core.planning import fewest_cases
from rocviewer.core.prevalence import per_crowd, predictive_values
from rocviewer.core.rules import RULES, Cut
from rocviewer.data.dataset import Dataset, Scores
from rocviewer.data.grade_order import grades_of, is_yes_or_no
from rocviewer.data.scale import Scale
from rocviewer.data.table import folded
from rocviewer.model.cache import CACHE, DatasetCache, Job
from rocviewer.model.derived import ByGroup, Derived, scores_in
from rocviewer.model.names import free_name
from rocviewer.model.results.curves import auc_of, choice_of, curve_of, has_curve
from rocviewer.model.results.parts import RULE_IN, RULE_OUT, resolved
from rocviewer.model.results.per_group import group_curves
from rocviewer.model.study import Address, Settings, Study, Test, Threshold
from rocviewer.support import formatting
from rocviewer.support.progress import Progress

T = TypeVar("T")
_MOST_UNSORTED = 6


@dataclass(frozen=True, eq=False)
class ThresholdResult:
    address: Address
    name: str
    origin: str
    criterion: Criterion | None
    rounded_from: Criterion | None
    is_declared: bool
    choice: Choice | None
    cut: Cut
    point: int
    curve: RocCurve
    scale: Scale
    settings: Settings
    rule: str = ""  # in words, for a test that is made from the thresholds of others

    def moved(self, curve: RocCurve, cut: Cut | None = None) -> "ThresholdResult":
        """This threshold on the curve of some of the cases, where it counts as a fixed value."""
        cut = cut or self.cut
        return replace(
            self, curve=curve, cut=cut, point=point_of(curve, cut), origin="fixed", criterion=None, choice=None
        )

    @cached_property
    def counts(self) -> Confusion:
        return counts_at(self.curve, self.point)

    @cached_property
    def metrics(self) -> dict[str, Estimate]:
        return measure(self.counts, confidence=self.settings.confidence, interval=self.settings.interval)

    @cached_property
    def at_prevalence(self) -> dict[str, Estimate] | None:
        """The predictive values at the stated prevalence, if there is one."""
        prevalence = self.settings.prevalence
        if prevalence is None or not (self.counts.positives and self.counts.negatives):
            return None
        return predictive_values(self.counts, prevalence, self.settings.confidence)

    @property
    def crowd(self) -> Confusion:
        """The outcomes to expect from screening a thousand people or more."""
        return per_crowd(self.counts, float(assumed_prevalence(self.curve, self.settings.prevalence)))

    @cached_property
    def value_text(self) -> str:
        if self.origin == "fixed" or self.rounded_from:
            return self.scale.text(self.cut.value)
        return self.scale.short_text(self.cut, self.curve)

    @property
    def is_chosen(self) -> bool:
        """Whether these data had a say in it. A yes/no test's own call is no choice."""
        return self.origin != "fixed" and (bool(self.rule) or (len(self.curve.scores), self.point) != (2, 1))

    @property
    def misses_target(self) -> bool:
        """Whether rounding has taken it below the rate that it was chosen to reach."""
        criterion = self.rounded_from
        if criterion is None or criterion.kind.guards is None or criterion.amount is None:
            return False
        share = criterion.stakes(self.curve, None, self.settings.confidence).amount
        return (self.metrics[criterion.kind.guards].value or 0) < float(share)

    @property
    def broken_promise(self) -> str:
        """Why there are too few cases for the promise that it follows, or nothing."""
        criterion = self.criterion
        if criterion is None or not criterion.kind.promises or criterion.amount is None:
            return ""
        cases, side = criterion.guarded_cases(self.curve), "positive" if criterion.key == "sure-sens" else "negative"
        if cases >= (needed := fewest_cases(criterion.amount, self.settings.confidence)):
            return ""
        at = f"{formatting.level(criterion.amount)} at {formatting.level(self.settings.confidence)} confidence"
        return f"A promise of {at} takes at least {needed:,} {side} cases, and there are {cases:,}."

    @property
    def text(self) -> str:
        return self.rule or formatting.rule_text(self.cut.rule, self.value_text)

    @property
    def text_with_unit(self) -> str:
        has_unit = self.scale.unit and self.scale.plain_value(self.cut.value) is not None
        return f"{self.text} {self.scale.unit}" if has_unit else self.text


@dataclass(frozen=True, eq=False)
class TestResult:
    test: Test
    index: int  # its position in the study, which decides its colour
    scores: Scores
    curve: RocCurve
    auc: Auc
    excluded: int
    thresholds: tuple[ThresholdResult, ...]

    @property
    def id(self) -> int:
        return self.test.id

    @property
    def name(self) -> str:
        return self.test.name

    @property
    def scale(self) -> Scale:
        return self.scores.scale

    @property
    def is_yes_no(self) -> bool:
        return len(self.curve.scores) == 2

    @cached_property
    def own_cut(self) -> Cut | None:
        """A yes/no test's own positive result, which no criterion may overrule."""
        scale, direction = self.scale, self.curve.direction
        ranks = list(grades_of(scale)) if scale.kind == "grade" else []
        is_coded = not ranks and self.is_yes_no and set(self.curve.scores.tolist()) == {0, 1}
        if is_coded or (len(ranks) == 1 and is_yes_or_no(scale)):
            ranks = [0.0, 1.0]
        return Cut(RULES[direction][0], ranks[direction == "higher"]) if len(ranks) == 2 else None

    @property
    def is_probability(self) -> bool:
        ends = self.curve.scores[[0, -1]]
        return self.scale.kind == "number" and bool(((ends >= 0) & (ends <= 1)).all())

    @property
    def has_grey_zone(self) -> bool:
        """Whether the user made one. Two thresholds for other purposes have no grey zone between them."""
        return {RULE_OUT, RULE_IN} <= {threshold.name for threshold in self.thresholds}

    @property
    def distinct_thresholds(self) -> list[ThresholdResult]:
        """From the one that calls the most cases positive to the one that calls the fewest."""
        by_point = {threshold.point: threshold for threshold in reversed(self.thresholds)}
        return [by_point[point] for point in sorted(by_point, reverse=True)]

    def threshold(self, threshold_id: int) -> ThresholdResult:
        return next(one for one in self.thresholds if one.address.threshold == threshold_id)


@dataclass(frozen=True, eq=False)
class Results:
    study: Study
    tests: tuple[TestResult, ...]
    cache: DatasetCache  # holding it keeps this dataset's results from being dropped

    @property
    def dataset(self) -> Dataset:
        return self.study.dataset

    @property
    def settings(self) -> Settings:
        return self.study.settings

    @cached_property
    def shown(self) -> tuple[TestResult, ...]:
        """Hidden tests stay out of figures and reports."""
        return tuple(result for result in self.tests if result.test.visible)

    @property
    def ranked(self) -> list[TestResult]:
        return in_listed_order(self.shown)

    @property
    def thresholds(self) -> list[ThresholdResult]:
        """Those of every shown test."""
        return [threshold for result in self.shown for threshold in result.thresholds]

    def test(self, test_id: int) -> TestResult:
        return next(result for result in self.tests if result.id == test_id)

    def at(self, address: Address) -> ThresholdResult:
        return self.test(address.test).threshold(address.threshold)

    def nearest(self, wanted: Address | None) -> Address:
        """This threshold if it is on show, or else the first of its test, or else the first of all."""
        test = next((one for one in self.shown if wanted and one.id == wanted.test), None)
        if wanted and test:
            return wanted if self.study.has(wanted) else test.test.first
        return (self.ranked or self.tests)[0].test.first

    def usable(self, result: TestResult) -> Mask:
        """The cases that count for this test."""
        return self.cache.of_score("usable", result.test.score, lambda: self.dataset.usable(result.scores))

    def job(self, kind: str, inputs: Hashable, compute: Callable[[Progress], T]) -> Job[T]:
        """Slow work on these data. `inputs` must hold everything else that its result depends on."""
        return Job(self.cache, kind, inputs, compute)


def in_listed_order(results: Sequence[TestResult]) -> list[TestResult]:
    """A few tests stay in the user's order; many go by AUC."""
    return sorted(results, key=lambda result: -result.auc.value if len(results) > _MOST_UNSORTED else 0)


def analyse(study: Study, earlier: Results | None = None) -> Results:
    """The tests that are as they were in `earlier` keep their results."""
    cache, kept = CACHE.of(study.dataset), dict[int, TestResult]()
    if earlier and earlier.dataset is study.dataset and earlier.settings is study.settings:
        for result, old, test in zip(earlier.tests, earlier.study.tests, study.tests, strict=False):
            if old is test and all(part in kept for part in test.score.made_from):
                kept[test.id] = result
    return Results(study, tuple(kept.get(test.id) or analyse_test(study, test.id) for test in study.tests), cache)


def is_analysed(study: Study) -> bool:
    """Whether `analyse` has no curve to build and no threshold to choose, which take time on large data."""

    def is_ready(test: Test) -> bool:
        if test.score.made_from:
            return not isinstance(test.score, ByGroup) or bool(
                group_curves(study, study.test(test.score.tests[0])).peek()
            )
        criteria = (one.setting for one in test.thresholds if isinstance(one.setting, Criterion))
        return has_curve(study, test) and all(choice_of(study, curve_of(study, test), one).peek() for one in criteria)

    return all(map(is_ready, study.tests))


def scores_of(study: Study, test: Test) -> Scores:
    return analyse_test(study, test.id).scores if test.score.made_from else scores_in(study.dataset, test.score)


def analyse_test(study: Study, test_id: int) -> TestResult:
    """One test's curve and AUC, and where each of its thresholds lies."""
    test, settings = study.test(test_id), study.settings
    made = None
    if isinstance(test.score, Derived):
        made = resolved(study, test.score, [analyse_test(study, part) for part in test.score.tests])
        test = replace(test, score=made.score)
    scores, curve = scores_in(study.dataset, test.score), curve_of(study, test)

    def resolve(threshold: Threshold, name: str) -> ThresholdResult:
        setting = threshold.setting
        criterion, choice = None, None
        if isinstance(setting, Criterion):
            criterion, choice = setting, choice_of(study, curve, setting).get()
            cut = cut_at(curve, choice.point)
        else:
            cut = setting
        return ThresholdResult(
            address=Address(test_id, threshold.id),
            name=name,
            origin="dragged" if made and made.is_chosen else threshold.origin,
            criterion=criterion,
            rounded_from=threshold.rounded_from,
            is_declared=threshold.is_declared,
            choice=choice,
            cut=scores.scale.simplified(cut),
            point=point_of(curve, cut),
            curve=curve,
            scale=scores.scale,
            settings=study.settings,
            rule=made.text if made else "",
        )

    thresholds = tuple(map(resolve, test.thresholds, _names(test.thresholds)))
    auc = CACHE.of(study.dataset).get(
        "auc",
        (curve, settings.confidence, settings.auc_interval),
        lambda: auc_of(curve, settings),
        keep=2 * len(study.tests),
    )
    excluded = study.dataset.total - curve.positives - curve.negatives
    index = [one.id for one in study.tests].index(test_id)
    return TestResult(test, index, scores, curve, auc, excluded, thresholds)


def _names(thresholds: tuple[Threshold, ...]) -> list[str]:
    """The user's names, and unique ones for the rest."""
    taken = {folded(threshold.name) for threshold in thresholds}
    names = []
    for place, threshold in enumerate(thresholds, 1):
        criterion = threshold.setting if isinstance(threshold.setting, Criterion) else threshold.rounded_from
        numbered = (name for number in count(place) if folded(name := f"Threshold {number}") not in taken)
        names.append(threshold.name or (free_name(criterion.kind.title, taken) if criterion else next(numbered)))
        taken.add(folded(names[-1]))
    return names
