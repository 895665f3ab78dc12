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
    """For every `PER` people with a valid result. Neither has a value where some positives were never verified."""

    found: Estimate
    false_alarms: Estimate


def screened_by_cluster(cases: Cases, entries: CaseSet) -> Floats:
    """How many people these entries are in each cluster, with those whom nobody stands for."""
    assert cases.clusters is not None
    assert cases.amounts is not None
    people = cases.amounts * cases.known
    if cases.unverified is not None:
        people = people + cases.unverified * cases.sizes_of(np.arange(len(cases)))
    counted = entries.mask(len(cases)) & (people > 0)
    return np.bincount(cases.clusters[counted], people[counted], int(cases.clusters.max()) + 1).astype(np.float64)


def screened_by(tally: Tally) -> float:
    """Everyone with a valid result: those whom the verified stand for, and those whom nobody does."""
    ill, well = tally.people
    unverified = tally.weighed.unverified if tally.weighed else (0,) * len(Call)
    return sum(ill[call] + well[call] + unverified[call] for call in VALID_CALLS)


def yields_of(tally: Tally, counts: Confusion, confidence: float, in_clusters: Floats | None = None) -> Yields:
    """Of a weighted tally and its matrix. With clusters, it needs how many of the screened each one has."""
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
    found = everyone.rate((1, 0, 0, 0), _EVERYONE, confidence)
    false_alarms = everyone.rate((0, 1, 0, 0), _EVERYONE, confidence)
    return Yields(_scaled(found), _scaled(false_alarms))


def _scaled(share: Estimate) -> Estimate:
    parts = share.value, share.low, share.high
    return Estimate(*(None if part is None else part * PER for part in parts))
