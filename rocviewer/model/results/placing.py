"""Turns what a study saves of a threshold into the rule that calls its cases."""

from collections.abc import Callable, Iterator
from dataclasses import replace
from functools import partial
from itertools import count

from rocviewer.core.criteria import Criterion
from rocviewer.core.curve import cut_at, point_of
from rocviewer.core.rules import Cut
from rocviewer.data.groups import group_key, group_label
from rocviewer.data.table import folded
from rocviewer.model.labels import name_of
from rocviewer.model.names import free_name
from rocviewer.model.results.curves import choice_of, group_curves
from rocviewer.model.results.of_test import positive_result
from rocviewer.model.results.promises import as_placed, promise_of
from rocviewer.model.results.reach import EDGE_NAMES, binding_reach
from rocviewer.model.results.threshold import ThresholdResult
from rocviewer.model.results.writing import round_cut
from rocviewer.model.rules.by_group import ByGroup
from rocviewer.model.rules.cutoff import Cutoff
from rocviewer.model.rules.ranked import Ranked
from rocviewer.model.rules.rule import Specimens
from rocviewer.model.study import Address, PerGroup, Study, Test, Threshold
from rocviewer.model.transfer import CARRIED_NAMES, carried_to, follows_transfer
from rocviewer.support import formatting
from rocviewer.support.errors import quoted

_MOST_GROUPS_SPELLED = 3


def placed_thresholds(study: Study, test: Test, ranked: Ranked) -> Iterator[ThresholdResult]:
    """The result at each of a test's thresholds. The test must have results of its own, as a strategy has not."""
    for stored, placed in zip(test.thresholds, _placed(study, test, ranked), strict=True):
        promise = promise_of(stored) if study.dataset.weighting else None
        yield replace(placed, withdrawn_promise=promise) if promise else placed


def _placed(study: Study, test: Test, ranked: Ranked) -> Iterator[ThresholdResult]:
    positive = positive_result(ranked)
    thresholds = tuple(as_placed(study, threshold) for threshold in test.thresholds)
    reach = binding_reach(ranked)
    if not reach and _is_always_zero(ranked):
        # Calling everyone positive is just as well balanced, but it is not what such a test reports.
        thresholds = tuple(
            replace(threshold, setting=Cut(">", 0.0))
            if threshold.setting == Threshold().setting and not follows_transfer(study, test, threshold)
            else threshold
            for threshold in thresholds
        )
    edge_name = ""
    if reach:
        edge_name = "Its result" if positive else EDGE_NAMES[reach.edge[1]]  # by the edge's origin
    carried_name = ""
    if any(follows_transfer(study, test, threshold) for threshold in thresholds):
        carried_name = CARRIED_NAMES[carried_to(study.dataset, test, study.settings.confidence).origin]
    names = threshold_names(thresholds, edge_name, carried_name, partial(name_of, study))
    for threshold, name in zip(thresholds, names, strict=True):
        if positive and threshold.id == test.in_use.threshold:
            yield _at_positive_result(study, test, ranked, threshold, name, positive)
        elif threshold.per_group:
            yield _by_group(study, test, _single(study, test, ranked, threshold, name), threshold.per_group)
        else:
            yield _single(study, test, ranked, threshold, name)


def _is_always_zero(ranked: Ranked) -> bool:
    """Whether its only result is 0, which is negative where higher is positive."""
    curve = ranked.curve
    is_constant = len(curve.scores) == 1 and curve.scores[0] == 0
    return is_constant and curve.direction == "higher" and ranked.scores.scale.kind == "number"


def _single(study: Study, test: Test, ranked: Ranked, threshold: Threshold, name: str) -> ThresholdResult:
    setting = threshold.setting
    zone = threshold.zone_cut
    criterion = None
    choice = None
    origin = threshold.origin
    reach = binding_reach(ranked)
    if follows_transfer(study, test, threshold):
        carried = carried_to(study.dataset, test, study.settings.confidence)
        setting = carried.cut
        origin = carried.origin
    elif isinstance(setting, Criterion) and not study.dataset.negatives:
        # A panel without a miss leaves nothing to choose by, and shows no threshold.
        setting = cut_at(ranked.curve, len(ranked.curve.scores))
        origin = "fixed"
    elif isinstance(setting, Criterion) and reach:
        # Every criterion needs rates that cannot be known. It applies again once they can.
        setting, origin = reach.edge
        if test.chooses_round_values:
            setting = round_cut(ranked, setting)
    elif isinstance(setting, Criterion):
        criterion = setting
        choice = choice_of(study, ranked.sweep(zone, study.settings.equivocal), criterion).get()
        setting = cut_at(ranked.curve, choice.point)
        if test.chooses_round_values:
            # The round value is the threshold itself, so new cases are called by what is printed.
            setting = round_cut(ranked, setting)
    assert isinstance(setting, Cut)
    cut = ranked.scores.scale.simplified(setting)
    # Between its only two results a test has no other threshold to choose.
    is_only_one = len(ranked.curve.scores) == 2 and point_of(ranked.curve, cut) == 1
    # No truth has a say in where the edge of what is known lies, so it flatters nothing. Nor does a line
    # through all the specimens, which is not fitted to their calls.
    is_picked = origin != "fixed" and origin not in EDGE_NAMES and origin not in CARRIED_NAMES
    is_chosen = (is_picked and not is_only_one) or bool(threshold.zone and threshold.zone.dragged)
    return ThresholdResult(
        Address(test.id, threshold.id),
        name,
        Cutoff(test.score, cut, zone),
        Specimens(study.dataset),
        ranked,
        study.settings,
        cut,
        origin=origin,
        is_chosen=is_chosen,
        criterion=criterion,
        choice=choice,
        rounded_from=threshold.rounded_from,
        near=threshold.near,
        is_declared=threshold.is_declared,
        printed_as=threshold.printed_as,
        kept_from="" if threshold.name else threshold.kept_as.partition(" in ")[2],
        zone=threshold.zone,
    )


