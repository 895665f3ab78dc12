"""Which tests are risks, and the risks at which the tables weigh acting."""

import re
from collections.abc import Iterator
from dataclasses import dataclass

from typing_extensions import override

from rocviewer.analyses.analysis import Flag
from rocviewer.core import RocCurve
from rocviewer.core.curve import counts_at, point_of
from rocviewer.core.rules import Cut
from rocviewer.data.dataset import Dataset
from rocviewer.data.questions import Choice, Question
from rocviewer.model.edits.study_edits import change_test, find_test
from rocviewer.model.results.of_test import TestResult
from rocviewer.model.results.results import Results, analyse_test
from rocviewer.model.rules.ranked import Ranked
from rocviewer.model.scores import Panel
from rocviewer.model.study import Options, Study, Test
from rocviewer.model.typed import typed_rate
from rocviewer.support import formatting
from rocviewer.support.errors import InputError, quoted

_MOST_LEVELS = 20
_FEW = 0.05  # Under this share of the cases, results above 1 may be slips.


@dataclass(frozen=True)
class RiskLevels(Options):
    """The risks at which the table gives the net benefit of acting."""

    risks: tuple[float, ...] = (0.05, 0.1, 0.2, 0.3, 0.5)

    @override
    def is_sound(self, dataset: Dataset) -> bool:
        return 0 < len(self.risks) <= _MOST_LEVELS and all(0 < risk < 1 for risk in self.risks)


def levels_of(study: Study) -> tuple[float, ...]:
    """The risks that this study chose for its table, or else the usual ones."""
    return (study.chosen(RiskLevels) or RiskLevels()).risks


def is_risk(test: Test) -> bool:
    """Whether a test's results are predicted risks. A panel's always are."""
    return test.is_risk or isinstance(test.score, Panel)


def why_no_risk(result: TestResult) -> str:
    """Why a test's results cannot be risks, or nothing if they can."""
    low, high = sorted(result.curve.scores[[0, -1]].tolist())
    if result.scale.kind != "number" or low < 0 or (high > 100 and not _are_few_above_one(result.curve)):
        span = " to ".join(map(result.scale.text, (low, high)))
        return f"{quoted(result.name)} runs from {span}, but a risk lies between 0 and 100%."
    if result.curve.direction == "lower":
        return f"{quoted(result.name)} is set to lower is positive, which a risk is not."
    return ""


def whole_of(result: TestResult) -> float:
    """The result that stands for a certainty."""
    if result.scale.unit == "%":
        return 100
    # The answer was about a few stray results, so it does not carry over to data that are plainly in percent.
    has_strays = result.test.risk_scale == "fractions" and _are_few_above_one(result.curve)
    return 100 if result.curve.scores[0] > 1 and not has_strays else 1


def _above_one(curve: RocCurve) -> int:
    called = counts_at(curve, point_of(curve, Cut(">", 1))).seen
    return called.tp + called.fp


def _are_few_above_one(curve: RocCurve) -> bool:
    return curve.direction == "higher" and 0 < _above_one(curve) < _FEW * sum(curve.cases)


def with_risk(results: Results, result: TestResult) -> Ranked:
    """The cases that have a risk. Among fractions, a result above 1 is none."""
    whole = whole_of(result)
    if result.curve.scores[0] <= whole:
        return result.ranked

    def build() -> Ranked:
        return result.ranked.subset(result.scores.values <= whole)

    return results.cache.get("with a risk", (result.curve, whole), build, keep=len(results.tests))


def scale_questions(study: Study) -> Iterator[Question]:
    """Asks whether a test's risks are fractions or percentages, where only a few exceed 1.

    Those are likelier slips among fractions than the only large ones among percentages.
    """
    for test in (test for test in study.tests if test.is_risk and test.visible):
        result = analyse_test(study, test.id)
        if why_no_risk(result) or result.scale.unit == "%":
            continue
        above = _above_one(result.curve)
        cases = sum(result.curve.cases)
        if _are_few_above_one(result.curve):
            seen = f"{quoted(test.name)} exceeds 1 in only {above:,} of its {cases:,} risks"
            choices = (
                Choice("fractions", "They are fractions. Those above 1 are slips, and count as missing risks"),
                Choice("percent", "They are all in percent"),
            )
            yield Question("risk-scale", f"{test.id}: {above} of {cases}", seen, choices, test.score.text, test=test.id)


def mark_as_risk(study: Study, test_id: int, is_on: bool = True) -> Study:
    """The study with this test read as a risk, or no longer. Raises InputError if its results cannot be risks."""
    if is_on and (why := why_no_risk(analyse_test(study, test_id))):
        raise InputError(why, "Choose a test whose results are probabilities.")
    is_round = is_on or study.test(test_id).chooses_round_values
    return change_test(study, test_id, is_risk=is_on, chooses_round_values=is_round)


def _set_levels(study: Study, text: str) -> Study:
    parts = (part for part in re.split(";" if ";" in text else r",|\s+(?!%)", text) if part.strip())
    levels = RiskLevels(tuple(dict.fromkeys(typed_rate(part, None) for part in parts)))
    if not levels.is_sound(study.dataset):
        advice = f"Give percentages such as 10%,20% or fractions such as 0.1,0.2; at most {_MOST_LEVELS} of them."
        raise InputError(f"{quoted(text)} is not a list of risks.", advice)
    return study.choosing(levels)


RISK = Flag(
    "risk",
    "this test's results are predicted risks, as fractions or in percent",
    lambda study, name: mark_as_risk(study, find_test(study, name, "--risk").id),
    metavar="COL",
    repeats=True,
)
RISKS = Flag(
    "risks",
    "the risks at which the table gives the net benefit",
    _set_levels,
    metavar="0.1,0.2",
    label="Table at",
    current=lambda study: ", ".join(map(formatting.level, levels_of(study))),
    is_offered=lambda study: any(map(is_risk, study.tests)),
)
