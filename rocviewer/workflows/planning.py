"""Plans a study: its size, a sentence for the protocol, and the curve behind both."""

import math
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from functools import cache
from typing import Literal

import numpy as np

from rocviewer.core import planning
from rocviewer.core.arrays import Floats, Ints
from rocviewer.core.criteria import as_typed
from rocviewer.core.intervals import proportion
from rocviewer.document.figures.palette import Palette
from rocviewer.document.figures.roc import rate_axis
from rocviewer.document.figures.shapes import Axis, Base, Dots, Figure, LegendEntry, Line, Shape, round_ticks
from rocviewer.model.typed import parse_confidence, parse_prevalence, typed_rate
from rocviewer.support import formatting
from rocviewer.support.errors import InputError, listed, quoted
from rocviewer.support.formatting import counted, level
from rocviewer.support.remedies import Remedy

PlanKind = Literal["margin", "at-least", "auc"]
# What each kind is for, and what it asks besides the confidence level and the prevalence.
KINDS: dict[PlanKind, tuple[str, tuple[str, ...]]] = {
    "margin": ("Estimate a rate within a margin", ("sensitivity", "specificity", "within")),
    "at-least": ("Show that a rate is above a limit", ("sensitivity", "specificity", "above", "power")),
    "auc": ("Show that an AUC is better than chance", ("auc", "ratio", "power")),
}
MOST_CASES = 20_000  # in one class, for the exact search
_CLASSES = {"sensitivity": "positive", "specificity": "negative"}
_POINTS = 400
_SIMULATED_POINTS = 12
_STUDIES_FOR_PLOT = 2000


@dataclass(frozen=True)
class Need:
    """How many cases one class needs, with the curve that shows why."""

    name: str
    cases: int
    curve: Callable[[Ints], Floats]  # the margin or the power at each size


@dataclass(frozen=True)
class Plan:
    """The cases that a study needs, with the sentence for its protocol. A class that is not planned for is None."""

    positives: int | None
    negatives: int | None
    total: int
    sentence: str
    needs: tuple[Need, ...]
    measure: str  # of the curves
    aim: float


def _rate(given: Mapping[str, str], key: str, low: float = 0, high: float = 1, default: str = "") -> float:
    text = given.get(key, "").strip() or default
    value = typed_rate(text, None)
    if not low < value < high:
        span = f"between {level(low)} and {level(high)}"
        problem = f"{quoted(text)} cannot be used for “{key}”." if text else f"There is no value for “{key}”."
        raise InputError(problem, f"Give one {span}.", Remedy.GIVE_RATE, rate=key, span=span)
    return value


def plan_study(kind: PlanKind, given: Mapping[str, str], names: Mapping[str, str] | None = None) -> Plan:
    """Works out the size of a study.

    `given` are the typed values by their flags' names. `names` may call the two rates something else.
    """
    confidence = parse_confidence(given.get("confidence") or "0.95")
    if kind == "auc":
        sizes, sentence, needs, aim = _for_auc(given, confidence)
    else:
        rates = {key: _rate(given, key) for key in _CLASSES if given.get(key, "").strip()}
        if not rates:
            advice = "Give the one that you expect, or both."
            raise InputError("There is no rate to plan for.", advice, Remedy.CHOOSE_RATE)
        rate_names = {key: (names or {}).get(key, key) for key in rates}
        together = ""
        if kind == "margin":
            aim = _rate(given, "within", high=0.5)
            parts = {key: _for_margin(rate_names[key], _CLASSES[key], rates[key], aim, confidence) for key in rates}
        else:
            power = _rate(given, "power", 0.499, default="0.8")
            aim = power ** (1 / len(rates))  # The classes are independent, so their powers multiply.
            limits = _limits(given, list(rates))
            parts = {
                key: _for_limit(rate_names[key], _CLASSES[key], rates[key], limits[key], aim, confidence)
                for key in rates
            }
            if len(rates) == 2:
                together = f" The power to show both is {level(power)}."
        sizes = [parts[key][0].cases if key in parts else None for key in _CLASSES]
        needs = tuple(need for need, _ in parts.values())
        sentence = " ".join(text for _, text in parts.values())
        sentence += together
    total, about_prevalence = _total(sizes, given.get("prevalence", ""))
    measure = f"Margin of the {level(confidence)} interval" if kind == "margin" else "Power"
    return Plan(sizes[0], sizes[1], total, sentence + about_prevalence, needs, measure, aim)


