"""What screening yields: the cases found and the false alarms, which are known even if no negative was verified."""

from dataclasses import dataclass

import numpy as np

from rocviewer.core.arrays import Floats
from rocviewer.core.calls import Call, Tally
from rocviewer.core.case_set import CaseSet
from rocviewer.core.cases import Cases
from rocviewer.core.confusion import Confusion
from rocviewer.core.intervals import Estimate
from rocviewer.core.metrics import METRICS
from rocviewer.core.weighted_counts import WeightedCounts

PER = 1000
VALID_CALLS = Call.POSITIVE, Call.EQUIVOCAL, Call.NEGATIVE
_EVERYONE = 1, 1, 1, 1


@dataclass(frozen=True)
class Yields:
    """The cases found and the false alarms, for every `PER` people with a valid result.

    Neither has a value where some positives were never verified.
    """

    true_positives: Estimate
    false_alarms: Estimate


def screened_by_cluster(cases: Cases, entries: CaseSet) -> Floats:
    """How many people these entries are in each cluster, with those whom nobody stands for.

    >>> ill = np.array([True, False, False])
    >>> cases = Cases(ill, ~ill, clusters=np.array([0, 0, 1]), weights=np.array([2.0, 3.0, 4.0]))
    >>> screened_by_cluster(cases, CaseSet.of(np.ones(3, bool))).tolist()
    [5.0, 4.0]
    """
    assert cases.clusters is not None
    assert cases.amounts is not None
    people = cases.amounts * cases.known
    if cases.unverified is not None:
        people = people + cases.unverified * cases.sizes_of(np.arange(len(cases)))
    counted = entries.mask(len(cases)) & (people > 0)
    return np.bincount(cases.clusters[counted], people[counted], int(cases.clusters.max()) + 1).astype(np.float64)


def screened_by(tally: Tally) -> float:
    """Everyone with a valid result: those whom the verified stand for, and those whom nobody does.

    >>> screened_by(Tally(ill=(8, 1, 1, 0, 0), well=(2, 3, 15, 4, 0)))  # The 4 invalid results do not count.
    30
    """
    ill, well = tally.people
    unverified = tally.weighed.unverified if tally.weighed else (0,) * len(Call)
    return sum(ill[call] + well[call] + unverified[call] for call in VALID_CALLS)


def yields_of(tally: Tally, counts: Confusion, confidence: float, in_clusters: Floats | None = None) -> Yields:
    """What a weighted tally and its matrix yield, with the intervals of Fay (1999).

    With clusters, it needs how many of the screened each one has.

    Here 100 of 2,000 people are called positive, of whom 10 have the condition. Nobody else was verified.

    >>> from rocviewer.core.calls import Calls
    >>> ill, well, unverified = np.eye(3, dtype=bool)
    >>> cases = Cases(ill, well, np.array([10, 90, 1900]), weights=np.ones(3), unverified=unverified)
    >>> nobody = CaseSet.empty(3)
    >>> tally = cases.tally(Calls(3, CaseSet.of(~unverified), nobody, CaseSet.of(unverified), nobody))
    >>> yields = yields_of(tally, tally.decided, 0.95)
    >>> round(yields.true_positives.value, 6), round(yields.false_alarms.value, 6)
    (5.0, 45.0)
    """
    weighed = tally.weighed
    if weighed is None or not isinstance(counts, WeightedCounts) or not METRICS["ppv"].is_knowable(counts):
        return Yields(Estimate(None), Estimate(None))
    # Whoever is neither found nor falsely alarmed only adds to the whole, so their truth does not matter.
    squares = sum(
        weighed.ill_squares[call] + weighed.well_squares[call] + weighed.unverified[call] for call in VALID_CALLS
    )
    tp_squares, fp_squares = counts.squares[:2]
    heaviest_other = max(*counts.heaviest[2:], 1.0)

    def by_cluster() -> Floats:
        assert counts.by_cluster is not None
        assert in_clusters is not None
        tp, fp = counts.by_cluster()[:2]
        return np.array([tp, fp, in_clusters - tp - fp, np.zeros(len(tp))])

    everyone = WeightedCounts(
        tp=counts.tp,
        fp=counts.fp,
        tn=max(screened_by(tally) - counts.tp - counts.fp, 0.0),
        fn=0.0,
        cases=counts.seen,
        squares=(tp_squares, fp_squares, max(squares - tp_squares - fp_squares, 0.0), 0.0),
        heaviest=(*counts.heaviest[:2], heaviest_other, heaviest_other),
        by_cluster=None if in_clusters is None else by_cluster,
    )
    hits = everyone.rate((1, 0, 0, 0), _EVERYONE, confidence)
    false_alarms = everyone.rate((0, 1, 0, 0), _EVERYONE, confidence)
    return Yields(_scaled(hits), _scaled(false_alarms))


def _scaled(share: Estimate) -> Estimate:
    parts = share.value, share.low, share.high
    return Estimate(*(None if part is None else part * PER for part in parts))
