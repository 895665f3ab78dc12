"""What a transfer says in words, and its tables."""

import math
from collections.abc import Iterator
from dataclasses import replace
from functools import partial

import numpy as np

from rocviewer.analyses.transfer.compute import Transferred
from rocviewer.core.arrays import Ints
from rocviewer.document.blocks import Listing
from rocviewer.document.kinds import DIFFERENCE, TEXT, Absent, Kind, Typed, Value
from rocviewer.document.tables import ResultColumn, ResultTable, tabulate
from rocviewer.model.transfer import CARRIED, Carried
from rocviewer.support import formatting

_BIAS = Kind(lambda share: ("+" if share > 0 else "") + formatting.percent(share), between=" to ")
CHANGES = "Calls that would change"


def level_kind(carried: Carried) -> Kind:
    """How the new method's results are printed: with the decimals of its cut-off."""
    places = carried.places
    if carried.equivalent is None and len(carried.y) and (spread := float(np.ptp(carried.y))):
        places = max(3 - math.floor(math.log10(spread)), 0)
    return Kind(partial(_level, places=places), between=" to ")


def _level(value: float, places: int) -> str:
    return f"{round(value, places) + 0.0:.{places}f}".replace("-", "−")


def old_value(carried: Carried) -> str:
    """The old cut-off as it is printed."""
    return formatting.number(carried.at).replace("-", "−")


def _in_use(transferred: Transferred) -> str:
    threshold = transferred.result.in_use
    if threshold.origin == CARRIED and threshold.is_single:
        return level_kind(transferred.carried).text(threshold.cut.value)
    return threshold.text


def finding(transferred: Transferred) -> str:
    """Says what the old cut-off is on the new method, and how many calls keeping it would change."""
    carried = transferred.carried
    old = old_value(carried)
    if carried.reason:
        return f"No cut-off can be carried to {carried.name}. {carried.reason}"
    size_of = transferred.dataset.size_of
    equivalent = level_kind(carried).text(transferred.cut_off)
    calls = formatting.counted(size_of(transferred.compared), "call")
    text = f"{old} on {carried.comparator.name} is {equivalent} on {carried.name}. "
    text += f"Keeping {old} would change {size_of(transferred.changed_if_kept):,} of {calls}"
    threshold = transferred.result.in_use
    changed = size_of(transferred.changed_in_use)
    if threshold.zone:
        return f"{text}. In use is {threshold.text} with an equivocal zone, which changes {changed:,}."
    if threshold.follows_transfer:
        return (
            f"{text}." if carried.cut == carried.unchanged else f"{text}; {_in_use(transferred)} changes {changed:,}."
        )
    return f"{text}. The threshold in use is set at {threshold.text}, and changes {changed:,}."


def remarks(transferred: Transferred) -> Iterator[str]:
    """The notes under the line's table: what it leaves out, and why it may have no intervals."""
    carried = transferred.carried
    if limits := transferred.dataset.size_of(carried.limits):
        yield f"The line leaves out {formatting.counted(limits, 'specimen')} with a result that is only a limit."
    if carried.line and transferred.why_no_interval:
        yield transferred.why_no_interval


def line_table(transferred: Transferred, interval: str) -> ResultTable:
    """The table of the new cut-off, its bias, and the line that gave it."""
    carried = transferred.carried
    slope, intercept = transferred.coefficients
    level = level_kind(carried)
    bias: Value = Typed(_BIAS, transferred.bias)
    if transferred.baseline <= 0:
        bias = Absent("None: the cut-off is not above 0")
    linearity = formatting.DASH
    if carried.line:
        linearity = "No departure found" if carried.line.is_linear else "Not straight (p < 0.05)"
    cut_off_name = "New cut-off" if transferred.result.in_use.follows_transfer else "Equivalent here"
    bias_name = "Bias at the cut-off"
    if transferred.is_validation:
        bias_name = f"Bias from {formatting.number(transferred.baseline)}"
    rows: list[tuple[str, Value]] = [
        (cut_off_name, Typed(level, transferred.cut_off)),
        (bias_name, bias),
        ("Slope", Typed(DIFFERENCE, slope)),
        ("Intercept", Typed(level, intercept)),
        ("Linearity (cusum)", linearity),
        ("Specimens fitted", f"{carried.size:,}"),
    ]
    columns: list[ResultColumn[tuple[str, Value]]] = [
        ResultColumn("", carried.name, TEXT, lambda row: row[0], 0.8),
        ResultColumn("", f"Estimate ({interval})", DIFFERENCE, lambda row: row[1], 1.2),
    ]
    table = tabulate(f"The line of {carried.name}", columns, rows)
    return replace(table, is_tight=True, note=" ".join(remarks(transferred)))


def changed_cases(transferred: Transferred) -> Ints:
    """The cases that either cut-off calls otherwise than the old method, from its lowest result."""
    cases = np.flatnonzero(transferred.changed_if_kept | transferred.changed_in_use)
    return cases[np.argsort(transferred.carried.old[cases], kind="stable")]


def gravest_changes(transferred: Transferred, most: int) -> list[int]:
    """The lines of `changes_listing` to print where there is no room for all, in their order.

    Calls that change at the threshold in use come first, and among them the old results farthest from the cut-off.
    """
    cases = changed_cases(transferred)
    distances = np.abs(transferred.carried.old[cases] - transferred.carried.at)
    by_gravity = np.lexsort((-distances, ~transferred.changed_in_use[cases]))
    return sorted(by_gravity[:most].tolist())


def changes_listing(transferred: Transferred, shows_ids: bool) -> Listing:
    """The specimens whose calls change, with both results and the call at each cut-off."""
    carried = transferred.carried
    dataset = transferred.dataset
    cases = changed_cases(transferred)
    has_ids = shows_ids and dataset.id_column is not None
    names = dataset.ids(cases) if has_ids else list(map(str, dataset.row_numbers(cases).tolist()))

    def cell(line: int, place: int) -> str:
        case = int(cases[line])
        if place == 0:
            count = dataset.size_of(cases[line : line + 1])
            return names[line] if count == 1 else f"{names[line]} (×{count:,})"
        if place == 1:
            return carried.comparator.scores.scale.text(float(carried.old[case]))
        if place == 2:
            return transferred.result.scale.text(float(carried.new[case]))
        calls = transferred.calls_if_kept if place == 3 else transferred.result.in_use.calls
        changed = transferred.changed_if_kept if place == 3 else transferred.changed_in_use
        return f"→ {calls.of(case).text}" if changed[case] else "same"

    headings = "ID" if has_ids else "Row", carried.comparator.name, carried.name
    return Listing(CHANGES, (*headings, f"At {old_value(carried)}", f"At {_in_use(transferred)}"), len(cases), cell)
