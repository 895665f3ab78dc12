"""Judges each test, and finds the part of ROC space that would meet the criteria."""

from bisect import bisect_left
from collections.abc import Sequence
from dataclasses import dataclass
from functools import partial
from typing import Literal

import numpy as np

from rocviewer.analyses.leader import Leader
from rocviewer.analyses.verdict.heavy_case import TooFew, too_few
from rocviewer.analyses.verdict.options import Requirement
from rocviewer.core import Confusion, Estimate, measure
from rocviewer.core.calls import Call
from rocviewer.core.metrics import METRICS
from rocviewer.core.prevalence import predictive_values
from rocviewer.document.view import NotReady
from rocviewer.model.results.of_test import TestResult
from rocviewer.model.results.results import Results
from rocviewer.model.results.threshold import ThresholdResult
from rocviewer.model.screened import is_screened

_STEPS = 60  # points along the edge of the region that meets the criteria
_FINE_STEPS = 10_000  # in the smaller class, where cases are weighted
_SHARES = {"equivocal": Call.EQUIVOCAL, "invalid": Call.INVALID}
_OF_THE_CASES = "invalid", "positives", "negatives", "prevalence", "baseline_accuracy"  # No choice can flatter these.

Outcome = Literal["meets", "fails", "provisional"]
# What the judged cases had a say in. "typed" is a value near a chosen one, which may or may not be its rounding.
Flattery = Literal["threshold", "typed", "panel", "marker", TooFew]


@dataclass(frozen=True)
class Check:
    """One test held against one criterion."""

    test: str
    requirement: Requirement
    estimate: Estimate
    threshold: ThresholdResult | None = None  # None for a test that the judged data lack
    rests_on: Flattery | None = None
    obstacle: str = ""  # why the study cannot be judged by it at all
    is_pending: bool = False  # The window is still working its figure out.

    @property
    def observed(self) -> float | None:
        """The figure that is judged: the estimate, or the limit that the criterion names."""
        value: float | None = getattr(self.estimate, self.requirement.part)
        return value

    @property
    def passed(self) -> bool:
        """Whether that figure, unrounded, meets the criterion."""
        return self.requirement.is_met_by(self.observed)

    @property
    def is_unknown(self) -> bool:
        """Whether it has no value because of an obstacle, or because some kind of result was never verified."""
        threshold = self.threshold
        key = self.requirement.key
        if self.obstacle:
            return True
        if threshold is None or self.observed is not None:
            return False
        if key == "auc" or key in _SHARES:
            return threshold.ranked.cases.unverified is not None
        if key in ("ppv", "npv") and threshold.settings.prevalence is not None:
            key = "sensitivity"  # At another prevalence they follow from both rates.
        return key in METRICS and not METRICS[key].is_knowable(threshold.counts)

    @property
    def is_narrow(self) -> bool:
        """Whether the criterion is met by the estimate, but not by its whole interval."""
        ends = self.estimate.low, self.estimate.high
        return (
            self.passed
            and self.requirement.part == "value"
            and None not in ends
            and not all(map(self.requirement.is_met_by, ends))
        )

    @property
    def is_flawless(self) -> bool:
        """Whether the rate could not be better, as 30 of 30 could not. Only more cases can then narrow its interval."""
        requirement = self.requirement
        best = 1 if requirement.rule in (">=", ">") else 0
        return (requirement.style == "rate" or requirement.key == "auc") and self.estimate.value == best

    @property
    def fraction(self) -> tuple[int, int] | None:
        """For sensitivity and specificity: the right calls, and the cases. A weighted rate is no such fraction."""
        if self.threshold is None or self.threshold.counts.is_weighted:
            return None
        counts = self.threshold.counts.seen
        pairs = {"sensitivity": (counts.tp, counts.positives), "specificity": (counts.tn, counts.negatives)}
        return pairs.get(self.requirement.key)


def outcome_of(checks: Sequence[Check]) -> Outcome:
    """The verdict of these checks together. It is provisional if any rests on a choice, or is still awaited."""
    if not all(check.passed or check.is_pending for check in checks):
        return "fails"
    return "provisional" if any(check.rests_on or check.is_pending for check in checks) else "meets"


def checks_of(
    development: Results, judged: Results, requirements: Sequence[Requirement], leader: Leader | None
) -> list[Check]:
    """Every check, by test and then in the order given. `leader` is the leading analysis of the judged cases."""
    checks = []
    for shown in development.shown:
        result = next((result for result in judged.tests if result.id == shown.id), None)
        for requirement in requirements:
            if result is None:
                checks.append(Check(shown.name, requirement, Estimate(None)))
                continue
            if misfit := requirement.misfit_in(development.study):
                checks.append(Check(shown.name, requirement, Estimate(None), obstacle=misfit.problem))
                continue
            if requirement.analysis:
                checks.append(_of_leader(leader, requirement, result, shown.name))
                continue
            rests_on = _rests_on(judged, result, requirement) if judged is development else None
            if rests_on is None and requirement.is_met_by(_estimate(requirement, result).value):
                rests_on = too_few(result, requirement)
            checks.append(Check(shown.name, requirement, _estimate(requirement, result), result.in_use, rests_on))
    return checks


