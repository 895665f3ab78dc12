"""Calls each row of a file from its cells' texts, as the manual says, to be set against the program.

It imports nothing of the program. A row is a dict of texts, and a rule is anything with `call(row)`.
"""

import math
import operator
from collections import Counter
from dataclasses import dataclass, field, replace
from fractions import Fraction

POSITIVE = "positive"
NEGATIVE = "negative"
EQUIVOCAL = "equivocal"
INVALID = "invalid"
NO_RESULT = "no result"
VALID = (POSITIVE, NEGATIVE, EQUIVOCAL)
CELLS = ("tp", "fp", "tn", "fn")
READINGS = ("wrong", "positive", "negative", "left-out")

_WORDS = {"": NO_RESULT, "NA": NO_RESULT, "borderline": EQUIVOCAL, "failed": INVALID}
_SIGNS = {">=": operator.ge, ">": operator.gt, "<=": operator.le, "<": operator.lt}


def rank(text):
    """A result's place in the order: its number, and whether it lies just below or just above that."""
    nudge = {"<": -1, ">": 1}.get(text[0], 0)
    return float(text.lstrip("<>")), nudge


def ranks_in(rows, column):
    return [rank(row[column]) for row in rows if row[column] not in _WORDS]


def has_truth(row):
    return row["Truth"] in ("yes", "no")


def count_of(row):
    return int(row.get("Cases", 1))


def is_case(row):
    return has_truth(row) and count_of(row) > 0


@dataclass(frozen=True)
class Cut:
    sign: str
    at: tuple  # a rank

    def holds(self, place):
        return _SIGNS[self.sign](place, self.at)


@dataclass(frozen=True)
class Numbers:
    """What a limit's range and call depend on in the rest of its column."""

    column: str
    floor: float
    lowest: tuple
    highest: tuple

    @classmethod
    def of(cls, rows, column):
        ranks = ranks_in(rows, column)
        floor = -math.inf if min(ranks) < (0, 0) else 0.0
        return cls(column, floor, min(ranks), max(ranks))

    def ends(self, text, cut):
        """The least and the most that a result could be."""
        place = rank(text)
        nudge = place[1]
        if place == cut.at and place == (self.lowest if nudge < 0 else self.highest):
            return place, place
        if nudge < 0:
            return (self.floor, 0), place
        if nudge > 0:
            return place, (math.inf, 0)
        return place, place


@dataclass(frozen=True)
class Cutoff:
    numbers: Numbers
    cut: Cut
    zone: Cut | None = None  # its outer edge

    def call(self, row):
        text = row[self.numbers.column]
        if text in _WORDS:
            return _WORDS[text]
        least, most = map(self._call_at, self.numbers.ends(text, self.cut))
        return least if least == most else EQUIVOCAL

    def _call_at(self, place):
        if self.cut.holds(place):
            return POSITIVE
        if self.zone and self.zone.holds(place):
            return EQUIVOCAL
        return NEGATIVE


@dataclass(frozen=True)
class YesNo:
    column: str

    def call(self, row):
        return _WORDS.get(row[self.column], row[self.column])


@dataclass(frozen=True)
class ByGroup:
    column: str  # of the results
    cutoffs: dict = field(hash=False)

    def call(self, row):
        if row["Site"] in self.cutoffs:
            return self.cutoffs[row["Site"]].call(row)
        return INVALID if _WORDS.get(row[self.column]) == INVALID else NO_RESULT


@dataclass(frozen=True)
class Joint:
    """Either, where one positive call decides, or both, where one negative call does."""

    deciding: str
    first: object
    second: object

    def call(self, row):
        calls = self.first.call(row), self.second.call(row)
        return next((call for call in (self.deciding, EQUIVOCAL, INVALID, NO_RESULT) if call in calls), calls[0])

    def counted_call(self, row):
        """Rates use only the cases in which both tests gave a valid call."""
        calls = self.first.call(row), self.second.call(row)
        return next((call for call in (INVALID, NO_RESULT) if call in calls), self.call(row))


@dataclass(frozen=True)
class Reflex:
    first: object
    second: object
    other: object = None  # the first test's other threshold
    is_zoned: bool = False

    def needs_second(self, row):
        call = self.first.call(row)
        if call not in VALID:
            return False
        if self.other:
            return call == EQUIVOCAL or call != self.other.call(row)
        return call == EQUIVOCAL or (call == POSITIVE and not self.is_zoned)

    def call(self, row):
        return (self.second if self.needs_second(row) else self.first).call(row)


def counted_call(rule, row):
    """The call with which a row enters the rates."""
    return rule.counted_call(row) if isinstance(rule, Joint) else rule.call(row)


def outcome(rule, row, reading):
    """The row's cell of the matrix, or "excluded"."""
    call = counted_call(rule, row)
    is_ill = row["Truth"] == "yes"
    if call == EQUIVOCAL:
        call = {"wrong": NEGATIVE if is_ill else POSITIVE}.get(reading, reading)
    if call not in (POSITIVE, NEGATIVE) or not has_truth(row):
        return "excluded"
    if call == POSITIVE:
        return "tp" if is_ill else "fp"
    return "fn" if is_ill else "tn"


def matrix(rule, rows, reading):
    counts = Counter()
    for row in rows:
        counts[outcome(rule, row, reading)] += count_of(row)
    return {cell: counts[cell] for cell in CELLS}


def share(part, rest):
    return Fraction(part, part + rest) if part + rest else None


def rates(counts):
    """Sensitivity and specificity, each None without a case."""
    return share(counts["tp"], counts["fn"]), share(counts["tn"], counts["fp"])


def merit(criterion, counts):
    """Larger is better by the criterion; None where a class has no case that counts."""
    sensitivity, specificity = rates(counts)
    if sensitivity is None or specificity is None:
        return None
    name, _, target = criterion.partition(":")
    if name == "youden":
        return (sensitivity + specificity,)
    held, other = (sensitivity, specificity) if name == "sens" else (specificity, sensitivity)
    return min(held, Fraction(target)), other


def best_merit(criterion, cutoff, rows, reading):
    """Of the cutoff moved to every observed result, and beyond them all."""
    places = set(ranks_in(filter(is_case, rows), cutoff.numbers.column))
    if ">" in cutoff.cut.sign:
        cuts = [*(Cut(">=", place) for place in places), Cut(">", max(places))]
    else:
        cuts = [*(Cut("<=", place) for place in places), Cut("<", min(places))]
    merits = (merit(criterion, matrix(replace(cutoff, cut=cut), rows, reading)) for cut in cuts)
    return max(filter(None, merits), default=None)
