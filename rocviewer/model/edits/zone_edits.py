"""Edits to a test's equivocal zone. One edge is its first threshold, and the other the zone's own."""

from dataclasses import replace

from rocviewer.core.rules import RULES, Cut
from rocviewer.model.edits.study_edits import change_test
from rocviewer.model.edits.threshold_edits import is_untouched, set_thresholds, type_threshold
from rocviewer.model.results.results import scores_of
from rocviewer.model.study import Study, Threshold, ZoneEdge
from rocviewer.support.errors import InputError, quoted
from rocviewer.support.remedies import Remedy


def set_zone(study: Study, test_id: int, low: str, high: str, keeps_others: bool = False) -> Study:
    """The zone's positive edge takes the place of the first threshold or, with `keeps_others`, goes before it."""
    test = study.test(test_id)
    scale, rule = scores_of(study, test).scale, RULES[test.direction][0]
    if scale.kind == "grade":
        advice = "Mark its equivocal result as such, under Change columns."
        raise InputError(f"{quoted(test.name)} has words, so it has no zone.", advice, Remedy.MARK_EQUIVOCAL)
    ends = scale.parse(low), scale.parse(high)
    if ends[0] >= ends[1]:
        problem = f"The zone of {quoted(test.name)} would run from {low.strip()} down to {high.strip()}."
        raise InputError(problem, "Give its lower end first, and a higher one after it.")
    inner, outer = (Cut(rule, end) for end in (ends[::-1] if test.direction == "higher" else ends))
    if keeps_others:
        others = () if is_untouched(test) else (one for one in test.thresholds if one.setting != inner)
        study = set_thresholds(study, test_id, (Threshold(inner), *others))
    else:  # As any typed value, a rounding of a chosen threshold still counts as chosen.
        study = type_threshold(study, test.first, rule, high if test.direction == "higher" else low)
    zone = test.zone if test.zone and test.zone.cut == outer else ZoneEdge(outer)
    return change_test(study, test_id, zone=zone)


def drag_zone(study: Study, test_id: int, cut: Cut) -> Study:
    zone = study.test(test_id).zone
    return change_test(study, test_id, zone=replace(zone, cut=cut, dragged=True)) if zone else study


def remove_zone(study: Study, test_id: int) -> Study:
    return change_test(study, test_id, zone=None)
