"""Judges each test, and finds the part of ROC space that would meet the criteria."""

from bisect import bisect_left
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import partial

import numpy as np

from rocviewer.analyses.verdict.options import Requirement
from rocviewer.core import Confusion, Estimate, measure
from rocviewer.core.metrics import METRICS
from rocviewer.model.results.calls import Readings, readings_of
from rocviewer.model.results.results import Results, TestResult

_STEPS = 60


@dataclass(frozen=True)
class Check:
    test: str
    requirement: Requirement
    estimate: Estimate
    readings: Readings | None = None  # None for a test that the judged data lack

    @property
    def observed(self) -> float | None:
        value: float | None = getattr(self.estimate, self.requirement.part)
        return value

    @property
    def passed(self) -> bool:
        return self.requirement.is_met_by(self.observed)

    @property
    def is_narrow(self) -> bool:
        """Met by the estimate, but not by its whole interval."""
        ends = self.estimate.low, self.estimate.high
        return (
            self.passed
            and self.requirement.part == "value"
            and None not in ends
            and not all(map(self.requirement.is_met_by, ends))
        )

    @property
    def fraction(self) -> tuple[int, int] | None:
        """For sensitivity and specificity: the right calls, and the cases."""
        if self.readings is None:
            return None
        counts = self.readings.counts()
        pairs = {"sensitivity": (counts.tp, counts.positives), "specificity": (counts.tn, counts.negatives)}
        return pairs.get(self.requirement.key)


def checks_of(own: Results, judged: Results, requirements: Sequence[Requirement]) -> list[Check]:
    """By test, and then in the order given."""
    checks = []
    for shown in own.shown:
        result = next((one for one in judged.tests if one.id == shown.id), None)
        found = readings_of(judged, result) if result else None
        checks += [
            Check(shown.name, one, _estimate(one, result, found) if result and found else Estimate(None), found)
            for one in requirements
        ]
    return checks


def _estimate(requirement: Requirement, result: TestResult, found: Readings) -> Estimate:
    if requirement.key in METRICS:
        return found.metrics[requirement.key]
    if requirement.key == "auc":
        return Estimate(result.auc.value, result.auc.low, result.auc.high)
    return found.rate if requirement.key == "equivocal" else Estimate(getattr(found.counts(), requirement.key))


def rewards_accuracy(requirement: Requirement) -> bool:
    """Whether it asks for the side of its value on which the better tests lie."""
    tables = (Confusion(tp=right, fp=10 - right, tn=right, fn=10 - right) for right in (6, 9))
    poor, good = (measure(counts)[requirement.key].value or 0 for counts in tables)
    return good >= poor if requirement.rule in (">=", ">") else good <= poor


def meeting_region(found: Readings, requirements: Sequence[Requirement]) -> tuple[list[float], list[float]]:
    """Its outline, for criteria that more hits and fewer false alarms only help. Empty if no point meets them."""
    positives, negatives, settings = found.decided.positives, found.decided.negatives, found.settings

    def observed(tp: int, fp: int) -> list[float | None]:
        counts = replace(
            found, by_calls=None, decided=Confusion(tp=tp, fp=fp, tn=negatives - fp, fn=positives - tp)
        ).counts()
        estimates = (
            (one, METRICS[one.key].estimate(counts, settings.confidence, settings.interval)) for one in requirements
        )
        return [getattr(estimate, one.part) for one, estimate in estimates]

    def meets(tp: int, fp: int) -> bool:
        return all(map(Requirement.is_met_by, requirements, observed(tp, fp)))

    # Some ratios do not exist where no case is missed, or where there is no false alarm.
    top = positives - (None in observed(positives, 1))
    most = bisect_left(range(1, negatives + 1), True, key=lambda fp: not meets(top, fp))
    columns = [fp for fp in np.unique(np.linspace(0, most, _STEPS).round()).astype(int).tolist() if meets(top, fp)]
    if not columns:
        return [], []
    # Half a case of room on each side keeps a marker that just meets them inside.
    x = [min(max(fp + (0.5 if fp == columns[-1] else 0), 0) / negatives, 1) for fp in columns]
    y = [max(bisect_left(range(top + 1), True, key=partial(meets, fp=fp)) - 0.5, 0) / positives for fp in columns]
    left, upper = min(columns[0], 0.5) / negatives, min((top + 0.5) / positives, 1)
    return [left, *x, x[-1], left], [y[0], *y, upper, upper]