def _total(sizes: list[int | None], prevalence: str) -> tuple[int, str]:
    """The cases in all, and the sentence to add if that follows from a prevalence."""
    if not prevalence.strip():
        return sum(filter(None, sizes)), ""
    stated = parse_prevalence(prevalence, bare_is_percent=False)
    share = as_typed(stated)
    total = max(math.ceil(size / part) for size, part in zip(sizes, (share, 1 - share), strict=True) if size)
    return total, f" At {level(stated)} prevalence, {total:,} consecutive cases are expected to hold that many."


def _for_margin(name: str, side: str, rate: float, within: float, confidence: float) -> tuple[Need, str]:
    if within < 1e-4:
        raise InputError("That margin is too small to plan for.", "Give one of 0.01% or more.")
    cases = planning.for_margin(rate, within, confidence)
    wilson = proportion(round(rate * cases), cases, confidence, "wilson")
    ends = " to ".join(formatting.percent(end or 0) for end in (wilson.low, wilson.high))
    sentence = (
        f"To estimate an expected {name} of {level(rate)} within ±{level(within)} at {level(confidence)} confidence, "
        f"{counted(cases, f'{side} case')} are needed; the Wilson interval would then be {ends}. "
        f"Buderer's (1996) formula, for the Wald interval, gives {planning.by_buderer(rate, within, confidence):,}."
    )
    need = Need(f"{side.capitalize()} cases", cases, lambda sizes: planning.wilson_margin(sizes, rate, confidence))
    return need, sentence


def _limits(given: Mapping[str, str], rates: list[str]) -> dict[str, float]:
    """The limit that each rate must be above.

    One limit serves both rates, unless the specificity has its own. The comma in 0,8 is a decimal mark.
    """
    text = given.get("above", "").strip()
    texts = dict.fromkeys(rates, text)
    second = given.get("second_above", "").strip()
    if "specificity" in rates and second:
        texts["specificity"] = second
    elif len(rates) == 2 and "second_above" not in given and "," in text and not text.startswith("0,"):
        texts = dict(zip(rates, text.split(",", 1), strict=True))
    return {key: _rate({"above": limit}, "above") for key, limit in texts.items()}


def _for_limit(name: str, side: str, rate: float, above: float, power: float, confidence: float) -> tuple[Need, str]:
    if rate <= above:
        problem = f"No number of cases can show that the {name} is above {level(above)} if it is {level(rate)}."
        raise InputError(problem, "Give a limit below the expected rate.", Remedy.PUT_LIMIT_BELOW_RATE)
    rough_size = max(
        planning.roughly_to_exceed(rate, above, power, confidence), planning.fewest_cases(above, confidence)
    )
    if rough_size > MOST_CASES:
        problem = f"That would take more than {MOST_CASES:,} {side} cases, which is the most that can be planned."
        raise InputError(problem, "Give a limit further below the expected rate.", Remedy.LOWER_LIMIT)
    cases = planning.to_exceed(rate, above, power, confidence)
    errors = cases - int(planning.fewest_hits(np.array([cases]), above, confidence)[0])
    sentence = (
        f"If the {name} is {level(rate)}, {counted(cases, f'{side} case')} give {level(round(power, 3))} power "
        f"to show that it is at least {level(above)} by the exact lower {level(confidence)} limit, "
        f"which allows {counted(errors, 'discordant result')}."
    )
    need = Need(
        f"{side.capitalize()} cases", cases, lambda sizes: planning.power_to_exceed(sizes, rate, above, confidence)
    )
    return need, sentence


