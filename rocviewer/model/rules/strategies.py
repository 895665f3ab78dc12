"""Rules that read two tests together."""

from abc import abstractmethod
from collections.abc import Hashable
from dataclasses import dataclass, replace

from typing_extensions import override

from rocviewer.core.calls import Calls, Tally
from rocviewer.core.case_set import CaseSet
from rocviewer.core.cases import Cases
from rocviewer.core.crossing import Crossing
from rocviewer.model.cache import CACHE
from rocviewer.model.rules.ranked import Ranked
from rocviewer.model.rules.rule import Rule, Specimens


@dataclass(frozen=True)
class Pair(Rule):
    """A rule that is made of two tests' rules."""

    first: Rule
    second: Rule

    @property
    @override
    def subject(self) -> Hashable:
        return type(self), self.first.subject, self.second.subject

    @abstractmethod
    def joined(self, first: Calls, second: Calls) -> Calls:
        """The calls that follow from these calls of its two tests."""

    def counted_of(self, first: Calls, second: Calls) -> Calls:
        """Those of the `joined` calls that enter its rates."""
        return self.joined(first, second)

    def parts(self, specimens: Specimens) -> tuple[Calls, Calls]:
        """The calls of its first test and of its second."""
        return specimens.calls(self.first), specimens.calls(self.second)

    @override
    def call(self, specimens: Specimens) -> Calls:
        return self.joined(*self.parts(specimens))

    @override
    def counted(self, specimens: Specimens) -> Calls:
        kind = "counted", self.subject
        inputs = self, specimens.table
        return CACHE.of(specimens.dataset).get(kind, inputs, lambda: self.counted_of(*self.parts(specimens)), keep=2)

    def crossing(self, specimens: Specimens, cases: Cases) -> Crossing:
        """These cases by the calls of its two tests."""
        return specimens.crossed(cases, *self.parts(specimens))

    def tally_in(self, specimens: Specimens, cases: Cases) -> Tally:
        """Count its calls in these cases, which are some or all of the specimens."""

        def count() -> Tally:
            crossing = self.crossing(specimens, cases)
            return crossing.cases.tally(self.counted_of(*crossing.calls))

        return CACHE.of(specimens.dataset).get(("tally", self.subject), (self, specimens.table, cases), count, keep=2)

    @override
    def tally(self, specimens: Specimens, ranked: Ranked) -> Tally:
        return self.tally_in(specimens, ranked.cases)


class _BothDone(Pair):
    """Both tests are done on every case."""

    @override
    def counted_of(self, first: Calls, second: Calls) -> Calls:
        # Only cases with both results: one result can settle some others, but counting those would flatter it.
        calls = self.joined(first, second)
        if all(part.invalid.is_empty and part.without_result.is_empty for part in (first, second)):
            return replace(calls, known_without_result=first.without_result)
        calls = calls.within(first.valid & second.valid)
        return Calls(calls.length, calls.positive, calls.equivocal, calls.negative, first.invalid | second.invalid)


def _undecided(first: Calls, second: Calls, positive: CaseSet, negative: CaseSet) -> Calls:
    """Calls in which the undecided are equivocal, invalid or without a result: the first that either test gave."""
    if all(part.equivocal.is_empty and part.invalid.is_empty for part in (first, second)):
        return Calls(first.length, positive, first.equivocal, negative, first.invalid)
    decided = positive | negative
    equivocal = (first.equivocal | second.equivocal) - decided
    invalid = (first.invalid | second.invalid) - decided - equivocal
    return Calls(first.length, positive, equivocal, negative, invalid)


class Either(_BothDone):
    """Positive if either test is, and negative if both are."""

    @override
    def joined(self, first: Calls, second: Calls) -> Calls:
        return _undecided(first, second, first.positive | second.positive, first.negative & second.negative)


class Both(_BothDone):
    """Positive if both tests are, and negative if either is."""

    @override
    def joined(self, first: Calls, second: Calls) -> Calls:
        return _undecided(first, second, first.positive & second.positive, first.negative | second.negative)


@dataclass(frozen=True)
class Reflex(Pair):
    """The first test decides who has the second.

    Where the second test is called for, its call is the case's, whatever that is.
    """

    confirms: bool  # The second test also decides the first's positives, and not only what that leaves open.

    def retested(self, first: Calls) -> CaseSet:
        """The entries for which the second test is called for, given the first's calls."""
        if self.confirms:
            return first.equivocal | first.positive
        return first.equivocal

    @override
    def joined(self, first: Calls, second: Calls) -> Calls:
        retested = self.retested(first)
        return Calls(
            first.length,
            (first.positive - retested) | (second.positive & retested),
            second.equivocal & retested,
            first.negative | (second.negative & retested),
            first.invalid | (second.invalid & retested),
        )
