"""Edits to a threshold's equivocal zone. One edge is the threshold itself, and the other the zone's own."""

from rocviewer.core.rules import RULES, Cut
from rocviewer.model.edits.group_edits import hold_group_cuts
from rocviewer.model.edits.study_edits import use_threshold
from rocviewer.model.edits.threshold_edits import (
    change_threshold,
    drag_threshold,
    is_untouched,
    picked_cut,
    set_thresholds,
    type_threshold,
)
from rocviewer.model.results.results import analyse_test
from rocviewer.model.results.threshold import ThresholdResult
from rocviewer.model.study import Address, Study, Threshold, ZoneEdge
from rocviewer.support.errors import InputError, quoted
from rocviewer.support.remedies import Remedy


def _edges(study: Study, test_id: int, low: str, high: str) -> tuple[Cut, Cut]:
    """The threshold, and the zone's outer edge."""
    result = analyse_test(study, test_id)
    if result.scale.kind == "grade" or result.is_yes_no:
        advice = "Mark its equivocal result as such, under Change columns."
        raise InputError(
            f"{quoted(result.name)} has no measurements, so it has no zone.", advice, Remedy.MARK_EQUIVOCAL
        )
    rule = RULES[result.test.direction][0]
    lower = Cut(rule, result.scale.parse(low))
    upper = Cut(rule, result.scale.parse(high))
    if lower.value >= upper.value:
        problem = f"The zone of {quoted(result.name)} would run from {low.strip()} down to {high.strip()}."
        raise InputError(problem, "Give its lower end first, and a higher one after it.")
    return (upper, lower) if result.test.direction == "higher" else (lower, upper)


def set_zone(study: Study, at: Address, low: str, high: str) -> Study:
    """Gives a threshold a zone between two typed ends. The zone's positive edge becomes this threshold's value."""
    inner, outer = _edges(study, at.test, low, high)
    study = type_threshold(study, at, inner.rule, high if inner.direction == "higher" else low)
    zone = study.threshold(at).zone
    return change_threshold(study, at, zone=zone if zone and zone.cut == outer else ZoneEdge(outer))


def type_outer_end(study: Study, at: Address, text: str) -> Study:
    """Sets the zone's outer edge to a typed value.

    The threshold keeps its value, since a criterion that chose again would close the zone.
    """
    threshold = analyse_test(study, at.test).threshold(at.threshold)
    direction = study.test(at.test).direction
    outer = Cut(RULES[direction][0], threshold.scale.parse(text))
    if not has_room(threshold, outer):
        side = "below" if direction == "higher" else "above"
        raise InputError(
            f"The zone's other end must lie {side} the threshold.", "Change that too, or type another end."
        )
    if threshold.groups:
        study = hold_group_cuts(study, at)
    elif threshold.criterion:
        study = drag_threshold(study, at, threshold.cut)
    if study.threshold(at).zone_cut == outer:
        return study
    return change_threshold(study, at, zone=ZoneEdge(outer))


def has_room(threshold: ThresholdResult, outer: Cut) -> bool:
    """Whether a zone from this edge ends before the threshold, or before that of any group."""
    values = [part.cut.value for part in threshold.groups or [threshold]]
    return outer.value < max(values) if outer.direction == "higher" else outer.value > min(values)


def add_zoned_threshold(study: Study, test_id: int, low: str, high: str) -> Study:
    """A threshold with this zone goes before the test's others, and is the one in use."""
    inner, outer = _edges(study, test_id, low, high)
    test = study.test(test_id)
    others = [] if is_untouched(test) else [other for other in test.thresholds if other.setting != inner]
    study = set_thresholds(study, test_id, (Threshold(inner, zone=ZoneEdge(outer)), *others))
    return use_threshold(study, Address(test_id, study.test(test_id).thresholds[0].id))


def drag_zone(study: Study, at: Address, cut: Cut) -> Study:
    """Moves the outer edge of a threshold's zone, if it has one, to a value picked by looking at these data."""
    if not study.threshold(at).zone:
        return study
    return change_threshold(study, at, zone=ZoneEdge(picked_cut(study, at.test, cut), dragged=True))


def remove_zone(study: Study, at: Address) -> Study:
    """Takes a threshold's zone away, and leaves its value."""
    return change_threshold(study, at, zone=None)
