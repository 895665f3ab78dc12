"""How a test's results and thresholds are written, beyond what its cells say."""

from dataclasses import replace
from typing import NamedTuple

import numpy as np

from rocviewer.core.rules import Cut
from rocviewer.data.dataset import Dataset, Scores
from rocviewer.data.steps.compute import Compute
from rocviewer.data.steps.replicates import Replicates
from rocviewer.data.table import folded
from rocviewer.model.labels import unit_of
from rocviewer.model.results.reach import reach_of
from rocviewer.model.rules.ranked import Ranked
from rocviewer.model.scores import ColumnScore
from rocviewer.model.study import Study, Test

_DIGITS_OF_A_CALCULATION = 3
_DIGITS_OF_A_PERCENTAGE = 2


class Writing(NamedTuple):
    """What a study knows of a column that decides how its numbers are printed."""

    unit: str = ""
    is_risk: bool = False
    is_computed: bool = False

    def applied_to(self, scores: Scores) -> Scores:
        """The same scores, on a scale that prints them in this way."""
        scale = scores.scale
        if self == Writing() or scale.kind != "number":
            return scores
        is_fraction = self.is_risk and scale.unit != "%" and not ((scores.values < 0) | (scores.values > 1)).any()
        if is_fraction:
            return replace(scores, scale=replace(scale, is_fitted_probability=True))
        digits = _DIGITS_OF_A_CALCULATION if self.is_computed else 0
        if self.is_risk:
            digits = _DIGITS_OF_A_PERCENTAGE
        return replace(scores, scale=replace(scale, typed_unit=self.unit, fewest_digits=digits))


def writing_of(study: Study, test: Test) -> Writing:
    """How a test's numbers are printed. Only a column's depend on the study."""
    if not isinstance(test.score, ColumnScore):
        return Writing()
    column = test.score.column
    is_computed = test.chooses_round_values and _is_computed(study.dataset, column)
    return Writing(unit_of(study, column), test.is_risk, is_computed)


def _is_computed(dataset: Dataset, column: str) -> bool:
    """Whether a step worked its results out, so that their digits were never measured."""
    steps = [step for step in dataset.steps if step.is_on]
    if any(isinstance(step, Compute) and folded(step.name) == folded(column) for step in steps):
        return True
    return any(isinstance(step, Replicates) and step.method in ("mean", "median") for step in steps)


def round_cut(ranked: Ranked, cut: Cut) -> Cut:
    """The shortest value that makes the same calls, where the scale has no measured values to keep to."""
    reach = reach_of(ranked)
    shorter = ranked.scores.scale.rounded(cut, reach.everyone if reach else ranked.curve)
    if shorter != cut and (ranges := ranked.scores.all_ranges):
        ends = np.concatenate([ranges.low, ranges.high])
        if (cut.calls(ends) != shorter.calls(ends)).any():
            return cut
    return shorter
