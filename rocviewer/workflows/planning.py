"""Plans a study: its size, a sentence for the protocol, and the curve behind both."""

import math
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from typing import Literal

import numpy as np

from rocviewer.core import planning
from rocviewer.core.arrays import Floats, Ints
from rocviewer.core.criteria import as_typed
from rocviewer.core.intervals import normal_quantile, proportion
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


@dataclass(frozen=True)
class Need:
    name: str
    cases: int
    curve: Callable[[Ints], Floats]  # the margin or the power at each size


@dataclass(frozen=True)
class Plan:
    positives: int | None
    negatives: int | None
    total: int
    sentence: str
    needs: tuple[Need, ...]
    measure: str  # of the curves
    aim: float


def _rate(given: Mapping[str, str], key: str, low: float = 0, high: float = 1, default: str = "") -> float:
    text = given.get(key, "").strip() or default
    if not low < (value := typed_rate(text, None)) < high:
        span = f"between {level(low)} and {level(high)}"
        problem = f"{quoted(text)} cannot be used for “{key}”." if text else f"There is no value for “{key}”."
        raise InputError(problem, f"Give one {span}.", Remedy.GIVE_RATE, rate=key, span=span)
    return value


def plan_study(kind: PlanKind, given: Mapping[str, str], names: Mapping[str, str] | None = None) -> Plan:
    """`given` are the typed values by their flags' names. `names` may call the two rates something else."""
    confidence = parse_confidence(given.get("confidence") or "0.95")
    if kind == "auc":
        sizes, sentence, needs, aim = _for_auc(given, confidence)
    else:
        rates = {key: _rate(given, key) for key in _CLASSES if given.get(key, "").strip()}
        if not rates:
            advice = "Give the one that you expect, or both."
            raise InputError("There is no rate to plan for.", advice, Remedy.CHOOSE_RATE)
        aim = _rate(given, "within", high=0.5) if kind == "margin" else _rate(given, "power", 0.499, default="0.8")
        make = _for_margin if kind == "margin" else _for_limit
        parts = {
            key: make((names or {}).get(key, key), _CLASSES[key], rate, aim, given, confidence)
            for key, rate in rates.items()
        }
        sizes = [parts[key][0].cases if key in parts else None for key in _CLASSES]
        needs, sentence = tuple(need for need, _ in parts.values()), " ".join(text for _, text in parts.values())
    total, among = _total(sizes, given.get("prevalence", ""))
    measure = f"Margin of the {level(confidence)} interval" if kind == "margin" else "Power"
    return Plan(sizes[0], sizes[1], total, sentence + among, needs, measure, aim)


def _total(sizes: list[int | None], prevalence: str) -> tuple[int, str]:
    if not prevalence.strip():
        return sum(filter(None, sizes)), ""
    share = as_typed(stated := parse_prevalence(prevalence, bare_is_percent=False))
    total = max(math.ceil(size / part) for size, part in zip(sizes, (share, 1 - share), strict=True) if size)
    return total, f" At {level(stated)} prevalence, {total:,} consecutive cases are expected to hold that many."


def _for_margin(
    name: str, side: str, rate: float, within: float, _given: Mapping[str, str], confidence: float
) -> tuple[Need, str]:
    if within < 1e-4:
        raise InputError("That margin is too small to plan for.", "Give one of 0.01% or more.")
    cases = planning.for_margin(rate, within, confidence)
    wilson, z = proportion(round(rate * cases), cases, confidence, "wilson"), normal_quantile(confidence)
    ends = " to ".join(formatting.percent(end or 0) for end in (wilson.low, wilson.high))
    sentence = (
        f"To estimate an expected {name} of {level(rate)} within ±{level(within)} at {level(confidence)} confidence, "
        f"{counted(cases, f'{side} case')} are needed (Buderer 1996); the Wilson interval would then be {ends}."
    )
    return Need(f"{side.capitalize()} cases", cases, lambda sizes: z * np.sqrt(rate * (1 - rate) / sizes)), sentence


def _for_limit(
    name: str, side: str, rate: float, power: float, given: Mapping[str, str], confidence: float
) -> tuple[Need, str]:
    above = _rate(given, "above")
    if rate <= above:
        problem = f"No number of cases can show that the {name} is above {level(above)} if it is {level(rate)}."
        raise InputError(problem, "Give a limit below the expected rate.", Remedy.PUT_LIMIT_BELOW_RATE)
    if (
        max(planning.roughly_to_exceed(rate, above, power, confidence), planning.fewest_cases(above, confidence))
        > MOST_CASES
    ):
        problem = f"That would take more than {MOST_CASES:,} {side} cases, which is the most that can be planned."
        raise InputError(problem, "Give a limit further below the expected rate.", Remedy.LOWER_LIMIT)
    cases = planning.to_exceed(rate, above, power, confidence)
    errors = cases - int(planning.fewest_hits(np.array([cases]), above, confidence)[0])
    sentence = (
        f"If the {name} is {level(rate)}, {counted(cases, f'{side} case')} give {level(power)} power to show that "
        f"it is at least {level(above)} by the exact lower {level(confidence)} limit, "
        f"which allows {counted(errors, 'discordant result')}."
    )
    need = Need(
        f"{side.capitalize()} cases", cases, lambda sizes: planning.power_to_exceed(sizes, rate, above, confidence)
    )
    return need, sentence


def _for_auc(given: Mapping[str, str], confidence: float) -> tuple[list[int | None], str, tuple[Need, ...], float]:
    auc, power = _rate(given, "auc", low=0.501), _rate(given, "power", 0.499, default="0.8")
    ratio = formatting.typed_number(text := given.get("ratio", "").strip() or "1")
    if ratio is None or not 0.001 <= ratio <= 1000:
        advice = "from 0.001 to 1,000 negatives for each positive."
        raise InputError(f"{quoted(text)} cannot be a ratio.", f"Give {advice}", Remedy.GIVE_RATIO, span=advice)
    exact = planning.positives_for_auc(auc, ratio, power, confidence)
    positives, negatives = math.ceil(exact), math.ceil(exact * ratio)
    both = listed([f"{positives:,} positive", counted(negatives, "negative case")])
    sentence = (
        f"If the AUC is {formatting.number(auc)}, {both} give {level(power)} power to tell it from 0.5, two-sided at "
        f"{level(confidence)} confidence (Obuchowski, Lieber and Wians 2004)."
    )

    def curve(sizes: Ints) -> Floats:
        return np.array([planning.power_for_auc(size, auc, ratio, confidence) for size in sizes.tolist()])

    return [positives, negatives], sentence, (Need("Positive cases", positives, curve),), power


def plan_curves(plan: Plan) -> list[tuple[Ints, Floats]]:
    """Each class's margin or power, up to twice the larger size."""
    sizes = np.unique(np.linspace(1, 2 * max(need.cases for need in plan.needs) + 4, _POINTS).astype(np.int64))
    return [(sizes, need.curve(sizes)) for need in plan.needs]


def plan_figure(plan: Plan, palette: Palette) -> Figure:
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
