"""Where the mean, median, lowest or highest of replicates can lie, when some of them are limits."""

import numpy as np

from rocviewer.core.arrays import Floats, Ints
from rocviewer.core.ranges import Ranges
from rocviewer.data.formulas.bounds import Bounds, End, ends_at
from rocviewer.data.formulas.values import Numbers


def merged_ranges(numbers: Numbers, groups: Ints, method: str) -> Ranges | None:
    """Where the merged result can lie, for each group that has a limit.

    Every method rises with each replicate, so it is applied to either end.
    """
    if numbers.ranges is None:
        return None
    limited = np.unique(groups[numbers.ranges.cases])
    rows = np.flatnonzero(np.isin(groups, limited) & ~np.isnan(numbers.ranks))
    places = np.searchsorted(limited, groups[rows])
    sizes = np.bincount(places)
    starts = np.cumsum(sizes) - sizes
    low, high = (ends[np.lexsort((ends, places))] for ends in ends_at(numbers.ranges, numbers.ranks, rows))
    if method in ("min", "max"):
        chosen = starts if method == "min" else starts + sizes - 1
        return Ranges(limited, low[chosen], high[chosen])
    if method == "median":
        middle = np.column_stack([starts + (sizes - 1) // 2, starts + sizes // 2]).ravel()
        low = low[middle]
        high = high[middle]
        sizes = np.full(len(limited), 2)
    return Bounds(limited, _mean(low, sizes, -np.inf), _mean(high, sizes, np.inf)).ranges()


def _mean(ranks: Floats, sizes: Ints, outward: float) -> End:
    """The mean of each run of ends."""
    ends = End.of_ranks(ranks, outward)
    runs = np.repeat(np.arange(len(sizes)), sizes)
    means = np.bincount(runs, ends.values) / sizes
    return End(np.where(np.isnan(means), outward, means), np.bincount(runs, ends.is_open) > 0)
