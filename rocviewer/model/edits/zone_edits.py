"""Edits to a threshold's equivocal zone. One edge is the threshold itself, and the other the zone's own."""

from rocviewer.core.rules import RULES, Cut
from rocviewer.model.edits.study_edits import use_threshold
from rocviewer.model.edits.threshold_edits import change_threshold, is_untouched, set_thresholds, type_threshold
from rocviewer.model.results.results import analyse_test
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
    """The zone's positive edge becomes this threshold's value."""
    inner, outer = _edges(study, at.test, low, high)
    study = type_threshold(study, at, inner.rule, high if inner.direction == "higher" else low)
    zone = study.threshold(at).zone
    return change_threshold(study, at, zone=zone if zone and zone.cut == outer else ZoneEdge(outer))


def add_zoned_threshold(study: Study, test_id: int, low: str, high: str) -> Study:
    """A threshold with this zone goes before the test's others, and is the one in use."""
    inner, outer = _edges(study, test_id, low, high)
    test = study.test(test_id)
    others = [] if is_untouched(test) else [other for other in test.thresholds if other.setting != inner]
    study = set_thresholds(study, test_id, (Threshold(inner, zone=ZoneEdge(outer)), *others))
    return use_threshold(study, Address(test_id, next(iter(study.test(test_id).thresholds)).id))


def drag_zone(study: Study, at: Address, cut: Cut) -> Study:
    return change_threshold(study, at, zone=ZoneEdge(cut, dragged=True)) if study.threshold(at).zone else study


def remove_zone(study: Study, at: Address) -> Study:
    return change_threshold(study, at, zone=None)
