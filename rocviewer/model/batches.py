"""One native call on a million texts holds the interpreter, and with it the window. So texts go in batches."""

from collections.abc import Iterator
from typing import TypeVar

from rocviewer.core.arrays import Texts

Cells = TypeVar("Cells", Texts, list[str])
BATCH = 20_000


def batches(cells: Cells) -> Iterator[Cells]:
    return (cells[start : start + BATCH] for start in range(0, len(cells), BATCH))
