"""Settings as users type them, in the window and on the command line. Bad ones are refused with the reason."""

import math
from decimal import Decimal

from rocviewer.core.criteria import CRITERIA, Criterion, CriterionKind
from rocviewer.data.table import folded
from rocviewer.support import formatting
from rocviewer.support.errors import InputError, listed, quoted
from rocviewer.support.remedies import Remedy

_MOST_SEED = 2**32 - 1


def typed_rate(text: str, bare_is_percent: bool | None) -> float:
    """A typed percentage or fraction, as a fraction.

    NaN for what is no number. With `bare_is_percent` None, a bare number above 1 is a percentage.
    """
    value = formatting.typed_number(text.strip().removesuffix("%"))
    if value is None or not math.isfinite(value):
        return math.nan
    is_percent = "%" in text or (value > 1 if bare_is_percent is None else bare_is_percent)
    return float(Decimal(repr(value)) / 100) if is_percent else value


def parse_confidence(text: str) -> float:
    """A confidence level from 50% to 99.99%, as a fraction."""
    value = typed_rate(text, bare_is_percent=None)
    if not 0.5 <= value <= 0.9999:
        raise InputError(
            f"{quoted(text)} is not a usable confidence level.", "Use one from 50% to 99.99%, such as 95%."
        )
    return value


def parse_prevalence(text: str, bare_is_percent: bool) -> float:
    """A prevalence as a fraction. Its size never decides: 0.5 is a plausible fraction and a plausible percentage."""
    value = typed_rate(text, bare_is_percent)
    if not 1e-9 <= value < 1:
        advice = "It must lie between 0 and 100%, such as 2%."
        raise InputError(f"{quoted(text)} cannot be a prevalence.", advice, Remedy.GIVE_PREVALENCE)
    return value


def parse_horizon(text: str) -> float:
    """The time above zero by which an event counts as positive."""
    horizon = formatting.typed_number(text)
    if horizon is None or not 0 < horizon < math.inf:
        raise InputError(f"{quoted(text)} cannot be the horizon.", "Give a time above zero, in the follow-up's unit.")
    if formatting.could_be_thousands(text):
        raise InputError(f"The horizon {quoted(text)} can be read in two ways.", "Write it without a comma.")
    return horizon


def parse_seed(text: str) -> int:
    """The whole number from which every bootstrap starts."""
    if not (text.strip().isdecimal() and len(text) < 20 and int(text) <= _MOST_SEED):
        raise InputError(f"{quoted(text)} cannot be a seed.", f"Use a whole number from 0 to {_MOST_SEED}.")
    return int(text)


def parse_target(text: str, noun: str) -> float:
    """A rate above 0 and at most 100%, as a fraction. A refusal calls it by the noun."""
    value = typed_rate(text, bare_is_percent=None)
    if not 0 < value <= 1:
        raise InputError(f"{quoted(text)} cannot be a {noun}.", "It must be above 0 and at most 100%, such as 95%.")
    return value


def parse_cost(text: str) -> float:
    """How many false alarms one miss is worth."""
    value = formatting.typed_number(text)
    if value is None or not 1e-6 <= value <= 1e6:
        advice = "Say how many false alarms one miss is worth: above 0 and at most a million, such as 5."
        raise InputError(f"{quoted(text)} cannot be a cost.", advice)
    if formatting.could_be_thousands(text):
        raise InputError(f"{quoted(text)} could mean two different numbers.", "Type it without the comma.")
    return value


def parse_amount(kind: CriterionKind, text: str) -> Criterion:
    """A criterion of this kind, with the typed cost or rate."""
    amount = parse_cost(text) if kind.amount == "cost" else parse_target(text, kind.guards or "rate")
    if kind.promises and amount == 1:
        raise InputError("No number of cases can promise 100%.", "Give a lower rate, such as 90%.")
    return Criterion(kind.key, amount)


def known_criteria() -> str:
    """Every criterion as it is typed, in a list for messages and help."""
    codes = [formatting.criterion_code(Criterion(key, kind.usual_amount)) for key, kind in CRITERIA.items()]
    return listed(codes, most=len(codes))


def parse_criterion(text: str) -> Criterion:
    """The criterion that a code stands for: its key, and after a colon its amount if it takes one."""
    key, colon, amount = folded(text).partition(":")
    kind = CRITERIA.get(key.strip())
    if kind is None or bool(kind.amount) != bool(colon):
        raise InputError(f"{quoted(text)} is not a criterion.", f"They are written {known_criteria()}.")
    return parse_amount(kind, amount) if kind.amount else Criterion(kind.key)
