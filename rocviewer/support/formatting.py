"""How numbers read, the same in the window and in every report."""

import math
import re
from decimal import ROUND_HALF_UP, Context, Decimal
from functools import lru_cache

from rocviewer.core.criteria import Criterion
from rocviewer.core.rules import SYMBOLS, Sign

DASH = "—"
_WIDE = Context(prec=340, rounding=ROUND_HALF_UP)  # digits enough for the largest float


def number(value: float) -> str:
    """The shortest text that reads back as exactly this value."""
    if math.isinf(value):
        return "inf" if value > 0 else "-inf"
    text = repr(float(value) + 0.0)  # adding zero turns -0.0 into 0.0
    if "e" in text and 1e-7 <= abs(value) < 1:
        return f"{Decimal(text):f}"
    return text.removesuffix(".0")


def typed_number(text: str) -> float | None:
    """A number as someone types it, with a point or a comma for the decimal mark."""
    try:
        value = float(text.strip().replace(",", ".").replace("−", "-").replace("_", "?"))
    except ValueError:
        return None
    return None if math.isnan(value) else value


def could_be_thousands(text: str) -> bool:
    """Whether a typed number's comma could be a thousands separator as well as a decimal mark, as in 1,234."""
    return bool(re.fullmatch(r"-?[1-9]\d{0,2},\d{3}", text.strip()))


@lru_cache(maxsize=4096)  # Most figures on a page stay the same during a drag.
def _rounded(value: float, decimals: int, scale: int = 1) -> str:
    """The value times `scale`, as text.

    Halves round up, as in a spreadsheet. Decimals are added rather than show 0 or 100% for what is not.
    """
    exact = Decimal(repr(float(value))) * scale
    while True:
        shown = exact.quantize(Decimal(1).scaleb(-decimals), context=_WIDE)
        if shown == exact or abs(shown) not in (0, scale) or decimals >= 12:
            return f"{shown + 0:,f}".replace("-", "−")
        decimals += 1


def percent(rate: float, decimals: int = 1) -> str:
    """A rate as a percentage, such as 86.3%. It gets more decimals rather than show 0 or 100% for what is not."""
    return _rounded(rate, decimals, 100) + "%"


def level(rate: float) -> str:
    """A rate that the user set, such as a confidence level: 95%, 97.5%."""
    return f"{(Decimal(repr(float(rate))) * 100).normalize():f}%"


def criterion_code(criterion: Criterion) -> str:
    """A criterion as the command line and the JSON write it, such as `sens:0.9`."""
    return criterion.key if criterion.amount is None else f"{criterion.key}:{number(criterion.amount)}"


def criterion_amount(criterion: Criterion) -> str:
    """A criterion's amount for people: a rate as 90%, a cost as a number, and nothing if it has none."""
    if criterion.amount is None:
        return ""
    return level(criterion.amount) if criterion.kind.amount == "rate" else number(criterion.amount)


def small_area(value: float) -> str:
    """A partial area, which needs a decimal more than a whole one."""
    return _rounded(value, 4)


def decimals(value: float, places: int) -> str:
    """A number to so many decimals, or to more where it would wrongly show as 0 or 1."""
    return _rounded(value, places)


def index(value: float) -> str:
    """A figure such as an AUC or a kappa, to three decimals, or to more where it would wrongly show as 0 or 1."""
    return _rounded(value, 3)


def ratio(value: float) -> str:
    """A ratio, such as a likelihood ratio, with the digits that suit its size: 0.0042, 3.25, 1,204, 2.0e+09."""
    if value >= 1e9 or 0 < value < 1e-9:
        return f"{value:.1e}"
    if 0 < value < 0.01:
        return _rounded(value, 1 - math.floor(math.log10(value)))
    return f"{Decimal(repr(float(value))).quantize(Decimal('0.01' if value < 100 else '1'), context=_WIDE):,f}"


def p_relation(p: float) -> str:
    """What follows the letter p in a sentence: `< 0.001` or `= 0.035`."""
    return "< 0.001" if p < 0.001 else f"= {_rounded(p, 3)}"


def two_lines(name: str) -> list[str]:
    """A name broken at the space nearest its middle, if it has one."""
    spaces = [place for place, sign in enumerate(name) if sign == " " and name[place + 1 : place + 2] != "="]
    middle = min(spaces, key=lambda place: abs(2 * place - len(name)), default=None)
    return [name] if middle is None else [name[:middle], name[middle + 1 :]]


def people(amount: float) -> str:
    """A count with all its digits, or a sum of weights, which may have any scale: 0.00213, 4.3, 1,204, 20.3 million."""
    if not isinstance(amount, float):
        return f"{amount:,}"
    if amount >= 1e12 or 0 < amount < 1e-5:
        return f"{amount:.2e}"
    for size, name in ((1e9, "billion"), (1e6, "million")):
        if amount >= size * 0.9999995:
            return f"{number(float(f'{amount / size:.3g}'))} {name}"
    if amount >= 10:
        return _rounded(amount, 0)
    return number(float(f"{amount:.{2 if amount >= 1 else 3}g}"))


def people_rounded(amount: float) -> float:
    """A sum of weights as `people` prints it, below a million."""
    return amount if amount >= 1e6 * 0.9999995 else float(people(amount).replace(",", ""))


def counted(count: int, noun: str) -> str:
    """A count with its noun, which takes an s unless the count is 1: `1 case`, `1,204 cases`."""
    return f"{count:,} {noun}{'' if count == 1 else 's'}"


def with_point(text: str) -> str:
    """A result with a decimal comma, such as <0,5 or 1,234 H, written with a point. Any other text stays as it is."""
    parts = re.fullmatch(r"([<>≤≥=*\s−-]*)([0-9]+(?:\.[0-9]{3})*),([0-9]+[^,]{0,12})", text)
    return f"{parts[1]}{parts[2].replace('.', '')}.{parts[3]}" if parts else text


def rule_text(rule: Sign, value: str) -> str:
    """A rule and its value, such as ≥ 2.5. Beside a value with a sign of its own, as in >5000, the rule is in words."""
    if not value.startswith(("<", ">", "≤", "≥")):
        return f"{SYMBOLS[rule]} {value}"
    return {">": "above {}", ">=": "{} or above", "<": "below {}", "<=": "{} or below"}[rule].format(value)


def weight_text(weight: float) -> str:
    """How many people a case stands for, to three digits or the nearest person."""
    return f"{weight:,.0f}" if weight >= 1000 else number(float(f"{weight:.3g}"))
