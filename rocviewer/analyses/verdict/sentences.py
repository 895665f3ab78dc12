"""Criteria and verdicts in words."""

import math
from collections.abc import Sequence

from rocviewer.analyses.verdict.compute import Check, Flattery, Outcome, outcome_of
from rocviewer.analyses.verdict.options import Requirement
from rocviewer.core.calls import Call
from rocviewer.core.metrics import METRICS
from rocviewer.core.rules import SYMBOLS
from rocviewer.document import phrases
from rocviewer.document.view import View
from rocviewer.model.results.reach import WHY_UNKNOWN
from rocviewer.support import formatting
from rocviewer.support.errors import listed

_OTHERS = {
    "auc": "AUC",
    "equivocal": "Equivocal results",
    "invalid": "Invalid results",
    "positives": "Positive cases",
    "negatives": "Negative cases",
}
_AGREEMENTS = {"sensitivity": "Positive agreement", "specificity": "Negative agreement"}
_MOST_DECIMALS = 12
SIGNS: dict[Outcome, str] = {"meets": "✓", "fails": "✗", "provisional": "?"}
_FLATTERY: dict[Flattery, tuple[str, str]] = {
    "threshold": (
        "its threshold was chosen on these cases",
        "Validate it on other cases, or judge a threshold set beforehand.",
    ),
    "typed": (
        "its typed threshold lies near one that these cases chose",
        "Say under its value whether it was set beforehand.",
    ),
    "panel": ("it rests on a panel fitted to these cases", "Validate it on other cases."),
    "marker": ("it rests on a marker screened in these cases", "Validate it on other cases."),
    "few negatives": (
        "one more verified negative could make it fail",
        "More of those called negative must be verified.",
    ),
    "few positives": (
        "one more verified positive could make it fail",
        "More of those called positive must be verified.",
    ),
    "heavy case": ("one more heavily weighted case could make it fail", "It needs more cases of that kind."),
}


def measure_name(key: str, view: View) -> str:
    """What this study calls a measure. A predictive value says at which prevalence it holds."""
    if measure := Requirement(key, ">=", 0).of_analysis:
        return measure.label
    if key in _OTHERS:
        return _OTHERS[key]
    if key in ("ppv", "npv") and (prevalence := view.settings.prevalence) is not None:
        return f"{view.words.label(METRICS[key])} at {formatting.level(prevalence)} prevalence"
    if key in ("ppv", "npv") and not view.words.is_agreement:
        return f"{view.words.label(METRICS[key])} {phrases.population(view.threshold.counts)}"
    return _AGREEMENTS[key] if view.words.is_agreement and key in _AGREEMENTS else view.words.label(METRICS[key], False)


def required_text(requirement: Requirement) -> str:
    """The value that a criterion asks for, as it is printed."""
    if requirement.style == "rate":
        return formatting.level(requirement.value)
    return formatting.number(requirement.value)


def criterion_text(requirement: Requirement, view: View) -> str:
    """A criterion in words, such as "Sensitivity, lower 95% limit, ≥ 80%"."""
    end = {"value": "", "low": "lower", "high": "upper"}[requirement.part]
    limit = f", {end} {formatting.level(view.settings.confidence)} limit," if end else ""
    return f"{measure_name(requirement.key, view)}{limit} {SYMBOLS[requirement.rule]} {required_text(requirement)}"


def _level_decimals(value: float) -> int:
    """Enough for three significant figures, since a level may be 0.004 or 4,000."""
    return max(0, 2 - math.floor(math.log10(value))) if 0 < value < math.inf else 0


def level_text(value: float) -> str:
    """A level in the test's own unit, to at least three significant figures."""
    return formatting.decimals(value, _level_decimals(value))


def observed_text(check: Check) -> str:
    """The judged figure, with as many digits as it takes not to look like the required value when it is not."""
    value = check.observed
    requirement = check.requirement
    if check.is_pending:
        return "…"
    if check.is_unknown:
        return "unknown"
    if value is None:
        return "no value"
    if requirement.style == "count":
        return f"{value:,.0f}"
    is_rate = requirement.style == "rate"
    decimals = {"rate": 1, "ratio": 2, "index": 3, "level": _level_decimals(value)}[requirement.style]
    while True:
        text = formatting.percent(value, decimals) if is_rate else formatting.decimals(value, decimals)
        digits = text.rstrip("%").replace(",", "").replace("−", "-")
        shown = float(f"{digits}e-2" if is_rate else digits)  # Dividing by 100 would round a second time.
        gives_same_outcome = requirement.is_met_by(shown) == check.passed
        only_looks_equal = shown == requirement.value and value != shown
        if (gives_same_outcome and not only_looks_equal) or decimals >= _MOST_DECIMALS:
            return text
        decimals += 1


