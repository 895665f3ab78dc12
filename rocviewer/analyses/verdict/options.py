"""The criteria."""

import math
import re
from dataclasses import dataclass
from typing import Literal

from typing_extensions import override

from rocviewer.analyses.analysis import Flag
from rocviewer.analyses.leader import Leader, Measure
from rocviewer.analyses.leader_catalogue import LEADERS, leader_of
from rocviewer.core.metrics import METRICS
from rocviewer.core.rules import Cut, Sign, split_rule
from rocviewer.data.dataset import Dataset
from rocviewer.data.table import folded
from rocviewer.model.study import Options, Study
from rocviewer.model.typed import typed_rate
from rocviewer.support import formatting
from rocviewer.support.errors import InputError, listed, nearest, quoted
from rocviewer.support.remedies import Remedy

Part = Literal["value", "low", "high"]
MOST_CRITERIA = 20
_ALIASES = {"ppa": "sensitivity", "npa": "specificity"}
_OTHERS = {"auc": "index", "equivocal": "rate", "invalid": "rate", "positives": "count", "negatives": "count"}
_WITHOUT_CLASSES = "equivocal", "invalid"
# The values that each style of measure can have, with an example.
_SPANS = {
    "rate": (0, 1, "a rate from 0 to 100%, such as 90%"),
    "index": (-1, 1, "a number from −1 to 1, such as 0.8"),
    "ratio": (0, 1e9, "a number from 0, such as 10"),
    "level": (math.ulp(0), 1e18, "a number above 0 in the test's own unit, such as 50"),
    "count": (0, 1e12, "a whole number, such as 50"),
}


def measures() -> list[str]:
    """Every name that a criterion can use for what it measures."""
    return [*METRICS, *_ALIASES, *_OTHERS, *(key for kind in LEADERS for key in kind.measures)]


@dataclass(frozen=True)
class Requirement:
    """One criterion: a figure, or one of its confidence limits, must lie on one side of a value."""

    measure: str  # as the user named it
    rule: Sign
    value: float
    part: Part = "value"

    @property
    def key(self) -> str:
        """The measure's key, in which PPA and NPA are sensitivity and specificity."""
        return _ALIASES.get(self.measure, self.measure)

    @property
    def analysis(self) -> type[Leader] | None:
        """The analysis whose measure it names. None for a measure of the test's calls or curve."""
        return next((kind for kind in LEADERS if self.key in kind.measures), None)

    @property
    def of_analysis(self) -> Measure | None:
        """How that analysis describes the measure. None for a measure of the test's calls or curve."""
        return self.analysis.measures[self.key] if self.analysis else None

    def suits(self, leader: type[Leader] | None) -> bool:
        """Whether a study with this leading analysis, or with none, can be judged by it."""
        if self.analysis:
            return self.analysis is leader
        return leader is None or (leader.judges_calls and self.key != "auc")

    def misfit_in(self, study: Study) -> InputError | None:
        """Why this study cannot be judged by it, if it cannot."""
        leader = leader_of(study)
        if self.suits(leader):
            if leader and not self.analysis and study.dataset.choice.is_unsplit and self.key not in _WITHOUT_CLASSES:
                problem = f"{quoted(self.measure)} needs to know which of the comparator's grades are positive."
                advice = "Mark at least one as positive and one as negative."
                return InputError(problem, advice, Remedy.CHOOSE_BOTH_CLASSES)
            return None
        if self.analysis:
            problem = f"{quoted(self.measure)} is a measure of “{self.analysis.title}”, which is off in this study."
            return InputError(problem, f"Add --{self.analysis.flags[0].name}, or leave out that criterion.")
        assert leader is not None
        problem = f"{quoted(self.measure)} means nothing in a study of “{leader.title}”."
        return InputError(problem, f"Its measures are {listed(list(leader.measures))}.")

    @property
    def style(self) -> str:
        """What kind of number the measure is: a rate, an index, a ratio, a level or a count."""
        if self.of_analysis:
            return self.of_analysis.style
        return METRICS[self.key].style if self.key in METRICS else _OTHERS[self.key]

    @property
    def code(self) -> str:
        """The criterion as the command line and the JSON write it."""
        limit = "" if self.part == "value" else f".{self.part}"
        return f"{self.measure}{limit}{self.rule}{formatting.number(self.value)}"

    def is_met_by(self, observed: float | None) -> bool:
        """Whether this figure meets the criterion. One that does not exist fails."""
        return observed is not None and bool(Cut(self.rule, self.value).is_met_by(observed))


