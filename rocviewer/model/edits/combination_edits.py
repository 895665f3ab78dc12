"""Adding, changing and removing strategies and the thresholds of groups."""

from dataclasses import replace

import numpy as np

from rocviewer.core.rules import Cut
from rocviewer.data.cells.label import label_key
from rocviewer.data.choice import MAX_TESTS
from rocviewer.model.derived import CALLED, ByGroup, Derived, Strategy, StrategyKind, case_groups, scores_in
from rocviewer.model.edits.study_edits import change_test
from rocviewer.model.names import free_name
from rocviewer.model.study import GroupCut, PerGroup, Study, Test, Threshold
from rocviewer.support.errors import InputError, quoted, quoted_list


def with_test(study: Study, added: Test) -> Study:
    """The test gets its id here."""
    if len(study.tests) >= MAX_TESTS:
        raise InputError(f"A study has at most {MAX_TESTS} tests.", "Remove one first.")
    return replace(study, tests=(*study.tests, replace(added, id=max((one.id for one in study.tests), default=0) + 1)))


def remove_combination(study: Study, test_id: int) -> Study:
    if len(study.tests) == 1:
        raise InputError("A study keeps at least one test.")
    if users := [test.name for test in study.tests if test_id in test.score.made_from]:
        raise InputError(f"{quoted(study.test(test_id).name)} is part of {quoted_list(users)}.", "Remove that first.")
    study = replace(study, tests=tuple(test for test in study.tests if test.id != test_id))
    return replace(study, featured=None) if study.featured and not study.has(study.featured) else study


def check_derived(study: Study, score: Derived) -> None:
    """Refuses a derived score whose parts do not fit, or that would lack a class wherever the thresholds lie."""
    dataset, parts = study.dataset, [test for test in study.tests if test.id in score.tests]
    if dataset.choice.groups:
        raise InputError("With one column for each group, there is nothing to combine.", "Use one row for each case.")
    if len(set(score.tests)) < (2 if isinstance(score, Strategy) else 1):
        raise InputError("A strategy needs two different tests.")
    if len(parts) < len(score.tests):
        raise InputError(f"{quoted(score.name)} needs a test that the study no longer has.")
    if nested := [test.name for test in parts if test.score.made_from]:
        raise InputError(f"{quoted(nested[0])} is itself made from thresholds.", "Combine the tests that it uses.")
    shared = np.logical_and.reduce([dataset.usable(scores_in(dataset, test.score)) for test in parts])
    if isinstance(score, ByGroup):
        if not (own := parts[0].per_group):
            raise InputError(f"{quoted(parts[0].name)} has no threshold for each group.", "Give it those first.")
        shared &= case_groups(dataset, own.column, own.edges)[1] >= 0
    for name, side in (("positive", dataset.truth.positive), ("negative", dataset.truth.negative)):
        if not dataset.size_of(shared & side):
            raise InputError(f"No {name} case has all that {quoted(score.name)} needs.", "Choose other tests.")


def _set_derived(study: Study, score: Derived, test_id: int | None) -> Study:
    taken = [text for test in study.tests if test.id != test_id for text in (test.name, test.score.text)]
    name = score.usual_name([study.test(one).name for one in score.tests])
    score = replace(score, name=free_name(name, [*taken, *(column.name for column in study.dataset.table.columns)]))
    check_derived(study, score)
    if test_id is None:
        return with_test(study, Test(0, score.name, score, thresholds=(Threshold(CALLED, name="Its rule", id=1),)))
    old = study.test(test_id)
    return change_test(study, test_id, score=score, name=score.name if old.name == old.score.text else old.name)


def set_strategy(study: Study, rule: StrategyKind, first: int, second: int, test_id: int | None = None) -> Study:
    """A new test, or another rule and other parts for this one."""
    return _set_derived(study, Strategy("", (first, second), rule=rule), test_id)


def by_group_test(study: Study, test_id: int) -> Test | None:
    """The test that calls cases by this one's thresholds for each group."""
    return next((one for one in study.tests if isinstance(one.score, ByGroup) and test_id in one.score.tests), None)


def add_by_group(study: Study, test_id: int) -> Study:
    return study if by_group_test(study, test_id) else _set_derived(study, ByGroup("", (test_id,)), None)


def set_per_group(study: Study, test_id: int, own: PerGroup | None) -> Study:
    if study.test(test_id).score.made_from:
        raise InputError(f"{quoted(study.test(test_id).name)} has no threshold of its own.", "Choose one of its tests.")
    user = by_group_test(study, test_id)
    if user and own is None:
        raise InputError(f"{quoted(user.name)} uses the thresholds of these groups.", "Remove that test first.")
    study = change_test(study, test_id, per_group=own)
    if user and isinstance(user.score, Derived):
        check_derived(study, user.score)
    return study


def set_group_cut(study: Study, test_id: int, group: str, cut: Cut, dragged: bool = False) -> Study:
    if (own := study.test(test_id).per_group) is None or cut.direction != study.test(test_id).direction:
        return study
    names = case_groups(study.dataset, own.column, own.edges)[0]
    spelled = {_plain(name): name for name in names}.get(_plain(group))
    if spelled is None:
        raise InputError(f"{quoted(group)} is no group of {quoted(own.column)}.", f"It has {quoted_list(names)}.")
    others = (one for one in own.cuts if one.group != spelled)
    return change_test(study, test_id, per_group=replace(own, cuts=(*others, GroupCut(spelled, cut, dragged))))


def _plain(group: str) -> str:
    return label_key(group.replace(">=", "≥")).replace(" ", "")