def _at_positive_result(
    study: Study, test: Test, ranked: Ranked, threshold: Threshold, name: str, positive: Cut
) -> ThresholdResult:
    """A threshold at a yes/no test's positive result.

    No criterion, value or group may overrule what a yes/no test itself reports.
    """
    setting = threshold.setting
    says_the_same = isinstance(setting, Cut) and point_of(ranked.curve, setting) == point_of(ranked.curve, positive)
    is_between_both = says_the_same and len(ranked.curve.scores) == 2
    fixed = Threshold(setting if is_between_both else positive, id=threshold.id)
    result = ranked.scores.scale.text(positive.value)
    return replace(_single(study, test, ranked, fixed, name), origin=threshold.origin, spelled=quoted(result))


def _by_group(study: Study, test: Test, common: ThresholdResult, per_group: PerGroup) -> ThresholdResult:
    given = {group_key(cut.group): cut for cut in per_group.cuts}
    can_choose = per_group.criterion and not binding_reach(common.ranked)
    groups = []
    for name, ranked in group_curves(study, test, per_group).get():
        if given_cut := given.get(group_key(name)):
            setting = Threshold(
                given_cut.cut, given_cut.dragged, zone=common.zone, near=given_cut.near, id=common.address.threshold
            )
        elif per_group.is_closed:
            continue
        elif can_choose and per_group.criterion and ranked.curve.positives and ranked.curve.negatives:
            setting = Threshold(per_group.criterion, zone=common.zone, id=common.address.threshold)
        else:
            groups.append(replace(common, name=name, ranked=ranked, criterion=None, choice=None, spelled=common.text))
            continue
        groups.append(_single(study, test, ranked, setting, name))
    # A group that these cases lack keeps its value, for a batch that has it.
    zone = common.zone.cut if common.zone else None
    cutoffs = {group_key(cut.group): (cut.group, Cutoff(test.score, cut.cut, zone)) for cut in per_group.cuts}
    cutoffs |= {group_key(group.name): (group.name, Cutoff(test.score, group.cut, zone)) for group in groups}
    criterion = next((group.criterion for group in groups if group.criterion), None)
    origins = (group.origin for group in groups if group.origin != "fixed")
    return replace(
        common,
        rule=ByGroup(test.score, per_group.column, per_group.edges, tuple(cutoffs.values())),
        origin=formatting.criterion_code(criterion) if criterion else next(origins, "fixed"),
        is_chosen=any(group.is_chosen for group in groups),
        criterion=criterion,
        choice=None,
        rounded_from=None,
        near=next((group.near for group in groups if group.near), None),
        groups=tuple(groups),
        grouped_by=name_of(study, per_group.column),
        spelled=_spelled(groups, name_of(study, per_group.column)),
    )


def _spelled(groups: list[ThresholdResult], column: str) -> str:
    if not 0 < len(groups) <= _MOST_GROUPS_SPELLED:
        return f"its threshold for each {column}"
    return ", ".join(f"{group.text} ({group_label(column, group.name)})" for group in groups)


def threshold_names(
    thresholds: tuple[Threshold, ...],
    edge_name: str = "",
    carried_name: str = "",
    column_name: Callable[[str], str] = str,
) -> list[str]:
    """The user's names, and unique ones for the rest. A name that a criterion gave goes when the criterion does.

    `edge_name` is for those that stand at the edge of what is known, since their criteria cannot be followed.
    `carried_name` is for those that follow a transfer.
    """
    taken = {folded(threshold.name) for threshold in thresholds}
    names = []
    for place, threshold in enumerate(thresholds, 1):
        criterion = threshold.setting if isinstance(threshold.setting, Criterion) else threshold.rounded_from
        if threshold.name:
            name = threshold.name
        elif threshold.per_group:
            name = free_name(f"By {column_name(threshold.per_group.column)}", taken)
        elif carried_name and threshold.setting == Threshold().setting:
            name = free_name(carried_name, taken)
        elif edge_name and isinstance(threshold.setting, Criterion):
            name = free_name(edge_name, taken)
        elif criterion:
            name = free_name(criterion.kind.title, taken)
        elif threshold.kept_as:
            title = threshold.kept_as.partition(" in ")[0]  # The file is told as its origin, where there is room.
            name = free_name(f"Kept {title[:1].lower()}{title[1:]}", taken)
        else:
            numbered = (f"Threshold {number}" for number in count(place))
            name = next(candidate for candidate in numbered if folded(candidate) not in taken)
        names.append(name)
        taken.add(folded(name))
    return names
