"""Merged cells. A workbook stores the value once, at the top left, and it holds in every row that the cell covers.

It never spreads sideways: a title would then pass for a header, and one result for two.
"""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from typing import NamedTuple

from rocviewer.io.header import Rows, is_units_row

_HEADER_TIERS = 3


class Merge(NamedTuple):
    """A merged cell's first and last row and column, counted from 0."""

    top: int
    left: int
    bottom: int
    right: int


def clear_covered(rows: list[list[object]], merges: Iterable[Merge]) -> list[Merge]:
    """Blank what merged cells hide, and return the merges as far as they lie within the rows."""
    within = [
        merge._replace(bottom=min(merge.bottom, len(rows) - 1), right=min(merge.right, len(rows[0]) - 1))
        for merge in merges
        if merge.top < len(rows) and merge.left < len(rows[0])
    ]
    for top, left, bottom, right in within:
        value = rows[top][left]
        for row in rows[top : bottom + 1]:
            row[left : right + 1] = [""] * (right + 1 - left)
        rows[top][left] = value
    return within


def lowest_tier(head: Rows, header_index: int, merges: Sequence[Merge]) -> int:
    """The index of the header's last row.

    Under a heading merged over several columns, their own names are in the row where the tall headings end.
    """
    headings = [merge for merge in merges if merge.top == header_index]
    bottoms = [merge.bottom for merge in headings if merge.bottom < header_index + _HEADER_TIERS]
    bottom = max(bottoms, default=header_index)
    has_wide_heading = any(merge.left < merge.right and merge.bottom < bottom for merge in headings)
    if not has_wide_heading or bottom >= len(head):
        return header_index
    return bottom - 1 if is_units_row(head[bottom]) else bottom


def column_names(head: Rows, tiers: range, merges: Sequence[Merge]) -> list[str]:
    """Each column's lowest name in the header's rows, or that of a merged cell that reaches down into them."""
    names = [next(filter(None, reversed(cells)), "") for cells in zip(*head[tiers.start : tiers.stop], strict=True)]
    for top, left, bottom, _ in merges:
        if top < tiers[-1] <= bottom:
            names[left] = head[top][left]
    return names


def fill_down(rows: list[list[object]], first: int, merges: Sequence[Merge]) -> bool:
    """Repeat each merged value below the header in its rows, and say whether there was any."""
    covered: defaultdict[int, dict[int, object]] = defaultdict(dict)
    for top, left, bottom, _ in merges:
        if top >= first and rows[top][left] != "":
            for place in range(top + 1, bottom + 1):
                covered[place][left] = rows[top][left]

    def filled(place: int) -> set[int]:
        return {column for column, cell in enumerate(rows[place]) if cell != ""}

    above: set[int] = set()
    for place, values in sorted(covered.items()):
        if place - 1 not in covered:
            above = filled(place - 1)
        unmerged = filled(place)
        if unmerged:
            above = unmerged | values.keys()
        # A case or note that is merged in all its cells is one tall row, and must not count twice.
        if unmerged or not above.issubset(values):
            for column, value in values.items():
                rows[place][column] = value
    return bool(covered)
