"""The kinds of value that a table can hold, and how each reads."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import cache
from typing import Any, Literal

from rocviewer.core import Auc, Confusion, Estimate
from rocviewer.core.metrics import Metric
from rocviewer.document.people import NEVER_VERIFIED
from rocviewer.support import formatting

Part = Literal["both", "value", "interval"]


@dataclass(frozen=True)
class Absent:
    """No value: a person reads the reason, and a program gets null."""

    reason: str


@dataclass(frozen=True)
class Typed:
    """A value with its own kind, for a table whose rows hold different kinds."""

    kind: "Kind"
    value: "Value"


Value = bool | int | float | str | Estimate | Auc | Absent | Typed | None


@dataclass(frozen=True)
class Kind:
    """How one kind of value is written, with its interval or the reason why it has none."""

    spell: Callable[[Any], str]
    is_number: bool = True
    between: str = "–"  # the two limits
    undefined: str = ""  # why an estimate has no value
    unbounded: str = ""  # why an estimate with a value has no limits

    def text(self, value: Value, part: Part = "both") -> str:
        """Such as "86.3% (74.3–93.2)", or one of its two parts. A text stands as it is."""
        if isinstance(value, Typed):
            return value.kind.text(value.value, part)
        if isinstance(value, str | Absent):
            return value if isinstance(value, str) else value.reason
        number = value.value if isinstance(value, Estimate | Auc) else value
        shown = formatting.DASH if number is None else self.spell(number)
        if part == "value":
            return shown
        interval = self._interval(value) if isinstance(value, Estimate | Auc) else ""
        if part == "interval":
            return interval
        return f"{shown} ({interval.removesuffix('%')})" if interval else shown

    def _interval(self, estimate: Estimate | Auc) -> str:
        if estimate.value is None:
            return self.undefined
        if estimate.low is None or estimate.high is None:
            return self.unbounded
        # A dash beside a minus sign would be hard to read.
        between = " to " if estimate.low < 0 else self.between
        return f"{self.spell(estimate.low).removesuffix('%')}{between}{self.spell(estimate.high)}"


TEXT = Kind(str, is_number=False)
COUNT = Kind("{:,}".format)
PEOPLE = Kind(formatting.people)  # a count, or a sum of weights
NUMBER = Kind(formatting.number)
RATE = Kind(formatting.percent)
STATED_RATE = Kind(formatting.level)  # one that the user typed, with just the digits that they gave
INDEX = Kind(formatting.index)  # such as an AUC
SMALL_AREA = Kind(formatting.small_area)
DIFFERENCE = Kind(formatting.index, between=" to ")
RATIO = Kind(formatting.ratio, unbounded="none: a count is 0")
POINTS = Kind(lambda rate: formatting.percent(rate).removesuffix("%"), between=" to ")  # a difference of two rates
P_VALUE = Kind(lambda p: formatting.p_relation(p).removeprefix("= "))


def _small_p(p: float) -> str:
    if p < 1e-300:
        return "< 1e-300"
    return f"{p:.1e}" if p < 0.001 else P_VALUE.text(p)


SMALL_P = Kind(_small_p)  # for a ranking


def metric_kind(metric: Metric, counts: Confusion | None = None) -> Kind:
    """How this metric reads, with its reason for having no value: its own, unless `counts` cannot give it."""
    if counts is None or metric.is_knowable(counts):
        return _kind_of(metric.style, metric.undefined_when)
    return _kind_of(metric.style, NEVER_VERIFIED)


@cache
def _kind_of(style: str, undefined: str) -> Kind:
    return replace({"rate": RATE, "ratio": RATIO, "index": INDEX}[style], undefined=undefined)
