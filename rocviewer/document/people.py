"""How a matrix's cells read: as cases, as the people whom weighted cases stand for, or as unknown."""

from rocviewer.core import Confusion
from rocviewer.core.calls import OUTCOMES
from rocviewer.core.weighted_counts import WeightedCounts
from rocviewer.model.results.reach import WHY_UNKNOWN
from rocviewer.support import formatting

UNKNOWN = "unknown"
CANNOT_BE_KNOWN = f"cannot be known, since {WHY_UNKNOWN}"
NEVER_VERIFIED = "never verified"  # why a metric has no value, in the place of its interval
# Each row's name, and the cells that it sums with the condition and without.
MATRIX_ROWS = ("Positive", ["tp"], ["fp"]), ("Negative", ["fn"], ["tn"]), ("Total", ["tp", "fn"], ["fp", "tn"])


def known_amount(counts: Confusion, *outcomes: str) -> float | None:
    """The sum of these cells. None if people of a kind that was never verified got the call of any of them."""
    if isinstance(counts, WeightedCounts):
        if counts.has_unverified_positives and {"tp", "fp"} & set(outcomes):
            return None
        if counts.has_unverified_negatives and {"tn", "fn"} & set(outcomes):
            return None
    amounts: list[float] = [getattr(counts, outcome) for outcome in outcomes]
    return sum(amounts)


def shown_amount(counts: Confusion, *outcomes: str) -> float | None:
    """The sum of these cells as they are printed, so that a printed total adds up."""
    if not counts.is_weighted or known_amount(counts, *outcomes) is None:
        return known_amount(counts, *outcomes)
    return sum(formatting.people_rounded(getattr(counts, outcome)) for outcome in outcomes)


def is_complete(counts: Confusion) -> bool:
    """Whether every cell can be known, as a prevalence, a baseline or a crowd needs."""
    return known_amount(counts, *OUTCOMES) is not None


def estimate_text(amount: float) -> str:
    """A sum of weights, marked as an estimate, such as "≈ 43"."""
    return f"≈ {formatting.people(amount)}"


def amount_text(counts: Confusion, *outcomes: str) -> str:
    """The sum of these cells, such as "195", or "≈ 43" for an estimate, or "unknown"."""
    amount = shown_amount(counts, *outcomes)
    if amount is None:
        return UNKNOWN
    return estimate_text(amount) if counts.is_weighted else formatting.people(amount)


def counts_for_programs(counts: Confusion) -> dict[str, float | None]:
    """Each cell's estimated people, with None where they cannot be known."""
    return {outcome: known_amount(counts, outcome) for outcome in OUTCOMES}


def why_unknown(counts: Confusion) -> str:
    """Why some cells cannot be known, as a clause to follow "since". Nothing if every cell can be."""
    calls = [
        call for call, outcome in (("positive", "tp"), ("negative", "tn")) if known_amount(counts, outcome) is None
    ]
    if not calls:
        return ""
    return f"nobody was verified among some of those called {' or '.join(calls)}"
