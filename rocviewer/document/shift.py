"""How far results moved between cohorts or groups, in a sentence and a table."""

from collections.abc import Sequence

from rocviewer.core.compare import holm
from rocviewer.core.medians import SIDES, Side
from rocviewer.document.kinds import RATIO, TEXT, Absent, Kind, Typed, Value
from rocviewer.document.tables import ResultColumn, ResultTable, tabulate
from rocviewer.document.view import View
from rocviewer.model.results.shift import Median, Shift, Shifts, changed_calls
from rocviewer.model.results.threshold import ThresholdResult
from rocviewer.support import formatting

_LEVEL = Kind(lambda value: formatting.number(float(f"{value:.4g}")), between=" to ")
_RISK = Kind(lambda value: formatting.level(float(f"{value:.3g}")))
_RATIO = Kind(RATIO.spell)


def _median_kind(view: View) -> Kind:
    return _RISK if view.result.scale.is_fitted_probability else _LEVEL


def median_text(view: View, median: Median) -> str:
    """A median of the active test, as a percentage if that is a fitted probability."""
    return _median_kind(view).text(median)


def class_name(view: View, side: Side) -> str:
    """What the study calls the class on this side."""
    return view.words.classes[SIDES.index(side)]


def least_p(moves: Sequence[Shifts]) -> list[float]:
    """For each set of cases, the smaller p of its classes, adjusted for all that were looked at."""
    adjusted = iter(holm([shift.p for shifts in moves for shift in shifts.values()]))
    by_set = [[next(adjusted) for _ in shifts] for shifts in moves]
    return [min((p for p in values if p is not None), default=1) for values in by_set]


def _movement(view: View, shift: Shift) -> str:
    before = median_text(view, shift.before)
    after = median_text(view, shift.after)
    if before == after:
        return f"stayed at {before}"
    # A percentage of a percentage would be misread.
    is_relative = shift.is_ratio and not view.result.scale.is_fitted_probability
    if shift.change is None or shift.change.value is None or not is_relative:
        return f"went from {before} to {after}"
    share = abs(shift.change.value - 1)
    amount = formatting.percent(share, 0) if share >= 0.01 else "under 1%"
    return f"{'fell' if shift.change.value < 1 else 'rose'} {amount}"


def shift_sentence(
    view: View, names: tuple[str, str], shifts: Shifts, later: ThresholdResult | None, is_clear: bool
) -> str:
    """How the medians moved between two sets of cases, and how many calls that changes.

    `later` is the active threshold among the second set of cases. Without it no calls are counted.
    """
    moves = [
        f"{_movement(view, shift)} for {class_name(view, side)}"
        for side, shift in shifts.items()
        if shift.before is not None and shift.after is not None
    ]
    if not moves:
        return ""
    median = "weighted median" if view.result.curve.is_weighted else "median"
    sentence = f"From {names[0]} to {names[1]}, the {median} of {view.result.name} {' and '.join(moves)}"
    has_moved = any(shift.before != shift.after for shift in shifts.values())
    if has_moved and not is_clear and all(shift.p is not None for shift in shifts.values()):
        sentence += "; with these numbers of cases, that could be chance"
    changed, total = changed_calls(later, shifts) if later and has_moved else (0, 0)
    if not total:
        return f"{sentence}."
    if later and later.curve.is_weighted:
        calls = f"an estimated {formatting.percent(changed / total)} of the calls" if changed else "none of the calls"
    else:
        how_many = f"{changed:,}" if changed else "none"
        calls = f"{how_many} of {formatting.counted(round(total), 'call')}"
    return f"{sentence}. Without that shift, {calls} in {names[1]} would differ at {view.threshold.text_with_unit}."


def _change(shift: Shift) -> Value:
    if shift.change is None:
        return Absent(formatting.DASH)
    return Typed(_RATIO if shift.is_ratio else _LEVEL, shift.change)


def shift_table(view: View, first: str, others: Sequence[tuple[str, Shifts]], names_heading: str) -> ResultTable:
    """Each class's medians and their change. `names_heading` says whether the names are of cohorts or of groups."""
    lines = [(name, side, shifts[side]) for side in SIDES for name, shifts in others if side in shifts]
    kinds = {shift.is_ratio for _, _, shift in lines if shift.change}
    if len(kinds) > 1:
        measure = "Ratio or difference"
    elif kinds == {False}:
        measure = "Difference"
    else:
        measure = "Ratio"

    def change(line: tuple[str, Side, Shift]) -> Value:
        _, _, shift = line
        value = _change(shift)
        if len(kinds) > 1 and shift.change:
            return f"{'ratio' if shift.is_ratio else 'difference'} {_LEVEL.text(value)}"
        return value

    columns: list[ResultColumn[tuple[str, Side, Shift]]] = [
        ResultColumn("", "Class", TEXT, lambda line: class_name(view, line[1])),
        ResultColumn("", names_heading if len(others) > 1 else "", TEXT, lambda line: line[0]),
        ResultColumn("", f"Median in {first}", _median_kind(view), lambda line: line[2].before),
        ResultColumn(
            "",
            "Its median" if len(others) > 1 else f"Median in {others[0][0]}",
            _median_kind(view),
            lambda line: line[2].after,
        ),
        ResultColumn("", f"{measure} ({view.interval})", _LEVEL, change, 1.2),
    ]
    return tabulate("Medians", columns, lines)


def shift_figures(shift: Shift) -> dict[str, Value]:
    """A shift's medians and change, by their keys in the JSON and the CSV."""
    return {"before": shift.before, "after": shift.after, "ratio" if shift.is_ratio else "difference": shift.change}