@dataclass(frozen=True)
class Requirements(Options):
    """The criteria of a study's verdict, in the order given."""

    items: tuple[Requirement, ...]

    @override
    def is_sound(self, dataset: Dataset) -> bool:
        is_known = all(item.measure in measures() and math.isfinite(item.value) for item in self.items)
        return is_known and 0 < len(self.items) <= MOST_CRITERIA


def requirement(measure: str, part: Part, rule: Sign, text: str, name: str = "") -> Requirement:
    """A criterion with the value that was typed.

    Raises InputError for a value that this measure cannot have. The message calls it `name`, if one is given.
    """
    style = Requirement(measure, rule, 0).style
    low, high, example = _SPANS[style]
    value = typed_rate(text, None if style == "rate" else False)
    is_misspelled = style in ("ratio", "level", "count") and ("%" in text or formatting.could_be_thousands(text))
    if not low <= value <= high or is_misspelled or (style == "count" and value % 1):
        raise InputError(f"{quoted(text)} cannot be required of {quoted(name or measure)}.", f"Give {example}.")
    if style == "count" and part != "value":
        raise InputError(f"The number of {measure} has no confidence limit.", f"Leave out .{part}.")
    return Requirement(measure, rule, value, part)


def parse_requirement(text: str) -> Requirement:
    """Reads a criterion such as `sensitivity.low>=80%`. Raises InputError if it is none."""
    match = re.fullmatch(r"(?P<measure>.*?)(?:\.(?P<limit>low|high))? ?(?P<bound>[<>≤≥].*)", folded(text))
    rule, value = split_rule(match["bound"]) if match else (None, "")
    if match is None or rule is None:
        raise InputError(f"--require cannot use {quoted(text)}.", 'Write it in quotes, as "sensitivity.low>=80%".')
    measure = match["measure"]
    if measure not in measures():
        raise InputError(f"There is no measure {quoted(measure)}.", nearest(measure, measures()))
    parts: dict[str, Part] = {"low": "low", "high": "high"}
    return requirement(measure, parts.get(match["limit"], "value"), rule, value)


def requiring(study: Study, new: Requirement | None, old: Requirement | None = None) -> Study:
    """Puts `new` in the place of `old`. With no `old`, it adds `new`; with no `new`, it removes `old`."""
    items = requirements_of(study)
    changed = [new if item == old else item for item in items] if old else [*items, new]
    kept = tuple(dict.fromkeys(filter(None, changed)))
    if len(kept) > MOST_CRITERIA:
        raise InputError(f"A study has at most {MOST_CRITERIA} criteria.", "Remove one first.")
    return study.choosing(Requirements(kept)) if kept else study.without(Requirements)


def requirements_of(study: Study) -> tuple[Requirement, ...]:
    """This study's criteria. Without any, it has no verdict."""
    return chosen.items if (chosen := study.chosen(Requirements)) else ()


def check_requirements(study: Study) -> None:
    """Raises InputError for a criterion that this study cannot be judged by."""
    for item in requirements_of(study):
        if misfit := item.misfit_in(study):
            raise misfit


REQUIRE = Flag(
    "require",
    'a criterion for the verdict, such as "ppa>=90%" or "specificity.low>=0.8"',
    lambda study, text: requiring(study, parse_requirement(text)),
    metavar="MEASURE>=V",
    repeats=True,
)