def _for_auc(given: Mapping[str, str], confidence: float) -> tuple[list[int | None], str, tuple[Need, ...], float]:
    auc = _rate(given, "auc", low=0.501)
    power = _rate(given, "power", 0.499, default="0.8")
    text = given.get("ratio", "").strip() or "1"
    ratio = formatting.typed_number(text)
    if ratio is None or not 0.001 <= ratio <= 1000:
        advice = "from 0.001 to 1,000 negatives for each positive."
        raise InputError(f"{quoted(text)} cannot be a ratio.", f"Give {advice}", Remedy.GIVE_RATIO, span=advice)
    positives, negatives = planning.sizes_for_auc(auc, ratio, power, confidence)
    cases = listed([f"{positives:,} positive", counted(negatives, "negative case")])
    is_simulated = min(positives, negatives) <= planning.MOST_SIMULATED
    source = f"{planning.STUDIES:,} simulated binormal studies" if is_simulated else "large binormal studies"
    by_formula = math.ceil(planning.positives_for_auc(auc, ratio, power, confidence))
    sentence = (
        f"If the AUC is {formatting.number(auc)}, {cases} give {level(power)} power to tell it from 0.5, two-sided at "
        f"{level(confidence)} confidence, by the cautious interval in {source}. The formula of Obuchowski, Lieber and "
        f"Wians (2004) gives {counted(by_formula, 'positive case')}."
    )

    @cache
    def power_with(size: int) -> float:
        if size == positives:
            return planning.power_for_auc(positives, negatives, auc, confidence)
        return planning.power_for_auc(size, math.ceil(size * ratio), auc, confidence, _STUDIES_FOR_PLOT)

    def curve(sizes: Ints) -> Floats:
        """Simulating is slow, so straight lines join a few sizes."""
        few = sorted({positives, *np.linspace(sizes[0], sizes[-1], _SIMULATED_POINTS).astype(int).tolist()})
        return np.interp(sizes, few, [power_with(size) for size in few])

    return [positives, negatives], sentence, (Need("Positive cases", positives, curve),), power


def plan_curves(plan: Plan) -> list[tuple[Ints, Floats]]:
    """Each class's margin or power, up to twice the larger size."""
    sizes = np.unique(np.linspace(1, 2 * max(need.cases for need in plan.needs) + 4, _POINTS).astype(np.int64))
    return [(sizes, need.curve(sizes)) for need in plan.needs]


def plan_figure(plan: Plan, palette: Palette) -> Figure:
    """The figure of each class's margin or power by its size, with the aim as a line and a ring where it is met."""
    curves = plan_curves(plan)
    end = float(curves[0][0][-1])
    x = Axis("Cases in the class", 0, end, tuple((tick, f"{tick:,.0f}") for tick in round_ticks(0, end, 6)))
    y = rate_axis(plan.measure, 0, 1 if plan.measure == "Power" else min(3 * plan.aim, 1))
    shapes: list[Shape] = [Line((0, end), (tick, tick), palette.grid) for tick, _ in y.ticks]
    shapes.append(Line((0, end), (plan.aim, plan.aim), palette.muted, 1, (5, 4)))
    legend = []
    for place, (need, (sizes, values)) in enumerate(zip(plan.needs, curves, strict=True)):
        colour = palette.colour(place)
        shapes += (
            Line(sizes.astype(np.float64), values, colour, 2),
            Dots([need.cases], need.curve(np.array([need.cases])), colour, 6, "ringed"),
        )
        legend.append(LegendEntry(f"{need.name}: {need.cases:,}", "", colour))
    return Figure(Base(x, y, tuple(shapes), palette, (62, 34, 24, 44), legend=tuple(legend)))
