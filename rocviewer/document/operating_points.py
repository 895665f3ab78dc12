"""What the table of every operating point gives besides the counts and rates."""

import numpy as np

from rocviewer.core.arrays import Floats, Ints
from rocviewer.core.intervals import proportion_limits
from rocviewer.core.sweep import Along
from rocviewer.core.weighted_counts import RateSide, fay_lower_limits
from rocviewer.core.weighted_curve import WeightedCurve
from rocviewer.model.study import Settings

RATES = "sensitivity", "specificity", "ppv", "npv"
LIMIT_KEYS = tuple(f"{rate}_{end}" for rate in RATES for end in ("low", "high"))
FURTHER_KEYS = "lr_positive", "lr_negative", "youden", *LIMIT_KEYS


def further_figures(counts: Along, settings: Settings) -> list[Floats]:
    """Each point's likelihood ratios, Youden's J and limits, in the order of `FURTHER_KEYS`, with NaN for none.

    With clusters there are no limits, since each point would need its own pass over the cases. Nor are there any for
    sums of weights, which `weighted_limits` gives.
    """
    tp, fp, positives, negatives = counts
    fn = positives - tp
    tn = negatives - fp
    ratios = (
        np.divide(ill * negatives, well * positives, out=np.full(len(tp), np.nan), where=well * positives > 0)
        for ill, well in ((tp, fp), (fn, tn))
    )
    with np.errstate(invalid="ignore"):
        youden = (tp * negatives - fp * positives) / (positives * negatives)
    if settings.cluster or tp.dtype.kind == "f":
        return [*ratios, youden, *(np.full(len(tp), np.nan) for _ in LIMIT_KEYS)]
    shares = (tp, positives), (tn, negatives), (tp, tp + fp), (tn, tn + fn)
    limits = (
        proportion_limits(hits.astype(np.int64), total.astype(np.int64), settings.confidence, settings.interval)
        for hits, total in shares
    )
    return [*ratios, youden, *(end for ends in limits for end in ends)]


def weighted_limits(curve: WeightedCurve, points: Ints, confidence: float) -> list[Floats]:
    """The lower and the upper limit of each of `RATES`, for independent cases."""

    def lower(hits: RateSide[Floats], misses: RateSide[Floats]) -> Floats:
        with np.errstate(invalid="ignore", divide="ignore"):
            limits = fay_lower_limits(hits, misses, 1.0, confidence)
        return np.where(hits.people > 0, limits, np.where(misses.people > 0, 0.0, np.nan))

    tp, fp, tn, fn = curve.cells_at(points)
    rates = (tp, fn), (tn, fp), (tp, fp), (tn, fn)
    return [end for hits, misses in rates for end in (lower(hits, misses), 1 - lower(misses, hits))]
