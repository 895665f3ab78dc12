"""One number of decimals for all the medians and quartiles in a row."""

import math
from collections.abc import Sequence
from decimal import ROUND_HALF_UP, Context, Decimal

from rocviewer.analyses.description.compute import Summary
from rocviewer.support import formatting

_WIDE = Context(prec=700, rounding=ROUND_HALF_UP)  # digits enough for any float at any decimals


def row_decimals(sides: Sequence[Summary]) -> int:
    """How many decimals a row's medians and quartiles get.

    They suffice for three digits of the largest median, and two of the smallest and of the widest spread.
    """
    quartiles = [side.quartiles for side in sides if side.quartiles]
    figures = [figure for of_side in quartiles for figure in of_side.values() if figure]
    if not figures:
        return 0
    middles = (of_side["median"] for of_side in quartiles)
    medians = [abs(median) for median in middles if median]
    if not medians:
        medians = [max(map(abs, figures))]
    ends = ((of_side["q1"], of_side["q3"]) for of_side in quartiles)
    spread = max((q3 - q1 for q1, q3 in ends if q1 is not None and q3 is not None), default=0)
    wanted = max(_decimals_for(3, max(medians)), _decimals_for(2, min(medians)), _decimals_for(2, spread))
    # Whole numbers, such as ages, get no trailing zeros.
    held = max(-int(_exact(figure).normalize().as_tuple().exponent) for figure in figures)
    return max(min(wanted, held), 0)


def figure_text(value: float | None, decimals: int) -> str:
    """A number to these decimals. What is too small for these decimals never reads as zero."""
    if value is None:
        return formatting.DASH
    step = Decimal(1).scaleb(-decimals)
    shown = _exact(value).quantize(step, context=_WIDE)
    if value and not shown:
        return f"<{step:f}" if value > 0 else f">−{step:f}"
    return f"{shown:,f}".replace("-", "−")


def quartile_text(value: float | None, sign: str, decimals: int) -> str:
    """A quartile to these decimals, or in full after its sign if it rests on a limit.

    It is then a bound, which rounding must not tighten.
    """
    if value is None or not sign:
        return figure_text(value, decimals)
    return f"{sign}{_exact(value).normalize():,f}".replace("-", "−")


def _decimals_for(digits: int, value: float) -> int:
    return digits - 1 - math.floor(math.log10(value)) if 0 < value < math.inf else 0


def _exact(value: float) -> Decimal:
    """The value as a decimal, without the noise that interpolating leaves in the last digits."""
    return Decimal(f"{value + 0.0:.14g}")
