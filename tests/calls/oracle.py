"""Calls each row of a file from its cells' texts, as the manual says, to be set against the program.

It imports nothing of the program. A row is a dict of texts, and a rule is anything with `call(row)`.
"""

import math
import operator
from collections import Counter
from dataclasses import dataclass, replace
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


class Numbers:
    """A column of measurements. A limit's range and call depend on the rest of it."""

    def __init__(self, rows, column):
        self.column = column
        self._ranks = self.ranks_in(rows)
        self.has_negatives = min(self._ranks) < (0, 0)

    def word(self, row):
        """The call of a row that has no number."""
        return _WORDS.get(row[self.column])

    def ranks_in(self, rows):
        return [rank(row[self.column]) for row in rows if not self.word(row)]

    def ends(self, row, cut=None):
        """The least and the most that a result could be."""
        place = rank(row[self.column])
        nudge = place[1]
        if cut and place == cut.at and place == (min if nudge < 0 else max)(self._ranks):
            return place, place  # The threshold names this very limit.
        if nudge < 0:
            return (-math.inf if self.has_negatives else 0, 0), place
        if nudge > 0:
            return place, (math.inf, 0)
        return place, place


class Sum:
    """A formula or a mean: so many times each of some columns. A limit ranks as its number."""

    def __init__(self, rows, weights, are_replicates):
        self._terms = [(weight, Numbers(rows, column)) for column, weight in weights.items()]
        if are_replicates and any(numbers.has_negatives for _, numbers in self._terms):
            for _, numbers in self._terms:
                numbers.has_negatives = True

    def word(self, row):
        return NO_RESULT if any(numbers.word(row) for _, numbers in self._terms) else None

    def ranks_in(self, rows):
        measured = (row for row in rows if not self.word(row))
        return [(sum(weight * rank(row[term.column])[0] for weight, term in self._terms), 0) for row in measured]

    def ends(self, row, cut=None):
        spans = [
            sorted((weight * number, weight * nudge) for number, nudge in numbers.ends(row))
            for weight, numbers in self._terms
        ]
        return [tuple(map(sum, zip(*end, strict=True))) for end in zip(*spans, strict=True)]


@dataclass(frozen=True)
class Cutoff:
    numbers: Numbers | Sum
    cut: Cut
    zone: Cut | None = None  # its outer edge

    def call(self, row):
        if word := self.numbers.word(row):
            return word
        least, most = map(self._call_at, self.numbers.ends(row, self.cut))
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
    numbers: Numbers | Sum
    cutoffs: dict

    def call(self, row):
        if row["Site"] in self.cutoffs:
            return self.cutoffs[row["Site"]].call(row)
        return INVALID if self.numbers.word(row) == INVALID else NO_RESULT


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
    places = set(cutoff.numbers.ranks_in(filter(is_case, rows)))
    if ">" in cutoff.cut.sign:
        cuts = [*(Cut(">=", place) for place in places), Cut(">", max(places))]
    else:
        cuts = [*(Cut("<=", place) for place in places), Cut("<", min(places))]
    merits = (merit(criterion, matrix(replace(cutoff, cut=cut), rows, reading)) for cut in cuts)
    return max(filter(None, merits), default=None)
