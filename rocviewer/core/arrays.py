"""Names for the array types in use, and a quick union of arrays of indices."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.float64]
Ints = NDArray[np.int64]
Amounts = NDArray[Any]  # whole numbers of cases, or sums of weights
Mask = NDArray[np.bool_]
Texts = NDArray[np.object_]


def distinct(*parts: Ints) -> Ints:
    """The parts' distinct values, sorted. For a few thousand, sorting is many times as quick as numpy's `unique`.

    >>> distinct(np.array([3, 1]), np.array([2, 3])).tolist()
    [1, 2, 3]
    """
    ordered = np.sort(np.concatenate(parts))
    kept: Ints = ordered[np.append(True, ordered[1:] != ordered[:-1])]
    return kept
