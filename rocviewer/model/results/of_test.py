"""One test's curve and thresholds."""

from dataclasses import dataclass
from functools import cached_property

from rocviewer.core import Auc, RocCurve
from rocviewer.core.rules import RULES, Cut
from rocviewer.data.dataset import LeftOut, Scores
from rocviewer.data.grade_order import grades_of, is_yes_or_no
from rocviewer.data.scale import Scale
from rocviewer.model.results.threshold import ThresholdResult
from rocviewer.model.rules.ranked import Ranked
from rocviewer.model.study import RULE_IN, RULE_OUT, Test


@dataclass(frozen=True, eq=False)
class TestResult:
    """What a study's cases say of one test: its curve, its AUC and each of its thresholds."""

    test: Test
    index: int  # of its colour and dashes in a palette
    ranked: Ranked
    auc: Auc | None  # None where a stratum has nobody verified: the curve is then of the other strata alone
    excluded: int  # the cases without a truth or a valid result
    thresholds: tuple[ThresholdResult, ...]

    @property
    def id(self) -> int:
        """The id by which addresses refer to the test."""
        return self.test.id

    @property
    def name(self) -> str:
        """What the test is called on screen and in exports."""
        return self.test.name

    @property
    def scores(self) -> Scores:
        """The test's result for each entry of the dataset."""
        return self.ranked.scores

    @property
    def curve(self) -> RocCurve:
        """The ROC curve of the cases that have a number."""
        return self.ranked.curve

    @property
    def known_auc(self) -> Auc:
        """The AUC, for an analysis that is withheld wherever it cannot be known."""
        if self.auc is None:
            raise ValueError("the AUC cannot be known where a stratum has nobody verified")
        return self.auc

    @property
    def scale(self) -> Scale:
        """What turns the test's ranks back into text."""
        return self.scores.scale

    @cached_property
    def in_use(self) -> ThresholdResult:
        """The threshold that its verdict, comparisons and calls go by."""
        return self.threshold(self.test.in_use.threshold)

    @property
    def left_out(self) -> tuple[LeftOut, ...]:
        """Every reason why a case has no number, or no call at the threshold in use."""
        return *self.scores.left_out, *self.in_use.ungrouped

    @property
    def listed_thresholds(self) -> list[ThresholdResult]:
        """Its thresholds as an export lists them: the one in use, and then the others."""
        return sorted(self.thresholds, key=lambda threshold: threshold is not self.in_use)

    @property
    def has_one_point(self) -> bool:
        """Whether it has just two different results."""
        return len(self.curve.scores) == 2

    @cached_property
    def is_yes_no(self) -> bool:
        """Whether its results are themselves its calls, so that there is no threshold to choose."""
        return positive_result(self.ranked) is not None

    @property
    def is_probability(self) -> bool:
        """Whether its results are plain numbers that all lie from 0 to 1."""
        ends = self.curve.scores[[0, -1]]
        return self.scale.kind == "number" and bool(((ends >= 0) & (ends <= 1)).all())

    @property
    def has_grey_zone(self) -> bool:
        """Whether it has thresholds named to rule out and to rule in. Two for other purposes make no grey zone."""
        return {RULE_OUT, RULE_IN} <= {threshold.name for threshold in self.thresholds}

    @property
    def distinct_thresholds(self) -> list[ThresholdResult]:
        """Its one-value thresholds, one for each point, from the most cases called positive to the fewest."""
        by_point = {threshold.point: threshold for threshold in reversed(self.thresholds) if not threshold.groups}
        return [by_point[point] for point in sorted(by_point, reverse=True)]

    def threshold(self, threshold_id: int) -> ThresholdResult:
        """The result at the threshold that has this id."""
        return next(threshold for threshold in self.thresholds if threshold.address.threshold == threshold_id)


def positive_result(ranked: Ranked) -> Cut | None:
    """A yes/no test's own positive result. None for any other test."""
    scale = ranked.scores.scale
    curve = ranked.curve
    ranks = list(grades_of(scale)) if scale.kind == "grade" else []
    is_coded = not ranks and len(curve.scores) == 2 and set(curve.scores.tolist()) == {0, 1}
    if is_coded or (len(ranks) == 1 and is_yes_or_no(scale)):
        ranks = [0.0, 1.0]
    if len(ranks) != 2:
        return None
    return Cut(RULES[curve.direction][0], max(ranks) if curve.direction == "higher" else min(ranks))
