"""Rules that read two tests together."""

from collections.abc import Hashable
from dataclasses import dataclass, replace

from typing_extensions import override

from rocviewer.core.calls import Calls
from rocviewer.core.case_set import CaseSet
from rocviewer.model.cache import CACHE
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


class _BothDone(Pair):
    """Both tests are done on every case."""

    @override
    def counted(self, specimens: Specimens) -> Calls:
        # Only cases with both results: one result can settle some others, but counting those would flatter it.
        def with_both_results() -> Calls:
            first = specimens.calls(self.first)
            second = specimens.calls(self.second)
            calls = specimens.calls(self).within(first.valid & second.valid)
            return replace(calls, invalid=first.invalid | second.invalid)

        kind = "counted", self.subject
        return CACHE.of(specimens.dataset).get(kind, (self, specimens.table), with_both_results, keep=2)


def _undecided(first: Calls, second: Calls, positive: CaseSet, negative: CaseSet) -> Calls:
    """Calls in which the undecided are equivocal, invalid or without a result: the first that either test gave."""
    decided = positive | negative
    equivocal = (first.equivocal | second.equivocal) - decided
    invalid = (first.invalid | second.invalid) - decided - equivocal
    return Calls(first.length, positive, equivocal, negative, invalid)


class Either(_BothDone):
    """Positive if either test is, and negative if both are."""

    @override
    def call(self, specimens: Specimens) -> Calls:
        first = specimens.calls(self.first)
        second = specimens.calls(self.second)
        return _undecided(first, second, first.positive | second.positive, first.negative & second.negative)


class Both(_BothDone):
    """Positive if both tests are, and negative if either is."""

    @override
    def call(self, specimens: Specimens) -> Calls:
        first = specimens.calls(self.first)
        second = specimens.calls(self.second)
        return _undecided(first, second, first.positive & second.positive, first.negative | second.negative)


@dataclass(frozen=True)
class Reflex(Pair):
    """The first test decides who has the second.

    Where the second test is called for, its call is the case's, whatever that is.
    """

    confirms: bool  # The second test also decides the first's positives, and not only what that leaves open.

    def retested(self, specimens: Specimens) -> CaseSet:
        """The entries for which the second test is called for."""
        first = specimens.calls(self.first)
        if self.confirms:
            return first.equivocal | first.positive
        return first.equivocal

    @override
    def call(self, specimens: Specimens) -> Calls:
        first = specimens.calls(self.first)
        second = specimens.calls(self.second)
        retested = self.retested(specimens)
        return Calls(
            first.length,
            (first.positive - retested) | (second.positive & retested),
            second.equivocal & retested,
            first.negative | (second.negative & retested),
            first.invalid | (second.invalid & retested),
        )
