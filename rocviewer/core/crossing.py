"""Cases by the calls of several tests at once, from which whatever reads those tests together is counted."""

from collections.abc import Iterator, Sequence
from functools import cache
from typing import NamedTuple

import numpy as np

from rocviewer.core.arrays import Mask
from rocviewer.core.calls import Call, Calls
from rocviewer.core.case_set import CaseSet
from rocviewer.core.cases import Cases

_ANY_CALL = Call.NEGATIVE  # While the table is being counted, the negatives' place holds the cases with any call.


class _Intersection(NamedTuple):
    """The cases that got one pattern of calls."""

    calls: tuple[Call, ...]
    sets: tuple[CaseSet, ...]  # those that it is the intersection of
    by_class: tuple[int, int]


class Crossing(NamedTuple):
    """Some cases and each test's calls of them. The entries need not be the dataset's, so only counts may be kept."""

    cases: Cases
    calls: tuple[Calls, ...]


def crossed(cases: Cases, tests: Sequence[Calls]) -> Crossing:
    """The same cases, with one entry for all that share their class and every call. It is quick to count again.

    Cases with weights or clusters differ in more than that, and so keep their entries.

    >>> ill = np.arange(1000) < 100
    >>> def calling(mask):
    ...     return Calls(1000, CaseSet.of(mask), CaseSet.empty(1000), CaseSet.of(~mask), CaseSet.empty(1000))
    >>> cases, (first, second) = crossed(Cases(ill, ~ill), [calling(ill), calling(np.arange(1000) % 4 == 0)])
    >>> len(cases), cases.split(first.positive & second.negative)
    (50, ByClass(positives=75, negatives=0))
    """
    if cases.weights is not None or cases.unverified is not None or not cases.are_independent:
        return Crossing(cases, tuple(tests))
    sizes = np.zeros((2, *[len(Call)] * len(tests)), np.int64)
    for calls, _, by_class in _intersections(cases, tests):
        sizes[0, *calls], sizes[1, *calls] = by_class
    for axis in range(1, sizes.ndim):
        by_call = sizes.swapaxes(0, axis)
        others = by_call.sum(axis=0) - by_call[_ANY_CALL]
        by_call[Call.NEGATIVE] = by_call[_ANY_CALL] - others
    has_condition, patterns = _patterns(len(tests))
    return Crossing(Cases(has_condition, ~has_condition, sizes.ravel()), patterns)


def _intersections(cases: Cases, tests: Sequence[Calls]) -> Iterator[_Intersection]:
    """Each pattern of calls that occurs, with `_ANY_CALL` in the place of a negative.

    The negatives then follow by subtraction, so that two plain tests take one intersection and not four.
    """
    if not tests:
        yield _Intersection((), (), cases.sizes)
        return
    last = tests[-1]
    sets = {
        Call.POSITIVE: last.positive,
        Call.EQUIVOCAL: last.equivocal,
        Call.INVALID: last.invalid,
        Call.NO_RESULT: last.without_result,
    }
    for calls, earlier, sizes in _intersections(cases, tests[:-1]):
        yield _Intersection((*calls, _ANY_CALL), earlier, sizes)
        for call, called in sets.items():
            shared = cases.split(called)
            if earlier and any(shared):
                shared = cases.split_common((*earlier, called))
            if any(shared):
                yield _Intersection((*calls, call), (*earlier, called), shared)


@cache
def _patterns(tests: int) -> tuple[Mask, tuple[Calls, ...]]:
    """An entry for each class and pattern of calls: whether it has the condition, and each test's call."""
    side, *codes = np.indices((2, *(len(Call) for _ in range(tests)))).reshape(tests + 1, -1)
    results = Call.POSITIVE, Call.EQUIVOCAL, Call.NEGATIVE, Call.INVALID
    return side == 0, tuple(Calls(len(side), *(CaseSet.of(test == call) for call in results)) for test in codes)