def outcome_text(check: Check) -> str:
    """What the table's Result column says of a check."""
    if check.is_pending:
        return "calculating"
    if not check.passed:
        return "NOT MET"
    if check.rests_on:
        return "provisional"
    if not check.is_narrow:
        return "met"
    return "met, on few cases" if check.is_flawless else "met, narrowly"


def about_intervals(checks: Sequence[Check]) -> str:
    """What it means that a criterion was met narrowly or on few cases, if any was. It follows another sentence."""
    words = {"“on few cases”" if check.is_flawless else "“narrowly”" for check in checks if check.is_narrow}
    if not words:
        return ""
    return f" Met {' or '.join(sorted(words))} means that the interval also reaches values that fail."


def _was_not_judged(check: Check) -> bool:
    return check.is_unknown or (check.observed is None and check.requirement.analysis is not None)


def headline(checks: Sequence[Check]) -> str:
    """One test's verdict. It names any invalid results and cases of no group, since no rate shows them."""
    total = len(checks)
    whole = {1: "its criterion", 2: "both criteria"}.get(total, f"all {total} criteria")
    if any(check.is_pending for check in checks):
        return "is being judged…"
    outcome = outcome_of(checks)
    if outcome == "fails":
        failed = sum(not check.passed for check in checks)
        # A test that could not be judged has not been shown to be poor.
        verb = "CANNOT BE SHOWN TO MEET" if failed == sum(map(_was_not_judged, checks)) else "FAILS"
        which = whole if total == 1 else f"{failed} of {total} criteria"
        text = f"{verb} {which}"
    else:
        text = f"MEETS {whole}" if outcome == "meets" else f"has a provisional pass on {whole}"
    threshold = next((check.threshold for check in checks if check.threshold), None)
    if threshold is None:
        return text
    if invalid := threshold.tally.invalid:
        rate = threshold.share_of(Call.INVALID).value
        share = "among the verified" if rate is None else formatting.percent(rate)
        if rate is not None and threshold.counts.is_weighted:
            share = f"in the cases seen; an estimated {share} of all"
        text += f", with {formatting.counted(invalid, 'invalid result')} ({share})"
    for group in threshold.ungrouped:
        cases = formatting.counted(threshold.specimens.dataset.size_of(group.cases), "case")
        text += f", leaving out {cases} {group.reason}"
    return text


def what_settles(checks: Sequence[Check]) -> str:
    """Why one test's verdict is provisional, and what would settle it. Nothing for another verdict."""
    if outcome_of(checks) != "provisional" or any(check.is_pending for check in checks):
        return ""
    why, remedy = _FLATTERY[next(check.rests_on for check in checks if check.rests_on)]
    return f"Provisional, since {why}. {remedy}"


def reason(check: Check, view: View, with_test: bool) -> str:
    """Why a criterion is not met, down to the cases where that can be told."""
    lead = f"{check.test}: " if with_test else ""
    criterion = criterion_text(check.requirement, view)
    if check.obstacle:
        return f"{lead}{criterion} cannot be judged. {check.obstacle}"
    if check.is_unknown:
        return f"{lead}{criterion} is not met, since it cannot be known: {WHY_UNKNOWN}."
    if check.observed is None:
        return f"{lead}{criterion} is not met, since that figure does not exist for these data."
    sentence = f"{lead}{criterion} is not met: it is {observed_text(check)}"
    threshold = check.threshold
    if check.fraction is None or threshold is None:
        return f"{sentence}."
    is_positive = check.requirement.key == "sensitivity"
    decided = threshold.tally.decided.seen
    plain = decided.fn if is_positive else decided.fp
    right, cases = check.fraction
    doubtful = cases - right - plain
    parts = []
    if plain:
        parts.append(f"called {plain:,} {'negative' if is_positive else 'positive'}")
    if doubtful:
        reading = phrases.counted_as(view.settings.equivocal, view.words)
        parts.append(f"gave {formatting.counted(doubtful, 'equivocal result')}, {reading}")
    rest = f"; the test {listed(parts)}" if parts else ""
    return f"{sentence} ({right:,} of {cases:,}{rest})."
