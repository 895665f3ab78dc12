"""What the table of every operating point gives besides the counts and rates."""

import numpy as np

from rocviewer.core.arrays import Floats, Ints
from rocviewer.core.intervals import proportion_limits
from rocviewer.core.sweep import Along
from rocviewer.model.study import Settings

RATES = "sensitivity", "specificity", "ppv", "npv"
FURTHER_KEYS = "lr_positive", "lr_negative", "youden", *(f"{rate}_{end}" for rate in RATES for end in ("low", "high"))


def further_figures(counts: Along, settings: Settings) -> list[Floats]:
    """In the order of `FURTHER_KEYS`, with NaN for none.

    With clusters there are no limits, since each point would need its own pass over the cases.
    """
    tp, fp, positives, negatives = counts
    fn, tn = positives - tp, negatives - fp
    ratios = (
        np.divide(ill * negatives, well * positives, out=np.full(len(tp), np.nan), where=well * positives > 0)
        for ill, well in ((tp, fp), (fn, tn))
    )
    shares: list[tuple[Ints, Ints]] = [(tp, positives), (tn, negatives), (tp, tp + fp), (tn, tn + fn)]
    limits = (end for share in shares for end in proportion_limits(*share, settings.confidence, settings.interval))
    with np.errstate(invalid="ignore"):
        youden = (tp * negatives - fp * positives) / (positives * negatives)
    return [*ratios, youden, *(end * np.nan if settings.cluster else end for end in limits)]
