"""One native call on a million texts holds the interpreter, and with it the window. So texts go in batches."""

from collections.abc import Iterator, Sequence
from typing import TypeVar

import numpy as np

from rocviewer.core.arrays import Texts
from rocviewer.support.progress import WINDOW_PRIORITY

Cells = TypeVar("Cells", Texts, list[str])
BATCH = 4000
_COPIED_AT_ONCE = 50_000


def joined(parts: Sequence[Texts | int]) -> Texts:
    """These texts end to end, where a number stands for so many blanks."""
    whole = np.empty(sum(part if isinstance(part, int) else len(part) for part in parts), object)
    start = 0
    for part in parts:
        texts = np.broadcast_to(np.array("", object), part) if isinstance(part, int) else part
        for first in range(0, len(texts), _COPIED_AT_ONCE):
            WINDOW_PRIORITY.give_way()
            chunk = texts[first : first + _COPIED_AT_ONCE]
            whole[start : start + len(chunk)] = chunk
            start += len(chunk)
    return whole


def batches(cells: Cells) -> Iterator[Cells]:
    """The cells a few thousand at a time, giving way to the window before each batch."""
    for start in range(0, len(cells), BATCH):
        WINDOW_PRIORITY.give_way()
        yield cells[start : start + BATCH]
