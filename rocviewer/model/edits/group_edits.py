"""Edits to a threshold that differs by group."""

from dataclasses import replace

from rocviewer.core.rules import Cut
from rocviewer.data.groups import group_key
from rocviewer.data.other_file.units import check_added_units, check_units
from rocviewer.model.edits.combination_edits import check_strategy
from rocviewer.model.edits.threshold_edits import change_threshold, near_to, picked_cut, typed_cut
from rocviewer.model.results.reach import WHY_UNKNOWN, binding_reach
from rocviewer.model.results.results import analyse_test
from rocviewer.model.results.threshold import ThresholdResult
from rocviewer.model.rules.rule import Specimens
from rocviewer.model.strategy import Strategy
from rocviewer.model.study import Address, GroupCut, Nearby, PerGroup, Study
from rocviewer.support.errors import InputError, quoted, quoted_list


def set_per_group(study: Study, at: Address, groups: PerGroup | None) -> Study:
    """Lets this threshold differ by these groups, or makes it one value again."""
    result = analyse_test(study, at.test)
    if groups and result.test.score.made_from:
        raise InputError(f"{quoted(result.name)} has no threshold of its own.", "Choose one of its tests.")
    if groups and result.is_yes_no:
        raise InputError(f"{quoted(result.name)} only says yes or no, so it has no threshold that could differ.")
    if groups and groups.criterion and binding_reach(result.ranked):
        raise InputError(
            f"No threshold of {quoted(result.name)} can be chosen within each group: sensitivity and specificity "
            f"cannot be known, since {WHY_UNKNOWN}.",
            "Give each group's threshold as a value.",
        )
    if groups and groups.edges:
        check_added_units(study.dataset, (), cut=[groups.column])
        for other in study.datasets[1:]:
            check_units(study.dataset, (), other.table, other.rows_with_truth(), cut=[groups.column])
    study = change_threshold(study, at, per_group=groups)
    check_groups(study, at)
    for test in study.tests:
        if isinstance(test.score, Strategy) and at.test in test.score.tests:
            check_strategy(study, test.score)
    return study


def differ_by(study: Study, at: Address, column: str, edges: tuple[float, ...]) -> Study:
    """Lets this threshold differ by this column's groups.

    Each group starts at the threshold's value. A criterion that chose within other groups does so in these.
    """
    earlier = study.threshold(at).per_group
    if earlier and (earlier.column, earlier.edges) == (column, edges):
        return study
    criterion = earlier.criterion if earlier else None
    study = set_per_group(study, at, PerGroup(column, edges, criterion=criterion))
    return study if criterion else hold_group_cuts(study, at)


def hold_group_cuts(study: Study, at: Address) -> Study:
    """Sets each group's threshold at its present value. One that these data chose still counts as chosen."""
    for group in _groups(study, at):
        study = set_group_cut(study, at, group.name, group.cut, dragged=group.origin != "fixed", near=group.near)
    return study


def _groups(study: Study, at: Address) -> tuple[ThresholdResult, ...]:
    return analyse_test(study, at.test).threshold(at.threshold).groups


def type_group_cut(study: Study, at: Address, group: str, text: str) -> Study:
    """Sets one group's threshold to a typed value.

    A typed value is fixed. Where it lies near one that came from these data, the user is to say which it is.
    """
    per_group = study.threshold(at).per_group
    present = next((part for part in _groups(study, at) if part.name == group), None)
    if per_group is None or present is None:
        return study
    cut = typed_cut(study, at.test, present.cut.rule, text)
    # Trying another value in between does not hide what the group had before it was given its own.
    unset = _groups(change_threshold(study, at, per_group=replace(per_group, cuts=(), is_closed=False)), at)
    earlier = [present, *(part for part in unset if part.name == group)]
    near = next(filter(None, (near_to(cut, part) for part in earlier)), None)
    if cut == present.cut and present.origin == "fixed":
        near = present.near
    study = set_group_cut(study, at, group, cut, near=near)
    return change_threshold(study, at, is_declared=False)


def check_groups(study: Study, at: Address) -> None:
    """Refuses groups that cannot be read, or that leave the threshold without a class to count."""
    if (groups := study.threshold(at).per_group) is None:
        return
    result = analyse_test(study, at.test)
    counts = result.threshold(at.threshold).tally.confusion("wrong")
    for name, size in (("positive", counts.positives), ("negative", counts.negatives)):
        if not size:
            problem = f"No {name} case has both a result of {quoted(result.name)} and a known {quoted(groups.column)}."
            raise InputError(problem, "Choose another column for its groups.")


def set_group_cut(
    study: Study, at: Address, group: str, cut: Cut, dragged: bool = False, near: Nearby | None = None
) -> Study:
    """Sets one group's threshold. A cut that runs against the test's direction changes nothing."""
    groups = study.threshold(at).per_group
    if groups is None or cut.direction != study.test(at.test).direction:
        return study
    names, _ = Specimens(study.dataset).groups(groups.column, groups.edges)
    spelled = {_plain(name): name for name in names}.get(_plain(group))
    if spelled is None:
        raise InputError(f"{quoted(group)} is no group of {quoted(groups.column)}.", f"It has {quoted_list(names)}.")
    if dragged:
        cut = picked_cut(study, at.test, cut)
    others = (other for other in groups.cuts if group_key(other.group) != group_key(spelled))
    return change_threshold(study, at, per_group=replace(groups, cuts=(*others, GroupCut(spelled, cut, dragged, near))))


def _plain(group: str) -> str:
    return group_key(group.replace(">=", "≥"))