def _of_leader(leader: Leader | None, requirement: Requirement, result: TestResult, name: str) -> Check:
    check = partial(Check, name, requirement)
    if leader is None or leader.withheld:
        return check(Estimate(None), obstacle=leader.withheld if leader else "The judged cases cannot give it.")
    is_fitted = result.test.score.is_fitted and not leader.view.is_validation
    try:
        if obstacle := leader.obstacle(result, requirement.key):
            return check(Estimate(None), obstacle=obstacle)
        return check(leader.measure(result, requirement.key), rests_on="panel" if is_fitted else None)
    except NotReady as waiting:
        return check(Estimate(None), obstacle=str(waiting), is_pending=not str(waiting))


def _estimate(requirement: Requirement, result: TestResult) -> Estimate:
    threshold = result.in_use
    key = requirement.key
    if key in ("ppv", "npv") and threshold.settings.prevalence is not None:
        return (threshold.at_prevalence or {}).get(key, Estimate(None))
    if key in METRICS:
        return threshold.metrics[key]
    if key == "auc":
        return Estimate(result.auc.value, result.auc.low, result.auc.high) if result.auc else Estimate(None)
    if key in _SHARES:
        return threshold.share_of(_SHARES[key])
    return Estimate(getattr(threshold.counts.seen, key))


def _rests_on(results: Results, result: TestResult, requirement: Requirement) -> Flattery | None:
    """What was chosen from these cases that this figure depends on."""
    threshold = result.in_use
    key = requirement.key
    if key in _OF_THE_CASES or (key == "equivocal" and not (threshold.zone or threshold.tally.equivocal)):
        return None
    tests = [results.study.test(part) for part in result.test.score.made_from] or [result.test]
    if any(test.score.is_fitted for test in tests):
        return "panel"
    if any(is_screened(results.study, test) for test in tests):
        return "marker"
    if key == "auc" and not result.test.score.made_from:
        return None
    if key == "equivocal" and threshold.is_single and not (threshold.zone or result.scores.all_ranges):
        return None
    if threshold.is_chosen:
        return None if _is_promised(results, threshold, requirement) else "threshold"
    return "typed" if threshold.near else None


def _is_promised(results: Results, threshold: ThresholdResult, requirement: Requirement) -> bool:
    """Whether it was chosen so that this very rate is at least what is required, in new cases too."""
    criterion = threshold.criterion or threshold.rounded_from
    if criterion is None or not criterion.kind.promises or criterion.kind.guards != requirement.key:
        return False
    is_covered = requirement.rule in (">=", ">") and requirement.value <= (criterion.amount or 0)
    is_sound = threshold.is_single and results.cases.are_independent and not (threshold.zone and threshold.zone.dragged)
    return is_covered and is_sound and not (threshold.broken_promise or threshold.missed_target)


def rewards_accuracy(requirement: Requirement) -> bool:
    """Whether it asks for the side of its value on which the better tests lie."""
    tables = (Confusion(tp=right, fp=10 - right, tn=right, fn=10 - right) for right in (6, 9))
    poor, good = (measure(counts)[requirement.key].value or 0 for counts in tables)
    return good >= poor if requirement.rule in (">=", ">") else good <= poor


def class_sizes(counts: Confusion) -> tuple[int, int]:
    """The steps that each rate can take. Weighted rates can take any, so they get fine ones at the same prevalence."""
    if not counts.is_weighted:
        return counts.seen.positives, counts.seen.negatives
    scale = _FINE_STEPS / min(counts.positives, counts.negatives)
    return round(counts.positives * scale), round(counts.negatives * scale)


def meeting_region(threshold: ThresholdResult, requirements: Sequence[Requirement]) -> tuple[list[float], list[float]]:
    """The outline of the points of ROC space that meet the criteria, or nothing if none does.

    It holds only for criteria that more hits and fewer false alarms can only help.
    """
    positives, negatives = class_sizes(threshold.counts)
    settings = threshold.settings

    def estimate(key: str, counts: Confusion) -> Estimate:
        if key in ("ppv", "npv") and settings.prevalence is not None:
            return predictive_values(counts, settings.prevalence, settings.confidence)[key]
        return METRICS[key].estimate(counts, settings.confidence, settings.interval)

    def observed(tp: int, fp: int) -> list[float | None]:
        counts = Confusion(tp=tp, fp=fp, tn=negatives - fp, fn=positives - tp)
        return [getattr(estimate(requirement.key, counts), requirement.part) for requirement in requirements]

    def meets(tp: int, fp: int) -> bool:
        return all(map(Requirement.is_met_by, requirements, observed(tp, fp)))

    # Some ratios do not exist where no case is missed, or where there is no false alarm.
    top = positives - 1 if None in observed(positives, 1) else positives
    most = bisect_left(range(1, negatives + 1), True, key=lambda fp: not meets(top, fp))
    columns = [fp for fp in np.unique(np.linspace(0, most, _STEPS).round()).astype(int).tolist() if meets(top, fp)]
    if not columns:
        return [], []
    # Half a case of room on each side keeps a marker that just meets them inside.
    x = [min(max(fp + (0.5 if fp == columns[-1] else 0), 0) / negatives, 1) for fp in columns]
    y = [max(bisect_left(range(top + 1), True, key=partial(meets, fp=fp)) - 0.5, 0) / positives for fp in columns]
    left = min(columns[0], 0.5) / negatives
    upper = min((top + 0.5) / positives, 1)
    return [left, *x, x[-1], left], [y[0], *y, upper, upper]
