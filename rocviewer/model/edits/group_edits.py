"""Edits to a threshold that differs by group."""

from dataclasses import replace

from rocviewer.core.rules import Cut
from rocviewer.data.cells.label import label_key
from rocviewer.model.edits.combination_edits import check_strategy
from rocviewer.model.edits.threshold_edits import change_threshold
from rocviewer.model.results.results import analyse_test
from rocviewer.model.rules.rule import Specimens
from rocviewer.model.strategy import Strategy
from rocviewer.model.study import Address, GroupCut, PerGroup, Study
from rocviewer.support.errors import InputError, quoted, quoted_list


def set_per_group(study: Study, at: Address, groups: PerGroup | None) -> Study:
    """Lets this threshold differ by these groups, or makes it one value again."""
    result = analyse_test(study, at.test)
    if groups and result.test.score.made_from:
        raise InputError(f"{quoted(result.name)} has no threshold of its own.", "Choose one of its tests.")
    if groups and result.is_yes_no:
        raise InputError(f"{quoted(result.name)} only says yes or no, so it has no threshold that could differ.")
    study = change_threshold(study, at, per_group=groups)
    check_groups(study, at)
    for test in study.tests:
        if isinstance(test.score, Strategy) and at.test in test.score.tests:
            check_strategy(study, test.score)
    return study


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


def set_group_cut(study: Study, at: Address, group: str, cut: Cut, dragged: bool = False) -> Study:
    groups = study.threshold(at).per_group
    if groups is None or cut.direction != study.test(at.test).direction:
        return study
    names, _ = Specimens(study.dataset).groups(groups.column, groups.edges)
    spelled = {_plain(name): name for name in names}.get(_plain(group))
    if spelled is None:
        raise InputError(f"{quoted(group)} is no group of {quoted(groups.column)}.", f"It has {quoted_list(names)}.")
    others = (other for other in groups.cuts if label_key(other.group) != label_key(spelled))
    return change_threshold(study, at, per_group=replace(groups, cuts=(*others, GroupCut(spelled, cut, dragged))))


def _plain(group: str) -> str:
    return label_key(group.replace(">=", "≥")).replace(" ", "")
